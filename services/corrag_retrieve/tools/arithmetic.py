"""Works out an expression in decimals. It is parsed and walked, never run."""

import ast
import operator
import re
from collections import Counter
from collections.abc import Collection
from decimal import Decimal, DecimalException
from typing import NamedTuple

from corrag.errors import InvalidInput
from corrag.messages.tools import Finding, Observation
from corrag.text.numerals import numerals
from corrag.text.units import UNIT
from corrag_retrieve.tables.numbers import equation, term
from corrag_retrieve.tools.measures import with_inputs
from corrag_retrieve.tools.premises import Premise, Premises
from corrag_retrieve.tools.values import Amount

LARGEST_EXPONENT = 100
_MOST_DIGITS = 40
_MOST_FIGURES = 30
_MOST_CONSTANTS = 4
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"} | dict.fromkeys("$₩€£¥", ""))
_UNIT = re.compile(rf" ?{UNIT}(?![A-Za-z])", re.IGNORECASE)
_SYMBOLS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.Pow: "^"}
_BINDING = {"+": 1, "−": 1, "×": 2, "÷": 2, "^": 3}
_TIGHTEST = 4
_SYNTAX = "Write the expression with numbers, + - * / ^ and brackets only."


class _Value(NamedTuple):
    text: str
    value: Decimal
    unit: str = ""
    percent: bool = False
    """It was written with its sign, so 12% is 0.12 beside anything but a percentage."""
    binding: int = _TIGHTEST

    @property
    def plain(self) -> Decimal:
        return self.value / 100 if self.percent else self.value

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


