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
#     after: 3_bias
#     effort: 25
#     part: audit
#     split_from: 3_bias
# ---

# %% [markdown]
# # Audit: the bias
#
# *The checks behind [Does the transition survive when some words are favoured?](../3_bias.ipynb),
# which explains the symbols.*
#
# The [transition](../manual/glossary.md#transition) survives and comes earlier at every size. The weaker fall and the crossing that the
# paper describes appear only with the sign of its [bias](../manual/glossary.md#bias) reversed. The staggered bias has an effect
# with either sign.

# %%
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import softmax
from scipy.stats import entropy, linregress

import rlmlib as rlm
from rlmlib import bias, exact, plot, scaling

# %% tags=["parameters"]
N = 20  # hidden symbols; quick: 5
T = 100  # words
eps_d = 0.03  # deep temperature
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of h: our choice, as is N; quick: [0.0, 1.0]
reversed_strengths = [-1.0, -3.0, -10.0]  # values of h with the other sign; quick: [-3.0]
other_sizes = [10, 40]  # values of N that check the verdicts, on fewer grammars; quick: [3]
n_temperatures = 26  # quick: 8
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 50
max_length = 1000  # longer sentences are drawn again
seed = 3
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8d_audit_bias", globals())
plot.use_style()
chapter = results.follow("3_bias")
measure, grid, runs = chapter.measure, chapter.grid, chapter.runs

# %% [markdown]
# ## Survival and shift
#
# We repeat the chapter's [sweep](../manual/glossary.md#sweep) at other [$N$](../manual/glossary.md#number-of-symbols). A curve here is the share of the sampled [entropy](../manual/glossary.md#entropy) that
# is lost.

