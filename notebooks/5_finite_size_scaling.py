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
# # How the transition moves with $N$
#
# *Section V, Eq. 35 and Fig. 9 of the paper.*
#
# A transition can be sharp only in an infinite system, so we ask how it shifts as $N$ grows. The
# paper argues for a shift by a power of $\log N$. Nakaishi and Hukushima (Phys. Rev. Research 4,
# 023156; we quote them through the paper) found $N^{-1.61}$. You will learn what the Binder
# cumulant measures, and how to judge a collapse of curves by a number rather than by eye.

# %%
from functools import partial

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import bias, exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words
eps_d = 0.03  # deep temperature
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of the bias h; quick: [0.0, 1.0]
n_temperatures = 25  # quick: 9
n_grammars = 60  # at each point; quick: 4
n_sentences = 200  # from each grammar
max_length = 1000
seed = 5
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5_finite_size_scaling", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
)
plot.use_style()

# %% [markdown]
# ## The Binder cumulant
#
# Let $\pi$ be the frequency of one word, or of one hidden symbol. Over words and grammars it has
# some distribution, and
#
# $$ U = 1 - \frac{\langle (\pi - \langle \pi \rangle)^4 \rangle}{3 \langle (\pi - \langle \pi \rangle)^2 \rangle^2} \tag{35} $$
#
# is zero if that distribution is Gaussian. It is large and negative if a few words tower over the
# rest. We pool the moments of all grammars before taking the ratio, and resample grammars for the
# error.
#
# Even uniform noise does not give zero. A word's count is then Poisson with a mean $\mu$ of a
# few, for which $U = -1/(3\mu)$, and pooling texts of unequal length lowers it further.

# %%
babbler = rlm.Ensemble(1, T, np.inf, np.inf).draw()
texts = [
    rlm.sample(babbler, n_sentences, max_length=max_length, rng=rng)
    for rng in np.random.default_rng(seed).spawn(10 * n_grammars)
]
floor = rlm.binder(map(rlm.word_moments, texts))
print(f"Poisson alone: {-T / (3 * n_sentences * exact.mean_length(babbler, max_length)):.2f}")
print(f"uniform words: {floor:.2f}")

# %% [markdown]
# ## The cumulant of the words


# %%
def words(N, eps_s, rng, h=0):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, bias=bias.zipfian(T, h, eps_s)).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "U": rlm.word_moments(text),
        "U_exact": rlm.moments(exact.word_distribution(grammar, max_length)),
    }


def cumulants(runs, by):
    table = scaling.bootstrap(runs, by, ["U", "U_exact"], rlm.binder)
    return table.assign(minus_U=-table.U, minus_U_error=table.U_error, minus_U_exact=-table.U_exact)


# %%
temperatures = np.geomspace(3e-3, 30, n_temperatures)
surface = cumulants(sweep(words, {"N": sizes, "eps_s": temperatures}), ["N", "eps_s"])
results.table("fig9", surface.filter(regex="^(?!minus)"))


# %%
def show(table, x, by, **settings):
    """Minus U on a logarithmic axis, above the floor of uniform words."""
    ax = plot.curves(table, x, "minus_U", by, line="minus_U_exact", **settings)
    ax.set(ylabel="$-U_s$", yscale="log", ylim=(0.01, 500))
    plot.theory([1e-4, 1e6], [-floor, -floor], ax=ax)


# %%
a, b, c = plot.panels(3)
plot.curves(surface, "eps_s", "U", "N", line="U_exact", ax=a, ylabel="$U_s$")
a.set(yscale="symlog", ylim=(-1000, 0.3))
for ax, name, factor in [(b, r"\log N", np.log(surface.N)), (c, "N^{1.61}", surface.N**1.61)]:
    scaled = surface.assign(x=surface.eps_s * factor)
    show(scaled, "x", "N", ax=ax, xlabel=rf"$\tilde\epsilon_s {name}$")
results.figure("fig9")

# %% [markdown]
# **Fig. 9.** Markers are sampled, solid lines are exact, and the dashed line is the floor of
# uniform words. On the hot side the sampled cumulant sits on that floor, while the exact one goes
# to zero. The curves collapse far better with $\log N$ (b) than with $N^{1.61}$ (c).
#
# ### Where it leaves zero

# %%
columns = {"sampled": "U", "exact": "U_exact"}


def leaves_zero(values, N):
    return scaling.crossing(surface[surface.N == N], "eps_s", columns[values], -1)


results.vary("eps_s where U_s passes -1", leaves_zero, values=columns, N=sizes)

# %% [markdown]
# ## Fitting the collapse
#
# We compare each point of the onset, where $-U_s$ is between 0.5 and 8 (clear of the floor, and
# of the lowest cold plateau), with the curves of the other sizes, and average the squared
# differences in units of their errors. A *quality* near 1 is a collapse within errors. Then we
# let the exponent vary, for a power of $\log N$ and for a power of $N$.


# %%
def compare(table, x, y, window):
    rows = {}
    for name, base, claimed in [("log N", np.log, [1, 2]), ("N", np.asarray, [1.61])]:
        for power in claimed:
            quality = scaling.collapse_quality(
                table, x, y, lambda N, b=base, a=power: b(N) ** a, window=window
            )
            rows[f"{name}, as claimed: {power}"] = {"exponent": power, "quality": quality}
        rows[f"{name}, fitted"] = scaling.fit_collapse(table, x, y, base, window=window)._asdict()
    return pd.DataFrame(rows).T.rename_axis("power of")


