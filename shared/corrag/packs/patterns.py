"""Regular expressions as a pack writes them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

HANGUL = re.compile(r"[가-힣]")
GAP = "{}"
# A space in a look-behind or a character class has to stay as it is.
_SPACE = re.compile(r"(\(\?<[=!][^()]*\)|\\.|\[[^\]]*\])| \??")


def plain(text: str) -> str:
    """The text that patterns are written for: composed letters, single spaces, one apostrophe."""
    return " ".join(unicodedata.normalize("NFKC", re.sub("[’‘`´]", "'", text)).split())


@lru_cache(maxsize=4096)
def loosened(pattern: str) -> str:
    """Korean is spaced freely, so its spaces are optional. English matches whole words."""
    if HANGUL.search(pattern):
        return "(?:{})".format(_SPACE.sub(lambda found: found[1] or " ?", pattern))
    edge = r"(?:(?<![a-z])|(?![a-z]))"
    return f"{edge}(?:{pattern}){edge}"


def literal(name: str) -> str:
    """A pattern for a name, and for its English plural."""
    return " ".join(map(re.escape, name.split())) + ("(?:e?s)?" if name.isascii() else "")


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return _any_of(tuple(patterns))


@lru_cache(maxsize=1024)
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(loosened, patterns)) or "(?!)", re.IGNORECASE)


@dataclass(frozen=True)
class Form:
    """A sentence form: what stands before a thing's name, and what stands after it."""

    before: str
    after: str

    @classmethod
    def parse(cls, form: str) -> "Form":
        before, _, after = (part.strip() for part in form.partition(GAP))
        return cls(before and loosened(before), after and loosened(after))
