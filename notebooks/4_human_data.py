# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Graphs of words
#
# *Section IV and Figs. 5–8 of the paper.*
#
# Corominas-Murtra, Valverde and Solé (Advances in Complex Systems 12, 371; we quote them through
# the paper) joined the words of a child's utterances into a network, and saw its clustering jump
# at about 24 months. The paper finds a like jump in the model. You will learn how such graphs are
# made, reproduce the jump, and put it to a simple test: does it survive when the words are
# shuffled?

# %%
from functools import partial
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import bias, plot, scaling, tails

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words, for Figs. 7 and 8
T_bias = 100  # words, for Fig. 6
N_bias = 20  # hidden symbols, for Fig. 6; quick: 4
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of h; quick: [0.0, 1.0]
eps_d = 0.03  # deep temperature along the path gamma_3
n_temperatures = 21  # quick: 6
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar
max_length = 1000
seed = 4
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("4_human_data", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler
)
plot.use_style()

# %% [markdown]
# ## From trees to graphs
#
# In a *dependency graph* each word points to its head, the word that it modifies or completes.
# The model's words mean nothing, so it has no heads, and the paper uses a *sentence graph*
# instead: each word points to the next. Here are both for a few utterances. The first is quoted
# in the paper, we made up the others, and the parses are model-labelled.

# %%
utterances = rlm.read_corpus(rlm.data_path("examples/utterances.conllu"))
utterances

# %%
a, b, c = plot.panels(3)
labels = "S", "N", "VP", "V", "AdvP", "Adv", "Adv"
plot.tree(rlm.Tree(labels, (True, False) * 3 + (False,), tuple(utterances.sentences()[0])), ax=a)

dependency, adjacent = (
    rlm.to_networkx(utterances, True, links=kind) for kind in ["dependency", "adjacent"]
)
places = nx.kamada_kawai_layout(nx.compose(dependency, adjacent).to_undirected())
plot.graph(dependency, positions=places, ax=b).set_title("dependency graph")
plot.graph(adjacent, positions=places, ax=c).set_title("sentence graph")
results.figure("fig5")

# %% [markdown]
# **Fig. 5.** A tree, and the two graphs. They share most of their links, though not always the
# direction.
#
# The *clustering* of a word is the share of pairs of its neighbours that are themselves linked,
# and $C$ is the mean over words. **Our choices:** a link counts once however often it occurs,
# there are no loops and no links between sentences, the nodes are the words with a link, and a
# word with one neighbour counts as zero. For directed graphs we use the definition of networkx.

# %%
print(
    "by word:", {word: round(c, 2) for word, c in nx.clustering(adjacent.to_undirected()).items()}
)
print(f"mean: {rlm.clustering(utterances):.3f}")

# %% [markdown]
# ## Clustering across the transition
#
# Beside each text we measure a *control*: the same words, dealt at random into sentences of the
# same lengths. It has the text's word frequencies and none of its grammar.


# %%
def measure(N, T, eps_d, eps_s, rng, h=0, n_sentences=n_sentences):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, bias=bias.zipfian(T, h, eps_s)).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    control = rlm.shuffle(text, rng=rng)
    return {
        "directed": rlm.clustering(text, directed=True),
        "directed_shuffled": rlm.clustering(control, directed=True),
        "undirected": rlm.clustering(text),
        "undirected_shuffled": rlm.clustering(control),
    }


# %%
def show(table, x, by, ax, kind="undirected", **settings):
    plot.curves(
        table, x, kind, by, control=f"{kind}_shuffled", ax=ax, ylabel=f"$C$, {kind}", **settings
    )


temperatures = np.geomspace(1e-3, 10, n_temperatures)

# %%
runs = sweep(measure, {"N": sizes, "T": [T], "eps_d": [eps_d], "eps_s": temperatures})
gamma_3 = scaling.average(runs, ["N", "T", "eps_d", "eps_s"])
results.table("fig7", gamma_3)

for ax, kind in zip(plot.panels(2), ["directed", "undirected"]):
    show(gamma_3, "eps_s", "N", ax, kind)
results.figure("fig7")

# %% [markdown]
# **Fig. 7.** Filled markers are the text, and open markers on dotted lines are its shuffled
# control. Clustering rises at the transition, in both kinds of graph, as the paper says. But the
# control rises just as far, or a little further. When a few words become common, nearly every
# word meets them and they meet each other, and that closes triangles whatever the order of the
# words.

