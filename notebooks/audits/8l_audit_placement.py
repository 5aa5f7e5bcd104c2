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
#     effort: 120
#     part: audit
#     split_from: 4b_cohort
# ---

# %% [markdown]
# # Audit: unseen pairs, and placing the children
#
# *Two experiments on [the cohort](../beyond/4b_cohort.ipynb) that decided nothing.*
#
# Pairs that a child cannot have copied from the recordings come into order with age, but that may
# be memory, or only the return of small words. And a child cannot be placed on the [phase diagram](../manual/glossary.md#phase-diagram)
# until her recordings have 1,000 words in two months. Even then the model fits only about half of
# the earliest texts. Without the transcripts we load our measurements.

# %%
import warnings
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.vq import kmeans2

import rlmlib as rlm
from rlmlib import cohorts, plot
from rlmlib.measures.simulated import biased_words

# %% tags=["parameters"]
corpora = None  # folder that holds cohort/; by default RLMLIB_CORPORA
n_corpora: int | None = None  # how many of our corpora to use, if not all; quick: 1
adult = "Mother"  # the speaker to set beside each child
n_classes = [20, 50]  # word classes to fit to the adults; quick: [20]
n_grammars = 24  # model speakers of each kind; quick: 3
n_texts = 10000  # model texts that `place` compares with; quick: 400
true_x_d = [0.01, 0.1, 1, 5]  # deep temperatures of the texts that test it; quick: [0.1]
seed = 10
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("8l_audit_placement", globals())
plot.use_style()
sweep = partial(results.sweep, n_jobs=1, cache=None, progress=False)

# %% [markdown]
# ## The two measures
#
# An *[unseen pair](../manual/glossary.md#unseen-pair)* is two known words that no mother of the [corpus](../manual/glossary.md#corpus) ever puts side by side. We sort
# words into classes by their neighbours in the mothers' speech, and score a pair 1 if its two
# classes stand in the order that the mothers prefer.


# %%
def pair_counts(text):
    (first, second), V = text.pairs(), len(text.vocabulary)
    return sparse.coo_array((np.ones(len(first)), (first, second)), shape=(V, V)).tocsr()


def word_classes(pairs, k):
    """Words that have like neighbours share a class. A word in under 10 pairs gets -1."""
    uses = pairs.sum(axis=0) + pairs.sum(axis=1)
    known, top = np.flatnonzero(uses >= 10), np.argsort(-uses, kind="stable")[:100]
    contexts = sparse.hstack([pairs[known][:, top], pairs.T[known][:, top]]).toarray()
    profiles = np.sqrt(contexts / uses[known, None])
    classes = np.full(len(uses), -1)
    with warnings.catch_warnings(action="ignore"):  # A class may stay empty.
        classes[known] = kmeans2(profiles, min(k, len(known)), 10, minit="points", seed=seed)[1]
    return classes


# %%
def judge_of_unseen_pairs(heard, k):
    """Both texts must share one vocabulary. The judge returns a score for each distinct pair."""
    pairs = pair_counts(heard)
    classes = word_classes(pairs, k)
    members = sparse.csr_array(1.0 * (classes[:, None] == np.arange(k)))
    between = (members.T @ pairs @ members).toarray() + 0.5
    # Against chance, or a class that merely tends to open sentences would seem to have an order.
    liking = between / np.outer(between.sum(axis=1), between.sum(axis=0))
    seen = (pairs + pairs.T) > 0

    def judge(text):
        a, b = (pair_counts(text) > seen * len(text.words)).nonzero()
        A, B = classes[a], classes[b]
        return (liking[A, B] > liking[B, A])[(A >= 0) & (B >= 0) & (A != B)]

    return judge


# %%
def unseen(child, rng):
    texts = {"reference": child.reference, "child": child.speech, "mother": child.adult}
    whole, ends = rlm.Corpus.concatenate(texts.values()), np.cumsum([*map(len, texts.values())])
    others, own = whole.select(slice(ends[0])), whole.select(slice(ends[1], None))
    texts = {"child": whole.select(slice(*ends[:2])), "mother": own}
    heard = {"child": rlm.Corpus.concatenate([others, own]), "mother": others}
    for (speaker, speech), k in product(texts.items(), n_classes):
        if len(speech) and len(heard[speaker]):
            judge = judge_of_unseen_pairs(heard[speaker], k)
            for age, text in speech.by_age(4).items():
                for version, words in {
                    "speech": text,
                    "shuffled": rlm.shuffle(text, rng=rng),
                }.items():
                    scores, labels = (
                        judge(words),
                        {"speaker": speaker, "age": age + 2, "classes": k},
                    )
                    yield labels | {"version": version, "pairs": len(scores), "right": scores.sum()}


