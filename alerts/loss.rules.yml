# lagwatch does the waiting, so these rules have no `for`. docs/alerts.md explains their form.
# Any client can choose a group's name: put names into a query only through %+q, which quotes them.
# The "short" template cuts 3d 0h 5m 2s to 3d. Annotations cannot share a define, so each repeats it.
groups:
  - name: lagwatch-loss
    rules:
      # A time to loss of +Inf means that the group holds level near the edge ($level), or that it has recovered and the
      # alert is only waiting out its window ($over). Doubling the current limit_info ranks it above an earlier one.
      - alert: KafkaConsumerGroupDataLossAhead
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="loss_ahead"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: Retention is on course to delete records that a consumer group has not read.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupDataLossAhead.md'
          description: &forecast >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ define "rate" }}{{ if lt . 1.0 }}{{ printf "%.2g" . }}{{ else }}{{ printf "%.3g" . | humanize }}{{ end }}/s{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            {{ $topic := printf "{kafka_cluster=%+q,topic=%+q}" $labels.kafka_cluster $labels.topic -}}
            {{ $holds := printf "lagwatch_group_condition{kafka_cluster=%+q,consumergroup=%+q,topic=%+q,condition=~'loss_ahead|loss_imminent'}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            {{ $left := printf "min(last_over_time(lagwatch_group_time_to_loss_seconds%s[5m]))" $of | query -}}
            {{ $level := and $left (eq ($left | first | value | print) "+Inf") -}}
            {{ $over := and $level (printf "lagwatch_group_time_to_loss_seconds%s unless on () %s" $of $holds | query) -}}
            {{ $labels.consumergroup }}
            {{ if not $left }}is at risk of losing data on {{ $labels.topic }}
            {{- else if $over }}is no longer forecast to lose data on {{ $labels.topic }}
            {{- else if $level }}is not gaining on {{ $labels.topic }} and sits
            {{ with printf "min(last_over_time(lagwatch_group_retention_headroom_seconds%s[5m])) >= 1 < +Inf" $of | query }}within {{ template "short" (. | first | value) }} of
            {{- else }}near{{ end }} the edge of retention
            {{- else if lt ($left | first | value) 1.0 }}may lose data on {{ $labels.topic }} at any moment
            {{- else }}loses data on {{ $labels.topic }} in about {{ template "short" ($left | first | value) }}
            {{- end }}
            {{- with printf "topk(1, 2 * lagwatch_group_retention_limit_info%s or last_over_time(lagwatch_group_retention_limit_info%s[5m]))" $of $of | query }}
            {{- if eq (. | first | label "limit") "retention.bytes" }}
            (retention.bytes {{ with printf "max(last_over_time(lagwatch_topic_retention_bytes%s[5m])) >= 0 < +Inf" $topic | query }}is {{ . | first | value | humanize1024 }}B{{ else }}is the limit{{ end }})
            {{- else }}
            (retention.ms {{ with printf "max(last_over_time(lagwatch_topic_retention_seconds%s[5m])) >= 0 < +Inf" $topic | query }}is {{ template "short" (. | first | value) }}{{ else }}is the limit{{ end }})
            {{- end }}
            {{- end }}.
            {{- $reads := printf "round(max(last_over_time(lagwatch_group_read_offsets_per_second%s[5m])), 0.001)" $of | query }}
            {{- $needs := and (not $level) (printf "max(last_over_time(lagwatch_group_required_offsets_per_second%s[5m])) < +Inf" $of | query) }}
            {{- if $reads }}
            It reads {{ template "rate" ($reads | first | value) }}{{ with $needs }} and needs {{ template "rate" (. | first | value) }}{{ end }}.
            {{- else if $needs }}
            It needs to read {{ template "rate" ($needs | first | value) }}.
            {{- end }}
            {{- if $over }}
            This alert for cluster {{ $labels.kafka_cluster }} clears within 5 minutes.
            {{- else }}
            {{- if $level }}
            A pause or a slowdown can lose data.
            {{- end }}
            Raise the topic's retention in cluster {{ $labels.kafka_cluster }} to buy time, then start or add consumers.
            {{- end }}

      - alert: KafkaConsumerGroupDataLossImminent
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="loss_imminent"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: Retention is about to delete records that a consumer group has not read.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupDataLossImminent.md'
          description: *forecast

      - alert: KafkaConsumerGroupDataLost
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="lost"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: A consumer group has lost records to retention.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupDataLost.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q,topic=%+q}" $labels.kafka_cluster $labels.consumergroup $labels.topic -}}
            {{ $recent := printf "max by (cause) (last_over_time(lagwatch_group_recent_lost_offsets%s[5m])) > 0" $of | query | sortByLabel "cause" -}}
            {{ $rewind := not $recent -}}
            {{ $labels.consumergroup }} lost data on {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }}.
            {{- range $recent }}
            {{- if eq (label "cause" .) "skipped" }}{{ $rewind = true }}
            It skipped up to {{ value . | printf "%.0f" }} offsets when it reset.
            {{- else }}
            Up to {{ value . | printf "%.0f" }} offsets were deleted before it committed them.
            {{- end }}
            {{- end }}
            {{- with printf "max(last_over_time(lagwatch_group_last_loss_timestamp_seconds%s[5m]))" $of | query }}
            The latest loss was at {{ . | first | value | printf "%.0f" | humanizeTimestamp }}.
            {{- end }}
            Raise the topic's retention to stop further loss.
            {{- if $rewind }}
            Skipped offsets may still be on disk: rewind the group to recover them before they expire.
            {{- end }}
            Run `lagwatch events --kind loss` for the ranges.

      - alert: KafkaConsumerGroupOffsetReset
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="reset"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A consumer group's offsets were reset or no longer fit the log.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupOffsetReset.md'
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

      - alert: KafkaConsumerGroupOffsetsExpiring
        expr: max without (instance, pod) (max_over_time(lagwatch_group_condition{condition="offsets_expiring"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: The broker will soon drop an idle consumer group's offsets.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaConsumerGroupOffsetsExpiring.md'
          description: >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,consumergroup=%+q}" $labels.kafka_cluster $labels.consumergroup -}}
            Cluster {{ $labels.kafka_cluster }} drops the committed offsets of idle group {{ $labels.consumergroup }}
            {{ with printf "min(last_over_time(lagwatch_group_offsets_expiry_timestamp_seconds%s[5m])) - time()" $of | query }}
            {{- if lt (. | first | value) 1.0 }}at any moment{{ else }}in about {{ template "short" (. | first | value) }}{{ end }}
            {{- else }}soon{{ end }}.
            It would then restart from auto.offset.reset, and skip or repeat records.
            Start a consumer to keep the offsets, or delete the group if it is retired.
