"""Names that the vocabulary lacks: misspelt ones, and those known by their shape or their place."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from corrag.packs import Pack
from corrag.packs.korean import ADVERB
from corrag.packs.patterns import HANGUL, Form, any_of, compiled
from corrag.packs.schema import Slot
from corrag.packs.vocabulary import Concept
from corrag.text.vocabulary import zipf
from corrag_memory.extraction.parts import Thing

# On the Zipf scale.
_RARE, _UNCOMMON = 2.6, 4.0
_FUNCTION_WORDS = """a an the my his her our their your this that these those it its them they he
    she i im me we you and or but nor so if as at by for from in into of off on onto to with without
    about after before since until when while because which who what how why is am are was were be
    been being has have had having do does did can could should would will may might must not no
    any some all both each every other another more most much many few such same also too very just
    only now then today yesterday last next ago recently lately currently still again back here
    there anything something nothing everything one two three once twice daily got get take takes
    taking took called named new like than though really plus please years year months weeks
    during over through per btw lol"""
_FUNCTION = "|".join(_FUNCTION_WORDS.split())
_WORD = rf"(?!(?:{_FUNCTION})(?![\w-]))[a-z][a-zà-ÿ0-9]*(?:['-][a-zà-ÿ0-9]+)*(?![a-z])"
_PHRASE = rf"{_WORD}(?: {_WORD}){{0,3}}"
_ENGLISH_LIST = re.compile(rf"(?:,? (?:and|or)|,)? (?:(?:an?|the|both|some) )?({_PHRASE})", re.I)
_PARTICLE = (
    r"(?:이라는|라는|이랑|하고|이고|인데|입니다|이에요|예요|이라고|라고|이래요|으로|"
    r"[을를이가은는도과와랑에로])"
)
_NAME = re.compile(
    rf"(?<![a-z\d'-])(?P<english>{_WORD})|"
    rf"(?<![가-힣])(?P<korean>[가-힣]{{2,20}}?)(?={_PARTICLE}?(?![가-힣]))",
    re.IGNORECASE,
)
_NO_KOREAN_NAME = re.compile(
    rf"{ADVERB}|.*(?:[는던된할을고서게히며면데요다께째터지]|동안|마다|없이|으로|에서|부터|까지)"
    r"|.*(?:받아|[해여적])|이상|정도|이후|잠시|잠깐|임시|일시|단독|중복|동시|절반|바로|일단|당분간"
    r"|[저제나내그이]|[이그저][것거걸건게]|무엇|무슨|어떤|어느|다른|모든|아무\w*|특별한|심한|같이|"
    r"함께|"
    r"현재|지금|매일|오늘|어제|작년|올해|최근|이번|처음|하루|아침|점심|저녁|새로|따로|추가|장기간?|"
    r"오래|"
    r"평소|이미|아직|임의|정기적|꾸준|가지|여러|각종|특정|전부|모두|직접|해당|결국|최종|정식|"
    r"\w*[년월일주달]"
)
_GAP_TO_CUE = re.compile(
    rf"{_PARTICLE}?(?: (?:{ADVERB}|매일|현재|지금|같이|함께|꾸준히|\d+\w+째))* ?"
)
_JOINED = re.compile(r"(?:[과와,]|이?랑|하고) ")
_MODIFIERS = re.compile(rf"(?:(?<![\w'-]){_WORD}(?<!ed) ){{1,2}}$", re.IGNORECASE)


def unlisted(pack: Pack, text: str, taken: bytearray) -> Iterator[Thing]:
    """Candidates, the likeliest first. One is a fact only if a sentence form governs it."""
    words = [word for word in _NAME.finditer(text) if not any(taken[word.start() : word.end()])]
    for word in words:
        if concept := _misspelt(pack, word[0]):
            yield Thing(concept.slot, concept.name, word[0], *word.span())
    names = [word for word in words if not _NO_KOREAN_NAME.fullmatch(word[0])]
    for finder in (_by_place, _by_shape):
        for name, slot in pack.slots.items():
            for start, end in finder(slot, text, names):
                written = text[start:end]
                if not any_of([*slot.unlike, *slot.everything, *slot.fillers]).fullmatch(written):
                    yield Thing(name, written.lower(), written, start, end, listed=False)


def _letters(word: str) -> str:
    return unicodedata.normalize("NFD", word.lower())


@lru_cache(maxsize=32)
def _spellings(pack: Pack) -> dict[str, Concept]:
    concepts = pack.vocabulary.concepts.values()
    return {_letters(name): c for c in concepts for name in c.wordings if name.isalpha()}


def _misspelt(pack: Pack, word: str) -> Concept | None:
    """One slip is forgiven, or two in the vowels of a long word. More may be another name."""
    typed = _letters(word)
    if len(word) < (4 if HANGUL.match(word) else 6) or (word.isascii() and zipf(word) > _RARE):
        return None
    spellings = _spellings(pack)
    near = process.extract(typed, spellings.keys(), scorer=OSA.distance, score_cutoff=2)
    fitting = {
        spellings[known]
        for known, distance, _ in near
        if distance == near[0][1] and known[0] == typed[0]
        if distance < 2 or (len(word) > 7 and _consonants(known) == _consonants(typed))
    }
    return fitting.pop() if len(fitting) == 1 else None


def _consonants(word: str) -> str:
    return re.sub(r"[aeiouy]|(.)(?=\1)", "", word)


def _by_place(slot: Slot, text: str, names: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    for form in map(Form.parse, slot.open_forms):
        if form.after:
            yield from _before_cue(slot, form, text, names)
            continue
        for cue in compiled(form.before).finditer(text):
            position = cue.end()
            while item := _ENGLISH_LIST.match(text, position):
                yield _without_fillers(slot, text, *item.span(1))
                position = item.end()


def _without_fillers(slot: Slot, text: str, start: int, end: int) -> tuple[int, int]:
    while (filler := any_of(slot.fillers).match(text, start, end)) and filler.end() < end:
        start = filler.end() + 1
    return start, end


def _before_cue(
    slot: Slot, form: Form, text: str, names: list[re.Match[str]]
) -> Iterator[tuple[int, int]]:
    following = -1
    for word in reversed(names):
        gap, joined = _GAP_TO_CUE.match(text, word.end()), _JOINED.match(text, word.end())
        cued = gap and "에" not in gap[0][:1] and compiled(form.after).match(text, gap.end())
        if cued or (joined and joined.end() == following):
            following = word.start()
            yield word.span()


def _by_shape(slot: Slot, text: str, names: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    for word in reversed(names):
        english = bool(word["english"])
        if any_of(slot.looks_like).fullmatch(word[0]):
            yield _with_modifiers(slot, text, word), word.end()
        elif slot.rare_names and len(word[0]) > 2 and not word[0].endswith(("ly", "ing", "ed")):
            gap = re.compile(r"[을를]? ?\(?").match(text, word.end())
            amount = gap and any_of(slot.details[:1]).match(text, gap.end())
            measured = amount and not text.startswith(" of ", amount.end())
            rare = english and len(word[0]) > 4 and word[0].isalpha() and zipf(word[0]) < _RARE
            if rare or (measured and zipf(word[0]) < _UNCOMMON):
                yield word.span()


def _with_modifiers(slot: Slot, text: str, word: re.Match[str]) -> int:
    """Where the name starts: rare words before it belong to it, and any do before a common noun."""
    if word["korean"]:
        before = re.search(r"(?<![가-힣])[가-힣]+ $", text[: word.start()][-12:])
        bare = before and not re.search(rf"{_PARTICLE} $", before[0])
        if before and bare and not _NO_KOREAN_NAME.fullmatch(before[0][:-1]):
            part = len(word[0]) <= 3 or before[0].endswith("성 ")
            return word.start() - len(before[0]) * part
        return word.start()
    modifiers = _MODIFIERS.search(text, max(0, word.start() - 50), word.start())
    if not modifiers:
        return word.start()
    start, _ = _without_fillers(slot, text, modifiers.start(), word.end())
    common = max(map(zipf, text[start : word.start()].split()), default=0) > _UNCOMMON
    return word.start() if common and zipf(word[0]) < _UNCOMMON - 0.5 else start
