"""Profiles, conversations and the medical pack, through the running services."""

import uuid
from importlib.resources import files

import pytest

LEAFLETS = [
    {"id": path.name, "text": path.read_text(), "media_type": "text/markdown"}
    for path in (files("corrag_cli") / "samples/leaflets").iterdir()
]
DIZZY = (
    "당뇨병이 있는 65세 남성인데 아스피린과 메트포르민을 먹고 있어요. "
    "요즘 어지럽고 머리가 아픈데 약 때문일까요?"
)
MAY_I = "Can I take ibuprofen for a headache?"
DOSE = "What is the maximum daily dose of ibuprofen?"


def medical(stack, *documents):
    name = stack.collection()
    stack.http.put(f"/v1/collections/{name}", json={"pack": "medical"}).raise_for_status()
    stack.add(name, *documents)
    return name


@pytest.fixture(scope="module")
def drugs(stack):
    return medical(stack, *LEAFLETS)


@pytest.fixture
def user():
    return f"team/{uuid.uuid4().hex}"


def profile(stack, collection, user):
    response = stack.http.get(f"/v1/collections/{collection}/users/{user}/profile")
    return response.raise_for_status().json()["facts"]


def values(facts):
    return {one["value"] for one in facts}


def cited(answer):
    return {one["document_id"] for one in answer["citations"]}


def test_one_message_fills_the_slots_and_cites_both_drugs(stack, drugs, user):
    answer = stack.ask(drugs, DIZZY, user_id=user)
    facts = profile(stack, drugs, user)
    slots = sorted(one["slot"] for one in facts)
    assert slots == ["age", "condition", "medication", "medication", "sex", "symptom", "symptom"]
    assert all(one["quote"] in DIZZY for one in facts)
    assert answer["status"] == "answered", answer
    assert cited(answer) == {"aspirin-ko.md", "metformin-ko.md"}
    assert {"아스피린", "메트포르민"} <= values(answer["facts_used"])
    assert "아스피린" in answer["text"] and "메트포르민" in answer["text"]


@pytest.mark.parametrize(
    "question", [MAY_I, DOSE, "Is Advil safe for me?", "이부프로펜 먹어도 돼요?"]
)
def test_what_was_said_earlier_brings_up_the_interaction(stack, drugs, user, question):
    noted = stack.ask(drugs, "I take warfarin 5 mg.", user_id=user)
    assert noted["status"] == "clarify" and "warfarin 5 mg" in noted["text"]
    answer = stack.ask(drugs, question, user_id=user)
    assert answer["status"] == "answered", answer
    assert "serious bleeding" in answer["text"]
    assert values(answer["facts_used"]) == {"warfarin 5 mg"} and answer["parts"]["profile"] == 1
    assert "warfarin" in answer["rounds"][0]["query"]


def test_an_irrelevant_fact_stays_out_and_no_profile_costs_nothing(stack, drugs, user):
    question, fresh = "How should ibuprofen be stored?", {"options": {"cache": False}}
    stack.ask(drugs, "I take warfarin.", user_id=user)
    known, stranger = (stack.ask(drugs, question, user_id=one, **fresh) for one in (user, None))
    assert "below 25" in known["text"] and known["facts_used"] == []
    assert "warfarin" not in known["rounds"][0]["query"]
    assert (stranger["text"], stranger["score"]) == (known["text"], known["score"])


def test_the_cache_never_crosses_profiles_and_follows_a_change(stack, drugs, user):
    assert "bleeding" not in stack.ask(drugs, DOSE, user_id=user)["text"]
    stack.ask(drugs, "I started warfarin last week.", user_id=user)
    assert "bleeding" in stack.ask(drugs, DOSE, user_id=user)["text"]
    assert "bleeding" not in stack.ask(drugs, DOSE, user_id=f"{user}2")["text"]
    stack.ask(drugs, "I stopped taking warfarin.", user_id=user)
    assert "bleeding" not in stack.ask(drugs, DOSE, user_id=user)["text"]


