"""The manual's code runs and gives what its pages show, and no link in a Markdown file is dead.

A page's blocks are taken in order, in an empty folder:

- One that follows "Save this as `name`:" is written to that file.
- Python is run. A `text` block straight after it is all that it prints.
- Shell commands are checked against their program's real options, and `rlm run` against the
  notebooks' parameters. `cd` and `rlm copy` are run, and so is an `rlm run` whose output is shown.
"""

import io
import os
import re
import shlex
import tomllib
import tracemalloc
from collections import deque
from contextlib import chdir, redirect_stdout, suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from unittest.mock import patch
from urllib.parse import unquote, urlsplit

import matplotlib.pyplot as plt
import numpy as np
import pytest
from markdown_it import MarkdownIt
from sources import ROOT, script

import rlmlib as rlm
from rlmlib.book import wording
from rlmlib.book.runner import cli

MANUAL = ROOT / "notebooks/manual"
FOLDERS = ["notebooks", "rlmlib", "data", "tests"]
PAGES = sorted([*ROOT.glob("*.md"), *(p for name in FOLDERS for p in (ROOT / name).rglob("*.md"))])
PAGES = [page for page in PAGES if ".ipynb_checkpoints" not in page.parts]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda p: p.relative_to(ROOT).as_posix())


def tokens(text):
    return MarkdownIt().enable("table").parse(text)


def inline(text, *kinds):
    return [part for token in tokens(text) for part in token.children or [] if part.type in kinds]


def check_install(arguments):
    for extra in re.findall(r"\[(\w+)\]", " ".join(arguments)):
        assert extra in PROJECT["project"]["optional-dependencies"], extra
    for group in re.findall(r"--group (\w+)", " ".join(arguments)):
        assert group in PROJECT["dependency-groups"], group


def check_rlm(arguments):
    with (
        patch.object(cli, "_run", lambda options: 0 if cli._plan(options) else 1),
        patch.object(cli, "_html", return_value=0),
    ):
        assert cli.main(arguments) == 0, arguments


def shell(line, really=False):
    for command in line.removesuffix("&").split("&&"):
        match shlex.split(command.replace(".venv/bin/", ""), comments=True):
            case ["rlm", *arguments] if really:
                assert cli.main(arguments) == 0, line
            case ["rlm", *arguments]:
                check_rlm(arguments)
            case ["cd", folder]:
                os.chdir(folder)
            case ["pip", "install", *arguments]:
                check_install(arguments)
            case ["dask", program, *arguments]:
                import_module(f"distributed.cli.dask_{program}").main.make_context("", arguments)
            case ["python3", "-m", "venv", ".venv"] | [".", "activate"] | ["pytest"]:
                pass  # .ci/run installs and tests in this way.
            case _:
                raise AssertionError(f"This test cannot check: {command}")


def steady(output):
    """Its lines, without the seconds and the progress of `rlm run`."""
    output = re.sub(r"(?m)(?<= \.\.\. )\d+ s$|^\[\d+ of \d+ done\].*\n", "", output)
    return [line.rstrip() for line in output.splitlines()]


def follow(text, folder):
    """Do what a page says, and return the names that its code defines."""
    blocks, namespace = tokens(text), {"__name__": "__main__"}
    with chdir(folder), plt.rc_context():
        for i, block in enumerate(blocks):
            if block.type != "fence":
                continue
            after = blocks[i + 1 : i + 2]
            shown = "".join(b.content for b in after if (b.type, b.info) == ("fence", "text"))
            saved = re.search(r"Save\sthis\sas\s`(.+)`:$", blocks[i - 2].content if i > 1 else "")
            if saved and blocks[i - 1].type == "paragraph_close":
                Path(saved[1]).write_text(block.content, encoding="utf-8")
                continue
            with redirect_stdout(io.StringIO()) as printed:
                if block.info == "python":
                    exec(block.content, namespace)
                elif block.info == "sh":
                    for line in block.content.splitlines():
                        shell(line, really=bool(shown))
                elif block.info == "toml":
                    tomllib.loads(block.content)
            if shown or block.info == "python":
                assert steady(printed.getvalue()) == steady(shown), block.content
    plt.close("all")
    return namespace


