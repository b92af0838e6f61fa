"""Facts read from messages, and the profile that they add up to."""

import runpy
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.packs import load_pack
from corrag.packs.profile import apply, current
from corrag_memory.extraction import extract, subject_of

ROOT = Path(__file__).parents[3]
PACK = load_pack("medical", Path("no-packs"))
DRUGS = [c for c in PACK.vocabulary.concepts.values() if c.slot == "medication"]
SEEDED = settings(max_examples=60, derandomize=True, deadline=None)


def profile(*messages):
    facts = []
    for message in messages:
        facts = apply(PACK, facts, [s for s in extract(PACK, message) if s.fact.about is None])
    return facts


def test_one_message_fills_every_slot_that_it_speaks_of():
    facts = profile(
        "당뇨병이 있는 65세 남성인데 아스피린과 메트포르민을 먹고 있어요. "
        "요즘 어지럽고 머리가 아픈데 약 때문일까요?"
    )
    assert [(fact.slot, fact.value) for fact in facts] == [
        ("condition", "당뇨병"),
        ("age", "65"),
        ("sex", "남성"),
        ("medication", "아스피린"),
        ("medication", "메트포르민"),
        ("symptom", "어지럼증"),
        ("symptom", "두통"),
    ]


@pytest.mark.parametrize(
    "text", ["My son is 6 years old.", "my son is six", "아들이 여섯 살이에요"]
)
def test_a_young_age_is_named_as_a_child(text):
    (said,) = extract(PACK, text)
    assert said.fact.about == "son" and "child" in PACK.names(said.fact)


@pytest.mark.parametrize(
    ("later", "values"),
    [
        ("I now take warfarin 3 mg.", ["warfarin 3 mg"]),
        ("I'm on Coumadin, can I take ibuprofen?", ["warfarin 5 mg"]),
        ("와파린은 끊었어요", []),
        ("I'm not on any blood thinners.", []),
        ("I switched from warfarin to Eliquis.", ["Eliquis"]),
        ("My mother stopped warfarin.", ["warfarin 5 mg"]),
        ("Should I stop warfarin?", ["warfarin 5 mg"]),
        ("I didn't take my warfarin today.", ["warfarin 5 mg"]),
        ("I don't want to stop warfarin.", ["warfarin 5 mg"]),
        ("My doctor told me not to stop warfarin.", ["warfarin 5 mg"]),
        ("I stopped warfarin for two days but I'm back on it.", ["warfarin 5 mg"]),
        ("와파린을 끊으면 어떻게 되나요?", ["warfarin 5 mg"]),
        ("와파린 끊지 말라고 하셨어요", ["warfarin 5 mg"]),
        ("오늘 와파린을 안 먹었어요", ["warfarin 5 mg"]),
        ("와파린 끊었다가 다시 먹고 있어요", ["warfarin 5 mg"]),
    ],
)
def test_a_later_message_changes_only_what_it_states(later, values):
    assert [fact.value for fact in profile("I take warfarin 5 mg.", later)] == values


def test_a_symptom_expires_and_a_chronic_condition_stays():
    facts = profile("I have asthma and a headache.")
    later = datetime.now(UTC) + timedelta(days=60)
    assert len(facts) == 2 and [fact.value for fact in current(PACK, facts, later)] == ["asthma"]


@pytest.mark.parametrize(
    ("text", "before", "subject"),
    [
        ("Can I take ibuprofen?", "patient", None),
        ("Can she take ibuprofen?", "patient", "patient"),
        ("What about the dose?", "mother", "mother"),
        ("Can I give my son Tylenol?", None, "son"),
        ("My wife has a cold. Can I take Tylenol?", None, None),
        ("I'm worried about my dad. Is ibuprofen safe?", None, "father"),
        ("어머니가 이부프로펜 드셔도 되나요?", None, "mother"),
        ("저는 먹어도 되나요?", "mother", None),
    ],
)
def test_whom_a_question_is_about(text, before, subject):
    assert subject_of(PACK, text, before) == subject


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_labelled_messages_stay_right(language):
    measure = runpy.run_path(str(ROOT / "scripts/measure_extraction.py"))["measure"]
    counts, errors = measure(PACK, ROOT / f"tests/data/facts/tuning-{language}.txt")
    assert counts["wrong"] + counts["-wrong"] <= 0.015 * counts["right"], errors
    assert counts["missed"] + counts["-missed"] <= 0.06 * counts["right"], errors


@SEEDED
@given(st.sampled_from(DRUGS))
def test_any_drug_is_stated_denied_and_asked_of_alike(drug):
    def said(form):
        return [(s.fact.concept, s.holds) for s in extract(PACK, form.format(drug.wordings[0]))]

    assert said("I take {}.") == said("{} 복용 중이에요") == [(drug.name, True)]
    assert said("I don't take {}.") == [(drug.name, False)]
    assert said("Can I take {}?") == said("{} 먹어도 되나요?") == []


WORDS = 'I my mother take not stopped warfarin 5 mg 65 years old , . ? ( " \n and but if 와파린 '
WORDS += "먹고 있어요 안 머리가 아파요 어머니 ５ ﬁ \u0301 ² allergic to have asthma"


@SEEDED
@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=4), max_size=25))
def test_every_fact_quotes_the_message_and_repeating_it_changes_nothing(words):
    text = " ".join(words)
    assert all(s.fact.quote and s.fact.quote in text for s in extract(PACK, text))
    assert {f.concept for f in profile(text, text)} == {f.concept for f in profile(text)}
