"""Saved measurements never stand in under parameters that cannot reach them."""

import re
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sources import NOTEBOOKS, PATHS, cells, script

import rlmlib as rlm
from rlmlib.book.runner import cli, parameters

# For each notebook, the parameters that may change when it has no transcripts, or no JAX.
FREE = {
    "2b_learning_from_a_mother": "",
    "4a_children": "",
    "4b_cohort": "",
    "4c_first_combinations": "n_grammars",
    "4d_cool_or_grow": "n_grammars",
    "5g_english": "sizes temperatures n_grammars",
    "6a_neural_learners": "",
    "8j_audit_children": "equal_size",
    "8l_audit_placement": "n_grammars true_x_d",
    "8n_audit_neural": "",
    "8o_audit_growth": "n_grammars",
    "8p_audit_mother": "",
}
LOCATIONS = {"out", "cache", "scheduler", "corpora"}


@pytest.fixture(autouse=True)
def without_corpora_or_jax(tmp_path, monkeypatch):
    monkeypatch.delenv("RLMLIB_CORPORA", raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("importlib.util.find_spec", lambda name, *_: None)
    monkeypatch.setattr(rlm.Results, "figure", lambda *_: None)
    monkeypatch.setattr(
        "rlmlib.book.results.sweep", lambda *a, **k: rlm.sweep(*a, **k | {"n_jobs": 1})
    )
    yield
    plt.close("all")


def defaults_of(path):
    return parameters.declared(script(path))[0]


def run(name, namespace, **given):
    for source in cells(name, **given):
        exec(source, namespace)


def test_every_notebook_that_can_do_without_corpora_or_jax_is_listed():
    def can_do_without(path):
        return "corpora" in defaults_of(path) or "can_train" in path.read_text(encoding="utf-8")

    assert {path.stem for path in NOTEBOOKS if can_do_without(path)} == set(FREE)


@pytest.mark.parametrize("name", FREE)
def test_each_parameter_is_refused_unless_it_has_no_part_in_the_saved_tables(name, monkeypatch):
    """The notebook runs once. Whenever it takes a saved table, we try to change each parameter."""
    namespace, refused, saved = {}, set(), rlm.Results.saved
    checked, taken, load = set(), set(), rlm.Results.load
    names = defaults_of(PATHS[name]).keys() - LOCATIONS

    def try_each(*arguments, **options):
        for key in names:
            usual, namespace[key] = namespace[key], "other"
            try:
                saved(*arguments, **options)
            except ValueError as error:
                assert str(error).startswith(f"{key} = 'other' cannot reach")
                assert ("[neural]" if "neural" in name else "Getting the corpora") in str(error)
                refused.add(key)
            namespace[key] = usual
        checked.add(arguments[1])
        return saved(*arguments, **options)

    def noting(results, table):
        found = load(results, table)
        if found.attrs["source"] == "committed":
            taken.add(table)
        return found

    read_once = cache(rlm.read_table)  # Each table is asked for once for each parameter.
    monkeypatch.setattr("rlmlib.book.results.read_table", lambda path: read_once(path).copy())
    monkeypatch.setattr(rlm.Results, "saved", try_each)
    monkeypatch.setattr(rlm.Results, "load", noting)
    monkeypatch.setattr(rlm.Results, "finding", lambda *_, **__: None)  # They only take time.
    run(name, namespace, n_grammars=1 if "n_grammars" in FREE[name] else 2)
    assert taken <= checked and names - refused == set(FREE[name].split())


def test_the_size_of_8js_subsamples_must_be_one_that_was_saved():
    with pytest.raises(ValueError, match="equal_size = 700 .* need the transcripts"):
        run("8j_audit_children", {}, equal_size=700)


def test_a_missing_second_cohort_is_not_filled_in_under_other_parameters(monkeypatch):
    namespace = {}
    for source in cells("4c_first_combinations", adult="Father"):
        if "of_cohorts" not in namespace:
            exec(source, namespace)
    monkeypatch.setattr(rlm.cohorts, "of_the_book", lambda name, *_: ["Ann"] * (name == "first"))
    with pytest.raises(ValueError, match="adult = 'Father' cannot reach .* 'sides_second'"):
        namespace["of_cohorts"](["first", "second"], sides=lambda child: [{"child": child}])


def test_the_error_names_every_changed_parameter_and_our_values():
    results = rlm.Results("mine", {"n_pairs": 30, "adult": "Father", "seed": 14, "colour": "red"})
    message = (
        "adult = 'Father', n_pairs = 30 cannot reach the saved table 'growth', "
        "which was measured with adult = 'Mother', n_pairs = 60."
    )
    with pytest.raises(ValueError, match=re.escape(message)):
        results.saved("growth")
    assert len(results.saved("growth", ignore=["n_pairs", "adult"]))


@pytest.mark.parametrize("sizes", [(500, 1000), np.array([500, 1000]), [500.0, 1e3]])
def test_an_equal_value_of_another_type_is_no_change(sizes):
    assert len(rlm.Results("mine", {"word_sizes": sizes}).saved("cohort_overlap"))


def test_a_table_from_an_earlier_run_is_never_taken_for_ours():
    rlm.Results("4d_cool_or_grow", {"n_pairs": 30}).table("growth", pd.DataFrame({"first": [40]}))
    table = rlm.Results("4d_cool_or_grow", {"n_pairs": 60}).saved("growth")
    assert table.equals(rlm.read_table(rlm.data_path("growth.csv")))


@pytest.mark.parametrize(
    "options, status",
    [("--quick", 0), ("-p n_resamples 3", 1), ("--quick -p n_resamples 4", 1)],
)
def test_only_quick_may_set_such_a_parameter(options, status, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(
        '# %% tags=["parameters"]\nn_resamples = 20  # quick: 3\n\n'
        '# %%\nimport rlmlib as rlm\n\nrlm.Results("mine", globals()).saved("children_monthly")\n'
    )
    assert cli.main(["run", "mine.py", *options.split()]) == status
    assert ("cannot reach" in "".join(capsys.readouterr())) == bool(status)
