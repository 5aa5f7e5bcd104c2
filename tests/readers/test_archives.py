"""Archives read like their folders, and every sentence carries the child's age."""

import struct
import tracemalloc
import unicodedata
import zipfile
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_equal
from test_readers import chat, conllu
from tqdm import tqdm

import rlmlib as rlm

pytestmark = pytest.mark.filterwarnings("error::rlmlib.ReadWarning")
TALK = "*CHI:\tmore milk .", "*MOT:\tno xxx more ."
FILES = {
    "Ann-Marie/a.cha": chat(*TALK, age="3;00."),
    "Ann/b.cha": chat(*TALK, age=""),
    "Ann/a.cha": chat(*TALK),
    "Ann/.hidden.cha": "junk",
    "0metadata.cdc": "junk",
    "inner.zip": "junk",
}


def pack(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def declare(path, offset, layout, value):
    """Change one field of the last entry in the archive's directory."""
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, data.rindex(b"PK\1\2") + offset, value)
    path.write_bytes(data)


@pytest.mark.parametrize("top", ["Town/", "", "./Town/", "Town\\"])
def test_an_archive_reads_like_its_folder(tmp_path, top):
    files = {top + name: text for name, text in FILES.items()}
    extras = {"Town/": "", "__MACOSX/Town/a.cha": "junk", ".DS_Store": "junk"}
    path = pack(tmp_path / "a.ZIP", files | extras)
    zipfile.ZipFile(pack(tmp_path / "b.zip", FILES)).extractall(tmp_path / "folder")
    read = partial(rlm.read_corpus, speaker="*", ages={"b": 30})
    packed = read(path)
    assert list(packed.by_source()) == ["Ann/a.cha", "Ann/b.cha", "Ann-Marie/a.cha"]
    assert packed.dropped["files that are not transcripts"] == 2
    assert_equal(vars(packed), vars(read(tmp_path / "folder")))


def test_an_archive_of_one_file_keeps_its_name(tmp_path):
    assert list(rlm.read_corpus(pack(tmp_path / "a.zip", {"b.txt": "hi"})).sources) == ["b.txt"]


def test_what_is_no_archive_of_text_says_so(tmp_path):
    with pytest.raises(ValueError, match="a.zip holds no file"):
        rlm.read_corpus(path := pack(tmp_path / "a.zip", {}))
    path.write_text("<html>Please sign in</html>")
    with pytest.raises(ValueError, match="a.zip is damaged, or is not a zip"):
        rlm.read_corpus(path)


def test_sizes_are_refused_before_anything_is_read(tmp_path, monkeypatch):
    path = pack(tmp_path / "a.zip", {"a.conllu": "stray", "b.txt": "hi"})
    declare(path, 24, "<I", 256 * 10**6 + 1)
    with pytest.raises(ValueError, match=r"a.zip.b.txt is larger than the limit of 256 MB"):
        rlm.read_corpus(path)
    pack(path, {"a.txt": "hi", "b.txt": "ho", "film.mp4": "not counted"})
    monkeypatch.setattr("rlmlib.readers.archive.MAX_TOTAL_BYTES", 4)
    assert len(rlm.read_corpus(path)) == 2
    monkeypatch.setattr("rlmlib.readers.archive.MAX_TOTAL_BYTES", 3)
    with pytest.raises(ValueError, match="a.zip holds more text than the limit"):
        rlm.read_corpus(path)


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ((8, "<H", 1), "is encrypted"),
        ((10, "<H", 9), "has a compression other than deflate"),
        ((16, "<I", 0), "is damaged"),
        ((20, "<I", 3), "is damaged"),
        ((24, "<I", 5), "is damaged, or larger than the archive declares"),
        ((24, "<I", 0), "is damaged, or larger than the archive declares"),
        ((42, "<I", 10**6), "is damaged"),
    ],
)
def test_a_bad_member_is_named(tmp_path, field, message):
    declare(path := pack(tmp_path / "a.zip", {"a.txt": "hi", "b.txt": "more milk"}), *field)
    with pytest.warns(rlm.ReadWarning, match=f"a.zip.b.txt {message}.*skipped"):
        assert rlm.read_corpus(path).sentences() == [["hi"]]
    declare(pack(path, {"b.txt": "more milk"}), *field)
    with pytest.raises(ValueError, match=f"a.zip.b.txt {message}"):
        rlm.read_corpus(path)


def test_a_member_is_not_inflated_past_its_declared_size(tmp_path):
    declare(path := pack(tmp_path / "a.zip", {"b.txt": "a" * 20_000_000}), 24, "<I", 5)
    read = rlm.read_corpus
    tracemalloc.start()
    with pytest.raises(ValueError, match="larger than"):
        read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6


