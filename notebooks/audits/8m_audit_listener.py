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
#     effort: 20
#     part: audit
#     split_from: 5f_listener
# ---

# %% [markdown]
# # Audit: what a listener can recover
#
# These are our attempts to break [the chapter on the listener](../beyond/5f_listener.ipynb). We run its
# methods on cases whose answers are known, and change its choices of depth and population.

# %%
import warnings

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.special import entr, expit

import rlmlib as rlm
from rlmlib import scaling

# %% tags=["parameters"]
audit_N = 20  # hidden symbols; quick: 4
large_sizes = [80, 160]  # the chapter's largest N, and a larger one; quick: [4, 8]
length = 12  # words in each sentence; quick: 5
n_sentences = 24  # from each grammar; quick: 4
depth = 60  # quick: 4
population = 1500  # quick: 100
n_grammars = 4  # quick: 2
n_planted = 10  # tables of planted curves, for each limit and set of sizes; quick: 2
sizes = [4, 8]  # this and the next two keep the chapter's own run small: we need only its functions
root_sizes = [4, 6]
masked_depths = [3]
seed = 14
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8m_audit_listener", globals())
chapter = results.follow("5f_listener")
cooled, gain, last_x = chapter.cooled, chapter.gain, chapter.last_x
threshold, root_information = chapter.threshold, chapter.root_information

# %% [markdown]
# ## The parse: a known answer
#
# Under even rules the words say nothing about the shape, so the share must be 0.

# %%
even = rlm.Grammar(np.full((2, 2, 2), 1 / 4), [[0.9, 0.1], [0.9, 0.1]])
share = round(chapter.revealed(even, rlm.sample(even, 20, length=8, rng=seed)), 9) + 0
results.finding("share revealed under even rules", share, say="Under even rules it is {}.")

# %% [markdown]
# ## The parse: a larger grammar
#
# The chapter's halfway points rise with [$N$](../manual/glossary.md#number-of-symbols) about as $\log N$ does. So they would also fit a fixed
# [$\tilde\epsilon_d = x_d / \log N$](../manual/glossary.md#eps_d), and then [$x_d$](../manual/glossary.md#x_d) would have no limit at all. We double $N$ once more,
# and let the listener hear the [tags](../manual/glossary.md#tag).

# %%
grid = {"N": large_sizes, "x": [0.15, 0.18, 0.21, 0.25], "hearing": ["the tags"]}
larger = results.sweep(chapter.parsing, grid)
points = {N: scaling.jackknife(runs, chapter.halfway) for N, runs in larger.groupby("N")}
small, large = large_sizes
points["predicted"] = tuple(np.multiply(points[small], np.log(large) / np.log(small)))
words = {
    small: f"N = {small}",
    large: f"N = {large}",
    "predicted": f"N = {large}, at a fixed deep temperature",
}
points = pd.Series(points).rename(words).rename_axis("model")
results.finding("halfway point in a larger grammar", points, say="The x_d that reveals half:")

# %% [markdown]
# **The point hardly moves, so a fixed $\tilde\epsilon_d$ does not explain the drift.** But nor does it
# come much nearer to 1/4, so the limit stays open. The value at $N = 80$ is about 0.01 above the
# chapter's, which used other grammars and fewer [temperatures](../manual/glossary.md#temperature). So errors from so few grammars are too
# hopeful.
#
# ## The parse: which sizes could tell the limit?
#
# We plant curves whose limit we know. Each is a smooth step in $\log x_d$. Its middle nears the limit
# as one power of $\log N$, and it steepens as another. For each limit we fit those two powers and
# their two factors to the chapter's curves for 1,000 words. The *misfit* is the mean squared gap, in
# errors, and is about 1 for a good fit. We take no error to be below 0.005, since a few grammars
# that all reveal everything show almost no spread.


# %%
def step(shape, limit, N, x):
    lag, lag_power, slope, slope_power = shape
    L = np.log(N)
    return expit(-(np.log(x / limit) + lag / L**lag_power) * slope * L**slope_power)


def gaps(shape, limit):
    errors = heard.revealed_error.fillna(0.02).clip(0.005)  # One grammar has no error of its own.
    return (step(shape, limit, heard.N, heard.x) - heard.revealed) / errors


heard = scaling.average(
    results.load("listener_parses").query("hearing == '1,000 words'"), ["N", "x"]
)
limits = {"1/5": 1 / 5, "1/4": 1 / 4, "1/3": 1 / 3, "1/2": 1 / 2}
steps = {name: least_squares(gaps, [2, 1, 1, 1], args=[limit]) for name, limit in limits.items()}
misfit = pd.Series({name: fit.fun @ fit.fun / (len(heard) - 4) for name, fit in steps.items()})
results.finding("misfit of a planted limit", misfit.rename_axis("limit"), say="The misfit:")

# %% [markdown]
# **Limits from 1/4 to 1/2 all describe the chapter's curves,** and 1/5 does only somewhat worse.
# Could `fit_critical` recover such a limit? We draw tables from two of these families, at the
# chapter's temperatures and with errors of 0.02, which is about ours. We fit them as the chapter does.


