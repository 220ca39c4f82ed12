# lagwatch does the waiting, so these rules have no `for`. docs/alerts.md explains their form.
# Counts are the peak of the rule's own window, so an alert that is about to clear never reports 0.
# The "short" template cuts 3d 0h 5m 2s to 3d. Annotations cannot share a define, so each repeats it.
groups:
  - name: lagwatch-replication
    rules:
      - alert: KafkaPartitionsOffline
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="partitions_offline"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: Partitions have no leader and can be neither written nor read.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaPartitionsOffline.md'
          description: >-
            {{ $topics := printf "max by (topic) (max_over_time(lagwatch_topic_offline_partitions{kafka_cluster=%+q}[5m])) > 0" $labels.kafka_cluster -}}
            Cluster {{ $labels.kafka_cluster }} has partitions without a leader.
            {{- with printf "sum(%s)" $topics | query }}
            Offline in the last 5 minutes: {{ . | first | value | printf "%.0f" }}
            {{- with printf "topk(1, %s)" $topics | query }}, with {{ . | first | value | printf "%.0f" }} in {{ . | first | label "topic" }}{{ end }}.
            {{- end }}
            Bring back the brokers that hold their replicas.

      - alert: KafkaPartitionsUnderMinIsr
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="partitions_under_min_isr"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: Partitions have too few in-sync replicas to take writes with acks=all.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaPartitionsUnderMinIsr.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            {{ $topics := printf "max by (topic) (max_over_time(lagwatch_topic_under_min_isr_partitions%s[5m])) > 0" $of -}}
            Cluster {{ $labels.kafka_cluster }} has partitions below min.insync.replicas, so writes to them with acks=all fail.
            {{- with printf "sum(%s)" $topics | query }}
            Partitions affected in the last 5 minutes: {{ . | first | value | printf "%.0f" }}
            {{- with printf "topk(1, %s)" $topics | query }}, with {{ . | first | value | printf "%.0f" }} in {{ . | first | label "topic" }}{{ end }}.
            {{- end }}
            {{- with printf "max by (broker, role) (max_over_time(lagwatch_broker_isr_suspect%s[5m])) > 0" $of | query | sortByLabel "role" | sortByLabel "broker" }}
            Look first at {{ range $i, $s := . }}{{ if $i }}, {{ end }}broker {{ label "broker" $s }} ({{ label "role" $s }}){{ end }}.
            {{- end }}
            Bring the missing replicas back in sync, and restart no healthy broker until then.

      - alert: KafkaPartitionsOnLastReplica
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="partitions_on_last_replica"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: Partitions are down to one in-sync replica.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaPartitionsOnLastReplica.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            {{ $topics := printf "max by (topic) (max_over_time(lagwatch_topic_last_replica_partitions%s[5m])) > 0" $of -}}
            Cluster {{ $labels.kafka_cluster }} has partitions with one in-sync replica left: one more failure takes them offline and can lose data.
            {{- with printf "sum(%s)" $topics | query }}
            Partitions affected in the last 5 minutes: {{ . | first | value | printf "%.0f" }}
            {{- with printf "topk(1, %s)" $topics | query }}, with {{ . | first | value | printf "%.0f" }} in {{ . | first | label "topic" }}{{ end }}.
            {{- end }}
            {{- with printf "max by (broker, role) (max_over_time(lagwatch_broker_isr_suspect%s[5m])) > 0" $of | query | sortByLabel "role" | sortByLabel "broker" }}
            Look first at {{ range $i, $s := . }}{{ if $i }}, {{ end }}broker {{ label "broker" $s }} ({{ label "role" $s }}){{ end }}.
            {{- end }}
            Bring the other replicas back in sync, and do not restart the leaders until then.

      # `broker` is the suspect. Its current role outranks an earlier one in the window.
      # A broker that is down cannot be asked for its offsets, so any follower lag in the window is out of date.
      - alert: KafkaPartitionsUnderReplicated
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="partitions_under_replicated"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A broker's replicas are out of sync.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaPartitionsUnderReplicated.md'
          description: >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            {{ $leader := printf "lagwatch_broker_isr_suspect{kafka_cluster=%+q,broker=%+q,role='leader'}" $labels.kafka_cluster $labels.broker -}}
            Broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }}
            {{- if printf "%s or (last_over_time(%s[5m]) unless on () lagwatch_broker_isr_suspect%s)" $leader $leader $of | query }}
            dropped its followers from
            {{- with printf "max(max_over_time(lagwatch_broker_under_replicated_partitions%s[5m])) > 0" $of | query }}
            {{ . | first | value | printf "%.0f" }} of the
            {{- end }}
            partitions that it leads.
            The leader is the one to look at, not the followers: check its disks, network and GC pauses.
            {{- else }}
            has replicas outside the ISR.
            {{- with printf "max(max_over_time(lagwatch_broker_out_of_sync_replicas%s[5m])) > 0" $of | query }}
            Out of sync in the last 5 minutes: {{ . | first | value | printf "%.0f" }}
            {{- with printf "max(max_over_time(lagwatch_broker_replicas%s[5m]))" $of | query }} of {{ . | first | value | printf "%.0f" }}{{ end }}.
            {{- end }}
            {{- $up := printf "max(last_over_time(lagwatch_broker_up%s[5m]))" $of }}
            {{- $lag := printf "max(last_over_time(lagwatch_broker_follower_lag_offsets%s[5m])) > 0 unless %s == 0" $of $up | query }}
            {{- $since := printf "max(last_over_time(lagwatch_broker_out_of_sync_seconds%s[5m])) > 0" $of | query }}
            {{- if or $lag $since }}
            It {{ with $lag }}is {{ . | first | value | printf "%.0f" }} offsets behind{{ if $since }} and {{ end }}{{ end }}
            {{- with $since }}has been out of sync for {{ template "short" (. | first | value) }}{{ end }}.
            {{- end }}
            {{- with query $up }}
            {{ if eq (. | first | value) 0.0 }}The broker is down: bring it back.
            {{- else }}The broker is up: check its disks, network and GC pauses, then its partitions' leaders.{{ end }}
            {{- end }}
            {{- end }}

      - alert: KafkaIsrFlapping
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="isr_flapping"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: Replicas keep leaving and rejoining the ISR.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaIsrFlapping.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            Broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }} keeps making ISRs shrink and grow back.
            {{- with printf "max(max_over_time(lagwatch_broker_isr_recent_dips%s[5m])) > 0" $of | query }}
            Recent dips: {{ . | first | value | printf "%.0f" }}.
            {{- end }}
            {{- with printf "max by (role) (max_over_time(lagwatch_broker_isr_suspect%s[5m])) > 0" $of | query }}
            {{ if gt (len .) 1 }}Many leaders drop it as a follower, and as a leader it drops its own followers.
            {{- else if eq (. | first | label "role") "leader" }}As a leader, it drops its followers.
            {{- else }}Many leaders drop it as a follower.{{ end }}
            {{- end }}
            Check its GC pauses, disks and network.

      - alert: KafkaUncleanElection
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="unclean_election"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: An out-of-sync replica became leader, which can lose acknowledged records.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaUncleanElection.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            {{ $topics := printf "max by (topic) (max_over_time(lagwatch_unclean_recent_lost_offsets%s[5m])) > 0" $of -}}
            An out-of-sync replica became leader in cluster {{ $labels.kafka_cluster }} within the last hour, so acknowledged records may be gone.
            {{- with printf "sum(%s)" $topics | query }}
            Offsets lost: at least {{ . | first | value | printf "%.0f" }}
            {{- with printf "topk(1, %s)" $topics | query }}, with {{ . | first | value | printf "%.0f" }} in {{ . | first | label "topic" }}{{ end }}.
            {{- end }}
            Run `lagwatch events --kind unclean_election` for the ranges, and have the producers send them again.
            Check unclean.leader.election.enable on those topics.

      - alert: KafkaReassignmentStuck
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="reassignment_stuck"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A partition reassignment makes no progress.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaReassignmentStuck.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            A reassignment in cluster {{ $labels.kafka_cluster }} makes no progress.
            {{- with printf "max(max_over_time(lagwatch_reassigning_partitions%s[5m])) > 0" $of | query }}
            Partitions being moved: {{ . | first | value | printf "%.0f" }}.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_reassignment_remaining_bytes%s[5m])) > 0" $of | query }}
            Left to copy: {{ . | first | value | humanize1024 }}B.
            {{- end }}
            Check that the replication throttle is above the write rate, and that the target brokers are up and have disk space.

      - alert: KafkaTransactionHanging
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="transaction_hanging"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: An open transaction blocks read_committed consumers.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaTransactionHanging.md'
          description: >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,topic=%+q}" $labels.kafka_cluster $labels.topic -}}
            A transaction hangs on {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}, and read_committed consumers cannot pass it.
            {{- with printf "max(max_over_time(lagwatch_topic_open_transaction_seconds%s[5m])) > 0" $of | query }}
            It has been open for {{ template "short" (. | first | value) }}.
            {{- end }}
            Follow the runbook to find it, and abort it if its producer is gone.
