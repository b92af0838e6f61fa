"""What the asker says of themselves, and a figure's source does not take into account."""

import re
from collections.abc import Sequence

from corrag.messages import Evidence
from corrag.text.sentences import sentences
from corrag.text.vocabulary import is_frame, rarity
from corrag_retrieve.analysis import Analyzer
from corrag_retrieve.fit.wording import Wording

_CIRCUMSTANCE = re.compile(
    r"\b(?:I|he|she|my \w+)(?:'m| am| is)? (?:have|has|suffers? from|on|also takes?|takes?)\b"
    r"|앓고|먹고 있|복용 중|복용하고 있|[이가] 있(?:어요|습니다|는데요)",
    re.I,
)
_TELLING = 0.33


def unaddressed(question: str, evidence: Sequence[Evidence], analyzer: Analyzer) -> list[str]:
    """ "I have kidney disease", where the dose comes from a passage that is silent on kidneys."""
    figures = [item for item in evidence if item.wanted == "figure"]
    if not figures:
        return []
    read = [*figures, *(item for item in evidence if item.facts)]
    source = Wording(" ".join(f"{item.heading} {item.text}" for item in read), analyzer)
    told = [one for one in sentences(question) if _CIRCUMSTANCE.search(one) and "?" not in one]
    return [
        sentence
        for sentence in (told if len(sentences(question)) > 1 else ())
        if any(
            term.kind not in ("number", "verb")
            and rarity(term.text) >= _TELLING
            and not (is_frame(term.text) or source.holds(term))
            for term in analyzer.words(sentence)
        )
    ]
