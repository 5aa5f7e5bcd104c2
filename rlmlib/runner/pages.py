"""Executed notebooks as linked HTML pages that need neither Python nor a network."""

import html
import re
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

import nbformat
from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert import HTMLExporter

from .._outputs import replacing

_MATH = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$(\S(?:[^$]*?\S)??)\$(?!\d)", re.DOTALL)
_STYLE = """<style>body {max-width: 64em; margin: auto !important; font-family: sans-serif}
nav {padding: 1em} nav a {margin-right: 2em; color: #0072B2} li {margin: .4em 0}
.equation {display: flex; align-items: center; margin: 1em 0; overflow-x: auto}
.equation math {flex: 1}</style>"""


def write_pages(out: Path) -> Path:
    """One page for each notebook in `out`. Returns the contents page."""
    folder = out / "html"
    paths = sorted(out.glob("*.ipynb"))
    stems, contents = [path.stem for path in paths], []
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    for i, path in enumerate(paths):
        notebook = nbformat.read(path, as_version=4)
        notebook.metadata.pop("widgets", None)
        page = BeautifulSoup(exporter.from_notebook_node(notebook)[0], "html.parser")
        heading = page.find("h1")
        title = heading.get_text().rstrip("¶") if heading else path.stem
        for script in page.find_all("script"):
            script.decompose()
        _typeset(page)
        _relink(page, stems)
        links = [_link("index", "Contents")]
        links += [_link(stem, f"← {stem}") for stem in stems[max(i - 1, 0) : i]]
        links += [_link(stem, f"{stem} →") for stem in stems[i + 1 : i + 2]]
        page.select("title")[0].string = title
        page.select("body")[0].insert(0, _parsed(f"{_STYLE}<nav>{''.join(links)}</nav>"))
        _write(folder / f"{path.stem}.html", str(page))
        contents.append(f"<li>{_link(path.stem, path.stem)}: {html.escape(title)}</li>")
    _write(
        folder / "index.html",
        f'<!doctype html><meta charset="utf-8"><title>The Random Language Model</title>{_STYLE}'
        f"<h1>The Random Language Model</h1><ul>{''.join(contents)}</ul>",
    )
    return folder / "index.html"


def _write(path: Path, markup: str) -> None:
    with replacing(path) as draft:
        draft.write_text(markup, encoding="utf-8")


def _parsed(markup: str) -> BeautifulSoup:
    return BeautifulSoup(markup, "html.parser")


def _link(stem: str, text: str) -> str:
    return f'<a href="{quote(stem)}.html">{html.escape(text)}</a>'


def _relink(page: BeautifulSoup, stems: list[str]) -> None:
    """Point links between notebooks at their pages. Other local targets become plain text."""
    for link in page.select("a[href]"):
        file, hash_sign, anchor = str(link["href"]).partition("#")
        if file.removesuffix(".ipynb") in stems:
            link["href"] = f"{file.removesuffix('.ipynb')}.html{hash_sign}{anchor}"
        elif file and ":" not in file:
            link.unwrap()


def _typeset(page: BeautifulSoup) -> None:
    """Turn the TeX in prose into MathML, which browsers draw unaided."""
    for text in page.select(".jp-RenderedMarkdown"):
        for piece in text.find_all(string=_MATH):
            if not piece.find_parent(["code", "pre"]):
                parts = _MATH.split(piece)  # Prose, display, inline, prose, ...
                markup = html.escape(parts[0])
                for display, inline, prose in zip(parts[1::3], parts[2::3], parts[3::3]):
                    markup += _equation(display) if display else _formula(inline, "inline")
                    markup += html.escape(prose)
                piece.replace_with(_parsed(markup))
    for name in page.find_all("mi", string="log"):
        name["style"] = "padding: 0 .15em"  # TeX leaves this space, and the converter does not.


def _equation(tex: str) -> str:
    tag = re.search(r"\\tag\{(.*?)\}", tex)
    number = f"({html.escape(tag[1])})" if tag else ""
    body = _formula(tex.replace(tag[0], "") if tag else tex, "block")
    return f'<span class="equation">{body}{number}</span>'


def _formula(tex: str, display: str) -> str:
    try:
        mathml = convert(tex, display=display)
        ElementTree.fromstring(mathml)  # The converter lets a < in \text through as markup.
    except Exception:  # Its errors have no common base.
        fence = "$$" if display == "block" else "$"
        return f"<code>{fence}{html.escape(tex)}{fence}</code>"
    return mathml
