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
#     after: 2b_learning_from_a_mother
#     effort: 30
#     part: audit
#     split_from: 2a_how_much_to_hear 2b_learning_from_a_mother
# ---

# %% [markdown]
# # Audit: learning from a mother
#
# *The checks behind [What can a grammar learn from a mother?](../beyond/2b_learning_from_a_mother.ipynb), which
# explains the learners and their scores.*
#
# The chapter tests its learners on two recordings of Eve's mother. Here they are tested on all twenty,
# and the answer is the same. A grammar with trees finds her [parts of speech](../manual/glossary.md#part-of-speech) no better than a *chain*
# (a [hidden Markov model](../manual/glossary.md#hidden-markov-model)), which has no trees. It predicts her worse than a chain with as many weights.
# Values come with 95% [t intervals](../manual/glossary.md#t-interval).

# %%
import os

import numpy as np
import pandas as pd

import rlmlib as rlm

# %% tags=["parameters"]
corpora = None  # folder that holds childes/; by default RLMLIB_CORPORA
symbols = 45  # of the grammar that learns from Eve's mother; quick: 6
rounds = 5  # times that each learner hears her; quick: 1
large_chain = 200  # states of the largest chain; quick: 8
seed = 8  # of the splits, and of the learners
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("8p_audit_mother", globals())
folder = corpora or os.environ.get("RLMLIB_CORPORA")

# %% [markdown]
# ## Trees against simpler learners
#
# [The chapter](../beyond/2b_learning_from_a_mother.ipynb#Simpler-rivals) sets a grammar against rivals that have no trees. Here each test is a fifth of
# her speech, and each has a new random start. Split *by recording*, the five tests take every fifth
# recording, and so cover all twenty. Split *by [utterance](../manual/glossary.md#utterance)*, three tests take a random fifth each, so
# the learners have heard the rest of the same conversations. The errors are across the tests. They
# are somewhat too small, since the learners share much of what they hear. Without the
# transcripts we load our saved measurements.

# %%
if folder:  # We need only the chapter's functions. Given no transcripts, it trains no learners.
    untrained = rlm.Results("8p_audit_mother", {"corpora": False})
    chapter = untrained.follow("2b_learning_from_a_mother")


# %%
def one_test(heard, test, rng):
    options = {"n_branching": symbols // 3, "restarts": 1, "rounds": rounds, "progress": False}
    grammar = rlm.learning.fit(heard, symbols, held_out=test, rng=rng, **options)
    rows = list(chapter.contest(grammar, heard, test, rounds, large_chain, rng))
    for n in [2, 3]:
        perplexity = chapter.kneser_ney(n, heard, test, {*grammar.vocabulary})
        rows.append((f"{n}-gram", np.nan, np.nan, perplexity))
    known = set(map(tuple, heard.sentences()))
    repeats = np.mean([tuple(line) in known for line in test.sentences()])
    return pd.DataFrame(rows, columns=chapter.SCORES).assign(repeats=repeats)


# %%
def all_tests(rng):
    mother, _, _ = chapter.mother_and_child(folder, [], seed)  # In a random order.
    recording = np.unique(mother.sources, return_inverse=True)[1]
    for split, numbers, n in [
        ("recording", recording, 5),
        ("utterance", np.arange(len(mother)), 3),
    ]:
        for fifth in range(n):
            aside = numbers % 5 == fifth
            rows = one_test(mother.select(~aside), mother.select(aside), rng)
            yield rows.assign(split=f"by {split}", fifth=fifth)


if folder:
    results.table("hearing_splits", pd.concat(all_tests(np.random.default_rng(seed))).round(4))
splits = results.load("hearing_splits") if folder else results.saved("hearing_splits")
agreements, perplexities, repeats = (
    splits.pivot(index=["split", "fifth"], columns="model", values=name).rename_axis(
        columns="rival"
    )
    for name in ["agreement", "perplexity", "repeats"]
)

# %% [markdown]
# ### Parts of speech

# %%
gains = agreements[["commonest words", "chain", "clusters"]].rsub(agreements.trees, axis=0)
caption = "The grammar's agreement with the parts of speech, less each rival's:"
results.mean("agreement that the trees add", gains.stack(), by=["split", "rival"], say=caption)

# %% [markdown]
# The trees add nothing that we can detect, under either split. The grammar is well ahead of the
# commonest words, level with a chain, and a little behind clustered word pairs. A small gain over
# the chain is not excluded.
#
# ### Prediction

# %%
others = perplexities[["chain", "matched chain", "large chain", "2-gram"]]
ratios = others.rdiv(perplexities.trees, axis=0).stack()
caption = "The grammar's perplexity, divided by each rival's. Below 1, the grammar is better:"
results.mean("perplexity of trees over a rival's", ratios, by=["split", "rival"], say=caption)

# %% [markdown]
# The grammar predicts as well as a chain with as many categories, and about a tenth
# worse than one with as many weights. It is behind word pairs under either split, but by less when
# the recordings are new.
#
# ### A large chain against n-grams

# %%
ratios = perplexities[["2-gram", "3-gram"]].rdiv(perplexities["large chain"], axis=0).stack()
caption = "The large chain's perplexity, divided by each n-gram model's:"
name = "perplexity of a large chain over an n-gram's"
results.mean(name, ratios, by=["split", "rival"], say=caption)

# %%
caption = "The share of test utterances that the learners had heard, word for word:"
results.mean("test utterances that were heard before", repeats.trees, by="split", say=caption)

# %% [markdown]
# A chain of 200 states beats word pairs under either split. On new recordings it is level with word
# triples too, which lead only if they have heard the rest of the conversation. Many test utterances
# were heard before even then, because a mother says the same short things every day.
