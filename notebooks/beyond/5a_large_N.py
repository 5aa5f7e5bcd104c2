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
#     effort: 40
#     part: beyond
# ---

# %% [markdown]
# # Does the transition become sharp?
#
# *Beyond the paper (Lalegani & De Giuli): the question of its Section V, at sizes that it could not
# reach.*
#
# Cooling makes a random grammar favour a few of its rules. Does that change become abrupt in a
# large grammar? **Yes. As the number of [hidden symbols](../manual/glossary.md#hidden-symbol) [$N$](../manual/glossary.md#number-of-symbols) grows, the [entropy](../manual/glossary.md#entropy) that the paper
# follows develops a true kink, at a [deep temperature](../manual/glossary.md#eps_d) of $1/(8 \log N)$.** The reason is that the
# rules of each symbol behave as a solved model of a glass does. We check this with up to a billion
# symbols, against formulas that have no free parameter. The sharpening is extremely slow, so a
# grammar with hundreds of symbols still shows a rounded bend.

# %%
import warnings

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import plot, scaling, theory

# %% tags=["parameters"]
all_sizes = [10, 20, 40, 80, 1000, 10000, 1000000, 1000000000]  # quick: [10, 80, 1000, 1000000]
vocabularies = [100, 10000, 1000000]  # numbers of words; quick: [100, 1000000]
n_temperatures = 21  # quick: 9
n_grammars = 20  # independent batches of rows at each point; quick: 3
n_rows = 100  # in each batch; quick: 10
seed = 9
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5a_large_N", globals())
plot.use_style()
warnings.filterwarnings("ignore", "fit_critical found")  # The fit itself says so too.

# %% [markdown]
# ## The entropy of a row
#
# In a random grammar, each hidden symbol (a category, such as *noun phrase*) can split into any of
# the $N^2$ pairs of symbols. The probabilities of those $N^2$ rules make up that symbol's *[row](../manual/glossary.md#row)*.
# Their logarithms are drawn from a normal distribution of variance
# $\sigma^2 = 1/(2\tilde\epsilon_d)$, where $\tilde\epsilon_d$ is the *deep temperature*. A [hot](../manual/glossary.md#hot-and-cold) row
# uses all its rules about equally. A cold row has a few favourites.
#
# We measure a row in two ways.
#
# - The *[deep entropy](../manual/glossary.md#deep-entropy)* $H_d$ is half the entropy of a row, since a rule makes two symbols. So
#   $H_d / \log N$ runs from 1, when all rules are equal, to 0, when only a few are used.
# - The *[coincidence](../manual/glossary.md#coincidence)* $Y$ is the chance that two draws from the row give the same rule. It runs the
#   other way.
#
# We put the [temperature](../manual/glossary.md#temperature) on the scale [$x_d = \tilde\epsilon_d \log N$](../manual/glossary.md#x_d), which is `x` in the code. A row
# of a billion symbols is far too long to store, so `row_statistics` lists its heaviest rules and
# integrates over the rest ([how that works](5e_lazy_grammars.ipynb)).


# %%
def rows(N, T, x, rng, surface=False):
    """Statistics of rows at x = eps log N, or of the lexicon's rows at x = eps log T."""
    size, K = (T, T) if surface else (N, N * N)
    ensemble = rlm.Ensemble(N, T, x / np.log(size), x / np.log(size))
    found = [ensemble.draw_lazy(rng).row_statistics(0, surface=surface) for _ in range(n_rows)]
    H, Y, H_error, _ = np.transpose(found)
    return {
        "H": H.mean() / np.log(K),
        "Y": Y.mean(),
        "decay": -np.log(Y).mean() / np.log(K),
        "method error": H_error.max() / np.log(K),
    }


# %%
xs = 2 ** np.linspace(-8, 2, n_temperatures)
row_runs = results.sweep(rows, {"N": all_sizes, "T": [1], "x": xs}, processes=True)
deep = scaling.average(row_runs, ["N", "x"])
results.table("large_N_rows", deep)

# %%
table = results.load("large_N_rows")
a, b = plot.panels(2, figsize=(10, 3.8))
plot.curves(table, "x", "H", "N", ax=a, ylabel=r"deep entropy $H_d / \log N$", legend=False)
plot.curves(table, "x", "Y", "N", ax=b, ylabel="chance $Y$ of the same rule twice")
fine = np.geomspace(table.x.min(), table.x.max(), 300)
for ax, limit in [(a, theory.limit_entropy), (b, theory.limit_coincidence)]:
    plot.theory(fine, limit(2 * fine), ax=ax)  # They take eps log K, which is 2x.
    ax.axvline(1 / 8, color="gray", linewidth=0.5)
    ax.set_xlabel(r"deep temperature $x_d = \tilde\epsilon_d \log N$")
results.figure("large_N_rows")

