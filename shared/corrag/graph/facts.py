"""A fact as it is stored: its names, and the place of its value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from corrag.graph.names import NameKind, name_key, other_names
from corrag.schemas.graph import Origin

_CALLED = re.compile(
    r"(?:is|has)?(?:(?:also|commonly|officially)(?:knownas|called)|knownas|alias(?:es)?|aka|sameas"
    r"|synonyms?|abbreviation|abbreviatedas|acronym|othernames?)"
    r"|별칭|별명|약칭|약어|약자|이명|동의어|다른이름|영문명|한글명"
)
_STANDS_FOR = re.compile(
    r"(?:is)?(?:an?)?(?:standsfor|shortfor|(?:alias|abbreviation|acronym|synonym)(?:of|for))"
    r"|정식명칭"
)


@dataclass(frozen=True, slots=True)
class Fact:
    origin: Origin
    subject: str
    relation: str
    named: str = ""
    """Its value, where that is a name. Only the name's key is stored."""
    period: str = ""
    context: str = ""
    source: str = ""
    table_id: str | None = None
    row_at: int | None = None
    column_at: int | None = None
    passage_at: int | None = None
    span_start: int | None = None
    span_end: int | None = None

    def names(self) -> Iterator[tuple[str, NameKind, str]]:
        """Each key that it brings, its kind, and the key that it leads to."""
        for name in filter(None, (self.subject, self.named)):
            key = name_key(name)
            yield key, "own", key
            yield from ((one, kind, key) for one, kind in other_names(name) if one not in ("", key))
        if self.named and self.origin != "prose":
            subject, relation, named = map(name_key, (self.subject, self.relation, self.named))
            if _CALLED.fullmatch(relation):
                yield named, "alias", subject
            elif _STANDS_FOR.fullmatch(relation):
                yield subject, "alias", named
