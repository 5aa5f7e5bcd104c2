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
#     after: 5a_large_N 5b_universality 5c_words_at_large_N 5g_english
#     effort: 35
#     part: audit
#     split_from: 5a_large_N 5b_universality
# ---

# %% [markdown]
# # Audit: large grammars, and other kinds of grammar
#
# *The checks behind [Does the transition become sharp?](../beyond/5a_large_N.ipynb),
# [Can the transition be heard in the words?](../beyond/5c_words_at_large_N.ipynb) and
# [Does every kind of random grammar have this transition?](../beyond/5b_universality.ipynb), which explain the symbols.*
#
# The [rows](../manual/glossary.md#row) near their limit at every size, and $\log N$ is the right scale for them. The numbers
# alone locate 1/8 only roughly. The words' [coincidences](../manual/glossary.md#coincidence) grow as a power of [$N$](../manual/glossary.md#number-of-symbols) on the [cold](../manual/glossary.md#hot-and-cold) side,
# unless the vocabulary stays small.
#
# The [siblings](../manual/glossary.md#siblings)' information looks alike in all six kinds of random grammar, largely because of an
# identity. Their coincidences do not. [Pareto](../manual/glossary.md#dirichlet-and-pareto-weights) weights head for a jump rather than a corner.

# %%
from collections import ChainMap
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import plot, scaling, theory

# %% tags=["parameters"]
all_sizes = [10, 20, 40, 80, 1000, 10000, 1000000, 1000000000]  # quick: [10, 80, 1000, 1000000]
n_temperatures = 21  # quick: 9
n_grammars = 20  # at each point; quick: 3
n_rows = 100  # in each batch; quick: 10
n_sentences = 3000  # in the longest text; quick: 400
text_sizes = [10, 40, 160, 640]  # numbers of hidden symbols, for texts; quick: [10, 40]
text_sentences = 3000  # drawn for each text, of which the long ones are kept; quick: 600
stored_sizes = [10, 40, 160]  # for the exact law of siblings; quick: [10, 20]
seed = 9
sizes = [8, 24, 72]  # numbers of hidden symbols, for the six kinds; quick: [4, 8]
n_heats = 11  # values of each kind's own parameter; quick: 4
kind_grammars = 6  # of each kind, at each point; quick: 2
depth = 3  # of the trees that have a fixed one; at least 2
kind_seed = 13
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8g_audit_large_N", globals())
plot.use_style()
sharp, heard = results.follow("5a_large_N"), results.follow("5c_words_at_large_N")
row_runs, deep = sharp.row_runs, sharp.deep
words, counts, word_runs = heard.words, heard.counts, heard.word_runs
equal = heard.sibling_runs[heard.sibling_runs.parents == "equal"]
shares = equal.assign(**equal[["coincidences", "information"]].div(np.log(equal.N), axis=0))

# %% [markdown]
# ## The corner sharpens
#
# We follow the widest gap between a curve and its limit, and fit the power of $\log N$ at which it
# closes. A gap that levelled off would give a power near zero at the larger sizes. The theory gives
# −1/2 for [$H_d$](../manual/glossary.md#deep-entropy).


# %%
def power_law(x, y):
    """The slope of y against x on logarithmic axes."""
    return np.polyfit(np.log(x), np.log(y), 1)[0] if len(x) > 1 and np.all(y > 0) else np.nan


# %%
limits = {"H": theory.limit_entropy, "Y": theory.limit_coincidence}


def closing(quantity, sizes):
    def power(rows):
        curves = rows.groupby(["x", "N"])[quantity].mean().unstack()
        gap = curves.sub(limits[quantity](2 * curves.index), axis=0).abs().max()
        return power_law(np.log(gap.index), gap)

    return scaling.jackknife(row_runs[row_runs.N.between(*sizes)], power)


name = "power of log N at which the rows near their limit"
results.vary(name, closing, quantity=limits, sizes=[(10, 80), (1000, 10**9)])

# %% [markdown]
# These are means over rows. The paper's $H_d$ weights each row by its use, and [its
# chapter](../1_model.ipynb) saves the [exact value](../manual/glossary.md#counted-and-exact-values) of that. We compare the two at the sizes that they
# share.

# %%
weighted = results.load("gamma1")


def difference(N):
    ours, theirs = deep[deep.N == N], weighted[weighted.N == N]
    at = np.interp(np.log(theirs.eps_d * np.log(N)), np.log(ours.x), ours.H, np.nan, np.nan)
    return (theirs.H_d_exact - at).abs().max(), np.nan


