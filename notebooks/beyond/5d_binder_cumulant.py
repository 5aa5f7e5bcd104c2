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
#     effort: 40
#     part: beyond
#     split_from: 5a_large_N
# ---

# %% [markdown]
# # Did the paper and its critics measure the same thing?
#
# *Beyond the paper: the dispute of its Section V.*
#
# **No, and so both may be right.** As a random grammar cools, its rules change from even to very
# uneven. The paper finds that this *[transition](../manual/glossary.md#transition)* moves slowly as the number of [hidden symbols](../manual/glossary.md#hidden-symbol) [$N$](../manual/glossary.md#number-of-symbols)
# grows, about as $1/\log N$. Nakaishi and Hukushima (Phys. Rev. Research 4, 023156, which we quote
# through the paper) find one that rushes to zero [temperature](../manual/glossary.md#temperature) as $N^{-1.61}$. The paper follows the
# *[onset](../manual/glossary.md#onset)* of a curve, and its critics follow the *minimum*. We follow both on the same curves. The
# onset moves slowly. The minimum is a separate and much colder feature, which we can resolve only
# in the smallest grammars, and too roughly to say how it moves.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline
from scipy.stats import linregress

import rlmlib as rlm
from rlmlib import exact, plot, scaling, theory

# %% tags=["parameters"]
binder_sizes = [4, 6, 10, 20, 40, 80]  # hidden symbols, for the minimum; quick: [4, 6, 10]
onset_sizes = [4, 6, 10, 20, 40, 80, 160]  # and for the onset; quick: [4, 6, 10]
binder_grammars = 4000  # at each point, and fewer above N = 10; quick: 20
n_grammars = 20  # independent batches that they are drawn in; quick: 3
n_temperatures = 21  # quick: 9
seed = 9
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5d_binder_cumulant", globals())
plot.use_style()

# %% [markdown]
# ## The curve in question
#
# A random grammar builds sentences from $N$ hidden symbols (categories). Its *[deep temperature](../manual/glossary.md#eps_d)*
# $\tilde\epsilon_d$ sets how evenly its rules use them: their [log-weights](../manual/glossary.md#log-weight) have the variance
# $1/(2\tilde\epsilon_d)$, so a [cold](../manual/glossary.md#hot-and-cold) grammar favours a few. Let [$\pi$](../manual/glossary.md#pi) be the frequency of a symbol,
# and let brackets be an average over symbols and grammars. The *[Binder cumulant](../manual/glossary.md#binder-cumulant)* is
#
# $$ U = 1 - \frac{\langle (\pi - \langle \pi \rangle)^4 \rangle}{3 \langle (\pi - \langle \pi \rangle)^2 \rangle^2}. \tag{35} $$
#
# It is minus a third of the excess kurtosis. So it is zero if the frequencies scatter as a normal
# distribution does, and negative if a few are far above the rest. We compute the frequencies
# exactly, and leave out the [start symbol](../manual/glossary.md#start-symbol), which begins every sentence. Rare grammars matter a great
# deal to $U$, so we draw thousands of the small ones, in batches. Large ones cost more: we draw 500
# at $N = 40$, and only 60 at 160. The frequencies depend only on how often each symbol is a child
# of each other, so we add up the weights of the rules in that way and build no whole grammar.


# %%
def children(normals, eps_d):
    """Single precision is ample here, and several times faster, if no weight underflows."""
    weights = np.exp(np.maximum(theory.spread(eps_d) * normals, -80))
    ones = np.ones(len(normals), "float32")
    return ones @ weights + weights @ ones


def symbols(N, temperatures, batch, rng):
    frequencies = {eps_d: [] for eps_d in temperatures}
    for _ in range(batch):
        normals = rng.standard_normal((N, N, N))
        normals = (normals - normals.max(axis=(1, 2), keepdims=True)).astype("float32")
        for eps_d, found in frequencies.items():
            found.append(exact.symbols_from_children(children(normals, eps_d))[1:])
    pooled = [rlm.moments(np.ravel(found) / batch) for found in frequencies.values()]
    return pd.DataFrame({"eps_d": temperatures, "U": pooled})


