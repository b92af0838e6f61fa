"""Work that was set aside because it cannot be got through, and its way back."""

import time

from sqlalchemy import exists, func, select, update

from corrag.settings import Settings
from corrag.store.database import Database
from corrag.store.jobs import CRASHES_IN_COMPANY, UNHELD, JobRow
from corrag.store.schema import job_revisions, jobs, revisions
from corrag.store.schema.jobs import unfinished

_PARKED = jobs.c.parked.is_not(None)
PARKED_REVISION = exists().where(unfinished.c.revision_id == revisions.c.id, unfinished.c.parked)


class Parking:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.execute(select(func.count()).where(_PARKED)).scalar_one()

    def of(self, tenant: str, limit: int) -> list[JobRow]:
        """The newest first."""
        query = select(jobs).filter_by(tenant=tenant).where(_PARKED).order_by(jobs.c.parked.desc())
        with self._database.read() as connection:
            return [JobRow(**row) for row in connection.execute(query.limit(limit)).mappings()]

    def replay(self, job: JobRow, settings: Settings) -> None:
        """Its lease is over, so the coordinator starts it: alone, and with a new deadline."""
        seconds = settings.upload_timeout if job.kind == "upload" else settings.question_timeout
        times = {"lease": time.time(), "deadline": time.time() + seconds, "parked": None}
        running = {"state": "running", "error": None, "attempt": job.attempt + 1, **UNHELD}
        revived = update(jobs).filter_by(id=job.id).where(_PARKED).values(**running, **times)
        linked = select(job_revisions.c.revision_id).filter_by(job_id=job.id)
        freed = update(unfinished).where(unfinished.c.revision_id.in_(linked), unfinished.c.parked)
        with self._database.write() as connection:
            if connection.execute(revived.values(crashes=CRASHES_IN_COMPANY)).rowcount:
                connection.execute(freed.values(parked=False, tries=CRASHES_IN_COMPANY))
