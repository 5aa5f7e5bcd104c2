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
# without storing it, what the transition turns into as $N \to \infty$, and how much of that a
# text can show.

# %%
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline
from scipy.stats import entropy, linregress

import rlmlib as rlm
from rlmlib import exact, plot, scaling, theory

# %% tags=["parameters"]
all_sizes = [10, 20, 40, 80, 1000, 10000, 1000000, 1000000000]  # quick: [10, 80, 1000, 1000000]
vocabularies = [100, 10000, 1000000]  # words; quick: [100, 1000000]
n_temperatures = 21  # quick: 9
n_grammars = 20  # at each point; quick: 3
n_rows = 100  # examined in each grammar; quick: 10
n_sentences = 3000  # the longest text; quick: 400
stored_sizes = [10, 40, 160]  # for the exact law of siblings; quick: [10, 20]
text_sizes = [10, 40, 160, 640]  # for the words, with T = N^2; quick: [10, 40]
text_sentences = 3000  # drawn for each text, of which the long ones are kept; quick: 600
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
# The figure shows a row's entropy (a), its $Y$ (b) and the rate at which $Y$ decays (c).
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
def power_law(x, y):
    """The slope of y against x on logarithmic axes."""
    if len(x) < 2 or not np.all(y > 0):
        return np.nan
    slope, _ = np.polyfit(np.log(x), np.log(y), 1)
    return slope


# %%
limits = {"H": theory.limit_entropy, "Y": theory.limit_coincidence}


def closing_power(rows, quantity):
    curves = rows.groupby(["x", "N"])[quantity].mean().unstack()
    gap = curves.sub(limits[quantity](2 * curves.index), axis=0).abs().max()
    return power_law(np.log(gap.index), gap)


def closing(quantity, sizes):
    chosen = row_runs[row_runs.N.between(*sizes)]
    return scaling.jackknife(chosen, partial(closing_power, quantity=quantity))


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
    _, at_infinity = np.polyfit(smallness[extrapolation](2 * np.log(Y.index)), Y, 1)
    slope, intercept = np.polyfit(Y.columns**power, at_infinity, 1)
    return (-intercept / slope) ** (1 / power)


# %%
def extrapolated(extrapolation, power=1 / 2):
    return scaling.jackknife(cold, lambda rows: threshold(rows, extrapolation, power))


name = "threshold x at infinite N"
results.vary(name, extrapolated, extrapolation=smallness, power=[1 / 3, 1 / 2, 1])

# %% [markdown]
# We keep the fits in $\sqrt{x}$, with intervals of 1.96 standard errors, which hold 95% of a normal law.

