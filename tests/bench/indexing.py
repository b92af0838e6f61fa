"""The rows on embedding and searching."""

import random
import time
from itertools import pairwise
from statistics import median

import numpy as np

from bench.figures import Figure, ratio
from bench.timing import new_process, timed
from corrag.schemas import NewDocument
from corrag.settings import Settings
from corrag_cli.load.inputs import fresh_manual
from corrag_retrieve.index import Point, Where, open_index

_DIMENSIONS, _TOPICS, _LATENT = 384, 200, 32
_BATCH, _QUERIES, _DEPTH = 500, 100, 10
_POLL_SECONDS = 0.05


def embedding(rig):
    passages = _passages(rig.size.passages // 2)
    vectors, rates = [], []
    for embed in (_with_corrag, _with_torch):
        with new_process() as process:
            made, seconds = process.submit(embed, passages).result()
        vectors.append(_unit(np.array(made)))
        rates.append(len(passages) / seconds)
    yield ratio("Embedding / sentence-transformers", *rates, "passages a second", ">= 2")
    yield Figure("Cosine of the two's vectors", float(np.mean(np.vecdot(*vectors))), ">= 0.98")


def keyword(rig):
    """The document must say `keyword`, and a search must find its last section by then."""
    sections = [*_passages(rig.size.passages), "The spare key is kept in locker Zyxorath."]
    text = "\n\n".join(f"## Section {at}\n\n{one}" for at, one in enumerate(sections))
    name = rig.add("keyword", rig.documents[:1])
    with rig.client() as client:

        def state_beyond(*passed):
            while (
                state := {one.id: one.state for one in client.documents(name)}.get("long")
            ) in passed:
                assert client.job(job.id).state != "failed", "the upload failed"
                time.sleep(_POLL_SECONDS)
            return state, time.perf_counter() - started

        started = time.perf_counter()
        job = client.add(name, [NewDocument(id="long", text=text)])
        state, worded = state_beyond(None)
        hits, searching = timed(client.search, name, "Zyxorath")
        _, embedded = state_beyond("keyword")
    assert "Zyxorath" in hits[0].text, "it could not be found by its words"
    ready = max(embedded - searching, worded) if state == "keyword" else worded
    yield ratio("Fully embedded / found by keyword", ready, worded, "s", ">= 10")


def index(rig):
    with new_process() as process:
        sizes = process.submit(_grow_and_search, rig.folder / "index", rig.size.vectors).result()
    for (few, (before, _)), (many, (after, _)) in pairwise(sizes.items()):
        yield ratio(f"Search in {many:,} / in {few:,}", 1e3 * after, 1e3 * before, "ms", "<= 3")
    for size, (_, recall) in sizes.items():
        yield Figure(f"Recall@{_DEPTH} in {size:,}", recall, ">= 0.95")


def _passages(count):
    luck = random.Random(0)
    return [fresh_manual(luck).text for _ in range(count)]


def _with_corrag(passages):
    from corrag_retrieve.models import load_embedder

    embedder = load_embedder(Settings())
    embedder.passages(["Warming up."] * 2)
    return timed(embedder.passages, passages)


def _with_torch(passages):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(Settings().embed_model)
    model.encode(["Warming up."] * 2)
    return timed(model.encode, passages)


def _grow_and_search(folder, sizes):
    """For each size, the median seconds of a search and its recall against exact search."""
    draw, store = _vector_source(), open_index(Settings(data_dir=folder), "bench", _DIMENSIONS)
    queries, where, results = draw(_QUERIES), Where(collection_id=1), {}
    nearest = [[] for _ in queries]
    store.create()
    for low, size in pairwise((0, *sizes)):
        for first in range(low, size, _BATCH):
            ids, vectors = range(first, first + _BATCH), draw(_BATCH)
            store.add([Point(one, 1, first, "prose", [], {one % 5_000: 1.0}) for one in ids])
            store.set_vectors(dict(zip(ids, vectors.tolist(), strict=True)))
            for best, scores in zip(nearest, queries @ vectors.T, strict=True):
                best += [(scores[at], first + at) for at in np.argsort(-scores)[:_DEPTH]]
                best[:] = sorted(best, reverse=True)[:_DEPTH]
        store.tidy()
        found = [timed(store.by_meaning, one, where, _DEPTH) for one in queries.tolist()]
        shared = [
            key in hits for (hits, _), best in zip(found, nearest, strict=True) for _, key in best
        ]
        results[size] = median(seconds for _, seconds in found), float(np.mean(shared))
    store.close()
    return results


def _vector_source():
    """Like a text embedder's, the vectors gather round topics and vary in few directions."""
    luck = np.random.default_rng(0)
    topics, directions = (_unit(luck.normal(size=(n, _DIMENSIONS))) for n in (_TOPICS, _LATENT))

    def draw(count):
        variation = _unit(luck.normal(size=(count, _LATENT)) @ directions)
        noise = _unit(luck.normal(size=(count, _DIMENSIONS)))
        return _unit(luck.choice(topics, count) + variation + 0.3 * noise)

    return draw


def _unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
