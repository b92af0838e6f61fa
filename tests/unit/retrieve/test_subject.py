import pytest

from corrag.text.language import language_of
from corrag.text.sentences import sentences
from corrag_retrieve.fit.disputes import mark_disputes
from corrag_retrieve.fit.subject import uncovered
from corrag_retrieve.fit.wording import Setting, Wording
from corrag_retrieve.question import read_question
from support.rounds import evidence

DOSE = "The maximum dose is 2,550 mg a day."
MAXIMUM = "What is the maximum dose of {}?"


@pytest.fixture
def check(analyzer):
    def last_sentence(question, text, headings="", opening=""):
        setting = Setting(
            sentences=[Wording(one, analyzer) for one in sentences(text)],
            headings=[Wording(one, analyzer) for one in reversed(headings.split(" > "))],
            opening=Wording(opening, analyzer),
            nearby_text="",
            nearby_keys=set(),
            language=language_of(text),
        )
        return uncovered(read_question(question, analyzer)[0], setting, len(setting.sentences) - 1)

    return last_sentence


@pytest.mark.parametrize(
    ("text", "headings", "opening", "fits"),
    [
        (DOSE, "Metformin > Adults", "", True),
        (DOSE, "Metformin > Posology", "", True),
        (f"Metformin is taken with meals. {DOSE}", "", "", True),
        (DOSE, "Leaflet > Adults", "Metformin lowers blood sugar.", True),
        (DOSE, "Glipizide", "", False),
        (DOSE, "Leaflet > Glipizide", "Metformin and glipizide lower blood sugar.", False),
        (f"Metformin comes first. Glipizide is added later. {DOSE}", "", "", False),
        ("The maximum dose of glipizide is 40 mg a day.", "Metformin", "", False),
    ],
)
def test_a_figure_belongs_to_the_nearest_subject(check, text, headings, opening, fits):
    assert check(MAXIMUM.format("metformin"), text, headings, opening) == (
        None if fits else "metformin"
    )


@pytest.mark.parametrize(
    ("question", "text", "missing"),
    [
        (MAXIMUM.format("metformin in liver disease"), DOSE, "liver"),
        (MAXIMUM.format("insulin"), DOSE, "insulin"),
        ("What's the highest daily dosage of metformin for adult patients?", DOSE, None),
        ("How much does metformin cost?", DOSE, "cost"),
        ("What are the side effects of ibuprofen?", "The side effects are mild.", "ibuprofen"),
        ("Does glipizide cause nausea?", "It causes nausea.", "glipizide"),
        (
            "How often is the gearbox oil changed?",
            "Change the bearing oil every 20 hours.",
            "gearbox",
        ),
        ("What were sales in Sweden?", "Sales in Norway were 412 million.", "Sweden"),
        ("What were sales in 2019?", "Sales in 2025 were 412 million.", "2019"),
        ("How many sick days do staff get?", "Staff get 25 days of holiday.", "sick"),
        (
            "How long does shipping take?",
            "Shipping is free. The warranty lasts 2 years.",
            "shipping",
        ),
        ("출장 식비는 얼마인가요?", "출장 숙박비는 8만 원이다.", "식비"),
        ("메트포르민의 최대 용량은?", DOSE, None),
        ("아스피린의 최대 용량은?", DOSE, "아스피린"),
        ("인슐린의 최대 용량은?", "최대 용량은 하루 10mg이다.", "인슐린"),
        (MAXIMUM.format("insulin"), "성인은 하루 한 번 10mg을 복용합니다.", "insulin"),
        (
            "해외 출장 숙박비 한도는?",
            "국내 출장 숙박비는 9만 원이다. 단, 서울은 12만 원이다.",
            "해외",
        ),
    ],
)
def test_what_a_sentence_must_cover(check, question, text, missing):
    assert check(question, text, "Metformin") == missing


@pytest.mark.parametrize(
    ("text", "section", "disputed"),
    [
        ("The maximum dose is 2,000 mg a day.", [], True),
        ("The maximum dose is 2.55 g a day.", [], False),
        ("The maximum dose is 2,000 mg a day.", ["Children"], False),
        ("The starting dose is 500 mg a day.", [], False),
    ],
)
def test_disputes(analyzer, text, section, disputed):
    part = read_question(MAXIMUM.format("metformin"), analyzer)[0]
    rated = [evidence(DOSE), evidence(text, passage_id=2, section=section)]
    assert [item.disputed for item in mark_disputes(part, rated, analyzer)] == [disputed] * 2


def test_how_much_of_one_thing_is_not_answered_with_another(check):
    imported = "Norway imported 86,000 tonnes of coffee in 2023."
    assert check("How much tea did Norway import in 2023?", imported) == "tea"
    assert check("How much coffee did Norway import in 2023?", imported) is None
    rose = "Coffee prices in Norway rose by 14%."
    assert check("By how much did coffee prices in Norway rise?", rose) is None