# %%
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
# The figure shows the distinct rules in a growing text, and the dashed line is one new rule for
# every word. At $N = 80$ a cold grammar soon runs out of new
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
# The figure shows a surface row's entropy (a) and $Y$ (b), which near their limits in the same slow
# way, and the distinct surface rules in a growing text (c). With only ten tags, a cold grammar speaks a few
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
# ## Transitions that a text can show
#
# Nobody hears a row. A text mixes the rows of all parents, so two siblings follow
#
# $$ P_{bc} = \sum_a \pi_a M_{abc}. $$
#
# Take all parents to be equally common, and count rules by their raw weights. A log-weight has
# variance $\sigma^2 = \log N / (2x)$, so it reaches $u \log N$ with a chance of about $N^{-x u^2}$.
# A row then has $N^{2 - x u^2}$ rules of weight $N^u$. Above $x = 1/8$ its sum, $N^{2 + 1/(4x)}$, comes from those with $u = 1/(2x)$, which
# number $N^{2 - 1/(4x)}$. These are the rules that a text uses. Three thresholds follow.
#
# **Coincidences, from 1/2.** Two pairs of siblings agree by chance, or because one parent used one
# rule twice: $N^2 \sum P^2 \approx 1 + \sum_a Y_a$. Near 1/2 the mean of $Y$ is $N^{1/(2x) - 2}$, so the
# *excess* $\sum_a Y_a$ goes as $N^{1/(2x) - 1}$. It vanishes above $x = 1/2$ and diverges below.
# That mean comes from rules with $u = 1/x$, and below $x = 3/8$ those would outweigh their whole
# row. As no $Y_a$ can exceed 1, the excess then just counts the rare rows that one rule has taken
# over, which number $N^{3 - x (2 + 1/(4x))^2}$. So
#
# $$ \frac{\log (N^2 \sum P^2)}{\log N} \to \begin{cases} 0 & x \ge 1/2 \\ 1/(2x) - 1 & 3/8 \le x \le 1/2 \\ 2 - 4x - 1/(16x) & 1/8 \le x \le 3/8 \\ 1 & x \le 1/8. \end{cases} $$
#
# **Information, from 1/4.** All the parents together use $N^{3 - 1/(4x)}$ rules, which fall at
# random on $N^2$ pairs. Above $x = 1/4$ they cover the pairs evenly. Below it most pairs are
# missed, and one sibling narrows down the other: their mutual information over $\log N$ tends to
# $1/(4x) - 1$, up to its ceiling of 1.
#
# **Uneven symbols and frozen rules, from 1/8.** A symbol's frequency sums the used rules that have
# it as a child, about $N^{2 - 1/(4x)}$ of them. While that number grows, the frequencies even out.
# Below $x = 1/8$ it is a handful, as is the number of rules in use in a row. Then $Y$ and the
# entropy missing from single symbols both stay finite.
#
# So the place of a threshold belongs to the measure as much as to the grammar. The same counting
# gives $x = q/4$ for $\sum P^q$, with $q$ up to 3, and information is the case $q \to 1$. Between 1/4
# and 1/2, coincidences diverge through rules that make up a vanishing share of the text.
#
# The abstracts of arXiv:2606.28103 and 2606.28105 also name three transitions: correlations, uneven
# symbols and frozen rules, with scales at 1/2 and 1/8. The 1/4 is not theirs, and we have not seen
# their formulas: this argument is our own, and no proof.


# %%
def limit_coincidences(x):
    rare_rows = 2 - 4 * x - 1 / (16 * x)
    return np.select([x > 1 / 2, x > 3 / 8, x > 1 / 8], [0, 1 / (2 * x) - 1, rare_rows], 1)


def limit_information(x):
    return np.clip(1 / (4 * x) - 1, 0, 1)


# %% [markdown]
# ### Exactly, on stored grammars
#
# We draw a grammar's normals once and cool it through every temperature. Beside equal parents we
# take them as often as real sentences use them.


# %%
def cooled(normals, eps_d):
    return rlm.Grammar.from_log_weights(theory.spread(eps_d) * normals, np.zeros((len(normals), 1)))


def sibling_measures(P):
    N, left, right = len(P), P.sum(axis=1), P.sum(axis=0)
    return {
        "coincidences": np.log(N**2 * np.sum(P**2)),
        "information": entropy(left) + entropy(right) - entropy(P.ravel()),
        "unevenness": np.log(N) - entropy(left),
    }


# %%
def siblings(N, rng):
    normals, found = rng.standard_normal((N, N, N)), []
    for x in text_xs:
        grammar = cooled(normals, x / np.log(N))
        uses, _ = exact.rule_counts(grammar)
        Y = np.vdot(grammar.M, grammar.M) / N
        for parents, rules in {"equal": grammar.M, "as used": uses}.items():
            P = rules.sum(axis=0)
            found.append({"parents": parents, "x": x, "Y": Y, **sibling_measures(P / P.sum())})
    return pd.DataFrame(found)


# %%
text_xs = [1 / 32, 1 / 8, 0.18, 1 / 4, 0.35, 1 / 2, 0.7, 1]
sibling_runs = sweep(siblings, {"N": stored_sizes}, processes=True)
results.table("large_N_siblings", scaling.average(sibling_runs, ["parents", "N", "x"]))
equal = sibling_runs[sibling_runs.parents == "equal"]
shares = equal.assign(**equal[["coincidences", "information"]].div(np.log(equal.N), axis=0))
print("The siblings' information over log N:")
shares.pivot_table("information", "N", "x").round(3)

