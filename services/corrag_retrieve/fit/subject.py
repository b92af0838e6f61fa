"""The hard check: evidence must be about the subject that was asked for, headings included.

A reranker rates "The maximum dose is 2,550 mg" highly whichever drug the question names. No score
overrides what is decided here, and a figure is held to more than a description is.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corrag.text.caveats import caveats_of, measures
from corrag.text.language import language_of
from corrag.text.qualifiers import GROUPS, conflict, qualifiers
from corrag.text.vocabulary import is_frame, is_korean, rarity
from corrag_retrieve.analysis import Term
from corrag_retrieve.fit.figures import has_wanted_figure, wrong_kind
from corrag_retrieve.fit.wording import Setting, Wording
from corrag_retrieve.question import Part

_NAME = 0.48
"""A word at least this rare may be the name of a thing."""
_SURELY_A_NAME = 0.6
_SHORT_QUESTION = 4
"""In a question of so few terms, none is incidental."""

_NOT_A_NOUN = re.compile(r"(?:ed|ing|ly|est|able|ible|ful|ous|ive)$")
_GOVERNED = re.compile(
    r"\b(?:of|for|in|with|during|after|before|on|without) (?:(?:an?|the|my|our) )?(?:[\w-]+ )?$",
    re.I,
)
_KOREAN_GOVERNED = re.compile(
    r"(?: [가-힣]+)? ?(?:환자|경우|중|시|때|[이가] 있)[의는은에인]{0,2} |의 "
)
_PRONOUN = re.compile(
    r"(?:it|they|this|these|that|the (?:max|min|usual|limit))|[이그]\S? |최[대소]", re.I
)
_COUNTED = re.compile(r"\bhow many $", re.I)
_MEASURED = re.compile(r"\bhow much $", re.I)
_ANY_AMOUNT = re.compile(r"money|cash|less|extra|\w{4,}er")
_BEFORE_VERB = re.compile(r"\b(?:did|does|do)\b.{0,80} [A-Z]\w+ $")
"""As "rise" stands in "did prices in Norway rise"."""
_KOREAN_ASKED = re.compile(r"[은는] ?(?:얼마|\W*$)")
_LEADS = re.compile(r"(?:^|^(?:the|an?) |\b(?:of|for) )$", re.I)
_KOREAN_TOPIC = re.compile(r"[의은는](?![가-힣])")


def uncovered(part: Part, setting: Setting, position: int) -> str | None:
    """The words of the question that this sentence is not about."""
    sentence, *earlier = reversed(setting.sentences[: position + 1])
    around = [*setting.headings, *setting.sentences, setting.opening]
    if language_of(part.text) != setting.language:
        figureless = part.wanted == "figure" and not has_wanted_figure(part.text, sentence.text)
        if unanchored := _unanchored(part, around) or (part.asked if figureless else None):
            return unanchored
    if part.wanted not in ("figure", "other") or not measures(sentence.text):
        scopes = [sentence.text, " ".join([*(one.text for one in around), setting.nearby_text])]
        absent = (term.text for term in _indispensable(part) if not _is_near(term, around, setting))
        return conflict(part.about, scopes, GROUPS) or next(absent, None)
    opening = [] if _has_own_subject(part, setting) else [setting.opening]
    # A heading comes before an earlier sentence, which may be an aside.
    for_whom = [one.text for one in [sentence, *setting.headings, *earlier, *opening]]
    of_what = [sentence, *earlier, *setting.headings, *opening]
    absent = (
        one.text
        for one in _required(part, [sentence, *earlier], setting)
        if not _in_scope(part, one, setting, of_what)
    )
    return (
        (wrong_kind(part.text, sentence.text) if part.wanted == "figure" else None)
        or conflict(part.about, [sentence.text], ("period", "bound"))
        or conflict(part.about, for_whom, (*GROUPS, "sex"))
        or next(absent, None)
        or _off_topic(part, setting, position)
    )


def names(part: Part) -> list[Term]:
    """The terms that say which thing is meant."""
    return [term for term in _specific(part) if _is_name(term)]


def swapped_modifiers(part: Part, text: Wording) -> list[Term]:
    """The "gearbox" of a question on "gearbox oil", where the text speaks of "bearing oil"."""
    asked = {term.key for term in part.terms}
    modified = {head.key for one, head in _compounds(text.text, text.terms) if one.key not in asked}
    specific = _specific(part)
    return [
        modifier
        for modifier, head in _compounds(part.text, part.terms)
        if head.key in modified and modifier in specific and not is_frame(head.text)
    ]


def _compounds(text: str, terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    for first, second in pairwise(terms):
        adjacent = text[first.start + len(first.text) : second.start] in ("", " ", "-")
        if adjacent and "verb" not in (first.kind, second.kind) and second.kind != "number":
            yield first, second


def _specific(part: Part) -> list[Term]:
    """Its terms, without those that frame it and those that qualifiers see to."""
    qualifying = " ".join(one.words for one in qualifiers(part.text))
    return [
        term
        for term in part.terms
        if term.kind != "verb"
        and term.key not in part.intent_keys
        and not is_frame(term.text)
        and term.text not in qualifying
    ]


def _is_name(term: Term) -> bool:
    if term.kind == "name":
        return len(term.key) > 1 or not is_korean(term.key)
    noun = term.kind in ("noun", "word") and not _NOT_A_NOUN.search(term.text)
    return noun and len(term.text) > 2 and rarity(term.text) >= _NAME


def _indispensable(part: Part) -> list[Term]:
    """What even a description must mention: the rare name that a short question turns on."""
    specific = _specific(part)
    codes = [term for term in specific if len(term.text) > 3 and term.text.isupper()]
    if len(part.terms) > _SHORT_QUESTION + len(part.intent_keys):
        return codes if part.wanted != "yes_or_no" else []
    rarest = max(specific, key=lambda term: rarity(term.text), default=None)
    rare = [one for one in names(part) if rarity(one.text) >= _SURELY_A_NAME and len(one.text) > 2]
    return [term for term in rare if term in (rarest, specific[0])] + codes


def _unanchored(part: Part, around: Sequence[Wording]) -> str | None:
    """Across languages only names can be compared, by their sound, and one at least must match."""
    terms = [term for term in _specific(part) if term.kind != "number"]
    if any(text.holds(term) for term in terms for text in around):
        return None
    return max(terms, key=lambda term: rarity(term.text)).text if terms else part.asked


def _off_topic(part: Part, setting: Setting, position: int) -> str | None:
    """A question in everyday words must share one with a figure's own sentence or its headings."""
    terms = [term for term in _specific(part) if term.kind != "number"]
    if part.wanted != "figure" or language_of(part.text) != setting.language or names(part):
        return None
    sentence = setting.sentences[position]
    lead_up = setting.sentences[:position][-1:] if _PRONOUN.match(sentence.text) else []
    shared = any(
        one.holds(term) for term in terms for one in [sentence, *lead_up, *setting.headings]
    )
    return terms[0].text if terms and not shared else None


