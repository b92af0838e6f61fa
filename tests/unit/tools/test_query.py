from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corrag.store.uploads import Uploads
from corrag_retrieve.tools.values import amount_of, date_key
from support.workbench import Workbench


def query(work, table, **arguments):
    found = work.call("query_data", table=table, **arguments)
    assert found.error is None
    return found


def results(found):
    return [step.result for one in found.findings for step in one.calculations]


def names(found):
    rows = [one for one in found.findings if one.text.startswith("For ")]
    return [one.cells[0].row_label for one in rows]


def column(work, *values, header="Amount"):
    lines = [f'item {chr(97 + at)},"{one}"' for at, one in enumerate(values)]
    return work.add("values.csv", "\n".join([f"Item,{header}", *lines]))


def test_a_row_becomes_a_sentence_that_traces_to_its_cells(work, brands):
    found = query(work, brands, select=["Sales"], where={"Brand": "beta", "Year": 2024})
    (finding,) = found.findings
    (cell,) = finding.cells
    assert finding.text == "For Beta, Year 2024, Sales is 1,500 (brands.csv)."
    assert (cell.document_id, cell.row, cell.column, cell.value) == ("brands.csv", 3, 3, "1,500")
    assert finding.citations[0].quote == "Beta | 2024 | 1 | 1,500"
    assert found.revision_ids == {int(brands[1:])}


def test_findings_are_in_the_language_of_the_question(work):
    table = work.add("순위.csv", "순위,브랜드,매출(억원)\n1,라네즈,120\n2,헤라,95\n3,이니스프리,2")
    work.question = "매출이 큰 브랜드는?"
    found = query(work, table, where=[{"column": "매출", "op": ">", "value": "100억"}])
    assert [one.text for one in found.findings] == [
        "라네즈의 매출(억원)은 120, 순위는 1입니다 (순위.csv)."
    ]


@pytest.mark.parametrize(
    ("values", "total"),
    [
        (["0.1", "0.2", "0.30"], "0.6"),
        (["1,234", "(5)", "-", "", "n/a"], "1229"),
        (["12%", "7.5%"], "19.5"),
        (["₩3억", "₩5,000만", "1억 2천만원"], "470000000"),
        (["$1.2M", "$300k", "$5"], "1500005"),
        (["500 mg", "250 mg", "2 g"], "2750"),
        (["1.234,5", "0,5", "10,25"], "1245.25"),
        (["5", "6", "7", "<5", "3~5"], "18"),
        (["12345678901234567890.01", "0.02"], "12345678901234567890.03"),
    ],
)
def test_numbers_are_read_as_people_write_them(work, values, total):
    assert results(query(work, column(work, *values), select="sum(Amount)")) == [total]


def test_a_missing_value_is_no_zero(work):
    found = query(work, column(work, "10", "-", "20"), select=["avg(Amount)", "min(Amount)"])
    assert results(found) == ["15"]
    assert "the lowest Amount is 10 (item a)" in found.findings[0].text
    assert "left out: 1" in found.findings[0].text


@pytest.mark.parametrize(
    ("values", "cause"), [(["$5", "₩5"], "mixes units"), (["007", "120"], "holds text")]
)
def test_what_cannot_be_added_is_refused(work, values, cause):
    assert cause in work.call("query_data", table=column(work, *values), select="sum(Amount)").error


def test_a_currency_column_keeps_amounts_apart(work):
    table = work.add("pay.csv", "Payee,Currency,Amount\nAnn,USD,5\nBo,KRW,900\nCy,USD,7")
    assert "KRW, USD" in work.call("query_data", table=table, select="sum(Amount)").error
    found = query(work, table, select="sum(Amount)", group_by="Currency")
    assert "is 12 USD" in found.findings[0].text


