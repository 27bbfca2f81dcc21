"""The spec: everything but the data that decides a result."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
import xarray as xr
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializeAsAny,
    ValidationError,
    field_validator,
    model_validator,
)

from data_pipelines.climate.projection import Projection
from data_pipelines.climate.scaling import Scaling
from data_pipelines.climate.shifts import can_be_scaled
from data_pipelines.climate.what_if import Scenario
from data_pipelines.decisions import DECISIONS
from data_pipelines.decisions.base import Decision, ExposureName
from data_pipelines.errors import UserError, did_you_mean, require_known_version
from data_pipelines.limits import (
    MAX_NAME_LENGTH,
    MAX_OWN_VARIABLES,
    MAX_PERIOD_YEARS,
    MAX_PERMUTATIONS,
    MAX_REGIONS,
    MAX_SPEC_BYTES,
    MB,
    checkpoint,
)
from data_pipelines.weather.periods import format_years, latest_period, parse_years
from data_pipelines.workers import cores
from hdiv_core.periods.comparison import Comparison
from hdiv_core.periods.statistic import Statistic

SPEC_VERSION = 2
#: The first period of a projection, where no dataset suggests one.
BASELINE = "1991-2020"
DEFAULT_DECISION = "crop-shares"
MOST_DISCOUNT_PERCENT = 30.0

_Place = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH)]
_Amount = Annotated[float, Field(ge=0, le=1e13, allow_inf_nan=False)]
_Amounts = Annotated[dict[_Place, _Amount], Field(max_length=MAX_REGIONS)]


class Spec(BaseModel):
    """Build one with ``make_spec``, which explains mistakes in plain words."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: int = Field(SPEC_VERSION, ge=1, le=SPEC_VERSION)
    before: str = "1981-1999"
    #: The years that the second climate is made from. A projection shifts those of ``before``.
    after: str = "2000-2019"
    region: str | None = Field(None, min_length=1, max_length=MAX_NAME_LENGTH)
    min_years: int | None = Field(None, ge=1)
    permutations: int | None = Field(None, ge=1, le=MAX_PERMUTATIONS)
    serial_correlation: Literal["adjust", "ignore"] = "adjust"
    phi: Literal["js", "min"] | float = "js"
    estimator: Literal["exact", "coin-flip"] = "exact"
    exclude_breaks: bool = True
    seed: int = Field(0, ge=0, lt=2**63)
    decision: SerializeAsAny[Decision] = DECISIONS[DEFAULT_DECISION].model_validate({})
    scenario: Scenario | None = None
    projection: Projection | None = None
    #: Amounts by a station's id or a region's name or code, for ``analysis.totals``.
    exposure: dict[ExposureName, _Amounts] | None = None
    #: For ``analysis.waiting``. The default rate is the one in the UK Treasury's Green Book.
    discount_percent: float = Field(3.5, ge=0, le=MOST_DISCOUNT_PERCENT)
    waiting_from: int = Field(2027, ge=2020, le=2080)
    scaling: Scaling | None = Field(None, max_length=MAX_OWN_VARIABLES + 1)

    @field_validator("scaling")
    @classmethod
    def _check_scaling(cls, scaling: Scaling | None) -> Scaling | None:
        for name in scaling or ():
            if not can_be_scaled(name):
                raise ValueError(f"'{name[:40]}' is not a variable of your own, or the dry spell")
        return scaling or None

    @field_validator("before", "after", mode="before")
    @classmethod
    def _read_period(cls, period: Any) -> str:
        text = ",".join(map(str, period)) if isinstance(period, list) else str(period)
        years = parse_years(text)
        if isinstance(period, list) and len(years) == 2 and years[1] > years[0] + 1:
            first, last = years
            raise ValueError(
                f'that list is just two years. Write "{first}-{last}" for the years from one to '
                f'the other, or "{first},{last}" for those two alone'
            )
        if len(years) > MAX_PERIOD_YEARS:
            raise ValueError(f"a period may have {MAX_PERIOD_YEARS} years, not {len(years):,}")
        return format_years(years)

    @field_validator("phi", mode="before")
    @classmethod
    def _read_phi(cls, phi: Any) -> Any:
        if phi in ("js", "min") or (type(phi) in (int, float) and 1 <= phi <= 1000):
            return phi
        raise ValueError('write "js", "min", or a number from 1 to 1000 for a power mean')

    @field_validator("decision", mode="before")
    @classmethod
    def _read_decision(cls, fields: Any) -> Any:
        if isinstance(fields, Decision):
            return fields
        if not isinstance(fields, Mapping) or "kind" not in fields:
            raise ValueError('write [decision] and, on the next line, kind = "crop-shares"')
        kind = str(fields["kind"])
        if kind not in DECISIONS:
            raise UserError(
                f"There is no decision '{kind}'.{did_you_mean(kind, DECISIONS)} "
                f"The decisions are {', '.join(DECISIONS)}."
            )
        return _validate(DECISIONS[kind], fields, f"the decision {kind}")

    @model_validator(mode="after")
    def _check_periods(self) -> Self:
        before, after = parse_years(self.before), parse_years(self.after)
        if not (self.scenario or self.projection) and (shared := set(before) & set(after)):
            raise UserError(f"The periods overlap: both have {format_years(shared)}.")
        shortest = min(len(before), len(after))
        if self.min_years and self.min_years > shortest:
            raise UserError(
                f"min_years asks for {self.min_years} years in each period, but one period is only "
                f"{shortest} years long."
            )
        return self

    @property
    def statistic(self) -> Statistic:
        return Statistic(self.phi, self.estimator)

    @property
    def comparison(self) -> Comparison:
        """The test of two observed periods."""
        return Comparison(
            parse_years(self.before),
            parse_years(self.after),
            self.min_years,
            self.permutations,
            self.serial_correlation,
            self.seed,
            self.phi,
            self.estimator,
            checkpoint,
            cores(),
        )

    def fields(self) -> dict[str, Any]:
        """Every setting, defaults too, so that it means the same if a default changes."""
        fields = self.model_dump(mode="json", exclude_none=True)
        if self.after == self.before and _shifts_first_period(fields):
            del fields["after"]
        return fields

    def to_toml(self) -> str:
        return tomli_w.dumps(self.fields())


