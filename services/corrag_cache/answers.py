"""Entries in Redis, bounded in number, size and age.

An entry is a string. Sorted sets list it by age: among all entries, and by collection, scope,
author and terms. The ledger knows each entry's size and lists, so that it leaves them all at once.
"""

import time
from collections.abc import Sequence
from typing import Any

from corrag.messages import Ask
from corrag.settings import Settings
from corrag_cache.entries import Entry
from corrag_cache.keys import Key, digest

_LARGEST_ENTRY = 256_000
_OVERHEAD = 1_200
"""About the bytes that an entry's key, ledger line and listings take."""
_MOST_CANDIDATES = 16
_BATCH = 500
_LEDGER, _ALL = "corrag:cache:ledger", "corrag:cache:all"

_DROP = f"""
local function drop(key)
  local line = redis.call('HGET', '{_LEDGER}', key)
  if line then
    line = cjson.decode(line)
    for _, list in ipairs(line.lists) do redis.call('ZREM', list, key) end
    redis.call('HDEL', '{_LEDGER}', key)
    redis.call('HINCRBY', '{_LEDGER}', 'bytes', -line.size)
  end
  redis.call('UNLINK', key)
end
local function drop_first(list)
  local key = redis.call('ZPOPMIN', list)[1]
  if key then drop(key) end
  return key
end
"""
_PUT = f"""{_DROP}
local key, body, size, now, seconds, most_entries, most_bytes = unpack(ARGV)
drop(key)
redis.call('SET', key, body, 'EX', seconds)
redis.call('HSET', '{_LEDGER}', key, cjson.encode({{size = tonumber(size), lists = KEYS}}))
redis.call('HINCRBY', '{_LEDGER}', 'bytes', size)
redis.call('EXPIRE', '{_LEDGER}', seconds)
for _, list in ipairs(KEYS) do
  redis.call('ZADD', list, now, key)
  redis.call('EXPIRE', list, seconds)
end
while redis.call('ZCARD', KEYS[1]) > tonumber(most_entries) do drop_first(KEYS[1]) end
while tonumber(redis.call('HGET', '{_LEDGER}', 'bytes')) > tonumber(most_bytes)
  and drop_first('{_ALL}') do end
"""
_REMOVE = f"{_DROP} for _, key in ipairs(KEYS) do drop(key) end"


class AnswerCache:
    def __init__(self, redis: Any, settings: Settings) -> None:
        self._redis, self._settings = redis, settings
        self._put, self._remove = redis.register_script(_PUT), redis.register_script(_REMOVE)

    def get(self, key: Key) -> Entry | None:
        entries = self._read([_name("entry", key.wording)])
        return next((entry for entry in entries if key.spaced_like(entry.gaps)), None)

    def holds_any(self, key: Key) -> bool:
        return bool(self._redis.exists(_name("scope", key.scope)))

    def with_terms(self, terms: str) -> list[Entry]:
        """The newest entries whose `Likeness.terms` these are."""
        return self._read(self._redis.zrevrange(_name("terms", terms), 0, _MOST_CANDIDATES - 1))

    def put(self, ask: Ask, key: Key, entry: Entry) -> bool:
        """False if it is too large."""
        body = entry.model_copy(update={"gaps": key.gaps}).model_dump_json().encode()
        if len(body) > _LARGEST_ENTRY:
            return False
        lists = [_name("collection", ask.scope.collection_id), _ALL, _name("scope", key.scope)]
        if ask.user_id:
            lists.append(_author(ask.scope.tenant, ask.user_id))
        if entry.likeness:
            lists.append(_name("terms", entry.likeness.terms))
        settings, size = self._settings, len(body) + _OVERHEAD
        bounds = settings.cache_seconds, settings.cache_entries, settings.cache_megabytes * 10**6
        self._put(lists, [_name("entry", key.wording), body, size, time.time(), *bounds])
        return True

    def discard(self, key: Key) -> None:
        self._remove([_name("entry", key.wording)])

    def forget_collection(self, collection_id: int) -> None:
        self._clear(_name("collection", collection_id))

    def forget_user(self, tenant: str, user_id: str) -> None:
        self._clear(_author(tenant, user_id))

    def forget_expired(self) -> None:
        """Redis expires an entry, but not its place in the lists."""
        self._clear(_ALL, before=time.time() - self._settings.cache_seconds)

    def _read(self, names: Sequence[str]) -> list[Entry]:
        bodies = self._redis.mget(names) if names else []
        return [Entry.model_validate_json(body) for body in bodies if body]

    def _clear(self, listing: str, before: float = float("inf")) -> None:
        while names := self._redis.zrangebyscore(listing, 0, before, start=0, num=_BATCH):
            self._remove(names)
            self._redis.zrem(listing, *names)  # in case that the ledger was lost


def _name(kind: str, value: object) -> str:
    return f"corrag:cache:{kind}:{value}"


def _author(tenant: str, user_id: str) -> str:
    return _name("author", digest(tenant, user_id))