def _is_code(part: Part, term: Term) -> bool:
    """A year, or the number in a model's name."""
    coded = re.fullmatch(r"(?:19|20)\d\d", term.text) or re.search(
        r"[A-Z]-?$", part.text[: term.start]
    )
    return term.kind == "number" and bool(coded)


def _is_near(term: Term, around: Sequence[Wording], setting: Setting) -> bool:
    return term.key in setting.nearby_keys or any(one.holds(term) for one in around)


def _required(part: Part, said: Sequence[Wording], setting: Setting) -> list[Term]:
    """What a figure must be about: each name, and whatever narrows the question."""
    if language_of(part.text) != setting.language:
        return [one for one in _specific(part) if _is_name(one) or _is_code(part, one)]
    if part.wanted != "figure":
        return [*_indispensable(part), *(one for one in names(part) if one.kind == "name")]
    swapped = [term for one in said for term in swapped_modifiers(part, one)]
    return [
        one for one in _specific(part) if _is_name(one) or one in swapped or _narrows(part, one)
    ]


def _narrows(part: Part, term: Term) -> bool:
    """As "liver" does in "the dose in liver disease"."""
    if term.kind == "number":
        return _is_code(part, term)
    if is_korean(term.key):
        end = term.start + len(term.text)
        return bool(_KOREAN_GOVERNED.match(part.text, end) or _KOREAN_ASKED.match(part.text, end))
    if _COUNTED.search(part.text[: term.start]):  # "sick" in "how many sick days"
        return bool(re.match(r" (?:days|hours|weeks)\b", part.text[term.start + len(term.text) :]))
    before = part.text[: term.start]
    if _MEASURED.search(before):  # "tea" in "how much tea"
        return not _ANY_AMOUNT.fullmatch(term.text) and not _NOT_A_NOUN.search(term.text)
    governed = _GOVERNED.search(before) and not _BEFORE_VERB.search(before)
    return bool(governed) and not _NOT_A_NOUN.search(term.text)


def _in_scope(part: Part, term: Term, setting: Setting, scopes: Sequence[Wording]) -> bool:
    """A name holds until a sentence names a rival. A condition may also be in a caveat."""
    if not _is_name(term):
        texts = [one.text for one in setting.sentences]
        caveats = [setting.sentences[at] for at in caveats_of(texts, texts.index(scopes[0].text))]
        return any(one.holds(term) for one in [*scopes, *caveats])
    if part.wanted != "figure" and term.key in setting.nearby_keys:
        return True
    for scope in scopes:
        if scope.holds(term):
            return True
        if scope in setting.sentences and _names_a_rival(part, scope):
            return False
    return False


def _names_a_rival(part: Part, sentence: Wording) -> bool:
    """Whether a sentence is led by another thing, and mentions none that was asked about."""
    if any(sentence.holds(term) for term in names(part)):
        return False
    return any(_leads(sentence.text, term) for term in _strangers(part, sentence))


def _leads(text: str, term: Term) -> bool:
    if is_korean(term.key):
        return bool(_KOREAN_TOPIC.match(text, term.start + len(term.text)))
    return bool(_LEADS.search(text[: term.start]))


def _has_own_subject(part: Part, setting: Setting) -> bool:
    """Under the heading "Glipizide", what the document began with no longer holds."""
    return any(_strangers(part, heading) for heading in setting.headings[:-1])


def _strangers(part: Part, text: Wording) -> list[Term]:
    asked = {term.key for term in part.terms}
    return [
        term
        for term in text.terms
        if term.key not in asked
        and _is_name(term)
        and rarity(term.text) >= _NAME
        and not (is_frame(term.text) or qualifiers(term.text))
    ]
