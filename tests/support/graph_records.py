"""A collection whose documents are parsed, stored and purged as the services do it."""

from sqlalchemy import select, update

from corrag.messages import Message, Scope
from corrag.messages.graph import Explore
from corrag.store import schema
from corrag.store.collections import Collections
from corrag.store.uploads import Upload, Uploads
from corrag_ingest.graph.facts import facts_of
from corrag_ingest.parse import parse
from corrag_retrieve.backlog import EMBEDDED, Backlog
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.graph.context import graph_context
from corrag_retrieve.graph.service import explore


def triples(*rows, header="subject,relation,object"):
    return "\n".join([header, *rows])


class GraphRecords:
    def __init__(self, database, name="c"):
        self.database, self.collections = database, Collections(database)
        self.uploads, self.backlog = Uploads(database), Backlog(database)
        self.collection = self.collections.put("t", name)

    def add(self, name, text, **metadata):
        upload = Upload(name, text.encode(), metadata=metadata)
        job = self.uploads.accept(self.collection, [upload], Message(), 60)
        [revision_id] = self.uploads.unparsed(job.job_id)
        document = parse(upload.file, name)
        self.uploads.store(revision_id, document, facts_of(document, name)[0])
        with self.database.write() as connection:
            connection.execute(update(schema.passages).values(stage=EMBEDDED))
        while self.backlog.promote():
            self.purge()

    def remove(self, name):
        self.uploads.remove(self.collection, name, 60)

    def purge(self):
        while removed := self.backlog.removed(10):
            self.backlog.purge(removed)

    def corpus(self, **scope):
        scope = Scope(tenant="t", collection_id=self.collection.id, version=0, **scope)
        return Corpus(self.database, scope)

    def context(self, question, **scope):
        return graph_context(question, None, self.corpus(**scope))

    def answer(self, question, **scope):
        return " ".join(one.text for one in self.context(question, **scope).findings if one.answers)

    def explore(self, kind, scope=None, **request):
        corpus = self.corpus(**scope or {})
        return explore(
            Explore(scope=corpus.scope, **{kind: {"collection": "c", **request}}), corpus
        )

    def values(self, entity, scope=None, **request):
        return {
            one.object for one in self.explore("relations", scope, entity=entity, **request).facts
        }

    def rows(self, *tables):
        with self.database.read() as connection:
            return [row for table in tables for row in connection.execute(select(table))]
