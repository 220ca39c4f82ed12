rule_files: [../disks.rules.yml]
evaluation_interval: 1m
tests:
  - name: KafkaLogDirOffline fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="log_dir_offline",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="log_dir_offline",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_broker_log_dir_offline{kafka_cluster="prod",broker="2",dir="/data/c",instance="a"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_log_dir_offline{kafka_cluster="prod",broker="2",dir="/data/c",instance="b",pod="b"}', values: '1x6 stale 1x12'}
      - {series: 'lagwatch_broker_log_dir_offline{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '0x4 1 1 stale 1 1 0x10'}
      - {series: 'lagwatch_broker_log_dir_offline{kafka_cluster="prod",broker="2",dir="/data/a",instance="b",pod="b"}', values: '0x4 1 1 stale 1 1 0x10'}
      - {series: 'lagwatch_broker_log_dir_offline{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '0x6 stale 0x12'}
      - {series: 'lagwatch_broker_log_dir_offline{kafka_cluster="prod",broker="2",dir="/data/b",instance="b",pod="b"}', values: '0x6 stale 0x12'}
      - {series: 'lagwatch_broker_log_dir_offline{kafka_cluster="prod",broker="1",dir="/data/z",instance="a"}', values: '1x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaLogDirOffline}  # another condition holds
      - eval_time: 5m
        alertname: KafkaLogDirOffline
        exp_alerts: &log_dir_offline
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: log_dir_offline, severity: critical}
            exp_annotations:
              summary: Broker 2 of cluster prod has lost a log directory.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaLogDirOffline.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod has lost a log directory. Offline: /data/a, /data/c. Look in the broker's log
                for a full or failed disk, fix it, then restart the broker.
      - {eval_time: 7m, alertname: KafkaLogDirOffline, exp_alerts: *log_dir_offline}  # missed scrape
      - {eval_time: 13m, alertname: KafkaLogDirOffline, exp_alerts: *log_dir_offline}
      - {eval_time: 15m, alertname: KafkaLogDirOffline}  # cleared

  - name: KafkaLogDirOffline fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="log_dir_offline",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaLogDirOffline
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: log_dir_offline, severity: critical}
            exp_annotations:
              summary: Broker 2 of cluster prod has lost a log directory.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaLogDirOffline.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod has lost a log directory. Look in the broker's log for a full or failed disk,
                fix it, then restart the broker.

  - name: KafkaDiskFilling fires once for two replicas, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="a"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="b",pod="b"}', values: '_x5 1 1 stale 1 1 stale'}
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="broker_down",instance="a"}', values: '1x20'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '19327352832x6 stale 19327352832x12'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="b",pod="b"}', values: '19327352832x6 stale 19327352832x12'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '107374182400x6 stale 107374182400x12'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="b",pod="b"}', values: '107374182400x6 stale 107374182400x12'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '12030x6 stale 12030x12'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/a",instance="b",pod="b"}', values: '12030x6 stale 12030x12'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="1",dir="/data/a",instance="a"}', values: '60x20'}
    alert_rule_test:
      - {eval_time: 4m, alertname: KafkaDiskFilling}  # another condition holds
      - eval_time: 5m
        alertname: KafkaDiskFilling
        exp_alerts: &disk_filling
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: disk_filling, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is running out of disk space.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaDiskFilling.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is running out of disk space. /data/a will be full in about 3h 20m. The fullest
                is /data/a, 82% used. Add space, move partitions away or lower retention.
      - {eval_time: 7m, alertname: KafkaDiskFilling, exp_alerts: *disk_filling}  # missed scrape
      - {eval_time: 13m, alertname: KafkaDiskFilling, exp_alerts: *disk_filling}
      - {eval_time: 15m, alertname: KafkaDiskFilling}  # cleared

  - name: KafkaDiskFilling fires with no figure known
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="a"}', values: '1'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaDiskFilling
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: disk_filling, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is running out of disk space.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaDiskFilling.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is running out of disk space. Add space, move partitions away or lower
                retention.

  - name: the first disk to fill is not one under 60% used, nor need it be the fullest
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '10737418240'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '107374182400'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: 'Inf'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '32212254720'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '107374182400'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '3600'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/c",instance="a"}', values: '85899345920'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/c",instance="a"}', values: '107374182400'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/c",instance="a"}', values: '600'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaDiskFilling
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: disk_filling, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is running out of disk space.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaDiskFilling.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is running out of disk space. /data/b will be full in about 1h. The fullest is
                /data/a, 90% used. Add space, move partitions away or lower retention.

  - name: a disk that is 95% used and level is named beside one that fills
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '5368709120'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '107374182400'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: 'Inf'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '32212254720'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '107374182400'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '3600'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaDiskFilling
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: disk_filling, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is running out of disk space.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaDiskFilling.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is running out of disk space. /data/b will be full in about 1h. The fullest is
                /data/a, 95% used. Add space, move partitions away or lower retention.

  - name: with no forecast, the fullest disk is named
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '53687091200'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '107374182400'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '21474836480'}
      - {series: 'lagwatch_broker_log_dir_capacity_bytes{kafka_cluster="prod",broker="2",dir="/data/b",instance="a"}', values: '107374182400'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaDiskFilling
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: disk_filling, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is running out of disk space.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaDiskFilling.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is running out of disk space. The fullest is /data/b, 80% used. Add space, move
                partitions away or lower retention.

  - name: free space without a capacity names no disk
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_log_dir_free_bytes{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '2147483648'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaDiskFilling
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: disk_filling, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is running out of disk space.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaDiskFilling.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is running out of disk space. Add space, move partitions away or lower
                retention.

  - name: a forecast alone is given, and one that is due reads as any moment
    interval: 1m
    input_series:
      - {series: 'lagwatch_cluster_condition{kafka_cluster="prod",broker="2",condition="disk_filling",instance="a"}', values: '1'}
      - {series: 'lagwatch_broker_log_dir_time_to_full_seconds{kafka_cluster="prod",broker="2",dir="/data/a",instance="a"}', values: '0'}
    alert_rule_test:
      - eval_time: 0m
        alertname: KafkaDiskFilling
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, broker: "2", condition: disk_filling, severity: warning}
            exp_annotations:
              summary: Broker 2 of cluster prod is running out of disk space.
              runbook_url: http://localhost:9308/docs/runbooks/KafkaDiskFilling.md
              page_url: http://localhost:9308/broker?cluster=prod&broker=2
              description: >-
                Broker 2 of cluster prod is running out of disk space. /data/a will be full at any moment. Add space,
                move partitions away or lower retention.
