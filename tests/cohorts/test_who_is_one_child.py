"""One decision on who is a child, for `by_child`, `concatenate` and `cohorts.read`."""

import pickle
import shutil
import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import rlmlib as rlm
from rlmlib import cohorts

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")


def chat(path, name="", study="Town", age="2;00.", sex="", birth="", code="CHI", word="milk"):
    return (
        f"@Begin\n@Participants:\t{code} {name} Target_Child, MOT Mother\n"
        f"@ID:\teng|{study}|{code}|{age}|{sex}|||Target_Child|||\n@Comment:\t{path}\n"
        f"@Birth of {code}:\t{birth}\n*{code}:\tmore {word} .\n*MOT:\tno more .\n@End\n"
    )


@pytest.fixture
def lay(write, tmp_path):
    """Each entry is a path, and then the other arguments of `chat`, parted by commas."""

    def lay(entries):
        for entry in entries.split():
            path, *said = entry.split(",")
            write(f"all/{path}.cha", chat(path, *said))
        return tmp_path / "all"

    return lay


def sizes(text):
    return {name: len(own) for name, own in text.by_child().items()}


BOY, GIRL = ",,Town,2;00.,male,01-JAN-2020", ",,Town,2;00.,female,05-JUN-2021"
LAYOUTS = {
    "Town/Ann/a Town/Ann/b Town/Bo/a": {"Ann": 2, "Bo": 1},
    "Eng-NA/Brown/Eve/a,,Brown Eng-NA/Bloom/Peter/a,,Bloom70": {"Eve": 1, "Peter": 1},
    "Brown/Eve/a,Eve,Brown Other/Eve/b,Eve,Other": {"Eve": 1, "Eve (Other)": 1},
    "Ann/home/a Ann/lab/b Bo/2y/a Bo/3y/a,,Town,3;00.": {"Ann": 2, "Bo": 2},
    "Ann/24/a,Ann Ann/30/a,Ann,Town,2;06. Bo/a Bo/0extra/b": {"Ann": 2, "Bo": 2},
    "01/a 02/a 03/a": {"01": 1, "02": 1, "03": 1},
    "M01/a M02/b 2001/c 2002/d 24/e": dict.fromkeys(["M01", "M02", "2001", "2002", "24"], 1),
    "age2/Ann/a age2/Bo/a age3/Ann/b": {"Ann": 2, "Bo": 1},
    "1,Ann 2,Bo 3,ANN": {"Ann": 2, "Bo": 1},
    "1,Kid1 2,Kid2": {"Kid1": 1, "Kid2": 1},
    "Dinner/a,Ann Dinner/b,Bo Lab/c,Ann Lab/d,Bo": {"Ann": 2, "Bo": 2},
    f"park/a,Ann{BOY[1:]} zoo/b,Ann{BOY[1:]}": {"Ann": 2},
    "one/1,Inés one/3,CHI one/4,Niña_Ines two/1,Inés,Other": {"one": 3, "two": 1},
    f"1{BOY},KID 2{GIRL},KID": {"all (male)": 1, "all (female)": 1},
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
        found = [(child.name.split()[0], len(child.speech)) for child in cohorts.read(path)[0]]
        assert sorted(found) == sorted((name.split()[0], n) for name, n in expected.items())


@pytest.mark.parametrize("layout", ["a b", "home/a diary/b", "1;6/a,,Town,1;06. 2;0/a"])
def test_a_childs_own_folder_is_one_child(layout, lay):
    assert sizes(rlm.read_corpus(lay(layout))) == {".": 2}


DOUBTS = {
    "X/P01/a,Ann X/P02/b,Ann": "or of two who are called Ann",
    "X/1,Sara X/2,Sarah": "2.cha and X/1.cha differ in the child's name",
    "X/1,Ann X/2,Bo X/3": "differ in the child's name",
    "X/1,,Town,2;00.,male X/2,,Town,2;00.,female": "differ in the child's sex",
    "X/1,,Town,2;00.,,,ADA X/2,,Town,2;00.,,,BEN": "differ in the child's speaker's code",
    "X/home/a X/lab/a": "two recordings with one name and age",
    "X/pim/a X/pom/b": "pim may be a child, or only some recordings of X",
    "X/Ann/a,,Town X/Town/Ann/b": "or of two who are called Ann",
}


@pytest.mark.parametrize("layout", DOUBTS)
def test_a_doubt_costs_only_its_folder_and_who_settles_it(layout, lay):
    text = rlm.read_corpus(folder := lay(f"Cy/a,Cy {layout}"))
    for split in [text.by_child, rlm.Corpus.concatenate([text, text]).by_child]:
        with pytest.raises(ValueError, match=DOUBTS[layout]):
            split()
    children, roster = cohorts.read(folder)
    assert [child.name for child in children] == ["Cy"]
    assert roster["left out"].str.contains(DOUBTS[layout]).any()
    expected = {"Cy": 1, "Zoe": len(layout.split())}
    assert sizes(rlm.read_corpus(folder, who={"X": "Zoe"})) == expected
    assert {c.name: len(c.speech) for c in cohorts.read(folder, who={"X": "Zoe"})[0]} == expected


def test_one_run_lists_every_doubt(lay, write):
    folder = lay("Cy/a Nat/1,Nat Nat/2,Nat Nat/3,Nta")
    twins = chat("", "Ada").replace("MOT Mother", "MOT Mother, BEN Ben Target_Child")
    write("all/Twins/a.cha", twins.replace("@End", "@Age of BEN:\t2;00.\n*BEN:\tmine .\n@End"))
    write("all/Cy/notes.txt", "she had a cold")
    children, roster = cohorts.read(folder)
    assert [child.speech.sentences() for child in children] == [[["more", "milk"]]]
    assert roster["left out"].astype(bool).tolist() == [False, True, True]
    with pytest.raises(ValueError, match="(?s)Nat/3.cha.*more than one target child"):
        rlm.read_corpus(folder, speaker="*").by_child()
    children, _ = cohorts.read(folder, who={"Nat/3.cha": "Nat", "Twins": "Ben"})
    assert {c.name: len(c.speech.words) for c in children} == {"Cy": 2, "Nat": 6, "Ben": 1}


@pytest.mark.parametrize("who", [{"Nobody": "Ann"}, {"Ann": ""}, {"Ann": 3}, "Ann"])
def test_a_bad_who_is_refused_by_name(who, lay):
    with pytest.raises(ValueError, match="who "):
        cohorts.read(lay("Ann/a"), who=who)


@pytest.mark.parametrize("odd", [",,Town,2;00.,male", ",,Port", ",,Town,2;00.,,02-JAN-2020"])
def test_one_file_with_another_header_is_left_out_and_never_joined(odd, lay):
    usual = " ".join(f"Ada/{i},Ada,Town,2;00.,female,01-JAN-2020" for i in range(1, 20))
    folder = lay(f"{usual} Ada/0{odd}")
    for path in [folder, folder / "Ada"]:
        children, roster = cohorts.read(path)
        assert [(child.name, len(child.speech)) for child in children] == [("Ada", 19)]
        assert "0.cha and " in roster.set_index("child")["left out"]["Ada (other files)"]
    for who in [{"Ada": "Ada"}, {"Ada/0.cha": "Ada"}]:
        assert sizes(rlm.read_corpus(folder, who=who)) == {"Ada": 20}


def test_a_folder_with_a_neighbours_name_in_some_headers_is_in_doubt(lay):
    folder = lay("Marie/1,Marie Marilyn/2,Marie Marilyn/3,Marie Marilyn/4,Marilyn")
    with pytest.raises(ValueError, match="differ in the child's name"):
        rlm.read_corpus(folder).by_child()
    assert [child.name for child in cohorts.read(folder)[0]] == ["Marie"]
    assert sizes(rlm.read_corpus(folder, who={"Marilyn": "Marilyn"})) == {"Marie": 1, "Marilyn": 3}


HEADERS = st.tuples(
    st.sampled_from(["", "Ann", "Anna", "Bo"]),
    st.sampled_from(["Town", "Port"]),
    st.sampled_from(["male", "female"]),
    st.sampled_from(["01-JAN-2020", "05-JUN-2021"]),
)
FOLDERS = ["Ann", "Bo", "Town", "home", "lab", "2y", "M01", "M02", "2001", "24", "park"]
PLACES = st.tuples(st.lists(st.sampled_from(FOLDERS), max_size=3), st.sampled_from("ab"))


def can_be_told_apart(a, b):
    """By more than a name that one of them lacks."""
    return a[1:] != b[1:] or len({a[0], b[0]} - {""}) == 2


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(HEADERS, min_size=2, max_size=3, unique=True),
    st.lists(st.tuples(st.integers(0, 2), PLACES, st.sampled_from(["CHI", "KID"])), max_size=8),
)
def test_two_children_are_never_one(people, files):
    with tempfile.TemporaryDirectory() as root, warnings.catch_warnings(action="ignore"):
        for person, (folders, stem), code in [(0, ([], "z"), "CHI"), *files]:
            name, study, sex, birth = people[i := person % len(people)]
            path = Path(root, *folders, f"{stem}.cha")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(chat(path, name, study, "2;00.", sex, birth, code, f"w{i}"))
        children, roster = cohorts.read(root, progress=False)
        assert roster.words.sum() == 2 * len(list(Path(root).rglob("*.cha")))
        texts = [child.speech for child in children]
        if not any(roster["left out"]):
            whole = rlm.read_corpus(root, progress=False)
            texts += rlm.Corpus.concatenate(whole.by_source().values()).by_child().values()
    for text in texts:
        heard = [people[int(word[1])] for _, word in text.sentences()]
        assert not any(can_be_told_apart(a, b) for a in heard for b in heard)


