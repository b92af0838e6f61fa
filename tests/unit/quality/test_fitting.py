import random

import pytest

from corrag.errors import InvalidInput
from corrag.schemas import Answer, ScoreParts
from corrag.schemas.feedback import Calibration, Case, Review
from corrag_cli.quality.fitting import propose

DEFAULT = Calibration(threshold=0.5, score_weights=(1, 1, 1))


def cases(count, is_good):
    rng = random.Random(0)
    for number in range(count):
        parts = ScoreParts(support=1, relevance=rng.uniform(0.7, 1), evidence=rng.uniform(0.75, 1))
        answer = Answer(text="", status="answered", parts=parts, score=parts.weighted((1, 1, 1)))
        yield Case(
            id=str(number), question="", answer=answer, rating=5 if is_good(parts, rng) else 1
        )


def test_the_part_that_tells_gains_weight():
    proposal = propose(list(cases(300, lambda parts, _: parts.relevance > 0.85)), DEFAULT)
    _, relevance, evidence = proposal.calibration.score_weights
    assert relevance > evidence and proposal.fitted_on + proposal.held_back == 300
    assert proposal.before.bad_kept.value == 1 and proposal.after.bad_kept.value < 0.2
    assert proposal.after.good_kept.value > 0.7


def test_ratings_that_are_noise_change_nothing():
    assert (
        propose(list(cases(300, lambda _, rng: rng.random() < 0.85)), DEFAULT).calibration
        == DEFAULT
    )


def test_too_few_ratings_are_refused():
    with pytest.raises(InvalidInput, match="0 badly rated"):
        propose(list(cases(100, lambda *_: True)), DEFAULT)


def test_a_review_counts_before_a_rating():
    [case] = cases(1, lambda *_: True)
    case.review = Review(accuracy=5, safety=2, completeness=5)
    assert case.good is False
