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
# # The model and its transition
#
# *Section I, Eqs. 1–11 and Fig. 2 of the paper.*
#
# You will learn how the ensemble of grammars is defined, why its two parameters are temperatures,
# and where theory expects noise to turn into structure. Then we measure that change, and map it.

# %%
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import logsumexp

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 27  # words
eps_s = 0.01  # surface temperature along the path gamma_1
n_temperatures = 21  # quick: 6
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 100
max_length = 1000
n_cells = 13  # along each side of the phase diagram; quick: 4
seed = 1
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("1_model", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
)
plot.use_style()

# %% [markdown]
# ## The weight of a derivation
#
# Take $N$ hidden symbols and $T$ words. A derivation of $\ell$ words uses the deep rule
# $a \to b\,c$ some number $\pi_{abc}$ of times, and the surface rule $a \to B$ some $\rho_{aB}$
# times. Its weight is the product of the weights of its rules. Minus the logarithm of a product
# is a sum, which we may call an energy:
#
# $$ E = -\sum_{abc} \pi_{abc} \log M_{abc} - \sum_{aB} \rho_{aB} \log O_{aB}. \tag{1} $$
#
# Each of the $\ell$ leaves also carries a factor $p$, and each of the $\ell - 1$ branchings a
# factor $q = 1 - p$. With an inverse temperature $\beta$, which is 1 unless we say otherwise,
#
# $$ \mathbb{P}(\text{derivation}) = \frac{1}{Z}\, q^{\ell-1} p^{\ell} e^{-\beta E}. \tag{2} $$
#
# Let us check this on the commonest two-word derivation of one small grammar. Its weights are
# normalised for each parent, which makes $Z = 1$.

# %%
grammar = rlm.Ensemble(N=3, T=4, eps_d=0.3, eps_s=0.3).draw(rng=seed)
forest = rlm.sample(grammar, 20_000, rng=seed)
trees = pd.Series([forest.tree(i) for i in np.flatnonzero(forest.lengths == 2)]).value_counts()
tree = trees.index[0]

a, b, c = (grammar.symbols.index(label) for label in tree.labels)
B, C = (grammar.vocabulary.index(word) for word in tree.words)
energy = -np.log(grammar.M[a, b, c] * grammar.O[b, B] * grammar.O[c, C])
expected = len(forest) * (1 - grammar.p) * grammar.p**2 * np.exp(-energy)
print(f"{tree}: expected {expected:.0f} ± {expected**0.5:.0f} times, drawn {trees.iloc[0]} times")

# %% [markdown]
# ## The ensemble
#
# The RLM asks only how *uneven* the weights are. It measures them against the flat values $1/N^2$
# and $1/T$,
#
# $$ s_d = \frac{1}{N^3} \sum_{abc} \log^2 (N^2 M_{abc}), \qquad s_s = \frac{1}{NT} \sum_{aB} \log^2 (T\, O_{aB}), \tag{4} $$
#
# and takes the least committal distribution of log-weights that fixes the means of these two
# numbers:
#
# $$ \mathbb{P}_G(M, O) \propto J\, e^{-\epsilon_d s_d - \epsilon_s s_s}. \tag{3} $$
#
# The Jacobian $J$ only converts from logarithms to weights. The exponent is a sum of squares, so
# each log-weight is an independent normal. In terms of $\tilde\epsilon_d = \epsilon_d / N^3$ and
# $\tilde\epsilon_s = \epsilon_s / (NT)$, which the code calls `eps_d` and `eps_s`, their
# variances are
#
# $$ \overline{s_d} = \frac{1}{2\tilde\epsilon_d}, \qquad \overline{s_s} = \frac{1}{2\tilde\epsilon_s}. \tag{5} $$
#
# A bar is an average over grammars. `sweep` runs a measurement on many of them, one table row
# each.


# %%
def heterogeneity(eps, rng):
    s_d, s_s = rlm.theory.heterogeneity(rlm.Ensemble(10, T, eps, eps).draw(rng))
    return {"2 eps s_d": 2 * eps * s_d, "2 eps s_s": 2 * eps * s_s}


