"""How claims are judged, whose numbers they are judged on, and the check against drift."""

import re
import runpy
import shutil

import numpy as np
import pandas as pd
import pytest
from sources import ROOT

import rlmlib as rlm
from rlmlib import claims

PASS, FAIL, NEAR_IN, NEAR_OUT = (1.5, 0.1), (3, 0.1), (1.9, 0.1), (2.1, 0.1)


def judge(rows, **choices):
    found = pd.DataFrame(rows, columns=["value", "error"])
    return claims.judge(found.assign(**{f"choice: {k}": v for k, v in choices.items()}), 1, 2)


@pytest.mark.parametrize(
    ("rows", "word"),
    [
        ([PASS], "holds"),
        ([(1.5, 0.3)], "undecided"),
        ([(1.5, np.nan)], "undecided"),
        ([(np.nan, 0)], "undecided"),
        ([FAIL, (0, 0.1)], "fails"),
        ([PASS, (1.4, 0)], "holds"),
        ([PASS, NEAR_IN], "undecided"),
        ([PASS, PASS, NEAR_IN], "holds"),
        ([PASS, PASS, NEAR_OUT], "mostly holds"),
        ([PASS] * 5 + [(np.nan, np.nan)], "mostly holds"),
        ([PASS] * 3 + [FAIL], "mostly holds"),
        ([PASS] * 2 + [FAIL], "holds in part"),
        ([PASS] + [FAIL] * 3, "mostly fails"),
        ([FAIL, FAIL, NEAR_OUT], "fails"),
        ([FAIL, FAIL, NEAR_IN], "mostly fails"),
    ],
)
def test_the_verdict_follows_the_majority_and_owns_up_to_exceptions(rows, word):
    assert judge(rows).word == word


def test_few_children_need_a_wider_interval():
    found = pd.DataFrame({"value": [1.5], "error": 0.2})
    assert [claims.judge(found.assign(n=n), 1, 2).word for n in [3, 30]] == ["undecided", "holds"]


def test_the_tally_names_only_the_choice_that_sets_the_exception_apart():
    verdict = judge([PASS] * 6 + [FAIL] * 2, N=[10, 10, 20, 20, 40, 40, 80, 80], h=[0, 1] * 4)
    assert verdict.tally == "Of 8 ways to measure it, 6 pass and 2 fail (hidden symbols N = 80)."


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return claims.verdicts(rlm.Results("7", {"out": str(tmp_path_factory.mktemp("out"))}))


def after_a_run(notebook, folder, change, **parameters):
    """The verdicts after a notebook has left its findings, as it would in Jupyter."""
    table = rlm.read_table(rlm.data_path(name := f"findings_{notebook}.csv"))
    rlm.write_table(change(table), folder / "tables" / name, table.attrs["parameters"] | parameters)
    return claims.verdicts(rlm.Results("7", {"out": str(folder)}))


def test_the_committed_verdicts_follow_from_the_committed_findings(book):
    committed = rlm.read_table(rlm.data_path("claims.csv")).set_index("claim")
    assert book.verdict.to_dict() == committed.verdict.to_dict() and not book.changed.any()


def test_other_peoples_data_is_not_judged_and_our_own_hypotheses_are_marked(book):
    assert book.verdict["Peter's degree exponent is 1.3"] == "not comparable"
    assert book.whose["The model, placed there, has their clustering"] == "ours"


def test_a_split_headline_gives_its_count(book):
    lines = claims.headlines(book, "claims")
    split = lines[lines.verdict.str.contains("mostly")]
    assert len(split) and split.reason.str.contains(r"Of \d+ ways").all()
    with pytest.raises(ValueError, match="group 'other'"):
        claims.headlines(book, "other")


