"""Whether every country's brief builds in two pages.

    python -m measurements.briefs FOLDER   # resumes: a country with a file there is skipped

It leaves a PDF for each country and a Word file for every tenth. If LibreOffice has made those into
PDFs in FOLDER/word, their pages are counted too.
"""

import sys
from collections import Counter
from pathlib import Path

import pypdf

from dashboard.reports.brief import compose_brief
from dashboard.reports.formats import FORMATS
from data_pipelines.analysis.assessment.area import find_area
from data_pipelines.analysis.assessment.whole import assess
from data_pipelines.climate.projection import Projection
from data_pipelines.places.catalogue import known_regions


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


if __name__ == "__main__":
    pages(Path(sys.argv[1]))
