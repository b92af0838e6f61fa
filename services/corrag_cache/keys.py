"""What must be equal for two questions to share an answer."""

import hashlib
import json
import re
from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from corrag import __version__
from corrag.messages import Ask
from corrag.packs import load_pack
from corrag.settings import Settings
from corrag.settings.agent import AgentSettings
from corrag.settings.models import ModelSettings
from corrag.settings.tools import ToolSettings
from corrag.text.language import language_of
from corrag_cache.guard.korean_frames import without_courtesies
from corrag_cache.guard.spelling import tidy

_BEARING = {*ModelSettings.model_fields, *AgentSettings.model_fields, *ToolSettings.model_fields}
_LOOSE_SPACE = re.compile(r"(?<!잘) (?=[가-힣])|(?<=[가-힣]) (?![가-힣])")
"""Korean spacing varies, but 잘 못 is not 잘못."""


@dataclass(frozen=True)
class Key:
    scope: str
    """A digest of everything but the question."""
    wording: str
    """A digest of the scope and of the question, less its case, spacing and plain punctuation."""
    gaps: frozenset[int]
    """Where the spaces were. 아버지가 방에 and 아버지 가방에 differ only in that."""
    text: str
    korean: bool

    def spaced_like(self, gaps: frozenset[int]) -> bool:
        return self.gaps <= gaps or gaps <= self.gaps

    @property
    def flight(self) -> str:
        return digest(self.wording, sorted(self.gaps))


def key_of(ask: Ask, settings: Settings) -> Key:
    context = ask.context
    facts = [(one.slot, one.concept, one.value, one.about or "") for one in context.facts]
    scope = digest(
        __version__,
        date.today().isoformat(),  # another edition may have taken effect overnight
        settings.model_dump(mode="json", include=_BEARING),
        load_pack(ask.scope.pack, settings.packs_folder).digest,
        ask.scope.model_dump(mode="json"),
        ask.policy.model_dump(mode="json"),
        [ask.choice, context.profile, sorted(facts), context.route],
        context.history if settings.llm_model else "",  # only a language model reads it
    )
    return key_in(scope, ask.question)


def key_in(scope: str, question: str) -> Key:
    text = tidy(question)
    pieces = _LOOSE_SPACE.split(text.replace(" ,", ""))
    gaps = frozenset(accumulate(map(len, pieces[:-1])))
    language = language_of(text)
    scope, korean = digest(scope, language), language == "ko"
    text = without_courtesies(text) if korean else text
    return Key(scope, digest(scope, "".join(pieces)), gaps, text, korean)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
