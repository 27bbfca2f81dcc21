"""The same invented harvest, 200 ha of wheat at 3.5 t/ha, in every layout."""

import gzip
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

from data_pipelines import limits
from data_pipelines.errors import UserError
from data_pipelines.faostat import files, is_faostat, read_prices, read_production, read_table
from data_pipelines.files import archives
from data_pipelines.files.csv_writer import write_csv

HARVEST = [["DEU", 15, 2001, 200.0, 3.5]]
LONG = [
    "Area Code,Area Code (M49),Area,Item Code,Item Code (CPC),Item,Element Code,Element,"
    "Year Code,Year,Unit,Value,Flag,Note",
    "79,'276,Germany,15,'0111,Wheat,5312,Area harvested,2001,2001,ha,200.000000,A,",
    "79,'276,Germany,15,'0111,Wheat,5412,Yield,2001,2001,kg/ha,3500.000000,A,",
    "79,'276,Germany,15,'0111,Wheat,5510,Production,2001,2001,t,700.000000,A,",
]
WIDE = [
    "Area Code,Area,Item Code,Item,Element Code,Element,Unit,"
    "Y2000,Y2000F,Y2000N,Y2001,Y2001F,Y2001N",
    "79,Germany,15,Wheat,5312,Area harvested,ha,,,,200,A,",
    "79,Germany,15,Wheat,5510,Production,t,0,M,,700,A,Revised",
]
LAYOUTS = {
    "long": LONG,
    "wide": WIDE,
    "wide without flags": [
        "Area Code,Area,Item Code,Item,Element Code,Element,Unit,Y2001,Y2002",
        "79,Germany,15,Wheat,5312,Area harvested,ha,200",
        "79,Germany,15,Wheat,5419,Yield,hg/ha,35000,",
    ],
    "website, M49 and CPC": [
        "\ufeffDomain Code,Area Code (M49),Element Code,Item Code (CPC),Year Code,Unit,Value",
        "QCL,276,5312,0111,2001,ha,200",
        "QCL,276,5510,0111,2001,t,700",
    ],
    "website, ISO": [
        "Country Code (ISO2),Element,Item Code (FAO),Year,Unit,Value",
        "DE,Area harvested,15,2001,ha,200",
        "DE,Production,15,2001,tonnes,700",
    ],
    "French": [
        "Code zone (M49),Zone,Code Élément,Élément,Code Produit (CPC),Produit,Année,Unité,Valeur",
        "276,Allemagne,5312,Superficie récoltée,0111,Blé,2001,ha,200",
        "276,Allemagne,5419,Rendement,0111,Blé,2001,100 g/ha,35000",
    ],
    "Spanish": [
        "Código del área (FAO),Código del elemento,Código del producto (FAO),Año,Unidad,Valor",
        "79,5312,15,2001,ha,200",
        "79,5510,15,2001,toneladas,700",
    ],
    "English names": [
        "AREA,ELEMENT,ITEM,YEAR,UNIT,VALUE",
        " germany ,Area Harvested,WHEAT,2001,ha,200",
        " germany ,Production,WHEAT,2001,t,700",
    ],
    "French names": [
        "Zone;Élément;Produit;Année;Unité;Valeur",
        "Allemagne;Superficie récoltée;Blé;2001;ha;200",
        "Allemagne;Rendement;Blé;2001;t/ha;3,5",
    ],
    "Spanish names": [
        "Área,Elemento,Producto,Año,Unidad,Valor",
        "Alemania,Área cosechada,Trigo,2001,ha,200",
        "Alemania,Rendimiento,Trigo,2001,kg/ha,3500",
    ],
    "through a spreadsheet": [
        "Wheat for the board;;;;;",
        "",
        "Area Code (M49);Element Code;Item Code (CPC);Year;Unit;Value",
        "276;5312;111;2001;ha;200,0",
        ";;;;;",
        "276;5412;111;2001;kg/ha;3.500",
    ],
    "badly nested quotes in a note": [
        LONG[0],
        LONG[1] + '"The "old, wider" survey"',
        LONG[3] + '"Never closed ""',
        LONG[2],
    ],
}


def rows(table):
    return table.to_numpy().tolist()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_harvest(saved, layout):
    path = saved(*LAYOUTS[layout])
    table = read_production(path)
    assert is_faostat(path)
    assert list(table) == ["country", "crop_code", "year", "area_ha", "yield_t_ha"]
    assert rows(table) == HARVEST


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "cp1252", "utf-16"])
def test_encodings(saved, encoding):
    lines = [f"{name},Yield,Maïs,2001,t/ha,2" for name in ("Côte d'Ivoire", "Türkiye")]
    path = saved("Area,Element,Item,Year,Unit,Value", *lines, encoding=encoding)
    assert list(read_production(path)["country"]) == ["CIV", "TUR"]


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, lines in members.items():
            archive.writestr(f"{name}.csv", "\n".join(lines) + "\n")
    return path


