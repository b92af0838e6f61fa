"""Access groups, in SQL."""

from sqlalchemy import ColumnElement, Table, or_, true

from corrag.groups import Groups, member
from corrag.store.schema import revisions


def readable(groups: Groups, table: Table = revisions) -> ColumnElement[bool]:
    """The rows of `revisions`, or of `terms`, that a caller with these groups may see."""
    if groups is None:
        return true()
    audience = table.c.audience
    return or_(audience == "", *(audience.contains(member(one), autoescape=True) for one in groups))
