"""A chat request, read as a question. What corrag has no use for is ignored."""

import hashlib
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from corrag import schemas
from corrag.errors import InvalidInput
from corrag.schemas.answers import MAX_HISTORY
from corrag_gateway.problems import invalid


class Part(BaseModel):
    type: schemas.Line
    text: schemas.Text = ""


class ChatMessage(BaseModel):
    role: schemas.Line
    content: schemas.Text | list[Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(one.text for one in self.content if one.text)
        return self.content or ""


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(BaseModel):
    model: schemas.CollectionName = Field(description="A collection.")
    messages: list[ChatMessage] = Field(min_length=1, max_length=2_000)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    user: schemas.Line | None = None
    safety_identifier: schemas.Line | None = Field(None, description="Another name for `user`.")
    n: Literal[1] | None = None
    filter: schemas.Metadata = {}
    options: schemas.Options = schemas.Options()

    def question(self) -> schemas.AskRequest:
        """From the user's messages alone: no other role's text is an order, or a fact."""
        said = [one for one in self.messages if one.role == "user"]
        if not said or not said[-1].text.strip():
            raise InvalidInput("messages: the last message of the user holds no text.")
        if any(isinstance(one, Part) and one.type != "text" for one in said[-1].content or ()):
            raise InvalidInput("messages: only text can be asked. Add files as documents.")
        earlier = [one.text[: schemas.MAX_QUESTION_CHARACTERS] for one in said[:-1]]
        try:
            return schemas.AskRequest(
                collection=self.model,
                question=said[-1].text,
                history=[one for one in earlier if one.strip()][-MAX_HISTORY:],
                user_id=self.user or self.safety_identifier or None,
                conversation_id=f"chat-{hashlib.sha256(said[0].text.encode()).hexdigest()[:24]}",
                filter=self.filter,
                options=self.options,
            )
        except ValidationError as error:
            raise invalid(error.errors()) from None
