"""The greetings and courtesies around a question, which a search has no use for."""

import re

_OPENERS = (
    r"(?:hi|hello|hey)(?: there| all| team| everyone| folks)?[,!.]",
    r"(?:hi|hello|hey|good (?:morning|afternoon|evening))\b",
    r"(?:ok(?:ay)?|so|um+|well|sorry|also|excuse me|by the way|btw),",
    r"sorry to bother you\b(?:,? but\b)?",
    r"(?:(?:i have )?(?:an?|one) )?(?:quick|random|silly|dumb) (?:question|one)\b",
    r"(?:can|could|would) (?:you|someone|anyone) (?:please )?(?:tell me|explain|let me know)\b",
    r"(?:tell me|do(?:es)? (?:you|anyone) (?:happen to )?know)\b(?: about\b)?",
    r"(?:i(?:'m| am| was) )?(?:just )?(?:wondering|curious)\b(?: about\b)?",
    r"i(?:'d| would)? (?:like|want|need) to know\b(?: about\b)?",
    r"(?:do you have|give me|i need) (?:any |some )?info(?:rmation)? (?:about|on)\b",
    r"(?:안녕하세요|저기요?|혹시|그런데|근데|그리고|또|음+|죄송한데요?|죄송하지만)(?![가-힣])",
    r"(?:궁금한 ?게|질문이|질문 하나) ?(?:있는데요?|있어요|있습니다|드립니다|드려요)",
)
_CLOSERS = (
    r"\b(?:please|pls|thx|cheers)\b",
    r"\b(?:many )?thank(?:s(?! to)| you)(?: so much| a lot| in advance)?\b",
    r"(?:좀 )?(?:알려|가르쳐|말해|설명해) ?(?:줘요?|주세요|주실래요|주실 수 있[가-힣]+|주시겠어요)",
    r"궁금(?:합니다|해요|해)|감사합니다|고맙습니다|고마워요?|부탁(?:드립니다|드려요|해요)|[ㅎㅋㅠㅜ]{2,}",
)
_OPENING = re.compile(rf"^(?:(?:{'|'.join(_OPENERS)})[\s,:!.-]*)+", re.I)
_CLOSING = re.compile(rf"(?:{'|'.join(_CLOSERS)})[.!,]*", re.I)


def without_chatter(sentence: str) -> str:
    """A request in Korean keeps a question mark in the place of its verb."""
    plain = _CLOSING.sub(
        lambda found: "?" * ("주" in found[0] or "줘" in found[0] or "궁금" in found[0]), sentence
    )
    plain = _OPENING.sub("", plain.strip(" ,")).strip(" ,")
    return re.sub(r"[ ,]+\?+", "?", plain) if re.search(r"\w", plain) else ""
