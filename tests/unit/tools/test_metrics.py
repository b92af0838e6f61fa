import pytest

from corrag.messages import Evidence
from corrag.messages.tools import Observation

PASSAGE = (
    "Acme sold 1.2 million units in 2020. It sold 1,500,000 units in 2024. "
    "Its margin is 12%. Bolt's margin is 9%. A dose is 500 mg. The limit is 2 g. A box costs $40."
)


def results(work, **arguments):
    found = work.call("calculate_metrics", **arguments)
    assert found.error is None
    return [[step.result for step in one.calculations] for one in found.findings]


@pytest.fixture
def informed(work):
    passage = Evidence(passage_id=1, revision_id=7, document_id="acme.md", text=PASSAGE, score=1)
    work.earlier = [Observation(evidence=[passage])]
    work.question = "What do 3 boxes cost?"
    return work


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("(1,500,000 - 1200000) / 1200000 * 100", "25"),
        ("1500000 − 1.2", "300000"),
        ("(1.5 million / 1.2 million) ^ (1 / 4) - 1", "0.05737"),
        ("((1.5 million / 1.2 million) ^ (1 / 4) - 1) * 100", "5.7371"),
        ("100 * 1200000 / 1500000", "80"),
        ("40 * (100 - 12) / 100", "35.2"),
        ("$40 × 3 × (1 + 12%)", "134.4"),
        ("40 * 0.12", "4.8"),
        ("12% - 9%", "3"),
        ("(12 + 9) / 2", "10.5"),
        ("2 g / 500 mg", "4"),
        ("40 - (12 - 9) * -3", "49"),
    ],
)
def test_arithmetic_on_known_figures(informed, expression, result):
    assert results(informed, expression=expression) == [[result]]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("777 * 40", "777 is in no passage"),
        ("40 + 500", "cannot be added"),
        ("40", "Write the expression"),
        ("100 + 100", "100 is in no passage"),
        ("40 + 1", "1 is in no passage"),
        ("40 * 100", "100 is in no passage"),
        ("40 / 1 + 1", "1 is in no passage"),
        ("40 + 40 + 40 + 40", "three times at most"),
        ("40 / 3 + 1 + 1 + 1 + 1 + 1", "figures from the sources"),
        ("40 ^ 500", "exponent"),
        ("(1500000 ^ 40) ^ 40", "too large"),
        ("40 / (3 - 3)", "divides by zero"),
        ("abs(40) + 3", "Write the expression"),
        ("(" * 240 + "40" + ")" * 240, "Write the expression"),
    ],
)
def test_what_is_not_known_or_not_arithmetic_is_refused(informed, expression, cause):
    assert cause in informed.call("calculate_metrics", expression=expression).error


def test_inputs_are_named_by_their_source(informed):
    found = informed.call("calculate_metrics", expression="12% - 9%")
    (finding,) = found.findings
    assert finding.text == "12% − 9% = 3%p (12%: “Its margin is 12%”; 9%: “Bolt's margin is 9%”)."
    assert [one.quote for one in finding.citations] == [
        "Its margin is 12%.",
        "Bolt's margin is 9%.",
    ]
    assert found.revision_ids == {7}
    labelled = informed.call("calculate_metrics", metric="share", values=["Zed: 9", "12"])
    assert "without labels" in labelled.error


def test_a_filters_value_does_not_become_a_known_figure(work, brands):
    work.earlier = [work.call("query_data", table=brands, select="sum(Sales)", where="Sales > 777")]
    assert "777 is in no" in work.call("calculate_metrics", expression="777 + 900").error
    assert results(work, expression="900 / 4600 * 100")[0][0] == "19.5652"


def test_growth_of_known_figures(informed):
    found = results(informed, metric="CAGR", values=["1.2 million", 1500000], start=2020, end=2024)
    assert found == [["300000"], ["25"], ["5.7371"]]


def test_a_loss_keeps_its_sign_and_has_no_growth_rate(work):
    table = work.add("income.csv", "Line,2022,2024\nNet income,(20),61\nSales,100,150")
    work.earlier = [work.call("query_data", table=table)]
    assert results(work, metric="growth", values=[20, 61]) == [["81"]]
    wide = results(work, metric="growth", table=table, start="2022", end="2024")
    assert wide == [["50", "50", "22.4745"], ["81"]]


def test_share_counts_everyone_and_reports_those_named(work, brands):
    found = results(work, metric="share", table=brands, column="Sales", end=2024, of="ALPHA")
    assert found == [["40", "2500"]]


def test_growth_of_the_whole_comes_before_that_of_its_parts(work, brands):
    found = results(work, metric="growth", table=brands, column="Sales")
    assert [one[0] for one in found] == ["400", "600", "-200"]


@pytest.mark.parametrize("column", ["Rank", "Sales"])
def test_rank_change(work, brands, column):
    found = work.call("calculate_metrics", metric="rank change", table=brands, column=column)
    assert [one.text[:9] for one in found.findings] == ["For Beta,", "For Alpha"]
    assert "the rise in rank is 1" in found.findings[0].text
    assert "the fall in rank is 1" in found.findings[1].text


def test_concentration(work, brands):
    found = results(work, metric="hhi", table=brands, column="Sales", where={"Year": 2024}, top=1)
    assert [one[0] for one in found] == ["5200", "60"]


def test_percentages_that_are_not_the_whole_are_not_rescaled(work):
    table = work.add("shares.csv", "Brand,Share\nAlpha,30%\nBeta,20%")
    found = work.call("calculate_metrics", metric="share", table=table, column="Share")
    assert "come to 50%" in found.error


def test_ranks_are_never_added_up(work, brands):
    found = work.call("calculate_metrics", metric="share", table=brands, column="Rank")
    assert "cannot be added up" in found.error