# %%
fine_x = np.geomspace(min(text_xs), max(text_xs), 200)
axes = a, b, c, d = plot.panels(2, 2, figsize=(9, 6))
for ax, y, name, threshold_x in [
    (a, "coincidences", r"$\log(N^2 \sum P^2) / \log N$", 1 / 2),
    (b, "information", r"information $/ \log N$", 1 / 4),
    (c, "unevenness", "entropy missing from a symbol", 1 / 8),
    (d, "Y", "$Y$", 1 / 8),
]:
    plot.curves(shares, "x", y, "N", ax=ax, xlabel=label, ylabel=name, legend=ax is d)
    ax.axvline(threshold_x, color="gray", linewidth=0.5)
plot.theory(fine_x, limit_coincidences(fine_x), ax=a)
plot.theory(fine_x, limit_information(fine_x), ax=b)
plot.theory(fine_x, theory.limit_coincidence(2 * fine_x), ax=d)
for ax in [a, b]:
    ax.set_ylim(top=1.05)
results.figure("large_N_siblings")

# %% [markdown]
# The figure shows the four measures for equal parents, with the limits dashed and the thresholds in
# grey. Coincidences (a) and information (b) steepen as $N$ grows, but are still far from their
# limits. The missing entropy (c) stays put at the coldest point and shrinks from $x = 1/8$ up, as
# $Y$ (d) does towards its limit. Neither these sizes nor our grid, which has no point between
# 1/32 and 1/8, could tell 1/8 from a nearby value.
#
# If a measure grows with $N$ on the cold side of a threshold and shrinks on the hot side, the
# curves of two sizes cross. We look for the warmest point below which the larger size stays on top.
# The limits are zero at the thresholds, so the crossings should drift, and depend on whether we
# divide by $\log N$. Errors come from leaving out each grammar in turn.


# %%
def crossing_point(runs, measure, sizes):
    curves, (smaller, larger) = runs.groupby(["N", "x"])[measure].mean(), sizes
    lead = curves[larger] - curves[smaller]
    behind = lead.index[lead <= 0]
    if behind.empty:
        return np.nan
    until_overtaken = lead[lead.index <= behind.min()].reset_index()
    x, _ = scaling.crossing(until_overtaken, "x", measure, 0)
    return x


def crossing(runs, measure, sizes):
    return scaling.jackknife(runs, partial(crossing_point, measure=measure, sizes=sizes))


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
# Between $N$ = 10 and 40 the scale decides everything, and the two measures cross at the same
# places. From 40 to 160 they part: on either scale, information crosses at a colder point than
# coincidences do. The two scales bracket 1/2 for coincidences, and information lies between 1/4 and
# 1/2. So the crossings are in keeping with the thresholds, but do not fix them.
#
# ### From the words alone
#
# Now we hide the trees. A fixed share of neighbouring words are siblings, so their coincidences
# should have the same powers of $N$. We compare how often two pairs of neighbours agree with how
# often they would if the words were independent; $C$ is the ratio. There are two traps.
#
# - A fixed vocabulary cannot tell ever more symbols apart. So we take $T = N^2$, and a cold
#   lexicon, $\tilde\epsilon_s \log T = 1/64$.
# - Every sentence starts from one row, which is not averaged with $N$ others. Its own excess,
#   $N^2 Y$, grows at *every* temperature: as $N^{1/(2x)}$ even above 1/2. So we take $p = 1/2$ and keep only
#   sentences of 300 to 3,000 words, in which nearly every word lies far below the root.


# %%
def neighbours(text, shortest):
    sentence = np.repeat(np.arange(len(text)), text.lengths)
    kept = np.flatnonzero((np.diff(sentence) == 0) & (text.lengths[sentence[1:]] >= shortest))
    return text.words[kept].astype(np.int64), text.words[kept + 1]


def counts(items):
    return np.unique_counts(items).counts


def agreement(items):
    """The chance that two of the items are the same."""
    n = counts(items)
    return n @ (n - 1) / (len(items) * (len(items) - 1))


# %% [markdown]
# Coincidences need a text that is long beside $N$. Information needs one that is long beside $N^2$,
# so we count it only with ten pairs of words for each pair of symbols, and subtract what
# shuffled pairs seem to share.


