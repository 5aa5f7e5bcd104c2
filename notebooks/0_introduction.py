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
# # Grammars with weights
#
# *The introduction and Fig. 1 of Lalegani & De Giuli, "Robustness of the Random Language Model"
# (arXiv:2309.14913), called "the paper" from here on.*
#
# Around their second birthday children go from single words to sentences, and they do it within
# months. The Random Language Model (RLM) offers a physicist's account: a learner tunes the
# weights of a grammar a little at a time, and her speech changes abruptly all the same, as water
# does when it is cooled.
#
# In this notebook you will learn what a weighted grammar is, how it grows a sentence, and what it
# means for a grammar to be hot or cold.

# %%
from dataclasses import replace

import numpy as np

import rlmlib as rlm
from rlmlib import plot

# %% tags=["parameters"]
N = 10  # hidden symbols
eps_hot = 100.0
eps_cold = 0.002
seed = 1
out = "out"  # folder for tables and figures

# %%
results = rlm.Results("0_introduction", globals())
plot.use_style()

# %% [markdown]
# ## A grammar that you can read
#
# A context-free grammar has *hidden symbols*, such as NP for a noun phrase, and *words*. Each
# rule rewrites one hidden symbol, whatever stands around it. Two kinds of rule are enough
# (Chomsky normal form): a *deep* rule $a \to b\,c$ makes two hidden symbols, and a *surface* rule
# $a \to B$ makes a word. A weight beside each rule says how often it is chosen.

# %%
path = rlm.data_path("examples/toy.pcfg")
print(path.read_text())

# %% [markdown]
# To speak, write down the start symbol S, and rewrite hidden symbols at random until only words
# remain.

# %%
toy = rlm.read_grammar(path)
rlm.sample(toy, 5, rng=seed)

# %% [markdown]
# The record of the rewritings is a tree, the *derivation*. A listener hears only its leaves, and
# may not be able to tell which tree was meant. Who has the spoon in the sentence below? We let
# the grammar talk until it has said it in both ways.

# %%
sentence = "teddy pokes mummy with the spoon".split()
forest = rlm.sample(toy, 100_000, rng=seed)
trees = [forest.tree(i) for i, words in enumerate(forest.sentences()) if words == sentence]

for ax, tree in zip(plot.panels(2, figsize=(9, 3.2)), dict.fromkeys(trees)):
    plot.tree(tree, ax=ax).set_title(f"drawn {trees.count(tree)} times")
results.figure("fig1")

# %% [markdown]
# Two derivations of one sentence, as in **Fig. 1** of the paper. They differ in a single rule,
# VP → VP PP against NP → NP PP, so their probabilities stand as those two weights do. The
# probability of the sentence is their sum.

# %%
chance = np.exp(rlm.log_probability(toy, rlm.Corpus.from_sentences([sentence])))[0]
expected = chance * len(forest)
print(f"expected {expected:.0f} ± {expected**0.5:.0f} times in all, drawn {len(trees)} times")

# %% [markdown]
# ## A grammar that nobody wrote
#
# Now allow *every* rule. With $N$ hidden symbols and $T$ words, the grammar is two arrays:
# $M_{abc}$ for the deep rules and $O_{aB}$ for the surface rules. The RLM fills them with random
# numbers, whose logarithms are normal with variance $1/(2\tilde\epsilon)$. There is one
# $\tilde\epsilon$ for each array, and it acts as a temperature. We borrow syllables for the
# words, so that the result can be read aloud.

# %%
syllables = [consonant + vowel for consonant in "bdgkmnpst" for vowel in "aiu"]


def random_grammar(eps):
    ensemble = rlm.Ensemble(N=N, T=len(syllables), eps_d=eps, eps_s=eps)
    return replace(ensemble.draw(rng=seed), vocabulary=syllables)


hot, cold = random_grammar(eps_hot), random_grammar(eps_cold)

# %%
for ax, grammar, name in zip(plot.panels(2), [hot, cold], ["hot", "cold"]):
    image = ax.imshow(grammar.O, vmin=0, vmax=1, cmap="Blues", aspect="auto")
    ax.set(title=name, xlabel="word $B$", ylabel="hidden symbol $a$")
ax.figure.colorbar(image, label="$O_{aB}$")
results.figure("hot_and_cold")

# %% [markdown]
# The surface weights of a hot grammar and a cold one, with a row for each hidden symbol. In the hot
# grammar all rules weigh about the same, so nothing is ruled out. In the cold one each symbol has a
# favourite word. Listen to each, skipping the shortest sentences:


# %%
def listen(grammar):
    text = rlm.sample(grammar, 2000, max_length=14, rng=seed)
    print(f"entropy of a word: {rlm.surface_entropy(text):.2f} nats")
    return text.select(text.lengths >= 8)


listen(hot)

# %%
listen(cold)

# %% [markdown]
# The hot grammar babbles: its entropy is nearly that of 27 equally likely words,
# $\log 27 = 3.30$. The cold one uses a few words, and repeats whole phrases. The change between
# the two is the *RLM transition*.
#
# ## The rest of the book
#
# | Notebook | Question |
# | --- | --- |
# | [1_model](1_model.ipynb) | What exactly is the model, and where is its transition? |
# | [1a_surface_transition](1a_surface_transition.ipynb) | Is it enough to cool the lexicon? |
# | [2_learning](2_learning.ipynb) | Does a learner really cool as she listens? |
# | [3_bias](3_bias.ipynb) | Does the transition survive when some words are favoured? |
# | [4_human_data](4_human_data.ipynb) | Do the model's word graphs resemble a child's? |
# | [4a_children](4a_children.ipynb) | What do the children's own transcripts say? |
# | [4b_cohort](4b_cohort.ipynb) | What holds across many children? |
# | [5_finite_size_scaling](5_finite_size_scaling.ipynb) | How does the transition move with $N$? |
# | [5a_large_N](5a_large_N.ipynb) | Does it become sharp at a million symbols? |
# | [5b_universality](5b_universality.ipynb) | Does it depend on how the weights are drawn? |
# | [6_discussion](6_discussion.ipynb) | Is learning smooth, or a series of steps? |
# | [6a_neural_learners](6a_neural_learners.ipynb) | How does a neural network learn these languages? |
# | [7_conclusion](7_conclusion.ipynb) | Which of the paper's claims hold? |
# | [A_your_own_analysis](A_your_own_analysis.ipynb) | How do I use my own text or grammar? |
# | [B_explorer](B_explorer.ipynb) | What happens if I move the sliders? |
# | [C_benchmarks](C_benchmarks.ipynb) | How fast is the library? |
#
# ## Things to try
#
# - Raise `eps_cold` tenfold at a time. Where can you no longer hear a pattern?
# - Draw the likeliest derivation of a cold sentence, with
#   `plot.tree(rlm.best_parse(cold, listen(cold).sentences()[0]))`. Which symbols recur?
# - Cool `eps_d` alone in `random_grammar`. Can you tell the result from babble?