@each_page
def test_a_page_does_what_it_shows(page, write, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    if "from distributed" in text:
        pytest.importorskip("distributed")
    for file in re.findall(r"(?m)^rlm run (notebooks/\S+)", text):  # As in the repository.
        write(file, (ROOT / file).read_bytes())
    monkeypatch.delenv("RLMLIB_CORPORA", raising=False)
    monkeypatch.setenv("TQDM_DISABLE", "1")  # `rlm run` sets it, and this puts it back.
    follow(text, tmp_path)


@each_page
def test_commands_in_a_sentence_are_real(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in inline(page.read_text(encoding="utf-8"), "code_inline"):
        # The changelog also names commands that no longer work.
        if re.match("rlm (run|html)|pip install", code.content) and page.name != "CHANGELOG.md":
            shell(code.content)


@pytest.mark.parametrize(
    "text",
    [
        "```python\nprint(1)\n```\n\n```text\n2\n```",
        "```python\nprint(1)\n```",
        "```sh\nrlm run 1a -p no_such_parameter 1\n```",
        "```sh\nrlm run 1a -p n_grammars many\n```",
        "```sh\nrlm html --no-such-option\n```",
        '```sh\npip install -e ".[no_such_extra]"\n```',
        "```sh\nmake\n```",
    ],
)
def test_a_wrong_page_is_caught(text, tmp_path):
    with pytest.raises((AssertionError, SystemExit)):
        follow(text, tmp_path)


def test_the_stream_of_batches_holds_out_and_keeps_nothing(tmp_path):
    page = follow((MANUAL / "training-data.md").read_text(encoding="utf-8"), tmp_path)
    batches, toy = page["batches"], page["toy"]
    test = rlm.sample(toy, 20, rng=1)

    def heard(held_out):
        tokens = np.ravel(list(islice(batches(toy, held_out, 8, 50, seed=2), 50)))
        whole = np.split(tokens, np.flatnonzero(tokens == toy.T) + 1)[:-1]
        return [[toy.vocabulary[word] for word in sentence[:-1]] for sentence in whole]

    def peak(n_batches):
        tracemalloc.start()
        try:
            deque(islice(batches(toy, test, 32, 128, seed=2), n_batches), maxlen=0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    stream, unwanted = heard(test), test.sentences()
    assert np.isfinite(rlm.log_probability(toy, rlm.Corpus.from_sentences(stream))).all()
    assert not any(sentence in unwanted for sentence in stream)
    assert any(sentence in unwanted for sentence in heard(test.select([])))
    assert peak(50) - peak(10) < 40 * 32 * 128 * 8 / 4  # A quarter of the further batches' bytes.
    tiny = rlm.random_hierarchy(4, 2, 2, rng=1)
    with pytest.raises(ValueError, match="holds every sentence"):
        next(batches(tiny, rlm.sample(tiny, 1000, rng=2), 8, 50, seed=3))


def test_the_example_of_words_is_understood(write, tmp_path, monkeypatch):
    blocks = tokens((MANUAL / "add-a-chapter.md").read_text(encoding="utf-8"))
    path = write("words.toml", next(block.content for block in blocks if block.info == "toml"))
    monkeypatch.setattr(wording, "data_path", lambda name: path)
    words = wording.load("9_repeats")
    assert words.heading("repeats") != "repeats"
    assert words.finding("repeats when cold") != "repeats when cold"


def test_every_option_of_the_command_is_on_its_page(capsys):
    page = (MANUAL / "command.md").read_text(encoding="utf-8")
    for command in ["run", "html", "copy"]:
        with suppress(SystemExit):
            cli.main([command, "--help"])
        options = set(re.findall(r"(?m)^  (--?\w+)", capsys.readouterr().out)) - {"-h"}
        section = page.split(f"\n## rlm {command}\n")[1].split("\n## ")[0]
        assert set(re.findall(r"(?m)^\| `(--?\w+)", section)) == options


def anchors(path):
    """Those that Jupyter gives a notebook's headings, or GitHub a Markdown file's."""
    if path.suffix == ".ipynb":
        cells = script(path.with_suffix(".py")).cells
        text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = path.read_text(encoding="utf-8")
    blocks = tokens(text)
    found = [b.content for a, b in zip(blocks, blocks[1:]) if a.type == "heading_open"]
    found = [heading.replace(" ", "-") for heading in found]
    return found if path.suffix == ".ipynb" else [re.sub(r"[^\w-]", "", a.lower()) for a in found]


def links(page):
    """The file and the anchor of each relative link or picture."""
    # The site's own pieces stand among the notebooks.
    home = ROOT / "notebooks" if page.parent.name == "templates" else page.parent
    for link in inline(page.read_text(encoding="utf-8"), "link_open", "image"):
        url = urlsplit(link.attrs.get("href") or link.attrs["src"])
        if not url.scheme:
            yield (home / unquote(url.path) if url.path else page).resolve(), unquote(url.fragment)


def dead_links(page):
    found = set(links(page))
    known = {file: anchors(file) for file in {f for f, a in found if a and f.is_file()}}
    return {(f.name, a) for f, a in found if not f.exists() or a and a not in known.get(f, [])}


@each_page
def test_no_link_is_dead(page):
    assert not dead_links(page)


def test_a_dead_link_is_caught(write):
    write("b.md", "# It's `here`\n\n```\n# code\n```")
    text = "# Top\n\n[a](#top) [b](b.md#its-here) [c](b.md#code) [d](#Top) ![e](e.png) `[f](f.md)`"
    assert dead_links(write("a.md", text)) == {("b.md", "code"), ("a.md", "Top"), ("e.png", "")}


def test_the_site_has_every_page_of_the_manual_and_all_that_they_link_to():
    listed = {file for file, _ in links(MANUAL / "README.md")} | {(MANUAL / "README.md").resolve()}
    assert {page.resolve() for page in MANUAL.glob("*.md")} <= listed
    for page in (file for file in listed if file.suffix == ".md"):
        assert {file for file, _ in links(page) if file.suffix != ".ipynb"} <= listed, page