# %%
smallest = gamma_3[gamma_3.N == sizes[0]]
results.finding(
    "eps_s where clustering passes 0.08", *scaling.crossing(smallest, "eps_s", "undirected", 0.08)
)
hot, peak = smallest.iloc[-1], smallest.loc[smallest.undirected.idxmax()]
share = (peak.undirected_shuffled - hot.undirected_shuffled) / (peak.undirected - hot.undirected)
results.finding(
    "share of the rise that shuffling removes",
    1 - share,
    np.hypot(peak.undirected_error, peak.undirected_shuffled_error) / peak.undirected,
)
results.finding(
    "correlation of directed and undirected clustering", gamma_3.directed.corr(gamma_3.undirected)
)

# %% [markdown]
# ### With a bias

# %%
runs = sweep(
    measure,
    {"N": [N_bias], "T": [T_bias], "eps_d": [eps_d], "h": strengths, "eps_s": 10 * temperatures},
)
runs["eps_eff"] = [
    bias.effective_temperature(eps, bias.zipfian(T_bias, h, eps))
    for h, eps in zip(runs.h, runs.eps_s)
]
biased = scaling.average(runs, ["N", "T", "eps_d", "h", "eps_s"])
results.table("fig6", biased)

for ax, kind in zip(plot.panels(2), ["directed", "undirected"]):
    show(biased, "eps_eff", "h", ax, kind, xlim=(1e-3, 100))
results.figure("fig6")

# %% [markdown]
# **Fig. 6.** The same against the effective temperature of [3_bias](3_bias.ipynb), with a smaller
# vocabulary. Clustering rises again, and so does the control. A strong field then brings it down
# to zero, as one word takes over and no triangle is left. The paper's text puts the rise at
# $\tilde\epsilon_s^\text{eff} \approx 0.1$ and its caption at 1. Both can be defended: with no
# field the rise begins near 1, and is half done here:

# %%
unbiased = biased[biased.h == strengths[0]]
half = (unbiased.undirected.iloc[-1] + unbiased.undirected.max()) / 2
results.finding(
    "eps_eff at half the rise of clustering",
    *scaling.crossing(unbiased, "eps_eff", "undirected", half),
)

# %% [markdown]
# ### The other two paths, and the amount of text
#
# The paper describes $\gamma_1$ (a cold lexicon of 27 words) and $\gamma_2$ (equal temperatures)
# without showing them. Figure 6 also raises a question: why does pure noise cluster so strongly
# there? We vary the number of sentences at infinite temperature.

# %%
gamma_1 = sweep(measure, {"N": sizes, "T": [27], "eps_d": temperatures, "eps_s": [0.01]})
gamma_2 = sweep(
    measure, [{"N": N, "T": T, "eps_d": eps, "eps_s": eps} for N in sizes for eps in temperatures]
)
gamma_1, gamma_2 = (
    scaling.average(runs, ["N", "T", "eps_d", "eps_s"]) for runs in [gamma_1, gamma_2]
)
results.table("clustering_paths", pd.concat([gamma_1.assign(path=1), gamma_2.assign(path=2)]))

# %%
grid = {"N": [1], "T": [T_bias, T], "eps_d": [np.inf], "eps_s": [np.inf]}
grid["n_sentences"] = [20, 60, 200, 600, 2000]
noise = scaling.average(sweep(measure, grid), ["T", "n_sentences"])

# %%
a, b, c = plot.panels(3)
show(gamma_1, "eps_d", "N", a, title=r"$\gamma_1$", ylim=(0, 1))
show(gamma_2, "eps_s", "N", b, title=r"$\gamma_2$", xlabel=r"$\tilde\epsilon_d = \tilde\epsilon_s$")
show(noise, "n_sentences", "T", c, title="pure noise", xlabel="sentences")
results.figure("clustering_paths")

lowest = gamma_1.loc[gamma_1.undirected.idxmin()]
results.finding("lowest clustering along gamma_1", lowest.undirected, lowest.undirected_error)
results.finding(
    "correlation of clustering along gamma_2 and gamma_3",
    gamma_2.undirected.corr(gamma_3.undirected),
)

# %% [markdown]
# Along $\gamma_1$ clustering is high from the start (a), and $\gamma_2$ resembles $\gamma_3$ (b).
# Only in the coldest deep grammars does the text part from its control, and then it clusters
# *less*: syntax forbids links. Panel (c) is a warning for [4a_children](4a_children.ipynb). Noise
# can have any clustering at all, given enough of it, so a child who merely talks more will seem
# to cluster more.
#
# ## Degree distributions
#
# The paper draws power laws $\mathbb{P}(d) \propto d^{-\gamma}$ through the numbers $d$ of
# neighbours, with $\gamma$ = 1.3, 2 and 3 at three temperatures.


