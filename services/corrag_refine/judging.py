"""Rules on each sentence of a draft: by its sources, by calculation, or as a conclusion."""

import re
from collections.abc import Sequence
from dataclasses import replace

from corrag.messages import Round
from corrag.messages.tools import Finding
from corrag.schemas import Rejection
from corrag.text import phrases
from corrag.text.instructions import is_instruction
from corrag.text.phrases import Phrase
from corrag.text.quantities import quantities
from corrag_refine import checking
from corrag_refine.analysis import inferring, lexicon
from corrag_refine.analysis.cells import cells_read, row_opening
from corrag_refine.analysis.comparing import Worked, work_out
from corrag_refine.analysis.data import Datum
from corrag_refine.analysis.wording import compares, comparisons_in
from corrag_refine.checking.case import without_figures
from corrag_refine.checking.hearing import Entails
from corrag_refine.checking.negation import has_negation
from corrag_refine.checking.words import words
from corrag_refine.completion import Backed, Place
from corrag_refine.grounds import Grounds
from corrag_refine.subject import other_subject

_MISCALCULATED = Phrase("The figures say otherwise: {figures}", "수치와 어긋납니다: {figures}")
_MISREAD = Phrase("The table gives another figure for this.", "표의 수치와 다릅니다.")
_NOT_WORKED_OUT = Phrase(
    "The figures that it compares were not found.", "비교에 필요한 수치를 찾지 못했습니다."
)
_INFERENCE = Phrase("Inference: {text}", "추론: {text}")
_ADDRESSES = re.compile(r"\byour?\b|[가-힣](?:시|신|십|세요)| 중[이인입]", re.I)
_LEADS = re.compile(r"\b(?:leads(?: the market)?|is the market leader)(?= with| in \d|,|\.$)")
_PRONOUN = re.compile(r"(?:Its?|The (?:brand|company)(?:'s)?)\b|이 (?:브랜드|회사)")
_INFERENCE_SCORE = 0.5

Ruling = Backed | Rejection


def rule_on(
    turn: Round, grounds: Grounds, checked: Sequence[checking.Finding], entails: Entails | None
) -> list[Ruling]:
    """`checked` comes from checking the draft against `grounds.sources`."""
    claims = [one for one in checked if one.factual and not one.text.endswith("?")]
    rulings: list[Ruling] = []
    for one in claims:
        rulings.append(_rule(turn, grounds, one, rulings))
    if not entails or not (turn.routing.agent or turn.ask.context.facts):
        return rulings
    premises = [one for one in rulings if isinstance(one, Backed)]
    # What a source, a cell or a calculation speaks against is never a conclusion.
    return [
        _as_conclusion(turn, one, premises, entails) or ruling
        if isinstance(ruling, Rejection) and ruling.why == one.why
        else ruling
        for one, ruling in zip(claims, rulings, strict=True)
    ]


def _rule(
    turn: Round, grounds: Grounds, checked: checking.Finding, earlier: list[Ruling]
) -> Ruling:
    question, text = turn.ask.question, checked.text
    stated = _stated(grounds, checked)
    claim = _with_subject(inferring.conclusion_in(text), grounds, earlier)
    claim = _LEADS.sub("ranks first", claim)
    ruling = _by_figures(turn, grounds, text, claim, stated) or stated
    if ruling is None or is_instruction(text):
        return Rejection(claim=text, why=checked.why or phrases.NOT_SUPPORTED.to(question))
    if isinstance(ruling, Rejection):
        return ruling
    if words := other_subject(turn, ruling):
        return Rejection(claim=text, why=phrases.OTHER_SUBJECT.to(question, words=words))
    fitting = [one for one in ruling.places if turn.loop or not one.sentence.mismatch]
    return replace(ruling, places=fitting)


def _stated(grounds: Grounds, checked: checking.Finding) -> Backed | None:
    """What the asker said bears out only a sentence about the asker."""
    places, findings = grounds.places(checked), grounds.findings(checked)
    personal = grounds.is_personal(checked)
    if not checked.supported or (personal and not _ADDRESSES.search(checked.text)):
        return None
    if not (places or findings or personal):
        return None
    return Backed(checked.text, places, findings, score=checked.score)


def _with_subject(claim: str, grounds: Grounds, earlier: list[Ruling]) -> str:
    """ "It" is the row that opens the sentence before, if that one goes out too."""
    if not (pronoun := _PRONOUN.match(claim)):
        return claim
    for before in reversed(earlier):
        if isinstance(before, Rejection):
            break
        if not _PRONOUN.match(before.text):
            name = row_opening(before.text, grounds.data)
            return name + claim[pronoun.end() :] if name else claim
    return claim


def _by_figures(
    turn: Round, grounds: Grounds, text: str, claim: str, stated: Backed | None
) -> Ruling | None:
    """None leaves it to the checker, which cannot tell which of two numbers is the larger."""
    question = turn.ask.question
    in_prose = bool(stated and stated.places)
    if not compares(claim):
        read = cells_read(claim, grounds.data) if turn.findings and not in_prose else None
        if read == [] and not (stated and any(one.calculations for one in stated.findings)):
            return Rejection(claim=text, why=_MISREAD.to(question))
        return _resting_on(text, read) if read else None
    worded = bool(stated and any(map(compares, stated.grounds)))
    if in_prose and worded:
        return None
    if has_negation(claim) or (worked := work_out(claim, grounds.data)) is None:
        sets_against = any(one.other and words(one.sides[1]) for one in comparisons_in(claim))
        unproven = stated and sets_against and not (in_prose or worded)
        return Rejection(claim=text, why=_NOT_WORKED_OUT.to(question)) if unproven else None
    calculated = bool(stated and any(one.calculations for one in stated.findings))
    if not worked.points_right or not (worked.figures_right or calculated):
        return Rejection(claim=text, why=_MISCALCULATED.to(question, figures=worked.pairs[0]))
    return _calculated(text, claim, worked, stated) if worked.figures_right else None


def _calculated(text: str, claim: str, worked: Worked, stated: Backed | None) -> Backed | None:
    """A calculation bears out the comparison, and nothing else that the sentence slips in."""
    data = [one for pair in worked.pairs for one in (pair.subject, pair.other)]
    said = without_figures(words(claim), quantities(claim))
    if stated is None and lexicon.outside(said, lexicon.LINKING, *(one.keys for one in data)):
        return None
    return replace(_resting_on(text, data), calculations=worked.calculations)


def _resting_on(text: str, data: list[Datum]) -> Backed:
    places = [one.basis for one in data if isinstance(one.basis, Place)]
    findings = [
        one.basis.model_copy(update={"cells": [one.cell]}) if one.cell else one.basis
        for one in data
        if isinstance(one.basis, Finding)
    ]
    return Backed(text, places, findings)


def _as_conclusion(
    turn: Round, checked: checking.Finding, premises: list[Backed], entails: Entails
) -> Backed | None:
    texts = [one.text for one in premises]
    around = [
        turn.ask.question,
        checked.text,
        *texts,
        *(g for one in premises for g in one.grounds),
    ]
    health = turn.ask.scope.pack == "medical" or inferring.is_about_health(around)
    resting = [premises[at] for at in inferring.premises_of(checked.text, texts, entails, health)]
    if is_instruction(checked.text) or not any(one.grounds for one in resting):
        return None
    return Backed(
        _INFERENCE.to(checked.text, text=inferring.conclusion_in(checked.text)),
        [place for one in resting for place in one.places],
        [finding for one in resting for finding in one.findings],
        score=_INFERENCE_SCORE,
        inferred=True,
    )
