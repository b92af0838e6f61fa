"""Whether the passage that answers a question is only one end of a chain."""

from corrag_retrieve.hops.chains import Chain
from corrag_retrieve.hops.pages import Page, Quest

_MOSTLY = 0.5
_MUCH_MORE = 0.25


def is_half(quest: Quest, page: Page, line: int) -> bool:
    """It names the thing described and is silent on what is asked, or the other way round."""
    nesting = quest.nesting
    if not nesting or not page.names[line]:
        return False
    cue = quest.text[nesting.start : nesting.end].lower()
    if "'s " in cue and cue in page.evidence.with_heading().lower():  # "Parkinson's disease"
        return False
    given = quest.weights.keys() - nesting.focus
    # "The Payments team" is one of several teams, and the next sentence may be about another.
    one_of_a_kind = any(name.keys[-1] in given for name in page.names[line])
    held = page.held[line] if one_of_a_kind else page.held_anywhere
    return any(
        quest.weight(held & keys) < _MOSTLY * quest.weight(keys) for keys in (nesting.focus, given)
    )


def falls_short(page: Page, best: Chain) -> bool:
    """Whether the best chain shows that this passage cannot be the whole answer."""
    quest = best.quest
    more = quest.share(best.cover) - quest.share(page.covers[page.best_line])
    outdone = best.linked and quest.nesting and quest.nesting.firm and more >= _MUCH_MORE
    return bool(outdone) or _lacks_a_subject(page, best)


def _lacks_a_subject(page: Page, best: Chain) -> bool:
    """The question names a document of the best chain, which this passage never mentions."""
    named = (
        step.page.named for step in best.steps if step.page.evidence.title != page.evidence.title
    )
    proper = (name for name in named if name and name.text in best.quest.text)
    return len(best.steps) > 1 and any(not name.keys or not page.mentions(name) for name in proper)
