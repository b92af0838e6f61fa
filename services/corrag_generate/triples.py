"""Reads facts from prose, one passage at a time, in the collections that have a budget."""

import threading
import time

from corrag.metrics import counter
from corrag.schemas import Usage
from corrag.settings import Settings
from corrag.store.database import Database
from corrag.worker import Worker
from corrag_generate.extraction import borne_out, extraction_prompt
from corrag_generate.llm import LanguageModel, ModelFailure
from corrag_generate.readings import Readings

_PASSAGES = counter("corrag_graph_passages", "Passages read for facts.", outcome=("read", "failed"))
_SPARE_SECONDS = 15
_YIELD_SECONDS = 10
_FIRST_PAUSE, _LONGEST_PAUSE = 5, 900
_MOST_REFUSALS = 3


class ProseReader:
    def __init__(self, settings: Settings, database: Database, stopping: threading.Event) -> None:
        # Each call is paid for before it is made, so the client must not repeat one by itself.
        self._model = LanguageModel(settings.model_copy(update={"llm_attempts": 1}), database)
        self._readings, self._stopping = Readings(database), stopping
        self._seconds = settings.llm_timeout
        self._failures = 0

    def run(self) -> None:
        """Until nothing is left. A model that is down is tried ever more rarely."""
        while not self._stopping.is_set() and self.step():
            if self._failures:
                self._stopping.wait(min(_FIRST_PAUSE * 2 ** (self._failures - 1), _LONGEST_PAUSE))
            self._give_way()

    def step(self) -> bool:
        """One call to the model. False where there is nothing to read, or no budget."""
        reading = self._readings.claim(self._seconds + _SPARE_SECONDS)
        if reading is None:
            return False
        chat = extraction_prompt(reading.text)
        try:
            reply = self._model.complete(chat, time.time() + self._seconds, Usage())
        except ModelFailure as failure:
            self._failures = min(self._failures + 1, 20)
            _PASSAGES.labels("failed").inc()
            if failure.wait is None and reading.tries >= _MOST_REFUSALS:
                self._readings.finish(reading, [])
            return True
        self._failures = 0
        _PASSAGES.labels("read").inc()
        whole_lines = reply.text.rpartition("\n")[0] if reply.cut_short else reply.text
        self._readings.finish(reading, borne_out(whole_lines, reading.text, reading.passage_at))
        return True

    def _give_way(self) -> None:
        """For a while only, so that the graph also grows on a server that is never idle."""
        until = time.monotonic() + _YIELD_SECONDS
        while time.monotonic() < until and self._readings.questions_running():
            if self._stopping.wait(0.2):
                return


def wire(worker: Worker) -> None:
    if worker.settings.llm_model:
        worker.every(2, ProseReader(worker.settings, worker.database, worker.stopping).run)
