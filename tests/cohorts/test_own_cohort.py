"""The cohort notebook, on children that are not ours."""

import re
import shutil

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sources import cells

import rlmlib as rlm
from rlmlib import cohorts

GRAMMAR = rlm.Ensemble(10, 200, 0.01, 0.05, p=0.6).draw(1)
pytestmark = pytest.mark.filterwarnings("ignore::rlmlib.ReadWarning")


@pytest.fixture
def record(write):
    def record(child, months, adult="MOT Mother", n_sentences=200):
        for month in months:
            age = "{};{}.1".format(*divmod(month, 12)) if month else ""
            lines = [
                f"@Participants:\tCHI Target_Child, {adult}",
                f"@ID:\teng|x|CHI|{age}||||Target_Child|||",
            ]
            # An adult says more, so that a sample remains when her common words are left out.
            for code, longest, times in [("CHI", 1 + month // 8, 1), (adult.split()[0], 9, 3)]:
                rng = [*child.encode(), month]
                text = rlm.sample(GRAMMAR, times * n_sentences, max_length=longest, rng=rng)
                lines += [f"*{code}:\t{' '.join(words)} ." for words in text.sentences()]
            path = write(f"mine/{child}/{month}.cha", "\n".join(lines))
        return path.parents[1]

    return record


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(rlm.Results, "figure", lambda *_: None)
    monkeypatch.delenv("RLMLIB_CORPORA", raising=False)

    def run(name="D_your_own_cohort", **given):
        namespace = {}
        for source in cells(name, out=str(tmp_path / "out"), **given):
            exec(source, namespace)
        plt.close("all")
        return namespace, capsys.readouterr().out

    return run


def test_mothers_with_other_codes_and_three_recordings_each(record, run):
    for child, adult in {"Ann": "MOT Mother", "$Bo": "MAD Mother", "Cy": "MUT Mother"}.items():
        folder = record(child, [22, 25, 28], adult)
    found, said = run(cohort=str(folder), word_sizes=[150])
    assert len(found["tidy"]) == 9 and found["tidy"]["order agreement (mother)"].notna().all()
    assert "n = 3" in said and "nan" not in said


def test_one_child_is_judged_by_an_outside_reference_or_not_at_all(record, run, write):
    given = {"cohort": str(record("Ann", [28, 30])), "word_sizes": [150]}
    found, said = run(**given)
    assert found["tidy"]["order agreement"].isna().all() and "Set reference" in said
    assert "Ann is not in this test" in said and "eight before 24 months" in said
    assert "needs three children" in said
    assert run(**given, reference=given["cohort"])[0]["tidy"]["order agreement"].isna().all()
    outside = write(
        "adults.txt", "\n".join(map(" ".join, rlm.sample(GRAMMAR, 999, rng=1).sentences()))
    )
    found, said = run(**given, reference=str(outside), reference_speaker="*", split=29)
    assert found["tidy"]["order agreement"].gt(0.5).all() and "not in this test" not in said


def test_two_children_get_their_own_values_and_a_reason_for_each_gap(record, run):
    record("Ann", [21, 22, 25, 26, 27])
    record("Bo", [22], "FAT Father")
    found, said = run(cohort=str(record("Bo", [25])), word_sizes=150)
    assert "n = " not in said and "another split" not in said and "NaN" not in said
    for name in ["Ann", "Bo"]:
        change = found["found"].loc["child", :, name, "clustering"].item()
        assert re.search(rf"{name} +{round(change, 3) + 0:.3g} ", said.replace("−", "-"))
    assert re.findall("(.*) has no value beyond the control “(.*)”", said) == [
        ("Bo", "fixed grammar"),
        ("Bo", "words left out"),
    ]
    assert "five months" in said and "150 words in the eight before 24 months" in said


def test_a_control_that_two_of_three_children_have_gets_no_interval(record, run):
    record("Ann", [22, 25])
    record("Bo", [22, 25])
    said = run(cohort=str(record("Cy", [22, 25], "FAT Father")), word_sizes=150)[1]
    assert "n = 3" in said and "n = 2" not in said and "Each child's own change" in said


def test_the_groups_name_comes_with_its_tests_and_every_row_with_a_legend(record, run):
    for child in ["Ann", "Bo", "Cy"]:
        folder = record(child, [20, 28])
    found, said = run(cohort=str(folder), word_sizes=150, n_pairs=10)
    assert f"The group as a whole: {cohorts.group_childhood(found['growth'])[0]}." in said
    assert re.search(r"change less the adult's .* 3 +0 +\w+ the bound", said)
    assert not re.search(r"(?i)\b(her|she)\b", said)
    assert set(found["table"].child) == {"Ann", "Bo", "Cy"}
    for ax in found["axes"][1::2]:
        assert [text.get_text() for text in ax.get_legend().texts[:3]] == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize("name, value", [("adult", "Mum"), ("word_sizes", []), ("word_sizes", "x")])
def test_a_bad_parameter_is_refused_by_name(name, value, record, run):
    with pytest.raises(ValueError, match=name):
        run(cohort=str(record("Ann", [22], n_sentences=5)), **{name: value})


def test_a_smaller_cohort_leaves_nothing_of_the_last_and_has_every_column(record, run, tmp_path):
    for child in ["Ann", "Bo", "Cy"]:
        folder = record(child, [22, 25])
    first, tables = run(cohort=str(folder), word_sizes=150)[0], tmp_path / "out/tables"
    assert list(tables.glob("findings_*"))
    second = run()[0]
    assert not list(tables.glob("findings_*"))
    assert not any("Ann" in table.read_text() for table in tables.iterdir())
    for name in ["tidy", "growth"]:
        assert list(second[name]) == list(first[name])


def test_who_comes_from_a_csv_file_and_no_warning_has_a_full_path(record, run, write, tmp_path):
    record("Ann", [22], n_sentences=5)
    folder = record("Anne", [25], n_sentences=5)
    write("mine/Ann/odd.cha", "stray\n*CHI:\tmilk .")
    who = write("who.csv", "\ufeffPath;Child\r\nAnn;Ann\r\nAnne; Ann\r\n;\r\n")
    found, said = run(cohort=str(folder), who=str(who))
    assert found["roster"].child.tolist() == ["Ann"]
    assert "odd.cha, line 1" in said and str(tmp_path) not in said
    with pytest.raises(ValueError, match="path,child"):
        run(cohort=str(folder), who=str(write("who.csv", "Ann,Ann")))


def test_the_analysis_fits_the_child_who_is_named(record, run):
    record("Ann", [22], n_sentences=7)
    given = {"path": str(record("Bo", [22], n_sentences=5)), "child": "Bo", "steps": 1}
    namespace = {}
    for source in cells("A_your_own_analysis", out=given["path"] + "_out", **given):
        if "heard" not in namespace:
            exec(source, namespace)
    plt.close("all")
    assert set(namespace["heard"].sources) == {"Bo/22.cha"}


def test_everyone_is_accounted_for_and_an_archive_replaces_nobody(record):
    folder = record("Ann", [22], n_sentences=5)
    record("Ageless", [0], n_sentences=5)
    record("Di", [23], "FAT Father", 5)
    shutil.make_archive(folder / "backup", "zip", folder / "Ann")
    shutil.make_archive(folder / "Di", "zip", folder / "Di")
    shutil.rmtree(folder / "Di")
    children, roster = cohorts.read(folder)
    assert {child.name: len(child.adult) for child in children} == {"Ann": 15, "Di": 0}
    reasons = roster.set_index("child")["left out"]
    assert "age" in reasons["Ageless"] and reasons["backup"] == "the same recordings as Ann"


def test_the_controls_match_the_childs_lengths_and_keep_their_own_order(record):
    record("Bo", [20])
    [ann, _], _ = cohorts.read(record("Ann", [16, 24, 25, 26, 27]))
    texts = {speaker: text for age, speaker, text in cohorts.speakers(ann) if age == 16.5}
    assert (texts["fixed grammar"].lengths == texts["child"].lengths).all()
    late = ann.speech.select(ann.speech.child_ages > 24).sentences()
    assert all(words in late for words in texts["fixed grammar"].sentences())
    short, whole = texts["words left out"], iter(texts["mother"].words)
    assert short.lengths.mean() == pytest.approx(texts["child"].lengths.mean(), abs=0.1)
    assert all(word in whole for word in short.words)


def test_own_cohort_then_ours_then_the_conclusion(record, run, tmp_path):
    record("Ann", [22, 25], n_sentences=600)
    run(cohort=str(record("Bo", [22, 25])), word_sizes=[150])
    assert "Ann" in set(rlm.read_table(tmp_path / "out/tables/your_cohort.csv").child)
    assert "Ann" not in set(run("4b_cohort")[0]["months"].child)
    verdicts = run("7_conclusion")[0]["verdicts"]
    assert np.array_equal(verdicts.verdict, rlm.read_table(rlm.data_path("claims.csv")).verdict)
    assert not verdicts.changed.any()


@pytest.mark.parametrize("name", ["4b_cohort", "4c_first_combinations"])
def test_mistyped_corpora_never_give_our_saved_numbers(name, run, tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        run(name, corpora=str(tmp_path / "nowhere"))


def test_our_chapter_reads_a_corpus_zipped_or_not(record, tmp_path, monkeypatch):
    monkeypatch.setattr("rlmlib.cohorts.cache.user_cache_path", lambda name: tmp_path / "home")

    def heard():
        namespace, given = {}, {"corpora": str(tmp_path), "n_corpora": 1}
        for source in cells("4b_cohort", out=str(tmp_path / "out"), **given):
            if "children" not in namespace:
                exec(source, namespace)
        return {(c.corpus, c.name): c.speech.sentences() for c in namespace["children"]}

    record("Ann", [22, 25], n_sentences=5)
    folder = shutil.move(record("Bo", [22], n_sentences=5), tmp_path / "cohort/Town")
    unzipped = heard()
    assert {key: len(said) for key, said in unzipped.items()} == {
        ("Town", "Ann"): 10,
        ("Town", "Bo"): 5,
    }
    shutil.make_archive(folder, "zip", folder.parent, "Town")
    shutil.rmtree(folder)
    assert heard() == unzipped