@pytest.mark.parametrize(
    "days",
    [
        ["2024-10-01", "2024.9.30", "2023년 12월 1일"],
        ["1 October 2024", "Sep 30, 2024", "1-Dec-2023"],
        ["01/10/2024", "30/09/2024", "01/12/2023"],
        ["10/1/2024", "9/30/2024", "12/1/2023"],
        ["Q4 2024", "2024년 3분기", "2023 Q4"],
    ],
)
def test_dates_sort_and_filter_as_dates(work, days):
    table = column(work, *days, header="Due")
    assert names(query(work, table, order_by="Due")) == ["item c", "item b", "item a"]
    assert names(query(work, table, where="Due <= 2024-Q3")) == ["item b", "item c"]


def test_dates_that_read_both_ways_are_not_guessed_at(work):
    table = column(work, "03/04/2024", "01/05/2024", "01/05/2023", header="Due")
    assert "day first" in work.call("query_data", table=table, order_by="Due").error
    assert results(query(work, table, group_by="year(Due)")) == ["2", "1"]


@pytest.mark.parametrize(
    "text",
    [
        "Shop,Sales\nAnn,10\nBo,25\nTotal,35",
        "Shop,Sales\nAnn,10\nBo,25\n,35",
        "Shop,Sales\nAll shops,35\nAnn,10\nBo,25",
        "Shop,Sales\nAnn,10\nBo,18\nTotal Wine,7",
        "Shop,Sales\nAnn,10\nBo,25\nAverage,17.5",
        "Shop,Grade,Sales\nAnn,Average,10\nBo,Good,25",
        "Shop,Year,Sales\nAnn,2023,10\nAnn,2024,25\nAnn,Total,35",
        "Area,Shop,Sales\nEast,Ann,10\nEast,Bo,5\nEast total,,15\nWest,Cy,20\nGrand Total,,35",
        "지역,매장,Sales\n서울,강남,10\n,종로,5\n,소 계,15\n부산,서면,20\n,소 계,20\n합 계,,35",
    ],
)
def test_totals_are_not_counted_twice(work, text):
    assert results(query(work, work.add("shops.csv", text), select="sum(Sales)")) == ["35"]


def test_a_total_is_given_when_it_is_asked_for_and_never_leads(work, brands):
    assert "4,600" in query(work, brands, where={"Brand": "total"}).findings[0].text
    found = query(work, brands, order_by="Sales desc", limit=1)
    assert found.findings[-1].text.startswith("Beta, Year 2024 has the highest")


def test_a_tie_has_no_leader(work):
    found = query(work, column(work, "5", "5", "1"), order_by="-Amount", limit=1)
    assert len(found.findings) == 1
    assert "2 rows tie" in found.note


def test_a_merged_figure_is_summed_once(work):
    rows = "<tr><td>A<td rowspan=2>10<tr><td>B<tr><td>C<td>10"
    table = work.add("fees.html", f"<table><tr><th>Team<th>Fee{rows}</table>")
    assert results(query(work, table, select="sum(Fee)")) == ["20"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"where": [{"column": "Year", "op": ">", "value": ["2022"]}], "select": ["sum(Sales)"]},
        {"Filter": {"field": "year", "operator": "gte", "value": 2023}, "columns": "SUM(sales)"},
        {"where": '[{"column": "Year", "value": 2024}]', "select": '["sum(Sales) as s"]'},
        {"where": "Year in (2024, 2025) AND Brand != 'A and B'", "select": "total(Sales)"},
        {"where": {"Year": {"between": [2023, 2025]}}, "select": {"sum": "Sales"}},
        {"where": {"Year": {"$gt": 2022}}, "aggregate": [{"func": "sum", "column": "Sales"}]},
        {"where": {"Year": 2024}, "select": {"Sales": "sum"}, "join": None, "limit": "5"},
    ],
)
def test_arguments_are_read_as_models_write_them(work, brands, arguments):
    assert results(query(work, brands, **arguments)) == ["2500"]


