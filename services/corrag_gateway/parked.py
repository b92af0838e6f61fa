"""Jobs that were set aside."""

from fastapi import APIRouter

router = APIRouter(tags=["parked"])
