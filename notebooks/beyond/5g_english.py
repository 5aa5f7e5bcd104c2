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
#     effort: 200
#     part: beyond
#     split_from: 5b_universality
# ---

# %% [markdown]
# # Is English a cold random grammar?
#
# *Beyond the paper, which takes it that a language is like a grammar with random weights.*
#
# **It is [cold](../manual/glossary.md#hot-and-cold), but it is not a typical random grammar.** A grammar is *cold* when a few rules have
# most of the weight. The grammar that we count from a [treebank](../manual/glossary.md#treebank), which is English text with its trees, is narrowly so, and only
# if we count the rare symbols that cutting its long rules makes. But it
# uses its symbols far more unevenly than the model does, and it is not context-free in the treebank's symbols. A small
# learner who hears only words gets about half of the way from chance to a listener who knows the
# grammar in a small model, and almost nowhere in English.
# That alone does not set English apart, since it also fails on a random grammar of English's sizes.

# %%
import os
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact, learning, plot, scaling

# %% tags=["parameters"]
sizes = [24, 72]  # numbers of hidden symbols, for the first figure; quick: [8]
temperatures = [0.02, 0.1, 1.0]  # x_d of the model that is learned; quick: [0.02, 1.0]
n_grammars = 4  # at each point; quick: 2
n_restarts = 3  # of each measurement on the treebank; quick: 2
n_symbols = 30  # of the learner, a third of which branch; quick: 9
rounds = 20  # the most passes of the learner through its text; quick: 1
longest = 15  # words in a sentence that is learned or scored; at least 9; quick: 9
n_test = 150  # sentences held out for scoring; quick: 15
corpora = None  # folder that holds treebanks/penn-sample; by default RLMLIB_CORPORA
seed = 19
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5g_english", globals())
plot.use_style()

# %% [markdown]
# ## What would count as yes
#
# We fixed these criteria before we made this chapter's measurements, but not blindly. We knew the
# treebank's [temperature](../manual/glossary.md#temperature) and unevenness. We also knew a rough trial, in which the learner did well
# in the model and badly on English, and English was not context-free. The sections below explain each measure.
#
# 1. **It is cold** if its [deep temperature](../manual/glossary.md#eps_d) [$x_d$](../manual/glossary.md#x_d) is below 1/8, however we cut its long rules.
# 2. **It uses its symbols as a random grammar does** if its unevenness (how far some symbols outnumber
#    others) is within 0.1 of that of the
#    paper's grammars at the same [entropy](../manual/glossary.md#entropy).
# 3. **Trees can be learned from words** if a learner gets over half of the way from the score of
#    random trees to that of a listener who knows the grammar. We ask this of the cold model
#    ($x_d$ below 1/8) and of English. On English it should also beat trees that always branch to the
#    right.
# 4. **A dull reason explains a failure** if the learner gets over half of the way once that reason
#    is removed. We try shorter sentences, [tags](../manual/glossary.md#tag) in place of words, more symbols, and text drawn from
#    the treebank's own grammar. English's sizes explain it if a cold random grammar of those sizes
#    fails too.
# 5. **It is context-free** if a phrase's parent tells less than 0.05 [nats](../manual/glossary.md#nat) about its rule, given its
#    symbol, beyond what counting alone gives.

# %% [markdown]
# ## Where English lies
#
# Our English is NLTK's sample of the Penn Treebank (Marcus, Santorini and Marcinkiewicz 1993): about
# 3,900 newspaper sentences with their trees, read without punctuation. Counting the rules in those
# trees gives a grammar. Its rules are long, and the model's have two children, so we must cut them
# into pairs. We cut from the right, from the left, and with new symbols that remember only one
# child (horizontal Markov order 1). Without the treebank, we show our saved measurements.

# %%
if folder := corpora or os.environ.get("RLMLIB_CORPORA"):
    sample = Path(folder, "treebanks/penn-sample").expanduser()
    sample = sample / "combined" if sample.is_dir() else sample.with_suffix(".zip")
    cuts = {"right": {}, "left": {"cut": "left"}, "right, one sister": {"sisters": 1}}
    forests = {name: rlm.read_trees(sample, **cut) for name, cut in cuts.items()}
    load = results.load
else:
    load = partial(results.saved, ignore=["sizes", "temperatures", "n_grammars"])

# %% [markdown]
# We take the measures of [the chapter on kinds of random grammar](5b_universality.ipynb), each
# divided by $\log N$ for [$N$](../manual/glossary.md#number-of-symbols) [hidden symbols](../manual/glossary.md#hidden-symbol). The entropy [$h$](../manual/glossary.md#h) of a symbol's rules runs from 0 (one rule) to 1
# (all rules equal). The *ambiguity* is the uncertainty about a parent whose two children are known.
# The *unevenness* is the entropy that is missing from single symbols, because some are commoner than others.


