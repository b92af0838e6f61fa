"""The arguments of `query_data`, in each of the ways that models write them."""

import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from corrag.table_notes import squeezed

Op = Literal["=", "!=", ">", ">=", "<", "<=", "contains"]

AGGREGATES = ("sum", "avg", "min", "max", "median", "count", "count_distinct")

_OPS = {
    spelling: spellings.split()[0]
    for spellings in (
        "= == eq equals equal is in",
        "!= <> ne neq notequals isnot notin",
        "> gt greaterthan after",
        ">= gte ge",
        "< lt lessthan before",
        "<= lte le",
        "contains like ilike includes",
    )
    for spelling in spellings.split()
}
_COMPARISON = re.compile(
    r"(.+?) ?(==|!=|<>|>=|<=|=|>|<| not in | in | i?like | contains ) ?(.+)", re.I
)
_KEYS = {"field": "column", "col": "column", "name": "column", "operator": "op", "values": "value"}
_LONGEST_CLAUSE = 1_000


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()


class Condition(BaseModel):
    model_config = ConfigDict(extra="forbid")

    column: str
    op: Op = "="
    value: list[str] = Field([""], min_length=1, max_length=200, description="Any of these.")


def _conditions(given: Any) -> Any:
    """Also `{"Year": 2024}`, `{"Year": {">": 2020}}` and `"Year > 2020 and Brand = 'A'"`."""
    return [one for item in given for one in _read(item)] if isinstance(given, list) else given


def _read(item: Any) -> list[Any]:
    if isinstance(item, str):
        return _clauses(item)
    if not isinstance(item, dict):
        return [item]
    keyed = {_KEYS.get(key, key): one for key, one in item.items()}
    if "column" in keyed and keyed.keys() & {"op", "value"}:
        rest = {key: one for key, one in keyed.items() if key not in Condition.model_fields}
        made = _made(keyed["column"], keyed.get("op", "="), keyed.get("value"))
        return [one | rest for one in made]
    return [
        made
        for column, test in item.items()
        for op, value in (test.items() if isinstance(test, dict) else [("=", test)])
        for made in _made(column, op, value)
    ]


def _made(column: Any, op: Any, value: Any) -> list[dict[str, Any]]:
    op = squeezed(_text(op)) or _text(op)
    values = list(map(_text, value if isinstance(value, list) else [value]))
    if op == "between" and len(values) == 2:
        return _made(column, ">=", values[0]) + _made(column, "<=", values[1])
    values = [one.strip("%") for one in values] if op.endswith("like") else values
    return [{"column": column, "op": _OPS.get(op, op), "value": values}]


def _clauses(text: str) -> list[Any]:
    found = []
    for clause in re.split(r"(?i) and (?=(?:[^']*'[^']*')*[^']*$)", text[:_LONGEST_CLAUSE]):
        match = _COMPARISON.fullmatch(clause.strip())
        if not match or len(text) > _LONGEST_CLAUSE or re.search(r"(?i) or .*[=<>]", clause):
            raise ValueError('write each condition as {"column", "op", "value"}')
        listed = match[2].lower().endswith(" in ")
        values = (
            re.findall(r"'[^']*'|\"[^\"]*\"|[^,()\s][^,()]*", match[3]) if listed else [match[3]]
        )
        found += _made(match[1], match[2], [one.strip("'\" ") for one in values])
    return found


def _term(item: Any) -> Any:
    """Also `{"function": "sum", "column": "Sales"}` and `{"column": "Sales", "desc": true}`."""
    if not isinstance(item, dict):
        return item
    keyed = {_KEYS.get(key, key): one for key, one in item.items()}
    if len(keyed) == 1 and "column" not in keyed:
        ((name, word),) = item.items()
        ordered = _text(word).lower() in ("asc", "desc", "ascending", "descending")
        name, word = (word, name) if name.lower() in AGGREGATES and not ordered else (name, word)
        keyed = {"column": name, "order" if ordered else "function": word}
    name = keyed.get("column", "*")
    function = next(filter(None, map(keyed.get, ("function", "func", "fn", "agg", "op"))), "")
    order = keyed.get("direction") or keyed.get("order") or ""
    order = "desc" if keyed.get("desc") or keyed.get("descending") else order
    return f"{f'{function}({name})' if function else name} {order}".strip()


Where = Annotated[list[Condition], BeforeValidator(_conditions), Field(max_length=20)]
Terms = Annotated[
    list[Annotated[str, BeforeValidator(_term), Field(max_length=300)]], Field(max_length=30)
]
TABLE_ALIASES = dict.fromkeys(["table_id", "table_name", "handle"], "table") | dict.fromkeys(
    ["filter", "filters", "conditions", "having"], "where"
)


class Join(BaseModel):
    model_config = ConfigDict(extra="forbid")

    table: str
    on: Terms = Field(min_length=1, description='A shared column, or "this = that".')

    @model_validator(mode="before")
    @classmethod
    def _sides(cls, given: Any) -> Any:
        if isinstance(given, dict) and {"left_on", "right_on"} <= given.keys():
            given = dict(given)
            given["on"] = [f"{given.pop('left_on')} = {given.pop('right_on')}"]
        return given


class Query(BaseModel):
    aliases: ClassVar = (
        TABLE_ALIASES
        | dict.fromkeys(["columns", "aggregate", "aggregates", "aggregations"], "select")
        | dict.fromkeys(["sort", "sort_by", "order"], "order_by")
        | {"group": "group_by", "top": "limit", "from": "table"}
    )

    table: str = ""
    select: Terms = Field(
        [], description="Columns, or sum|avg|min|max|median|count|count_distinct(column), sum(a*b)."
    )
    where: Where = []
    group_by: Terms = Field([], description="Columns, or year|quarter|month(column).")
    order_by: Terms = Field([], description='Like "Sales desc".')
    join: Join | None = None
    limit: int = Field(20, ge=1)
