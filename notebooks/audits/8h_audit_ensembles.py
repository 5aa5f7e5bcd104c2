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
#     after: 5b_universality
#     effort: 10
#     part: audit
#     split_from: 5b_universality
# ---

# %% [markdown]
# # Audit: other kinds of random grammar
#
# *The checks behind [Does every kind of random grammar have this
# transition?](../beyond/5b_universality.ipynb), which explains the symbols.*
#
# The [siblings](../manual/glossary.md#siblings)' information looks alike in all six kinds, largely because of an identity. Their
# [coincidences](../manual/glossary.md#coincidence) do not. [Pareto](../manual/glossary.md#dirichlet-and-pareto-weights) weights head for a jump rather than a corner.

# %%
import numpy as np

import rlmlib as rlm
from rlmlib import plot, scaling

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
results = rlm.Results("8h_audit_ensembles", globals())
plot.use_style()
names = "ensembles", "runs", "table", "at", "spread", "h", "look"
ensembles, runs, table, at, spread, h, look = results.borrow("5b_universality", *names)

# %% [markdown]
# ## Three other measures
#
# All three are divided by $\log N$. They are the [mutual information](../manual/glossary.md#mutual-information) of two siblings, the logarithm
# of how much more often than by chance two pairs of siblings coincide, and the [entropy](../manual/glossary.md#entropy) that is
# missing from single symbols.

# %%
x = 1 / (8 * (1 - h).clip(1e-9))  # The lognormal law's temperature, in the limit.
lognormal_rules = np.where(x > 3 / 8, 1 / (2 * x) - 1, 2 - 4 * x - 1 / (16 * x))
limits = {
    "information": [1 - 2 * h],
    "coincidences": [1 - 2 * h, lognormal_rules],
    "unevenness": [0 * h],
}
treebank = results.load("treebank")

# %%
for ax, (name, lines) in zip(plot.panels(3, figsize=(12.5, 3.6)), limits.items()):
    plot.curves(table[table.N == max(sizes)], "h", name, "ensemble", ax=ax, legend=False, **look)
    ax.plot(treebank.h, treebank[name], "C1*", markersize=9, label="treebank")
    for line in lines:
        plot.theory(h, line.clip(0, 1), ax=ax)
ax.legend(title=f"$N = {max(sizes)}$", loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("universality_measures")

# %% [markdown]
# **Information (a) comes close to one curve, and coincidences (b) do not.** Coincidences weigh the
# heaviest rules more than entropy does, so their dashed limits differ: the lower is for equal
# weights, and the upper for [lognormal](../manual/glossary.md#lognormal) ones. Symbols are uneven (c) only when [rows](../manual/glossary.md#row) are nearly
# [frozen](../manual/glossary.md#freezing). The [treebank](../manual/glossary.md#treebank) is far from all the kinds.

# %%
name = "spread between ensembles at equal entropy"
results.vary(name, spread, quantity=limits, h=[0.3, 0.6], N=sizes)

# %% [markdown]
# ## Does each kind sharpen?
#
# With a sharp [transition](../manual/glossary.md#transition), the information would close in on its corner: rising with [$N$](../manual/glossary.md#number-of-symbols) on the far
# [cold](../manual/glossary.md#hot-and-cold) side, and falling near the corner and beyond. This is its change from the smallest size to
# the largest.


# %%
def growth(ensemble, h):
    def largest_less_smallest(rows):
        small, large = (at(rows[rows.N == N], "information", h) for N in [min(sizes), max(sizes)])
        return (large - small)[ensemble]

    return scaling.jackknife(runs[runs.ensemble == ensemble], largest_less_smallest)


name = "change of siblings' information with N"
results.vary(name, growth, ensemble=ensembles, h=[0.2, 0.45, 0.75])

# %% [markdown]
# It rises at [$h = 0.2$](../manual/glossary.md#h) and falls at 0.75 in every kind that gets so hot. A corner at 1/2 allows
# that, but three sizes do not locate it.
#
# ## Pareto weights
#
# A Pareto weight exceeds $w$ with chance $w^{-a}$, and has no mean below $a = 1$.

# %%
pareto = table[table.ensemble == "Pareto"].eval("a = 0.2 + 1.8 * heat")
ax = plot.curves(pareto, "a", "h", "N", xscale="linear", xlabel="Pareto's exponent $a$")
plot.theory([0, 1, 1, 2], [0, 0, 1, 1], ax=ax)
ax.set_ylabel("entropy $h$ of a row")
results.figure("universality_pareto")

# %% [markdown]
# **The entropy steepens towards a jump at $a = 1$ (dashed).** Our sizes show only the beginning of
# that.
