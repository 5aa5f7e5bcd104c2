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
#     effort: 15
#     part: beyond
# ---

# %% [markdown]
# # Does every kind of random grammar have this transition?
#
# *Beyond the paper: the [universality](../manual/glossary.md#universality) that its Section V speaks of.*
#
# **Several kinds show the same broad picture, but we cannot show that they have the same
# [transition](../manual/glossary.md#transition).** A grammar is *[cold](../manual/glossary.md#hot-and-cold)* when a few rules have most of the weight, and its *transition*
# is the change from there to even weights. The paper draws the weights of its rules from one law,
# the [lognormal](../manual/glossary.md#lognormal). We compare six kinds of random grammar at equal [entropy](../manual/glossary.md#entropy). In all of them, a pair of
# symbols gives away its parent when the grammar is cold, and most become ambiguous as it warms. But
# how ambiguous depends on the kind, and on the warm side the differences grow with the grammar.

# %%
import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [8, 24, 72]  # numbers of hidden symbols; quick: [4, 8]
n_temperatures = 11  # values of each law's own parameter; quick: 4
n_grammars = 6  # at each point; quick: 2
depth = 3  # of the trees that have a fixed one; at least 2
seed = 13
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5b_universality", globals())
plot.use_style()
styles = {  # Okabe and Ito's colours, which colour-blind readers can tell apart.
    "lognormal": {"color": "#0072B2", "marker": "o"},
    "Dirichlet": {"color": "#009E73", "marker": "s"},
    "Pareto": {"color": "#D55E00", "marker": "D"},
    "m rules": {"color": "#CC79A7", "marker": "^"},
    "fixed depth": {"color": "#56B4E9", "marker": "v"},
    "hierarchy": {"color": "#E69F00", "marker": "P"},
}


def draw_kinds(table, y, ax):
    for kind, curve in table.sort_values(["h", "heat"]).groupby("ensemble"):
        style = styles.get(kind, {"color": "gray", "marker": "X"})
        ax.errorbar(curve.h, curve[y], curve[f"{y}_error"], label=kind, markersize=4.5, **style)
    ax.set_xlabel("entropy $h$ of a row, from cold to hot")


# %% [markdown]
# ## Six kinds of random grammar
#
# A grammar has [$N$](../manual/glossary.md#number-of-symbols) [hidden symbols](../manual/glossary.md#hidden-symbol) (categories). Each *parent* symbol $a$ can split into any of the
# $N^2$ pairs of *[siblings](../manual/glossary.md#siblings)* $b, c$, and the weights of those rules are its *[row](../manual/glossary.md#row)*. We draw the weights
# from four laws. Each has one knob, the *heat*, which runs from 0 (a few rules have all the weight)
# to 1 (all are about equal).
#
# - **Lognormal** weights are the paper's. Their logarithms are normal, and heat narrows them.
# - **[Dirichlet](../manual/glossary.md#dirichlet-and-pareto-weights)** weights are the usual prior of Bayesian statistics. Heat raises their
#   concentration, which evens them out.
# - **Pareto** weights have a tail that falls as a power. Heat makes it fall faster.
# - **[$m$](../manual/glossary.md#m) rules** are picked at random and share the weight equally. Heat raises $m$ from 1 to $N^2$.


# %%
def lognormal(N, heat, rng):
    x = 0.002 * 1000**heat
    return rng.normal(0, (np.log(N) / (2 * x)) ** 0.5, (N, N * N))


def dirichlet(N, heat, rng):
    each = N ** (2.3 * heat - 2.3)  # A gamma variable is a larger one times a power of a uniform.
    return np.log(rng.gamma(1 + each, size=(N, N * N))) - rng.exponential(1 / each, (N, N * N))


def pareto(N, heat, rng):
    return rng.exponential(1 / (0.2 + 1.8 * heat), (N, N * N))


def m_rules(N, heat, rng):
    ranks = rng.permuted(np.tile(np.arange(N * N), (N, 1)), axis=1)
    return np.where(ranks < round(N ** (2 * heat)), 0, -np.inf)


# %% [markdown]
# For each grammar we compute exactly how often every rule is used. We make sentences very long, so
# that the [start symbol](../manual/glossary.md#start-symbol) does not dominate: a symbol becomes a word with probability 0.5001, only a
# shade more often than it splits.


# %%
def grammar_of(law, N, heat, rng):
    return rlm.Grammar.from_log_weights(
        law(N, heat, rng).reshape(N, N, N), np.zeros((N, 1)), 0.5001
    )


def in_long_sentences(law):
    return lambda N, heat, rng: coo_array(exact.rule_counts(grammar_of(law, N, heat, rng), None)[0])


# %% [markdown]
# Two more kinds have trees of one fixed depth, and there we take the rules of the lowest level. One
# is the lognormal law again. The other is the [Random Hierarchy Model](../manual/glossary.md#random-hierarchy-model) of Cagnetta and others
# (arXiv:2307.02129, known to us at second hand), in which no two rules share a pair of siblings.


# %%
def lowest_level(grammar):
    uses = exact.rule_counts(grammar, 2**depth)[0]
    lowest = grammar.levels[uses.coords[0]] == depth - 1
    return coo_array((uses.data[lowest], tuple(axis[lowest] for axis in uses.coords)))


# %%
laws = {"lognormal": lognormal, "Dirichlet": dirichlet, "Pareto": pareto, "m rules": m_rules}
ensembles = {name: in_long_sentences(law) for name, law in laws.items()} | {
    "fixed depth": lambda N, heat, rng: lowest_level(
        rlm.fixed_depth(grammar_of(lognormal, N, heat, rng), depth)
    ),
    "hierarchy": lambda N, heat, rng: lowest_level(
        rlm.random_hierarchy(N, round(N**heat), depth, rng)
    ),
}