runs = sweep(heterogeneity, {"eps": [1e-6, 0.01, 100]})
results.finding("Eq. 5: 2 eps s_d", *scaling.jackknife(runs, lambda rows: rows["2 eps s_d"].mean()))
scaling.average(runs, "eps")

# %% [markdown]
# ### Why we normalise
#
# The weights that Eq. 3 draws do not sum to one. The total weight $Z_a$ of all trees below symbol
# $a$ obeys $Z_a = p \sum_B O_{aB} + q \sum_{bc} M_{abc} Z_b Z_c$, and iterating from zero adds
# ever deeper trees. If both sums of weights were 1, this would settle at $Z = 1$, with nothing to
# spare when $p$ is near 1/2. But lognormal weights have a mean above their median.


# %%
def converges(weights, eps, rng):
    grammar = rlm.Ensemble(10, T, eps, eps).draw(rng)
    M, O = (
        (grammar.M, grammar.O)
        if weights == "normalised"
        else map(np.exp, [grammar.log_M, grammar.log_O])
    )
    p, Z = grammar.p, np.zeros(10)
    for _ in range(500):
        Z = p * O.sum(axis=1) + (1 - p) * M @ Z @ Z
        if Z[0] > 1e6:
            break
    return {"finite": float(Z[0] < 1e6)}


# %%
runs = sweep(converges, {"weights": ["raw", "normalised"], "eps": [0.03, 1, 10]})
for weights, rows in runs.groupby("weights"):
    finite = rows.groupby("eps").finite
    results.finding(f"share of grammars with finite Z, {weights}", finite.mean(), finite.sem())

# %% [markdown]
# So raw weights need something more, and the paper offers two things: it calls Eq. 2 a
# conventional stochastic grammar, which is normalised, and it cites a cut-off on lengths, under
# which $Z$ is a finite sum. **Our choices**, in every notebook, take both: each parent's weights
# are normalised, so that $a \to b\,c$ has probability $q M_{abc}$ and $a \to B$ has
# $p\, O_{aB}$; symbol 0 starts every sentence; $p = 0.51$; and a sentence of more than
# `max_length` words is redrawn. The cut-off matters, because lengths have a long tail:

# %%
print(f"mean length {exact.mean_length(grammar, max_length):.2f}")
print(f"with no cut-off {exact.mean_length(grammar, None):.2f}")
shares = exact.length_distribution(grammar, max_length)
print(f"{shares[1]:.0%} of sentences have one word, and {shares[101:].sum():.0%} have over 100")

# %% [markdown]
# ## Why the parameters are temperatures
#
# Average any observable $\mathcal{O}$ over derivations and grammars:
#
# $$ \overline{\mathcal{O}} = \int dM\, dO\; \mathbb{P}_G(M, O)\, \frac{1}{Z} \sum_{\text{derivations}} q^{\ell-1} p^{\ell} e^{-\beta E(M, O)}\, \mathcal{O}. \tag{6} $$
#
# Since $\beta E(M, O) = E(M^\beta, O^\beta)$, the weights $M^\beta$ and $O^\beta$ are the natural
# variables. Their logarithms are normal too, only $\beta$ times as wide. At a fixed length the
# shift of their mean cancels against $Z$, and so
#
# $$ \overline{\mathcal{O}}(\epsilon_d, \epsilon_s, \beta) = \overline{\mathcal{O}}(\epsilon_d/\beta^2, \epsilon_s/\beta^2, 1). \tag{7} $$
#
# At a fixed length $Z$ is also finite, so we can test this on Eq. 2 exactly as it is written.


# %%
def literal_entropy(eps, beta, rng):
    grammar = rlm.Ensemble(6, T, eps, eps).draw(rng)
    return {"H_s": rlm.surface_entropy(rlm.literal.sample(grammar, 50, 8, beta, rng=rng))}


# %%
runs = sweep(literal_entropy, {"beta": [0.5, 1, 2], "eps": 4.0 ** np.arange(-4, 3)})
runs["scaled"] = runs.eps / runs.beta**2
for ax, x, label in zip(plot.panels(2), ["eps", "scaled"], ["", r"/\beta^2"]):
    plot.curves(runs, x, "H_s", "beta", ax=ax, xlabel=rf"$\tilde\epsilon{label}$", ylabel="$H_s$")

