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
#     effort: 45
#     part: paper
# ---

# %% [markdown]
# # Where does noise turn into structure?
#
# *Section I, Eqs. 1–11 and Fig. 2 of the paper, Lalegani & De Giuli's "Robustness of the Random
# Language Model".*
#
# **A random grammar has two [temperatures](manual/glossary.md#temperature), and its text has structure only when both are low.** One
# belongs to the rules that build a sentence's tree, and the other to the rules that choose its
# words. Lowering either makes its rules uneven, and this smooth change is called its *[transition](manual/glossary.md#transition)*.
# It begins where the temperature, times the logarithm of the number of symbols or of words, falls
# below about 1, as the paper predicts. We first map the two transitions, then follow one of them
# closely, and last go through the paper's equations.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 27  # words
eps_s = 0.01  # surface temperature while we cool the deep rules
n_temperatures = 21  # quick: 6
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 100
max_length = 1000  # longer sentences are drawn again
n_cells = 13  # along each side of the phase diagram; quick: 4
seed = 1
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("1_model", globals())
plot.use_style()

# %% [markdown]
# ## The model
#
# A grammar has [$T$](manual/glossary.md#number-of-words) words and [$N$](manual/glossary.md#number-of-symbols) *[hidden symbols](manual/glossary.md#hidden-symbol)*, which play the part of categories such as "noun
# phrase". A [*deep* rule](manual/glossary.md#deep-rule) $a \to b\,c$ replaces symbol $a$ by two symbols, and has the weight
# [$M_{abc}$](manual/glossary.md#deep-weights). A [*surface* rule](manual/glossary.md#surface-rule) $a \to B$ replaces it by the word $B$, and has the weight [$O_{aB}$](manual/glossary.md#surface-weights). The
# deep rules are the [syntax](manual/glossary.md#syntax), and the surface rules are the [lexicon](manual/glossary.md#lexicon). A sentence grows from one [start
# symbol](manual/glossary.md#start-symbol): each symbol becomes a word with chance [$p = 0.51$](manual/glossary.md#p), and otherwise splits in two. The symbol
# just above a word is that word's *[tag](manual/glossary.md#tag)*.
#
# The logarithms of the weights are independent normal random numbers. Their variance is
# $1/(2\tilde\epsilon_d)$ for the deep rules and $1/(2\tilde\epsilon_s)$ for the surface rules. So a
# high *[deep temperature](manual/glossary.md#eps_d)* $\tilde\epsilon_d$ or *[surface temperature](manual/glossary.md#eps_s)* $\tilde\epsilon_s$ makes the
# weights even, and a low one makes them uneven. We often use the scaled temperatures
# [$x_d = \tilde\epsilon_d \log N$](manual/glossary.md#x_d) and [$x_s = \tilde\epsilon_s \log T$](manual/glossary.md#x_s).
#
# ## The phase diagram
#
# We measure three things at each pair of temperatures. All are [entropies](manual/glossary.md#entropy), which measure uncertainty
# in *[nats](manual/glossary.md#nat)*: a choice among [$K$](manual/glossary.md#k) equally likely things has the entropy $\log K$.
#
# - The **[deep entropy](manual/glossary.md#deep-entropy)** $H_d$ is the uncertainty of a symbol's two children, per child. It is at
#   most $\log N$.
# - The **[entropy of a word given its tag](manual/glossary.md#entropy-of-a-word-given-its-tag)**, $H_{s|d}$, is at most $\log T$.
# - The **[mutual information](manual/glossary.md#mutual-information) of neighbouring words** is how much one word tells about the next. Only
#   this one can be measured from the words alone. A finite text shows a little by chance, so we
#   subtract that of the same words [shuffled](manual/glossary.md#shuffled-words).


# %%
def phase(x_d, x_s, rng):
    N = sizes[0]
    grammar = rlm.Ensemble.at(N, T, x_d, x_s).draw(rng)
    text = rlm.sample(grammar, 2 * n_sentences, max_length=max_length, rng=rng)
    by_chance = rlm.mutual_information(rlm.shuffle(text, rng=rng))
    return {
        "H_d": exact.rule_entropy(grammar, max_length) / np.log(N),
        "H_s|d": exact.word_given_tag_entropy(grammar, max_length) / np.log(T),
        "information": rlm.mutual_information(text) - by_chance,
    }


