"""The site owns its folder, and replaces it whole or not at all."""

import errno
import shutil

import pytest

from rlmlib.book.site import destination


def held(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


@pytest.fixture
def site(write, tmp_path):
    write("first/index.html", "old")
    destination.replace(tmp_path / "www", write("first/gone.html", "speech").parent)
    return write("second/index.html", "new").parent


def test_the_page_of_a_removed_notebook_goes(site, tmp_path):
    destination.replace(tmp_path / "www", site)
    assert held(tmp_path / "www") == {"index.html": b"new", ".rlm-site": b"index.html\n"}


@pytest.mark.parametrize("name", ["search.html", "_static/mine.css", ".git/HEAD"])
def test_a_file_of_the_users_is_refused_even_in_our_site(name, site, write, tmp_path):
    theirs = write(f"www/{name}", "mine")
    with pytest.raises(ValueError, match=f"{name} is yours"):
        destination.replace(tmp_path / "www", site)
    assert theirs.read_text() == "mine"


def test_a_full_disk_leaves_the_old_site(site, tmp_path, monkeypatch):
    def fill(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = held(tmp_path / "www")
    monkeypatch.setattr(shutil, "copyfile", fill)
    with pytest.raises(OSError, match="No space"):
        destination.replace(tmp_path / "www", site)
    assert held(tmp_path / "www") == before
