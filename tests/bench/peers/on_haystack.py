"""Single-pass RAG on Haystack: keyword and vector search, a reranker, and one call."""

from haystack import Document, Pipeline
from haystack.components.builders import ChatPromptBuilder
from haystack.components.generators.chat import OpenAIChatGenerator
from haystack.components.joiners import DocumentJoiner
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import (
    InMemoryBM25Retriever,
    InMemoryEmbeddingRetriever,
)
from haystack.dataclasses import ChatMessage
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.utils import Secret
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.rankers.sentence_transformers import (
    SentenceTransformersSimilarityRanker,
)

from bench.peers import ANSWER, block
from corrag_cli.simulation.behaviour import MODEL

PASSAGES = 4
_SOURCE = block("source", "{{ one.meta.title }}\n{{ one.content }}")
_PROMPT = (
    "{% for one in documents %}" + _SOURCE + "\n{% endfor %}" + block("question", "{{ query }}")
)
_LINKS = [
    ("embedder.embedding", "by_meaning.query_embedding"),
    ("by_meaning", "joiner"),
    ("by_words", "joiner"),
    ("joiner", "ranker"),
    ("ranker", "prompt.documents"),
    ("prompt", "model"),
]


def build(_variant, documents, url, settings):
    store, key = _indexed(documents, settings), Secret.from_token("none")
    template = [ChatMessage.from_system(ANSWER), ChatMessage.from_user(_PROMPT)]
    components = {
        "embedder": SentenceTransformersTextEmbedder(
            model=settings.embed_model, progress_bar=False
        ),
        "by_meaning": InMemoryEmbeddingRetriever(store),
        "by_words": InMemoryBM25Retriever(store),
        "joiner": DocumentJoiner(),
        "ranker": SentenceTransformersSimilarityRanker(
            model=settings.rerank_model, top_k=PASSAGES, meta_fields_to_embed=["title"]
        ),
        "prompt": ChatPromptBuilder(template=template, required_variables="*"),
        "model": OpenAIChatGenerator(api_key=key, model=MODEL, api_base_url=url),
    }
    pipeline = Pipeline()
    for name, component in components.items():
        pipeline.add_component(name, component)
    for sender, receiver in _LINKS:
        pipeline.connect(sender, receiver)

    def ask(question):
        asked = {name: {"query": question} for name in ("by_words", "ranker", "prompt")}
        return pipeline.run(asked | {"embedder": {"text": question}})["model"]["replies"][0].text

    return ask


def _indexed(documents, settings):
    store = InMemoryDocumentStore(embedding_similarity_function="cosine")
    whole = [Document(content=one.text, meta={"title": one.title}) for one in documents]
    passages = DocumentSplitter(split_overlap=32).run(whole)["documents"]
    embedder = SentenceTransformersDocumentEmbedder(
        model=settings.embed_model, meta_fields_to_embed=["title"], progress_bar=False
    )
    embedder.warm_up()
    store.write_documents(embedder.run(passages)["documents"])
    return store
