# lagwatch does the waiting, so these rules have no `for`. docs/alerts.md explains their form.
# The "short" template cuts 3d 0h 5m 2s to 3d.
groups:
  - name: lagwatch-disks
    rules:
      - alert: KafkaLogDirOffline
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="log_dir_offline"}[5m]))
        labels:
          severity: critical
        annotations:
          summary: A log directory of a Kafka broker is offline.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaLogDirOffline.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            Broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }} has lost a log directory and cannot serve the replicas in it.
            {{- with printf "max by (dir) (max_over_time(lagwatch_broker_log_dir_offline%s[5m])) > 0" $of | query | sortByLabel "dir" }}
            Offline: {{ range $i, $s := . }}{{ if $i }}, {{ end }}{{ label "dir" $s }}{{ end }}.
            {{- end }}
            Look in the broker's log for a full or failed disk, fix it, then restart the broker.

      # The condition does not say which directory. The text names each that is 95% used, and the first to fill of those
      # that are 60% used; failing both, the fullest.
      - alert: KafkaDiskFilling
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="disk_filling"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: A disk of a Kafka broker is running out of space.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaDiskFilling.md'
          description: >-
            {{ define "short" }}{{ printf "%.0f" . | humanizeDuration | reReplaceAll `^(\S+)( [1-9]\d*[hm])?.*` "$1$2" }}{{ end -}}
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            {{ $free := printf "min by (dir) (last_over_time(lagwatch_broker_log_dir_free_bytes%s[5m]) >= 0)" $of -}}
            {{ $size := printf "max by (dir) (last_over_time(lagwatch_broker_log_dir_capacity_bytes%s[5m]) > 0)" $of -}}
            {{ $left := printf "min by (dir) (last_over_time(lagwatch_broker_log_dir_time_to_full_seconds%s[5m]) < +Inf)" $of -}}
            {{ $used := printf "floor(100 * (%s - %s) / %s)" $size $free $size -}}
            {{ $worst := printf "%s >= 95 or bottomk(1, %s unless %s < 60)" $used $left $used | query -}}
            Broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }} is running out of disk space.
            {{- range or $worst (printf "topk(1, %s)" $used | query) (printf "bottomk(1, %s)" $free | query) | sortByLabel "dir" }}
            {{- $dir := label "dir" . }}{{ $room := false }}
            {{ $dir }}
            {{- range query $free }}{{ if eq (label "dir" .) $dir }}{{ $room = true }} has {{ value . | humanize1024 }}B free{{ end }}{{ end }}
            {{- range query $used }}{{ if eq (label "dir" .) $dir }} ({{ value . | printf "%.0f" }}% used){{ end }}{{ end }}
            {{- range query $left }}{{ if eq (label "dir" .) $dir }}{{ if $room }} and{{ end }} will be full
            {{ if lt (value .) 1.0 }}at any moment{{ else }}in about {{ template "short" (value .) }}{{ end }}
            {{- end }}{{ end }}.
            {{- end }}
            Add space, move partitions away or lower retention: a full disk takes its replicas offline.
