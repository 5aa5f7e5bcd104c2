"""Each notebook on a single grammar, with every cell run twice. CI also runs each in a kernel."""

import ast
import io
import re
from contextlib import nullcontext, redirect_stdout
from functools import cache, partial
from importlib.util import find_spec

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sources import NOTEBOOKS, ROOT, cells

import rlmlib as rlm

# These move with the quick parameters, but their errors are not taken over grammars.
NOT_OVER_GRAMMARS = {
    # Over draws of the weights.
    "factor in the linear term",
    # Over planted curves, which come from no grammar.
    "limit fitted to planted curves",
    # Over four model children for each grammar.
    "cooling while growing, beside the children",
    # Over children.
    "change in whole utterances, beyond their length",
    "error when aligned by length, over that by age",
    "share of children with a step up",
    "share of planted steps that are found",
    "share of smoothed children with a step up",
    "steps in clustering at 22 to 26 months, over planted ones",
    "steps in degree at 22 to 26 months, over planted ones",
    "steps in function words at 22 to 26 months, over planted ones",
    "steps in order agreement at 22 to 26 months, over planted ones",
}


class Snapshot:
    def __init__(self, table):
        self.table = table.copy()

    def __eq__(self, other):
        return isinstance(other, Snapshot) and (
            self.table.equals(other.table) or self.table.to_csv() == other.table.to_csv()
        )


def state(value):
    match value:
        case pd.DataFrame() | pd.Series():
            return Snapshot(value)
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
    if all(isinstance(part, ast.FunctionDef) for part in ast.parse(source).body):
        return exec(source, namespace)
    first, second = run(source, namespace), run(source, namespace)
    return [name for name in second if first.get(name) != second[name]]


def test_a_cell_that_builds_on_itself_is_caught():
    namespace = {"table": pd.Series([1.0]), "rng": np.random.default_rng(0)}
    assert changed_by_a_second_run("table = table + 0.01", namespace) == ["table"]
    assert changed_by_a_second_run("rng.random()", namespace) == ["rng"]
    assert changed_by_a_second_run("table.iloc[0] += 1", namespace) == ["table"]
    with pytest.raises(StopIteration):
        changed_by_a_second_run("next(steps)", {"steps": iter([1])})


@cache
def committed_findings():
    return pd.concat(map(rlm.read_table, ROOT.glob("data/*/findings_*.csv")))


def check_errors(found, committed, exempt):
    """One grammar has no spread, so a finding that rests on it must have no standard error.

    A finding that keeps its committed value does not rest on it: it comes from real people, say,
    or from a saved table of many grammars.
    """
    rows = found.dropna(subset=["value", "error"])
    pairs = rows.merge(committed, on="finding", suffixes=("", "_committed"))
    kept = pairs.finding[np.isclose(pairs.value.astype(float), pairs.value_committed, 1e-3, 0)]
    suspects = set(rows.name[~rows.finding.isin(kept)])
    assert not suspects - exempt, "These have an error, though they rest on one grammar."
    assert not exempt & set(found.name) - suspects, "These need no exemption."


def test_an_error_from_one_grammar_and_a_needless_exemption_are_caught():
    def finding(value, error):
        return pd.DataFrame({"finding": ["H"], "name": "H", "value": value, "error": error})

    committed = finding(1.0, 0.1)
    check_errors(finding(1.5, np.nan), committed, set())
    check_errors(finding(1.0, 0.2), committed, set())
    check_errors(finding(1.5, 0.2), committed, {"H"})
    for error in [0.2, 0.0]:  # The second is what np.std gives, and it would mean "exact".
        with pytest.raises(AssertionError, match="rest on one grammar"):
            check_errors(finding(1.5, error), committed, set())
    with pytest.raises(AssertionError, match="need no exemption"):
        check_errors(finding(1.5, np.nan), committed, {"H"})


def test_each_exemption_names_a_finding():
    assert not NOT_OVER_GRAMMARS - set(committed_findings().name)


