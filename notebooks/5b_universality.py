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
# # Other ensembles
#
# *Beyond the paper: the universality that its Section V speaks of.*
#
# The RLM has lognormal weights on trees of random shape. Is its transition that of any random
# grammar? You will learn how to define an ensemble in a few lines, and what carries over from
# [5a_large_N](5a_large_N.ipynb) to other laws of weights, to trees of fixed depth, and to the
# grammar of a real treebank.

# %%
import os
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [8, 24, 72]  # numbers of hidden symbols; quick: [4, 8]
n_temperatures = 11  # values of each law's own parameter; quick: 4
n_grammars = 6  # at each point; quick: 2
depth = 3  # of the trees that have a fixed one; at least 2
corpora = None  # folder that holds treebanks/penn-sample.zip; by default RLMLIB_CORPORA
seed = 13
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5b_universality", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
)
plot.use_style()

# %% [markdown]
# ## Six ensembles
#
# Each has one knob, `heat`, that runs from 0 (frozen) to 1 (hot). First, four laws for the $N^2$
# weights of a row. A Dirichlet row has about as many heavy rules as its total concentration. A
# Pareto weight exceeds $w$ with chance $w^{-a}$, and has no mean below $a = 1$.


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
# We measure how often each rule is used, exactly. With $p$ just above 1/2 sentences are very long,
# so that the start symbol's row does not dominate. Two more ensembles have trees of fixed depth, and
# there we take the rules of the lowest level. One is the lognormal law again. In the other, the Random
# Hierarchy Model of Cagnetta and others (arXiv:2307.02129, known to us at second hand), each symbol has
# $m \le N$ rules, and no two share a pair of children.


# %%
def grammar_of(law, N, heat, rng):
    return rlm.Grammar.from_log_weights(
        law(N, heat, rng).reshape(N, N, N), np.zeros((N, 1)), 0.5001
    )


def in_long_sentences(law):
    return lambda N, heat, rng: coo_array(exact.rule_counts(grammar_of(law, N, heat, rng), None)[0])


def lowest_level(grammar):
    uses = exact.rule_counts(grammar, 2**depth)[0]
    lowest = grammar.levels[uses.coords[0]] == depth - 1
    return coo_array((uses.data[lowest], tuple(axis[lowest] for axis in uses.coords)))


# %%
ensembles = {
    "lognormal": in_long_sentences(lognormal),
    "Dirichlet": in_long_sentences(dirichlet),
    "Pareto": in_long_sentences(pareto),
    "m rules": in_long_sentences(m_rules),
    "fixed depth": lambda N, heat, rng: lowest_level(
        rlm.fixed_depth(grammar_of(lognormal, N, heat, rng), depth)
    ),
    "hierarchy": lambda N, heat, rng: lowest_level(
        rlm.random_hierarchy(N, round(N**heat), depth, rng)
    ),
}

# %% [markdown]
# ## One axis
#
# The knobs mean different things, so we compare ensembles at equal entropy of a row, $h = H_d / \log N$.
# Against it we put the measures of 5a, all over $\log N$: what two siblings share, how much more often
# than by chance two pairs of siblings coincide, and the entropy missing from single symbols.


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
    }
    return {name: value / np.log(N) for name, value in nats.items()}


# %% [markdown]
# Counting gives a guess. The $N$ rows have about $N^{2h}$ rules each, which can fill the $N^2$ pairs
# of siblings only if $h > 1/2$. So in the limit siblings should share $\max(1 - 2h, 0)$, whatever the
# law. For lognormal weights, $h = 1 - 1/(8x)$ turns that into the limit of 5a. A hierarchy with one
# rule for every pair is a case that we know: its siblings share nothing.

# %%
pd.Series(statistics(ensembles["hierarchy"](16, 1.0, seed), 16)).round(9)


# %%
def measure(ensemble, N, heat, rng):
    return statistics(ensembles[ensemble](N, heat, rng), N)


