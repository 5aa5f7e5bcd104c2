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
#     effort: 155
#     part: beyond
# ---

# %% [markdown]
# # Is the paper's change there in one child?
#
# *Beyond the paper (Lalegani & De Giuli): the evidence of its Section IV, measured again.*
#
# **The rises that it quotes are there, but much of them also appears in speakers who learn no
# grammar.** The paper holds that at 22 to 26 months a child's speech goes through a sudden
# *[transition](../manual/glossary.md#transition)*, from words in any order to words with structure. Its evidence, quoted from
# Corominas-Murtra, Valverde and Solé, is one boy, Peter. At about 24 months his words become more
# interconnected, each with more neighbours, and he begins to say *a* and *the*. We find both
# changes in his transcripts. But a speaker whose grammar never changes also becomes more
# interconnected, if only her [utterances](../manual/glossary.md#utterance) lengthen as his do. A second child, Eve, changes earlier
# and less.
#
# The transcripts are from [CHILDES](../manual/glossary.md#childes) (MacWhinney 2000): Peter's by Bloom, Hood and Lightbown (1974)
# and Bloom, Lightbown and Hood (1975), and Eve's by Brown (1973). We may not pass them on, so
# unless you set `corpora` this page plots our saved measurements.

# %%
import os
from pathlib import Path

import numpy as np

import rlmlib as rlm
from rlmlib import cohorts, plot

# %% tags=["parameters"]
corpora = None  # folder that holds childes/; by default RLMLIB_CORPORA
equal_size = 500  # words in each sample
n_resamples = 20  # samples of each month; quick: 3
seed = 8
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("4a_children", globals())
plot.use_style()
looks = {
    "child": {"color": "C0", "marker": "o", "linewidth": 2, "zorder": 3},
    "fixed grammar": {"color": "C1", "linestyle": "--"},
    "words left out": {"color": "C2", "linestyle": ":"},
    "mother": {"color": "0.6", "label": "adults"},
}

# %% [markdown]
# ## What we measure
#
# We link any two words that a speaker says side by side. A word's **[degree](../manual/glossary.md#degree)** is its number of
# linked words, and **[clustering](../manual/glossary.md#clustering)** is the chance that two of those are also linked to each other.
# Both grow with the amount of talk, so we measure many random samples of 500 words from each month.
# We also count the [articles](../manual/glossary.md#determiner), and the **[mean length of utterance](../manual/glossary.md#mean-length-of-utterance)** (MLU), here in words, with a
# [clitic](../manual/glossary.md#clitic) such as *'s* as a word.


# %%
def measure(text, reference, common):
    articles = [i for i, word in enumerate(text.vocabulary) if word in ["a", "the"]]
    return cohorts.measure(text, reference, common) | {
        "articles": np.isin(text.words, articles).mean()
    }


# %% [markdown]
# The adults in the same recordings, and two *[controls](../manual/glossary.md#control)*, go beside each curve. Neither control
# learns any grammar, so whatever they reproduce is no evidence of learning it.
#
# - The **[fixed grammar](../manual/glossary.md#fixed-grammar)** is the child at the end of the recordings, made to speak as briefly as at
#   each earlier age. We select whole utterances from the last four months to match each month's
#   lengths.
# - **[Words left out](../manual/glossary.md#words-left-out)** is the adult speech in the same recordings, with its order intact. It drops
#   the commonest words, which are mostly [function words](../manual/glossary.md#function-word), until its MLU is as near to the child's as
#   that can bring it.

# %%
if folder := corpora or os.environ.get("RLMLIB_CORPORA"):
    children = cohorts.read(Path(folder, "childes"), ["Mother", "Investigator"])[0]
    children = [child for child in children if child.name in ["Eve", "Peter"]]
    if sorted(child.name for child in children) != ["Eve", "Peter"]:
        raise ValueError(f"{folder}/childes must hold Eve and Peter, once each: see data/README.md")
    months = cohorts.monthly(children, [equal_size, 1000], 400, n_resamples, seed, measure)
    results.table("children_monthly", months.round(4))
else:
    months = results.saved("children_monthly")
size = f"{equal_size} words"
months = months.query("size == @size and version == 'speech'")
results.table("children_curves", months.drop(columns=["corpus", "size", "version"]))

# %% [markdown]
# ## Peter and Eve

# %%
table = results.load("children_curves")
shown = ["length", "clustering", "degree", "articles"]
labels = {"length": "MLU (words)", "articles": "share of a and the"}
names = sorted(table.child.unique(), reverse=True)
axes = plot.panels(len(names), len(shown), figsize=(8, 9.5), sharey="row")
for row, name in zip(axes.reshape(len(shown), -1), shown):
    for ax, child in zip(row, names):
        for speaker, own in table[table.child == child].groupby("speaker"):
            ax.plot(own.age, own[name], **{"label": speaker} | looks[speaker])
        ax.axvspan(22, 26, color="0.92", zorder=0)
        ax.set(title=child, xlabel="child's age (months)", ylabel=labels.get(name, name))
ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=4)
results.figure("children_measures")

# %% [markdown]
# **Peter's curves rise in the paper's four months (grey), and the controls rise with them.** His
# utterances lengthen at just that time (a), and the controls are made to follow that. His
# clustering has a brief peak (c), his degree climbs (e), and his articles arrive within two months
# (g). Eve, on the right, has a smaller step in degree at 22 months, and has her articles from the
# first recording.
#
# ## How much do the controls explain?
#
# We take the mean from 24 to 32 months, where the quoted study ended, less the mean of his three
# months before 24.

# %%
changes = cohorts.changes(months[months.child == "Peter"]).rename({"mother": "adults"})
changes = changes.droplevel(["corpus", "child", "size", "version"])
changes = changes.loc[:, ["clustering", "degree", "articles"]]
caption = "The change in each measure. One child gives no interval."
results.finding("Peter's change, and the controls'", changes, np.nan, say=caption, n=1)

# %% [markdown]
# His clustering peaks and then falls back, so its mean rise is small. The controls start far lower
# than he does, and rise about as much. They give half or more of his rise in degree. The articles are
# the strongest sign of a real change: his own later short utterances give under half of their rise.
# An adult who stops dropping small words gives most of it, as she must. So this is a change in
# which words he says, and nothing here tests their order.
#
# ## Limits
#
# - **These are two children.** They cannot speak for "most children", either way. [The next
#   chapter](4b_cohort.ipynb) has 23 more.
# - **A control shows what is enough, and not what happened.** Peter's utterances may lengthen
#   *because* his grammar changes. These measures just cannot tell.
# - **We count spellings.** We cannot tell an article from a filler sound that was written as *a*.
# - **The quoted study drew its links partly by hand,** so we can compare the timing of its rise
#   with ours, but not its level.
# - We added the controls after seeing the rises.
#
# [The audit](../audits/8j_audit_children.ipynb) has errors for Peter's rises, other sizes of sample,
# [dependency links](../manual/glossary.md#dependency-graph), [shuffled](../manual/glossary.md#shuffled-words) speech, and the numbers that the paper quotes.
#
# ## Things to try
#
# - Add `"entropy"` to `shown` in the figure's cell. Do his words become more predictable
#   with age, or less?
# - With the transcripts, count *and* or *is* in `measure`. Which control follows Peter then?
