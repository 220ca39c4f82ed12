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
      - series: 'lagwatch_group_read_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: 12x6 stale 12x12
      - series: 'lagwatch_group_read_offsets_per_second{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}'
        values: 12x6 stale 12x12
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupLagGrowing}  # another condition holds
      - eval_time: 5m  # at once
        alertname: KafkaConsumerGroupLagGrowing
        exp_alerts: &firing1
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: growing, team: money, severity: warning}
            exp_annotations:
              summary: Group billing is falling behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupLagGrowing.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is falling behind on orders in cluster prod. Its lag is 12500 offsets, and grows by 38/s.
                Check that its consumers are running and keeping up.
      - {eval_time: 7m, alertname: KafkaConsumerGroupLagGrowing, exp_alerts: *firing1}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupLagGrowing, exp_alerts: *firing1}
      - {eval_time: 15m, alertname: KafkaConsumerGroupLagGrowing}  # cleared

  - name: KafkaConsumerGroupLagGrowing says that its total leaves partitions out
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="growing"}', values: '1'}
      - {series: 'lagwatch_group_lag_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders"}', values: '7'}
      - {series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders"}', values: '1'}
      - {series: 'lagwatch_group_uncommitted_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders"}', values: '2'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupLagGrowing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: growing, severity: warning}
            exp_annotations:
              summary: Group billing is falling behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupLagGrowing.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is falling behind on orders in cluster prod. Its lag is 7 offsets.
                Partitions left out of that: 3. Check that its consumers are running and keeping up.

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
              summary: Group billing is falling behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupLagGrowing.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is falling behind on orders in cluster prod. Check that its consumers are running and
                keeping up.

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
              summary: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd is falling behind on orders in cluster prod."
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupLagGrowing.md
              page_url: http://localhost:9308/group?cluster=prod&group=a%22%7D+or+vector%289%29+%23%5C+%7B%7B+.x+%7D%7D+%25s+%60.%2A%60%0A%EF%BF%BD
              description: "Group a\"} or vector(9) #\\ {{ .x }} %s `.*`\n\ufffd is falling behind on orders in cluster prod. Its lag is 7 offsets. Check that its consumers are running and keeping up."

  - name: KafkaConsumerGroupBehind (warning) fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="behind",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="behind",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="dormant",instance="a"}', values: '1x20'}
      - &lag_seconds_a {series: 'lagwatch_group_lag_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '5430x6 stale 5430x12'}
      - &lag_seconds_b {series: 'lagwatch_group_lag_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '5430x6 stale 5430x12'}
      - &lag_offsets_a {series: 'lagwatch_group_lag_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '12500x6 stale 12500x12'}
      - &lag_offsets_b {series: 'lagwatch_group_lag_offsets{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '12500x6 stale 12500x12'}
      - &catch_up_seconds_a {series: 'lagwatch_group_catch_up_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '845.5x6 stale 845.5x12'}
      - &catch_up_seconds_b {series: 'lagwatch_group_catch_up_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '845.5x6 stale 845.5x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupBehind}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupBehind
        exp_alerts: &behind
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: behind, severity: warning}
            exp_annotations:
              summary: Group billing is behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupBehind.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is behind on orders in cluster prod. Its oldest unread record has waited 1h 30m. It
                catches up in about 14m. Check that its consumers are running, and add more if they are all busy.
      - {eval_time: 7m, alertname: KafkaConsumerGroupBehind, exp_alerts: *behind}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupBehind, exp_alerts: *behind}
      - {eval_time: 15m, alertname: KafkaConsumerGroupBehind}  # cleared

  - name: KafkaConsumerGroupBehind (warning) fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="behind",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupBehind
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: behind, severity: warning}
            exp_annotations:
              summary: Group billing is behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupBehind.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is behind on orders in cluster prod. Check that its consumers are running, and add more if
                they are all busy.

  - name: KafkaConsumerGroupBehind (critical) fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="far_behind",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="far_behind",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="dormant",instance="a"}', values: '1x20'}
      - *lag_seconds_a
      - *lag_seconds_b
      - *lag_offsets_a
      - *lag_offsets_b
      - *catch_up_seconds_a
      - *catch_up_seconds_b
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupBehind}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupBehind
        exp_alerts: &far_behind
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: far_behind, severity: critical}
            exp_annotations:
              summary: Group billing is far behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupBehind.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is far behind on orders in cluster prod. Its oldest unread record has waited 1h 30m. It
                catches up in about 14m. Check that its consumers are running, and add more if they are all busy.
      - {eval_time: 7m, alertname: KafkaConsumerGroupBehind, exp_alerts: *far_behind}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupBehind, exp_alerts: *far_behind}
      - {eval_time: 15m, alertname: KafkaConsumerGroupBehind}  # cleared

  - name: KafkaConsumerGroupBehind (critical) fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="far_behind",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupBehind
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: far_behind, severity: critical}
            exp_annotations:
              summary: Group billing is far behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupBehind.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is far behind on orders in cluster prod. Check that its consumers are running, and add
                more if they are all busy.

  - name: a group that is not catching up is given no time
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="behind",instance="a"}', values: '1'}
      - {series: 'lagwatch_group_catch_up_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: 'Inf'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupBehind
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: behind, severity: warning}
            exp_annotations:
              summary: Group billing is behind on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupBehind.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is behind on orders in cluster prod. It is not gaining. Check that its consumers are
                running, and add more if they are all busy.

  - name: KafkaConsumerGroupStalled fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stalled",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stalled",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="dormant",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_group_stall_info{kafka_cluster="prod",consumergroup="billing",topic="orders",partition="3",client_id="billing-1",client_host="10.0.0.7",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_group_stall_info{kafka_cluster="prod",consumergroup="billing",topic="orders",partition="3",client_id="billing-1",client_host="10.0.0.7",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_group_overdue_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '2x6 stale 2x12'}
      - {series: 'lagwatch_group_overdue_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '2x6 stale 2x12'}
      - {series: 'lagwatch_group_lag_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '725x6 stale 725x12'}
      - {series: 'lagwatch_group_lag_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '725x6 stale 725x12'}
      - {series: 'lagwatch_group_commit_cadence_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '5.2x6 stale 5.2x12'}
      - {series: 'lagwatch_group_commit_cadence_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '5.2x6 stale 5.2x12'}
      - {series: 'lagwatch_group_retention_headroom_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '258475x6 stale 258475x12'}
      - {series: 'lagwatch_group_retention_headroom_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '258475x6 stale 258475x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupStalled}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupStalled
        exp_alerts: &stalled
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: stalled, severity: critical}
            exp_annotations:
              summary: Group billing has stopped committing on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupStalled.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing has stopped committing on orders in cluster prod. Partition 3 has waited longest, held by
                billing-1 on 10.0.0.7. Retention may delete unread records in about 2d 23h. Look in the consumer's log
                for a record that it keeps failing on, and restart it if it hangs.
      - {eval_time: 7m, alertname: KafkaConsumerGroupStalled, exp_alerts: *stalled}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupStalled, exp_alerts: *stalled}
      - {eval_time: 15m, alertname: KafkaConsumerGroupStalled}  # cleared

  - name: KafkaConsumerGroupStalled fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stalled",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupStalled
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: stalled, severity: critical}
            exp_annotations:
              summary: Group billing has stopped committing on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupStalled.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing has stopped committing on orders in cluster prod. Look in the consumer's log for a record
                that it keeps failing on, and restart it if it hangs.

  - name: a stall behind an open transaction points to the producer
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stalled",instance="a"}', values: '1x1'}
      - {series: 'lagwatch_group_stall_info{kafka_cluster="prod",consumergroup="billing",topic="orders",partition="2",client_id="app",instance="a"}', values: '1 stale'}
      - {series: 'lagwatch_group_stall_info{kafka_cluster="prod",consumergroup="billing",topic="orders",partition="2",client_id="app",reason="open_transaction",instance="a"}', values: '_ 1'}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaConsumerGroupStalled
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: stalled, severity: critical}
            exp_annotations:
              summary: Group billing has stopped committing on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupStalled.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing has stopped committing on orders in cluster prod. Partition 2 has waited longest. An open
                transaction holds it back, so look at the producer.

  - name: a stall names the current partition, and leaves out an empty client and endless headroom
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stalled",instance="a"}', values: '1 1'}
      - {series: 'lagwatch_group_stall_info{kafka_cluster="prod",consumergroup="billing",topic="orders",partition="1",client_id="old",client_host="10.0.0.7",instance="a"}', values: '1 stale'}
      - {series: 'lagwatch_group_stall_info{kafka_cluster="prod",consumergroup="billing",topic="orders",partition="2",instance="a"}', values: '_ 1'}
      - {series: 'lagwatch_group_retention_headroom_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: 'Inf Inf'}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaConsumerGroupStalled
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: stalled, severity: critical}
            exp_annotations:
              summary: Group billing has stopped committing on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupStalled.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing has stopped committing on orders in cluster prod. Partition 2 has waited longest. Look in
                the consumer's log for a record that it keeps failing on, and restart it if it hangs.

  - name: KafkaConsumerGroupStopped fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stopped",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stopped",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="dormant",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_group_lag_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '259500x6 stale 259500x12'}
      - {series: 'lagwatch_group_lag_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '259500x6 stale 259500x12'}
      - {series: 'lagwatch_group_retention_headroom_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}', values: '0x6 stale 0x12'}
      - {series: 'lagwatch_group_retention_headroom_seconds{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}', values: '0x6 stale 0x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupStopped}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupStopped
        exp_alerts: &stopped
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: stopped, severity: warning}
            exp_annotations:
              summary: Group billing has no consumer for its unread records on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupStopped.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing has no consumer for its unread records on orders in cluster prod. Its oldest unread record
                has waited 3d. Retention may delete unread records at any moment. Start its consumers, or delete the
                group if it is retired.
      - {eval_time: 7m, alertname: KafkaConsumerGroupStopped, exp_alerts: *stopped}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupStopped, exp_alerts: *stopped}
      - {eval_time: 15m, alertname: KafkaConsumerGroupStopped}  # cleared

  - name: KafkaConsumerGroupStopped fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",topic="orders",condition="stopped",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupStopped
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, topic: orders, condition: stopped, severity: warning}
            exp_annotations:
              summary: Group billing has no consumer for its unread records on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupStopped.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing has no consumer for its unread records on orders in cluster prod. Start its consumers, or
                delete the group if it is retired.

  - name: KafkaConsumerGroupRebalancing fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="rebalancing",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="rebalancing",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="dormant",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_group_rebalances_total{kafka_cluster="prod",consumergroup="billing",instance="a"}', values: '0 0 1 2 2 2 2 stale 2x12'}
      - {series: 'lagwatch_group_rebalances_total{kafka_cluster="prod",consumergroup="billing",instance="b",pod="b"}', values: '0 0 1 2 2 2 2 stale 2x12'}
      - {series: 'lagwatch_group_members{kafka_cluster="prod",consumergroup="billing",instance="a"}', values: '4x6 stale 4x12'}
      - {series: 'lagwatch_group_members{kafka_cluster="prod",consumergroup="billing",instance="b",pod="b"}', values: '4x6 stale 4x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupRebalancing}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupRebalancing
        exp_alerts: &rebalancing
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, condition: rebalancing, severity: warning}
            exp_annotations:
              summary: Group billing in cluster prod cannot finish rebalancing.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupRebalancing.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing in cluster prod cannot finish rebalancing. It rebalanced about 2 times in 15 minutes. Look
                for consumers that keep restarting or exceed max.poll.interval.ms.
      - {eval_time: 7m, alertname: KafkaConsumerGroupRebalancing, exp_alerts: *rebalancing}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupRebalancing, exp_alerts: *rebalancing}
      - {eval_time: 15m, alertname: KafkaConsumerGroupRebalancing}  # cleared

  - name: KafkaConsumerGroupRebalancing fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="rebalancing",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaConsumerGroupRebalancing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, condition: rebalancing, severity: warning}
            exp_annotations:
              summary: Group billing in cluster prod cannot finish rebalancing.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupRebalancing.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing in cluster prod cannot finish rebalancing. Look for consumers that keep restarting or
                exceed max.poll.interval.ms.

  - name: KafkaConsumerGroupMissing fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="missing",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="missing",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_group_condition{kafka_cluster="prod",consumergroup="billing",condition="dormant",instance="a"}', values: '1x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaConsumerGroupMissing}  # another condition holds
      - eval_time: 5m
        alertname: KafkaConsumerGroupMissing
        exp_alerts: &missing
          - exp_labels: {kafka_cluster: prod, consumergroup: billing, condition: missing, severity: warning}
            exp_annotations:
              summary: Group billing is expected in cluster prod, but the brokers do not list it.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaConsumerGroupMissing.md
              page_url: http://localhost:9308/group?cluster=prod&group=billing
              description: >-
                Group billing is expected in cluster prod, but the brokers do not list it. Check that its application
                runs with this group.id. If it is retired, remove it from expected_groups.
      - {eval_time: 7m, alertname: KafkaConsumerGroupMissing, exp_alerts: *missing}  # missed scrape
      - {eval_time: 13m, alertname: KafkaConsumerGroupMissing, exp_alerts: *missing}
      - {eval_time: 15m, alertname: KafkaConsumerGroupMissing}  # cleared
