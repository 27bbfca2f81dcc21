"""The user's own boundaries."""

import json
import sqlite3
import zipfile
from contextlib import closing

import geopandas as gpd
import pytest
import shapely

from data_pipelines.analysis.by_region import region_figures, with_boundaries, with_regions
from data_pipelines.errors import UserError
from data_pipelines.places import geography
from data_pipelines.places.boundaries import drawn_region, own_regions, read_outlines
from data_pipelines.places.search import find_region
from data_pipelines.places.weights import station_weights
from data_pipelines.results.netcdf import open_result

WEST, EAST = shapely.box(126, 35, 127.6, 38), shapely.box(127.6, 35, 129.6, 38)
BASINS = gpd.GeoDataFrame(
    {"id": [7, 8], "basin": ["서부 <b>", "=Östlich"]}, geometry=[WEST, EAST], crs=4326
)


def write(layer, path, *, without=()):
    if path.suffix != ".zip":
        layer.to_file(path)
        return path
    layer.to_file(path.with_suffix(".shp"))
    with zipfile.ZipFile(path, "w") as archive:
        for ending in {".shp", ".shx", ".dbf", ".prj", ".cpg"} - set(without):
            archive.write(path.with_suffix(ending), f"../folder/Basins{ending.upper()}")
    return path


def test_a_coordinate_system_that_is_not_utf_8_is_damage(tmp_path):
    path = write(BASINS, tmp_path / "own.zip", without=[".prj"])
    system = path.with_suffix(".prj").read_bytes().replace(b"WGS", b"\xe9GS")
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("../folder/Basins.PRJ", system)
    with pytest.raises(UserError, match="damaged"):
        read_outlines(path)


def members(result, *shapes, crs=4326, folder):
    layer = gpd.GeoDataFrame(geometry=list(shapes), crs=crs)
    own = own_regions(result, read_outlines(write(layer, folder / "own.gpkg")))
    return [[int(station) for station in stations] for stations in own["stations"]]


@pytest.mark.parametrize("ending", [".geojson", ".gpkg", ".zip"])
@pytest.mark.parametrize("crs", [4326, 5179])
def test_every_format_in_any_system(analysed, tmp_path, ending, crs):
    input_data, result = analysed([(37.5, 127.0), (36.3, 127.4), (35.9, 128.6), (35.7, 139.7)])
    outlines = read_outlines(write(BASINS.to_crs(crs), tmp_path / f"basins{ending}"))
    assert outlines["name"].tolist() == BASINS["basin"].tolist()
    result = with_regions(input_data, result, own_regions(result, outlines))
    assert result.boundaries["stations"].tolist() == [["000", "001"], ["002"]]
    row = region_figures(result, find_region(result, "서부 <b>"), "equal")
    assert (row["level"], row["status"]) == ("own", "detected")
    assert row["regret"] == pytest.approx(result.table["regret"].iloc[:2].mean())


def test_the_column_of_names_and_the_layer(tmp_path):
    path = write(BASINS.assign(land="Korea"), tmp_path / "basins.gpkg")
    assert read_outlines(path, "id")["name"].tolist() == ["7", "8"]
    assert read_outlines(path, "land").geometry[0].equals(WEST.union(EAST))
    with pytest.raises(UserError, match=r"no column 'basn'\. Did you mean 'basin'"):
        read_outlines(path, "basn")
    BASINS[:1].to_file(path, layer="west")
    assert len(read_outlines(path, layer="west")) == 1
    with pytest.raises(UserError, match=r"which layer.*basins, west"):
        read_outlines(path)


def test_a_zone_weighs_its_stations_alike_from_any_file(analysed, tmp_path):
    _, result = analysed([(35.9, 128.6), (35.2, 129.0), (36.0, 129.4), (37.48, 130.9)])
    zone, weights = gpd.GeoDataFrame(geometry=[shapely.box(127.7, 34.5, 131, 37.7)], crs=4326), []
    for layer, name in ((zone, "a.geojson"), (zone.to_crs(5179), "b.zip")):
        own = own_regions(result, read_outlines(write(layer, tmp_path / name)))
        zoned = with_boundaries(result, own)
        weights.append(station_weights(zoned, find_region(zoned, "own-1"), "area").tolist())
    assert weights[0] == pytest.approx(weights[1], abs=0.005)


