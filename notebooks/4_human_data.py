# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3 (ipykernel)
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
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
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
def speak(N, T, eps_d, eps_s, rng, h=0, n_sentences=n_sentences):
    ensemble = rlm.Ensemble(N, T, eps_d, eps_s, bias=bias.zipfian(T, h, eps_s) if h else None)
    # A lazy grammar (see 5a_large_N) follows the same law, and skips the N^3 weights.
    grammar = ensemble.draw_lazy(rng) if N > 20 and not h else ensemble.draw(rng)
    return rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)


# %%
def measure(N, T, eps_d, eps_s, rng, h=0, n_sentences=n_sentences):
    text = speak(N, T, eps_d, eps_s, rng, h, n_sentences)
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


temperatures, kinds = np.geomspace(1e-3, 10, n_temperatures), ["directed", "undirected"]

# %%
runs_3 = sweep(measure, {"N": sizes, "T": [T], "eps_d": [eps_d], "eps_s": temperatures})
gamma_3 = scaling.average(runs_3, ["N", "T", "eps_d", "eps_s"])
results.table("fig7", gamma_3)

for ax, kind in zip(plot.panels(2), kinds):
    show(gamma_3, "eps_s", "N", ax, kind)
results.figure("fig7")

# %% [markdown]
# **Fig. 7.** Filled markers are the text, and open markers on dotted lines are its shuffled
# control. Clustering rises at the transition, in both kinds of graph, as the paper says. But the
# control rises just as far, or a little further. When a few words become common, nearly every
# word meets them and they meet each other, and that closes triangles whatever the order of the
# words.


# %%
def passes(N, graph, level):
    return scaling.crossing(gamma_3[gamma_3.N == N], "eps_s", graph, level)


results.vary(
    "eps_s where clustering passes a level", passes, graph=kinds, level=[0.02, 0.08], N=sizes
)


# %%
def by_temperature(rows, column):
    return rows.groupby(["eps_s", "N"])[column].mean().unstack()


def agreement(rows):
    return by_temperature(rows, "directed").corrwith(by_temperature(rows, "undirected"))


def removed(rows):
    text, control = (by_temperature(rows, c) for c in ["undirected", "undirected_shuffled"])
    return 1 - (control.max() - control.min()) / (text.max() - text.min())


# %%
name = "correlation of directed and undirected clustering"
results.finding(name, *scaling.jackknife(runs_3, agreement))
results.finding("share of the rise that shuffling removes", *scaling.jackknife(runs_3, removed))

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

for ax, kind in zip(plot.panels(2), kinds):
    show(biased, "eps_eff", "h", ax, kind, xlim=(1e-3, 100))
results.figure("fig6")

# %% [markdown]
# **Fig. 6.** The same against the effective temperature of [3_bias](3_bias.ipynb), with a smaller
# vocabulary. Clustering rises again, and so does the control. A strong field then brings it down
# to zero, as one word takes over and no triangle is left. The paper describes no such fall, so its
# fields were probably weaker than our strongest. Its text puts the rise at
# $\tilde\epsilon_s^\text{eff} \approx 0.1$ and its caption at 1. Both can be defended: the rise
# begins near 1, and is half done here:


# %%
def half_way(h, graph):
    curve = biased[biased.h == h].set_index("eps_s")
    hot, top = curve[graph][curve.index.max()], curve[graph].max()
    # We come down from the top, since noise on the hot plateau can cross a low level.
    slope = curve.loc[curve[graph].idxmax() :].assign(inverse=lambda rows: 1 / rows.eps_eff)
    inverse, error = scaling.crossing(slope, "inverse", graph, (hot + top) / 2)
    return 1 / inverse, error / inverse**2


results.vary("eps_eff at half the rise of clustering", half_way, graph=kinds, h=strengths)

# %% [markdown]
# ### The other two paths, and the amount of text
#
# The paper describes $\gamma_1$ (a cold lexicon of 27 words) and $\gamma_2$ (equal temperatures)
# without showing them. Figure 6 also raises a question: why does pure noise cluster so strongly
# there? We vary the number of sentences at infinite temperature.

# %%
runs_1 = sweep(measure, {"N": sizes, "T": [27], "eps_d": temperatures, "eps_s": [0.01]})
runs_2 = sweep(
    measure, [{"N": N, "T": T, "eps_d": eps, "eps_s": eps} for N in sizes for eps in temperatures]
)
gamma_1, gamma_2 = (scaling.average(r, ["N", "T", "eps_d", "eps_s"]) for r in [runs_1, runs_2])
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

