"""The stored keys. Every request reads its key's row, so a revocation needs no message."""

import hashlib
import secrets
import time
from typing import Any

import anyio
from sqlalchemy import bindparam, insert, select, update

from corrag.errors import SetupError
from corrag.schemas.keys import Grant, Key, NewKey
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.store.schema.access import api_keys

FIRST = "first"
"""The id of `CORRAG_API_KEY`."""
_PREFIX = "corrag_"
_IN_FORCE = select(api_keys).where(
    api_keys.c.digest == bindparam("digest"), api_keys.c.revoked.is_(None)
)


class Keyring:
    def __init__(self, database: Database, settings: Settings) -> None:
        if settings.api_key is None:
            raise SetupError("Set CORRAG_API_KEY, or start the services with `corrag up`.")
        self._database = database
        self._first_digest = _digest(settings.api_key.get_secret_value().strip())
        self._first = Grant(
            id=FIRST,
            name="CORRAG_API_KEY",
            tenant="default",
            role="admin",
            any_user=True,
            groups=None,
            rate=settings.api_key_rate,
        )
        # Threads of its own: the routes' may all be waiting for their turn to write.
        self._threads = anyio.CapacityLimiter(4)

    async def identify(self, secret: str) -> Grant | None:
        digest = _digest(secret)
        if secrets.compare_digest(digest, self._first_digest):
            return self._first
        if not secret.startswith(_PREFIX):
            return None
        found = await anyio.to_thread.run_sync(
            self._read, _IN_FORCE, {"digest": digest}, limiter=self._threads
        )
        return found[0] if found else None

    def create(self, grant: Grant, maker: str) -> NewKey:
        secret = _PREFIX + secrets.token_hex(24)
        row = grant.model_dump() | {"created": time.time(), "created_by": maker}
        with self._database.write() as connection:
            connection.execute(insert(api_keys), row | {"digest": _digest(secret)})
        return NewKey(**row, key=secret)

    def listed(self, **wanted: str) -> list[Key]:
        """Oldest first, the revoked ones included."""
        return self._read(select(api_keys).filter_by(**wanted).order_by(api_keys.c.created))

    def revoke(self, key_id: str) -> None:
        statement = update(api_keys).filter_by(id=key_id, revoked=None)
        with self._database.write() as connection:
            connection.execute(statement.values(revoked=time.time()))

    def _read(self, query: Any, values: dict[str, str] | None = None) -> list[Key]:
        with self._database.read() as connection:
            return [Key(**row) for row in connection.execute(query, values).mappings()]


def _digest(secret: str) -> str:
    """A secret is 192 random bits, so a slow or salted hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()
