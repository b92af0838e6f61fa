"""Works out an expression in decimals. It is parsed and walked, never run."""

import ast
import re
from collections import Counter
from decimal import Decimal, DecimalException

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
_MOST_CONSTANTS = 3
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"} | dict.fromkeys("$₩€£¥", ""))
_UNIT = re.compile(rf" ?{UNIT}(?![A-Za-z])", re.IGNORECASE)
_SYMBOLS = {ast.Add: "+", ast.Sub: "−", ast.Mult: "×", ast.Div: "÷", ast.Pow: "^"}
_SYNTAX = "Write the expression with numbers, + - * / ^ and brackets only."


class Working:
    """One calculation, and the premises that it has drawn on."""

    def __init__(self, premises: Premises) -> None:
        self._premises = premises
        self.used: list[Premise] = []
        self._figures: list[tuple[Decimal, bool]] = []
        self._constants = 0

    def take(self, value: Decimal) -> Amount:
        """A known figure, in the unit of the first that measures the same thing."""
        premise = self._premises.require(abs(value))
        amount = Amount(premise.amount.value.copy_sign(value), premise.amount.unit)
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
        try:
            formula, result = self._walk(tree)
        except DecimalException:
            raise InvalidInput(
                "It has no value: it divides by zero, or roots a negative."
            ) from None
        uses = Counter((one.name, one.shown) for one in self.used)
        if not uses or self._constants > _MOST_CONSTANTS or max(uses.values()) > 3:
            raise InvalidInput("Calculate with figures from the sources, each three times at most.")
        return formula, result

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

    def _walk(self, node: ast.expr, free: frozenset[int] = frozenset()) -> tuple[str, Amount]:
        if isinstance(node, ast.Name) and re.fullmatch(r"_\d+", node.id):
            return self._leaf(*self._figures[int(node.id[1:])], free)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            text, amount = self._walk(node.operand)
            return f"(-{_bracketed(node.operand, text)})", Amount(-amount.value, amount.unit)
        if not isinstance(node, ast.BinOp) or type(node.op) not in _SYMBOLS:
            raise InvalidInput(_SYNTAX)
        symbol = _SYMBOLS[type(node.op)]
        left, first = self._walk(node.left, frozenset([1, 100]))
        right, second = self._walk(
            node.right,
            self._free(node, symbol) | (free if symbol == "÷" and 0 in free else frozenset()),
        )
        chained = isinstance(node.left, ast.BinOp) and symbol != "^"
        if chained and _SYMBOLS[type(node.left.op)] in ("+−×÷" if symbol in "+−" else "×÷"):  # type: ignore[attr-defined]
            return f"{left} {symbol} {_bracketed(node.right, right)}", _apply(symbol, first, second)
        formula = f"{_bracketed(node.left, left)} {symbol} {_bracketed(node.right, right)}"
        return formula, _apply(symbol, first, second)

    def _free(self, node: ast.BinOp, symbol: str) -> frozenset[int]:
        """The numbers that need no source here: 1, 100, a mean's count, an exponent's years."""
        if symbol == "^":
            return frozenset(
                [0, 1, 2, *(one for one in range(100) if self._premises.spans(Decimal(one)))]
            )
        terms = 1 + sum(isinstance(one, ast.Add) for one in ast.walk(node.left))
        return frozenset([1, 100, terms if symbol == "÷" else 1])

    def _leaf(self, value: Decimal, percent: bool, free: frozenset[int]) -> tuple[str, Amount]:
        if (
            value in free
            and not percent
            and (value == 1 or value == 100 or not self._premises.find(value))
        ):
            self._constants += 1
            return term(value), Amount(value)
        amount = self.take(value)
        return (
            (f"{term(amount.value)}%", Amount(amount.value, "%!"))
            if percent
            else (term(amount.value), amount)
        )


def _bracketed(node: ast.expr, text: str) -> str:
    return f"({text})" if isinstance(node, ast.BinOp) else text


def _apply(symbol: str, left: Amount, right: Amount) -> Amount:
    if symbol in "+−" and {left.unit, right.unit} <= {"%", "%!"}:
        value = left.value + right.value if symbol == "+" else left.value - right.value
        return Amount(value, "%!")
    left, right = (Amount(one.value / 100) if one.unit == "%!" else one for one in (left, right))
    if symbol in "+−":
        if left.unit and right.unit and left.unit != right.unit:
            raise InvalidInput(f"{left.unit} and {right.unit} cannot be added or subtracted.")
        value = left.value + right.value if symbol == "+" else left.value - right.value
        return Amount(value, left.unit if left.unit == right.unit else "")
    if symbol == "^" and abs(right.value) > LARGEST_EXPONENT:
        raise InvalidInput(f"An exponent may be {LARGEST_EXPONENT} at most.")
    if symbol == "^":
        value = left.value**right.value
    else:
        value = left.value * right.value if symbol == "×" else left.value / right.value
    if not value.is_finite() or (value and abs(value.adjusted()) > _MOST_DIGITS):
        raise InvalidInput("The result is too large or too small.")
    return Amount(value)
