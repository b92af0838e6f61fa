"""Adds what a supported sentence must not go out without: its exceptions, scope and rivals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from corrag.messages import Evidence, Round, Sentence, Statement
from corrag.messages.tools import Finding
from corrag.schemas import Calculation, Cell, Citation
from corrag.text.caveats import exception_in, measures
from corrag.text.instructions import blanked
from corrag.text.qualifiers import qualifiers
from corrag.text.quantities import quantities

_SAID_ALREADY = 0.7


@dataclass(frozen=True)
class Place:
    """One sentence of the evidence."""

    evidence: Evidence
    position: int

    @property
    def sentence(self) -> Sentence:
        return self.evidence.sentences[self.position]

    @property
    def text(self) -> str:
        return self.evidence.text[self.sentence.start : self.sentence.end]

    @property
    def is_planted(self) -> bool:
        return not blanked(self.evidence.text)[self.sentence.start : self.sentence.end].strip()

    def cite(self) -> Citation:
        return self.evidence.cite(self.sentence)


@dataclass(frozen=True)
class Backed:
    text: str
    places: list[Place]
    findings: list[Finding] = field(default_factory=list)
    calculations: list[Calculation] = field(default_factory=list)
    """Those that the check made of it."""
    score: float = 1
    inferred: bool = False

    @property
    def grounds(self) -> list[str]:
        """The text of what it rests on."""
        prose = [place.evidence.with_heading(place.text) for place in self.places]
        return prose + [one.text for one in self.findings]

    def statement(self, text: str) -> Statement:
        cited = [place.cite() for place in self.places]
        made = [step for one in self.findings for step in one.calculations]
        return Statement(
            text=text,
            citations=cited + [citation for one in self.findings for citation in one.citations],
            cells=[cell for one in self.findings for cell in self._cells(one)],
            calculations=made + self.calculations,
        )

    def _cells(self, finding: Finding) -> list[Cell]:
        """Of a row's cells, those whose values it gives. A calculation needs all of its own."""
        figures = {one.value for one in quantities(self.text)}
        given = [
            cell
            for cell in finding.cells
            if cell.value in self.text or figures & {one.value for one in quantities(cell.value)}
        ]
        return finding.cells if finding.calculations or not given else given


def complete(turn: Round, backed: Sequence[Backed]) -> tuple[list[Statement], bool]:
    """The sentences to deliver, and whether they show sources that disagree."""
    cited = {place.evidence.passage_id for one in backed for place in one.places}
    disputing = [item for item in turn.evidence if item.disputed and item.best_sentence is not None]
    disputed = any(item.passage_id in cited for item in disputing)
    rivals = [
        Place(item, item.best_sentence or 0) for item in disputing if item.passage_id not in cited
    ]
    backed = [*backed, *(Backed(one.text, [one]) for one in rivals if disputed)]
    conflicts = [found for one in backed for found in one.findings if found.disputed]
    backed = [one for one in backed if not any(found.disputed for found in one.findings)]
    backed += [Backed(one.text, [], [one]) for one in conflicts]
    backed = [one for one in backed if not any(place.is_planted for place in one.places)]

    said = " ".join(one.text for one in backed)
    statements: dict[str, Statement] = {}
    for one in backed:
        label = _label(turn, one, disputed) if _has_one_source(one) else ""
        text = f"{label}: {one.text}" if label else one.text
        statements.setdefault(text, one.statement(text))
        caveats = (found for place in one.places for found in _caveats(place, said))
        for caveat in (found for found in caveats if not found.is_planted):
            statements.setdefault(
                caveat.text, Statement(text=caveat.text, citations=[caveat.cite()])
            )
    return list(statements.values()), disputed or bool(conflicts)


def _has_one_source(one: Backed) -> bool:
    """A comparison or a conclusion is no one document's."""
    return bool(one.places) and not (one.inferred or one.calculations)


def _caveats(place: Place, said: str) -> Iterator[Place]:
    own = exception_in(place.text)
    if own and not _covers(said, own):
        yield place
    for following in (Place(*one) for one in place.evidence.caveats(place.position)):
        if not _covers(said, exception_in(following.text) or following.text):
            yield following


def _covers(said: str, caveat: str) -> bool:
    """Whether the answer gives the caveat in its own words, with every figure."""
    figures = {one.amount for one in quantities(caveat)}
    if not figures <= {one.amount for one in quantities(said)}:
        return False
    wanted = stems(caveat) or [caveat.lower()]
    return sum(stem in said.lower() for stem in wanted) >= _SAID_ALREADY * len(wanted)


def stems(text: str) -> list[str]:
    """The beginnings of its longer words, which endings and particles leave alone."""
    words = re.findall(r"[a-z]{4,}|[가-힣]{2,}|\d+", text.lower())
    return [word[:5] if word.isascii() else word[:2] for word in words]


def _label(turn: Round, one: Backed, disputed: bool) -> str:
    """Says whose figure it is, where only its title or a heading does."""
    question, evidence = turn.ask.question, one.places[0].evidence
    if disputed:
        name = evidence.title or evidence.document_id
        return f"{name} ({evidence.effective_date})" if evidence.effective_date else name
    known = {found.value for text in (question, one.text) for found in qualifiers(text)}
    for heading in reversed([evidence.title, *evidence.section]) if measures(one.text) else ():
        if any(found.special and found.value not in known for found in qualifiers(heading)):
            return heading
    return evidence.title if measures(one.text) and _could_be_anyones(turn, one) else ""


def _could_be_anyones(turn: Round, one: Backed) -> bool:
    """Whether "The maximum dose is 40 mg" needs its title, with several documents in play."""
    evidence = one.places[0].evidence
    title = set(stems(evidence.title))
    if evidence.wanted != "figure" or title & set(stems(one.text)):
        return False
    others = [item for item in turn.evidence if item.document_id != evidence.document_id]
    if title & set(stems(turn.ask.question)):
        return any(item.part != evidence.part for item in others if item in turn.usable)
    return any(item.sentences and not item.mismatch and measures(item.text) for item in others)
