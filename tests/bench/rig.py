"""The simulated model, the peers and corrag's stack, each started when first needed."""

import contextlib
import sys
from dataclasses import dataclass, replace
from functools import cached_property

import psutil

from bench.peers import hosting
from bench.timing import WARM_UP, new_process, timed_run
from corrag.client import Client
from corrag.errors import InvalidInput
from corrag_cli import files
from corrag_cli.common import err
from corrag_cli.simulation.behaviour import MODEL, Behaviour
from corrag_cli.simulation.server import Simulation
from support.stack import KEY, Stack

CORRAG, HAYSTACK = "corrag", "Haystack"
SEQUENTIAL, CONCURRENT = "LangGraph sequential", "LangGraph concurrent"
SYSTEMS = (SEQUENTIAL, CONCURRENT, "LangGraph heuristic", HAYSTACK, CORRAG)
ANSWER_TOKENS = 77
INSTANT = Behaviour(first_token=0, per_token=0)
_PATIENCE = 600


@dataclass(frozen=True)
class Size:
    questions: int = 20
    crowd: int = 40
    """The questions for throughput. They are others than those above."""
    callers: int = 16
    waiting: int = 200
    slow_seconds: float = 60
    passages: int = 400
    vectors: tuple[int, ...] = (10_000, 100_000, 1_000_000)


TINY = Size(questions=3, crowd=3, waiting=4, slow_seconds=3, passages=24, vectors=(500, 5_000))


class Rig(contextlib.ExitStack):
    def __init__(self, labels, size, wrong_rate, folder):
        super().__init__()
        if len(labels.key) < size.questions + size.crowd:
            raise InvalidInput(
                f"The set has {len(labels.key)} questions that can be used, and "
                f"{size.questions + size.crowd} are needed. Lower --questions or --crowd."
            )
        self.size, self.folder, self.documents = size, folder, labels.documents
        self.keys = {
            "alone": labels.key[: size.questions],
            "crowd": labels.key[size.questions :][: size.crowd],
        }
        self.behaviour = Behaviour(answer_tokens=ANSWER_TOKENS, wrong_rate=wrong_rate)
        self.model = self.enter_context(Simulation(INSTANT, labels.key))
        self.runs = {}
        """By system and workload. Each is made once, so no system meets a question twice."""

    def measure(self, wanted):
        """The peers go first and end, so that nothing else runs beside any system."""
        for library in ("LangGraph", HAYSTACK):
            with new_process() as process:
                for system, workload in (one for one in wanted if one[0].startswith(library)):
                    self._measure_peer(process, system, workload)
        for system, workload in (one for one in wanted if one[0] == CORRAG):
            self.runs[system, workload] = self.ask(self.collection, *self._load(system, workload))

    def ask(self, collection, questions, callers, behaviour=None, cache=False):
        def one(question):
            with self.client() as client:
                return client.ask(collection, question, options={"cache": cache})

        return self._recorded(lambda: timed_run(one, questions, callers, self._cpu), behaviour)

    def client(self):
        return Client(self.stack.url, KEY, _PATIENCE)

    def add(self, collection, documents):
        with self.client() as client:
            client.put_collection(collection)
            files.await_indexing(client, [client.add(collection, documents)], err)
        self.ask(collection, WARM_UP, 1, INSTANT)
        return collection

    @cached_property
    def collection(self):
        return self.add("bench", self.documents)

    @cached_property
    def stack(self):
        settings = {"llm_model": MODEL, "llm_base_url": self.model.url}
        settings |= {"llm_timeout": _PATIENCE / 2, "question_timeout": _PATIENCE}
        stack = Stack(self.folder / "stack", **settings).start()
        self.callback(stack.stop)
        return stack

    def processes(self):
        launcher = psutil.Process(self.stack.process.pid)
        return [launcher, *launcher.children(recursive=True)]

    def _cpu(self):
        return sum(sum(one.cpu_times()[:4]) for one in self.processes())

    def _measure_peer(self, process, system, workload):
        process.submit(hosting.start, system, self.documents, self.model.url).result()
        load = self._load(system, workload)
        self.runs[system, workload] = self._recorded(
            lambda: process.submit(hosting.run, system, *load).result()
        )

    def _load(self, system, workload):
        questions = [one.question for one in self.keys[workload]]
        callers = self.size.callers if workload == "crowd" else 1
        print(f"{system}: {len(questions)} questions, {callers} at a time", file=sys.stderr)
        return questions, callers

    def _recorded(self, work, behaviour=None):
        """Outside a run the model is instant, which keeps warming up short."""
        self.model.reset()
        self.model.behaviour = behaviour or self.behaviour
        try:
            return replace(work(), calls=list(self.model.calls))
        finally:
            self.model.behaviour = INSTANT