# %%
def statistics(grammar):
    uses = coo_array(exact.rule_counts(grammar, None)[0])
    (a, b, c), weights = uses.coords, uses.data / uses.data.sum()
    pairs = csr_array((weights, (b, c))).data
    H_a, H_b, H_c = (entropy(np.bincount(symbol, weights)) for symbol in [a, b, c])
    nats = {
        "h": (entropy(weights) - H_a) / 2,
        "information": H_b + H_c - entropy(pairs),
        "coincidences": np.log(grammar.N**2 * (pairs @ pairs)),
        "unevenness": np.log(grammar.N) - (H_b + H_c) / 2,
        "ambiguity": entropy(weights) - entropy(pairs),
    }
    return {name: value / np.log(grammar.N) for name, value in nats.items()}


def describe(grammar):
    found = statistics(grammar)
    nats = {"H_d (nats)": found["h"], "information (nats)": found["information"]}
    nats = {name: value * np.log(grammar.N) for name, value in nats.items()}
    return {"N": grammar.N, **found, **nats, "x_d": rlm.place(grammar, max_length=None)["x_d"]}


# %%
if folder:
    rows = [{"cut": cut, **describe(learning.from_trees(trees))} for cut, trees in forests.items()]
    results.table("treebank", pd.DataFrame(rows))
treebank = load("treebank").set_index("cut")
results.show(treebank[["N", "h", "ambiguity", "unevenness"]], say="The treebank's grammar:")
results.vary("deep temperature of English", lambda cut: (treebank.x_d[cut], 0), cut=treebank.index)

# %% [markdown]
# That temperature is the one at which the model's rules have the same entropy. Very large grammars
# freeze below 1/8. We draw the paper's grammars from cold to hot, with very long sentences
# so that the [start symbol](../manual/glossary.md#start-symbol) does not dominate.


# %%
def random_statistics(N, x_d, rng):
    return statistics(rlm.Ensemble(N, 2, x_d / np.log(N), np.inf, p=0.5001).draw(rng))


drawn = results.sweep(random_statistics, {"N": sizes, "x_d": np.geomspace(0.002, 2, 11)})
places = [scaling.average(drawn, ["N", "x_d"]), treebank.reset_index()]
places = pd.concat(places, keys=["model", "English"], names=["source"]).reset_index("source")
measures = ["ambiguity", "ambiguity_error", "unevenness", "unevenness_error"]
results.table("english_place", places[["source", "cut", "N", "x_d", "h", *measures]])

# %%
table = results.load("english_place")
english = table[table.source == "English"]
for ax, y in zip(plot.panels(2, figsize=(9.5, 3.6)), ["ambiguity", "unevenness"]):
    for (N, curve), marker in zip(table[table.source == "model"].groupby("N"), cycle("osD^")):
        ax.errorbar(curve.h, curve[y], curve[f"{y}_error"], marker=marker, label=f"model, N = {N}")
    ax.plot(english.h, english[y], "k*", markersize=10, label="English, cut in three ways")
    ax.set(xlabel="entropy $h$ of a symbol's rules, from cold to hot", ylabel=rf"{y} $/ \log N$")
ax.legend()
results.figure("english_place")

# %% [markdown]
# **English lies among the cold grammars, a little more ambiguous than they are (a) and far more
# uneven (b).** Of its hundreds or thousands of symbols it uses a few dozen most of the time. The stars for the left and the right cut coincide.
# We measure the gap in (b) at English's own entropy.


# %%
def excess_unevenness(cut, N):
    def excess(rows):
        curve = rows.groupby("x_d")[["h", "unevenness"]].mean().sort_values("h")
        usual = np.interp(treebank.h[cut], curve.h, curve.unevenness, np.nan, np.nan)
        return treebank.unevenness[cut] - usual

    return scaling.jackknife(drawn[drawn.N == N], excess)


results.vary(
    "unevenness of English, less the model's", excess_unevenness, cut=treebank.index, N=sizes
)

# %% [markdown]
# ## Learning trees from words in the model
#
# A *learner* hears sentences without their trees, and fits a grammar to them from a random guess
# (with `n_symbols` symbols, of which a third branch and the rest yield words).
# A *listener* is given the grammar. Each then brackets [held-out](../manual/glossary.md#held-out-text) sentences, choosing the tree with
# the highest expected number of correct brackets. The score is the [F1](../manual/glossary.md#f1-score) of a sentence's brackets against the
# true ones, in per cent, averaged over sentences. Three baselines ignore the words: trees that always
# branch to the right, trees that always branch to the left, and trees that split at random places.


