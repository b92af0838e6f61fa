"""A collection's threshold and score weights. `corrag calibrate` fits them."""

from fastapi import APIRouter
from sqlalchemy import delete, func, insert, select

from corrag.errors import NotFound
from corrag.schemas.feedback import Calibration
from corrag.store.schema.feedback import calibrations
from corrag_gateway.access import Admin
from corrag_gateway.backend import Services
from corrag_gateway.documents import Name
from corrag_gateway.quality.tuning import tuning_of

router = APIRouter(prefix="/collections/{collection}/calibration", tags=["feedback"])


@router.get("")
def get_calibration(collection: Name, caller: Admin, backend: Services) -> Calibration:
    """What is in force: the last one applied, or the server's settings."""
    tuning_of.cache_clear()
    applied = tuning_of(backend.database, caller.collection(backend, collection).id).calibration
    return applied or Calibration(
        **backend.settings.model_dump(include={*Calibration.model_fields})
    )


@router.put("")
def apply_calibration(
    collection: Name, body: Calibration, caller: Admin, backend: Services
) -> Calibration:
    row = {"collection_id": caller.collection(backend, collection).id, "body": body.model_dump()}
    with backend.database.write() as connection:
        connection.execute(insert(calibrations), row)
    return get_calibration(collection, caller, backend)


@router.delete("")
def undo_calibration(collection: Name, caller: Admin, backend: Services) -> Calibration:
    """Go back to the one before."""
    here = calibrations.c.collection_id == caller.collection(backend, collection).id
    last = select(func.max(calibrations.c.id)).where(here).scalar_subquery()
    with backend.database.write() as connection:
        if not connection.execute(delete(calibrations).where(calibrations.c.id == last)).rowcount:
            raise NotFound("No calibration has been applied to this collection.")
    return get_calibration(collection, caller, backend)
