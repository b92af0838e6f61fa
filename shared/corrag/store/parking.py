"""Work that was set aside because it cannot be got through, and its way back."""

import time
from datetime import UTC, datetime

from sqlalchemy import exists, func, select, update

from corrag.errors import NotFound
from corrag.schemas.jobs import ParkedJob
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.store.jobs import CRASHES_IN_COMPANY, UNHELD
from corrag.store.schema import job_revisions, jobs, revisions
from corrag.store.schema.jobs import unfinished

PARKED_JOB = jobs.c.parked.is_not(None)
PARKED_REVISION = exists().where(unfinished.c.revision_id == revisions.c.id, unfinished.c.parked)


class Parking:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.execute(select(func.count()).where(PARKED_JOB)).scalar_one()

    def of(self, tenant: str, limit: int) -> list[ParkedJob]:
        """The newest first."""
        query = select(*jobs.c["id", "kind", "parked", "suspect", "attempt", "error"])
        query = query.filter_by(tenant=tenant).where(PARKED_JOB).order_by(jobs.c.parked.desc())
        with self._database.read() as connection:
            rows = connection.execute(query.limit(limit)).all()
        return [
            ParkedJob(
                id=row.id,
                kind=row.kind,
                parked=datetime.fromtimestamp(row.parked, UTC),
                task=row.suspect,
                attempts=row.attempt + 1,
                detail=row.error["detail"],
            )
            for row in rows
        ]

    def replay(self, tenant: str, job_id: str, settings: Settings) -> None:
        """Its lease is over, so the coordinator starts it: alone, and with a new deadline."""
        now, wanted = time.time(), (jobs.c.id == job_id, jobs.c.tenant == tenant, PARKED_JOB)
        suspected = {"crashes": CRASHES_IN_COMPANY, "lease": now, **UNHELD}
        running = {"state": "running", "error": None, "parked": None, "attempt": jobs.c.attempt + 1}
        linked = select(job_revisions.c.revision_id).filter_by(job_id=job_id)
        with self._database.write() as connection:
            kind = connection.scalar(select(jobs.c.kind).where(*wanted).with_for_update())
            if kind is None:
                raise NotFound("There is no such parked job.")
            seconds = settings.upload_timeout if kind == "upload" else settings.question_timeout
            revived = update(jobs).where(*wanted).values(deadline=now + seconds)
            connection.execute(revived.values(**suspected, **running))
            freed = update(unfinished).where(unfinished.c.revision_id.in_(linked))
            connection.execute(freed.values(parked=False, tries=CRASHES_IN_COMPANY))
