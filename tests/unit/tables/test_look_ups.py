import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag.messages import Evidence
from support.memory_shelf import MemoryShelf


def values(answer, status="answered"):
    assert answer.status == status
    return [cell.value for cell in answer.cells]


def passage(text, score=0.9):
    return Evidence(passage_id=1, revision_id=1, document_id="memo", text=text, score=score)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("철판 아크용접 V형 두께 3mm 하향 용접공", ["0.030"]),
        ("V형 용접에서 3㎜ 철판을 하향으로 할 때 소요전력이 얼마인가요?", ["0.60"]),
        ("V형 3~6mm 하향 용접공", ["0.030", "0.034", "0.045"]),
        ("V형 두께 4mm 용접공", ["0.034", "0.052"]),
        ("제주도로 출장 가는데 일비가 얼마나 나오나요?", ["30,000"]),
        ("용접공 노임단가 알려줘", ["250,001"]),
        ("What is the code of Widget A?", ["007"]),
        ("how much does a gasket cost", ["$0.35"]),
        ("Which product has code 007?", ["Widget A"]),
        ("Tell me about Widget B", ["012", "Hardware", "$8.00", "75"]),
        ("Compare the prices of Widget A and Widget B", ["$12.50", "$8.00"]),
        ("Which products have a price over $10?", ["Widget A", "Torque wrench"]),
        ("How much is domestic shipping for a 3 kg parcel?", ["$8.50"]),
        ("international shipping rate for 5 kg", ["$29.00"]),
        ("How heavy is the X200 pump?", ["12.5 kg"]),
        ("Who is the CFO?", ["Ana Ruiz"]),
        ("What does Mina Park earn?", ["70,000"]),
        ("What is the maximum daily dose of ibuprofen?", ["1200 mg"]),
    ],
)
def test_a_question_gets_its_cells(ask, shelf, question, expected):
    answer = ask(question)
    assert values(answer) == expected
    assert answer.score >= 0.5
    for cited in answer.citations:
        assert cited.quote in shelf.documents[cited.document_id].text
    first, table = answer.cells[0], answer.tables[0]
    assert table.rows[first.row][first.column] == first.value


def test_two_tables_are_compared_by_their_titles(ask):
    answer = ask("아크용접 V형과 U형 두께 12mm 소요전력 비교")
    assert sorted(values(answer)) == ["10.0", "7", "9.00"]


def test_a_figure_comes_with_its_unit_basis_and_notes(ask):
    text = ask("철판 아크용접 V형 두께 3mm 하향 용접공").text
    assert "0.030 인 (m당)" in text
    assert "공구손료는 따로 계상한다" in text


def test_a_footnote_comes_only_with_its_own_row(ask):
    assert "Leeds" in ask("net income in 2023").text
    assert "Leeds" not in ask("service revenue in 2023").text


@pytest.mark.parametrize(
    ("question", "nearest"),
    [
        ("V형 두께 5mm 하향 용접공", "두께(mm) 4; 두께(mm) 6"),
        ("V형 두께 3cm 하향 용접공", "두께(mm) 3"),
        ("V형 두께 3mm 상향 용접공", "하향"),
        ("대전 숙박비는 얼마야?", "서울"),
        ("철근공 노임 얼마야", "용접공"),
        ("볼트 M12 단가는?", "M10"),
        ("What is the weight of the X300 pump?", "X200"),
        ("price of Widget Z", "Widget A; Widget B"),
        ("price of Widget A Pro", "Widget A"),
        ("What is the weight of Widget A?", "Unit price"),
        ("What is the salary of a junior engineer?", "Senior engineer"),
        ("What was net income in 2021?", "2022"),
        ("domestic shipping for 25 kg", "up to 20"),
    ],
)
def test_what_the_table_lacks_gets_no_neighbours_value(ask, question, nearest):
    answer = ask(question)
    assert (answer.status, answer.cells) == ("no_answer", [])
    assert nearest in answer.text
    assert answer.tables


def test_a_table_on_adults_is_no_answer_about_a_child(ask):
    answer = ask("What is the maximum daily dose of ibuprofen for a child?")
    assert (answer.status, answer.cells, answer.tables) == ("no_answer", [], [])


@pytest.mark.parametrize(
    "question",
    [
        "Why did revenue grow?",
        "Why did service revenue increase from 2023 to 2024?",
        "Which hospitals renewed their contracts?",
        "What is ibuprofen?",
        "What was Globex's net income in 2023?",
        "V형 용접의 작업효율은?",
    ],
)
def test_other_questions_are_left_to_the_prose(ask, question):
    assert ask(question, prose=[passage("Something that answers it.")]) is None


