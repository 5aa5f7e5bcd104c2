"""The one figure style: fonts, colours, markers, labels and panels."""

import sys
from string import ascii_lowercase
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.font_manager import get_font_names

MARKERS = "osD^vP<X>*"

LABELS = {
    "N": "hidden symbols $N$",
    "T": "words $T$",
    "h": "$h$",
    "x": "$x$",
    "beta": r"$\beta$",
    "eps_d": r"deep temperature $\tilde\epsilon_d$",
    "eps_s": r"surface temperature $\tilde\epsilon_s$",
    "eps_eff": r"effective temperature $\tilde\epsilon_s^{\,\mathrm{eff}}$",
    "x_d": r"deep temperature $x_d = \tilde\epsilon_d \log N$",
    "x_s": r"surface temperature $x_s = \tilde\epsilon_s \log T$",
}

# Matplotlib takes each character from the first family of a list that has it.
_FALLBACKS = (
    *("Noto Sans", "Noto Naskh", "WenQuanYi", "Droid Sans Fallback"),  # Linux
    *("PingFang", "Hiragino Sans", "Arial Unicode MS"),  # macOS
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),  # Windows
)


def use_style() -> None:
    """Set the look of figures and tables for this process.

    Words in a script that the usual font lacks are drawn in one of the system's, such as Noto Sans.
    """
    fallbacks = sorted(name for name in get_font_names() if name.startswith(_FALLBACKS))
    plt.rcParams.update(
        {
            "font.family": ["DejaVu Sans", *fallbacks],
            "figure.figsize": (4.6, 3.4),
            "figure.dpi": 90,
            "figure.constrained_layout.use": True,
            "figure.constrained_layout.w_pad": 0.1,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 10,
            "axes.prop_cycle": plt.cycler(
                color=["#0072B2", "#D55E00", "#009E73", "#CC79A7", "gray"]
            ),
            "legend.frameon": False,
            "legend.fontsize": 8,
            "legend.title_fontsize": 9,
            "lines.markersize": 3.5,
            "lines.linewidth": 1.2,
            "pdf.fonttype": 42,  # TrueType, since journals refuse the usual Type 3.
        }
    )
    if "ipykernel" in sys.modules:
        from matplotlib_inline.config import InlineBackend

        # The layout is tight already, and cropping would draw each figure twice.
        backend: Any = InlineBackend.instance()
        backend.print_figure_kwargs = {"bbox_inches": None}
    pd.set_option("display.html.use_mathjax", False)  # Words such as $5 are not formulas.
    pd.set_option("display.precision", 3, "display.max_colwidth", 120)


def literal(text: Any) -> str:
    """Any word as a label: `$5` starts no formula, and `_x` is not hidden from a legend."""
    text = str(text).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" + text if text.startswith("_") else text


def panels(columns: int, rows: int = 1, **options: Any) -> np.ndarray:
    """A new figure with a grid of lettered axes, which are returned as a flat array.

    `options`, such as `figsize` or `sharey`, go to Matplotlib's `subplots`.
    """
    options.setdefault("figsize", (3.7 * columns, 3.2 * rows))
    axes = plt.subplots(rows, columns, squeeze=False, **options)[1].ravel()
    for ax, letter in zip(axes, ascii_lowercase):
        ax.set_title(f"({letter})", loc="left")
    return axes


def colours(n: int) -> np.ndarray:
    """A sequence of n colours that colour-blind readers can tell apart, as rows of RGBA."""
    return plt.colormaps["viridis"](np.linspace(0, 0.85, n))