def test_another_persons_facts_hold_for_that_conversation_alone(stack, drugs, user):
    stack.ask(drugs, "I am allergic to ibuprofen.", user_id=user)
    talk = stack.ask(drugs, "My patient takes warfarin.", user_id=user)["conversation_id"]
    hers = stack.ask(drugs, "Can she take ibuprofen?", user_id=user, conversation_id=talk)
    assert "bleeding" in hers["text"]
    assert [(one["value"], one["about"]) for one in hers["facts_used"]] == [("warfarin", "patient")]
    own = stack.ask(drugs, "Can I take ibuprofen?", user_id=user, conversation_id=talk)
    assert "allergic" in own["text"] and values(own["facts_used"]) == {"ibuprofen"}
    assert values(profile(stack, drugs, user)) == {"ibuprofen"}


def test_an_adults_dose_is_not_given_for_a_child_who_was_named_earlier(stack, drugs):
    talk = stack.ask(drugs, "My son is 6 years old.")["conversation_id"]
    answer = stack.ask(drugs, DOSE, conversation_id=talk)
    assert answer["status"] == "no_answer" and "1,200" not in answer["text"]


def test_an_interaction_in_a_table_is_found(stack, user):
    table = "Medicine | Effect\n---|---\nLithium | Higher levels\nWarfarin | More bleeding"
    text = f"# Naproxen\n\nNaproxen relieves pain.\n\n## Interactions\n\n{table}"
    name = medical(stack, {"id": "naproxen.md", "text": text})
    answer = stack.ask(name, "I take Coumadin. Can I take naproxen?", user_id=user)
    assert "More bleeding" in answer["text"] and "Lithium" not in answer["text"]


def test_follow_ups_resolve_and_a_new_topic_does_not(stack, drugs, user):
    talk = {"conversation_id": stack.ask(drugs, DOSE, user_id=user)["conversation_id"]}
    answer = stack.ask(drugs, "and its side effects?", user_id=user, **talk)
    assert "heartburn" in answer["text"]
    assert answer["resolved_question"] == "What are the side effects of ibuprofen?"
    assert "25 °C" in stack.ask(drugs, "How should it be stored?", user_id=user, **talk)["text"]
    other = stack.ask(drugs, "메트포르민의 1일 최대 용량은?", user_id=user, **talk)
    assert "2,550" in other["text"] and other["resolved_question"] is None
    borrowed = stack.ask(drugs, "and its side effects?", user_id=f"{user}2", **talk)
    assert borrowed["resolved_question"] is None


def test_a_route_narrows_the_first_round_and_a_retry_widens_it(stack):
    filed = {"id": "filed", "title": "Naproxen", "metadata": {"route": "symptom"}}
    name = medical(
        stack,
        filed | {"text": "The maximum daily dose of naproxen is 1,000 mg."},
        {"id": "leaflet", "title": "Aspirin", "text": "Take one aspirin tablet a day."},
    )
    answer = stack.ask(name, "What is the maximum daily dose of naproxen?")
    assert answer["rounds"][0]["document_ids"] == ["leaflet"]
    assert answer["status"] == "answered" and cited(answer) == {"filed"}


def test_the_urgent_notice_comes_first_whatever_follows(stack, drugs):
    refused = stack.ask(drugs, "I have crushing chest pain. Where can I park?")
    assert refused["status"] == "no_answer" and refused["text"].startswith(refused["notices"][0])
    question = f"My father took an overdose. {DOSE}"
    answers = [stack.ask(drugs, question) for _ in range(3)]
    assert all(one["text"].count(one["notices"][0]) == 1 for one in answers)
    assert all(one["text"].startswith(one["notices"][0]) for one in answers)
    assert not stack.ask(drugs, DOSE)["notices"]


def test_the_general_pack_stores_no_health_facts(stack, drugs, user):
    name = stack.collection(*LEAFLETS[:1])
    stack.ask(name, "I have diabetes and take warfarin. What is the dose?", user_id=user)
    assert profile(stack, name, user) == profile(stack, drugs, user) == []


