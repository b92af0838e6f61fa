"""Whole conversations, read turn by turn."""

from datetime import timedelta
from pathlib import Path

import pytest

from corrag.packs import load_pack
from corrag.packs.profile import apply
from corrag.schemas import Answer, Citation
from corrag.settings.memory import MemorySettings
from corrag.store.conversations import Note, Past
from corrag.text.tokens import count_tokens
from corrag_memory.context import assemble, history
from corrag_memory.extraction import extract
from corrag_memory.reading import Reader

PACK = load_pack("medical", Path("none"))
READER = Reader(PACK, lambda *_: False)
DOSE = "What is the maximum dose of ibuprofen?"


def context(*messages):
    """The last message as it stands alone, and what goes with it."""
    past = READER.replay(messages[:-1], [])
    reading = READER.read(messages[-1], past, has_profile=False)
    known = [one for one in reading.note.facts if one.about == reading.note.subject]
    return reading.note.question, assemble(
        PACK, messages[-1], reading, known, past, MemorySettings()
    )


@pytest.mark.parametrize(
    "messages",
    [
        ["My friend recommended ibuprofen. Is it safe?"],
        ["친구가 이부프로펜을 추천했는데 먹어도 되나요?"],
        ["아내가 이부프로펜을 사왔는데 먹어도 되나요?"],
        ["My son has asthma.", "A different question: is ibuprofen safe?"],
        ["I stopped warfarin for two days last year.", "Can I take ibuprofen?"],
        ["I take aspirin. Sorry, I meant warfarin, not aspirin.", "Can I take ibuprofen?"],
        ["I take aspirin.", "Oops, I meant warfarin.", "Can I take ibuprofen?"],
        ["와파린을 며칠 끊었어요.", "이부프로펜 먹어도 돼요?"],
    ],
)
def test_the_askers_facts_still_hold(messages):
    _, found = context("I take warfarin.", *messages)
    assert ([one.value for one in found.facts], found.subject) == (["warfarin"], None)


@pytest.mark.parametrize(
    ("messages", "meant"),
    [
        (["I take warfarin.", "What about ibuprofen?"], "What about ibuprofen?"),
        (["와파린 먹고 있어요.", "이부프로펜은요?"], "이부프로펜은요?"),
        (["I take warfarin.", "What are its side effects?"], "What are warfarin's side effects?"),
        ([DOSE, "I take warfarin.", "Can I still take it?"], "Can I still take ibuprofen?"),
        ([DOSE, "I take warfarin. Is it still safe?"], "I take warfarin. Is ibuprofen still safe?"),
    ],
)
def test_a_fact_is_no_question_to_ask_again(messages, meant):
    assert context(*messages)[0] == meant


def test_what_is_asked_for_another_is_no_fact_of_theirs():
    _, found = context("My mother takes warfarin.", "Can I give her ibuprofen?")
    assert ([one.value for one in found.facts], found.subject) == (["warfarin"], "mother")


def test_an_emergency_stays_urgent_in_its_follow_up():
    assert context("I have chest pain.", "What should I do?")[1].urgent


def test_saying_a_fact_again_renews_it():
    [old] = apply(PACK, [], extract(PACK, "I take warfarin 5 mg."))
    old.stated_at -= timedelta(days=300)
    [renewed] = apply(PACK, [old], extract(PACK, "I take warfarin."))
    assert renewed.value == old.value and renewed.stated_at - old.stated_at >= timedelta(days=300)


@pytest.mark.parametrize("budget", [0, 40, 350])
def test_history_keeps_to_its_budget_and_condenses_old_turns(budget):
    answer = Answer(
        text="word " * 60, status="answered", citations=[Citation(document_id="d", quote="")]
    )
    past = [Past("", "", Note(f"Question {n} {'long ' * 40}?"), answer) for n in range(12)]
    text = history(past, budget)
    assert count_tokens(text) <= budget and ("Question 11" in text) == bool(budget)
    assert text.count("A: ") == (2 if budget == 350 else 0)


@pytest.mark.parametrize(
    ("typed", "urgent"),
    [
        ("I took 8000 mg of ibuprofen. What are the side effects?", True),
        ("이부프로펜 8000mg 먹었어요. 부작용은?", True),
        ("My toddler got into the ibuprofen bottle and ate half of it", True),
        ("아이가 타이레놀 시럽 한 병을 다 마셨어요", True),
        ("I took 1000 mg of metformin.", False),
    ],
)
def test_an_overdose_is_known_by_its_amount(typed, urgent):
    assert bool(context(typed)[1].urgent) == urgent
