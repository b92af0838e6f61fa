"""Every setting, read from `CORRAG_*` variables."""

from pathlib import Path
from typing import Self

from pydantic import ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from corrag.errors import SetupError
from corrag.models.catalog import ModelSpec, Precision, Task
from corrag.schemas import Options
from corrag.settings.access import AccessSettings
from corrag.settings.agent import AgentSettings
from corrag.settings.cache import CacheSettings
from corrag.settings.limits import LimitSettings
from corrag.settings.memory import MemorySettings
from corrag.settings.models import ModelSettings
from corrag.settings.network import NetworkSettings
from corrag.settings.policy import Policy, PolicySettings
from corrag.settings.stores import StoreSettings
from corrag.settings.tools import ToolSettings

__all__ = ["Policy", "Settings", "load_settings"]


class Settings(
    BaseSettings,
    NetworkSettings,
    LimitSettings,
    ToolSettings,
    AgentSettings,
    CacheSettings,
    MemorySettings,
    ModelSettings,
    AccessSettings,
    StoreSettings,
    PolicySettings,
):
    model_config = SettingsConfigDict(env_prefix="CORRAG_", env_ignore_empty=True)

    @model_validator(mode="after")
    def _model_is_named(self) -> Self:
        if self.llm_model is None and (self.scorer == "judge" or not self.retrieval):
            raise ValueError("the judge scorer and retrieval=false need CORRAG_LLM_MODEL")
        return self

    @property
    def packs_folder(self) -> Path:
        return self.packs_dir or self.data_dir / "packs"

    def policy(self, options: Options) -> Policy:
        defaults = self.model_dump(include=set(PolicySettings.model_fields))
        return Policy(**defaults | options.model_dump(exclude_none=True))

    def model(self, task: Task) -> ModelSpec:
        from corrag.models.runtime import has_gpu  # slow to import, and few services need it

        automatic: Precision = "float" if has_gpu() else "int8"
        precision = automatic if self.precision == "auto" else self.precision
        return ModelSpec(getattr(self, f"{task}_model"), task, precision, self.cache_dir)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = [
            f"{'CORRAG_' + str(fault['loc'][0]).upper() if fault['loc'] else 'Settings'}: "
            f"{fault['msg']}"
            for fault in error.errors()
        ]
        raise SetupError("; ".join(faults)) from None
