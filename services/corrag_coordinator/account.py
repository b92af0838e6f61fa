"""What an answer tells of its making: its mode and why, its steps, and a reflection on it."""

from corrag.messages import Review, Round
from corrag.messages.hops import Hop
from corrag.messages.reasoning import Action, Failure, Reason
from corrag.messages.tools import Observation
from corrag.schemas import Answer
from corrag.schemas.agent import Reflection, Step
from corrag.schemas.answers import Mode
from corrag.text.instructions import without_instructions
from corrag.text.phrases import Phrase

_REASONS: dict[Reason, Phrase] = {
    "forced": Phrase("The mode was set by an option.", "옵션으로 방식이 지정되었습니다."),
    "plain_answer": Phrase(
        "The first retrieval answers it.", "첫 검색 결과만으로 답할 수 있습니다."
    ),
    "table": Phrase("A table settles it.", "표에서 바로 확인할 수 있습니다."),
    "nothing_to_work_on": Phrase(
        "The first retrieval found nothing to reason from.",
        "첫 검색에서 추론에 쓸 자료를 찾지 못했습니다.",
    ),
    "checks_off": Phrase("The checks are turned off.", "검증이 꺼져 있습니다."),
    "analysis": Phrase(
        "It asks for reasoning that no one passage gives.",
        "한 구절로는 답할 수 없는 추론이 필요합니다.",
    ),
    "several_parts": Phrase("It has several parts.", "질문이 여러 부분으로 이루어져 있습니다."),
    "thin_evidence": Phrase(
        "The first retrieval is on topic, but too thin.", "첫 검색 결과가 관련은 있지만 부족합니다."
    ),
    "hops": Phrase("It leads through several documents.", "여러 문서를 차례로 거쳐야 합니다."),
}
_NO_MODEL = Phrase("No language model is set.", "설정된 언어 모델이 없습니다.")
HANDED_BACK: dict[Failure, Phrase] = {
    "no_tools": Phrase(
        "The language model cannot call tools, so the direct path answered.",
        "언어 모델이 도구를 호출하지 못해 직접 경로로 답했습니다.",
    ),
    "no_answer": Phrase(
        "The reasoning loop gave no supported answer, so the direct path answered.",
        "추론 과정에서 근거 있는 답을 얻지 못해 직접 경로로 답했습니다.",
    ),
    "fault": Phrase(
        "The reasoning loop failed, so the direct path answered.",
        "추론 과정에 오류가 생겨 직접 경로로 답했습니다.",
    ),
}
_LONGEST_OBSERVATION = 600


def account_of(turn: Round, answer: Answer, review: Review | None) -> dict[str, object]:
    """The fields to set on the answer. `review` is that of its text, if any is delivered."""
    mode = _mode(turn, answer)
    return {
        "mode": mode,
        "mode_reason": _why(turn, mode),
        "steps": _steps(turn),
        "reflection": _reflection(turn, answer, review) if mode == "agent" else None,
    }


def _mode(turn: Round, answer: Answer) -> Mode:
    routing = turn.routing
    if not turn.ask.policy.retrieval:
        return "llm_only"
    if routing.failure or turn.ask.policy.mode == "direct":
        return answer.mode
    return "agent" if turn.loop or turn.hops or routing.survey or _split(turn) else answer.mode


def _split(turn: Round) -> bool:
    return turn.routing.agent and turn.routing.reason in ("forced", "several_parts")


def _why(turn: Round, mode: Mode) -> str:
    routing = turn.routing
    if mode == "llm_only":
        reasons = [_REASONS["checks_off"]]
    elif routing.failure:
        reasons = [_REASONS[routing.reason], HANDED_BACK[routing.failure]]
    elif mode == "agent" and turn.hops and routing.reason != "forced":
        reasons = [_REASONS["hops"]]
    else:
        reasons = [_REASONS[routing.reason], *[_NO_MODEL] * (routing.agent and not turn.use_model)]
    return " ".join(one.to(turn.ask.question) for one in reasons)


def _steps(turn: Round) -> list[Step]:
    if turn.reasoning:
        return [_step(one, one.observation) for one in turn.reasoning.actions if one.observation]
    if turn.routing.survey and turn.routing.agent:
        return [Step(tool="query_knowledge_graph", observation=_observed(turn.graph))]
    hops = turn.hops
    if not hops and _split(turn):
        best = {one.part: one.document_id for one in reversed(turn.usable)}
        best |= {
            turn.graph_parts[one.text]: cited.document_id
            for one in turn.quotable_findings
            for cited in one.citations
            if one.text in turn.graph_parts
        }
        hops = [Hop(query=part, document_id=best.get(at)) for at, part in enumerate(turn.parts)]
    return [
        Step(
            number=number,
            tool="search",
            arguments={"query": hop.query, **({"entity": hop.entity} if hop.entity else {})},
            observation=hop.document_id or "",
        )
        for number, hop in enumerate(hops, 1)
    ]


def _step(action: Action, seen: Observation) -> Step:
    return Step(
        number=action.step,
        thought=action.thought,
        tool=action.call.tool,
        arguments=action.call.arguments,
        observation=_observed(seen),
        error=seen.error,
    )


def _observed(seen: Observation) -> str:
    texts = [*(one.text for one in seen.findings), *(one.text for one in seen.evidence), seen.note]
    return without_instructions("\n".join(texts)).strip()[:_LONGEST_OBSERVATION]


def _reflection(turn: Round, answer: Answer, review: Review | None) -> Reflection:
    """From the check, which has already read every sentence against the evidence."""
    delivered = answer.status in ("answered", "partial")
    missing = (review.open_parts if review else []) if delivered else turn.parts
    parts = max(len(turn.parts), len(missing), 1)
    # Where a part is open and something was said all the same, it counts for half.
    completeness = max(1 - len(missing) / parts, 0.5 / parts) if delivered else 0
    return Reflection(
        confidence=answer.score * completeness,
        needs_improvement=answer.status != "answered",
        completeness=completeness,
        missing=missing,
        sufficient=delivered and not missing,
    )
