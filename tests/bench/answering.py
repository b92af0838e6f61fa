"""The rows that ask questions."""

import random
from statistics import mean, median

from bench.figures import Figure, ratio
from bench.labels import rates
from bench.rig import ANSWER_TOKENS, CONCURRENT, CORRAG, HAYSTACK, INSTANT, SEQUENTIAL
from corrag.schemas import NewDocument
from corrag_cli.load.inputs import MANUALS
from corrag_cli.simulation.behaviour import Behaviour
from support.stack import until


def summary(rig, system, workload="alone"):
    run, key = rig.runs[system, workload], rig.keys[workload]
    texts = list(map(_delivered, run.results)) if system == CORRAG else run.results
    right, wrong = rates(key, texts)
    return {
        "mean s": mean(run.seconds),
        "median s": median(run.seconds),
        "a second": len(key) / run.wall,
        "calls": len(run.calls) / len(key),
        "tokens": sum(one.usage["total_tokens"] for one in run.calls) / len(key),
        "CPU s": run.cpu / len(key),
        "right": right,
        "wrong": wrong,
    }


def time(rig):
    for peer, target in ((SEQUENTIAL, "<= 0.5"), (CONCURRENT, "< 1")):
        yield ratio(f"Mean time / {peer}", *_both(rig, peer, "mean s"), "s", target)


def tokens(rig):
    yield ratio(f"Tokens / {SEQUENTIAL}", *_both(rig, SEQUENTIAL, "tokens"), "tokens", "<= 0.33")


def calls(rig):
    """On the answerable questions, since a refusal may take no call at all."""
    simple = [one.question for one in rig.keys["alone"] if one.evidence]
    counts = [len(_calls_for(rig, one)) for one in simple]
    drafted = [count for count in counts if count]
    basis = f"{len(drafted)} of {len(simple)} answerable questions reached the model"
    yield Figure("Calls per simple question", mean(drafted) if drafted else None, "<= 1.2", basis)


def first_round(rig):
    run, measure = rig.runs[CORRAG, "alone"], "First round / the model's own time"
    pairs = [
        (seconds, sum(one.seconds for one in _calls_for(rig, known.question)))
        for known, answer, seconds in zip(rig.keys["alone"], run.results, run.seconds, strict=True)
        if _delivered(answer) and len(answer.rounds) == 1 and answer.usage.llm_calls
    ]
    if pairs:
        yield ratio(measure, *map(median, zip(*pairs, strict=True)), "s", "<= 1.2")
    else:
        yield Figure(measure, None, "<= 1.2", "no draft passed in its first round")


def cache(rig):
    """Each answer is fetched once, after the cache has stored them all."""
    measure, questions = (
        "Cache hit / the model's own time",
        [one.question for one in rig.keys["alone"]],
    )
    first = rig.ask(rig.collection, questions, 1, INSTANT, cache=True).results
    kept = [
        one for one, answer in zip(questions, first, strict=True) if answer.status == "answered"
    ]
    if not kept:
        yield Figure(measure, None, "<= 0.015", "no question was answered")
        return
    until(lambda: len(rig.stack.redis().keys("corrag:cache:entry:*")) >= len(kept))
    run = rig.ask(rig.collection, kept, 1, cache=True)
    assert all(one.cache == "exact" for one in run.results), "a stored answer was missed"
    yield ratio(measure, median(run.seconds), rig.behaviour.seconds(ANSWER_TOKENS), "s", "<= 0.015")


def throughput(rig):
    both = _both(rig, HAYSTACK, "a second", "crowd")
    yield ratio(f"Throughput / {HAYSTACK}", *both, "a second", ">= 2")


def waiting(rig):
    """A wait for a slot shows in generate's queue, or in its task outlasting the model's call."""
    manuals = [NewDocument(id=one.title, title=one.title, text=one.text) for one in MANUALS]
    collection, size = rig.add("waiting", manuals), rig.size
    every = [manual.question(about) for manual in MANUALS for about in manual.sentences]
    questions = random.Random(0).sample(every, size.waiting)
    before = _seconds_in_generate(rig.stack)
    slow = Behaviour(first_token=size.slow_seconds)
    made = rig.ask(collection, questions, size.waiting, slow).calls
    taken, own = _seconds_in_generate(rig.stack) - before, sum(one.seconds for one in made)
    most = max(sum(0 <= one.started - at.started < at.seconds for at in made) for one in made)
    asked = len({one.question for one in made})
    yield Figure("Calls waiting at once", most, f">= {asked}", f"{asked} questions needed one")
    measure = "Time in generate / the slow model's own"
    yield ratio(measure, taken / len(made), own / len(made), "s", "<= 1.02")


def _seconds_in_generate(stack):
    queued = stack.metric("generate", "corrag_queue_seconds_sum", queue="generate")
    return queued + stack.metric("generate", "corrag_task_seconds_sum")


def _both(rig, peer, name, workload="alone"):
    return [summary(rig, system, workload)[name] for system in (CORRAG, peer)]


def _calls_for(rig, question):
    return [one for one in rig.runs[CORRAG, "alone"].calls if one.question == question]


def _delivered(answer):
    return answer.text if answer.status in ("answered", "partial") else None
