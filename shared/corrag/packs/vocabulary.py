"""A pack's concepts, and where a text names them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from corrag.packs.korean import INSIDE_PHRASE, PARTICLE, verb_stems
from corrag.packs.patterns import HANGUL, any_of

_TOKEN = re.compile(r"[A-Za-zÀ-ÿ]+(?:['’][st]\b)?|\d+|[^\W_]")
_JOIN = re.compile(r"[\s\-–/]{0,3}")
_LOOSE = " "
_DISTINCT_SYLLABLES = 4
_CACHED_CHARACTERS = 8000


class Mention(NamedTuple):
    concept: str
    slot: str
    start: int
    end: int


@dataclass(frozen=True)
class Concept:
    name: str
    slot: str
    wordings: tuple[str, ...]
    broader: tuple[str, ...]

    @classmethod
    def parse(cls, slot: str, line: str) -> "Concept":
        """Reads `name, synonym, synonym < broader concept, broader concept`."""
        wordings, broader = (
            tuple(filter(None, map(str.strip, part.split(","))))
            for part in line.partition("<")[::2]
        )
        if not wordings or not all(map(_TOKEN.search, wordings)):
            raise ValueError(f"'{line}' needs a name between its commas")
        return cls(wordings[0].lower(), slot, wordings, tuple(name.lower() for name in broader))


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    concept: Concept | None = None
    verb: bool = False
    capitals: str = ""


def is_verb(wording: str) -> bool:
    return wording.endswith("-다")


def _key(token: str) -> str:
    word = re.sub(r"['’](?:s$)?", "", token.lower()) if len(token) > 2 else token.lower()
    if len(word) > 3 and word[-1] == "s" and word[-2] != "s":
        return word[:-3] + "y" if word.endswith("ies") else word[:-1]
    return word


def _paths(wording: str) -> Iterator[list[str]]:
    if not is_verb(wording):
        yield [_key(token) for token in _TOKEN.findall(wording)]
        return
    for stem in verb_stems(wording[:-2]):
        yield list(stem)


class Vocabulary:
    def __init__(self, suffixes: Iterable[str] = ()) -> None:
        self._suffix = any_of([PARTICLE, *suffixes])
        self.concepts: dict[str, Concept] = {}
        self._root = _Node()
        self._recent = lru_cache(maxsize=256)(self._scan)

    def add(self, concept: Concept) -> None:
        if concept.name in self.concepts:
            raise ValueError(f"'{concept.name}' is listed twice")
        self.concepts[concept.name] = concept
        for wording in concept.wordings:
            for path in _paths(wording):
                node = self._root
                for key in path:
                    node = node.following.get(key) or node.following.setdefault(key, _Node())
                if node.concept not in (None, concept):
                    raise ValueError(f"'{wording}' is a name of two concepts")
                # A short abbreviation that is written in capitals could be a word otherwise.
                strict = wording.isascii() and wording.isupper() and len(wording) <= 4
                node.concept, node.verb = concept, is_verb(wording)
                node.capitals = wording if strict else ""

    def lineage(self, name: str) -> list[Concept]:
        """The concept and all that are broader, nearest first."""
        names = [name] if name in self.concepts else []
        for known in names:
            names.extend(b for b in self.concepts[known].broader if b not in names)
        return [self.concepts[known] for known in names]

    def mentions(self, text: str) -> list[Mention]:
        if not self.concepts:
            return []
        return list(self._recent(text) if len(text) <= _CACHED_CHARACTERS else self._scan(text))

    def _scan(self, text: str) -> list[Mention]:
        found: list[Mention] = []
        for token in _TOKEN.finditer(text):
            start = token.start()
            taken = found[-1].end if found else 0
            if start < taken or not (node := self._root.following.get(_key(token[0]))):
                continue
            inside = start > taken and HANGUL.match(text, start - 1) and HANGUL.match(text, start)
            longest = max(self._ends(text, start, token.end(), node), default=None, key=_end)
            if longest and (not inside or _stands_inside(text, longest)):
                found.append(longest)
        return found

    def _ends(self, text: str, start: int, end: int, node: _Node) -> Iterator[Mention]:
        if node.concept and _is_whole(text, start, end, node, self._suffix):
            yield Mention(node.concept.name, node.concept.slot, start, end)
        if loose := node.following.get(_LOOSE):
            gap = INSIDE_PHRASE.match(text, end)
            for at in {end, gap.end(), max(end, gap.start(1))} if gap else ():
                yield from self._onward(text, start, at, loose)
        if node.following:
            yield from self._onward(text, start, end, node)

    def _onward(self, text: str, start: int, end: int, node: _Node) -> Iterator[Mention]:
        join = _JOIN.match(text, end)
        token = _TOKEN.match(text, join.end() if join else end)
        if token and (following := node.following.get(_key(token[0]))):
            yield from self._ends(text, start, token.end(), following)


def _end(mention: Mention) -> int:
    return mention.end


def _is_whole(text: str, start: int, end: int, node: _Node, suffix: re.Pattern[str]) -> bool:
    if node.capitals:
        return text.startswith(node.capitals, start)
    if not HANGUL.match(text, end - 1):
        return True
    written = text[start:end]
    if node.verb and written.endswith("이나") and text.startswith(" ", end):  # "or"
        return False
    if len(written) == 3 and written[1] == " " and not node.verb and HANGUL.match(text, end):
        return bool(re.match("[이가은는을를도에]", text[end]))
    return node.verb or len(written) >= _DISTINCT_SYLLABLES or bool(suffix.match(text, end))


def _stands_inside(text: str, mention: Mention) -> bool:
    """Whether a name that starts within a run of Hangul is one, typed without its space."""
    written = text[mention.start : mention.end].partition(" ")[0]
    after_particle = text[mention.start - 1] in "는은랑과와고데"
    return len(written) >= (3 if after_particle else _DISTINCT_SYLLABLES)
