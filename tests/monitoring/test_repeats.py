import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corrag_memory.repeats import stems


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("What is the maximum dose of metformin?", "metformin maximum dose"),
        ("What are the side effects of aspirin?", "Hi, aspirin's SIDE EFFECT, please"),
        ("메트포르민의 최대 용량은 얼마인가요?", "혹시 메트포르민 최대 용량이 얼마예요"),
    ],
)
def test_another_wording_is_a_repeat(first, second):
    assert stems(first) == stems(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("What is the dose of metformin?", "What is the dose of glipizide?"),
        ("Is 500 mg too much?", "Is 5000 mg too much?"),
        ("Is it for type 1 diabetes?", "Is it for type 2 diabetes?"),
        ("Do I take it before meals?", "Do I take it after meals?"),
        ("Who should take it?", "Who shouldn't take it?"),
        ("메트포르민 먹고 운전해도 되나요?", "메트포르민 먹고 임신해도 되나요?"),
        ("메트포르민 용량은?", "메트로니다졸 용량은?"),
    ],
)
def test_another_question_is_none(first, second):
    assert stems(first) != stems(second)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(max_size=60))
def test_any_text_has_stems_and_spacing_changes_none(text):
    assert stems(f"a {text} b") == stems(f"a  {text}  b")
