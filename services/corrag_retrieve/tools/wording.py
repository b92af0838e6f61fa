"""Puts the tools' results into sentences, in the language of the question."""

from collections.abc import Sequence

from corrag import schemas
from corrag.messages.tools import Finding, Observation
from corrag.table_views import public_table, row_line
from corrag.text.language import language_of
from corrag.text.phrases import Phrase
from corrag_retrieve.tables.naming import citation, row_citation, source_name
from corrag_retrieve.tools.arguments import clipped
from corrag_retrieve.tools.measures import Figure, Term
from corrag_retrieve.tools.request import Condition
from corrag_retrieve.tools.rows import Rows
from corrag_retrieve.tools.source import Column

ROWS_ATTACHED = 100
_ROWS_CITED = 3
_NOTES_QUOTED = 4

MEASURES = {
    "": Phrase("{name}", "{name}"),
    "sum": Phrase("the total {name}", "{name} 합계"),
    "avg": Phrase("the average {name}", "{name} 평균"),
    "median": Phrase("the median {name}", "{name} 중앙값"),
    "min": Phrase("the lowest {name}", "{name} 최솟값"),
    "max": Phrase("the highest {name}", "{name} 최댓값"),
    "count": Phrase("the number of {name} values", "{name} 값의 개수"),
    "count_distinct": Phrase("the number of different {name} values", "서로 다른 {name}의 개수"),
    "rows": Phrase("the number of rows", "행 수"),
}
_OPS = {
    "=": Phrase("{name} is {value}", "{name} {value}"),
    "!=": Phrase("{name} is not {value}", "{name} {value} 제외"),
    ">": Phrase("{name} is above {value}", "{name} {value} 초과"),
    ">=": Phrase("{name} is at least {value}", "{name} {value} 이상"),
    "<": Phrase("{name} is below {value}", "{name} {value} 미만"),
    "<=": Phrase("{name} is at most {value}", "{name} {value} 이하"),
    "contains": Phrase("{name} contains {value}", "{name}에 {value} 포함"),
}
NOT_GIVEN = Phrase("not given", "값 없음")
_OR = Phrase(" or ", " 또는 ")
_WHERE = Phrase("where {conditions}", "{conditions} 조건")
_SKIPPED = Phrase("cells with no number, left out: {count}", "숫자가 없는 칸 {count}개 제외")
_NOTE = Phrase("A note to {source} says: {note}", "{source}의 주석: {note}")


class Writer:
    """No word of a sentence is the model's, but for the values of a filter that rows matched."""

    def __init__(self, rows: Rows, question: str) -> None:
        self._rows, self._question = rows, question
        self._korean = language_of(question) == "ko"

    def say(self, phrase: Phrase, **values: object) -> str:
        return phrase.to(self._question, **values)

    def measure(self, term: Term) -> str:
        return self.say(MEASURES[term.function if term.columns else "rows"], name=term.name)

    def scope(self) -> str:
        conditions = [self._condition(*one) for one in self._rows.conditions]
        joined = (", " if self._korean else " and ").join(conditions)
        return self.say(_WHERE, conditions=joined) if conditions else ""

    def statement(self, subject: str, facts: Sequence[tuple[str, str]]) -> str:
        """ "For Alpha, Rank is 1 and Sales is 900", or "Alpha의 순위는 1, 매출은 900입니다"."""
        facts = [(name, clipped(value, 400) or self.say(NOT_GIVEN)) for name, value in facts]
        subject = clipped(subject, 200)
        if self._korean:
            said = ", ".join(f"{name}{_topic(name)} {value}" for name, value in facts)
            return f"{subject}{'의 ' * bool(subject)}{said}입니다"
        *first, last = [f"{name} is {value}" for name, value in facts]
        said = f"{', '.join(first)}{' and ' * bool(first)}{last}"
        return f"For {subject}, {said}" if subject else said[0].upper() + said[1:]

    def finding(self, text: str, figures: Sequence[Figure], scope: str = "") -> Finding:
        cells = list({_place(one): one for figure in figures for one in figure.cells}.values())
        skipped = max((one.skipped for one in figures), default=0)
        sources = [one.shelved for one in self._rows.sources]
        asides = [
            *(clipped(source_name(one), 100) for one in sources),
            *(one.table.unit.strip("()") for one in sources),
            scope,
            self.say(_SKIPPED, count=skipped) * bool(skipped),
        ]
        by_table = {(one.document_id, one.table.id): one for one in sources}
        cited = list(dict.fromkeys(_place(one)[:3] for one in cells))[:_ROWS_CITED]
        return Finding(
            text=f"{text} ({'; '.join(dict.fromkeys(filter(None, asides)))}).",
            cells=cells,
            calculations=[one for figure in figures for one in figure.calculations],
            citations=[row_citation(by_table[one[:2]], one[2]) for one in cited]
            or [citation(one, row_line(one.table.columns)) for one in sources[:1]],
        )

    def observation(self, findings: list[Finding]) -> Observation:
        """A table's notes govern its figures, so they come with them."""
        rows, tables, notes = self._rows, [], []
        for source in rows.sources if findings else ():
            one = source.shelved
            key = (one.document_id, one.table.id)
            used = (
                cell.row for found in findings for cell in found.cells if _place(cell)[:2] == key
            )
            offset = next(used, 0) // ROWS_ATTACHED * ROWS_ATTACHED
            tables.append(public_table(one.document_id, one.table, offset, ROWS_ATTACHED))
            notes += [
                Finding(
                    text=self.say(_NOTE, source=source_name(one), note=clipped(note, 500)),
                    citations=[citation(one, note)],
                )
                for note in one.table.notes[:_NOTES_QUOTED]
            ]
        return Observation(
            findings=findings + notes,
            tables=tables,
            revision_ids={one.revision_id for one in rows.sources},
            note=" ".join(dict.fromkeys(rows.notes)),
        )

    def _condition(self, column: Column, condition: Condition) -> str:
        """A value that no cell holds is not repeated: it would pass for the table's own."""
        values = condition.value
        if condition.op in ("=", "!=", "contains"):
            values = self._rows.held(column, condition)
        shown = [clipped(one, 60) or self.say(NOT_GIVEN) for one in values]
        value = self.say(_OR).join(shown) or "…"
        return self.say(_OPS[condition.op], name=column.name, value=value)


def _place(cell: schemas.Cell) -> tuple[str, str, int, int]:
    return cell.document_id, cell.table_id, cell.row, cell.column


def _topic(word: str) -> str:
    last = word.rstrip(")] ")[-1:]
    closed = (ord(last) - ord("가")) % 28 if "가" <= last <= "힣" else last in "013678lmnLMN"
    return "은" if closed else "는"
