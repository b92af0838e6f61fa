"""When two spellings are one name, and when a value is no name at all."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from corrag.table_figures import is_figure, is_year
from corrag.text.dates import date_parts
from corrag.text.quantities import quantities
from corrag.text.sounds import sound

LONGEST_NAME = 120
NameKind = Literal["own", "alias", "short"]
ValueKind = Literal["name", "date", "quantity", "remark"]

_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_DIGIT_BREAK = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_SIGNIFICANT = re.compile(r"[^\W_]|[+#·]|(?<=[a-z])-$")
_BRACKETED = re.compile(r"([^()]+)\(([^()]+)\)\s*")
_LEGAL_FORM = re.compile(
    r"\(주\)|주식회사|,? (?:co\.?,? ?ltd|inc|corp(?:oration)?|ltd|llc|plc|gmbh)\.?$", re.I
)
_HANGUL = re.compile(r"[가-힣]")
_PLACING = re.compile(r"(?:#|no\. ?|제 ?)?\d+ ?(?:위|등|st|nd|rd|th)?", re.I)
_AROUND_FIGURES = re.compile(r"(?i:about|over|under|to|of|약|이상|이하)|[\W년월일]")
_FLAGS = frozenset("yes no y n true false o x none 예 아니오 아니요 있음 없음".split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Without case, spacing, accents and punctuation. "C++", "A-" and "1.5" keep their marks."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", name).casefold())
    plain = " ".join(unicodedata.normalize("NFC", plain).replace("·", " ").split())
    return "".join(_SIGNIFICANT.findall(_DIGIT_BREAK.sub("·", plain.removeprefix("the "))))


def other_names(name: str) -> Iterator[tuple[str, NameKind]]:
    """The keys by which "World Health Organization (WHO)" or "Acme Inc." may also be called."""
    name = unicodedata.normalize("NFKC", name)
    if (bare := _LEGAL_FORM.sub("", name)) != name:
        yield name_key(bare), "alias"
    elif match := _BRACKETED.fullmatch(name):
        head, gloss = match[1].strip(), match[2].strip()
        if _abbreviates(head, gloss) or _abbreviates(gloss, head) or _sound_alike(head, gloss):
            yield from ((name_key(one), "alias") for one in (head, gloss))
            return
        yield name_key(head), "short"
        if _HANGUL.search(head) and re.fullmatch(r"[A-Z][A-Za-z .&-]{2,}", gloss):
            yield name_key(gloss), "short"


@lru_cache(maxsize=4096)
def value_kind(text: str) -> ValueKind:
    if len(text) > LONGEST_NAME or text.casefold() in _FLAGS or not name_key(text):
        return "remark"
    if not any(map(str.isdigit, text)):
        return "name"
    if is_year(text) or _covered(text, [(one.start, one.end) for one in date_parts(text)]):
        return "date"
    if is_figure(text) or _PLACING.fullmatch(text):
        return "quantity"
    measured = _covered(text, [(one.start, one.end) for one in quantities(text)])
    return "quantity" if measured else "name"


def _covered(text: str, spans: list[tuple[int, int]]) -> bool:
    taken = {at for span in spans for at in range(*span)}
    rest = "".join(" " if at in taken else letter for at, letter in enumerate(text))
    return bool(spans) and not _AROUND_FIGURES.sub("", rest)


def _abbreviates(short: str, full: str) -> bool:
    words = re.findall(r"[^\W_]+", full)
    initials = ("".join(one[0] for one in words if all_ or one[0].isupper()) for all_ in (0, 1))
    return short.isupper() and len(short) > 1 and name_key(short) in map(str.casefold, initials)


def _sound_alike(one: str, other: str) -> bool:
    if not one or not other or bool(_HANGUL.search(one)) == bool(_HANGUL.search(other)):
        return False
    first, second = ("".join(map(sound, name.split())) for name in (one, other))
    return len(first) > 1 and first == second
