"""Reads facts from what a user says, by a pack's sentence forms and each language's grammar."""

from corrag.packs.profile import Statement
from corrag_memory.extraction.reader import corrects, extract, subject_of

__all__ = ["Statement", "corrects", "extract", "subject_of"]
