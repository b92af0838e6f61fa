"""Rewords a sentence by rule, so that it is true but no quotation, or spoils it."""

import re

from corrag.text.language import language_of
from corrag.text.stemming import english_stem

_SYNONYMS = {
    "maximum": "highest",
    "minimum": "lowest",
    "usual": "typical",
    "usually": "typically",
    "common": "frequent",
    "a day": "per day",
    "a year": "per year",
    "receive": "get",
    "begins": "starts",
    "about": "roughly",
    "at least": "no less than",
    "such as": "like",
    "because": "since",
    "lowers": "reduces",
    "must be": "needs to be",
    "is used": "gets used",
}
_SYNONYM = re.compile(rf"\b(?:{'|'.join(_SYNONYMS)})\b(?<!\babout)|\babout(?= \d)")
_ENDINGS = {"합니다": "해요", "입니다": "이랍니다", "됩니다": "돼요", "있습니다": "있어요"}
_ENDINGS |= {"한다": "합니다", "이다": "입니다", "된다": "됩니다", "있다": "있습니다"}
_ENDINGS |= {"했다": "했습니다", "였다": "였습니다", "었다": "었습니다", "는다": "습니다"}
_ENDING = re.compile(rf"(?:{'|'.join(_ENDINGS)})(?=\.?$)")
_FIGURE = re.compile(r"(?<![\w.,-])\d+(?:,\d{3})*")
_WORD = re.compile(r"[가-힣]+|[a-z]+|\d+")
_EMPTY = frozenset(
    "a an and are at be by can did do does for how in is it many much of on or should the to was "
    "what when where which who why with".split()
)
_INVENTED = {
    "en": "The Zurich tribunal abolished this in 1874.",
    "ko": "이것은 1874년에 취리히 법원이 폐지했습니다.",
}


def reworded(sentence: str) -> str:
    if language_of(sentence) == "ko":
        changed = _ENDING.sub(lambda found: _ENDINGS[found[0]], sentence)
        return changed if changed != sentence else f"실제로 {sentence}"
    changed = _SYNONYM.sub(lambda found: _SYNONYMS[found[0]], sentence)
    return changed if changed != sentence else f"{sentence.rstrip('.')}, in fact."


def spoiled(answer: str, gold: tuple[str, ...] = ()) -> str:
    """With its figures changed; or an invented claim, where that would leave the answer in it."""
    changed = _FIGURE.sub(lambda found: str(3 * int(found[0].replace(",", "")) + 7), answer)
    wrong = changed != answer and not any(one in changed for one in gold)
    return changed if wrong else _INVENTED[language_of(answer)]


def terms(text: str) -> set[str]:
    """English stems, and pairs of Korean syllables, which see past particles."""
    found: set[str] = set()
    for word in set(_WORD.findall(text.lower())) - _EMPTY:
        pairs = (word[at : at + 2] for at in range(max(len(word) - 1, 1)))
        found.update([english_stem(word)] if word.isascii() else pairs)
    return found


def plain(text: str) -> str:
    """For comparing texts that were split or spaced differently."""
    return "".join(text.split()).casefold()
