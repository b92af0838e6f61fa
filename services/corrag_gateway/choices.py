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
    number = re.fullmatch(r"(\d{1,2})번?", plain)
    ways = [
        [one for one in choices if one.id == typed.strip() or _plain(one.label) == plain],
        choices[int(number[1]) - 1 : int(number[1])] if number else [],
        [one for one in choices if plain and plain in _plain(one.label)],
    ]
    return next((found[0] for found in ways if len(found) == 1), None)


def _plain(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()
