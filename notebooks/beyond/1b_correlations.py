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
#     split_from: 1_model
# ---

# %% [markdown]
# # How far does a word's influence reach?
#
# *Beyond the paper: the long-range correlations that its Section VII mentions.*
#
# **In the long sentences of a typical random grammar, what two words share falls roughly as the
# cube of the distance between them, whether the grammar is [hot](../manual/glossary.md#hot-and-cold) or cold.** That power belongs to the
# shape of the trees. Cooling changes how *much* the words share, by many factors of ten. But the
# cube is not the whole story: a few cold grammars keep a memory over a whole sentence, and the
# average over grammars therefore falls far more slowly than the typical one.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10]  # numbers of hidden symbols, of which we use the first; quick: [4]
T = 27  # words
eps_s = 0.01  # surface temperature: a cold lexicon
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # we draw ten times as many from each grammar; quick: 100
max_length = 1000  # longer sentences are drawn again
far_distances = [34, 100, 300, 1000]  # for the last experiment; quick: [10, 30]
seed = 1
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("1b_correlations", globals())
plot.use_style()

# %% [markdown]
# ## What two words share
#
# A random grammar grows each sentence as a tree of [hidden symbols](../manual/glossary.md#hidden-symbol), with words at the tips. Each
# symbol becomes a word with chance [$p$](../manual/glossary.md#p), and otherwise splits in two. We use $p = 0.51$; at 1/2 the
# mean length of a sentence would be infinite. The *[deep temperature](../manual/glossary.md#eps_d)* $\tilde\epsilon_d$ sets how
# even the rules for splitting are: when it is low, each symbol has a few favourite pairs of
# children. The rules for words, the *[lexicon](../manual/glossary.md#lexicon)*, have a *[surface temperature](../manual/glossary.md#eps_s)* of their own. We keep
# it low, so that a word reveals its symbol.
#
# The *[mutual information](../manual/glossary.md#mutual-information)* of two words is how much knowing one lowers the uncertainty of the other,
# in [nats](../manual/glossary.md#nat). We take all pairs of words that stand [$d$](../manual/glossary.md#d) places apart in one sentence.
# `exact.mutual_information` computes it from the grammar. As a check we also count it in a text, and
# subtract what [shuffled](../manual/glossary.md#shuffled-words) words seem to share by chance.

# %%
distances = np.array([1, 2, 3, 5, 8, 13, 21, 34, 55, 100])


def correlations(eps_d, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, 10 * n_sentences, max_length=max_length, rng=rng)
    mixed = rlm.shuffle(text, rng=rng)
    counted = [
        rlm.mutual_information(text, d) - rlm.mutual_information(mixed, d) for d in distances
    ]
    true = [exact.mutual_information(grammar, d) for d in distances]
    return pd.DataFrame({"distance": distances, "counted": counted, "exact": true})


# %%
shared = results.sweep(correlations, {"eps_d": [0.001, 0.01, 0.1, 1]})
means = scaling.average(shared, ["eps_d", "distance"])
medians = scaling.bootstrap(shared, ["eps_d", "distance"], ["exact"], np.median)
medians = medians.rename(columns={"exact": "median", "exact_error": "median_error"})
results.table("exact_information", means.merge(medians, on=["eps_d", "distance"]))

# %%
table = results.load("exact_information")

a, b = plot.panels(2, figsize=(9, 3.8), sharey=True)
plot.curves(table, "distance", "median", "eps_d", ax=a, yscale="log")
plot.curves(table, "distance", "exact", "eps_d", ax=b, yscale="log", legend=False)
d = np.unique(table.distance)
plot.theory(d, 1e-4 * d**-3.0, ax=a)
xlabel = "distance $d$ between the words"
a.set(title="the median grammar", xlabel=xlabel, ylabel="mutual information (nats)")
b.set(title="the mean", xlabel=xlabel, ylabel="")
results.figure("correlations")

