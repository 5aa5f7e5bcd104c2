# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: rlm,-jupytext.text_representation
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   rlm:
#     after: 1_model
#     part: own
# ---

# %% [markdown]
# # Explorer
#
# Move a point across the [phase diagram](1_model.ipynb), and watch the language change. The
# grammar's random numbers stay the same while you change the [temperatures](manual/glossary.md#temperature), so it is one grammar
# that you are cooling. To change the grammar's size and its [bias](manual/glossary.md#bias) as well, run this
# notebook in Jupyter.

# %%
import io
import json
from collections import Counter
from dataclasses import replace
from html import escape
from itertools import pairwise

import ipywidgets
import networkx as nx
import numpy as np
from IPython.display import HTML, Image, display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact, plot

# %% tags=["parameters"]
eps_d = 0.01  # where the sliders start
eps_s = 0.02
N = 10
h = 0.0  # strength of the bias of Eq. 31
n_sentences = 200
seed = 11
out = "out"  # folder for tables and figures

# %%
results = rlm.Results("B_explorer", globals())
plot.use_style()
syllables = [consonant + vowel for consonant in "bdgkmnpst" for vowel in "aiu"]
T = len(syllables)


def grammar_at(eps_d, eps_s, N, h):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, bias=rlm.bias.zipfian(T, h, eps_s)).draw(seed)
    return replace(grammar, vocabulary=syllables)


def speak(*point):
    return rlm.sample(grammar_at(*point), n_sentences, max_length=12, rng=seed)


def middling(text, n):
    """The numbers of the sentences that are nearest to seven words long."""
    return np.argsort(abs(text.lengths - 7), kind="stable")[:n]


# %%
def frame(x_d, x_s, information):
    """What the site shows at one point of the phase diagram."""
    point = x_d / np.log(N), x_s / np.log(T), N, h
    text, pairs = speak(*point), exact.pair_distribution(grammar_at(*point))
    said = [sorted(map(syllables.index, pair)) for s in text.sentences() for pair in pairwise(s)]
    links = Counter((a, b) for a, b in said[:80] if a != b)
    return {
        "sentences": [" ".join(s) for s in text.select(middling(text, 5)).sentences()],
        "links": [[a, b, count] for (a, b), count in links.items()],
        "choices": round(np.exp(entropy(pairs.ravel()) - entropy(pairs.sum(axis=1))), 1),
        "information": round(information, 3),
    }


diagram = results.load("fig2")
grid = diagram.pivot(index="x_d", columns="x_s", values="information")
frames = [[frame(x_d, x_s, grid.loc[x_d, x_s]) for x_s in grid] for x_d in grid.index]
shown = {axis.name: [float(f"{x:.2g}") for x in axis] for axis in grid.axes}
shown = json.dumps(shown | {"words": syllables, "frames": frames}, separators=(",", ":"))

# %% [markdown] tags=["front"]
# ## Cool a grammar

# %% tags=["front"]
absent = "These sliders appear on the book’s site, which the command “rlm html” builds."
display(HTML(f'<div class="explorer" data-frames="{escape(shown)}">{absent}</div>'))

# %% [markdown] tags=["front"]
# **A [hot](manual/glossary.md#hot-and-cold) grammar babbles, and a cold one repeats words and phrases.** The lower its *temperature*,
# the more a few of its rules outweigh the rest. Its *[syntax](manual/glossary.md#syntax)* is the rules that build a sentence
# from [hidden symbols](manual/glossary.md#hidden-symbol), and its *[lexicon](manual/glossary.md#lexicon)* is the rules that turn those into words. In the graph, a
# line joins two different words that were said side by side, and thickens each time. The [phase
# diagram](manual/glossary.md#phase-diagram) is darker where a word tells more about the next, on average over many grammars.

# %% [markdown]
# ## Things to try
#
# - Start with both temperatures hot, and cool only the lexicon. Then cool only the syntax. Which
#   change can you hear?
# - Keep the lexicon cold, and cool the syntax. Watch for phrases that come back.

# %% [markdown] tags=["remove-cell"]
# ## In a running notebook
#
# The sliders below work in Jupyter, and also change the grammar's size `N` and its bias `h`.
#
# Axes are slow to draw, and a slider should answer at once. So we paint the parts that never change
# a single time, and keep their pixels as `background`. (Matplotlib calls this *blitting*.)

# %% tags=["remove-cell"]
figure = Figure(figsize=(10, 6.4))
canvas = FigureCanvasAgg(figure)
axes = figure.subplot_mosaic([["phase", "ranks", "graph"], ["text", "tree", "tree"]])
label = "shared by neighbours (nats)"
plot.heatmap(diagram, "x_d", "x_s", "information", label, ax=axes["phase"], cmap="Blues")
axes["phase"].set(xlim=(5e-4, 60), ylim=(5e-4, 60))
axes["ranks"].set(xscale="log", xlim=(0.9, T + 3), xlabel="rank")
axes["ranks"].set(yscale="log", ylim=(1e-3, 1.2), ylabel="frequency")
for name in ["graph", "text", "tree"]:
    axes[name].set_axis_off()
