"""Memory under steady load. The first quarter is for pools and memos to fill."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from chaos.load import Load
from chaos.rig import FULL
from corrag.routes import WORKERS

SECONDS = 1_200 if FULL else 40
CLIENTS, BATCH, BATCH_SECONDS = 4, 10, 4
SLACK_MB, SLACK_SHARE = 10, 0.03


def test_memory_is_flat(rig, server):
    load, ends = Load(rig), time.monotonic() + SECONDS
    processes = {one: psutil.Process(rig.service(one)["pid"]) for one in ("gateway", *WORKERS)}
    samples, questions = [], 0
    with ThreadPoolExecutor(CLIENTS) as clients:
        while (begun := time.monotonic()) < ends:
            questions += len(list(clients.map(lambda _: load.ask(), range(BATCH))))
            rig.delete(load.notes, *load.upload(1))
            server.requests.clear()
            time.sleep(max(begun + BATCH_SECONDS - time.monotonic(), 0))
            samples.append({name: one.memory_info().rss / 1e6 for name, one in processes.items()})
    quarter = max(len(samples) // 4, 1)
    print(f"\n{questions} questions and {len(samples)} uploads and deletions in {SECONDS} s.")
    print("Median resident MB in the second and last quarters:")
    grown = []
    for name in processes:
        sizes = [sample[name] for sample in samples]
        early, late = map(statistics.median, (sizes[quarter : 2 * quarter], sizes[-quarter:]))
        print(f"{name:12} {early:7.1f} {late:7.1f} {late - early:+6.1f}")
        grown += [name] * (late - early > max(SLACK_MB, SLACK_SHARE * early))
    assert not grown
