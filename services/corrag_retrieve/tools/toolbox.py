"""Every tool, and running calls to them side by side."""

import contextlib
import contextvars
import decimal
import logging
import re
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from importlib.metadata import entry_points
from typing import Any

from prometheus_client import Counter

from corrag.errors import CorragError
from corrag.messages.tools import Observation, ToolCall, ToolSpec
from corrag.metrics import at_zero
from corrag.settings import Settings
from corrag.table_notes import squeezed
from corrag_retrieve.graph.tool import GraphTool
from corrag_retrieve.tools.arguments import clipped, listed, read_arguments, schema_of
from corrag_retrieve.tools.base import TOO_SLOW, Bench, Tool
from corrag_retrieve.tools.catalog import catalog
from corrag_retrieve.tools.metrics import MetricsTool
from corrag_retrieve.tools.query import QueryTool
from corrag_retrieve.tools.search import SearchTool

ENTRY_POINT = "corrag.tools"
MOST_CALLS = 8
MOST_FINDINGS = 60
MOST_CHARACTERS = 8_000
"""Of the findings of one call, together."""
_DIGITS = 80
_MOST_PASSAGES = 12
_LONGEST_MESSAGE = 1_500

_CALLS = Counter("corrag_tool_calls", "Calls to tools, by how they ended.", ["tool", "outcome"])
log = logging.getLogger(__name__)


class Toolbox:
    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.tool_timeout
        own: list[Tool[Any]] = [SearchTool(), QueryTool(), MetricsTool(), GraphTool()]
        self._tools: dict[str, Tool[Any]] = {}
        for tool in [*own, *_plug_ins()]:
            if self._tools.setdefault(squeezed(tool.name), tool) is not tool:
                log.warning("The tool %s is left out: its name is taken.", tool.name)
        names = ["unknown", *(tool.name for tool in self._tools.values())]
        at_zero(_CALLS, names, ("ok", "refused", "failed", "late"))

    def specs(self, bench: Bench) -> list[ToolSpec]:
        """The tools that are of use in this collection."""
        return [_spec(tool) for tool in self._tools.values() if _offered(tool, bench)]

    def catalog(self, bench: Bench) -> str:
        """The tables that bear on the question, with their columns, for the model to query."""
        return catalog(bench)

    def run(self, calls: Sequence[ToolCall], bench: Bench) -> list[Observation]:
        """One observation for each call. It never raises."""
        bench = replace(bench, deadline=min(bench.deadline, time.time() + self._timeout))
        started = [self._start(call, bench) for call in calls[:MOST_CALLS]]
        refused = [
            Observation(error=f"Make at most {MOST_CALLS} calls at once.")
            for _ in calls[MOST_CALLS:]
        ]
        return [_awaited(one, bench.deadline) for one in started] + refused

    def _start(self, call: ToolCall, bench: Bench) -> Future[Observation]:
        """In a thread of its own: one that hangs takes no other's place, nor holds up an exit."""
        future: Future[Observation] = Future()

        def work() -> None:
            future.set_result(self._observe(call, bench))

        threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
        return future

    def _observe(self, call: ToolCall, bench: Bench) -> Observation:
        tool = self._tools.get(squeezed(call.tool.rpartition(".")[2]))
        if tool is None or not _offered(tool, bench):
            _CALLS.labels("unknown", "refused").inc()
            names = listed(spec.name for spec in self.specs(bench))
            return Observation(error=f"There is no such tool. The tools are: {names}.")
        try:
            bench.check_time()
            with decimal.localcontext(prec=_DIGITS):
                found = _bounded(tool.run(read_arguments(tool.arguments, call.arguments), bench))
            outcome = "refused" if found.error else "ok"
        except CorragError as error:
            found, outcome = Observation(error=clipped(str(error), _LONGEST_MESSAGE)), "refused"
        except BaseException as error:  # a native library's panic is no `Exception`
            log.error("The tool %s failed with %s.", tool.name, type(error).__name__)
            found, outcome = Observation(error="The tool failed. Try another way."), "failed"
        _CALLS.labels(tool.name, "late" if time.time() > bench.deadline else outcome).inc()
        return found


def _plug_ins() -> Iterator[Tool[Any]]:
    for point in sorted(entry_points(group=ENTRY_POINT), key=lambda one: one.name):
        try:
            tool = point.load()()
            if not isinstance(tool, Tool) or not re.fullmatch(r"[\w-]{1,64}", tool.name, re.A):
                raise TypeError
            _spec(tool)
        except (Exception, SystemExit) as error:
            log.error("The tool %s could not be loaded: %s.", point.value, type(error).__name__)
        else:
            yield tool


def _spec(tool: Tool[Any]) -> ToolSpec:
    arguments: type = tool.arguments
    return ToolSpec(name=tool.name, description=tool.description, parameters=schema_of(arguments))


def _offered(tool: Tool[Any], bench: Bench) -> bool:
    try:
        return tool.offered(bench)
    except Exception as error:
        log.error("The tool %s failed with %s.", tool.name, type(error).__name__)
        return False


def _awaited(future: Future[Observation], deadline: float) -> Observation:
    with contextlib.suppress(TimeoutError):
        return future.result(max(0, deadline - time.time()))
    return Observation(error=TOO_SLOW)


def _bounded(found: Observation) -> Observation:
    """A finding is kept whole or not at all: half a sentence may say something else."""
    kept, room = [], MOST_CHARACTERS
    for finding in found.findings[:MOST_FINDINGS]:
        if (room := room - len(finding.text)) < 0:
            break
        kept.append(finding)
    left = len(found.findings) - len(kept)
    note = f"{left} more results were left out. Ask for less. " * bool(left) + found.note
    return Observation(
        findings=kept,
        evidence=found.evidence[:_MOST_PASSAGES],
        tables=found.tables[:MOST_CALLS],
        graph_facts=found.graph_facts[:MOST_FINDINGS],
        revision_ids=found.revision_ids,
        note=clipped(note, _LONGEST_MESSAGE),
        error=found.error and clipped(found.error, _LONGEST_MESSAGE),
    )
