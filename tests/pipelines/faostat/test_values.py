"""What FAOSTAT's codes, units and flags mean. All figures are invented."""

import pytest

from data_pipelines.errors import UserError
from data_pipelines.faostat import CROPS, read_prices, read_production, read_table

NAMES = "Area,Item,Element,Year,Unit,Value"
FLAGGED = NAMES + ",Flag"
PRICES = "Area,Item,Element Code,Element,Year,Months Code,Unit,Value"
CHINA_TOTAL = "China as the sum of the mainland, Hong Kong, Macao and Taiwan"


def of_areas(saved, heading, *areas):
    lines = [f"{area},Rice,Yield,2001,t/ha,{n}" for n, area in enumerate(areas, start=1)]
    table = read_production(saved(f"{heading},Item,Element,Year,Unit,Value", *lines))
    return dict(zip(table["country"], table["yield_t_ha"], strict=True)), table.attrs["dropped"]


@pytest.mark.parametrize(
    ("heading", "total", "mainland"),
    [
        ("Area Code", "351", "41"),
        ("Area Code (M49)", "'159", "'156"),
        ("Area Code (M49),Area", "156,China", '1248,"China, mainland"'),
        ("Area Code (ISO3),Area", "CHN,China", '41,"China, mainland"'),
        ("Area Code (ISO3),Area", "F351,China", 'CHN,"China, mainland"'),
        ("Zone", "Chine", '"Chine, continentale"'),
    ],
)
def test_china_is_the_mainland(saved, heading, total, mainland):
    assert of_areas(saved, heading, total, mainland) == ({"CHN": 2}, {CHINA_TOTAL: 1})


def test_the_total_for_china_alone_says_what_to_choose(saved):
    with pytest.raises(UserError, match="Choose 'China, mainland'"):
        of_areas(saved, "Area", "China")


def test_fao_and_m49_codes_are_different_systems(saved):
    assert of_areas(saved, "Area Code", "231")[0] == {"USA": 1}
    assert of_areas(saved, "Area Code (M49)", "231", "4")[0] == {"ETH": 1, "AFG": 2}
    with pytest.raises(UserError, match="row 2: '231' and 'Ethiopia' are not the same country"):
        of_areas(saved, "Area Code,Area", "231,Ethiopia")


def test_namibia_is_not_a_missing_value(saved):
    assert of_areas(saved, "Area Code (ISO2)", "NA")[0] == {"NAM": 1}


def test_regions_and_unknown_areas_are_counted(saved):
    areas = ["5000,World", "51000,Group", "429,North Africa", "150,A new name"]
    assert of_areas(saved, "Area Code,Area", *areas) == (
        {"NLD": 4},
        {"region or group of countries": 2, "not a known country: North Africa": 1},
    )


@pytest.mark.parametrize(
    ("heading", "areas"),
    [
        ("Area Code", ["276", "228", "248", "51", "62", "15", "186", "206"]),
        ("Area Code (M49)", ["729", "810", "890", "200", "230", "058", "891", "736"]),
        ("Area Code (ISO3),Area", ["SDN,Sudan", "SDN,Sudan (former)"]),
    ],
)
def test_former_states_are_not_joined_to_their_successors(saved, heading, areas):
    dropped = {"state that no longer exists": len(areas) - 1}
    assert of_areas(saved, heading, *areas) == ({"SDN": 1}, dropped)


def test_only_single_crops_are_kept(saved):
    items = [
        "1717,Cereals",
        "30,Rice",
        "882,Milk",
        "9999,Teff",
        "56,A new name",
        '446,"Maize, green"',
    ]
    lines = [f"Peru,{item},Yield,2001,t/ha,2" for item in items]
    table = read_production(saved("Area,Item Code,Item,Element,Year,Unit,Value", *lines))
    assert list(table["crop_code"]) == [56, 446]
    assert table.attrs["dropped"] == {
        "total, livestock or processed product": 3,
        "unknown item code: 9999 Teff": 1,
    }