def test_a_bulk_zip_is_read_once_and_with_its_flags(tmp_path):
    path = zipped(
        tmp_path / "bulk",
        Crops_E_AreaCodes=["Area Code, M49 Code, Area", "79,'276,Germany"],
        Crops_E_All_Data_NOFLAG=LAYOUTS["wide without flags"],
        Crops_E_All_Data=WIDE,
    )
    table = read_production(path, official_only=True)
    assert rows(table) == HARVEST
    assert table.attrs["dropped"] == {"no value": 2}


def test_the_flag_file_of_a_zip_says_what_a_means(tmp_path):
    flags = ["Flag, Description", "A,Aggregate", "<blank>,Official data"]
    path = zipped(tmp_path / "bulk.zip", Crops_E_All_Data=LONG, Crops_E_Flags=flags)
    with pytest.raises(UserError, match=r"not an official figure \(3\)"):
        read_production(path, official_only=True)


def test_a_zip_of_two_tables_is_refused(tmp_path):
    with pytest.raises(UserError, match="several FAOSTAT tables"):
        read_table(zipped(tmp_path / "two.zip", first=LONG, second=WIDE))


def test_a_large_zip_is_read_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "IN_MEMORY_BYTES", 100_000)
    monkeypatch.setattr(limits, "MAX_EXPANSION", 1000)
    monkeypatch.setattr(files, "PART_BYTES", 300_000)
    livestock = "79,'276,Germany,866,'02111,Cattle,5111,Stocks,2001,2001,An,5,A," + "note " * 200
    path = zipped(tmp_path / "bulk.zip", data=LONG[:2] + [livestock] * 20_000 + LONG[2:])
    read_production(zipped(tmp_path / "small.zip", data=LONG))  # libraries load on first use
    tracemalloc.start()
    table = read_production(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows(table) == HARVEST
    assert peak < len(livestock) * 20_000 / 5


def test_a_fault_in_a_later_part_has_its_row_in_the_file(saved, monkeypatch):
    monkeypatch.setattr(files, "PART_BYTES", 200)
    with pytest.raises(UserError, match=r"table\.csv, row 15, column 'Value': 'much'"):
        read_table(saved("A title", LONG[0], *LONG[1:] * 4, LONG[1].replace("200.000000", "much")))


def test_expansion_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FAOSTAT_BYTES", 1000)
    with pytest.raises(UserError, match="expands past the limit"):
        read_table(zipped(tmp_path / "bulk.zip", data=LONG * 10))


def test_gzip_whole_and_cut_short(tmp_path):
    path = tmp_path / "table.csv.gz"
    path.write_bytes(gzip.compress("\n".join(LONG).encode()))
    assert rows(read_table(path)) == HARVEST
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(UserError, match="damaged or cut short"):
        read_table(path)


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    sheet.append(["Area Code (M49)", "Item Code (CPC)", "Element", "Unit", 2001])
    sheet.append([276, 111, "Area harvested", "ha", 200])
    sheet.append([276, 111, "Yield", "t/ha", 3.5])
    book.save(tmp_path / "table.xlsx")
    assert rows(read_table(tmp_path / "table.xlsx")) == HARVEST


def test_our_own_tables_are_read_back(saved, tmp_path):
    production = read_production(saved(*LONG, "41,,,27,,,5412,,2001,2001,kg/ha,1234,A,"))
    prices = read_prices(saved("country,crop_code,year,price_usd_t", "NAM,56,1999,120.25"))
    assert rows(prices) == [["NAM", 56, 1999, 120.25]]
    assert list(production["country"]) == ["CHN", "DEU"]
    for table in (production, prices):
        write_csv(table, tmp_path / "own.csv")
        pd.testing.assert_frame_equal(read_table(tmp_path / "own.csv"), table)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"station,year,temperature\n1,2000,3\n",
        b"\x89HDF\r\n\x1a\n\0\xff",
        b"PK\x03\x04",
        b"\xff\xfe\0",
    ],
)
def test_other_files_are_not_faostat(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    assert not is_faostat(tmp_path / "other")
    with pytest.raises(UserError, match="other"):
        read_table(tmp_path / "other")


def test_a_folder_or_a_missing_file_is_not_faostat(tmp_path):
    assert not is_faostat(tmp_path)
    with pytest.raises(UserError, match="There is no file"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("heading", "message"),
    [
        ("Area,Element Code,Indicator,Year,Unit,Value", "not about crops"),
        ("Area,Element,Item,Year,Value", "no Unit column"),
        ("Area,Element,Item,Year,Unit", "Year and Value"),
        ("Area,Element,Item,Year,Unit,Value,Value", "two columns are headed 'Value'"),
    ],
)
def test_missing_columns_are_named(saved, heading, message):
    assert is_faostat(saved(heading))
    with pytest.raises(UserError, match=message):
        read_table(saved(heading))


def test_a_last_row_that_is_cut_short_is_not_read(saved):
    table = read_production(saved(*LONG, "79,'276,Germany,15,'0111,Wheat,5412,,2002,2002,kg/ha,35"))
    assert rows(table) == HARVEST
    assert table.attrs["dropped"] == {"row is cut short": 1}


def test_shifted_cells_are_refused(saved):
    with pytest.raises(UserError, match="row 3 has more cells than the header"):
        read_production(saved(*LONG[:2], LONG[2].replace("3500.000000", "3,500") + "Revised"))