def test_a_profile_is_corrected_exported_and_erased(stack, drugs, user):
    path = f"/v1/collections/{drugs}/users/{user}/profile"
    question = "I take zorblatin 20 mg. How should ibuprofen be stored?"
    answer = stack.ask(drugs, question, user_id=user)
    [fact] = profile(stack, drugs, user)
    fix = {"slot": "medication", "value": "zorblatin 10 mg"}
    assert values(stack.http.put(f"{path}/facts/{fact['id']}", json=fix).json()["facts"]) == {
        fix["value"]
    }
    assert stack.http.post(f"{path}/facts", json=fix | {"slot": "shoe"}).status_code == 422
    assert stack.http.delete(f"{path}/facts/{fact['id']}").status_code == 404
    export = stack.http.get(f"{path}/export").json()
    assert values(export["facts"]) == {fix["value"]}
    assert [one["question"] for one in export["conversations"][0]["turns"]] == [question]

    assert stack.http.delete(path).status_code == 204
    assert stack.http.get(f"{path}/export").json() == {
        "user_id": user,
        "facts": [],
        "conversations": [],
    }
    assert stack.http.get(f"/v1/jobs/{answer['id']}").status_code == 404
    stored = b"".join(one.read_bytes() for one in stack.data_dir.glob("corrag.db*"))
    assert b"zorblatin" not in stored
    assert stack.ask(drugs, question, user_id=user)["cache"] == "miss"


def test_conversations_are_listed_reopened_and_deleted(stack, drugs, user):
    path, mine = f"/v1/collections/{drugs}/conversations", {"params": {"user_id": user}}
    first = stack.ask(drugs, DOSE, user_id=user)
    talk = first["conversation_id"]
    stack.ask(drugs, "How should ibuprofen be stored?", user_id=user)
    stack.ask(drugs, "and its side effects?", user_id=user, conversation_id=talk)
    listed = stack.http.get(path, **mine).json()
    assert [one["title"] for one in listed] == [DOSE, "How should ibuprofen be stored?"]
    turns = stack.http.get(f"{path}/{talk}", **mine).json()["turns"]
    assert [one["question"] for one in turns] == [DOSE, "and its side effects?"]
    assert turns[0]["answer"] == first
    assert stack.http.get(f"{path}/{talk}").status_code == 404
    assert stack.http.delete(f"{path}/{talk}", **mine).status_code == 204
    assert len(stack.http.get(path, **mine).json()) == 1


def test_a_draft_that_ignores_the_profile_is_completed_and_scores_less(model_stack, model, user):
    name = medical(model_stack, *LEAFLETS)
    model_stack.ask(name, "I take warfarin.", user_id=user)
    dose = "The maximum dose of ibuprofen is 1,200 mg a day."
    warning = "Taking it with warfarin raises the risk of serious bleeding."
    model.script(dose, f"{dose} {warning}")
    fresh = {"user_id": user, "options": {"cache": False}}
    careless, careful = (model_stack.ask(name, DOSE, **fresh) for _ in range(2))
    assert all(
        "bleeding" in one["text"] and one["status"] == "answered" for one in (careless, careful)
    )
    assert (careless["parts"]["profile"], careful["parts"]["profile"]) == (0, 1)
    assert careless["score"] < careful["score"] and careless["usage"]["llm_calls"] == 1
    assert values(profile(model_stack, name, user)) == {"warfarin"}


def test_a_question_that_fails_still_gets_its_urgent_notice(stack, drugs):
    with stack.paused("retrieve"):
        job_id = stack.submit(drugs, "I have chest pain. What should I do?")
        detail = stack.http.delete(f"/v1/jobs/{job_id}").json()["error"]["detail"]
    notice = stack.ask(drugs, "I have chest pain. What should I do?")["urgent"][0]
    assert detail.startswith(notice)


def test_a_question_with_no_name_stays_on_a_topic_only_if_its_document_speaks_of_it(stack, drugs):
    for typed, follows in [("What about heartburn?", True), ("When does the clinic open?", False)]:
        talk = stack.ask(drugs, DOSE)["conversation_id"]
        assert bool(stack.ask(drugs, typed, conversation_id=talk)["resolved_question"]) == follows


def test_two_drugs_together_need_a_passage_on_both(stack, drugs):
    assert "bleeding" in stack.ask(drugs, "Can I take ibuprofen with warfarin?")["text"]
    assert stack.ask(drugs, "Can I take ibuprofen with sertraline?")["status"] == "no_answer"


def test_a_models_yes_does_not_go_out_beside_a_warning(model_stack, model, user):
    name = medical(model_stack, *LEAFLETS)
    model_stack.ask(name, "I take warfarin.", user_id=user)
    model.script(*["Yes, you can take ibuprofen for a headache."] * 3)
    text = model_stack.ask(name, MAY_I, user_id=user)["text"]
    assert "Yes" not in text and "bleeding" in text
