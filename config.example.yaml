# Every key that lagwatch reads. Only a cluster's `bootstrap` is required.
# Check a file with: lagwatch --config.file config.example.yaml --config.check
#
# A duration has units: 500ms, 10s, 1h30m, 7d.
# A regex matches the whole name. Put one with a backslash or a bracket in single quotes.

clusters:
  - name: prod # the kafka_cluster label on this cluster's series; "default" if left out
    # Brokers to start from, as a list or one string with commas. The rest are discovered.
    bootstrap: [kafka-1:9092, kafka-2:9092]
    # Added to this cluster's conditions, and so to its alerts, for routing.
    labels: {tier: business}
    # A name is watched if it matches `include` and does not match `exclude`.
    # Each is one regex or a list. Without `include`, every name is included.
    topics:
      include: .*
      exclude: [.*-changelog, scratch-.*]
    groups:
      exclude: test-.*

    # Two probes that are off unless present. docs/delay.md has the details.
    # canary: {topic: lagwatch-canary, interval: 1s} # writes to its own topic through each broker; {} has these defaults
    # produce_delay: {topics: [sensors], max_bytes_per_second: 100000} # reads batch headers at these topics' tails

    # Without the next keys, the connection is plaintext. docs/security.md has the details.
    # Either the file that you use with Kafka's own tools:
    # client_properties: client.properties
    #
    # Or these. A secret NAME can also be given as NAME_file or NAME_env. Paths start at this file's folder.
    # tls: # {} is enough for a public authority
    #   enabled: true
    #   ca_file: ca.pem # PEM, PKCS12 or JKS; or ca: with the PEM text
    #   ca_password: changeit # of a PKCS12 or JKS store
    #   cert_file: client.pem # for mutual TLS, likewise; or cert: with the PEM text
    #   cert_password: changeit
    #   key_file: client.key # PEM, if cert_file does not hold the key; or key: with the text
    #   key_password: changeit
    #   server_name: kafka.example # expected in the brokers' certificates instead of their own names
    #   verify_hostname: true
    #   insecure_skip_verify: false
    # sasl:
    #   mechanism: SCRAM-SHA-512 # or PLAIN, SCRAM-SHA-256, OAUTHBEARER, GSSAPI, AWS_MSK_IAM
    #   username: lagwatch
    #   password_file: /run/secrets/kafka # or password: with the text
    #   # OAUTHBEARER: token_file or token: with a token, or else
    #   token_url: https://login.example/token
    #   token_ca_file: ca.pem
    #   client_id: lagwatch
    #   client_secret_env: OAUTH_SECRET # or client_secret: with the text
    #   scopes: [kafka]
    #   extensions: {logicalCluster: lkc-1}
    #   # GSSAPI
    #   service_name: kafka
    #   principal: lagwatch@EXAMPLE.COM
    #   keytab: lagwatch.keytab # or else
    #   ticket_cache: /tmp/krb5cc_lagwatch
    #   # AWS_MSK_IAM, all optional
    #   region: eu-west-1
    #   profile: monitoring # or else
    #   role_arn: arn:aws:iam::123456789012:role/lagwatch

  - name: staging
    bootstrap: staging-1:9092,staging-2:9092
    # What not to ask for, where it would only be denied. `lagwatch conditions` lists what can be skipped.
    skip: [topic_configs]
    # For topics whose settings cannot be read. The first rule that matches wins; a limit left out is none.
    retention:
      - {topic: orders.*, time: 3d, bytes: 50000000000}
      - {time: 7d}
    # Overrides the cluster_policy below, key by key.
    cluster_policy:
      hold: 30m

# For every cluster. These are the defaults.
poll:
  interval: 10s # between polls of groups and offsets
  isr_interval: 2s # between polls of brokers, leaders and in-sync replicas; a shorter dip can be missed
  request_timeout: 10s # how long a broker has to answer one request

metrics:
  # Series for each partition, which no alert needs: all, none, or auto (the default).
  # auto gives all of them up to a cap, and above it only those of groups with a condition.
  per_partition: auto
  compat: [] # [kafka_exporter] serves that tool's metrics as well

# These are the defaults.
web:
  listen_address: ":9308" # without a host, every interface
  telemetry_path: /metrics
  # config_file: web.yml # TLS and basic auth for this port
  enable_reload: false # whether POST /-/reload works; SIGHUP always does

# How groups are judged. For each setting and each label, the first matching entry that sets it wins,
# so put narrow entries before broad ones. A threshold that you set is a promise, and alerts from the first minute.
# One that you leave out pages only against the group's own routine. docs/verdicts.md has the details.
policies:
  - match: {cluster: prod, group: billing-.*, topic: invoices} # regexes, each optional
    # These are the default values.
    max_lag: 15m # behind, on top of the time that the group usually leaves between commits
    max_lag_critical: 1h # far_behind, likewise; never below max_lag unless you set it
    rebalance_after: 5m # how long a group may take to settle; only from entries without a topic
    trend_window: 15m # how long lag must have grown to count as growing
    loss_warning: 24h # the time to loss that is a warning
    loss_critical: 2h # and the one that pages

  - match: {group: weekly-report}
    # How long a commit may stand still while there is something to read. Without this key it is 10m,
    # or what the group's routine allows.
    stall_after: 8d

  - match: {group: billing-.*}
    labels: {team: billing} # added to the group's conditions, and so to its alerts

  - match: {cluster: staging}
    alerts: false # true by default, except for groups named console-consumer-.*

# Groups that must exist, by exact name. Without `cluster`, in every cluster.
expected_groups:
  - {cluster: prod, group: billing-ledger}

storage:
  path: data # the folder for the ledger of events and what lagwatch has learned

# How brokers and partitions are judged. These are the defaults.
cluster_policy:
  hold: 5m # how long a fault lasts before it is a warning
  hold_critical: 1m # how long before it is a critical condition
  flapping: {dips: 3, within: 15m} # separate losses of sync that one broker is the suspect for; no hold
  broker_slow: 50ms # the wait in a broker's request queue that half of the probes must exceed
  disk_filling: 24h # the time until a disk that is 60% used will be full
  reassignment_stuck: 30m # how long a reassignment may make no progress; no hold
  transaction_hanging: 20m # how long a transaction may stay open; no hold
  canary_failing: 2m # how long every canary record through a broker must have failed; no further hold
  producer_delayed: 1s # the median delay before the broker