# %% [markdown]
# `results.sweep` calls this function for many random grammars at each point of a grid, and returns a
# table with one row for each call.

# %%
axis = np.geomspace(0.003, 30, n_cells)
runs = results.sweep(phase, {"x_d": axis, "x_s": axis}, n_grammars=max(n_grammars // 2, 2))
diagram = scaling.average(runs, ["x_d", "x_s"])
results.table("fig2", diagram.assign(N=sizes[0], T=T))

# %% [markdown]
# Each figure of measurements in this book is drawn by one cell from one saved table. To adapt a
# figure, copy its cell and the three code cells at the top of the page.

# %%
table = results.load("fig2")

a, b, c = plot.panels(3, figsize=(12, 3.4))
plot.heatmap(table, "x_d", "x_s", "H_d", r"deep entropy $H_d / \log N$", ax=a)
plot.heatmap(table, "x_d", "x_s", "H_s|d", r"word given tag, $H_{s|d} / \log T$", ax=b)
plot.heatmap(table, "x_d", "x_s", "information", "shared by neighbours (nats)", ax=c, cmap="Blues")
c.plot([table.x_d.min(), 1, 1], [1, 1, table.x_s.min()], "k--")

log_N, log_T = np.log(table.N.max()), np.log(table["T"].max())
paths = {
    r"$\gamma_1$": [(20, eps_s * log_T), (0.005, eps_s * log_T)],
    r"$\gamma_2$": [(5 * log_N, 5 * log_T), (0.002 * log_N, 0.002 * log_T)],
    r"$\gamma_3$": [(0.03 * log_N, 20), (0.03 * log_N, 0.005)],
}
arrow = {"arrowstyle": "->", "color": "C1"}
plate = {"facecolor": "white", "edgecolor": "C1", "pad": 2}
for name, (start, end) in paths.items():
    c.annotate(name, end, start, arrowprops=arrow, ha="center", va="center", bbox=plate)
results.figure("fig2")

# %% [markdown]
# **Fig. 2. Structure needs both temperatures to be low.** Darker means more ordered, and the grammars
# have 10 hidden symbols. The deep entropy (a) depends only on the deep temperature, and the entropy
# of a word given its tag (b) only on the surface temperature. Neighbouring words share information
# (c) only well inside the dashed corner, which the paper calls grammatical.
#
# The arrows in (c) are the paper's three *[paths](manual/glossary.md#gamma)* into that corner, three ways in which a child might
# learn. On $\gamma_1$ the lexicon is [cold](manual/glossary.md#hot-and-cold) from the start and the syntax cools. On $\gamma_2$ both
# cool together. On $\gamma_3$ the syntax is cold from the start and the lexicon cools.
#
# Why are both needed? With a hot lexicon, any tag can give any word, so the words hide whatever
# order the tree has. With hot syntax, each word reveals its tag, but the tags come in any order.
#
# ## Cooling the syntax
#
# Path $\gamma_1$ is where the transition was first found. The paper's theory predicts
#
# $$ H_d = \log N - \frac{1}{8\tilde\epsilon_d}, \tag{11} $$
#
# so that $H_d / \log N = 1 - 1/(8 x_d)$, whatever $N$ is. We test this at four sizes. We also
# measure the *[order parameter](manual/glossary.md#order-parameter)* $Q_2$, which is zero for perfectly even rules. If a share [$\pi_a$](manual/glossary.md#pi) of
# all splits start from symbol $a$, it is the sum of $\pi_a^2 (N^2 M_{abc} - 1)^2$ over the deep
# rules.
#
# Each measure is taken in two ways: counted in a sample of sentences, and computed exactly from the
# grammar. The table that we save also has the entropies of $k$ symbols or words in a row, which
# [the audit](audits/8a_audit_model.ipynb#Entropies-of-blocks) examines.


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
deep = scaling.average(results.sweep(gamma_1, {"N": sizes, "eps_d": temperatures}), ["N", "eps_d"])
deep["x_d"] = deep.eps_d * np.log(deep.N)
results.table("gamma1", deep)

# %%
table = results.load("gamma1")

a, b = plot.panels(2, figsize=(9, 3.4))
plot.curves(table, "x_d", "H_d_exact", "N", ax=a)
plot.curves(table, "x_d", "Q_2_exact", "N", ax=b, legend=False)
a.set_ylabel(r"deep entropy $H_d / \log N$")
b.set_ylabel("order parameter $Q_2 / N^3$")
x = np.geomspace(0.1, 50)
plot.theory(x, 1 - 1 / (8 * x), ax=a)
results.figure("gamma1")

# %% [markdown]
# **The deep rules order at nearly the same scaled temperature for every size.** These are the [exact
# values](manual/glossary.md#counted-and-exact-values), averaged over grammars. Error bars, here and throughout the book, are [standard errors](manual/glossary.md#standard-error) over
# grammars. The entropy (a) follows Eq. 11, the dashed line, on the hot side. It leaves that line
# before the formula turns negative at $x_d = 1/8$. The order parameter (b) does most of its rising
# further down, where a few rules have taken over.


# %%
def quarter_lost(N):
    return scaling.crossing(deep[deep.N == N], "x_d", "H_d_exact", 0.75)


caption = "The x_d at which a quarter of the deep entropy is lost. Eq. 11 predicts 0.5."
results.vary("x_d where H_d has lost a quarter", quarter_lost, N=sizes, say=caption)

# %% [markdown]
# ## The paper's equations
#
# ### The probability of a derivation
#
# A *[derivation](manual/glossary.md#derivation)* is a tree with all its symbols and its [$\ell$](manual/glossary.md#sentence-length) words. Suppose that it uses the rule
# $a \to b\,c$ some number $\pi_{abc}$ of times, and $a \to B$ some number [$\rho_{aB}$](manual/glossary.md#rho) of times. Its
# weight is the product of the weights of its rules. Minus the logarithm of that product is a sum,
# which a physicist calls an [energy](manual/glossary.md#energy):
#
# $$ E = -\sum \pi_{abc} \log M_{abc} - \sum \rho_{aB} \log O_{aB}. \tag{1} $$
#
# Each of the $\ell$ words also brings a factor $p$, and each of the $\ell - 1$ splits a factor
# $q = 1 - p$. With a number [$Z$](manual/glossary.md#partition-function) that makes the probabilities sum to 1, and an exponent [$\beta$](manual/glossary.md#beta) that
# is 1 unless we say otherwise,
#
# $$ \mathbb{P}(\text{derivation}) = \frac{1}{Z}\, q^{\ell-1} p^{\ell} e^{-\beta E}. \tag{2} $$
#
# We divide each symbol's weights by their sum, which makes $Z = 1$. Let us check Eq. 2 by hand, on
# the commonest two-word derivation of a tiny grammar.

# %%
tiny = rlm.Ensemble(N=3, T=4, eps_d=0.3, eps_s=0.3).draw(rng=seed)
forest = rlm.sample(tiny, 20_000, rng=seed)
trees = pd.Series([forest.tree(i) for i in np.flatnonzero(forest.lengths == 2)]).value_counts()
tree = trees.index[0]

# %%
parent, left, right = (tiny.symbols.index(label) for label in tree.labels)
first, second = (tiny.vocabulary.index(word) for word in tree.words)
energy = -np.log(tiny.M[parent, left, right] * tiny.O[left, first] * tiny.O[right, second])
expected = len(forest) * (1 - tiny.p) * tiny.p**2 * np.exp(-energy)
print(
    f"Eq. 2 expects {expected:.0f} of this tree, with a standard deviation of {expected**0.5:.0f}."
)
print(f"We drew {trees[tree]}.")

# %% [markdown]
# ### Why the weights are lognormal
#
# The model asks only how *uneven* the weights are. It compares them with the even values $1/N^2$
# and $1/T$:
#
# $$ s_d = \frac{1}{N^3} \sum_{abc} \log^2 (N^2 M_{abc}), \tag{4} $$
#
# and likewise [$s_s$](manual/glossary.md#s_d-and-s_s) is the mean of $\log^2 (T\, O_{aB})$. It then takes the most random distribution
# of [log-weights](manual/glossary.md#log-weight) that has given averages of these two numbers:
#
# $$ \mathbb{P}_G(M, O) \propto J\, e^{-\epsilon_d s_d - \epsilon_s s_s}. \tag{3} $$
#
# The factor $J$ is the Jacobian that converts from log-weights to weights. The exponent is a sum of
# squares, so each log-weight is an independent normal number, as we said at the start. The
# temperatures with a tilde are per weight: $\tilde\epsilon_d = \epsilon_d / N^3$ and
# $\tilde\epsilon_s = \epsilon_s / (NT)$. With a bar for the average over grammars,
#
# $$ \overline{s_d} = \frac{1}{2\tilde\epsilon_d}, \qquad \overline{s_s} = \frac{1}{2\tilde\epsilon_s}. \tag{5} $$
#
# ### Why these are temperatures
#
# The paper's Eq. 6 averages a quantity $\mathcal{O}$ over derivations and grammars. Raising every
# weight to the power $\beta$ makes its logarithm $\beta$ times as wide, which is just what dividing
# $\epsilon$ by $\beta^2$ does. So
#
# $$ \overline{\mathcal{O}}(\epsilon, \beta) = \overline{\mathcal{O}}(\epsilon/\beta^2, 1). \tag{7} $$
#
# In physics $\beta$ is one over the temperature, so lowering $\epsilon$ is the same as cooling.
#
# ### Where Eq. 11 comes from
#
# The paper starts from De Giuli's calculation by the [replica method](manual/glossary.md#replica-method) (J. Phys. A 52, 504001, which we
# quote through the paper). For [$m$](manual/glossary.md#m) sentences with $\ell$ words in all, its Eqs. 8 and 10 give the
# entropy $S$ of the derivations. Each of the $\ell - m$ splits adds
# $\log N^2 - 1/(4\tilde\epsilon_d)$ to the entropy $S_\text{forest}$ of the trees' shapes, and each
# word adds $\log T - 1/(4\tilde\epsilon_s)$. By the definitions of $H_d$ and $H_{s|d}$ we also have
#
# $$ S = S_\text{forest} + 2(\ell - m) H_d + \ell H_{s|d}. \tag{9} $$
#
# Matching the two gives the $H_d$ that we tested above, and its twin for the words, which shares
# its number:
#
# $$ H_{s|d} = \log T - \frac{1}{4\tilde\epsilon_s}. \tag{11} $$
#
# There is a shorter way to see this. Take $K$ weights $e^{\sigma z}$, where each $z$ is a standard
# normal number and $\sigma^2 = 1/(2\tilde\epsilon)$. The entropy of a choice among them is the
# logarithm of their sum, less the mean of $\sigma z$ for the one chosen. If no few weights
# dominate, the sum is about $K e^{\sigma^2/2}$, and choosing by weight shifts the mean of $z$ from
# 0 to [$\sigma$](manual/glossary.md#sigma). That leaves $\log K - 1/(4\tilde\epsilon)$. A word is a choice among $K = T$, and a
# pair of children among $K = N^2$. This also shows why Eq. 11 fails on the cold side, where a few
# weights do dominate.
#
# ## Limits
#
# - **We normalise each symbol's weights.** The paper calls Eq. 2 a conventional [stochastic grammar](manual/glossary.md#context-free-grammar),
#   which is normalised, but it also limits the length of sentences, which would allow raw weights.
#   The two readings agree on where the transition begins, and raw weights order more strongly below
#   it.
# - **This page has only one size of vocabulary.** [The
#   audit](audits/8a_audit_model.ipynb#Other-vocabularies) tests the scaling with $\log T$.
# - **A sample of 200 sentences is too small for the deep rules.** It has some 3,000 splits, and
#   there are $N^3$ rules, so the counted entropy is far too low at large $N$. That is why we plot
#   exact values.
# - **Our copy of the paper puts the transition at $\epsilon_d \approx N^3 \log N$.** Its own theory
#   and our figure have $N^3 / \log N$, so we take this for a slip of print.
#
# [The audit](audits/8a_audit_model.ipynb) shows the first two points, tests Eqs. 5 and 7, and repeats the
# [phase diagram](manual/glossary.md#phase-diagram)'s corner and the scaling with $\log N$ under other choices. They all agree. We chose
# the criteria for those tests after seeing the results.
#
# ## Things to try
#
# - Add `line="H_d"` to the first `plot.curves` of the last figure, to see the counted entropy. Then
#   set `n_sentences = 2000`. How much of the gap closes?
# - Plot the entropy of single words with `plot.curves(deep, "x_d", "H_s(1)", "N")`. Could a listener
#   who only counts words notice this transition?
# - Set `sizes = [40, 80]`. Does the dark corner of Fig. 2c stay where it is?
