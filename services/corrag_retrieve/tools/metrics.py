"""The `calculate_metrics` tool, on figures that are already known or on a table's column."""

from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, Field

from corrag.errors import InvalidInput
from corrag.messages.tools import Observation
from corrag.table_notes import squeezed
from corrag.text.phrases import Phrase
from corrag_retrieve.tools import formulas
from corrag_retrieve.tools.arithmetic import Working
from corrag_retrieve.tools.base import Bench, Tool
from corrag_retrieve.tools.premises import Premises
from corrag_retrieve.tools.request import TABLE_ALIASES, Where
from corrag_retrieve.tools.series import Series
from corrag_retrieve.tools.values import amount_of

_METRICS = {
    **dict.fromkeys(["cagr", "growthrate", "change", "percentchange"], "growth"),
    **dict.fromkeys(["hhi", "topn"], "concentration"),
    **dict.fromkeys(["rank", "ranking"], "rank_change"),
    **dict.fromkeys(["marketshare", "percentage"], "share"),
}
_FIGURES = Phrase("these figures", "이 수치")


def _metric(name: Any) -> Any:
    return _METRICS.get(squeezed(name), name) if isinstance(name, str) else name


class Metric(BaseModel):
    aliases: ClassVar = TABLE_ALIASES | {
        "operation": "metric",
        "formula": "expression",
        "group_by": "by",
        "from": "start",
        "to": "end",
        "n": "top",
    }

    metric: Annotated[
        Literal["arithmetic", "share", "growth", "rank_change", "concentration"],
        BeforeValidator(_metric),
    ] = "arithmetic"
    expression: str = Field("", max_length=500, description="Of figures already seen: (9-7)/7.")
    values: list[str] = Field(
        [], max_length=30, description="Figures already seen: part, whole; or old, new."
    )
    table: str = ""
    column: str = Field("", description="The figures.")
    by: str = Field("", description="The column that names who is compared.")
    of: list[str] = Field([], max_length=20, description="Whom to report; all are counted.")
    where: Where = []
    period: str = Field("", description="The column of years or dates.")
    start: str = Field("", description="A period; with no period column, the earlier column.")
    end: str = ""
    top: int = Field(3, ge=1, le=20)


class MetricsTool(Tool[Metric]):
    name = "calculate_metrics"
    description = (
        "Exact arithmetic, share, growth (with CAGR), rank change or concentration (HHI, top n), "
        "from figures already seen or straight from a table."
    )
    arguments = Metric

    def run(self, arguments: Metric, bench: Bench) -> Observation:
        if arguments.expression:
            working = Working(Premises(bench))
            formula, result = working.evaluate(arguments.expression)
            return working.observation([("", formula, result.value, result.unit)])
        if arguments.metric == "arithmetic":
            raise InvalidInput(
                "Give an expression, or another metric. To sum a column, use query_data."
            )
        if arguments.values:
            return _of_values(arguments, bench)
        series = Series(
            bench,
            **arguments.model_dump(
                include={"table", "column", "by", "of", "period", "start", "end"}
            ),
            where=arguments.where,
        )
        if arguments.metric == "concentration":
            return series.concentration(arguments.top)
        return {"share": series.share, "growth": series.growth, "rank_change": series.rank_change}[
            arguments.metric
        ]()


def _of_values(arguments: Metric, bench: Bench) -> Observation:
    premises = Premises(bench)
    working = Working(premises)
    amounts = [working.take(_number(one)) for one in arguments.values]
    values, units = [one.value for one in amounts], {one.unit for one in amounts}
    if len(units - {""}) > 1:
        raise InvalidInput(f"The values are in different units: {', '.join(sorted(units - {''}))}.")
    if arguments.metric == "concentration" and min(values) >= 0 < sum(values):
        whole = sum(values, Decimal(0))
        results = formulas.concentration(sorted(values, reverse=True), whole, arguments.top)
    elif arguments.metric == "share" and len(values) == 2 and 0 <= values[0] <= values[1] > 0:
        results = [formulas.share(*values)]
    elif arguments.metric == "growth" and len(values) == 2:
        years = [
            premises.require(_number(one)).amount.value
            for one in (arguments.start, arguments.end)
            if one
        ]
        span = int(years[1] - years[0]) if len(years) == 2 else 0
        results = formulas.growth(values[0], values[1], span, units == {"%"})
    else:
        raise InvalidInput(
            "share takes values [part, whole], growth [old, new], and concentration every part. "
            "rank_change takes a table."
        )
    words = {"name": _FIGURES.to(bench.question), "count": min(arguments.top, len(values))}
    return working.observation(
        [(f"{one.name.to(bench.question, **words)}: ", *one[1:]) for one in results]
    )


def _number(text: str) -> Decimal:
    if (amount := amount_of(text.strip())) is None:
        raise InvalidInput(f"{text!r} is not one number. Give figures without labels.")
    return amount.value