# %%
def word_measures(grammar, left, right, rng):
    pairs, information = left * grammar.T + right, np.nan
    if len(pairs) > 10 * grammar.N**2:
        shuffled = left * grammar.T + rng.permutation(right)
        information = entropy(counts(shuffled)) - entropy(counts(pairs))
    single = agreement(left)
    C = agreement(pairs) / (single * agreement(right))
    return {"coincidences": np.log(C), "information": information, "single": np.log(single)}


# %%
def words(N, xs, rng, T=None, x_s=1 / 64, p=0.5, shortest=300, longest=3000):
    T, found = T or N**2, []
    hot = rlm.Ensemble(N, T, np.inf, x_s / np.log(T), p).draw_lazy(rng)
    for x in xs:
        grammar = replace(hot, eps_d=x / np.log(N))
        text = rlm.sample(grammar, text_sentences, max_length=longest, rng=rng)
        found.append({"x": x, **word_measures(grammar, *neighbours(text, shortest), rng)})
    return pd.DataFrame(found)


# %% [markdown]
# Each grammar also speaks at $x = \infty$, with the same lexicon. That is a known case, in which
# neighbours are independent and $\log C$ must be zero. It also shows how often single words agree
# when the symbols are even, and so lets us measure their unevenness: here, the logarithm of how
# much more often they agree than that.


# %%
def cooling(N, rng):
    found = words(N, [*text_xs, np.inf], rng).set_index("x")
    return found.assign(unevenness=found.single - found.single[np.inf]).drop(columns="single")


# %%
spoken = sweep(cooling, {"N": text_sizes}, processes=True)
word_runs, known_case = spoken[spoken.x < np.inf], spoken[spoken.x == np.inf]
results.table("large_N_words", scaling.average(word_runs, ["N", "x"]))
scaling.average(known_case[["N", "coincidences", "information"]], "N").round(4)

# %%
for ax, y, name, threshold_x in zip(
    plot.panels(3, figsize=(12, 3.4)),
    ["coincidences", "information", "unevenness"],
    [r"$\log C$ of neighbours", "information of neighbours", "unevenness of words"],
    [1 / 2, 1 / 4, 1 / 8],
):
    plot.curves(word_runs, "x", y, "N", ax=ax, xlabel=label, ylabel=name)
    ax.set_yscale("symlog", linthresh=0.01)
    ax.axvline(threshold_x, color="gray", linewidth=0.5)
results.figure("large_N_words")

# %% [markdown]
# The figure shows what the words alone reveal, on axes that are linear below 0.01. The known case,
# in the table above it, gives zero. Coincidences (a) fan out on the cold side, and from $N = 40$ on
# they cross a little above 1/2. Information (b) can be counted at only two sizes, which meet near
# $x = 1$: the words do not show its threshold. Unevenness (c) is the same at every size when
# coldest, and fades with $N$ above 1/8.
#
# We call the transition sharp in text if the curves of $\log C$ for all successive sizes cross
# within a factor 1.5 of $x = 1/2$, and the excess $C - 1$ grows as a positive power of $N$ on the
# cold side, at $x = 1/4$. Frozen rules would make that power 1. As before, the curves can be read on
# two scales; we added the second after seeing the first.

# %%
word_scales = {
    "nats": word_runs,
    "over log N": word_runs.assign(coincidences=word_runs.coincidences / np.log(word_runs.N)),
}
results.vary(
    "x at which the coincidences of neighbouring words cross",
    lambda scale, sizes: crossing(word_scales[scale], "coincidences", sizes),
    scale=word_scales,
    sizes=list(pairwise(text_sizes)),
)


# %%
def excess_power(runs):
    excess = np.expm1(runs.groupby("N").coincidences.mean())
    return power_law(excess.index, excess)


def growth(x, sizes):
    return scaling.jackknife(word_runs[word_runs.N.isin(sizes) & (word_runs.x == x)], excess_power)


name = "power of N in the excess coincidences of neighbouring words"
results.vary(name, growth, x=[1 / 32, 1 / 8, 1 / 4], sizes=list(pairwise(text_sizes)))
print("limits:", limit_coincidences(np.array([1 / 32, 1 / 8, 1 / 4])))

