"""The scorers other than `grounded`."""

from corrag.messages import Review, Round, Statement
from corrag.text.sentences import sentences
from corrag_refine.completion import Backed

_FULL_LENGTH = 500
_JUDGE_SHARE = 0.4


def heuristic(
    characters: int, has_documents: bool, has_profile: bool, weights: tuple[float, float, float]
) -> float:
    """The common baseline. It never reads the answer, so it cannot see a wrong fact."""
    signals = (min(characters / _FULL_LENGTH, 1), has_documents, has_profile)
    return sum(weight * signal for weight, signal in zip(weights, signals, strict=True))


def unchecked(turn: Round, weights: tuple[float, float, float]) -> Review:
    """The draft as it is. It will go out as `unverified`."""
    if turn.draft is not None:
        accepted = [Statement(text=text, citations=[]) for text in sentences(turn.draft)]
    else:
        accepted = [
            Statement(
                text=turn.quoted(quote), citations=[item.cite(item.sentences[quote.sentence])]
            )
            for quote in turn.quotes
            for item in [turn.source_of(quote)]
        ]
        accepted += [
            Backed(one.text, [], [one]).statement(one.text) for one in turn.quotable_findings
        ]
    score = 0.0
    if turn.ask.policy.scorer == "heuristic":
        length = len(" ".join(one.text for one in accepted))
        score = heuristic(length, bool(turn.evidence), bool(turn.ask.context.profile), weights)
    return Review(score=score, rest=score, accepted=accepted)


def judged(review: Review, verdict: float | None) -> Review:
    """Blends the judge's rating in. Without a readable one, nothing passes."""
    if verdict is None:
        return Review(parts=review.parts, rejected=review.rejected)
    blended = {
        name: (1 - _JUDGE_SHARE) * getattr(review, name) + _JUDGE_SHARE * verdict
        for name in ("score", "rest")
    }
    parts = review.parts.model_copy(update={"judge": verdict})
    return review.model_copy(update=blended | {"parts": parts})
