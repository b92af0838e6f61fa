"""A typed client for the HTTP API. A refused request raises the matching `CorragError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from ssl import SSLContext
from typing import Any, Self

import httpx

from corrag.client.calls import Call, T
from corrag.client.endpoints import Endpoints
from corrag.errors import Unavailable

__all__ = ["AsyncClient", "Client"]


class Client(Endpoints):
    """Safe to share between threads."""

    def __init__(
        self, url: str, api_key: str, timeout: float = 180, verify: SSLContext | None = None
    ) -> None:
        self.url = url.rstrip("/")
        self._http = httpx.Client(**_options(url, api_key, timeout, verify))

    def send(self, call: Call[T]) -> T:
        with _reaching(self.url):
            return call.read(self._http.request(call.method, call.path, **call.arguments))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()


class AsyncClient(Endpoints):
    """The same methods, to be awaited."""

    def __init__(
        self, url: str, api_key: str, timeout: float = 180, verify: SSLContext | None = None
    ) -> None:
        self.url = url.rstrip("/")
        self._http = httpx.AsyncClient(**_options(url, api_key, timeout, verify))

    async def send(self, call: Call[T]) -> T:
        with _reaching(self.url):
            return call.read(await self._http.request(call.method, call.path, **call.arguments))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()


def _options(url: str, api_key: str, timeout: float, verify: SSLContext | None) -> dict[str, Any]:
    address = httpx.URL(url)
    local = address.host in ("127.0.0.1", "localhost", "::1")
    return {
        "base_url": url,
        "headers": {"Authorization": f"Bearer {api_key}"},
        "timeout": httpx.Timeout(timeout, connect=5),
        "trust_env": not local,  # a proxy has no business with a local stack's key
        # Plain HTTP is spared the loading of certificates.
        "verify": address.scheme == "https" and (verify or httpx.create_ssl_context()),
    }


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    try:
        yield
    except httpx.TransportError as error:
        told = f"did not answer ({type(error).__name__})"
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            told = "has a certificate that is not trusted for that name. Check CORRAG_CA_FILE"
        raise Unavailable(f"{url} {told}.") from error
