"""Measures the cache's hits on pairs of questions, beside cosine alone.

    python scripts/measure_cache.py [DATA] [--vectors FILE] [--show]

The model-labelled pairs in tests/unit/cache are always measured. With DATA, so is each
`pairs.jsonl` under it. `--show` prints every wrong hit, and every rewording that missed.
"""

import argparse
import json
import re
import shelve
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from corrag.settings import Settings
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.models import load_embedder

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.question_pairs import FOLDER, is_hit, labelled_pairs

Pair = tuple[str, str, bool]


def pair_sets(data: Path | None) -> Iterator[tuple[str, list[Pair]]]:
    for file in sorted(FOLDER.glob("*.txt")):
        yield file.name, list(labelled_pairs(file.name))
    for file in sorted(data.glob("*/pairs.jsonl")) if data else []:
        rows = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        yield file.parent.name, [(row["a"], row["b"], row["same"]) for row in rows]


def marks(question: str) -> set[str]:
    """Its figures and capitalised words, which are all that a looser guard would compare."""
    return set(re.findall(r"\d+(?:[.,]\d+)*|(?<=\s)[A-Z][A-Za-z]*", question)) - {"I"}


def summary(pairs: list[Pair], hits: list[bool]) -> str:
    labels = [same for _, _, same in pairs]
    right = sum(hit and same for hit, same in zip(hits, labels, strict=True))
    precision = f"{right / sum(hits):.3f}" if any(hits) else "none"
    return (
        f"right {right}/{sum(labels)}, wrong {sum(hits) - right}/{labels.count(False)}, "
        f"precision {precision}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path)
    parser.add_argument("--vectors", type=Path, help="keeps the vectors between runs")
    parser.add_argument("--show", action="store_true")
    arguments, settings = parser.parse_args(), Settings()
    kiwi, embedder, least = Analyzer().kiwi, load_embedder(settings), settings.cache_similarity
    with (
        tempfile.TemporaryDirectory() as folder,
        shelve.open(arguments.vectors or Path(folder, "vectors")) as vectors,
    ):

        def embed(text: str) -> list[float]:
            if text not in vectors:
                vector = np.array(embedder.query(text))
                vectors[text] = (vector / np.linalg.norm(vector)).tolist()
            return list(vectors[text])

        for name, pairs in pair_sets(arguments.data):
            hits = [is_hit(a, b, kiwi, embed, least) for a, b, _ in pairs]
            near = [float(np.dot(embed(a), embed(b))) >= least for a, b, _ in pairs]
            named = [
                one and marks(a) == marks(b) for (a, b, _), one in zip(pairs, near, strict=True)
            ]
            print(f"{name}\n  cache:  {summary(pairs, hits)}\n  cosine: {summary(pairs, near)}")
            print(f"  cosine, same figures and names: {summary(pairs, named)}")
            for (a, b, same), hit in zip(pairs, hits, strict=True):
                if arguments.show and hit != same and (hit or name.endswith(".txt")):
                    print(f"    {'wrong' if hit else 'missed'}: {a} | {b}")


if __name__ == "__main__":
    main()
