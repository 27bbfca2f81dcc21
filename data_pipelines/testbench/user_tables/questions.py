"""The three questions, the methods that answer each, and how much work a page may ask of them."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import get_args

from data_pipelines.errors import Remedy, UserError, did_you_mean
from data_pipelines.testbench.questions import Question, methods

QUESTIONS: tuple[Question, ...] = get_args(Question)
#: For a table of up to so many rows, and for a larger one. The second takes linear time, but it
#: spends rows on tuning, which a small table cannot spare.
DEFAULT_METHODS: dict[Question, tuple[int, str, str]] = {
    "two-sample": (0, "hdiv", "hdiv"),
    "independence": (1500, "hsic", "nfsic"),
    "fit": (500, "ksd", "fssd"),
}

# A page's limits, which keep a test to about a minute at worst. The command has none.
PAGE_FILE_MB = 10
PAGE_UNPACKED_BYTES = 80_000_000
PAGE_FILE_CELLS = 1_000_000
PAGE_COLUMNS = 20
PAGE_COMPONENTS = 5
PAGE_ROWS: dict[Question, int] = {"two-sample": 2500, "independence": 1500, "fit": 1000}
PAGE_ROWS_BY_METHOD = {
    **dict.fromkeys(("me", "me-grid", "scf", "mmd-linear", "nfsic", "nfsic-median"), 50_000),
    **dict.fromkeys(("hsic-nystrom", "hsic-rff", "rdc"), 20_000),
    **dict.fromkeys(("mmd-d", "c2st-s", "c2st-l", "hdiv-vae"), 500),
    "ksd": 500,
    "hdiv-refit": 0,  # it takes a minute even on a small table
}


@dataclass(frozen=True)
class Request:
    question: Question
    method: str
    resamples: int
    seed: int = 0
    #: Of the Gaussian mixture in a test of fit.
    components: int = 1


def request(
    question: str | None = None,
    method: str | None = None,
    *,
    rows: int = 0,
    resamples: int | None = None,
    seed: int = 0,
    components: int | None = None,
) -> Request:
    """Build a request, with defaults for what is omitted. A method implies its question."""
    if question is not None and question not in QUESTIONS:
        raise UserError(
            f"There is no question '{question}'. Choose from: {', '.join(QUESTIONS)}."
            + did_you_mean(question, QUESTIONS)
        )
    answered = [known for known in QUESTIONS if method is None or method in methods(known)]
    if not answered:
        names = {known: list(methods(known)) for known in QUESTIONS}
        raise UserError(
            f"There is no method '{method}'."
            + did_you_mean(str(method), [name for some in names.values() for name in some])
            + "".join(f"\n  {known}: {', '.join(some)}" for known, some in names.items())
        )
    asked = next((known for known in answered if question in (None, known)), None)
    if asked is None:
        raise UserError(f"{method} answers the question '{answered[0]}', not '{question}'.")
    if components is not None and asked != "fit":
        raise UserError("Only a model has components.", Remedy("question", values=("fit",)))
    method = method or default_method(asked, rows)
    if method not in runnable(asked):
        raise UserError(
            f'The method {method} needs PyTorch. In the folder of hdiv, run: pip install ".[deep]"'
        )
    refits = asked == "fit" or method == "hdiv-refit"
    return Request(asked, method, resamples or (199 if refits else 999), seed, components or 1)


def default_method(question: Question, rows: int) -> str:
    most, small, large = DEFAULT_METHODS[question]
    return small if rows <= most else large


def runnable(question: Question) -> list[str]:
    """The methods that need nothing more to be installed."""
    has_torch = find_spec("torch") is not None
    return [name for name, m in methods(question).items() if has_torch or not m.needs_torch]


def page_rows(question: Question, method: str) -> int:
    """The most rows of one table that a page gives this method."""
    return PAGE_ROWS_BY_METHOD.get(method, PAGE_ROWS[question])


def for_page(question: Question, rows: list[int], columns: int) -> list[str]:
    """The methods that a page offers for tables of these sizes, with the default first."""
    if columns > PAGE_COLUMNS:
        raise UserError(
            f"That is {columns:,} columns, and this page tests up to {PAGE_COLUMNS}. Choose "
            "fewer, or run 'hdiv test' on your own computer."
        )
    known, names = methods(question), runnable(question)
    if max(rows) > (most := max(page_rows(question, name) for name in names)):
        raise UserError(
            f"A table has {max(rows):,} rows, and this page takes up to {most:,} for this "
            "question. Give a random part of them, or run 'hdiv test' on your own computer."
        )
    names = [name for name in names if max(rows) <= page_rows(question, name)]
    if min(rows) < (least := min(known[name].least_rows for name in names)):
        raise UserError(f"A table has {min(rows):,} rows, and a test needs at least {least}.")
    names = [name for name in names if min(rows) >= known[name].least_rows]
    first = (default_method(question, rows[0]), "me")
    return sorted(names, key=lambda name: first.index(name) if name in first else len(first))
