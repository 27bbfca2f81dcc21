"""What the Reports page reports on."""

from dataclasses import replace

from dashboard.session.data import dataset_identity
from dashboard.session.keys import key_of
from dashboard.visit import ReportChoice, visit
from data_pipelines.places.boundaries import SELECTION
from data_pipelines.places.catalogue import Region

#: Stands for the analysis that the controls describe. No file can have this name.
CURRENT = "/current"


def region_key(region: Region) -> str:
    """A region's code, or a zone's name: a zone's code is only its place in its file."""
    is_zone = region.level == "own" and region.code != SELECTION
    return f"own:{region.name}" if is_zone else region.code


def _shown() -> tuple[str, str]:
    """What Explore shows: its data, and its settings."""
    state = visit()
    if state.saved:
        return state.saved, ""
    return key_of(dataset_identity(), state.draft.get("region")), key_of(state.draft)


def report_on(
    region: str | None = None, weighting: str | None = None, results: list[str] | None = None
) -> None:
    """Set up the Reports page, by default for what Explore shows. No earlier choice stays.

    ``region`` is a ``region_key``, and ``results`` are keys for ``saved_result``.
    """
    state = visit()
    state.report = ReportChoice(
        results or [state.saved or CURRENT],
        region,
        weighting,
        state.report.ending if state.report else ".pdf",
        _shown(),
        looked_up=bool(results),
    )
    state.edition += 1


def report_choice() -> ReportChoice:
    """The choices of the Reports page. They lapse once Explore shows something else."""
    state, shown = visit(), _shown()
    if (old := state.report) is None or old.made_for != shown:
        same_place = old and old.made_for[0] == shown[0] and CURRENT in old.results
        report_on(old.region if old and same_place else None)
    assert state.report is not None
    return state.report


def end_look_up() -> None:
    """Reset the Reports page to the current analysis if another page had set it up."""
    state = visit()
    if state.report and state.report.looked_up:
        state.report = replace(state.report, made_for=("", ""))
