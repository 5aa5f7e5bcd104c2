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
#     effort: 5
#     part: paper
# ---

# %% [markdown]
# # What is the Random Language Model?
#
# *The introduction and Fig. 1 of Lalegani & De Giuli, "Robustness of the Random Language Model"
# (arXiv:2309.14913), which this book calls "the paper".*
#
# **It is a grammar whose rules are given random weights.** While the weights are nearly equal, the
# grammar babbles. When they become uneven enough, it starts to repeat words and phrases. The number
# that sets how even they are is called the *[temperature](manual/glossary.md#temperature)*, and the change from babble to pattern is
# called the *[transition](manual/glossary.md#transition)*.
#
# The paper proposes that children go through this transition at about their second birthday:
# learning makes some rules likelier than others, which amounts to cooling. A child adjusts her
# weights a little at a time, and yet her speech changes markedly, as water does when it freezes. On
# this page you will hear a [hot](manual/glossary.md#hot-and-cold) grammar and a cold one, and see the transition between them.

# %%
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact, plot, scaling

# %% tags=["parameters"]
N = 10  # hidden symbols
eps_hot = 100.0  # temperature of the hot grammar
eps_cold = 0.002  # and of the cold one
n_grammars = 40  # at each temperature of the figure; quick: 2
seed = 1
out = "out"  # folder for tables and figures

# %%
results = rlm.Results("0_introduction", globals())
plot.use_style()

# %% [markdown]
# ## A hot grammar and a cold one
#
# A *[context-free grammar](manual/glossary.md#context-free-grammar)* has words, and *[hidden symbols](manual/glossary.md#hidden-symbol)* that are never spoken, such as "noun
# phrase" or "verb". It has two kinds of rule. A [*deep* rule](manual/glossary.md#deep-rule) replaces one hidden symbol by two, as in
# "sentence → noun phrase, verb phrase". A [*surface* rule](manual/glossary.md#surface-rule) replaces one by a word, as in "noun →
# spoon". To speak, the grammar starts from one symbol and applies rules at random until only words
# remain. It chooses each of the two kinds about half of the time, and within a kind each rule has a
# *weight*, which says how often it is chosen.
#
# The [Random Language Model](manual/glossary.md#random-language-model) allows *every* rule among [$N$](manual/glossary.md#number-of-symbols) hidden symbols and [$T$](manual/glossary.md#number-of-words) words, and draws the
# weights at random. The logarithm of each weight is a normal random number of variance
# $1/(2\tilde\epsilon)$, where $\tilde\epsilon$ (`eps` in the code) is the temperature. A high
# temperature makes all weights alike, and a low one lets a few rules outweigh the rest. At 100 two
# weights typically differ by a tenth, and at 0.002 by a factor of millions. The model
# has one temperature for the deep rules and one for the surface rules, and here we keep them equal.
# We use 27 syllables as the words, so that the result can be read aloud.

# %%
syllables = [consonant + vowel for consonant in "bdgkmnpst" for vowel in "aiu"]


def random_grammar(eps, rng=seed):
    ensemble = rlm.Ensemble(N=N, T=len(syllables), eps_d=eps, eps_s=eps)
    return replace(ensemble.draw(rng), vocabulary=syllables)


# %%
def listen(grammar):
    """Print four sentences, skipping the short ones."""
    text = rlm.sample(grammar, 2000, max_length=14, rng=seed)
    for words in text.select(text.lengths >= 8).sentences()[:4]:
        print(*words)


# %%
hot = random_grammar(eps_hot)
print("The hot grammar says:\n")
listen(hot)

# %%
cold = random_grammar(eps_cold)
print("The cold grammar says:\n")
listen(cold)

# %% [markdown]
# The hot grammar says any syllable after any other. The cold one keeps to a few syllables, and some
# pairs of them come back again and again.
#
# ## The transition
#
# To put a number on this, we ask how hard it is to guess a word from the one before it. The
# *[entropy](manual/glossary.md#entropy)* $H$ measures that uncertainty, and $e^H$ is the number of equally likely words that would
# leave a listener just as uncertain. We call it the number of choices for the next word. The library
# computes the chance of each pair of neighbouring words exactly, so we need no sample of text.


# %%
def next_word_choices(eps, rng):
    pairs = exact.pair_distribution(random_grammar(eps, rng))
    uncertainty = entropy(pairs.ravel()) - entropy(pairs.sum(axis=1))
    return {"choices": np.exp(uncertainty), "alone": np.exp(entropy(pairs.sum(axis=0)))}


# %%
runs = results.sweep(next_word_choices, {"eps": np.geomspace(1e-3, 100, 21)})
curve = scaling.average(runs, "eps")
results.table("transition", curve)
results.table("transition_grammars", runs)

# %%
table = results.load("transition_grammars")
average = table.groupby("eps").choices.mean()

