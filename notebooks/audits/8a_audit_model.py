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
#     after: 1_model 1a_surface_transition
#     effort: 30
#     part: audit
#     split_from: 1_model 1a_surface_transition
# ---

# %% [markdown]
# # Audit: the model
#
# *The checks behind [Where does noise turn into structure?](../1_model.ipynb) and [Is it enough to
# cool the lexicon?](../1a_surface_transition.ipynb), which explain the symbols.*
#
# Equations 5 and 7 hold, and the scaling with $\log N$ and the [cold](../manual/glossary.md#hot-and-cold) corner survive other choices.
# Normalising the weights changes the cold side but not the [onset](../manual/glossary.md#onset). [Entropies](../manual/glossary.md#entropy) counted in a sample are
# badly biased for [deep rules](../manual/glossary.md#deep-rule) and for long blocks of words.
#
# The last three sections are about cooling the [lexicon](../manual/glossary.md#lexicon). The fall of the [word entropy](../manual/glossary.md#word-entropy) begins near
# $\tilde\epsilon_s \log T = 1$ under every definition that we tried, Eq. 11 is accurate on the hot
# side, and the deep rules do not change.

# %%
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import logsumexp
from scipy.stats import linregress

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 27  # words
eps_s = 0.01  # surface temperature while we cool the deep rules
vocabularies = [30, 100, 1000, 10000]  # values of T while we cool the lexicon; quick: [30, 100]
eps_d = 0.03  # deep temperature while we cool the lexicon
n_temperatures = 21  # quick: 6
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 100
max_length = 1000  # longer sentences are drawn again
seed = 1
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8a_audit_model", globals())
plot.use_style()
temperatures = np.geomspace(1e-3, 10, n_temperatures)

# %% [markdown]
# ## Which power of log N
#
# We fit the power of $\log N$ that brings the curves of the [deep entropy](../manual/glossary.md#deep-entropy) together. The *window* is
# the range of $H_d / \log N$ that we compare. The paper expects a power of 1 or 2.

# %%
deep = results.load("gamma1")
results.vary(
    "power of log N that collapses H_d",
    lambda window: scaling.fit_collapse(deep, "eps_d", "H_d_exact", np.log, window=window)[:2],
    window=[(0.8, 0.98), (0.6, 0.95), (0.3, 0.95)],
)

# %% [markdown]
# ## The cold corner
#
# Figure 2 has one [$N$](../manual/glossary.md#number-of-symbols). For others, we take what neighbours share at the cold ends of its two dashed
# edges, and divide the larger by the value at the coldest point.


# %%
def neighbours(N, x_d, x_s, rng):
    grammar = rlm.Ensemble.at(N, T, x_d, x_s).draw(rng)
    text = rlm.sample(grammar, 2 * n_sentences, max_length=max_length, rng=rng)
    by_chance = rlm.mutual_information(rlm.shuffle(text, rng=rng))
    return {"information": rlm.mutual_information(text) - by_chance}


def edge_over_corner(rows):
    shared = rows.pivot_table("information", "N", ["x_d", "x_s"])
    return np.maximum(shared[1, 0.003], shared[0.003, 1]) / shared[0.003, 0.003]


corners = results.sweep(neighbours, {"N": sizes[:3], "x_d": [0.003, 1], "x_s": [0.003, 1]})
name = "information on the corner's edge, over that deep inside"
results.finding(name, *scaling.jackknife(corners, edge_over_corner))

# %% [markdown]
# ## Equations 5 and 7
#
# By Eq. 5, twice the [temperature](../manual/glossary.md#temperature) times the unevenness [$s_d$](../manual/glossary.md#s_d-and-s_s) should be 1.


# %%
def heterogeneity(eps, rng):
    s_d, _ = rlm.theory.heterogeneity(rlm.Ensemble(10, T, eps, eps).draw(rng))
    return {"ratio": 2 * eps * s_d}


drawn = results.sweep(heterogeneity, {"eps": [1e-6, 0.01, 100]})
results.finding("Eq. 5: 2 eps s_d", *scaling.jackknife(drawn, lambda rows: rows.ratio.mean()))

