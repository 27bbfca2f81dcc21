"""One result, seen from one region: the numbers that every part of a report draws on."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import xarray as xr

from dashboard.text import costs, verdicts, words
from dashboard.text.measures import MEASURES, SIZE_OF_CHANGE, Measure
from data_pipelines.analysis.by_region import region_figures, region_table
from data_pipelines.analysis.sensitivity import Sensitivity, sensitivity_of
from data_pipelines.places.catalogue import Region, subregions
from data_pipelines.places.weights import station_weights
from data_pipelines.results.grades import has_flag, is_sound
from data_pipelines.results.harvests import at_stations
from data_pipelines.results.result import Result

DAMAGE = MEASURES["damage"]
#: The verdicts that say that nothing much happened. Any other without a finding is "unsure".
_SAME = (*verdicts.CALM, "not_detected")
_WITHHELD = ("doubtful", "unsure", "undetectable")


@dataclass(frozen=True)
class Subject:
    result: Result
    region: Region
    weighting: str
    distinction: str  # what sets this analysis apart from the report's others of its decision
    tag: str = ""  # what its sheets and pictures begin with, in a report on several results

    @property
    def name(self) -> str:
        title = self.result.spec.decision.title
        return f"{title} ({self.distinction})" if self.distinction else title

    @property
    def is_observed(self) -> bool:
        return self.result.is_observed

    @property
    def has_action(self) -> bool:
        return self.result.spec.decision.has_action

    @property
    def noun(self) -> str:
        """What a row is: "station" or "province"."""
        return words.place(self.result)

    @property
    def thing(self) -> str:
        """What may have changed."""
        return words.thing(self.result)

    @property
    def place(self) -> str:
        """The region's name within a sentence."""
        level, name = self.region.level, self.region.name
        if level == "world":
            return "the world"
        return words.country_in_sentence(name) if level == "country" else name

    @property
    def is_uniform(self) -> bool:
        """Whether every place has the same numbers by construction, so that none is ranked."""
        return self.result.spec.decision.kind == "drainage" and self.result.is_simulated

    @property
    def of_plan(self) -> Measure:
        """The number that goes with a change of plan."""
        return MEASURES["regret"] if self.has_action else SIZE_OF_CHANGE

    @property
    def measure(self) -> Measure:
        """What is mapped and ranked. On observed years only the change of plan is tested."""
        return DAMAGE if self.has_action and not self.is_observed else self.of_plan

    @property
    def unit(self) -> str:
        return self.result.unit if self.has_action else "index, 0 to 2"

    @cached_property
    def local(self) -> Result:
        return self.result.within(self.region.stations)

    @property
    def rows(self) -> pd.DataFrame:
        return self.local.table

    @cached_property
    def tested(self) -> pd.DataFrame:
        return self.local.tested

    @cached_property
    def changed(self) -> pd.DataFrame:
        """The stations with a change whose grade lets it be stated."""
        return self.local.sound

    @cached_property
    def advised(self) -> pd.DataFrame:
        """Those of the ``changed`` for which the model can tell what to do."""
        return self.changed[~has_flag(self.changed, "no_direction")]

    @cached_property
    def doubts(self) -> pd.DataFrame:
        """The stations whose verdict is withheld, if that leaves the whole question open."""
        kinds = words.statuses(self.tested)
        weak = kinds.isin(_WITHHELD) | (~is_sound(self.tested) & self.is_observed)
        is_open = 2 * weak.sum() > len(weak) or (self.is_observed and "doubtful" in set(kinds))
        is_settled = len(self.changed) or self.verdict == "detected"
        return self.tested[weak & bool(is_open and not is_settled)]

    @cached_property
    def marks(self) -> pd.Series:
        """By station, what it says of the ``measure``: a key of ``mark_labels``."""
        found = verdicts.coloured(self.rows, self.result, self.measure).notna()
        same = verdicts.of(self.rows, self.result, self.measure).isin(_SAME)
        marks = pd.Series("unsure", self.rows.index).mask(same, "same").mask(found, "found")
        return marks.mask(self.rows["regret"].isna(), "untested")

    @property
    def mark_labels(self) -> dict[str, str]:
        found, same = "Change detected", "No change that matters"
        if not self.is_observed:
            found, same = "A loss or a gain" if self.has_action else "A change", "Negligible"
        return {"found": found, "same": same, "unsure": "Not known", "untested": "Left out"}

    @cached_property
    def figures(self) -> pd.Series:
        return region_figures(self.result, self.region, self.weighting)

    @cached_property
    def verdict(self) -> str:
        """On the change of plan in the region as a whole: a key of ``words.STATUS_LABELS``."""
        return costs.verdict(self.figures, self.result, self.of_plan)

    @cached_property
    def damage_verdict(self) -> str:
        """A key of ``verdicts.LABELS``, or "" where a report does not lead with the damage."""
        if self.measure != DAMAGE or self.result.spec.decision.kind == "drainage":  # not money
            return ""
        return costs.verdict(self.figures, self.result, DAMAGE)

    def graded(self, measure: Measure) -> pd.Series:
        """The ``figures``, with the grade and flags that bear on one of them."""
        return verdicts.graded(costs.frame(self.figures), measure).iloc[0]

    def states(self, measure: Measure) -> bool:
        """Whether the grade lets a figure of the region as a whole be quoted."""
        return costs.is_stated(self.figures, measure)

    @cached_property
    def harvests(self) -> xr.Dataset | None:
        """The harvests in the region, if it has any and their grade lets them be stated."""
        if self.result.harvests is None or not self.states(DAMAGE):
            return None
        found = at_stations(self.result.harvests, self.tested.index)
        return found if found.sizes["row"] else None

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
        """None if there are no reruns, or no finding for them to bear on."""
        if len(self.doubts):
            return None
        return sensitivity_of(self.result, self.region.stations, self.weights)
