"""Reads an upload's body, which is either JSON or multipart files."""

from typing import Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile

from corrag import schemas
from corrag.editions import effective_date
from corrag.errors import InvalidInput
from corrag.store.uploads import Upload
from corrag_gateway.bodies import is_multipart
from corrag_gateway.problems import invalid

BODY_SCHEMA: dict[str, Any] = {
    "required": True,
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "required": ["documents"],
                "properties": {
                    "documents": {"type": "array", "items": schemas.NewDocument.model_json_schema()}
                },
            }
        },
        "multipart/form-data": {
            "schema": {
                "type": "object",
                "required": ["file"],
                "properties": {
                    "file": {
                        "type": "string",
                        "format": "binary",
                        "description": "Its name is its id.",
                    },
                    "title": {"type": "string"},
                    "metadata": {"type": "string", "description": "A JSON object."},
                },
            }
        },
    },
}
_ANY_TEXT = "text/*"
_METADATA: TypeAdapter[schemas.Metadata] = TypeAdapter(schemas.Metadata)


async def read_uploads(request: Request) -> list[Upload]:
    try:
        if is_multipart(request.headers):
            async with request.form() as form:
                uploads = await _from_form(form)
        else:
            uploads = await run_in_threadpool(_from_json, await request.body())
    except ValidationError as error:
        raise invalid(error.errors(include_input=False, include_url=False)) from None
    distinct: dict[str, Upload] = {}
    for upload in uploads:
        effective_date(upload.metadata)
        if distinct.setdefault(upload.document_id, upload) != upload:
            raise InvalidInput(f"Two different documents have the id {upload.document_id!r}.")
    return list(distinct.values())


def _from_json(body: bytes) -> list[Upload]:
    return [
        Upload(one.id, one.text.encode(), one.title, _as_utf8(one.media_type), one.metadata)
        for one in schemas.UploadRequest.model_validate_json(body).documents
    ]


def _as_utf8(media_type: str | None) -> str:
    return f"{media_type.partition(';')[0]}; charset=utf-8" if media_type else _ANY_TEXT


async def _from_form(form: FormData) -> list[Upload]:
    files = [one for one in form.getlist("file") if isinstance(one, UploadFile)]
    if (
        not files
        or len(files) < len(form.getlist("file"))
        or set(form) - {"file", "title", "metadata"}
    ):
        raise InvalidInput(
            "Send each file, with its name, as `file`; optionally `title` and `metadata`."
        )
    metadata = _METADATA.validate_json(str(form.get("metadata") or "{}"))
    uploads = []
    for file in files:
        named = schemas.NewDocument(
            id=(file.filename or "").replace("%22", '"'),  # as browsers and curl escape it
            title=str(form.get("title", "")),
            text="",
            media_type=file.content_type or None,
        )
        uploads.append(Upload(named.id, await file.read(), named.title, named.media_type, metadata))
    return uploads
