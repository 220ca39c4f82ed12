apiVersion: v1
kind: ConfigMap
metadata: {{- include "lagwatch.metadata" (list . dict) | nindent 2 }}
data:
  lagwatch.yaml: | {{- toYaml .Values.config | nindent 4 }}
