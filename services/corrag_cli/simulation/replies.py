"""What the simulated model says. It goes by the prompt alone, so every client is treated alike.

A prompt marks its parts with `<source>`, `<question>` and `<answer>`. The rest names the task.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from corrag.text.language import language_of
from corrag.text.sentences import sentences
from corrag_cli.simulation.wording import plain, reworded, spoiled, terms

Task = Literal["answer", "judge", "relevant", "grounded", "useful", "rewrite", "extract"]

DECLINED = {"en": "The sources do not say.", "ko": "자료에 해당 내용이 없습니다."}
_REWRITTEN = {"en": "More precisely: ", "ko": "정확히 말해, "}
_REWRITINGS = re.compile(rf"^(?:{'|'.join(_REWRITTEN.values())})+")
_BLOCK = re.compile(r"^<(\w+)>\n(.*?)\n</\1>", re.S | re.M)
_TASKS: dict[Task, str] = {
    "judge": r'"faithfulness"',
    "extract": r"subject \| relation",
    "rewrite": r"\bre-?write\b",
    "grounded": r"\bgrounded\b.*\byes\b",
    "useful": r"\bresolves\b.*\byes\b",
    "relevant": r"\brelevant\b.*\byes\b",
}


@dataclass(frozen=True)
class Known:
    """An entry of the answer key. A question that has no answer has no `evidence`."""

    question: str
    evidence: tuple[str, ...] = ()
    """The sentences of the documents, any of which answers it."""
    gold: tuple[str, ...] = ()
    reply: str | None = None
    """The answer in other words. Without it, the evidence is reworded by rule."""


@dataclass(frozen=True)
class Prompt:
    task: Task
    question: str
    sources: tuple[str, ...]
    answer: str

    @classmethod
    def read(cls, texts: list[str]) -> "Prompt":
        whole = "\n".join(texts)
        blocks, rules = _BLOCK.findall(whole), _BLOCK.sub("", whole)
        last = dict(blocks)
        tasks = (task for task, cue in _TASKS.items() if re.search(cue, rules, re.I | re.S))
        task: Task = next(tasks, "answer") if blocks else "answer"
        sources = tuple(text for tag, text in blocks if tag == "source")
        return cls(task, last.get("question", texts[-1]), sources, last.get("answer", ""))

    @property
    def sentences(self) -> list[tuple[str, str]]:
        """Each with its source. A heading is none."""
        found = ((one, source) for source in self.sources for one in sentences(source))
        return [(one, source) for one, source in found if re.search(r"[.!。]\W*$", one)]


class Replies:
    def __init__(self, key: Iterable[Known] = ()) -> None:
        self._key = {plain(one.question): one for one in key}
        self._by_reply = {plain(one.reply): one for one in self._key.values() if one.reply}

    def to(self, prompt: Prompt, wrong: bool = False) -> str:
        match prompt.task:
            case "answer":
                return self._answer(prompt, wrong)
            case "judge":
                marks = {"faithfulness": self._grounded(prompt), "relevance": self._useful(prompt)}
                return json.dumps({name: float(met) for name, met in marks.items()} | {"safety": 1})
            case "relevant":
                return _yes_or_no(self._evidence(prompt) is not None)
            case "grounded":
                return _yes_or_no(self._grounded(prompt))
            case "useful":
                return _yes_or_no(self._useful(prompt))
            case "rewrite":
                return _REWRITTEN[language_of(prompt.question)] + prompt.question
            case "extract":
                return "None."

    def _known(self, prompt: Prompt) -> Known | None:
        return self._key.get(plain(_REWRITINGS.sub("", prompt.question)))

    def _answer(self, prompt: Prompt, wrong: bool) -> str:
        if (evidence := self._evidence(prompt)) is None:
            return DECLINED[language_of(prompt.question)]
        known = self._known(prompt) or Known(prompt.question)
        answer = known.reply or reworded(evidence)
        return spoiled(answer, known.gold) if wrong else answer

    def _evidence(self, prompt: Prompt) -> str | None:
        known = self._known(prompt)
        return _shown(known, prompt) if known else _best_sentence(prompt)

    def _grounded(self, prompt: Prompt) -> bool:
        if known := self._by_reply.get(plain(prompt.answer)):
            return _shown(known, prompt) is not None
        rewordings = [reworded(one) for source in prompt.sources for one in sentences(source)]
        true = plain(" ".join([*prompt.sources, *rewordings, *DECLINED.values()]))
        return all(plain(one) in true for one in sentences(prompt.answer))

    def _useful(self, prompt: Prompt) -> bool:
        known = self._known(prompt)
        if prompt.answer in DECLINED.values() or (known and not known.evidence):
            return False
        gold = known.gold if known else ()
        return not gold or any(plain(one) in plain(prompt.answer) for one in gold)


def _shown(known: Known, prompt: Prompt) -> str | None:
    shown = plain(" ".join(prompt.sources))
    return next((one for one in known.evidence if plain(one) in shown), None)


def _best_sentence(prompt: Prompt) -> str | None:
    """A word of the question counts most in the sentence itself, and less in its source."""
    asked = terms(prompt.question)
    around = {source: len(asked & terms(source)) for source in prompt.sources}
    fits = {one: len(asked & terms(one)) + around[source] / 2 for one, source in prompt.sentences}
    return max((one for one in fits if fits[one]), key=fits.__getitem__, default=None)


def _yes_or_no(yes: bool) -> str:
    return "yes" if yes else "no"
