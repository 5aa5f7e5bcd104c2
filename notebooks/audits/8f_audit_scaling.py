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
#     after: 5_finite_size_scaling
#     effort: 50
#     part: audit
#     split_from: 5_finite_size_scaling
# ---

# %% [markdown]
# # Audit: scaling with N
#
# *The checks behind [How does the transition move as the grammar
# grows?](../5_finite_size_scaling.ipynb), which explains the symbols.*
#
# The [Binder cumulant](../manual/glossary.md#binder-cumulant) $U$ of the words leaves its [hot](../manual/glossary.md#hot-and-cold) value near [$\tilde\epsilon_s = 1$](../manual/glossary.md#eps_s), and its [onset](../manual/glossary.md#onset)
# follows a logarithm in every window. That of the [hidden symbols](../manual/glossary.md#hidden-symbol) is ruled by single grammars.

# %%
from functools import partial

import numpy as np

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words
eps_d = 0.03  # deep temperature, which stays fixed
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of the bias h; quick: [0.0, 1.0]
n_temperatures = 25  # quick: 9
n_grammars = 60  # at each point; quick: 4
n_sentences = 200  # from each grammar
max_length = 1000  # longer sentences are drawn again
seed = 5
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8f_audit_scaling", globals())
plot.use_style()
chapter = results.follow("5_finite_size_scaling")
surface = chapter.surface
columns = {"sampled": "U", "exact": "U_exact"}

# %% [markdown]
# ## Where it leaves zero
#
# The paper says that $U$ "begins to differ from 0" near $\tilde\epsilon_s = 1$. We ask from where
# on it stays 0.1 or 0.3 below its hot value, which is zero for [exact values](../manual/glossary.md#counted-and-exact-values) and the floor of pure
# noise for sampled ones. The first point below that level would often be a chance dip. We chose
# this rule after seeing such dips.
# By $U = -1$, in the second table, it has long since left.


# %%
def leaves(values, depth, N):
    level = (chapter.floor if values == "sampled" else 0) - depth
    curve = surface[surface.N == N].sort_values("eps_s")
    return scaling.crossing(
        curve.assign(**curve[["U", "U_exact"]].cummax()), "eps_s", columns[values], level
    )


def passes(values, N):
    return scaling.crossing(surface[surface.N == N], "eps_s", columns[values], -1)


results.vary(
    "eps_s where U_s leaves its hot value", leaves, values=columns, depth=[0.1, 0.3], N=sizes
)
results.vary("eps_s where U_s passes -1", passes, values=columns, N=sizes)

# %% [markdown]
# ## Fitting the collapse
#
# The window is the range of $-U$ that we compare.


# %%
def power(base, values, window):
    table = chapter.logarithm(surface, columns[values])
    return scaling.fit_collapse(table, "eps_s", "log", base, window=np.log(window))[:2]


choices = {"values": columns, "window": [(0.5, 3), (0.5, 8), (1, 30)]}
results.vary("power of log N that collapses U_s", partial(power, np.log), **choices)
results.vary("power of N that collapses U_s", partial(power, np.asarray), **choices)

# %% [markdown]
# The errors in the widest window understate the doubt, since those curves do not
# [collapse](../manual/glossary.md#collapse) at any power: the least mismatch is about 25, or over 40 for exact frequencies.
#
# ## With a bias

# %%
sweep = partial(results.sweep, n_grammars=-(-n_grammars // 2))
grid = {"N": sizes[:2][-1:], "h": strengths, "eps_s": chapter.temperatures}
in_field = sweep(chapter.words, grid)
biased = scaling.bootstrap(in_field, ["h", "eps_s"], ["U", "U_exact"], rlm.binder)
results.table("binder_bias", biased)

# %%
table = results.load("binder_bias")
ax = plot.curves(table.assign(U=-table.U), "eps_s", "U", "h", yscale="log")
ax.set_ylabel("minus the cumulant, $-U$")
results.figure("binder_bias")

# %% [markdown]
# **A [bias](../manual/glossary.md#bias) of strength [$h$](../manual/glossary.md#h) brings the onset forward.** It drives the sampled $U$ to about $-T/3$, its
# value when one word does all the talking.

# %%
onsets = biased.groupby("h").apply(scaling.crossing, "eps_s", "U", -1)
results.finding("eps_s where the sampled U_s passes -1, in a field", onsets)

# %% [markdown]
# ## The cumulant of the hidden symbols
#
# We leave out the [start symbol](../manual/glossary.md#start-symbol), which is frequent by construction. A quantity *[self-averages](../manual/glossary.md#self-averaging)* if
# one grammar is much like another. So we also ask how much of the pooled fourth moment is due to
# the single most extreme grammar. If all were alike, that would be one part in `n_grammars`.


# %%
def symbols(N, eps_d, rng):
    grammar = rlm.Ensemble(N, 1, eps_d, np.inf).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "U": rlm.symbol_moments(text),
        "U_exact": rlm.moments(exact.symbol_distribution(grammar, max_length)[1:]),
    }


def largest_share(moments):
    return moments[:, 3].max() / moments[:, 3].sum()


# %%
runs = results.sweep(symbols, {"N": sizes, "eps_d": np.geomspace(1e-4, 10, n_temperatures - 4)})
deep = scaling.bootstrap(runs, ["N", "eps_d"], ["U", "U_exact"], rlm.binder)
shares = scaling.bootstrap(
    runs.assign(share=runs.U_exact), ["N", "eps_d"], ["share"], largest_share
)
results.table("binder_symbols", deep.merge(shares).assign(equal_share=1 / n_grammars))

# %%
table = results.load("binder_symbols")
a, b = plot.panels(2)
plot.curves(table, "eps_d", "U", "N", line="U_exact", ax=a, ylabel="cumulant $U$ of the symbols")
a.set(yscale="symlog", ylim=(-300, 1))
plot.curves(table, "eps_d", "share", "N", ax=b, ylabel="share of one grammar", legend=False)
plot.theory([1e-5, 100], [table.equal_share.iloc[0]] * 2, ax=b)
results.figure("binder_symbols")

# %% [markdown]
# **The cumulant of the symbols leaps about (a), because one grammar often supplies most of the fourth
# moment (b).** The exact values, which are the lines in (a), leap too. Now and then a symbol's
# favourite rule leads back to itself, and it takes over whole trees.

# %%
cold = shares[shares.eps_d < 0.01].groupby("N")
error = cold.share_error.apply(np.linalg.norm) / cold.size()  # Each point has its own grammars.
results.finding("share of the fourth moment from one cold grammar", cold.share.mean(), error)
