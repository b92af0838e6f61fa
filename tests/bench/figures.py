"""A measured value beside its target."""

import operator
from dataclasses import dataclass

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float | None
    """None where the run held nothing to measure it on."""
    target: str
    """A comparison and a number, such as `<= 0.5`."""
    basis: str = ""

    @property
    def met(self):
        comparison, limit = self.target.split()
        return self.value is not None and _COMPARISONS[comparison](self.value, float(limit))


def ratio(measure, ours, theirs, unit, target):
    return Figure(measure, ours / theirs, target, f"{ours:,.4g} / {theirs:,.4g} {unit}")
