"""Catches the true sentence that is no answer: it is about something else, or says nothing."""

import re

from corrag.messages import Round
from corrag.text.caveats import measures
from corrag.text.purpose import is_open_ended
from corrag.text.qualifiers import GROUPS, conflict
from corrag.text.quantities import quantities
from corrag_refine.completion import Backed, Place, stems

_CLAUSE_END = re.compile(r"[;,] | (?:and|but|while|whereas) |(?<=[고며]) ")


def other_subject(turn: Round, claim: Backed) -> str | None:
    """The words of the question that a supported claim's sources are not about."""
    question = turn.ask.question
    faults = [_off_subject(turn, claim.text, place) for place in claim.places]
    if measures(claim.text):
        faults += [conflict(question, [one.text], GROUPS) for one in claim.findings]
    return faults[0] if faults and all(faults) else None


def _off_subject(turn: Round, claim: str, place: Place) -> str | None:
    """The loop's passages were rated for the model's searches, which may drop "for a child"."""
    question, item = turn.ask.question, place.evidence
    open_ended = turn.loop and is_open_ended(question)
    fault = (None if open_ended else place.sentence.mismatch) or _in_clause(question, claim, place)
    if fault or not (turn.loop and measures(claim)):
        return fault
    scopes = [place.text, *reversed(item.section), item.title]
    return conflict(question, scopes, GROUPS if open_ended or len(turn.parts) > 1 else None)


def informs(question: str, claim: str, place: Place) -> bool:
    """Whether a claim takes from its source what was asked for. "It has a limit" does not."""
    if claim == place.text or place.evidence.wanted == "yes_or_no":
        return True
    figures = {one.amount for one in quantities(place.text)}
    if figures and place.evidence.wanted in ("figure", "date"):
        return any(one.amount in figures for one in quantities(claim))
    return bool(set(stems(claim)) - set(stems(question)))


def _in_clause(question: str, claim: str, place: Place) -> str | None:
    """One sentence may give a figure for adults and another for children."""
    amounts = {one.amount for one in quantities(claim) if one.unit}
    clauses = [
        clause
        for clause in _CLAUSE_END.split(place.text)
        if any(one.amount in amounts for one in quantities(clause))
    ]
    faults = [conflict(question, [clause, place.text, question]) for clause in clauses]
    return faults[0] if faults and all(faults) else None
