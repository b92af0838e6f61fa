"""What a user is told when something that corrag stands on has failed."""

import errno

from kombu.exceptions import OperationalError as BrokerError
from redis import RedisError
from sqlalchemy import exc

from corrag.errors import CorragError, Unavailable

_NO_ROOM = ("disk is full", "disk i/o error", "no space left", "file too large", "quota exceeded")
_DATABASE = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)


def explain(error: Exception) -> CorragError | None:
    """None for an error that says nothing of the stores, such as a bug."""
    if isinstance(error, CorragError):
        return error
    if _disk_is_full(error):
        return Unavailable("The disk is full, or cannot be written. Free some space.", 30)
    if isinstance(error, _DATABASE):
        return Unavailable("The database is unavailable or too slow. Try again.")
    if isinstance(error, RedisError | BrokerError):
        return Unavailable("Redis is unavailable. Try again.")
    if type(error).__module__.startswith("qdrant_client"):
        return Unavailable("The index is unavailable or too slow. Check CORRAG_QDRANT_URL.")
    return None


def may_pass(error: Exception) -> bool:
    """Whether the same work is worth another try in a few seconds."""
    return isinstance(error, (*_DATABASE, RedisError, BrokerError)) and not _disk_is_full(error)


def _disk_is_full(error: Exception) -> bool:
    """SQLite, PostgreSQL and Qdrant Edge (with a bare `Exception`) say so only in words."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
    told = error.orig if isinstance(error, exc.OperationalError) else error
    native = told is not error or type(error) is Exception
    return native and any(words in str(told).lower() for words in _NO_ROOM)
