"""One decision on who is a child, for `by_child`, `concatenate` and `cohorts.read`."""

import pickle
import shutil
from dataclasses import replace

import pytest

import rlmlib as rlm
from rlmlib import cohorts

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


def chat(path, name="", study="Town", age="2;00.", sex=""):
    return (
        f"@Begin\n@Participants:\tCHI {name} Target_Child, MOT Mother\n"
        f"@ID:\teng|{study}|CHI|{age}|{sex}|||Target_Child|||\n@Comment:\t{path}\n"
        "*CHI:\tmore milk .\n*MOT:\tno more .\n@End\n"
    )


@pytest.fixture
def lay(write, tmp_path):
    """Each entry is a path, and then the child's name, study, age and sex, parted by commas."""

    def lay(entries):
        for entry in entries.split():
            path, *said = entry.split(",")
            write(f"all/{path}.cha", chat(path, *said))
        return tmp_path / "all"

    return lay


def sizes(text):
    return {name: len(own) for name, own in text.by_child().items()}


LAYOUTS = {
    "Town/Ann/a Town/Ann/b Town/Bo/a": {"Ann": 2, "Bo": 1},
    "Eng-NA/Brown/Eve/a,,Brown Eng-NA/Bloom/Peter/a,,Bloom70": {"Eve": 1, "Peter": 1},
    "Brown/Eve/a,Eve,Brown Other/Eve/b,Eve,Other": {"Eve": 1, "Eve (Other)": 1},
    "Ann/home/a Ann/lab/a Bo/2y/a Bo/3y/a": {"Ann": 2, "Bo": 2},
    "Ann/24/a Ann/30/a,,Town,2;06. Bo/a Bo/0extra/a": {"Ann": 2, "Bo": 2},
    "Town/Ann/park/a Town/Ann/zoo/a Port/Bo/a,,Port": {"Bo": 1, "Ann": 2},
    "Ann/park/a,Ann Ann/zoo/a Bo/a,Bo": {"Ann": 2, "Bo": 1},
    "01/a 02/a 03/a": {"01": 1, "02": 1, "03": 1},
    "age2/Ann/a age2/Bo/a age3/Ann/a": {"Ann": 2, "Bo": 1},
    "1,Ann 2,Bo 3,ANN": {"Ann": 2, "Bo": 1},
    "ann1,Ann ann2 bo1,Bo": {"Ann": 2, "Bo": 1},
    "1,Kid1 2,Kid2": {"Kid1": 1, "Kid2": 1},
    "Dinner/a,Ann Dinner/b,Bo Lab/a,Ann Lab/b,Bo": {"Ann": 2, "Bo": 2},
    "Marie/1,Marie Marilyn/1,Marie Marilyn/2,Marilyn Marilyn/3": {"Marie": 1, "Marilyn": 3},
    "one/1,Inés one/2,Ines,sample one/3,CHI one/4,Niña_Inés two/1,Inés,Other": {"one": 4, "two": 1},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_reader_finds_the_same_children(layout, lay):
    expected, folder = LAYOUTS[layout], lay(layout)
    for path in [folder, shutil.make_archive(folder, "zip", folder)]:
        hers, mothers = (rlm.read_corpus(path, speaker=speaker) for speaker in [None, "MOT"])
        assert sizes(hers) == sizes(mothers) == expected
        assert sizes(rlm.Corpus.concatenate([hers, mothers])) == {
            name: 2 * n for name, n in expected.items()
        }
        found = [(child.name, len(child.speech)) for child in cohorts.read(path)[0]]
        assert sorted(found) == sorted((name.split()[0], n) for name, n in expected.items())


@pytest.mark.parametrize("layout", ["a b", "home/a diary/a", "park/a,Ann zoo/b,Ann", "1;6/a 2;0/a"])
def test_a_childs_own_folder_is_one_child(layout, lay):
    assert sizes(rlm.read_corpus(lay(layout))) == {".": 2}


@pytest.mark.parametrize(
    ("layout", "named"),
    [
        ("1,Sara 2,Sarah", "1.cha has Sara.*2.cha has Sarah"),
        ("1,Ann 2,Bo 3", "3.cha has no name"),
        ("Robert/1,Robert Robert/2,Bob", "2.cha has Bob"),
        ("1,,Town,2;00.,male 2,,Town,2;00.,female", "1.cha has no name, male"),
        ("mine/pim/a mine/pom/a", "pim, pom"),
    ],
)
def test_an_open_case_is_refused_only_when_it_matters(layout, named, lay):
    text = rlm.read_corpus(folder := lay(layout))
    for split in [text.by_child, rlm.Corpus.concatenate([text, text]).by_child]:
        with pytest.raises(ValueError, match=named):
            split()
    with pytest.raises(ValueError, match=named):
        cohorts.read(folder)


def test_joining_goes_by_the_headers_too(lay):
    folder = lay("Brown/Adam/a,,Brown Brown/Eve/a,,Brown Other/Eve/b,,Other")

    def joined(first, second, **options):
        texts = rlm.read_corpus(folder / first), rlm.read_corpus(folder / second, **options)
        return sizes(rlm.Corpus.concatenate(texts))

    assert joined("Brown/Eve", "Other/Eve") == {"Eve": 1, "Eve (Other)": 1}
    assert joined("Brown", "Brown/Eve", speaker="MOT") == {"Adam": 1, "Eve": 2}
    assert joined(".", "Other/Eve/b.cha") == {"Adam": 1, "Eve": 1, "Eve (Other)": 2}
    lay("Cy/2y/a Cy/3y/a")
    assert joined("Cy/2y", "Cy/3y") == {".": 2}


def test_a_corpus_that_was_pickled_without_owners_splits_by_its_folders(lay):
    text = rlm.read_corpus(lay("Town/Ann/a Town/Bo/a"))
    text = replace(text, folders=["Town/0a", "Town/0b"])
    del vars(text)["owners"]
    old = pickle.loads(pickle.dumps(text))
    assert sizes(old) == {"Town": 2} and sizes(rlm.Corpus.concatenate([old, old])) == {"Town": 4}


def test_archives_at_any_depth_read_as_if_unpacked(lay):
    folder = lay("UK/Town/Ann/a UK/Town/Bo/a US/Port/Ann/a,,Port")
    children, roster = cohorts.read(folder)
    assert [(c.corpus, c.name, len(c.reference)) for c in children] == [
        ("Town", "Ann", 1),
        ("Town", "Bo", 1),
        ("Port", "Ann", 0),
    ]
    shutil.make_archive(folder / "UK/Town", "zip", folder / "UK", "Town")
    assert cohorts.read(folder)[1].equals(roster)
    shutil.rmtree(folder / "UK/Town")
    assert cohorts.read(folder)[1].equals(roster)


def test_the_child_can_be_named(write):
    text = chat("").replace("CHI", "LIA").replace("Target_Child", "Child")
    path = write("Lia/a.cha", text.replace("MOT Mother", "MOT Mother, BEN Child"))
    assert rlm.read_corpus(path, speaker="MOT", child="lia").child_ages.tolist() == [24]
    [lia], _ = cohorts.read(path.parent, child="LIA")
    assert (lia.speech.sentences(), lia.adult.sentences()) == ([["more", "milk"]], [["no", "more"]])


@pytest.mark.parametrize("option", ["adult", "child"])
def test_a_wrong_speaker_is_one_error_that_lists_the_speakers(option, lay):
    with pytest.raises(ValueError, match=rf"{option} is MUM.*CHI.*MOT \(Mother\)"):
        cohorts.read(lay("Ann/a Ann/b Bo/a"), **{option: "Mum"})


def test_bad_arguments_are_refused_by_name(lay):
    children, roster = cohorts.read(lay("Ann/a"))
    months = cohorts.monthly(children, word_sizes=2, n_resamples=1)
    assert set(months["size"]) == {"2 words"}
    for name, value in [("word_sizes", "300"), ("word_sizes", []), ("seed", -1), ("measure", "x")]:
        with pytest.raises(ValueError, match=name):
            cohorts.monthly(children, **{name: value})
    with pytest.raises(ValueError, match="children must"):
        cohorts.monthly((children, roster))
    for name, value in [("months", roster), ("split", "2;00"), ("reach", 0)]:
        with pytest.raises(ValueError, match=name):
            cohorts.changes(**{"months": months, name: value})
