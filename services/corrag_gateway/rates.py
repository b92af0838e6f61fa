"""Each key's requests a minute, counted in Redis for all gateways."""

import asyncio
import logging
import math
import time

from limits import RateLimitItemPerMinute
from limits.aio.storage import MemoryStorage, RedisStorage
from limits.aio.strategies import FixedWindowRateLimiter, RateLimiter
from redis import RedisError

from corrag.errors import TooManyRequests
from corrag.schemas.keys import Grant

_PATIENCE_SECONDS = 1
_ALONE_SECONDS = 5
_log = logging.getLogger("corrag.gateway")


class Rates:
    """While Redis is away, each gateway counts for itself."""

    def __init__(self, redis_url: str) -> None:
        url = redis_url.replace("unix://", "redis+unix://", 1)
        storage = RedisStorage(
            f"async+{url}",
            implementation="redispy",
            key_prefix="corrag:rate",
            max_connections=10_000,
        )
        self._shared = FixedWindowRateLimiter(storage)
        self._own = FixedWindowRateLimiter(MemoryStorage())
        self._alone_until = 0.0

    async def count(self, grant: Grant) -> None:
        if not grant.rate:
            return None
        if time.monotonic() >= self._alone_until:
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    return await _count(self._shared, grant)
            except (RedisError, OSError):
                _log.exception("counting requests without Redis")
                self._alone_until = time.monotonic() + _ALONE_SECONDS
        return await _count(self._own, grant)


async def _count(limiter: RateLimiter, grant: Grant) -> None:
    limit = RateLimitItemPerMinute(grant.rate)
    if not await limiter.hit(limit, grant.id):
        reset = (await limiter.get_window_stats(limit, grant.id)).reset_time
        seconds = max(math.ceil(reset - time.time()), 1)
        raise TooManyRequests(
            f"This key may make {grant.rate:,} requests a minute. Try again in {seconds} s.",
            seconds,
        )