# %% [markdown]
# The excess grows as a power of $N$ at every size, close to 1 when coldest. At $x = 1/4$ the larger
# sizes are nearer to our 3/4 than to the 1 that the mean of $Y$ would give if no row were taken over.
# There and at 1/8 they fall short of the limit by about 0.1, which for the largest pair is several
# errors. Our counting drops the factor $1/\sqrt{\log N}$ of a normal tail, which would lower the power by about that much.
#
# Whether the crossings meet the criterion depends on the scale. Over $\log N$ all lie near 1/2. In nats
# the larger sizes cross near 0.6, and $N$ = 10 and 40 only meet at the hot end of our range. The
# evidence is also thin: on the hot side, $N$ = 640 lies below 160 by less than two errors.
#
# ### Trying to break it
#
# We change one choice at a time, and walk into both traps. A transition needs $\log C$ to rise
# with $N$ on the cold side, and not on the hot side.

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
other_runs = sweep(otherwise, {"N": ends, "text": list(choices)}, processes=True)
results.table("large_N_words_otherwise", scaling.average(other_runs, ["text", "N", "x"]))


# %%
def rise(text, x):
    runs = other_runs[(other_runs.text == text) & (other_runs.x == x)]
    log_C, (smallest, largest) = runs.pivot_table("coincidences", "grammar", "N"), ends
    change = log_C[largest] - log_C[smallest]
    return change.mean(), change.sem()


results.vary("rise of log C from the smallest N to the largest", rise, text=choices, x=[1 / 4, 1])

# %% [markdown]
# The stored grammars show the second trap with no sampling noise. Here are the siblings'
# coincidences and information, in nats, at the hottest point.

# %%
hottest = sibling_runs[sibling_runs.x == max(text_xs)]
hottest.pivot_table(["coincidences", "information"], "parents", "N").round(3)

# %% [markdown]
# The contrast survives a warmer lexicon, and as few words as symbols. With 27 words, far fewer than
# the symbols, it is gone: $\log C$ *falls* with $N$ on both sides.
#
# Ordinary sentences show the contrast too, with a larger rise on the cold side, perhaps from the
# start symbol's row. On the hot side the second trap hardly bites at these sizes: the
# parents as used add only a little to the stored grammars' values. What they add does grow with
# $N$. By our argument the start symbol's row must win in the end, and sentences of a fixed mean
# length then have no threshold at 1/2. We have not reached that size.
#
# Nor is a crossing peculiar to this model. Rows of $m$ equal rules have an excess of $N / m$, so
# any ensemble whose rows pass through about $N$ effective rules has one.
#
# ### New rules and new words
#
# Frozen rules leave one more mark. In a condensed row the weight at rank $r$ falls as
# $r^{-1/\sqrt{8x}}$, so $n$ draws find about $n^{\sqrt{8x}}$ different rules. This is Heaps' law,
# and its exponent reaches 1 at $x = 1/8$. With $T = N^2$ and $\tilde\epsilon_s = \tilde\epsilon_d$
# a surface row has the same law as a deep one, so words should do the same.


# %%
def novelty(N, x, rng):
    grammar = rlm.Ensemble(N, N**2, x / np.log(N), x / np.log(N)).draw_lazy(rng)
    texts = [rlm.sample(grammar, n, rng=rng) for n in amounts]
    return pd.DataFrame(
        {"sentences": n, "rules": rlm.distinct_rules(text), "words": len(counts(text.words))}
        for n, text in zip(amounts, texts)
    )


# %%
heaps_xs = [1 / 512, 1 / 128, 1 / 32, 1 / 8, 1 / 2]
heaps = sweep(novelty, {"N": [100], "x": heaps_xs})
results.table("large_N_heaps", scaling.average(heaps, ["N", "x", "sentences"]))
for ax, y in zip(plot.panels(2, sharey=True), ["rules", "words"]):
    plot.curves(heaps, "sentences", y, "x", ax=ax, yscale="log", ylabel=f"distinct {y}")
results.figure("large_N_heaps")

# %% [markdown]
# The figure shows the distinct rules (a) and words (b) in a growing text, with 100 symbols and
# 10,000 words. We fit the exponent over the last decade, after most symbols have been met.