def test_no_warning_or_reason_quotes_a_date_of_birth(write, lay):
    text = chat("", age="", birth="15.01.2020").replace("*CHI", "@Date:\t20.01.2022\n*CHI")
    write("all/Ada/a.cha", text)
    folder = lay("Bo/a,,Town,2;00.,,01-JAN-2020 Bo/b,,Town,2;00.,,02-JAN-2020")
    with pytest.warns(rlm.ReadWarning, match="@Birth or @Date is not a date") as heard:
        reasons = " ".join(cohorts.read(folder)[1]["left out"])
    assert "date of birth" in reasons and "2020" not in reasons
    assert not any("01.2020" in str(warning.message) for warning in heard)


def test_joining_goes_by_the_headers_too(lay):
    folder = lay("Brown/Adam/a,,Brown Brown/Eve/a,,Brown Other/Eve/b,,Other")

    def joined(first, second, **options):
        texts = rlm.read_corpus(folder / first), rlm.read_corpus(folder / second, **options)
        return sizes(rlm.Corpus.concatenate(texts))

    assert joined("Brown/Eve", "Other/Eve") == {"Eve": 1, "Eve (Other)": 1}
    assert joined("Brown", "Brown/Eve", speaker="MOT") == {"Adam": 1, "Eve": 2}
    assert joined(".", "Other/Eve/b.cha") == {"Adam": 1, "Eve": 1, "Eve (Other)": 2}
    lay(f"Cy/2y/a Cy/3y/b Di/2y/a{BOY} Di/3y/b{GIRL}")
    assert len(joined("Di/2y", "Di/3y")) == 2
    assert joined("Cy/2y", "Cy/3y") == {".": 2}


def test_a_corpus_that_was_pickled_without_owners_splits_by_its_folders(lay):
    text = rlm.read_corpus(lay("Town/Ann/a Town/Bo/a"))
    vars(text)["folders"] = ["Town/0a", "Town/0b"]
    del vars(text)["owners"]
    old = pickle.loads(pickle.dumps(text))
    assert old.folders.tolist() == ["Town/0a", "Town/0b"]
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
