"""The table engine's entry: decides whether tables answer a question, and with which cells.

A question is *spelt out* when one table accounts for every word of it that matters. It is then
answered with all the cells that fit. Any other question gets the ranking's best cell, if no guard
objects and the ranking is sure enough.
"""

import re
from collections.abc import Sequence

from corrag.messages import Evidence
from corrag.schemas import Answer
from corrag_retrieve.tables import choices, cues, declining, gaps, guards, rivals
from corrag_retrieve.tables.composing import compose
from corrag_retrieve.tables.disagreement import dissent
from corrag_retrieve.tables.finding import Finding
from corrag_retrieve.tables.question import Question
from corrag_retrieve.tables.ranking import (
    Candidate,
    chance_of,
    fullest,
    ranked,
    read_tables,
    reconsidered,
)
from corrag_retrieve.tables.selection import select
from corrag_retrieve.tables.shelf import Shelf
from corrag_retrieve.tables.turf import PASS_MARK, Turf
from corrag_retrieve.tables.working import finding_of

LONGEST_QUESTION = 600
SPELT_OUT_SCORE = 0.8
SURE = 0.8
"""From this chance on, the reranker is not asked."""
LEAST_CHANCE = {"en": 0.3, "ko": 0.5}
"""The chance from which a cell is delivered, mapped to the pass mark. English questions are
wordier, so the ranking underrates its answers to them."""
RUNNER_UP_CHANCE = 0.2
LOOSE_SHARE = 0.25
"""How much of a question that asks for arithmetic may go unaccounted for."""
_RELATIVES = (
    re.compile(r"\b(?:of|for) (?:\w+ )?(\w+)['’]s (?:main |top |biggest )?([a-z]+)", re.I),
    re.compile(r"(\w+?)의? ([가-힣]{2,4}?)들?의 "),
)


def answer_from_tables(
    question: str, choice: str | None, shelf: Shelf, prose: Sequence[Evidence]
) -> Answer | None:
    """The answer that tables give, or None where the question is left to the prose."""
    if len(question) > LONGEST_QUESTION:
        return None
    asked = Question(question, shelf.analyzer)
    candidates = ranked(read_tables(asked, shelf)) if asked.everything else []
    return _Inquiry(candidates, choice, shelf, prose).answer() if candidates else None


def _asks_of_a_relative(best: Finding) -> bool:
    """ "The revenue of Acme's owner" is not in Acme's row."""
    question, selection = best.reading.question, best.selection
    return bool(selection.top.mask) and any(
        question.span(*match.span(1)) & selection.left.named
        and (relative := question.span(*match.span(2)) & question.content)
        and not relative & ~best.rest
        for pattern in _RELATIVES
        for match in pattern.finditer(question.text)
    )


