# Not a Deployment: a state folder is locked by one process, so each replica needs its own volume.
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "lagwatch.metadata" (list . dict) | nindent 2 }}
spec:
  serviceName: {{ include "lagwatch.name" . }}
  replicas: {{ .Values.replicas }}
  # A replica that cannot start must not hold the other back.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "lagwatch.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "lagwatch.selector" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        # lagwatch does not watch its file, so a change has to replace the pods.
        checksum/config: {{ toYaml .Values.config | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      {{- with .Values.serviceAccountName }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      securityContext: {{ toJson .Values.podSecurityContext }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      {{- $affinity := deepCopy (.Values.affinity | default dict) }}
      {{- if not (hasKey $affinity "podAntiAffinity") }}
      {{- $affinity = include "lagwatch.apart" . | fromYaml | merge $affinity }}
      {{- end }}
      affinity: {{ toJson $affinity }}
      containers:
        - name: lagwatch
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --config.file=/etc/lagwatch/config/lagwatch.yaml
            - --storage.path=/var/lib/lagwatch/data
            - --web.listen-address=:9308
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env: {{ toJson .Values.env }}
          envFrom: {{ toJson .Values.envFrom }}
          ports:
            - {name: http, containerPort: 9308}
          startupProbe:
            {{- include "lagwatch.probe" (list .Values.probes "/-/healthy") | nindent 12 }}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            {{- include "lagwatch.probe" (list .Values.probes "/-/healthy") | nindent 12 }}
            timeoutSeconds: 5
            failureThreshold: 6
          # Ready once the first poll has ended, even in failure, so an outage of Kafka stops no rollout.
          readinessProbe:
            {{- include "lagwatch.probe" (list .Values.probes "/-/ready") | nindent 12 }}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: config, mountPath: /etc/lagwatch/config, readOnly: true}
            - {name: state, mountPath: /var/lib/lagwatch}
            {{- range $index, $name := .Values.secretMounts }}
            - {name: secret-{{ $index }}, mountPath: /etc/lagwatch/secrets/{{ $name }}, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ include "lagwatch.name" . }}}
        {{- range $index, $name := .Values.secretMounts }}
        - name: secret-{{ $index }}
          secret: {secretName: {{ quote $name }}}
        {{- end }}
        {{- if not .Values.persistence.enabled }}
        - name: state
          emptyDir: {}
        {{- end }}
  {{- if .Values.persistence.enabled }}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: {{ quote .Values.persistence.size }}}}
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
  {{- end }}
