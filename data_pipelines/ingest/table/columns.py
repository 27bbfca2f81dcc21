"""What each column of a table is taken for, given its neighbours and its provider."""

import re
from dataclasses import replace

from data_pipelines.files.sheets import Sheet
from data_pipelines.ingest.options import Options
from data_pipelines.ingest.table import headers, preamble
from data_pipelines.ingest.table.headers import IGNORE, TIME, WEATHER, Column, bare
from data_pipelines.ingest.table.providers import NO_PROVIDER, PROVIDERS, Provider
from data_pipelines.ingest.units import UNITS
from data_pipelines.weather.variables import VARIABLES

# Beside another column of the same meaning, these give way.
_SECOND_CHOICES = {"time", "id", "location", "locationid", "city", "period", "iso2", "dd", "mm"}
_DATE = r"\d[/-]\w|\d\.\d+\.|\d [^\W\d]{3}|[^\W\d]{3}[ -]\d"


def provider_of(header: list[str]) -> Provider:
    """The provider whose table has these headers."""
    present = set(map(bare, header))
    signed = (p for p in PROVIDERS if any(present.issuperset(sign.split()) for sign in p.signs))
    return next(signed, NO_PROVIDER)


def meanings(header: list[str], options: Options, provider: Provider) -> list[Column]:
    """What the headers mean: to the user, else to the provider, else usually."""
    columns = [headers.interpret(cell, options) for cell in header]
    keys = list(map(bare, header))
    mapped = {at for at, cell in enumerate(header) if headers.said_about(cell, options.columns)}
    settled = set(mapped)
    taken = {columns[at].name for at in mapped}
    for pattern, meaning in provider.columns.items():
        name, _, unit = meaning.partition(" ")
        for at in (at for at, key in enumerate(keys) if re.fullmatch(pattern, key)):
            is_free = at not in settled and name != IGNORE and name not in taken
            if is_free or (columns[at].name == name and at in mapped):
                columns[at] = headers.in_own_unit(header[at], name, unit or None)
                taken.add(name)
            elif at not in settled:
                columns[at] = Column(header[at])
            settled.add(at)
    for at, column in enumerate(columns):
        if at not in settled and column.name in taken - {columns[at].name for at in mapped}:
            columns[at] = Column(column.header)
    return _without_namesakes(columns, mapped)


def _without_namesakes(columns: list[Column], mapped: set[int]) -> list[Column]:
    """Resolve two columns with the same meaning, where a convention decides."""
    for at, column in reversed(list(enumerate(columns))):
        names, key = [other.name for other in columns], bare(column.header)
        is_twin = column.name is not None and names.count(column.name) > 1
        if at in mapped:
            continue
        if key == "time" and "hour" not in names and (is_twin or {"year", "day"} <= set(names)):
            columns[at] = replace(column, name="hour")
        elif is_twin and key in ("station", "country", "countryname") and "name" not in names:
            # Beside a station's id, "Station" holds names. So does "Country" beside its code.
            if key == "station" or not {"station", "province"} & set(names):
                columns[at] = replace(column, name="name")
            else:
                columns[at] = Column(column.header)
        elif is_twin and (key in _SECOND_CHOICES or column.name in ("province", "hour")):
            columns[at] = Column(column.header)
    return columns


def join_second_header(sheet: Sheet) -> None:
    """Make one header of two rows, such as "Temperature" above "Max" and "Min"."""
    below = [str(cell).strip() for cell in sheet.cells.iloc[0]] if len(sheet.cells) else []
    if not any(re.match(r"(?i)(max|min)", cell) for cell in below):
        return
    if any(re.match(r"[-+]?\d", cell) for cell in below):
        return
    header, above = [], ""
    for upper, lower in zip(sheet.header, below, strict=True):
        above = upper or above
        label, bracket, unit = above.partition("(")
        header.append(f"{label.strip()} {lower} {bracket}{unit}".strip() if lower else upper)
    sheet.header, sheet.cells = header, sheet.cells.iloc[1:]


def columns_of(sheet: Sheet, options: Options, provider: Provider) -> list[Column]:
    """What each column holds, and in which unit. A row of units below the header is removed."""
    columns = meanings(sheet.header, options, provider)
    if len(sheet.cells):
        below = [str(cell).strip(" ()[]") for cell in sheet.cells.iloc[0]]
        below = ["" if cell.lower() in ("-", "--", "—", "na", "n/a") else cell for cell in below]
        if sheet.delimiter == " ":  # Columns of time have no units, so the row starts further on.
            filled = list(filter(None, below))
            below = ([""] * (sheet.width - len(filled)) + filled + below)[: len(below)]
        pairs = list(zip(columns, below, strict=True))
        dated = any(c.name in TIME and any(map(str.isdigit, text)) for c, text in pairs)
        stated = [headers.with_unit(column, text) for column, text in pairs]
        is_unit = (headers.with_unit(Column("", c.name), t).unit for c, t in pairs if t != "1")
        if not dated and any(is_unit):
            columns, sheet.cells = stated, sheet.cells.iloc[1:]
    columns = _among_extremes(columns, sheet, options)
    is_alone = sum(column.name in WEATHER for column in columns) == 1
    columns = [_with_unit_above(column, sheet, provider, is_alone) for column in columns]
    return [headers.with_stated_unit(column, options) for column in columns]


def _among_extremes(columns: list[Column], sheet: Sheet, options: Options) -> list[Column]:
    """Beside the ETCCDI's indices, CDD is the dry spell. A "Hottest day" of dates is not used."""
    extremes = {name for name, variable in VARIABLES.items() if variable.kind == "extreme"}
    has_extremes, columns = any(column.name in extremes for column in columns), list(columns)
    for at, column in enumerate(columns):
        if not has_extremes or headers.said_about(column.header, options.columns):
            continue
        if bare(column.header) in ("cdd", "cdddays"):
            columns[at] = Column(column.header, "longest_dry_spell")
        elif column.name in extremes and sheet.distinct(at)[0].str.contains(_DATE).any():
            columns[at] = Column(column.header)
    return columns


def _with_unit_above(column: Column, sheet: Sheet, provider: Provider, is_alone: bool) -> Column:
    if column.name not in WEATHER or column.odd_unit:
        return column
    if provider.legend:
        legend = provider.legend.format(re.escape(column.header))
        for found in filter(None, (re.match(legend, " ".join(line)) for line in sheet.above)):
            # A sum can be described with the unit of the rate that was summed.
            is_sum = column.unit and not UNITS[str(column.name)][column.unit].per_day
            return headers.with_unit(column, found[1].removesuffix("/day" * bool(is_sum)))
    if column.unit:
        return column
    unit = preamble.stated_unit(sheet.above, str(column.name), is_only_variable=is_alone)
    return replace(column, unit=unit)


def positions_of(columns: list[Column]) -> dict[str, int]:
    """The first position of each of our names."""
    return {c.name: at for at, c in reversed(list(enumerate(columns))) if c.name}
