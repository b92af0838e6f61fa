"""Which pairs of questions the guard lets through, with a cosine that nominates every pair."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag_cache.keys import key_in
from corrag_retrieve.analysis import Analyzer
from support.question_pairs import FOLDER, is_hit, labelled_pairs

SETS = sorted(file.name for file in FOLDER.glob("*.txt"))
QUICK = settings(max_examples=150, derandomize=True, deadline=None)
WORDS = """what is the a of for in from to not and can did as 2017 5 mg - , ( ) + ? ' " A US dose
    aspirin daily please tell me 약 은 를 안 먹어도 되나요 알려주세요 뭐 잘 못
    5mg과 / . !""".split()


@pytest.fixture(scope="module")
def hits():
    kiwi = Analyzer().kiwi
    return lambda first, second: is_hit(first, second, kiwi, lambda _: [1.0])


@pytest.mark.parametrize("name", SETS)
def test_no_near_miss_hits(hits, name):
    near = [(a, b) for a, b, same in labelled_pairs(name) if not same]
    assert [(a, b) for a, b in near if hits(a, b) or hits(b, a)] == []


@pytest.mark.parametrize("name", SETS)
def test_plain_rewordings_hit(hits, name):
    reworded = [(a, b) for a, b, same in labelled_pairs(name) if same]
    missed = [(a, b) for a, b in reworded if not hits(a, b)]
    assert len(missed) <= len(reworded) / 10, missed


@QUICK
@given(words=st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), data=st.data())
def test_a_verdict_is_the_same_both_ways(hits, words, data):
    first, second = " ".join(words), " ".join(data.draw(st.permutations(words)))
    assert hits(first, second) == hits(second, first)


@QUICK
@given(text=st.text(min_size=1, max_size=30).filter(str.strip))
def test_any_text_can_be_read_and_a_word_more_is_another_question(hits, text):
    assert hits(text, text)
    assert not hits(f"dose {text}", f"zinc dose {text}")


@QUICK
@given(numbers=st.lists(st.decimals(-5000, 5000, places=2), min_size=2, max_size=2, unique=True))
def test_two_numbers_never_match_or_trade_places(hits, numbers):
    for form in (
        "Is {} mg of iron or {} mg of zinc safe?",
        "철분 {}mg과 아연 {}mg을 먹어도 되나요?",
    ):
        assert not hits(form.format(*numbers), form.format(*reversed(numbers)))


@pytest.mark.parametrize("piece", ["a.", "1,", "-", "please ", "가 ", "'", "²", "a-", "1 - "])
def test_the_longest_question_keeps_its_last_word(piece):
    filler = piece * (7_990 // len(piece))
    assert key_in("s", f"{filler} iron").wording != key_in("s", f"{filler} zinc").wording
