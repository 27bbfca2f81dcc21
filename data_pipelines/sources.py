"""Who to credit. Datasets and models carry their sources, and pass them on to results."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Source:
    """One provider's product. ``terms`` is its licence, or the notice that it asks for."""

    title: str
    provider: str = ""
    terms: str = ""
    url: str = ""

    def __str__(self) -> str:
        credit = f"{self.title} ({self.provider})" if self.provider else self.title
        return f"{credit}. {self.terms}" if self.terms else credit


def encode_sources(sources: Iterable[Source]) -> str:
    """Sources as JSON for a NetCDF attribute, each once."""
    return json.dumps([asdict(source) for source in dict.fromkeys(sources)], ensure_ascii=False)


def decode_sources(text: str) -> list[Source]:
    """The sources that ``encode_sources`` wrote."""
    return [Source(**{name: str(v) for name, v in fields.items()}) for fields in json.loads(text)]
