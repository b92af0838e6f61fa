"""Document metadata: which edition is in force, and what a filter selects."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from dateutil import parser

from corrag.errors import InvalidInput
from corrag.groups import Groups, may_read, stated_groups
from corrag.schemas import Metadata


@dataclass(frozen=True)
class Edition:
    revision_id: int
    document_id: str
    effective: date | None
    supersedes: Sequence[str]
    audience: str = ""
    writer_groups: Groups = None
    """It replaces only the documents that its writer may read."""


@dataclass(frozen=True)
class Selection:
    """A request's filter, understood."""

    labels: list[list[str]]
    """A document must bear one label from each list."""
    as_of: date | None
    """None where every edition is wanted."""


def effective_date(metadata: Metadata) -> date | None:
    return _date(metadata, "effective_date")


def superseded_ids(metadata: Metadata) -> list[str]:
    return _fields(metadata).get("supersedes", [])


def labels_of(document_id: str, metadata: Metadata) -> list[str]:
    groups = _labels(metadata | {"document_id": document_id})
    return [label for group in groups.values() for label in group]


def stated_routes(metadata: Metadata) -> list[str]:
    return [_folded(one) for one in _fields(metadata).get("route", [])]


def route_labels(routes: Sequence[str] | None) -> list[str]:
    """No name in metadata is empty, so no filter can spell one of these."""
    return [f"\nroute\n{one}" for one in routes or [""]]


def group_labels(groups: Sequence[str] | None) -> list[str]:
    """With no groups, the label of a document that is open to all."""
    return [f"\ngroup\n{one}" for one in groups or [""]]


def indexed_labels(document_id: str, metadata: Metadata, routes: Sequence[str] | None) -> list[str]:
    """All that a document bears: those for filters, its routes and its access groups."""
    own = labels_of(document_id, metadata)
    return own + route_labels(routes) + group_labels(stated_groups(metadata))


def selection(wanted: Metadata) -> Selection:
    editions = _fields(wanted).get("editions", ["current"])
    if editions not in (["current"], ["all"]):
        raise InvalidInput('The filter "editions" takes "current" or "all".')
    groups = [group for name, group in _labels(wanted).items() if name not in ("as_of", "editions")]
    day = _date(wanted, "as_of") or date.today()
    return Selection(groups, day if editions == ["current"] else None)


def out_of_force(editions: Sequence[Edition], day: date) -> set[int]:
    """The revisions that have not taken effect by that day, or that another has replaced."""
    begun = {one.document_id: one for one in editions if (one.effective or date.min) <= day}
    hidden = {one.revision_id for one in editions if one.document_id not in begun}
    for edition in begun.values():
        named = (begun[name] for name in edition.supersedes if name in begun)
        hidden |= {
            old.revision_id
            for old in named
            if _replaces(edition, old)
            and (not _replaces(old, edition) or _age(old) < _age(edition))
        }
    return hidden


def _replaces(edition: Edition, old: Edition) -> bool:
    return old.document_id in edition.supersedes and may_read(edition.writer_groups, old.audience)


def _age(edition: Edition) -> tuple[date, int]:
    return edition.effective or date.min, edition.revision_id


def _fields(metadata: Metadata) -> dict[str, list[str]]:
    """Names in one spelling, and every value as a list of texts."""
    return {
        re.sub(r"[\s-]+", "_", name.strip().casefold()): [
            str(one).strip() for one in (value if isinstance(value, list) else [value])
        ]
        for name, value in metadata.items()
    }


def _labels(metadata: Metadata) -> dict[str, list[str]]:
    fields = _fields(metadata)
    if day := effective_date(metadata):
        fields["effective_date"] = [day.isoformat()]
    return {
        name: [f"{name}\n{value if name == 'document_id' else _folded(value)}" for value in values]
        for name, values in fields.items()
    }


def _folded(value: str) -> str:
    return unicodedata.normalize("NFC", value).casefold()


def _date(metadata: Metadata, name: str) -> date | None:
    written = " ".join(_fields(metadata).get(name, []))
    if not written:
        return None
    text = re.sub(r"^(\d{4}) ?[년.] ?(\d\d?) ?[월.] ?(\d\d?) ?[일.]?", r"\1-\2-\3", written)
    day_first = not re.match(r"\d{4}", text)
    try:
        # Two readings, under different assumptions, agree only if nothing was guessed.
        one = parser.parse(text, default=datetime(2000, 1, 1)).date()
        other = parser.parse(text, default=datetime(2004, 3, 3), dayfirst=day_first).date()
    except (ValueError, OverflowError):
        raise InvalidInput(f"{name} {written!r} is not a date. Write it as YYYY-MM-DD.") from None
    if one != other:
        raise InvalidInput(f"{name} {written!r} is ambiguous. Write it as YYYY-MM-DD.")
    return one
