# lagwatch does the waiting, so these rules have no `for`. docs/alerts.md explains their form.
# Any client can choose a group's name: put names into a query only through %+q, which quotes them.
groups:
  - name: lagwatch-groups
    rules:
      - alert: KafkaConsumerGroupLagGrowing
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="growing"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A consumer group is falling further behind.
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            Group {{ $labels.consumergroup }} is falling behind on {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}.
            {{- with printf "max(last_over_time(lagwatch_group_lag_offsets%s[5m]))" $of | query }}
            Its lag is {{ . | first | value | humanize }} offsets.
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_lag_growth_offsets_per_second%s[5m])) > 0" $of | query }}
            The lag grows by {{ . | first | value | printf "%.2f" }}/s.
            {{- end }}
            {{- with printf "max(rate(lagwatch_group_consumed_offsets_total%s[5m]))" $of | query }}
            Over 5 minutes the group read {{ . | first | value | printf "%.2f" }}/s.
            {{- end }}
            Check that its consumers are running and keeping up.

      - alert: KafkaConsumerGroupOffsetReset
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="reset"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A consumer group's offsets were reset or no longer fit the log.
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            Group {{ $labels.consumergroup }} may have skipped or repeated records of {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}.
            {{- with printf "topk(1, last_over_time(lagwatch_group_last_reset_timestamp_seconds%s[5m]))" $of | query }}
            {{- $kind := . | first | label "kind" }}
            The latest reset, at {{ . | first | value | printf "%.0f" | humanizeTimestamp }}, was
            {{ if eq $kind "out_of_range_reset" }}from a commit outside the retained log
            {{- else if eq $kind "rewind" }}a rewind
            {{- else if eq $kind "truncation" }}a truncation of the log
            {{- else }}{{ $kind }}{{ end }}.
            {{- end }}
            Look up the partitions and offsets in lagwatch's /api/v1/events.
