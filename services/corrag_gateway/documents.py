"""Collections and their documents."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Connection

from corrag import routes, schemas
from corrag.errors import from_problem
from corrag.messages import Message
from corrag.packs import load_pack
from corrag.store.uploads import Upload
from corrag_gateway.access import Asker, Caller, Writer
from corrag_gateway.admission import admit
from corrag_gateway.backend import Backend, Services
from corrag_gateway.jobs import accepted, describe
from corrag_gateway.resends import IdempotencyKey, Note, Receipt
from corrag_gateway.restricted import check_groups, check_replacements
from corrag_gateway.upload_body import BODY_SCHEMA, read_uploads

router = APIRouter(prefix="/collections", tags=["documents"])

Name = Annotated[schemas.CollectionName, Path()]
DocumentId = Annotated[schemas.Identifier, Path()]
Offset = Annotated[int, Query(ge=0, le=2**31)]
Limit = Annotated[int, Query(ge=1, le=10_000)]
_FAILURES_SHOWN = 20


@router.get("")
def list_collections(caller: Asker, backend: Services) -> list[schemas.Collection]:
    return caller.collections(backend)


@router.put("/{collection}")
def put_collection(
    collection: Name,
    caller: Writer,
    backend: Services,
    body: schemas.CollectionRequest | None = None,
) -> schemas.Collection:
    """Create a collection, or change it. What the body leaves out stays as it is."""
    wanted = body or schemas.CollectionRequest()
    caller.reach(collection)
    if wanted.pack:
        load_pack(wanted.pack, backend.settings.packs_folder)
    if wanted.graph_budget is not None:  # it spends model calls
        caller.require("admin")
    backend.collections.put(caller.tenant, collection, wanted.pack, wanted.graph_budget)
    return get_collection(collection, caller, backend)


@router.get("/{collection}")
def get_collection(collection: Name, caller: Asker, backend: Services) -> schemas.Collection:
    return caller.collections(backend, caller.collection(backend, collection).name)[0]


@router.post(
    "/{collection}/documents",
    response_model=schemas.Job,
    responses={202: {"model": schemas.Job}},
    openapi_extra={"requestBody": BODY_SCHEMA},
)
async def add_documents(
    collection: Name,
    request: Request,
    caller: Writer,
    backend: Services,
    wait: Annotated[bool, Query(description="Reply once everything is indexed.")] = False,
    idempotency_key: IdempotencyKey = None,
) -> schemas.Job | Response:
    """Add or replace documents, creating the collection if need be. Each file fails alone."""
    caller.reach(collection)
    uploads = await read_uploads(request)
    job_id = await run_in_threadpool(
        Receipt(backend.database, caller.key_id, idempotency_key).once,
        lambda: [collection, {one.document_id: one.digest() for one in uploads}],
        partial(_submit, backend, caller, collection, uploads),
    )
    if not wait:
        return await accepted(backend, caller.tenant, job_id)
    job = await run_in_threadpool(describe, backend, await backend.wait(caller.tenant, job_id))
    _raise_for_failures(job.documents)
    return job


@router.get("/{collection}/documents")
def list_documents(
    collection: Name, caller: Asker, backend: Services, offset: Offset = 0, limit: Limit = 1_000
) -> list[schemas.DocumentSummary]:
    """In the order of their ids."""
    found = caller.collection(backend, collection)
    return caller.library(backend).summaries(found.id, offset, limit)


@router.get("/{collection}/documents/{document_id:path}")
def get_document(
    collection: Name, document_id: DocumentId, caller: Asker, backend: Services
) -> schemas.Document:
    return caller.library(backend).document(caller.collection(backend, collection).id, document_id)


@router.delete("/{collection}/documents/{document_id:path}", status_code=204)
async def delete_document(
    collection: Name, document_id: DocumentId, caller: Writer, backend: Services
) -> None:
    """Hides the document at once, and replies when it is gone from every store."""

    def remove() -> str:
        found, timeout = caller.collection(backend, collection), backend.settings.upload_timeout
        job_id = backend.uploads.remove(found, document_id, timeout, caller.itself, caller.groups)
        backend.dispatch(Message(), routes.INDEX)
        return job_id

    await backend.wait(caller.tenant, await run_in_threadpool(remove))


def _submit(backend: Backend, caller: Caller, name: str, uploads: list[Upload], note: Note) -> str:
    check_groups(uploads, caller.groups)
    collection = backend.collections.put(caller.tenant, name)

    def vet(connection: Connection, job_id: str) -> None:
        note(connection, job_id)
        check_replacements(connection, collection.id, uploads, caller.groups)
        admit(backend, connection, job_id)

    timeout = backend.settings.upload_timeout
    message = backend.uploads.accept(
        collection, uploads, Message(), timeout, caller.itself, caller.groups, vet
    )
    backend.dispatch(message, routes.PARSE)
    return message.job_id


def _raise_for_failures(documents: list[schemas.UploadedDocument]) -> None:
    failures = [(one.id, one.error) for one in documents if one.error]
    if failures:
        causes = [f"{name}: {error.detail}" for name, error in failures[:_FAILURES_SHOWN]]
        if len(documents) > 1:
            causes.insert(
                0, f"{len(failures)} of {len(documents)} documents failed; the rest are indexed."
            )
        raise from_problem(failures[0][1].model_copy(update={"detail": " ".join(causes)}))
