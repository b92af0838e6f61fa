"""Whether a question stays on the direct path or goes to the reasoning loop. Pure functions."""

from dataclasses import dataclass

from corrag.messages import Round
from corrag.messages.reasoning import Routing
from corrag.schemas import Answer
from corrag.table_figures import is_figure
from corrag.text.purpose import Purpose, purpose_of

_SURE = 0.8
_FAMILIAR, _VERY_FAMILIAR = 0.5, 0.8


@dataclass(frozen=True)
class Bearings:
    """What the collection at large has to do with the question."""

    familiar: float = 0
    """The share of its words, by rarity, that any document holds."""
    has_tables: bool = False


def settled(turn: Round) -> Routing | None:
    """The route of a question that an option or the first retrieval leaves no doubt about."""
    policy, purpose = turn.ask.policy, purpose_of(turn.ask.question)
    if policy.mode != "auto":
        survey = _is_survey(turn, purpose)
        return Routing(agent=policy.mode == "agent", reason="forced", survey=survey)
    if not policy.checked:
        return Routing(reason="checks_off")
    if table := turn.table_answer:
        return Routing(reason="table") if _table_settles(turn, table, purpose) else None
    return Routing(reason="plain_answer") if _plainly_answered(turn, purpose) else None


def route(turn: Round, bearings: Bearings) -> Routing:
    """For a question that is not `settled`."""
    purpose = purpose_of(turn.ask.question)
    least = turn.ask.policy.least_evidence
    # A chain's likeliest lead scores just `least`, however poor it is.
    near = any(one.score > least and not one.mismatch for one in turn.evidence)
    has_data = bool(turn.graph.findings or turn.table_answer)
    on_topic = near or has_data or bearings.familiar >= _FAMILIAR
    if purpose and on_topic:
        return Routing(agent=True, reason="analysis", survey=_is_survey(turn, purpose))
    if turn.hops:
        return Routing(agent=True, reason="hops")
    if len(_asked_parts(turn)) > 1 and (near or has_data):
        return Routing(agent=True, reason="several_parts")
    in_tables = bearings.has_tables and bearings.familiar >= _VERY_FAMILIAR
    # Where the closest passage is about another subject, more searching finds only that again.
    if not turn.gaps and (near or in_tables or (has_data and bearings.familiar >= _FAMILIAR)):
        return Routing(agent=True, reason="thin_evidence")
    return Routing(reason="nothing_to_work_on")


def _asked_parts(turn: Round) -> set[int]:
    """Not those that were added for the asker's circumstances, which takes a passage."""
    if not any(one.sentences for one in turn.evidence):
        return set(range(len(turn.parts)))
    return {one.part for one in turn.evidence if not one.facts}


def _plainly_answered(turn: Round, purpose: Purpose | None) -> bool:
    if any(one.answers for one in turn.graph.findings) and purpose != "analysis":
        return True
    usable = turn.usable
    answered = {one.part for one in usable}.union(turn.graph_parts.values())
    if not answered or not _asked_parts(turn) <= answered:
        return False
    if not any(one.cells for one in turn.graph.findings):
        return True
    # A passage about the subject does not stand in for the figures that tables hold on it.
    sure = max((one.score for one in usable), default=1) >= _SURE
    return purpose != "analysis" and (sure or purpose != "comparison")


def _table_settles(turn: Round, table: Answer, purpose: Purpose | None) -> bool:
    if table.status == "clarify" or turn.ask.choice:
        return purpose != "analysis" or bool(turn.ask.choice)
    if purpose is None or purpose == purpose_of(_labels(table)):  # a column of causes, say
        return len(_asked_parts(turn)) < 2 or table.score >= _SURE
    if purpose == "analysis" or not table.cells:
        return False
    if purpose == "cause":
        return not all(is_figure(one.value) for one in table.cells)
    if purpose == "comparison":
        return bool(table.calculations) or (len(table.cells) > 1 and table.score >= _SURE)
    return table.score >= _SURE


def _labels(table: Answer) -> str:
    labels = [f"{one.row_label} {one.column_label}" for one in table.cells]
    return " ".join(labels + [name for one in table.tables for name in (one.title, *one.columns)])


def sets_table_aside(turn: Round) -> bool:
    """A cell or two would pass for a whole analysis, a cause, a forecast or advice."""
    beyond = purpose_of(turn.ask.question) in ("cause", "forecast", "advice")
    return turn.routing.survey or (beyond and turn.routing.reason == "analysis")


def _is_survey(turn: Round, purpose: Purpose | None) -> bool:
    findings = turn.graph.findings
    if purpose in ("comparison", "advice"):
        answered = turn.usable or (turn.table_answer and turn.table_answer.cells)
        return any(one.cells for one in findings) and not answered
    return purpose == "analysis" and bool(findings)