# %%
def random_spans(start, end, rng):
    if end - start < 2:
        return set()
    split = rng.integers(start + 1, end)
    return {(start, end)} | random_spans(start, split, rng) | random_spans(split, end, rng)


def baselines(gold, rng):
    guesses = {
        "right": [{(i, n) for i in range(n)} for n in gold.lengths],
        "left": [{(0, i + 1) for i in range(n)} for n in gold.lengths],
        "random": [random_spans(0, n, rng) for n in gold.lengths],
    }
    return {name: 100 * rlm.bracket_f1(spans, gold).mean() for name, spans in guesses.items()}


# %%
def score(grammar, gold):
    """A sentence that the grammar cannot produce scores 0."""
    parsed = gold.select(rlm.log_probability(grammar, gold, unknown="any") > -np.inf)
    found = rlm.posterior(grammar, parsed, unknown="any").best_trees()
    spans = [found.brackets(i) for i in range(len(found))]
    return 100 * rlm.bracket_f1(spans, parsed).sum() / len(gold)


def contest(heard, gold, known, rng, N=n_symbols):
    options = {"n_branching": N // 3, "restarts": 1, "rounds": rounds, "min_count": 2}
    learned = learning.fit(heard, N, **options, rng=rng, progress=False)
    scores = {"learner": score(learned, gold), "listener": score(known, gold)}
    return scores | baselines(gold, rng) | {"words heard": len(heard.words)}


# %% [markdown]
# The model has 10 hidden symbols, 100 words and a cold [lexicon](../manual/glossary.md#lexicon). Its learner hears 4,000 sentences,
# most of them very short, and is scored on sentences of 8 words. The *share of the way* is
# (learner − random) / (listener − random): 0 for a learner at chance, and 1 for one as good as the listener.


# %%
def small_grammar(x_d, rng):
    return rlm.Ensemble(N=10, T=100, eps_d=x_d / np.log(10), eps_s=0.02).draw(rng)


def in_the_model(x_d, rng):
    grammar = small_grammar(x_d, rng)
    heard = rlm.sample(grammar, 4000, max_length=longest, rng=rng)
    return contest(heard, rlm.sample(grammar, n_test, length=8, rng=rng), grammar, rng)


def share(runs):
    return scaling.jackknife(
        runs, lambda r: (r.learner - r.random).sum() / (r.listener - r.random).sum()
    )


# %%
model = results.sweep(in_the_model, {"x_d": temperatures})
results.table("english_model", scaling.average(model, "x_d"))
name = "learner's share of the way to the listener, in the model"
results.vary(name, lambda x_d: share(model[model.x_d == x_d]), x_d=temperatures)

# %% [markdown]
# In the cold model the learner gets half to two thirds of the way. That is well above chance, but
# too near our criterion to pass it by two [standard errors](../manual/glossary.md#standard-error).
#
# ## Learning trees from English
#
# The same learner now hears the treebank's sentences of 3 to `longest` words. Words that it hears
# once count as one unknown word. The listener has the grammar of all the trees but those held out,
# cut with one child remembered. Each restart holds out other sentences, and starts from another guess.
#
# Then we try some dull reasons for a failure. We shorten the sentences to 8 words at most, put
# part-of-speech tags in place of the words, and double the learner's symbols. We also draw
# text from the treebank's own grammar, which is exactly context-free and can be as long as we like.


# %%
def as_tags(trees):
    names = np.array([symbol.split("+")[-1] for symbol in trees.symbols])
    vocabulary, words = np.unique(names[trees.tags], return_inverse=True)
    return replace(trees, words=words, vocabulary=vocabulary.tolist())


def with_cuts(trees):
    """Drawn trees, with the nodes marked that only cut a long rule."""
    return replace(trees, cut=np.array(["|<" in name for name in trees.symbols])[trees.nodes])


def on_english(rng, most=longest, tags=False, N=n_symbols, copies=0):
    trees = forests["right, one sister"]
    trees = as_tags(trees) if tags else trees
    if copies:
        known = learning.from_trees(trees)
        n_short = copies * np.sum(trees.lengths <= most)
        trees = with_cuts(rlm.sample(known, n_short, max_length=most, rng=rng))
    short = rng.permutation(np.flatnonzero((trees.lengths >= 3) & (trees.lengths <= most)))
    test, heard = np.split(short, [min(n_test, len(short) // 4)])
    if not copies:
        known = learning.from_trees(
            trees.select(np.delete(np.arange(len(trees)), test)), min_count=2
        )
    return contest(trees.select(heard), trees.select(test), known, rng, N)


# %% [markdown]
# Last, we make the model's task more like the English one. Its sentences get the number and the
# lengths of the English ones. Its grammar is either the small one at $x_d$ = 0.02, which is far colder than
# English, or has English's sizes: as many
# words, the same two temperatures, and as many symbols as English uses in effect (the exponential of
# their entropy).


# %%
def joined(parts):
    text = rlm.Corpus.concatenate(parts)
    nodes, shapes = (
        np.concatenate([getattr(p, key) for p in parts]) for key in ["nodes", "shapes"]
    )
    return rlm.Forest(text.words, text.offsets, text.vocabulary, nodes, shapes, parts[0].symbols)


def at_english_lengths(rng, large):
    trees = forests["right, one sister"]
    grammar = small_grammar(0.02, rng)
    if large:
        english = learning.from_trees(trees)
        N, T = round(np.exp(entropy(np.bincount(trees.nodes)))), english.T
        x = rlm.place(english, max_length=None)
        grammar = rlm.Ensemble(N, T, x["x_d"] / np.log(N), x["x_s"] / np.log(T)).draw(rng)
    counts = np.bincount(trees.lengths)
    parts = [rlm.sample(grammar, counts[n], length=n, rng=rng) for n in range(3, longest + 1)]
    text = joined(parts)
    test, heard = np.split(rng.permutation(len(text)), [n_test])
    sizes = {"N": grammar.N, "T": grammar.T}
    return contest(text.select(heard), text.select(test), grammar, rng) | sizes


# %%
tasks = {
    "English": on_english,
    "shorter sentences": partial(on_english, most=8),
    "tags for words": partial(on_english, tags=True),
    "twice the symbols": partial(on_english, N=2 * n_symbols),
    "shorter, tags and twice the symbols": partial(on_english, most=8, tags=True, N=2 * n_symbols),
    "text from its own grammar": partial(on_english, copies=1),
    "its own grammar's tags": partial(on_english, tags=True, copies=1),
    "its own grammar's tags, three times as many": partial(on_english, tags=True, copies=3),
    "random grammar of English's sizes": partial(at_english_lengths, large=True),
    "small random grammar, English's lengths": partial(at_english_lengths, large=False),
}


def attempt(task, rng):
    return tasks[task](rng)


if folder:
    runs = results.sweep(attempt, {"task": list(tasks)}, n_grammars=n_restarts)
    results.table("english_runs", runs)
runs = load("english_runs")

# %%
in_model = model.assign(task=[f"the model, $x_d$ = {x:g}" for x in model.x_d]).drop(columns="x_d")
both = pd.concat([in_model, runs[in_model.columns]])
scores = scaling.average(both, "task").set_index("task").loc[both.task.unique()]
results.table("english_scores", scores.reset_index())

# %%
table = results.load("english_scores")
styles = {
    "listener": {"label": "listener who knows the grammar", "color": "#0072B2", "marker": "s"},
    "learner": {"label": "learner", "color": "#D55E00", "marker": "o", "zorder": 3},
    "right": {"label": "branching to the right", "color": "black", "marker": ">", "mfc": "none"},
    "left": {"label": "branching to the left", "color": "gray", "marker": "<", "mfc": "none"},
    "random": {"label": "random trees", "color": "gray", "marker": "x"},
}
_, ax = plt.subplots(figsize=(9.5, 5.2), layout="constrained")
for who, style in styles.items():
    ax.errorbar(table[who], table.task, xerr=table[f"{who}_error"], linestyle="none", **style)
ax.set(xlabel="F1 of the brackets, in per cent", xlim=(0, 100))
ax.invert_yaxis()
ax.grid(axis="y", alpha=0.3)
ax.figure.legend(loc="outside upper center", ncols=3)
results.figure("english_scores")

# %% [markdown]
# **On English the learner is near chance, and far below branching to the right.** The first rows
# are the model's own task. The rows under "English" each change that task as their label says. Bars
# are standard errors over grammars or restarts.

# %%
name = "learner's share of the way to the listener, on English and its controls"
results.vary(name, lambda task: share(runs[runs.task == task]), task=list(tasks))

# %%
lead = runs[runs.task == "English"].eval("learner - right")
say = "On English, the learner's F1 less that of branching to the right is {} points."
results.finding(
    "learner's lead over right branching", lead.mean(), lead.sem(), n=len(lead), say=say
)

# %% [markdown]
# **None of the dull reasons that we tried rescues English, but its sizes are enough to defeat this
# learner.** Shorter
# sentences, tags, more symbols, and all three together leave it far short of half way. So do the
# words that the treebank's own grammar draws. A cold random grammar of English's sizes defeats it
# just as well, while on the small one, with as much text, it gets nearly half way. So the
# failure on words is no evidence against the paper's picture. Nor does it show that English fails for
# the same reason: the large grammar changes the words, the symbols and the temperatures together.
#
# One contrast may point to English itself. From tags that the treebank's grammar draws, the
# learner gets over half of the way on average, which is about as good as branching to the right.
# From somewhat more of the real tags it gets a fifth. Real sentences may have regularities that their trees do not express, on which the learner spends
# its symbols. We have not tested that, and the contrast rests on three restarts. We added the row
# of drawn tags at English's amount after seeing the others.
#
# ## How far is English from context-free?
#
# In a [context-free grammar](../manual/glossary.md#context-free-grammar), how a symbol is rewritten does not depend on its parent. So the [mutual
# information](../manual/glossary.md#mutual-information) between a phrase's rule and its parent's symbol, given its own symbol, is zero:
#
# $$ I(\text{rule}; \text{parent} \mid \text{symbol}) = 0. $$
#
# Counted on a finite sample it is never zero. We find that *floor* by drawing as many trees from
# the treebank's own grammar, which is context-free by construction. Here long rules are cut from
# the right and remember all their children, so a phrase's two children name its whole rule.


# %%
def phrases(trees):
    """A row for each phrase but the roots: its parent's symbol, its own, and its two children."""
    parents, due = [], []
    for symbol, branches, cut in zip(trees.nodes, trees.shapes, trees.cut):
        parent = due.pop() if due else -1
        if branches:
            parents.append(-1 if cut else parent)
            due += 2 * [parent if cut else symbol]
    rows = pd.DataFrame(trees.rules, columns=["symbol", "b", "c"]).assign(parent=parents)
    return rows[rows.parent >= 0]


def parent_information(trees):
    rows = phrases(trees)

    def H(*columns):
        return entropy(rows.value_counts(["symbol", *columns]))

    return H("b", "c") + H("parent") - H("b", "c", "parent") - H()


# %%
def against_the_floor(rng):
    trees = forests["right"]
    own = with_cuts(rlm.sample(learning.from_trees(trees), len(trees), rng=rng))
    return {"English": parent_information(trees), "floor": parent_information(own)}


if folder:
    results.table("english_context", results.sweep(against_the_floor, [{}], n_grammars=n_restarts))
context = load("english_context")

# %%
say = "In the treebank the information is {} nats."
results.finding("information between rule and parent", context.English.mean(), say=say)
excess = context.English - context.floor
say = "That is {} nats above the floor."
results.finding(
    "information between rule and parent, above the floor",
    excess.mean(),
    excess.sem(),
    n=len(excess),
    say=say,
)

# %% [markdown]
# **English is not context-free in the treebank's symbols.** About a third of the information is the
# floor, and the rest is several times our criterion. A subject and an object are both noun phrases,
# for example, but need not be built alike.
#
# ## Limits
#
# - **The temperature depends on what counts as a symbol.** Cutting long rules makes many rare
#   symbols, which raise $N$. That makes English look both colder and more uneven. Against the few
#   dozen symbols that it uses in effect, its $h$ would be about 0.4, which is near the [transition](../manual/glossary.md#transition).
#   The random grammars in the first figure have far fewer symbols than the treebank's.
# - **This is one small learner, with one guess at a time and about 11,000 words.** Its failure does
#   not show that English's trees cannot be learned. Neural grammars are reported to score above 50,
#   from far more text (Kim, Dyer and Rush, arXiv:1906.10225, known to us at second hand).
# - **The controls are not perfectly matched.** Shorter sentences also mean a seventh of the text,
#   so length is not cleared. We did not try more real text, more passes, or the best of several guesses.
#   The listener has seen the trees of the long sentences too. English's trees have fewer brackets
#   than a tree of pairs, so nobody can score 100 on them.
# - **A linguist's brackets are one choice** among grammars that give the same sentences. Finer
#   symbols would also lower the information about the parent.
# - **Errors are over three or four grammars or restarts, so they are rough.** They leave out the
#   chance in the treebank itself, which is one sample of one newspaper.
#
# ## Things to try
#
# - Set `temperatures = [0.005, 0.05, 0.3]`. Where does the learner come nearest to the listener?
# - With the treebank, add `partial(on_english, copies=10)` to `tasks`. Does more text make up for a
#   large vocabulary?
