"""The message that goes round the corrective loop."""

from pydantic import BaseModel

from corrag import schemas
from corrag.messages.base import Message
from corrag.messages.evidence import Evidence
from corrag.messages.hops import Hop
from corrag.messages.reasoning import Reasoning, Routing
from corrag.messages.requests import Ask
from corrag.messages.tools import Finding, Observation


class Quote(BaseModel):
    """One sentence of the evidence."""

    passage_id: int
    part: int
    sentence: int


class Statement(BaseModel):
    """A sentence that passed the check."""

    text: str
    citations: list[schemas.Citation]
    cells: list[schemas.Cell] = []
    calculations: list[schemas.Calculation] = []


class Review(BaseModel):
    score: float = 0
    rest: float = 0
    """What the accepted sentences would score on their own."""
    parts: schemas.ScoreParts = schemas.ScoreParts()
    accepted: list[Statement] = []
    rejected: list[schemas.Rejection] = []
    open_parts: list[str] = []
    """The parts of the question that no accepted sentence answers."""
    facts: list[schemas.Fact] = []
    """The facts about the person that it takes into account."""
    disputed: bool = False
    """Sources in force disagree, and `accepted` gives each of them."""
    shortcomings: list[str] = []
    """What else makes it less than a whole answer, in words for the user."""


class Outcome(BaseModel):
    """What a finished round leaves behind."""

    summary: schemas.Round
    basis: list[int]
    news: list[str]
    """The rejected claims that no earlier round had made."""
    review: Review | None = None
    fallback: Review | None = None


class Round(Message):
    """One pass through retrieve, generate and refine, each of which fills in its fields."""

    ask: Ask
    history: list[Outcome] = []
    other_revisions: set[int] = set()
    """Sources that `evidence` does not show: an earlier round's, or those of related tables."""
    query: str
    use_model: bool
    model_failed: bool = False

    parts: list[str] = []
    evidence: list[Evidence] = []
    gaps: list[str] = []
    """The question's words that the best evidence lacks."""
    rewrites: list[str] = []
    """Other queries that are worth a round."""
    table_answer: schemas.Answer | None = None
    graph: Observation = Observation()
    """What the knowledge graph says of the things that the question names."""
    graph_parts: dict[str, int] = {}
    """The texts of its findings that answer one of several parts, each with that part."""
    hops: list[Hop] = []
    """The chain that retrieval followed, in order. Empty for a question of one hop."""
    routing: Routing = Routing()
    reasoning: Reasoning | None = None

    draft: str | None = None
    """What the model wrote, if one did."""
    quotes: list[Quote] = []
    """The answer without a model, and the fallback with one."""
    verdict: float | None = None
    """The judge's rating. None where it was not asked, or its reply could not be read."""

    review: Review | None = None
    fallback: Review | None = None
    """The review of the quotes, where a model's draft was reviewed first."""

    fault: str | None = None
    """The stage that could not do its work."""
    notices: list[str] = []
    usage: schemas.Usage = schemas.Usage()
    seconds: dict[str, float] = {}

    @property
    def number(self) -> int:
        return len(self.history) + 1

    @property
    def revision_ids(self) -> set[int]:
        """Every revision that the answer may draw on."""
        found = {one.revision_id for one in self.gathered}
        return self.other_revisions.union(found, *(one.revision_ids for one in self.observations))

    @property
    def loop(self) -> Reasoning | None:
        """The reasoning loop, while the question is in its hands."""
        return None if self.routing.failure else self.reasoning

    @property
    def observations(self) -> list[Observation]:
        return [self.graph, *(self.reasoning.observations if self.reasoning else [])]

    @property
    def gathered(self) -> list[Evidence]:
        """The round's own evidence, and then what tools added to it."""
        own = {one.passage_id for one in self.evidence}
        added = {item.passage_id: item for one in self.observations for item in one.evidence}
        return [*self.evidence, *(item for key, item in added.items() if key not in own)]

    @property
    def findings(self) -> list[Finding]:
        """What the graph and the tools vouch for, each sentence once."""
        found = (item for one in self.observations for item in one.findings)
        return list({item.text: item for item in found}.values())

    @property
    def quotable_findings(self) -> list[Finding]:
        """Those that go out as they are, where no model words the answer."""
        if self.routing.survey:
            return self.findings
        if self.graph_parts:
            found = [one for one in self.findings if one.text in self.graph_parts]
            return sorted(found, key=lambda one: self.graph_parts[one.text])
        return [] if self.usable else [one for one in self.graph.findings if one.answers]

    @property
    def worth_drafting(self) -> bool:
        """Whether retrieval hands on to generate. If not, the coordinator decides what next."""
        if self.table_answer or self.repeats or self.awaits_loop:
            return False
        return bool(self.usable or self.quotable_findings)

    @property
    def awaits_loop(self) -> bool:
        return self.routing.agent and self.use_model and self.reasoning is None

    @property
    def usable(self) -> list[Evidence]:
        """What an answer may rest on: evidence that passes, and what comes close behind it."""
        policy = self.ask.policy
        if not policy.checked:
            return self.evidence
        fitting = [one for one in self.evidence if not one.mismatch and one.sentences]
        answered = {one.part for one in fitting if one.score >= policy.threshold}
        return [
            one for one in fitting if one.part in answered and one.score >= policy.least_evidence
        ]

    @property
    def basis(self) -> list[int]:
        """The passages that the round stands on or, where none is usable, that came closest."""
        return sorted(one.passage_id for one in self.usable or self.evidence[:1])

    @property
    def repeats(self) -> bool:
        """Whether it has the evidence of the round before, and no new feedback to give."""
        last = self.history[-1] if self.history else None
        return bool(last and last.basis == self.basis and last.review and not last.news)

    @property
    def sources(self) -> list[Evidence]:
        """The passages that a draft is written from and checked against, each once."""
        items = self.usable
        if loop := self.loop:
            found = [*loop.passages, *(item for one in loop.observations for item in one.evidence)]
            items = sorted(found, key=lambda one: one.score)  # so that its best rating stands
        return list({one.passage_id: one for one in items}.values())

    def source_of(self, quote: Quote) -> Evidence:
        wanted = (quote.passage_id, quote.part)
        return next(one for one in self.evidence if (one.passage_id, one.part) == wanted)

    def quoted(self, quote: Quote) -> str:
        return self.source_of(quote).sentence_texts()[quote.sentence]

    @property
    def rejected(self) -> list[schemas.Rejection]:
        """Every claim that an earlier round threw out."""
        reviews = [outcome.review for outcome in self.history if outcome.review]
        return list({item.claim: item for one in reviews for item in one.rejected}.values())
