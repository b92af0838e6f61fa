"""Writes the dashboards: `python deploy/grafana/build.py [FOLDER]`."""

import sys
from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder
from panels import board, chart, choice_of, figure, spread


def total(counter: str, by: str = "", function: str = "increase") -> str:
    """Over all replicas."""
    return f"sum{f' by ({by}) ' if by else ''}({function}({counter}[$__rate_interval]))"


def rate(counter: str, by: str = "") -> str:
    return total(counter, by, "rate")


def share(part: str, whole: str, by: str = "") -> str:
    """Where nothing happened there is no series, so unused arms stay out of the legend."""
    return f"{total(part, by)} / ({total(whole, by)} > 0)"


def mean(histogram: str, by: str = "", only: str = "") -> str:
    return share(f"{histogram}_sum{only}", f"{histogram}_count{only}", by)


def quantile(level: float, histogram: str, by: str = "", only: str = "") -> str:
    buckets = rate(f"{histogram}_bucket{only}", f"le, {by}" if by else "le")
    return f"histogram_quantile({level}, {buckets}) >= 0"


def split(counter: str, label: str) -> dict[str, str]:
    return {legend(label): rate(counter, label)}


def legend(labels: str) -> str:
    return " ".join(f"{{{{{one}}}}}" for one in labels.split(", "))


def cluster(gauge: str, label: str) -> dict[str, str]:
    """Every coordinator reports the whole cluster's figure, so a sum would multiply it."""
    return {legend(label): f"max by ({label}) ({gauge})"}


SHARE, PER_SECOND = "percentunit", "cps"
ANSWERS, RETRIED = "corrag_answers_total", "corrag_retried_answers_total"
LATENCY, LOOK_UPS = "corrag_question_seconds", "corrag_cache_look_ups_total"
RETRY_RATE = share(RETRIED, ANSWERS)
OF_RETRY_RATE = "Answers with more than one round, of all answers. A cached one has no round."
FAILED = total('corrag_failed_jobs_total{kind="ask"}')
ERROR_RATE = f"{FAILED} / ({FAILED} + {total(ANSWERS)} > 0)"
REPEATS = share('corrag_questions_total{repeat="yes"}', "corrag_questions_total")
OF_REPEATS = "Questions that the same user had asked in the hour before, in much the same words."
CACHE_HITS = share(f'{ANSWERS}{{cache!="miss"}}', ANSWERS)
DELIVERED = '{status=~"answered|partial|unverified"}'
OWN = '{job="corrag", service=~"$service"}'

RETRY_FIGURE = ("Retry rate", SHARE, RETRY_RATE, OF_RETRY_RATE)
SCORE_FIGURE = ("Mean score", "none", mean("corrag_score"), "Refusals included, cache hits not.")
RATING_FIGURE = ("Satisfaction", "none", mean("corrag_rating"), "Users' ratings, from 1 to 5.")

OVERVIEW = board(
    "overview",
    "Overview",
    figure("Answers", "short", total(ANSWERS)).decimals(0),
    figure("p95 latency", "s", quantile(0.95, LATENCY), most=5),
    figure("Error rate", SHARE, ERROR_RATE, "Questions that ended in a fault.", most=0.05),
    figure(*RETRY_FIGURE, most=0.5),
    figure(*SCORE_FIGURE, least=0.6),
    figure(*RATING_FIGURE, least=4),
    figure("Alerts firing", "none", 'count(ALERTS{alertstate="firing"}) or vector(0)', most=1),
    figure("Parked jobs", "none", "max(corrag_parked_jobs)", most=1),
    figure("Fewest consumers of a queue", "none", "min(corrag_queue_consumers)", least=1),
    figure("Cache hit rate", SHARE, CACHE_HITS, "A run that was shared is a hit."),
    figure("Tokens", "short", total("corrag_llm_tokens_total")),
    figure("Cost", "none", total("corrag_llm_cost_total"), "At the prices in the settings."),
    chart("Answers, by status", PER_SECOND, split(ANSWERS, "status")),
    chart("Latency", "s", {f"p{n}": quantile(n / 100, LATENCY) for n in (50, 95, 99)}),
    chart("p95, by stage", "s", {"{{task}}": quantile(0.95, "corrag_task_seconds", "task")}),
    chart("Queue depth", "short", cluster("corrag_queue_depth", "queue")),
    chart("p95 queue wait", "s", {"{{queue}}": quantile(0.95, "corrag_queue_seconds", "queue")}),
    chart("Jobs under way", "short", cluster("corrag_running_jobs", "kind")),
    chart("API replies", PER_SECOND, split("corrag_http_replies_total", "status")),
    chart(
        "Faults",
        PER_SECOND,
        {
            "failed with {{status}}": rate("corrag_failed_jobs_total", "status"),
            "refused with {{status}}": rate("corrag_refusals_total", "status"),
            "restarted: {{cause}}": rate("corrag_redrives_total", "cause"),
        },
    ),
    chart("Cache look-ups", PER_SECOND, split(LOOK_UPS, "result")),
    chart("Model calls", PER_SECOND, split("corrag_llm_calls_total", "outcome")),
    chart("Tokens, by kind", PER_SECOND, split("corrag_llm_tokens_total", "kind")),
    chart("Cost an hour", "none", {"cost": f"3600 * {rate('corrag_llm_cost_total')}"}),
)