runs = sweep(
    measure, {"ensemble": list(ensembles), "N": sizes, "heat": np.linspace(0, 1, n_temperatures)}
)
table = scaling.average(runs, ["ensemble", "N", "heat"])
results.table("universality", table)

# %% [markdown]
# ### A real grammar
#
# We induce a grammar from NLTK's sample of the Penn Treebank (Marcus, Santorini and Marcinkiewicz
# 1993). Its rules are long, and must be cut into pairs. That is our choice, so we cut from the right,
# from the left, and with symbols that remember only one sister. Without the treebank we load the
# committed measurement.


# %%
def induced(archive, **cut):
    import nltk

    rules = []
    for name in sorted(name for name in archive.namelist() if name.endswith(".mrg")):
        for wrapped in nltk.Tree.fromstring(f"(FILE {archive.read(name).decode()})"):
            tree = nltk.Tree("ROOT", list(wrapped))
            tree.chomsky_normal_form(**cut)
            rules += tree.productions()
    # As nltk.induce_pcfg, without its table of left corners, which would take 2 GB.
    parents = Counter(rule.lhs() for rule in rules)
    rules = [
        nltk.ProbabilisticProduction(rule.lhs(), rule.rhs(), prob=n / parents[rule.lhs()])
        for rule, n in Counter(rules).items()
    ]
    return rlm.from_nltk(nltk.PCFG(nltk.Nonterminal("ROOT"), rules, calculate_leftcorners=False))


def describe(grammar):
    found = statistics(exact.rule_counts(grammar, None)[0], grammar.N)
    nats = {"H_d (nats)": found["h"], "information (nats)": found["information"]}
    nats = {name: value * np.log(grammar.N) for name, value in nats.items()}
    return {"N": grammar.N, **found, **nats, "x_d": rlm.place(grammar, max_length=None)["x_d"]}


# %%
cuts = {"right": {}, "left": {"factor": "left"}, "right, one sister": {"horzMarkov": 1}}
if folder := corpora or os.environ.get("RLMLIB_CORPORA"):
    with zipfile.ZipFile(Path(folder, "treebanks/penn-sample.zip").expanduser()) as archive:
        rows = [{"cut": name, **describe(induced(archive, **cut))} for name, cut in cuts.items()]
    results.table("treebank", pd.DataFrame(rows))
treebank = results.load("treebank")
print(f"Table: {treebank.attrs['source']}.")
treebank.set_index("cut")

# %% [markdown]
# ## What collapses?

# %%
h = np.linspace(0, 1, 101)
x = 1 / (8 * (1 - h).clip(1e-9))  # The lognormal law's temperature, in the limit.
lognormal_rules = np.where(x > 3 / 8, 1 / (2 * x) - 1, 2 - 4 * x - 1 / (16 * x))  # From 5a.
limits = {
    "information": [1 - 2 * h],
    "coincidences": [1 - 2 * h, lognormal_rules],
    "unevenness": [0 * h],
}
largest = table[table.N == max(sizes)]
effective = 1 - treebank.unevenness  # The entropy of its symbols, over log N.
for ax, (name, lines) in zip(plot.panels(3, figsize=(12.5, 3.6)), limits.items()):
    plot.curves(largest, "h", name, "ensemble", ax=ax, xscale="linear", legend=False, xlabel="$h$")
    ax.plot(treebank.h, treebank[name], "C1*", markersize=9, label="treebank")
    if name == "information":
        ax.plot(treebank.h / effective, treebank[name] / effective, "C1*", markersize=9, mfc="w")
    for line in lines:
        plot.theory(h, line.clip(0, 1), ax=ax)
