"""Follows the entities of the first evidence to the next."""

import re
from collections.abc import Sequence

from corrag.messages import Round
from corrag.text.chatter import without_chatter
from corrag.text.language import language_of
from corrag.text.sentences import sentences
from corrag_retrieve import bm25
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.fit.wording import Wording
from corrag_retrieve.hops.beam import Beam
from corrag_retrieve.hops.chains import Chain, likeliest_steps
from corrag_retrieve.hops.confirming import Confirmer, Link
from corrag_retrieve.hops.cues import Nesting, asks_of_answer, nesting_of
from corrag_retrieve.hops.halves import falls_short, is_half
from corrag_retrieve.hops.names import names_in
from corrag_retrieve.hops.pages import Page, Quest
from corrag_retrieve.hops.placing import adopt, arrange
from corrag_retrieve.hops.rewording import described
from corrag_retrieve.hops.sides import COMPARES, pair_in, sides_of
from corrag_retrieve.question import Part, read_question, whole_question
from corrag_retrieve.search import Searcher

_LONGEST = 500
"""Characters. No chain is looked for in a longer question."""
_PLAIN = 0.85
"""A passage that holds this share of a question leaves nothing to follow."""
_PROPER_NAME = re.compile(r"\w,? [\"“]?[A-Z][a-z]")
_FEWEST_TERMS = 5
"""With no other cue, a question must have so many terms to be about two things."""


def follow_chain(turn: Round, searcher: Searcher, corpus: Corpus) -> None:
    """Runs after `gather`, and leaves a question of one hop as it is."""
    if len(turn.ask.question) > _LONGEST or not turn.ask.policy.checked:
        return
    parts = read_question(turn.ask.question, searcher.analyzer)
    if turn.ask.context.facts and turn.parts[: len(parts)] != [part.asked for part in parts]:
        return  # it was asked anew for each thing in the person's profile
    follower = _Follower(turn, searcher, corpus)
    # An earlier round's hops are found again, since `gather` has numbered the parts anew.
    turn.evidence = [item for item in turn.evidence if item.leads_to is None]
    likely = [
        pair
        for number in range(min(len(parts), len(turn.parts)))
        if (quest := follower.quest(parts, number)) and (chains := follower.follow(quest, number))
        for pair in likeliest_steps(chains)
    ]
    if likely:
        arrange(turn, sorted(likely, key=lambda pair: -pair[1]))
    if turn.hops and len(parts) == 1:
        turn.rewrites = []  # other words would lead to the same chain


class _Follower:
    def __init__(self, turn: Round, searcher: Searcher, corpus: Corpus) -> None:
        self._turn, self._searcher, self._corpus = turn, searcher, corpus
        self._confirmer = Confirmer(searcher, corpus, turn.ask.policy)
        self._chained = {item.leads_to for item in turn.evidence}
        """The parts that an earlier round found to be chains."""

    def quest(self, parts: Sequence[Part], number: int) -> Quest | None:
        """None where the wording gives no sign of a second hop."""
        analyzer, own, first = self._searcher.analyzer, parts[number], parts[0].asked
        leans = bool(number) and asks_of_answer(first, own.asked)
        text = f"{first} {own.asked}" if leans else own.text
        if not parts[1:]:  # a statement before the question may be its first hop
            text = " ".join(map(without_chatter, sentences(self._turn.ask.question))).strip()
        part = whole_question(text, analyzer)
        nesting = nesting_of(part.text, part.terms)
        if leans:
            focus = frozenset(term.key for term in part.terms if term.start > len(first))
            nesting = Nesting(0, len(first), focus)
        names = pair_in(part.text, analyzer) or names_in(Wording(part.text, analyzer))
        proper = len(part.terms) >= _FEWEST_TERMS and _PROPER_NAME.search(part.text)
        claim = part.wanted == "yes_or_no" and not COMPARES.search(part.text)
        if not (nesting or (proper and not claim) or sides_of(part.text, names)):
            return None
        counts = self._corpus.counts(term.key for term in part.terms)
        return Quest(part, nesting, names, bm25.idf(counts, counts, self._corpus.size))

    def follow(self, quest: Quest, number: int) -> list[Chain]:
        """The chains that were weighed: none where the first evidence plainly answers."""
        lead = next(
            (one for one in self._turn.usable if one.part == number and not one.facts), None
        )
        page = Page(lead, quest, self._searcher.analyzer) if lead else None
        sides = sides_of(quest.text, quest.names)
        if page and all(one in page.anchors or one.text in page.evidence.text for one in sides):
            sides = {}
        half = bool(page and is_half(quest, page, page.best_line))
        half = half or number in self._chained
        if page and not (sides or half or _leaves_much(quest, page)):
            return []
        if not (chains := Beam(self._searcher, self._corpus, quest).chains()):
            return []
        short = bool(page and falls_short(page, chains[0]))
        links = []
        if sides:
            links = self._confirmer.sides(sides, chains)
        elif half or short or not page:
            links = self._confirmer.chain(chains)
        if page and not links and (short or (half and (not quest.nesting or quest.nesting.firm))):
            links = _broken_off(quest, page)
        if links:
            adopt(self._turn, links, number)
        return chains


def _leaves_much(quest: Quest, page: Page) -> bool:
    """A Korean question rewords its source too freely for missing words to be a sign."""
    return language_of(quest.text) == "en" and quest.weight(page.held_anywhere) < _PLAIN


def _broken_off(quest: Quest, page: Page) -> list[Link]:
    """The passage stands for what it does hold, and the question itself stays open."""
    if not quest.names and quest.required - page.held_anywhere:
        return [Link(quest.text, "", [])]  # it is about another of the kind
    start, end = described(quest, page.held_anywhere)
    return [
        Link(quest.text[start:end] or quest.text, "", [page.evidence]),
        Link(quest.text, "", []),
    ]
