"""Whether a sentence asks for something."""

import re

WH = r"(?:what|which|who|when|where|why|how)\b"
VERB = r"(?:is|are|was|were|do|does|did|can|could|should|will|would|has|have|may|must)\b"
_ASKS = re.compile(
    rf"\?\W*$|^(?:{WH}|(?:list|explain|describe|tell|show|give)\b)"
    r"|(?:나요|까요|니까|가요|인가|는가|인지|는지|일까|주세요|줘|궁금\w*)\W*$",
    re.I,
)


def asks(sentence: str) -> bool:
    return bool(_ASKS.search(sentence))
