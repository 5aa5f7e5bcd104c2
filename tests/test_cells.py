"""Each notebook on a single grammar, with every cell run twice."""

import io
from contextlib import redirect_stdout

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from book import NOTEBOOKS, cells

import rlmlib as rlm

# Findings that come from no grammar at all, or from many draws within one.
NOT_OVER_GRAMMARS = "staggered field over|linear term|Eq. 29|induced field|Peter|Eve|adults|speech"


def state(value):
    match value:
        case pd.DataFrame() | pd.Series():
            return value.to_csv()
        case np.random.Generator():
            return value.bit_generator.state
        case list() | tuple():
            return [state(item) for item in value]
        case dict():
            return {str(key): state(item) for key, item in value.items()}
        case np.ndarray() if value.dtype != object:
            return joblib.hash(value)
        case rlm.Corpus():
            return state(value.words)
        case rlm.Grammar():
            return state([value.M, value.O])
    return repr(value) if isinstance(value, int | float | str) else None


def run(source, namespace):
    with redirect_stdout(io.StringIO()):
        exec(source, namespace)
    plt.close("all")
    return {name: state(value) for name, value in namespace.items() if name[:2] != "__"}


def changed_by_a_second_run(source, namespace):
    first, second = run(source, namespace), run(source, namespace)
    return [name for name in second if first.get(name) != second[name]]


def test_a_cell_that_builds_on_itself_is_caught():
    namespace = {"table": pd.Series([1.0]), "rng": np.random.default_rng(0)}
    assert changed_by_a_second_run("table = table + 0.01", namespace) == ["table"]
    assert changed_by_a_second_run("rng.random()", namespace) == ["rng"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [path.stem for path in NOTEBOOKS if path.stem != "C_benchmarks"])
def test_a_second_run_changes_nothing_and_one_grammar_gives_no_error(name, tmp_path, monkeypatch):
    monkeypatch.delenv("RLMLIB_CORPORA", raising=False)
    monkeypatch.setattr(rlm.Results, "figure", lambda *_: None)
    sweep = rlm.sweep
    monkeypatch.setattr(rlm, "sweep", lambda *a, **k: sweep(*a, **k | {"processes": False}))
    namespace = {"__name__": "__main__"}
    for source in cells(name, out=str(tmp_path), n_grammars=1, binder_grammars=1):
        assert not changed_by_a_second_run(source, namespace), source
    for file in tmp_path.glob("tables/findings_*.csv"):
        found = rlm.read_table(file).dropna()
        assert found.finding[~found.finding.str.contains(NOT_OVER_GRAMMARS)].tolist() == []