# %%
sized = grid | {"shape": ["zipfian"], "N": other_sizes}
others = results.sweep(measure, sized, n_grammars=-(-n_grammars // 5))
every = pd.concat([runs[runs["shape"] == "zipfian"].assign(N=N), others]).eval("lost = 1 - H_s")
curves = dict(list(scaling.average(every, ["N", "h", "eps_s"]).groupby(["N", "h"])))
choices = {"N": sorted({N, *other_sizes}), "h": [h for h in strengths if h != min(strengths)]}


# %%
def value(curve, x, at):
    return [np.interp(np.log(at), np.log(curve[x]), curve[y]) for y in ["lost", "lost_error"]]


def over_no_field(read, N, h):
    """What `read` finds on a biased curve, over what it finds on the unbiased one."""
    (a, da), (b, db) = (read(curves[N, strength]) for strength in [h, min(strengths)])
    return a / b, a / b * np.hypot(da / a, db / b)  # Relative errors add in squares.


# %%
def coldest(N, h):
    return value(curves[N, h], "eps_s", grid["eps_s"].min())


def onset(x, percent, N, h):
    return over_no_field(lambda curve: scaling.crossing(curve, x, "lost", percent / 100), N, h)


results.vary("share of H_s lost when coldest, in a field", coldest, **choices)
name = "onset in eps_s, over that with no field"
results.vary(name, partial(onset, "eps_s"), percent=[10, 20], **choices)

# %% [markdown]
# ## The collapse by the effective temperature
#
# If Eq. 34 collapsed the curves, each of these ratios would be 1. They are near it only for weak
# biases.


# %%
def loss(eps_eff, N, h):
    return over_no_field(lambda curve: value(curve, "eps_eff", eps_eff), N, h)


name = "onset in eps_eff, over that with no field"
results.vary(name, partial(onset, "eps_eff"), percent=[3, 10], **choices)
results.vary("H_s lost at eps_eff = 1, over that with no field", partial(loss, 1), **choices)
name = "H_s lost below the onset, over that with no field"
results.vary(name, loss, eps_eff=[0.1, 0.01], **choices)

# %% [markdown]
# ## Both signs
#
# To see whether two curves cross, we need their difference precisely. So we keep one grammar's random
# numbers, put it at each [effective temperature](../manual/glossary.md#effective-temperature) and each bias in turn, and take exact entropies.

# %%
effective = np.geomspace(0.01, 10, 31)
magnitudes = sorted({abs(h) for h in reversed_strengths})


def both_signs(N, rng):
    grammar = rlm.Ensemble(N, T, eps_d, 0.5).draw(rng)
    normals, tags = grammar.log_O + np.log(T), exact.tag_distribution(grammar, max_length)
    for h in [0, *magnitudes, *np.negative(magnitudes)]:
        shape = bias.zipfian(T, h, 1)
        eps_s = effective / 2 * (1 + np.sqrt(1 + 8 * np.mean(shape**2) / effective))  # Eq. 34.
        logs = normals / np.sqrt(2 * eps_s)[:, None, None] + shape / eps_s[:, None, None]
        lost = 1 - entropy(tags @ softmax(logs, axis=2), axis=1) / np.log(T)
        yield pd.DataFrame({"h": h, "eps_eff": effective, "eps_s": eps_s, "lost": lost})


signed = results.sweep(
    lambda N, rng: pd.concat(both_signs(N, rng)),
    {"N": choices["N"]},
    n_grammars=-(-n_grammars // 6),
)
signs = {"as printed": 1, "reversed": -1}


# %%
def compared(read, sign, h, N):
    """`read` takes the mean biased curve and the unbiased one, and gives a number."""
    rows = signed[(signed.N == N) & signed.h.isin([0, signs[sign] * h])]

    def statistic(rows):
        means = rows.groupby([rows.h != 0, "eps_eff"])[["eps_s", "lost"]].mean()
        return read(means.loc[True], means.loc[False])

    return scaling.jackknife(rows, statistic)


def earlier(biased, plain):
    onsets = [scaling.crossing(curve, "eps_s", "lost", 0.03)[0] for curve in [biased, plain]]
    return onsets[0] / onsets[1]


def weaker(biased, plain):
    return np.interp(np.log(0.1), np.log(effective), biased.lost / plain.lost)


def crossing(biased, plain):
    """Where the biased curve goes from above the other to below it; 0 if it never does."""
    ratio = (biased.lost / plain.lost).reset_index()
    return np.nan_to_num(scaling.crossing(ratio, "eps_eff", "lost", 1)[0])


# %%
for name, read in {
    "eps_s at which 3% of H_s is lost, over that with no field": earlier,
    "exact H_s lost at eps_eff = 0.1, over that with no field": weaker,
    "eps_eff at which the curves cross, or 0 if they never do": crossing,
}.items():
    results.vary(name, partial(compared, read), sign=signs, h=magnitudes, N=choices["N"])

# %% [markdown]
# ## The staggered field
#
# The paper chose this bias to have "a similar overall amplitude" to that of Eq. 31. That depends on
# how one measures an amplitude.

# %%
amplitudes = {"largest": np.max, "root mean square": np.linalg.norm, "mean": np.mean}
shapes = bias.staggered(T, 1, 1), bias.zipfian(T, 1, 1)
ratios = pd.Series({name: size(shapes[0]) / size(shapes[1]) for name, size in amplitudes.items()})
results.finding("the staggered field over the Zipfian", ratios.rename_axis("amplitude"))

# %% [markdown]
# "No effect" is a claim about the whole curve, so we look for the [temperature](../manual/glossary.md#temperature) where the effect on the
# exact entropy is largest. We add two weaker strengths, and the reversed sign.

# %%
faint = results.sweep(measure, grid | {"shape": ["staggered"], "h": [0.01, 0.03]})
negative = grid | {"shape": ["staggered"], "h": reversed_strengths}
negative = results.sweep(measure, negative, n_grammars=-(-n_grammars // 3))
staggered = pd.concat([faint, negative, runs[runs["shape"] == "staggered"]])


def effect(h):
    def largest(rows):
        H = rows.pivot_table("H_s_exact", "eps_s", "h").reindex(columns=[min(strengths), h])
        return (H[min(strengths)] - H[h]).rolling(3, min_periods=1).mean().max()

    return scaling.jackknife(staggered[staggered.h.isin([min(strengths), h])], largest)


# %%
name = "share of H_s lost to the staggered field"
results.vary(name, effect, h=sorted({0.01, 0.03, *choices["h"]}))
results.vary(f"{name}, with its sign reversed", effect, h=reversed_strengths)

# %% [markdown]
# ## The equations
#
# The mean unevenness of biased grammars should be that of Eq. 32.

# %%
field = bias.zipfian(T, h=1, eps_s=0.1)
biased = rlm.Ensemble(N, T, eps_d, 0.1, bias=field)
generators = np.random.default_rng(seed).spawn(n_grammars)
s_s = pd.Series([rlm.theory.heterogeneity(biased.draw(rng))[1] for rng in generators])
ratio = s_s * 2 * bias.effective_temperature(0.1, field)
results.finding("heterogeneity over Eq. 32", ratio.mean(), ratio.sem())

# %% [markdown]
# With a bias, $u = \log (T O'_{aB})$ has a density proportional to
# $e^{-\tilde\epsilon_s u^2 + c\, \tilde\epsilon_s h_{aB} u}$, with $c = 2$. After its Eq. 30 the
# paper prints $c = 1$. We can read $c$ off drawn weights, since their mean is $c\, h_{aB}/2$.

# %%
u = rlm.Ensemble(N, T, eps_d, 1.0, bias=np.full(T, 1.5)).draw(rng=seed).log_O + np.log(T)
c = pd.Series(2 * u.ravel() / 1.5)  # Each weight is an independent estimate.
results.finding("factor in the linear term", c.mean(), c.sem())

# %% [markdown]
# ## A field that gives Zipf's law

# %%
candidates = {"none": None, "Eq. 31, h = 3": bias.zipfian(T, 3, 1.0), "-log B": bias.power_law(T)}
ranks = np.arange(1, T + 1)


def frequencies(field, rng):
    grammar = rlm.Ensemble(N, T, eps_d, 1.0, bias=candidates[field]).draw(rng)
    frequency = np.sort(exact.word_distribution(grammar, max_length))[::-1]
    tail = linregress(np.log(ranks[T // 10 :]), np.log(frequency[T // 10 :]))
    return pd.DataFrame({"rank": ranks, "frequency": frequency, "exponent": -tail.slope})


# %%
ranked = results.sweep(frequencies, {"field": list(candidates)})
by_rank = scaling.average(ranked.drop(columns="exponent"), ["field", "rank"])
by_rank["zipf"] = 1 / by_rank["rank"] / np.sum(1 / ranks)
results.table("bias_ranks", by_rank)

# %%
table = results.load("bias_ranks")

ax = plot.curves(table, "rank", "frequency", "field", yscale="log")
law = table.groupby("rank").zipf.first()
plot.theory(law.index, law, ax=ax)
results.figure("zipf")

# %% [markdown]
# **Only the bias $-\log B$ gives [Zipf's law](../manual/glossary.md#zipf-law), the dashed line.** Equation 31 lifts the first few words
# and leaves the tail flat. Zipf's law has the exponent 1.

# %%
for name, exponents in ranked.query("rank == 1").groupby("field").exponent:
    found = exponents.mean(), exponents.sem()
    results.finding(f"Zipf exponent of the tail with field {name}", *found)
