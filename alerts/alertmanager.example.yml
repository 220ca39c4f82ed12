# Routing for lagwatch's alerts, explained in docs/alerts.md. Replace the placeholder webhooks with your own receivers.
route:
  receiver: platform-on-call
  # One notification for each consumer group, and one for each cluster's other alerts. Alerts on different routes are
  # never grouped, so each owner has a single route for everything that pages.
  group_by: [kafka_cluster, consumergroup]
  group_wait: 30s
  group_interval: 2m
  repeat_interval: 4h
  routes:
    # `team` comes from `labels` in lagwatch's policies or clusters. Copy this route for each team.
    - matchers: [team="billing"]
      receiver: billing-on-call
      routes:
        - receiver: billing-working-hours
          # Every warning but those on the ISR and on a lost broker. TransactionHanging pages because it mutes Stalled.
          matchers: &can_wait
            - severity="warning"
            - alertname!~"Kafka(PartitionsUnderReplicated|IsrFlapping|BrokerDown|TransactionHanging)"
    # No known team: the Kafka platform.
    - receiver: platform-working-hours
      matchers: *can_wait

receivers:
  - name: platform-on-call
    webhook_configs:
      - url: http://127.0.0.1:5001/platform-on-call
  - name: platform-working-hours
    webhook_configs:
      - url: http://127.0.0.1:5001/platform-working-hours
  - name: billing-on-call
    webhook_configs:
      - url: http://127.0.0.1:5001/billing-on-call
  - name: billing-working-hours
    webhook_configs:
      - url: http://127.0.0.1:5001/billing-working-hours

# A cause mutes its symptoms. When you add a rule, keep to these:
# - A working-hours warning never mutes a page, and a warning mutes only warnings, but for TransactionHanging.
# - Nothing mutes DataLost or UncleanElection.
# - `equal` also holds when both alerts lack the label, so each source requires its labels with !="".
inhibit_rules:
  # Clusters. Loss still gets through, and so does LagwatchDegraded: an expired certificate may be the cause.
  - source_matchers: [alertname="KafkaClusterUnreachable", kafka_cluster!=""]
    target_matchers:
      - alertname=~"Kafka.+|LagwatchBlind"
      - alertname!~"KafkaClusterUnreachable|KafkaUncleanElection"
      - alertname!~"KafkaConsumerGroup(DataLost|DataLossImminent|DataLossAhead|OffsetReset|OffsetsExpiring)"
    equal: [kafka_cluster]
  - source_matchers: [alertname="KafkaPartitionsOffline", kafka_cluster!=""]
    target_matchers: [alertname=~"KafkaPartitions(UnderMinIsr|OnLastReplica)"]
    equal: [kafka_cluster]
  - source_matchers: [alertname="KafkaPartitionsUnderMinIsr", kafka_cluster!=""]
    target_matchers: [alertname="KafkaPartitionsOnLastReplica"]
    equal: [kafka_cluster]
  # A lost node does not explain stale polls, a hidden topic or unreadable topic settings.
  - source_matchers: [alertname=~"KafkaQuorumLeaderless|KafkaBrokerDown", kafka_cluster!=""]
    target_matchers: [alertname="LagwatchBlind", reason!="stale", collector!~"topics|topic_configs"]
    equal: [kafka_cluster]

  # Brokers.
  - source_matchers: [alertname="KafkaBrokerDown", kafka_cluster!="", broker!=""]
    target_matchers: [alertname=~"Kafka(PartitionsUnderReplicated|BrokerSlow|BrokerMetadataStuck|IsrFlapping|CanaryFailing)"]
    equal: [kafka_cluster, broker]
  - source_matchers: [alertname="KafkaIsrFlapping", kafka_cluster!="", broker!=""]
    target_matchers: [alertname="KafkaPartitionsUnderReplicated"]
    equal: [kafka_cluster, broker]

  # Topics. The page goes to the cluster's owner instead of each group's.
  - source_matchers: [alertname="KafkaTransactionHanging", kafka_cluster!="", topic!=""]
    target_matchers: [alertname=~"KafkaConsumerGroup(Stalled|PossiblyStalled)"]
    equal: [kafka_cluster, topic]

  # One group on one topic.
  - source_matchers: [alertname="KafkaConsumerGroupDataLost", kafka_cluster!="", consumergroup!="", topic!=""]
    target_matchers: [alertname=~"KafkaConsumerGroup(OffsetReset|DataLossImminent|DataLossAhead)"]
    equal: [kafka_cluster, consumergroup, topic]
  - source_matchers: [alertname="KafkaConsumerGroupDataLossImminent", kafka_cluster!="", consumergroup!="", topic!=""]
    target_matchers: [alertname="KafkaConsumerGroupDataLossAhead"]
    equal: [kafka_cluster, consumergroup, topic]
  - source_matchers: [alertname=~"KafkaConsumerGroup(DataLost|DataLossImminent|Stalled)", kafka_cluster!="", consumergroup!="", topic!=""]
    target_matchers: [alertname=~"KafkaConsumerGroup(Behind|LagGrowing)"]
    equal: [kafka_cluster, consumergroup, topic]
  - source_matchers: [alertname=~"KafkaConsumerGroup(DataLossAhead|Stopped|PossiblyStalled)", kafka_cluster!="", consumergroup!="", topic!=""]
    target_matchers: [alertname=~"KafkaConsumerGroup(Behind|LagGrowing)", severity="warning"]
    equal: [kafka_cluster, consumergroup, topic]
  - source_matchers: [alertname="KafkaConsumerGroupBehind", severity="critical", kafka_cluster!="", consumergroup!="", topic!=""]
    target_matchers: [alertname="KafkaConsumerGroupBehind", severity="warning"]
    equal: [kafka_cluster, consumergroup, topic]
  - source_matchers: [alertname="KafkaConsumerGroupBehind", kafka_cluster!="", consumergroup!="", topic!=""]
    target_matchers: [alertname="KafkaConsumerGroupLagGrowing"]
    equal: [kafka_cluster, consumergroup, topic]