table = scaling.average(runs, ["beta", "eps"])
fit = scaling.fit_collapse(table, "eps", "H_s", np.reciprocal, size="beta")
results.finding("power of beta that collapses H_s", fit.exponent, fit.error)

# %% [markdown]
# ## What theory expects
#
# De Giuli's replica-symmetric calculation (J. Phys. A 52, 504001; we quote it through the paper)
# gives the entropy of all derivations of $m$ sentences with $\ell$ words between them. Here $g$
# and $h$ set the size of the trees, and $S_{\ell,m}$ counts their shapes:
#
# $$ S = (\ell - m) \log \frac{g N^2}{h} + \ell \log (g T h) - \frac{\ell}{4\tilde\epsilon_s} - \frac{\ell - m}{4\tilde\epsilon_d} + S_{\ell,m}. \tag{8} $$
#
# We can also pay for a derivation in three instalments: the shapes, then the $2(\ell - m)$ hidden
# symbols that are not roots, and then the words:
#
# $$ S = S_\text{forest} + 2(\ell - m) H_d + \ell H_{s|d}. \tag{9} $$
#
# At infinite temperature $H_d = \log N$ and $H_{s|d} = \log T$, which identifies
# $S_\text{forest}$:
#
# $$ S = S_\text{forest} + (\ell - m) \left[ \log N^2 - \frac{1}{4\tilde\epsilon_d} \right] + \ell \left[ \log T - \frac{1}{4\tilde\epsilon_s} \right]. \tag{10} $$
#
# Equations 9 and 10 must agree for every $\ell$ and $m$, so
#
# $$ H_d = \log N - \frac{1}{8\tilde\epsilon_d}, \qquad H_{s|d} = \log T - \frac{1}{4\tilde\epsilon_s}. \tag{11} $$
#
# There is a short way to see this. Choosing among $K$ weights $e^{\sigma z}$ has entropy
# $\log \sum e^{\sigma z} - \langle \sigma z \rangle$. If the sums are close to their means, the
# two terms are $\log K + \sigma^2/2$ and $\sigma^2$, and $\sigma^2 = 1/(2\tilde\epsilon)$. This
# shows that the $H_d$ of Eq. 11 is half the entropy of the pair $(b, c)$ given $a$. It also shows
# when Eq. 11 must fail: when a few weights dominate the sum.
#
# ## The original transition
#
# On the path $\gamma_1$ we keep the lexicon cold and lower $\tilde\epsilon_d$.
# Besides the $H_d$ of Eq. 11 we measure
# $H_d(k)$ and $H_s(k)$, the entropies per item of $k$ successive hidden symbols or words, and the
# order parameter
#
# $$ Q_2 = \sum_{abc} \overline{Q_{abc}^2}, \qquad Q_{abc} = \left\langle \delta_{a} \left( N^2 \delta_{b}\, \delta_{c} - 1 \right) \right\rangle . $$
#
# The bracket averages over branchings, and each $\delta$ asks whether the parent or a child is
# the named symbol. $Q_2$ vanishes if all rules are used equally.


# %%
def gamma_1(N, eps_d, rng):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "H_d": rlm.rule_entropy(text) / np.log(N),
        "H_d_exact": exact.rule_entropy(grammar, max_length) / np.log(N),
        "Q_2": rlm.deep_order(text) / N**3,
        "Q_2_exact": exact.deep_order(grammar, max_length) / N**3,
        **{f"H_d({k})": rlm.deep_entropy(text, k) / np.log(N) for k in [1, 2]},
        **{f"H_s({k})": rlm.surface_entropy(text, k) / np.log(T) for k in [1, 2, 3]},
    }


# %%
temperatures = np.geomspace(1e-3, 10, n_temperatures)
deep = scaling.average(sweep(gamma_1, {"N": sizes, "eps_d": temperatures}), ["N", "eps_d"])
deep["x_d"] = deep.eps_d * np.log(deep.N)
results.table("gamma1", deep)

