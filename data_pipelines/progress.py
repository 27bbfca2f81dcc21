"""How long work tells a progress bar where it is."""

from collections.abc import Callable

#: Called with the steps done, the steps in all, and what is being done.
Progress = Callable[[int, int, str], None]
