# Every option, for scripts/check-deploy.
image: {repository: registry.example/lagwatch, tag: test, pullPolicy: Always}
imagePullSecrets: [{name: registry}]
replicas: 2
config:
  clusters:
    - name: prod
      bootstrap: [kafka-1:9093, kafka-2:9093]
      tls: {}
      sasl: {mechanism: SCRAM-SHA-512, username: lagwatch, password_file: /etc/lagwatch/secrets/kafka-prod/password}
    - name: staging
      bootstrap: staging:9092
      sasl: {mechanism: PLAIN, username: lagwatch, password_env: STAGING_PASSWORD}
      # Helm reads numbers as floats, and this one must not come out as 5e+10.
      retention: [{bytes: 50000000000}]
  web: {telemetry_path: /lagwatch/metrics}
extraArgs: [--log.format=json]
secretMounts: [kafka-prod]
env:
  - name: STAGING_PASSWORD
    valueFrom:
      secretKeyRef: {name: kafka-staging, key: password}
envFrom: [{secretRef: {name: aws}}]
persistence: {size: 2Gi, storageClass: block}
serviceMonitor:
  enabled: true
  labels: {release: monitoring}
  endpoint: {scrapeTimeout: 12s}
prometheusRule:
  enabled: true
  labels: {release: monitoring}
dashboards:
  enabled: true
  annotations: {grafana_folder: Kafka}
serviceAccountName: lagwatch
podAnnotations: {example.com/owner: platform}
podLabels: {team: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: monitoring, operator: Exists}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: spot, operator: DoesNotExist}]}]
