"""Fits an answer, fresh or cached, to the message that it answers."""

import time

from corrag.messages import Ask
from corrag.schemas import Answer
from corrag.text import phrases


def addressed(answer: Answer, ask: Ask) -> Answer:
    context = ask.context
    noted = ", ".join(one.value for one in context.noted)
    saved = [phrases.SAVED.to(ask.question, facts=noted)] if noted else []
    used = {(one.slot, one.concept) for one in answer.facts_used}
    unused = ", ".join(one.value for one in context.facts if (one.slot, one.concept) not in used)
    delivered = answer.status in ("answered", "partial")
    silent = [phrases.SILENT_ON.to(ask.question, facts=unused)] if unused and delivered else []
    other = [phrases.FOR_OTHER.to(ask.question, whom=context.subject)] if context.subject else []
    personal = {
        "text": "\n\n".join([*context.urgent, answer.text]),
        "notices": [*context.urgent, *answer.notices, *other * delivered, *silent, *saved],
        "urgent": context.urgent,
        "seconds": round(max(time.time() - ask.asked_at, 0), 4),
        "conversation_id": ask.conversation_id,
        "resolved_question": ask.question if context.typed else None,
    }
    return answer.model_copy(update=personal)
