"""The site of a user's own run, and what the reference must hold."""

import errno
import tomllib
from pathlib import Path
from urllib.parse import unquote

import matplotlib.pyplot as plt
import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from sources import ROOT

import rlmlib as rlm
from rlmlib.book import site
from rlmlib.book.runner import cli

PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
TEXT = r"<b>$5 and $6</b> \(x\) *a* {doc}`x`"
MINE = rf"""
# %% [markdown]
# # Large $N$
#
# [A step](<a b.ipynb#Is-Zoë's-step-real?>), [absent](1_model.ipynb) and ![b](beside.png).
# `rlm.sample(g)` and `shuffle`, but not `place`. Spaced $ x + y $, and `$5`.
#
# \begin{{align}} a &= b \\ c &= d \end{{align}}

# %% tags=["front"]
import rlmlib as rlm
place = r"{TEXT}"
print(place)
rlm.Results("mine", {{}}).finding("x", 1, say=place)
"""


def test_every_public_name_has_one_entry_in_the_reference():
    jobs = tomllib.loads((ROOT / "rlmlib/book/site/reference.toml").read_text("utf-8"))["job"]
    parts = {name: getattr(getattr(rlm, name), "__all__", None) for name in rlm.__all__}
    public = [name for name in parts if not parts[name]]
    public += [f"{name}.{part}" for name in parts for part in parts[name] or []]
    assert sorted(name for job in jobs for name in job["names"]) == sorted(public)


def test_another_site_is_not_overwritten(write, capsys):
    theirs = write("www/index.html", "My home page")
    assert cli.main(["html", "--out", str(theirs.parent)]) == 2
    assert theirs.read_text() == "My home page" and "another site" in capsys.readouterr().err


def test_a_users_notebooks_are_shown_as_jupyter_shows_them(write, tmp_path, monkeypatch, capsys):
    def figure():
        return new_code_cell("plot()", outputs=[new_output("display_data", {"image/png": PIXEL})])

    def page(name):
        return BeautifulSoup((tmp_path / "out/html" / name).read_text("utf-8"), "html.parser")

    pasted = new_markdown_cell('![a](attachment:p.png) <img src="attachment:p.png">')
    pasted.attachments = {"p.png": {"image/png": PIXEL}}
    script = new_output("display_data", {"text/html": "<script>alert(1)</script>"})
    cells = [
        *[pasted, figure(), new_code_cell("measure()", outputs=[script])],
        new_markdown_cell('**Fig. 2.** A "cold" $N$\nand `<b>`.\n\nMore.'),
        *[new_markdown_cell("## Is Zoë's step real?"), figure()],
        new_markdown_cell("## Next\n\nNo caption."),
    ]
    odd = ["a b", "index", "search", "50% #1?", "<x>"]
    for name in odd:
        write(f"out/{name}.ipynb", nbformat.writes(new_notebook(cells=cells)))
    plt.imsave(write("work/mine.py", MINE).with_name("beside.png"), [[0]])
    monkeypatch.chdir(tmp_path)
    assert cli.main(["run", "work/mine.py", "--html"]) == 0
    assert "WARNING" not in capsys.readouterr().err

    first, mine = page("index.html").article, page("mine.html").article
    assert [a.text for a in mine.select("a:not(.headerlink)")] == [
        "Download this notebook",
        "A step",
        "rlm.sample(g)",
        "shuffle",
    ]
    file, _, anchor = unquote(mine.select_one("p a")["href"]).partition("#")
    assert page(file).find(id=anchor).name == "h2"
    assert len(mine.select(".math")) == 3 and mine.img["src"].startswith("data:image/png")
    for shown in [first, mine]:
        assert [output.text.strip() for output in shown.select(".output")] == [TEXT, TEXT]
        assert not shown.select(".output b") and "mathjax_ignore" in shown.section["class"]
    listed = {a.text: unquote(a["href"]) for a in first.select(".toctree-l1 > a")}
    for name in odd:
        theirs = page(listed[name]).article
        assert [image["src"][:5] for image in theirs.select("p img")] == ["data:"] * 2
        captions = [image["alt"] for image in theirs.select(".cell_output img")]
        assert captions == ['Fig. 2. A "cold" N and <b>.', "Is Zoë's step real?"]
        assert not theirs.script


def test_strict_makes_a_dead_link_an_error(write, tmp_path, monkeypatch, capsys):
    write("notebooks/0_introduction.py", "")
    write("notebooks/manual/README.md", "# The manual\n\n[Gone](../gone.ipynb)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rlmlib.book.site.reference._entry", lambda name: "")  # Half of the time.
    assert cli.main(["html", "--strict"]) == 2
    said = capsys.readouterr().err
    assert "no page notebooks/gone.ipynb" in said and "\x1b" not in said
    with pytest.raises(FileNotFoundError):
        (tmp_path / "out/html/index.html").read_text()


def test_text_that_means_something_to_myst_is_shown(write, tmp_path, monkeypatch):
    lines = ["%mor: n|juice", "+++ more", "(label)=", "{sub}`x`", "```{r}\nmean(x)\n```"]
    cell = new_markdown_cell("\n\n".join(["# Notes", *lines]))
    mine = write("mine.ipynb", nbformat.writes(new_notebook(cells=[cell])))
    write("notebooks/0_introduction.py", "")
    write("notebooks/manual/README.md", "# The manual")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rlmlib.book.site.reference._entry", lambda name: "")
    page = site.build([mine], tmp_path / "www").with_name("mine.html")
    shown = BeautifulSoup(before := page.read_text("utf-8"), "html.parser").article.get_text()
    assert all(text in shown for text in [*lines[:3], "{sub}x", "mean(x)"])

    def fill(path, *arguments, **options):  # Sphinx only warns if it cannot write a page.
        if path.suffix == ".html":
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_text(path, *arguments, **options)

    write_text = Path.write_text
    monkeypatch.setattr(Path, "write_text", fill)
    with pytest.raises(OSError, match="No space"):
        site.build([mine], tmp_path / "www")
    assert page.read_text("utf-8") == before
