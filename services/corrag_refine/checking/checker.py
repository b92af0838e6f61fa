"""Checks an answer, one sentence at a time."""

import time
from collections.abc import Sequence

from corrag.errors import DeadlineExceeded
from corrag.models.catalog import ModelSpec
from corrag_refine.checking import scoring
from corrag_refine.checking.case import Case, Objection
from corrag_refine.checking.claims import split_claims
from corrag_refine.checking.entailment import Entailment, Verdict
from corrag_refine.checking.evidence import Evidence
from corrag_refine.checking.findings import THRESHOLD, Finding, Source
from corrag_refine.checking.hearing import Entails, Hearing, hear, opposes_reply
from corrag_refine.checking.reasons import explain
from corrag_refine.checking.words import words


class Checker:
    """Holds the entailment model. Safe to share between threads."""

    def __init__(self, spec: ModelSpec) -> None:
        self.entails = Entailment(spec)
        words("warm 준비")  # loads the word lists now, and not on the first question's time

    def check(
        self,
        answer: str,
        sources: Sequence[Source],
        question: str | None = None,
        deadline: float | None = None,
    ) -> list[Finding]:
        """A finding for each sentence. Past `deadline`, a `time.time()`, it raises instead."""
        return check(self.entails, answer, sources, question, deadline)


def check(
    entails: Entails,
    answer: str,
    sources: Sequence[Source],
    question: str | None = None,
    deadline: float | None = None,
) -> list[Finding]:
    def tick() -> None:
        if deadline is not None and time.time() > deadline:
            raise DeadlineExceeded("The check ran out of time. Send fewer or shorter sentences.")

    def in_time(premise: str, claim: str) -> Verdict | None:
        tick()
        return entails(premise, claim)

    tick()
    evidence = Evidence(sources, tick)
    claims = split_claims(answer, question)
    findings = {}
    for claim in dict.fromkeys(claims):
        findings[claim] = _find(Case(claim, evidence), in_time)
        tick()
    return [findings[claim] for claim in claims]


def _find(case: Case, entails: Entails) -> Finding:
    text = case.claim.text
    if not (case.claim.factual or _is_quoted(case)):
        return Finding(text, factual=False, supported=False, score=0)
    hearing = hear(case, entails)
    score = _score(hearing)
    if score < THRESHOLD:
        why = explain(hearing.objection or Objection("unsupported"), text)
        return Finding(text, True, False, score, why)
    if opposes_reply(case, entails):
        return Finding(text, True, False, 0, explain(Objection("contradicted"), text))
    return Finding(text, True, True, score, support=[line.place for line in hearing.lines])


def _is_quoted(case: Case) -> bool:
    """A source's own "There is no information on use in children." is a fact, and no filler."""
    text = case.claim.text
    return text.endswith(".") and len(text.split()) > 4 and bool(case.evidence.repeating(text))


def _score(hearing: Hearing) -> float:
    if hearing.signals:
        return scoring.score(hearing.signals)
    return 0.0 if hearing.objection else 1.0