canvas.draw()
figure.set_layout_engine("none")  # The panels must stay where they were painted.
background = canvas.copy_from_bbox(figure.bbox)

# %% [markdown] tags=["remove-cell"]
# `draw` is ordinary plotting, of all that depends on the sliders. Edit it to show something else.

# %% tags=["remove-cell"]
circle = nx.circular_layout(syllables)


def draw(eps_d, eps_s, N, h):
    text = speak(eps_d, eps_s, N, h)
    axes["phase"].plot(eps_d * np.log(N), eps_s * np.log(T), "C1o", markersize=9)
    frequencies = rlm.rank_frequency(text)
    axes["ranks"].plot(1 + np.arange(len(frequencies)), frequencies, "C0o-")
    plot.graph(rlm.to_networkx(text.select(slice(40))), positions=circle, ax=axes["graph"])
    axes["graph"].set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1))
    chosen = middling(text, 8)
    plot.tree(text.tree(chosen[0]), ax=axes["tree"])
    lines = [f"entropy {rlm.surface_entropy(text):.2f} of {np.log(T):.2f} nats", ""]
    lines += [" ".join(sentence) for sentence in text.select(chosen).sentences()]
    axes["text"].text(0, 0.9, "\n".join(lines), va="top", family="monospace", linespacing=1.6)


# %% [markdown] tags=["remove-cell"]
# `picture` lays down the background, paints on it only what `draw` has added, and takes those
# things out of the figure again, ready for the next move.


# %% tags=["remove-cell"]
def artists():
    return [artist for ax in axes.values() for artist in ax.get_children()]


def picture(eps_d, eps_s, N, h):
    fixed = set(artists())
    draw(eps_d, eps_s, N, h)
    canvas.restore_region(background)
    for artist in artists():
        if artist not in fixed:
            figure.draw_artist(artist)
            artist.remove()
    imsave(file := io.BytesIO(), np.asarray(canvas.buffer_rgba()), pil_kwargs={"compress_level": 1})
    return file.getvalue()


# %% [markdown] tags=["remove-cell"]
# ### The sliders
#
# Each move of a slider puts a new picture on the `screen`.

# %% tags=["remove-cell"]
sliders = {
    "eps_d": ipywidgets.FloatLogSlider(eps_d, min=-3, max=1, description="eps_d"),
    "eps_s": ipywidgets.FloatLogSlider(eps_s, min=-3, max=1, description="eps_s"),
    "N": ipywidgets.IntSlider(N, min=2, max=80, description="N"),
    "h": ipywidgets.FloatSlider(h, min=0, max=1, step=0.02, description="bias h"),
}
screen = ipywidgets.Image()


def redraw(change=None):
    screen.value = picture(**{name: slider.value for name, slider in sliders.items()})


for slider in sliders.values():
    slider.observe(redraw, "value")
redraw()
row = ipywidgets.Box(list(sliders.values()), layout={"flex_flow": "row wrap"})
explorer = ipywidgets.VBox([row, screen]).add_class("live")

# %% [markdown] tags=["remove-cell"]
# Sliders end with their kernel, but a saved notebook outlives it. So the cell below also holds a
# still picture, and a button that runs the notebook. The style sheet shows those two exactly when
# there are no live sliders.

# %% tags=["remove-cell"]
still = """<style>
.wake {display: none}
.jp-NotebookPanel .wake {display: block}
.jp-OutputArea:has(.live) :is(.wake, .jp-RenderedImage) {display: none !important}
.jp-OutputArea:has(.wake) .lm-Panel.jp-OutputArea-output:not(:has(*)) {display: none}
</style>
<button class="wake" data-commandlinker-command="notebook:run-all-cells">Start the sliders</button>"""
display(HTML(still), Image(bytes(screen.value)))
display(explorer._repr_mimebundle_() | {"text/plain": ""}, raw=True)

# %% [markdown] tags=["remove-cell"]
# One grammar in five views, clockwise from the top left: its point on the phase diagram, its
# rank–frequency plot, the graph of its first 40 sentences, a tree, and some sentences. The tree is
# that of the first sentence listed.

# %% [markdown] tags=["remove-cell"]
# ### Things to try with these sliders
#
# - Start with both temperatures high, and lower only `eps_s`. Then only `eps_d`. Which can you
#   hear?
# - When cold, raise `N`. Why does the rank–frequency plot flatten?
# - Raise the bias at a high `eps_s`, and at a low one.
