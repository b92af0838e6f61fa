"""Reads facts from what a user says, by a pack's sentence forms and the grammar of each language."""

from corrag_memory.extraction.reader import extract, subject_of
from corrag_memory.extraction.statement import Statement

__all__ = ["Statement", "extract", "subject_of"]
