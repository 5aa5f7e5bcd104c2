"""The rules by which 7_conclusion judges, and the check that keeps its verdicts from drifting."""

import runpy
import shutil

import numpy as np
import pandas as pd
import pytest
from book import ROOT, cells

import rlmlib as rlm


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    namespace = {}
    for source in cells("7_conclusion", out=str(tmp_path_factory.mktemp("out"))):
        exec(source, namespace)
        if "show" in namespace:
            break

    def judge(found, **options):
        rows = [("x", "y", choice, *pair) for choice, pair in found.items()]
        columns = ["notebook", "measure", "choice", "value", "error"]
        namespace["findings"] = pd.DataFrame(rows, columns=columns)
        return namespace["claims"][namespace["claim"]("c", "y", 1, 2, see="", **options)]

    return judge


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        ({"": (1.5, 0.1)}, "holds"),
        ({"": (1.5, 0.3)}, "undecided"),
        ({"": (1.5, np.nan)}, "undecided"),
        ({"": (np.nan, 0)}, "undecided"),
        ({"h = 1": (3, 0.1), "h = 2": (0, 0.1)}, "does not hold"),
        ({"h = 1": (1.5, 0.1), "h = 2": (1.4, 0)}, "holds"),
        ({"h = 1": (1.5, 0.1), "h = 2": (2.1, 0.1)}, "depends on h; never fails"),
        ({"h = 1": (1.5, 0.1), "h = 2": (1.9, 0.1)}, "undecided"),
        ({"h = 1": (3, 0.1), "h = 2": (3, 0.1), "h = 3": (2.1, 0.1)}, "does not hold"),
        ({"h = 1": (3, 0.1), "h = 2": (3, 0.1), "h = 3": (1.9, 0.1)}, "depends on h; never passes"),
        ({f"N = {N}; h = {h}": (1.5 * h, 0.1) for N in [5, 9] for h in [1, 2]}, "depends on h"),
        ({f"N = {N}; h = {h}": (h * N, 0) for N in [1, 2] for h in [1, 2]}, "depends on N, h"),
    ],
)
def test_a_claim_holds_or_fails_only_if_all_choices_agree(judge, found, verdict):
    assert judge(found)["verdict"] == verdict


def test_a_verdict_that_depends_shows_the_values_and_other_data_is_not_judged(judge):
    found = {"h = 1": (1.5, 0.1), "h = 2": (3, 0.1)}
    assert judge(found)["values"] == "h = 1: 1.5 ± 0.1 (1 passes); h = 2: 3 ± 0.1 (1 fails)"
    assert judge(found, comparable=False)["verdict"] == "not comparable"


def test_ci_fails_when_a_verdict_or_a_finding_moves(tmp_path, capsys):
    compare = runpy.run_path(ROOT / ".ci/compare.py")["main"]

    def after(name, change):
        shutil.copytree(ROOT / "data", tmp_path, dirs_exist_ok=True)
        rlm.write_table(change(rlm.read_table(tmp_path / name)), tmp_path / name, {})
        return compare(tmp_path, ROOT / "data")

    findings = "findings_1_model.csv"
    assert not after(findings, lambda t: t.assign(value=t.value + t.error))
    assert after(findings, lambda t: t.assign(value=t.value + 3 * t.error))
    assert after(findings, lambda t: t.assign(value=np.nan))
    assert after(findings, lambda t: t[1:])
    assert after("children.csv", lambda t: t.assign(clustering=1.01 * t.clustering))
    assert after("claims.csv", lambda t: t.replace("holds", "undecided"))
    assert "was 'holds', and is 'undecided'" in capsys.readouterr().out
