"""The rows on the stack itself."""

from bench.figures import Figure
from bench.rig import INSTANT
from bench.timing import WARM_UP, timed


def memory(rig):
    """After the other rows' work, and with a page that processes share counted in each."""
    rig.ask(rig.collection, WARM_UP, 1, INSTANT)
    processes = rig.processes()
    resident = sum(one.memory_info().rss for one in processes)
    yield Figure("Memory, GB", resident / 1e9, "<= 4", f"resident, in {len(processes)} processes")


def start(rig):
    basis = f"until /readyz, with the collection {rig.collection!r} indexed"
    rig.stack.stop()
    yield Figure("Warm start, s", timed(rig.stack.start)[1], "<= 20", basis)
