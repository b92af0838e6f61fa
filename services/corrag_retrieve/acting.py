"""The reasoning loop's task in retrieve: brief the model, and run the tools that it calls."""

from collections import Counter as Tally

from corrag import routes
from corrag.messages import Evidence, Round, Sentence
from corrag.messages.reasoning import Reasoning
from corrag.messages.tools import Observation
from corrag.text.purpose import is_open_ended
from corrag.text.sentences import sentence_spans
from corrag.text.tokens import count_tokens
from corrag.worker import Worker
from corrag_retrieve.budget import within_budget
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.priority import Priority
from corrag_retrieve.screening import prose_of, trimmed
from corrag_retrieve.search import Searcher
from corrag_retrieve.tools.base import Bench
from corrag_retrieve.tools.toolbox import Toolbox

_CUT = "{count} more results were left out, for length. Ask for less."


class Actor:
    def __init__(self, worker: Worker, searcher: Searcher, priority: Priority) -> None:
        self._worker, self._searcher, self._priority = worker, searcher, priority
        self._toolbox = Toolbox(worker.settings)

    def act(self, turn: Round) -> Round:
        loop = turn.loop
        assert loop
        corpus = Corpus(self._worker.database, turn.ask.scope)
        bench = Bench(turn.ask.question, corpus, self._searcher, turn.deadline, _seen(turn, loop))
        with self._priority.serving():
            if loop.specs is None:
                loop.specs, loop.catalog = self._toolbox.specs(bench), self._toolbox.catalog(bench)
                loop.passages = _briefing(turn)
                return turn
            pending = loop.pending
            results = self._toolbox.run([one.call for one in pending], bench) if pending else []
        for action, seen in zip(pending, results, strict=True):
            action.observation = _for_the_model(turn, seen)
        self._report(turn, loop)
        return turn

    def _report(self, turn: Round, loop: Reasoning) -> None:
        outcomes: Tally[str] = Tally()
        for action in (one for one in loop.actions if one.step == loop.steps):
            failed = action.observation and action.observation.error
            outcome = action.declined or ("error" if failed else "done")
            outcomes[outcome] += 1
        self._worker.bus.emit(turn.job_id, "observed", step=loop.steps, **outcomes)


def _seen(turn: Round, loop: Reasoning) -> list[Observation]:
    return [Observation(evidence=loop.passages), *turn.observations]


def _briefing(turn: Round) -> list[Evidence]:
    taken = sum(count_tokens(one.text) for one in turn.graph.findings)
    return _shown(turn, prose_of(turn), turn.ask.policy.evidence_tokens - taken)


def _for_the_model(turn: Round, seen: Observation) -> Observation:
    """What the model is shown is all that the check will count."""
    budget = turn.ask.policy.evidence_tokens
    kept = trimmed(seen, budget)
    kept.evidence = _shown(turn, seen.evidence, budget)
    if count := len(seen.findings) - len(kept.findings):
        kept.note = f"{seen.note} {_CUT.format(count=count)}".strip()
    return kept


def _shown(turn: Round, found: list[Evidence], budget: int) -> list[Evidence]:
    """An open-ended question is answered from passages of which none is about all of it."""
    if not is_open_ended(turn.ask.question):
        found = [one for one in found if not one.mismatch]
    return within_budget([_with_sentences(one) for one in found], budget)


def _with_sentences(item: Evidence) -> Evidence:
    spans = (Sentence(start=start, end=end) for start, end in sentence_spans(item.text))
    return item if item.sentences else item.model_copy(update={"sentences": list(spans)})


def wire(worker: Worker, searcher: Searcher, priority: Priority) -> None:
    worker.handle(routes.ACT, Actor(worker, searcher, priority).act)