# %% [markdown]
# **The typical grammar forgets quickly, and the average cold one slowly.** Both panels show [exact
# values](../manual/glossary.md#counted-and-exact-values), with their [standard errors](../manual/glossary.md#standard-error) over grammars. For the median grammar (a), the four curves
# differ greatly in height, but beyond distance 10 all run nearly parallel to the dashed line, which
# falls as $d^{-3}$. For the mean over grammars (b), the two cold curves are much flatter, because a
# few grammars share far more at long distances than all the rest together.
#
# Why a cube? Two words are strongly correlated only if they are near relatives in the tree. In
# these random trees, the chance of that for words $d$ apart falls about as $d^{-3/2}$. Near
# relatives are rare, so the correlation of all pairs together is that weak too. The information of
# a weak correlation goes as its square, hence $d^{-3}$. This is our reading, and not a proof.
#
# ## The powers
#
# A curve that falls as $d^{-k}$ has the *power* [$k$](../manual/glossary.md#k). We measure it between two distances.


# %%
def power(information, near, far):
    return np.log(information[near] / information[far]) / np.log(far / near)


def median_power(eps_d, distances):
    each = shared[shared.eps_d == eps_d].pivot_table("exact", "grammar", "distance")
    powers = power(each, *distances).to_frame("power").assign(eps_d=eps_d)
    return scaling.bootstrap(powers, ["eps_d"], ["power"], np.median).iloc[0, 1:]


# %%
results.vary(
    "power of the distance at which information decays",
    median_power,
    eps_d=shared.eps_d.unique(),
    distances=[(3, 8), (13, 34), (34, 100)],
    say=f"The median power among {n_grammars} grammars:",
)


# %%
def power_of_mean(rows):
    return power(rows.pivot_table("exact", "eps_d", "distance"), 13, 100)


found = scaling.jackknife(shared, power_of_mean)
caption = "The power of the mean over grammars, from distance 13 to 100:"
results.finding("power at which the mean information decays", *found, say=caption)

# %% [markdown]
# The median power is nearly the same at every [temperature](../manual/glossary.md#temperature), but it drifts below 3 at long distances.
# That drift comes from the finite length of sentences. With $p = 0.51$ few sentences exceed a few
# thousand words, and the closer $p$ is to 1/2, the longer they get. So we vary $p$, and look
# further out.


# %%
def far_apart(p, rng):
    grammar = rlm.Ensemble(sizes[0], T, 0.1, eps_s, p).draw(rng)
    information = {d: exact.mutual_information(grammar, d) for d in far_distances}
    spans = zip(far_distances, far_distances[1:])
    return pd.DataFrame(
        {"distances": f"{a} to {b}", "power": power(information, a, b)} for a, b in spans
    )


# %%
far = results.sweep(far_apart, {"p": [0.5001, 0.51, 0.55]}, n_grammars=min(n_grammars, 3))
powers = far.groupby(["p", "distances"], sort=False).power
caption = "The power at deep temperature 0.1, for three values of p:"
results.finding("power of the decay at long distances", powers.mean(), powers.sem(), say=caption)

# %% [markdown]
# When sentences are nearly endless, the power stays at 3. When they are shorter, it falls with the
# distance.
#
# ## Limits
#
# - **The cold means are very uncertain,** since a few rare grammars decide them. Their powers say
#   that the mean falls more slowly than the cube, and at 0.01 only by two standard errors.
# - **A text shows little of this.** In the two warmer [ensembles](../manual/glossary.md#ensemble), the information counted in 2,000
#   sentences sinks into its noise by distance 3. The counted values are in the saved table.
# - We used one size, 10 hidden symbols and 27 words. We separated the median from the mean, and
#   varied $p$, after seeing the first curves.
#
# ## Things to try
#
# - Plot the counted values with
#   `plot.curves(shared, "distance", "counted", "eps_d", line="exact", yscale="log", ylim=(1e-5, 1))`.
# - Find the grammars that rule the mean with `shared.query("distance == 100").nlargest(5, "exact")`.
# - Set `eps_s = 1`, a hot lexicon. Does the power change, or only the height of the curves?
