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
#     part: own
# ---

# %% [markdown]
# # Your own analysis
#
# *The notebook to copy.*
#
# You will learn how to measure your own transcripts, fit a grammar to them, study a grammar that
# you wrote, [sweep](manual/glossary.md#sweep) a new observable, define an [ensemble](manual/glossary.md#ensemble), and build a hierarchy. Set `path` to a [CHAT](manual/glossary.md#childes) (`.cha`), [CoNLL-U](manual/glossary.md#conll-u)
# (`.conllu`) or text (`.txt`, a sentence a line) file, or to a folder of them. Until then we use
# three tiny made-up transcripts, so the numbers below say nothing about real children.

# %%
import os

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import learning, plot

# %% tags=["parameters"]
path = None  # your file or folder
speaker = None  # such as "MOT"; in CHAT the default is the target child
who = None  # whose a file or folder is, where the headers leave it open: {"Snow": "Nathaniel"}
child = None  # the name of the child to fit a grammar to; by default the first
equal_size: int | None = None  # words to compare; by default 200, or half the longest file if less
grammar_path = None  # your grammar, in NLTK's PCFG text
N = 4  # hidden symbols of the fitted grammar
max_length = 12  # longer sentences are left out of the fit
steps = 40  # the most rounds of the fit; quick: 3
n_grammars = 30  # quick: 3
seed = 10
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("A_your_own_analysis", globals())
plot.use_style()

# %% [markdown]
# ## Read your text
#
# The display says what was left out. If your files give no ages, add `ages={"file name": 24.5}`.
# In Jupyter, a relative path starts from this notebook's folder.

# %%
corpus = rlm.read_corpus(path or rlm.data_path("examples/child"), speaker=speaker, who=who)
corpus

# %% [markdown]
# ## Measure it
#
# [Clustering](manual/glossary.md#clustering) grows with the amount of text and with uneven word frequencies. So we also cut every
# file to one size, and shuffle it. A shorter file has no equal-size values. A few dozen words make
# hardly a triangle, so real comparisons need hundreds. We take 20 samples of each file, and give
# their mean and their *scatter* (standard deviation).

