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
# # A million hidden symbols
#
# *Beyond the paper: the question of its Section V, at sizes that it could not reach.*
#
# Whether the transition is sharp depends on $\log N$, and from $N = 10$ to 80 that does not even
# double. The obstacle is the $N^3$ weights. You will learn how to sample a grammar exactly
# without storing it, and what the transition turns into as $N \to \infty$.

# %%
from functools import partial

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import exact, plot, scaling, theory

# %% tags=["parameters"]
all_sizes = [10, 20, 40, 80, 1000, 10000, 1000000, 1000000000]  # quick: [10, 80, 1000, 1000000]
vocabularies = [100, 10000, 1000000]  # words; quick: [100, 1000000]
n_temperatures = 21  # quick: 9
n_grammars = 20  # at each point; quick: 3
n_rows = 100  # examined in each grammar; quick: 10
n_sentences = 3000  # the longest text; quick: 400
binder_sizes = [4, 6, 10, 20, 40, 80]  # for the Binder minimum; quick: [4, 6, 10]
onset_sizes = [4, 6, 10, 20, 40, 80, 160]  # and for its onset; quick: [4, 6, 10]
binder_grammars = 4000  # at each point, and fewer above N = 10; quick: 20
seed = 9
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5a_large_N", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
)
plot.use_style()

# %% [markdown]
# ## A grammar that is never written down
#
# The rules of one parent form a *row* of $K = N^2$ independent log-weights. To draw a rule we do
# not need them all.
#
# 1. Rank the row, heaviest first. The normal tail probability at rank $r$ is distributed as
#    $G_r / G_{K+1}$, where $G_r$ is a sum of $r$ unit exponentials. We draw $G$ only at ranks
#    $1, 2, 4, \dots$, by gamma-distributed leaps. That cuts the row into about $\log_2 K$ blocks.
# 2. Inside a block the tail probabilities are independent and uniform between its two ends. We
#    take each from a hash of the grammar's key, the row and the slot, so a rule has the same
#    weight whenever we meet it.
# 3. We propose a block as if all its rules weighed as much as its first, pick a slot in it, and
#    accept with the ratio of the true weight to the proposed one. Rejection makes this exact.
# 4. A permutation, keyed by the row, turns the slot into a pair $(b, c)$.

# %%
huge = rlm.Ensemble(N=10**6, T=10**6, eps_d=0.003, eps_s=0.003).draw_lazy(rng=seed)
rlm.sample(huge, 200, rng=seed)

# %% [markdown]
# Stored, that grammar would fill eight million terabytes. A small one can be written out, to
# check that the lazy sampler follows it.

# %%
small = rlm.Ensemble(N=12, T=50, eps_d=0.05, eps_s=0.05).draw_lazy(rng=seed)
stored = small.to_stored()
text = rlm.sample(small, 20_000, rng=seed)
print(f"H_s: exact {exact.surface_entropy(stored):.3f}, lazy {rlm.surface_entropy(text):.3f}")
print(f"Y of row 0: stored {np.sum(stored.M[0] ** 2):.6f}, lazy {small.row_statistics(0).Y:.6f}")

# %% [markdown]
# ## Each row is a random energy model
#
# $Y = \sum_{bc} M_{abc}^2$ is the chance that two draws from a row agree. A row is Derrida's
# random energy model: $K$ states with independent Gaussian energies. The largest of $K$ standard
# normals is close to $\sqrt{2 \log K}$, while the sum of the weights $e^{\sigma z}$ would like to
# come from $z \approx \sigma$. Once $\sigma$ exceeds $\sqrt{2 \log K}$ no such rules exist, and a
# handful at the top take over. With $\sigma^2 = 1/(2\tilde\epsilon_d)$ and
# $x = \tilde\epsilon_d \log N$, that is $x < 1/8$. In the limit,
#
# $$ \frac{H_d}{\log N} = \max\left(1 - \frac{1}{8x},\, 0\right), \qquad Y = \max\left(1 - \sqrt{8x},\, 0\right). $$
#
# So Eq. 11 should become exact all the way down to zero. The value 1/8 is also the one in De
# Giuli, "Scaling limit of the Random Language Model" (arXiv:2606.28105), of which we have read
# only the abstract. `row_statistics` enumerates a row's heaviest rules and integrates over the
# rest, with an error far below the scatter between rows.


