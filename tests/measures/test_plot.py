"""Words in any script in figures, trees, and the spans of a sentence."""

import inspect
import warnings
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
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


def listen(words, **options):
    """With one symbol, all shapes of tree are equally likely."""
    vocabulary = list(dict.fromkeys(filter(None, words)))
    even = np.full((1, len(vocabulary)), 1 / len(vocabulary))
    grammar = rlm.Grammar([[[1]]], even, 0.6, vocabulary)
    return rlm.posterior(grammar, rlm.Corpus.from_sentences([vocabulary[:1], words]), **options)


def drawn(ax):
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    return ax


def shading(ax):
    cells = ax.collections[0]
    centres = [tuple(path.vertices[:4].mean(axis=0)) for path in cells.get_paths()]
    return dict(zip(centres, cells.get_array().compressed(), strict=True))


def test_each_span_is_shaded_by_its_share_of_the_five_trees():
    ax = plt.subplots()[1]
    assert drawn(plot.spans(listen(list("abcd")), 1, ax)) is ax
    shorter = dict.fromkeys([(0.5, 2), (1.5, 2), (2.5, 2), (1, 3), (2, 3)], 2 / 5)
    assert shading(ax) == pytest.approx(shorter | {(1.5, 4): 1})
    assert ax.collections[0].get_clim() == (0, 1)


def test_the_dark_spans_are_the_phrases_of_an_unambiguous_sentence():
    rules = [[0, 1, 2], [1, 2, 2]], [1, 1], [[2, 0]], [1]
    grammar = rlm.SparseGrammar(*rules)
    ax = drawn(plot.spans(rlm.posterior(grammar, rlm.sample(grammar, 1, rng=1)), 0))
    assert shading(ax) == pytest.approx({(0.5, 2): 1, (1.5, 2): 0, (1, 3): 1})


def test_a_sentence_of_one_word_has_no_span_to_shade():
    assert shading(drawn(plot.spans(listen(list("ab")), 0))) == {}


def test_the_words_under_spans_stay_text_and_hidden_ones_are_marked():
    heard = listen([r"$\nonsense{$", None, "_x", "secret"], hidden=[0, 0, 0, 0, 1])
    labels = drawn(plot.spans(heard, -1)).get_xticklabels()
    assert [label.get_text() for label in labels] == [r"$\nonsense{$", "[?]", "_x", "[?]"]


@pytest.mark.parametrize("n", [3, 6, 30])
def test_no_word_under_spans_is_printed_over_another(n):
    labels = drawn(plot.spans(listen(["screwdriver"] * n), 1)).get_xticklabels()
    boxes = [label.get_window_extent() for label in labels]
    assert len(boxes) == n
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("i", [2, -3, 0.5, "1", None])
def test_a_bad_sentence_number_is_refused_before_a_figure_is_made(i):
    figures = plt.get_fignums()
    with pytest.raises(ValueError, match="i must be a whole number from -2 to 1"):
        plot.spans(listen(list("ab")), i)
    assert plt.get_fignums() == figures


def test_spans_need_a_posterior():
    with pytest.raises(ValueError, match="heard must be the result of posterior, not Corpus"):
        plot.spans(rlm.Corpus.from_sentences([["a"]]), 0)


def test_every_public_function_is_listed_and_has_a_docstring():
    functions = {
        name: value
        for name, value in inspect.getmembers(plot, inspect.isfunction)
        if value.__module__.startswith(plot.__name__) and not name.startswith("_")
    }
    assert {*plot.__all__} == {*functions, "LABELS", "MARKERS"}
    assert all(function.__doc__ for function in functions.values())