# %% [markdown]
# `rlm.place` compares 1,000 words with thousands of model texts, in their word frequencies and in
# how often pairs of words recur and keep their order. It returns the [deep temperature](../manual/glossary.md#eps_d) [$x_d$](../manual/glossary.md#x_d)
# ([syntax](../manual/glossary.md#syntax)), the [surface temperature](../manual/glossary.md#eps_s) [$x_s$](../manual/glossary.md#x_s) ([lexicon](../manual/glossary.md#lexicon)), and the strength `alpha` of a [bias](../manual/glossary.md#bias) towards
# [Zipf's law](../manual/glossary.md#zipf-law), with 90% intervals. Both [temperatures](../manual/glossary.md#temperature) are [hot](../manual/glossary.md#hot-and-cold) above 1. It never counts triangles, so
# [clustering](../manual/glossary.md#clustering) can test the fit: we let a grammar at the fitted point speak sentences as long as the
# text's.


# %%
def as_long_as(text, pool):
    wanted = np.bincount(text.lengths)
    rank = pd.Series(pool.lengths).groupby(pool.lengths).cumcount().to_numpy()
    return pool.select(rank < wanted[pool.lengths])


# %%
def speak_at(like, rng, x_d, x_s, T, N, alpha=0, **_):
    grammar = rlm.Ensemble.at(round(N), round(T), x_d, x_s, p=0.5).draw_lazy(rng)
    trees = rlm.sample(grammar, 10 * len(like), max_length=int(like.lengths.max()), rng=rng)
    words = biased_words(trees.tags, grammar.T, grammar.eps_s, alpha, rng)
    return as_long_as(like, replace(trees, words=words))


# %%
def place_and_predict(text, rng):
    text = rlm.subsample(text, 1000, rng=rng)
    found = rlm.place(text, n_texts=n_texts, rng=rng)
    predicted = rlm.clustering(speak_at(text, rng, **found))
    return found | {"clustering": rlm.clustering(text), "predicted": predicted}


def places(child, rng):
    for speaker, speech in {"child": child.speech, "mother": child.adult}.items():
        for age, text in speech.by_age(2).items() if len(speech) else []:
            if len(text.words) >= 1000:
                yield {"speaker": speaker, "age": age + 1, **place_and_predict(text, rng)}


# %%
def for_each(children, rows_of):
    return pd.DataFrame(
        {"corpus": child.corpus, "child": child.name, **row}
        for child in children
        for row in rows_of(child, np.random.default_rng([seed, len(child.speech.words)]))
    ).round(4)


# %%
children, tables = cohorts.of_the_book("first", corpora, adult, n_corpora), {}
for name, rows_of in {"cohort_unseen": unseen, "cohort_places": places}.items():
    if children:
        tables[name] = for_each(children, rows_of)
        results.table(name, tables[name])
    else:
        tables[name] = results.saved(name, ignore=["n_grammars", "true_x_d"])
novel, placed = tables.values()
person = ["corpus", "child", "speaker"]

# %% [markdown]
# ## Rules or memory?
#
# First the known case. A cold grammar speaks a reference, and then new sentences. A *parrot* chains
# the pairs of that reference, and one time in ten guesses a word. A second parrot has memorised a
# sample ten times as large.


# %%
def parrot(heard, like, rng):
    """A bigram imitation of `heard`, with the sentence lengths of `like`."""
    first, second = heard.pairs()
    followers = pd.Series(second).groupby(first).agg(list).to_dict()
    words, luck = rng.choice(heard.words, len(like.words)), rng.random((2, len(like.words)))
    for i in np.flatnonzero((np.diff(like.stretches(), prepend=0) == 0) & (luck[0] > 0.1)):
        if options := followers.get(words[i - 1]):
            words[i] = options[int(luck[1, i] * len(options))]
    return rlm.Corpus(words, like.offsets, like.vocabulary)


# %%
def rules_or_memory(rng):
    grammar = rlm.Ensemble.at(20, 1000, 0.003, 0.25, p=0.5).draw_lazy(rng)
    reference, text, more = (
        rlm.sample(grammar, n, max_length=20, rng=rng) for n in [4000, 4000, 40000]
    )
    speakers = {"grammar": text, "parrot": parrot(reference, text, rng)}
    speakers |= {
        "parrot who heard more": parrot(more, text, rng),
        "shuffled": rlm.shuffle(text, rng=rng),
    }
    judge = judge_of_unseen_pairs(reference, n_classes[0])
    scores = {
        name: {
            "order agreement": rlm.order_agreement(t, reference),
            "unseen pairs": judge(t).mean(),
        }
        for name, t in speakers.items()
    }
    return pd.DataFrame(scores).T.rename_axis("speaker")


known = sweep(rules_or_memory, [{}])
means = known.groupby("speaker")[["order agreement", "unseen pairs"]].mean().round(2)
words = {"order agreement": "all pairs (order agreement)", "shuffled": "grammar, shuffled"}
caption = f"The share of pairs in order, over {n_grammars} grammars. Chance gives 1/2:"
results.show(means, say=caption, words=words)

# %% [markdown]
# Unseen pairs catch the first parrot but not the second, and a child has heard far more than any
# corpus holds. Here are the children.

