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
# # Cooling the lexicon
#
# *Section I A, Eqs. 12–13 and Fig. 3 of the paper.*
#
# Suppose that the deep rules are already in place, and that only the words remain to be learned.
# This is path $\gamma_3$ of the [phase diagram](1_model.ipynb). Is there still a transition? You
# will see that there is, what a sample of 200 sentences can and cannot show of it, and how it
# moves with the size of the vocabulary. The prediction to test is
#
# $$ H_{s|d} = \log T - \frac{1}{4\tilde\epsilon_s} \tag{11} $$
#
# for the entropy of a word given its *tag*, the hidden symbol just above it. An entropy cannot be
# negative, so the formula has to give way by $\tilde\epsilon_s = 1/(4 \log T)$.

# %%
from functools import partial

import numpy as np
from scipy.stats import entropy, linregress

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words; quick: 100
vocabularies = [30, 100, 1000, 10000]  # values of T for the collapse; quick: [30, 100]
eps_d = 0.03  # deep temperature
n_temperatures = 21  # quick: 8
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 50
max_length = 1000
seed = 2
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("1a_surface_transition", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
)
plot.use_style()

# %% [markdown]
# ## One grammar, by hand
#
# Row $a$ of `O` is the distribution of the words under tag $a$. If $\pi_a$ is the frequency of
# that tag, then $H_{s|d}$ is the $\pi$-weighted mean of the rows' entropies, while $H_s$, the
# entropy of a word heard on its own, belongs to their mixture $\pi O$.

# %%
grammar = rlm.Ensemble(N=sizes[0], T=T, eps_d=eps_d, eps_s=0.5).draw(rng=seed)
pi = exact.tag_distribution(grammar, max_length)
predicted = np.log(T) - 1 / (4 * 0.5)
print(f"H_s|d = {pi @ entropy(grammar.O, axis=1):.2f}, and Eq. 11 gives {predicted:.2f}")

text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=seed)
counted = rlm.surface_entropy(text)
print(f"H_s = {entropy(pi @ grammar.O):.2f}, and {len(text.words)} words give {counted:.2f}")

# %% [markdown]
# Counting gives too little, because a short text misses many rare words. We therefore keep the
# exact value beside every sampled one.
#
# ## An order parameter
#
# How far does the use of rule $a \to B$ depart from an even share? Averaging over all words of
# all derivations, with $\sigma$ the tag and $o$ the word,
#
# $$ P_{aB} = \left\langle \delta_{\sigma, a} \left( T \delta_{o, B} - 1 \right) \right\rangle = \pi_a \left( T O_{aB} - 1 \right). \tag{12} $$
#
# Each grammar has its own favourite words, so this averages to zero over grammars. As for a spin
# glass, we square first:
#
# $$ P_2 = \sum_{aB} \overline{P_{aB}^2}. \tag{13} $$

# %%
by_hand = np.sum((pi[:, None] * (T * grammar.O - 1)) ** 2)
print(f"by hand {by_hand:.0f}, exact {exact.surface_order(grammar, max_length):.0f}")
print(f"sampled {rlm.surface_order(text):.0f}")

# %% [markdown]
# ## The sweep


# %%
def measure(N, eps_s, rng):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "H_s": rlm.surface_entropy(text) / np.log(T),
        "H_s_exact": exact.surface_entropy(grammar, max_length) / np.log(T),
        "P_2": rlm.surface_order(text),
        "P_2_exact": exact.surface_order(grammar, max_length),
        "H_s|d": rlm.word_given_tag_entropy(text) / np.log(T),
        "H_s|d_exact": exact.word_given_tag_entropy(grammar, max_length) / np.log(T),
        "H_d|s": rlm.tag_given_word_entropy(text) / np.log(N),
        "H_d|s_exact": exact.tag_given_word_entropy(grammar, max_length) / np.log(N),
        "H_d": rlm.rule_entropy(text) / np.log(N),
        "Q_2": rlm.deep_order(text) / N**3,
    }


# %%
temperatures = np.geomspace(1e-3, 100, n_temperatures)
runs = sweep(measure, {"N": sizes, "eps_s": temperatures})
table = scaling.average(runs, ["N", "eps_s"])
results.table("fig3", table)

# %%
a, b, c = plot.panels(3)
plot.curves(table, "eps_s", "H_s", "N", line="H_s_exact", ax=a, ylabel=r"$H_s / \log T$")
plot.curves(table, "eps_s", "P_2", "N", line="P_2_exact", ax=b, ylabel="$P_2$", yscale="log")
plot.curves(table, "eps_s", "H_s|d", "N", line="H_s|d_exact", ax=c, ylabel=r"$H_{s|d} / \log T$")
fine = np.geomspace(0.02, 100, 100)
for ax in [a, c]:
    plot.theory(fine, rlm.theory.replica_symmetric_entropy(T, fine) / np.log(T), ax=ax)
results.figure("fig3")

# %% [markdown]
# **Fig. 3.** Markers are sampled, solid lines are exact, and the dashed line is Eq. 11. Panels
# (a) and (b) are the paper's. $H_s$ drops and $P_2$ rises near $\tilde\epsilon_s = 1/\log T$, as
# it says. Equation 11 is about $H_{s|d}$ (c), which does not depend on $N$; $H_s$ stays above it,
# the more so the more tags are mixed. The plateau of the sampled $P_2$ on the hot side is only
# counting noise, about $T^2$ over the number of words. The exact $P_2$ goes on falling.