# %%
def heaps_exponent(of, x):
    def exponent(runs):
        distinct = runs.groupby("sentences")[of].mean()
        return power_law(distinct.index, distinct)

    last_decade = heaps.sentences >= amounts.max() // 10 - 1
    return scaling.jackknife(heaps[last_decade & (heaps.x == x)], exponent)


results.vary("Heaps exponent", heaps_exponent, of=["rules", "words"], x=heaps_xs)
print("limits:", np.sqrt(8 * np.array(heaps_xs)).clip(max=1))

# %% [markdown]
# The coldest grammars follow $\sqrt{8x}$, in rules and words alike. Warmer ones fall ever further short,
# and nothing marks $x = 1/8$: a row of 10,000 weights is far from the limit, and the hottest text
# is running out of words. So an exponent below 1 is by itself no sign of frozen rules: the rules at
# $x = 1/2$ are not frozen, and have one too.
#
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
# The figure shows the rows' entropy against each candidate. There $\log N$ wins in both ranges. For $Y$ at the paper's sizes $\log^2 N$ is a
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
# on many of them. Each is cooled through every temperature, and they come in `n_grammars`
# independent batches, whose moments are pooled.


# %%
def symbols(N, temperatures, batch, rng):
    frequencies = {eps_d: [] for eps_d in temperatures}
    for _ in range(batch):
        normals = rng.standard_normal((N, N, N))
        for eps_d, found in frequencies.items():
            found.append(exact.symbol_distribution(cooled(normals, eps_d))[1:])
    pooled = [rlm.moments(np.ravel(found) / batch) for found in frequencies.values()]
    return pd.DataFrame({"eps_d": temperatures, "U": pooled})


# %%
def batches(temperatures_by_size):
    def point(N, temperatures):
        total = binder_grammars * min(1, 10 / N) ** 1.5
        return {"N": N, "temperatures": temperatures, "batch": max(round(total / n_grammars), 1)}

    return sweep(symbols, [point(*each) for each in temperatures_by_size.items()], processes=True)


def cumulants(runs):
    return scaling.bootstrap(runs, ["N", "eps_d"], ["U"], rlm.binder)


# %% [markdown]
# For the onset we take the point where $U$ passes $-0.2$. We can foresee where that is. On the hot
# side, $\pi_a$ is roughly a sum of the $2N^2$ lognormal weights that have $a$ as a child. Its
# excess kurtosis is then about $e^{4\sigma^2} / (2N^2)$, which reaches order one at
# $\tilde\epsilon_d \log N \approx 1$. So we look there with a fine grid.

