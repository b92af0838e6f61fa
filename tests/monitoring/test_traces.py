"""Traces, as a real OTLP receiver gets them."""

from collections import Counter

from support.leaflet import QUESTION, RIGHT, WRONG, leaflet
from support.stack import until

OPENING = ["gateway.request", "memory.recall", "cache.look_up"]
ROUND = ["retrieve.gather", "generate.draft", "refine.review", "coordinator.decide"]


def assert_chain(collector, trace_id, names):
    """Each span is in its own service, and is the child of the one before."""
    until(lambda: Counter(names) <= Counter(one.name for _, one in collector.trace(trace_id)))
    services, spans = zip(*collector.trace(trace_id)[: len(names)], strict=True)
    assert [span.name for span in spans] == names
    assert list(services) == [f"corrag-{name.partition('.')[0]}" for name in names]
    assert [span.parent_span_id for span in spans] == [b"", *(one.span_id for one in spans[:-1])]


def test_a_question_is_one_trace_across_all_services_and_rounds(model_stack, model, collector):
    name = model_stack.collection(leaflet())
    model.script(lambda body: RIGHT if WRONG in str(body["messages"]) else WRONG)
    answer = model_stack.ask(name, QUESTION)
    steps = [*OPENING, "coordinator.plan", *ROUND, *ROUND, "cache.store"]
    assert_chain(collector, answer["trace_id"], steps)
    for service in {one.partition(".")[0] for one in steps}:
        assert answer["trace_id"] in model_stack.log(service)

    cached = model_stack.ask(name, QUESTION)
    assert cached["cache"] == "exact" and cached["trace_id"] != answer["trace_id"]
    assert_chain(collector, cached["trace_id"], OPENING)


def test_a_callers_trace_is_continued(model_stack, model):
    trace_id = "ab" * 16
    body = {"collection": model_stack.collection(), "question": QUESTION}
    headers = {"traceparent": f"00-{trace_id}-{'cd' * 8}-01"}
    answer = model_stack.http.post("/v1/ask", json=body, headers=headers).json()
    assert answer["trace_id"] == trace_id
