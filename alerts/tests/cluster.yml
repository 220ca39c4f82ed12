rule_files: [../cluster.rules.yml]
evaluation_interval: 1m
tests:
  - name: KafkaClusterUnreachable fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="cluster_unreachable",tier="business",instance="a"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="cluster_unreachable",tier="business",instance="b",pod="b"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_offline",tier="business",instance="a"}'
        values: 1x20
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: 0x6 stale 0x12
      - series: 'lagwatch_up{kafka_cluster="prod",instance="b",pod="b"}'
        values: 0x6 stale 0x12
      - series: 'lagwatch_up{kafka_cluster="other",instance="a"}'
        values: 1x20
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaClusterUnreachable}  # another condition holds
      - eval_time: 5m  # at once
        alertname: KafkaClusterUnreachable
        exp_alerts: &firing1
          - exp_labels: {kafka_cluster: prod, condition: cluster_unreachable, tier: business, severity: critical}
            exp_annotations:
              summary: No broker of cluster prod answers lagwatch.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaClusterUnreachable.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                No broker of cluster prod answers lagwatch. Look for the connection error in lagwatch's log.
      - {eval_time: 7m, alertname: KafkaClusterUnreachable, exp_alerts: *firing1}  # missed scrape
      - {eval_time: 13m, alertname: KafkaClusterUnreachable, exp_alerts: *firing1}
      - {eval_time: 15m, alertname: KafkaClusterUnreachable}  # cleared

  - name: KafkaClusterUnreachable fires with no figure known
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="cluster_unreachable",tier="business",instance="a"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaClusterUnreachable
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: cluster_unreachable, tier: business, severity: critical}
            exp_annotations:
              summary: No broker of cluster prod answers lagwatch.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaClusterUnreachable.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                No broker of cluster prod answers lagwatch. Look for the connection error in lagwatch's log.

  - name: a replica that reaches the cluster is mentioned
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="cluster_unreachable",instance="a"}'
        values: '1'
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: '0'
      - series: 'lagwatch_up{kafka_cluster="prod",instance="b",pod="b"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaClusterUnreachable
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: cluster_unreachable, severity: critical}
            exp_annotations:
              summary: No broker of cluster prod answers lagwatch.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaClusterUnreachable.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                No broker of cluster prod answers lagwatch. A lagwatch replica does reach it now: the cluster is back,
                or the fault is near another replica. Look for the connection error in lagwatch's log.

  - name: KafkaBrokerDown fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="b",pod="b"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}'
        values: 1x20
      - series: 'lagwatch_broker_info{kafka_cluster="prod",broker="2",address="kafka-2:9092",instance="a"}'
        values: 1 1 stale
      - series: 'lagwatch_broker_info{kafka_cluster="prod",broker="2",address="kafka-2:9092",instance="b",pod="b"}'
        values: 1 1 stale
      - series: 'lagwatch_broker_replicas{kafka_cluster="prod",broker="2",instance="a"}'
        values: 40x6 stale 40x12
      - series: 'lagwatch_broker_replicas{kafka_cluster="prod",broker="2",instance="b",pod="b"}'
        values: 40x6 stale 40x12
      - series: 'lagwatch_broker_replicas{kafka_cluster="prod",broker="1",instance="a"}'
        values: 90x20
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaBrokerDown}  # another condition holds
      - eval_time: 5m  # at once
        alertname: KafkaBrokerDown
        exp_alerts: &firing3
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: broker_down, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is down.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaBrokerDown.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is down. It was at kafka-2:9092. Replicas on it: 40. Check its process, disks
                and network, and restart no other broker until it is back.
      - {eval_time: 7m, alertname: KafkaBrokerDown, exp_alerts: *firing3}  # missed scrape
      - {eval_time: 13m, alertname: KafkaBrokerDown, exp_alerts: *firing3}
      - {eval_time: 15m, alertname: KafkaBrokerDown}  # cleared

  - name: KafkaBrokerDown fires with no figure known
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaBrokerDown
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: broker_down, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is down.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaBrokerDown.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is down. Check its process, disks and network, and restart no other broker
                until it is back.

  - name: KafkaQuorumLeaderless fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="quorum_leaderless",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="quorum_leaderless",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_quorum_leader_id{kafka_cluster="prod",instance="a"}', values: '3 1 stale'}
      - {series: 'lagwatch_quorum_leader_id{kafka_cluster="prod",instance="b",pod="b"}', values: '3 1 stale'}
      - {series: 'lagwatch_quorum_leader_id{kafka_cluster="other",instance="a"}', values: '9x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaQuorumLeaderless}  # another condition holds
      - eval_time: 5m
        alertname: KafkaQuorumLeaderless
        exp_alerts: &quorum_leaderless
          - exp_labels: {kafka_cluster: prod, condition: quorum_leaderless, severity: critical}
            exp_annotations:
              summary: Cluster prod has no working controller.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaQuorumLeaderless.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has no working controller. The last known leader was node 1. Get a majority of the
                controllers running and in touch with each other, and restart no broker until then.
      - {eval_time: 7m, alertname: KafkaQuorumLeaderless, exp_alerts: *quorum_leaderless}  # missed scrape
      - {eval_time: 13m, alertname: KafkaQuorumLeaderless, exp_alerts: *quorum_leaderless}
      - {eval_time: 15m, alertname: KafkaQuorumLeaderless}  # cleared

  - name: KafkaQuorumLeaderless fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="quorum_leaderless",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaQuorumLeaderless
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: quorum_leaderless, severity: critical}
            exp_annotations:
              summary: Cluster prod has no working controller.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaQuorumLeaderless.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has no working controller. Get a majority of the controllers running and in touch with each
                other, and restart no broker until then.

  - name: the leader seen last is named, even node 0
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="quorum_leaderless",instance="a"}', values: '1x30'}
      - {series: 'lagwatch_quorum_leader_id{kafka_cluster="prod",instance="a"}', values: '3 3 0 stale'}
      - {series: 'lagwatch_quorum_leader_id{kafka_cluster="prod",instance="b",pod="b"}', values: '3 stale'}
    alert_rule_test:
      - eval_time: 30m
        alertname: KafkaQuorumLeaderless
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: quorum_leaderless, severity: critical}
            exp_annotations:
              summary: Cluster prod has no working controller.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaQuorumLeaderless.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has no working controller. The last known leader was node 0. Get a majority of the
                controllers running and in touch with each other, and restart no broker until then.

  - name: KafkaBrokerSlow fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_slow",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_slow",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="0.5",instance="a"}', values: '0x6 stale 0x12'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="0.5",instance="b",pod="b"}', values: '0x6 stale 0x12'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="1",instance="a"}', values: '0+6x6 stale 48+6x12'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="1",instance="b",pod="b"}', values: '0+6x6 stale 48+6x12'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="+Inf",instance="a"}', values: '0+6x6 stale 48+6x12'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="+Inf",instance="b",pod="b"}', values: '0+6x6 stale 48+6x12'}
      - {series: 'lagwatch_broker_leader_skew_ratio{kafka_cluster="prod",broker="2",instance="a"}', values: '0.3x6 stale 0.3x12'}
      - {series: 'lagwatch_broker_leader_skew_ratio{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '0.3x6 stale 0.3x12'}
      - {series: 'lagwatch_broker_leader_skew_ratio{kafka_cluster="prod",broker="1",instance="a"}', values: '0.9x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaBrokerSlow}  # another condition holds
      - eval_time: 5m
        alertname: KafkaBrokerSlow
        exp_alerts: &broker_slow
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: broker_slow, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is slow to answer.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaBrokerSlow.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is slow to answer. Its median delay is about 750ms. It leads 30% more
                partitions than the mean. Check its CPU, disks, network and GC pauses.
      - {eval_time: 7m, alertname: KafkaBrokerSlow, exp_alerts: *broker_slow}  # missed scrape
      - {eval_time: 13m, alertname: KafkaBrokerSlow, exp_alerts: *broker_slow}
      - {eval_time: 15m, alertname: KafkaBrokerSlow}  # cleared

  - name: KafkaBrokerSlow fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_slow",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaBrokerSlow
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: broker_slow, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is slow to answer.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaBrokerSlow.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is slow to answer. Check its CPU, disks, network and GC pauses.

  - name: an idle histogram and a small skew are left out
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_slow",instance="a"}', values: '1x5'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="1",instance="a"}', values: '6x5'}
      - {series: 'lagwatch_broker_request_delay_seconds_bucket{kafka_cluster="prod",broker="2",le="+Inf",instance="a"}', values: '6x5'}
      - {series: 'lagwatch_broker_leader_skew_ratio{kafka_cluster="prod",broker="2",instance="a"}', values: '0.2x5'}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaBrokerSlow
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: broker_slow, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is slow to answer.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaBrokerSlow.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is slow to answer. Check its CPU, disks, network and GC pauses.

  - name: KafkaBrokerMetadataStuck fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_metadata_stuck",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_metadata_stuck",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_broker_metadata_lag_offsets{kafka_cluster="prod",broker="2",instance="a"}', values: '0x4 640 640 stale 640 640 0x10'}
      - {series: 'lagwatch_broker_metadata_lag_offsets{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '0x4 640 640 stale 640 640 0x10'}
      - {series: 'lagwatch_broker_metadata_lag_offsets{kafka_cluster="prod",broker="1",instance="a"}', values: '9000x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaBrokerMetadataStuck}  # another condition holds
      - eval_time: 5m
        alertname: KafkaBrokerMetadataStuck
        exp_alerts: &broker_metadata_stuck
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: broker_metadata_stuck, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod does not follow the controller, so it gives clients an old view.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaBrokerMetadataStuck.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod does not follow the controller, so it gives clients an old view. Offsets behind
                the metadata log: 640. Check its log and its link to the controllers, and restart it if it stays behind.
      - {eval_time: 7m, alertname: KafkaBrokerMetadataStuck, exp_alerts: *broker_metadata_stuck}  # missed scrape
      - {eval_time: 13m, alertname: KafkaBrokerMetadataStuck, exp_alerts: *broker_metadata_stuck}
      - {eval_time: 15m, alertname: KafkaBrokerMetadataStuck}  # cleared

  - name: KafkaBrokerMetadataStuck fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_metadata_stuck",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaBrokerMetadataStuck
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: broker_metadata_stuck, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod does not follow the controller, so it gives clients an old view.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaBrokerMetadataStuck.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod does not follow the controller, so it gives clients an old view. Check its log
                and its link to the controllers, and restart it if it stays behind.
