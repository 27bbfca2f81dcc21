"""An analysis from Python: ``run``, and the ``Analysis`` that it returns."""

import tempfile
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import geopandas as gpd
import pandas as pd
import xarray as xr

from data_pipelines.analysis.by_region import with_regions
from data_pipelines.analysis.stations import analyse
from data_pipelines.decisions.base import InputData
from data_pipelines.errors import UserError, did_you_mean
from data_pipelines.library import load_weather
from data_pipelines.request import resolve
from data_pipelines.results import exports, netcdf
from data_pipelines.results.result import Result
from data_pipelines.spec.spec import read_toml

if TYPE_CHECKING:
    from matplotlib.axes import Axes

File = str | PathLike[str]


def run(
    spec: File | Mapping[str, Any] | None = None,
    data: File | pd.DataFrame | xr.Dataset | None = None,
    region: str | None = None,
) -> "Analysis":
    """Compare two climates for one decision, as ``hdiv run`` does.

    Parameters
    ----------
    spec
        The path of a TOML spec, or a mapping with the same settings. Every setting has a default.
    data
        ``"world"`` for the bundled world model; the path of a dataset or of anything that
        ``hdiv ingest`` reads; a DataFrame in the layout of a plain table (``station``, ``year`` or
        ``date``, and variables such as ``temperature``); or an xarray dataset. By default, the
        bundled South Korean stations.
    region
        The name or code of a continent, country or province, in place of the spec's.

    Returns
    -------
    Analysis
        A row for every station, or for every province of the world model.

    Raises
    ------
    UserError
        If the spec or the data cannot be used. The message names the cause.

    References
    ----------
    Zhao, Sinha, He, Perreault, Song and Ermon (2022), Comparing distributions by measuring
    differences that affect decision making, ICLR.

    Examples
    --------
    >>> import data_pipelines
    >>> spec = {"projection": {"warming_level": 3}, "decision": {"kind": "cooling"}}
    >>> kenya = data_pipelines.run(spec, data="world", region="Kenya")
    >>> kenya.to_pandas()["direction"].unique().tolist()
    ['up']
    """
    folder, fields = Path(), spec or {}
    if not isinstance(fields, Mapping):
        folder, fields = Path(fields).parent, read_toml(Path(fields))
    if region:
        fields = {**fields, "region": region}
    if isinstance(data, pd.DataFrame | xr.Dataset):
        resolved, input_data = resolve(fields, _dataset(data), folder=folder)
    else:
        resolved, input_data = resolve(fields, None if data is None else Path(data), folder=folder)
    return Analysis(analyse(input_data, resolved), input_data)


def _dataset(data: pd.DataFrame | xr.Dataset) -> xr.Dataset:
    """Ingest in-memory data through a temporary file, for the usual readers and checks."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(data, pd.DataFrame):
            path = Path(folder, "DataFrame.csv")
            data.to_csv(path, index=any(data.index.names))
        else:
            path = Path(folder, "Dataset.nc")
            data.drop_encoding().to_netcdf(path, engine="h5netcdf")
        return load_weather(path)


class Analysis:
    """What ``run`` found. It is not made directly.

    The columns are those of ``hdiv run``, and ``docs/reference.md`` defines them.

    Examples
    --------
    >>> import data_pipelines
    >>> korea = data_pipelines.run({"scenario": {"warming": 2}, "decision": {"kind": "cooling"}})
    >>> len(korea.to_pandas()), korea.to_xarray().sizes["station"], len(korea.to_geopandas())
    (95, 95, 95)
    >>> korea.regions().query("level == 'country'")["name"].tolist()
    ['South Korea']
    >>> korea.plot("damage").get_title().splitlines()[0]
    'What the new climate costs under the old plan: regret + impact'
    """

    def __init__(self, _result: Result, _input_data: InputData) -> None:
        self._result, self._input_data = _result, _input_data

    @cached_property
    def _with_regions(self) -> Result:
        return with_regions(self._input_data, self._result)

    def to_pandas(self) -> pd.DataFrame:
        """The table of stations.

        Returns
        -------
        pandas.DataFrame
            Indexed by station. Its ``attrs`` have the spec, the unit and the sources.
        """
        table = self._result.table.copy()
        table.attrs = exports.provenance(self._result)
        return table

    def to_xarray(self) -> xr.Dataset:
        """The table of stations, with each column's meaning in its attributes.

        Returns
        -------
        xarray.Dataset
            Over the dimension ``station``, as in the root group of a ``.nc`` result.
        """
        return netcdf.station_arrays(self._result)

    def to_geopandas(self) -> gpd.GeoDataFrame:
        """The table of stations with their places.

        Returns
        -------
        geopandas.GeoDataFrame
            Indexed by station, in degrees. Stations are points, and provinces are areas.
        """
        return exports.located(self._result).set_index("station")

    def regions(self) -> pd.DataFrame:
        """The figures of every province, country and continent that has a station.

        Returns
        -------
        pandas.DataFrame
            Indexed by the region's code, with the decision's usual weighting.
        """
        regions = self._with_regions.regions
        assert regions is not None
        return regions[regions["weighting"] == self._result.default_weighting].set_index("code")

    def save(self, path: File) -> None:
        """Write the result, as ``hdiv run -o`` does.

        Parameters
        ----------
        path
            Its ending picks the format: .csv, .nc, .xlsx, .geojson or .gpkg.
        """
        netcdf.save_result(self._with_regions, Path(path))

    def plot(self, column: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw the map. Findings graded low or none are grey, and so are places without numbers.

        Parameters
        ----------
        column
            The column of numbers that the colour shows. By default ``regret``, or
            ``h_divergence`` where nothing is chosen.
        ax
            The axes to draw on. By default, those of a new figure.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from data_pipelines.results.plot import draw_map  # loads matplotlib

        numbers = self._result.table.select_dtypes("number").columns
        column = column or ("regret" if self._result.spec.decision.has_action else "h_divergence")
        if column not in numbers:
            raise UserError(
                f"There is no column of numbers '{column}'.{did_you_mean(column, numbers)}"
            )
        return draw_map(self._result, column, ax)

    def __repr__(self) -> str:
        result = self._result
        counts = f"{len(result.tested):,} of {len(result.table):,} places have numbers"
        return f"<Analysis: {result.about['title']}; {counts}, {len(result.changed):,} changed>"
