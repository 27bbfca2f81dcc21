"""From changing a control on Explore to the finished page, on a large dataset.

    python -m measurements.page_speed DATASET.nc

The times are the server's: the analysis, the sentence, the map and the table. A browser then needs
a moment to draw them.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Selectbox

import dashboard
from data_pipelines import library
from data_pipelines.decisions import DECISIONS
from measurements.recorded import record

REPEATS = 5


def seconds_for(page: AppTest) -> float:
    start = time.perf_counter()
    page.run()
    if page.exception or page.error:
        raise RuntimeError([*page.exception, *(error.value for error in page.error)])
    return time.perf_counter() - start


def main(dataset: Path) -> None:
    library.datasets_folder().mkdir(parents=True)
    shutil.copy(dataset, library.datasets_folder())
    page = AppTest.from_file(Path(dashboard.__file__).with_name("app.py"), default_timeout=60)
    page.switch_page("views/explore/explore.py").run()

    def box(label: str) -> Selectbox:
        return next(box for box in page.selectbox if box.label == label)

    box("Weather data").set_value(library.stored_datasets()[1].identity).run()
    for kind, decision in DECISIONS.items():
        if decision.title not in box("Decision").options:
            continue
        box("Decision").set_value(kind).run()
        computed, recoloured = [], []
        for repeat in range(REPEATS):
            period = next(text for text in page.text_input if text.label == "Second period")
            period.set_value(f"2000-{2018 - repeat}")
            computed.append(seconds_for(page))
            if decision.has_action:
                box("Colour shows").set_value(("impact", "regret")[repeat % 2])
            recoloured.append(seconds_for(page))
        period = next(text for text in page.text_input if text.label == "Second period")
        period.set_value("2000-2019")
        period_taken, colour_taken = (f"{statistics.median(t):.1f}" for t in (computed, recoloured))
        record(
            "explore", {"Decision": f"`{kind}`", "Period": period_taken, "Colours": colour_taken}
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["HDIV_HOME"] = home
        main(Path(sys.argv[1]))
