"""The refine tasks: review a round's draft, and verify a caller's own answer."""

import contextlib
import time

from prometheus_client import Counter

from corrag import routes
from corrag.errors import DeadlineExceeded
from corrag.messages import Review, Round, Verify
from corrag.worker import Worker
from corrag_refine.checking import Checker, Source, verification
from corrag_refine.grounds import Grounds
from corrag_refine.personal import with_profile
from corrag_refine.review import review_draft, review_quotes
from corrag_refine.scorers import judged, unchecked

_REJECTED = Counter("corrag_rejected_claims", "Claims in drafts that failed the check.")
_STALE_SECONDS, _PREVIEW_SECONDS = 0.3, 5


class Refiner:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._checker = Checker(worker.settings.model("entail"))

    def review(self, turn: Round) -> Round:
        policy = turn.ask.policy
        if not policy.checked:
            turn.review = unchecked(turn, self._worker.settings.heuristic_weights)
            return turn
        self._worker.bus.emit(turn.job_id, "checking", round=turn.number)
        review = review_quotes(turn) if turn.draft is None else self._check(turn, turn.draft)
        review = with_profile(turn, review)
        if policy.scorer == "judge":
            review = judged(review, turn.verdict)
        elif turn.draft is not None:
            turn.fallback = with_profile(turn, review_quotes(turn))
        turn.review = review
        _REJECTED.inc(len(review.rejected))
        return turn

    def preview(self, turn: Round) -> None:
        """The review then finds these sentences' verdicts made. It is skipped under load."""
        now = time.time()
        if turn.draft and now - (turn.sent or 0) < _STALE_SECONDS:
            with contextlib.suppress(DeadlineExceeded):
                sources, deadline = Grounds(turn).sources, now + _PREVIEW_SECONDS
                self._checker.check(turn.draft, sources, turn.ask.question, deadline)

    def verify(self, message: Verify) -> None:
        request = message.request
        sources = [Source(text) for text in request.evidence]
        findings = self._checker.check(request.answer, sources, request.question, message.deadline)
        self._worker.finish(message.job_id, verification(findings, sources))

    def _check(self, turn: Round, draft: str) -> Review:
        sources = Grounds(turn).sources
        findings = self._checker.check(draft, sources, turn.ask.question, turn.deadline)
        return review_draft(turn, findings, self._checker.entails)


def wire(worker: Worker) -> None:
    refiner = Refiner(worker)
    worker.handle(routes.PREVIEW, refiner.preview)
    worker.handle(routes.REVIEW, refiner.review)
    worker.handle(routes.VERIFY, refiner.verify)
