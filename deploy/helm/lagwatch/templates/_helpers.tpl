{{/* A StatefulSet with a name of over 52 characters cannot make pods. */}}
{{- define "lagwatch.name" -}}
{{ contains "lagwatch" .Release.Name | ternary .Release.Name (print .Release.Name "-lagwatch") | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "lagwatch.selector" -}}
app.kubernetes.io/name: lagwatch
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}

{{/* Takes a list: the root context, more labels, and optionally a suffix for the name. */}}
{{- define "lagwatch.metadata" -}}
{{- $root := first . -}}
name: {{ prepend (slice . 2) (include "lagwatch.name" $root) | join "-" }}
namespace: {{ quote $root.Release.Namespace }}
labels:
  {{- include "lagwatch.selector" $root | nindent 2 }}
  app.kubernetes.io/version: {{ quote $root.Chart.AppVersion }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
  {{- with index . 1 }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* Takes a list: the `probes` value and a path. */}}
{{- define "lagwatch.probe" -}}
{{- if eq (first .) "tcp" -}}
tcpSocket: {port: http}
{{- else -}}
httpGet: {path: {{ last . }}, port: http, scheme: {{ first . | upper }}}
{{- end }}
{{- end }}

{{- define "lagwatch.apart" -}}
podAntiAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    - topologyKey: kubernetes.io/hostname
      labelSelector:
        matchLabels: {{- include "lagwatch.selector" . | nindent 10 }}
{{- end }}
