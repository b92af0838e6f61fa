"""Tells whether two uploads are the same, so that a client need not send one again."""

import hashlib
import json

from corrag.schemas import Metadata


def upload_digest(
    file_sha256: bytes, title: str, media_type: str | None, metadata: Metadata
) -> str:
    details = json.dumps([title, media_type, metadata], sort_keys=True)
    return hashlib.sha256(file_sha256 + details.encode()).hexdigest()
