import gzip

import numpy as np
import pandas as pd
import pytest

from data_pipelines.errors import UserError
from data_pipelines.files.archives import Member
from data_pipelines.testbench.user_tables.columns import read_table, table_of
from data_pipelines.testbench.user_tables.samples import choose

VALUES = [[1.5, 20], [2.25, 7], [-3, 9], [4.5, 31]]
BODY = "1.5,20\n2.25,7\n-3,9\n4.5,31\n"


def table(text, name="x.csv", **options):
    return table_of(Member(name, text if isinstance(text, bytes) else text.encode()), **options)


def numbers(found):
    return found.values(found.measurements, keep_missing=False).to_numpy().tolist()


def both(x, y, question="two-sample", columns=(), against=(), drop=False):
    return choose(question, [table(x), table(y, "y.csv")], columns, against, drop)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n" + BODY,
        BODY,
        "0,1\n" + BODY,
        "1990,1991\n1.5,20.0\n2.25,7\n-3,9\n4.5,31\n",
        "Weather,\n\na,b\n°C,mm\n" + BODY + "\nSource: KMA\n",
        "a,b\n1.5,20\n2.25,7\na,b\n\n-3,9\n4.5,31\n",
        "é;b\r\n1,5;20\r\n2,25;7\r\n-3;9\r\n4,5;31\r\n".encode("cp1252"),
        "1,5;20\n2,25;7\n-3;9\n4,5;31\n",
        ("a\tb\n" + BODY.replace(",", "\t")).encode("utf-16"),
        "place,a,b\np,1.5,20\nq,2.25,7\nr,-3,9\ns,4.5,31\nTotal,5.25,67\n",
        "01.02.2020,1.5,20\n02.02.2020,2.25,7\n03.02.2020,-3,9\n04.02.2020,4.5,31\n",
        "Year,station_id,a,b,\n1,5,1.5,20,\n1,5,2.25,7,\n3,5,-3,9,\n3,5,4.5,31,\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(text):
    assert numbers(table(text)) == VALUES


def test_workbooks_and_compressed_files(tmp_path):
    pd.DataFrame(VALUES, columns=["a", "b"]).to_excel(tmp_path / "x.xlsx", index=False, startrow=2)
    (tmp_path / "x.csv.gz").write_bytes(gzip.compress(BODY.encode()))
    assert numbers(read_table(tmp_path / "x.xlsx")) == VALUES
    assert numbers(read_table(tmp_path / "x.csv.gz")) == VALUES


def test_one_column_with_decimal_commas_is_not_guessed():
    text = "rain\n1,5\n2\n3,25\n"
    with pytest.raises(UserError, match="'1,5' could be one number or two"):
        table(text)
    assert numbers(table(text, decimal="comma")) == [[1.5], [2], [3.25]]


def test_the_index_that_pandas_writes_is_left_out_with_a_reason():
    text = pd.DataFrame({"a": [3, 1, 4, 1, 5.5]}).to_csv()
    samples = both(text, text)
    assert list(samples.x) == ["a"]
    assert samples.notes == ["Left out, because it only counts the rows or the years: 'column 1'."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of data"),
        ("a,b\n", "no rows of data"),
        ("a,b\nu,v\nw,z\n", "no column of numbers"),
        ("a,A\n" + BODY, "two columns named 'A'"),
        ("a,b\n" + BODY + "oops,3\n", "x.csv, row 6, column 'a': 'oops' is not a number"),
        ("a,b\n" + BODY + "inf,3\n", "row 6, column 'a': 'inf'"),
        ("a,b\n" + BODY + "1e200,3\n", "too large"),
        ("a,b\n" + BODY + "3,NA\n", "x.csv, row 6, column 'b': the value is missing.*1 of 5"),
        ("a,b\n1.5,\n" + BODY, "row 2, column 'b': the value is missing"),
        ("#DIV/0!,2,7\n1,5,3\n2,6,9\n", "row 1, column 'column 1': '#DIV/0!'"),
        ("a\n1\n\n3\n", "row 3, column 'a': the value is missing"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(UserError, match=message):
        numbers(table(text))


def test_columns_are_matched_by_name_or_else_by_order():
    swapped = "B ,A\n" + "".join(f"{b},{a}\n" for a, b in VALUES)
    assert both("a,b\n" + BODY, swapped).y.to_numpy().tolist() == VALUES
    assert list(both(BODY, "a,b\n" + BODY).x) == ["a", "b"]


def test_a_column_that_one_table_lacks_is_never_passed_over_in_silence():
    with pytest.raises(UserError, match=r"Only x\.csv has numbers for 'b'"):
        both("a,b\n" + BODY, "a,c\n" + BODY)
    assert "'c': not tested" in both("a,b\n" + BODY, "a,c\n" + BODY, columns=["A"]).warnings[1]
    with pytest.raises(UserError, match="no column of measurements in common"):
        both("a,b\n" + BODY, "c,d\n" + BODY)


def test_a_year_is_tested_only_on_request_and_with_a_warning():
    text = "a,year\n" + BODY
    assert list(both(text, text).x) == ["a"]
    assert "'year' tells the time" in both(text, text, columns=["year"]).warnings[0]


def test_a_missing_value_takes_its_pair_with_it():
    samples = both("a\n1\nNA\n3\n5\n", "b\n10\n20\n30\nNA\n", "independence", drop=True)
    assert np.hstack([samples.x, samples.y]).tolist() == [[1, 10], [3, 30]]
    assert "2 of 4 pairs" in samples.notes[0]


def test_pairs_that_do_not_belong_together():
    with pytest.raises(UserError, match=r"x\.csv has 4 and y\.csv has 5"):
        both(BODY, BODY + "1,2\n", "independence")
    samples = both("year,a\n1990,1\n1991,5\n", "year,b\n1990,2\n1992,3\n", "independence")
    assert "'year' differs between the tables, first in x.csv, row 3" in samples.warnings[0]
    assert "bound to be related" in both(BODY, BODY, "independence").warnings[0]
