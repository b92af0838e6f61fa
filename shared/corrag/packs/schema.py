"""The fields of a pack's files."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo

from corrag.packs.patterns import GAP, compiled, loosened
from corrag.text.language import Language


def _with_phrases(pattern: str, info: ValidationInfo) -> str:
    def phrase(match: re.Match[str]) -> str:
        phrases = info.context or {}
        if match[1] not in phrases:
            raise ValueError(f"{match[0]} is not under [phrases]")
        return f"(?:{phrases[match[1]]})"

    return re.sub(r"\{([a-z_]+)\}", phrase, pattern)


def _regex(pattern: str) -> re.Pattern[str]:
    try:
        return compiled(loosened(pattern))
    except re.error as error:
        raise ValueError(f"not a regular expression: {error.msg}") from None


def _words(pattern: str) -> str:
    if _regex(pattern).groupindex or _regex(pattern).fullmatch(""):
        raise ValueError("must match some text, and have no named group")
    return pattern


def _form(form: str) -> str:
    if form.count(GAP) != 1:
        raise ValueError("needs one {} where the thing is named")
    for side in form.split(GAP):
        _regex(side)
    return form


def _unit(pattern: str) -> str:
    _regex(pattern)
    return pattern


def _capture(pattern: str) -> str:
    if "value" not in _regex(pattern).groupindex:
        raise ValueError("needs a group (?P<value>...)")
    return pattern


_Expanded = Annotated[str, AfterValidator(_with_phrases)]
Words = list[Annotated[_Expanded, AfterValidator(_words)]]
Forms = list[Annotated[_Expanded, AfterValidator(_form)]]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Range(_Strict):
    """Values that documents call by a name."""

    min: float = float("-inf")
    max: float = float("inf")
    unit: Annotated[str, AfterValidator(_unit)] = ""
    names: list[str]


class Slot(_Strict):
    single: bool = False
    expires_days: float | None = Field(None, gt=0)
    accepts: list[str] = []
    forms: Forms = []
    open_forms: Forms = []
    ending_forms: Forms = []
    never_forms: Forms = []
    granted_forms: Forms = []
    phrasings: dict[str, Words] = {}
    looks_like: Words = []
    unlike: Words = []
    details: Words = []
    needs_detail: bool = False
    everything: Words = []
    patterns: list[Annotated[_Expanded, AfterValidator(_capture)]] = []
    spellings: dict[str, str] = {}
    fillers: Words = []
    rare_names: bool = False
    owned: bool = False
    recent_past: bool = False
    lasting: list[str] = []
    passing: dict[str, float] = {}
    unremarkable: bool = False
    ranges: list[Range] = []

    def spelt(self, value: str) -> str:
        """The value as it is kept. Number words add up: "forty-two" is 42."""
        words = "|".join(map(re.escape, sorted(self.spellings, key=len, reverse=True))) or "(?!)"
        parts = [self.spellings[word] for word in re.findall(words, value.lower())]
        if not parts or re.sub(words, "", value.lower()).strip(" -"):
            return value
        return str(sum(map(int, parts))) if all(map(str.isdecimal, parts)) else parts[0]


class Topic(_Strict):
    """Text that has one of `words`, or names something from a slot in `mentions`."""

    words: Words = []
    mentions: list[str] = []
    unless: Words = []


class Relevance(Topic):
    slots: list[str] = Field(min_length=1)


class Notice(_Strict):
    signs: Words = Field(min_length=1)
    text: dict[Language, str] = Field(min_length=1)


class People(_Strict):
    others: dict[str, Words] = {}
    advisers: Words = []
    sources: Words = []
    kinds: Words = []


class PackFile(_Strict):
    description: str = ""
    phrases: dict[str, str] = {}
    suffixes: Words = []
    slots: dict[str, Slot] = {}
    vocabulary: dict[str, str] = {}
    people: People = People()
    routes: dict[str, Topic] = {}
    relevance: list[Relevance] = []
    notices: list[Notice] = []
