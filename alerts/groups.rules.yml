# lagwatch does the waiting, so these rules have no `for`. docs/alerts.md explains their form.
# Any client can choose a group's name: put names into a query only through %+q, which quotes them.
# The "short" template cuts 3d 0h 5m 2s to 3d. Annotations cannot share a define, so each repeats it.
groups:
  - name: lagwatch-groups
    rules:
      - alert: KafkaConsumerGroupLagGrowing
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="growing"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A consumer group is falling further behind.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupLagGrowing.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            Group {{ $labels.consumergroup }} is falling behind on {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}.
            {{- with printf "max(last_over_time(lagwatch_group_lag_offsets%s[5m]))" $of | query }}
            Its lag is {{ . | first | value | printf "%.0f" }} offsets.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_lag_growth_offsets_per_second%s[5m])) > 0" $of | query }}
            The lag grows by {{ . | first | value | printf "%.2f" }}/s.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_read_offsets_per_second%s[5m]))" $of | query }}
            The group reads {{ . | first | value | printf "%.2f" }}/s.
            {{- end }}
            Check that its consumers are running and keeping up.

      - alert: KafkaConsumerGroupBehind
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="behind"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A consumer group is behind by more than its policy allows.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupBehind.md'
          description: &behind >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            Group {{ $labels.consumergroup }} is {{ if eq $labels.condition "far_behind" }}far {{ end }}behind on {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}.
            {{- with printf "max(last_over_time(lagwatch_group_lag_seconds%s[5m])) > 0" $of | query }}
            Its oldest unread record has waited {{ template "short" (. | first | value) }}.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_lag_offsets%s[5m]))" $of | query }}
            Its lag is {{ . | first | value | printf "%.0f" }} offsets.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_catch_up_seconds%s[5m])) > 0" $of | query }}
            {{- if eq (. | first | value | print) "+Inf" }}
            At this pace it will not catch up.
            {{- else }}
            At this pace it catches up in about {{ template "short" (. | first | value) }}.
            {{- end }}
            {{- end }}
            Check that its consumers are running, and add more if they are all busy.

      - alert: KafkaConsumerGroupBehind
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="far_behind"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: A consumer group is far behind.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupBehind.md'
          description: *behind

      # Doubling the current stall_info ranks it above a partition or client that was named earlier in the window.
      - alert: KafkaConsumerGroupStalled
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="stalled"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: A consumer holds a partition and has stopped committing.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupStalled.md'
          description: >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            {{ $transaction := false -}}
            Group {{ $labels.consumergroup }} is stuck on {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}: records are waiting and its commit does not move.
            {{- with printf "topk(1, 2 * lagwatch_group_stall_info%s or last_over_time(lagwatch_group_stall_info%s[5m]))" $of $of | query }}
            {{- if eq (. | first | label "reason") "open_transaction" }}{{ $transaction = true }}
            It is held behind an open transaction on partition {{ . | first | label "partition" }}.
            {{- else }}
            Partition {{ . | first | label "partition" }} has waited longest
            {{- with . | first | label "client_id" }}, held by client {{ . }}{{ end }}
            {{- with . | first | label "client_host" }}, on host {{ . }}{{ end }}.
            {{- end }}
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_overdue_partitions%s[5m])) > 1" $of | query }}
            In all, {{ . | first | value | printf "%.0f" }} partitions are overdue.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_lag_seconds%s[5m])) > 0" $of | query }}
            Its oldest unread record has waited {{ template "short" (. | first | value) }}.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_commit_cadence_seconds%s[5m])) >= 1" $of | query }}
            It normally commits every {{ template "short" (. | first | value) }}.
            {{- end }}
            {{- with printf "min(last_over_time(lagwatch_group_retention_headroom_seconds%s[5m])) < +Inf" $of | query }}
            Retention may delete unread records
            {{ if lt (. | first | value) 1.0 }}at any moment{{ else }}in about {{ template "short" (. | first | value) }}{{ end }}.
            {{- end }}
            {{- if $transaction }}
            The producer, not the consumer, is the one to look at: `kafka-transactions.sh describe-producers` shows which.
            {{- else }}
            Look in the consumer's log for a record it keeps failing on, and restart it if it hangs.
            {{- end }}

      - alert: KafkaConsumerGroupStopped
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="stopped"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A consumer group has unread records and no consumer for them.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupStopped.md'
          description: >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            Group {{ $labels.consumergroup }} has stopped reading {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}: records are waiting and no consumer is assigned to them.
            {{- with printf "max(last_over_time(lagwatch_group_lag_seconds%s[5m])) > 0" $of | query }}
            Its oldest unread record has waited {{ template "short" (. | first | value) }}.
            {{- end }}
            {{- with printf "min(last_over_time(lagwatch_group_retention_headroom_seconds%s[5m])) < +Inf" $of | query }}
            Retention may delete unread records
            {{ if lt (. | first | value) 1.0 }}at any moment{{ else }}in about {{ template "short" (. | first | value) }}{{ end }}.
            {{- end }}
            Start its consumers, or delete the group if it is retired.

      - alert: KafkaConsumerGroupRebalancing
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="rebalancing"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A consumer group cannot finish rebalancing.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupRebalancing.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q}" $labels.kafka_cluster $labels.consumergroup -}}
            Group {{ $labels.consumergroup }} in cluster {{ $labels.kafka_cluster }} cannot settle, and may read nothing while it rebalances.
            {{- with printf "round(max(increase(lagwatch_group_rebalances_total%s[15m]))) > 1" $of | query }}
            It rebalanced about {{ . | first | value | printf "%.0f" }} times in 15 minutes.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_members%s[5m]))" $of | query }}
            It has {{ . | first | value | printf "%.0f" }} member{{ if ne (. | first | value) 1.0 }}s{{ end }}.
            {{- end }}
            Look for consumers that keep restarting or exceed max.poll.interval.ms.

      - alert: KafkaConsumerGroupMissing
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="missing"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: An expected consumer group does not exist.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupMissing.md'
          description: >-
            Group {{ $labels.consumergroup }} is expected in cluster {{ $labels.kafka_cluster }}, but the brokers do not list it.
            Check that its application is running with this group.id. If it is retired, remove it from lagwatch's expected_groups.
