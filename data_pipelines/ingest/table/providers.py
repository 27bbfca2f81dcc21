"""What weather services call their columns, and their units, flags and codes.

A provider is only facts. The one table reader applies them. Headers are written here without
case, accents, spaces, punctuation and brackets, as regular expressions.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from data_pipelines.sources import Source

#: A value is ``bad``, a ``forecast``, ``pending`` until a later reading, or such a later ``total``.
Flag = Literal["bad", "forecast", "pending", "total"]


@dataclass(frozen=True)
class Provider:
    """One service's tables. Headers that are not in ``columns`` have their usual meanings."""

    source: Source
    #: A table is the provider's if it has all the headers of one of these sets.
    signs: tuple[str, ...]
    #: Header: our name, then the unit unless the file states another. The first of a name wins.
    columns: Mapping[str, str]
    #: Its codes for missing, in place of the usual ones.
    missing: tuple[float, ...] = ()
    #: The number that stands for a trace of rain or sunshine.
    trace: float | None = None
    #: Characters that may follow a number. Words may then follow a row, too.
    marks: str = ""
    #: The header of a column's flags, with {} for the column's own, and what the flags mean.
    flag_header: str = ""
    flags: Mapping[str, Flag] = field(default_factory=dict)
    #: The header that counts the days which a reading covers.
    span_header: str = ""
    #: Headers that mean something else in rows of months or years.
    daily_only: str = ""
    #: Header: what the user should know about it.
    cautions: Mapping[str, str] = field(default_factory=dict)
    #: A line above the table that gives the unit of the header {}.
    legend: str = ""
    #: Patterns for the lines above the table, with groups named after a station's details.
    preamble: tuple[str, ...] = ()
    #: Whether rows belong to stations, to ``points`` of a grid, or to ``regions``.
    places: Literal["stations", "points", "regions"] = "stations"
    #: Whether a year is labelled with one of its months.
    years_as_months: bool = False


_POWER = Provider(
    Source("POWER", "NASA Langley Research Center", url="https://power.larc.nasa.gov"),
    ("prectotcorr", "prectotcorrsum", "rh2m", "ws10m", "ws2m", "t2mdew", "t2m year", "t2mmax year",
     "t2mmin year", "imergprectot", "allskysfcswdwn"),
    {
        "hr": "hour",
        "t2m": "temperature °C",
        "t2mmax": "temperature_max °C",
        "t2mmin": "temperature_min °C",
        "t2mdew": "dew_point °C",
        "rh2m": "humidity %",
        "ws10m": "wind_speed m/s",
        "ws2m": "wind_speed m/s",
        "prectot(corr)?": "precipitation mm/day",
        "prectot(corr)?sum": "precipitation mm",
        "imergprectot": "precipitation mm/day",
    },
    missing=(-999, -99),
    daily_only="t2mmax|t2mmin",
    cautions={"ws2m": "is the wind at 2 m, which is weaker than at the usual 10 m"},
    legend=r"^{}\s.*\(([^()]+)\)\W*$",
    preamble=(r"region = (?P<elevation>-?[\d.]+) meters",),
    places="points",
)  # fmt: skip

_OPEN_METEO = Provider(
    Source("Open-Meteo", terms="CC BY 4.0", url="https://open-meteo.com"),
    ("time temperature2m", "temperature2mmean", "temperature2mmax", "temperature2mmin",
     "time precipitationsum", "time rainsum", "time windspeed10m", "windspeed10mmean",
     "time relativehumidity2m", "relativehumidity2mmean", "locationid time"),
    {
        "locationid": "station",
        "temperature2m(mean)?": "temperature",
        "temperature2mmax": "temperature_max",
        "temperature2mmin": "temperature_min",
        "dewpoint2m(mean)?": "dew_point",
        "relativehumidity2m(mean)?": "humidity",
        "windspeed10m(mean)?": "wind_speed km/h",
        "precipitation(sum)?": "precipitation",
        "rain(sum)?": "precipitation",
        "sunshineduration": "sunshine_hours seconds",
    },
    cautions={"rain(sum)?": "is rain alone, without snow"},
    places="points",
)  # fmt: skip

