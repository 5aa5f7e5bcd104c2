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
#     effort: 50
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
import os
import re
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
corpora = None  # folder that holds treebanks/penn-sample; by default RLMLIB_CORPORA
n_files = 199  # of the treebank, which has 199; quick: 10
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
# ## A real grammar
#
# We read a grammar off NLTK's sample of the Penn [Treebank](../manual/glossary.md#treebank) (Marcus, Santorini and Marcinkiewicz
# 1993), which is newspaper text with its trees. Its rules are long, and must be cut into pairs.
# That is our choice, so we cut from the right, from the left, and with symbols that remember only
# one sibling (horizontal Markov order 1). Without the treebank, we load our saved measurement.


# %%
def induced(trees, **cut):
    import nltk

    rules, parents = Counter(), Counter()
    for tree in trees:
        tree.chomsky_normal_form(**cut)
        rules.update(tree.productions())
    # As nltk.induce_pcfg, without its table of left corners, which would take 2 GB.
    for rule, n in rules.items():
        parents[rule.lhs()] += n
    rules = [
        nltk.ProbabilisticProduction(rule.lhs(), rule.rhs(), prob=n / parents[rule.lhs()])
        for rule, n in rules.items()
    ]
    return rlm.from_nltk(nltk.PCFG(nltk.Nonterminal("ROOT"), rules, calculate_leftcorners=False))


def trees_of(text):
    import nltk

    return [nltk.Tree("ROOT", list(wrapped)) for wrapped in nltk.Tree.fromstring(f"(FILE {text})")]


# %%
def describe(grammar):
    found = statistics(exact.rule_counts(grammar, None)[0], grammar.N)
    nats = {"H_d (nats)": found["h"], "information (nats)": found["information"]}
    nats = {name: value * np.log(grammar.N) for name, value in nats.items()}
    return {"N": grammar.N, **found, **nats, "x_d": rlm.place(grammar, max_length=None)["x_d"]}


# %%
cuts = {"right": {}, "left": {"factor": "left"}, "right, one sister": {"horzMarkov": 1}}
if folder := corpora or os.environ.get("RLMLIB_CORPORA"):
    sample = Path(folder, "treebanks/penn-sample").expanduser()
    zipped = sample.with_suffix(".zip")
    combined = (zipfile.Path(zipped) if zipped.exists() else sample) / "combined"
    files = [f for f in combined.iterdir() if f.name.endswith(".mrg")] if combined.exists() else []
    if not files:
        raise FileNotFoundError(
            f"{sample}, zipped or not, lacks combined/*.mrg: see data/README.md"
        )
    penn = " ".join(file.read_text("utf-8") for file in sorted(files, key=str)[:n_files])
    rows = [{"cut": name, **describe(induced(trees_of(penn), **cut))} for name, cut in cuts.items()]
    results.table("treebank", pd.DataFrame(rows))
    load = results.load
else:
    load = partial(results.saved, ignore=["sizes", "n_temperatures", "n_grammars", "depth", "seed"])

# %%
treebank = load("treebank").set_index("cut")
words = {"cut": "how long rules are cut", "N": "symbols N", "h": "entropy h of a row"}
words |= {"right": "from the right", "left": "from the left"}
words |= {"right, one sister": "from the right, remembering one sibling"}
shown = treebank[["N", "h", "ambiguity", "unevenness"]]
results.show(shown, say="The treebank's grammar:", words=words)

# %% [markdown]
# However we cut its rules, English is far on the cold side. It is more ambiguous than our random
# grammars are there, and it uses its symbols far less evenly than [they
# do](../audits/8g_audit_large_N.ipynb#Three-other-measures). Its *unevenness*, the share of $\log N$ that
# is missing from the entropy of its symbols, is about a half: of its thousands of symbols it uses a
# few dozen most of the time.
#
# ### Can that grammar parse?
#
# As a check that it is a real grammar of English, we read it off nine tenths of the trees, and
# [parse](../manual/glossary.md#parse) the other sentences. The score is the *[F1](../manual/glossary.md#f1-score)* of the labelled brackets: twice the number that
# the best parse shares with the treebank's tree, over the number in both together.
#
# A rule with one child needs care, because `from_nltk` merges it into its parent, and the child's
# bracket is lost. So we join each such chain into one label, like `S+VP`. The root has one child
# too, but must keep its name. We give it a second one, a word that marks the end.


# %%
def brackets(spans):
    """Without the root, the tags of single words, and the symbols that cut long rules."""
    found = Counter()
    for label, i, j in spans[1:]:
        chain = [] if "|" in label else label.split("+")
        found.update((one, i, j) for one in (chain[:-1] if j == i + 1 else chain))
    return found


def true_spans(tree, start=0):
    spans = [(tree.label(), start, start + len(tree.leaves()))]
    for child in tree if tree.height() > 2 else []:
        spans += true_spans(child, start)
        start += len(child.leaves())
    return spans


# %%
def parse_score(text, mark_the_end):
    trees, shared, total = trees_of(text), 0, 0
    for tree in trees:
        tree.collapse_unary(collapsePOS=True)
        tree += [type(tree)("END", ["</s>"])] if mark_the_end else []
    test = [tree for tree in trees[-len(trees) // 10 :] if len(tree.leaves()) <= 25 + mark_the_end]
    grammar = induced(trees[: -len(trees) // 10], horzMarkov=1)
    for tree in test:
        words, true, found = tree.leaves(), brackets(true_spans(tree)), Counter()
        if (
            rlm.log_probability(grammar, rlm.Corpus.from_sentences([words]), unknown="any")
            > -np.inf
        ):
            found = brackets(rlm.best_parse(grammar, words, unknown="any").spans())
        shared, total = shared + (true & found).total(), total + (true + found).total()
    return {"end marked": mark_the_end, "sentences": len(test), "F1": 2 * shared / total}


# %%
if folder:  # As is usual, we drop the silent words, their empty phrases, and suffixes like -SBJ.
    bare = re.sub(r"\(-NONE- [^()]*\)|(?<=[A-Z])[-=|][^\s()]*(?= *\s*\()", "", penn)
    while (shorter := re.sub(r"\([A-Z]+\s*\)", "", bare)) != bare:
        bare = shorter
    results.table("treebank_parses", pd.DataFrame(parse_score(bare, end) for end in [False, True]))

# %%
words = {"end marked": "the root's second child", "sentences": "sentences parsed"}
words |= {True: "a word that marks the end", False: "none", "F1": "F1 of the brackets"}
parses = load("treebank_parses").set_index("end marked")
results.show(parses, say="How well the best parses match the treebank's trees:", words=words)

# %% [markdown]
# With the end marked, the bracket under the root survives, and the score is several points higher.
# These are the [held-out](../manual/glossary.md#held-out-text) sentences of up to 25 words, with punctuation counted as words. A word that
# the grammar has never met may take any [tag](../manual/glossary.md#tag).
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