ax.legend(title=f"$N = {max(sizes)}$", loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("universality")


# %%
def at(rows, name, h):
    """Each ensemble's mean curve, read off at one entropy."""
    curves = (
        rows.groupby(["ensemble", "heat"])[["h", name]].mean().sort_values("h").groupby("ensemble")
    )
    return curves.apply(lambda curve: np.interp(h, curve.h, curve[name], np.nan, np.nan))


def spread(quantity, N, h):
    def highest_less_lowest(rows):
        values = at(rows, quantity, h)
        return values.max() - values.min()

    return scaling.jackknife(runs[runs.N == N], highest_less_lowest)


results.vary(
    "spread between ensembles at equal entropy", spread, quantity=limits, h=[0.3, 0.6], N=sizes
)

# %% [markdown]
# The three measures against the entropy of a row, with limits dashed. What siblings share (a) comes
# closest to one curve, on the cold side. On the hot side the ensembles still differ, and at these sizes
# the spread grows with $N$, since some near the limit much faster than others. Coincidences (b) do not
# collapse, and should not. They weigh the heaviest rules more than entropy does, so they set in at
# $h = 1/2$ if a row's rules are equal, and at 3/4 if they are lognormal. Symbols are uneven (c) only
# when rows are nearly frozen. The shape of the trees hardly matters: the fixed-depth RLM lies on the
# RLM.
#
# The treebank (filled stars) is far from all of them, because it uses a few dozen of its thousands of
# symbols most of the time. If we count only that effective number (open stars), a rescaling that we
# chose after seeing this, its siblings share somewhat more than those of any of the ensembles. Cutting
# from the left or the right gives the same $H_d$ by construction, and nearly the same information.
# Merging symbols changes $N$ nearly fourfold, $h$ by a quarter, and the entropies in nats by a tenth.
# In each case it is on the cold side.
#
# ## Which have a sharp transition?

# %%
for ax, name in zip(plot.panels(3, 2, sharex=True, sharey=True), ensembles):
    rows = table[table.ensemble == name]
    plot.curves(
        rows,
        "h",
        "information",
        "N",
        ax=ax,
        xscale="linear",
        title=name,
        xlabel="$h$",
        legend=name == "lognormal",
    )
    plot.theory(h, (1 - 2 * h).clip(0), ax=ax)
results.figure("universality_sizes")

# %% [markdown]
# Siblings' information in each ensemble, at three sizes. With a sharp transition the curves would
# close in on the dashed corner: from below on the far left, and from above near it and beyond.


# %%
def growth(ensemble, h):
    def largest_less_smallest(rows):
        small, large = (
            at(rows[rows.N == N], "information", h)[ensemble] for N in [min(sizes), max(sizes)]
        )
        return large - small

    return scaling.jackknife(runs[runs.ensemble == ensemble], largest_less_smallest)


results.vary(
    "change of siblings' information with N", growth, ensemble=ensembles, h=[0.2, 0.45, 0.75]
)

# %%
ax = plot.curves(
    table[table.ensemble == "Pareto"].eval("a = 0.2 + 1.8 * heat"),
    "a",
    "h",
    "N",
    xscale="linear",
    xlabel="Pareto's $a$",
    ylabel="$h$",
)
plot.theory([0, 1, 1, 2], [0, 0, 1, 1], ax=ax)
results.figure("universality_pareto")

# %% [markdown]
# Pareto rows have an entropy near 0 or near $\log N^2$, on either side of $a = 1$: in the limit $h$
# jumps there (dashed), and passes over all values in between. So its transition should be sharp in $a$,
# but of another kind than the RLM's, and our sizes show only the first steepening.
#
# ## What carries over
#
# - For lognormal, Dirichlet and equal weights, and on either kind of tree, siblings' information rises
#   with $N$ at $h = 0.2$ and falls at 0.75. The curves cross between 0.3 and 0.5, depending on the law.
#   A corner at 1/2 allows that, but three small sizes do not locate it.
# - The Random Hierarchy Model never gets hotter than that corner, so it has no transition to cross.
# - Where coincidences set in, and how fast the limit is neared, depend on the law. So there is a common
#   picture, but we have not shown one universality class, and Pareto weights lie outside it.
#
# ## Things to try
#
# - Change the 0.5001 in `grammar_of` to 0.6, for short sentences. Which measure notices the start symbol?
# - Add a law of your own to `ensembles`, such as weights that fall as a power of their rank.
# - Set `sizes = [4, 8, 16]`. Could you have told the laws apart?