# %%
def degrees(N, eps_s, rng):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {direction: rlm.degrees(text, direction) for direction in ["undirected", "in", "out"]}


drawn = {10**-2.2: 1.3, 10**-1.6: 2, 10**-0.99: 3}
runs = sweep(degrees, {"N": sizes, "eps_s": list(drawn)})
histograms = (
    runs.groupby(["eps_s", "N"])
    .undirected.apply(lambda d: tails.histogram(d.tolist()))
    .reset_index(["eps_s", "N"])
)
results.table("fig8", histograms)

# %%
d = np.array([4, 100])
for ax, (eps, gamma) in zip(plot.panels(3, sharey=True), drawn.items()):
    plot.curves(histograms[histograms.eps_s == eps], "degree", "P", "N", ax=ax, yscale="log")
    ax.set(ylabel=r"$\mathbb{P}(d)$", ylim=(1e-6, 1))
    ax.set_title(rf"$\tilde\epsilon_s = 10^{{{np.log10(eps):.3g}}}$")
    plot.theory(d, 0.01 * (d / 15) ** -gamma, ax=ax)
results.figure("fig8")

# %% [markdown]
# **Fig. 8.** The zigzag on the left comes from rare words, which gain two neighbours at each use.
# The dashed lines have the paper's slopes, and each does run along a part of the data. How much
# does that mean? Here is the slope of a straight line through the points, in two windows.

# %%
N_fit, windows = sizes[len(sizes) // 2], [(2, 30), (5, 100)]
slopes = {}
for (eps, points), (low, high) in product(
    histograms.query("N == @N_fit").groupby("eps_s"), windows
):
    logs = np.log(points[points.degree.between(low, high)][["degree", "P"]])
    slopes[eps, f"degrees {low}-{high}"] = -np.polyfit(logs.degree, logs.P, 1)[0]
print(f"N = {N_fit}")
pd.Series(slopes).unstack().assign(paper=drawn).rename_axis("eps_s").round(2)

# %% [markdown]
# A true power law would give one answer in any window and by any method. So we also fit $\gamma$
# by maximum likelihood, which gives the many small degrees more say, and we compare the power law
# with two rivals on all degrees from 5 up. Vuong's statistic is negative where the rival fits
# better, and significant beyond about 2.

# %%
rows = []
for eps, group in runs[runs.N == N_fit].groupby("eps_s"):
    for direction in ["undirected", "in", "out"]:
        row = {"eps_s": eps, "direction": direction, "paper": drawn[eps]}
        for low, high in windows:
            fits = group[direction].map(partial(tails.exponent, low=low, high=high))
            row |= {f"gamma {low}-{high}": fits.mean(), f"gamma {low}-{high}_error": fits.sem()}
        rivals = pd.DataFrame(map(tails.rivals, group[direction][:10]))
        rows.append(row | rivals.median().add_prefix("against ").to_dict())
exponents = pd.DataFrame(rows)
results.table("degree_exponents", exponents)
print(f"N = {N_fit}; Vuong's statistic is the median of up to ten grammars")
exponents.set_index(["eps_s", "direction"]).round(2)

# %%
coldest = exponents.iloc[0]
results.finding(
    "degree exponent at the coldest temperature", coldest["gamma 2-30"], coldest["gamma 2-30_error"]
)
broadening = exponents.iloc[-3]["gamma 5-100"] - coldest["gamma 5-100"]
results.finding(
    "fall of the degree exponent on cooling",
    broadening,
    np.hypot(*exponents["gamma 5-100_error"].iloc[[0, -3]]),
)
vuong = exponents.query("direction == 'undirected'")["against lognormal"]
results.finding("Vuong's statistic against a lognormal", vuong.mean(), vuong.sem())

# %% [markdown]
# ## What agrees with the paper
#
# Every curve that it describes is there: the rise of clustering in Figs. 6 and 7, high clustering
# along $\gamma_1$, and degree distributions that broaden on cooling, alike for in- and
# out-degree.
#
# Two of its readings do not stand. The rise of clustering measures uneven word frequencies, not
# syntax, since it survives shuffling. And the degrees are broad rather than scale-free: the
# exponent depends on the window and the method, and a lognormal fits better.
#
# ## Things to try
#
# - Shuffle with `within_sentences=True`. Does this milder control change anything?
# - Set `eps_d = 0.001`. How far can syntax pull the text away from its control?
# - Set `n_sentences = 2000`. Which features of Figs. 7 and 8 stay where they were?
