"""Words in any script, in figures. Each case has its own process, since fonts are global."""

import inspect
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from rlmlib import plot

# Two rare Chinese characters, which Matplotlib's own fonts lack.
WORDS = ["\U00020000", "\U00020001"]
DRAW = f"""
import sys, warnings
import matplotlib.pyplot as plt, networkx as nx, pandas as pd
from matplotlib import font_manager
import rlmlib as rlm
from rlmlib import plot

font_manager.findSystemFonts = lambda: sys.argv[1:]
warnings.simplefilter("always", UserWarning)
words = {WORDS!a}
a, b, c = plot.panels(3)
plot.curves(pd.DataFrame(dict(x=1, y=1, y_error=0, word=words)), "x", "y", "word", ax=a)
plot.graph(nx.path_graph(words), ax=b)
plot.tree(rlm.Tree(("S", "A", "B"), (True, False, False), tuple(words)), ax=c)
a.figure.canvas.draw()
print(a.get_legend().texts[0].get_fontfamily()[-1], b.texts[0].get_fontfamily()[-1])
"""


def draw(*fonts):
    command = [sys.executable, "-c", DRAW, *map(str, fonts)]
    return subprocess.run(command, capture_output=True, text=True, check=True)


@pytest.fixture
def font(tmp_path):
    names, builder = [".notdef", "word"], FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(word): "word" for word in WORDS})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Rare", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "rare.ttf")
    return tmp_path / "rare.ttf"


def test_words_are_drawn_in_an_installed_font_that_has_them(font, tmp_path):
    (broken := tmp_path / "broken.ttf").write_text("not a font")
    done = draw(broken, font)
    assert done.stdout.split() == ["Rare", "Rare"]
    assert "Warning" not in done.stderr


def test_without_such_a_font_there_is_one_warning():
    errors = draw().stderr
    assert errors.count("Warning:") == 1 and "No installed font" in errors


def test_every_public_function_is_listed_and_has_a_docstring():
    functions = {
        name: value
        for name, value in inspect.getmembers(plot, inspect.isfunction)
        if value.__module__ == plot.__name__ and not name.startswith("_")
    }
    assert {*plot.__all__} == {*functions, "LABELS", "MARKERS"}
    assert all(function.__doc__ for function in functions.values())
