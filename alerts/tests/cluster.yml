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
              summary: No broker of a Kafka cluster answers lagwatch.
              description: >-
                No broker of cluster prod answers lagwatch. Its groups and brokers are not being watched. Look for the
                connection error in lagwatch's log.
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
              summary: No broker of a Kafka cluster answers lagwatch.
              description: >-
                No broker of cluster prod answers lagwatch. Its groups and brokers are not being watched. Look for the
                connection error in lagwatch's log.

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
              summary: No broker of a Kafka cluster answers lagwatch.
              description: >-
                No broker of cluster prod answers lagwatch. A lagwatch replica does reach it now: the cluster is back,
                or the fault is near another replica. Look for the connection error in lagwatch's log.

  - name: KafkaPartitionsOffline fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_offline",instance="a"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_offline",instance="b",pod="b"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="cluster_unreachable",instance="a"}'
        values: 1x20
      - series: 'lagwatch_topic_offline_partitions{kafka_cluster="prod",topic="orders",instance="a"}'
        values: 0x4 3 3 stale 3 3 0x10
      - series: 'lagwatch_topic_offline_partitions{kafka_cluster="prod",topic="orders",instance="b",pod="b"}'
        values: 0x4 3 3 stale 3 3 0x10
      - series: 'lagwatch_topic_offline_partitions{kafka_cluster="prod",topic="audit",instance="a"}'
        values: 1x6 stale 1x12
      - series: 'lagwatch_topic_offline_partitions{kafka_cluster="prod",topic="audit",instance="b",pod="b"}'
        values: 1x6 stale 1x12
      - series: 'lagwatch_topic_offline_partitions{kafka_cluster="other",topic="orders",instance="a"}'
        values: 50x20
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaPartitionsOffline}  # another condition holds
      - eval_time: 5m  # at once
        alertname: KafkaPartitionsOffline
        exp_alerts: &firing2
          - exp_labels: {kafka_cluster: prod, condition: partitions_offline, severity: critical}
            exp_annotations:
              summary: Partitions have no leader and can be neither written nor read.
              description: >-
                Cluster prod has partitions without a leader. Offline in the last 5 minutes: 4, with 3 in orders.
                Bring back the brokers that hold their replicas.
      - {eval_time: 7m, alertname: KafkaPartitionsOffline, exp_alerts: *firing2}  # missed scrape
      - {eval_time: 13m, alertname: KafkaPartitionsOffline, exp_alerts: *firing2}
      - {eval_time: 15m, alertname: KafkaPartitionsOffline}  # cleared

  - name: KafkaPartitionsOffline fires with no figure known
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_offline",instance="a"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsOffline
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: partitions_offline, severity: critical}
            exp_annotations:
              summary: Partitions have no leader and can be neither written nor read.
              description: >-
                Cluster prod has partitions without a leader. Bring back the brokers that hold their replicas.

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
              summary: A Kafka broker is down.
              description: >-
                Broker 2 (kafka-2:9092) of cluster prod is down. Replicas on it: 40. Check its process, disks and
                network, and restart no other broker until it is back.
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
              summary: A Kafka broker is down.
              description: >-
                Broker 2 of cluster prod is down. Check its process, disks and network, and restart no other broker
                until it is back.

  - name: KafkaPartitionsUnderReplicated fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="b",pod="b"}'
        values: _x5 1 1 stale 1 1 stale
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}'
        values: 1x20
      - series: 'lagwatch_broker_out_of_sync_replicas{kafka_cluster="prod",broker="2",instance="a"}'
        values: 0x4 12 12 stale 12 12 0x10
      - series: 'lagwatch_broker_out_of_sync_replicas{kafka_cluster="prod",broker="2",instance="b",pod="b"}'
        values: 0x4 12 12 stale 12 12 0x10
      - series: 'lagwatch_broker_replicas{kafka_cluster="prod",broker="2",instance="a"}'
        values: 40x6 stale 40x12
      - series: 'lagwatch_broker_replicas{kafka_cluster="prod",broker="2",instance="b",pod="b"}'
        values: 40x6 stale 40x12
      - series: 'lagwatch_broker_replicas{kafka_cluster="prod",broker="1",instance="a"}'
        values: 90x20
      - series: 'lagwatch_broker_up{kafka_cluster="prod",broker="2",instance="a"}'
        values: 0x6 stale 0x12
      - series: 'lagwatch_broker_up{kafka_cluster="prod",broker="2",instance="b",pod="b"}'
        values: 0x6 stale 0x12
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaPartitionsUnderReplicated}  # another condition holds
      - eval_time: 5m  # at once
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts: &firing4
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: A broker's replicas are out of sync.
              description: >-
                Broker 2 of cluster prod has replicas outside the ISR. Out of sync in the last 5 minutes: 12 of 40.
                The broker is down: bring it back.
      - {eval_time: 7m, alertname: KafkaPartitionsUnderReplicated, exp_alerts: *firing4}  # missed scrape
      - {eval_time: 13m, alertname: KafkaPartitionsUnderReplicated, exp_alerts: *firing4}
      - {eval_time: 15m, alertname: KafkaPartitionsUnderReplicated}  # cleared

  - name: KafkaPartitionsUnderReplicated fires with no figure known
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: A broker's replicas are out of sync.
              description: >-
                Broker 2 of cluster prod has replicas outside the ISR.

  - name: a live broker that is out of sync gets other advice
    interval: 1m
    input_series:
      - series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}'
        values: '1'
      - series: 'lagwatch_broker_up{kafka_cluster="prod",broker="2",instance="a"}'
        values: '1'
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: A broker's replicas are out of sync.
              description: >-
                Broker 2 of cluster prod has replicas outside the ISR. The broker is up: check its disks, network and
                GC pauses, then its partitions' leaders.
