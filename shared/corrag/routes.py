"""Every task: its name, which begins with its queue, and the message that it takes."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from corrag.messages import Ask, Erase, Forget, Message, Round, Search, Store, Verify
from corrag.messages.cache import Describe
from corrag.messages.graph import Explore

M = TypeVar("M", bound=Message)

WORKERS = ("coordinator", "retrieve", "generate", "refine", "memory", "cache", "ingest")
QUEUES = (*WORKERS, "index")


@dataclass(frozen=True)
class Route(Generic[M]):
    name: str
    message: type[M]

    @property
    def queue(self) -> str:
        return self.name.partition(".")[0]


RECALL = Route("memory.recall", Ask)
ERASE = Route("memory.erase", Erase)
LOOK_UP = Route("cache.look_up", Ask)
STORE = Route("cache.store", Store)
RESUME = Route("cache.resume", Describe)
FORGET = Route("cache.forget", Forget)
FORGET_USER = Route("cache.forget_user", Erase)
PLAN = Route("coordinator.plan", Ask)
DECIDE = Route("coordinator.decide", Round)
GATHER = Route("retrieve.gather", Round)
ACT = Route("retrieve.act", Round)
SEARCH = Route("retrieve.search", Search)
EXPLORE = Route("retrieve.explore", Explore)
DESCRIBE = Route("retrieve.describe", Describe)
INDEX = Route("index.advance", Message)
DRAFT = Route("generate.draft", Round)
THINK = Route("generate.think", Round)
JUDGE = Route("generate.judge", Round)
PREVIEW = Route("refine.preview", Round)
REVIEW = Route("refine.review", Round)
VERIFY = Route("refine.verify", Verify)
PARSE = Route("ingest.parse", Message)