# %%
spoken = novel.query("speaker == 'child' and version == 'speech'")
periods = spoken.assign(months=np.where(spoken.age < 24, "before 24", "after 24"))
totals = periods.groupby(["months", "classes", "corpus", "child"])[["right", "pairs"]].sum()
share = (totals.right / totals.pairs)[totals.pairs >= 30]
share = share.sort_index(level="months", ascending=False, sort_remaining=False)  # Youngest first.
results.mean(
    "share of the children's unseen pairs in order", share, ["months", "classes", "corpus"]
)

# %% [markdown]
# The rise could be word classes, a growing memory of speech outside the recordings, or only the
# return of the small words between the others. The last is enough for [order agreement](../manual/glossary.md#order-agreement), as [the
# chapter](../beyond/4b_cohort.ipynb) shows.
#
# ## What can 1,000 words tell?
#
# We place model texts whose parameters we know, with and without Zipf's law.


# %%
def recover(x_d, x_s, alpha, rng, T=2000, N=50):
    ensemble = replace(rlm.Ensemble.at(N, T, x_d, x_s, p=0.6), bias=rlm.bias.power_law(T, alpha))
    found = place_and_predict(rlm.sample(ensemble.draw(rng), 1000, max_length=30, rng=rng), rng)
    return {f"found {name}": value for name, value in found.items()} | {"T": T, "N": N}


grid = {"x_d": true_x_d, "x_s": [0.02, 0.1, 0.5, 2, 10], "alpha": [0, 1]}
check = sweep(recover, grid, n_grammars=-(-n_grammars // 4))
results.table("cohort_recovery", check)

# %%
table = results.load("cohort_recovery")
axes = plot.panels(table.alpha.nunique(), sharey=True)
for ax, (alpha, rows) in zip(axes, table.groupby("alpha")):
    typical = rows.groupby("x_s")[["found x_s_low", "found x_s", "found x_s_high"]].median()
    low, middle, high = typical.T.to_numpy()
    ax.errorbar(typical.index, middle, [middle - low, high - middle], fmt="o")
    ax.set(
        xscale="log",
        yscale="log",
        xlabel="true surface temperature $x_s$",
        ylabel="estimated $x_s$",
    )
    ax.set_title("with Zipf's law" if alpha else "no bias")
    plot.theory(typical.index, typical.index, ax=ax)
results.figure("cohort_recovery")

# %% [markdown]
# **`place` tells a hot lexicon from a cold one, with Zipf's law (b) or without (a), but only
# roughly.** The bars are typical 90% intervals, and the dashed line is the truth. With Zipf's law
# a very hot text comes out too cold, and its interval reaches below 1. The deep temperature shows
# only when the lexicon is cold.
#
# ## The children's paths
#
# We place 1,000 words from every two months of each child and mother. A text is *inside* the cold
# corner if the 90% intervals of both its temperatures lie below 1. The model *fits* it unless it is
# further from the model texts than 99% of those are from each other.

# %%
stages = pd.cut(placed.age, [0, 24, 28, np.inf], labels=["before 24", "24 to 28", "after 28"])
staged = placed.assign(months=stages, fits=placed.fit >= 0.01)
staged["inside"] = (staged.x_d_high < 1) & (staged.x_s_high < 1)
typical = staged.groupby([*person, "months"], observed=True).mean()
typical = typical.sort_index(level="months")

# %%
words = {
    "x_d": "deep temperature",
    "x_s": "surface temperature",
    "x_s_high": "upper end of its 90% interval",
    "alpha": "bias towards Zipf's law",
}
medians = staged.groupby(["speaker", "months"], observed=True)[list(words)].median().round(2)
results.show(medians, say="The median estimates, by the child's age:", words=words)

# %%
hers = typical.xs("child", level="speaker")
outside = (hers.xs("before 24", level="months").inside < 1).astype(float).groupby("corpus")
name = "share of children not yet inside the cold corner before 24 months"
results.finding(name, outside.agg(rlm.scaling.share), n=outside.count())
results.mean("share of the children's texts that the model fits", hers.fits, ["months", "corpus"])


# %%
def cooling(texts):
    middle = (
        texts[texts.speaker == "child"]
        .groupby(["corpus", "child", "months"], observed=True)[["x_d", "x_s"]]
        .median()
    )
    logs = np.log10(middle).rename_axis(columns="x").stack().unstack("months")
    return (logs.get("before 24", np.nan) - logs["after 28"]).dropna()


moves = pd.concat(
    {"all": cooling(staged), "fitting": cooling(staged[staged.fits])}, names=["texts"]
)
name = "decades by which a child cools from before 24 months to after 28"
results.mean(name, moves, ["x", "texts", "corpus"])

# %% [markdown]
# A *decade* is a factor of ten in temperature. Children and mothers alike come out with a cold
# lexicon and little bias. But the model fits only about half of the earliest texts, and only our
# smaller model texts have a bias. So we do not trust these temperatures. We added the choice of
# fitting texts after seeing the paths.
#
# ## A prediction
#
# A grammar at the fitted point gives only about half to two thirds of the children's clustering,
# and from two thirds to all of their mothers'. A ratio of 1 would be a perfect prediction.

# %%
means = typical.groupby(person).mean()
results.mean(
    "predicted over measured clustering", means.predicted / means.clustering, ["speaker", "corpus"]
)
