rule_files: [../lagwatch.rules.yml]
evaluation_interval: 1m
tests:
  - name: LagwatchDown fires once when both replicas are gone, and clears when one returns
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="a"}'
        values: 1x4 stale _x9 1x5
      - series: 'lagwatch_build_info{job="any_name",instance="a"}'
        values: 1x4 stale _x9 1x5
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="b",pod="b"}'
        values: 1x4 stale
      - series: 'lagwatch_build_info{job="any_name",instance="b",pod="b"}'
        values: 1x4 stale
    alert_rule_test:
      - {eval_time: 4m, alertname: LagwatchDown}
      - {eval_time: 7m, alertname: LagwatchDown}  # still waiting
      - eval_time: 8m  # before the condition rules let go
        alertname: LagwatchDown
        exp_alerts: &firing1
          - exp_labels: {kafka_cluster: prod, job: any_name, severity: critical}
            exp_annotations:
              summary: Prometheus gets no metrics from lagwatch on cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDown.md
              description: >-
                No lagwatch reports on cluster prod, so Kafka alerts cannot fire, and those that were firing will look
                resolved. Check the process and Prometheus's targets page.
      - {eval_time: 14m, alertname: LagwatchDown, exp_alerts: *firing1}
      - {eval_time: 15m, alertname: LagwatchDown}  # cleared

  - name: LagwatchDown ignores a missed scrape and the loss of one replica
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="a"}'
        values: 1x4 stale 1x14
      - series: 'lagwatch_build_info{job="any_name",instance="a"}'
        values: 1x4 stale 1x14
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="b",pod="b"}'
        values: 1 stale
      - series: 'lagwatch_build_info{job="any_name",instance="b",pod="b"}'
        values: 1 stale
    alert_rule_test:
      - {eval_time: 5m, alertname: LagwatchDown}
      - {eval_time: 8m, alertname: LagwatchDown}
      - {eval_time: 20m, alertname: LagwatchDown}

  - name: LagwatchDown is not hidden by another cluster's lagwatch in the same job
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="a"}'
        values: 1 stale
      - series: 'lagwatch_build_info{job="any_name",instance="a"}'
        values: 1 stale
      - series: 'lagwatch_up{kafka_cluster="other",job="any_name",instance="b",pod="b"}'
        values: 1x10
      - series: 'lagwatch_build_info{job="any_name",instance="b",pod="b"}'
        values: 1x10
    alert_rule_test:
      - eval_time: 5m
        alertname: LagwatchDown
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, job: any_name, severity: critical}
            exp_annotations:
              summary: Prometheus gets no metrics from lagwatch on cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDown.md
              description: >-
                No lagwatch reports on cluster prod, so Kafka alerts cannot fire, and those that were firing will look
                resolved. Check the process and Prometheus's targets page.

  - name: LagwatchDown ignores a cluster that a running lagwatch no longer watches
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="a"}'
        values: 1x10
      - series: 'lagwatch_build_info{job="any_name",instance="a"}'
        values: 1x10
      - series: 'lagwatch_up{kafka_cluster="other",job="any_name",instance="a"}'
        values: 1 stale
    alert_rule_test:
      - {eval_time: 10m, alertname: LagwatchDown}

  - name: LagwatchDown fires if lagwatch was never scraped
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="a"}'
        values: _x6 1x3
      - series: 'lagwatch_build_info{job="any_name",instance="a"}'
        values: _x6 1x3
    alert_rule_test:
      - {eval_time: 2m, alertname: LagwatchDown}
      - eval_time: 3m
        alertname: LagwatchDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Prometheus gets no metrics from lagwatch.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDown.md
              description: >-
                Prometheus scrapes no lagwatch, so Kafka alerts cannot fire, and those that were firing will look
                resolved. Check the process and Prometheus's targets page.
      - {eval_time: 6m, alertname: LagwatchDown}  # cleared

  - name: LagwatchDown still fires once the cluster is forgotten
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",job="any_name",instance="a"}'
        values: 1 stale
      - series: 'lagwatch_build_info{job="any_name",instance="a"}'
        values: 1 stale
    alert_rule_test:
      - eval_time: 1439m
        alertname: LagwatchDown
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, job: any_name, severity: critical}
            exp_annotations:
              summary: Prometheus gets no metrics from lagwatch on cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDown.md
              description: >-
                No lagwatch reports on cluster prod, so Kafka alerts cannot fire, and those that were firing will look
                resolved. Check the process and Prometheus's targets page.
      - eval_time: 1450m
        alertname: LagwatchDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Prometheus gets no metrics from lagwatch.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDown.md
              description: >-
                Prometheus scrapes no lagwatch, so Kafka alerts cannot fire, and those that were firing will look
                resolved. Check the process and Prometheus's targets page.

  - name: LagwatchBlind on stale polls
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_up{kafka_cluster="prod",instance="b",pod="b"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_last_poll_timestamp_seconds{kafka_cluster="prod",instance="a"}'
        values: 0x11 stale 0 840+60x6
      - series: 'lagwatch_last_poll_timestamp_seconds{kafka_cluster="prod",instance="b",pod="b"}'
        values: 0x11 stale 0 840+60x6
      - series: 'lagwatch_poll_interval_seconds{kafka_cluster="prod",instance="a"}'
        values: 10x11 stale 10x7
      - series: 'lagwatch_poll_interval_seconds{kafka_cluster="prod",instance="b",pod="b"}'
        values: 10x11 stale 10x7
    alert_rule_test:
      - {eval_time: 7m, alertname: LagwatchBlind}
      - eval_time: 8m
        alertname: LagwatchBlind
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, reason: stale, severity: warning}
            exp_annotations:
              summary: lagwatch's polls of cluster prod are out of date.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                The last poll of cluster prod finished 8m 0s ago, so its figures and alerts are out of date. Check
                lagwatch's log.
      - eval_time: 12m  # missed scrape
        alertname: LagwatchBlind
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, reason: stale, severity: warning}
            exp_annotations:
              summary: lagwatch's polls of cluster prod are out of date.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                The last poll of cluster prod finished 12m 0s ago, so its figures and alerts are out of date. Check
                lagwatch's log.
      - {eval_time: 14m, alertname: LagwatchBlind}  # cleared

  - name: LagwatchBlind on a failing collector
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_up{kafka_cluster="prod",instance="b",pod="b"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="offsets",instance="a"}'
        values: 1 0x10 stale 0 1x6
      - series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="offsets",instance="b",pod="b"}'
        values: 1 0x10 stale 0 1x6
      - series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="groups",instance="a"}'
        values: 1x20
      - series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="groups",instance="b",pod="b"}'
        values: 1x20
    alert_rule_test:
      - {eval_time: 5m, alertname: LagwatchBlind}
      - eval_time: 6m
        alertname: LagwatchBlind
        exp_alerts: &firing2
          - exp_labels: {kafka_cluster: prod, collector: offsets, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's offsets collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's offsets collector fails in cluster prod. The partitions that cannot be read have no lag and
                no alerts on loss. Its log gives the cause.
      - {eval_time: 12m, alertname: LagwatchBlind, exp_alerts: *firing2}  # missed scrape
      - {eval_time: 14m, alertname: LagwatchBlind}  # cleared

  - name: LagwatchBlind on unknown partitions
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_up{kafka_cluster="prod",instance="b",pod="b"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: 0 2x10 stale 2 0x6
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}'
        values: 0 2x10 stale 2 0x6
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="audit",instance="a"}'
        values: 0 2x10 stale 2 0x6
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="audit",instance="b",pod="b"}'
        values: 0 2x10 stale 2 0x6
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="search",topic="orders",instance="a"}'
        values: 0x20
    alert_rule_test:
      - {eval_time: 5m, alertname: LagwatchBlind}
      - eval_time: 6m
        alertname: LagwatchBlind
        exp_alerts: &firing3
          - exp_labels: {kafka_cluster: prod, reason: unknown_partitions, severity: warning}
            exp_annotations:
              summary: lagwatch cannot read some partitions of cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                Lag in cluster prod leaves out partitions that lagwatch cannot read. Groups affected: 1. Query
                lagwatch_group_unknown_partitions > 0 to list them.
      - {eval_time: 12m, alertname: LagwatchBlind, exp_alerts: *firing3}  # missed scrape
      - {eval_time: 14m, alertname: LagwatchBlind}  # cleared

  - name: LagwatchBlind is silent while one replica sees everything
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_up{kafka_cluster="prod",instance="b",pod="b"}'
        values: 1x11 stale 1x7
      - series: 'lagwatch_last_poll_timestamp_seconds{kafka_cluster="prod",instance="a"}'
        values: 0x20
      - series: 'lagwatch_last_poll_timestamp_seconds{kafka_cluster="prod",instance="b",pod="b"}'
        values: 0+60x20
      - series: 'lagwatch_poll_interval_seconds{kafka_cluster="prod",instance="a"}'
        values: 10x20
      - series: 'lagwatch_poll_interval_seconds{kafka_cluster="prod",instance="b",pod="b"}'
        values: 10x20
      - series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="offsets",instance="a"}'
        values: 0x20
      - series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="offsets",instance="b",pod="b"}'
        values: 1x20
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: 2x20
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="b",pod="b"}'
        values: 0x20
    alert_rule_test:
      - {eval_time: 15m, alertname: LagwatchBlind}

  - name: LagwatchBlind leaves an unreachable cluster to its own alert
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: 0x20
      - series: 'lagwatch_last_poll_timestamp_seconds{kafka_cluster="prod",instance="a"}'
        values: 0x20
      - series: 'lagwatch_poll_interval_seconds{kafka_cluster="prod",instance="a"}'
        values: 10x20
      - series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="offsets",instance="a"}'
        values: 0x20
      - series: 'lagwatch_group_unknown_partitions{kafka_cluster="prod",consumergroup="billing",topic="orders",instance="a"}'
        values: 2x20
    alert_rule_test:
      - {eval_time: 15m, alertname: LagwatchBlind}

  - name: LagwatchBlind allows for a long poll interval
    interval: 1m
    input_series:
      - series: 'lagwatch_up{kafka_cluster="prod",instance="a"}'
        values: 1x20
      - series: 'lagwatch_last_poll_timestamp_seconds{kafka_cluster="prod",instance="a"}'
        values: 0x20
      - series: 'lagwatch_poll_interval_seconds{kafka_cluster="prod",instance="a"}'
        values: 600x20
    alert_rule_test:
      - {eval_time: 15m, alertname: LagwatchBlind}

  - name: LagwatchBlind names the alerts that a collector turns off, and ignores the optional ones
    interval: 1m
    input_series:
      - {series: 'lagwatch_up{kafka_cluster="prod",instance="a"}', values: 1x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="topic_configs",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="log_dirs",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="timestamps",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="markers",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="follower_offsets",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="fenced_brokers",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="transactions",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="leader_epochs",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="quorum",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="reassignments",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="topics",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="groups",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="canary",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="produce_delay",instance="a"}', values: 0x6}
      - {series: 'lagwatch_scrape_collector_success{kafka_cluster="prod",collector="metadata",instance="a"}', values: 0x6}
    alert_rule_test:
      - eval_time: 6m
        alertname: LagwatchBlind
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, collector: topic_configs, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's topic_configs collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's topic_configs collector fails in cluster prod. KafkaConsumerGroupDataLossAhead,
                KafkaConsumerGroupDataLossImminent and KafkaPartitionsUnderMinIsr cannot fire. It needs DescribeConfigs
                on the topics, or a place under `skip`. Its log gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: log_dirs, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's log_dirs collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's log_dirs collector fails in cluster prod. Loss to retention.bytes is not forecast, and
                KafkaDiskFilling, KafkaLogDirOffline and KafkaReassignmentStuck cannot fire. It needs Describe on the
                cluster, or a place under `skip`. Its log gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: transactions, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's transactions collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's transactions collector fails in cluster prod. KafkaTransactionHanging cannot fire. Its log
                gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: leader_epochs, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's leader_epochs collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's leader_epochs collector fails in cluster prod. KafkaUncleanElection cannot fire. Its log
                gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: quorum, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's quorum collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's quorum collector fails in cluster prod. There are no quorum figures. It needs Describe on the
                cluster, or a place under `skip`. Its log gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: reassignments, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's reassignments collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's reassignments collector fails in cluster prod. A move begun before lagwatch started passes
                for under-replication. It needs Describe on the cluster, or a place under `skip`. Its log gives the
                cause.
          - exp_labels: {kafka_cluster: prod, collector: timestamps, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's timestamps collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's timestamps collector fails in cluster prod. Old backlogs are undated and have no forecast of
                loss, and KafkaConsumerGroupBehind may be late. Its log gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: topics, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's topics collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's topics collector fails in cluster prod. A hidden topic has no figures and no alerts. It needs
                Describe on the topics. Its log gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: groups, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's groups collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's groups collector fails in cluster prod. The groups that cannot be read have no alerts. It
                needs Describe on the groups. Its log gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: canary, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's canary collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's canary collector fails in cluster prod. Brokers may go untested, and KafkaCanaryFailing may
                not fire. It needs Write and Read on the canary's topic, and Create and Alter to maintain it. Its log
                gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: produce_delay, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's produce_delay collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's produce_delay collector fails in cluster prod. KafkaProducerDelayed cannot fire for the
                topics that cannot be sampled. It needs Read on those topics. Its log gives the cause.
          - exp_labels: {kafka_cluster: prod, collector: metadata, reason: collector_failed, severity: warning}
            exp_annotations:
              summary: lagwatch's metadata collector fails in cluster prod.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchBlind.md
              page_url: http://localhost:9308/?cluster=prod
              description: >-
                lagwatch's metadata collector fails in cluster prod. Nothing about the cluster is known. Its log gives
                the cause.

  - name: LagwatchDegraded fires for each failing instance, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_storage_healthy{instance="a"}', values: 1 0x6 stale 0 1x5}
      - {series: 'lagwatch_storage_healthy{instance="b"}', values: 1 0x6 stale 0 1x5}
      - {series: 'lagwatch_storage_healthy{instance="healthy"}', values: 1x15}
      - {series: 'lagwatch_storage_healthy{instance="blip"}', values: 1 0 stale}
    alert_rule_test:
      - {eval_time: 5m, alertname: LagwatchDegraded}
      - eval_time: 6m
        alertname: LagwatchDegraded
        exp_alerts: &degraded
          - exp_labels: {instance: a, reason: storage, severity: warning}
            exp_annotations:
              summary: lagwatch at a cannot write its state file.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDegraded.md
              description: >-
                lagwatch at a cannot write its state file. Alerts still work, but a restart would lose the events and
                history since the last write. Check its log, and the free space and permissions of --storage.path.
          - exp_labels: {instance: b, reason: storage, severity: warning}
            exp_annotations:
              summary: lagwatch at b cannot write its state file.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDegraded.md
              description: >-
                lagwatch at b cannot write its state file. Alerts still work, but a restart would lose the events and
                history since the last write. Check its log, and the free space and permissions of --storage.path.
      - {eval_time: 8m, alertname: LagwatchDegraded, exp_alerts: *degraded}  # missed scrape
      - {eval_time: 10m, alertname: LagwatchDegraded}  # cleared

  - name: LagwatchDegraded on a refused reload fires for each instance, outlasts a missed scrape and clears
    interval: 1m
    input_series:
      - {series: 'lagwatch_config_last_reload_successful{instance="a"}', values: 1 0x6 stale 0 1x5}
      - {series: 'lagwatch_config_last_reload_successful{instance="b"}', values: 1 0x6 stale 0 1x5}
      - {series: 'lagwatch_config_last_reload_successful{instance="healthy"}', values: 1x15}
      - {series: 'lagwatch_config_last_reload_successful{instance="soon_fixed"}', values: 1 0x3 1x10}
    alert_rule_test:
      - {eval_time: 5m, alertname: LagwatchDegraded}
      - eval_time: 6m
        alertname: LagwatchDegraded
        exp_alerts: &reload
          - exp_labels: {instance: a, reason: reload, severity: warning}
            exp_annotations:
              summary: lagwatch at a refused its new configuration.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDegraded.md
              description: >-
                lagwatch at a refused a reload and still runs on its earlier configuration. A restart may fail. Find the
                error in its log or with --config.check, fix it, and reload.
          - exp_labels: {instance: b, reason: reload, severity: warning}
            exp_annotations:
              summary: lagwatch at b refused its new configuration.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDegraded.md
              description: >-
                lagwatch at b refused a reload and still runs on its earlier configuration. A restart may fail. Find the
                error in its log or with --config.check, fix it, and reload.
      - {eval_time: 8m, alertname: LagwatchDegraded, exp_alerts: *reload}  # missed scrape
      - {eval_time: 10m, alertname: LagwatchDegraded}  # cleared

  - name: LagwatchDegraded on a certificate fires for each instance, outlasts a missed scrape and clears
    interval: 1m
    input_series:  # 604920 is 7 days and 2 minutes
      - {series: 'lagwatch_client_certificate_expiry_timestamp_seconds{kafka_cluster="prod",instance="a"}', values: 604920x4 stale 604920 9000000}
      - {series: 'lagwatch_client_certificate_expiry_timestamp_seconds{kafka_cluster="prod",instance="b"}', values: 604920x4 stale 604920 9000000}
      - {series: 'lagwatch_client_certificate_expiry_timestamp_seconds{kafka_cluster="other",instance="a"}', values: 9000000x7}
    alert_rule_test:
      - {eval_time: 2m, alertname: LagwatchDegraded}  # exactly 7 days
      - eval_time: 3m
        alertname: LagwatchDegraded
        exp_alerts: &certificate
          - exp_labels: {kafka_cluster: prod, instance: a, reason: certificate, severity: warning}
            exp_annotations:
              summary: The client certificate of lagwatch at a expires within 7 days, or has expired.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDegraded.md
              description: >-
                The client certificate that lagwatch at a uses for cluster prod has the expiry time 1970-01-08 00:02:00
                +0000 UTC. From then on, brokers refuse its new connections. Renew it: lagwatch picks up a replaced file
                without a restart.
          - exp_labels: {kafka_cluster: prod, instance: b, reason: certificate, severity: warning}
            exp_annotations:
              summary: The client certificate of lagwatch at b expires within 7 days, or has expired.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDegraded.md
              description: >-
                The client certificate that lagwatch at b uses for cluster prod has the expiry time 1970-01-08 00:02:00
                +0000 UTC. From then on, brokers refuse its new connections. Renew it: lagwatch picks up a replaced file
                without a restart.
      - {eval_time: 5m, alertname: LagwatchDegraded, exp_alerts: *certificate}  # missed scrape
      - {eval_time: 7m, alertname: LagwatchDegraded}  # renewed

  - name: LagwatchDegraded says when a certificate expired
    interval: 1m
    input_series:
      - {series: 'lagwatch_client_certificate_expiry_timestamp_seconds{kafka_cluster="prod",instance="a"}', values: 60x2}
    alert_rule_test:
      - eval_time: 2m
        alertname: LagwatchDegraded
        exp_alerts:
          - exp_labels: {kafka_cluster: prod, instance: a, reason: certificate, severity: warning}
            exp_annotations:
              summary: The client certificate of lagwatch at a expires within 7 days, or has expired.
              runbook_url: http://localhost:9308/docs/runbooks/LagwatchDegraded.md
              description: >-
                The client certificate that lagwatch at a uses for cluster prod has the expiry time 1970-01-01 00:01:00
                +0000 UTC. From then on, brokers refuse its new connections. Renew it: lagwatch picks up a replaced file
                without a restart.

  - name: the external label lagwatch_url moves the runbook link
    interval: 1m
    external_labels: {lagwatch_url: "https://lagwatch.example"}
    input_series:
      - {series: 'lagwatch_config_last_reload_successful{instance="a"}', values: 0x5}
    alert_rule_test:
      - eval_time: 5m
        alertname: LagwatchDegraded
        exp_alerts:
          - exp_labels: {instance: a, reason: reload, severity: warning}
            exp_annotations:
              summary: lagwatch at a refused its new configuration.
              runbook_url: https://lagwatch.example/docs/runbooks/LagwatchDegraded.md
              description: >-
                lagwatch at a refused a reload and still runs on its earlier configuration. A restart may fail. Find the
                error in its log or with --config.check, fix it, and reload.
