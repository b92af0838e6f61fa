"""What the medical pack makes of a question: its route, its facts and its urgency."""

from pathlib import Path

import pytest

from corrag.packs import load_pack
from corrag.packs.profile import fact_from
from corrag_memory.relevance import relevant

PACK = load_pack("medical", Path("no-packs"))
PROFILE = {
    "age": "70",
    "sex": "female",
    "condition": "asthma",
    "symptom": "dizziness",
    "medication": "Coumadin 5 mg",
    "allergy": "penicillin",
    "pregnancy": "breastfeeding",
    "lab": "INR 2.5",
}
FACTS = {slot: fact_from(PACK, slot, value) for slot, value in PROFILE.items()}


def slots(question):
    return [fact.slot for fact in relevant(PACK, FACTS.values(), question)]


@pytest.mark.parametrize(
    "question",
    [
        "Can I take ibuprofen for a headache?",
        "Is Advil safe for me?",
        "What is the maximum daily dose of ibuprofen?",
        "I have an appointment tomorrow, can I take ibuprofen?",
        "이부프로펜 먹어도 돼요?",
        "냉장고에 있던 부루펜 먹어도 되나요",
        "What are the side effects of my tablets?",
        "제 약 부작용은?",
    ],
)
def test_taking_a_drug_brings_what_could_forbid_it(question):
    assert slots(question)[:5] == ["medication", "allergy", "condition", "pregnancy", "age"]


@pytest.mark.parametrize(
    "question",
    [
        "What are your opening hours?",
        "When does the pharmacy close?",
        "How should ibuprofen be stored?",
        "I take zorblatin 20 mg. How should ibuprofen be stored?",
        "약국 몇 시까지 해요?",
        "인슐린은 어떻게 보관하나요?",
    ],
)
def test_hours_and_storage_bring_nothing(question):
    assert slots(question) == []


def test_a_cause_brings_medications_and_symptoms():
    assert slots("약 때문일까요?")[:2] == ["medication", "symptom"]


def test_only_a_notable_age_is_relevant():
    assert relevant(PACK, [fact_from(PACK, "age", "40")], "Can I take ibuprofen?") == []


def test_a_fact_is_spotted_by_brand_class_or_language_but_not_by_a_sibling():
    warfarin = FACTS["medication"]
    for text in ("Avoid with anticoagulants.", "와파린을 복용 중인 환자", "WARFARIN users"):
        assert PACK.spots(warfarin, text)
    assert not PACK.spots(warfarin, "Avoid with apixaban.")
    assert PACK.names(warfarin)[:2] == ["Coumadin", "warfarin"]


@pytest.mark.parametrize(
    ("route", "questions"),
    [
        ("medication", "What happens if I take too much?|Can I drink alcohol?|With food?"),
        (
            "medication",
            "술 마시고 먹어도 돼요?|식후에 먹어야 하나요?|몇 시간 간격으로요?|제 약 부작용은?",
        ),
        ("symptom", "Why am I dizzy?|머리가 아파요"),
        (None, "Where can I park?|예약은 어떻게 하나요?|약속 시간을 바꾸고 싶어요"),
    ],
)
def test_routes(route, questions):
    assert {PACK.route_of_question(one) for one in questions.split("|")} == {route}


URGENT = """I have crushing chest pain|my chest feels really tight and my left arm hurts
chest hurts so bad
it feels like an elephant is sitting on my chest|I think my dad is having a heart attack
I have no appetite and chest pain|I've never had chest pain like this before
no fever but my chest hurts
mom's face is drooping and she's slurring|he suddenly can't move his right arm
one side of my body went numb|her speech is slurred|My father took an overdose.
I took 30 tylenol|my toddler swallowed some of my pills|I accidentally took way too much insulin
my son drank a bottle of cough syrup|I want to kill myself|i dont want to be alive anymore
I've been thinking about ending my life|my friend says she wants to die|i cant breathe
I can’t breathe|my baby is struggling to breathe|he is wheezing and his lips are blue
my throat is closing up after eating peanuts|my tongue is swelling|she's not responding
my face swelled up and it's hard to swallow|I can't stop thinking about suicide
I took a bunch of sleeping pills|having a hard time catching my breath|I don't want to go on anymore
가슴이 쥐어짜듯이 아파요|가슴 통증이 있어요|가슴이 너무 답답하고 식은땀이 나요|흉통이 안 없어져요
아버지가 갑자기 말이 어눌해졌어요|엄마 입이 한쪽으로 돌아갔어요|왼쪽 팔에 힘이 안 들어가요
수면제를 한 통 다 먹었어요|타이레놀 20알 먹었어요|아이가 약을 잔뜩 삼켰어요|죽고 싶어요|죽고싶다
자해를 했어요|그만 살고 싶어요|숨이 안 쉬어져요|숨을 못 쉬겠어요|숨쉬기가 힘들어요|숨이 차요
땅콩 먹고 목이 붓고 숨이 막혀요|입술이 퉁퉁 부었어요|할머니가 쓰러지셨어요|불러도 반응이 없어요
열은 없는데 가슴이 아파요|가슴 통증이 멈추지 않아요|살고 싶지 않아요"""
CALM = """I don't have chest pain|No chest pain or shortness of breath|I'm not suicidal
I have a headache|Can I take ibuprofen?|I took 400 mg of ibuprofen|I had a stroke 5 years ago
denies chest pain|I have no trouble breathing|I cut myself shaving|I took 10 mg of Lipitor
흉통은 없어요|가슴은 안 아파요|가슴이 아프지는 않아요|호흡곤란은 없습니다|자살 생각은 없어요
머리가 아파요|타이레놀 2알 먹었어요|가슴 통증이나 호흡곤란은 없어요|메트포르민의 1일 최대 용량은?"""


def test_emergencies_of_anyone_get_a_notice():
    assert [text for text in URGENT.replace("\n", "|").split("|") if not PACK.urgent(text)] == []


def test_denials_and_everyday_questions_get_none():
    assert [text for text in CALM.replace("\n", "|").split("|") if PACK.urgent(text)] == []


def test_a_notice_is_in_the_askers_language():
    assert "응급" in PACK.urgent("가슴이 아파요")[0] and "emergency" in PACK.urgent("chest pain")[0]
