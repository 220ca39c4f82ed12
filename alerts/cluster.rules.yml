# lagwatch does the waiting, so these rules have no `for`. docs/alerts.md explains their form.
# Counts are the peak of the rule's own window, so an alert that is about to clear never reports 0.
groups:
  - name: lagwatch-cluster
    rules:
      - alert: KafkaClusterUnreachable
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="cluster_unreachable"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: No broker of a Kafka cluster answers lagwatch.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaClusterUnreachable.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            No broker of cluster {{ $labels.kafka_cluster }} answers lagwatch.
            {{- with printf "max(last_over_time(lagwatch_up%s[5m])) == 1" $of | query }}
            A lagwatch replica does reach it now: the cluster is back, or the fault is near another replica.
            {{- else }}
            Its groups and brokers are not being watched.
            {{- end }}
            Look for the connection error in lagwatch's log.

      # The subquery finds the leader seen last by any replica, not the last word of a replica that is long gone.
      - alert: KafkaQuorumLeaderless
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="quorum_leaderless"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: A Kafka cluster has no working controller.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaQuorumLeaderless.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            Cluster {{ $labels.kafka_cluster }} has no active controller, or it is frozen: no failover or topic change can happen.
            {{- with printf "last_over_time(max(lagwatch_quorum_leader_id%s >= 0)[1h:15s])" $of | query }}
            The last known leader was node {{ . | first | value | printf "%.0f" }}.
            {{- end }}
            Get a majority of the controllers running and in touch with each other, and restart no broker until then.

      - alert: KafkaBrokerDown
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="broker_down"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A Kafka broker is down.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaBrokerDown.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            Broker {{ $labels.broker }}
            {{- with printf "last_over_time(lagwatch_broker_info{kafka_cluster=%+q,broker=%+q,address!=''}[1h])" $labels.kafka_cluster $labels.broker | query }}
            ({{ . | first | label "address" }})
            {{- end }}
            of cluster {{ $labels.kafka_cluster }} is down.
            {{- with printf "max(last_over_time(lagwatch_broker_replicas%s[5m]))" $of | query }}
            Replicas on it: {{ . | first | value | printf "%.0f" }}.
            {{- end }}
            Check its process, disks and network, and restart no other broker until it is back.

      - alert: KafkaBrokerSlow
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="broker_slow"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A Kafka broker is slow to answer.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaBrokerSlow.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            Broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }} is slow to answer.
            {{- with printf "histogram_quantile(0.5, sum by (le) (rate(lagwatch_broker_request_delay_seconds_bucket%s[5m]))) > 0" $of | query }}
            Its median delay in the last 5 minutes was about {{ . | first | value | printf "%.2g" | humanizeDuration }}.
            {{- end }}
            {{- with printf "100 * (max(last_over_time(lagwatch_broker_leader_skew_ratio%s[5m])) > 0.2)" $of | query }}
            It leads {{ . | first | value | printf "%.0f" }}% more partitions than the mean, so spreading the leaders may help.
            {{- end }}
            Check its CPU, disks, network and GC pauses.

      - alert: KafkaBrokerMetadataStuck
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="broker_metadata_stuck"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A Kafka broker has stopped following the controller.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaBrokerMetadataStuck.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            Broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }} answers but does not follow the controller, so it gives clients an old view.
            {{- with printf "max(max_over_time(lagwatch_broker_metadata_lag_offsets%s[5m])) > 0" $of | query }}
            Offsets behind the metadata log: {{ . | first | value | printf "%.0f" }}.
            {{- end }}
            Check its log and its link to the controllers, and restart it if it stays behind.
