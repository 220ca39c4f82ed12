rule_files: [../groups.rules.yml]
evaluation_interval: 1m
tests:
  - name: KafkaConsumerGroupLagGrowing fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="growing",team="money",instance="a"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="growing",team="money",instance="b",pod="b"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="reset",team="money",instance="a"}'
        values: 1x20
      - series: 'lagwatch_group_lag_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: 12500x6 stale 12500x12
      - series: 'lagwatch_group_lag_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}'
        values: 12500x6 stale 12500x12
      - series: 'lagwatch_group_lag_offsets{kafka_cluster="other",consumergroup="billing",topic="orders",instance="a"}'
        values: 99999x20
      - series: 'lagwatch_group_lag_growth_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: 38x6 stale 38x12
      - series: 'lagwatch_group_lag_growth_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}'
        values: 38x6 stale 38x12
      - series: 'lagwatch_group_consumed_offsets_total{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: 0+720x6 stale 5760+720x12
      - series: 'lagwatch_group_consumed_offsets_total{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}'
        values: 90000+720x6 stale 95760+720x12
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupLagGrowing}  # another condition holds
      - eval_time: 5m  # at once
        alertname: KafkaConsumerGroupLagGrowing
        exp_alerts: &firing1
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: growing, team: money, severity: warning}
            exp_annotations:
              summary: A consumer group is falling further behind.
              description: >-
                Group billing is falling behind on orders in cluster prod. Its lag is 12.5k offsets. The lag grows by
                38.00/s. Over 5 minutes the group read 12.00/s. Check that its consumers are running and keeping up.
      - {eval_time: 7m, alertname: KafkaConsumerGroupLagGrowing, exp_alerts: *firing1}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupLagGrowing, exp_alerts: *firing1}
      - {eval_time: 15m, alertname: KafkaConsumerGroupLagGrowing}  # cleared

  - name: KafkaConsumerGroupLagGrowing fires with no figure known
    interval: 1m
    input_series:
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="growing",team="money",instance="a"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupLagGrowing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: growing, team: money, severity: warning}
            exp_annotations:
              summary: A consumer group is falling further behind.
              description: >-
                Group billing is falling behind on orders in cluster prod. Check that its consumers are running and
                keeping up.

  - name: KafkaConsumerGroupOffsetReset fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="reset",team="money",instance="a"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="reset",team="money",instance="b",pod="b"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="growing",team="money",instance="a"}'
        values: 1x20
      - series: 'lagwatch_group_last_reset_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",kind="out_of_range_reset",instance="a"}'
        values: 300.25x6 stale 300.25x12
      - series: 'lagwatch_group_last_reset_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",kind="out_of_range_reset",instance="b",pod="b"}'
        values: 300.25x6 stale 300.25x12
      - series: 'lagwatch_group_last_reset_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",kind="rewind",instance="a"}'
        values: 60x4 stale
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupOffsetReset}  # another condition holds
      - eval_time: 5m  # at once
        alertname: KafkaConsumerGroupOffsetReset
        exp_alerts: &firing2
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: reset, team: money, severity: warning}
            exp_annotations:
              summary: A consumer group's offsets were reset or no longer fit the log.
              description: >-
                Group billing may have skipped or repeated records of orders in cluster prod. The latest reset, at
                1970-01-01 00:05:00 +0000 UTC, was from a commit outside the retained log. Look up the partitions and
                offsets in lagwatch's /api/v1/events.
      - {eval_time: 7m, alertname: KafkaConsumerGroupOffsetReset, exp_alerts: *firing2}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupOffsetReset, exp_alerts: *firing2}
      - {eval_time: 15m, alertname: KafkaConsumerGroupOffsetReset}  # cleared

  - name: KafkaConsumerGroupOffsetReset fires with no figure known
    interval: 1m
    input_series:
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="reset",team="money",instance="a"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupOffsetReset
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: reset, team: money, severity: warning}
            exp_annotations:
              summary: A consumer group's offsets were reset or no longer fit the log.
              description: >-
                Group billing may have skipped or repeated records of orders in cluster prod. Look up the partitions
                and offsets in lagwatch's /api/v1/events.

  - name: a hostile group name stays text in the lag queries
    interval: 1m
    input_series:
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd",topic="orders",condition="growing",instance="a"}'
        values: '1'
      - series: 'lagwatch_group_lag_offsets{kafka_cluster="prod",consumergroup="a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd",topic="orders",instance="a"}'
        values: '7'
      - series: 'lagwatch_group_lag_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: '500'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupLagGrowing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: "a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd", topic: orders, condition: growing, severity: warning}
            exp_annotations:
              summary: A consumer group is falling further behind.
              description: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd is falling behind on orders in cluster prod. Its lag is 7 offsets. Check that its consumers are running and keeping up."

  - name: a hostile group name stays text in the reset query
    interval: 1m
    input_series:
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd",topic="orders",condition="reset",instance="a"}'
        values: '1'
      - series: 'lagwatch_group_last_reset_timestamp_seconds{kafka_cluster="prod",consumergroup="a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd",topic="orders",kind="rewind",instance="a"}'
        values: '300'
      - series: 'lagwatch_group_last_reset_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",kind="truncation",instance="a"}'
        values: '500'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupOffsetReset
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: "a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd", topic: orders, condition: reset, severity: warning}
            exp_annotations:
              summary: A consumer group's offsets were reset or no longer fit the log.
              description: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd may have skipped or repeated records of orders in cluster prod. The latest reset, at 1970-01-01 00:05:00 +0000 UTC, was a rewind. Look up the partitions and offsets in lagwatch's /api/v1/events."

  - name: a truncation is named
    interval: 1m
    input_series:
      - series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="reset",instance="a"}'
        values: '1'
      - series: 'lagwatch_group_last_reset_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",kind="truncation",instance="a"}'
        values: '300'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupOffsetReset
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: reset, severity: warning}
            exp_annotations:
              summary: A consumer group's offsets were reset or no longer fit the log.
              description: >-
                Group billing may have skipped or repeated records of orders in cluster prod. The latest reset, at
                1970-01-01 00:05:00 +0000 UTC, was a truncation of the log. Look up the partitions and offsets in
                lagwatch's /api/v1/events.
