"""What one visitor has chosen and uploaded, and the work and caches that all visitors share."""

from dashboard.session.address import publish, start
from dashboard.session.choices import draft, key, load, pin, pinned, redraw
from dashboard.session.data import (
    dataset_identity,
    datasets,
    drop_upload,
    find_dataset,
    input_data,
    keep_upload,
    open_entry,
    use_dataset,
)
from dashboard.session.gate import heavy_work, read_only
from dashboard.session.results import (
    by_region,
    current_result,
    input_data_behind,
    kept,
    remembered,
    result,
    with_session_additions,
)
from dashboard.session.saved import keep_result, open_saved, opened, saved_result, saved_results

__all__ = [
    "by_region",
    "current_result",
    "dataset_identity",
    "datasets",
    "draft",
    "drop_upload",
    "find_dataset",
    "heavy_work",
    "input_data",
    "input_data_behind",
    "keep_result",
    "keep_upload",
    "kept",
    "key",
    "load",
    "open_entry",
    "open_saved",
    "opened",
    "pin",
    "pinned",
    "publish",
    "read_only",
    "redraw",
    "remembered",
    "result",
    "saved_result",
    "saved_results",
    "start",
    "use_dataset",
    "with_session_additions",
]
