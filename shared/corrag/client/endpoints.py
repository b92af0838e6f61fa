"""The API's requests."""

from collections.abc import Sequence
from typing import IO, Any

from pydantic_core import from_json, to_json

from corrag import schemas
from corrag.client.calls import Call, a, call, endpoint, nothing, path
from corrag.schemas.experiments import Experiment, ExperimentRequest, Report
from corrag.schemas.feedback import Calibration, Case, Feedback
from corrag.schemas.jobs import ParkedJob
from corrag.schemas.keys import Grant, Key, KeyRequest, NewKey
from corrag.schemas.memory import Profile

FILE_TYPE = "application/octet-stream"


class _Questions:
    @endpoint
    def ask(self, /, collection: str, question: str, **fields: Any) -> Call[schemas.Answer]:
        """`fields` are the rest of `AskRequest`, such as `user_id` and `options`."""
        body = {"collection": collection, "question": question, **fields}
        return call("POST", path("ask"), a(schemas.Answer), body)

    @endpoint
    def search(
        self, /, collection: str, query: str, k: int = 5, **fields: Any
    ) -> Call[list[schemas.Hit]]:
        body = {"collection": collection, "query": query, "k": k, **fields}
        return call("POST", path("search"), lambda found: a(schemas.SearchResult)(found).hits, body)

    @endpoint
    def verify(
        self, answer: str, evidence: Sequence[str], question: str | None = None
    ) -> Call[schemas.Verification]:
        body = {"answer": answer, "evidence": evidence, "question": question}
        return call("POST", path("verify"), a(schemas.Verification), body)

    @endpoint
    def rate(self, answer_id: str, rating: int, comment: str = "") -> Call[Feedback]:
        body = {"rating": rating, "comment": comment}
        return call("PUT", path("answers", answer_id, "feedback"), a(Feedback), body)

    @endpoint
    def profile(self, collection: str, user_id: str) -> Call[Profile]:
        return call("GET", _in(collection, "users", user_id, "profile"), a(Profile))

    @endpoint
    def erase(self, collection: str, user_id: str) -> Call[None]:
        return call("DELETE", _in(collection, "users", user_id, "profile"), nothing)

    @endpoint
    def job(self, job_id: str) -> Call[schemas.Job]:
        return call("GET", path("jobs", job_id), a(schemas.Job))

    @endpoint
    def cancel(self, job_id: str) -> Call[schemas.Job]:
        return call("DELETE", path("jobs", job_id), a(schemas.Job))


class _Documents:
    @endpoint
    def collections(self) -> Call[list[schemas.Collection]]:
        return call("GET", path("collections"), a(list[schemas.Collection]))

    @endpoint
    def put_collection(self, /, collection: str, **fields: Any) -> Call[schemas.Collection]:
        """`fields` are those of `CollectionRequest`, such as `pack`."""
        return call("PUT", _in(collection), a(schemas.Collection), fields)

    @endpoint
    def delete_collection(self, collection: str) -> Call[None]:
        return call("DELETE", _in(collection), nothing)

    @endpoint
    def add(self, collection: str, documents: Sequence[schemas.NewDocument]) -> Call[schemas.Job]:
        """Returns at once. Poll `job` until its state is no longer `running`."""
        return call("POST", _in(collection, "documents"), a(schemas.Job), {"documents": documents})

    @endpoint
    def add_files(
        self,
        collection: str,
        files: Sequence[tuple[str, IO[bytes] | bytes]],
        metadata: schemas.Metadata | None = None,
    ) -> Call[schemas.Job]:
        """Each file under its id. Returns at once, as `add` does."""
        parts = [("file", (name, content, FILE_TYPE)) for name, content in files]
        data = {"metadata": to_json(metadata or {}).decode()}
        return call("POST", _in(collection, "documents"), a(schemas.Job), files=parts, data=data)

    @endpoint
    def documents(
        self, collection: str, offset: int = 0, limit: int = 1_000
    ) -> Call[list[schemas.DocumentSummary]]:
        page = {"offset": offset, "limit": limit}
        return call(
            "GET", _in(collection, "documents"), a(list[schemas.DocumentSummary]), params=page
        )

    @endpoint
    def document(self, collection: str, document_id: str) -> Call[schemas.Document]:
        return call("GET", _in(collection, "documents", document_id), a(schemas.Document))

    @endpoint
    def delete(self, collection: str, document_id: str) -> Call[None]:
        return call("DELETE", _in(collection, "documents", document_id), nothing)


class _Operations:
    url: str

    @endpoint
    def check_ready(self) -> Call[None]:
        return call("GET", "/readyz", nothing)

    @endpoint
    def parked(self) -> Call[list[ParkedJob]]:
        return call("GET", path("parked"), a(list[ParkedJob]))

    @endpoint
    def replay(self, job_id: str) -> Call[schemas.Job]:
        return call("POST", path("parked", job_id, "replay"), a(schemas.Job))

    @endpoint
    def me(self) -> Call[Grant]:
        return call("GET", path("me"), a(Grant))

    @endpoint
    def sign_in_address(self) -> Call[str]:
        """The page's address, with a code that signs one browser in within ten minutes."""
        return call(
            "POST",
            path("sign-in-codes"),
            lambda body: f"{self.url}/#code={from_json(body)['code']}",
        )

    @endpoint
    def create_key(self, request: KeyRequest) -> Call[NewKey]:
        return call("POST", path("keys"), a(NewKey), request)

    @endpoint
    def keys(self) -> Call[list[Key]]:
        return call("GET", path("keys"), a(list[Key]))

    @endpoint
    def revoke_key(self, key_id: str) -> Call[None]:
        return call("DELETE", path("keys", key_id), nothing)


class _Quality:
    @endpoint
    def ratings(self, collection: str, after: str = "") -> Call[list[Case]]:
        """One page. `after` is the last id of the page before."""
        return call("GET", _in(collection, "ratings"), a(list[Case]), params={"after": after})

    @endpoint
    def calibration(self, collection: str) -> Call[Calibration]:
        return call("GET", _in(collection, "calibration"), a(Calibration))

    @endpoint
    def apply_calibration(self, collection: str, calibration: Calibration) -> Call[Calibration]:
        return call("PUT", _in(collection, "calibration"), a(Calibration), calibration)

    @endpoint
    def undo_calibration(self, collection: str) -> Call[Calibration]:
        return call("DELETE", _in(collection, "calibration"), a(Calibration))

    @endpoint
    def experiments(self, collection: str) -> Call[list[Experiment]]:
        return call("GET", _in(collection, "experiments"), a(list[Experiment]))

    @endpoint
    def start_experiment(self, collection: str, plan: ExperimentRequest) -> Call[Experiment]:
        return call("POST", _in(collection, "experiments"), a(Experiment), plan)

    @endpoint
    def stop_experiment(self, collection: str, name: str) -> Call[Experiment]:
        return call("POST", _in(collection, "experiments", name, "stop"), a(Experiment))

    @endpoint
    def experiment_report(self, collection: str, name: str) -> Call[Report]:
        return call("GET", _in(collection, "experiments", name), a(Report))


class Endpoints(_Questions, _Documents, _Operations, _Quality):
    pass


def _in(collection: str, *segments: str) -> str:
    return path("collections", collection, *segments)
