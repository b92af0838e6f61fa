# A rule on a share or a mean also asks for a least number of events, so quiet traffic fires none.
groups:
  - name: answers
    rules:
      - record: corrag:answers:increase15m
        expr: sum(increase(corrag_answers_total[15m]))

      - alert: LowScore
        expr: |
          sum(increase(corrag_score_sum[15m])) / sum(increase(corrag_score_count[15m])) < 0.6
          and sum(increase(corrag_score_count[15m])) >= 30
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The mean score is under 0.6.
          description: |
            Open the dashboard "Corrective loop". If refusals rose, the documents do not cover what
            is asked: look for a failed upload or a deletion, and read the reviewers' queue.
            If rejected claims rose, the language model has changed or drafts badly.

      - alert: HighRetryRate
        expr: |
          sum(increase(corrag_retried_answers_total[15m])) / corrag:answers:increase15m > 0.5
          and corrag:answers:increase15m >= 30
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than half of the answers need a retry.
          description: |
            See "Retries, by reason" on the dashboard "Corrective loop". unsupported_claim points to
            the language model, weak_evidence to missing documents, and low_score to the threshold.
            If an experiment or a calibration began it, stop the one or undo the other.

      - alert: SlowAnswers
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(corrag_question_seconds_bucket[15m]))) > 5
          and corrag:answers:increase15m >= 30
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The p95 latency is over 5 s.
          description: |
            On the dashboard "Overview", compare "p95 queue wait" with "p95, by stage". A long wait
            calls for more replicas of that service. A slow generate task is the language model, or
            too low a CORRAG_LLM_CONCURRENCY. A slow answer's trace_id leads to its trace.

      - alert: LowSatisfaction
        expr: |
          sum(increase(corrag_rating_sum[1d])) / sum(increase(corrag_rating_count[1d])) < 4
          and sum(increase(corrag_rating_count[1d])) >= 20
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The last day's ratings average under 4 of 5.
          description: |
            On the dashboard "Quality and experiments", see whether one arm is to blame, and stop
            that experiment. Otherwise read the comments at GET /v1/collections/{name}/ratings,
            and see what `corrag calibrate` would change.

  - name: faults
    rules:
      - record: corrag:failed_questions:increase10m
        expr: sum(increase(corrag_failed_jobs_total{kind="ask"}[10m]))

      - alert: QuestionsFail
        expr: |
          corrag:failed_questions:increase10m
            / (corrag:failed_questions:increase10m + sum(increase(corrag_answers_total[10m]))) > 0.05
          and corrag:failed_questions:increase10m >= 5
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: More than 5% of the questions end in an error.
          description: |
            See "Faults" on the dashboard "Overview". 504 is a missed deadline: look for a backlog
            or a queue with no consumer. For 503, find "task failed" in the logs, and check the
            index, the embedding server and the database. A failed job's error names the cause.

      - alert: ApiErrors
        expr: |
          sum(increase(corrag_http_replies_total{status="5xx"}[10m]))
            / sum(increase(corrag_http_replies_total[10m])) > 0.05
          and sum(increase(corrag_http_replies_total{status="5xx"}[10m])) >= 5
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: More than 5% of the API's replies are errors of the server.
          description: |
            GET /readyz on the gateway names a missing store or service. If "Faults" on the
            dashboard "Overview" shows refusals, the cluster is full: add replicas.
            Otherwise find "request failed" in the gateway's log, and check for a full disk.

      - alert: NoGateway
        expr: absent(up{job="corrag", service="gateway"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No gateway is running.
          description: |
            Start one, and read the last line of its log if it ends: it names the setting or the
            store at fault. Accepted jobs go on meanwhile, and can be fetched afterwards.

  # Every coordinator reports the whole cluster's gauges, so they are never summed.
  - name: queues
    rules:
      - record: queue:corrag_queue_depth:max
        expr: max by (queue) (corrag_queue_depth)

      - alert: GrowingBacklog
        expr: |
          min_over_time(queue:corrag_queue_depth:max[10m]) >= 20
          and deriv(queue:corrag_queue_depth:max[10m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The queue {{ $labels.queue }} keeps growing.
          description: |
            Add replicas of its service; retrieve reads the queue index. `corrag loadtest` says how
            many a rate needs. If the tasks themselves have slowed on the dashboard "Services", look
            at the database, the index or the language model first.

      # With no coordinator, or one that cannot reach Redis, there is no series at all.
      - alert: NoConsumer
        expr: |
          max by (queue) (corrag_queue_consumers) == 0
          or absent(corrag_queue_consumers{queue="coordinator"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Nothing reads the queue {{ $labels.queue }}.
          description: |
            Start its service; retrieve reads the queue index. If it runs, /readyz on its metrics
            port says what it lacks. For the queue coordinator, check Redis too.
            Accepted jobs wait until their deadline.

      - alert: ParkedJobs
        expr: max(corrag_parked_jobs) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: Jobs have been parked.
          description: |
            `corrag parked list` names the task at fault, for the tenant of the key. Most often a
            worker ran out of memory. Mend that, then run `corrag parked replay --all`.
