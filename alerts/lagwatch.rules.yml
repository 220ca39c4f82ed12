# Alerts on the monitor itself. It cannot do the waiting for these, so they use `for`.
groups:
  - name: lagwatch-self
    rules:
      # First part: a cluster was reported within a day by a process that is gone, and no replica reports it now.
      # Second part: Prometheus remembers no lagwatch at all. Neither part needs the job's name.
      # It fires before the condition rules' five minutes run out, so an incident never looks resolved.
      - alert: LagwatchDown
        expr: |
          (
            group without (instance, pod) (
              last_over_time(lagwatch_up[1d]) unless on (job, instance) lagwatch_build_info
            )
            unless on (kafka_cluster) lagwatch_up
          )
          or
          (absent(lagwatch_build_info) unless on () last_over_time(lagwatch_up[1d]))
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: Prometheus gets no metrics from lagwatch.
          description: >-
            {{ with $labels.kafka_cluster }}No lagwatch reports on cluster {{ . }}
            {{- else }}Prometheus scrapes no lagwatch{{ end }},
            so Kafka alerts cannot fire, and those that were firing will look resolved.
            Check the process and Prometheus's targets page.

      # Each cause counts only if every replica has it. The 3m windows bridge missed scrapes, yet are shorter
      # than `for`, so one bad sample cannot fire. An unreachable cluster has its own alert.
      - alert: LagwatchBlind
        expr: |
          min without (instance, pod) (
            time() - last_over_time(lagwatch_last_poll_timestamp_seconds[3m])
              > 120 + 3 * last_over_time(lagwatch_poll_interval_seconds[3m])
          )
          unless on (kafka_cluster) (
            time() - last_over_time(lagwatch_last_poll_timestamp_seconds[3m])
              <= 120 + 3 * last_over_time(lagwatch_poll_interval_seconds[3m])
          )
          and on (kafka_cluster) last_over_time(lagwatch_up[3m]) == 1
        for: 5m
        labels:
          severity: warning
          reason: stale
        annotations:
          summary: lagwatch cannot see all of a Kafka cluster.
          description: >-
            The last poll of cluster {{ $labels.kafka_cluster }} finished {{ $value | humanizeDuration }} ago,
            so its figures and alerts are out of date. Check lagwatch's log.

      # The markers collector is optional: it needs Read, and being denied that is normal.
      # Without follower_offsets or fenced_brokers, only a figure is missing.
      - alert: LagwatchBlind
        expr: |
          max without (instance, pod) (last_over_time(lagwatch_scrape_collector_success{collector!~"markers|follower_offsets|fenced_brokers"}[3m])) == 0
          and on (kafka_cluster) last_over_time(lagwatch_up[3m]) == 1
        for: 5m
        labels:
          severity: warning
          reason: collector_failed
        annotations:
          summary: lagwatch cannot see all of a Kafka cluster.
          description: >-
            lagwatch fails to read the {{ $labels.collector }} of cluster {{ $labels.kafka_cluster }},
            {{ if eq $labels.collector "topic_configs" -}}
            so the forecast is off: KafkaConsumerGroupDataLossAhead and KafkaConsumerGroupDataLossImminent cannot fire.
            Nor can KafkaPartitionsUnderMinIsr.
            It needs the DescribeConfigs ACL on the topics.
            {{- else if eq $labels.collector "log_dirs" -}}
            so KafkaConsumerGroupDataLossAhead and KafkaConsumerGroupDataLossImminent cannot warn of loss to retention.bytes.
            KafkaDiskFilling, KafkaLogDirOffline and KafkaReassignmentStuck cannot fire.
            {{- else if eq $labels.collector "timestamps" -}}
            so old backlogs are undated and have no forecast: KafkaConsumerGroupDataLossAhead and
            KafkaConsumerGroupDataLossImminent cannot fire for them, and KafkaConsumerGroupBehind may be late.
            {{- else if eq $labels.collector "transactions" -}}
            so KafkaTransactionHanging cannot fire.
            {{- else if eq $labels.collector "leader_epochs" -}}
            so KafkaUncleanElection cannot fire.
            {{- else if eq $labels.collector "quorum" -}}
            so there are no quorum figures. It needs the Describe ACL on the cluster.
            {{- else if eq $labels.collector "reassignments" -}}
            so a move begun before lagwatch started passes for under-replication. It needs the Describe ACL on the cluster.
            {{- else -}}
            so alerts that need them may not fire.
            {{- end }}
            Look in its log for a denied request or a broker that does not answer.

      - alert: LagwatchBlind
        expr: |
          count without (consumergroup) (
            sum without (topic) (
              min without (instance, pod) (last_over_time(lagwatch_group_unknown_partitions[3m]))
            ) > 0
          )
          and on (kafka_cluster) last_over_time(lagwatch_up[3m]) == 1
        for: 5m
        labels:
          severity: warning
          reason: unknown_partitions
        annotations:
          summary: lagwatch cannot see all of a Kafka cluster.
          description: >-
            Lag in cluster {{ $labels.kafka_cluster }} leaves out partitions that lagwatch cannot read.
            Groups affected: {{ $value | printf "%.0f" }}. Query lagwatch_group_unknown_partitions > 0 to list them.

      # Each replica has its own state file, so this one keeps `instance`.
      - alert: LagwatchDegraded
        expr: last_over_time(lagwatch_storage_healthy[3m]) == 0
        for: 5m
        labels:
          severity: warning
          reason: storage
        annotations:
          summary: lagwatch cannot write its state file.
          description: >-
            lagwatch at {{ $labels.instance }} cannot write its state file. Alerts still work, but a restart would lose
            the events and history since the last write. Check its log, and the free space and permissions of --storage.path.
