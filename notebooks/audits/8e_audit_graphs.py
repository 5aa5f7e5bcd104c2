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
#     after: 4_human_data
#     effort: 45
#     part: audit
#     split_from: 4_human_data
# ---

# %% [markdown]
# # Audit: networks of words
#
# *The checks behind [Do the model's networks of words look like a child's?](../4_human_data.ipynb),
# which explains the symbols.*
#
# The rise of [clustering](../manual/glossary.md#clustering) lies where the paper puts it under most definitions. The [degree](../manual/glossary.md#degree) exponents
# depend on the fit, and mostly differ from the paper's at its two warmer [temperatures](../manual/glossary.md#temperature).

# %%
from functools import partial

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import plot, scaling, tails

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words, for Figs. 7 and 8
T_bias = 100  # words, for Fig. 6
N_bias = 20  # hidden symbols, for Fig. 6; quick: 4
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of the bias h; quick: [0.0, 1.0]
reversed_strengths = [-1.0, -3.0, -10.0]  # values of h with the other sign; quick: [-3.0]
eps_d = 0.03  # deep temperature, which stays fixed
n_temperatures = 21  # quick: 6
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 80
max_length = 1000  # longer sentences are drawn again
seed = 4
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8e_audit_graphs", globals())
plot.use_style()
plot.LABELS["h"] = "bias $h$"
chapter = results.follow("4_human_data")
measure, temperatures, runs = chapter.measure, chapter.temperatures, chapter.runs
unbiased, biased, graphs, drawn = chapter.unbiased, chapter.biased, chapter.graphs, chapter.drawn
kinds = ["directed", "undirected"]

# %% [markdown]
# ## Where clustering rises


# %%
def passes(N, graph, level):
    return scaling.crossing(unbiased[unbiased.N == N], "eps_s", graph, level)


name = "eps_s where clustering passes a level"
results.vary(name, passes, graph=kinds, level=[0.02, 0.08], N=sizes)


# %%
def by_temperature(rows, column):
    return rows.groupby(["eps_s", "N"])[column].mean().unstack()


def agreement(rows):
    return by_temperature(rows, "directed").corrwith(by_temperature(rows, "undirected"))


name = "correlation of directed and undirected clustering"
results.finding(name, *scaling.jackknife(runs, agreement))

# %% [markdown]
# ## With a bias
#
# The paper's text puts the rise at an [effective temperature](../manual/glossary.md#effective-temperature) of 0.1, and its caption at 1. We find the
# point where it is half done.


# %%
def half_way(h, graph):
    curve = biased[biased.h == h].set_index("eps_s")
    hot, top = curve[graph][curve.index.max()], curve[graph].max()
    # We come down from the top, since noise on the hot plateau can cross a low level.
    slope = curve.loc[curve[graph].idxmax() :].assign(inverse=lambda rows: 1 / rows.eps_eff)
    inverse, error = scaling.crossing(slope, "inverse", graph, (hot + top) / 2)
    return 1 / inverse, error / inverse**2


results.vary("eps_eff at half the rise of clustering", half_way, graph=kinds, h=strengths)

