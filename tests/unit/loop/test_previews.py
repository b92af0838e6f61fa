from types import SimpleNamespace

from corrag_generate import previews
from support.rounds import a_round


def previewed(text):
    sent = []
    on_text = previews.previewer(SimpleNamespace(send=lambda one, _: sent.append(one)), a_round())
    for end in range(len(text) + 1):
        on_text(text[:end])
    previews._sender.submit(int).result()
    return [one.draft for one in sent]


def test_each_sentence_is_sent_once_the_next_has_begun():
    first, second = "Dr. Lee gives 2.5 mg.", "하루 두 번입니다."
    assert previewed(f"{first} {second} Then stop.") == [first, f"{first} {second}"]


def test_a_thought_is_not_sent():
    assert previewed("<think>It may be 5 mg. Or not. Hm.") == []
