"""Times a peer, inside its own process."""

import time
from importlib import import_module

from bench.timing import CORES, WARM_UP, timed_run
from corrag.settings import Settings

_systems = {}


def start(name, documents, url):
    library, _, variant = name.partition(" ")
    if name not in _systems:
        module = import_module(f"bench.peers.on_{library.lower()}")
        _systems[name] = module.build(variant, documents, url, Settings())
    for question in WARM_UP:
        _systems[name](question)


def run(name, questions, callers):
    """With many callers torch gets one thread to each, so that they do not fight over cores."""
    import torch

    torch.set_num_threads(1 if callers > 1 else CORES)
    return timed_run(_systems[name], questions, callers, time.process_time)
