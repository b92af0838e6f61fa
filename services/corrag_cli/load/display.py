"""A report, for the terminal and as a picture."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure
from rich import box
from rich.console import Console
from rich.table import Table

from corrag_cli.load.report import BUSY_SHARE, Percentiles, Report

_COLUMNS = ("Users", "Requests", "A second", "p50", "p95", "p99", "Wait p50", "Wait p95", "Errors")


def show(console: Console, report: Report) -> None:
    title = f"Load test of {report.service}, with times in ms"
    table = Table(title=title, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column in _COLUMNS:
        table.add_column(column, justify="right")
    for one in report.steps:
        times = [*_cells(one.latency_ms), *_cells(one.queue_wait_ms)[:2]]
        counts = f"{one.users}", f"{one.requests:,}", f"{one.throughput:,.1f}"
        table.add_row(*counts, *times, f"{sum(one.errors.values()):,}")
    console.print(table)
    for name, text in _findings(report):
        console.print(f"{name:12}{text}", soft_wrap=True)


def draw(report: Report, path: Path) -> None:
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    figure.suptitle(f"Load test of {report.service}")
    rates, latencies, waits = panels = figure.subplots(1, 3, sharex=True)
    users = [one.users for one in report.steps]
    rates.plot(users, [one.throughput for one in report.steps], "o-", label="succeeded")
    failed = [sum(one.errors.values()) / one.seconds for one in report.steps]
    rates.plot(users, failed, "x-", label="failed")
    for axes, field in ((latencies, "latency_ms"), (waits, "queue_wait_ms")):
        timed = {one.users: times for one in report.steps if (times := getattr(one, field))}
        for name in Percentiles.model_fields:
            axes.plot(list(timed), [getattr(one, name) for one in timed.values()], "o-", label=name)
    titles = ("Requests a second", "Latency, ms", "Queue wait, ms")
    for axes, title in zip(panels, titles, strict=True):
        if report.saturation_users:
            axes.axvline(report.saturation_users, color="grey", linestyle=":", label="saturation")
        axes.set(title=title, xlabel="Users", xscale="log", ylim=(0, None))
        axes.set_xticks(users, list(map(str, users)))
        axes.minorticks_off()
        axes.legend(frameon=False)
    figure.savefig(path)


def _findings(report: Report) -> Iterator[tuple[str, str]]:
    yield "Throughput", f"{report.throughput:,.1f} requests a second"
    for name, times in (("Latency", report.latency_ms), ("Queue wait", report.queue_wait_ms)):
        yield name, "p50 {} ms, p95 {} ms, p99 {} ms".format(*_cells(times))
    causes = "".join(f"; {cause}: {count:,}" for cause, count in report.errors.items())
    yield "Errors", f"{sum(report.errors.values()):,} of {report.requests:,}{causes}"
    if users := report.saturation_users:
        yield "Saturation", f"at {users} user{'s' * (users > 1)}; more only add latency"
    elif report.throughput:
        yield "Saturation", "not reached. Raise --users or --seconds"
    if report.replicas_needed:
        needed = f"{'' if users else 'at most '}{report.replicas_needed}"
        needed += " stacks like this" if report.service == "gateway" else ""
        aim = f"{report.rate:g} a second, at {BUSY_SHARE:.0%} busy"
        yield "Replicas", f"{needed} for {aim} ({report.replicas} now)"
    yield from (("Note", note) for note in report.notes)


def _cells(times: Percentiles | None) -> list[str]:
    return [f"{value:,.0f}" for _, value in times] if times else ["-"] * 3
