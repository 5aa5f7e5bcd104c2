"""A table reads back as it was, or is refused: when it is written, or once it has changed."""

import gzip
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

import rlmlib as rlm

FORMATS = Path(__file__).parents[1] / "formats"
AWKWARD = [
    "",
    "NA",
    "'NA",
    "nan",
    "007",
    "1e5",
    "True",
    "=1",
    "-1",
    "'",
    "a,b",
    '"',
    "a\r\nb",
    "\r",
]
TEXT = st.sampled_from(AWKWARD) | st.text("ab1 é,'\"\n-", min_size=1).filter(str.strip)
WHOLE = st.integers(-(2**63), 2**63 - 1)
PLAIN = {
    "float64": st.floats(),
    "float32": st.floats(width=32),
    "int64": WHOLE,
    "uint64": st.integers(0, 2**64 - 1),
    "Int64": WHOLE | st.none(),
    "bool": st.booleans(),
    "boolean": st.booleans() | st.none(),
    "str": TEXT | st.none(),
    "category": TEXT,
    "object": TEXT | st.booleans() | WHOLE | st.floats(),
    "datetime64[us]": st.datetimes(pd.Timestamp("1900"), pd.Timestamp("2100")) | st.none(),
}
ODD = st.text() | st.dates() | st.binary() | st.complex_numbers() | st.tuples(WHOLE)


@st.composite
def frames(draw, kinds, names):
    def column(rows):
        kind = draw(st.sampled_from(list(kinds)))
        return pd.Series(draw(st.lists(kinds[kind], min_size=rows, max_size=rows)), dtype=kind)

    rows = draw(st.integers(0, 4))
    table = pd.DataFrame(
        {name: column(rows) for name in draw(st.lists(names, min_size=1, max_size=3))}
    )
    labels = st.lists(TEXT, min_size=rows, max_size=rows) | st.permutations(range(rows))
    return table.set_axis(draw(labels)) if rows and draw(st.booleans()) else table


def there_and_back(table):
    with tempfile.TemporaryDirectory() as folder:
        try:
            rlm.write_table(table, path := Path(folder, "t.csv"), {})
        except ValueError:
            assert not list(Path(folder).iterdir())
            return False
        back = rlm.read_table(path)
    options = {"check_exact": True, "check_categorical": len(table) > 0}
    pd.testing.assert_frame_equal(back, table, check_column_type=False, **options)
    return True


@given(frames(PLAIN, TEXT.filter(bool) | st.integers(2, 5)))
def test_a_frame_of_plain_values_reads_back_as_it_was(table):
    assert there_and_back(table)


@given(
    frames(PLAIN | {"object": ODD, "str": st.text()}, st.text() | st.floats() | st.tuples(WHOLE))
)
def test_any_frame_reads_back_as_it_was_or_is_refused(table):
    there_and_back(table)


def test_false_beside_a_gap_and_the_names_of_rows_come_back():
    assert there_and_back(pd.DataFrame({"ok": {"Ada": True, "Ben": False, "Cy": np.nan}}))


def test_a_named_index_becomes_columns_and_digits_round(tmp_path):
    table = pd.DataFrame({"H": {10: 1 / 3}}).rename_axis("N")
    rlm.write_table(table, tmp_path / "t.csv", {}, digits=3)
    assert rlm.read_table(tmp_path / "t.csv").to_dict("list") == {"N": [10], "H": [0.333]}


def test_each_table_has_its_own_record(tmp_path):
    names = ["run", "run.csv", "run.1", "run.2", "run.1.csv", "run.csv.gz"]
    for name in names:
        rlm.write_table(pd.DataFrame({"a": [1]}), tmp_path / name, {"name": name})
    assert [rlm.read_table(tmp_path / n).attrs["parameters"]["name"] for n in names] == names
    assert rlm.read_table(shutil.copy(tmp_path / "run.csv", tmp_path / "run.txt")).attrs == {}