_METEOSTAT = Provider(
    Source("Meteostat", url="https://meteostat.net"),
    ("wspd wpgt", "tavg prcp wspd pres", "prcp wspd tsun", "tavg prcp pres tsun", "rhum coco",
     "dwpt rhum wspd", "tempsource", "wspdsource"),
    {"dwpt": "dew_point", "wspd": "wind_speed km/h", "tsun": "sunshine_hours minutes"},
    flag_header="{}source",
    flags={r"((dwd_mosmix|metno_forecast) ?)+": "forecast"},
)  # fmt: skip

_WORLD_BANK = Provider(
    Source("Climate Change Knowledge Portal", "World Bank"),
    ("statistics year country", "code name months", "code name years"),
    {"statistics": "month", "code": "station"},
    places="regions",
    years_as_months=True,
)

_ECAD = Provider(
    Source(
        "European Climate Assessment & Dataset",
        "Klein Tank and others, 2002",
        "For non-commercial research and education",
        "https://www.ecad.eu",
    ),
    ("souid date", "staid staname", "staid souname"),
    {
        "staid": "station",
        "staname": "name",
        "cn": "country",
        "hght|hgth": "elevation m",
        "tg": "temperature 0.1 °C",
        "tx": "temperature_max 0.1 °C",
        "tn": "temperature_min 0.1 °C",
        "hu": "humidity %",
        "fg": "wind_speed 0.1 m/s",
        "rr": "precipitation 0.1 mm",
        "ss": "sunshine_hours 0.1 hours",
        "dd": "ignore",
    },
    missing=(-9999, -999),
    flag_header="q{}",
    flags={"1|9": "bad"},
    preamble=(r"\(STAID: *(?P<station>\d+)\)", r"series of station (?P<name>[^,\t\n]+)"),
)

_DWD = Provider(
    Source("Climate Data Center", "Deutscher Wetterdienst", "CC BY 4.0", "https://opendata.dwd.de"),
    ("stationsid messdatum", "stationsid messdatumbeginn", "stationsid geogrbreite"),
    {
        "messdatum(beginn)?": "date",
        "stationsname": "name",
        "geogrbreite": "lat",
        "geogrlaenge": "lon",
        "stationshoehe": "elevation m",
        "tmk|(mo|ja)tt|tt(tu|10|std|ter)?": "temperature °C",
        "txk|(mo|ja)tx|tx10": "temperature_max °C",
        "tnk|(mo|ja)tn|tn10": "temperature_min °C",
        "td(10|std)?": "dew_point °C",
        "upm|rf(tu|10|std|ter)": "humidity %",
        # Monthly and yearly wind is in Beaufort, whose mean is not that of the speed.
        "fm|f|ff(10)?": "wind_speed m/s",
        "rsk?|(mo|ja)rr|r1|rws10": "precipitation mm",
        "sdk|(mo|ja)sds|sd10": "sunshine_hours hours",
        "sdso": "sunshine_hours minutes",
        "dd": "ignore",
    },
    missing=(-999, -9999),
)

_KNMI = Provider(
    Source("Station observations", "KNMI", url="https://www.knmi.nl"),
    ("stn yyyymmdd",),
    {
        "tg|t": "temperature 0.1 °C",
        "tx": "temperature_max 0.1 °C",
        "tn": "temperature_min 0.1 °C",
        "td": "dew_point 0.1 °C",
        "ug|u": "humidity %",
        "fg|fh": "wind_speed 0.1 m/s",
        "ff": "wind_speed 0.1 m/s",
        "rh|rd": "precipitation 0.1 mm",
        "sq": "sunshine_hours 0.1 hours",
        "hh?": "hour",
        "dd": "ignore",
    },
    missing=(-9999,),
    trace=-1,
)

