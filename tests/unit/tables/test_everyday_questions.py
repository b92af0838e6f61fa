"""Small tariffs, asked about as a customer would."""

import pytest

from corrag.messages import Evidence
from corrag_retrieve.tables.conditions import condition_of
from support.memory_shelf import MemoryShelf

FILES = {
    "rates.csv": "Zone,Weight (kg),Standard ($),Express ($)\nDomestic,0-2,4.50,9.00\n"
    "Domestic,2.1-5,7.20,14.10\nDomestic,5.1-10,11.00,21.50\nEurope,0-2,12.30,25.00\n"
    "Europe,2.1-5,18.40,36.60\nEurope,5.1-10,27.00,52.80\n",
    "spare_parts.csv": "Code,Part,Price (USD),Stock\n007,Hex bolt M6,0.030,1200\n"
    "008,Hex bolt M8,0.050,800\n012,Washer M6,0.010,5000\n015,Wing nut M8,0.120,0\n",
    "rooms.md": "# Harbour Hotel\n\n## Room rates 2026\n\n| Room | Weekday | Weekend | Sleeps |\n"
    "|---|---|---|---|\n| Single | $90 | $110 | 1 |\n| Double | $130 | $160 | 2 |\n"
    "| Suite | $240 | $300 | 4 |\n\nNote: In July and August, add 20% to all rates.\n",
    "gym.md": "# Gym prices\n\n| Plan | Monthly | Yearly |\n|---|---|---|\n| Basic | $20 | $200 |\n"
    "| Plus | $35* | $350 |\n\n\\* First three months only; then $45.\n",
    "report.md": "# Orchard report 2025\n\n| Crop | 2023 | 2024 |\n|---|---|---|\n"
    "| Apples | 310 | 340 |\n| Pears | 120 | 95 |\n",
    "pool.md": "# 수영장 이용 요금\n\n| 구분 | 1회 | 월 정기권 |\n|---|---|---|\n"
    "| 성인 | 5,000원 | 60,000원 |\n| 청소년(13~18세) | 3,500원 | 45,000원 |\n"
    "| 어린이(6~12세) | 2,500원 | 30,000원 |\n\n※ 주말에는 1회 요금에 1,000원을 더 받는다.\n",
    "paint.md": "# 수성 페인트 품셈\n\n(㎡당)\n\n| 바탕 | 도장공(인) | 보통인부(인) |\n"
    "|---|---|---|\n"
    "| 콘크리트 | 0.012 | 0.002 |\n| 석고보드 | 0.010 | 0.001 |\n\n"
    "[주] 천장은 품을 20% 가산한다.\n",
}
BEFORE = "before adjustment"


def shelf_of(**files):
    shelf = MemoryShelf()
    for name, text in files.items():
        shelf.add(f"{name}.md", text)
    return shelf


def passage(text):
    return Evidence(passage_id=1, revision_id=1, document_id="memo", text=text, score=0.9)


def values(answer):
    assert answer.status == "answered", answer.text
    return [cell.value for cell in answer.cells]


@pytest.fixture(scope="module")
def tariffs():
    shelf = MemoryShelf()
    for name, text in FILES.items():
        shelf.add(name, text, "Parcel rates" if name == "rates.csv" else "")
    return shelf


@pytest.mark.parametrize(
    ("title", "year", "answered"),
    [
        ("Room rates 2026", 2024, False),
        ("Room rates 2026", 2026, True),
        ("Room rates 2023-2026", 2024, True),
        ("Room rates 2023/24", 2024, True),
        ("Room rates from 2023", 2024, True),
        ("Room rates from 2023", 2022, False),
        ("Prices 2026\n\n## Room rates", 2024, False),
        ("Room rates", 2024, True),
    ],
)
def test_the_year_asked_is_compared_with_the_title(ask, title, year, answered):
    rows = "| Room | Weekday | Weekend |\n|---|---|---|\n| Single | $90 | $110 |\n"
    shelf = shelf_of(rooms=f"# {title}\n\n{rows}| Suite | $240 | $300 |\n")
    answer = ask(f"What was the weekday rate of a suite in {year}?", on=shelf)
    assert answer.status == ("answered" if answered else "no_answer")
    assert ("$240" in answer.text) == answered


def test_year_columns_count_for_more_than_the_year_of_their_report(ask, tariffs):
    assert values(ask("How many apples in 2023?", on=tariffs)) == ["310"]
    assert values(ask("Apples in 2024, in the 2025 report", on=tariffs)) == ["340"]
    answer = ask("How many apples in 2025?", on=tariffs)
    assert (answer.status, answer.cells) == ("no_answer", [])
    assert "2023; 2024" in answer.text


@pytest.mark.parametrize(
    ("question", "document"),
    [
        ("Show me the room rates", "rooms.md"),
        ("What are the room rates?", "rooms.md"),
        ("Room rates", "rooms.md"),
        ("Show me the parcel rates", "rates.csv"),
        ("What are the gym prices?", "gym.md"),
        ("수영장 요금 알려줘", "pool.md"),
    ],
)
def test_a_table_is_asked_for_by_its_title(ask, tariffs, question, document):
    answer = ask(question, prose=[passage("First three months only.")], on=tariffs)
    assert (answer.status, [one.document_id for one in answer.tables]) == ("answered", [document])
    assert "| --- |" in answer.text


def test_a_title_that_many_tables_share_gets_one_question_back(ask):
    table = "| Service | Car | Van |\n|---|---|---|\n| Wash | $20 | $45 |\n| Wax | $31 | $56 |\n"
    towns = ["Leeds", "York", "Bath", "Derby", "Hull", "Exeter", "Luton", "Dover"]
    shelf = shelf_of(**{town: f"# {town} branch price list\n\n{table}" for town in towns})
    asked = ask("Show me the price list", on=shelf)
    assert (asked.status, len(asked.choices)) == ("clarify", 9)
    [chosen] = ask("Show me the price list", choice="York", on=shelf).tables
    assert chosen.document_id == "York.md"


