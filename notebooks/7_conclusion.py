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
#     after: all
#     effort: 3
#     part: paper
# ---

# %% [markdown]
# # Does the paper hold?
#
# *Section VII of Lalegani & De Giuli, "Robustness of the Random Language Model".*
#
# **What it says about the model mostly holds. What it says about children's speech does not.**
#
# The model is a grammar whose rules have random weights. When the weights are even the grammar is
# called *[hot](manual/glossary.md#hot-and-cold)*, and it speaks noise. When they are uneven it is *cold*, and its words become more
# predictable: their *[entropy](manual/glossary.md#entropy)* falls. The change between the two is the *[transition](manual/glossary.md#transition)*. A grammar has
# a *[syntax](manual/glossary.md#syntax)*, which builds a sentence from [$N$](manual/glossary.md#number-of-symbols) hidden categories, and a *[lexicon](manual/glossary.md#lexicon)*, which turns
# categories into words. Either can be cooled.

# %%
import rlmlib as rlm
from rlmlib import claims

# %% tags=["parameters"]
n_errors = 2.0  # standard errors on either side of a value
committed_only = False  # True judges the book's own findings, whatever you have run since
out = "out"  # folder for tables

# %%
results = rlm.Results("7_conclusion", globals())
verdicts = claims.verdicts(results, n_errors, committed_only=committed_only)
results.table("claims", verdicts)
# A headline gives its exception in words, and leaves the list of settings to the audit.
brief = verdicts.assign(
    tally=verdicts.tally.str.replace(r" \(.*?\)(?=,| and |\.$)", "", regex=True)
)

# %% [markdown] tags=["front"]
# ## The paper's four conclusions
#
# The paper ends with four conclusions, and here is our verdict on each. The *lexicon* is the part
# of a grammar that chooses the words, and a *[bias](manual/glossary.md#bias)* favours some of them from the start.
# We also judge [the paper's other main claims](#Its-other-main-claims), ask whether a child's grammar
# [grows instead](beyond/4d_cool_or_grow.ipynb), test [the model on English](#Is-English-a-cold-random-grammar?), and list [what else we found](#What-we-found-beyond-the-paper).

# %% tags=["front"]
conclusions = claims.headlines(brief, "conclusions")
results.table("conclusions", conclusions[["verdict", "changed"]].rename_axis("conclusion"))
claims.show(conclusions)

# %% [markdown]
# ## Its other main claims

# %%
claims.show(claims.headlines(brief, "claims"))

# %% [markdown]
# ## Does a child's grammar cool, or grow?
#
# The paper leaves a growing grammar to future work. We gave one model adult three childhoods, and
# asked [which of them real children have](beyond/4d_cool_or_grow.ipynb). These hypotheses are ours. We fixed
# their criteria on a *first* [cohort](manual/glossary.md#cohort) of 23 children, and then tested them on a *second* of 28 and a
# *third* of 23. **Our model's cooling is excluded three times, and growth shows in one cohort of three.**

# %%
claims.show(claims.headlines(brief, "childhood"))

# %% [markdown]
# ## Is English a cold random grammar?
#
# The paper takes it that a language is like one. We [tested that](beyond/5g_english.ipynb) on a
# [treebank](manual/glossary.md#treebank), which is newspaper text with its trees. These hypotheses are ours, and we fixed their
# criteria after a rough trial. **English is cold, but it is not a typical random grammar.**

# %%
claims.show(claims.headlines(brief, "english"))

# %% [markdown]
# ## How to read a verdict
#
# The paper leaves some choices open, such as the size of a grammar or how to fit a line. So we
# measured each claim in every reasonable way. One way *passes* if its value, give or take two
# [standard errors](manual/glossary.md#standard-error), meets our criterion (for a few children we use the wider [t interval](manual/glossary.md#t-interval)), and *fails*
# if it clearly misses.
#
# A claim **holds** if most ways pass and no value misses. It **mostly holds** if most pass and a
# few values miss, if only narrowly, and then we give the count. [The audit](audits/8_audit.ipynb) names each exception. **Fails** and
# **mostly fails** mirror these. It is **undecided** if the errors are too large to tell, and **not
# testable** if the claim is too loose.
#
# ## What we found beyond the paper
#
# These are our own results, and none counts for or against the paper.
#
# - A learner who hears only sentences can match her [teacher](manual/glossary.md#teacher-and-student). She learns [which words are common
#   first, and their order later](2_learning.ipynb).
# - A small cold grammar's rules [can be learned from a few thousand
#   sentences](beyond/2a_how_much_to_hear.ipynb). A hot one's need far more, and grammars so small have no
#   threshold at the transition. [From a real mother](beyond/2b_learning_from_a_mother.ipynb), such a learner finds most
#   [parts of speech](manual/glossary.md#part-of-speech). But
#   learners with no trees find them as well, and it does not speak as her child does.
# - A very large grammar's transition [can be heard in its words](beyond/5c_words_at_large_N.ipynb), if its
#   vocabulary is large too.
# - The paper and its critics [measured different features of one curve](beyond/5d_binder_cumulant.ipynb),
#   so both may be right.
# - Other kinds of random grammar show [a similar picture, but perhaps not the same
#   transition](beyond/5b_universality.ipynb).
# - In a typical grammar, what two words share [falls as the cube of their
#   distance](beyond/1b_correlations.ipynb). The average over cold grammars falls far more slowly.
# - Cooling [makes sentences parsable](beyond/5f_listener.ipynb) for a listener who knows the grammar. The
#   change is gradual, and steeper with more categories but not with longer sentences. The category
#   at the top of a very deep tree has a sharp threshold, which in larger grammars is a jump.
# - In the [Random Hierarchy Model](manual/glossary.md#random-hierarchy-model), whose trees have one shape and few rules, a small [transformer](manual/glossary.md#transformer)
#   [learns pairs of words first, and then larger phrases](beyond/6a_neural_learners.ipynb). With the
#   paper's rules only the first stage is clear, and on the paper's own trees we found none.
#
# ## Limits
#
# - **The criteria are our reading of the paper's words,** and we wrote most of them after the
#   experiments.
# - **The tests on children rest on 35 to 65 of them each,** in six languages. We chose the criteria when we
#   knew roughly what the first cohort does. Only the second and third cohorts test them afresh.
# - **Our copy of the paper has no figure images,** so we compared with its text and captions, and
#   do not know all its settings.
# - Plain slips of print are noted in their chapters, and get no verdict. The sign of the bias may
#   be more than that, so we judge it both ways.
#
# [The audit](audits/8_audit.ipynb) lists every claim, with its criterion and the values that we found.
#
# ## Things to try
#
# - Set `n_errors = 4`. Which verdicts change?
# - Run `rlm run 1a 7 -p seed 99`, which draws other grammars. Does the first conclusion survive?