# %%
other_sign = chapter.with_bias(reversed_strengths, n_grammars=-(-n_grammars // 3))
results.table("fig6_reversed", other_sign)

# %%
table = results.load("fig6_reversed")
for ax, kind in zip(plot.panels(2, figsize=(9, 3.5)), ["directed", "undirected"]):
    plot.curves(table, "eps_eff", kind, by="h", control=f"{kind}_shuffled", ax=ax)
    ax.set(ylabel=f"clustering $C$, {kind}", xlim=(1e-5, 100))
results.figure("fig6_reversed")

# %% [markdown]
# **With the sign of the [bias](../manual/glossary.md#bias) reversed, clustering rises at every strength and stays up.** This is
# Fig. 6 for negative [$h$](../manual/glossary.md#h). The table compares the coldest point with the hottest, for both signs.


# %%
def change(h):
    curve = pd.concat([biased, other_sign]).query("h == @h").sort_values("eps_s").iloc[[0, -1]]
    return curve.undirected.iloc[0] - curve.undirected.iloc[1], np.hypot(*curve.undirected_error)


name = "change of clustering from hot to cold, in a field"
results.vary(name, change, h=[h for h in strengths if h])
results.vary(f"{name} of reversed sign", change, h=reversed_strengths)

# %% [markdown]
# ## The other two paths
#
# The paper describes, without showing them, path [$\gamma_1$](../manual/glossary.md#gamma) (the [syntax](../manual/glossary.md#syntax) cools under a [cold](../manual/glossary.md#hot-and-cold) [lexicon](../manual/glossary.md#lexicon)
# of 27 words) and path $\gamma_2$ (both temperatures fall together).

# %%
sweep = partial(results.sweep, n_grammars=-(-n_grammars // 2))
runs_1 = sweep(measure, {"N": sizes, "T": [27], "eps_d": temperatures, "eps_s": [0.01]})
together = [{"N": N, "T": T, "eps_d": eps, "eps_s": eps} for N in sizes for eps in temperatures]
runs_2 = sweep(measure, together)
gamma_1, gamma_2 = (scaling.average(r, ["N", "T", "eps_d", "eps_s"]) for r in [runs_1, runs_2])
results.table("clustering_paths", pd.concat([gamma_1.assign(path=1), gamma_2.assign(path=2)]))

# %%
table = results.load("clustering_paths")
by_path = table.groupby("path")
look = {"by": "N", "control": "undirected_shuffled", "ylabel": "clustering $C$"}
for ax, (path, rows) in zip(plot.panels(len(by_path), figsize=(9, 3.5)), by_path):
    plot.curves(rows, "eps_d", "undirected", ax=ax, title=rf"$\gamma_{path}$", **look)
    if path == 1:
        ax.set_ylim(0, 1)
    else:
        ax.set_xlabel("both temperatures")
results.figure("clustering_paths")

# %% [markdown]
# **Clustering is high all along $\gamma_1$ (a), and $\gamma_2$ resembles Fig. 7 (b).** Open markers
# are [shuffled](../manual/glossary.md#shuffled-words) words. Only the coldest syntax parts from them, and it clusters *less*, since it
# forbids links. For comparison, we vary the amount of pure noise.

# %%
grid = {"N": [1], "T": [T_bias, T], "eps_d": [np.inf], "eps_s": [np.inf]}
noise = results.sweep(measure, grid | {"n_sentences": [20, 60, 200, 600, 2000]})
by_amount = scaling.average(noise.drop(columns=["N", "eps_d", "eps_s"]), ["T", "n_sentences"])
results.table("clustering_noise", by_amount)

# %%
table = results.load("clustering_noise")
ax = plot.curves(table, "n_sentences", "undirected", by="T", control="undirected_shuffled")
ax.set(xlabel="sentences of pure noise", ylabel="clustering $C$")
results.figure("clustering_noise")

# %% [markdown]
# **Noise can have any clustering, given enough of it.** Open markers are again shuffled words.
#
# The paper does not say which [$T$](../manual/glossary.md#number-of-words) it took for $\gamma_1$, so we also try that of Fig. 7.


# %%
def lowest(rows):
    return rows.groupby(["T", "N", "eps_d"]).undirected.mean().groupby(["T", "N"]).min()


wide = results.sweep(measure, {"N": sizes, "T": [T], "eps_d": temperatures[::5], "eps_s": [0.01]})
name = "lowest clustering along gamma_1"
results.finding(name, *scaling.jackknife(pd.concat([runs_1, wide]), lowest))


# %%
def likeness(rows):
    second, third = (by_temperature(rows[rows.path == path], "undirected") for path in [2, 3])
    return second.corrwith(third)


both = pd.concat([runs_2.assign(path=2), runs.assign(path=3)])
name = "correlation of clustering along gamma_2 and gamma_3"
results.finding(name, *scaling.jackknife(both, likeness))

# %% [markdown]
# ## A regime and a hump
#
# The paper claims "an approximate power-law regime". We take the straightest factor of ten in
# degree from 4 up, and ask by what factor the share of words, $P(d)$, strays from a line there. For
# the hump we ask by what factor it climbs again after it has fallen. On known laws, the first test
# proves mild.


# %%
def strays(d, P):
    decades = [np.log([d, P])[:, i : i + 7] for i in range(len(d) - 6)]  # Six bins a decade.
    misses = [abs(y - np.polyval(np.polyfit(x, y, 1), x)).max() for x, y in decades]
    return np.exp(min(misses, default=np.nan))


def hump(d, P):
    return np.max(P / np.minimum.accumulate(P))


d = np.geomspace(4, 40, 7)
known = {"power law": d**-2, "exp(-d / 8)": np.exp(-d / 8), "exp(-d / 40)": np.exp(-d / 40)}
tried = pd.DataFrame(
    {name: {"strays": strays(d, P), "hump": hump(d, P)} for name, P in known.items()}
)
words = {"strays": "strays from a line by", "hump": "climbs again by"}
results.show(tried.T.rename_axis("law"), "The two factors for known laws, where 1 is none:", words)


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
# ## The exponent
#
# A true [power law](../manual/glossary.md#power-law) would give one exponent in any window of degrees and by any method. We try a
# straight line through the histogram, and [maximum likelihood](../manual/glossary.md#log-likelihood), which gives the many small degrees
# more say.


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
for panel, eps_s in zip("abc", sorted(drawn)):
    results.vary(f"degree exponent in Fig. 8{panel}", partial(gamma, eps_s), **choices)
results.vary("fall of the degree exponent on cooling", fall, **choices)

# %% [markdown]
# ## Against a lognormal
#
# The usual test of "scale-free" sets the power law against a [lognormal](../manual/glossary.md#lognormal). [Vuong's statistic](../manual/glossary.md#vuong-statistic) is negative
# where the lognormal fits one graph better, and significant beyond about 2. It cannot be
# positive, since a power law is the limit of ever wider lognormals. We start at degree 5, and stop
# at 50 or nowhere, and we fit both laws on that same window.


# %%
def vuong(eps_s, largest, N):
    few = graphs[(graphs.eps_s == eps_s) & (graphs.N == N)].undirected.head(5)
    high = None if largest == "any" else largest
    found = few.map(lambda d: tails.rivals(d, 5, high)["lognormal"])
    return found.mean(), found.sem()


name = "Vuong's statistic against a lognormal"
results.vary(name, vuong, N=sorted({min(sizes), max(sizes)}), largest=[50, "any"], eps_s=drawn)

# %% [markdown]
# Last, the links into and out of a word beside the undirected ones, at one size. The saved table
# also has a second window, and an exponential as a second rival. In this one window, the directed
# links come close to the paper's 1.3, 2 and 3.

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

# %%
fitted = exponents.set_index(["eps_s", "direction"])
name = "degree exponent from 5 to 100, by direction"
results.finding(name, fitted["gamma 5-100"], fitted["gamma 5-100_error"])
