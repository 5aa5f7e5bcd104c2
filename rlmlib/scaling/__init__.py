"""Averages over grammars, and the comparison of curves at different sizes."""

from .averages import average, bootstrap, crossing, jackknife, share, time_to
from .collapse import Collapse, collapse_quality, fit_collapse
from .critical import Critical, fit_critical

__all__ = [
    "Collapse",
    "Critical",
    "average",
    "bootstrap",
    "collapse_quality",
    "crossing",
    "fit_collapse",
    "fit_critical",
    "jackknife",
    "share",
    "time_to",
]
