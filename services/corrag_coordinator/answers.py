"""Turns a decision into the answer that the user sees. Pure functions."""

import re
from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel

from corrag.messages import Review, Round, Statement
from corrag.schemas import Answer, Cell, Citation, Status, Table, Usage
from corrag.schemas.answers import AnswerSentence
from corrag.text import phrases
from corrag.text.instructions import without_instructions
from corrag.text.language import language_of
from corrag_coordinator.account import account_of
from corrag_coordinator.decision import Finish, GiveUp, outcome_of

B = TypeVar("B", bound=BaseModel)

_SENTENCE = re.compile(r"[.?!]\W*$")


def compose(turn: Round, decision: Finish | GiveUp) -> Answer:
    if isinstance(decision, Finish):
        return _with_history(turn, _delivered(turn, decision), decision.review)
    return _with_history(turn, _refusal(turn, _why_not(turn, decision)))


def from_table(turn: Round, answer: Answer) -> Answer:
    """A table's answer is copied from cells, so it needs no check but the threshold."""
    threshold = turn.ask.policy.threshold
    if answer.status in ("answered", "partial") and answer.score < threshold:
        reason = phrases.TOO_WEAK.to(turn.ask.question, score=answer.score, threshold=threshold)
        answer = _refusal(turn, reason)
    text = without_instructions(answer.text).strip()  # a table's notes go out with its cells
    return _with_history(turn, answer.model_copy(update={"text": text}))


def _delivered(turn: Round, decision: Finish) -> Answer:
    question, review = turn.ask.question, decision.review
    running = not review.disputed and all(_SENTENCE.search(one.text) for one in review.accepted)
    text = (" " if running else "\n").join(one.text for one in review.accepted)
    reasons = _shortcomings(question, review)
    status: Status = "partial" if reasons else "answered"
    if review.disputed:
        text = f"{phrases.DISPUTED.to(question)}\n{text}"
    elif language_of(text) != language_of(question):
        text = phrases.OTHER_LANGUAGE.to(question, text=text)
    if not turn.ask.policy.checked:
        status, reasons = "unverified", [phrases.CHECKS_OFF.to(question)]
        text = phrases.UNVERIFIED.to(question, text=text)
    notices = [phrases.DRAFTS_FAILED.to(question)] * decision.quoted_instead
    if decision.quoted_instead or turn.model_failed:
        notices.append(phrases.QUOTED_INSTEAD.to(question))
    citations, sentences = _cited(review.accepted)
    read = (cell for one in review.accepted for cell in one.cells)
    cells = list({(at.document_id, at.table_id, at.row, at.column): at for at in read}.values())
    return Answer(
        text=text,
        status=status,
        score=review.rest,
        parts=review.parts,
        reason=" ".join(reasons) or None,
        notices=notices,
        facts_used=review.facts,
        citations=citations,
        sentences=sentences,
        cells=cells,
        calculations=_distinct(item for one in review.accepted for item in one.calculations),
        tables=_tables_of(turn, cells),
        graph_facts=_distinct(item for one in turn.observations for item in one.graph_facts),
    )


def _cited(statements: list[Statement]) -> tuple[list[Citation], list[AnswerSentence]]:
    """The citations, best first, and each sentence with the positions of its own."""
    cited = {(item.document_id, item.quote): item for one in statements for item in one.citations}
    order = sorted(cited, key=lambda key: -cited[key].score)
    sentences = [
        AnswerSentence(
            text=one.text,
            citations=sorted({order.index((at.document_id, at.quote)) for at in one.citations}),
        )
        for one in statements
    ]
    return [cited[key] for key in order], sentences


def _distinct(items: Iterable[B]) -> list[B]:
    return list({one.model_dump_json(): one for one in items}.values())


def _tables_of(turn: Round, cells: list[Cell]) -> list[Table]:
    used = {(one.document_id, one.table_id) for one in cells}
    shown = _distinct(table for one in turn.observations for table in one.tables)
    return [table for table in shown if (table.document_id, table.table_id) in used]


def _shortcomings(question: str, review: Review) -> list[str]:
    reasons = [phrases.DISPUTED.to(question)] * review.disputed
    reasons += [phrases.DROPPED.to(question)] * bool(review.rejected) + review.shortcomings
    return reasons + [phrases.OPEN_PART.to(question, part=part) for part in review.open_parts]


def _refusal(turn: Round, reason: str) -> Answer:
    text = f"{phrases.NO_ANSWER.to(turn.ask.question)} {reason}"
    review = _last_review(turn) or Review()
    return Answer(
        text=text, status="no_answer", reason=reason, score=review.score, parts=review.parts
    )


def _why_not(turn: Round, decision: GiveUp) -> str:
    question, policy, review = turn.ask.question, turn.ask.policy, _last_review(turn)
    if decision.reason == "fault":
        return phrases.CHECK_FAILED.to(question)
    if review is None:
        if turn.gaps:
            return phrases.NOT_COVERED.to(question, words=", ".join(turn.gaps)[:80])
        return phrases.NOTHING_FOUND.to(question)
    if policy.scorer == "judge" and review.parts.judge is None:
        return phrases.NO_VERDICT.to(question)
    if not review.accepted:
        return phrases.NOT_SUPPORTED.to(question)
    return phrases.TOO_WEAK.to(question, score=review.score, threshold=policy.threshold)


def _last_review(turn: Round) -> Review | None:
    return turn.review or next((one.review for one in reversed(turn.history) if one.review), None)


def _with_history(turn: Round, answer: Answer, review: Review | None = None) -> Answer:
    rounds = [outcome.summary for outcome in [*turn.history, outcome_of(turn)]]
    rejected = [*turn.rejected, *(turn.review.rejected if turn.review else [])]
    history = {
        "rounds": rounds,
        "rejected": list({one.claim: one for one in rejected}.values()),
        "evidence": [item.hit() for item in turn.gathered],
        "notices": list(dict.fromkeys([*turn.notices, *answer.notices])),
        "usage": sum((one.usage for one in rounds), Usage()),
    }
    return answer.model_copy(update=history | account_of(turn, answer, review))
