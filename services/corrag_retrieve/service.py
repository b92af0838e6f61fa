"""The retrieve tasks: gather a round's evidence, search, and index."""

from functools import partial

from corrag import routes
from corrag.messages import Forget, Round, Search
from corrag.packs import load_pack
from corrag.schemas import SearchResult
from corrag.store.lines import Line
from corrag.text import vocabulary
from corrag.worker import Send, Worker
from corrag_retrieve import acting, describing
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.corpus import Corpus
from corrag_retrieve.dispatch import dispatch
from corrag_retrieve.gather import gather, search_hits
from corrag_retrieve.graph import service as graph
from corrag_retrieve.hops.follow import follow_chain
from corrag_retrieve.index import open_index
from corrag_retrieve.indexer import Indexer
from corrag_retrieve.indexing import Indexing, WaryBacklog
from corrag_retrieve.models import Reranker, load_embedder
from corrag_retrieve.personal.evidence import with_warnings
from corrag_retrieve.priority import Priority
from corrag_retrieve.search import Searcher
from corrag_retrieve.tables.engine import answer_from_tables
from corrag_retrieve.tables.stored import StoredShelf, tables_of


class Retriever:
    def __init__(self, worker: Worker, searcher: Searcher, priority: Priority) -> None:
        self._worker, self._searcher, self._priority = worker, searcher, priority
        self._tables = partial(tables_of, worker.database)

    def gather(self, turn: Round) -> Round | Send:
        self._worker.bus.emit(turn.job_id, "searching", round=turn.number)
        corpus = Corpus(self._worker.database, turn.ask.scope)
        pack = load_pack(turn.ask.scope.pack, self._worker.settings.packs_folder)
        with self._priority.serving():
            gather(turn, self._searcher, corpus, pack)
            if corpus.has_tables() and not turn.history:
                self._consult_tables(turn, corpus)
            if not turn.table_answer:
                follow_chain(turn, self._searcher, corpus)
            dispatch(turn, self._searcher, corpus)
        return turn if turn.worth_drafting else Send(turn, (routes.DECIDE,))

    def search(self, message: Search) -> None:
        corpus = Corpus(self._worker.database, message.scope)
        with self._priority.serving():
            hits = search_hits(self._searcher, corpus, message.query, message.k)
        self._worker.finish(message.job_id, SearchResult(hits=hits))

    def _consult_tables(self, turn: Round, corpus: Corpus) -> None:
        shelf = StoredShelf(self._searcher, corpus, self._tables)
        answer = answer_from_tables(turn.ask.question, turn.ask.choice, shelf, turn.evidence)
        if answer:
            of_cells = [(one.document_id, one.table_id) for one in answer.cells]
            of_tables = [(one.document_id, one.table_id) for one in answer.tables]
            used = dict.fromkeys(of_cells + of_tables)
            found = [shelf.found[key] for key in used if key in shelf.found]
            named = {document_id for document_id, _ in used}
            turn.other_revisions |= {
                one.revision_id for one in shelf.found.values() if one.document_id in named
            }
            turn.evidence[:0] = [item.model_copy(update={"score": answer.score}) for item in found]
            turn.table_answer = with_warnings(turn, answer)


def wire(worker: Worker) -> None:
    settings = worker.settings
    analyzer, embedder = Analyzer(), load_embedder(settings)
    size = len(embedder.query("size"))
    # A server can put another model behind the same name. Its size, at least, shows.
    name = f"{embedder.name}-{size}" if settings.embed_base_url else embedder.name
    index = open_index(settings, name, size)
    backlog, priority = WaryBacklog(worker.database), Priority()

    def forget_answers(collection_id: int) -> None:
        worker.bus.send(Forget(collection_id=collection_id), routes.FORGET)

    indexer = Indexer(backlog, index, analyzer, embedder, forget_answers, priority.give_way)
    with Line(worker.database, "corrag.index", 1).place() as turn:  # replicas start together
        turn.wait()
        indexer.open()
    analyzer.terms("준비")
    vocabulary.warm_up()
    searcher = Searcher(index, analyzer, embedder, Reranker(settings.model("rerank")))
    retriever = Retriever(worker, searcher, priority)
    indexing = Indexing(worker, indexer, backlog)
    worker.handle(routes.GATHER, retriever.gather)
    worker.handle(routes.SEARCH, retriever.search)
    worker.handle(routes.INDEX, indexing.advance)
    worker.every(1, indexing.nudge)
    describing.wire(worker, searcher, priority)
    acting.wire(worker, searcher, priority)
    graph.wire(worker)