@pytest.mark.parametrize("name", [path.stem for path in NOTEBOOKS if path.stem != "C_benchmarks"])
def test_a_second_run_changes_nothing_and_one_grammar_gives_no_error(name, tmp_path, monkeypatch):
    if "neural" in name and not all(map(find_spec, ["jax", "optax"])):
        pytest.skip("without JAX, it plots committed tables of many grammars")
    monkeypatch.delenv("RLMLIB_CORPORA", raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rlm.Results, "figure", lambda *_: None)
    monkeypatch.setattr(
        "rlmlib.book.results.sweep", lambda *a, **k: rlm.sweep(*a, **k | {"n_jobs": 1})
    )
    monkeypatch.setattr("rlmlib.sweeps.sweeping.threadpool_limits", nullcontext)  # One thread.
    last_tables = {}  # Each finding rewrites its notebook's table, and we need only the last.

    def table(self, name, rows, write=rlm.Results.table):
        if name.startswith("findings_"):
            last_tables[name] = partial(write, self, name, rows)
        else:
            write(self, name, rows)

    monkeypatch.setattr(rlm.Results, "table", table)
    namespace = {"__name__": "__main__"}
    for source in cells(name, n_grammars=1, binder_grammars=1, kind_grammars=1, cache=True):
        assert not changed_by_a_second_run(source, namespace), source
    for write in last_tables.values():
        write()
    assert {entry.name for entry in tmp_path.iterdir()} <= {"out"}
    for file in tmp_path.glob("out/tables/findings_*.csv"):
        check_errors(rlm.read_table(file), committed_findings(), NOT_OVER_GRAMMARS)


def measure_own_text(tmp_path, **given):
    namespace = {"__name__": "__main__"}
    for source in cells("A_your_own_analysis", out=str(tmp_path / "out"), **given):
        exec(source, namespace)
        if "table" in namespace:
            return namespace["table"].set_index("file")


@pytest.fixture
def recordings(tmp_path):
    (folder := tmp_path / "child").mkdir()
    rng = np.random.default_rng(0)
    for name, n_sentences in {"short": 1, "middle": 100, "long": 300}.items():
        lines = map(" ".join, rng.choice(list("abcdefghijklmnopqrst"), (n_sentences, 3)))
        (folder / f"{name}.txt").write_text("\n".join(lines))
    return str(folder)


@pytest.mark.parametrize(
    "equal_size, size, left_out",
    [(None, 200, ["short.txt"]), (400, 400, ["middle.txt", "short.txt"])],
)
def test_a_short_recording_is_named_and_spoils_no_other(
    equal_size, size, left_out, recordings, tmp_path, capsys
):
    table = measure_own_text(tmp_path, path=recordings, equal_size=equal_size)
    cut = table[["equal size", "equal size_error", "shuffled", "shuffled_error"]]
    assert cut.loc[left_out].isna().all(axis=None) and (cut.drop(left_out) > 0).all(axis=None)
    printed = capsys.readouterr().out
    assert f"{size} words" in printed and re.findall(r"\w+\.txt", printed) == left_out


def test_two_children_are_named_and_only_our_files_are_listed(write, tmp_path, capsys):
    for name in ["Ann", "Bo"]:
        for file in rlm.data_path("examples/child").glob("*.cha"):
            write(f"two/{name}/{file.name}", file.read_text().replace("milk", name))
    write("out/figures/your_cohort.png", "")
    namespace, legends = {"__name__": "__main__"}, []
    given = {"path": str(tmp_path / "two"), "out": str(tmp_path / "out"), "n_grammars": 1}
    for source in cells("A_your_own_analysis", **given):
        exec(source, namespace)
        if "your_text" in source:
            legends = [text.get_text() for text in namespace["a"].get_legend().texts]
        plt.close("all")
    assert legends == ["Ann", "Bo"]
    listed = capsys.readouterr().out.partition("this notebook runs:")[2].split()
    assert len(listed) == 8 and all((tmp_path / "out" / name).stat().st_size for name in listed)


def test_a_size_that_no_recording_has_is_refused(recordings, tmp_path):
    with pytest.raises(ValueError, match="equal_size must be from 1 to 900"):
        measure_own_text(tmp_path, path=recordings, equal_size=901)


def test_a_missing_path_is_shown_in_full(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=re.escape(str(tmp_path / "nowhere"))):
        measure_own_text(tmp_path, path="nowhere")


def test_the_neural_notebooks_without_jax_and_with_a_bad_model(tmp_path, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name, *_: None)
    monkeypatch.setattr(rlm.Results, "figure", lambda *_: None)
    for name in ["8n_audit_neural", "6a_neural_learners"]:
        namespace = {}
        for source in cells(name, out=str(tmp_path)):
            exec(source, namespace)
        plt.close("all")
        assert not namespace["can_train"] and namespace["history"].attrs["source"] == "committed"
    score, model, grammar = (namespace[name] for name in ["score", "my_model", "my_grammar"])
    for wrong in [np.log, np.sqrt, lambda laws: laws * np.nan, lambda laws: laws[..., 1:]]:
        with pytest.raises(ValueError, match="probabilities|shape"):
            score(lambda tokens, wrong=wrong: wrong(model(tokens)), grammar)
