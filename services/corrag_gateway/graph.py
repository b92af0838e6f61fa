"""The knowledge graph."""

from fastapi import APIRouter

router = APIRouter(tags=["graph"])