# %% [markdown]
# Along $\gamma_1$ clustering is high from the start (a), and $\gamma_2$ resembles $\gamma_3$ (b).
# Only in the coldest deep grammars does the text part from its control, and then it clusters
# *less*: syntax forbids links. Panel (c) is a warning for [4a_children](4a_children.ipynb). Noise
# can have any clustering at all, given enough of it, so a child who merely talks more will seem
# to cluster more.
#
# ### The two paths in numbers
#
# The paper does not say which $T$ it took for $\gamma_1$, so we also try that of Fig. 7.

# %%
wide = sweep(measure, {"N": sizes, "T": [T], "eps_d": temperatures[::5], "eps_s": [0.01]})


def lowest(rows):
    return rows.groupby(["T", "N", "eps_d"]).undirected.mean().groupby(["T", "N"]).min()


name = "lowest clustering along gamma_1"
results.finding(name, *scaling.jackknife(pd.concat([runs_1, wide]), lowest))


# %%
def likeness(rows):
    second, third = (by_temperature(rows[rows.path == path], "undirected") for path in [2, 3])
    return second.corrwith(third)


both = pd.concat([runs_2.assign(path=2), runs_3.assign(path=3)])
name = "correlation of clustering along gamma_2 and gamma_3"
results.finding(name, *scaling.jackknife(both, likeness))

# %% [markdown]
# ## Degree distributions
#
# The paper draws power laws $\mathbb{P}(d) \propto d^{-\gamma}$ through the numbers $d$ of
# neighbours, with $\gamma$ = 1.3, 2 and 3 at three temperatures. It adds that a hump develops
# below the coldest of them, so we go on to a fourth.


# %%
def degrees(N, eps_s, rng):
    text = speak(N, T, eps_d, eps_s, rng)
    return {direction: rlm.degrees(text, direction) for direction in ["undirected", "in", "out"]}


drawn = {10**-2.2: 1.3, 10**-1.6: 2, 10**-0.99: 3}
graphs = sweep(degrees, {"N": sizes, "eps_s": [1e-3, *drawn]})
histograms = graphs.groupby(["eps_s", "N"]).undirected.apply(lambda d: tails.histogram(d.tolist()))
results.table("fig8", histograms := histograms.reset_index(["eps_s", "N"]))

# %%
d = np.array([4, 100])
for ax, eps in zip(plot.panels(4, sharey=True, figsize=(12.5, 3.2)), [*drawn, 1e-3]):
    plot.curves(histograms[histograms.eps_s == eps], "degree", "P", "N", ax=ax, yscale="log")
    ax.set(ylabel=r"$\mathbb{P}(d)$", ylim=(1e-6, 1))
    ax.set_title(rf"$\tilde\epsilon_s = 10^{{{np.log10(eps):.3g}}}$")
    plot.theory(d, 0.01 * (d / 15) ** -drawn.get(eps, np.nan), ax=ax)
results.figure("fig8")

# %% [markdown]
# **Fig. 8.** The zigzag on the left comes from rare words, which gain two neighbours at each use.
# The dashed lines have the paper's slopes, and each does run along a part of the data.
#
# ### A regime and a hump
#
# The paper claims "an approximate power-law regime". We take the straightest decade of degrees
# from 4 up, and ask by what factor $\mathbb{P}(d)$ strays from a line there. For the hump we ask
# by what factor $\mathbb{P}(d)$ climbs again after it has fallen.


# %%
def strays(d, P):
    decades = [np.log([d, P])[:, i : i + 7] for i in range(len(d) - 6)]  # Six bins a decade.
    misses = [abs(y - np.polyval(np.polyfit(x, y, 1), x)).max() for x, y in decades]
    return np.exp(min(misses, default=np.nan))


def hump(d, P):
    return np.max(P / np.minimum.accumulate(P))


# %%
def of_histogram(statistic, eps_s, N):
    def read(rows):
        points = tails.histogram(rows.undirected.tolist())
        return statistic(*points[points.degree >= 4][["degree", "P"]].to_numpy().T)

    return scaling.jackknife(graphs[(graphs.eps_s == eps_s) & (graphs.N == N)], read)


name = "factor by which P(d) strays from a power law"
results.vary(name, partial(of_histogram, strays), eps_s=drawn, N=sizes)
name = "factor by which P(d) climbs again, below Fig. 8a"
results.vary(name, partial(of_histogram, hump, 1e-3), N=sizes)