# %% [markdown]
# ## Comparing them fairly
#
# The knobs mean different things, so we compare grammars whose rows have the same entropy. We call
# that entropy [$h$](../manual/glossary.md#h), on a scale from 0 (one rule) to 1 (all $N^2$ rules equal).
#
# It is tempting to plot how much two siblings tell about each other, their [mutual information](../manual/glossary.md#mutual-information) $I$.
# But if all symbols are equally common, then in *any* grammar
#
# $$ I = (1 - 2h) \log N + H(a \mid b, c). $$
#
# The first term makes all kinds look alike for no deep reason. Only the last can differ. It is the
# *[ambiguity](../manual/glossary.md#ambiguity)*: the uncertainty about a parent that remains when we know its two children. So that is
# what we plot.


# %%
def statistics(uses, N):
    (a, b, c), weights = uses.coords, uses.data / uses.data.sum()
    pairs = csr_array((weights, (b, c))).data
    H_a, H_b, H_c = (entropy(np.bincount(symbol, weights)) for symbol in [a, b, c])
    nats = {
        "h": (entropy(weights) - H_a) / 2,
        "information": H_b + H_c - entropy(pairs),
        "coincidences": np.log(N**2 * (pairs @ pairs)),
        "unevenness": np.log(N) - (H_b + H_c) / 2,
        "ambiguity": entropy(weights) - entropy(pairs),
    }
    return {name: value / np.log(N) for name, value in nats.items()}


# %%
def measure(ensemble, N, heat, rng):
    return statistics(ensembles[ensemble](N, heat, rng), N)


heats = np.linspace(0, 1, n_temperatures)
runs = results.sweep(measure, {"ensemble": list(ensembles), "N": sizes, "heat": heats})
averages = scaling.average(runs, ["ensemble", "N", "heat"])
results.table("universality", averages)

# %%
table = results.load("universality")
ends = sorted({table.N.min(), table.N.max()})
h = np.linspace(0, 1, 101)
for ax, N in zip(plot.panels(len(ends), figsize=(4.75 * len(ends), 3.8), sharey=True), ends):
    draw_kinds(table[table.N == N], "ambiguity", ax)
    plot.theory(h, (2 * h - 1).clip(0), ax=ax)
    ax.set(title=f"{N} symbols", ylabel=r"ambiguity of the parent $/ \log N$")
    ax.legend(title="kind of grammar")
results.figure("universality")

# %% [markdown]
# **Most kinds approach the dashed line as the grammar grows from (a) to (b), but at different
# speeds.** Its corner at $h = 1/2$ comes from counting. The $N$ parents have about $N^{2h}$ rules
# each. Below $h = 1/2$ there are fewer rules than pairs, so a pair seldom has two parents. Above
# it, each pair has about $N^{2h - 1}$.
#
# The hierarchy has no ambiguity by construction, and never gets hotter than the corner. The
# lognormal law gives almost the same curve on both kinds of tree. Pareto weights stay furthest from
# the corner.
#
# How far apart are the kinds? We read each curve at two entropies, and take the highest value less
# the lowest.


# %%
def at(rows, name, h):
    """Each ensemble's mean curve, read off at one entropy."""
    points = rows.groupby(["ensemble", "heat"])[["h", name]].mean()
    # Heats that give the same whole number of rules have one entropy, up to rounding.
    curves = points.round({"h": 9}).groupby(["ensemble", "h"]).mean().reset_index("h")
    return curves.groupby("ensemble").apply(lambda c: np.interp(h, c.h, c[name], np.nan, np.nan))


def spread(quantity, N, h):
    return scaling.jackknife(runs[runs.N == N], lambda rows: np.ptp(at(rows, quantity, h).dropna()))


# %%
caption = f"The spread of the ambiguity between kinds, with {n_grammars} grammars at each point:"
name = "spread of the ambiguity between ensembles"
results.vary(name, lambda N, h: spread("ambiguity", N, h), N=sizes, h=[0.3, 0.6], say=caption)

# %% [markdown]
# On the cold side the kinds draw together, towards the hierarchy's zero. Just above the corner,
# which the hierarchy does not pass, the other five move apart, which is the opposite of what a
# shared transition would do in the end.
#
# Where does a real language lie? [Is English a cold random grammar?](5g_english.ipynb) puts the
# grammar of a [treebank](../manual/glossary.md#treebank) on the same axes.
#
# ## Limits
#
# - **Three small sizes cannot establish a shared limit, or rule one out.** A spread that grows up
#   to $N = 72$ may shrink later.
# - **Other measures agree less.** Pairs of siblings begin to recur more often than by chance at
#   $h = 1/2$ for equal weights, and at 3/4 for lognormal ones.
# - **Pareto weights should have another kind of transition.** In a large grammar their $h$ jumps
#   from 0 to 1 at one value of the knob.
# - We chose the ambiguity as our measure after seeing how much of the kinds' agreement in the
#   information is an identity.
#
# [The audit](../audits/8g_audit_large_N.ipynb#Three-other-measures) has the other measures, and the Pareto weights.
#
# ## Things to try
#
# - Open the notebook and add a law of your own to `laws`, such as weights that fall as a power of
#   their rank.
# - In the figure's cell, plot `"information"` in place of `"ambiguity"`.
#   How much more alike do the kinds seem?
# - Change the 0.5001 in `grammar_of` to 0.6, for short sentences. Which measure notices the start
#   symbol?