@pytest.mark.parametrize("progress", [True, False])
def test_progress_counts_files(tmp_path, monkeypatch, capsys, progress):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr("rlmlib._helpers.progress.tqdm", lambda *a, delay, **k: tqdm(*a, **k))
    rlm.read_corpus(pack(tmp_path / "a.zip", FILES), progress=progress)
    assert ("3/3" in capsys.readouterr().err) == progress


MOTHER = "@ID:\teng|test|MOT|25;00.||||Mother|||"
SISTER = "@ID:\teng|test|SIS|{}||||Target_Child|||"


@pytest.mark.parametrize(
    ("text", "given", "ages", "child_ages"),
    [
        (chat(MOTHER, *TALK), None, [25.5, 300], [25.5, 25.5]),
        (chat(MOTHER, *TALK), 30, [25.5, 300], [25.5, 25.5]),
        (chat(MOTHER, *TALK, age=""), None, [np.nan, 300], [np.nan, np.nan]),
        (chat(MOTHER, *TALK, age=""), "2;06.", [30, 300], [30, 30]),
        (chat(TALK[1], age="0;00.", code="ANN"), None, [np.nan], [0]),
        (chat(TALK[1]) + chat(TALK[1], age="3;"), None, [np.nan, np.nan], [25.5, 36]),
        (chat(SISTER.format("4;"), *TALK), None, [25.5, np.nan], [25.5, np.nan]),
        (chat(SISTER.format("2;01.15"), *TALK), None, [25.5, np.nan], [25.5, 25.5]),
    ],
)
def test_every_speaker_carries_the_childs_age(tmp_path, text, given, ages, child_ages):
    (path := tmp_path / "a.cha").write_text(text)
    corpus = rlm.read_corpus(path, speaker="*", ages=given)
    assert_equal([corpus.ages, corpus.child_ages], [ages, child_ages])


def test_a_treebanks_age_is_the_childs_unless_another_speaks(tmp_path):
    speakers = ["# text = hi", "# speaker = CHI", "# speaker = MOT"]
    text = "".join(conllu(speaker, "# age = 2;00.", "1 hi 0") for speaker in speakers)
    (path := tmp_path / "a.conllu").write_text(text)
    assert_equal(rlm.read_corpus(path).child_ages, [24, 24, np.nan])


def packed(path, names):
    """An archive whose names are these bytes, and are not marked as Unicode."""
    with zipfile.ZipFile(path, "w") as archive:
        for i, name in enumerate(names):
            archive.writestr(str(i) * len(name), f"word{i}")
    content = path.read_bytes()
    for i, name in enumerate(names):
        content = content.replace(str(i).encode() * len(name), name)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    "children, written_in, encoding",
    [
        (["Zoé", "Bo"], "utf-8", None),
        (["Zoe\u0301", "Bo"], "utf-8", "utf-8"),
        (["Zoé", "Bo"], "cp437", "cp437"),
        (["表子", "表男"], "shift_jis", "shift_jis"),
    ],
)
def test_names_are_decoded_as_contents_are(children, written_in, encoding, tmp_path):
    names = [f"kids/{child}/a.txt".encode(written_in) for child in children]
    found = rlm.read_corpus(packed(tmp_path / "a.zip", names), encoding=encoding).by_child()
    assert set(found) == {unicodedata.normalize("NFC", child) for child in children}


def test_no_name_is_a_reason_to_refuse_an_archive(tmp_path):
    names = ["Zoé/a.txt".encode("cp437"), "Léa/a.txt".encode(), b"Bo/\x81\xff.pdf"]
    for encoding in [None, "utf-8", "ascii"]:
        text = rlm.read_corpus(packed(tmp_path / "a.zip", names), encoding=encoding)
        assert list(text.by_child()) == ["Léa", "Zoé"]


def test_a_stray_readme_or_a_doubled_folder_changes_nothing(write, tmp_path):
    names = ["README.txt", "kids/notes.pdf", "kids/kids/Ada/a.txt", "kids/kids/Bo/a.txt"]
    for name in names:
        write(name, "word")
    for path in [packed(tmp_path / "a.zip", list(map(str.encode, names))), tmp_path / "kids"]:
        assert list(rlm.read_corpus(path).by_child()) == ["Ada", "Bo"]


def test_a_name_that_comes_twice_gives_both_files(tmp_path):
    with pytest.warns(rlm.ReadWarning, match="has first.txt twice"):
        text = rlm.read_corpus(packed(tmp_path / "a.zip", [b"first.txt"] * 2))
    assert len(text.by_source()) == 2 and text.sentences() == [["word0"], ["word1"]]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_name_that_comes_many_times_stays_short(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for _ in range(50):
            archive.writestr("a.txt", "word")
    with pytest.warns(rlm.ReadWarning, match="has a.txt twice"):
        names = rlm.read_corpus(tmp_path / "a.zip").by_source()
    assert len(names) == 50 and max(map(len, names)) == len("a again 50.txt")
