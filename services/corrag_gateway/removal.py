"""Deleting a collection."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from corrag import routes
from corrag.errors import Forbidden
from corrag.messages import Message
from corrag.store.removal import drop_collection, remove_documents
from corrag_gateway.access import Admin
from corrag_gateway.backend import Services
from corrag_gateway.documents import Name

router = APIRouter(prefix="/collections", tags=["documents"])


@router.delete("/{collection}", status_code=204)
async def delete_collection(collection: Name, caller: Admin, backend: Services) -> None:
    """With its documents, answers and conversations. Users' profiles belong to the tenant."""
    found = await run_in_threadpool(caller.collection, backend, collection)
    if caller.groups is not None:
        raise Forbidden("Only a key that may read every document may delete a collection.")
    timeout = backend.settings.upload_timeout
    if job_id := await run_in_threadpool(remove_documents, backend.database, found, timeout):
        await run_in_threadpool(backend.dispatch, Message(), routes.INDEX)
        await backend.wait(caller.tenant, job_id)
    await run_in_threadpool(drop_collection, backend.database, found.id)
