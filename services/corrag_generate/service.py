"""The generate tasks: draft an answer, and judge one."""

import time

from corrag import routes
from corrag.messages import Round
from corrag.text import phrases
from corrag.text.sentences import sentence_spans
from corrag.worker import Worker
from corrag_generate.llm import LanguageModel, ModelFailure, Reply
from corrag_generate.prompts import Chat, answer_prompt, judge_prompt
from corrag_generate.quoting import choose_quotes
from corrag_generate.verdict import read_verdict

_MODEL_SHARE = 0.75
"""Of the time that a question has left. The rest is kept for checking, or for quoting instead."""
_LONGEST_DRAFT = 6_000


class Writer:
    def __init__(self, worker: Worker) -> None:
        self._bus = worker.bus
        self._model = LanguageModel(worker.settings)

    def draft(self, turn: Round) -> Round:
        turn.quotes = choose_quotes(turn.usable)
        if turn.use_model and not turn.model_failed:
            self._bus.emit(turn.job_id, "writing", round=turn.number)
            chat = answer_prompt(turn.ask.question, turn.sources, turn.rejected, turn.ask.context)
            reply = self._ask(turn, chat)
            turn.draft = _whole_sentences(turn, reply) if reply else None
        return turn

    def judge(self, turn: Round) -> Round:
        answer = turn.draft or " ".join(map(turn.quoted, turn.quotes))
        if not turn.model_failed:
            reply = self._ask(turn, judge_prompt(turn.ask.question, turn.sources, answer))
            turn.verdict = read_verdict(reply.text) if reply else None
        return turn

    def _ask(self, turn: Round, chat: list[Chat]) -> Reply | None:
        now = time.time()
        try:
            return self._model.complete(
                chat, now + _MODEL_SHARE * (turn.deadline - now), turn.usage
            )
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
    worker.handle(routes.JUDGE, writer.judge)