def test_the_same_zones_keep_their_verdicts_and_others_do_not(analysed, tmp_path):
    input_data, result = analysed([(37.5, 127.0), (36.3, 127.4), (35.9, 128.6)])

    def with_zones(data, result, layer, name):
        own = own_regions(result, read_outlines(write(layer, tmp_path / name)))
        return with_regions(data, result, own)

    saved = with_zones(input_data, result, BASINS, "a.geojson")
    again = with_zones(None, saved, BASINS[::-1].to_crs(5179), "b.zip")
    moved = with_zones(None, saved, BASINS.set_geometry(BASINS.translate(0.1)), "c.gpkg")
    verdicts = [region_figures(r, find_region(r, "서부 <b>"))["status"] for r in (again, moved)]
    assert verdicts == ["detected", "untested"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp949", ["영산강 유역", "섬진강"]),
        ("utf-8", ["영산강 유역", "Östlich"]),
        ("cp1252", ["Región Norte", "São João"]),
        ("cp950", ["淡水河流域", "高屏溪"]),
        ("cp1251", ["Верхняя Волга", "Нижний Дон"]),
    ],
)
def test_a_shapefile_that_does_not_state_its_encoding(tmp_path, encoding, names):
    BASINS.assign(basin=names).to_file(tmp_path / "a.shp", encoding=encoding)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for ending in ("shp", "shx", "dbf", "prj"):
            archive.write(tmp_path / f"a.{ending}", f"a.{ending}")
    assert read_outlines(tmp_path / "a.zip")["name"].tolist() == names


def test_topojson_with_a_shared_arc_and_steps(tmp_path):
    areas = [
        {"type": "Polygon", "arcs": [[0, 1]], "properties": {"name": "West"}},
        {"type": "MultiPolygon", "arcs": [[[2, -1]]], "properties": {"name": "East"}},
        {"type": "Point", "coordinates": [0, 0]},
    ]
    topology = {
        "type": "Topology",
        "transform": {"scale": [0.1, 1], "translate": [126, 35]},
        "arcs": [
            [[16, 0], [0, 3]],
            [[16, 3], [-16, 0], [0, -3], [16, 0]],
            [[16, 0], [20, 0], [0, 3], [-20, 0]],
        ],
        "objects": {"basins": {"type": "GeometryCollection", "geometries": areas}},
    }
    (tmp_path / "a.topojson").write_text(json.dumps(topology))
    outlines = read_outlines(tmp_path / "a.topojson")
    assert outlines["name"].tolist() == ["West", "East"]
    assert shapely.hausdorff_distance(outlines.geometry.array, [WEST, EAST]).max() < 1e-9


def test_across_the_date_line(analysed, tmp_path):
    _, result = analysed([(-17.8, 178.0), (-18.2, -178.8), (-17.8, 31.0)])
    ring = [(176, -20), (-177, -20), (-177, -15), (176, -15)]
    fiji_grid = gpd.GeoSeries([shapely.Polygon(ring)], crs=4326).to_crs(3460)[0]
    assert members(result, shapely.Polygon(ring), folder=tmp_path) == [[0, 1]]
    assert members(result, shapely.box(176, -20, 183, -15), folder=tmp_path) == [[0, 1]]
    assert members(result, fiji_grid, crs=3460, folder=tmp_path) == [[0, 1]]
    assert members(result, shapely.box(-180, -20, 180, -15), folder=tmp_path) == [[0, 1, 2]]
    assert drawn_region(result, shapely.box(-179, -20, 170, -15))["stations"][0] == ["001", "002"]


def test_round_a_pole(analysed, tmp_path):
    _, result = analysed([(78.2, 15.5), (71.3, -156.8), (48.8, 2.3)])
    arctic = shapely.Point(0, 0).buffer(2_600_000)
    assert members(result, arctic, crs=3995, folder=tmp_path) == [[0, 1]]


