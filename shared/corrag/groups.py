"""Access groups: which a document names, and who may read it."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from corrag.schemas.base import Metadata

Groups = Collection[str] | None
"""A caller's groups. None for a caller who may see every document."""

_NAME = re.compile(
    r"(access|acl|allowed|security)?groups?|acls?|(접근|접근권한|권한|열람|보안)?그룹"
)
_BETWEEN = re.compile(r"[,;|\n]")


def group_names(written: Iterable[object]) -> list[str]:
    """In one spelling, and sorted. One text may list several."""
    names = (name for one in written for name in _BETWEEN.split(_folded(str(one))))
    return sorted({" ".join(name.split()) for name in names} - {""})


def stated_groups(metadata: Metadata) -> list[str] | None:
    """None where the metadata says nothing of them."""
    values = [
        value if isinstance(value, list) else [value]
        for name, value in metadata.items()
        if _NAME.fullmatch(re.sub(r"[\W_]", "", _folded(name)))
    ]
    return group_names(one for value in values for one in value) if values else None


def audience_of(metadata: Metadata) -> str:
    """A document's groups as SQL holds them: each between line breaks. Empty for an open one."""
    return "".join(member(name) for name in stated_groups(metadata) or ())


def member(group: str) -> str:
    """What an audience holds if it includes this group."""
    return f"\n{group}\n"


def may_read(groups: Groups, audience: str) -> bool:
    return groups is None or not audience or any(member(one) in audience for one in groups)


def covers(wider: Collection[str] | None, narrower: Collection[str] | None) -> bool:
    """Whether the first grant holds all of the second, where None is everything."""
    return wider is None or (narrower is not None and set(narrower) <= set(wider))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
