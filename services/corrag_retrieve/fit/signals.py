"""What can be measured of a passage or a sentence against a question."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from corrag.text.language import language_of
from corrag.text.qualifiers import GROUPS, qualifiers
from corrag.text.vocabulary import is_frame, rarity
from corrag_retrieve.analysis import Term
from corrag_retrieve.fit.figures import has_wanted_figure
from corrag_retrieve.fit.findings import is_aside, is_finding
from corrag_retrieve.fit.subject import names, swapped_modifiers
from corrag_retrieve.fit.wording import Setting, Wording
from corrag_retrieve.intents import DEFINITION, INTENTS, Intent
from corrag_retrieve.question import Part

Signals = dict[str, float]

_DATE = re.compile(r"\d ?(?:년|월|일|세기)|\b(?:1\d|20)\d\d\b")
_TITLE = re.compile(r"(?:^|\s)[\"'“‘《<〈]\w")
_UNKNOWABLE = 0.6
"""What an everyday word counts for against a text in the other language."""


class Measure:
    """Measures texts against one part of a question."""

    def __init__(self, part: Part, idf: Mapping[str, float], counts: Mapping[str, int]) -> None:
        self._part, self._idf, self._counts = part, idf, counts
        self._terms = {term.key: term for term in part.terms}
        self._weight = {key: _weight(term) for key, term in self._terms.items()}
        self._pairs = set(pairwise(term.key for term in part.terms))
        self._names = {term.key for term in names(part)}
        self._language = language_of(part.text)

    def passage(self, setting: Setting, whole: Wording, position: int) -> Signals:
        held = self._held(whole)
        nearby = held | self._held(setting.opening) | (self._terms.keys() & setting.nearby_keys)
        in_heading = self._in_heading(setting)
        # With no word in common to go by, only the names count.
        foreign = self._language != setting.language
        unknowable = self._terms.keys() - self._names - nearby if foreign else set()
        missing = [term for key, term in self._terms.items() if key not in nearby | unknowable]
        credit = _UNKNOWABLE * self._share(unknowable)
        rest = self._terms.keys() - in_heading - unknowable
        best_sentence = max(self._share(self._held(one) | in_heading) for one in setting.sentences)
        title = [term.key in self._terms for term in setting.headings[-1].terms]
        titled = sum(title) / len(title) if any(title) else 0
        return self._intent(setting, whole, position, defining=not rest) | {
            "coverage": self._share(held) + credit,
            "nearby_coverage": self._share(nearby) + credit,
            "idf_coverage": self._share(held, self._idf) + credit,
            "sentence_coverage": best_sentence + credit,
            "beyond_heading": self._share(held & rest) / self._share(rest) if rest else 1,
            "complete": float(not missing and not foreign),
            "pairs": len(self._pairs & whole.pairs) / max(len(self._pairs), 1),
            "matched": math.log1p(sum(self._weight[key] for key in nearby)),
            "rarest_missing": max((self._weight[term.key] for term in missing), default=0),
            "unknown": self._share([term.key for term in missing if not self._counts[term.key]]),
            "name_missing": float(any(term.key in self._names for term in missing)),
            "label_missing": float(any(map(_is_label, missing))),
            "swapped": float(any(term in missing for term in swapped_modifiers(self._part, whole))),
            "title_asked": titled,
            "title_unasked": 1 - titled if titled else 0,
            "length": math.log1p(len(whole.terms)),
            "other_group": float(self._other_group(setting.headings)),
            "foreign": float(foreign),
        }

    def sentences(self, setting: Setting) -> list[Signals]:
        held, in_heading = [self._held(one) for one in setting.sentences], self._in_heading(setting)
        # A term that every sentence or the heading has cannot tell the sentences apart.
        telling = {
            key: weight
            / max(sum(key in one for one in held), 1)
            * (0.3 if key in in_heading else 1)
            for key, weight in self._weight.items()
        }
        # Both languages put what is asked after what is given.
        late = {key: telling[key] * at for at, key in enumerate(self._terms, 1)}
        return [
            {
                "telling": self._share(held[at], telling),
                "late_terms": self._share(held[at], late),
                "previous": self._share(held[at - 1] - held[at], telling) if at else 0,
                "letters": _letter_overlap(self._part.text, one.text),
                "last_term": float(not held[at].isdisjoint(list(self._terms)[-1:])),
                "new_names": math.log1p(
                    len({t.key for t in one.terms if t.kind == "name"} - held[at])
                ),
                "titles": float(bool(_TITLE.search(one.text))),
                "typed": float(self._typed(one)),
                "news": math.log1p(len(one.keys - held[at])),
                "first": float(at == 0),
                "aside": float(is_aside(one.text)),
                "finding": float(self._part.wanted == "yes_or_no" and is_finding(one.text)),
                "other_group": float(self._other_group([one])),
            }
            for at, one in enumerate(setting.sentences)
        ]

    def _intent(self, setting: Setting, whole: Wording, position: int, defining: bool) -> Signals:
        """Whether the passage gives the kind of knowledge that is wanted, or leads with another."""
        intent = self._part.intent or (DEFINITION if defining else None)
        if intent is None:
            return {}
        statements = [one.text for one in setting.sentences]
        lead = " ".join([*(one.text for one in setting.headings[:-1]), statements[0]])
        first_line = setting.opening.text[:200] or lead

        def leads(one: Intent, text: str) -> bool:
            return bool(one.answered.search(text))

        return {
            "intent_leads": float(
                leads(intent, lead) and (intent is not DEFINITION or not position)
            ),
            "intent_opens": float(leads(intent, first_line)),
            "intent_density": sum(leads(intent, one) for one in statements) / len(statements),
            "intent_absent": float(intent is not DEFINITION and not leads(intent, whole.text)),
            "other_intent": float(
                any(leads(one, first_line) for one in INTENTS if one is not intent)
            ),
        }

    def _in_heading(self, setting: Setting) -> set[str]:
        return set().union(*map(self._held, setting.headings))

    def _held(self, text: Wording) -> set[str]:
        """The terms that a text has, in their own form or by saying the same in other words."""
        held = {key for key, term in self._terms.items() if text.holds(term)}
        asked = qualifiers(self._part.text)
        stated = {one.value for one in qualifiers(text.text)} if asked else set()
        restated = " ".join(one.words for one in asked if one.value in stated)
        held |= {key for key, term in self._terms.items() if term.text in restated}
        if self._part.intent and self._part.intent.answered.search(text.text):
            held |= self._part.intent_keys
        if self._part.wanted == "figure" and has_wanted_figure(self._part.text, text.text):
            held |= {key for key, term in self._terms.items() if is_frame(term.text)}
        return held

    def _share(self, keys: Collection[str], weights: Mapping[str, float] | None = None) -> float:
        weights = weights or self._weight
        return sum(weights[key] for key in keys) / (sum(weights.values()) or 1)

    def _typed(self, sentence: Wording) -> bool:
        """Whether it holds a thing of the kind that is wanted, other than the question's own."""
        new = {term.kind for term in sentence.terms if term.key not in self._terms}
        match self._part.wanted:
            case "date":
                return "number" in new and bool(_DATE.search(sentence.text))
            case "figure":
                return has_wanted_figure(self._part.text, sentence.text)
            case "person" | "place":
                return bool(new & {"name", "noun"}) and (
                    "name" in new or not sentence.text.isascii()
                )
            case _:
                return not self._part.intent or bool(
                    self._part.intent.answered.search(sentence.text)
                )

    def _other_group(self, texts: Sequence[Wording]) -> bool:
        """Whether a figure is for a special group that the question does not mention."""
        if self._part.wanted != "figure":
            return False
        asked = {one.value for one in qualifiers(self._part.about)}
        stated = [one for text in texts for one in qualifiers(text.text) if one.facet in GROUPS]
        return bool(stated) and all(one.special and one.value not in asked for one in stated)


def _weight(term: Term) -> float:
    """Rare words weigh most. Verbs weigh half, since an answer so often has another."""
    return (0.15 + rarity(term.text)) * (0.5 if term.kind == "verb" or is_frame(term.text) else 1)


def _is_label(term: Term) -> bool:
    return term.kind == "number" or (len(term.key) == 1 and term.key.isascii())


def _letter_overlap(question: str, text: str) -> float:
    """Shared runs of three letters, which see the endings and small words that terms drop."""
    asked, said = question.lower().replace(" ", ""), text.lower().replace(" ", "")
    runs = {asked[at : at + 3] for at in range(len(asked) - 2)}
    return sum(run in said for run in runs) / max(len(runs), 1)
