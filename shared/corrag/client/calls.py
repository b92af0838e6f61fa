"""A request as a value, so that each is written once for both clients."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, overload
from urllib.parse import quote

import httpx
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from corrag.errors import CorragError, Unavailable, from_problem
from corrag.schemas import Problem

if TYPE_CHECKING:
    from corrag.client import AsyncClient, Client

P = ParamSpec("P")
T = TypeVar("T")

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@dataclass(frozen=True)
class Call(Generic[T]):
    method: str
    path: str
    parse: Callable[[bytes], T]
    arguments: dict[str, Any]

    def read(self, response: httpx.Response) -> T:
        if not response.is_success:
            raise _refusal(response)
        return self.parse(response.content)


def call(
    method: str, path: str, parse: Callable[[bytes], T], body: object = None, **arguments: Any
) -> Call[T]:
    if body is not None:
        headers = {"Content-Type": "application/json"} | arguments.get("headers", {})
        arguments |= {"content": to_json(body), "headers": headers}
    return Call(method, path, parse, arguments)


def a(kind: type[T]) -> Callable[[bytes], T]:
    return _adapter(kind).validate_json


def nothing(_: bytes) -> None:
    return None


def path(*segments: str) -> str:
    """An id may hold slashes and dots, and stays one segment."""
    return "/".join(["/v1", *(quote(one, safe="").replace(".", "%2E") for one in segments)])


class endpoint(Generic[P, T]):
    """Makes a method that describes a call send it, and be awaited where its client is."""

    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T]]) -> None:
        self._describe = describe

    @overload
    def __get__(self, client: "Client", owner: type) -> Callable[P, T]: ...

    @overload
    def __get__(
        self, client: "AsyncClient", owner: type
    ) -> Callable[P, Coroutine[Any, Any, T]]: ...

    def __get__(self, client: Any, owner: type) -> Any:
        @wraps(self._describe)
        def send(*args: P.args, **kwargs: P.kwargs) -> Any:
            return client.send(self._describe(client, *args, **kwargs))

        return send


def _refusal(response: httpx.Response) -> CorragError:
    try:
        error = from_problem(Problem.model_validate_json(response.content))
    except ValidationError:
        return Unavailable(f"{response.url.netloc.decode()} answered HTTP {response.status_code}.")
    wait = response.headers.get("retry-after", "")
    error.retry_after = int(wait) if wait.isdecimal() else None
    return error
