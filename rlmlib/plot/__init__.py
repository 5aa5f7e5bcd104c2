"""The one figure style, and the pictures of tables, trees and graphs."""

from . import style
from .charts import collapse, curves, heatmap, theory
from .diagrams import graph, spans, tree
from .style import colours, literal, panels, use_style

__all__ = [
    "LABELS",
    "MARKERS",
    "collapse",
    "colours",
    "curves",
    "graph",
    "heatmap",
    "literal",
    "panels",
    "spans",
    "theory",
    "tree",
    "use_style",
]

# Sphinx looks for the docstring of a value in the module that it is listed under.
MARKERS = style.MARKERS
"""A string of Matplotlib's markers, one for each successive curve."""

LABELS = style.LABELS
"""A dict from a column's name, such as "eps_s", to its label on an axis. You may add to it."""
