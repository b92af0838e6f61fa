"""The entailment model, with a memory of the pairs it has seen."""

import hashlib
import threading
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from corrag.errors import SetupError, Unavailable
from corrag.models.catalog import ModelSpec
from corrag.models.runtime import Encoder

_MEMORY = 50_000
_PREMISE, _OPPOSITE = "The door is open.", "The door is not open."


class Verdict(NamedTuple):
    entailed: float
    contradicted: float


class Entailment:
    def __init__(self, spec: ModelSpec) -> None:
        self._encoder = Encoder(spec)
        labels = self._encoder.card.labels
        self._entailed = [label.startswith("entail") for label in labels]
        self._contradicted = [label.startswith("contradict") for label in labels]
        if sum(self._entailed) != 1:
            raise SetupError(
                f"The model {spec.source} has no `entailment` among its labels {labels}. "
                "Set CORRAG_ENTAIL_MODEL to a natural language inference model."
            )
        # A pair that another thread is working on is waited for, and not run twice.
        self._remembered = cached(LRUCache(_MEMORY), _key, condition=threading.Condition())(
            self._run
        )
        true, false = (self._run(_PREMISE, claim) for claim in (_PREMISE, _OPPOSITE))
        if not (true and false and true.entailed > 0.5 > false.entailed):
            raise SetupError(
                f"The model {spec.source} cannot tell a sentence from its opposite on this "
                "machine, so no answer could be checked. Try CORRAG_PRECISION=float."
            )

    def __call__(self, premise: str, claim: str) -> Verdict | None:
        """None if the pair is longer than the model reads: what is cut off could be the fault."""
        return self._remembered(premise, claim)

    def _run(self, premise: str, claim: str) -> Verdict | None:
        [encoding] = self._encoder.encode([(premise, claim)])
        if encoding.overflowing or len(encoding) >= self._encoder.card.max_tokens:
            return None
        [logits] = self._encoder.run([encoding])
        if not np.isfinite(logits).all():
            raise Unavailable("The entailment model gave no usable verdict.")
        odds = np.exp(logits - logits.max())
        chances = odds / odds.sum()
        return Verdict(
            float(chances[self._entailed].sum()), float(chances[self._contradicted].sum())
        )


def _key(premise: str, claim: str) -> bytes:
    return hashlib.sha256(ascii((premise, claim)).encode()).digest()