# %% [markdown]
# **As $N$ grows, both curves close in on a limit that has a corner at $x_d = 1/8$,** the grey line.
# Cold is on the left. The dashed limits are derived next, and nothing in them is fitted. At the
# paper's sizes, $N$ = 10 to 80, the bend is broad. Even at a billion symbols it is visibly round.
#
# ## Why there is a kink
#
# A row is Derrida's *[random energy model](../manual/glossary.md#random-energy-model)*, the simplest model of a glass: [$K = N^2$](../manual/glossary.md#k) states, each
# with a weight $e^{\sigma z}$, where $z$ is an independent standard normal number.
#
# Which rules carry a row's weight? A large $z$ makes a rule heavy, as $e^{\sigma z}$, but rare, as
# $e^{-z^2/2}$. The product is largest at $z = \sigma$. Cooling raises [$\sigma$](../manual/glossary.md#sigma), and so hands the
# row to ever rarer rules. But among $K$ normal numbers the largest is only about $\sqrt{2 \log K}$.
# Once $\sigma$ passes that value there are no rarer rules to turn to, and the few at the top keep
# the weight for good. The row has *[frozen](../manual/glossary.md#freezing)*. Setting $\sigma^2 = 2 \log K$ gives $x_d = 1/8$. Above
# that, a row's entropy is $\log K - \sigma^2/2$. So in the limit
#
# $$ \frac{H_d}{\log N} = \max\left(1 - \frac{1}{8x_d},\, 0\right), $$
#
# $$ Y = \max\left(1 - \sqrt{8x_d},\, 0\right). $$
#
# The second is a known result for this model. The first is the paper's Eq. 11, which therefore
# becomes exact all the way down to zero. The value 1/8 is also in De Giuli, "Scaling limit of the
# Random Language Model" (arXiv:2606.28105), of which we have read only the abstract.
#
# ## How fast the corner sharpens
#
# The same argument says how round the corner is. At $x_d = 1/8$ the $z$ of the rules in use lies
# below the top by the mean of half a normal distribution, $\sqrt{2/\pi}$. Multiplied by
# $\sigma = 2\sqrt{\log N}$, that gap is the entropy left in the row. So
#
# $$ \frac{H_d}{\log N} \approx \sqrt{\frac{2}{\pi \log N}}. $$
#
# If the bend stayed round for ever, the measured entropy would level off instead of following this
# law.


# %%
def at_the_kink(curve):
    return curve[["H", "H_error"]].apply(lambda y: np.interp(-3, np.log2(curve.x), y))


kink = deep.groupby("N").apply(at_the_kink)
kink["predicted"] = np.sqrt(2 / (np.pi * np.log(kink.index)))
results.table("large_N_kink", kink.reset_index())

# %%
table = results.load("large_N_kink")
ax = plot.curves(table, "N", "H", ylabel=r"entropy $H_d / \log N$ at $x_d = 1/8$")
plot.theory(table.N, table.predicted, ax=ax)
ax.set(ylim=(0, 0.55), xticks=np.logspace(1, 9, 5))
results.figure("large_N_kink")

# %% [markdown]
# **The entropy at the corner keeps falling, and nears the prediction (dashed) from below.** By that
# formula, to halve it $N$ must be raised to the fourth power. Here is the measured value over the
# predicted one.

# %%
name = "entropy at the kink, over the random energy model's"
ratio, error = kink.H / kink.predicted, kink.H_error / kink.predicted
caption = f"From {n_grammars} batches of {n_rows} rows at each size, with errors over the batches:"
results.finding(name, ratio, error, say=caption)

# %% [markdown]
# ## Could a fit have found 1/8?
#
# Without a theory, one finds a [transition](../manual/glossary.md#transition) by *[finite-size scaling](../manual/glossary.md#collapse)*. One seeks the point $x_c$ and
# the exponents $a$ and $b$ for which the curves of all sizes $L$ fall on one curve $f$:
# $y = L^{-b} f((x_d - x_c) L^a)$. `scaling.fit_critical` does that, and here we can mark its answer.
# The size is $L = \log N$, and the argument above gives $x_c = 1/8$ and $a = b = 1/2$.
#
# We chose what to fit before we saw any fit. It is the entropy, which the paper follows, and which
# falls with $L$ at the corner, so $b$ is free. We take $x_d$ from 1/32 to 1/2.
# That is a factor of four on each side, and the range over which we later
# measure [a listener](5f_listener.ipynb), whose threshold is not known.

# %%
table = results.load("large_N_rows")
table = table[table.x.between(0.031, 0.51)]
try:
    fit = scaling.fit_critical(table, "x", "H", base=np.log, rescale_y=True, n_resamples=20)
    print(fit)
    plot.collapse(table, fit, axes=plot.panels(2, figsize=(10, 3.8)))
    results.figure("large_N_collapse")
