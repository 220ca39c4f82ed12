# Thresholds of seconds instead of minutes, so that the demo is short.
clusters:
  - name: business
    bootstrap: BUSINESS
  - name: operations
    bootstrap: OPERATIONS
    labels: {team: plant}
    canary: {}
    produce_delay: {topics: [sensors]}
    cluster_policy: {hold: 3s, producer_delayed: 500ms}
poll: {interval: 1s, isr_interval: 1s}
cluster_policy: {hold: 5s, hold_critical: 30s}
policies:
  - match: {group: shipping}
    labels: {team: logistics}
  - match: {group: billing}
    labels: {team: billing}
  - match: {group: mailer}
    stall_after: 8s
  - trend_window: 20s