# %%
def rows(N, T, x, rng, surface=False):
    """Statistics of rows at x = eps log N, or eps log T on the surface."""
    size, K = (T, T) if surface else (N, N * N)
    ensemble = rlm.Ensemble(N, T, x / np.log(size), x / np.log(size))
    found = pd.DataFrame(
        [ensemble.draw_lazy(rng).row_statistics(0, surface=surface) for _ in range(n_rows)]
    )
    return {
        "H": found.entropy.mean() / np.log(K),
        "Y": found.Y.mean(),
        "decay": -np.log(found.Y).mean() / np.log(K),
        "method error": found.entropy_error.max() / np.log(K),
    }


# %%
xs = 2 ** np.linspace(-8, 2, n_temperatures)
row_runs = sweep(rows, {"N": all_sizes, "T": [1], "x": xs}, processes=True)
deep = scaling.average(row_runs, ["N", "x"])
results.table("large_N_rows", deep)
print(f"largest error of the method in H_d / log N: {deep['method error'].max():.0e}")

# %%
a, b, c = plot.panels(3, figsize=(12, 3.2))
fine, label = np.geomspace(xs[0], xs[-1], 300), r"$x = \tilde\epsilon_d \log N$"
for ax, y, name, limit in [
    (a, "H", r"$H_d / \log N$", theory.limit_entropy(2 * fine)),
    (b, "Y", "$Y$", theory.limit_coincidence(2 * fine)),
    (c, "decay", r"$-\log Y / \log N^2$", theory.limit_decay(2 * fine)),
]:
    plot.curves(deep, "x", y, "N", ax=ax, xlabel=label, ylabel=name, legend=False)
    plot.theory(fine, limit, ax=ax)
    ax.vlines([1 / 8, 1 / 2], 0, 1, color="gray", linewidth=0.5)
