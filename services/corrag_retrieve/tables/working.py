"""From selected cells to a finding: their arithmetic, their notes and their estimate."""

from dataclasses import replace

from corrag.graph.periods import period_key, period_order
from corrag_retrieve.tables import cues
from corrag_retrieve.tables.arithmetic import CELLS_SHOWN, work_out
from corrag_retrieve.tables.estimate import estimate
from corrag_retrieve.tables.finding import Finding
from corrag_retrieve.tables.notes import governing, referred_notes
from corrag_retrieve.tables.question import Mask
from corrag_retrieve.tables.selection import Selection
from corrag_retrieve.tables.shelf import Shelf


def finding_of(selection: Selection, shelf: Shelf) -> Finding:
    finding = Finding(selection, selection.covered, [])
    if not work_out(finding) and not (selection.is_whole_table and selection.size > 1):
        finding.places = _latest_first(_without_parts(selection)).places(CELLS_SHOWN)
    finding.covered |= _counted(selection)
    finding.notes = governing(selection.reading, finding.places)
    finding.borrowed = referred_notes(finding.notes, selection.reading.source, shelf)
    finding.notes += finding.borrowed
    estimate(finding, shelf)
    return finding


def _counted(selection: Selection) -> Mask:
    """The "people" of "how many people does it seat", where the cell is a bare count."""
    reading, (row, column) = selection.reading, selection.best
    layout = reading.layout
    stated = layout.units[column] or layout.is_price(column) or reading.table.unit
    bare = layout.text(row, column).isdigit() and not stated
    rate = any(cue.search(layout.names[column]) for cue in (cues.PERCENT_LABEL, cues.RATE_LABEL))
    pointed = selection.left.named and selection.top.named & ~reading.question.years
    return reading.question.cue(cues.COUNTED) if bare and pointed and not rate else 0


def _latest_first(selection: Selection) -> Selection:
    """Of one thing's rows for several years, the latest answers a question that names none."""
    periods = selection.reading.layout.periods
    few = selection.names_row and len(selection.rows) <= CELLS_SHOWN
    if selection.listed or not few or not periods(selection.rows[0]):
        return selection

    def when(row: int) -> list[str]:
        return period_order(period_key(" ".join(periods(row).values())))

    return replace(selection, rows=sorted(selection.rows, key=when, reverse=True))


def _without_parts(selection: Selection) -> Selection:
    """Asked for one figure with no part named, a total stands for its parts."""
    if selection.listed or not selection.reading.question.asks(cues.FIGURE):
        return selection
    return replace(
        selection,
        rows=selection.rows[:1] if selection.left.is_total else selection.rows,
        columns=selection.columns[:1] if selection.top.is_total else selection.columns,
    )
