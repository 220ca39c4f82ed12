{{- if .Values.serviceMonitor.enabled }}
{{- $endpoint := deepCopy (.Values.serviceMonitor.endpoint | default dict) }}
{{- $path := dig "web" "telemetry_path" "/metrics" .Values.config }}
{{- /* A pod's name outlives its address, and LagwatchDown tells a removed cluster from a lost process by `instance`. */}}
{{- $instance := dict "action" "replace" "sourceLabels" (list "__meta_kubernetes_pod_name") "targetLabel" "instance" }}
{{- $_ := set $endpoint "relabelings" (prepend ($endpoint.relabelings | default list) $instance) }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "lagwatch.metadata" (list . .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "lagwatch.selector" . | nindent 6 }}
  endpoints: {{- merge $endpoint (dict "port" "http" "path" $path) | list | toYaml | nindent 4 }}
{{- end }}
