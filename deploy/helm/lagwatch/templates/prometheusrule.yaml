{{- if .Values.prometheusRule.enabled }}
{{- /* Read as data and never through `tpl`: the braces in the rules are Prometheus's. */}}
{{- $groups := list }}
{{- range $path, $_ := .Files.Glob "alerts/*.rules.yml" }}
{{- $groups = concat $groups ($.Files.Get $path | fromYaml).groups }}
{{- else }}
{{- fail "no rules found: the chart's `alerts` must be a link to the repository's folder" }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "lagwatch.metadata" (list . .Values.prometheusRule.labels) | nindent 2 }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