def test_old_and_new_names_meet_and_palm_oil_is_no_crop(saved):
    items = ["Soya beans", "Soybeans", '"Rice, paddy"', '"Oil, palm fruit"', '"Oil, palm"']
    lines = [f"Peru,{item},Yield,{2000 + n},t/ha,2" for n, item in enumerate(items)]
    table = read_production(saved(NAMES, *lines))
    assert list(table["crop_code"]) == [27, 236, 236, 254]
    assert table.attrs["dropped"] == {"not a known crop: Oil, palm": 1}


def test_cpc_codes_that_a_spreadsheet_made_numbers(saved):
    lines = [f"Peru,{code},Yield,2001,t/ha,2" for code in ("116", "1510", "1199.9")]
    heading = "Area,Item Code (CPC),Element,Year,Unit,Value"
    assert list(read_production(saved(heading, *lines))["crop_code"]) == [71, 108, 116]
    with pytest.raises(UserError, match="'116' and 'Rye' are not the same crop"):
        read_production(saved("Item Code," + NAMES, "116,Peru,Rye,Yield,2001,t/ha,2"))


def test_field_crops_can_swap_land():
    field = {crop.name for crop in CROPS.values() if crop.field_crop}
    assert field >= {"Maize", "Rice", "Soybeans", "Sugar cane", "Potatoes", "Cassava"}
    assert not field & {"Apples", "Grapes", "Tomatoes", "Coffee", "Green maize"}
    assert len({crop.name for crop in CROPS.values()}) == len(CROPS)


@pytest.mark.parametrize(
    "cells", ["hg/ha,25000", "100 g/ha,25000", "kg/ha,2500", "t/ha,2.5", "Ｔ / ha.,2.5"]
)
def test_the_unit_decides_and_not_the_element_code(saved, cells):
    path = saved("Area,Item,Element Code,Year,Unit,Value", f"Peru,Rice,5419,2001,{cells}")
    assert list(read_production(path)["yield_t_ha"]) == [2.5]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("2001,bu/acre,40", "row 2: the unit 'bu/acre' is not known for yield"),
        ("2001,,40", "the unit '' is not known"),
        ("2001,t/ha,about 4", "row 2, column 'Value': 'about 4' is not a number"),
        ("2001,t/ha,1e999", "is not a number"),
        ("2001-2003,t/ha,4", "'2001-2003' is not a year"),
        ('2001,kg/ha,"2,500"', "row 2, column 'Value': '2,500' could have decimals or thousands"),
    ],
)
def test_what_cannot_be_read_is_named(saved, cells, message):
    with pytest.raises(UserError, match=message):
        read_production(saved(NAMES, f"Peru,Rice,Yield,{cells}"))


def of_numbers(saved, *numbers):
    lines = [f"Peru;Rice;Yield;{2000 + n};t/ha;{text}" for n, text in enumerate(numbers)]
    return list(read_production(saved(NAMES.replace(",", ";"), *lines))["yield_t_ha"])


def test_the_whole_file_settles_the_decimal_mark(saved):
    assert of_numbers(saved, "1.234", "2.5") == [1.234, 2.5]
    assert of_numbers(saved, "1.234", "2,5") == [1234, 2.5]
    assert of_numbers(saved, "1,234", "1,234,567", "1.5E+3") == [1234, 1234567, 1500]
    assert of_numbers(saved, "1\u202f234,5") == [1234.5]
    with pytest.raises(UserError, match="could have decimals or thousands"):
        of_numbers(saved, "1.234")
    with pytest.raises(UserError, match="could have decimals or thousands"):
        of_numbers(saved, "1.5", "2,5", "1.234")