shared = [N for N in all_sizes if N in weighted.N.values]
results.vary("largest gap in H_d / log N between the two averages", difference, N=shared)

# %% [markdown]
# ## Can the numbers alone find 1/8?
#
# At $x_d \le 1/16$ we extrapolate $Y$ to infinite $N$ from the sizes of 80 and more, fit a straight
# line in some power of [$x_d$](../manual/glossary.md#x_d), and find its zero. The data give neither the way to extrapolate nor
# that power. Here [$K = N^2$](../manual/glossary.md#k).

# %%
cold = row_runs[(row_runs.x <= 1 / 16) & (row_runs.N >= 80)]
smallness = {"log log K / log K": lambda log_K: np.log(log_K) / log_K, "1 / log K": np.reciprocal}


def threshold(rows, extrapolation, power):
    Y = rows.groupby(["N", "x"]).Y.mean().unstack()
    if min(Y.shape) < 2:  # One size gives no extrapolation.
        return np.nan
    _, at_infinity = np.polyfit(smallness[extrapolation](2 * np.log(Y.index)), Y, 1)
    slope, intercept = np.polyfit(Y.columns**power, at_infinity, 1)
    return (-intercept / slope) ** (1 / power)


# %%
def extrapolated(extrapolation, power=1 / 2):
    return scaling.jackknife(cold, lambda rows: threshold(rows, extrapolation, power))


results.vary(
    "threshold x at infinite N", extrapolated, extrapolation=smallness, power=[1 / 3, 1 / 2, 1]
)
x, error = np.transpose([extrapolated(name) for name in smallness])
interval = {"threshold": x, "95% from": x - 1.96 * error, "to": x + 1.96 * error}
results.table("large_N_threshold", pd.DataFrame({"extrapolated in": list(smallness), **interval}))

# %% [markdown]
# The square root gives 1/8, but we took that form from the theory.
#
# Nothing happens to the [entropy](../manual/glossary.md#entropy) at $x_d = 1/2$, where the abstract of arXiv:2606.28105 puts the [onset](../manual/glossary.md#onset)
# of its loss. What changes there is $Y$. It sums the squared weights, so the top rules take it over
# four times earlier. It passes $1/N$, and $-\log Y / \log K$ changes from $1 - 1/(4x_d)$ to
# $2 (1 - 1/\sqrt{8x_d})^2$, with no kink.

# %%
largest = deep[deep.N == max(all_sizes)]
results.finding("x at which Y passes 1/N, largest N", *scaling.crossing(largest, "x", "decay", 0.5))

# %% [markdown]
# ## Which scaling variable?
#
# We rank three candidates by their *[mismatch](../manual/glossary.md#collapse)*: the mean squared distance between the curves of
# different sizes, in units of the errors. The windows keep the parts of the curves that change.
# Large rows hardly fluctuate, so we add 0.01 to every error, or a few points would decide
# everything.

# %%
candidates = {
    "eps_d log N": np.log,
    "eps_d log^2 N": lambda N: np.log(N) ** 2,
    "eps_d N^1.61": lambda N: N**1.61,
}
padded = deep.eval("eps_d = x / log(N)\n H_error = H_error + 0.01\n Y_error = Y_error + 0.01")

# %%
ranking = {}
for y, window in [("H", (0.5, 0.9)), ("Y", (0.2, 0.7))]:
    for span, table in [("N up to 80", padded[padded.N <= 80]), ("all N", padded)]:
        mismatch = partial(scaling.collapse_quality, table, "eps_d", y, window=window)
        fit = scaling.fit_collapse(table, "eps_d", y, np.log, window=window)
        ranking[y, span] = {name: mismatch(factor) for name, factor in candidates.items()}
        ranking[y, span] |= {"best power of log N": fit.exponent, "its error": fit.error}
ranking = pd.DataFrame(ranking).T.rename_axis(["quantity", "sizes"])
results.table("large_N_collapses", ranking)

# %%
headings = {
    "eps_d log N": "mismatch with log N",
    "eps_d log^2 N": "with log² N",
    "eps_d N^1.61": "with N^1.61",
}
ranked = ranking.rename(columns={"its error": "best power of log N_error"})
caption = (
    "The mismatch under each scaling of the deep temperature. A dash means that the curves do not "
    "overlap enough to be compared:"
)
results.show(ranked, caption, headings)