# %% [markdown]
# Both tests need a case whose answer is known. None of these laws has a hump. An
# exponential strays only if the decade reaches well past its scale, so the first test is a mild
# one, as is the claim.

# %%
d = np.geomspace(4, 40, 7)
known = {"power law": d**-2, "exp(-d / 8)": np.exp(-d / 8), "exp(-d / 40)": np.exp(-d / 40)}
pd.DataFrame({name: {"strays": strays(d, P), "hump": hump(d, P)} for name, P in known.items()}).T

# %% [markdown]
# ### The exponent
#
# A true power law would give one exponent in any window and by any method. We try a straight line
# through the histogram, and maximum likelihood, which gives the many small degrees more say.


# %%
def line(degrees, low, high):
    points = tails.histogram([degrees])
    logs = np.log(points[points.degree.between(low, high)][["degree", "P"]])
    return -np.polyfit(logs.degree, logs.P, 1)[0]


methods, windows = {"line": line, "likelihood": tails.exponent}, [(2, 30), (5, 100)]


# %%
def gamma(eps_s, method, window, N):
    rows = graphs[(graphs.eps_s == eps_s) & (graphs.N == N)]
    fit = methods[method]
    return scaling.jackknife(rows, lambda r: fit(np.concatenate(r.undirected.tolist()), *window))


def fall(**choice):
    (cold, cold_error), (hot, hot_error) = (gamma(e, **choice) for e in [min(drawn), max(drawn)])
    return hot - cold, np.hypot(hot_error, cold_error)


# %%
choices = {"method": methods, "window": windows, "N": sizes}
results.vary("degree exponent in Fig. 8a", partial(gamma, min(drawn)), **choices)
for panel, eps_s in zip("bc", sorted(drawn)[1:]):
    results.vary(f"degree exponent in Fig. 8{panel}", partial(gamma, eps_s), **choices)
results.vary("fall of the degree exponent on cooling", fall, **choices)

# %% [markdown]
# ### Against a lognormal
#
# The paper goes on to call the graphs scale-free. That is a stronger word, and the usual test of it
# sets the power law against a lognormal. Vuong's statistic is negative where the lognormal fits one
# graph better, and significant beyond about 2. We start at degree 5, and stop at 50 or nowhere.


# %%
def vuong(eps_s, largest, N):
    few = graphs[(graphs.eps_s == eps_s) & (graphs.N == N)].undirected.head(5)
    found = few.map(
        lambda d: tails.rivals(d, 5, None if largest == "any" else largest)["lognormal"]
    )
    return found.mean(), found.sem()


name = "Vuong's statistic against a lognormal"
results.vary(name, vuong, N=sorted({min(sizes), max(sizes)}), largest=[50, "any"], eps_s=drawn)

# %% [markdown]
# Last, in- and out-degrees beside the undirected ones, with an exponential as a second rival.

# %%
N_fit, rows = sizes[len(sizes) // 2], []
for eps, group in graphs[(graphs.N == N_fit) & graphs.eps_s.isin(drawn)].groupby("eps_s"):
    for direction in ["undirected", "in", "out"]:
        row = {"eps_s": eps, "direction": direction, "paper": drawn[eps]}
        for low, high in windows:
            fits = group[direction].map(partial(tails.exponent, low=low, high=high))
            row |= {f"gamma {low}-{high}": fits.mean(), f"gamma {low}-{high}_error": fits.sem()}
        rivals = pd.DataFrame(map(tails.rivals, group[direction].head(5)))
        rows.append(row | rivals.median().add_prefix("against ").to_dict())
results.table("degree_exponents", exponents := pd.DataFrame(rows))
print(f"N = {N_fit}; Vuong's statistic is the median of up to five grammars")
exponents.set_index(["eps_s", "direction"]).round(2)

# %% [markdown]
# ## What agrees with the paper
#
# Every curve that it describes is there: the rise of clustering in Figs. 6 and 7, high clustering
# along $\gamma_1$ with a small vocabulary, degree distributions that broaden on cooling, a stretch
# that a power law follows, and the hump.
#
# Two cautions go beyond it. In the model the rise of clustering measures uneven word frequencies,
# not word order, since it survives shuffling. And the exponent depends on the window and the
# method, while over all degrees a lognormal fits better.
#
# ## Things to try
#
# - Shuffle with `within_sentences=True`. Does this milder control change anything?
# - Set `eps_d = 0.001`. How far can syntax pull the text away from its control?
# - Set `n_sentences = 2000`. Which features of Figs. 7 and 8 stay where they were?