# %%
def logarithm(table, y):
    """Errors of a cumulant grow with its size, so we compare logarithms."""
    return table.assign(
        log=np.log(-table[y].where(table[y] < 0)), log_error=table[f"{y}_error"] / table[y].abs()
    )


fits = pd.concat(
    {y: compare(logarithm(surface, y), "eps_s", "log", np.log([0.5, 8])) for y in ["U", "U_exact"]},
    names=["of"],
)
results.table("binder_collapses", fits)
fits

# %% [markdown]
# That window was our choice. Here is the fitted power in a narrower one, and in one that takes in
# the cold plateaus.


# %%
def power(base, values, window):
    table = logarithm(surface, columns[values])
    return scaling.fit_collapse(table, "eps_s", "log", base, window=np.log(window))[:2]


choices = {"values": columns, "window": [(0.5, 3), (0.5, 8), (1, 30)]}
results.vary("power of log N that collapses U_s", partial(power, np.log), **choices)
results.vary("power of N that collapses U_s", partial(power, np.asarray), **choices)

# %% [markdown]
# The exponent 1.61 is out of the question for this quantity. But a *small* power of $N$ fits
# about as well as a logarithm: over a factor of eight in $N$ the two cannot be told apart. Note
# too that this tests $\pi_B$ against $\tilde\epsilon_s$, whereas Nakaishi and Hukushima studied
# $\pi_a$ against $\tilde\epsilon_d$, to which we come after a look at the bias.
#
# ## With a bias

# %%
biased = cumulants(
    sweep(words, {"N": sizes[:2][-1:], "h": strengths, "eps_s": temperatures}), ["h", "eps_s"]
)
results.table("binder_bias", biased.filter(regex="^(?!minus)"))
show(biased, "eps_s", "h")
results.figure("binder_bias")

# %%
passes = biased.groupby("h").apply(scaling.crossing, "eps_s", "U", -1)
results.finding("eps_s where the sampled U_s passes -1, in a field", passes)

# %% [markdown]
# A field brings the departure forward, and drives $U_s$ to about $-T/3$, its value when one word
# does all the talking. The exact cumulant shows the field well before the sampled one can.
#
# ## The cumulant of the hidden symbols
#
# We leave out the start symbol, which is frequent by construction. A quantity *self-averages* if
# one grammar is much like another, so we also ask how much of the pooled fourth moment is due to
# the single most extreme grammar. If all were alike, that would be one part in `n_grammars`.


# %%
def symbols(N, eps_d, rng):
    grammar = rlm.Ensemble(N, 1, eps_d, np.inf).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "U": rlm.symbol_moments(text),
        "U_exact": rlm.moments(exact.symbol_distribution(grammar, max_length)[1:]),
    }


# %%
def largest_share(moments):
    return moments[:, 3].max() / moments[:, 3].sum()


runs = sweep(symbols, {"N": sizes, "eps_d": np.geomspace(1e-4, 10, n_temperatures - 4)})
deep = cumulants(runs, ["N", "eps_d"])
shares = scaling.bootstrap(
    runs.assign(share=runs.U_exact), ["N", "eps_d"], ["share"], largest_share
)
results.table("binder_symbols", deep.filter(regex="^(?!minus)").merge(shares))

# %%
a, b = plot.panels(2)
plot.curves(deep, "eps_d", "U", "N", line="U_exact", ax=a, ylabel=r"$U$ of $\pi_a$").set(
    yscale="symlog", ylim=(-300, 1)
)
plot.curves(
    shares, "eps_d", "share", "N", ax=b, ylabel="share of one grammar", ylim=(0, 1), legend=False
)
plot.theory([1e-5, 100], [1 / n_grammars] * 2, ax=b)
results.figure("binder_symbols")

# %%
cold = shares[shares.eps_d < 0.01].groupby("N")
error = cold.share_error.apply(np.linalg.norm) / cold.size()  # Each point has its own grammars.
results.finding("share of the fourth moment from one cold grammar", cold.share.mean(), error)

# %% [markdown]
# The cumulant turns negative on cooling (a), but it leaps about from one temperature to the next,
# and not for lack of text: the exact values leap too. One grammar in sixty often supplies most of
# the fourth moment (b). Now and then a symbol's favourite rule leads back to itself, and it takes
# over whole trees. Sixty grammars are far too few to average over such accidents, or to place a
# minimum.
#
# ## What agrees with the paper
#
# The cumulant of the words leaves zero at the transition, its onset moves like a logarithm and
# not like $N^{1.61}$, and the cumulant of the symbols does not self-average. But these sizes
# cannot separate a logarithm from a small power, nor show that the transition is sharp.
# [5a_large_N](5a_large_N.ipynb) goes on to $N = 10^6$.
#
# ## Things to try
#
# - In `fits`, change the window from `[0.5, 8]` to `[1, 30]`. What happens to the quality?
# - Keep the start symbol: delete `[1:]` in `symbols`. What do the lines do on the hot side?
# - In the sweep of `symbols`, use `"N": [4]` and add `n_grammars=1000`. Where is $U$ lowest? Read
#   it from `deep`.
