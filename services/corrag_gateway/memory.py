"""Profiles and conversations."""

from fastapi import APIRouter

router = APIRouter(tags=["memory"])
