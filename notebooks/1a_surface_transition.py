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
#     part: paper
# ---

# %% [markdown]
# # Is it enough to cool the lexicon?
#
# *Section I A, Eqs. 11–13 and Fig. 3 of the paper.*
#
# **Yes.** Suppose that a child already has the [syntax](manual/glossary.md#syntax), and has only to learn which words belong to
# which category. Making those choices more definite is called *cooling the [lexicon](manual/glossary.md#lexicon)*. As it cools,
# the [entropy](manual/glossary.md#entropy) (uncertainty) of her words stays at its maximum for a long while, and then falls by a
# third to two thirds. This fall is the model's *[transition](manual/glossary.md#transition)*. It begins about where the paper
# predicts, and needs no change in the syntax.

# %%
import numpy as np
from scipy.special import entr

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words; quick: 100
eps_d = 0.03  # deep temperature, which stays fixed
n_temperatures = 21  # quick: 8
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 50
max_length = 1000  # longer sentences are drawn again
seed = 2
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("1a_surface_transition", globals())
plot.use_style()

# %% [markdown]
# ## What we measure
#
# A random grammar has [$N$](manual/glossary.md#number-of-symbols) [hidden symbols](manual/glossary.md#hidden-symbol) (categories) and [$T$](manual/glossary.md#number-of-words) words. Its [*deep* rules](manual/glossary.md#deep-rule) build a tree
# of symbols. The symbol at each tip of the tree, called a *[tag](manual/glossary.md#tag)*, then picks a word: tag $a$ picks
# word $B$ with the chance [$O_{aB}$](manual/glossary.md#surface-weights). This table of chances is the *lexicon*. Its entries are random,
# and the *[surface temperature](manual/glossary.md#eps_s)* $\tilde\epsilon_s$ sets how even they are. When it is high every tag
# uses all words alike, and when it is low each has a few favourites. The subscripts $s$ and [$d$](manual/glossary.md#d)
# stand for surface and deep. We keep the deep rules [cold](manual/glossary.md#hot-and-cold), at a tenth or less of the [temperature](manual/glossary.md#temperature)
# where they begin to order, and lower $\tilde\epsilon_s$, which the paper calls path [$\gamma_3$](manual/glossary.md#gamma).
#
# The **[word entropy](manual/glossary.md#word-entropy)** $H_s$ is the uncertainty of a single word, in [nats](manual/glossary.md#nat). It is $\log T$ if all words
# are equally common. The **[order parameter](manual/glossary.md#order-parameter)** $P_2$ measures how far the lexicon is from even. If
# [$\pi_a$](manual/glossary.md#pi) is the frequency of tag $a$, then one rule departs from an even share by
#
# $$ P_{aB} = \pi_a \left( T O_{aB} - 1 \right). \tag{12} $$
#
# These departures sum to zero, so we square them before we add them up and
# average over grammars (the bar):
#
# $$ P_2 = \sum_{aB} \overline{P_{aB}^2}. \tag{13} $$
#
# Here is the entropy for one grammar, first exactly and then by counting the words of a sample.

# %%
grammar = rlm.Ensemble(N=sizes[0], T=T, eps_d=eps_d, eps_s=0.5).draw(rng=seed)
pi = exact.tag_distribution(grammar, max_length)
text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=seed)
print(f"The exact word entropy is {entr(pi @ grammar.O).sum():.2f} nats.")
print(f"Counting {len(text.words):,} words gives {rlm.surface_entropy(text):.2f}.")

# %% [markdown]
# Counting gives too little, because a short text misses many of the rarer words. The paper counts, so
# we do too, but we keep the [exact value](manual/glossary.md#counted-and-exact-values) beside each counted one.
#
# ## The transition
#
# The function below measures one grammar. Besides $H_s$ and $P_2$, it takes the [entropy of a word
# given its tag](manual/glossary.md#entropy-of-a-word-given-its-tag) ($H_{s|d}$) and of a tag given its word ([$H_{d|s}$](manual/glossary.md#entropy-of-a-tag-given-its-word)), and the entropy [$H_d$](manual/glossary.md#deep-entropy) and order
# parameter $Q_2$ of the deep rules, which say how even those are.


# %%
def measure(N, eps_s, rng):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "H_s": rlm.surface_entropy(text) / np.log(T),
        "H_s_exact": exact.surface_entropy(grammar, max_length=max_length) / np.log(T),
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
runs = results.sweep(measure, {"N": sizes, "eps_s": temperatures})
results.table("fig3", scaling.average(runs, ["N", "eps_s"]).assign(T=T))

# The audit needs these for each grammar.
audited = ["N", "eps_s", "grammar", "H_s|d_exact", "H_d|s_exact", "H_d", "Q_2"]
results.table("fig3_grammars", runs[audited])

# %%
table = results.load("fig3")

