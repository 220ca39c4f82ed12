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
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/LagwatchDown.md'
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
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/LagwatchBlind.md'
          description: >-
            The last poll of cluster {{ $labels.kafka_cluster }} finished {{ $value | humanizeDuration }} ago,
            so its figures and alerts are out of date. Check lagwatch's log.

      # The markers collector is optional: it needs Read, and being denied that is normal.
      # Without follower_offsets or fenced_brokers, only a figure is missing.
      # The text suggests `skip` only for the collectors that the key accepts.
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
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/LagwatchBlind.md'
          description: >-
            {{ if eq $labels.collector "topics" -}}
            A topic in cluster {{ $labels.kafka_cluster }} is hidden from lagwatch, so it has no figures and no alerts.
            lagwatch needs the Describe ACL on it. Its log names the topic, unless all of them are hidden.
            {{- else if eq $labels.collector "canary" -}}
            lagwatch fails to run the canary in cluster {{ $labels.kafka_cluster }}, so brokers may go untested and KafkaCanaryFailing may not fire.
            It needs the Write and Read ACLs on the canary's topic, and Create and Alter to maintain it.
            Look in its log for the missing ACL or a broker that does not answer.
            {{- else if eq $labels.collector "produce_delay" -}}
            lagwatch fails to sample the producer delay of some or all chosen topics in cluster {{ $labels.kafka_cluster }},
            so KafkaProducerDelayed cannot fire for them. It needs the Read ACL on those topics.
            Look in its log for a denied request or a broker that does not answer.
            {{- else -}}
            lagwatch fails to read {{ if eq $labels.collector "groups" }}some or all consumer groups
            {{- else if eq $labels.collector "offsets" }}some or all log offsets
            {{- else }}the {{ $labels.collector }}{{ end }} of cluster {{ $labels.kafka_cluster }},
            {{ if eq $labels.collector "groups" -}}
            so those groups can fall behind, stall or lose data without an alert. It needs the Describe ACL on the groups.
            {{- else if eq $labels.collector "offsets" -}}
            so lag on those partitions is unknown, and a group can fall behind or lose data there without an alert.
            {{- else if eq $labels.collector "topic_configs" -}}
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
            so some alerts may not fire.
            {{- end }}
            Look in its log for a denied request or a broker that does not answer.
            {{- if match "^(topic_configs|log_dirs|quorum|reassignments)$" $labels.collector }}
            If it is denied on purpose, list {{ $labels.collector }} under the cluster's `skip` key.
            {{- end }}
            {{- end }}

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
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/LagwatchBlind.md'
          description: >-
            Lag in cluster {{ $labels.kafka_cluster }} leaves out partitions that lagwatch cannot read.
            Groups affected: {{ $value | printf "%.0f" }}. Query lagwatch_group_unknown_partitions > 0 to list them.

      # Each replica has its own state file, configuration and certificate, so these keep `instance`.
      - alert: LagwatchDegraded
        expr: last_over_time(lagwatch_storage_healthy[3m]) == 0
        for: 5m
        labels:
          severity: warning
          reason: storage
        annotations:
          summary: lagwatch cannot write its state file.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/LagwatchDegraded.md'
          description: >-
            lagwatch at {{ $labels.instance }} cannot write its state file. Alerts still work, but a restart would lose
            the events and history since the last write. Check its log, and the free space and permissions of --storage.path.

      - alert: LagwatchDegraded
        expr: last_over_time(lagwatch_config_last_reload_successful[3m]) == 0
        for: 5m
        labels:
          severity: warning
          reason: reload
        annotations:
          summary: lagwatch refused its new configuration.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/LagwatchDegraded.md'
          description: >-
            lagwatch at {{ $labels.instance }} refused a reload and still runs on its earlier configuration. A restart may fail.
            Find the error in its log or with --config.check, fix it, and reload.

      # A date does not blip, so there is no `for`. The value is the time of expiry.
      - alert: LagwatchDegraded
        expr: last_over_time(lagwatch_client_certificate_expiry_timestamp_seconds[5m]) < time() + 7 * 86400
        labels:
          severity: warning
          reason: certificate
        annotations:
          summary: lagwatch's client certificate expires within 7 days, or has expired.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/LagwatchDegraded.md'
          description: >-
            The client certificate that lagwatch at {{ $labels.instance }} uses for cluster {{ $labels.kafka_cluster }}
            {{ if gt $value (query "vector(time())" | first | value) -}}
            expires at {{ $value | humanizeTimestamp }}. Brokers will then refuse its new connections.
            {{- else -}}
            expired at {{ $value | humanizeTimestamp }}, so brokers refuse its new connections.
            {{- end }}
            Renew it: lagwatch picks up a replaced file without a restart.
