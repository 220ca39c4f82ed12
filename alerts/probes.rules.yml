# lagwatch does the waiting, so these rules have no `for`. docs/alerts.md explains their form.
# Both probes are opt-in, and a rule is silent while its probe is off.
groups:
  - name: lagwatch-probes
    rules:
      - alert: KafkaCanaryFailing
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="canary_failing"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: lagwatch's test records do not get through a Kafka broker.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaCanaryFailing.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,broker=%+q}" $labels.kafka_cluster $labels.broker -}}
            The canary cannot write a record with acks=all through broker {{ $labels.broker }} of cluster {{ $labels.kafka_cluster }} and read it back.
            {{- with printf "round(max(increase(lagwatch_canary_failures_total%s[5m]))) > 0" $of | query }}
            Failed attempts in the last 5 minutes: about {{ . | first | value | printf "%.0f" }}.
            {{- end }}
            {{- with printf "round(max(increase(lagwatch_canary_lost_total%s[5m]))) > 0" $of | query }}
            Records lost in the last 5 minutes: about {{ . | first | value | printf "%.0f" }}.
            {{- end }}
            Look for the error in lagwatch's log, then check the broker and its in-sync replicas.

      # Means are taken for each replica. Without samples a mean is NaN, which the comparison drops.
      - alert: KafkaProducerDelayed
        expr: max without (instance, pod) (max_over_time(lagwatch_cluster_condition{condition="producer_delayed"}[5m]))
        labels:
          severity: warning
        annotations:
          summary: Records are delayed before they reach Kafka.
          runbook_url: '{{ or $externalLabels.lagwatch_url "http://localhost:9308" }}/docs/runbooks/KafkaProducerDelayed.md'
          description: >-
            {{ $of := printf "{kafka_cluster=%+q,topic=%+q}" $labels.kafka_cluster $labels.topic -}}
            {{ $cluster := printf "{kafka_cluster=%+q}" $labels.kafka_cluster -}}
            {{ $mean := "max(rate(%[1]s_sum%[2]s[5m]) / rate(%[1]s_count%[2]s[5m]) > 0)" -}}
            Records for {{ $labels.topic }} in cluster {{ $labels.kafka_cluster }} are delayed before the broker.
            {{- with printf $mean "lagwatch_topic_produce_delay_seconds" $of | query }}
            Their mean delay in the last 5 minutes was {{ . | first | value | printf "%.3g" | humanizeDuration }}.
            {{- end }}
            {{- with printf $mean "lagwatch_canary_end_to_end_seconds" $cluster | query }}
            The canary's mean end-to-end time on the slowest broker was {{ . | first | value | printf "%.3g" | humanizeDuration }}.
            {{- end }}
            Check the producer's linger.ms, which is the usual cause.
