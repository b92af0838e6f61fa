import numpy as np
import pytest

from corrag.errors import SetupError
from corrag.models.runtime import Encoder
from corrag.settings import Settings
from corrag_refine.checking.entailment import Entailment


def test_a_model_that_finds_everything_entailed_is_refused(monkeypatch):
    def agree(encoder, _):
        return [np.array([5.0 * one.startswith("entail") for one in encoder.card.labels])]

    monkeypatch.setattr(Encoder, "run", agree)
    with pytest.raises(SetupError, match="opposite"):
        Entailment(Settings().model("entail"))
