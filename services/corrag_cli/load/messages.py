"""The message that each service would get from the one before it, made without that one."""

import itertools
import random
import uuid

from corrag import routes, schemas
from corrag.messages import Ask, Evidence, Quote, Review, Round, Scope, Statement
from corrag.messages.evidence import Sentence
from corrag.routes import Route
from corrag.settings import Policy
from corrag.text.sentences import sentence_spans
from corrag_cli.load import inputs
from corrag_cli.simulation.wording import reworded, spoiled

Task = tuple[Route[Ask], Ask] | tuple[Route[Round], Round]

_CACHED = 8
_WRONG_DRAFTS = 0.1
_SURE = 0.95


class Messages:
    """There is a method for each service that takes questions, under that service's name."""

    def __init__(self, scope: Scope, revision_id: int, policy: Policy, use_model: bool) -> None:
        self._scope, self._revision_id = scope, revision_id
        self._policy, self._use_model = policy, use_model
        self._luck = random.Random()
        self._turns = itertools.cycle([True, False])
        self._questions = inputs.questions(self._luck)
        self.cached = [self._ask() for _ in range(_CACHED)]
        """The questions that the cache is to hold answers to."""

    def memory(self) -> Task:
        """With no user, since a profile would outlive the collection."""
        ask = self._ask()
        ask.history = [next(self._questions) for _ in range(self._luck.randrange(4))]
        return routes.RECALL, ask

    def cache(self) -> Task:
        return routes.LOOK_UP, self._luck.choice(self.cached) if next(self._turns) else self._ask()

    def coordinator(self) -> Task:
        """A question makes one task of each kind."""
        if next(self._turns):
            return routes.PLAN, self._ask()
        turn = self._gathered()
        item, best = turn.evidence[0], turn.quotes[0]
        cited = [item.cite(item.sentences[best.sentence])]
        turn.review = Review(
            score=_SURE,
            rest=_SURE,
            parts=schemas.ScoreParts(support=1, relevance=1, evidence=_SURE),
            accepted=[Statement(text=turn.quoted(best), citations=cited)],
        )
        return routes.DECIDE, turn

    def retrieve(self) -> Task:
        return routes.GATHER, self._round(self._ask())

    def generate(self) -> Task:
        return routes.DRAFT, self._gathered()

    def refine(self) -> Task:
        """Always a model's draft, since a quotation needs no entailment."""
        turn = self._gathered()
        draft = reworded(turn.quoted(turn.quotes[0]))
        turn.draft = spoiled(draft) if self._luck.random() < _WRONG_DRAFTS else draft
        return routes.REVIEW, turn

    def _ask(self, question: str | None = None) -> Ask:
        return Ask(
            question=question or next(self._questions),
            scope=self._scope,
            policy=self._policy,
            conversation_id=uuid.uuid4().hex,
        )

    def _round(self, ask: Ask) -> Round:
        return Round(ask=ask, query=ask.question, use_model=self._use_model)

    def _gathered(self) -> Round:
        manual = inputs.fresh_manual(self._luck)
        position, about = self._luck.choice(list(enumerate(manual.sentences)))
        turn = self._round(self._ask(manual.question(about)))
        rated = [
            Sentence(start=start, end=end, score=_SURE * (at == position))
            for at, (start, end) in enumerate(sentence_spans(manual.text))
        ]
        passage = Evidence(
            passage_id=0,
            revision_id=self._revision_id,
            document_id=manual.title,
            title=manual.title,
            text=manual.text,
            score=_SURE,
            sentences=rated,
            wanted="figure",
        )
        turn.parts, turn.evidence = [turn.query], [passage]
        turn.quotes = [Quote(passage_id=0, part=0, sentence=position)]
        return turn
