"""The saved results that a visitor can open: the bundled ones and uploads."""

from dashboard.visit import visit
from data_pipelines.limits import MAX_RESULTS_HELD
from data_pipelines.results.result import Result
from data_pipelines.results.world_results import WORLD_RESULTS, bundled_result


def saved_result(key: str) -> Result:
    return bundled_result(key) if key in WORLD_RESULTS else visit().result_uploads[key]


def keep_result(name: str, uploaded: Result) -> None:
    """Hold an uploaded result. It replaces one of the same name, or the oldest of too many."""
    uploads = visit().result_uploads
    uploads.pop(name, None)
    if len(uploads) >= MAX_RESULTS_HELD:
        del uploads[next(key for key in uploads if key != visit().saved)]
    uploads[name] = uploaded


def open_saved(key: str | None) -> None:
    """Show a saved result in place of the analysis that the controls describe."""
    visit().saved = key
    visit().edition += 1


def opened() -> Result | None:
    """The saved result that the pages show. While there is one, they have no yearly values."""
    key = visit().saved
    return saved_result(key) if key else None
