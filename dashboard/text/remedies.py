"""What to do about an error or an entry of the log, in the command's words and in a page's."""

from collections.abc import Iterable, Mapping

from data_pipelines.errors import Remedy

#: Sentences by setting. {subject} is what the setting is about, and {values} are its choices.
COMMAND = {
    "decimal": "Say which with --decimal point or comma.",
    "date_order": "Say which with --date-order day-first or --date-order month-first.",
    "encoding": "If letters look wrong, name the right encoding with --encoding.",
    "units": "State the unit with --unit '{subject}=UNIT', where UNIT is {values}.",
    "unit_system": "Use --units {subject} for {values}.",
    "columns": "Say what it holds with --column '{subject}=NAME', where NAME is {values}.",
    "header_row": "If the header is in another row, give it with --header-row.",
    "ignore": "To leave it out, add --column '{subject}=ignore'.",
    "points": "Give the points to take from it with --stations, a table of station, lat and lon.",
    "stations": "If it is a list of stations, give it with --stations, beside the weather.",
    "blank_rain_is_dry": "If that means dry, add --blank-rain-is-dry.",
    "all_stations": "To include short records, add --all-stations.",
    "country": "Choose with --country.",
    "test_columns": "Or name the columns to test with --column.",
    "against": "Give a second table, or name the columns of the second side with --against.",
    "drop_missing": "Or leave those rows out with --drop-missing.",
    "question": "Add --question {values}.",
    "scaling": "Say how in the spec: under [scaling], write {subject} = {{ percent = -5 }} or "
    '{{ units = 2 }} for each degree of warming, or "held".',
    "inputs": "Name the folder that holds it with --inputs.",
}
#: A setting that no page has is left out.
PAGE = {
    "decimal": "Say which in the box “One and a half is”.",
    "date_order": "Say which in the box “01/02/2020 is”.",
    "encoding": "If letters look wrong, set “Letters with accents are”.",
    "units": "Choose the unit of '{subject}' under “What each column holds”: {values}.",
    "unit_system": "If it is in {values}, say so in the box “A NOAA export is in”.",
    "columns": "Say so under “What each column holds”.",
    "ignore": "To leave '{subject}' out, set it to Ignore under “What each column holds”.",
    "header_row": "If the header is in another row, set “The header is in row”.",
    "points": "Upload the points to take from it under “Station positions”.",
    "stations": "If it is a list of stations, upload it under “Station positions”.",
    "blank_rain_is_dry": "If that means dry, turn on “Empty daily rain means none fell”.",
    "all_stations": "To include short records, turn on “Also stations with short records”.",
    "country": "Choose under “Countries”.",
    "test_columns": "Or choose the columns to test under “Columns”.",
    "against": "Give a second table, or choose columns under “The other side”.",
    "scaling": "Say how in the sidebar, under “With each degree of warming”.",
    "drop_missing": "Or turn on “Leave out rows with a missing value”.",
}


def for_command(cause: str, remedies: Iterable[Remedy]) -> str:
    """The cause, and the options that mend it."""
    return _worded(cause, remedies, COMMAND)


def for_page(cause: str, remedies: Iterable[Remedy]) -> str:
    """The cause, and the controls that mend it."""
    return _worded(cause, remedies, PAGE)


def _worded(cause: str, remedies: Iterable[Remedy], sentences: Mapping[str, str]) -> str:
    advice = [
        sentences[remedy.setting].format(subject=remedy.subject, values=_either(remedy.values))
        for remedy in remedies
        if remedy.setting in sentences
    ]
    return " ".join([cause.removesuffix(".") + ".", *advice]) if advice else cause


def _either(values: tuple[str, ...]) -> str:
    return " or ".join(filter(None, [", ".join(values[:-1]), *values[-1:]]))
