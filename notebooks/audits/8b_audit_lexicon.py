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
#     after: 1a_surface_transition
#     effort: 8
#     part: audit
#     split_from: 1a_surface_transition
# ---

# %% [markdown]
# # Audit: cooling the lexicon
#
# *The checks behind [Is it enough to cool the lexicon?](../1a_surface_transition.ipynb), which
# explains the symbols.*
#
# The fall of the [word entropy](../manual/glossary.md#word-entropy) begins near $\tilde\epsilon_s \log T = 1$ under every definition that
# we tried, Eq. 11 is accurate on the [hot](../manual/glossary.md#hot-and-cold) side, and the [deep rules](../manual/glossary.md#deep-rule) do not change.

# %%
from functools import partial

import numpy as np
from scipy.stats import linregress

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words; quick: 100
vocabularies = [30, 100, 1000, 10000]  # values of T for the collapse; quick: [30, 100]
eps_d = 0.03  # deep temperature, which stays fixed
n_temperatures = 21  # quick: 8
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 50
max_length = 1000  # longer sentences are drawn again
seed = 2
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8b_audit_lexicon", globals())
plot.use_style()
runs, table, temperatures = results.borrow("1a_surface_transition", "runs", "table", "temperatures")

# %% [markdown]
# ## Where the entropy drops
#
# The paper says that the word entropy "begins to drop" near $\tilde\epsilon_s \log T = 1$. How much
# of a drop counts as a beginning is our choice.


# %%
def onset(N, percent):
    curve = table[table.N == N].assign(x_s=lambda rows: rows.eps_s * np.log(T))
    return scaling.crossing(curve, "x_s", "H_s_exact", 1 - percent / 100)


results.vary("eps_s log T where H_s has lost a given percent", onset, N=sizes, percent=[2, 5, 10])

# %% [markdown]
# Between [$\tilde\epsilon_s$](../manual/glossary.md#eps_s) = 0.5 and 10, the [entropy](../manual/glossary.md#entropy) that a word given its [tag](../manual/glossary.md#tag) has lost should be
# $1/(4\tilde\epsilon_s)$.


# %%
def over_eq_11(rows):
    lost = (1 - rows["H_s|d_exact"]) * np.log(T)
    return (4 * rows.eps_s * lost).groupby(rows.N).mean()


warm = runs[runs.eps_s.between(0.5, 10)]
results.finding("entropy lost on the hot side, over Eq. 11", *scaling.jackknife(warm, over_eq_11))

# %% [markdown]
# ## What stays and what vanishes
#
# The [deep entropy](../manual/glossary.md#deep-entropy) $H_d$ and [order parameter](../manual/glossary.md#order-parameter) $Q_2$ should not depend on the surface temperature, and
# the [entropy of a tag given its word](../manual/glossary.md#entropy-of-a-tag-given-its-word) should vanish.


# %%
def trend(rows, name):
    relative = rows[name] / rows.groupby("N")[name].transform("mean")
    return linregress(np.log10(rows.eps_s), relative).slope


for name in ["H_d", "Q_2"]:
    found = scaling.jackknife(runs, partial(trend, name=name))
    results.finding(f"relative change of {name} in a decade of eps_s", *found)

# %%
coldest = runs[runs.eps_s == temperatures.min()].groupby("N")["H_d|s_exact"]
results.finding("H_d|s / log N when coldest", coldest.mean(), coldest.sem())

# %% [markdown]
# ## Other vocabularies
#
# Dividing Eq. 11 by $\log T$ leaves a function of [$x_s = \tilde\epsilon_s \log T$](../manual/glossary.md#x_s) alone.


# %%
def by_vocabulary(T, eps_s, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    return {"H_s|d": exact.word_given_tag_entropy(grammar, max_length) / np.log(T)}


varied = results.sweep(by_vocabulary, {"T": vocabularies, "eps_s": temperatures})
collapse = scaling.average(varied, ["T", "eps_s"])
collapse["x_s"] = collapse.eps_s * np.log(collapse["T"])
results.table("surface_collapse", collapse)

# %%
for ax, x in zip(plot.panels(2), ["eps_s", "x_s"]):
    plot.curves(collapse, x, "H_s|d", "T", ax=ax, ylabel=r"word given tag, $H_{s|d} / \log T$")
fine = np.geomspace(0.1, 500, 100)
plot.theory(fine, rlm.theory.limit_entropy(fine), ax=ax)
results.figure("surface_collapse")

# %% [markdown]
# **Scaling by $\log T$ (b) brings the [onsets](../manual/glossary.md#onset) of (a) together.** On the cold side the curves creep
# down towards the dashed limit as [$T$](../manual/glossary.md#number-of-words) grows. The fitted power of $\log T$ is near 1 in each window of
# $H_{s|d} / \log T$.

# %%
fit = partial(scaling.fit_collapse, collapse, "eps_s", "H_s|d", np.log, size="T")
results.vary(
    "power of log T that collapses H_s|d",
    lambda window: fit(window=window)[:2],
    window=[(0.8, 0.98), (0.6, 0.95), (0.3, 0.95)],
)
