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
#     effort: 25
#     part: beyond
#     split_from: 5a_large_N
# ---

# %% [markdown]
# # How can we sample a grammar that is too large to store?
#
# *Beyond the paper: the method behind our large grammars.*
#
# **By making each rule only when it is needed.** A rule replaces one [hidden symbol](../manual/glossary.md#hidden-symbol) (a category) by
# two, so a random grammar with [$N$](../manual/glossary.md#number-of-symbols) symbols has $N^3$ rules. A million symbols would fill eight
# million terabytes. But a text uses very few of them. A [*lazy* grammar](../manual/glossary.md#lazy-grammar) works out a rule's weight
# from a key whenever it meets that rule, and its sentences follow exactly the same law as those of
# a stored one. The catch is that a text must be long beside $N$ before it shows much of the
# grammar.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
n_sentences = 3000  # in the longest text; quick: 400
n_grammars = 6  # at each point; quick: 3
seed = 9
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5e_lazy_grammars", globals())
plot.use_style()

# %% [markdown]
# ## A million symbols and a million words
#
# `draw_lazy` takes the place of `draw`. The [temperatures](../manual/glossary.md#temperature) `eps_d` and `eps_s` set how uneven the
# rules for symbols and for words are. These low values give each symbol a few favourites. Words are
# named by their numbers.

# %%
huge = rlm.Ensemble(N=10**6, T=10**6, eps_d=0.003, eps_s=0.003).draw_lazy(rng=seed)
text = rlm.sample(huge, 5, max_length=8, rng=seed)
print(*map(" ".join, text.sentences()), sep="\n")

# %% [markdown]
# ## How much of a grammar does a text use?
#
# We count the different rules in a growing text, at several values of the [deep temperature](../manual/glossary.md#eps_d)
# [$x = \tilde\epsilon_d \log N$](../manual/glossary.md#x_d), where $\tilde\epsilon_d$ is `eps_d`. Below $x = 1/8$ [the rules are
# frozen](5a_large_N.ipynb): a handful of each symbol's $N^2$ rules carry most of its weight.

# %%
amounts = np.geomspace(30, n_sentences, 5).astype(int)


def rules_used(N, T, x, rng, surface=False):
    eps = x / np.log(T if surface else N)
    grammar = rlm.Ensemble(N, T, *([np.inf, eps] if surface else [eps, np.inf])).draw_lazy(rng)
    texts = [rlm.sample(grammar, n, rng=rng) for n in amounts]
    rules = [rlm.distinct_rules(text, surface=surface) for text in texts]
    Y = rlm.row_coincidence(texts[-1], surface=surface)
    return pd.DataFrame({"sentences": amounts, "rules": rules, "Y": Y})


# %%
used = results.sweep(rules_used, {"N": [80, 10**6], "T": [1], "x": [1 / 256, 1 / 32, 1 / 8, 1 / 2]})
results.table("large_N_rules", scaling.average(used, ["N", "x", "sentences"]))

# %%
table = results.load("large_N_rules")
for ax, (N, rows) in zip(plot.panels(table.N.nunique(), sharey=True), table.groupby("N")):
    plot.curves(rows, "sentences", "rules", "x", ax=ax, yscale="log", title=f"{N:,} symbols")
    lengths = np.unique(rows.sentences)
    plot.theory(lengths, 16 * lengths, ax=ax)
    ax.set(ylabel="different rules used", ylim=(50, 25 * lengths.max()))
results.figure("large_N_rules")

# %% [markdown]
# **A small [cold](../manual/glossary.md#hot-and-cold) grammar finds new rules ever more slowly (a), but a huge one does not slow down
# (b).** The dashed line is about one new rule for every word, since a sentence has about 16. With a
# million symbols, this much text meets most of them only once, so it cannot show that they have
# favourites.
#
# ## How it works
#
# The [$K = N^2$](../manual/glossary.md#k) rules of one symbol form its *[row](../manual/glossary.md#row)*. Their [log-weights](../manual/glossary.md#log-weight) are independent normal
# numbers. To draw a rule with the right probability, we do not need them all.
#
# 1. **Rank the row, heaviest first.** Describe each log-weight by the chance that a normal number
#    exceeds it. These chances are uniform, and the gaps between sorted uniform numbers are
#    exponential. So the chance at rank $r$ is $G_r / G_{K+1}$, where $G_r$ is a sum of $r$
#    exponential numbers. We draw $G$ only at the ranks 1, 2, 4, 8 and so on, each with one draw
#    from a gamma distribution. That cuts the row into about $\log_2 K$ blocks.
# 2. **Fill a block on demand.** Inside a block, those chances are independent and uniform between
#    its two ends. We take each from a hash of the grammar's key, the row and the place in it. So a
#    rule has the same weight whenever we meet it.
# 3. **Draw by rejection.** We choose a block as if all its rules weighed as much as its first, pick
#    a place in it, and accept with the ratio of the true weight to the assumed one. This makes the
#    draw exact.
# 4. **Name the rule.** A permutation, keyed by the row, turns the place into a pair of symbols.
#
# ## Two checks
#
# A small lazy grammar can be written out in full. The [entropy](../manual/glossary.md#entropy) of the words that it says must then
# agree with the [exact value](../manual/glossary.md#counted-and-exact-values) for the stored copy.

# %%
small = rlm.Ensemble(N=12, T=50, eps_d=0.05, eps_s=0.05).draw_lazy(rng=seed)
counted = rlm.surface_entropy(rlm.sample(small, 20_000, rng=seed))
print(
    f"The entropy is {counted:.3f} nats in the text, and {exact.surface_entropy(small.to_stored()):.3f} exactly."
)

# %% [markdown]
# Large vocabularies need care. Counting words can never show an entropy above the logarithm of the
# length of the text. But minus the logarithm of the chance that two words agree is also an entropy
# ([Rényi's](../manual/glossary.md#renyi-entropy), of order 2), and it needs far less text. With a million equally likely words, both
# should be $\log 10^6 = 13.8$.

# %%
babble = rlm.sample(rlm.Ensemble(10, 10**6, np.inf, np.inf).draw_lazy(seed), n_sentences, rng=seed)
from_counts, from_pairs = rlm.surface_entropy(babble), -np.log(rlm.word_coincidence(babble))
print(f"Counting gives {from_counts:.1f} nats, and coincidences give {from_pairs:.1f}.")

# %% [markdown]
# ## Limits
#
# - **A lazy grammar can speak, but cannot [parse](../manual/glossary.md#parse).** Whatever sums over all rules, such as the
#   probability of a sentence, needs a stored grammar. `row_statistics` gives the entropy of a
#   single row.
# - **The checks here are only a glimpse.** The library's tests compare whole distributions of
#   sentences.
# - **Slow growth of new rules is no proof of freezing.** Warmer grammars show it too, as
#   [the audit](../audits/8g_audit_large_N.ipynb#New-rules-and-new-words) finds.
#
# ## Things to try
#
# - In the [sweep](../manual/glossary.md#sweep), replace `10**6` by `1000`. After how many sentences do the coldest grammars start
#   to run out?
# - Call `rules_used(10, 10**6, 1 / 128, np.random.default_rng(1), surface=True)`. How many of its
#   million words does a cold [lexicon](../manual/glossary.md#lexicon) ever say?