def test_a_verdict_on_a_small_run_says_so_and_how_to_get_back(book, tmp_path, capsys):
    lose_errors = lambda table: table.assign(error=np.nan)  # noqa: E731
    table = after_a_run("1a_surface_transition", tmp_path, lose_errors, n_grammars=1)
    lines = claims.headlines(table, "conclusions")
    assert lines.verdict.iloc[0] == "undecided" and not lines.changed.iloc[1:].any()
    claims.show(lines[:1])
    shown = capsys.readouterr().out
    file = tmp_path / "tables/findings_1a_surface_transition.csv"
    usual = rlm.read_table(rlm.data_path(file.name)).attrs["parameters"]["n_grammars"]
    for words in ["(on your run)", "is “holds”", f"n_grammars = 1 (the book has {usual})"]:
        assert words in shown
    assert str(file) in shown and "Evidence" in shown and "committed_only = True" in shown
    assert (
        "delete" not in shown and claims.headlines(book, "conclusions").reason.iloc[0] not in shown
    )
    back = claims.verdicts(rlm.Results("7", {"out": str(tmp_path)}), committed_only=True)
    assert back.equals(book) and file.exists()


def test_other_values_stand_beside_the_books_though_the_verdict_is_the_same(book, tmp_path, capsys):
    table = after_a_run(
        "1a_surface_transition", tmp_path, lambda t: t.eval("value = 1.05 * value"), seed=0
    )
    claims.show(claims.headlines(table, "conclusions")[:1])
    shown, claim = capsys.readouterr().out, "Cooling the lexicon lowers the word entropy (Fig. 3a)"
    yours, usual = table["values"][claim], book["values"][claim]
    assert yours != usual and f"{yours} (the book has {usual})" in shown
    assert "The book's verdict is the same." in shown


@pytest.mark.parametrize("factor, flagged", [(1, False), (1.5, True)])
def test_an_edited_cell_is_noticed_by_its_numbers(factor, flagged, tmp_path):
    table = after_a_run(
        "1a_surface_transition", tmp_path, lambda t: t.eval(f"value = {factor} * value")
    )
    assert table.changed.str.contains("other numbers").any() == flagged


@pytest.mark.parametrize("notebook", ["8j_audit_children", "4c_first_combinations"])
def test_a_users_children_never_feed_a_verdict(notebook, book, tmp_path):
    assert after_a_run(notebook, tmp_path, lambda t: t[:3].assign(value=-9)).equals(book)


def test_ci_fails_when_a_verdict_or_a_finding_moves(tmp_path, capsys):
    compare = runpy.run_path(ROOT / ".ci/compare.py")["main"]

    def after(name, change):
        table = rlm.read_table(rlm.data_path(name))
        for folder, version in {"old": table, "new": change(table)}.items():
            shutil.rmtree(tmp_path / folder, ignore_errors=True)
            rlm.write_table(version, tmp_path / folder / name, {})
            rlm.write_table(
                pd.DataFrame({"verdict": ["holds"]}), tmp_path / folder / "conclusions.csv", {}
            )
        return compare(tmp_path / "new", tmp_path / "old")

    findings = "findings_1_model.csv"
    assert not after(findings, lambda t: t.assign(value=t.value + t.error))
    assert after(findings, lambda t: t.assign(value=t.value + 3 * t.error))
    assert after(findings, lambda t: t.assign(value=np.nan))
    assert after(findings, lambda t: t[1:])
    neural = "findings_6a_neural_learners.csv"
    assert not after(neural, lambda t: t.assign(value=t.value + 5 * t.error.fillna(0)))
    assert after(neural, lambda t: t.assign(value=t.value + 6 * t.error.fillna(0)))
    assert after("children.csv", lambda t: t.assign(clustering=1.01 * t.clustering))
    assert after("claims.csv", lambda t: t.replace("holds", "undecided"))
    assert "was 'holds', and is 'undecided'" in capsys.readouterr().out


def test_a_reason_speaks_in_the_words_of_the_tables(book):
    reasons = " ".join(book.reason)
    assert "divided by that with no bias" in reasons and "(sign as printed)" in reasons
    assert not re.findall(
        r"\b(?:eps|H|U|P|Q|gamma)_\w+|\b(?:sign|values|graph|quantity) =", reasons
    )
