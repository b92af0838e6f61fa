"""Cuts evidence to its token budget."""

from collections.abc import Sequence

from corrag.messages import Evidence
from corrag.text.caveats import caveats_of
from corrag.text.tokens import count_tokens


def within_budget(ranked: Sequence[Evidence], budget: int) -> list[Evidence]:
    """The best passage for each part comes first, shortened if need be. Others fit whole or go."""
    leaders = {item.part: item for item in reversed(ranked)}
    share = budget // max(len(leaders), 1)
    if sum(count_tokens(item.text) for item in leaders.values()) > budget:
        return [_shortened(item, share) for item in ranked if leaders[item.part] is item]
    budget -= sum(count_tokens(item.text) for item in leaders.values())
    kept = []
    for item in ranked:
        cost = 0 if leaders[item.part] is item else count_tokens(item.text)
        if cost <= budget:
            kept.append(item)
            budget -= cost
    return kept


def excerpts(passages: Sequence[Evidence], budget: int) -> list[Evidence]:
    """All of them, each cut to its share around its best sentence. They are no longer quotable."""
    cut: dict[int, Evidence] = {}
    for at, item in sorted(enumerate(passages), key=lambda pair: count_tokens(pair[1].text)):
        share = max(budget, 0) // (len(passages) - len(cut))
        text = _shortened(item, share).text
        while count_tokens(text) > share:
            text = text[: len(text) * share // count_tokens(text)]
            text = text.rpartition(" ")[0] or text  # half a figure would be another figure
        cut[at] = item.model_copy(update={"text": text, "sentences": []})
        budget -= count_tokens(text)
    return [cut[at] for at in sorted(cut)]


def _shortened(item: Evidence, budget: int) -> Evidence:
    """The sentences around its best. That one and its exceptions stay, whatever they cost."""
    if item.best_sentence is None:
        return item.model_copy(update={"text": item.text[:budget], "sentences": []})
    texts = item.sentence_texts()
    first, last = item.best_sentence, _with_exceptions(texts, item.best_sentence)

    def fits(start: int, end: int) -> bool:
        return (
            count_tokens(item.text[item.sentences[start].start : item.sentences[end].end]) <= budget
        )

    while last + 1 < len(texts) and fits(first, further := _with_exceptions(texts, last + 1)):
        last = further
    while first > 0 and fits(first - 1, last):
        first -= 1
    offset, kept = item.sentences[first].start, item.sentences[first : last + 1]
    moved = [
        one.model_copy(update={"start": one.start - offset, "end": one.end - offset})
        for one in kept
    ]
    return item.model_copy(update={"text": item.text[offset : kept[-1].end], "sentences": moved})


def _with_exceptions(texts: Sequence[str], position: int) -> int:
    return max([position, *caveats_of(texts, position)])
