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
#     after: 4a_children
#     effort: 140
#     part: beyond
# ---

# %% [markdown]
# # Do other children change in the same way?
#
# *Beyond the paper: the comparison with more children that its Section VII asks for.*
#
# **Only in part. Their words gain more neighbours, as longer [utterances](../manual/glossary.md#utterance) alone would give, and their
# [clustering](../manual/glossary.md#clustering) hardly changes.** The paper takes a rise in how one child's words are interconnected, at
# about 24 months, as the sign of a sudden change in his grammar. It has two measures of that, [degree](../manual/glossary.md#degree)
# and clustering. We measure 23 more children, learning English or French. Their degree rises slowly,
# but so does that of a speaker who learns no grammar. Word order seems to improve as well, but so it
# does in an adult who drops fewer and fewer small words.
#
# The [corpora](../manual/glossary.md#corpus) are Manchester, Providence and Lyon, from [CHILDES](../manual/glossary.md#childes), and their credits are in
# `data/README.md`. Unless you set `corpora`, this page plots our saved measurements. For your own
# children, use [the cohort notebook](../D_your_own_cohort.ipynb).

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import cohorts, plot

# %% tags=["parameters"]
corpora = None  # folder that holds cohort/; by default RLMLIB_CORPORA
n_corpora: int | None = None  # how many of our corpora to use, if not all; quick: 1
adult = "Mother"  # the speaker to set beside each child
word_sizes = [500, 1000]  # words in each sample; this page uses the first
n_utterances = 400  # another size of sample, for the audit
n_resamples = 20  # samples of each month; quick: 1
seed = 10
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("4b_cohort", globals())
plot.use_style()
looks = {
    "child": {"color": "C0", "marker": "o", "linewidth": 2, "zorder": 3},
    "fixed grammar": {"color": "C1", "linestyle": "--"},
    "words left out": {"color": "C2", "linestyle": ":"},
    "mother": {"color": "0.6"},
}

# %% [markdown]
# ## What we measure
#
# We link any two words that a speaker says side by side, in random samples of 500 words from each
# month.
#
# - A word's **[degree](../manual/glossary.md#degree)** is its number of linked words. **[Clustering](../manual/glossary.md#clustering)** is the chance that two of
#   those are linked to each other. These are the paper's measures.
# - **[Function words](../manual/glossary.md#function-word)** are the share of a sample's words that are among the adults' 20 commonest,
#   which needs no list for each language.
# - **[Order agreement](../manual/glossary.md#order-agreement)** is the share of adjacent pairs that stand in the order which adults prefer.
#   [Shuffled](../manual/glossary.md#shuffled-words) words score 1/2. The adults are always the *other* children's mothers.
#
# Two *[controls](../manual/glossary.md#control)* learn no grammar. The **[fixed grammar](../manual/glossary.md#fixed-grammar)** is the child in her last four months, from
# which we select whole utterances as short as those of each earlier age. **[Words left out](../manual/glossary.md#words-left-out)** is her
# mother, who drops common words until her [mean length of utterance](../manual/glossary.md#mean-length-of-utterance) (MLU) nears the child's, and
# never changes their order.

# %%
children = cohorts.of_the_book("first", corpora, adult, n_corpora)

# %%
if children:
    months = cohorts.monthly(children, word_sizes, n_utterances, n_resamples, seed).round(4)
    people = months.speaker.isin(["child", "mother"])
    results.table("cohort", months[people])
    results.table("cohort_controls", months[~people])
else:
    months = pd.concat([results.saved("cohort"), results.saved("cohort_controls")])

# %%
chosen = "size == @size and version == 'speech'"
size = f"{word_sizes[0]} words"
months = months.query(chosen).reset_index(drop=True)
peter = rlm.read_table(rlm.data_path("children_monthly.csv")).query(
    f"{chosen} and child == 'Peter'"
)
measures = ["clustering", "degree", "function words", "order agreement"]

