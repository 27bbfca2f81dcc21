"""The one exception that is shown to people instead of a traceback."""

import difflib
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Remedy(NamedTuple):
    """A setting that mends a fault. The command and the pages each have their words for it.

    ``subject`` is what to set it for, such as a column, and ``values`` are the choices.
    """

    setting: str
    subject: str = ""
    values: tuple[str, ...] = ()


def remedies_from(stored: Iterable[Sequence]) -> tuple[Remedy, ...]:
    """Remedies from the lists that JSON makes of them."""
    return tuple(Remedy(str(a), str(b), tuple(map(str, values))) for a, b, values in stored)


class UserError(Exception):
    """A mistake the user can mend. The message names the cause, and never an option or a control.

    Advice that depends on where the user is, at the command line or on a page, is in ``remedies``.
    """

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause)
        self.remedies = remedies


class Question(UserError):
    """The files can be read in more than one way, and the first remedy says which is meant.

    A damaged file among many is logged and left out. A question stops the whole run instead.
    """


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append that offers the nearest choice, or nothing when none is near."""
    nearest = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def require_known_version(what: str, version: float, known: int) -> None:
    """Refuse a file, a spec or a link that a later release made."""
    if version > known:
        raise UserError(
            f"{what} has format version {str(version)[:20]}, and this hdiv reads up to version "
            f"{known}. Upgrade hdiv to open it."
        )
