"""One timed run, the same for every system."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, field

CORES = 2
WARM_UP = ("What does the warranty cover?", "보증 수리는 어떻게 받나요?")


@dataclass
class Run:
    results: list
    seconds: list[float]
    """For each question."""
    wall: float
    cpu: float
    calls: list = field(default_factory=list)
    """Those that the simulated model got."""


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def timed_run(ask, questions, callers, cpu_clock):
    cpu, started = cpu_clock(), time.perf_counter()
    with ThreadPoolExecutor(callers) as pool:
        results, seconds = zip(*pool.map(lambda one: timed(ask, one), questions), strict=True)
    return Run(list(results), list(seconds), time.perf_counter() - started, cpu_clock() - cpu)


def new_process():
    """Its CPU time and memory are its own, and end with it."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
