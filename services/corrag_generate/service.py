"""The generate tasks: draft an answer, take a step of the reasoning loop, and judge."""

import time
from collections.abc import Sequence

from corrag import routes
from corrag.messages import Round
from corrag.text import phrases
from corrag.text.sentences import sentence_spans
from corrag.worker import Send, Worker
from corrag_generate import thinking, triples
from corrag_generate.llm import LanguageModel, ModelFailure, OnText, Parameters, Reply, ToolsRefused
from corrag_generate.previews import previewer
from corrag_generate.prompts import Chat, answer_prompt, judge_prompt
from corrag_generate.quoting import choose_quotes
from corrag_generate.verdict import read_verdict

_MODEL_SHARE = 0.75
"""Of the time that a question has left. The rest is kept for checking, or for quoting instead."""
_LONGEST_DRAFT = 6_000


class Writer:
    def __init__(self, worker: Worker) -> None:
        self._bus = worker.bus
        self._model = LanguageModel(worker.settings, worker.database)

    def draft(self, turn: Round) -> Round:
        turn.quotes = choose_quotes(turn.usable)
        if turn.use_model and not turn.model_failed:
            self._bus.emit(turn.job_id, "writing", round=turn.number)
            ask = turn.ask
            chat = answer_prompt(
                ask.question, turn.sources, turn.rejected, ask.context, turn.findings
            )
            early = ask.policy.checked and not (turn.ticket and turn.ticket.solo)
            reply = self._ask(turn, chat, on_text=previewer(self._bus, turn) if early else None)
            turn.draft = _whole_sentences(turn, reply) if reply else None
        return turn

    def think(self, turn: Round) -> Round | Send:
        """A draft goes on to be checked. Calls to tools, or a failure, go to the coordinator."""
        loop = turn.loop
        assert loop
        self._bus.emit(turn.job_id, "thinking", step=loop.steps + 1)
        before = turn.usage.prompt_tokens + turn.usage.completion_tokens
        reply = self._ask(turn, thinking.step_prompt(turn, loop), thinking.offered(loop))
        loop.last_tokens = turn.usage.prompt_tokens + turn.usage.completion_tokens - before
        if reply and (actions := thinking.actions_in(reply, loop)):
            loop.actions += [] if loop.closing else actions
        elif reply:
            turn.draft, turn.quotes = _whole_sentences(turn, reply), choose_quotes(turn.usable)
        return Send(turn, (routes.DECIDE,)) if turn.draft is None else turn

    def judge(self, turn: Round) -> Round:
        quoted = [*map(turn.quoted, turn.quotes), *(one.text for one in turn.quotable_findings)]
        answer = turn.draft or " ".join(quoted)
        if not turn.model_failed:
            chat = judge_prompt(turn.ask.question, turn.sources, answer, turn.findings)
            reply = self._ask(turn, chat)
            turn.verdict = read_verdict(reply.text) if reply else None
        return turn

    def _ask(
        self,
        turn: Round,
        chat: list[Chat],
        tools: Sequence[Parameters] = (),
        on_text: OnText = None,
    ) -> Reply | None:
        now = time.time()
        try:
            return self._model.complete(
                chat, now + _MODEL_SHARE * (turn.deadline - now), turn.usage, tools, on_text
            )
        except ToolsRefused:
            assert turn.loop
            turn.loop.tools_refused = True
            return None
        except ModelFailure as failure:
            turn.model_failed = True
            turn.notices.append(phrases.MODEL_DOWN.to(turn.ask.question, cause=failure))
            return None


def _whole_sentences(turn: Round, reply: Reply) -> str:
    """A reply that was cut loses its last sentence: "2,550 mg" may have been cut to "2,5"."""
    if not reply.cut_short and len(reply.text) <= _LONGEST_DRAFT:
        return reply.text
    turn.notices.append(phrases.CUT_SHORT.to(turn.ask.question))
    spans = sentence_spans(reply.text[:_LONGEST_DRAFT])[:-1]
    return reply.text[: spans[-1][1]] if spans else ""


def wire(worker: Worker) -> None:
    writer = Writer(worker)
    worker.handle(routes.DRAFT, writer.draft)
    worker.handle(routes.THINK, writer.think)
    worker.handle(routes.JUDGE, writer.judge)
    triples.wire(worker)