_MET_OFFICE = Provider(
    Source("Historic station data", "Met Office", "Open Government Licence"),
    ("yyyy mm af",),
    {
        "tmax": "temperature_max °C",
        "tmin": "temperature_min °C",
        "af": "frost_days days",
        "rain": "precipitation mm",
        "sun": "sunshine_hours hours",
    },
    marks="*#$",
    preamble=(r"\A(?!Location)(?P<name>[^\t\n]+)", r"(?P<elevation>-?\d+) ?m(?:etres)? amsl"),
)

_CANADA = Provider(
    Source("Historical climate data", "Environment and Climate Change Canada"),
    ("climateid", "climateidentifier", "idclimatologique", "totalprecipflag", "meantempflag",
     "windspdflag", "preciptotindicateur"),
    {
        "climateid(entifier)?|idclimatologique": "station",
        "stationname|nomdelastation": "name",
        "datetime|dateheure|localdate": "date",
        "y": "lat",
        "x": "lon",
        "(mean)?temp(erature)?|tempmoy": "temperature °C",
        "(mean)?maxtemp|tempmax(moy)?": "temperature_max °C",
        "(mean)?mintemp|tempmin(moy)?": "temperature_min °C",
        # The web service has a month's extremes under these names.
        "maxtemperature": "temperature_max °C",
        "mintemperature": "temperature_min °C",
        "dewpointtemp|pointderosee": "dew_point °C",
        "relhum|humrel|relativehumidity": "humidity %",
        "windsp(ee)?d|vitduvent": "wind_speed km/h",
        "totalprecip(itation)?|preciptot|precipamount|hauteurdeprecip": "precipitation mm",
        "totalrain|pluietot": "precipitation mm",
    },
    flag_header="{}(flag|indicateur)",
    flags={r"[MI^]": "bad", "[CL]": "pending", "[AF]": "total"},
    daily_only="maxtemperature|mintemperature",
    cautions={"totalrain|pluietot": "is rain alone, without snow"},
)  # fmt: skip

_AUSTRALIA = Provider(
    Source("Climate Data Online", "Australian Bureau of Meteorology"),
    ("productcode stationnumber", "bureauofmeteorologystationnumber"),
    {
        "(bureauofmeteorology)?stationnumber": "station",
        "rainfallamount|monthlyprecipitationtotal": "precipitation mm",
        "(mean)?maximumtemperature": "temperature_max °C",
        "(mean)?minimumtemperature": "temperature_min °C",
    },
    span_header="periodoverwhich.*|daysofaccumulation.*",
)
#: What the Bureau's product codes stand for, where the months are across the columns.
PRODUCTS = {
    "IDCJAC0001": "Precipitation (mm)",
    "IDCJAC0002": "Maximum temperature (°C)",
    "IDCJAC0004": "Minimum temperature (°C)",
}

_INMET = Provider(
    Source("BDMEP", "Instituto Nacional de Meteorologia, Brazil", url="https://bdmep.inmet.gov.br"),
    ("datamedicao", "data horautc", "data precipitacaototalhorario"),
    {
        "data(medicao)?": "date",
        "hora(medicao|utc)?": "hour",
        "temperatura(media|doarbulboseco).*": "temperature °C",
        "temperaturamaxima(diaria|mediamensal|nahoraant)": "temperature_max °C",
        "temperaturaminima(diaria|mediamensal|nahoraant)": "temperature_min °C",
        "temperaturadopontodeorvalho.*": "dew_point °C",
        "umidaderelativadoar(media.*|horaria)": "humidity %",
        "ventovelocidade(media.*|horaria)": "wind_speed m/s",
        # Its accents may be garbled.
        "precipita.*total.*": "precipitation mm",
        "insolacaototal.*": "sunshine_hours hours",
    },
    missing=(-9999,),
)

PROVIDERS = (
    _OPEN_METEO, _POWER, _METEOSTAT, _WORLD_BANK, _ECAD, _DWD, _KNMI, _MET_OFFICE, _CANADA,
    _AUSTRALIA, _INMET,
)  # fmt: skip
#: The facts of a table that is nobody's but the user's.
NO_PROVIDER = Provider(Source(""), (), {})
