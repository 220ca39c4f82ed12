rule_files: [../replication.rules.yml]
evaluation_interval: 1m
tests:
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
              summary: Cluster prod has partitions without a leader.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsOffline.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has partitions without a leader. Offline: 4, with 3 in orders. Bring back the brokers that
                hold their replicas.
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
              summary: Cluster prod has partitions without a leader.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsOffline.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has partitions without a leader. Bring back the brokers that hold their replicas.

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
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. Its replicas outside the ISR: 12. It is
                down: bring it back.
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
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. Check its disks, network and GC pauses.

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
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. Check its disks, network and GC pauses.

  - name: a leader that drops its followers is the suspect, through a missed scrape
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}', values: '1x1'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="leader",instance="a"}', values: '1 stale'}
      - {series: 'lagwatch_broker_under_replicated_partitions{kafka_cluster="prod",broker="2",instance="a"}', values: '14 stale'}
      - {series: 'lagwatch_broker_under_replicated_partitions{kafka_cluster="prod",broker="1",instance="a"}', values: '90 90'}
      - {series: 'lagwatch_broker_follower_lag_offsets{kafka_cluster="prod",broker="2",instance="a"}', values: '5 5'}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. As a leader, it dropped its followers from
                14 partitions. Check its disks, network and GC pauses.

  - name: a suspect leader with no count known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="leader",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. As a leader, it dropped its followers.
                Check its disks, network and GC pauses.

  - name: a follower gives its lag, though it was a suspect leader before
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}', values: '1x1'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="leader",instance="a"}', values: '1 stale'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="a"}', values: '_ 1'}
      - {series: 'lagwatch_broker_follower_lag_offsets{kafka_cluster="prod",broker="2",instance="a"}', values: '45000 45000'}
      - {series: 'lagwatch_broker_out_of_sync_seconds{kafka_cluster="prod",broker="2",instance="a"}', values: '830 890'}
    alert_rule_test:
      - eval_time: 1m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. It is 45000 offsets behind. Check its
                disks, network and GC pauses.

  - name: follower lag is given while the broker is up, and not once it is down
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}', values: '1 1'}
      - {series: 'lagwatch_broker_up{kafka_cluster="prod",broker="2",instance="a"}', values: '1 0'}
      - {series: 'lagwatch_broker_follower_lag_offsets{kafka_cluster="prod",broker="2",instance="a"}', values: '70 stale'}
      - {series: 'lagwatch_broker_out_of_sync_seconds{kafka_cluster="prod",broker="2",instance="a"}', values: '830 890'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. It is 70 offsets behind. Check its disks,
                network and GC pauses.
      - eval_time: 1m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. It is down: bring it back.

  - name: a follower lag of 0 is left out
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_follower_lag_offsets{kafka_cluster="prod",broker="2",instance="a"}', values: '0'}
      - {series: 'lagwatch_broker_out_of_sync_seconds{kafka_cluster="prod",broker="2",instance="a"}', values: '890'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. Check its disks, network and GC pauses.

  - name: a follower lag alone is given
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="partitions_under_replicated",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_follower_lag_offsets{kafka_cluster="prod",broker="2",instance="a"}', values: '70'}
      - {series: 'lagwatch_broker_out_of_sync_seconds{kafka_cluster="prod",broker="2",instance="a"}', values: '0'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsUnderReplicated
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: partitions_under_replicated, severity: warning}
            exp_annotations:
              summary: Replicas are out of sync because of broker 2 of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderReplicated.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Replicas are out of sync because of broker 2 of cluster prod. It is 70 offsets behind. Check its disks,
                network and GC pauses.

  - name: KafkaPartitionsUnderMinIsr fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_under_min_isr",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_under_min_isr",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_topic_under_min_isr_partitions{kafka_cluster="prod",topic="orders",instance="a"}', values: '0x4 3 3 stale 3 3 0x10'}
      - {series: 'lagwatch_topic_under_min_isr_partitions{kafka_cluster="prod",topic="orders",instance="b",pod="b"}', values: '0x4 3 3 stale 3 3 0x10'}
      - {series: 'lagwatch_topic_under_min_isr_partitions{kafka_cluster="prod",topic="audit",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_topic_under_min_isr_partitions{kafka_cluster="prod",topic="audit",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="3",role="leader",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="3",role="leader",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_topic_under_min_isr_partitions{kafka_cluster="other",topic="orders",instance="a"}', values: '50x20'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="other",broker="1",role="leader",instance="a"}', values: '1x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaPartitionsUnderMinIsr}  # another condition holds
      - eval_time: 5m
        alertname: KafkaPartitionsUnderMinIsr
        exp_alerts: &partitions_under_min_isr
          - exp_labels: {kafka_cluster: prod, condition: partitions_under_min_isr, severity: critical}
            exp_annotations:
              summary: Cluster prod has partitions below min.insync.replicas, which refuse writes with acks=all.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderMinIsr.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has partitions below min.insync.replicas, which refuse writes with acks=all. Partitions
                affected: 4. Look first at broker 2, 3. Bring the missing replicas back in sync, and restart no healthy
                broker until then.
      - {eval_time: 7m, alertname: KafkaPartitionsUnderMinIsr, exp_alerts: *partitions_under_min_isr}  # missed scrape
      - {eval_time: 13m, alertname: KafkaPartitionsUnderMinIsr, exp_alerts: *partitions_under_min_isr}
      - {eval_time: 15m, alertname: KafkaPartitionsUnderMinIsr}  # cleared

  - name: KafkaPartitionsUnderMinIsr fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_under_min_isr",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsUnderMinIsr
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: partitions_under_min_isr, severity: critical}
            exp_annotations:
              summary: Cluster prod has partitions below min.insync.replicas, which refuse writes with acks=all.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsUnderMinIsr.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has partitions below min.insync.replicas, which refuse writes with acks=all. Bring the
                missing replicas back in sync, and restart no healthy broker until then.

  - name: KafkaPartitionsOnLastReplica fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_on_last_replica",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_on_last_replica",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_topic_last_replica_partitions{kafka_cluster="prod",topic="orders",instance="a"}', values: '0x4 3 3 stale 3 3 0x10'}
      - {series: 'lagwatch_topic_last_replica_partitions{kafka_cluster="prod",topic="orders",instance="b",pod="b"}', values: '0x4 3 3 stale 3 3 0x10'}
      - {series: 'lagwatch_topic_last_replica_partitions{kafka_cluster="prod",topic="audit",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_topic_last_replica_partitions{kafka_cluster="prod",topic="audit",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_topic_last_replica_partitions{kafka_cluster="other",topic="orders",instance="a"}', values: '50x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaPartitionsOnLastReplica}  # another condition holds
      - eval_time: 5m
        alertname: KafkaPartitionsOnLastReplica
        exp_alerts: &partitions_on_last_replica
          - exp_labels: {kafka_cluster: prod, condition: partitions_on_last_replica, severity: critical}
            exp_annotations:
              summary: Cluster prod has partitions with one in-sync replica left.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsOnLastReplica.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has partitions with one in-sync replica left. Partitions affected: 4. Look first at broker
                2. Bring the other replicas back in sync, and do not restart the leaders until then.
      - {eval_time: 7m, alertname: KafkaPartitionsOnLastReplica, exp_alerts: *partitions_on_last_replica}  # missed scrape
      - {eval_time: 13m, alertname: KafkaPartitionsOnLastReplica, exp_alerts: *partitions_on_last_replica}
      - {eval_time: 15m, alertname: KafkaPartitionsOnLastReplica}  # cleared

  - name: KafkaPartitionsOnLastReplica fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="partitions_on_last_replica",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaPartitionsOnLastReplica
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: partitions_on_last_replica, severity: critical}
            exp_annotations:
              summary: Cluster prod has partitions with one in-sync replica left.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaPartitionsOnLastReplica.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Cluster prod has partitions with one in-sync replica left. Bring the other replicas back in sync, and do
                not restart the leaders until then.

  - name: KafkaIsrFlapping fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="isr_flapping",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="isr_flapping",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_broker_isr_recent_dips{kafka_cluster="prod",broker="2",instance="a"}', values: '0x4 6 6 stale 6 6 0x10'}
      - {series: 'lagwatch_broker_isr_recent_dips{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '0x4 6 6 stale 6 6 0x10'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="1",role="leader",instance="a"}', values: '1x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaIsrFlapping}  # another condition holds
      - eval_time: 5m
        alertname: KafkaIsrFlapping
        exp_alerts: &isr_flapping
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: isr_flapping, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod keeps making ISRs shrink and grow back.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaIsrFlapping.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod keeps making ISRs shrink and grow back. Recent dips: 6. Many leaders drop it as
                a follower. Check its GC pauses, disks and network.
      - {eval_time: 7m, alertname: KafkaIsrFlapping, exp_alerts: *isr_flapping}  # missed scrape
      - {eval_time: 13m, alertname: KafkaIsrFlapping, exp_alerts: *isr_flapping}
      - {eval_time: 15m, alertname: KafkaIsrFlapping}  # cleared

  - name: KafkaIsrFlapping fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="isr_flapping",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaIsrFlapping
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: isr_flapping, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod keeps making ISRs shrink and grow back.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaIsrFlapping.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod keeps making ISRs shrink and grow back. Check its GC pauses, disks and network.

  - name: a flapping leader
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="isr_flapping",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="leader",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaIsrFlapping
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: isr_flapping, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod keeps making ISRs shrink and grow back.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaIsrFlapping.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod keeps making ISRs shrink and grow back. As a leader, it drops its followers.
                Check its GC pauses, disks and network.

  - name: a broker that flaps in both roles
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="isr_flapping",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="leader",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_isr_suspect{kafka_cluster="prod",broker="2",role="follower",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaIsrFlapping
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: isr_flapping, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod keeps making ISRs shrink and grow back.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaIsrFlapping.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod keeps making ISRs shrink and grow back. As a leader, it drops its followers.
                Many leaders drop it as a follower. Check its GC pauses, disks and network.

  - name: KafkaUncleanElection fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="unclean_election",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="unclean_election",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_unclean_recent_lost_offsets{kafka_cluster="prod",topic="orders",instance="a"}', values: '0x4 1200 1200 stale 1200 1200 0x10'}
      - {series: 'lagwatch_unclean_recent_lost_offsets{kafka_cluster="prod",topic="orders",instance="b",pod="b"}', values: '0x4 1200 1200 stale 1200 1200 0x10'}
      - {series: 'lagwatch_unclean_recent_lost_offsets{kafka_cluster="prod",topic="audit",instance="a"}', values: '30x6 stale 30x12'}
      - {series: 'lagwatch_unclean_recent_lost_offsets{kafka_cluster="prod",topic="audit",instance="b",pod="b"}', values: '30x6 stale 30x12'}
      - {series: 'lagwatch_unclean_recent_lost_offsets{kafka_cluster="other",topic="orders",instance="a"}', values: '9000x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaUncleanElection}  # another condition holds
      - eval_time: 5m
        alertname: KafkaUncleanElection
        exp_alerts: &unclean_election
          - exp_labels: {kafka_cluster: prod, condition: unclean_election, severity: critical}
            exp_annotations:
              summary: An out-of-sync replica became leader in cluster prod, so acknowledged records may be gone.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaUncleanElection.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                An out-of-sync replica became leader in cluster prod, so acknowledged records may be gone. Offsets lost:
                at least 1230, with 1200 in orders. `lagwatch events --kind unclean_election` gives the ranges: have the
                producers send them again.
      - {eval_time: 7m, alertname: KafkaUncleanElection, exp_alerts: *unclean_election}  # missed scrape
      - {eval_time: 13m, alertname: KafkaUncleanElection, exp_alerts: *unclean_election}
      - {eval_time: 15m, alertname: KafkaUncleanElection}  # cleared

  - name: KafkaUncleanElection fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="unclean_election",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaUncleanElection
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: unclean_election, severity: critical}
            exp_annotations:
              summary: An out-of-sync replica became leader in cluster prod, so acknowledged records may be gone.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaUncleanElection.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                An out-of-sync replica became leader in cluster prod, so acknowledged records may be gone. `lagwatch
                events --kind unclean_election` gives the ranges: have the producers send them again.

  - name: KafkaReassignmentStuck fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="reassignment_stuck",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="reassignment_stuck",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_reassigning_partitions{kafka_cluster="prod",instance="a"}', values: '0x4 8 8 stale 8 8 0x10'}
      - {series: 'lagwatch_reassigning_partitions{kafka_cluster="prod",instance="b",pod="b"}', values: '0x4 8 8 stale 8 8 0x10'}
      - {series: 'lagwatch_reassignment_remaining_bytes{kafka_cluster="prod",instance="a"}', values: '1610612736x6 stale 1610612736x12'}
      - {series: 'lagwatch_reassignment_remaining_bytes{kafka_cluster="prod",instance="b",pod="b"}', values: '1610612736x6 stale 1610612736x12'}
      - {series: 'lagwatch_reassigning_partitions{kafka_cluster="other",instance="a"}', values: '50x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaReassignmentStuck}  # another condition holds
      - eval_time: 5m
        alertname: KafkaReassignmentStuck
        exp_alerts: &reassignment_stuck
          - exp_labels: {kafka_cluster: prod, condition: reassignment_stuck, severity: warning}
            exp_annotations:
              summary: A reassignment in cluster prod makes no progress.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaReassignmentStuck.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                A reassignment in cluster prod makes no progress. Left to copy: 1.5GiB. Check that the replication
                throttle is above the write rate, and that the target brokers are up and have disk space.
      - {eval_time: 7m, alertname: KafkaReassignmentStuck, exp_alerts: *reassignment_stuck}  # missed scrape
      - {eval_time: 13m, alertname: KafkaReassignmentStuck, exp_alerts: *reassignment_stuck}
      - {eval_time: 15m, alertname: KafkaReassignmentStuck}  # cleared

  - name: KafkaReassignmentStuck fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",condition="reassignment_stuck",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaReassignmentStuck
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, condition: reassignment_stuck, severity: warning}
            exp_annotations:
              summary: A reassignment in cluster prod makes no progress.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaReassignmentStuck.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                A reassignment in cluster prod makes no progress. Check that the replication throttle is above the write
                rate, and that the target brokers are up and have disk space.

  - name: KafkaTransactionHanging fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="orders",condition="transaction_hanging",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="orders",condition="transaction_hanging",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="orders",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_topic_open_transaction_seconds{kafka_cluster="prod",topic="orders",instance="a"}', values: '0x4 4830 4830 stale 4830 4830 0x10'}
      - {series: 'lagwatch_topic_open_transaction_seconds{kafka_cluster="prod",topic="orders",instance="b",pod="b"}', values: '0x4 4830 4830 stale 4830 4830 0x10'}
      - {series: 'lagwatch_topic_open_transaction_seconds{kafka_cluster="prod",topic="audit",instance="a"}', values: '90000x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaTransactionHanging}  # another condition holds
      - eval_time: 5m
        alertname: KafkaTransactionHanging
        exp_alerts: &transaction_hanging
          - exp_labels: {kafka_cluster: prod, topic: orders, condition: transaction_hanging, severity: warning}
            exp_annotations:
              summary: An open transaction blocks read_committed consumers on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaTransactionHanging.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                An open transaction blocks read_committed consumers on orders in cluster prod. It has been open for 1h
                20m. Follow the runbook to find it, and abort it if its producer is gone.
      - {eval_time: 7m, alertname: KafkaTransactionHanging, exp_alerts: *transaction_hanging}  # missed scrape
      - {eval_time: 13m, alertname: KafkaTransactionHanging, exp_alerts: *transaction_hanging}
      - {eval_time: 15m, alertname: KafkaTransactionHanging}  # cleared

  - name: KafkaTransactionHanging fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="orders",condition="transaction_hanging",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaTransactionHanging
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: orders, condition: transaction_hanging, severity: warning}
            exp_annotations:
              summary: An open transaction blocks read_committed consumers on orders in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaTransactionHanging.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                An open transaction blocks read_committed consumers on orders in cluster prod. Follow the runbook to
                find it, and abort it if its producer is gone.