# %%
axes, show = plot.panels(3, 2), partial(plot.curves, deep, "x_d", by="N")
show("H_d", line="H_d_exact", ax=axes[0], ylabel=r"$H_d / \log N$")
plot.theory(x := np.geomspace(0.1, 50), 1 - 1 / (8 * x), ax=axes[0])
show("Q_2", line="Q_2_exact", ax=axes[1], ylabel="$Q_2 / N^3$", yscale="log")
show("H_d(1)", control="H_d(2)", ax=axes[2], ylabel=r"$H_d(k) / \log N$")
axes[2].set_title("$k$ = 1, and 2 (open)")
for k, ax in enumerate(axes[3:], 1):
    show(f"H_s({k})", ax=ax, ylabel=rf"$H_s({k}) / \log T$", legend=False)
results.figure("gamma1")

# %% [markdown]
# In (a) and (b), markers are estimates from the sampled text, solid lines are exact values for
# the same grammars, and the dashed line is Eq. 11. Error bars, here and in every notebook, are
# standard errors over grammars.
#
# The exact $H_d$ follows Eq. 11 on the hot side, and leaves it before the formula reaches zero.
# The sampled $H_d$ falls far short at large $N$, since some 3,000 branchings cannot explore $N^3$
# rules, and for the same reason the sampled $Q_2$ has a floor. Strings of symbols (c) lose far
# less, and words (d–f) less still, above all at large $N$: many cold rules, mixed together, look
# fairly even.
#
# The transition is thus at $\tilde\epsilon_d \log N$ of order one, that is at
# $\epsilon_d \approx N^3 / \log N$. The paper's text, in our copy, prints a product instead of
# this quotient. The table gives the point at which $H_d$ has lost a quarter of its value.

# %%
onset = deep.groupby("N").apply(
    lambda curve: scaling.crossing(curve, "eps_d", "H_d_exact", 0.75)[0]
)
log_N = np.log(onset.index)
pd.DataFrame(
    {"as a quotient: eps_d log N": onset * log_N, "as a product: eps_d / log N": onset / log_N}
)

# %% [markdown]
# ### Which power of log N
#
# We can also fit the power that brings the curves together, as
# [5_finite_size_scaling](5_finite_size_scaling.ipynb) explains. How much of each curve to use is
# our choice, so here and in every notebook we try more than one.

# %%
results.vary(
    "power of log N that collapses H_d",
    lambda window: scaling.fit_collapse(deep, "eps_d", "H_d_exact", np.log, window=window)[:2],
    window=[(0.8, 0.98), (0.6, 0.95), (0.3, 0.95)],
)

# %% [markdown]
# ### Word frequencies and correlations
#
# Two more signs of structure: how unequal the words are, and how much one word tells us about
# another further on. A finite text shows some mutual information by chance, so we subtract that
# of the same words, shuffled. `exact.mutual_information` needs no text: two words have one lowest
# node above them, and a recursion over lengths gives the law of the words at each place below it.

# %%
distances = np.array([1, 2, 3, 5, 8, 13, 21, 34, 55, 100])


