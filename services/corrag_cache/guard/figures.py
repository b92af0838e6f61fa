"""A number and its unit are one term, so that neither can go to another."""

import re

from corrag.text.units import unit_named

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_DIGITS = {word: str(at) for at, word in enumerate(_NUMBER_WORDS) if word != "one"}
_YEAR = re.compile(r"(?:19|20)\d\d년?")
_UNLIKE_ITS_KIN = re.compile(r"pounds?|tons?|tonnes?|calories?|[세살년배번회도]|차례|영업일")
"""Spellings that the table of units lumps with others: 3년 is no 3세, nor 2배 2회."""


def with_figures(words: list[str]) -> list[str]:
    joined: list[str] = []
    for word in words:
        if joined and joined[-1][-1].isdigit() and (unit := unit_name(word)):
            joined[-1] += unit
        else:
            joined.append(_DIGITS.get(word, word))
    return joined


def unit_name(word: str) -> str | None:
    """One name for a unit's spellings. Units are not converted."""
    unit = unit_named(word)
    if unit is None:
        return None
    return word if word != word.lower() or _UNLIKE_ITS_KIN.fullmatch(word) else unit.name


def is_year(word: str) -> bool:
    return bool(_YEAR.fullmatch(word))
