apiVersion: v1
kind: Service
metadata: {{- include "lagwatch.metadata" (list . dict) | nindent 2 }}
spec:
  selector: {{- include "lagwatch.selector" . | nindent 4 }}
  # Replicas number their events apart, so a client that pages through them must stay with one.
  sessionAffinity: ClientIP
  ports:
    - {name: http, port: 9308, targetPort: http}
