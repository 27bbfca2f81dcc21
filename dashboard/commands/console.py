"""What the commands share on the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from data_pipelines.errors import UserError
from data_pipelines.progress import Progress


@contextmanager
def progress_bar(start: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal, and the function that moves it."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress as Bars

    console = Console(stderr=True)
    with Bars(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(start, total=None)
        yield lambda done, total, what: bar.update(
            task, completed=done, total=total, description=escape(what)
        )


def protect_inputs(out: Path, *inputs: Path | None) -> None:
    """Refuse to write over a file that is being read."""
    if any(path and path.resolve() == out.resolve() for path in inputs):
        raise UserError(f"{out.name} is also an input. Choose another name, so as not to lose it.")
