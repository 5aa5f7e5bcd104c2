"""Words in any script, in figures."""

import inspect
import warnings
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

import rlmlib as rlm
from rlmlib import plot

# Two rare Chinese characters, which Matplotlib's own fonts lack.
WORDS = ["\U00020000", "\U00020001"]


@pytest.fixture
def draw(monkeypatch):
    """Draws the words as a new Python would, with only the given fonts installed."""

    def draw(*fonts):
        for font in fonts:
            font_manager.fontManager.addfont(font)
        with plt.rc_context(), warnings.catch_warnings(record=True, action="always") as caught:
            plot.use_style()
            a, b, c = plot.panels(3)
            table = pd.DataFrame({"x": 1, "y": 1, "y_error": 0, "word": WORDS})
            plot.curves(table, "x", "y", "word", ax=a)
            plot.graph(nx.path_graph(WORDS), ax=b)
            plot.tree(rlm.Tree(("S", "A", "B"), (True, False, False), tuple(WORDS)), ax=c)
            a.figure.canvas.draw()
        plt.close(a.figure)
        families = [text.get_fontfamily()[-1] for text in [a.get_legend().texts[0], b.texts[0]]]
        return families, [str(w.message) for w in caught if issubclass(w.category, UserWarning)]

    own = [font for font in font_manager.fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", own)
    return draw


@pytest.fixture
def font(tmp_path):
    names, builder = [".notdef", "word"], FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(word): "word" for word in WORDS})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Noto Sans Rare", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "rare.ttf")
    return tmp_path / "rare.ttf"


def test_words_are_drawn_in_an_installed_font_that_has_them(draw, font):
    assert draw(font) == (["Noto Sans Rare", "Noto Sans Rare"], [])


def test_without_such_a_font_matplotlib_says_so(draw):
    assert "missing from font" in draw()[1][0]


@pytest.mark.parametrize("figsize", [None, (3, 2), (10, 3)])
def test_no_name_in_a_tree_is_printed_over_another(figsize):
    words = tuple("I think grandmother's screwdriver is underneath the WWWWWWWW tape a b".split())
    branches = (True, False) * (len(words) - 1) + (False,)
    labels = tuple("VERB_PHRASE" if branch else "S1" for branch in branches)
    ax = plot.tree(
        rlm.Tree(labels, branches, words), ax=figsize and plt.subplots(figsize=figsize)[1]
    )
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    plt.close(ax.figure)
    assert len(boxes) == len(words) + len(labels)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_every_public_function_is_listed_and_has_a_docstring():
    functions = {
        name: value
        for name, value in inspect.getmembers(plot, inspect.isfunction)
        if value.__module__ == plot.__name__ and not name.startswith("_")
    }
    assert {*plot.__all__} == {*functions, "LABELS", "MARKERS"}
    assert all(function.__doc__ for function in functions.values())
