"""The one exception that is shown to people instead of a traceback."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """A mistake the user can mend. The message names the cause and what to do next."""


class Question(UserError):
    """The files can be read in more than one way, and ``option`` says which is meant.

    A damaged file among many is logged and left out. A question stops the whole run instead.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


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
