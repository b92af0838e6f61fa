"""Decides whether a sentence that no source states may stand as a labelled conclusion."""

import re
from collections.abc import Sequence

from corrag.text.quantities import quantities
from corrag_refine.analysis import lexicon
from corrag_refine.analysis.data import years_in
from corrag_refine.analysis.wording import comparisons_in
from corrag_refine.checking.case import without_figures
from corrag_refine.checking.hearing import Entails
from corrag_refine.checking.negation import has_negation
from corrag_refine.checking.ownership import MEASURES
from corrag_refine.checking.words import Word, words

_MARKER = re.compile(
    r"(?:therefore|thus|hence|so|consequently|overall|in (?:short|summary|conclusion)|as a result"
    r"|inference|this (?:suggests|means|indicates|implies)(?: that)?)\b[,:]? "
    r"|(?:따라서|그러므로|즉|종합하면|결론적으로|요약하면|추론)[,:]? ",
    re.I,
)
_SUPERLATIVE = re.compile(
    r"\b(?:(?:high|low|larg|small|bigg|cheap|strong|weak|fast|saf)est|best|worst|most|least|top"
    r"|leader|leading|dominant|dominates|only|always|never|all|every|guarantee\w*|certain\w*)\b"
    r"|가장|최[고대소저상]|제일|선두|유일|항상|모든|반드시|압도",
    re.I,
)
_HEALTH = re.compile(
    r"\b(?:dos(?:e|es|age|ing)|drugs?|medic\w+|tablets?|pills?|patients?|diseases?|symptoms?"
    r"|treatments?|therapy|side effects?|pregnan\w+|allerg\w+|blood|bleeding|kidney|liver|doctor"
    r"|vaccin\w+|insulin|infection|cancer|diabetes|pain)\b"
    r"|복용|투여|약물|의약|환자|질환|질병|증상|치료|부작용|임신|알레르기|혈[당압액]|출혈|통증",
    re.I,
)
_PERMITS = re.compile(
    r"\b(?:safe\w*|fine|okay|harmless|can (?:take|use)|may (?:take|use)|should (?:take|use)|stop"
    r"|skip|switch|double|instead|without|little|low\w*|small|less|reduc\w+|good|well)\b"
    r"|(?<!you )\b(?:take|use|give)\b"
    r"|안전|괜찮|[해어아]도 [되됩]|중단|끊|대신|낮|적[다습은]|복용(?:하[세십고되며]|해|하는 것)",
    re.I,
)
_ADDRESS = re.compile(r"://|@|www\.|\w\.(?:com|net|org|io|kr|example)\b", re.I)
_MOST_OWN_WORDS = 2
_CONTRADICTS, _FOLLOWS = 0.5, 0.5


def conclusion_in(sentence: str) -> str:
    """Without its "Therefore"."""
    marker = _MARKER.match(sentence)
    rest = sentence[marker.end() :] if marker else sentence
    return rest[:1].upper() + rest[1:]


def is_about_health(texts: Sequence[str]) -> bool:
    doses = (one.dimension in MEASURES for text in texts for one in quantities(text))
    return any(map(_HEALTH.search, texts)) or any(doses)


def premises_of(sentence: str, checked: Sequence[str], entails: Entails, health: bool) -> list[int]:
    """The positions of the checked sentences that it rests on. Empty if it may not stand."""
    claim = conclusion_in(sentence)
    said = without_figures(words(claim), quantities(claim))
    held = [lexicon.with_synonyms(text) for text in checked]
    telling = lexicon.outside(said, lexicon.LINKING, lexicon.CONCLUDING)
    resting = [at for at, keys in enumerate(held) if any(word.is_in(keys) for word in telling)]
    premises = [checked[at] for at in resting]
    if not premises or _adds_facts(claim, " ".join(premises)):
        return []
    own = lexicon.outside(telling, *(held[at] for at in resting))
    if health:
        allowed = _only_cautions(claim, said, own)
    else:
        allowed = _only_weighs(claim, said, own, claim != sentence, premises, entails)
    verdicts = (entails(premise, claim) for premise in checked)
    return (
        resting
        if allowed and all(one and one.contradicted < _CONTRADICTS for one in verdicts)
        else []
    )


def _adds_facts(claim: str, premises: str) -> bool:
    """A figure, a dose, a ranking or a comparison is a fact, and is checked as one."""
    years = years_in(premises)
    figures = [one for one in quantities(claim) if not one.loose]
    if any(not (one.is_year and one.value in years) for one in figures) or _ADDRESS.search(claim):
        return True
    sweeping = any(word.lower() not in premises.lower() for word in _SUPERLATIVE.findall(claim))
    return sweeping or any(one.other for one in comparisons_in(claim))


def _only_cautions(claim: str, said: list[Word], own: list[Word]) -> bool:
    """Where health is at stake, a conclusion may warn or send to a doctor, and permit nothing."""
    warns = any(word.is_in(lexicon.CAUTIONING) for word in said)
    permits = has_negation(claim) or _PERMITS.search(claim)
    return warns and not permits and not lexicon.outside(own, lexicon.CAUTIONING)


def _only_weighs(
    claim: str,
    said: list[Word],
    own: list[Word],
    marked: bool,
    premises: list[str],
    entails: Entails,
) -> bool:
    new = lexicon.outside(own, lexicon.JUDGING)
    if any(word.specific for word in new) or len(new) > _MOST_OWN_WORDS * marked:
        return False
    if any(word.is_in(lexicon.JUDGING) for word in said):
        return True
    verdict = entails(" ".join(premises), claim) if marked else None
    return bool(verdict and verdict.entailed >= _FOLLOWS)
