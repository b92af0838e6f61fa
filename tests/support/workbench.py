"""A collection in a real database, with tools to call on it and no models."""

import time
from types import SimpleNamespace

from sqlalchemy import select, update

from corrag.messages import Message, Scope
from corrag.messages.tools import ToolCall
from corrag.settings import Settings
from corrag.store.collections import Collections
from corrag.store.schema import passages, revisions
from corrag.store.uploads import Upload, Uploads
from corrag_ingest.graph.facts import facts_of
from corrag_ingest.parse import parse
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.tools.base import Bench
from corrag_retrieve.tools.toolbox import Toolbox


class Workbench:
    def __init__(self, database, tenant="acme", **settings):
        self.database, self.toolbox = database, Toolbox(Settings(**settings))
        self.collection = Collections(database).put(tenant, "data", "general")
        self.question, self.filter, self.earlier = "Tell me.", {}, []

    def add(self, name, text, parsed=None, **metadata):
        uploads = Uploads(self.database)
        file = Upload(name, text.encode(), metadata=metadata)
        job = uploads.accept(self.collection, [file], Message(), 60)
        (revision_id,) = uploads.unparsed(job.job_id)
        document = parsed or parse(file.file, name)
        uploads.store(revision_id, document, facts_of(document, name)[0])
        with self.database.write() as connection:
            connection.execute(update(revisions).filter_by(id=revision_id).values(state="ready"))
        return f"t{revision_id}"

    def bench(self):
        own = self.collection
        scope = Scope(tenant=own.tenant, collection_id=own.id, version=0, filter=self.filter)
        searcher = SimpleNamespace(by_words=self._every_passage)
        corpus = Corpus(self.database, scope)
        return Bench(self.question, corpus, searcher, time.time() + 600, self.earlier)

    def call(self, tool, **arguments):
        return self.toolbox.run([ToolCall(id="1", tool=tool, arguments=arguments)], self.bench())[0]

    def _every_passage(self, *_):
        """Even those out of scope, as an index that lags might give."""
        with self.database.read() as connection:
            return dict.fromkeys(connection.scalars(select(passages.c.id).limit(100)), 1.0)
