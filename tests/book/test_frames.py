"""Any small table, as `Results.show` gives it to a reader."""

from unittest.mock import Mock

import IPython.display
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import rlmlib as rlm


@pytest.fixture
def shown(tmp_path, monkeypatch):
    """The rows of the table, and the paragraphs around it."""
    monkeypatch.setattr(IPython, "get_ipython", Mock)
    monkeypatch.setattr(IPython.display, "display", display := Mock())

    def show(*arguments, **options):
        rlm.Results("x", {"out": str(tmp_path)}).show(*arguments, **options)
        page = BeautifulSoup(display.call_args.args[0]["text/html"], "html.parser")
        rows = [[cell.text for cell in row] for row in page.select("tr")]
        return rows, [p.text for p in page.select("p")]

    return show


def test_a_frame_has_words_rounded_numbers_and_errors_beside_their_values(shown):
    table = pd.DataFrame(
        {"H": [1.23456, np.nan], "H_error": [0.02, np.nan], "kept": [26932.0, np.nan]},
        pd.Index([10, 10**9], name="N"),
    )
    rows, around = shown(table, "Entropies:", {"H": "entropy"})
    assert rows == [
        ["hidden symbols N", "entropy", "kept"],
        ["10", "1.23 ± 0.02", "26,932"],
        ["1,000,000,000", "–", "–"],
    ]
    assert around == ["Entropies:", "The number after ± is one standard error."]


def test_a_series_merges_errors_too(shown):
    rows, _ = shown(pd.Series({"a": 0.5, "a_error": 0.1, "eps_d": 0.012345}, name="found"))
    assert rows == [["", "found"], ["a", "0.50 ± 0.10"], ["deep temperature", "0.0123"]]


def test_labels_of_several_levels_get_words_across_and_down(shown):
    levels = {"wet": [False, True], "N": [10], "kind": ["a", "b"]}
    index = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    table = pd.Series([1, 2, 3, 4], index).unstack(["N", "kind"])
    rows, around = shown(table, words={"kind": {"a": "the first"}})
    assert rows[0] == ["wet", "hidden symbols N = 10, the first", "hidden symbols N = 10, kind: b"]
    assert rows[1:] == [["no", "1", "2"], ["yes", "3", "4"]] and not around


def test_text_stays_text(shown):
    said = ["<b>$x$</b>", "N", "010800", "1000"]
    rows, around = shown(pd.DataFrame({"<i>": said}, said), "<script>")
    assert rows == [["", "<i>"], *([word, word] for word in said)] and around == ["<script>"]


def test_an_empty_table_says_so_and_anything_else_is_refused(shown):
    assert shown(pd.DataFrame({"a": []})) == ([], ["The table is empty."])
    with pytest.raises(TypeError, match="DataFrame or Series, not dict"):
        shown({"a": 1})
