"""Recognises the reply to a request for clarification."""

import re

from corrag.messages import Ask
from corrag.schemas import Answer, Choice
from corrag.store.jobs import JobRow


def resume_clarified(ask: Ask, last: JobRow | None) -> Ask:
    """If the last turn offered choices and this one picks one, the question is still that one."""
    if last is None or last.result is None:
        return ask
    earlier = Ask.model_validate_json(last.message)
    if earlier.user_id != ask.user_id or not ask.scope.covers(earlier.scope):
        return ask
    if ask.history is not None and ask.history[-1:] != [earlier.question]:
        return ask  # another chat, which began with the same words
    picked = _picked(ask.choice or ask.question, Answer.model_validate_json(last.result).choices)
    if picked is None:
        return ask
    scope = ask.scope.model_copy(update={"filter": ask.scope.filter or earlier.scope.filter})
    return ask.model_copy(
        update={"question": earlier.question, "choice": picked.id, "scope": scope}
    )


def _picked(typed: str, choices: list[Choice]) -> Choice | None:
    """By its id, its label, its number in the list, or words that only its label has."""
    plain = _plain(typed)
    named = [one for one in choices if one.id == typed.strip() or _plain(one.label) == plain]
    worded = [one for one in choices if plain and _holds(one.label, plain)]
    number = re.fullmatch(r"(\d{1,2})(번)?", plain)
    listed = choices[int(number[1]) - 1 : int(number[1])] if number else []
    if not named and listed and worded and listed[0] not in worded and not (number and number[2]):
        return None  # "3" may be the third, or the one of 3 mm
    return next((found[0] for found in (named, listed, worded) if len(found) == 1), None)


def _holds(label: str, plain: str) -> bool:
    """As whole words and figures: "5 mg" is not in "25 mg", nor "male" in "female"."""
    spaced = r"\W*".join(map(re.escape, plain))
    start = r"(?<![\d.,\-−])" if plain[0].isdigit() else r"(?<![a-z])"
    end = r"(?![.,]?\d)" if plain[-1].isdigit() else r"(?![a-z])"
    return bool(re.search(start + spaced + end, label.casefold()))


def _plain(text: str) -> str:
    """Without spaces and punctuation, but for a figure's point and sign."""
    return re.sub(r"(?![.\-−]\d)\W", "", text).casefold()