# %% [markdown]
# ### Where the entropy drops
#
# The paper says that $H_s$ "begins to drop" near $\tilde\epsilon_s \log T = 1$. How much of a drop
# counts as a beginning is our choice.


# %%
def onset(N, percent):
    curve = table[table.N == N].assign(x_s=lambda rows: rows.eps_s * np.log(T))
    return scaling.crossing(curve, "x_s", "H_s_exact", 1 - percent / 100)


results.vary("eps_s log T where H_s has lost a given percent", onset, N=sizes, percent=[2, 5, 10])

# %% [markdown]
# The onset is of order one, but it drifts to the cold side as more tags are mixed. Next, the fall
# of $H_s$ and the rise of $P_2$ from end to end, and Eq. 11 on the hot side.


# %%
def cold_over_hot(rows, name):
    means = rows.groupby(["eps_s", "N"])[name].mean()
    return means[temperatures.min()] / means[temperatures.max()]


def over_eq_11(rows):
    lost = (1 - rows["H_s|d_exact"]) * np.log(T)
    return (4 * rows.eps_s * lost).groupby(rows.N).mean()


# %%
fall = scaling.jackknife(runs, lambda rows: 1 - cold_over_hot(rows, "H_s"))
results.finding("share of H_s lost by cooling the lexicon", *fall)
rise = scaling.jackknife(runs, lambda rows: np.log10(cold_over_hot(rows, "P_2")))
results.finding("decades by which the sampled P_2 rises", *rise)
warm = runs[runs.eps_s.between(0.5, 10)]
results.finding("entropy lost on the hot side, over Eq. 11", *scaling.jackknife(warm, over_eq_11))

# %% [markdown]
# ## Other vocabularies
#
# Dividing Eq. 11 by $\log T$ leaves a function of $\tilde\epsilon_s \log T$ alone.


# %%
def by_vocabulary(T, eps_s, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    return {"H_s|d": exact.word_given_tag_entropy(grammar, max_length) / np.log(T)}


collapse = scaling.average(
    sweep(by_vocabulary, {"T": vocabularies, "eps_s": temperatures}), ["T", "eps_s"]
)
collapse["x_s"] = collapse.eps_s * np.log(collapse["T"])
results.table("surface_collapse", collapse)

for ax, x in zip(plot.panels(2), ["eps_s", "x_s"]):
    plot.curves(collapse, x, "H_s|d", "T", ax=ax, ylabel=r"$H_{s|d} / \log T$")
plot.theory(fine * 5, rlm.theory.limit_entropy(fine * 5), ax=ax)
results.figure("surface_collapse")

# %%
fit = partial(scaling.fit_collapse, collapse, "eps_s", "H_s|d", np.log, size="T")
windows = [(0.8, 0.98), (0.6, 0.95), (0.3, 0.95)]
results.vary(
    "power of log T that collapses H_s|d", lambda window: fit(window=window)[:2], window=windows
)

# %% [markdown]
# The collapse is good at the onset, and only rough on the cold side, where the curves creep down
# towards the dashed limit as $T$ grows. [5a_large_N](5a_large_N.ipynb) follows them to a million
# words.
#
# ## What stays and what vanishes
#
# Words are chosen after the tree is complete, so $\tilde\epsilon_s$ cannot affect the hidden
# symbols. Meanwhile a cold lexicon gives each tag words of its own, until the word reveals the
# tag: $H_{d|s} \to 0$.

# %%
a, b, c = plot.panels(3)
plot.curves(table, "eps_s", "H_d", "N", ax=a, ylabel=r"$H_d / \log N$", ylim=(0, 1), legend=False)
plot.curves(table, "eps_s", "Q_2", "N", ax=b, ylabel="$Q_2 / N^3$", ylim=(0, 1), legend=False)
plot.curves(table, "eps_s", "H_d|s", "N", line="H_d|s_exact", ax=c, ylabel=r"$H_{d|s} / \log N$")
results.figure("hidden_symbols")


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
# ## What agrees with the paper
#
# Cooling the lexicon alone brings on the transition, about where Eq. 11 puts it, while $H_d$ and
# $Q_2$ stay flat. The onset of $H_s$ drifts with $N$, and sampled values at these sizes are biased,
# most of all the conditional entropies. One formula has a slip of print. With $H_{d|s} \approx 0$,
# Bayes' rule gives $H_{s|d} \approx H_s - H(\text{tag})$; the paper has $H_s$ on both sides.
#
# ## Things to try
#
# - Set `n_sentences = 2000`, and watch the floor of the markers in Fig. 3b drop tenfold.
# - Set `eps_d = 10`. In the last figure $H_d$ rises and $Q_2$ nearly vanishes. Does the transition
#   of Fig. 3 need a cold deep grammar at all?
# - In `measure`, change the first entry to `rlm.surface_entropy(text, k=2) / np.log(T)`, which
#   counts pairs of words. Why do the markers of Fig. 3a now stay far below 1, even for noise?
