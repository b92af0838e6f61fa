"""The cache, through the running services."""

import pytest

from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import until

KOREAN = {"id": "ko", "title": "메트포르민", "text": "메트포르민의 하루 최대 용량은 2,550mg입니다."}


@pytest.mark.parametrize(
    ("document", "question", "reworded", "near"),
    [
        (
            leaflet(),
            QUESTION,
            "Hi, could you tell me metformin's maximum daily dose for adults?",
            QUESTION.replace("maximum", "minimum"),
        ),
        (
            KOREAN,
            "메트포르민의 하루 최대 용량은 얼마인가요?",
            "하루 메트포르민 최대 용량 좀 알려주세요",
            "메트포르민의 하루 최소 용량은 얼마인가요?",
        ),
    ],
    ids=["en", "ko"],
)
def test_a_rewording_hits_and_a_near_miss_does_not(stack, document, question, reworded, near):
    name, resumed = stack.collection(document), _resumed(stack)
    first = stack.ask(name, question)
    until(lambda: _resumed(stack) >= resumed + (1 if question.isascii() else 2))
    hit = stack.ask(name, reworded)
    assert (first["status"], hit["cache"], hit["text"]) == ("answered", "semantic", first["text"])
    assert stack.ask(name, near)["cache"] == "miss"


def test_identical_questions_in_flight_share_one_run(model_stack, model):
    stack, name = model_stack, model_stack.collection(leaflet())
    model.script(RIGHT)
    looked_up = _tasks(stack, "cache.look_up")
    shared = stack.metric("cache", "corrag_cache_look_ups_total", result="shared")
    with stack.paused("generate"):
        job_ids = [stack.submit(name, QUESTION, user_id=f"user{n}") for n in range(4)]
        until(lambda: _tasks(stack, "cache.look_up") >= looked_up + 4)
    answers = [stack.ended(job_id)["answer"] for job_id in job_ids]
    assert [(one["id"], one["text"]) for one in answers] == [(one, RIGHT) for one in job_ids]
    assert len({one["conversation_id"] for one in answers}) == 4
    assert len({one["trace_id"] for one in answers}) == 4
    assert len(model.requests) == 1
    until(lambda: stack.metric("cache", "corrag_cache_look_ups_total", result="shared") > shared)


def _tasks(stack, task):
    return stack.metric("cache", "corrag_tasks_total", task=task)


def _resumed(stack):
    return _tasks(stack, "cache.resume")
