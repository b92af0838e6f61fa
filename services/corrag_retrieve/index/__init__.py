"""The vector index. It holds no text, and can always be rebuilt from SQL."""

from corrag.settings import Settings
from corrag.store.database import Database
from corrag_retrieve.index.base import Index, Point, Sparse, Where

__all__ = ["Index", "Point", "Sparse", "Where", "open_index"]


def open_index(settings: Settings, name: str, dimensions: int) -> Index:
    """Each library is imported only where it is used: both are large."""
    if settings.qdrant_url:
        from corrag_retrieve.index.server import ServerIndex, connect, owner_of

        database = Database.of(settings)
        owner = owner_of(database)
        database.engine.dispose()
        return ServerIndex(connect(settings), owner, name, dimensions)
    from corrag_retrieve.index.edge import EdgeIndex

    return EdgeIndex(settings.data_dir / "index" / name, dimensions)