def _validate(model: type[BaseModel], fields: Mapping[str, Any], owner: str) -> Any:
    try:
        return model.model_validate(fields)
    except OverflowError:
        raise UserError(f"A number in {owner} is too large.") from None
    except ValidationError as error:
        problems = []
        for found in error.errors():
            name = ".".join(map(str, found["loc"]))
            if name == "after" and fields.get("after") == fields.get("before"):
                continue  # it has been said of the first period
            if found["type"] == "extra_forbidden":
                hint = did_you_mean(name, model.model_fields)
                problems.append(f"'{name}' is not a setting of {owner}.{hint}")
            elif found["type"] == "missing":
                problems.append(f"'{name}' is missing from {owner}.")
            elif found["type"] == "value_error":
                problems.append(f"In '{name}': {found['ctx']['error']}.")
            else:
                expected = found["msg"].replace("Input should", "should", 1)
                problems.append(f"'{name}' {expected}, not {str(found['input'])[:40]!r}.")
        raise UserError(" ".join(problems)) from None


def _shifts_first_period(fields: Mapping[str, Any]) -> bool:
    """Whether a spec without ``after`` takes the years of ``before``."""
    scenario = fields.get("scenario")
    own_years = isinstance(scenario, Mapping) and not scenario.get("dataset")
    return own_years or fields.get("projection") is not None


def _from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """The same spec with the settings that give version 1's numbers."""
    decision = fields.get("decision", {"kind": DEFAULT_DECISION})
    if isinstance(decision, Mapping) and (kind := DECISIONS.get(str(decision.get("kind")))):
        fields["decision"] = kind.version_1 | dict(decision)
    return fields | {"version": SPEC_VERSION}


def make_spec(fields: Mapping[str, Any], dataset: xr.Dataset | None = None) -> Spec:
    """A spec of today's version from the tables of a TOML file, a link or a form.

    A projection without ``before`` starts from the dataset's latest 30 well-covered years.
    """
    fields, version = dict(fields), fields.get("version")
    if isinstance(version, int | float):
        require_known_version("This spec", version, SPEC_VERSION)
    if version in (1, "1"):
        fields = _from_version_1(fields)
    if fields.get("projection") is not None:
        if others := [name for name in ("after", "scenario") if fields.get(name) is not None]:
            raise UserError(
                f"A projection is the second period, so a spec cannot have '{others[0]}' as well. "
                "Remove one of them."
            )
        fields.setdefault("before", BASELINE if dataset is None else latest_period(dataset))
    if fields.get("after") is None and _shifts_first_period(fields):
        fields["after"] = fields.get("before", Spec.model_fields["before"].default)
    return _validate(Spec, fields, "a spec")


def parse_toml(content: bytes | str, name: str = "The spec") -> dict[str, Any]:
    """The fields of a spec, not yet checked."""
    if len(content) > MAX_SPEC_BYTES:
        raise UserError(f"{name} is over {MAX_SPEC_BYTES / MB:g} MB, too large for a spec.")
    try:
        return tomllib.loads(content if isinstance(content, str) else content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UserError(f"{name} is not UTF-8 text. Save it with the encoding UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name} is not valid TOML: {error}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(path.read_bytes(), path.name)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