ax = plt.subplots(figsize=(6.4, 3.5))[1]
ax.semilogx(table.eps, table.choices, ".", color="lightgray", label="one random grammar")
ax.semilogx(average, linewidth=2.5, label="their average")
ax.text(60, 23, "Hot: any of the 27\nwords can come next", va="top")
ax.text(0.012, 13, "Cold: only a\nfew are likely", va="bottom")
ax.set(xlabel="temperature (cooling from left to right)", xlim=(130, 8e-4), ylim=(0, 28))
ax.set_ylabel("choices for the next word")
ax.legend(loc="lower left")
results.figure("transition")

# %% [markdown]
# **Cooling turns babble into pattern.** Each grey dot is one random grammar, and the line is their
# average. From a temperature of 100 down to about 1, almost nothing happens. Most of the choices are
# then lost between 1 and 0.01. This fall is the transition, and the rest of the book is about it.
# Most of it comes from some words becoming common, and only a small part from their order:

# %%
coldest = curve.iloc[0]
print(f"At the cold end there are {coldest.alone:.1f} choices if we ignore the word before,")
print(f"and {coldest.choices:.1f} if we know it.")

# %% tags=["illustration"]
for ax, grammar, name in zip(plot.panels(2), [hot, cold], ["hot", "cold"]):
    image = ax.imshow(grammar.O, vmin=0, vmax=1, cmap="Blues", aspect="auto")
    ax.set(title=name, xlabel="word", ylabel="hidden symbol")
ax.figure.colorbar(image, label="chance of the word")
results.figure("hot_and_cold")

# %% [markdown]
# **What cooling does to the rules.** Each row shows the chance that one hidden symbol gives to each
# word. In the hot grammar (a) all 27 chances are small and alike, so the panel looks blank. In the
# cold one (b) each symbol nearly always gives the same word.
#
# ## The tree behind a sentence
#
# Random rules are hard to read, so we look at how a sentence grows in a small grammar that we made
# up. S is the [start symbol](manual/glossary.md#start-symbol), NP is a noun phrase, VP a verb phrase and PP a phrase with a preposition.
# The number in brackets is the chance of the rule.

# %%
path = rlm.data_path("examples/toy.pcfg")
toy = rlm.read_grammar(path)
print(path.read_text())

# %% [markdown]
# The record of the rules that made a sentence is a tree, called its *[derivation](manual/glossary.md#derivation)*. A listener hears
# only the words at the bottom, and may not be able to tell which tree was meant. Who has the spoon in
# "teddy pokes mummy with the spoon"? We let the grammar say 100,000 sentences, and look for this one.

# %%
sentence = "teddy pokes mummy with the spoon".split()
forest = rlm.sample(toy, 100_000, rng=seed)
trees = [forest.tree(i) for i, words in enumerate(forest.sentences()) if words == sentence]

# %% tags=["illustration"]
for ax, tree in zip(plot.panels(2, figsize=(9, 3.2)), dict.fromkeys(trees)):
    plot.tree(tree, ax=ax).set_title(f"said {trees.count(tree)} times")
results.figure("fig1")

# %% [markdown]
# **One sentence can have two derivations,** as in the paper's Fig. 1. Where the PP hangs from a VP,
# teddy pokes with the spoon. Where it hangs from an NP, mummy has it. The probability of the
# sentence is the sum over its trees, which the library can compute without sampling any. A count
# strays from its expectation by chance, and seldom by more than twice the ± shown.

# %%
chance = np.exp(rlm.log_probability(toy, rlm.Corpus.from_sentences([sentence])))[0]
expected = chance * len(forest)
print(f"We expect it {expected:.0f} ± {expected**0.5:.0f} times, and heard it {len(trees)} times.")

# %% [markdown]
# ## Limits
#
# - The words mean nothing. "Pattern" here is statistical: some words and pairs are likelier than
#   others.
# - With ten hidden symbols the transition is a smooth slope, two factors of ten wide. Physicists keep
#   the term *phase transition* for a change that becomes abrupt in a large system, and
#   [a later chapter](beyond/5a_large_N.ipynb) asks whether this one does.
#
# ## Where to go next
#
# [The next chapter](1_model.ipynb) defines the model and maps its transition. Chapters 0 to 7 and
# 1a follow the paper section by section, and keep its numbers for figures and equations. The other
# chapters go beyond it. If you want only our verdicts, go to [the conclusion](7_conclusion.ipynb).
# To measure your own text or grammar, copy [this notebook](A_your_own_analysis.ipynb).
#
# ## Things to try
#
# - Raise `eps_cold` tenfold at a time. Where can you no longer hear a pattern?
# - Draw the tree of a cold sentence with
#   `plot.tree(rlm.sample(cold, 50, max_length=9, rng=1).tree(0))`, and try other numbers in place
#   of the 0. Which symbols recur?
# - In `random_grammar`, set `eps_s=100`, so that only the deep rules cool. Can you tell the result
#   from babble?
