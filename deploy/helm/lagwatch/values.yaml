# No image is published. Build deploy/Dockerfile, and push it to a registry of yours or load it onto the nodes.
image:
  repository: lagwatch
  tag: "" # the chart's appVersion if empty
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Each replica watches everything and has its own volume. A second one is for availability, not for load.
replicas: 1

# lagwatch's configuration, as in config.example.yaml. It goes into a ConfigMap, so keep secrets out of it.
# The chart overrides storage.path and web.listen_address.
config:
  clusters:
    - name: default
      bootstrap: kafka:9092
extraArgs: []

# Names of existing Secrets. Each key becomes /etc/lagwatch/secrets/NAME/KEY, for the `_file` settings.
secretMounts: []
# As in a container's spec, for the `_env` settings. Unlike a file, a variable changes only at a restart.
env: []
envFrom: []

# Kubernetes does not let these change after the install.
persistence:
  enabled: true # otherwise the ledger and what lagwatch has learned go with the pod
  size: 1Gi
  storageClass: "" # the default class if empty; not NFS, where SQLite's write-ahead log does not work

# http; https if web.config_file turns TLS on; tcp if it also demands a client certificate, which a probe lacks.
probes: http

# See docs/performance.md.
resources:
  requests: {cpu: 50m, memory: 128Mi}
  limits: {memory: 512Mi}

# These two need the Prometheus operator. `labels` are for its selectors.
serviceMonitor:
  enabled: false
  labels: {}
  # Merged into the endpoint, so scheme, tlsConfig and basicAuth go here too.
  endpoint:
    interval: 15s # the rules need a minute at most
# The rules and dashboards cover every lagwatch that a Prometheus scrapes, so turn them on in one release only.
prometheusRule:
  enabled: false
  labels: {}
dashboards:
  enabled: false
  labels: {grafana_dashboard: "1"} # what Grafana's sidecar looks for
  annotations: {}

serviceAccountName: "" # an existing one, such as one with a role for MSK IAM
podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
nodeSelector: {}
tolerations: []
affinity: {} # without a podAntiAffinity of yours, replicas must be on different nodes