LOOP = board(
    "loop",
    "Corrective loop",
    figure(*RETRY_FIGURE, most=0.5),
    figure(
        "Retries that succeeded",
        SHARE,
        share(f'{RETRIED}{{result="passed"}}', RETRIED),
        "Retried answers whose last round passed.",
    ),
    figure("Mean rounds", "none", mean("corrag_rounds"), "Cache hits are left out."),
    figure(*SCORE_FIGURE, least=0.6),
    figure("Rejected claims", "short", total("corrag_rejected_claims_total")).decimals(0),
    figure("Refused", SHARE, share(f'{ANSWERS}{{status="no_answer"}}', ANSWERS)),
    chart(
        "Retry rate over time",
        SHARE,
        {"of all answers": RETRY_RATE, "without cache hits": share(RETRIED, "corrag_rounds_count")},
        OF_RETRY_RATE,
        span=12,
    ),
    chart("Retries, by reason", PER_SECOND, split("corrag_retries_total", "reason"), span=12),
    chart(
        "What came of retrying",
        PER_SECOND,
        split(RETRIED, "result"),
        "fell_back: the sentences that passed, or a quotation, were delivered.",
    ),
    spread("Rounds per question", "corrag_rounds"),
    spread("Scores", "corrag_score", "Each bar is named by its highest score."),
    chart("Mean score over time", "none", {"score": mean("corrag_score")}),
    chart("Claims rejected", PER_SECOND, {"claims": rate("corrag_rejected_claims_total")}),
    chart("Answers, by mode", PER_SECOND, split(ANSWERS, "mode")),
    chart("Tool calls", PER_SECOND, split("corrag_tool_calls_total", "tool")),
    chart("Tool calls, by outcome", PER_SECOND, split("corrag_tool_calls_total", "outcome")),
    chart("Agent fallbacks", PER_SECOND, split("corrag_agent_fallbacks_total", "reason")),
)

QUEUE = '{queue=~"$service"}'
UNDONE = 'corrag_tasks_total{service=~"$service", outcome!="done"}'
SERVICES = board(
    "services",
    "Services",
    chart("Replicas", "none", {"{{service}}": f"sum by (service) (up{OWN})"}),
    chart("Cores in use", "none", split(f"process_cpu_seconds_total{OWN}", "service")),
    chart("Memory", "bytes", {legend("service, instance"): f"process_resident_memory_bytes{OWN}"}),
    chart("Tasks", PER_SECOND, split(f"corrag_tasks_total{OWN}", "task")),
    chart("p95 task time", "s", {"{{task}}": quantile(0.95, "corrag_task_seconds", "task", OWN)}),
    chart("Tasks not done", PER_SECOND, split(UNDONE, "outcome")),
    chart("Queue depth", "short", cluster(f"corrag_queue_depth{QUEUE}", "queue")),
    chart(
        "p95 queue wait", "s", {"{{queue}}": quantile(0.95, "corrag_queue_seconds", "queue", OWN)}
    ),
    chart(
        "Tasks in hand",
        "none",
        split(f"corrag_task_seconds_sum{OWN}", "service"),
        "On average, over all replicas.",
    ),
    chart("Gateway: requests", PER_SECOND, split("corrag_http_seconds_count", "route")),
    chart("Gateway: p95", "s", {"{{route}}": quantile(0.95, "corrag_http_seconds", "route")}),
    chart("Generate: model calls in flight", "none", {"calls": "sum(corrag_llm_in_flight)"}),
    chart("Memory: turns", PER_SECOND, split("corrag_turns_total", "kind")),
    chart("Ingest: files", PER_SECOND, split("corrag_ingest_files_total", "outcome")),
    chart("Passages read for facts", PER_SECOND, split("corrag_graph_passages_total", "outcome")),
).with_variable(choice_of("service"))

OUTCOMES = "corrag_outcomes_total"
BY_ARM = {
    "Satisfaction": ("none", mean("corrag_rating", "arm")),
    "Answers": (PER_SECOND, f"{rate(OUTCOMES, 'arm')} > 0"),
    "Answer rate": (SHARE, share(OUTCOMES + DELIVERED, OUTCOMES, "arm")),
    "Retry rate": (SHARE, share(RETRIED, OUTCOMES, "arm")),
    "p95 latency": ("s", quantile(0.95, LATENCY, "arm")),
    "Tokens per answer": ("short", share("corrag_answer_tokens_total", OUTCOMES, "arm")),
}
OF_ARMS = "A is an experiment's first arm. For a verdict, run `corrag experiment report`."
QUALITY = board(
    "quality",
    "Quality and experiments",
    figure(*RATING_FIGURE, least=4),
    figure("Ratings", "short", total("corrag_rating_count")).decimals(0),
    figure("Asked again", SHARE, REPEATS, OF_REPEATS),
    *(
        figure(f"Reviewed {aspect}", "none", mean("corrag_review", only=f'{{aspect="{aspect}"}}'))
        for aspect in ("accuracy", "safety", "completeness")
    ),
    spread("Ratings, from 1 to 5", "corrag_rating"),
    chart("Asked again, over time", SHARE, {"repeats": REPEATS}, OF_REPEATS),
    chart(
        "Reviews, by arm", "none", {legend("aspect, arm"): mean("corrag_review", "aspect, arm")}
    ).interval("1h"),
    *(
        chart(f"{title}, by arm", unit, {"{{arm}}": query}, OF_ARMS).interval("15m")
        for title, (unit, query) in BY_ARM.items()
    ),
)

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("dashboards")
    for one in (OVERVIEW, LOOP, SERVICES, QUALITY):
        built = one.build()
        written = JSONEncoder(sort_keys=True, indent=2).encode(built)
        (folder / f"{built.uid.removeprefix('corrag-')}.json").write_text(f"{written}\n")
