{{- if .Values.dashboards.enabled }}
{{- /* One each: together they exceed the 256 KiB that `kubectl apply` can record. */}}
{{- range $path, $_ := .Files.Glob "dashboards/*.json" }}
{{- $name := base $path | trimSuffix ".json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "lagwatch.metadata" (list $ $.Values.dashboards.labels $name) | nindent 2 }}
  annotations: {{ toJson $.Values.dashboards.annotations }}
data:
  {{- /* Grafana's sidecar puts every chart's files in one folder, hence the prefix. */}}
  lagwatch-{{ $name }}.json: | {{- $.Files.Get $path | trim | nindent 4 }}
{{- else }}
{{- fail "no dashboards found: the chart's `dashboards` must be a link to the repository's folder" }}
{{- end }}
{{- end }}