class Working:
    """One calculation, and the premises that it has drawn on."""

    def __init__(self, premises: Premises) -> None:
        self._premises = premises
        self.used: list[Premise] = []
        self._figures: list[tuple[Decimal, bool]] = []
        self._constants = 0
        self._scaling: list[int] = []

    def take(self, value: Decimal) -> Amount:
        """A known figure, in the unit of the first that measures the same thing."""
        premise = self._premises.require(value)
        amount = premise.amount  # a loss stays one, and "fell by 5" may be given as -5
        amount = Amount(-abs(amount.value), amount.unit) if value < 0 else amount
        self.used.append(premise)
        for other in reversed(self.used):
            amount = amount.to(other.amount.unit)
        return amount

    def evaluate(self, expression: str) -> tuple[str, Amount]:
        try:
            tree = ast.parse(
                self._with_names(expression.translate(_SIGNS)).strip(), mode="eval"
            ).body
        except (SyntaxError, ValueError):
            raise InvalidInput(_SYNTAX) from None
        if not isinstance(tree, ast.BinOp):
            raise InvalidInput(_SYNTAX)
        self._scaling = [100] * self._has_ratio(tree)
        try:
            result = self._walk(tree)
        except DecimalException:
            raise InvalidInput(
                "It has no value: it divides by zero, or roots a negative."
            ) from None
        uses = Counter((one.name, one.shown) for one in self.used)
        if not uses or self._constants > _MOST_CONSTANTS or max(uses.values()) > 3:
            raise InvalidInput("Calculate with figures from the sources, each three times at most.")
        points = result.unit == "%" and isinstance(tree.op, ast.Sub)
        return result.text, Amount(result.value, "%p" if points else result.unit)

    def observation(self, results: list[tuple[str, str, Decimal, str]]) -> Observation:
        """From each result's name, formula, value and unit."""
        inputs = list(dict.fromkeys((one.name, one.shown) for one in self.used))
        given = "; ".join(f"{shown}: {name}" for name, shown in inputs)
        bases = [one.basis for one in self.used]
        earlier = [step for basis in bases for step in basis.calculations]
        findings = [
            Finding(
                text=f"{name}{equation(formula, value)}{' ' * (unit not in '%p')}{unit} ({given}).",
                cells=list({id(cell): cell for one in bases for cell in one.cells}.values()),
                calculations=[with_inputs(formula, inputs, value), *earlier],
                citations=list(
                    {one.quote: one for basis in bases for one in basis.citations}.values()
                ),
            )
            for name, formula, value, unit in results
        ]
        return Observation(
            findings=findings, revision_ids={key for one in self.used for key in one.revision_ids}
        )

    def _with_names(self, text: str) -> str:
        """Each numeral becomes a name, so that Python reads none as a float."""
        parts, done = [], 0
        for one in numerals(text):
            unit = _UNIT.match(text, one.end)
            parts += [text[done : one.start], f" _{len(self._figures)} "]
            self._figures.append((one.value, bool(unit and unit[0].strip() == "%")))
            done = unit.end() if unit else one.end
        if len(self._figures) > _MOST_FIGURES or "_" in text:
            raise InvalidInput(f"{_SYNTAX} It may hold {_MOST_FIGURES} numbers.")
        return "".join([*parts, text[done:]])

    def _walk(self, node: ast.expr, free: Collection[int] = (), power: bool = False) -> _Value:
        """`free` holds the numbers that need no source at this place."""
        if figure := self._figure(node):
            return self._leaf(*figure, free)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            inner = self._walk(node.operand)
            return inner._replace(
                text=f"(-{inner.within(_TIGHTEST)})", value=-inner.value, binding=_TIGHTEST
            )
        if not isinstance(node, ast.BinOp) or type(node.op) not in _SYMBOLS:
            raise InvalidInput(_SYNTAX)
        symbol = _SYMBOLS[type(node.op)]
        left = self._walk(node.left, self._beside(node.right, symbol) + [1] * power)
        allowed = self._beside(node.left, symbol)
        if symbol == "÷":  # a mean's count
            allowed.append(1 + sum(isinstance(one, ast.Add) for one in ast.walk(node.left)))
        if symbol == "^" or power:
            allowed += [2, *self._premises.spans()]
        return _apply(symbol, left, self._walk(node.right, allowed, symbol == "^"))

    def _beside(self, other: ast.expr, symbol: str) -> list[int]:
        """1 and 100 only serve ratios. Elsewhere they would turn a figure into any other."""
        if symbol in "+−":
            return [1, 100] * self._has_ratio(other)
        return self._scaling * (symbol != "^")

    def _has_ratio(self, tree: ast.expr) -> bool:
        """Whether it holds a percentage, a fraction, or a division by a figure."""
        steps = (one for one in ast.walk(tree) if isinstance(one, ast.BinOp))
        divisors = (one.right for one in steps if isinstance(one.op, ast.Div))
        return any(map(self._known_in, divisors)) or any(
            0 < one.amount.value < 1 or "%" in one.shown + one.name for one in self._known_in(tree)
        )

    def _known_in(self, tree: ast.expr) -> list[Premise]:
        figures = filter(None, map(self._figure, ast.walk(tree)))
        return list(filter(None, (self._premises.find(value) for value, _ in figures)))

    def _figure(self, node: ast.AST) -> tuple[Decimal, bool] | None:
        named = isinstance(node, ast.Name) and re.fullmatch(r"_(\d+)", node.id)
        return self._figures[int(named[1])] if named else None

    def _leaf(self, value: Decimal, percent: bool, free: Collection[int]) -> _Value:
        if value in free and not percent:
            self._constants += 1
            return _Value(term(value), value)
        amount = self.take(value)
        if percent and amount.unit not in ("", "%"):
            raise InvalidInput(f"{value:f} is in {amount.unit}, and no percentage.")
        size = abs(amount.value)
        return _Value(term(size) + "%" * percent, size, "%" if percent else amount.unit, percent)


def _apply(symbol: str, left: _Value, right: _Value) -> _Value:
    binding = _BINDING[symbol]
    text = f"{left.within(binding + (symbol == '^'))} {symbol} {right.within(binding + 1)}"
    if symbol in "+−":
        if left.unit and right.unit and left.unit != right.unit:
            raise InvalidInput(f"{left.unit} and {right.unit} cannot be added or subtracted.")
        alike = left.unit == right.unit
        first, second = (one.value if alike else one.plain for one in (left, right))
        value = first + second if symbol == "+" else first - second
        percent = alike and (left.percent or right.percent)
        return _Value(text, value, left.unit * alike, percent, binding)
    if symbol == "^" and abs(right.plain) > LARGEST_EXPONENT:
        raise InvalidInput(f"An exponent may be {LARGEST_EXPONENT} at most.")
    value = {"×": operator.mul, "÷": operator.truediv, "^": operator.pow}[symbol](
        left.plain, right.plain
    )
    if not value.is_finite() or (value and abs(value.adjusted()) > _MOST_DIGITS):
        raise InvalidInput("The result is too large or too small.")
    return _Value(text, value, binding=binding)