def test_the_coast_is_forgiven_and_a_land_border_is_not(analysed, tmp_path):
    provinces = geography.provinces("KOR").set_index("name").geometry
    parts = shapely.get_parts(provinces["South Jeolla"])
    mainland = shapely.Polygon(parts[shapely.area(parts).argmax()].exterior).simplify(0.02)
    inland = shapely.get_coordinates(mainland)[:, 1].argmax()
    border_lon, border_lat = shapely.get_coordinates(mainland)[inland]
    places = [
        (34.03, 127.31),  # Geomundo, an islet that the user's outline lacks
        (34.25, 126.55),  # at sea
        (border_lat + 0.02, border_lon),  # two kilometres into the next province
        (33.51, 126.53),  # Jeju, a province of its own
    ]
    assert members(analysed(places)[1], mainland, folder=tmp_path) == [[0, 1]]


def test_a_line_that_crosses_itself_is_mended(analysed, tmp_path):
    bow = shapely.Polygon([(0, 44), (6, 48), (6, 44), (0, 48)])
    assert members(analysed([(46, 1), (46, 5), (47.5, 3)])[1], bow, folder=tmp_path) == [[0, 1]]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.kml", "<kml/>", "not a boundary file"),
        ("a.geojson", "", "damaged"),
        ("a.geojson", "[1]", "damaged"),
        ("a.geojson", '{"type": "Polygon", "coordinates": [[[0, 0], "x"]]}', "damaged"),
        ("a.geojson", '{"type": "Point", "coordinates": [1, 2]}', "no areas"),
        ("a.geojson", '{"type": "FeatureCollection", "features": []}', "no areas"),
        ("a.geojson", shapely.to_geojson(shapely.box(0, 0, 5e5, 5e5)), "not longitudes"),
        ("a.json", '{"type": "Topology", "arcs": [], "objects": {"a": {}}}', "damaged"),
        ("a.zip", "PK", "damaged"),
    ],
)
def test_bad_files(tmp_path, name, content, said):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=said):
        read_outlines(tmp_path / name)


def test_an_incomplete_shapefile(tmp_path):
    with pytest.raises(UserError, match=r"lacks Basins\.shx"):
        read_outlines(write(BASINS, tmp_path / "a.zip", without=[".shx"]))
    with pytest.raises(UserError, match=r"\.prj"):
        read_outlines(write(BASINS.to_crs(5179), tmp_path / "b.zip", without=[".prj"]))
    assert len(read_outlines(write(BASINS, tmp_path / "c.zip", without=[".prj"]))) == 2


def test_a_file_that_names_another_is_refused(tmp_path):
    other = write(BASINS, tmp_path / "other.geojson")
    pointer = (
        f'<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource>'
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for ending in (".shp", ".shx", ".dbf"):
            archive.writestr(f"a{ending}", pointer)
    for name in ("a.geojson", "a.gpkg"):
        (tmp_path / name).write_text(pointer)
    linked = json.loads(other.read_text()) | {"crs": {"properties": {"href": str(other)}}}
    (tmp_path / "b.geojson").write_text(json.dumps(linked))
    with closing(sqlite3.connect(write(BASINS, tmp_path / "b.gpkg"))) as database:
        database.execute("CREATE VIRTUAL TABLE elsewhere USING fts5(text)")
    said = {"b.geojson": "EPSG code", "b.gpkg": "not in the file itself"}
    for name in ("a.zip", "a.geojson", "a.gpkg", *said):
        with pytest.raises(UserError, match=said.get(name, "damaged")):
            read_outlines(tmp_path / name)


def test_from_the_command_line(hdiv, tmp_path):
    path, out = write(BASINS, tmp_path / "basins.zip"), tmp_path / "out.nc"
    options = "--decision", "any-change", "--boundaries", path, "--name-column", "basin"
    assert hdiv("run", *options, "--replace-borders", "-o", out).code == 0
    result = open_result(out)
    assert set(result.regions["level"]) == {"world", "continent", "country", "province", "own"}
    assert region_figures(result, find_region(result, "=ostlich"))["tested"] > 10
    assert result.borders[1].equals(EAST)

    write(BASINS.set_geometry(BASINS.translate(-100)), path)
    refused = hdiv("run", *options, "-o", tmp_path / "none.nc")
    assert "No station" in refused.err
    assert not (tmp_path / "none.nc").exists()