except ValueError as error:  # A short run has too few sizes, temperatures or batches.
    print(error)

# %% [markdown]
# **The fit misses: it gives 0.30, though the rescaled curves (b) look close.** `H` is
# $H_d / \log N$, and the dashed line is the fitted point. What warns us is the *quality*,
# the mean squared gap between the curves in units
# of their errors. It is over 100, and a true collapse gives about 1. Leaving out the smallest size
# gives no warning. Here is how the point moves with the sizes, and with a narrower window.


# %%
def critical(y, low, high, smallest, largest):
    part = deep[deep.x.between(low, high) & deep.N.between(smallest, largest)]
    try:
        fit = scaling.fit_critical(part, "x", y, base=np.log, rescale_y=True, n_resamples=20)
    except ValueError:  # As above.
        return {"point": (np.nan, np.nan), "quality": (np.nan, np.nan)}
    return {"point": (fit.point, fit.point_error), "quality": (fit.quality, 0)}


windows = {"1/32 to 1/2": (0.031, 0.51), "1/16 to 1/4": (0.062, 0.26)}
ranges = {"all": (0, np.inf), "up to 80": (0, 80), "from 1,000": (1000, np.inf)}
trials = [("H", window, kept) for window in windows for kept in ranges]
fits = {
    (y, window, kept, quantity): value
    for y, window, kept in [*trials, ("Y", "1/32 to 1/2", "all")]
    for quantity, value in critical(y, *windows[window], *ranges[kept]).items()
}
fits = pd.Series(fits).rename_axis(["curves", "window", "sizes", "quantity"])
results.finding("freezing point by a collapse", fits, say="The fitted x_d, whose truth is 0.125:")

# %% [markdown]
# **The answer moves far more than its errors allow, and small sizes put it much too warm.** With $N$
# up to 80 the fit runs to the warm edge of either window, and so it does with the large sizes in the
# narrow one. There it reports no transition in the measured range, and the table has no point.
# Two fits come near 1/8: the
# entropy in the narrow window, and the coincidence. But we centred that window on the known answer,
# and both qualities are bad, so without the theory we could not have picked them out.
#
# The likely cause is that the scaling form holds only close to the point and at large $L$, while a
# billion symbols make $L$ only 21. So a collapse in $\log N$ needs a good quality, and an answer that
# stays put when the window and the sizes change, before it is believed.
#
# ## The same in the lexicon
#
# Each symbol also has a row of [$T$](../manual/glossary.md#number-of-words) weights, one for each word, with its own *[surface temperature](../manual/glossary.md#eps_s)*
# $\tilde\epsilon_s$. With $K = T$, the argument says that it freezes at
# $\tilde\epsilon_s \log T = 1/4$.

# %%
grid = {"N": [10], "T": vocabularies, "x": 2 * xs, "surface": [True]}
surface = scaling.average(results.sweep(rows, grid, processes=True), ["T", "x"])
results.table("large_T_rows", surface)

# %%
table = results.load("large_T_rows")
ax = plot.curves(table, "x", "H", "T", xlabel=plot.LABELS["x_s"])
ax.set_ylabel(r"entropy of a symbol's words $/ \log T$")
fine = np.geomspace(table.x.min(), table.x.max(), 300)
plot.theory(fine, theory.limit_entropy(fine), ax=ax)
ax.axvline(1 / 4, color="gray", linewidth=0.5)
results.figure("large_T_rows")

# %% [markdown]
# **As the vocabulary grows, the [lexicon](../manual/glossary.md#lexicon)'s rows near their own corner (dashed),** just as slowly.
#
# ## Limits
#
# - **We average over all rows equally.** The paper weights each row by how often its symbol is
#   used. Up to $N = 80$, where we can compute both, the two averages nearly agree.
# - **This is a fact about the rules, and no sentence was sampled for it.** A listener hears only
#   words. [Can the transition be heard in the words?](5c_words_at_large_N.ipynb) asks what is left
#   of it there.
# - **The 1/8 comes from the argument.** The numbers agree with it, but extrapolating them without the
#   theory gives anything from 0.09 to 0.16, and a collapse does worse.
# - We added the check at the corner after we had the curves. It has nothing to adjust.
#
# [The audit](../audits/8g_audit_large_N.ipynb) has the comparison of the two averages and the extrapolations.
# It also shows that $\log N$ brings these curves closer together than the [rival
# laws](../5_finite_size_scaling.ipynb) do.
#
# ## Things to try
#
# - Plot `deep.assign(eps_d=deep.x / np.log(deep.N))` against `eps_d`. Why does the transition seem to
#   slide away to zero temperature?
# - Use the formula to find the $N$ at which the entropy at the corner is 0.05.
# - Set `n_rows = 10`. Which sizes get noisier, the small or the large?
