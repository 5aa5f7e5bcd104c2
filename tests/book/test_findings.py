"""Findings as rows of a table, and as a reader sees them."""

from unittest.mock import Mock

import IPython.display
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import rlmlib as rlm
from rlmlib.book.display import number


@pytest.fixture
def results(tmp_path):
    return rlm.Results("x", {"out": str(tmp_path)})


def saved(results):
    return rlm.read_table(results.folder / "tables/findings_x.csv")


def test_a_finding_has_a_row_and_a_column_for_each_choice_and_is_replaced_whole(results):
    index = pd.MultiIndex.from_tuples([(10, 0.1), (20, 0.1)], names=["N", "h"])
    results.finding("a", pd.Series([1.0, 2.0], index), pd.Series([0.2, 0.1], index[::-1]))
    results.finding("b", pd.Series({"x": (9, 9), "y": (9, 9)}).rename_axis("form"))
    results.finding("b", pd.Series({"z": (3, 0.3)}).rename_axis("form"))
    assert saved(results).iloc[:, :3].values.tolist() == [
        ["a [N = 10; h = 0.1]", 1, 0.1],
        ["a [N = 20; h = 0.1]", 2, 0.2],
        ["b [form = z]", 3, 0.3],
    ]
    assert saved(results)["choice: N"].fillna("").tolist() == ["10", "20", ""]
    with pytest.raises(ValueError, match="rename_axis"):
        results.finding("c", pd.Series([1.0]))


def test_vary_takes_every_combination(results, capsys):
    results.vary("a", lambda N, window: (N * window[1], 0.5), N=[20, 3], window=[(1, 2), (1, 5)])
    table = saved(results).set_index("finding")[["value", "error"]]
    assert len(table) == 4 and table.loc["a [N = 3; window = 1 to 5]"].tolist() == [15, 0.5]
    assert capsys.readouterr().out.splitlines()[-2].split() == "3 6.0 ± 0.5 15.0 ± 0.5".split()


def test_a_kernel_gets_a_sentence_or_a_table_in_which_words_stay_text(results, monkeypatch):
    monkeypatch.setattr(IPython, "get_ipython", Mock)
    monkeypatch.setattr(IPython.display, "display", shown := Mock())
    results.finding("one", 1.5, 0.1, say="It is {} <nats>.")
    results.finding("several", pd.Series({"<b>$x$": (1, 0), "y": (2, 0)}).rename_axis("word"))
    one, several = (BeautifulSoup(c.args[0]["text/html"], "html.parser") for c in shown.mock_calls)
    assert one.p.text == "It is 1.5 ± 0.1 <nats>." and not one.table
    assert [cell.text for cell in several.select("td")] == ["<b>$x$", "1", "y", "2"]
    assert "mathjax_ignore" in several.div["class"]


@pytest.mark.parametrize(
    "value, error, shown",
    [
        (0.6451, 0.0052, "0.645 ± 0.005"),
        (2.7412, 0.0002, "2.74 ± 0.01"),
        (-0.00034, 0.013, "0.000 ± 0.013"),
        (-12345.6, 0, "−12,300"),
        (1.5, np.nan, "1.5"),
        (np.nan, np.nan, "not measurable"),
    ],
)
def test_a_value_and_its_error_end_at_the_same_place(value, error, shown):
    assert number(value, error) == shown


def test_a_mean_comes_with_its_t_interval_and_its_n(results, capsys):
    results.mean("a", pd.Series([1.0, 2.0, 3.0, np.nan]))
    sentence, note = capsys.readouterr().out.splitlines()
    assert sentence == "a: 2.0 (−0.5 to 4.5; n = 3)." and saved(results).n[0] == 3
    assert note.startswith("Ranges are 95% intervals, and n is the number of")


@pytest.mark.parametrize(
    "errors, note",
    [
        ([0.1, 0.1], "The number after ± is one standard error."),
        ([0.1, np.nan], "standard error. A value without ± has no estimate of its error."),
        ([0, np.nan], "A value without ± is exact, or has no estimate of its error."),
        ([0, 0], " 2"),
    ],
)
def test_a_table_says_what_its_errors_are(errors, note, results, capsys):
    results.finding("a", pd.Series([1, 2]).rename_axis("k"), errors)
    assert capsys.readouterr().out.strip().endswith(note)