# %%
children = corpus.by_child()
files = {
    (name, file): text
    for name, speech in children.items()
    for file, text in speech.by_source().items()
}
longest = max(len(text.words) for text in files.values())
size = min(200, (longest + 1) // 2) if equal_size is None else equal_size
if not 0 < size <= longest:
    raise ValueError(f"equal_size must be from 1 to {longest}, the words in the longest file")
too_short = [file for (_, file), text in files.items() if len(text.words) < size]
print(f"Equal size: {size} words, from {len(files) - len(too_short)} of {len(files)} files.")
print("Left out as shorter:", ", ".join(too_short) or "none")


# %%
def describe(text):
    child_age = np.nan if text.child_ages is None else pd.Series(text.child_ages).mean()
    whole = {"age": text.age, "child_age": child_age, "words": len(text.words)}
    whole |= {"H_s": rlm.surface_entropy(text), "clustering": rlm.clustering(text)}
    if len(text.words) < size:
        return whole
    rng = np.random.default_rng(seed)
    parts = [rlm.subsample(text, size, rng=rng) for _ in range(20)]
    repeats = pd.DataFrame({"equal size": map(rlm.clustering, parts)})
    repeats["shuffled"] = [rlm.clustering(rlm.shuffle(part, rng=rng)) for part in parts]
    return whole | dict(repeats.mean()) | dict(repeats.std().add_suffix("_error"))


# %%
table = pd.DataFrame(
    {"file": file, **describe(text), "child": name} for (name, file), text in files.items()
)
results.table("your_measurements", table)

# %%
x = next(name for name in ["child_age", "age", "words"] if table[name].notna().all())
plot.LABELS |= {"child_age": "the child's age (months)", "age": "age (months)"}
age = "child_age" if table.child_age.notna().any() else "age"
words = {age: plot.LABELS[age], "words": "words", "H_s": "entropy of a word (nats)"}
words |= {"clustering": "clustering", "equal size": f"clustering at {size} words"}
words |= {"equal size_error": "scatter of samples", "shuffled": "the same, shuffled"}
words |= {"shuffled_error": "scatter of shuffles"}
shown = table.set_index("file")[list(words)].rename(columns=words).round(2)
results.show(shown, say="Each file, whole and at one size. A dash is a value that it cannot give:")

# %%
table = results.load("your_measurements")
a, b = plot.panels(2, figsize=(10, 3.6))
by = "child" if table.child.nunique() > 1 else None
measured = table.loc[table.words >= size, ["child", x, *table.filter(regex="equal size|shuffled")]]
plot.curves(measured, x, "equal size", by, control="shuffled", ax=a, xscale="linear")
a.set_ylabel(f"clustering $C$ at {size} words")
network = rlm.to_networkx(rlm.subsample(corpus, size, rng=seed))
network.remove_nodes_from(sorted(network, key=network.degree)[:-16])
plot.graph(network, positions=nx.circular_layout(network), ax=b)
results.figure("your_text")

# %% [markdown]
# **Does word order add to the clustering?** (a) Each file's clustering at one size, with a curve for
# each child. Filled markers are the speech, and open ones the same words [shuffled](manual/glossary.md#shuffled-words), so only a gap
# between them is due to word order. (b) The best-linked words in one sample of that size from all
# the files. Words that were said side by side are linked, and clustering is the chance that two
# neighbours of a word are linked too.

# %% [markdown]
# ## Fit a grammar to it
#
# `learning.fit` learns a grammar from the sentences alone. We hold out a fifth of them, and it
# stops when it no longer predicts those any better. Words that it hears only once become the one
# word `<unk>`, which then stands for any new word too.

# %%
chosen = next(iter(children)) if child is None else str(child)
if chosen not in children:
    raise ValueError(f"child must be one of {', '.join(children)}, not {child!r}")
if len(children) > 1:
    print(f"The grammar is fitted to {chosen} alone. Set child to any of {', '.join(children)}.")
said = children[chosen]

# %%
short = said.select([len(sentence) <= max_length for sentence in said.sentences(breaks=True)])
if len(short) < 2:
    raise ValueError(f"The fit needs two sentences of at most max_length={max_length} words")
order = np.random.default_rng(seed).permutation(len(short))[:5000]
held_out, heard = (short.select(part) for part in np.split(order, [max(len(order) // 5, 1)]))
print(f"Learning from {len(heard)} of {len(said)} sentences.")

# %%
options = {"held_out": held_out, "max_length": max_length, "rounds": max(steps, 1), "rng": seed}
fitted, plain = learning.fit(heard, N, **options), learning.fit(heard, 1, restarts=1, **options)
rlm.write_grammar(fitted, results.folder / "fitted.pcfg")
scores = {
    name: {"heard": rlm.perplexity(grammar, heard), "held out": rlm.perplexity(grammar, held_out)}
    for name, grammar in {"the fitted grammar": fitted, "word frequencies alone": plain}.items()
}
words = {"heard": "on the sentences heard", "held out": "on those held out"}
results.show(pd.DataFrame(scores).T.rename_axis("model"), say="The perplexity:", words=words)

# %% [markdown]
# *[Perplexity](manual/glossary.md#perplexity)* is the number of equally likely choices that would be as hard as guessing the next
# word, so lower is better. A gap between the two columns means that the grammar is memorising, as
# it must with little text.
#
# What has each symbol come to mean? `posterior` gives the chance that it stands above each word.
# Here are its share of the words, its likeliest ones, and its commonest [part of speech](manual/glossary.md#part-of-speech) if your
# files have those.

# %%
is_word = [word is not None for line in heard.sentences(breaks=True) for word in line]
tags = rlm.posterior(fitted, heard).tags[is_word]
parts = pd.DataFrame(tags).groupby(heard.parts_of_speech).sum().drop("", errors="ignore")
likeliest = [", ".join(fitted.vocabulary[B] for B in np.argsort(-row)[:6]) for row in fitted.O]
found = {"share of the words": tags.mean(axis=0), "likeliest words": likeliest}
found |= {"part of speech": parts.idxmax().to_numpy()} if len(parts) else {}
symbols = pd.Index(fitted.symbols, name="symbol")
results.show(pd.DataFrame(found, symbols).round(2), say="The words of each symbol:")

# %% [markdown]
# And how do the symbols combine? Each one either yields a word, or splits into two symbols. Here are
# its three likeliest splits, each with its chance. The file `fitted.pcfg` has every rule.


# %%
def rules(a):
    stop, names = fitted.p_by_symbol[a], fitted.symbols
    splits = pd.DataFrame((1 - stop) * fitted.M[a], names, names).stack().nlargest(3)
    listed = [f"{names[a]} → {b} {c} ({p:.2f})" for (b, c), p in splits.items() if p >= 0.005]
    return {"chance of a word": f"{stop:.2f}", "likeliest splits": ", ".join(listed) or "none"}


results.show(pd.DataFrame(map(rules, range(N)), symbols), say="The rules of each symbol:")

# %% tags=["illustration"]
a, b = plot.panels(1, 2, figsize=(8, 6))
sentence = max(held_out.sentences(breaks=True), key=len)
plot.tree(rlm.best_parse(fitted, sentence), ax=a)
one = held_out.select(held_out.sentences(breaks=True).index(sentence))
shades = b.imshow(rlm.posterior(fitted, one).tags.T, cmap="Blues", vmin=0, vmax=1, aspect="auto")
b.set_xticks(range(len(sentence)), [plot.literal(word or "[?]") for word in sentence], rotation=45)
b.set_yticks(range(N), fitted.symbols)
b.figure.colorbar(shades, label="chance of the symbol")
results.figure("your_fit")

rlm.sample(fitted, 5, max_length=max_length, rng=seed)

# %% [markdown]
# The figure shows the longest [held-out](manual/glossary.md#held-out-text) sentence. Its best [parse](manual/glossary.md#parse) (a) is only the fitted grammar's
# guess, and the [posterior](manual/glossary.md#posterior) (b) shows how sure that grammar is of the symbol above each word. Above
# the figure are five sentences of the grammar's own. For real speech try `N = 45`, as [we do for
# one mother](beyond/2b_learning_from_a_mother.ipynb).

# %% [markdown]
# ## Study your own grammar
#
# Rules need not be in [Chomsky normal form](manual/glossary.md#chomsky-normal-form): they are converted, and every sentence keeps its
# probability. For one of more than a few hundred symbols, add `sparse=True`.

# %%
grammar = rlm.read_grammar(grammar_path or rlm.data_path("examples/toy.pcfg"))
text = rlm.sample(grammar, 2000, rng=seed)
H_s, control = rlm.exact.surface_entropy(grammar), rlm.shuffle(text, rng=seed)
print(
    f"The clustering of its text is {rlm.clustering(text):.2f}, and {rlm.clustering(control):.2f} if shuffled."
)
exactly = {"mean length (words)": rlm.exact.mean_length(grammar), "entropy of a word (nats)": H_s}
both = pd.DataFrame({"exact": exactly})
both["sampled"] = [text.lengths.mean(), rlm.surface_entropy(text)]
results.show(both, say=f"The grammar's exact values, beside those of {len(text):,} sentences:")
grammar

# %% [markdown]
# ## Sweep a new observable
#
# How often does a word simply repeat the one before? Write a function of the parameters and
# `rng`, and `results.sweep` does the rest.


# %%
def repetition(N, eps_s, rng):
    text = rlm.sample(rlm.Ensemble(N, T=200, eps_d=0.03, eps_s=eps_s).draw(rng), 200, rng=rng)
    first, second = text.pairs()
    return {"repeats": np.mean(first == second)}


runs = results.sweep(repetition, {"N": [5, 20], "eps_s": np.geomspace(1e-3, 10, 9)})
results.table("your_sweep", runs)

# %%
table = results.load("your_sweep")
plot.curves(table, "eps_s", "repeats", "N", yscale="log", ylabel="share of repeated words")
results.figure("your_sweep")

# %% [markdown]
# **Words repeat more as the [lexicon](manual/glossary.md#lexicon) cools, most of all when there are few symbols.** Each point is
# the share of words that repeat the one before, as a mean over grammars.
#
# ## An ensemble of your own
#
# An ensemble is any function that returns a random grammar. In this one the symbols stand in a
# ring, and children are drawn near their parent. `reach` plays the part of a [temperature](manual/glossary.md#temperature).


# %%
def ring_grammar(N, reach, rng):
    a, b, c = np.indices((N, N, N))
    nearness = np.cos(2 * np.pi * (b - a) / N) + np.cos(2 * np.pi * (c - a) / N)
    log_M = rng.normal(size=(N, N, N)) + nearness / reach
    return rlm.Grammar.from_log_weights(log_M, rng.normal(0, 5, (N, 50)), p=0.55)


place = rlm.place(ring_grammar(10, 0.1, np.random.default_rng(seed)))
for name, kind in {"x_d": "Deep", "x_s": "Surface"}.items():
    low, high = place[f"{name}_low"], place[f"{name}_high"]
    print(f"{kind} temperature {name} = {place[name]:.2f} (90% interval {low:.2f} to {high:.2f}).")

# %% [markdown]
# `place` says which [lognormal](manual/glossary.md#lognormal) grammars have rows as uneven as these: [$x_d$](manual/glossary.md#x_d) is the temperature of
# their [syntax](manual/glossary.md#syntax), and [$x_s$](manual/glossary.md#x_s) of their lexicon. All that the library does for those, it does for yours.


# %%
def shared(N, reach, rng):
    grammar = ring_grammar(N, reach, rng)
    return {f"{d} apart": rlm.exact.mutual_information(grammar, d) for d in [1, 10]}


rings = results.sweep(shared, {"N": [6, 12], "reach": np.geomspace(0.03, 10, 8)})
results.table("your_ensemble", rings)

# %%
table = results.load("your_ensemble")
plot.curves(
    table,
    "reach",
    "1 apart",
    "N",
    control="10 apart",
    yscale="log",
    ylabel="shared by two words (nats)",
)
results.figure("your_ensemble")

# %% [markdown]
# Filled markers are for neighbours, and open ones for words ten apart. A short reach makes a topic
# last, so that distant words share nearly as much as near ones. With too short a one the topic
# never leaves the [start symbol](manual/glossary.md#start-symbol), and there is nothing to share.
# [5b_universality](beyond/5b_universality.ipynb) compares six more ensembles.
#
# ## A hierarchy of your own
#
# In a *hierarchy* all trees have one shape, and each level has its own symbols and rules.
# `Hierarchy.from_levels` takes an array of rules for each level, and an array of their
# probabilities. We borrow the rules of a [Random Hierarchy Model](manual/glossary.md#random-hierarchy-model), in which each of 16 symbols has four
# equally likely rules, and give them probabilities in proportion to 1, 1/2, 1/3 and 1/4, as in
# [Zipf's law](manual/glossary.md#zipf-law).

# %%
even = rlm.random_hierarchy(v=16, m=4, depth=5, rng=seed)
weights = 1 / np.arange(1, 5)
chances = np.tile(weights / weights.sum(), (16, 1))  # a row for each symbol
zipf = rlm.Hierarchy.from_levels([even.rules(d) for d in range(5)], [chances] * 5)
rlm.write_grammar(zipf, results.folder / "zipf.pcfg")
rlm.read_grammar(results.folder / "zipf.pcfg")

# %% [markdown]
# It comes back from its file as a hierarchy. How much does the first word of a sentence tell of
# each later one? `positions` gives the exact [mutual information](manual/glossary.md#mutual-information) between two places, counted from 0.

# %%
told = [
    {"rules": name, "place": j, "information": rlm.exact.mutual_information(tree, positions=(0, j))}
    for name, tree in {"equally likely rules": even, "Zipf's probabilities": zipf}.items()
    for j in range(1, zipf.length)
]
results.table("your_hierarchy", pd.DataFrame(told))

# %%
table = results.load("your_hierarchy")
_, ax = plt.subplots()
for name, own in table.groupby("rules", sort=False):
    ax.semilogy(own.place, own.information, "o-", drawstyle="steps-mid", label=name)
ax.set(xlabel="place of the later word", ylabel="shared with the first word (nats)")
ax.legend()
results.figure("your_hierarchy")

# %% [markdown]
# **The information falls in a staircase.** It drops at places 2, 4, 8 and 16, where the two words
# first meet one level higher in the tree. Given a distance and no `positions`, the function pools
# all pairs of places that far apart, which hides these steps.
#
# ## Where your files went

# %%
print(f"In the folder {os.path.relpath(results.folder)}, from where this notebook runs:")
drawn = ["text", "fit", "sweep", "ensemble", "hierarchy"]
figures = [f"figures/your_{name}.png" for name in drawn]
for file in ["fitted.pcfg", "zipf.pcfg", "tables/your_measurements.csv", *figures]:
    print(" ", file)

# %% [markdown]
# Each figure is there as a PDF too, and the numbers behind the last three are in `tables/`, under
# the same names. `rlm.read_grammar` and NLTK both read the `.pcfg` files.
#
# ## Things to try
#
# - Set `speaker = "*"` to read everyone in the transcripts.
# - If your files have syntax, pass `links="dependency"` to `rlm.clustering`. The examples have
#   none, but `rlm.data_path("examples/utterances.conllu")` does.
# - With your own files, raise `equal_size`. What do you gain, and which ages do you lose?
# - Train your own grammar on a text, with `learning.em(grammar, text)`. A sparse one or a
#   hierarchy works too.
