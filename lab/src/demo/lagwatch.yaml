# Thresholds of seconds instead of minutes, so that the demo is short.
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