class _Inquiry:
    def __init__(
        self,
        candidates: list[Candidate],
        choice: str | None,
        shelf: Shelf,
        prose: Sequence[Evidence],
    ) -> None:
        self._choice, self._shelf, self._prose = choice, shelf, prose
        self._question = candidates[0].reading.question
        self._least_chance = LEAST_CHANCE[self._question.language]
        self._turf = Turf(prose)
        self._candidates = self._leaders = candidates
        self._best = finding_of(select(*fullest(candidates).cell), shelf)
        plain = not self._best.rest and self._best.selection.is_plain
        if not plain and not self._best.calculations and chance_of(candidates) < SURE:
            self._leaders = reconsidered(candidates, shelf)
            self._best = finding_of(select(*fullest(self._leaders).cell), shelf)

    def answer(self) -> Answer | None:
        best = self._best
        if not self._turf.is_for_tables(best) or _asks_of_a_relative(best):
            return None
        if others := rivals.compared_with(best, self._candidates, self._shelf):
            return compose([best, *others], SPELT_OUT_SCORE)
        if objection := guards.objection(best.selection, best.rest):
            if objection.kind == "table":
                return self._decline(gaps.unsaid_label(best.selection, best.rest))
            return self._decline(objection)
        wants_all = self._question.asks(cues.WHOLE_TABLE) and not self._question.asks(cues.FIGURE)
        if not best.rest and (
            wants_all
            or best.selection.names_table
            or best.selection.is_plain
            or best.results
            or self._chance(best) >= self._least_chance
        ):
            return self._spelt_out()
        return (
            self._loosely_worked()
            or self._likeliest()
            or self._decline(gaps.gap(best.selection, best.rest))
        )

    def _decline(self, objection: guards.Objection | None) -> Answer | None:
        if objection and self._turf.may_decline(self._best, objection):
            return declining.decline(self._best, objection)
        return None

    def _spelt_out(self) -> Answer:
        if self._best.is_empty:
            return declining.no_value(self._best)
        findings = [self._best, *rivals.rivals_of(self._best, self._candidates, self._shelf)]
        if self._choice:
            findings = choices.chosen(findings, self._choice)
        elif not choices.are_few(findings):
            return choices.offer(findings, self._question.language)
        return self._deliver(
            findings, SPELT_OUT_SCORE + (1 - SPELT_OUT_SCORE) * self._chance(self._best)
        )

    def _loosely_worked(self) -> Answer | None:
        """A result stands if what is left of the question names nothing."""
        best, question = self._best, self._question
        loose = question.mass(best.rest) / (question.mass(question.content) or 1)
        naming = question.numbers | question.names | best.reading.named
        if not best.calculations or best.rest & naming:
            return None
        if loose > LOOSE_SHARE and self._chance(best) < PASS_MARK:
            return None
        others = rivals.rivals_of(best, self._candidates, self._shelf)
        return self._deliver(
            [best, *others[: choices.FEW_TABLES]], SPELT_OUT_SCORE - min(loose, LOOSE_SHARE)
        )

    def _likeliest(self) -> Answer | None:
        """The ranking's best cell, with any that is nearly as likely. It is no calculation."""
        first, score = self._leaders[0], self._score(chance_of(self._leaders))
        if score < PASS_MARK or self._turf.prose_beats(score, self._question):
            return None
        if self._best.calculations and any(
            map(self._question.asks, (*cues.ARITHMETIC, cues.CHANGE))
        ):
            return None
        if (
            self._question.asks(cues.CHANGE)
            and self._best.rest & self._question.years & first.reading.anywhere
        ):
            return None
        close = [
            one
            for one in self._leaders
            if one.chance >= RUNNER_UP_CHANCE and one.value != first.value
        ]
        selections = [select(*one.cell) for one in [first, *close]]
        if selections[0].listed:
            findings = [finding_of(selections[0], self._shelf)]
        else:
            findings = [finding_of(one.narrowed(), self._shelf) for one in selections]
        findings = [
            one for one in findings if one.places and not guards.objection(one.selection, one.rest)
        ]
        if not findings or findings[0].is_empty or findings[0].reading is not first.reading:
            return None
        shown = {value for one in findings for value in one.values}
        others = rivals.rivals_of(findings[0], self._candidates, self._shelf)
        others = [
            one
            for one in others
            if rivals.contradicts(one, findings[0]) and one.values[0] not in shown
        ]
        if len(others) >= choices.FEW_TABLES - 1:
            return None
        return self._deliver([*findings, *others], score, unsure=len(findings) > 1)

    def _deliver(self, findings: list[Finding], score: float, unsure: bool = False) -> Answer:
        first = findings[0]
        others = [one for one in findings[1:] if not rivals.repeats(one, first)]
        quotes = dissent(first, self._prose)
        disagree = quotes or any(rivals.contradicts(one, first) for one in others)
        opening = "disagree" if disagree else "several" if unsure else ""
        return compose([first, *others], score, quotes, opening)

    def _chance(self, finding: Finding) -> float:
        values = set(finding.values)
        return sum(one.chance for one in self._leaders if one.value in values)

    def _score(self, chance: float) -> float:
        """The same odds, scaled so that the least chance worth delivering is the pass mark."""
        boosted = chance * (1 - self._least_chance)
        return boosted / (boosted + (1 - chance) * self._least_chance)