# %% [markdown]
# By Eq. 7, only $\epsilon / \beta^2$ should matter. At a fixed length of sentence we can sample
# Eq. 2 with [raw weights](../manual/glossary.md#log-weight), exactly as it is written, and fit the power of [$\beta$](../manual/glossary.md#beta).


# %%
def literal_entropy(eps, beta, rng):
    grammar = rlm.Ensemble(6, T, eps, eps).draw(rng)
    return {"H_s": rlm.surface_entropy(rlm.literal.sample(grammar, 50, 8, beta, rng=rng))}


raised = results.sweep(literal_entropy, {"beta": [0.5, 1, 2], "eps": 4.0 ** np.arange(-4, 3)})
by_beta = scaling.average(raised, ["beta", "eps"])
fit = scaling.fit_collapse(by_beta, "eps", "H_s", np.reciprocal, size="beta")
results.finding("power of beta that collapses H_s", fit.exponent, fit.error)

# %% [markdown]
# ## Why we normalise
#
# The total weight of all trees below symbol $a$ obeys
#
# $$ Z_a = p \sum_B O_{aB} + q \sum_{bc} M_{abc} Z_b Z_c, $$
#
# and iterating from zero adds ever deeper trees. With normalised weights this settles at 1, with
# nothing to spare when [$p$](../manual/glossary.md#p) is near 1/2. Raw [lognormal](../manual/glossary.md#lognormal) weights sum to more than 1, and it diverges.


# %%
def converges(weights, eps, rng):
    grammar = rlm.Ensemble(10, T, eps, eps).draw(rng)
    M, O, p, Z = grammar.M, grammar.O, grammar.p, np.zeros(10)
    if weights == "raw":
        M, O = np.exp(grammar.log_M), np.exp(grammar.log_O)
    for _ in range(500):
        Z = p * O.sum(axis=1) + (1 - p) * M @ Z @ Z
        if Z[0] > 1e6:
            break
    return {"finite": float(Z[0] < 1e6)}


# %%
sums = results.sweep(converges, {"weights": ["raw", "normalised"], "eps": [0.03, 1, 10]})
for weights, rows in sums.groupby("weights"):
    finite = rows.groupby("eps").finite
    results.finding(f"share of grammars with finite Z, {weights}", finite.mean(), finite.sem())

# %% [markdown]
# At a fixed length both versions of a grammar can be sampled. We measure the [Kullback–Leibler
# divergence](../manual/glossary.md#kullback-leibler-divergence) between them, and the entropy of the words in each.