c.legend(title="$N$", loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("large_N_rows")

# %% [markdown]
# The curves close in on the dashed limits, and a corner forms at $x = 1/8$, the left grey line.
# But they do so as slowly as $\log N$ grows: at a million symbols the corner is still visibly
# round.
#
# ### What happens at 1/2?
#
# The same abstract puts the onset of entropy loss at $x = 1/2$, the right grey line. In the rows'
# entropy (a) nothing singles that point out: a quarter has been lost by then, smoothly. What does
# change is $Y$. It sums the *squared* weights, whose $\sigma$ is twice as large, so its sum is
# taken over by the top rules four times earlier in $x$. There $Y$ passes $1/N$, and its rate of
# decay (c) changes from $1 - 1/(4x)$ to $2 (1 - 1/\sqrt{8x})^2$. The two join with the same
# slope, so this is a much softer change than that at 1/8.

# %%
largest = deep[deep.N == max(all_sizes)]
results.finding("x at which Y passes 1/N, largest N", *scaling.crossing(largest, "x", "decay", 0.5))

# %% [markdown]
# ### The corner sharpens
#
# A sharp transition means that the curves reach a limit with a corner. So we follow their widest
# gap from the dashed lines as $N$ grows, and fit the power of $\log N$ at which it closes. A gap
# that levelled off would give a power near zero at the larger sizes.

# %%
limits = {"H": theory.limit_entropy, "Y": theory.limit_coincidence}


def closing(quantity, sizes):
    def power(rows):
        curves = rows.groupby(["x", "N"])[quantity].mean().unstack()
        gap = curves.sub(limits[quantity](2 * curves.index), axis=0).abs().max()
        return np.polyfit(np.log(np.log(gap.index)), np.log(gap), 1)[0] if len(gap) > 1 else np.nan

    return scaling.jackknife(row_runs[row_runs.N.between(*sizes)], power)


name = "power of log N at which the rows near their limit"
results.vary(name, closing, quantity=limits, sizes=[(10, 80), (1000, 10**9)])

# %% [markdown]
# ### Can the numbers alone find 1/8?
#
# Only roughly. On the cold side, at $x \le 1/16$, we can extrapolate $Y$ to $N = \infty$ from the
# sizes of 80 and more, fit a straight line in some power of $x$, and find its zero. Neither the
# way to extrapolate nor that power is given by the data.

# %%
cold = row_runs[(row_runs.x <= 1 / 16) & (row_runs.N >= 80)]
smallness = {"log log K / log K": lambda log_K: np.log(log_K) / log_K, "1 / log K": np.reciprocal}


def threshold(rows, extrapolation, power):
    Y = rows.groupby(["N", "x"]).Y.mean().unstack()
    if min(Y.shape) < 2:  # One size gives no extrapolation.
        return np.nan
    at_infinity = np.polyfit(smallness[extrapolation](2 * np.log(Y.index)), Y, 1)[1]
    slope, intercept = np.polyfit(Y.columns**power, at_infinity, 1)
    return (-intercept / slope) ** (1 / power)


# %%
def extrapolated(extrapolation, power=1 / 2):
    return scaling.jackknife(cold, lambda rows: threshold(rows, extrapolation, power))


name = "threshold x at infinite N"
results.vary(name, extrapolated, extrapolation=smallness, power=[1 / 3, 1 / 2, 1])
x, error = np.transpose([extrapolated(name) for name in smallness])
interval = {"threshold": x, "95% from": x - 1.96 * error, "to": x + 1.96 * error}
results.table("large_N_threshold", pd.DataFrame({"extrapolated in": list(smallness), **interval}))

# %% [markdown]
# The form of the fit moves the answer by up to a third, and the square root, which gives 1/8,
# is the form that we took from the theory. So 1/8 comes from the argument above, and the numbers
# agree with it rather than measure it. It is also a fact about single rows: no sentence was sampled
# for it.
#
# ### How many rules does a text use?
#
# In a condensed row, more text keeps finding the same few rules. A plug-in entropy is hopeless at
# these sizes, but coincidences can still be counted: `row_coincidence` estimates $Y$ from the
# text alone.

# %%
amounts = np.geomspace(30, n_sentences, 5).astype(int)


def rules_used(N, T, x, rng, surface=False):
    eps = x / np.log(T if surface else N)
    grammar = rlm.Ensemble(N, T, *([np.inf, eps] if surface else [eps, np.inf])).draw_lazy(rng)
    texts = [rlm.sample(grammar, n, rng=rng) for n in amounts]
    rules = [rlm.distinct_rules(t, surface=surface) for t in texts]
    Y = rlm.row_coincidence(texts[-1], surface=surface)
    return pd.DataFrame({"sentences": amounts, "rules": rules, "Y": Y})


# %%
def show_rules(runs, ax, title):
    plot.curves(
        runs, "sentences", "rules", "x", ax=ax, yscale="log", ylabel="distinct rules", title=title
    )
    ax.plot(amounts, 16 * amounts, "k--", linewidth=1)


# %%
used = sweep(rules_used, {"N": [80, 10**6], "T": [1], "x": [1 / 256, 1 / 32, 1 / 8, 1 / 2]})
results.table("large_N_rules", scaling.average(used, ["N", "x", "sentences"]))
for ax, (N, runs) in zip(plot.panels(2, sharey=True), used.groupby("N")):
    show_rules(runs, ax, f"N = {N:,}")
results.figure("large_N_rules")
scaling.average(used[used.sentences == amounts[-1]], ["N", "x"]).merge(
    deep, on=["N", "x"], suffixes=[" from text", " from rows"], how="left"
).filter(regex="^(N|x|Y)")

# %% [markdown]
# The dashed line is one new rule for every word. At $N = 80$ a cold grammar soon runs out of new
# rules. At $N = 10^6$ none does, because this much text meets most symbols only once:
# condensation shows in a text only when it is long beside $N$. The few symbols near the root are
# met often, though, and that is enough to estimate $Y$ (the table), unless $Y$ is so small that
# hardly any two draws coincide.
#
# ## The same on the surface
#
# A surface row has $K = T$ weights, so it should condense at $\tilde\epsilon_s \log T = 1/4$.

# %%
surface = scaling.average(
    sweep(rows, {"N": [10], "T": vocabularies, "x": 2 * xs, "surface": [True]}, processes=True),
    ["T", "x"],
)
results.table("large_T_rows", surface)
used = sweep(
    rules_used,
    {"N": [10], "T": vocabularies[-1:], "x": [1 / 128, 1 / 16, 1 / 4, 1], "surface": [True]},
)

# %%
a, b, c = plot.panels(3)
for ax, y, name, limit in [
    (a, "H", r"$H_{s|d} / \log T$", theory.limit_entropy),
    (b, "Y", "$Y$", theory.limit_coincidence),
]:
    plot.curves(surface, "x", y, "T", ax=ax, xlabel=r"$x = \tilde\epsilon_s \log T$", ylabel=name)
    plot.theory(2 * fine, limit(2 * fine), ax=ax)
show_rules(used, c, f"N = 10, T = {vocabularies[-1]:,}")
results.figure("large_T_rows")

# %% [markdown]
# It approaches that limit in the same slow way. With only ten tags, a cold grammar speaks a few
# dozen of its million words (c).
#
# Coincidences help here too. Counting words can never show an entropy above the logarithm of
# their number. But minus the logarithm of the chance that two words agree is also an entropy
# (Rényi's, of order 2), and needs only pairs.

# %%
text = rlm.sample(rlm.Ensemble(10, 10**6, np.inf, np.inf).draw_lazy(seed), n_sentences, rng=seed)
print(f"a million equally likely words: log T = {np.log(1e6):.2f}")
print(f"from counts {rlm.surface_entropy(text):.2f}")
print(f"from coincidences {-np.log(rlm.word_coincidence(text)):.2f}")

# %% [markdown]
# ## Which scaling variable?
#
# We rank the three candidates by the quality of their collapse, as in
# [5_finite_size_scaling](5_finite_size_scaling.ipynb): 1 is perfect, and larger is worse. The
# windows keep the parts of the curves that change. Large rows hardly fluctuate, so we add 0.01 to
# every error; otherwise a few points with errors of $10^{-7}$ would decide everything.

# %%
candidates = {
    "eps_d log N": np.log,
    "eps_d log^2 N": lambda N: np.log(N) ** 2,
    "eps_d N^1.61": lambda N: N**1.61,
}
padded = deep.assign(
    eps_d=deep.x / np.log(deep.N), H_error=deep.H_error + 0.01, Y_error=deep.Y_error + 0.01
)
ranking = {}
for y, window in [("H", (0.5, 0.9)), ("Y", (0.2, 0.7))]:
    for span, table in [("N up to 80", padded[padded.N <= 80]), ("all N", padded)]:
        ranking[y, span] = {
            name: scaling.collapse_quality(table, "eps_d", y, f, window=window)
            for name, f in candidates.items()
        }
        fit = scaling.fit_collapse(table, "eps_d", y, np.log, window=window)
        ranking[y, span] |= {"best power of log N": fit.exponent, "its error": fit.error}
ranking = pd.DataFrame(ranking).T.rename_axis(["quantity", "sizes"])
results.table("large_N_collapses", ranking)
ranking.map(lambda value: f"{value:.3g}")

# %%
axes, names = plot.panels(3, figsize=(12, 3.2), sharey=True), [r"\log N", r"\log^2 N", "N^{1.61}"]
for ax, name, factor in zip(axes, names, candidates.values()):
    plot.curves(
        padded.assign(x=padded.eps_d * factor(1.0 * padded.N)), "x", "H", "N", ax=ax, legend=False
    )
    ax.set(xlabel=rf"$\tilde\epsilon_d {name}$", ylabel=r"$H_d / \log N$")
ax.legend(title="$N$", loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("large_N_collapses")

# %% [markdown]
# For the entropy, $\log N$ wins in both ranges. For $Y$ at the paper's sizes $\log^2 N$ is a
# close second, which may be why the paper sees both powers; the longer range leaves no doubt. No
# collapse is perfect, because the curves also sharpen as $N$ grows. $N^{1.61}$ comes last every
# time.
#
# ## The onset and the minimum of the Binder cumulant
#
# The law $N^{-1.61}$ was proposed for something else: the *minimum* of the Binder cumulant of the
# symbol frequencies $\pi_a$. That need not be the same feature as its *onset*, so we track both.
# Here laziness does not help. To see the shape of the distribution of $\pi_a$, a text must visit
# every symbol very many times, so we use exact frequencies of stored grammars, and spend the time
# on many of them.


# %%
def symbols(N, eps_d, batch, rng):
    grammars = (rlm.Ensemble(N, 1, eps_d, np.inf).draw(rng) for _ in range(batch))
    return {"U": np.mean([rlm.moments(exact.symbol_distribution(g)[1:]) for g in grammars], axis=0)}


def cumulants(N, temperatures):
    total = max(int(binder_grammars * min(1, 10 / N) ** 1.5), min(n_grammars, 3))
    batch = min(max(total // 20, 1), 20)  # Small grammars go several to a row.
    grid = {"N": [N], "eps_d": temperatures, "batch": [batch]}
    runs = sweep(symbols, grid, n_grammars=total // batch, processes=True)
    return scaling.bootstrap(runs, ["N", "eps_d"], ["U"], rlm.binder)


# %% [markdown]
# For the onset we take the point where $U$ passes $-0.2$. We can foresee where that is. On the hot
# side, $\pi_a$ is roughly a sum of the $2N^2$ lognormal weights that have $a$ as a child. Its
# excess kurtosis is then about $e^{4\sigma^2} / (2N^2)$, which reaches order one at
# $\tilde\epsilon_d \log N \approx 1$. So we look there with a fine grid.

# %%
near_onset = np.geomspace(0.5, 1.5, n_temperatures // 4 + 1)
warm = pd.concat(cumulants(N, near_onset / np.log(N)) for N in onset_sizes)
onsets = {N: scaling.crossing(curve, "eps_d", "U", -0.2) for N, curve in warm.groupby("N")}
onsets = pd.DataFrame(onsets, index=["onset", "onset_error"]).T.rename_axis("N")
results.table("large_N_binder_onset", onsets)
onsets.mul(np.log(onsets.index), axis=0).add_suffix(" times log N")

# %% [markdown]
# The product stays of order one over a fortyfold range of $N$, but it drifts upwards, and from
# $N = 20$ on the onset itself hardly moves. Rare grammars rule this cumulant, so the errors are too
# small: another seed can move a point by several of them. One reason for the drift may be that
# every sentence uses the start
# symbol's row, which from about $N = 100$ outweighs all the others in the kurtosis. With only its
# $2N$ weights, the same argument gives $\tilde\epsilon_d \log N \approx 2$.
#
# For the minimum we need the whole cold side. We smooth each curve over three neighbouring
# temperatures, and redraw it within its errors to see how far its lowest point wanders. Its
# *depth* is measured from the three coldest points. We call a minimum resolved if its depth exceeds
# three errors, and plot no other: its place would only be the edge of the grid.

# %%
temperatures = np.geomspace(1e-5, 1, n_temperatures - 5)
cumulant = pd.concat(cumulants(N, temperatures) for N in binder_sizes)
results.table("large_N_binder", cumulant)


# %%
def minimum(curve):
    redrawn = np.random.default_rng(seed).normal(curve.U, curve.U_error, (1000, len(curve)))
    smooth = pd.DataFrame(redrawn.T, curve.eps_d).rolling(3, center=True).mean().dropna()
    if smooth.empty:  # One grammar gives no errors.
        return pd.Series(np.nan, columns)
    coldest, lowest = smooth.index.min(), smooth.mean(axis=1).idxmin()
    place = smooth.idxmin().quantile([0.5, 0.025, 0.975])
    depth = smooth.loc[coldest] - smooth.loc[lowest]
    return pd.Series([*place, depth.mean(), depth.std()], columns)


# %%
columns = ["minimum", "95% from", "to", "depth", "depth_error"]
found = cumulant.groupby("N").apply(minimum)
found.loc[~(found.depth > 3 * found.depth_error), ["minimum", "95% from", "to"]] = np.nan
results.table("large_N_binder_minimum", found)
resolved = found.dropna()
found.map(lambda value: f"{value:.2g}").replace("nan", "not resolved")

# %%
a, b = plot.panels(2, figsize=(10, 3.4))
plot.curves(cumulant, "eps_d", "U", "N", ax=a, ylabel=r"$U$ of $\pi_a$")
a.set_yscale("symlog", linthresh=1)
a.set_ylim(top=0.3)
b.errorbar(onsets.index, onsets.onset, onsets.onset_error, fmt="o", label="onset")
bars = [resolved.minimum - resolved["95% from"], resolved.to - resolved.minimum]
b.errorbar(resolved.index, resolved.minimum, bars, fmt="C1s", label="minimum, 95%")
N = onsets.index.to_numpy(float)
b.plot(N, 1 / np.log(N), "k--", label=r"$1 / \log N$")
b.plot(N, 0.4 * N**-1.61, "k:", label="slope $-1.61$")
b.set(xscale="log", yscale="log", ylim=(1e-3, 1.5), xlabel="$N$", ylabel=plot.LABELS["eps_d"])
b.set_xticks(N, onsets.index)
b.minorticks_off()
b.legend(loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("large_N_binder")


# %%
def power_of_N(values, log_errors):
    """The slope of a straight line on logarithmic axes, and its error, widened by any misfit."""
    known = values[values.notna() & log_errors[values.index].gt(0)]
    if len(known) < 2:
        return np.nan, np.nan
    weights = 1 / log_errors[known.index]
    x, y = np.log(known.index), np.log(known)
    line, covariance = np.polyfit(x, y, 1, w=weights, cov="unscaled")
    misfit = np.sum((weights * (y - np.polyval(line, x))) ** 2) / max(len(known) - 2, 1)
    return line[0], (covariance[0, 0] * max(misfit, 1)) ** 0.5


# %%
def onset_power(sizes):
    part = onsets.loc[slice(*sizes)]
    return power_of_N(part.onset, part.onset_error / part.onset)


results.vary("power of N in the onset of U", onset_power, sizes=[(4, 20), (20, 160), (4, 160)])

# %%
spacing = np.log(temperatures[1] / temperatures[0])  # The grid adds its own doubt.
errors = np.hypot(np.log(resolved.to / resolved["95% from"]) / 4, spacing / 2)
results.finding("power of N in the minimum of U", *power_of_N(resolved.minimum, errors))

# %% [markdown]
# ## What the data decide
#
# - **Decided.** Each row is a random energy model, so it condenses at
#   $\tilde\epsilon_d \log N = 1/8$, and the numbers agree. In that variable the rows' transition
#   does become sharp, but far too slowly for any real language to notice. Whether a *text* shows a
#   sharp transition we have not tested.
# - **Decided.** The onset of the Binder cumulant moves nothing like $N^{-1.61}$. Where we resolve its
#   minimum, at $N$ = 4 and 6, that is a different and much colder feature. So the paper and its critics need not contradict each other:
#   they measured different things.
# - **Not decided.** Whether that onset follows $1/\log N$. It does so roughly, but hardly
#   moves beyond $N = 20$.
# - **Not decided.** How the minimum moves. We resolve it only at the smallest sizes, where it is
#   in keeping with $N^{-1.61}$, but they are too few to fix an exponent. At larger $N$ the cold
#   side is ruled by rare grammars, which some of our samples catch and others miss, and we cannot
#   even say that there is a minimum.
#
# ## Things to try
#
# - Set `n_rows = 10`. The statistical interval of the threshold grows. Does the systematic one?
# - In the first sweep of `rules_used`, replace `10**6` by `1000`. After how many sentences do the
#   coldest grammars start to run out of rules?
# - On a cluster, set `binder_grammars = 100000`. Is there a minimum at $N = 80$?