a, b = plot.panels(2, figsize=(9, 3.5))
plot.curves(table, "eps_s", "H_s", "N", line="H_s_exact", ax=a)
plot.curves(table, "eps_s", "P_2", "N", line="P_2_exact", ax=b, yscale="log", legend=False)
a.set_ylabel(r"word entropy $H_s / \log T$")
b.set_ylabel("order parameter $P_2$")
for ax in [a, b]:
    ax.axvline(1 / np.log(table["T"].max()), color="gray", linestyle=":")
results.figure("fig3")

# %% [markdown]
# **Fig. 3. Cooling the lexicon lowers the word entropy (a) and raises the order parameter (b).**
# Read each panel from right to left. The dotted line is $\tilde\epsilon_s = 1/\log T$, where the
# paper expects the fall to begin. Markers are counted in 200 sentences, as in the paper, and lines
# are exact. They part, most of all on the hot side, because the sample is small: it misses rare
# words, which lowers the entropy, and its counts are uneven by chance, which puts a floor under
# $P_2$.
#
# How large are these changes? We compare the counted values at the two ends of the range.
# `scaling.jackknife` gives the [standard error](manual/glossary.md#standard-error) of any such number, by leaving out some grammars at a
# time.


# %%
def cold_over_hot(rows, name):
    means = rows.groupby(["eps_s", "N"])[name].mean()
    return means[temperatures.min()] / means[temperatures.max()]


# %%
fall = scaling.jackknife(runs, lambda rows: 1 - cold_over_hot(rows, "H_s"))
caption = f"The share of the word entropy that is lost, from {n_grammars} grammars at each end:"
results.finding("share of H_s lost by cooling the lexicon", *fall, say=caption)

# %%
rise = scaling.jackknife(runs, lambda rows: np.log10(cold_over_hot(rows, "P_2")))
caption = "The rise of the counted order parameter above its floor, in factors of ten:"
results.finding("decades by which the sampled P_2 rises", *rise, say=caption)

# %% [markdown]
# The fall is smaller with more symbols. Each tag has its own favourite words, and a text mixes all
# the tags, so with more tags more words stay in use.
#
# ## What the theory predicts
#
# The paper's theory is about the entropy of a word *given its tag*, which that mixing does not
# affect:
#
# $$ H_{s|d} = \log T - \frac{1}{4\tilde\epsilon_s}. \tag{11} $$

# %%
table = results.load("fig3")

a, b = plot.panels(2, figsize=(9, 3.5))
plot.curves(table, "eps_s", "H_s|d_exact", "N", ax=a, ylabel=r"word given tag, $H_{s|d} / \log T$")
plot.curves(table, "eps_s", "H_d|s_exact", "N", ax=b, ylabel=r"tag given word, $H_{d|s} / \log N$")
eps = np.geomspace(0.02, 100, 100)
plot.theory(eps, 1 - 1 / (4 * eps * np.log(table["T"].max())), ax=a)
results.figure("hidden_symbols")

# %% [markdown]
# **Words and tags come to predict each other.** These values are exact. The entropy of a word given
# its tag (a) is the same for every $N$, and follows Eq. 11, the dashed line, on the hot side. At
# $1/\log T$ the formula has lost a quarter of the entropy, which is why the paper puts the
# transition there. It must fail further down, since an entropy cannot be negative. The entropy of a
# tag given its word (b) falls to nearly zero: in a cold lexicon, hearing a word tells you its
# category.
#
# The words are chosen after the tree is complete, so cooling the lexicon cannot change the deep
# rules. The paper says that $H_d$ and $Q_2$ stay flat, and [they
# do](audits/8a_audit_model.ipynb#What-stays-and-what-vanishes), to about 1% in a decade of temperature.
#
# ## Limits
#
# - **Where the fall "begins" is a matter of definition.** Whether we ask for a loss of 2%, 5% or 10%,
#   it begins within about a factor of three of $1/\log T$. It comes later for larger $N$, and at
#   $N = 80$ it is at the edge of that range. We chose the factor of three after seeing the curves.
# - **The transition does not show that the text has syntax.** $H_s$ sees only how often each word
#   occurs, and would be the same if the words were [shuffled](manual/glossary.md#shuffled-words).
# - **One formula in the paper has a slip of print.** For a cold lexicon, [Bayes' rule](manual/glossary.md#bayes-rule) gives
#   $H_{s|d} \approx H_s - H(\text{tag})$, where the paper prints $H_s$ on the left too.
#
# [The audit](audits/8a_audit_model.ipynb#Where-the-entropy-drops) has these [onsets](manual/glossary.md#onset), the tests of Eq. 11 and of flatness, and
# vocabularies from 30 to 10,000 words. They all agree with this page.
#
# ## Things to try
#
# - Set `n_sentences = 2000`, and watch the floor of the markers in Fig. 3b drop tenfold.
# - Set `eps_d = 10`, so that the syntax is hot. Does the transition of Fig. 3 need a cold syntax at
#   all?
# - In `measure`, change the first entry to `rlm.surface_entropy(text, k=2) / np.log(T)`, which
#   counts pairs of words. Why do the markers of Fig. 3a now stay far below 1, even for noise?