def test_two_tables_that_disagree_are_both_shown(ask):
    shelf = MemoryShelf()
    shelf.add("sales.csv", "Item,Price\nKettle,$30\nToaster,$45\n")
    shelf.add("web.csv", "Item,Price\nKettle,$34\nToaster,$45.00\n")
    answer = ask("What is the price of the kettle?", on=shelf)
    assert sorted(values(answer, "partial")) == ["$30", "$34"]
    assert answer.reason == "The sources give different values."
    assert {cited.document_id for cited in answer.citations} == {"sales.csv", "web.csv"}
    assert "different values" in answer.text
    assert not ask("What is the price of the toaster?", on=shelf).notices


@pytest.mark.parametrize(
    ("question", "sentence", "disagrees"),
    [
        ("What is the price of a gasket?", "The price of a gasket is $0.40.", True),
        ("What is the price of a gasket?", "A gasket now costs $0.40.", True),
        ("What is the price of a gasket?", "The price of a gasket is $0.35.", False),
        ("What is the price of a gasket?", "The price of a washer is $0.40.", False),
        ("service revenue in 2024", "Service revenue was $0.2 billion in 2024.", False),
        ("service revenue in 2024", "Service revenue rose by 67% in 2024.", False),
        ("부산 숙박비는?", "부산의 숙박비는 85,000원이다.", True),
        ("부산 숙박비는?", "부산의 숙박비는 8만 원이다.", False),
    ],
)
def test_prose_that_disagrees_is_shown_too(ask, question, sentence, disagrees):
    answer = ask(question, prose=[passage(sentence)])
    assert len(values(answer, "partial" if disagrees else "answered")) == 1
    assert bool(answer.reason) == disagrees
    assert (sentence in answer.text) == disagrees
    assert ("memo" in {cited.document_id for cited in answer.citations}) == disagrees


def test_one_question_back_leads_straight_to_figures(ask, shelf):
    question = "철판 아크용접 품셈 알려줘"
    asked = ask(question)
    assert asked.status == "clarify"
    *each, everything = asked.choices
    for choice, source in zip(each, shelf.documents["welding.html"].tables, strict=True):
        for reply in (choice.id, choice.label):
            assert [table.rows for table in ask(question, reply).tables] == [source.rows]
    assert [table.title for table in ask(question, "U형").tables] == ["2. 아크용접(U형)"]
    for reply in (everything.id, everything.label, "없는 선택"):
        assert len(ask(question, reply).tables) == 4


def test_a_long_table_is_searched_summed_and_paged(ask):
    rows = (f"P-{at},{'North' if at % 2 else 'South'},{at}.50" for at in range(1, 3001))
    shelf = MemoryShelf()
    shelf.add("parts.csv", "\n".join(["Part,Depot,Price", *rows]))
    answer = ask("price of part P-2345", on=shelf)
    assert values(answer) == ["2345.50"]
    assert (answer.tables[0].offset, answer.tables[0].total_rows) == (2000, 3000)
    assert ask("price of part P-3456", on=shelf).status == "no_answer"
    total = ask("What is the total price in the North depot?", on=shelf)
    assert total.calculations[0].result == "2250750"
    assert ask("Which part has the highest price?", on=shelf).cells[0].value == "P-3000"


WORDS = """V형 3mm 12m 0 0% 40% 하향 용접공 노무비 효율 차이 합계 평균 price total
    of and to Widget A
    2022 2024 revenue ratio change highest 3~6 over 1e9 ( | ?
    99999999999999999999999999999999"""


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=9).map(" ".join))
def test_any_cell_of_any_answer_is_the_sources_own(ask, shelf, question):
    answer = ask(question)
    for cell in answer.cells if answer else ():
        [table] = [t for t in shelf.documents[cell.document_id].tables if t.id == cell.table_id]
        assert table.rows[cell.row][cell.column] == cell.value


def test_a_column_is_named_by_a_word_that_the_files_name_has_too(ask):
    shelf = MemoryShelf()
    shelf.add("prices.csv", "Product,Price (KRW),Stock\nOolong,4200,12\nSencha,3800,7")
    assert [one.value for one in ask("What is the price of Oolong?", on=shelf).cells] == ["4200"]


def test_rows_of_several_years_come_latest_first_and_stand_for_no_other_year(ask):
    shelf = MemoryShelf()
    shelf.add("ranks.csv", "Brand,Year,Rank\nAcme,2023,5\nAcme,2024,2\nBolt,2024,1")
    assert [one.value for one in ask("What is Acme's rank?", on=shelf).cells] == ["2", "5"]
    assert [one.value for one in ask("What was Acme's rank in 2023?", on=shelf).cells] == ["5"]
    absent = ask("What was Acme's rank in 2019?", on=shelf)
    assert absent is None or absent.status == "no_answer"