@pytest.mark.parametrize("mine", ['{"format": 1, "parameters": {}}', "[1]", "{", ""])
def test_a_file_that_is_no_record_is_not_replaced(mine, write, tmp_path):
    theirs = write("t.json", mine)
    with pytest.raises(ValueError, match="t.json.* no table's record"):
        rlm.write_table(pd.DataFrame({"a": [1]}), tmp_path / "t.csv", {})
    assert theirs.read_text() == mine and list(tmp_path.iterdir()) == [theirs]


@pytest.mark.parametrize(
    "saved, fault",
    [
        ('"id","n","ok","H"\n"007",100000,TRUE,NA\nNA,2,FALSE,0.333333333333333\n', None),
        ("id,n,ok,H,\r\nNA,2,FALSE,0.333333333,\r\n007,1e+05,TRUE,,\r\n,,,,\r\n", None),
        ("id,n,ok,H\n7,100000,TRUE,\nNA,2,FALSE,0.3\n", "values of 'id' have changed"),
        ("id,n,ok,H\n007,,TRUE,\nNA,2,FALSE,0.3\n", "row 2 has '' for 'n'"),
        ("id,n,ok,H\n007,100000,TRUE,\nNA,2,FALSE,0.3\nSum,100002,,0.3\n", "row of totals"),
    ],
)
def test_what_r_or_excel_saved_reads_back_or_names_the_change(saved, fault, write, tmp_path):
    table = pd.DataFrame({"id": ["007", None], "n": [10**5, 2], "ok": [True, False]})
    rlm.write_table(table := table.assign(H=[np.nan, 1 / 3]), tmp_path / "t.csv", {})
    if fault:
        with pytest.raises(ValueError, match=fault):
            rlm.read_table(write("t.csv", saved))
    else:
        back = rlm.read_table(write("t.csv", saved)).sort_values("id", ignore_index=True)
        pd.testing.assert_frame_equal(back, table)


def test_the_second_stored_format_still_opens():
    table = rlm.read_table(FORMATS / "table_2.csv")
    expected = {"word": ["=1+1", "NA"], "H": [-0.5, 1 / 3], 10: [True, "7"]}
    assert table.to_dict("list") == expected and table.index.tolist() == ["Ada", "Ben"]
    assert table.attrs["parameters"] == {"seed": 1}


def test_the_first_format_opens_under_any_suffix_and_refuses_a_total(write):
    record = (FORMATS / "table_1.json").read_text().replace("{", '{"lines": 3,', 1)
    write("t.json", record)
    content = (FORMATS / "table_1.csv").read_bytes()
    assert rlm.read_table(write("t.gz", gzip.compress(content))).word.tolist() == ["=1+1", "007"]
    with pytest.raises(ValueError, match="row of totals"):
        rlm.read_table(write("t.csv", content + b"Sum,1.5\n"))


def test_paths_and_permissions_are_treated_as_pandas_does(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    rlm.write_table(pd.DataFrame({"a": [1]}), "~/t.csv", {})
    (path := tmp_path / "t.csv").chmod(0o600)
    rlm.write_table(pd.DataFrame({"a": [2]}), path, {})
    assert path.stat().st_mode & 0o777 == 0o600 and rlm.read_table("~/t.csv").a[0] == 2
    (tmp_path / "hard.csv").hardlink_to(path)
    (tmp_path / "soft.csv").symlink_to(path)
    rlm.write_table(pd.DataFrame({"a": [3]}), tmp_path / "soft.csv", {})
    assert (tmp_path / "hard.csv").read_text() == "a\n3\n"
    with pytest.raises(ValueError, match="column 'a' would not read back"):
        rlm.write_table(pd.DataFrame({"a": [b"x"]}), tmp_path / "new/t.csv", {})
    assert not (tmp_path / "new").exists()


def test_empty_text_that_r_saved_as_missing_is_missing(write, tmp_path):
    rlm.write_table(pd.DataFrame({"child": ["Ada"], "left out": [""]}), tmp_path / "t.csv", {})
    assert rlm.read_table(write("t.csv", '"child","left out"\n"Ada",NA\n'))["left out"].isna().all()
