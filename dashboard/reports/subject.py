"""One result, seen from one region: the numbers that every part of a report draws on."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from dashboard.text import regions as region_words
from dashboard.text import words
from dashboard.text.measures import measures_of
from data_pipelines.analysis.by_region import region_figures, region_table
from data_pipelines.analysis.sensitivity import Sensitivity, sensitivity_of
from data_pipelines.places.boundaries import SELECTION
from data_pipelines.places.catalogue import Region, subregions
from data_pipelines.places.weights import station_weights
from data_pipelines.results.result import Result


@dataclass(frozen=True)
class Terms:
    """The number that a report leads with, and the words for a station's verdict."""

    column: str
    measure: str
    unit: str
    marks: dict[str, str]  # for "changed", "same" and "untested"


@dataclass(frozen=True)
class Subject:
    result: Result
    region: Region
    weighting: str
    distinction: str  # what sets this analysis apart from the report's others of its decision

    @property
    def name(self) -> str:
        title = self.result.spec.decision.title
        return f"{title} ({self.distinction})" if self.distinction else title

    @property
    def scenario(self) -> bool:
        return not self.result.is_observed

    @property
    def has_action(self) -> bool:
        return self.result.spec.decision.has_action

    @property
    def place(self) -> str:
        """The region's name within a sentence."""
        level, name = self.region.level, self.region.name
        if level == "world" or self.region.code == SELECTION:
            return f"the {self.region.code}"
        return words.country_in_sentence(name) if level == "country" else name

    @cached_property
    def terms(self) -> Terms:
        labels = words.STATUS_LABELS
        marks = {"changed": labels["detected"], "same": labels["not_detected"]}
        if self.scenario:
            what = "Best choice" if self.has_action else "Weather"
            marks = {"changed": f"{what} would change", "same": f"{what} would stay"}
        marks["untested"] = "Left out" if self.scenario else "Not tested"
        main = measures_of(self.result)[0]
        unit = self.result.unit if self.has_action else "index, 0 to 2"
        return Terms(main.column, main.label, unit, marks)

    @cached_property
    def local(self) -> Result:
        """The result with this region's stations alone. Their verdicts stay the dataset's."""
        return replace(self.result, table=self.result.table.loc[self.region.stations])

    @property
    def rows(self) -> pd.DataFrame:
        return self.local.table

    @cached_property
    def tested(self) -> pd.DataFrame:
        return self.local.tested

    @cached_property
    def changed(self) -> pd.DataFrame:
        return self.local.changed

    @cached_property
    def figures(self) -> pd.Series:
        return region_figures(self.result, self.region, self.weighting)

    @cached_property
    def weights(self) -> pd.Series:
        return station_weights(self.result, self.region, self.weighting)

    @cached_property
    def parts(self) -> pd.DataFrame:
        """The figures of the countries or provinces in the region that have a station."""
        found = subregions(self.result, self.region)
        return region_table(self.result, found, self.weighting) if found else pd.DataFrame()

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        return sensitivity_of(self.result, self.region.stations, self.weights)

    def verdict(self, figures: pd.Series) -> str:
        """A region's status in words."""
        if figures["status"] == "scenario":
            return self.terms.marks["changed" if figures["changed"] else "same"]
        return region_words.STATUS_LABELS[figures["status"]]