def test_errors_say_what_there_is(work, brands):
    def error(**arguments):
        return work.call("query_data", **{"table": brands} | arguments).error

    assert "Brand, Year, Rank, Sales" in error(select="Revenue")
    assert f"{brands} (brands.csv)" in error(table="revenue")
    assert "no argument 'sql'" in error(sql="SELECT 1")
    assert "cannot be compared" in error(where="Sales > many")
    assert "holds: Alpha" in query(work, brands, where={"Brand": "Alpah"}).note


def test_a_value_that_no_cell_holds_stays_out_of_the_finding(work, brands):
    found = query(work, brands, select="sum(Sales)", where={"Brand": ["Beta", "Omega"]})
    assert found.findings[0].text == "The total Sales is 2,400 (brands.csv; where Brand is Beta)."


def test_groups_are_filtered_by_their_aggregates(work, brands):
    found = query(work, brands, select="Brand, sum(Sales)", having="sum(Sales) > 2,200")
    assert results(found) == ["2400"]


def test_a_join_traces_to_both_tables(work, brands):
    work.add("owners.csv", "Name,Owner,Margin\nALPHA,Acme,0.25\nbe ta,Bolt,0.105")
    join = {"table": "owners", "on": "Name = Brand"}
    found = query(work, brands, join=join, select="sum(Sales*Margin)", group_by="Owner")
    assert results(found) == ["550", "252"]
    assert {one.document_id for one in found.findings[0].cells} == {"brands.csv", "owners.csv"}
    assert "twice" in work.call("query_data", table=brands, join=join, select="sum(Margin)").error


def test_a_join_that_explodes_is_refused(work):
    table = work.add("many.csv", "Kind,Size\n" + "same,1\n" * 2_000)
    found = work.call("query_data", table=table, join={"table": table, "on": "Kind"})
    assert "4,000,000 rows" in found.error


def test_a_table_out_of_scope_is_like_one_that_does_not_exist(work, brands, records):
    other = Workbench(records, "another tenant").add("theirs.csv", "Brand,Secret\nAlpha,1\nBeta,2")
    filtered = work.add("drafts.csv", "Brand,Secret\nAlpha,1\nBeta,2", stage="draft")
    own = work.add("final.csv", "Brand,Size\nAlpha,1\nBeta,2", stage="final")
    removed = work.add("gone.csv", "Brand,Secret\nAlpha,1\nBeta,2", stage="final")
    query(work, filtered), query(work, removed)  # now in the cache
    Uploads(records).remove(work.collection, "gone.csv", 60)
    work.filter = {"stage": "final"}
    for name in (other, filtered, removed, "theirs.csv", "drafts.csv", "t999999"):
        expected = f"There is no table {name!r}. Tables: {own} (final.csv)."
        assert work.call("query_data", table=name).error == expected
        joined = work.call("query_data", table=own, join={"table": name, "on": "Brand"})
        assert joined.error == expected
    assert "Secret" not in work.toolbox.catalog(work.bench())


def test_a_tables_notes_come_with_its_figures(work):
    table = work.add(
        "fees.md", "| Plan | Fee |\n|-|-|\n| A | 5 |\n| B | 7 |\n\nNote: Fees exclude VAT."
    )
    assert "exclude VAT" in query(work, table, select="sum(Fee)").findings[-1].text


@settings(max_examples=15, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.decimals(-(10**12), 10**12, places=3), min_size=2, max_size=25))
def test_sums_are_exact(work, values):
    shown = [f"({-one:,f})" if one < 0 else f"{abs(one):,f}" for one in values]
    (total,) = results(query(work, column(work, *shown), select="sum(Amount)"))
    assert Decimal(total) == sum(values)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("0123456789,.-/()%$₩억만년월일 QeEkg:", max_size=14))
def test_any_cell_is_read_or_left_alone(text):
    amount, key = amount_of(text), date_key(text)
    assert amount is None or amount.value.is_finite()
    assert key is None or date_key(key) == key
