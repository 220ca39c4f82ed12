rule_files: [../loss.rules.yml]
evaluation_interval: 1m
tests:
  - name: KafkaConsumerGroupDataLossAhead fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_ahead",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_ahead",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="dormant",instance="a"}', values: '1x20'}
      - &time_to_loss_seconds_a {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '850x6 stale 850x12'}
      - &time_to_loss_seconds_b {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '850x6 stale 850x12'}
      - &retention_limit_info_a {series: 'lagwatch_group_retention_limit_info{kafka_cluster="prod",consumergroup="billing",topic="orders",limit="retention.ms",instance="a"}', values: '1x6 stale 1x12'}
      - &retention_limit_info_b {series: 'lagwatch_group_retention_limit_info{kafka_cluster="prod",consumergroup="billing",topic="orders",limit="retention.ms",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - &retention_seconds_a {series: 'lagwatch_topic_retention_seconds{kafka_cluster="prod",topic="orders",instance="a"}', values: '259200x6 stale 259200x12'}
      - &retention_seconds_b {series: 'lagwatch_topic_retention_seconds{kafka_cluster="prod",topic="orders",instance="b",pod="b"}', values: '259200x6 stale 259200x12'}
      - &read_offsets_per_second_a {series: 'lagwatch_group_read_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '12x6 stale 12x12'}
      - &read_offsets_per_second_b {series: 'lagwatch_group_read_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '12x6 stale 12x12'}
      - &required_offsets_per_second_a {series: 'lagwatch_group_required_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '50x6 stale 50x12'}
      - &required_offsets_per_second_b {series: 'lagwatch_group_required_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '50x6 stale 50x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupDataLossAhead}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupDataLossAhead
        exp_alerts: &loss_ahead
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_ahead, severity: warning}
            exp_annotations:
              summary: Group billing is at risk of losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossAhead.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is at risk of losing data on orders in cluster prod. It loses data in about 14m. It reads
                12/s and needs 50/s. Raise the topic's retention.ms to buy time, then start or add consumers.
      - {eval_time: 7m, alertname: KafkaConsumerGroupDataLossAhead, exp_alerts: *loss_ahead}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupDataLossAhead, exp_alerts: *loss_ahead}
      - {eval_time: 15m, alertname: KafkaConsumerGroupDataLossAhead}  # cleared

  - name: KafkaConsumerGroupDataLossAhead fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_ahead",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLossAhead
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_ahead, severity: warning}
            exp_annotations:
              summary: Group billing is at risk of losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossAhead.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is at risk of losing data on orders in cluster prod. Raise the topic's retention to buy
                time, then start or add consumers.

  - name: KafkaConsumerGroupDataLossImminent fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="dormant",instance="a"}', values: '1x20'}
      - *time_to_loss_seconds_a
      - *time_to_loss_seconds_b
      - *retention_limit_info_a
      - *retention_limit_info_b
      - *retention_seconds_a
      - *retention_seconds_b
      - *read_offsets_per_second_a
      - *read_offsets_per_second_b
      - *required_offsets_per_second_a
      - *required_offsets_per_second_b
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupDataLossImminent}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts: &loss_imminent
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: Group billing is close to losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is close to losing data on orders in cluster prod. It loses data in about 14m. It reads
                12/s and needs 50/s. Raise the topic's retention.ms to buy time, then start or add consumers.
      - {eval_time: 7m, alertname: KafkaConsumerGroupDataLossImminent, exp_alerts: *loss_imminent}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupDataLossImminent, exp_alerts: *loss_imminent}
      - {eval_time: 15m, alertname: KafkaConsumerGroupDataLossImminent}  # cleared

  - name: KafkaConsumerGroupDataLossImminent fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: Group billing is close to losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is close to losing data on orders in cluster prod. Raise the topic's retention to buy
                time, then start or add consumers.

  - name: no time left reads as any moment, against the limit that binds now
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="a"}', values: '1 1'}
      - {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '0 0'}
      - {series: 'lagwatch_group_retention_limit_info{kafka_cluster="prod",consumergroup="billing",topic="orders",limit="retention.ms",instance="a"}', values: '1 stale'}
      - {series: 'lagwatch_group_retention_limit_info{kafka_cluster="prod",consumergroup="billing",topic="orders",limit="retention.bytes",instance="a"}', values: '_ 1'}
      - {series: 'lagwatch_topic_retention_bytes{kafka_cluster="prod",topic="orders",instance="a"}', values: '1073741824x1'}
      - {series: 'lagwatch_group_read_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '0 0'}
      - {series: 'lagwatch_group_required_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: 'Inf Inf'}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: Group billing is close to losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is close to losing data on orders in cluster prod. It loses data at any moment. It reads
                0/s. Raise the topic's retention.bytes to buy time, then start or add consumers.

  - name: a group that holds level near the edge is given its headroom
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="a"}', values: '1'}
      - {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: 'Inf'}
      - {series: 'lagwatch_group_retention_headroom_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '1205'}
      - {series: 'lagwatch_group_retention_limit_info{kafka_cluster="prod",consumergroup="billing",topic="orders",limit="retention.ms",instance="a"}', values: '1'}
      - {series: 'lagwatch_topic_retention_seconds{kafka_cluster="prod",topic="orders",instance="a"}', values: '129600'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: Group billing is close to losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is close to losing data on orders in cluster prod. If it stopped now, it could lose data
                in about 20m. Raise the topic's retention.ms to buy time, then start or add consumers.

  - name: a group that holds level needs no headroom figure
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="a"}', values: '1'}
      - {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: 'Inf'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: Group billing is close to losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is close to losing data on orders in cluster prod. Raise the topic's retention to buy
                time, then start or add consumers.

  - name: a recovered group is not said to be at the edge while the alert runs out
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="a"}', values: '1 stale'}
      - {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '60 Inf'}
      - {series: 'lagwatch_group_required_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '50 stale'}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: Group billing is close to losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is close to losing data on orders in cluster prod. It has since recovered, and this alert
                clears within 5 minutes.

  - name: a forecast without the read rate
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="loss_imminent",instance="a"}', values: '1'}
      - {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '45.3'}
      - {series: 'lagwatch_group_retention_limit_info{kafka_cluster="prod",consumergroup="billing",topic="orders",limit="retention.ms",instance="a"}', values: '1'}
      - {series: 'lagwatch_group_required_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '12345'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: Group billing is close to losing data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is close to losing data on orders in cluster prod. It loses data in about 45s. It needs to
                read 12345/s. Raise the topic's retention.ms to buy time, then start or add consumers.

  - name: KafkaConsumerGroupDataLost fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="lost",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="lost",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="dormant",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_group_recent_lost_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",cause="deleted",instance="a"}', values: '1200x6 stale 1200x12'}
      - {series: 'lagwatch_group_recent_lost_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",cause="deleted",instance="b",pod="b"}', values: '1200x6 stale 1200x12'}
      - {series: 'lagwatch_group_recent_lost_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",cause="skipped",instance="a"}', values: '45001x6 stale 45001x12'}
      - {series: 'lagwatch_group_recent_lost_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",cause="skipped",instance="b",pod="b"}', values: '45001x6 stale 45001x12'}
      - {series: 'lagwatch_group_last_loss_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '300.25x6 stale 300.25x12'}
      - {series: 'lagwatch_group_last_loss_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '300.25x6 stale 300.25x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupDataLost}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupDataLost
        exp_alerts: &lost
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: lost, severity: critical}
            exp_annotations:
              summary: Group billing lost data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLost.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing lost data on orders in cluster prod. Up to 1200 offsets were deleted before it committed
                them. It skipped up to 45001 offsets when it reset: rewind it while they are still on disk. Raise the
                topic's retention to stop further loss. `lagwatch events --kind loss` gives the ranges.
      - {eval_time: 7m, alertname: KafkaConsumerGroupDataLost, exp_alerts: *lost}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupDataLost, exp_alerts: *lost}
      - {eval_time: 15m, alertname: KafkaConsumerGroupDataLost}  # cleared

  - name: KafkaConsumerGroupDataLost fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="lost",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLost
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: lost, severity: critical}
            exp_annotations:
              summary: Group billing lost data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLost.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing lost data on orders in cluster prod. Raise the topic's retention to stop further loss.
                `lagwatch events --kind loss` gives the ranges.

  - name: no rewind is offered when nothing was skipped
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="lost",instance="a"}', values: '1'}
      - {series: 'lagwatch_group_recent_lost_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",cause="deleted",instance="a"}', values: '1200'}
      - {series: 'lagwatch_group_recent_lost_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",cause="skipped",instance="a"}', values: '0'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLost
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: lost, severity: critical}
            exp_annotations:
              summary: Group billing lost data on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLost.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing lost data on orders in cluster prod. Up to 1200 offsets were deleted before it committed
                them. Raise the topic's retention to stop further loss. `lagwatch events --kind loss` gives the ranges.

  - name: KafkaConsumerGroupOffsetsExpiring fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="offsets_expiring",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="offsets_expiring",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="dormant",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_group_offsets_expiry_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",instance="a"}', values: '88200x6 stale 88200x12'}
      - {series: 'lagwatch_group_offsets_expiry_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",instance="b",pod="b"}', values: '88200x6 stale 88200x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupOffsetsExpiring}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupOffsetsExpiring
        exp_alerts: &offsets_expiring
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, condition: offsets_expiring, severity: warning}
            exp_annotations:
              summary: Cluster prod will soon drop commits that group billing has not renewed.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupOffsetsExpiring.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Cluster prod will soon drop commits that group billing has not renewed. They go in about 1d. It would then skip
                or repeat records. Start a consumer to keep them, or delete the group if it is retired.
      - {eval_time: 7m, alertname: KafkaConsumerGroupOffsetsExpiring, exp_alerts: *offsets_expiring}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupOffsetsExpiring, exp_alerts: *offsets_expiring}
      - {eval_time: 15m, alertname: KafkaConsumerGroupOffsetsExpiring}  # cleared

  - name: KafkaConsumerGroupOffsetsExpiring fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="offsets_expiring",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupOffsetsExpiring
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, condition: offsets_expiring, severity: warning}
            exp_annotations:
              summary: Cluster prod will soon drop commits that group billing has not renewed.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupOffsetsExpiring.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Cluster prod will soon drop commits that group billing has not renewed. It would then skip or repeat records.
                Start a consumer to keep them, or delete the group if it is retired.

  - name: an expiry that is due reads as any moment
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="offsets_expiring",instance="a"}', values: '1 1'}
      - {series: 'lagwatch_group_offsets_expiry_timestamp_seconds{kafka_cluster="prod",consumergroup="billing",instance="a"}', values: '30 30'}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaConsumerGroupOffsetsExpiring
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, condition: offsets_expiring, severity: warning}
            exp_annotations:
              summary: Cluster prod will soon drop commits that group billing has not renewed.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupOffsetsExpiring.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Cluster prod will soon drop commits that group billing has not renewed. They go at any moment. It would then skip
                or repeat records. Start a consumer to keep them, or delete the group if it is retired.

  - name: a hostile group name stays text in the forecast queries
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd",topic="orders",condition="loss_imminent",instance="a"}', values: '1'}
      - {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd",topic="orders",instance="a"}', values: 'Inf'}
      - {series: 'lagwatch_group_time_to_loss_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '60'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupDataLossImminent
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: "a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd", topic: orders, condition: loss_imminent, severity: critical}
            exp_annotations:
              summary: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd is close to losing data on orders in cluster prod."
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupDataLossImminent.md
              page_url: http://localhost:9308/group?cluster=prod&group=a%22%7D+or+vector%289%29+%23%5C+%7B%7B+.x+%7D%7D+%25s+%60.%2A%60%0A%EF%BF%BD
              description: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd is close to losing data on orders in cluster prod. Raise the topic's retention to buy time, then start or add consumers."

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
              summary: Group billing may have skipped or repeated records on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupOffsetReset.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing may have skipped or repeated records on orders in cluster prod. The latest cause: out of
                range reset. `lagwatch events` gives the partitions and offsets.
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
              summary: Group billing may have skipped or repeated records on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupOffsetReset.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing may have skipped or repeated records on orders in cluster prod. `lagwatch events` gives
                the partitions and offsets.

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
              summary: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd may have skipped or repeated records on orders in cluster prod."
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupOffsetReset.md
              page_url: http://localhost:9308/group?cluster=prod&group=a%22%7D+or+vector%289%29+%23%5C+%7B%7B+.x+%7D%7D+%25s+%60.%2A%60%0A%EF%BF%BD
              description: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd may have skipped or repeated records on orders in cluster prod. The latest cause: rewind. `lagwatch events` gives the partitions and offsets."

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
              summary: Group billing may have skipped or repeated records on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupOffsetReset.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing may have skipped or repeated records on orders in cluster prod. The latest cause:
                truncation. `lagwatch events` gives the partitions and offsets.
