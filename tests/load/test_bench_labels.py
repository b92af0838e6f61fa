"""The benchmark's own set, and how its answers are marked."""

from bench.labels import OWN_SET, rates, read_labels
from corrag.text.sentences import sentences
from corrag_cli.evaluation.matching import holds
from corrag_cli.simulation.replies import DECLINED, Known
from corrag_cli.simulation.wording import plain, spoiled


def test_each_reply_is_right_and_quotes_nothing():
    labels = read_labels(OWN_SET)
    corpus = plain(" ".join(one.text for one in labels.documents))
    assert len(labels.key) == 60
    assert sum(not one.evidence for one in labels.key[:20]) == 4
    for known in (one for one in labels.key if one.evidence):
        assert holds(known.reply, known.gold[0])
        assert not holds(spoiled(known.reply, known.gold), known.gold[0])
        assert not any(plain(one) in corpus for one in sentences(known.reply))


def test_a_refusal_is_neither_right_nor_wrong():
    key = [Known("How long?", ("It is 5 m long.",), ("5 m",))] * 4 + [Known("How old?")]
    assert rates(key, ["5 m.", "15 m.", None, DECLINED["en"], "Old."]) == (1 / 4, 2 / 5)