# %%
def both_versions(N, eps, rng, length=10):
    raw = rlm.Ensemble(N, T, eps, eps).draw(rng)
    versions = [raw, rlm.Grammar(raw.M, raw.O, raw.p)]
    text, ours = (rlm.literal.sample(g, n_sentences // 2, length, rng=rng) for g in versions)
    log_Z, our_log_Z = (rlm.literal.log_partition(g, length) for g in versions)
    row_sums = logsumexp(raw.log_M, axis=(1, 2))[text.rules[:, 0]].sum()
    row_sums += logsumexp(raw.log_O, axis=1)[text.tags].sum()
    return {
        "divergence": (row_sums / len(text) - log_Z + our_log_Z) / length,
        "literal": rlm.surface_entropy(text) / np.log(T),
        "normalised": rlm.surface_entropy(ours) / np.log(T),
    }


# %%
grid = {"N": sizes[:2], "eps": temperatures[::2]}
both = results.sweep(both_versions, grid, n_grammars=max(n_grammars // 4, 2))
results.table("literal_ensemble", scaling.average(both, ["N", "eps"]))

# %%
table = results.load("literal_ensemble")

a, b = plot.panels(2)
plot.curves(table, "eps", "divergence", "N", ax=a, yscale="log")
plot.curves(table, "eps", "normalised", "N", control="literal", ax=b)
a.set(xlabel="both temperatures", ylabel="divergence (nats a word)")
b.set(xlabel="both temperatures", ylabel=r"word entropy $H_s / \log T$")
results.figure("literal_ensemble")

# %% [markdown]
# **The two versions agree while the grammar is hot.** Below the [transition](../manual/glossary.md#transition) they diverge (a), and raw
# weights (open markers in b) lose more entropy, as a few heavy symbols take over the whole tree.
#
# ## Entropies of blocks
#
# [$H_s(k)$](../manual/glossary.md#block-entropy) is the entropy per word of [$k$](../manual/glossary.md#k) words in a row. Counting it needs far more than $T^k$ words
# of text. `block_entropy` instead averages the exact log-probability of sampled blocks, without bias.


# %%
def blocks(eps_d, rng, ks=(1, 2, 3, 4, 6, 10)):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    counted = [rlm.surface_entropy(text, k) for k in ks]
    true = [rlm.block_entropy(grammar, k, n_blocks=200, rng=rng)[0] for k in ks]
    return pd.DataFrame({"counted": counted, "exact": true}, pd.Index(ks, name="k")) / np.log(T)


by_block = scaling.average(results.sweep(blocks, {"eps_d": [0.001, 0.03, 10]}), ["eps_d", "k"])
results.table("exact_blocks", by_block)

# %%
table = results.load("exact_blocks")

ax = plot.curves(table, "k", "exact", "eps_d", control="counted", xscale="linear")
ax.set(xlabel="words in a block, $k$", ylabel=r"block entropy $H_s(k) / \log T$")
results.figure("exact_blocks")

# %% [markdown]
# **Counting (open markers) falls far short of the true entropy (filled).** The true entropy of a hot
# grammar is flat, so the whole fall of its counted one is lack of text.

# %%
table = results.load("gamma1")

ax = plot.curves(table, "x_d", "H_d_exact", "N", control="H_d")
ax.set_ylabel(r"deep entropy $H_d / \log N$")
results.figure("counted_deep_entropy")

# %% [markdown]
# **Counting falls short for the deep rules too.** The gap between the counted entropy (open markers)
# and the exact one (filled) grows with $N$.
#
# ## The true entropy of a sentence
#
# The mean of $-\log \mathbb{P}(\text{sentence} \mid \text{length})$ per word is the entropy itself.
# We use sentences of 4 to 30 words, and score them again with their words [shuffled](../manual/glossary.md#shuffled-words).


# %%
def true_entropy(eps_d, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, 20 * n_sentences, max_length=30, rng=rng)
    text = text.select(text.lengths >= 4)
    few = text.select(slice(n_sentences // 8))
    of_lengths = np.log(exact.length_probabilities(grammar, 30)[few.lengths]).sum()

    def per_word(corpus):
        return (of_lengths - rlm.log_probability(grammar, corpus).sum()) / len(corpus.words)

    shuffled = rlm.shuffle(few, within_sentences=True, rng=rng)
    counted = {f"H_s({k})": rlm.surface_entropy(text, k) for k in [1, 2, 3]}
    return {"true": per_word(few), "shuffled": per_word(shuffled), **counted}


# %%
whole = results.sweep(
    true_entropy, {"eps_d": temperatures[::2]}, n_grammars=max(n_grammars // 3, 2)
)
results.table("true_entropy", scaling.average(whole, "eps_d"))

# %%
table = results.load("true_entropy")

ax = plt.subplots()[1]
for name, marker in zip(["H_s(1)", "H_s(2)", "H_s(3)", "shuffled", "true"], "os^Dv"):
    label = f"${name}$" if name.startswith("H_s") else name
    ax.errorbar(table.eps_d, table[name], table[f"{name}_error"], marker=marker, label=label)
ax.set(xscale="log", xlabel=plot.LABELS["eps_d"], ylabel="nats a word")
ax.legend(title="estimate")
results.figure("true_entropy")

# %% [markdown]
# **Whole sentences see word order.** As the grammar cools, shuffled sentences surprise it more and
# more, while the true entropy falls. The counted entropies of blocks approach the true one only
# slowly.
#
# ## Where the entropy drops
#
# The paper says that the word entropy "begins to drop" near $\tilde\epsilon_s \log T = 1$. How much
# of a drop counts as a beginning is our choice. This section and the next use the grammars of
# Fig. 3, which have a vocabulary of their own.

# %%
surface, runs = results.load("fig3"), results.load("fig3_grammars")
log_T = np.log(surface["T"].max())


def onset(N, percent):
    curve = surface[surface.N == N].assign(x_s=lambda rows: rows.eps_s * log_T)
    return scaling.crossing(curve, "x_s", "H_s_exact", 1 - percent / 100)


name = "eps_s log T where H_s has lost a given percent"
results.vary(name, onset, N=surface.N.unique().tolist(), percent=[2, 5, 10])

# %% [markdown]
# Between [$\tilde\epsilon_s$](../manual/glossary.md#eps_s) = 0.5 and 10, the entropy that a word given its [tag](../manual/glossary.md#tag) has lost should be
# $1/(4\tilde\epsilon_s)$.


# %%
def over_eq_11(rows):
    lost = (1 - rows["H_s|d_exact"]) * log_T
    return (4 * rows.eps_s * lost).groupby(rows.N).mean()


warm = runs[runs.eps_s.between(0.5, 10)]
results.finding("entropy lost on the hot side, over Eq. 11", *scaling.jackknife(warm, over_eq_11))

# %% [markdown]
# ## What stays and what vanishes
#
# The deep entropy $H_d$ and [order parameter](../manual/glossary.md#order-parameter) $Q_2$ should not depend on the surface temperature, and
# the [entropy of a tag given its word](../manual/glossary.md#entropy-of-a-tag-given-its-word) should vanish.


# %%
def trend(rows, name):
    relative = rows[name] / rows.groupby("N")[name].transform("mean")
    return linregress(np.log10(rows.eps_s), relative).slope


for name in ["H_d", "Q_2"]:
    found = scaling.jackknife(runs, partial(trend, name=name))
    results.finding(f"relative change of {name} in a decade of eps_s", *found)

# %%
coldest = runs[runs.eps_s == runs.eps_s.min()].groupby("N")["H_d|s_exact"]
results.finding("H_d|s / log N when coldest", coldest.mean(), coldest.sem())

# %% [markdown]
# ## Other vocabularies
#
# Dividing Eq. 11 by $\log T$ leaves a function of [$x_s = \tilde\epsilon_s \log T$](../manual/glossary.md#x_s) alone.


# %%
def by_vocabulary(T, eps_s, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    return {"H_s|d": exact.word_given_tag_entropy(grammar, max_length) / np.log(T)}


cooling = {"T": vocabularies, "eps_s": np.geomspace(1e-3, 100, n_temperatures)}
varied = results.sweep(by_vocabulary, cooling, seed=seed + 1)
collapse = scaling.average(varied, ["T", "eps_s"])
collapse["x_s"] = collapse.eps_s * np.log(collapse["T"])
results.table("surface_collapse", collapse)

# %%
table = results.load("surface_collapse")

a, b = plot.panels(2)
ylabel = r"word given tag, $H_{s|d} / \log T$"
plot.curves(table, "eps_s", "H_s|d", "T", ax=a, ylabel=ylabel)
plot.curves(table, "x_s", "H_s|d", "T", ax=b, ylabel=ylabel)
x = np.geomspace(0.1, 500, 100)
plot.theory(x, rlm.theory.limit_entropy(x), ax=b)
results.figure("surface_collapse")

# %% [markdown]
# **Scaling by $\log T$ (b) brings the onsets of (a) together.** On the cold side the curves creep
# down towards the dashed limit as [$T$](../manual/glossary.md#number-of-words) grows. The fitted power of $\log T$ is near 1 in each window of
# $H_{s|d} / \log T$.

# %%
fit_log_T = partial(scaling.fit_collapse, collapse, "eps_s", "H_s|d", np.log, size="T")
results.vary(
    "power of log T that collapses H_s|d",
    lambda window: fit_log_T(window=window)[:2],
    window=[(0.8, 0.98), (0.6, 0.95), (0.3, 0.95)],
)
