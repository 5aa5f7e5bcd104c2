"""The cache of `cohorts.read` is private, current and sound."""

import os
import shutil
from unittest.mock import patch

import pytest

from rlmlib import cohorts

CHAT = """@Participants:\tCHI Target_Child, MOT Mother, FAT Father
@ID:\teng|x|CHI|2;00.||||Target_Child|||
*CHI:\t{} .
*MOT:\tno more .
*FAT:\tno .
"""


@pytest.fixture(params=["all", "all.zip"])
def words(request, write, tmp_path, monkeypatch):
    monkeypatch.setattr("rlmlib.cohorts.cache.user_cache_path", lambda name: tmp_path / "home")

    def words(said=None, **options):
        if said:
            write("all/Ann/a.cha", CHAT.format(said))
            shutil.make_archive(tmp_path / "all", "zip", tmp_path / "all")
        roster = cohorts.read(tmp_path / request.param, cache=True, **options)[1]
        return roster["words"].sum(), roster["adult's words"].sum()

    return words


def test_files_are_read_again_only_when_they_or_the_request_change(words):
    assert words("milk") == (1, 2)
    with patch("rlmlib.cohorts.voices.Source", side_effect=AssertionError):
        assert words() == (1, 2)
    assert words(adult="Father") == (1, 1)
    assert words("more milk") == (2, 2)


def test_no_copy_is_left_where_others_can_read_it(words, tmp_path):
    words("milk")
    assert not [*tmp_path.glob("*.voices"), *tmp_path.glob("all/**/*.voices")]
    [kept] = tmp_path.glob("home/cohorts/*")
    if os.name == "posix":
        assert [path.stat().st_mode & 0o777 for path in [kept.parent, kept]] == [0o700, 0o600]


def test_a_damaged_copy_is_rebuilt(words, tmp_path):
    words("milk")
    [kept] = tmp_path.glob("home/cohorts/*")
    whole = kept.read_bytes()
    for damaged in [b"", whole[:-9], whole.replace(b"milk", b"silk")]:
        kept.write_bytes(damaged)
        assert words() == (1, 2) and kept.read_bytes() != damaged
