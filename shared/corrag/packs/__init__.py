"""Packs: what corrag knows of a field, as data. See docs/packs.md."""

from corrag.packs.loading import load_pack, pack_names
from corrag.packs.pack import Pack
from corrag.packs.vocabulary import Mention

__all__ = ["Mention", "Pack", "load_pack", "pack_names"]
