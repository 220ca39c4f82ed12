rule_files: [../probes.rules.yml]
evaluation_interval: 1m
tests:
  - name: KafkaCanaryFailing fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="canary_failing",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="canary_failing",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_slow",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_canary_failures_total{kafka_cluster="prod",broker="2",instance="a"}', values: '1000+60x6 stale 1480+60x12'}
      - {series: 'lagwatch_canary_failures_total{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '1000+60x6 stale 1480+60x12'}
      - {series: 'lagwatch_canary_failures_total{kafka_cluster="prod",broker="1",instance="a"}', values: '0+600x20'}
      - {series: 'lagwatch_canary_lost_total{kafka_cluster="prod",broker="2",instance="a"}', values: '3x20'}
      - {series: 'lagwatch_canary_lost_total{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '3x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaCanaryFailing}  # another condition holds
      - eval_time: 5m
        alertname: KafkaCanaryFailing
        exp_alerts: &canary_failing
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: canary_failing, severity: warning}
            exp_annotations:
              summary: The canary cannot write a record through broker 2 of cluster prod and read it back.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaCanaryFailing.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                The canary cannot write a record through broker 2 of cluster prod and read it back. Failed attempts in 5
                minutes: about 300. Look for the error in lagwatch's log, then check the broker and its in-sync
                replicas.
      - {eval_time: 7m, alertname: KafkaCanaryFailing, exp_alerts: *canary_failing}  # missed scrape
      - {eval_time: 13m, alertname: KafkaCanaryFailing, exp_alerts: *canary_failing}
      - {eval_time: 15m, alertname: KafkaCanaryFailing}  # cleared

  - name: KafkaCanaryFailing counts lost records
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="canary_failing",instance="a"}', values: '1x5'}
      - {series: 'lagwatch_canary_lost_total{kafka_cluster="prod",broker="2",instance="a"}', values: '0 0 0 4 4 4'}
      - {series: 'lagwatch_canary_lost_total{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '0 0 0 4 4 4'}
      - {series: 'lagwatch_canary_lost_total{kafka_cluster="prod",broker="1",instance="a"}', values: '0+9x5'}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaCanaryFailing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: canary_failing, severity: warning}
            exp_annotations:
              summary: The canary cannot write a record through broker 2 of cluster prod and read it back.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaCanaryFailing.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                The canary cannot write a record through broker 2 of cluster prod and read it back. Records lost in 5
                minutes: about 4. Look for the error in lagwatch's log, then check the broker and its in-sync replicas.

  - name: KafkaCanaryFailing fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="canary_failing",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaCanaryFailing
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: canary_failing, severity: warning}
            exp_annotations:
              summary: The canary cannot write a record through broker 2 of cluster prod and read it back.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaCanaryFailing.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                The canary cannot write a record through broker 2 of cluster prod and read it back. Look for the error
                in lagwatch's log, then check the broker and its in-sync replicas.

  - name: KafkaProducerDelayed fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="sensors",condition="producer_delayed",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="sensors",condition="producer_delayed",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="sensors",condition="transaction_hanging",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_topic_produce_delay_seconds_sum{kafka_cluster="prod",topic="sensors",instance="a"}', values: '0+120x6 stale 960+120x12'}
      - {series: 'lagwatch_topic_produce_delay_seconds_count{kafka_cluster="prod",topic="sensors",instance="a"}', values: '0+60x6 stale 480+60x12'}
      - {series: 'lagwatch_topic_produce_delay_seconds_sum{kafka_cluster="prod",topic="sensors",instance="b",pod="b"}', values: '0+120x6 stale 960+120x12'}
      - {series: 'lagwatch_topic_produce_delay_seconds_count{kafka_cluster="prod",topic="sensors",instance="b",pod="b"}', values: '0+60x6 stale 480+60x12'}
      - {series: 'lagwatch_topic_produce_delay_seconds_sum{kafka_cluster="prod",topic="orders",instance="a"}', values: '0+600x6 stale 4800+600x12'}
      - {series: 'lagwatch_topic_produce_delay_seconds_count{kafka_cluster="prod",topic="orders",instance="a"}', values: '0+60x6 stale 480+60x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_sum{kafka_cluster="prod",broker="1",instance="a"}', values: '0+0.24x6 stale 1.92+0.24x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_count{kafka_cluster="prod",broker="1",instance="a"}', values: '0+60x6 stale 480+60x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_sum{kafka_cluster="prod",broker="2",instance="a"}', values: '0+0.72x6 stale 5.76+0.72x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_count{kafka_cluster="prod",broker="2",instance="a"}', values: '0+60x6 stale 480+60x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_sum{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '0+0.6x6 stale 4.8+0.6x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_count{kafka_cluster="prod",broker="2",instance="b",pod="b"}', values: '0+60x6 stale 480+60x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_sum{kafka_cluster="prod",broker="3",instance="a"}', values: '5x20'}
      - {series: 'lagwatch_canary_end_to_end_seconds_count{kafka_cluster="prod",broker="3",instance="a"}', values: '100x20'}
      - {series: 'lagwatch_canary_end_to_end_seconds_sum{kafka_cluster="test",broker="1",instance="a"}', values: '0+60x6 stale 480+60x12'}
      - {series: 'lagwatch_canary_end_to_end_seconds_count{kafka_cluster="test",broker="1",instance="a"}', values: '0+60x6 stale 480+60x12'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaProducerDelayed}  # another condition holds
      - eval_time: 5m
        alertname: KafkaProducerDelayed
        exp_alerts: &producer_delayed
          - exp_labels: {kafka_cluster: prod, topic: sensors, condition: producer_delayed, severity: warning}
            exp_annotations:
              summary: Records for sensors in cluster prod are delayed before the broker.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaProducerDelayed.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Records for sensors in cluster prod are delayed before the broker. Their mean delay is 2s. Check the
                producer's linger.ms, which is the usual cause.
      - {eval_time: 7m, alertname: KafkaProducerDelayed, exp_alerts: *producer_delayed}  # missed scrape
      - {eval_time: 13m, alertname: KafkaProducerDelayed, exp_alerts: *producer_delayed}
      - {eval_time: 15m, alertname: KafkaProducerDelayed}  # cleared

  - name: KafkaProducerDelayed gives the mean delay to three digits
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="sensors",condition="producer_delayed",instance="a"}', values: '1x5'}
      - {series: 'lagwatch_topic_produce_delay_seconds_sum{kafka_cluster="prod",topic="sensors",instance="a"}', values: '0+92.6x5'}
      - {series: 'lagwatch_topic_produce_delay_seconds_count{kafka_cluster="prod",topic="sensors",instance="a"}', values: '0+60x5'}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaProducerDelayed
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: sensors, condition: producer_delayed, severity: warning}
            exp_annotations:
              summary: Records for sensors in cluster prod are delayed before the broker.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaProducerDelayed.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Records for sensors in cluster prod are delayed before the broker. Their mean delay is 1.54s. Check the
                producer's linger.ms, which is the usual cause.

  - name: KafkaProducerDelayed gives no mean without recent samples
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="sensors",condition="producer_delayed",instance="a"}', values: '1x5'}
      - {series: 'lagwatch_topic_produce_delay_seconds_sum{kafka_cluster="prod",topic="sensors",instance="a"}', values: '120x5'}
      - {series: 'lagwatch_topic_produce_delay_seconds_count{kafka_cluster="prod",topic="sensors",instance="a"}', values: '60x5'}
      - {series: 'lagwatch_canary_end_to_end_seconds_sum{kafka_cluster="prod",broker="1",instance="a"}', values: '1x5'}
      - {series: 'lagwatch_canary_end_to_end_seconds_count{kafka_cluster="prod",broker="1",instance="a"}', values: '60x5'}
    alert_rule_test:
      - eval_time: 5m
        alertname: KafkaProducerDelayed
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: sensors, condition: producer_delayed, severity: warning}
            exp_annotations:
              summary: Records for sensors in cluster prod are delayed before the broker.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaProducerDelayed.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Records for sensors in cluster prod are delayed before the broker. Check the producer's linger.ms, which
                is the usual cause.

  - name: KafkaProducerDelayed fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",topic="sensors",condition="producer_delayed",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaProducerDelayed
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, topic: sensors, condition: producer_delayed, severity: warning}
            exp_annotations:
              summary: Records for sensors in cluster prod are delayed before the broker.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaProducerDelayed.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Records for sensors in cluster prod are delayed before the broker. Check the producer's linger.ms, which
                is the usual cause.

  - name: figures alone raise neither alert
    interval: 1m
    input_series:
      - {series: 'lagwatch_canary_failures_total{kafka_cluster="prod",broker="2",instance="a"}', values: '0+30x10'}
      - {series: 'lagwatch_topic_produce_delay_seconds_sum{kafka_cluster="prod",topic="sensors",instance="a"}', values: '0+600x10'}
      - {series: 'lagwatch_topic_produce_delay_seconds_count{kafka_cluster="prod",topic="sensors",instance="a"}', values: '0+60x10'}
    alert_rule_test:
      - {eval_time: 10m, alertname: KafkaCanaryFailing}
      - {eval_time: 10m, alertname: KafkaProducerDelayed}
