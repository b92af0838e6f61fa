"""A typed client for the HTTP API."""

from collections.abc import Sequence
from typing import IO, Any, Self
from urllib.parse import quote

import httpx
from pydantic import ValidationError
from pydantic_core import to_json

from corrag import schemas
from corrag.errors import Unavailable, from_problem
from corrag.schemas.jobs import ParkedJob
from corrag.schemas.keys import Grant, Key, KeyRequest, NewKey


class Client:
    """Safe to share between threads. A refused request raises the matching `CorragError`."""

    def __init__(self, url: str, api_key: str, timeout: float = 180) -> None:
        local = httpx.URL(url).host in ("127.0.0.1", "localhost", "::1")
        self._http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {api_key}"},
            timeout=httpx.Timeout(timeout, connect=5),
            trust_env=not local,  # a proxy has no business with a local stack's key
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def check_ready(self) -> None:
        self._send("GET", "/readyz")

    def ask(self, collection: str, question: str, **fields: Any) -> schemas.Answer:
        """`fields` are the rest of `AskRequest`, such as `user_id` and `options`."""
        body = {"collection": collection, "question": question, **fields}
        return schemas.Answer(**self._post("/v1/ask", body))

    def search(self, collection: str, query: str, k: int = 5, **fields: Any) -> list[schemas.Hit]:
        body = {"collection": collection, "query": query, "k": k, **fields}
        return schemas.SearchResult(**self._post("/v1/search", body)).hits

    def verify(
        self, answer: str, evidence: Sequence[str], question: str | None = None
    ) -> schemas.Verification:
        body = {"answer": answer, "evidence": evidence, "question": question}
        return schemas.Verification(**self._post("/v1/verify", body))

    def add(self, collection: str, documents: Sequence[schemas.NewDocument]) -> schemas.Job:
        """Returns at once. Poll `job` until its state is no longer `running`."""
        return schemas.Job(**self._post(_documents(collection), {"documents": documents}))

    def add_files(
        self,
        collection: str,
        files: Sequence[tuple[str, IO[bytes] | bytes]],
        metadata: schemas.Metadata | None = None,
    ) -> schemas.Job:
        """Each file under its id. Returns at once, as `add` does."""
        parts = [("file", (name, content, "application/octet-stream")) for name, content in files]
        data = {"metadata": to_json(metadata or {}).decode()}
        return schemas.Job(**self._send("POST", _documents(collection), files=parts, data=data))

    def job(self, job_id: str) -> schemas.Job:
        return schemas.Job(**self._send("GET", f"/v1/jobs/{_segment(job_id)}"))

    def cancel(self, job_id: str) -> schemas.Job:
        return schemas.Job(**self._send("DELETE", f"/v1/jobs/{_segment(job_id)}"))

    def parked(self) -> list[ParkedJob]:
        return [ParkedJob(**one) for one in self._send("GET", "/v1/parked")]

    def replay(self, job_id: str) -> schemas.Job:
        return schemas.Job(**self._send("POST", f"/v1/parked/{_segment(job_id)}/replay"))

    def document(self, collection: str, document_id: str) -> schemas.Document:
        return schemas.Document(
            **self._send("GET", f"{_documents(collection)}/{_segment(document_id)}")
        )

    def delete(self, collection: str, document_id: str) -> None:
        self._send("DELETE", f"{_documents(collection)}/{_segment(document_id)}")

    def me(self) -> Grant:
        return Grant(**self._send("GET", "/v1/me"))

    def create_key(self, request: KeyRequest) -> NewKey:
        return NewKey(**self._post("/v1/keys", request.model_dump()))

    def keys(self) -> list[Key]:
        return [Key(**one) for one in self._send("GET", "/v1/keys")]

    def revoke_key(self, key_id: str) -> None:
        self._send("DELETE", f"/v1/keys/{_segment(key_id)}")

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        return self._send(
            "POST", path, content=to_json(body), headers={"Content-Type": "application/json"}
        )

    def _send(self, method: str, path: str, **arguments: Any) -> Any:
        try:
            response = self._http.request(method, path, **arguments)
        except httpx.TransportError as error:
            raise Unavailable(
                f"{self._http.base_url} did not answer ({type(error).__name__})."
            ) from error
        if response.is_success:
            return response.json() if response.content else None
        try:
            raise from_problem(schemas.Problem.model_validate_json(response.content))
        except ValidationError:
            raise Unavailable(
                f"{self._http.base_url} answered HTTP {response.status_code}."
            ) from None


def _documents(collection: str) -> str:
    return f"/v1/collections/{_segment(collection)}/documents"


def _segment(text: str) -> str:
    return quote(text, safe="").replace(".", "%2E")
