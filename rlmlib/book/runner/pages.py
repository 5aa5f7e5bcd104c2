"""Executed notebooks as linked HTML pages that need neither Python nor a network."""

import html
import re
from itertools import groupby
from pathlib import Path
from urllib.parse import quote, unquote

import nbformat
from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString
from nbconvert import HTMLExporter
from nbconvert.filters import Highlight2HTML
from pygments.formatters import HtmlFormatter

from ..._helpers.files import replacing
from .contents import PARTS
from .formulas import typeset

_BOOK = "The Random Language Model"
_ABOUT = (
    "Draw a grammar at random, and make its rules more and more uneven: its sentences turn from "
    "noise into something with structure. Lalegani and De Giuli (“Robustness of the Random "
    "Language Model”, arXiv:2309.14913) propose this as a model of how children start to speak. "
    "This book explains their paper, recomputes its figures, and tests its claims."
)
_HIDE = '<label><input type="checkbox" id="hide-code"> Hide the code</label>'


def write_pages(out: Path) -> Path:
    """One page for each notebook in `out`. Returns the contents page."""
    folder = out / "html"
    exporter = HTMLExporter(
        template_name="basic",
        embed_images=True,
        optimistic_validation=True,  # Once, and not after each of its steps.
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    notebooks = {path.stem: nbformat.read(path, 4) for path in sorted(out.glob("*.ipynb"))}
    parts = {
        stem: PARTS.get(n.metadata.get("rlm", {}).get("part")) for stem, n in notebooks.items()
    }
    order = [*PARTS.values(), None]
    pages = {
        s: _page(notebooks[s], exporter, out)
        for s in sorted(parts, key=lambda s: order.index(parts[s]))
    }
    titles = {stem: page.h1.get_text() if page.h1 else stem for stem, page in pages.items()}
    stems, home = list(pages), '<a href="index.html">All chapters</a>'
    for i, (stem, page) in enumerate(pages.items()):
        _relink(page, stems)
        links = [_link(s, f"← {titles[s]}") for s in stems[max(i - 1, 0) : i]]
        links += [_link(s, f"{titles[s]} →") for s in stems[i + 1 : i + 2]]
        _write(
            folder / _file(stem),
            titles[stem],
            f'<nav class="turn">{home}{_HIDE}</nav><main>{page}</main>'
            f'<footer><nav class="turn">{"".join(links)}</nav></footer>',
        )
    _write(folder / "index.html", _BOOK, _front(pages, titles, parts))
    return folder / "index.html"


def _front(
    pages: dict[str, BeautifulSoup], titles: dict[str, str], parts: dict[str, str | None]
) -> str:
    """What this is, the outputs of the cells that are tagged `front`, and the pages by part."""
    body = f"<h1>{_BOOK}</h1>" + (f"<p>{_ABOUT}</p>" if any(parts.values()) else "")
    if found := [str(o) for page in pages.values() for o in page.select(".celltag_front .output")]:
        body += f"<h2>What it finds</h2>{''.join(found)}"
    for part, stems in groupby(pages, parts.get):
        items = "".join(
            f"<li>{_link(s, titles[s])} <small>{html.escape(s)}</small></li>" for s in stems
        )
        body += f'<h2>{part or "Notebooks"}</h2><ul class="part">{items}</ul>'
    return body


def _page(notebook: nbformat.NotebookNode, exporter: HTMLExporter, out: Path) -> BeautifulSoup:
    notebook.metadata.pop("widgets", None)
    # Coloured code has nine tenths of the tags, and needs no change, so it goes in after parsing.
    language = notebook.metadata.get("language_info", {})
    colour = Highlight2HTML(language.get("pygments_lexer", language.get("name", "ipython3")))
    exporter.filters = {"highlight_code": _uncoloured}
    for cell in notebook.cells:  # nbconvert finds a pasted picture only in Markdown's own syntax.
        for name, forms in cell.get("attachments", {}).items():
            for kind, data in list(forms.items())[:1]:
                address = f"data:{kind};base64,{data}"
                tag = rf"""(?<=src=["'])attachment:{re.escape(name)}(?=["'])"""
                cell.source = re.sub(tag, address, cell.source)
    source = notebook.metadata.get("papermill", {}).get("input_path")  # Its pictures are beside it.
    resources = {"metadata": {"path": str(Path(source).parent if source else out)}}
    page = _parsed(exporter.from_notebook_node(notebook, resources)[0])
    for code in page.find_all(class_="uncoloured"):
        code.replace_with(PreformattedString(colour(code.text)))
    for unwanted in page.select("script, .anchor-link"):
        unwanted.decompose()
    typeset(page)
    _add_contents(page)
    _describe_figures(page)
    _fit_tables(page)
    for code in page.select("div.input"):
        code.name, code["open"] = "details", ""
        code.insert(0, _parsed("<summary>Code</summary>"))
    return page


def _uncoloured(code: str, **_: object) -> str:
    return f'<div class="uncoloured">{html.escape(code)}</div>'


def _write(path: Path, title: str, body: str) -> None:
    style = HtmlFormatter().get_style_defs(".highlight")
    style += Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    with replacing(path) as draft:
        draft.write_text(
            '<!doctype html><html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{html.escape(title)}</title><style>{style}</style>"
            f"<body>{body}<script>{script}</script></body></html>",
            encoding="utf-8",
        )


def _add_contents(page: BeautifulSoup) -> None:
    """List the sections, after the opening prose."""
    items = ""
    for heading in page.select(":is(h1, h2, h3, h4, h5, h6)[id]"):
        # A browser decodes a link's anchor, however much of it was encoded, but never an id.
        heading["id"] = anchor = unquote(str(heading["id"]))
        if heading.name in ["h2", "h3"]:
            text = html.escape(heading.get_text())
            items += f'<li class="{heading.name}"><a href="#{quote(anchor)}">{text}</a></li>'
    if items and (first := page.select_one("h2[id], h3[id], .code_cell")):
        first.insert_before(_parsed(f'<nav class="contents"><ul>{items}</ul></nav>'))


def _describe_figures(page: BeautifulSoup) -> None:
    """Alt text: the paragraph that follows a figure, or else the heading above it."""
    for image in page.select(".output img"):
        if image.get("alt") not in [None, "No description has been provided for this image"]:
            continue
        cell = image.find_parent(class_="cell")
        after = cell.find_next_sibling(_has_prose_or_figure) if cell else None
        caption = after.select_one(".text_cell_render > p:first-child") if after else None
        source = caption or image.find_previous(["h1", "h2", "h3"])
        image["alt"] = " ".join(source.get_text().split()) if source else "Figure"


def _has_prose_or_figure(cell: Tag) -> bool:
    return bool(cell.select_one(".text_cell_render, img"))


def _fit_tables(page: BeautifulSoup) -> None:
    """Let wide tables scroll, and label the cells of verdicts for the layout of a phone."""
    for table in page.select("table"):
        table.wrap(page.new_tag("div", attrs={"class": "wide"}))
        names = [name.get_text() for name in table.select("thead th")]
        if "verdict" in map(str.lower, names) and not table.select("tbody th"):
            table["class"] = "verdicts"
            for row in table.select("tbody tr"):
                for name, cell in zip(names, row.select("td")):
                    cell["data-label"] = name


def _parsed(markup: str) -> BeautifulSoup:
    return BeautifulSoup(markup, "html.parser")


def _file(stem: str) -> str:
    """A notebook's page, which must not take the place of the contents."""
    return f"{stem}.ipynb.html" if stem.lower() == "index" else f"{stem}.html"


def _link(stem: str, text: str) -> str:
    return f'<a href="{quote(_file(stem))}">{html.escape(text)}</a>'


def _relink(page: BeautifulSoup, stems: list[str]) -> None:
    """Point links between notebooks at their pages. Other local targets become plain text."""
    for link in page.select("a[href]"):
        file, hash_sign, anchor = str(link["href"]).partition("#")
        if (stem := unquote(file).removeprefix("./").removesuffix(".ipynb")) in stems:
            link["href"] = f"{quote(_file(stem))}{hash_sign}{anchor}"
        elif file and ":" not in file:
            link.unwrap()