# %% [markdown]
# ## The curves
#
# Children of one age differ widely, so we plot each measure against the child's MLU as well as her
# age.

# %%
month = ["corpus", "child", "age"]
curves = pd.concat([months, peter[peter.speaker == "child"]])
lengths = curves[curves.speaker == "child"].set_index(month).length.rename("child's MLU")
curves = curves.join(lengths, on=month)
results.table("cohort_curves", curves[[*month, "speaker", "child's MLU", *measures]])

# %%
table = results.load("cohort_curves")
shown = ["clustering", "degree", "function words", "order agreement"]
bins = {"age": (2, "child's age (months)"), "child's MLU": (0.5, "child's MLU (words)")}
his, theirs = table[table.child == "Peter"], table[table.child != "Peter"]
axes = plot.panels(2, len(shown), figsize=(8, 9.5), sharey="row")
for row, name in zip(axes.reshape(-1, 2), shown):
    for ax, (x, (width, label)) in zip(row, bins.items()):
        for speaker, own in theirs.groupby("speaker"):
            each = own.pivot_table(name, (own[x] // width + 0.5) * width, ["corpus", "child"])
            means = each.dropna(thresh=min(5, each.shape[1])).mean(axis=1)
            ax.plot(means, label=speaker, **looks[speaker])
        if len(his):
            ax.plot(his[x], his[name], "k+", label="Peter")
        ax.set(xlabel=label)
    row[0].axvspan(22, 26, color="0.92", zorder=0)
    row[0].set(ylabel=name)
ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=5)
results.figure("cohort_words")

# %% [markdown]
# **The children's mean changes gradually, and the fixed grammar follows them in degree and function
# words.** The lines are means over children, from when five of them say enough, and the grey band
# is the paper's 22 to 26 months. The crosses are [Peter](4a_children.ipynb), the paper's one child.
# Clustering (a, b) is near the mothers' from the start. Only order agreement (g, h) rises much more
# than length explains, and there the adult who leaves words out rises too. Peter's is low
# throughout, because only one other family's speech judges him.
#
# ## What survives the controls?
#
# Which children are in a mean changes with age, so we compare each child with herself: her mean
# from 24 to 32 months, less that from 16 to 24. Three children have no month of 500 words on one
# side, and most have none before 21 months. In brackets are the [95% interval](../manual/glossary.md#t-interval) and the number of
# children, who are the unit of every error.

# %%
found = cohorts.beyond_controls(cohorts.changes(months[[*months.columns[:6], *measures]]))
caption = "The children's change across 24 months, and what is left after each control:"
results.mean("change beyond the controls", found, ["measure", "change"], say=caption)

# %%
rise = cohorts.changes(peter).xs(("child", "clustering"), level=["speaker", "measure"])
rises = found.xs(("child", "clustering"), level=["change", "measure"])
for value in rise:
    print(
        f"Peter's clustering rises by {value:.3f}. In {(rises > value).sum()} of {len(rises)} children it rises more."
    )

# %% [markdown]
# **Degree clearly rises, and length explains it. Clustering has next to no rise to explain:** its
# interval in the first column reaches down to zero. Once length is allowed for, in the middle column,
# the intervals of both include zero, and so does that of function words. For function words the interval is too wide to say
# more. Order agreement survives that control, but leaving words out reproduces two thirds of its
# rise. When a word is dropped, its two neighbours form a pair that adults never say, and such a
# pair scores 1/2. The third that remains is barely clear of zero, and we have not applied both
# controls at once.
#
# ## A measure that the field already uses
#
# Does a child use *a* and *the* with the same nouns, as a rule would let her, or each with its own?
# The **[overlap](../manual/glossary.md#overlap)** is the share of nouns that she uses with both. Rare nouns have no chance to, so
# Yang ("Who's afraid of George Kingsley Zipf?", 2010, of which we read only the abstract) compares
# it with what a free choice of [determiner](../manual/glossary.md#determiner) would give. Our version takes the word after the
# determiner for the noun, though it may be an adjective. If one comes $n$ times, and a share $p$ of
# the determiners are *a*, it has both with the chance $1 - p^n - (1 - p)^n$. We use 100 determiners
# at a time, and in French only the masculine *un* and *le*.


# %%
def overlap(text, pair, rng, n_uses=100):
    """The observed overlap over the expected one."""
    first, second = text.pairs()
    one, other = (text.vocabulary.index(word) if word in text.vocabulary else -1 for word in pair)
    uses = np.flatnonzero(np.isin(first, [one, other]))
    if len(uses) < n_uses:
        return np.nan
    uses = rng.choice(uses, n_uses, replace=False)
    n, k = np.bincount(second[uses]), np.bincount(second[uses], first[uses] == one)
    p, n, k = k.sum() / n_uses, n[n > 0], k[n > 0]
    return np.sum((k > 0) & (k < n)) / max(np.sum(1 - p**n - (1 - p) ** n), 1e-9)


# %%
def overlaps(child):
    pair, rng = (
        ["un", "le"] if child.corpus == "Lyon" else ["a", "the"],
        np.random.default_rng(seed),
    )
    for age, speaker, text in cohorts.speakers(child, 8, rng):
        if age in [20, 28]:
            labels = {"corpus": child.corpus, "child": child.name, "speaker": speaker}
            ratio = np.mean([overlap(text, pair, rng) for _ in range(n_resamples)])
            yield labels | {"months": f"{age - 4:.0f} to {age + 4:.0f}", "ratio": ratio}


# %%
if children:
    ratios = pd.DataFrame(row for child in children for row in overlaps(child)).round(4)
    results.table("cohort_overlap", ratios)
else:
    ratios = results.saved("cohort_overlap")
ratios = ratios.set_index(["speaker", "months"]).ratio.loc[list(looks)]
caption = "The overlap of determiners, over what a free choice would give:"
results.mean(
    "overlap of determiners over its expectation", ratios, ["speaker", "months"], say=caption
)

# %% [markdown]
# **We cannot tell the children from their mothers before 24 months.** Both have about half the overlap
# of a free choice, since many nouns go with one determiner for reasons of meaning. But only half of the
# children use enough determiners to be measured early, and their interval allows a fifth more or less.
#
# Later they score above their mothers, but the controls warn against reading much into that. The fixed
# grammar is the child's own late speech, and yet scores lower than she does. It draws from only four
# months, and repeats utterances when it runs short, so the ratio also depends on how varied a sample is. The adult
# who leaves out words scores like the mother later on. Early on she hardly ever keeps enough determiners.
#
# ## Limits
#
# - **A control shows what is enough, and not what happened.** Utterances may lengthen because the
#   grammar changes. These measures cannot tell, so [the next chapter](4c_first_combinations.ipynb)
#   uses one that holds length fixed.
# - **We looked for a sudden jump in each child's curve, and that decided nothing.** The recordings
#   are noisy enough to hide most jumps in clustering, and the test misses Peter's.
# - **Fitting the model's [temperatures](../manual/glossary.md#temperature) to each child decided nothing either.** The model fits only
#   about half of the earliest texts.
# - **The controls match changes, and not levels.** Young children cluster more than either control,
#   and have far more function words than the adult who drops them.
# - **None of this was blind.** We added the controls and the overlap after seeing the rises.
#
# The audits have [the jumps, and other sizes and windows](../audits/8k_audit_cohort.ipynb), and [the
# placing](../audits/8l_audit_placement.ipynb).
#
# ## Things to try
#
# - Pass `reach=2` to `cohorts.changes`, for the paper's own four months. Which rises are still
#   clear?
# - Plot one corpus alone: in the figure's cell, put `table = table[table.corpus == "Lyon"]` after
#   the first line. What happens to function words in French?
