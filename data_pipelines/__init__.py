"""From weather and yield files to a dataset, and from a spec to a result.

``run``, the ``Analysis`` that it returns and ``UserError`` are the public interface. The modules
serve the ``hdiv`` command and the dashboard, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from data_pipelines.errors import UserError

if TYPE_CHECKING:
    from data_pipelines.api import Analysis, run

__all__ = ["Analysis", "UserError", "run"]


def __getattr__(name: str) -> Any:
    """Load the libraries only on first use, so that ``hdiv --help`` stays quick."""
    if name in __all__:
        return getattr(import_module("data_pipelines.api"), name)
    raise AttributeError(f"module 'data_pipelines' has no attribute '{name}'")
