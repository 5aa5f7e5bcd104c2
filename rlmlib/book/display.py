"""Sentences and small tables, rendered in a notebook and printed anywhere else."""

import sys
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np
import pandas as pd

MISSING = "–"
STANDARD_ERROR = "The number after ± is one standard error."


class Text(NamedTuple):
    """A piece of writing, as plain text and as HTML."""

    plain: str
    html: str


def text(words: object, tag: str = "") -> Text:
    """Any words, which stay text in the HTML."""
    markup = escape(str(words))
    return Text(str(words), f"<{tag}>{markup}</{tag}>" if tag else markup)


def note(words: str) -> Text:
    """Small print, under a table."""
    return Text(words, f"<p><small>{escape(words)}</small></p>")


def link(words: str, target: str) -> Text:
    return Text(words, f'<a href="{escape(target)}">{escape(words)}</a>')


def joined(pieces: Iterable[Text]) -> Text:
    kept = [piece for piece in pieces if piece.plain]
    return Text(" ".join(p.plain for p in kept), " ".join(p.html for p in kept))


def table(header: Sequence[str], rows: Sequence[Sequence[Text]]) -> Text:
    def line(tag: str, cells: Iterable[Text]) -> str:
        markup = "".join(f'<{tag} style="text-align: left">{c.html}</{tag}>' for c in cells)
        return f"<tr>{markup}</tr>"

    head, body = line("th", map(text, header)), "".join(line("td", row) for row in rows)
    plain = pd.DataFrame([[cell.plain for cell in row] for row in rows], columns=list(header))
    return Text(
        plain.to_string(index=False), f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    )


def show(*pieces: Text) -> None:
    plain = "\n".join(piece.plain for piece in pieces)
    ipython = sys.modules.get("IPython")
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        print(plain)
        return
    from IPython.display import display

    # The classes tell Jupyter that a dollar sign starts no formula.
    markup = "".join(piece.html for piece in pieces)
    markup = f'<div class="result mathjax_ignore tex2jax_ignore">{markup}</div>'
    display({"text/plain": plain, "text/html": markup}, raw=True)


def number(value: float, error: float = 0.0) -> str:
    """A value to the first digit of its error, but with at least two digits and at most three.

    The error is given to the same place, and is never rounded down to zero.
    """
    if np.isnan(value):
        return "not measurable"
    if not (np.isfinite(value) and 0 < error < np.inf):
        plain = float(f"{value:.3g}") + 0.0
        digits = f"{plain:,.0f}" if 100 <= abs(plain) < 1e7 else f"{plain:g}"
        return digits.replace("-", "−")
    first = _magnitude(max(abs(value), error))
    last = min(max(_magnitude(error), first - 2), first - 1)
    pair = round(value, -last) + 0.0, max(round(error, -last), 10.0**last)
    return " ± ".join(f"{each:,.{max(-last, 0)}f}" for each in pair).replace("-", "−")


def interval(value: float, reach: float, n: float) -> str:
    """A value, its interval, and the number of children or grammars behind it."""
    middle, _, half = number(value, reach).partition(" ± ")
    if not half:
        return f"{number(value)} (n = {n:.0f})"
    digits = len(half.partition(".")[2])
    ends = (f"{round(value + side * reach, digits) + 0.0:.{digits}f}" for side in [-1, 1])
    return f"{middle} ({' to '.join(ends)}; n = {n:.0f})".replace("-", "−")


def _magnitude(value: float) -> int:
    return int(np.floor(np.log10(value)))
