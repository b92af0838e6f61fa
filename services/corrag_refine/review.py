"""Reviews a draft: which sentences may go out, what is missing, and what it scores."""

import math
from collections.abc import Sequence
from statistics import fmean

from corrag.messages import Evidence, Review, Round
from corrag.schemas import Rejection, ScoreParts
from corrag.text.phrases import Phrase
from corrag.text.purpose import is_open_ended
from corrag_refine.analysis.coverage import WHOLE, coverage
from corrag_refine.checking import Finding
from corrag_refine.checking.hearing import Entails
from corrag_refine.completion import Backed, Place, complete
from corrag_refine.grounds import Grounds
from corrag_refine.judging import rule_on
from corrag_refine.subject import informs

_OFF_POINT = 0.3
"""A part of the question stays open when its best sentence is less relevant than this."""
_FINDING = 0.9
"""What a finding counts for as evidence, where a passage has its chance of answering."""
_CONTRIBUTES = 0.7
"""The least that a passage counts for in an open-ended answer, which none gives alone."""
_FACTS_ONLY = Phrase(
    "These are the facts that the sources hold. No analysis was made of them.",
    "자료에 있는 사실만 제시했으며, 분석은 하지 않았습니다.",
)
_LIST_CUT = Phrase("There are more than are listed here.", "여기에 나열한 것 외에 더 있습니다.")


def review_draft(
    turn: Round, findings: Sequence[Finding], entails: Entails | None = None
) -> Review:
    """`findings` come from checking the draft against the round's `Grounds`."""
    rulings = rule_on(turn, Grounds(turn), findings, entails)
    backed = [one for one in rulings if isinstance(one, Backed)]
    rejected = [one for one in rulings if isinstance(one, Rejection)]
    support = sum(one.score for one in backed) / max(len(rulings), 1)
    if turn.loop or turn.routing.survey:
        return _review_whole(turn, backed, rejected, support)
    return _review(turn, [*_bridges(turn, backed), *backed], rejected, support)


def review_quotes(turn: Round) -> Review:
    """A quotation is its own support. Its subject and its exceptions are checked as any draft's."""
    places = [Place(turn.source_of(quote), quote.sentence) for quote in turn.quotes]
    backed = [Backed(one.text, [one]) for one in places if not one.sentence.mismatch]
    backed += [Backed(one.text, [], [one]) for one in turn.quotable_findings]
    if not turn.routing.survey:
        return _review(turn, backed, [], support=1)
    review = _scored(turn, backed, [], ScoreParts(support=1, relevance=0.75, evidence=_FINDING), [])
    return review.model_copy(update={"shortcomings": [_FACTS_ONLY.to(turn.ask.question)]})


def _bridges(turn: Round, backed: list[Backed]) -> list[Backed]:
    """A draft that answers the last hop need not restate the way there: that is quoted."""
    answered = {place.evidence.part for one in backed for place in one.places}
    found: dict[int, Place] = {}
    for item in sorted(turn.usable, key=lambda one: -one.part):
        if item.leads_to in answered | found.keys() and item.part not in answered:
            found.setdefault(item.part, Place(item, item.best_sentence or 0))
    return [Backed(place.text, [place]) for _, place in sorted(found.items())]


def _review(turn: Round, backed: list[Backed], rejected: list[Rejection], support: float) -> Review:
    places = [at for one in backed for at in one.places if informs(turn.ask.question, one.text, at)]
    best: dict[int, Place] = {}
    for place in sorted(places, key=lambda one: -one.evidence.score * _relevance(one)):
        best.setdefault(place.evidence.part, place)
    if any(finding.answers for one in backed for finding in one.findings):
        parts = ScoreParts(support=support, relevance=1, evidence=_FINDING)
        cut = [_LIST_CUT.to(turn.ask.question)] * bool(turn.graph.note)
        return _scored(turn, backed, rejected, parts, []).model_copy(update={"shortcomings": cut})
    by_graph = {turn.graph_parts.get(at.text, -1) for one in backed for at in one.findings} - {-1}
    if not (best or by_graph):
        return Review(rejected=rejected, open_parts=turn.parts)
    parts = ScoreParts(
        support=support,
        relevance=fmean([*map(_relevance, best.values()), *[1] * len(by_graph)]),
        evidence=fmean([*(at.evidence.score for at in best.values()), *[_FINDING] * len(by_graph)]),
    )
    answered = {part for part, place in best.items() if _relevance(place) >= _OFF_POINT}
    left = [text for part, text in enumerate(turn.parts) if part not in answered | by_graph]
    return _scored(turn, backed, rejected, parts, left)


def _review_whole(
    turn: Round, backed: list[Backed], rejected: list[Rejection], support: float
) -> Review:
    """For an answer that is put together from several sources."""
    covered = coverage(turn, backed)
    if not any(covered.values()) or not any(one.grounds for one in backed):
        return Review(rejected=rejected, open_parts=turn.parts)
    least = _CONTRIBUTES * is_open_ended(turn.ask.question)
    worth = [_FINDING for one in backed if one.findings]
    worth += [max(place.evidence.score, least) for one in backed for place in one.places]
    relevance = fmean(filter(None, covered.values()))
    parts = ScoreParts(support=support, relevance=relevance, evidence=max(worth))
    left = [turn.parts[at] for at, share in covered.items() if share < WHOLE]
    return _scored(turn, backed, rejected, parts, left)


def _scored(
    turn: Round,
    backed: list[Backed],
    rejected: list[Rejection],
    parts: ScoreParts,
    open_parts: list[str],
) -> Review:
    kept = len(backed) / (len(backed) + len(rejected))
    statements, disputed = complete(turn, backed)
    score = parts.weighted(turn.ask.policy.score_weights, kept)
    return Review(
        score=score,
        rest=min(score / kept, 1),
        parts=parts,
        accepted=statements,
        rejected=rejected,
        open_parts=open_parts,
        disputed=disputed,
    )


def _relevance(place: Place) -> float:
    best = _best_sentence(place.evidence)
    return math.sqrt(place.sentence.score / best) if best else 0


def _best_sentence(item: Evidence) -> float:
    return max((one.score for one in item.sentences if not one.mismatch), default=0)
