"""How much of a question an answer covers, where no one passage was rated as answering it."""

import re
from collections.abc import Iterable, Sequence

from corrag.messages import Round
from corrag.messages.tools import Finding
from corrag.text.caveats import measures
from corrag.text.purpose import is_open_ended, purpose_of, without_cues
from corrag.text.quantities import quantities
from corrag.text.vocabulary import is_frame
from corrag_refine.analysis import lexicon
from corrag_refine.checking import Source
from corrag_refine.checking.evidence import Evidence
from corrag_refine.checking.words import Word, keys, words
from corrag_refine.completion import Backed

WHOLE, SOME = 1.0, 0.75
_ENOUGH_WORDS = 0.5
_RIVALS = re.compile(r"compet|rival|\bpeers\b|경쟁", re.I)
_CAUSAL = re.compile(
    r"\b(?:because|caus\w+|due to|driven|drove|thanks to|led to|after|result\w*|owing)\b"
    r"|때문|원인|덕분|[로서] 인[해한]|힘입",
    re.I,
)


def coverage(turn: Round, backed: Sequence[Backed]) -> dict[int, float]:
    """For each part that was asked: `WHOLE`, `SOME` or 0."""
    texts = [text for one in backed for text in (one.text, *one.grounds)]
    said = Evidence([Source(text) for text in texts])
    held = lexicon.with_synonyms(" ".join(texts))
    known = keys(" ".join([one.text for one in turn.sources] + [one.text for one in turn.findings]))
    added = {one.part for one in turn.evidence if one.facts or one.leads_to is not None}
    cited = {place.evidence.passage_id for one in backed for place in one.places}
    plain = {one.part for one in turn.usable if one.passage_id in cited}
    if not _informs(turn.ask.question, backed):
        return {}
    found = {}
    for at, part in enumerate(turn.parts):
        if at in added:
            continue
        asked = [said.as_spelled_here(word) for word in _sought(part)]
        subjects = [word for word in asked if word.name or word.coined or _picks_out(word, known)]
        subjects += _unmet(turn, at, backed)
        share = WHOLE if at in plain else _share(part, asked, subjects, held)
        found[at] = min(share, WHOLE if _serves_purpose(turn, part, backed) else SOME)
    return found


def _sought(text: str) -> list[Word]:
    return lexicon.outside(words(without_cues(text)), lexicon.ASKING)


def _picks_out(word: Word, known: frozenset[str]) -> bool:
    return word.specific and word.is_in(known) and not is_frame(word.text)


def _unmet(turn: Round, part: int, backed: Sequence[Backed]) -> list[Word]:
    """What retrieval found a cited figure not to be about. A reworded search does not undo that."""
    figured = {at.evidence.passage_id for one in backed if measures(one.text) for at in one.places}
    own = (one for one in turn.evidence if one.part == part and one.passage_id in figured)
    return [word for one in own for word in _sought(one.mismatch or "")]


def _share(part: str, asked: list[Word], subjects: list[Word], held: frozenset[str]) -> float:
    met = [word for word in subjects if word.is_in(held)]
    if subjects and is_open_ended(part):
        return WHOLE if len(met) == len(subjects) else SOME * bool(met)
    # Words of a script that the answer and its sources do not use cannot be compared.
    scripts = {"가" <= key[:1] <= "힣" for key in held}
    rest = [word for word in asked if word not in subjects and word.korean in scripts]
    weight = sum(word.weight for word in rest if word.is_in(held))
    enough = weight >= _ENOUGH_WORDS * sum(word.weight for word in rest)
    return WHOLE * (enough and len(met) == len(subjects))


def _informs(question: str, backed: Sequence[Backed]) -> bool:
    """Whether it says anything that the question did not."""
    asked, figures = keys(question), {one.amount for one in quantities(question)}
    return any(
        one.calculations
        or lexicon.outside(words(one.text), asked)
        or {figure.amount for figure in quantities(one.text)} - figures
        for one in backed
    )


def _names_a_rival(turn: Round, backed: Sequence[Backed]) -> bool:
    """Where the data has rows for several things, those of one alone set it against nobody."""

    def rows(findings: Iterable[Finding]) -> set[tuple[str, ...]]:
        labels = (words(cell.row_label) for one in findings for cell in one.cells)
        return {label[0].keys for label in labels if label}

    cited = rows(found for one in backed for found in one.findings)
    worked = any(one.places or any(at.calculations for at in one.findings) for one in backed)
    return len(cited) > 1 or len(rows(turn.findings)) < 2 or worked


def _serves_purpose(turn: Round, part: str, backed: Sequence[Backed]) -> bool:
    """Figures alone give no cause, no advice and no forecast."""
    purpose = purpose_of(part)
    if purpose in ("analysis", "comparison") and _RIVALS.search(part):
        return _names_a_rival(turn, backed)
    if purpose not in ("cause", "advice", "forecast") or any(one.inferred for one in backed):
        return True
    if purpose == "cause":
        rated = (at.evidence.score for one in backed for at in one.places)
        sure = max(rated, default=0) >= turn.ask.policy.threshold
        return sure or any(_CAUSAL.search(one.text) for one in backed)
    return any(one.places or one.calculations for one in backed)
