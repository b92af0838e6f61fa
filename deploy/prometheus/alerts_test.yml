# promtool test rules deploy/prometheus/alerts_test.yml
# A series has a value a minute: 0+10x60 counts 10 events a minute for an hour.
rule_files: [alerts.yml]
group_eval_order: [answers, faults, queues]

tests:
  - name: a busy cluster just inside every limit, with two coordinators
    interval: 1m
    input_series:
      - &gateway { series: 'up{job="corrag", service="gateway", instance="a"}', values: 1x60 }
      - &coordinator { series: 'corrag_queue_consumers{queue="coordinator"}', values: 2x60 }
      - { series: 'up{job="corrag", service="gateway", instance="b"}', values: 0x60 }
      - &answered { series: 'corrag_answers_total{service="coordinator"}', values: 0+60x60 }
      - &cached { series: 'corrag_answers_total{service="cache"}', values: 0+40x60 }
      - { series: corrag_retried_answers_total, values: 0+49x60 }
      - { series: corrag_score_sum, values: 0+37x60 }
      - { series: corrag_score_count, values: 0+60x60 }
      - { series: 'corrag_question_seconds_bucket{le="5.0"}', values: 0+96x60 }
      - { series: 'corrag_question_seconds_bucket{le="10.0"}', values: 0+100x60 }
      - { series: 'corrag_question_seconds_bucket{le="+Inf"}', values: 0+100x60 }
      - { series: corrag_rating_sum, values: 0+41x60 }
      - { series: corrag_rating_count, values: 0+10x60 }
      - { series: 'corrag_failed_jobs_total{kind="ask"}', values: 0+5x60 }
      - { series: 'corrag_failed_jobs_total{kind="upload"}', values: 0+5x60 }
      - { series: 'corrag_http_replies_total{status="2xx"}', values: 0+50x60 }
      - { series: 'corrag_http_replies_total{status="4xx"}', values: 0+46x60 }
      - { series: 'corrag_http_replies_total{status="5xx"}', values: 0+4x60 }
      - { series: 'corrag_queue_depth{queue="refine", instance="a"}', values: 10+0.1x60 }
      - { series: 'corrag_queue_depth{queue="refine", instance="b"}', values: 10+0.1x60 }
      - { series: 'corrag_queue_depth{queue="ingest"}', values: 0x10 2000-30x50 }
      - { series: 'corrag_queue_consumers{queue="refine"}', values: 1x20 0 1x40 }
      - { series: corrag_parked_jobs, values: 0x60 }
    promql_expr_test: &silence
      - expr: count by (alertname) (count_over_time(ALERTS{alertstate="firing"}[1h]))
        eval_time: 1h
        exp_samples: []

  - name: quiet traffic in which everything goes wrong
    interval: 1m
    input_series:
      - *gateway
      - *coordinator
      - { series: corrag_answers_total, values: &few 0+0.25x60 }
      - { series: corrag_retried_answers_total, values: *few }
      - { series: corrag_score_sum, values: 0x60 }
      - { series: corrag_score_count, values: *few }
      - { series: 'corrag_question_seconds_bucket{le="5.0"}', values: 0x60 }
      - { series: 'corrag_question_seconds_bucket{le="10.0"}', values: *few }
      - { series: 'corrag_question_seconds_bucket{le="+Inf"}', values: *few }
      - { series: corrag_rating_sum, values: *few }
      - { series: corrag_rating_count, values: *few }
      - { series: 'corrag_failed_jobs_total{kind="ask"}', values: *few }
      - { series: 'corrag_http_replies_total{status="5xx"}', values: *few }
      - { series: 'corrag_queue_depth{queue="refine"}', values: *few }
    promql_expr_test: *silence

  - name: no traffic
    interval: 1m
    input_series:
      - *gateway
      - *coordinator
      - { series: corrag_answers_total, values: 500x60 }
      - { series: corrag_retried_answers_total, values: 400x60 }
      - { series: corrag_score_sum, values: 100x60 }
      - { series: corrag_score_count, values: 500x60 }
    promql_expr_test: *silence

  - name: a busy cluster just past every limit, with a coordinator that restarts
    interval: 1m
    input_series:
      - *gateway
      - *coordinator
      - *answered
      - *cached
      - { series: 'corrag_retried_answers_total{instance="a"}', values: 0+26x60 }
      - { series: 'corrag_retried_answers_total{instance="b"}', values: 0+26x50 26+26x9 }
      - { series: corrag_score_sum, values: 0+35x60 }
      - { series: corrag_score_count, values: 0+60x60 }
      - { series: 'corrag_question_seconds_bucket{le="5.0"}', values: 0+94x60 }
      - { series: 'corrag_question_seconds_bucket{le="10.0"}', values: 0+100x60 }
      - { series: 'corrag_question_seconds_bucket{le="+Inf"}', values: 0+100x60 }
      - { series: corrag_rating_sum, values: 0+39x60 }
      - { series: corrag_rating_count, values: 0+10x60 }
      - { series: 'corrag_failed_jobs_total{kind="ask"}', values: 0+6x60 }
      - { series: 'corrag_http_replies_total{status="2xx"}', values: 0+94x60 }
      - { series: 'corrag_http_replies_total{status="5xx"}', values: 0+6x60 }
      - { series: 'corrag_queue_depth{queue="refine", instance="a"}', values: 0+2x60 }
      - { series: 'corrag_queue_depth{queue="refine", instance="b"}', values: 0+2x60 }
      - { series: 'corrag_queue_consumers{queue="ingest"}', values: 1x50 0x10 }
      - { series: corrag_parked_jobs, values: 0x50 1x10 }
    promql_expr_test:
      - expr: &firing count by (alertname, queue) (ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples:
          - { labels: '{alertname="LowScore"}', value: 1 }
          - { labels: '{alertname="HighRetryRate"}', value: 1 }
          - { labels: '{alertname="SlowAnswers"}', value: 1 }
          - { labels: '{alertname="LowSatisfaction"}', value: 1 }
          - { labels: '{alertname="QuestionsFail"}', value: 1 }
          - { labels: '{alertname="ApiErrors"}', value: 1 }
          - { labels: '{alertname="GrowingBacklog", queue="refine"}', value: 1 }
          - { labels: '{alertname="NoConsumer", queue="ingest"}', value: 1 }
          - { labels: '{alertname="ParkedJobs"}', value: 1 }

  - name: the last gateway and the last coordinator go, and leave no series
    interval: 1m
    input_series:
      - { series: 'up{job="corrag", service="gateway"}', values: 1x10 stale }
      - { series: 'corrag_queue_consumers{queue="coordinator"}', values: 1x10 stale }
    promql_expr_test:
      - { expr: *firing, eval_time: 12m, exp_samples: [] }
      - expr: *firing
        eval_time: 13m
        exp_samples:
          - { labels: '{alertname="NoGateway"}', value: 1 }
          - { labels: '{alertname="NoConsumer", queue="coordinator"}', value: 1 }