# %%
near_onset = np.geomspace(0.5, 1.5, n_temperatures // 4 + 1)
warm = cumulants(batches({N: near_onset / np.log(N) for N in onset_sizes}))
onsets = {N: scaling.crossing(curve, "eps_d", "U", -0.2) for N, curve in warm.groupby("N")}
onsets = pd.DataFrame(onsets, index=["onset", "onset_error"]).T.rename_axis("N")
results.table("large_N_binder_onset", onsets)
onsets.mul(np.log(onsets.index), axis=0).add_suffix(" times log N")

# %% [markdown]
# The product stays of order one over a fortyfold range of $N$, but it drifts upwards at the largest
# sizes, and from $N = 40$ on the onset itself hardly moves. Rare grammars rule this cumulant, so
# the errors are too small: another seed can move a point by several of them. One reason for the
# drift may be that
# every sentence uses the start
# symbol's row, which from about $N = 100$ outweighs all the others in the kurtosis. With only its
# $2N$ weights, the same argument gives $\tilde\epsilon_d \log N \approx 2$.
#
# For the minimum we need the whole cold side.

# %%
temperatures = np.geomspace(1e-5, 1, n_temperatures - 5)
cold_batches = batches(dict.fromkeys(binder_sizes, temperatures))
cumulant = cumulants(cold_batches)
results.table("large_N_binder", cumulant)

# %% [markdown]
# Would other grammars put the lowest point elsewhere? We resample the batches 200 times, and draw a
# smooth curve through each outcome.


# %%
def resampled_curves(runs):
    """U, with a row for each temperature of a fine grid and a column for each resample."""
    moments = np.array(runs.groupby("eps_d").U.agg(list).tolist())
    picks = np.random.default_rng([seed, runs.N.max()]).integers(n_grammars, size=(200, n_grammars))
    U = [[rlm.binder(at_eps[pick]) for pick in picks] for at_eps in moments]
    between = np.geomspace(temperatures.min(), temperatures.max(), 300)
    return pd.DataFrame(CubicSpline(np.log(temperatures), U)(np.log(between)), between)


resampled = {N: resampled_curves(runs) for N, runs in cold_batches.groupby("N")}

# %% [markdown]
# A minimum's *depth* is how far it lies below the coldest point. We call it resolved if the depth
# exceeds three times its scatter over the resamples, and plot no other: its place might be only the
# edge of the grid.


# %%
def minimum(curves):
    coldest, lowest = curves.index.min(), curves.mean(axis=1).idxmin()
    places, depths = curves.idxmin(), curves.loc[coldest] - curves.loc[lowest]
    scatter = depths.std() if n_grammars > 1 else np.nan
    if not depths.mean() > 3 * scatter:
        places = places * np.nan
    interval = {"95% from": places.quantile(0.025), "to": places.quantile(0.975)}
    return {
        "minimum": places.quantile(0.5),
        **interval,
        "depth": depths.mean(),
        "depth_error": scatter,
    }


# %%
found = pd.DataFrame({N: minimum(curves) for N, curves in resampled.items()}).T.rename_axis("N")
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

# %% [markdown]
# The figure shows the cumulant (a), and how its onset and its resolved minima move with $N$ (b). We
# fit a power of $N$ to each. The onsets scatter by more than their errors, so the error of their
# power comes from their scatter about the fitted line.


# %%
def onset_power(sizes):
    known = onsets.loc[slice(*sizes)].dropna()
    if len(known) < 3:  # Two points have no scatter about a line.
        return np.nan, np.nan
    line = linregress(np.log(known.index), np.log(known.onset))
    return line.slope, line.stderr


results.vary("power of N in the onset of U", onset_power, sizes=[(4, 20), (20, 160), (4, 160)])

# %% [markdown]
# For the minimum, each resample gives a power, and their scatter is the error.

# %%
places = pd.DataFrame({N: curves.idxmin() for N, curves in resampled.items()})[resolved.index]
powers = pd.Series([power_law(row.index, row) for _, row in places.iterrows()])
results.finding("power of N in the minimum of U", powers.mean(), powers.std())

# %% [markdown]
# ## What the data decide
#
# - **Decided.** Each row is a random energy model, so it condenses at
#   $\tilde\epsilon_d \log N = 1/8$, and the numbers agree. In that variable the rows' transition
#   does become sharp, but far too slowly for any real language to notice.
# - **Decided, from $N = 10$ to 640.** In the words alone, the contrast between cold and hot sharpens:
#   coincidences of neighbours grow as a power of $N$ at $x = 1/4$ and below, and not at $x = 1$. That needs a
#   vocabulary that keeps up with $N$; with 27 words there is no growth.
# - **In keeping, but not decided.** That the growth sets in at $x = 1/2$. Curves of successive sizes cross
#   between 0.45 and 0.65, except the smallest in nats. This is in sentences of hundreds of words, and for
#   ordinary ones we expect no such threshold in the end.
# - **Not decided.** Whether words show the thresholds at 1/4 and 1/8 as sharp ones. Stored grammars
#   are in keeping with both, but our texts cannot locate either.
# - **Decided.** The onset of the Binder cumulant moves nothing like $N^{-1.61}$. Where we resolve its
#   minimum, at $N$ = 4 and 6, that is a different and much colder feature. So the paper and its critics need not contradict each other:
#   they measured different things.
# - **Not decided.** Whether that onset follows $1/\log N$. It does so roughly, but hardly
#   moves beyond $N = 40$.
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
# - Add 2560 to `text_sizes`, and raise `text_sentences` fourfold. Does the crossing approach 1/2?
# - On a cluster, set `binder_grammars = 100000`. Is there a minimum at $N = 80$?