# %%
scaled = pd.concat(
    padded.assign(variable=name, x=padded.eps_d * factor(1.0 * padded.N))
    for name, factor in candidates.items()
)
results.table("large_N_scaled", scaled[["variable", "N", "x", "H", "H_error"]])

# %%
table = results.load("large_N_scaled")
factors = {"eps_d log N": r"\log N", "eps_d log^2 N": r"\log^2 N", "eps_d N^1.61": "N^{1.61}"}
axes = plot.panels(table.variable.nunique(), figsize=(12, 3.4), sharey=True)
for ax, (variable, rows) in zip(axes, table.groupby("variable", sort=False)):
    plot.curves(rows, "x", "H", "N", ax=ax, legend=ax is axes[0], ylabel=r"entropy $H_d / \log N$")
    ax.set_xlabel(rf"temperature $\tilde\epsilon_d {factors[variable]}$")
results.figure("large_N_collapses")

# %% [markdown]
# **$\log N$ brings the curves closest, and $N^{1.61}$ comes last every time.** Over all
# sizes it pulls them so far apart that they do not overlap. For $Y$ at the
# paper's sizes $\log^2 N$ is a close second, which may be why the paper sees both powers. No
# collapse is perfect, because the curves also sharpen as $N$ grows.
#
# ## Where the curves cross
#
# We look for the warmest point below which the larger of two sizes stays on top. The limits are
# zero at the thresholds, so crossings should drift, and depend on whether we divide by $\log N$.


# %%
def crossing(runs, measure, sizes):
    def point(rows):
        curves = rows.groupby(["N", "x"])[measure].mean()
        lead = curves[sizes[1]] - curves[sizes[0]]
        until_overtaken = lead[lead.index <= lead.index[lead <= 0].min()].reset_index()
        return (
            scaling.crossing(until_overtaken, "x", measure, 0)[0]
            if len(until_overtaken)
            else np.nan
        )

    return scaling.jackknife(runs, point)


# %%
scales = {"nats": equal, "over log N": shares}
results.vary(
    "x at which the siblings' curves cross",
    lambda of, scale, sizes: crossing(scales[scale], of, sizes),
    of=["coincidences", "information"],
    scale=scales,
    sizes=list(pairwise(stored_sizes)),
)

# %% [markdown]
# From $N$ = 40 to 160, the siblings' information crosses at a colder point than their coincidences,
# on either scale. That is in keeping with thresholds at 1/4 and 1/2, but does not fix them. Next
# come the words.

# %%
divided = word_runs.assign(coincidences=word_runs.coincidences / np.log(word_runs.N))
word_scales = {"nats": word_runs, "over log N": divided}
results.vary(
    "x at which the coincidences of neighbouring words cross",
    lambda scale, sizes: crossing(word_scales[scale], "coincidences", sizes),
    scale=word_scales,
    sizes=list(pairwise(text_sizes)),
)

# %% [markdown]
# ## How fast the coincidences grow
#
# The excess $C - 1$ should grow as $N^{1/(2x_d) - 1}$ near $x_d = 1/2$. That mean comes from rules of
# weight $N^{1/x_d}$, and below $x_d = 3/8$ those would outweigh their whole row. The excess then just
# counts the rare rows that one rule has taken over. A [log-weight](../manual/glossary.md#log-weight) reaches $u \log N$ with a chance
# of about $N^{-x_d u^2}$, and a row sums to $N^{2 + 1/(4x_d)}$, so those rows number
# $N^{2 - 4x_d - 1/(16x_d)}$. The power is 3/4 at $x_d = 1/4$, and 1 from 1/8 down.


# %%
def growth(x, sizes):
    def power(runs):
        excess = np.expm1(runs.groupby("N").coincidences.mean())
        return power_law(excess.index, excess)

    return scaling.jackknife(word_runs[word_runs.N.isin(sizes) & (word_runs.x == x)], power)


name = "power of N in the excess coincidences of neighbouring words"
results.vary(name, growth, x=[1 / 32, 1 / 8, 1 / 4], sizes=list(pairwise(text_sizes)))

# %% [markdown]
# At 1/8 and 1/4 the larger sizes fall short by about 0.1. Our counting drops a factor
# $1/\sqrt{\log N}$ of the normal tail, which would lower the power by about that much.
#
# We now change one choice at a time. A [transition](../manual/glossary.md#transition) needs $\log C$ to rise with $N$ on the cold side,
# at $x_d = 1/4$, and not on the hot side, at $x_d = 1$.

