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
          description: >-
            {{ $of := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            No broker of cluster {{ $labels.kafka_cluster }} answers lagwatch.
            {{- with printf "max(last_over_time(lagwatch_up%s[5m])) == 1" $of | query }}
            A lagwatch replica does reach it now: the cluster is back, or the fault is near another replica.
            {{- else }}
            Its groups and brokers are not being watched.
            {{- end }}
            Look for the connection error in lagwatch's log.

      - alert: KafkaPartitionsOffline
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="partitions_offline"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: Partitions have no leader and can be neither written nor read.
          description: >-
            {{ $topics := printf "max by (topic) (max_over_time(lagwatch_topic_offline_partitions{kafka_cluster=%+q}[5m])) > 0" $labels.kafka_cluster -}}
            Cluster {{ $labels.kafka_cluster }} has partitions without a leader.
            {{- with printf "sum(%s)" $topics | query }}
            Offline in the last 5 minutes: {{ . | first | value | printf "%.0f" }}
            {{- with printf "topk(1, %s)" $topics | query }}, with {{ . | first | value | printf "%.0f" }} in {{ . | first | label "topic" }}{{ end }}.
            {{- end }}
            Bring back the brokers that hold their replicas.

      - alert: KafkaBrokerDown
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="broker_down"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A Kafka broker is down.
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

      - alert: KafkaPartitionsUnderReplicated
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="partitions_under_replicated"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A broker's replicas are out of sync.
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            Broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }} has replicas outside the ISR.
            {{- with printf "max(max_over_time(lagwatch_broker_out_of_sync_replicas%s[5m])) > 0" $of | query }}
            Out of sync in the last 5 minutes: {{ . | first | value | printf "%.0f" }}
            {{- with printf "max(max_over_time(lagwatch_broker_replicas%s[5m]))" $of | query }} of {{ . | first | value | printf "%.0f" }}{{ end }}.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_broker_up%s[5m]))" $of | query }}
            {{ if eq (. | first | value) 0.0 }}The broker is down: bring it back.
            {{- else }}The broker is up: check its disks, network and GC pauses, then its partitions' leaders.{{ end }}
            {{- end }}
