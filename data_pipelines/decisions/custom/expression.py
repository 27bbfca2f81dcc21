"""An allow-list interpreter for users' formulas, on NumPy arrays.

Python's parser reads the text, and nothing of Python runs it: each node must be one of the few
kinds below, and every value is a float, so no formula can reach an object or grow without bound.
"""

import ast
import unicodedata
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import xarray as xr

from data_pipelines.decisions.custom import seasons
from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.limits import MAX_FORMULA_LENGTH, MAX_OPERATIONS
from data_pipelines.weather.variables import VARIABLES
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
#: Functions of a variable's months. Name: (function, an example, what that means).
OF_MONTHS: dict[str, tuple[Operation, str, str]] = {
    "total": (seasons.total, "total(precipitation, mar, may)", "The rain of March to May"),
    "mean": (seasons.mean, "mean(temperature, dec, feb)", "The mean of last December to February"),
    "highest": (seasons.highest, "highest(temperature_max)", "The hottest month's mean maximum"),
    "lowest": (seasons.lowest, "lowest(precipitation, jun, sep)", "The driest month of the four"),
    "peak_season": (
        seasons.peak_season,
        "peak_season(precipitation, 4)",
        "The rain of the four months in a row that are usually wettest at the place",
    ),
    "days_above": (
        seasons.days_above,
        "days_above(temperature_max, 35)",
        "Days above 35 °C, estimated from monthly means",
    ),
    "days_below": (
        seasons.days_below,
        "days_below(temperature_min, 0, apr, may)",
        "Frosts of April and May, estimated likewise",
    ),
}
_ALL_FUNCTIONS = ", ".join([*FUNCTIONS, *OF_MONTHS, "usual"])
_WEATHER = "@weather"  # no formula can write this name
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
    """A checked formula over the ``allowed`` names, or over any.

    ``names`` holds those that it uses, and ``months`` the months that it reads of each variable.
    """

    def __init__(self, text: str, allowed: Collection[str] | None = None) -> None:
        self._text = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).strip()
        self._allowed = allowed
        self._operations = 0
        self.names: set[str] = set()
        self.months: dict[str, set[int]] = {}
        self.counts_days = False
        self._root = self._check(self._parse())

    def __call__(
        self, values: Mapping[str, Floats | float], weather: xr.Dataset | None = None
    ) -> Floats:
        """The formula's value. Where it has none, as for log(−1), that is NaN or infinite."""
        named = {**values, _WEATHER: weather}

        def run(step: Step | str | float) -> Any:
            if isinstance(step, Step):
                return step.operation(*map(run, step.operands))
            return named[step] if isinstance(step, str) else step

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
            # Python would read a full-width or styled letter as the plain one.
            in_name = f"a{character}".isidentifier() and unicodedata.is_normalized(
                "NFKC", character
            )
            if character == "#" or not (
                in_name or (character.isascii() and character.isprintable())
            ):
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

    def _refuse(self, node: ast.expr, problem: str, unknown_name: str = "") -> FormulaError:
        place = len(self._text.encode()[: node.col_offset].decode())  # the parser counts bytes
        return FormulaError(problem, self._text, place, unknown_name)

    def _count(self, node: ast.expr, operations: int) -> None:
        self._operations += operations
        if self._operations > MAX_OPERATIONS:
            raise self._refuse(node, f"a formula may have {MAX_OPERATIONS} operations.")

    def _step(self, node: ast.expr, operation: Operation, *operands: ast.expr) -> Step:
        self._count(node, max(1, len(operands) - 1))
        return Step(operation, tuple(map(self._check, operands)))

    def _check(self, node: ast.expr) -> Step | str | float:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                if not abs(number) < 1e300:
                    raise self._refuse(node, "this number is too large.")
                return float(number)
            case ast.Name(id=name):
                if self._allowed is not None and name not in self._allowed:
                    # Here, since it loads every reader.
                    from data_pipelines.ingest.table.headers import guess

                    meant = guess(name).name  # as ingestion would have renamed such a column
                    hint = did_you_mean(str(meant if meant in VARIABLES else name), self._allowed)
                    known = f" The names are {', '.join(self._allowed)}."
                    problem = f"'{name}' is not a known name.{hint or known}"
                    raise self._refuse(node, problem, name)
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
            case ast.Call(func=ast.Name(id="usual"), args=[value], keywords=[]):
                self._count(node, 1)
                return Step(seasons.usual, (_WEATHER, self._check(value)))
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in OF_MONTHS:
                return self._of_months(node, name, node.args)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(node, name, node.args)
            case ast.Tuple():
                raise self._refuse(node, "a comma is out of place. Write decimals with a point.")
        found = str(ast.get_source_segment(self._text, node))[:40]
        raise self._refuse(
            node,
            f"{found} is not allowed. A formula has numbers, names, + - * / **, comparisons, "
            f"'x if test else y', and the functions {_ALL_FUNCTIONS}.",
        )

    def _call(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Step:
        if name == "usual":
            raise self._refuse(node, "write it as usual(x).")
        if name not in FUNCTIONS:
            raise self._refuse(node, f"'{name}' is not one of the functions {_ALL_FUNCTIONS}.")
        function, count, usage = FUNCTIONS[name]
        if len(arguments) != count if count else len(arguments) < 2:
            raise self._refuse(node, f"write it as {usage}.")
        return self._step(node, function, *arguments)

    def _of_months(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Step:
        function, example, _ = OF_MONTHS[name]
        misuse = self._refuse(node, f"write it as in {example}.")
        counts = name.startswith("days_")
        if len(arguments) < 1 + counts or not isinstance(arguments[0], ast.Name):
            raise misuse
        variable, rest = str(self._check(arguments[0])), arguments[1 + counts :]
        about = VARIABLES.get(variable)
        if about is None or about.kind == "extreme":
            hint = "" if about else did_you_mean(variable, VARIABLES)
            raise self._refuse(arguments[0], f"'{variable}' has no monthly values.{hint}")
        if counts and about.unit != "°C":
            raise self._refuse(arguments[0], "only the days of a temperature can be counted.")
        if name == "total" and about.kind == "mean":
            raise self._refuse(node, f"{variable} does not add up. Use mean in place of total.")
        extent: int | range
        if name == "peak_season":
            match rest:
                case [ast.Constant(value=int() as extent)] if 1 <= extent <= 12:
                    months = range(2 - extent, 13)
                case _:
                    raise misuse
        elif len(rest) > 2:
            raise misuse
        else:
            ends = [self._month(argument) for argument in rest] or [1, 12]
            extent = months = seasons.season(ends[0], ends[-1])
        self.months.setdefault(variable, set()).update(months)
        self.counts_days |= counts
        self._count(node, len(months) if counts else 1)
        thresholds = map(self._check, arguments[1 : 1 + counts])
        return Step(partial(function, variable, extent), (_WEATHER, *thresholds))

    def _month(self, node: ast.expr) -> int:
        match node:
            case ast.Name(id=name) if name.lower() in seasons.MONTHS:
                return seasons.MONTHS[name.lower()]
            case ast.Constant(value=int() as number) if 1 <= number <= 12:
                return number
        raise self._refuse(node, "write a month as jan to dec, or as 1 to 12.")
