"""The coordinator's tasks: build each round's chain, and act on the decision that follows it."""

import time
from typing import assert_never, get_args

from prometheus_client import Histogram

from corrag import routes
from corrag.errors import Withdrawn
from corrag.messages import Ask, Round, Store
from corrag.messages.reasoning import BUILT_IN_TOOLS, Failure, Reason, Reasoning
from corrag.metrics import counter
from corrag.routes import Route
from corrag.schemas import Answer
from corrag.schemas.answers import Mode
from corrag.worker import Send, Worker, service_failed
from corrag_coordinator import leases
from corrag_coordinator import loop as moves
from corrag_coordinator.account import HANDED_BACK
from corrag_coordinator.answers import compose, from_table
from corrag_coordinator.decision import Finish, GiveUp, Retry, Shortfall, decide, outcome_of
from corrag_coordinator.vetting import vet

_RETRIES = counter("corrag_retries", "Retries for quality, by reason.", reason=get_args(Shortfall))
_ROUNDS = Histogram("corrag_rounds", "Rounds per question.", buckets=range(1, 7))
_SCORES = Histogram("corrag_score", "Final scores.", buckets=[n / 10 for n in range(1, 11)])
_MODES = counter(
    "corrag_modes", "Questions, by mode.", mode=get_args(Mode), reason=get_args(Reason)
)
_STEPS = Histogram("corrag_agent_steps", "Steps per question of the loop.", buckets=range(13))
_HANDED_BACK = counter(
    "corrag_agent_fallbacks", "Questions that the loop gave up.", reason=get_args(Failure)
)
_LOOP_SHARE = 0.5
"""Of the time that a question has left. The rest is kept for the answer, or the direct path."""


class Coordinator:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def plan(self, ask: Ask) -> Send:
        use_model = self._worker.settings.llm_model is not None
        return self._start(
            Round(ticket=ask.ticket, ask=ask, query=ask.question, use_model=use_model)
        )

    def after_round(self, turn: Round) -> Send | None:
        if turn.fault == "retrieve" and not turn.loop:
            raise service_failed(turn.fault)
        try:
            return self._act(turn)
        except Withdrawn:  # a source went away under the question, which starts again
            return self.plan(turn.ask.model_copy(update={"ticket": turn.ticket}))

    def _act(self, turn: Round) -> Send | None:
        if turn.awaits_loop:
            now = time.time()
            seconds = min(self._worker.settings.agent_seconds, _LOOP_SHARE * (turn.deadline - now))
            turn.reasoning = Reasoning(closes_at=now + seconds)
            return _chain(turn, routes.ACT, routes.THINK)
        if turn.loop:
            return self._steer(turn, turn.loop)
        if turn.table_answer:
            return self._deliver(turn, from_table(turn, turn.table_answer))
        match decision := decide(turn):
            case Retry(query, reason):
                _RETRIES.labels(reason).inc()
                return self._start(_next_round(turn, query))
            case Finish() | GiveUp():
                return self._deliver(turn, compose(turn, decision))
            case _:
                assert_never(decision)

    def _steer(self, turn: Round, loop: Reasoning) -> Send | None:
        limits = moves.Limits(self._worker.settings.agent_tokens, time.time())
        match move := moves.next_move(turn, loop, limits):
            case moves.Act():
                tools = [loop.name_of(one) for one in loop.pending]
                self._worker.bus.emit(turn.job_id, "step", step=loop.steps, tools=tools)
                vet(turn, loop)
                loop.closing = moves.must_close(turn, loop, limits)
                return _chain(turn, routes.ACT, routes.THINK)
            case moves.Rethink(reason, missing):
                _RETRIES.labels(reason).inc()
                loop.missing, loop.closing = missing, moves.must_close(turn, loop, limits)
                return _chain(_same_evidence(turn), routes.THINK)
            case moves.HandBack(failure):
                return self._hand_back(turn, failure)
            case Finish() | GiveUp():
                return self._deliver(turn, compose(turn, move))
            case _:
                assert_never(move)

    def _hand_back(self, turn: Round, failure: Failure) -> Send | None:
        """The direct path takes over, from the first retrieval."""
        _HANDED_BACK.labels(failure).inc()
        turn = _same_evidence(turn)
        turn.history[-1].basis = []  # the direct path has tried nothing yet
        turn.routing.failure = failure
        turn.use_model = failure != "no_answer"
        turn.notices.append(HANDED_BACK[failure].to(turn.ask.question))
        return _chain(turn, routes.DRAFT) if turn.worth_drafting else self._act(turn)

    def _start(self, turn: Round) -> Send:
        return _chain(turn, *[routes.GATHER] * turn.ask.policy.retrieval, routes.DRAFT)

    def _deliver(self, turn: Round, answer: Answer) -> Send | None:
        for step in [] if turn.reasoning else answer.steps:  # retrieval took them in one task
            self._worker.bus.emit(turn.job_id, "step", step=step.number, tools=[step.tool])
        if not self._worker.answer(turn.job_id, turn.ask, answer, turn.revision_ids):
            return None
        _ROUNDS.observe(len(answer.rounds))
        _SCORES.observe(answer.score)
        _MODES.labels(answer.mode, turn.routing.reason).inc()
        if turn.reasoning:
            _STEPS.observe(turn.reasoning.steps)
        if not turn.ask.policy.cache:
            return None
        keep = Store(
            ask=turn.ask, answer=answer, revision_ids=turn.revision_ids, lasting=_lasts(turn)
        )
        return Send(keep, (routes.STORE,))


def _chain(turn: Round, *first: Route[Round]) -> Send:
    policy = turn.ask.policy
    judge = [routes.JUDGE] * (policy.scorer == "judge" and policy.checked)
    return Send(turn, (*first, *judge, routes.REVIEW, routes.DECIDE))


def _lasts(turn: Round) -> bool:
    """Whether the same question would get this answer for as long as the documents stay."""
    actions = turn.reasoning.actions if turn.reasoning else []
    ran = [one for one in actions if one.observation and not one.declined]
    passing = any(
        one.call.tool not in BUILT_IN_TOOLS or (one.observation and one.observation.error)
        for one in ran
    )
    return not (passing or turn.model_failed or turn.routing.failure == "fault")


def _same_evidence(turn: Round) -> Round:
    """The next round, with no retrieval of its own."""
    kept = ("parts", "gaps", "rewrites", "table_answer", "graph", "graph_parts", "hops")
    update = {name: getattr(turn, name) for name in kept}
    return _next_round(turn, turn.query).model_copy(update=update)


def _next_round(turn: Round, query: str) -> Round:
    return Round(
        ticket=turn.ticket,
        ask=turn.ask,
        history=[*turn.history, outcome_of(turn)],
        other_revisions=turn.revision_ids,
        query=query,
        use_model=turn.use_model,
        model_failed=turn.model_failed,
        evidence=turn.evidence,
        notices=turn.notices,
        routing=turn.routing,
        reasoning=turn.reasoning,
    )


def wire(worker: Worker) -> None:
    coordinator = Coordinator(worker)
    worker.handle(routes.PLAN, coordinator.plan)
    worker.handle(routes.DECIDE, coordinator.after_round)
    leases.wire(worker)
