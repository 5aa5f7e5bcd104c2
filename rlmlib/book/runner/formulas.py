"""The TeX of a page as MathML, which browsers draw unaided."""

import html
import re
from xml.etree import ElementTree

from bs4 import BeautifulSoup
from latex2mathml.converter import convert

# What Jupyter takes for a formula. Those of the first three kinds are displayed.
_MATH = re.compile(
    r"\$\$(.+?)\$\$|\\\[(.+?)\\\]|(\\begin\{([a-z]+\*?)\}.+?\\end\{\4\})"
    r"|(?<!\\)\$((?:\\.|[^$\\])+)\$|\\\((.+?)\\\)",
    re.DOTALL,
)
_TYPESET = ["text_cell_render", "output_markdown", "output_latex", "output_html"]
# The converter knows only one environment for rows of equations.
_ROWS = re.compile(r"(\\(?:begin|end))\{(?:align|aligned|eqnarray|gather|gathered|multline)\*?\}")
_NO_EFFECT = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{.*?\}|\\nonumber|\\notag")


def typeset(page: BeautifulSoup) -> None:
    for text in page.find_all(class_=_TYPESET):
        for piece in text.find_all(string=_MATH):
            if not (
                piece.find_parent(["code", "pre", "style"])
                or piece.find_parent(class_="mathjax_ignore")
            ):
                markup, end = "", 0
                for found in _MATH.finditer(piece):
                    display, inline = found[1] or found[2] or found[3], found[5] or found[6]
                    markup += html.escape(piece[end : found.start()])
                    markup += _equation(display) if display else _inline(inline)
                    end = found.end()
                piece.replace_with(BeautifulSoup(markup + html.escape(piece[end:]), "html.parser"))
    for name in page.find_all("mi", string="log"):
        name["style"] = "padding: 0 .15em"  # TeX leaves this space, and the converter does not.


def _inline(tex: str) -> str:
    """MathML does not break across lines, so a long formula gets a box that can scroll."""
    formula = _formula(tex, "inline")
    return f'<span class="formula">{formula}</span>' if len(tex) > 40 else formula


def _equation(tex: str) -> str:
    tag = re.search(r"\\tag\{(.*?)\}", tex)
    number = f'<span class="number">({html.escape(tag[1])})</span>' if tag else ""
    body = _formula(tex.replace(tag[0], "") if tag else tex, "block")
    return f'<span class="equation"><span class="wide">{body}</span>{number}</span>'


def _formula(tex: str, display: str) -> str:
    try:
        mathml = convert(_ROWS.sub(r"\1{align*}", _NO_EFFECT.sub("", tex)), display=display)
        ElementTree.fromstring(mathml)  # The converter lets a < in \text through as markup.
    except Exception:  # Its errors have no common base.
        fence = "$$" if display == "block" else "$"
        return f"<code>{fence}{html.escape(tex)}{fence}</code>"
    return mathml
