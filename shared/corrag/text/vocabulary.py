"""What is known of a word apart from any collection: how rare it is, and whether it says much."""

import math
from functools import cache

import wordfreq

_EVERYDAY, _UNHEARD_OF = 5.6, 2.0
"""On the Zipf scale: the base 10 logarithm of uses per billion words."""


_FRAME = frozenset(
    """amount amounts quantity dose doses dosage dosages dosing intake limit limits ceiling cap
    level rate cost price fee value figure number percentage percent total time times day
    days week month year hour hours patient patients people person someone use case general
    average milligram milligrams mg grams tablets tablet pills pill medicine medication drug
    treatment leaflet label document documents source sources text manual guide guideline
    guidelines permissible allowable usual typical normal one info torque temperature size
    length height weight speed duration highest largest allowed permitted recommended take
    용량 복용량 투여량 사용량 복용 투여 사용 허용 권장 한도 양 수 값 정도 기준 경우
    때 환자 사람 약 가격 비용 금액 비율 번 회 일 가능 최고 밀리그램 문서 자료 기간
    총합 합계 먹""".split()
)


def is_frame(word: str) -> bool:
    """Whether a word only frames a question, as "amount" does, and picks nothing out."""
    return word.lower() in _FRAME


def is_korean(word: str) -> bool:
    return "가" <= word[:1] <= "힣"


def zipf(word: str) -> float:
    """How common a word is in its language at large; 0 for one that was never seen."""
    known = _frequencies("ko" if is_korean(word) else "en")
    frequency = known.get(word.lower())
    if frequency is None and is_korean(word) and 3 <= len(word) <= 4:  # a compound, as "출생지" is
        frequency = min(known.get(word[:2], 0), known.get(word[2:], 0))
    return math.log10(frequency) + 9 if frequency else 0


def rarity(word: str) -> float:
    """From 0 for an everyday word to 1 for a name or a term of art."""
    return min(max((_EVERYDAY - zipf(word)) / (_EVERYDAY - _UNHEARD_OF), 0), 1)


def warm_up() -> None:
    _frequencies("en"), _frequencies("ko")


@cache
def _frequencies(language: str) -> dict[str, float]:
    return wordfreq.get_frequency_dict(language)
