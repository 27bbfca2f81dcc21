"""Which regions there are, how they are found, and which stations they have."""

import pytest

from data_pipelines.errors import UserError
from data_pipelines.places.catalogue import LEVELS, known_regions, regions_of, subregions
from data_pipelines.places.search import find_region

TOKYO, SEOUL, ATLANTA = (35.69, 139.75), (37.57, 126.97), (33.64, -84.43)


@pytest.fixture
def result(analysed):
    return analysed([TOKYO, SEOUL, ATLANTA])[1]


def test_names_aliases_and_codes(result):
    expected = {
        "JPN": ["Japan", " jAPAN ", "jp", "JPN", "jpn"],
        "CIV": ["cote d'ivoire", "CÔTE D’IVOIRE", "Ivory Coast"],
        "TUR": ["Turkey", "turkiye", "TÜRKİYE"],
        "USA": ["U.S.A.", "the United States", "us"],
        "LCA": ["St. Lucia"],
        "NAM": ["NA"],
        "world": ["World", "WORLD"],
        "south-america": ["south america"],
        "JP-01": ["Hokkaido", "hokkaidō", "jp-01"],
        "KOR": ["Korea", "Republic of Korea"],  # of the two, only one has a station
        "GEO": ["Georgia"],
        "US-GA": ["Georgia, United States", "US-GA"],
    }
    for code, texts in expected.items():
        assert [find_region(result, text).code for text in texts] == [code] * len(texts)


def test_every_code_is_unique_and_finds_its_region(result):
    codes = [code for level in LEVELS[:-1] for code in known_regions(level).index]
    assert len(set(codes)) == len(codes)
    for code in [*codes[:258], *codes[258::25]]:
        assert find_region(result, code).code == code


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Japn", "Did you mean 'Japan'"),
        ("Seul", "'Seoul, South Korea'"),
        ("Congo", r"several regions.*\(COD\).*\(COG\)"),
        ("qqqq", "ISO code"),
        ("***", "no region"),
        (" ", "Name a region"),
    ],
)
def test_unknown_and_ambiguous_names(result, text, said):
    with pytest.raises(UserError, match=said):
        find_region(result, text)


def test_a_known_region_without_stations_is_empty(result):
    nigeria = find_region(result, "Nigeria")
    assert nigeria.stations.empty
    assert nigeria not in regions_of(result, "country")
    assert nigeria in regions_of(result, "country", empty=True)


def test_subregions(result):
    def inside(name, **options):
        return [part.name for part in subregions(result, find_region(result, name), **options)]

    assert inside("World") == ["Japan", "South Korea", "United States"]
    assert inside("Asia") == ["Japan", "South Korea"]
    assert inside("Japan") == ["Tokyo"]
    assert len(inside("Japan", empty=True)) == 47
    assert inside("Tokyo") == []


def test_coasts_islands_and_the_date_line(analysed):
    places = {
        (37.48, 130.90): "North Gyeongsang",  # Ulleungdo
        (33.0, 126.3): "Jeju",  # at sea
        (27.09, 142.19): "Tokyo",  # Chichijima
        (52.72, 174.11): "Alaska",  # Shemya, west of the line
        (64.38, -173.24): "Chukchi Autonomous Okrug",  # Provideniya, east of it
        (64.38, 186.76): "Chukchi Autonomous Okrug",  # the same, counted to 360
        (62.6, -179.9): "Chukchi Autonomous Okrug",  # at sea, with the nearest land across it
        (0.0, -30.0): None,
    }
    _, result = analysed(list(places))
    found = {s: region.name for region in regions_of(result, "province") for s in region.stations}
    assert [found.get(station) for station in result.table.index] == list(places.values())
    assert len(find_region(result, "World").stations) == len(places)
