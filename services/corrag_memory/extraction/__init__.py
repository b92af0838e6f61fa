"""Reads facts from what a user says, by a pack's sentence forms and each language's grammar."""

from corrag.packs.profile import Statement
from corrag_memory.extraction.reader import extract, subject_of

__all__ = ["Statement", "extract", "subject_of"]
