"""Other ways to put a question, for a round after one that found too little."""

import re
import unicodedata
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from corrag.text.language import language_of
from corrag.text.vocabulary import is_korean, rarity, zipf
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.question import Part

_WORD = re.compile(r"\b[A-Za-z][a-z]{4,}\b|[가-힣]{3,}")
_PARTICLE = re.compile(r"(?<=...)(?:에서|에게|으로|에는|[은는이가을를의에와과도로만])$")
_MOST_WORDS = 60
_MISSPELT_BELOW = 2.0
"""A word more common than this is a real word, and perhaps another drug: it is never respelt."""


def respellings(question: str, corpus: Corpus, analyzer: Analyzer) -> dict[str, str]:
    """For each slip of one letter, the one word of the collection that it can have meant."""
    found = {}
    for word in list(dict.fromkeys(_WORD.findall(question)))[:_MOST_WORDS]:
        terms = analyzer.terms(word)
        if not terms or (len(terms) == 1 and all(corpus.counts([terms[0].key]).values())):
            continue
        typed = _PARTICLE.sub("", word)
        if len(typed) < 3 or zipf(typed) >= _MISSPELT_BELOW:
            continue
        near = process.extract(
            typed.lower(),
            list(corpus.words_like(typed.lower())),
            scorer=OSA.distance,
            processor=_letters,
            score_cutoff=1,
        )
        if len({tuple(analyzer.keys(meant)) for meant, _, _ in near}) == 1 and near[0][1]:
            found[typed] = near[0][0]
    return found


def rewrites(parts: Sequence[Part], changes: dict[str, str]) -> list[str]:
    """Queries for later rounds: the key words, then the rarest of them, with an answer's words."""
    terms = [term for part in parts for term in part.terms]
    rarest = sorted(terms, key=lambda term: -rarity(term.text))[: max(2, len(terms) // 2)]
    added = [
        word
        for part in parts
        for word in (part.intent.search.split() if part.intent else ())
        if is_korean(word) == (language_of(part.text) == "ko")
    ]
    choices = [terms, [term for term in terms if term in rarest]]
    queries = (dict.fromkeys([*(term.text for term in chosen), *added]) for chosen in choices)
    return [respelt(" ".join(words), changes) for words in queries if words]


def respelt(question: str, changes: dict[str, str]) -> str:
    for typed, meant in changes.items():
        question = re.sub(rf"(?<![A-Za-z가-힣]){re.escape(typed)}(?![A-Za-z])", meant, question)
    return question


def _letters(word: str) -> str:
    return unicodedata.normalize("NFD", word)
