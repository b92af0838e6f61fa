"""The language model and the local models."""

from typing import Literal

from pydantic import BaseModel, Field, SecretStr

from corrag.schemas import Share


class ModelSettings(BaseModel):
    llm_model: str | None = Field(None, description="If unset, answers are quoted.")
    llm_base_url: str | None = Field(None, description="An OpenAI-compatible server.")
    llm_api_key: SecretStr | None = Field(None, description="That server's key.")
    llm_timeout: float = Field(30, gt=0, description="Seconds for one call.")
    llm_attempts: int = Field(3, ge=1, le=10, description="Calls to try before quoting instead.")
    llm_max_tokens: int = Field(1024, ge=16, description="The longest reply, reasoning included.")
    llm_temperature: float | None = Field(None, ge=0, le=2, description="If unset, the server's.")
    llm_prompt_price: float = Field(0, ge=0, description="Of a million tokens, for the metrics.")
    llm_completion_price: float = Field(0, ge=0, description="Of a million tokens, likewise.")

    embed_model: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        description="A hub name, a folder, or a model of the embedding server.",
    )
    embed_base_url: str | None = Field(None, description="An OpenAI-compatible embedding server.")
    embed_api_key: SecretStr | None = Field(None, description="That server's key.")
    rerank_model: str = Field(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", description="A hub name or a folder."
    )
    entail_model: str = Field(
        "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli", description="A hub name or a folder."
    )
    precision: Literal["auto", "float", "int8"] = Field(
        "auto", description="`auto` is `float` on a GPU and `int8` on a CPU."
    )

    heuristic_weights: tuple[Share, Share, Share] = Field(
        (0.3, 0.4, 0.3), description="The `heuristic` scorer's length, documents and profile."
    )