# %%
choices = {
    "as above": lambda N: {},
    "as many words as symbols": lambda N: {"T": N},
    "a warmer lexicon": lambda N: {"x_s": 1 / 8},
    "27 words": lambda N: {"T": 27},
    "ordinary sentences": lambda N: {"p": 0.51, "shortest": 2, "longest": 1000},
}


def otherwise(N, text, rng):
    return words(N, [1 / 4, 1], rng, **choices[text](N))[["x", "coincidences"]]


# %%
ends = min(text_sizes), max(text_sizes)
grid = {"N": ends, "text": list(choices)}
other_runs = results.sweep(otherwise, grid, processes=True, n_grammars=-(-n_grammars // 2))
results.table("large_N_words_otherwise", scaling.average(other_runs, ["text", "N", "x"]))


# %%
def rise(text, x):
    runs = other_runs[(other_runs.text == text) & (other_runs.x == x)]
    log_C = runs.pivot_table("coincidences", "grammar", "N")
    change = log_C[max(ends)] - log_C[min(ends)]
    return change.mean(), change.sem()


results.vary("rise of log C from the smallest N to the largest", rise, text=choices, x=[1 / 4, 1])

# %% [markdown]
# Only the text with 27 words loses the contrast.
#
# ## Uneven symbols
#
# A symbol's frequency sums the rules in use that produce it, about $N^{2 - 1/(4x_d)}$ of them. So the
# frequencies should even out in a large grammar above $x_d = 1/8$, and stay uneven below.

# %%
uneven = pd.concat([equal.assign(of="symbols"), word_runs.assign(of="words")], ignore_index=True)
uneven = scaling.average(uneven[["of", "N", "x", "unevenness"]], ["of", "N", "x"])
results.table("large_N_unevenness", uneven)

# %%
table = results.load("large_N_unevenness")
labels = {
    "symbols": "entropy missing from a symbol",
    "words": "log of the excess agreement of words",
}
for ax, (of, rows) in zip(plot.panels(table.of.nunique()), table.groupby("of")):
    plot.curves(rows, "x", "unevenness", "N", ax=ax, xlabel=plot.LABELS["x_d"], ylabel=labels[of])
    ax.axvline(1 / 8, color="gray", linewidth=0.5)
results.figure("large_N_unevenness")

# %% [markdown]
# **The unevenness of symbols (a) and of words (b) stays put at the coldest point, and fades with
# $N$ from 1/8 up.** Our grid is too coarse to tell 1/8 from a nearby value.
#
# ## New rules and new words
#
# In a [frozen](../manual/glossary.md#freezing) row the weight at rank $r$ falls as $r^{-1/\sqrt{8x_d}}$, so $n$ draws find about
# $n^{\sqrt{8x_d}}$ different rules. This is [Heaps' law](../manual/glossary.md#heaps-law). With [$T = N^2$](../manual/glossary.md#number-of-words) and equal [temperatures](../manual/glossary.md#temperature), words
# should obey it too. We fit the exponent over the last factor of ten in the length of the text,
# with 100 symbols.

# %%
amounts = np.geomspace(30, n_sentences, 5).astype(int)


def novelty(N, x, rng):
    grammar = rlm.Ensemble(N, N**2, x / np.log(N), x / np.log(N)).draw_lazy(rng)
    texts = [rlm.sample(grammar, n, rng=rng) for n in amounts]
    return pd.DataFrame(
        {"sentences": n, "rules": rlm.distinct_rules(text), "words": len(counts(text.words))}
        for n, text in zip(amounts, texts)
    )


# %%
heaps = results.sweep(novelty, {"N": [100], "x": [1 / 512, 1 / 128, 1 / 32, 1 / 8, 1 / 2]})
results.table("large_N_heaps", scaling.average(heaps, ["N", "x", "sentences"]))


# %%
def heaps_exponent(of, x):
    def exponent(runs):
        distinct = runs.groupby("sentences")[of].mean()
        return power_law(distinct.index, distinct)

    last_decade = heaps.sentences >= amounts.max() // 10 - 1
    return scaling.jackknife(heaps[last_decade & (heaps.x == x)], exponent)


results.vary("Heaps exponent", heaps_exponent, of=["rules", "words"], x=heaps.x.unique())

# %% [markdown]
# The limits are 1/8, 1/4, 1/2, 1 and 1. The coldest grammars follow them. Warmer ones fall ever
# further short, and nothing marks $x_d = 1/8$. So an exponent below 1 is by itself no sign of frozen
# rules.
#
# ## Three other measures
#
# The rest of this audit is about the six kinds of random grammar. Their chapter plots the ambiguity,
# and here are three other measures, all divided by $\log N$. They are
# the [mutual information](../manual/glossary.md#mutual-information) of two siblings, the logarithm
# of how much more often than by chance two pairs of siblings coincide, and the entropy that is
# missing from single symbols.

# %%
own = {"n_temperatures": n_heats, "n_grammars": kind_grammars, "seed": kind_seed}
kinds = rlm.Results(results.notebook, ChainMap(own, globals())).follow("5b_universality")

# %%
measures = ["information", "coincidences", "unevenness"]
treebank = results.load("treebank")[["N", "h", *measures]].assign(ensemble="treebank")
at_largest = kinds.averages[kinds.averages.N == max(sizes)]
at_largest = at_largest.drop(columns=["ambiguity", "ambiguity_error"])
results.table("universality_measures", pd.concat([at_largest, treebank]))

# %%
table = results.load("universality_measures")
drawn, english = table[table.ensemble != "treebank"], table[table.ensemble == "treebank"]
h = np.linspace(0, 1, 101)
x_d = 1 / (8 * (1 - h).clip(1e-9))  # The lognormal law's temperature, in the limit.
lognormal_rules = np.where(x_d > 3 / 8, 1 / (2 * x_d) - 1, 2 - 4 * x_d - 1 / (16 * x_d))
dashed = {
    "information": [1 - 2 * h],
    "coincidences": [1 - 2 * h, lognormal_rules],
    "unevenness": [0 * h],
}
for ax, (name, lines) in zip(plot.panels(3, figsize=(12.5, 3.6)), dashed.items()):
    kinds.draw_kinds(drawn, name, ax)
    ax.plot(english.h, english[name], "k*", markersize=9, label="treebank")
    for line in lines:
        plot.theory(h, line.clip(0, 1), ax=ax)
    ax.set_ylabel(rf"{name} $/ \log N$")
ax.legend(title=f"$N = {drawn.N.max()}$", loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("universality_measures")

# %% [markdown]
# **Information (a) comes close to one curve, and coincidences (b) do not.** Coincidences weigh the
# heaviest rules more than entropy does, so their dashed limits differ: the lower is for equal
# weights, and the upper for [lognormal](../manual/glossary.md#lognormal) ones. Symbols are uneven (c) only when rows are nearly
# frozen. The [treebank](../manual/glossary.md#treebank) of [chapter 5g](../beyond/5g_english.ipynb) is far from all the kinds.

# %%
name = "spread between ensembles at equal entropy"
results.vary(name, kinds.spread, quantity=measures, h=[0.3, 0.6], N=sizes)

# %% [markdown]
# ## Does each kind sharpen?
#
# With a sharp transition, the information would close in on its corner: rising with $N$ on the far
# cold side, and falling near the corner and beyond. This is its change from the smallest size to
# the largest.


# %%
def sharpening(ensemble, h):
    def largest_less_smallest(rows):
        small, large = (
            kinds.at(rows[rows.N == N], "information", h) for N in [min(sizes), max(sizes)]
        )
        return (large - small)[ensemble]

    return scaling.jackknife(kinds.runs[kinds.runs.ensemble == ensemble], largest_less_smallest)


name = "change of siblings' information with N"
results.vary(name, sharpening, ensemble=kinds.ensembles, h=[0.2, 0.45, 0.75])

# %% [markdown]
# It rises at [$h = 0.2$](../manual/glossary.md#h) and falls at 0.75 in every kind that gets so hot. A corner at 1/2 allows
# that, but three sizes do not locate it.
#
# ## Pareto weights
#
# A Pareto weight exceeds $w$ with chance $w^{-a}$, and has no mean below $a = 1$.

# %%
pareto = kinds.averages[kinds.averages.ensemble == "Pareto"].eval("a = 0.2 + 1.8 * heat")
results.table("universality_pareto", pareto[["N", "a", "h", "h_error"]])

# %%
table = results.load("universality_pareto")
ax = plot.curves(table, "a", "h", "N", xscale="linear", xlabel="Pareto's exponent $a$")
plot.theory([0, 1, 1, 2], [0, 0, 1, 1], ax=ax)
ax.set_ylabel("entropy $h$ of a row")
results.figure("universality_pareto")

# %% [markdown]
# **The entropy steepens towards a jump at $a = 1$ (dashed).** Our sizes show only the beginning of
# that.
