# Every key of the first release. Keys that exclude each other are spread over several clusters.
clusters:
  - name: a
    bootstrap: [a:1, b:2]
    labels: {tier: business}
    topics: {include: [a], exclude: b}
    groups: {include: a, exclude: [b]}
    retention: [{topic: a, time: 1d, bytes: 1000}]
    canary: {topic: canary, interval: 1s}
    produce_delay: {topics: [a], max_bytes_per_second: 100000}
    skip: [topic_configs, log_dirs, markers, quorum, reassignments]
    cluster_policy: {hold: 1m}
  - name: b
    bootstrap: a:1,b:2
    tls: {enabled: true, ca: x, ca_password: x, cert: x, cert_password: x, key: x, key_password: x, server_name: x}
    sasl: {mechanism: PLAIN, username: u, password: x}
  - name: c
    bootstrap: a:1
    tls: {ca_file: x, ca_password_file: x, cert_file: x, cert_password_file: x, key_file: x, key_password_file: x}
    sasl: {mechanism: SCRAM-SHA-256, username: u, password_file: x}
  - name: d
    bootstrap: a:1
    tls: {ca_file: x, ca_password_env: X, cert_file: x, cert_password_env: X, key_env: X, key_password_env: X}
    sasl: {mechanism: SCRAM-SHA-512, username: u, password_env: X}
  - {name: e, bootstrap: a:1, tls: {verify_hostname: false}, sasl: {mechanism: OAUTHBEARER, token: x, extensions: {a: b}}}
  - {name: f, bootstrap: a:1, tls: {insecure_skip_verify: true}, sasl: {mechanism: OAUTHBEARER, token_file: x}}
  - {name: g, bootstrap: a:1, sasl: {mechanism: OAUTHBEARER, token_env: X}}
  - name: h
    bootstrap: a:1
    sasl: {mechanism: OAUTHBEARER, token_url: "https://a", token_ca_file: x, client_id: c, client_secret: x, scopes: [s]}
  - {name: i, bootstrap: a:1, sasl: {mechanism: OAUTHBEARER, token_url: "https://a", client_id: c, client_secret_file: x}}
  - {name: j, bootstrap: a:1, sasl: {mechanism: OAUTHBEARER, token_url: "https://a", client_id: c, client_secret_env: X}}
  - {name: k, bootstrap: a:1, sasl: {mechanism: GSSAPI, service_name: kafka, principal: p, keytab: x, ticket_cache: x}}
  - {name: l, bootstrap: a:1, sasl: {mechanism: AWS_MSK_IAM, region: r, profile: p}}
  - {name: m, bootstrap: a:1, sasl: {mechanism: AWS_MSK_IAM, role_arn: r}}
  - {name: o, bootstrap: a:1, client_properties: tests/released/lists/client.properties}
poll: {interval: 10s, isr_interval: 2s, request_timeout: 10s}
metrics: {per_partition: auto, compat: [kafka_exporter]}
web: {listen_address: ":9308", telemetry_path: /metrics, config_file: web.yml, enable_reload: true}
storage: {path: data}
policies:
  - match: {cluster: a, group: g, topic: t}
    max_lag: 15m
    max_lag_critical: 1h
    stall_after: 10m
    rebalance_after: 5m
    loss_warning: 24h
    loss_critical: 2h
    trend_window: 15m
    alerts: true
    labels: {team: pay}
expected_groups: [{cluster: a, group: a}]
cluster_policy:
  hold: 5m
  hold_critical: 1m
  flapping: {dips: 3, within: 15m}
  broker_slow: 50ms
  disk_filling: 24h
  reassignment_stuck: 30m
  transaction_hanging: 20m
  canary_failing: 2m
  producer_delayed: 1s