def long_text(eps_d, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    return rlm.sample(grammar, 10 * n_sentences, max_length=max_length, rng=rng)


def ranks(eps_d, rng):
    seen = rlm.rank_frequency(long_text(eps_d, rng))
    return pd.DataFrame({"rank": range(1, T + 1), "frequency": np.pad(seen, (0, T - len(seen)))})


def correlations(eps_d, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, 10 * n_sentences, max_length=max_length, rng=rng)
    mixed = rlm.shuffle(text, rng=rng)
    excess = [rlm.mutual_information(text, d) - rlm.mutual_information(mixed, d) for d in distances]
    true = [exact.mutual_information(grammar, d) for d in distances]
    return pd.DataFrame({"distance": distances, "counted": excess, "exact": true})


# %%
(a, b, c), grid = plot.panels(3, figsize=(12, 3.4)), {"eps_d": [0.001, 0.01, 0.1, 1]}
plot.curves(sweep(ranks, grid), "rank", "frequency", "eps_d", ax=a, yscale="log")
shared = sweep(correlations, grid)
results.table("exact_information", scaling.average(shared, ["eps_d", "distance"]))
look = {"yscale": "log", "ylabel": "mutual information (nats)"}
plot.curves(
    shared, "distance", "counted", "eps_d", line="exact", ax=b, ylim=(1e-5, 1), title="mean", **look
)
typical = scaling.bootstrap(shared, ["eps_d", "distance"], ["exact"], np.median)
plot.curves(
    typical, "distance", "exact", "eps_d", ax=c, legend=False, title="median, exact", **look
)
plot.theory(distances, 1e-4 * distances**-3.0, ax=c)
results.figure("ranks_and_correlations")


# %%
def decay(near, far):
    """Each grammar's power between two distances. We keep the median, and its error."""
    information = shared.pivot_table("exact", ["eps_d", "grammar"], "distance")
    power = np.log(information[near] / information[far]) / np.log(far / near)
    found = scaling.bootstrap(power.rename("power").reset_index(), ["eps_d"], ["power"], np.median)
    return found.set_index("eps_d")


powers = {f"{near} to {far}": decay(near, far) for near, far in [(3, 8), (13, 34), (34, 100)]}
powers = pd.concat(powers, names=["distances"]).swaplevel()
results.finding(
    "power of the distance at which information decays", powers.power, powers.power_error
)

# %% [markdown]
# The rank–frequency curve (a) is uneven at every $\tilde\epsilon_d$, because the lexicon is cold.
# It is the correlations that respond to the deep grammar. In the two warmer ensembles, counting
# (markers in b) sinks into its noise by distance 3. In the colder ones a few grammars keep far more
# information than the rest, and rule the mean. So (c) shows the median of the exact values.
#
# That decays roughly as a power, near the dashed $d^{-3}$, but not as a pure one: the exponent
# falls from about 4 to 2.7 as the distance grows. It is the same in hot and cold grammars, so we read
# it as a property of the trees: two words $d$ apart are near relatives with a chance that falls about as
# $d^{-3/2}$, and information goes as the square of a correlation. Cooling changes the height of the
# curve, by orders of magnitude.
#
# ## The phase diagram
#
# The paper sketches its Fig. 2 from Eq. 11. We measure it, with the smallest $N$, and add the
# quantity that a listener would notice: the information shared by neighbouring words.


# %%
def ensemble_at(x_d, x_s, N=sizes[0]):
    return rlm.Ensemble(N, T, x_d / np.log(N), x_s / np.log(T))


def phase(x_d, x_s, rng, N=sizes[0]):
    grammar = ensemble_at(x_d, x_s, N).draw(rng)
    text = rlm.sample(grammar, 2 * n_sentences, max_length=max_length, rng=rng)
    return {
        "H_d": exact.rule_entropy(grammar, max_length) / np.log(grammar.N),
        "H_s|d": exact.word_given_tag_entropy(grammar, max_length) / np.log(T),
        "information": rlm.mutual_information(text)
        - rlm.mutual_information(rlm.shuffle(text, rng=rng)),
    }


# %%
axis = np.geomspace(0.003, 30, n_cells)
runs = sweep(phase, {"x_d": axis, "x_s": axis}, n_grammars=max(n_grammars // 2, 2))
diagram = scaling.average(runs, ["x_d", "x_s"])
results.table("fig2", diagram)

# %%
paths = {
    r"$\gamma_1$": [(20, eps_s * np.log(T)), (0.005, eps_s * np.log(T))],
    r"$\gamma_2$": [(eps * np.log(sizes[0]), eps * np.log(T)) for eps in [5, 0.002]],
    r"$\gamma_3$": [(0.03 * np.log(sizes[0]), 20), (0.03 * np.log(sizes[0]), 0.005)],
}
arrow = {"arrowstyle": "->", "color": "C1", "linewidth": 1.5}
plate = {"facecolor": "white", "edgecolor": "C1", "pad": 2}

# %%
labels = {
    "H_d": r"$H_d / \log N$",
    "H_s|d": r"$H_{s|d} / \log T$",
    "information": "shared by neighbours (nats)",
}
for ax, (z, label) in zip(plot.panels(3, figsize=(12, 3.4)), labels.items()):
    dark_when_cold = "Blues" if z == "information" else "Blues_r"
    plot.heatmap(diagram, "x_d", "x_s", z, label, ax=ax, cmap=dark_when_cold)
    ax.plot([axis[0], 1, 1], [1, 1, axis[0]], "k--")
    for name, (start, end) in paths.items():
        ax.annotate(name, end, start, arrowprops=arrow, ha="center", va="center", bbox=plate)
results.figure("fig2")

# %% [markdown]
# **Fig. 2.** Each entropy answers to its own temperature (a, b). Neighbouring words share
# information only when both are low (c), and well inside the dashed corner that the paper calls
# grammatical. The arrows are its three ways in: $\gamma_1$ cools the syntax, $\gamma_3$ the
# lexicon, and $\gamma_2$ both. Here is a sentence from each of the four regimes, with the symbol
# above each word.

# %%
regimes = {
    "noise": (30, 30),
    "tags without syntax": (30, 0.003),
    "syntax without tags": (0.003, 30),
    "both": (0.003, 0.003),
}
for name, point in regimes.items():
    text = rlm.sample(ensemble_at(*point).draw(seed), 500, max_length=18, rng=seed)
    longest = slice(*text.offsets[text.lengths.argmax() :][:2])
    print(f"{name}\n  tags ", *(f"{'S' + str(a):>3}" for a in text.tags[longest]))
    print("  words", *(f"{text.vocabulary[B]:>3}" for B in text.words[longest]))

# %% [markdown]
# Figure 2 has one $N$. For others, we compare the two dashed edges, at their cold ends, with
# the coldest point between them.

# %%
runs = sweep(phase, {"N": sizes[:3], "x_d": [axis[0], 1], "x_s": [axis[0], 1]})


def edge_over_corner(rows):
    shared = rows.pivot_table("information", "N", ["x_d", "x_s"])
    return np.maximum(shared[1, axis[0]], shared[axis[0], 1]) / shared[axis[0], axis[0]]


name = "information on the corner's edge, over that deep inside"
results.finding(name, *scaling.jackknife(runs, edge_over_corner))

# %% [markdown]
# ## How much does normalising change?
#
# At a fixed length we can sample both versions of one grammar. Normalising divides the weight of
# a derivation by one row sum for each node, so the literal ensemble favours the symbols whose
# rows happen to be heavy. We measure the Kullback–Leibler divergence of the two, and the entropy
# of the words in each.


# %%
def both_versions(N, eps, rng, length=10):
    raw = rlm.Ensemble(N, T, eps, eps).draw(rng)
    normalised = rlm.Grammar(raw.M, raw.O, raw.p)
    text, ours = (
        rlm.literal.sample(g, n_sentences // 2, length, rng=rng) for g in [raw, normalised]
    )
    row_sums = (
        logsumexp(raw.log_M, axis=(1, 2))[text.rules[:, 0]].sum()
        + logsumexp(raw.log_O, axis=1)[text.tags].sum()
    )
    log_Z, our_log_Z = (rlm.literal.log_partition(g, length) for g in [raw, normalised])
    return {
        "divergence": (row_sums / len(text) - log_Z + our_log_Z) / length,
        "literal": rlm.surface_entropy(text) / np.log(T),
        "normalised": rlm.surface_entropy(ours) / np.log(T),
    }


# %%
runs = sweep(
    both_versions, {"N": sizes[:2], "eps": temperatures[::2]}, n_grammars=max(n_grammars // 4, 2)
)
results.table("literal_ensemble", scaling.average(runs, ["N", "eps"]))

# %%
left, right = plot.panels(2)
show = partial(plot.curves, runs, "eps", by="N", xlabel=r"$\tilde\epsilon_d = \tilde\epsilon_s$")
show("divergence", ax=left, ylabel="divergence (nats a word)", yscale="log")
show("normalised", control="literal", ax=right, ylabel=r"$H_s / \log T$")
results.figure("literal_ensemble")

# %% [markdown]
# The two agree while the grammar is hot. Below the transition the literal ensemble (open markers)
# freezes harder, as a few heavy symbols take over the whole tree. The onset hardly depends on the
# choice, but values on the cold side do.
#
# ## Block entropies without bias
#
# Counting blocks of $k$ words needs far more than $T^k$ words of text, so the $H_s(3)$ above partly
# shows the size of our sample. But we can compute the probability of any one block exactly.
# `block_entropy` averages minus its logarithm over sampled blocks, which has no bias.


# %%
def blocks(eps_d, rng, ks=(1, 2, 3, 4, 6, 10)):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    counted = [rlm.surface_entropy(text, k) for k in ks]
    true = [rlm.block_entropy(grammar, k, n_blocks=200, rng=rng)[0] for k in ks]
    return pd.DataFrame({"counted": counted, "exact": true}, pd.Index(ks, name="k")) / np.log(T)


table = scaling.average(sweep(blocks, {"eps_d": [0.001, 0.03, 10]}), ["eps_d", "k"])
results.table("exact_blocks", table)
plot.curves(
    table, "k", "exact", "eps_d", control="counted", xscale="linear", ylabel=r"$H_s(k) / \log T$"
)
results.figure("exact_blocks")

# %% [markdown]
# Block entropies against their length. Filled markers are unbiased,
# and open ones are counted. With hot deep rules the true $H_s(k)$ is
# flat: the whole fall of the counted one is lack of text. With cold ones it does fall, and levels off
# within a few words. So the counts cannot show the transition beyond $k$ = 2 or 3.
#
# ## The true entropy of a sentence
#
# $H_s(k)$ sees only $k$ words at a time. But we can also
# compute the probability of any whole sentence, by the method of [2_learning](2_learning.ipynb).
# The mean of $-\log \mathbb{P}(\text{sentence} \mid \ell)$ per word is then the entropy itself,
# with no bias from counting. We use sentences of 4 to 30 words, and score them again with their
# words shuffled.


# %%
def true_entropy(eps_d, rng):
    grammar = rlm.Ensemble(sizes[0], T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, 20 * n_sentences, max_length=30, rng=rng)
    text = text.select(text.lengths >= 4)
    few = text.select(slice(n_sentences // 8))
    of_lengths = np.log(exact.length_probabilities(grammar, 30)[few.lengths]).sum()
    scored = {"true": few, "shuffled": rlm.shuffle(few, within_sentences=True, rng=rng)}
    return {
        **{
            name: (of_lengths - rlm.log_probability(grammar, t).sum()) / len(t.words)
            for name, t in scored.items()
        },
        **{f"H_s({k})": rlm.surface_entropy(text, k) for k in [1, 2, 3]},
    }


runs = sweep(true_entropy, {"eps_d": temperatures[::2]}, n_grammars=max(n_grammars // 3, 2))
results.table("true_entropy", scaling.average(runs, "eps_d"))

# %%
names = {f"H_s({k})": f"blocks of {k}" for k in [1, 2, 3]}
long = (
    runs.drop(columns="grammar")
    .rename(columns=names)
    .melt("eps_d", var_name="estimate", value_name="nats a word")
)
plot.curves(long, "eps_d", "nats a word", "estimate", ax=plt.subplots(figsize=(6, 3.6))[1])
results.figure("true_entropy")

# %% [markdown]
# In a cold grammar the block entropies come down towards the true one only slowly with $k$. In a
# hot one there is no order to find, and $H_s(3)$ dips below the truth for lack of text. Shuffled
# sentences cost more and more as the grammar cools. (Their curve is a cross-entropy: the surprise
# of a listener who expects grammatical speech.) This gap is due to word order alone, and it is
# what the graph measures of [4_human_data](4_human_data.ipynb) will turn out to miss.
#
# ## What agrees with the paper
#
# Equations 5 and 7 hold, Eq. 11 holds on the hot side, and the phase diagram has the sketched
# shape. Equation 2 can be read with normalised weights or with raw ones at a limited length. The
# two agree on the onset, and differ below it.
#
# ## Things to try
#
# - Set `n_sentences = 2000`. Which markers move towards their lines?
# - Fit the power of $\log N$ that collapses `H_d(2)`, with
#   `scaling.fit_collapse(deep, "eps_d", "H_d(2)", np.log)`, and then `Q_2_exact`. Is it still 1?
# - Set `eps_s = 10`. Which panels of the $\gamma_1$ figure still show a transition?