def test_a_topic_that_heads_a_table_is_left_to_the_prose_that_answers(ask):
    table = "| Goods | Days |\n|---|---|\n| Shoes | 30 |\n| Food | 2 |\n"
    shelf = shelf_of(returns=f"# Refund policy\n\n{table}")
    prose = [passage("Our policy is to refund unused goods.")]
    assert ask("What is the refund policy?", prose=prose, on=shelf) is None


@pytest.mark.parametrize(
    "question", ["수성 페인트 목재 도장공 품은?", "4살 아이 수영장 1회 요금은?"]
)
def test_a_reason_is_in_the_language_of_the_question(ask, tariffs, question):
    answer = ask(question, on=tariffs)
    assert (answer.status, answer.reason[-5:]) == ("no_answer", "없습니다.")


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("How much is a double room on a weekday in July?", "156"),
        ("How much is a double room on a weekday in August?", "156"),
        ("How much are 3 weekday nights in a double room?", "390"),
        ("How much is a double room for 3 weekday nights in July?", "468"),
        ("성인 3명 1회 요금은?", "15000"),
    ],
)
def test_counts_and_named_conditions_are_worked_in(ask, tariffs, question, result):
    assert ask(question, on=tariffs).calculations[0].result == result


def test_a_denied_condition_is_not_applied(ask, tariffs):
    answer = ask("How much is a double room on a weekday, not in July?", on=tariffs)
    assert answer is None or "156" not in answer.text


def test_a_fixed_surcharge_is_quoted_beside_the_figure(ask, tariffs):
    answer = ask("주말 성인 1회 요금은?", on=tariffs)
    assert values(answer) == ["5,000원"]
    assert BEFORE in answer.text
    assert "1,000원을 더 받는다" in answer.text


def test_a_period_that_was_not_multiplied_by_is_said(ask, tariffs):
    answer = ask("Gym prices: Basic plan monthly for 3 nights", on=tariffs)
    assert (answer.status, answer.calculations) == ("partial", [])
    assert "3 nights" in answer.reason


@pytest.mark.parametrize(
    ("note", "condition"),
    [
        ("Note: In July and August, add 20% to all rates.", "July and August"),
        ("Add 20% in July and August.", "in July and August"),
        ("[주] 천장은 품을 20% 가산한다.", "천장"),
        ("Manual: 20% (shop), 30% (site)", "Manual shop"),
    ],
)
def test_a_condition_is_read_without_the_rest_of_its_note(note, condition):
    start = note.index("20%")
    assert condition_of(note, start, start + 3) == condition


@pytest.mark.parametrize(
    ("question", "nearest"),
    [
        ("What is the price of a washer M8?", "Washer M6"),
        ("Express rate to Asia for 3 kg?", "Europe > 2.1-5"),
        ("How much is a junior suite on the weekend?", "Suite"),
        ("4살 아이 수영장 1회 요금은?", "어린이(6~12세)"),
    ],
)
def test_a_missing_row_gets_the_nearest_rows(ask, tariffs, question, nearest):
    answer = ask(question, on=tariffs)
    assert (answer.status, answer.cells) == ("no_answer", [])
    assert nearest in answer.text


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("8살 아이 수영장 1회 요금은?", "2,500원"),
        ("15살 아이 수영장 1회 요금은?", "3,500원"),
        ("Standard domestic rate for a 500 g parcel?", "4.50"),
        ("Standard domestic rate for a 2,500 g parcel?", "7.20"),
    ],
)
def test_an_age_or_a_weight_finds_its_range(ask, tariffs, question, value):
    assert values(ask(question, on=tariffs)) == [value]


def test_a_count_needs_no_noun_and_no_adjustment_of_prices(ask, tariffs):
    answer = ask("How many people does the suite sleep?", on=tariffs)
    assert values(answer) == ["4"]
    assert BEFORE not in answer.text


def test_rows_are_counted_and_added_up_by_a_column_that_they_share(ask):
    orders = MemoryShelf()
    orders.add("orders.csv", "Order,Region,Amount\nA1,West,1.50\nA2,East,7\nA3,West,2.25\n")
    for question, result in [
        ("How many orders are in the West region?", "2"),
        ("What is the total Amount of orders in the West region?", "3.75"),
    ]:
        assert [one.result for one in ask(question, on=orders).calculations] == [result]


def test_a_size_under_its_unit_names_a_row_and_multiplies_nothing(ask):
    welds = MemoryShelf()
    rows = "형식|두께(mm)|용접공(인)\n-|-|-\nV형|3|0.030\nV형|4|0.041\nU형|3|0.036"
    welds.add("weld.md", f"# 전기아크용접\n\n(m당)\n\n{rows}")
    answer = ask("V형 3mm 용접공 품은?", on=welds)
    assert (values(answer), answer.calculations) == (["0.030"], [])
    for question in ("V형 7mm 용접공 품은?", "V형 두께 7mm 용접공 품은?"):
        missing = ask(question, on=welds)
        assert missing is None or missing.status == "no_answer"


def test_a_rows_figure_is_not_that_of_its_owner(ask):
    brands = MemoryShelf()
    brands.add("brands.csv", "Brand,Revenue,Share (%)\nZelto,620,28\nMivex,260,12\n")
    assert values(ask("What is Mivex's revenue?", on=brands)) == ["260"]
    assert ask("What is the revenue of Mivex's owner?", on=brands) is None
    assert ask("What is the share of Zelto's competitors?", on=brands) is None
