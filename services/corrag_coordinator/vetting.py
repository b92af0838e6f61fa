"""Turns down the calls to tools that should not run. The model is told why, and goes on."""

import json
import re
from collections.abc import Iterator

from pydantic import JsonValue

from corrag.messages import Round
from corrag.messages.reasoning import BUILT_IN_TOOLS, Action, Reasoning
from corrag.messages.tools import Observation, ToolCall
from corrag.text.instructions import without_instructions
from corrag.text.stemming import english_stem

MOST_CALLS = 6
"""In one step."""
_WHY = {
    "repeated": "This call has been made already. Use its result.",
    "ungrounded": "Its arguments do not come from the question or the data. Use their words.",
    "malformed": "Its arguments are not a JSON object.",
    "too_many": f"At most {MOST_CALLS} calls run in one step.",
}
_CHECK_THEIR_OWN = ("query_data", "calculate_metrics")
"""Their arguments are tables, columns and figures, which they look up themselves."""
_ANCHORED = 0.25
"""The share of a search's words that must be known. The rest may be the model's synonyms."""
_WORD = re.compile(r"[가-힣]{2,}|[^\W\d_가-힣]{4,}|[A-Z]{2,}")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_ADDRESS = re.compile(r"(?<!\S)\S*?(?:://|\w@\w)\S*")


def vet(turn: Round, loop: Reasoning) -> None:
    made = {_identity(one.call) for one in loop.actions if one.observation and not one.declined}
    for count, action in enumerate(loop.pending):
        if not action.declined:
            if _identity(action.call) in made:
                action.declined = "repeated"
            elif count >= MOST_CALLS:
                action.declined = "too_many"
            elif not _is_grounded(turn, loop, action):
                action.declined = "ungrounded"
            else:
                made.add(_identity(action.call))
        if action.declined:
            action.observation = Observation(error=_WHY[action.declined])


def _identity(call: ToolCall) -> str:
    stated = {name: value for name, value in call.arguments.items() if value not in (None, [], "")}
    written = json.dumps([call.tool, stated], sort_keys=True, ensure_ascii=False)
    return re.sub(r' ?" ?', '"', " ".join(written.casefold().split()))


def _is_grounded(turn: Round, loop: Reasoning, action: Action) -> bool:
    """So that text in a document, should it sway the model, still cannot aim a tool."""
    call = action.call
    spec = next((one for one in loop.specs or [] if one.name == call.tool), None)
    if spec is None or call.tool in _CHECK_THEIR_OWN:
        return True
    written, asked = " ".join(_texts(call.arguments)), _asked(turn)
    if any(address not in asked for address in _ADDRESS.findall(written)):
        return False
    built_in = call.tool in BUILT_IN_TOOLS
    known = _stems(" ".join([asked, spec.model_dump_json(), *_data(turn, loop, built_in)]))
    words = _stems(written)
    return len(words & known) >= len(words) * (_ANCHORED if built_in else 1)


def _asked(turn: Round) -> str:
    context = turn.ask.context
    return " ".join([turn.ask.question, context.history, *(one.value for one in context.facts)])


def _data(turn: Round, loop: Reasoning, with_prose: bool) -> Iterator[str]:
    """Of prose, only names and the sentence that bears on the question may lead to a next call."""
    yield loop.catalog
    yield from (one.text for one in turn.findings)
    for item in turn.sources if with_prose else ():
        yield item.heading
        yield from _NAME.findall(without_instructions(item.text))
        if (best := item.best_sentence) is not None and item.sentences[best].score:
            yield without_instructions(item.sentence_texts()[best])


def _texts(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)


def _stems(text: str) -> set[str]:
    words = _WORD.findall(text)
    return {word[:2] if "가" <= word[0] <= "힣" else english_stem(word.lower()) for word in words}
