"""Made-up manuals in both languages, and an endless supply of different questions about them."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from corrag.text.language import Language

_NAMES: dict[Language, list[str]] = {
    "en": "Valdor Kestrin Morvane Tolliver Brisko Quenby Hallam Orsett Dunmere Lyndor".split(),
    "ko": "가람 누리 다솜 라온 마루 바다 새벽 아람 한결 해솔".split(),
}
_MACHINES: dict[Language, list[str]] = {"en": ["pump", "boiler"], "ko": ["펌프", "보일러"]}
_PROPERTIES: dict[Language, dict[str, str]] = {
    "en": {
        "rated output": " kW",
        "maximum pressure": " kPa",
        "dry weight": " kg",
        "supply voltage": " V",
        "tank capacity": " litres",
        "inspection interval": " days",
    },
    "ko": {
        "정격 출력": "kW",
        "최대 압력": "kPa",
        "건조 중량": "kg",
        "공급 전압": "V",
        "탱크 용량": "리터",
        "점검 간격": "일",
    },
}
_SENTENCE = {"en": "The {0} of the {1} is {2}.", "ko": "{1}의 {0}은 {2}이다."}
_OPENINGS = {
    "en": ["", "Please help. ", "Quick question: ", "Hello. ", "One more thing: ", "Thanks. "],
    "ko": ["", "안녕하세요. ", "질문이 있습니다. ", "혹시 ", "그런데 ", "감사합니다. "],
}
_QUESTIONS = {
    "en": ["What is the {0} of the {1}?", "What {0} does the {1} have?", "Tell me the {1}'s {0}."],
    "ko": ["{1}의 {0}은 얼마인가요?", "{1} {0}이 어떻게 되나요?", "{1}의 {0}을 알려 주세요."],
}


@dataclass(frozen=True)
class Manual:
    """Of one machine. It leaves one property out, so that some questions have no answer."""

    language: Language
    title: str
    seed: int = 0

    @property
    def figures(self) -> dict[str, str]:
        luck, units = random.Random(f"{self.title} {self.seed}"), _PROPERTIES[self.language]
        stated = luck.sample(list(units), len(units) - 1)
        return {name: f"{luck.randrange(10, 1_000)}{units[name]}" for name in stated}

    @property
    def sentences(self) -> dict[str, str]:
        frame = _SENTENCE[self.language]
        return {name: frame.format(name, self.title, one) for name, one in self.figures.items()}

    @property
    def text(self) -> str:
        return " ".join(self.sentences.values())

    def question(self, about: str, form: int = 0) -> str:
        frames = _QUESTIONS[self.language]
        opening, frame = divmod(form, len(frames))
        return _OPENINGS[self.language][opening] + frames[frame].format(about, self.title)


MANUALS = [
    Manual(language, f"{name} {machine}")
    for language, names in _NAMES.items()
    for name in names
    for machine in _MACHINES[language]
]


def questions(luck: random.Random) -> Iterator[str]:
    """On `MANUALS`. None comes twice in 4,320, by when no service remembers it."""
    every = [
        manual.question(about, form)
        for manual in MANUALS
        for about in _PROPERTIES[manual.language]
        for form in range(len(_OPENINGS[manual.language]) * len(_QUESTIONS[manual.language]))
    ]
    luck.shuffle(every)
    return itertools.cycle(every)


def fresh_manual(luck: random.Random) -> Manual:
    """With figures that no service has seen."""
    return replace(luck.choice(MANUALS), seed=luck.getrandbits(64))


def file(luck: random.Random) -> tuple[str, bytes]:
    """A suffix, and a file of about two pages in that format."""
    manuals = [fresh_manual(luck) for _ in range(20)]
    rows = (f"{one.title},{name},{size}\n" for one in manuals for name, size in one.figures.items())
    texts = {
        "md": "".join(f"## {one.title}\n\n{one.text}\n\n" for one in manuals),
        "html": "".join(f"<h2>{one.title}</h2><p>{one.text}</p>" for one in manuals),
        "csv": "Machine,Property,Value\n" + "".join(rows),
    }
    suffix = luck.choice(list(texts))
    return suffix, texts[suffix].encode()