def test_every_value_that_is_left_out_is_counted(saved):
    table = read_production(
        saved(
            FLAGGED,
            "Peru,Rice,Area harvested,2001,ha,100,A",
            "Peru,Rice,Production,2001,t,300,A",
            "Peru,Rice,Production,2001,t,300,A",
            "Peru,Rice,Seed,2001,t,9,A",
            "Peru,Rice,Area harvested,2002,ha,0,A",
            "Peru,Rice,Production,2002,t,300,A",
            "Peru,Rice,Yield,2003,t/ha,0,M",
            "Peru,Rice,Yield,2004,t/ha,,",
            "Peru,Rice,Area harvested,2005,ha,100,A",
            "Peru,Rice,Production,2005,t,300,A",
            "Peru,Rice,Yield,2005,kg/ha,30000,A",
        )
    )
    assert table.to_numpy().tolist() == [["PER", 27, 2001, 100, 3]]
    assert table.attrs["dropped"] == {
        "repeated": 1,
        "neither area, production, yield nor price": 1,
        "zero or negative": 1,
        "area or production without the other": 1,
        "no value": 2,
        "yield disagrees with production ÷ area": 3,
    }


def test_conflicting_repeats_are_refused(saved):
    path = saved(NAMES, "Peru,Rice,Yield,2001,t/ha,3", "Peru,Rice,Yield,2001,t/ha,4")
    with pytest.raises(UserError, match="rows 2 and 3: two different values for the yield of rice"):
        read_production(path)


@pytest.mark.parametrize("flags", [["A", "E", "I", "X", ""], ["", "A", "F", "Im", "*"], ["", "A"]])
def test_official_figures_in_both_eras_of_flags(saved, flags):
    lines = [f"Peru,Rice,Yield,{2000 + n},t/ha,3,{flag}" for n, flag in enumerate(flags)]
    path = saved(FLAGGED, *lines)
    assert len(read_production(path)) == len(flags)
    assert list(read_production(path, official_only=True)["year"]) == [2000]


def test_a_calculated_yield_is_official_if_its_parts_are(saved):
    parts = ["Area harvested,2001,ha,100,", "Production,2001,t,300,", "Yield,2001,hg/ha,30000,Fc"]
    path = saved(FLAGGED, *(f"Peru,Rice,{part}" for part in parts))
    assert list(read_production(path, official_only=True)["yield_t_ha"]) == [3]


def test_official_figures_need_flags(saved):
    with pytest.raises(UserError, match="has no flags"):
        read_production(saved(NAMES, "Peru,Rice,Yield,2001,t/ha,3"), official_only=True)


def test_prices_are_yearly_and_in_dollars(saved):
    path = saved(
        PRICES,
        "Peru,Rice,5532,Producer Price (USD/tonne),2015,7021,USD,310",
        "Peru,Rice,5532,Producer Price (USD/tonne),2015,7003,USD,290",
        "Peru,Rice,5530,Producer Price (LCU/tonne),2015,7021,LCU,990",
        "Peru,Rice,5531,Producer Price (SLC/tonne),2015,7021,SLC,990",
        "Peru,Rice,5539,Producer Price Index (2014-2016 = 100),2015,7021,,101",
    )
    table = read_table(path)
    assert table.to_numpy().tolist() == [["PER", 27, 2015, 310]]
    assert table.attrs["dropped"] == {
        "price in local currency": 2,
        "monthly price": 1,
        "price index": 1,
    }
    with pytest.raises(UserError, match="holds prices, not yields"):
        read_production(path)


def test_prices_by_names_alone(saved):
    path = saved(
        "Zone,Produit,Élément,Année,Mois,Unité,Valeur",
        "Pérou,Riz,Prix à la production (USD/tonne),2015,Valeur annuelle,USD,310",
        "Pérou,Riz,Prix à la production (USD/tonne),2015,Mars,USD,290",
        "Pérou,Riz,Prix à la production (monnaie locale/tonne),2015,Valeur annuelle,LCU,990",
    )
    assert list(read_prices(path)["price_usd_t"]) == [310]


def test_local_currency_or_production_cannot_serve_as_prices(saved):
    with pytest.raises(UserError, match="only in local currency"):
        read_table(saved(PRICES, "Peru,Rice,5530,,2015,7021,LCU,990"))
    with pytest.raises(UserError, match="holds production, not prices"):
        read_prices(saved(NAMES, "Peru,Rice,Yield,2001,t/ha,3"))
