"""Verifies a comparison by finding its two figures and working it out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import permutations

from corrag.schemas import Calculation
from corrag.text.quantities import Quantity, quantities
from corrag_refine.analysis.data import Datum, years_in
from corrag_refine.analysis.wording import Comparison, Role, comparisons_in
from corrag_refine.checking.words import Word, words

_ABOUT = Decimal("0.1")


@dataclass(frozen=True)
class Pair:
    subject: Datum
    other: Datum

    @property
    def gap(self) -> Decimal:
        return self.subject.amount - self.other.amount

    @property
    def sign(self) -> int:
        """A smaller number is a higher rank."""
        return int(self.gap.compare(0)) * (-1 if self.subject.is_rank else 1)

    def __str__(self) -> str:
        return "; ".join(f"{one.name}: {one.written}" for one in (self.subject, self.other))


@dataclass(frozen=True)
class Worked:
    pairs: list[Pair]
    calculations: list[Calculation]
    points_right: bool
    figures_right: bool


def work_out(sentence: str, data: Sequence[Datum]) -> Worked | None:
    """None where it compares nothing, or the figures that it compares are not at hand."""
    worked: list[Worked] = []
    for claim in comparisons_in(sentence):
        pairs = _best_pairs(claim, data, "")
        if not pairs and worked:  # "…but lower than B" has the subject of the clause before
            pairs = _best_pairs(claim, data, worked[0].pairs[0].subject.name)
        if not pairs:
            return None
        worked.append(_judged(claim, pairs))
    if not worked:
        return None
    return Worked(
        [pair for one in worked for pair in one.pairs],
        [step for one in worked for step in one.calculations],
        all(one.points_right for one in worked),
        all(one.figures_right for one in worked),
    )


def _judged(claim: Comparison, pairs: list[Pair]) -> Worked:
    """Its figures say which pair it means. Failing that, it is held to the latest year."""
    fitting = [one for one in pairs if all(_fits(claim, one, *figure) for figure in claim.figures)]

    def period(pair: Pair) -> tuple[Decimal, Decimal]:
        return pair.subject.year or Decimal(0), pair.other.year or Decimal(0)

    latest = max(map(period, fitting or pairs))
    meant = [one for one in fitting or pairs if period(one) == latest]
    right = all(one.sign == claim.sign for one in meant) or not claim.sign
    return Worked(meant, [_calculation(claim, one) for one in meant], right, bool(fitting))


def _best_pairs(claim: Comparison, data: Sequence[Datum], implied: str) -> list[Pair]:
    own, against = claim.sides
    ours, theirs = words(f"{implied} {own}"), words(against)
    years = years_in(own), years_in(against)
    matched = {one: {word.keys for word in ours + theirs if word.is_in(one.keys)} for one in data}
    scored = [
        (len(matched[a]) + len(matched[b]) + 0.5 * (claim.of_rank and a.is_rank), Pair(a, b))
        for a, b in permutations([one for one in data if matched[one]], 2)
        if _comparable(a, b, bool(matched[a] & matched[b]))
        and (
            _sets_against(a, b, ours, theirs, years)
            if claim.other
            else _changes(a, b, ours, years[0])
        )
    ]
    best = max((score for score, _ in scored), default=0)
    return [pair for score, pair in scored if score == best]


def _comparable(a: Datum, b: Datum, share_a_word: bool) -> bool:
    if a.dimension != b.dimension or a.is_rank != b.is_rank or a.is_percent != b.is_percent:
        return False
    if a.cell and b.cell:
        return a.measure == b.measure or a.row == b.row
    return not (a.cell or b.cell) and a.column == b.column and (share_a_word or a.basis is b.basis)


def _sets_against(
    a: Datum,
    b: Datum,
    ours: list[Word],
    theirs: list[Word],
    years: tuple[list[Decimal], list[Decimal]],
) -> bool:
    own, other = years
    if _tells_apart(ours, a, b) and _tells_apart(theirs, b, a):
        if own and other:
            return a.year in own and b.year in other
        return a.year == b.year and (a.year in own + other or not own + other)
    return b.year in other and _changes(a, b, ours + theirs, own + other)


def _changes(a: Datum, b: Datum, said: list[Word], years: list[Decimal]) -> bool:
    """Whether they are one thing's figure in a later year and in an earlier."""
    if not (a.year and b.year and a.year > b.year) or a.keys != b.keys:
        return False
    held = frozenset(key for word in said for key in word.keys)
    named = not a.cell or all(word.is_in(held) for word in a.row_words)
    return named and set(years) <= {a.year, b.year}


def _tells_apart(said: list[Word], one: Datum, other: Datum) -> bool:
    return any(word.is_in(one.keys) and not word.is_in(other.keys) for word in said)


def _fits(claim: Comparison, pair: Pair, role: Role, figure: Quantity) -> bool:
    if role in ("subject", "other"):
        return (pair.subject if role == "subject" else pair.other).is_stated_by(figure)
    return any(_rounds_to(one, figure, claim) for one in _results(pair, role, figure))


def _results(pair: Pair, role: Role, figure: Quantity) -> Iterator[Decimal]:
    """What a gap or a multiple comes to, in the figure's unit. Between shares, % is not points."""
    a, b = pair.subject, pair.other
    if role == "ratio":
        yield from [a.amount / b.amount] if b.amount else []
    elif figure.dimension == "share":
        yield from [abs(pair.gap / b.amount * 100)] if b.amount and not a.is_rank else []
    elif figure.dimension == "points" or not figure.unit:
        yield abs(pair.gap)
    elif a.takes_unit_of(figure) and figure.value:
        yield abs(pair.gap) * (figure.value / figure.amount if a.dimension else 1)


def _rounds_to(result: Decimal, figure: Quantity, claim: Comparison) -> bool:
    stated = abs(figure.value)
    if claim.hedge == "over":
        return stated <= result < 2 * stated
    if claim.hedge == "about":
        return abs(result - stated) <= _ABOUT * stated
    places = max(-int(stated.as_tuple().exponent), stated < 10)
    return abs(result - stated) <= Decimal("0.5").scaleb(-places)


def _calculation(claim: Comparison, pair: Pair) -> Calculation:
    a, b = pair.subject, pair.other
    inputs = {one.name: one.written for one in (a, b)}
    kinds = {role if role != "gap" else figure.dimension for role, figure in claim.figures}
    if "ratio" in kinds and b.amount:
        formula, result = f"{a.written} ÷ {b.written}", a.amount / b.amount
    elif "share" in kinds and b.amount:
        formula = f"({a.written} − {b.written}) ÷ {b.written} × 100"
        result = pair.gap / b.amount * 100
    else:
        formula, result = f"{a.written} − {b.written}", _gap_as_written(pair)
    return Calculation(formula=formula, inputs=inputs, result=f"{round(result, 4).normalize():f}")


def _gap_as_written(pair: Pair) -> Decimal:
    """In the unit of the subject's figure, where amounts are kept in the dimension's base unit."""
    stated = quantities(pair.subject.written)
    scale = stated[0].value / stated[0].amount if stated and stated[0].amount else 1
    return pair.gap * scale
