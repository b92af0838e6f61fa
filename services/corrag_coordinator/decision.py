"""What to do after a round: finish, retry or give up. Pure functions."""

from dataclasses import dataclass
from typing import Literal

from corrag import schemas
from corrag.messages import Outcome, Review, Round

Shortfall = Literal[
    "weak_evidence", "nothing_new", "unsupported_claim", "open_part", "low_score", "fault"
]


@dataclass(frozen=True)
class Finish:
    review: Review
    quoted_instead: bool = False


@dataclass(frozen=True)
class Retry:
    query: str
    reason: Shortfall


@dataclass(frozen=True)
class GiveUp:
    reason: Shortfall


def decide(turn: Round) -> Finish | Retry | GiveUp:
    reason = shortfall(turn)
    if reason is None:
        return Finish(turn.review or Review())
    if query := _next_query(turn, reason):
        return Retry(query, reason)
    return best_offer(turn) or GiveUp(reason)


def shortfall(turn: Round) -> Shortfall | None:
    review = turn.review
    if turn.fault:
        return "fault"
    if review is None:
        return "nothing_new" if turn.repeats else "weak_evidence"
    if review.rejected:
        return "unsupported_claim"
    if not review.accepted or review.score < _floor(turn):
        return "low_score"
    return "open_part" if review.open_parts else None


def outcome_of(turn: Round) -> Outcome:
    table = None if turn.loop else turn.table_answer
    review = turn.review or Review()
    summary = schemas.Round(
        query=turn.query,
        score=table.score if table else review.score,
        parts=review.parts,
        document_ids=list(dict.fromkeys(item.document_id for item in turn.gathered)),
        outcome="table" if table else shortfall(turn) or "passed",
        usage=turn.usage,
        seconds=turn.seconds,
    )
    known = {item.claim for item in turn.rejected}
    news = [item.claim for item in review.rejected if item.claim not in known]
    return Outcome(
        summary=summary, basis=turn.basis, news=news, review=turn.review, fallback=turn.fallback
    )


def _floor(turn: Round) -> float:
    policy = turn.ask.policy
    return policy.threshold if policy.corrective else 0


def _next_query(turn: Round, reason: Shortfall) -> str | None:
    """None where no round is left, or the next would see the same evidence and feedback."""
    policy = turn.ask.policy
    if reason == "fault" or turn.number > policy.max_retries or not policy.corrective:
        return None
    news = outcome_of(turn).news
    if turn.history and turn.history[-1].basis == turn.basis and not news:
        return None
    tried = {turn.query, *(outcome.summary.query for outcome in turn.history)}
    wanted = [f"{turn.ask.question} {claim}" for claim in news] + turn.rewrites
    return next((query for query in wanted if query not in tried), None)


def best_offer(turn: Round) -> Finish | None:
    """The best that any round can offer once its unsupported sentences are dropped.

    A model's sentences come before a quotation, as long as they answer as much of the question.
    """
    outcomes = [*turn.history, outcome_of(turn)]
    offers = [Finish(one.review) for one in outcomes if one.review]
    offers += [Finish(one.fallback, quoted_instead=True) for one in outcomes if one.fallback]
    fit = [offer for offer in offers if offer.review.accepted and offer.review.rest >= _floor(turn)]

    def merit(offer: Finish) -> tuple[int, bool, bool, float]:
        review = offer.review
        on_point = review.parts.relevance >= 0.9
        return -len(review.open_parts), on_point, not offer.quoted_instead, review.score

    return max(fit, key=merit, default=None)
