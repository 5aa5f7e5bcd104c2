"""What Sphinx cannot see for itself: Jupyter's anchors, links in outputs, names and alt text."""

import posixpath
import re
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from . import downloads

_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def finish(
    app: Sphinx, name: str, _: str, context: dict[str, Any], *__: Any, pages: Any, strict: bool
) -> None:
    """`pages` has each page's name under its path in the repository."""
    if not context.get("body"):
        return
    body = BeautifulSoup(context["body"], "html.parser")
    paths = {page: path for path, page in pages.items()} | {"index": "notebooks/"}
    for script in body.find_all("script"):
        script.decompose()
    if path := paths.get(name):
        _add_anchors(body, lower=path.endswith(".md"))
        for target in _relink(body, path, {p: context["pathto"](n) for p, n in pages.items()}):
            if strict:  # Otherwise it may be a chapter that was not run.
                logging.getLogger(__name__).warning("There is no page %s", target, location=name)
        if path.endswith(".ipynb") and body.h1:
            offer = downloads.link(f"{quote(name)}.ipynb", "Download this notebook")
            body.h1.insert_after(BeautifulSoup(offer, "html.parser"))
    if name != "manual/data":  # Its code spans are columns, such as `clustering`.
        _link_names(body, _entries(app, name))
    for image in body.select(".cell_output img"):
        if "_images/" in str(image.get("alt", "_images/")):
            image["alt"] = _caption(image)
    for table in body.select(".result table"):
        if any(heading.text == "Verdict" for heading in table.select("th")):
            _mark_verdicts(table)
    for text in body.find_all(string=re.compile("^ -- ")):
        if text.find_parent(class_="field-list"):  # Sphinx's dash after a parameter's name.
            text.replace_with(text.replace("--", "–", 1))
    context["body"] = str(body)


def index_terms(app: Sphinx, page: nodes.document) -> None:
    """Let the search find a glossary entry by each name that it has in bold."""
    if app.env.docname == "manual/glossary":
        for entry in page.findall(nodes.section):
            if not entry.next_node(nodes.section):
                names = {" ".join(b.astext().lower().split()) for b in entry.findall(nodes.strong)}
                names -= {entry[0].astext()}  # The search knows the headings.
                rows = [("single", name, entry["ids"][0], "main", None) for name in sorted(names)]
                entry.append(addnodes.index(entries=rows))


def _words(tag: Tag) -> str:
    """Its text, without the mark of a permanent link, and with its formulas as bare symbols."""
    return " ".join(re.sub(r"\\[()]?|#$", "", tag.get_text()).split())


def _add_anchors(body: BeautifulSoup, lower: bool) -> None:
    """Those that Jupyter gives a notebook's headings, or GitHub a Markdown file's."""
    taken = {tag["id"] for tag in body.select("[id]")}
    for heading in body.find_all(_HEADINGS):
        anchor = _words(heading).replace(" ", "-")
        anchor = re.sub(r"[^\w-]", "", anchor.lower()) if lower else anchor
        if anchor not in taken:
            taken.add(anchor)
            heading["id"] = anchor


def _relink(body: BeautifulSoup, path: str, addresses: dict[str, str]) -> list[str]:
    """Point links to files at their pages. Returns those that have none, and are now plain text."""
    absent = []
    for link in body.select("a[href]:not(.internal, .headerlink)"):
        href = urlsplit(str(link["href"]))
        if href.path and not (href.scheme or href.netloc):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(href.path)))
            if target in addresses:
                page = addresses[target].removesuffix("#")  # Sphinx's address of this very page.
                link["href"] = f"{page}#{href.fragment}" if href.fragment or not page else page
            else:
                absent.append(target)
                link.unwrap()
    return absent


def _entries(app: Sphinx, page: str) -> dict[str, str]:
    """The address of each public name's entry, under each way of writing that name."""
    entries: dict[str, str] = {}
    for name, _, _, home, anchor, _ in app.env.get_domain("py").get_objects():
        if name == anchor:
            short = name.removeprefix("rlmlib.")
            ways = [name, f"rlm.{short}", short, re.sub(r"^\w+(?=\.)", _lowered, short)]
            entries |= dict.fromkeys(ways, f"{app.builder.get_relative_uri(page, home)}#{anchor}")
    return entries


def _lowered(found: re.Match[str]) -> str:
    return found[0].lower()  # `results.finding` is the method of `Results`.


def _link_names(body: BeautifulSoup, entries: dict[str, str]) -> None:
    """But not a name that the page's own code defines, nor a parameter of the entry it is in."""
    code = "\n".join(block.get_text() for block in body.select(".cell_input"))
    own = set(re.findall(r"(?m)^(?:def )?(\w+)(?: =|\(.*:$)", code))
    for span in body.select("code.literal"):
        name = span.get_text().partition("(")[0]
        if name in entries and name not in own and not span.find_parent(["a", *_HEADINGS]):
            around = span.find_parents("dl", class_="py")
            parameters = (n for dl in around for n in dl.select(":scope > dt .sig-param > .n"))
            if not any(name == parameter.text for parameter in parameters):
                span.wrap(body.new_tag("a", href=entries[name]))


def _mark_verdicts(table: Tag) -> None:
    table["class"] = "verdicts"
    for cell in table.select("td"):
        if found := re.match("(?:mostly )?(holds|fails)(?! in part)", cell.text):
            cell["class"] = found[1]


def _caption(image: Tag) -> str:
    """The paragraph that follows a figure, or else the heading above it."""
    cell = image.find_parent(class_="cell") or image
    after = cell.find_next_sibling(lambda tag: "cell" not in tag.get("class", []) or bool(tag.img))
    caption = after if after and after.name == "p" else image.find_previous(_HEADINGS)
    return _words(caption) if caption else ""