# %%
def recovered(limit, planted_sizes, rng):
    N, x = np.meshgrid(ladders[planted_sizes], [0.03, 0.06, 0.09, 0.125, 0.18, 0.25, 0.35, 0.5])
    table = pd.DataFrame({"N": N.ravel(), "x": x.ravel(), "y_error": 0.02})
    table["y"] = rng.normal(step(steps[limit].x, limits[limit], table.N, table.x), table.y_error)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "fit_critical found")  # The point is then NaN.
        fit = scaling.fit_critical(table, "x", "y", base=np.log, n_resamples=10)
    return {"found": float(not fit.message), "point": fit.point, "its error": fit.point_error}


# %%
ladders = {
    "10 to 80": [10, 20, 40, 80],
    "80 to 640": [80, 160, 320, 640],
    "100 to 10,000": [100, 300, 1000, 3000, 10000],
}
grid = {"limit": ["1/5", "1/4"], "planted_sizes": list(ladders)}
found = results.sweep(recovered, grid, n_grammars=n_planted, processes=True)
found = found.melt(list(grid), ["found", "point", "its error"], "quantity")
found = found.groupby([*grid, "quantity"], sort=False).value
caption = f"Of {n_planted} planted tables, the share with a transition, and the means over those:"
results.finding("limit fitted to planted curves", found.mean(), found.sem(), say=caption)

# %% [markdown]
# **At the chapter's sizes the fit finds no [transition](../manual/glossary.md#transition), or one near 0.4, whichever limit we plant.**
# So the chapter's 0.40 is no evidence against either. With $N$ from 80 to 640 it finds a point about
# two times in three, and then the two limits lie some three errors apart. With $N$ from 100 to
# 10,000 it found one every time, and they lie six errors apart. Even there 1/4 comes out 0.02 too
# warm, which is twice the stated error.
#
# These sizes are a hopeful estimate. They assume that our smooth step holds far beyond the sizes
# that it was fitted to, and [for the freezing of a row](../beyond/5a_large_N.ipynb#Could-a-fit-have-found-1/8?) even a billion
# symbols were not enough. An exact listener also needs all $N^3$ rules, which is $10^{12}$ at $N$ = 10,000.
#
# ## The root: a case with no jump
#
# With two symbols, let each child copy its parent, and flip with a chance that we vary. That is the
# [Ising model](../manual/glossary.md#ising-model) on a tree. Its threshold is known to lie where the [gain](../manual/glossary.md#linear-threshold) is 1, at a flip chance of
# $(1 - 1/\sqrt{2})/2$ = 0.146, and the information falls to zero there without a jump (Bleher, Ruiz
# and Zagrebnov 1995, known to us at second hand). What does our method make of it?


# %%
def ising(flip):
    copy = np.array([[1 - flip, flip], [flip, 1 - flip]])
    return copy[:, :, None] * copy[:, None, :]


def smooth_case(rng):
    flip = last_x(lambda flip: root_information(ising(flip), rng)[-1] > 0.01)
    before = root_information(ising(0.9 * flip), rng)[-1]
    return {
        "threshold": flip,
        "gain there": gain(ising(flip)),
        "revealed just below": before,
    }


found = results.sweep(smooth_case, {}).drop(columns="grammar").rename_axis(columns="quantity")
results.finding("the method on the Ising tree", found.mean(), found.sem(), say="On the Ising tree:")

# %% [markdown]
# It finds the known threshold to within the 5% steps of its bisection, with a gain near 1 and
# little revealed just below. So the method does not invent a jump.
#
# ## The root: depth and population


# %%
def choices(rng):
    z = rng.normal(size=(audit_N,) * 3)
    usual = threshold(z, rng)
    return {
        "three times the depth": threshold(z, rng, depth=3 * depth) / usual,
        "a third of the population": threshold(z, rng, population=population // 3) / usual,
        "three times the population": threshold(z, rng, population=3 * population) / usual,
    }


found = results.sweep(choices, {}).drop(columns="grammar").rename_axis(columns="with")
caption = "The threshold, over its value in the chapter's setting:"
results.finding("the root's threshold under other choices", found.mean(), found.sem(), say=caption)

# %% [markdown]
# The population stands in for whole trees. At a small depth we can sample those, and ask
# `posterior`.


# %%
def both_ways(x, rng):
    M = cooled(rng.normal(size=(audit_N,) * 3), x)
    tree = rlm.fixed_depth(rlm.Grammar(M, np.ones((audit_N, 1))), min(depth, 5))
    text = rlm.from_tokens(rlm.sample_levels(tree, 15 * n_sentences, rng)[-1], tree.vocabulary)
    sampled = 1 - entr(rlm.posterior(tree, text).level(0)).sum(axis=2).mean() / np.log(audit_N)
    return {
        "sampled trees": sampled,
        "population": root_information(M, rng, depth=min(depth, 5))[-1],
    }


found = results.sweep(both_ways, {"x": [0.06, 0.125]})
found = found.melt("x", ["sampled trees", "population"], "method").groupby(["x", "method"]).value
results.finding(
    "share of the root revealed", found.mean(), found.sem(), say="The share of the root revealed:"
)

# %% [markdown]
# The two agree, and the size of the population changes little. A third of it leaves each symbol as
# few messages as it has in the chapter's largest grammars. A greater depth lowers the threshold,
# since a signal that is dying can take many levels to do so.
