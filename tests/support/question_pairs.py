"""Pairs of questions, and the cache's verdict on them without any service."""

from pathlib import Path

from corrag.messages.cache import Morpheme
from corrag_cache.guard.likeness import Likeness, read
from corrag_cache.keys import key_in

FOLDER = Path(__file__).parents[1] / "unit/cache"


def labelled_pairs(name):
    """Each as two questions and whether they ask the same."""
    question = ""
    for line in (FOLDER / name).read_text(encoding="utf-8").splitlines():
        if line[:2] in ("= ", "! "):
            yield from ((question, other, line[0] == "=") for other in line[2:].split(" | "))
        else:
            question = line


def is_hit(stored, asked, kiwi, embed, least_cosine=0.85):
    first, second = key_in("scope", stored), key_in("scope", asked)
    if first.korean != second.korean:
        return False
    if first.wording == second.wording and first.spaced_like(second.gaps):
        return True
    gists = [gist_of(key, kiwi) for key in (first, second)]
    if None in gists:
        return False
    old, new = (Likeness.of(gist, "scope", None) for gist in gists)
    if new.matches(old, least_cosine) is None:
        old, new = (Likeness.of(gist, "scope", embed(gist.text)) for gist in gists)
    return new.matches(old, least_cosine)


def gist_of(key, kiwi):
    if not key.korean:
        return read(key.text, None)
    tokens = kiwi.tokenize(key.text)
    return read(key.text, [Morpheme(one.form, one.tag, one.start, one.end) for one in tokens])
