"""Turns a decision into the answer that the user sees. Pure functions."""

import re

from corrag.messages import Review, Round
from corrag.schemas import Answer, Status, Usage
from corrag.text import phrases
from corrag.text.language import language_of
from corrag_coordinator.decision import Finish, GiveUp, outcome_of

_SENTENCE = re.compile(r"[.?!]\W*$")


def compose(turn: Round, decision: Finish | GiveUp) -> Answer:
    if isinstance(decision, Finish):
        return _with_history(turn, _delivered(turn, decision))
    return _with_history(turn, _refusal(turn, _why_not(turn, decision)))


def from_table(turn: Round, answer: Answer) -> Answer:
    """A table's answer is copied from cells, so it needs no check but the threshold."""
    threshold = turn.ask.policy.threshold
    if answer.status in ("answered", "partial") and answer.score < threshold:
        reason = phrases.TOO_WEAK.to(turn.ask.question, score=answer.score, threshold=threshold)
        answer = _refusal(turn, reason)
    return _with_history(turn, answer)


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
    cited = (citation for one in review.accepted for citation in one.citations)
    citations = {(one.document_id, one.quote): one for one in cited}
    return Answer(
        text=text,
        status=status,
        score=review.rest,
        parts=review.parts,
        reason=" ".join(reasons) or None,
        notices=notices,
        facts_used=review.facts,
        citations=sorted(citations.values(), key=lambda one: -one.score),
    )


def _shortcomings(question: str, review: Review) -> list[str]:
    reasons = [phrases.DISPUTED.to(question)] * review.disputed
    reasons += [phrases.DROPPED.to(question)] * bool(review.rejected)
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


def _with_history(turn: Round, answer: Answer) -> Answer:
    rounds = [outcome.summary for outcome in [*turn.history, outcome_of(turn)]]
    rejected = [*turn.rejected, *(turn.review.rejected if turn.review else [])]
    history = {
        "rounds": rounds,
        "rejected": list({one.claim: one for one in rejected}.values()),
        "evidence": [item.hit() for item in turn.evidence],
        "notices": list(dict.fromkeys([*turn.notices, *answer.notices])),
        "usage": sum((one.usage for one in rounds), Usage()),
        "mode": answer.mode if turn.ask.policy.retrieval else "llm_only",
    }
    return answer.model_copy(update=history)
