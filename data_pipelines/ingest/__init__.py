"""Weather files of any supported format to a checked dataset."""

from data_pipelines.errors import Question
from data_pipelines.ingest.completeness import COMPLETENESS_RULES
from data_pipelines.ingest.export import yearly_table
from data_pipelines.ingest.options import DATE_ORDERS, DECIMAL_MARKS, UNIT_SYSTEMS
from data_pipelines.ingest.pipeline import ingest
from data_pipelines.ingest.previews import Preview, preview, previews
from data_pipelines.ingest.table.headers import COLUMN_NAMES, IGNORE, Column
from data_pipelines.ingest.units import UNITS_ON_OFFER
from data_pipelines.weather.dataset import log_of

__all__ = [
    "COLUMN_NAMES",
    "COMPLETENESS_RULES",
    "DATE_ORDERS",
    "DECIMAL_MARKS",
    "IGNORE",
    "UNITS_ON_OFFER",
    "UNIT_SYSTEMS",
    "Column",
    "Preview",
    "Question",
    "ingest",
    "log_of",
    "preview",
    "previews",
    "yearly_table",
]
