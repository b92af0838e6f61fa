"""The simulated model, through the `openai` client and corrag's own prompts."""

import asyncio
import json
from dataclasses import replace

import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag_cli.simulation.behaviour import MODEL, Behaviour
from corrag_cli.simulation.replies import DECLINED, Known, Prompt, Replies
from corrag_cli.simulation.server import Simulation
from corrag_generate.prompts import answer_prompt, judge_prompt, tagged

SOURCE = "Metformin\nIt is taken with meals. The maximum dose is 2,550 mg a day."
QUESTION = "What is the maximum dose of metformin?"
REWORDED = "The highest dose is 2,550 mg per day."
INSTANT = Behaviour(first_token=0, per_token=0)


def with_source(chat, source=SOURCE):
    return [chat[0], {"role": "user", "content": tagged("source", source)}, chat[1]]


def reply(chat, key=(), wrong=False):
    return Replies(key).to(Prompt.read([one["content"] for one in chat]), wrong)


def asking(question=QUESTION, source=SOURCE):
    return with_source(answer_prompt(question, [], []), source)


@pytest.fixture(scope="module")
def running():
    with Simulation() as simulation:
        yield simulation


@pytest.fixture
def model(running):
    running.behaviour = INSTANT
    running.reset()
    return running


@pytest.fixture
def complete(model):
    with openai.OpenAI(base_url=model.url, api_key="none", max_retries=0) as client:
        yield lambda **more: client.chat.completions.create(model="x", messages=asking(), **more)


def test_whole_and_streamed_replies_agree_and_say_that_they_are_simulated(complete):
    whole = complete()
    *words, end, last = complete(stream=True, stream_options={"include_usage": True})
    assert whole.choices[0].message.content == REWORDED
    assert "".join(one.choices[0].delta.content for one in words) == REWORDED
    assert end.choices[0].finish_reason == "stop"
    assert last.usage == whole.usage
    assert whole.model == last.model == MODEL


def test_a_short_answer_spends_the_rest_of_its_tokens_unseen(model, complete):
    model.behaviour = replace(INSTANT, answer_tokens=77, per_token=0.001)
    assert complete().usage.completion_tokens == 77
    assert model.calls[0].seconds == pytest.approx(0.077)


def test_faults_and_wrong_drafts_follow_the_seed(model, complete):
    def outcome():
        try:
            chunks = [one.choices[0] for one in complete(stream=True)]
        except openai.APIStatusError as error:
            return error.status_code
        return "".join(one.delta.content or "" for one in chunks) == REWORDED

    def run(seed):
        model.behaviour = replace(INSTANT, fault_rate=0.4, wrong_rate=0.3, seed=seed)
        model.reset()
        return [outcome() for _ in range(40)]

    first = run(1)
    assert {True, False, 429, 500, 503} == set(first)
    assert first == run(1) != run(2)


def test_hundreds_of_calls_wait_at_once(model):
    model.behaviour = replace(INSTANT, first_token=3_600)

    async def crowd():
        async with openai.AsyncOpenAI(base_url=model.url, api_key="none") as client:
            call = client.chat.completions.create
            calls = [call(model="x", messages=asking(), stream=True) for _ in range(200)]
            for stream in await asyncio.gather(*calls):
                await stream.close()

    asyncio.run(crowd())
    assert len(model.calls) == 200


def test_korean_is_reworded_and_an_unrelated_question_is_declined():
    source = "회의는 매주 한다. 풍속이 10m/s 이상이면 용접을 중지한다."
    assert reply(asking("용접은 언제 중지하나요?", source)).endswith("용접을 중지합니다.")
    assert reply(asking("Who built the tower?")) == DECLINED["en"]


@pytest.mark.parametrize("wrong", [False, True])
def test_the_judge_tells_a_wrong_draft(wrong):
    draft = reply(asking(), wrong=wrong)
    verdict = json.loads(reply(with_source(judge_prompt(QUESTION, [], draft))))
    assert verdict["faithfulness"] == (not wrong)


def test_the_key_decides_what_is_relevant_and_survives_a_rewritten_question():
    child = "What is the maximum dose of metformin for a child?"
    key = [Known(QUESTION, ("The maximum dose is 2,550 mg a day.",), reply="At most 2,550 mg.")]
    key.append(Known(child))

    def ask(rules, question, source=SOURCE):
        blocks = [rules, tagged("source", source), tagged("question", question)]
        return reply([{"content": one} for one in blocks], key)

    grade = "Is it relevant? Say yes or no."
    rewritten = ask("Rewrite the question.", QUESTION)
    assert rewritten != QUESTION
    assert [ask(grade, one) for one in (QUESTION, rewritten, child)] == ["yes", "yes", "no"]
    assert ask(grade, QUESTION, "The maximum dose of metformin varies.") == "no"
    assert ask("Answer.", rewritten) == "At most 2,550 mg."


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(), st.text(), st.booleans())
def test_any_prompt_gets_a_reply(question, source, wrong):
    assert reply(asking(question, source), wrong=wrong).strip()
