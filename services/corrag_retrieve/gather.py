"""One round's retrieval: find and rate the evidence for each part of a question."""

from collections.abc import Sequence

from corrag.messages import Evidence, Round
from corrag.packs import Pack
from corrag.schemas import Hit
from corrag.text import phrases
from corrag_retrieve.budget import within_budget
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.fit.assess import Assessor
from corrag_retrieve.fit.circumstances import unaddressed
from corrag_retrieve.fit.disputes import mark_disputes
from corrag_retrieve.personal.evidence import naming_both, with_person
from corrag_retrieve.personal.meetings import Meetings
from corrag_retrieve.personal.wording import for_person, in_house_names
from corrag_retrieve.question import Part, read_question, whole_question
from corrag_retrieve.rewriting import respellings, respelt, rewrites
from corrag_retrieve.screening import screened
from corrag_retrieve.search import Candidate, Searcher

RERANKED = (12, 16, 24)
"""The most passages to rerank, by round: a retry looks further down."""
_LEADERS = 5
_LEADERS_REACH, _REACH = 0.3, 0.15
"""The first round does not rerank a passage whose fused score is further behind the best."""


def gather(turn: Round, searcher: Searcher, corpus: Corpus, pack: Pack) -> None:
    """Fills in the round's evidence.

    A retry leaves the question's route, mends slips, drops small talk and digs deeper.
    """
    question, context, retry = turn.ask.question, turn.ask.context, bool(turn.history)
    analyzer, policy = searcher.analyzer, turn.ask.policy
    synonyms = in_house_names(question, pack, corpus, analyzer)
    changes = (respellings(question, corpus, analyzer) if retry else {}) | synonyms
    meant = respelt(question, changes)
    parts = for_person(read_question(meant, analyzer, bare=retry), context.facts, pack, analyzer)
    route = None if retry else context.route
    found = naming_both(parts, _rated(turn, parts, searcher, corpus.on_route(route)), pack)
    turn.parts = [part.asked for part in parts]
    turn.gaps = [item.mismatch for item in found[:1] if item.mismatch and item.score >= 0.1]
    if context.facts:
        found = with_person(turn, parts, found, Meetings(meant, pack, searcher, corpus))
        turn.query = " ".join([turn.query, *(one.value for one in context.facts)])
    earlier = [item for item in turn.usable if not item.facts]
    turn.evidence = within_budget(
        _merged(found, earlier, policy.least_evidence), policy.evidence_tokens
    )
    turn.parts += unaddressed(question, turn.usable, analyzer)
    if (unanswered := _open_parts(turn, parts)) and not retry:
        changes = respellings(question, corpus, analyzer) | synonyms
    turn.rewrites = rewrites(unanswered or parts, changes) + [f"{meant} {route}"] * bool(route)
    if turn.usable:
        told = changes if retry else synonyms
        turn.notices += [phrases.RESPELT.to(question, typed=one, meant=told[one]) for one in told]


def _rated(
    turn: Round, parts: Sequence[Part], searcher: Searcher, corpus: Corpus
) -> list[Evidence]:
    retry, depth = bool(turn.history), RERANKED[min(len(turn.history), len(RERANKED) - 1)]
    found = []
    for number, part in enumerate(parts):
        pool = candidates(searcher, corpus, [part.text, *[turn.query] * retry], depth)
        close = pool if retry else contenders(pool)
        rated = mark_disputes(
            part, Assessor(searcher, corpus, part).assess(close), searcher.analyzer
        )
        rated += [one.stored.evidence for one in screened(pool[len(close) : _LEADERS])]
        found += [item.model_copy(update={"part": number, "wanted": part.wanted}) for item in rated]
    return found


def search_hits(searcher: Searcher, corpus: Corpus, query: str, k: int) -> list[Hit]:
    part = whole_question(query, searcher.analyzer)
    pool = searcher.candidates(corpus, part.text, None, max(k + k // 2, RERANKED[0]))
    return [one.evidence.hit() for one in Assessor(searcher, corpus, part).rank(pool)[:k]]


def candidates(
    searcher: Searcher, corpus: Corpus, queries: Sequence[str], depth: int
) -> list[Candidate]:
    """What any of the queries finds, with the search scores that the first gives it."""
    own = searcher.candidates(corpus, queries[0], "prose", depth)
    pool = {one.stored.evidence.passage_id: one for one in own}
    words = min((one.words for one in own), default=0)
    meaning = min((one.meaning for one in own), default=0)
    for query in set(queries) - {queries[0]}:
        for one in searcher.candidates(corpus, query, "prose", depth // 2):
            pool.setdefault(
                one.stored.evidence.passage_id, Candidate(one.stored, words, meaning, 0)
            )
    return list(pool.values())


def contenders(pool: Sequence[Candidate]) -> list[Candidate]:
    return [
        one
        for at, one in enumerate(pool)
        if one.fused >= pool[0].fused - (_LEADERS_REACH if at < _LEADERS else _REACH)
    ]


def _merged(found: Sequence[Evidence], earlier: Sequence[Evidence], floor: float) -> list[Evidence]:
    """Best first: what may be used, then the rest by score. What was usable before is kept."""
    distinct = {(item.passage_id, item.part): item for item in [*found, *earlier]}
    return sorted(distinct.values(), key=lambda item: (not _passes(item, floor), -item.score))


def _passes(item: Evidence, floor: float) -> bool:
    return item.score >= floor and not item.mismatch


def _open_parts(turn: Round, parts: Sequence[Part]) -> list[Part]:
    answered = {item.part for item in turn.usable}
    return [part for number, part in enumerate(parts) if number not in answered]
