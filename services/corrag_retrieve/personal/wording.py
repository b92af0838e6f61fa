"""Rewords a question from the pack and the profile, before it is searched for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from corrag.packs import Pack
from corrag.schemas import Fact
from corrag.text.qualifiers import GROUPS, qualifiers
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.question import Part, whole_question

_OWN_THINGS = re.compile(r"\bmy (?:\w+ )?\w+s?(?=\W*$)|(?:[제내]|지금|\w+는) 약\w*", re.I)
_MOST_THINGS = 4


def in_house_names(question: str, pack: Pack, corpus: Corpus, analyzer: Analyzer) -> dict[str, str]:
    """For each name that the collection never uses, the synonym that it does."""

    def used(name: str) -> bool:
        keys = analyzer.keys(name)
        return bool(keys) and all(corpus.counts(keys).values())

    choices = {}
    for mention in pack.mentions(question):
        typed, synonyms = question[mention.start : mention.end], pack.synonyms(mention.concept)
        if typed.casefold() in map(str.casefold, synonyms):
            names = [typed] if used(typed) else filter(used, synonyms)
            choices[typed] = sorted(names, key=lambda name: name.isascii() != typed.isascii())
    found = {typed: names[0] for typed, names in choices.items() if names}
    # The other language is a last resort, where the collection knows no name in this one.
    own = {typed: name for typed, name in found.items() if name.isascii() == typed.isascii()}
    return {typed: name for typed, name in (own or found).items() if name != typed}


def for_person(
    parts: Sequence[Part], facts: Sequence[Fact], pack: Pack, analyzer: Analyzer
) -> list[Part]:
    groups = [words for fact in facts for words in _groups(fact, pack)]
    return [_for_group(one, groups) for part in parts for one in _each(part, facts, pack, analyzer)]


def _each(part: Part, facts: Sequence[Fact], pack: Pack, analyzer: Analyzer) -> list[Part]:
    """ "The side effects of my tablets" is asked once for each thing that the person has."""
    own = _OWN_THINGS.search(part.text)
    if not own or not facts or pack.mentions(part.text):
        return [part]
    things = [pack.names(one)[0] for one in facts if one.slot == facts[0].slot][:_MOST_THINGS]
    texts = (part.text[: own.start()] + name + part.text[own.end() :] for name in things)
    return [whole_question(text, analyzer) for text in texts]


def _for_group(part: Part, groups: Sequence[str]) -> Part:
    """A figure for adults is no answer for someone whose profile says that they are six."""
    stated = any(one.facet in GROUPS for one in qualifiers(part.about))
    if stated or part.wanted != "figure" or not groups:
        return part
    return replace(part, about=", ".join([part.about, *groups]))


def _groups(fact: Fact, pack: Pack) -> list[str]:
    """The words, its own if they will do, that put a person in a group apart."""
    named = {one.value: one for one in qualifiers(", ".join(pack.names(fact))) if one.special}
    quoted = {one.value: one for one in qualifiers(fact.quote) if one.value in named}
    return [one.words for one in (named | quoted).values() if one.facet in GROUPS]
