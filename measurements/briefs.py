"""Whether every country's brief builds in two pages, and what ``hdiv brief Kenya`` costs.

    python -m measurements.briefs pages FOLDER   # resumes: a country with a file there is skipped
    python -m measurements.briefs speed

``pages`` leaves a PDF for each country and a Word file for every tenth. If LibreOffice has made
those into PDFs in FOLDER/word, their pages are counted too. ``speed`` sets the command's processor
time against that of importing NumPy, pandas and xarray.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pypdf

from dashboard.reports.brief import compose_brief
from dashboard.reports.formats import FORMATS
from data_pipelines.analysis.assessment.area import find_area
from data_pipelines.analysis.assessment.whole import assess
from data_pipelines.climate.projection import Projection
from data_pipelines.places.catalogue import known_regions

RUNS = 3


def pages(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    countries = known_regions("country").index
    for number, code in enumerate(countries):
        if (folder / f"{code}.pdf").exists():
            continue
        try:
            brief = compose_brief(assess(find_area(code), Projection()))
            for ending in (".docx", ".pdf") if number % 10 == 0 else (".pdf",):
                (folder / f"{code}{ending}").write_bytes(FORMATS[ending].render(brief).content)
        except Exception as error:  # one failure must not hide the others
            print(f"{code} FAILED: {error!r}", flush=True)
        else:
            print(f"{code}: {brief.lead}", flush=True)
    for kind, within in ("PDF", folder), ("Word", folder / "word"):
        counts = Counter(len(pypdf.PdfReader(path).pages) for path in within.glob("*.pdf"))
        print(f"{kind}, of {len(countries)} countries, by number of pages: {dict(counts)}")


def processor_time(*arguments: str | Path) -> float:
    before = os.times()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    used = after.children_user + after.children_system
    return used - before.children_user - before.children_system


def speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = "-m", "dashboard", "brief", "Kenya", "-o", Path(folder, "kenya.pdf")
        runs = [
            (processor_time(*command), processor_time("-c", "import numpy, pandas, xarray"))
            for _ in range(RUNS)
        ]
    brief, imports = map(statistics.median, zip(*runs, strict=True))
    print(f"Brief {brief:.2f} s, imports {imports:.2f} s: {brief / imports:.1f} times as long")


if __name__ == "__main__":
    pages(Path(sys.argv[2])) if sys.argv[1] == "pages" else speed()
