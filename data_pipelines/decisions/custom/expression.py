"""An allow-list interpreter for users' formulas, on NumPy arrays.

Python's parser reads the text, and nothing of Python runs it: each node must be one of the few
kinds below, and every value is a float, so no formula can reach an object or grow without bound.
"""

import ast
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.limits import MAX_FORMULA_LENGTH, MAX_OPERATIONS
from hdiv_core.arrays import Floats

Operation = Callable[..., Any]


def _truth(test: Operation) -> Operation:
    """A test as 1 or 0. An undefined operand stays undefined, instead of passing for false."""

    def apply(*operands: Floats) -> Floats:
        undefined = reduce(np.logical_or, map(np.isnan, operands))
        return np.where(undefined, np.nan, test(*operands))

    return apply


def _where(test: Floats, yes: Floats, no: Floats) -> Floats:
    return np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no))


#: Name: (function, number of arguments or None for two or more, how it is written).
FUNCTIONS: dict[str, tuple[Operation, int | None, str]] = {
    "abs": (np.abs, 1, "abs(x)"),
    "min": (lambda *x: reduce(np.minimum, x), None, "min(x, y, ...)"),
    "max": (lambda *x: reduce(np.maximum, x), None, "max(x, y, ...)"),
    "sqrt": (np.sqrt, 1, "sqrt(x)"),
    "exp": (np.exp, 1, "exp(x)"),
    "log": (np.log, 1, "log(x)"),
    "clip": (np.clip, 3, "clip(x, low, high)"),
    "where": (_where, 3, "where(test, x, y)"),
}
_OPERATORS: dict[type, Operation] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: _truth(np.less),
    ast.LtE: _truth(np.less_equal),
    ast.Gt: _truth(np.greater),
    ast.GtE: _truth(np.greater_equal),
    ast.Eq: _truth(np.equal),
    ast.NotEq: _truth(np.not_equal),
    ast.Not: _truth(np.logical_not),
    ast.And: _truth(lambda *x: reduce(np.logical_and, x)),
    ast.Or: _truth(lambda *x: reduce(np.logical_or, x)),
}
# One character for one, so that places in the text keep their numbers.
_TYPOGRAPHY = str.maketrans("−–×·÷\n\r\t\xa0", "--**/    ")


class FormulaError(UserError):
    """A mistake at a place in a formula. ``excerpt`` shows the place with a mark under it."""

    def __init__(self, problem: str, text: str, place: int, unknown_name: str = "") -> None:
        self.unknown_name = unknown_name
        start = max(0, place - 40)
        self.summary = f"In the formula, at character {place + 1}: {problem}"
        self.excerpt = f"{text[start : place + 30]}\n{' ' * (place - start)}^"
        super().__init__(f"{self.summary}\n{self.excerpt}")


@dataclass(frozen=True)
class Step:
    """An operation on the results of other steps, on named values and on numbers."""

    operation: Operation
    operands: tuple["Step | str | float", ...]


class Expression:
    """A checked formula over the given names. ``names`` holds those that it uses."""

    def __init__(self, text: str, allowed: Collection[str]) -> None:
        self._text = text.translate(_TYPOGRAPHY).strip()
        self._allowed = allowed
        self._operations = 0
        self.names: set[str] = set()
        self._root = self._check(self._parse())

    def __call__(self, values: Mapping[str, Floats | float]) -> Floats:
        """The formula's value. Where it has none, as for log(−1), that is NaN or infinite."""

        def run(step: Step | str | float) -> Any:
            if isinstance(step, Step):
                return step.operation(*map(run, step.operands))
            return values[step] if isinstance(step, str) else step

        with np.errstate(all="ignore"):
            return np.asarray(run(self._root), dtype=float)

    def _parse(self) -> ast.expr:
        text = self._text
        if not text:
            raise UserError("The formula is empty.")
        if len(text) > MAX_FORMULA_LENGTH:
            raise FormulaError(
                f"a formula may have {MAX_FORMULA_LENGTH} characters.", text, MAX_FORMULA_LENGTH
            )
        for place, character in enumerate(text):
            if character in "^²³":
                raise FormulaError("write a power with **, as in x**2.", text, place)
            if character == "#" or not (character.isascii() and character.isprintable()):
                raise FormulaError(f"{character!r} cannot be used.", text, place)
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text, mode="eval").body
        except SyntaxError as error:
            place = min((error.offset or len(text) + 1) - 1, len(text))
            problem = error.msg.split(".")[0]
            if problem.startswith("invalid"):
                problem = "something is missing or out of place, such as a * between two terms"
            raise FormulaError(f"{problem}.", text, place) from None
        except (RecursionError, MemoryError):
            raise FormulaError("it is nested too deeply.", text, 0) from None

    def _refuse(self, node: ast.expr, problem: str) -> FormulaError:
        return FormulaError(problem, self._text, node.col_offset)

    def _step(self, node: ast.expr, operation: Operation, *operands: ast.expr) -> Step:
        self._operations += max(1, len(operands) - 1)
        if self._operations > MAX_OPERATIONS:
            raise self._refuse(node, f"a formula may have {MAX_OPERATIONS} operations.")
        return Step(operation, tuple(map(self._check, operands)))

    def _check(self, node: ast.expr) -> Step | str | float:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                if not abs(number) < 1e300:
                    raise self._refuse(node, "this number is too large.")
                return float(number)
            case ast.Name(id=name):
                if name not in self._allowed:
                    hint = did_you_mean(name, self._allowed)
                    known = f" The names are {', '.join(self._allowed)}."
                    problem = f"'{name}' is not a known name.{hint or known}"
                    raise FormulaError(problem, self._text, node.col_offset, name)
                self.names.add(name)
                return name
            case ast.BinOp(op=op) if type(op) in _OPERATORS:
                return self._step(node, _OPERATORS[type(op)], node.left, node.right)
            case ast.UnaryOp(op=op) if type(op) in _OPERATORS:
                return self._step(node, _OPERATORS[type(op)], node.operand)
            case ast.BoolOp(op=op):
                return self._step(node, _OPERATORS[type(op)], *node.values)
            case ast.IfExp():
                return self._step(node, _where, node.test, node.body, node.orelse)
            case ast.Compare(ops=ops) if all(type(op) in _OPERATORS for op in ops):
                tests = [_OPERATORS[type(op)] for op in ops]

                def chain(*x: Floats) -> Floats:
                    return reduce(np.multiply, (t(x[i], x[i + 1]) for i, t in enumerate(tests)))

                return self._step(node, chain, node.left, *node.comparators)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(node, name, node.args)
            case ast.Tuple():
                raise self._refuse(node, "a comma is out of place. Write decimals with a point.")
        found = self._text[node.col_offset : node.end_col_offset][:40]
        raise self._refuse(
            node,
            f"{found} is not allowed. A formula has numbers, names, + - * / **, comparisons, "
            f"'x if test else y', and the functions {', '.join(FUNCTIONS)}.",
        )

    def _call(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Step:
        if name not in FUNCTIONS:
            raise self._refuse(
                node, f"'{name}' is not one of the functions {', '.join(FUNCTIONS)}."
            )
        function, count, usage = FUNCTIONS[name]
        if len(arguments) != count if count else len(arguments) < 2:
            raise self._refuse(node, f"write it as {usage}.")
        return self._step(node, function, *arguments)