# %%
def batches(temperatures_by_size):
    def point(N, temperatures):
        total = binder_grammars * min(1, 10 / N) ** 1.5
        return {"N": N, "temperatures": temperatures, "batch": max(round(total / n_grammars), 1)}

    grid = [point(*each) for each in temperatures_by_size.items()]
    return results.sweep(symbols, grid, processes=True)


# %%
temperatures = np.geomspace(1e-5, 1, n_temperatures - 5)
runs = batches(dict.fromkeys(binder_sizes, temperatures))
cumulant = scaling.bootstrap(runs, ["N", "eps_d"], ["U"], rlm.binder)
results.table("large_N_binder", cumulant)

# %%
table = results.load("large_N_binder")
ax = plot.curves(table, "eps_d", "U", "N", ylabel="cumulant $U$ of the symbols")
ax.set_yscale("symlog", linthresh=1)
ax.set_ylim(top=0.3)
ax.legend(title="hidden symbols $N$", ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
results.figure("large_N_binder")

# %% [markdown]
# **Every size leaves zero on the right, at a temperature between about 0.2 and 0.5. That is the
# onset.** Further left, the smallest grammars pass through a shallow minimum and rise again. The
# curves of the larger ones are too ragged to show whether they do. The vertical axis is linear down
# to −1, and logarithmic below.
#
# ## The onset
#
# We take the onset to be where $U$ passes −0.2, and we can foresee where that is. On the hot side,
# a symbol's frequency is roughly a sum of the $2N^2$ [lognormal](../manual/glossary.md#lognormal) weights of the rules that produce
# it. For such a sum, $-U$ is of the order of $e^{2/\tilde\epsilon_d} / N^2$, which reaches 1 near
# $\tilde\epsilon_d = 1/\log N$. So we look there, with a finer grid.

# %%
near_onset = np.geomspace(0.5, 1.5, n_temperatures // 4 + 1)
warm = batches({N: near_onset / np.log(N) for N in onset_sizes})
warm = scaling.bootstrap(warm, ["N", "eps_d"], ["U"], rlm.binder)
onsets = {N: scaling.crossing(curve, "eps_d", "U", -0.2) for N, curve in warm.groupby("N")}
onsets = pd.DataFrame(onsets, index=["onset", "onset_error"]).T.rename_axis("N")
results.table("large_N_binder_onset", onsets)

# %% [markdown]
# ## The minimum
#
# Would other grammars put the lowest point elsewhere? We resample the batches 200 times, and draw a
# smooth curve through each outcome.


# %%
def resampled_curves(runs):
    """U, with a row for each temperature of a fine grid and a column for each resample."""
    moments = np.array(runs.groupby("eps_d").U.agg(list).tolist())
    picks = np.random.default_rng([seed, runs.N.max()]).integers(n_grammars, size=(200, n_grammars))
    U = [[rlm.binder(at_eps[pick]) for pick in picks] for at_eps in moments]
    between = np.geomspace(temperatures.min(), temperatures.max(), 300)
    return pd.DataFrame(CubicSpline(np.log(temperatures), U)(np.log(between)), between)


# %% [markdown]
# A minimum's *depth* is the value of $U$ at the coldest temperature, less its value at the minimum.
# We call it resolved if the depth exceeds three times its own scatter. Otherwise the lowest point
# might be only the edge of the grid.


# %%
def minimum(curves):
    depths = curves.iloc[0] - curves.loc[curves.mean(axis=1).idxmin()]
    scatter = depths.std() if n_grammars > 1 else np.nan
    places = curves.idxmin() * (1 if depths.mean() > 3 * scatter else np.nan)
    interval = dict(zip(["minimum", "95% from", "to"], places.quantile([0.5, 0.025, 0.975])))
    return {**interval, "depth": depths.mean(), "depth_error": scatter}


# %%
resampled = {N: resampled_curves(each) for N, each in runs.groupby("N")}
found = pd.DataFrame({N: minimum(curves) for N, curves in resampled.items()}).T.rename_axis("N")
results.table("large_N_binder_minimum", found)
resolved = found.dropna()

# %% [markdown]
# ## How each moves with N

# %%
onset, error = onsets.onset, onsets.onset_error
features = {
    "onset": pd.DataFrame({"eps_d": onset, "low": onset - error, "high": onset + error}),
    "minimum": resolved[["minimum", "95% from", "to"]].set_axis(["eps_d", "low", "high"], axis=1),
}
results.table("large_N_binder_features", pd.concat(features, names=["feature"]).reset_index())

# %%
table = results.load("large_N_binder_features")
looks = {"onset": ("C0o-", "onset, standard error"), "minimum": ("C1s", "minimum, 95% interval")}
_, ax = plt.subplots()
for feature, rows in table.groupby("feature", sort=False):
    style, label = looks[feature]
    bars = [rows.eps_d - rows.low, rows.high - rows.eps_d]
    ax.errorbar(rows.N, rows.eps_d, bars, fmt=style, label=label)
N = np.unique(table.N)
ax.plot(N, 1 / np.log(N), "k--", label=r"$1 / \log N$")
ax.plot(N, 0.4 * N**-1.61, "k:", label="a slope of $-1.61$")
ax.set(xscale="log", yscale="log", ylim=(1e-3, 1.5))
ax.set(xlabel=plot.LABELS["N"], ylabel=plot.LABELS["eps_d"])
ax.legend(loc="center right")
results.figure("large_N_binder_features")

# %% [markdown]
# **The onset stays near $1/\log N$, and the minimum, where we can resolve it, lies about ten times
# colder.** We can also fit a power of $N$ to each. A logarithm looks like a small power that
# shrinks as $N$ grows.


# %%
def onset_power(sizes):
    known = onsets.loc[slice(*sizes)].dropna()
    if len(known) < 3:  # Two points have no scatter about a line.
        return np.nan, np.nan
    line = linregress(np.log(known.index), np.log(known.onset))
    return line.slope, line.stderr


results.vary("power of N in the onset of U", onset_power, sizes=[(4, 20), (20, 160), (4, 160)])

# %%
places = pd.DataFrame({N: curves.idxmin() for N, curves in resampled.items()})[resolved.index]
powers = np.polyfit(np.log(places.columns), np.log(places.T), 1)[0] if len(resolved) > 1 else np.nan
sentence = "The minimum moves with a power of {}."
results.finding(
    "power of N in the minimum of U", np.mean(powers), pd.Series(powers).std(), say=sentence
)

# %% [markdown]
# The onset is nowhere near the power −1.61. The minimum is in keeping with it, but its error is so
# large that it is in keeping with a logarithm too.
#
# ## Limits
#
# - **The minimum is resolved only at $N$ = 4 and 6.** In larger grammars the cold side is ruled by
#   rare draws, which some samples catch and others miss. We cannot even say that there is a minimum
#   there.
# - **The onset follows $1/\log N$ only roughly.** It hardly moves beyond $N = 40$, and with other
#   seeds it has not fallen at all beyond 20. Our few large grammars may be the cause. So may the
#   start symbol: its rules are used in every sentence, and with $N$ terms in place of $N^2$ they
#   alone would put the onset at $2/\log N$.
# - **The onset's error bars are too small,** again because of rare grammars. So the error of its
#   power comes from the scatter about the fitted line.
# - The level −0.2 and the rule for a resolved minimum are our own choices.
#
# ## Things to try
#
# - Change the level from −0.2 to −0.4. Does the onset move faster with $N$?
# - On a cluster, set `binder_grammars = 100000`. Is there a minimum at $N = 80$?
