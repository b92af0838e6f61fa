"""What becomes of a stored answer when one of its sources goes."""

from collections.abc import Collection, Mapping
from typing import Literal

from sqlalchemy import Connection, exists, select, update

from corrag.schemas import Answer
from corrag.store.collections import LIVE
from corrag.store.schema import job_revisions, jobs, revisions

Fate = Literal["replaced", "deleted"]


def mark_answers(connection: Connection, revision_ids: Collection[int]) -> None:
    successor = revisions.alias()
    replaced = exists().where(
        successor.c.collection_id == revisions.c.collection_id,
        successor.c.document_id == revisions.c.document_id,
        successor.c.state.in_(LIVE),
    )
    drawn = select(jobs.c.id, revisions.c.document_id, replaced)
    drawn = drawn.select_from(jobs.join(job_revisions).join(revisions))
    drawn = drawn.where(revisions.c.id.in_(revision_ids), jobs.c.kind == "ask")
    fates: dict[str, dict[str, Fate]] = {}
    for job_id, document_id, lives_on in connection.execute(drawn):
        fates.setdefault(job_id, {})[document_id] = "replaced" if lives_on else "deleted"
    for job_id, fate in fates.items():
        if stored := connection.scalar(
            select(jobs.c.result).filter_by(id=job_id).with_for_update()
        ):
            result = _marked(Answer.model_validate_json(stored), fate).model_dump_json()
            connection.execute(update(jobs).filter_by(id=job_id).values(result=result))


def _marked(answer: Answer, fate: Mapping[str, Fate]) -> Answer:
    """It keeps what its asker was told and shown as proof, and loses the rest of the document."""
    kept = {
        name: [one for one in getattr(answer, name) if one.document_id not in fate]
        for name in ("evidence", "tables", "graph_facts")
    }
    steps = [one.model_copy(update={"thought": "", "observation": ""}) for one in answer.steps]
    changed = answer.changed_sources | dict(fate)
    return answer.model_copy(
        update=kept | {"steps": steps, "rejected": [], "changed_sources": changed}
    )
