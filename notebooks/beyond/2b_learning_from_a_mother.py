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
#     effort: 60
#     part: beyond
#     split_from: 2a_how_much_to_hear
# ---

# %% [markdown]
# # What can a grammar learn from a mother?
#
# *Beyond the paper (Lalegani & De Giuli), whose grammars are random. Here a grammar is fitted to what
# one mother said to her child. [The chapter before](2a_how_much_to_hear.ipynb) fits one to a known grammar.*
#
# **A grammar that is fitted to a mother's speech finds most [parts of speech](../manual/glossary.md#part-of-speech), but it owes that to
# neighbouring words and not to its trees,** which group words into phrases. Learners with no trees
# find them as well, and one of them predicts the mother better with as many adjustable weights. Four
# thousand [utterances](../manual/glossary.md#utterance) do nearly as well as nine thousand, if the learner hears them several times.
# Its own speech does not develop as her child's does.

# %%
import os
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import xlogy

import rlmlib as rlm
from rlmlib import learning, plot, scaling

# %% tags=["parameters"]
corpora = None  # folder that holds childes/; by default RLMLIB_CORPORA; False for none
test_recordings = [4, 14]  # of her twenty, counted from 0
symbols = 45  # of each learner, a third of them for branching; quick: 6
rounds = 5  # times that they hear her recordings; quick: 1
batch = 64  # utterances between two changes of their rules
n_learners = 3  # quick: 2
large_chain = 200  # states of the largest chain; quick: 8
portions = [250, 1000, 4000]  # utterances for the learners who get fewer; quick: [4000]
seed = 15
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("2b_learning_from_a_mother", globals())
plot.use_style()
classes = ["nouns", "verbs", "pronouns", "determiners", "auxiliaries"]
classes += ["prepositions", "adjectives", "adverbs", "interjections"]
folder = None if corpora is False else corpora or os.environ.get("RLMLIB_CORPORA")
if folder and not Path(folder, "childes/Eve").expanduser().is_dir():
    raise ValueError(f"corpora must be the folder that holds childes/Eve, and {folder} does not")

# %% [markdown]
# ## A real mother
#
# The text is what Eve's mother said between Eve's 18th and 27th month (Brown 1973, from
# [CHILDES](../manual/glossary.md#childes); MacWhinney 2000). We keep about 10,200 intelligible utterances of up to 15 words. Two of
# the twenty recordings are held out whole as a test, so the learner has heard no part of those
# conversations. We may not pass the transcripts on, so unless you set `corpora` this page plots our
# saved measurements.
#
# The learner is a grammar with 45 [hidden symbols](../manual/glossary.md#hidden-symbol). It builds an utterance as a *tree*: each of 15
# symbols splits into two symbols, and the other 30 are *categories*, which give words. (The [start
# symbol](../manual/glossary.md#start-symbol) may also give a word, for utterances of one word.) Each rule has a probability, or *weight*,
# which starts at random. `learning.fit` trains them by [expectation–maximisation](../manual/glossary.md#expectation-maximisation) (EM): it works out how
# often each rule was probably used in a [batch](../manual/glossary.md#batch) of 64 utterances, and moves the weights towards that.
# It goes through the recordings five times. Words that it hears only once count as one word, `<unk>`.
#
# We never tell it a part of speech, but the transcripts have them, mostly from an automatic tagger.
# (They count a [clitic](../manual/glossary.md#clitic) such as *'s* as a word.) Older files have the [tags](../manual/glossary.md#tag) of the program MOR, and
# newer ones those of Universal Dependencies. We sort either kind into the same nine classes. We
# give each test word its likeliest category in its sentence, and name each category after its
# commonest part of speech. The *agreement* is the share of words that are then named rightly.


# %%
def mother_and_child(folder, recordings, seed):
    """What the learner hears, in a random order; the recordings of the test; and Eve."""
    mother, eve = (rlm.read_corpus(Path(folder, "childes/Eve"), speaker=s) for s in ["MOT", "CHI"])
    kept = mother.lengths <= 15
    kept[mother.breaks[:, 0]] = False
    order = np.random.default_rng(seed).permutation(np.flatnonzero(kept))
    aside = np.isin(mother.sources[order], np.unique(mother.sources)[recordings])
    return mother.select(order[~aside]), mother.select(order[aside]), eve


UNIVERSAL = {
    **{"noun": "nouns", "propn": "nouns", "verb": "verbs", "pron": "pronouns"},
    **{"adp": "prepositions", "intj": "interjections"},
}
CLASSES = {
    **{"n": "nouns", "v": "verbs", "part": "verbs", "pro": "pronouns", "det": "determiners"},
    **dict.fromkeys(["aux", "cop", "mod"], "auxiliaries"),
    **{"prep": "prepositions", "adj": "adjectives", "adv": "adverbs", "co": "interjections"},
    **UNIVERSAL,
}


# %%
def tagged(grammar, text):
    return named(rlm.posterior(grammar, text).tags.argmax(axis=1), text)


def named(categories, text):
    """A row for each word: its category, its part of speech, and its category's commonest one."""
    words = pd.DataFrame(
        {"word": np.take(text.vocabulary, text.words), "true": text.parts_of_speech}
    )
    words["category"] = categories
    words = words[words.true != ""]
    tags = words.true.str.lower().str.replace("^.*#|:.*", "", regex=True)
    if tags.isin(UNIVERSAL).any():  # MOR's "part" is a participle, and theirs is a particle.
        tags = tags.replace("part", "particles")
    words = words.assign(true=tags.replace(CLASSES))
    return words.assign(named=words.groupby("category").true.transform(lambda t: t.mode()[0]))


def agreement(words):
    """Overall, and for each class the F1 score, which counts both misses and false alarms."""
    right = words.true[words.true == words.named]
    sizes = pd.concat([words.true, words.named]).value_counts()
    scores = 2 * right.value_counts().reindex(sizes.index, fill_value=0) / sizes
    return {"agreement": len(right) / len(words), **scores.reindex(sorted(classes))}


# %%
def speech(text, rng):
    orders = (text.select(rng.permutation(len(text))) for _ in range(10))
    sides = [rlm.side_consistency(order, n_pairs=60) for order in orders]
    return {"MLU": text.lengths.mean(), "side consistency": np.mean(sides)}


# %%
def grow_up(text, test, rng):
    """The finished grammar, and a row for each exam on the way."""
    kept = {}

    def watch(grammar, n_heard):  # Keep the first grammar, and one for each doubling.
        kept.setdefault(int(np.log2(n_heard)), (n_heard, grammar))

    options = {"n_branching": symbols // 3, "restarts": 1, "rounds": rounds, "progress": False}
    fitted = learning.fit(
        text, symbols, held_out=test, batch=batch, watch=watch, rng=rng, **options
    )
    rows = [
        {"sentences": n, **agreement(tagged(grammar, test))}
        | speech(rlm.sample(grammar, 3000, max_length=15, rng=rng), rng)
        for n, grammar in [*kept.values(), (rounds * len(text), fitted)]
    ]
    return fitted, pd.DataFrame(rows).assign(perplexity=rlm.perplexity(fitted, test))


# %% [markdown]
# Some agreement comes free, since a category that holds little but *you* is a category of pronouns.
# So a control learns from the same utterances with the words of each one [shuffled](../manual/glossary.md#shuffled-words), and is tested on
# shuffled ones. Other learners get only a part of the recordings, and hear it more often.


# %%
def learners(heard, test, rng):
    runs = [grow_up(heard, test, rng) for _ in range(n_learners)]
    shuffled = (rlm.shuffle(text, within_sentences=True, rng=rng) for text in [heard, test])
    tables = [rows.assign(hears="the mother", learner=i) for i, (_, rows) in enumerate(runs)]
    tables.append(grow_up(*shuffled, rng)[1].assign(hears="shuffled", learner=0))
    return [grammar for grammar, _ in runs], pd.concat(tables)


def with_less(heard, test, rng):
    options = {"n_branching": symbols // 3, "restarts": 1, "held_out": test, "progress": False}
    for n in np.repeat(portions, 2):
        text = heard.select(rng.permutation(len(heard))[:n])
        fitted = learning.fit(
            text, symbols, rounds=rounds * 6000 // max(n, 320), rng=rng, **options
        )
        yield {"utterances": n, "agreement": agreement(tagged(fitted, test))["agreement"]}


def largest_categories(words):
    groups = words.assign(right=words.true == words.named).groupby("category")
    common = groups.word.agg(lambda some: ", ".join(some.value_counts().index[:5]))
    found = {"share of words": groups.size() / len(words), "mostly": groups.named.first()}
    found |= {"agreement": groups.right.mean(), "commonest words": common}
    return pd.DataFrame(found).sort_values("share of words", ascending=False, kind="stable")


# %% [markdown]
# ## Simpler rivals
#
# Shuffling shows that the order of words matters, but not that *trees* do. For that we need rivals
# that use order and have no trees.
#
# The first are *[n-gram](../manual/glossary.md#n-gram)* models, which predict each word from the $n - 1$ before it. Kneser–Ney
# smoothing takes 0.75 from each count, and shares it out by a shorter context. All are scored by
# *[perplexity](../manual/glossary.md#perplexity)*: the number of equally likely choices that would be as hard as guessing the next
# word, or the end of the utterance. `<unk>` says that a word is new, but not which word it is. So
# every model shares the chance of `<unk>` equally among the words that it lacks, out of a fixed
# dictionary of ten million. All of them know the same words, so that size scales every perplexity
# alike, and does not change their order.


# %%
def kneser_ney(n, heard, test, vocabulary, dictionary=10**7):
    def grams(text):
        lines = ([w if w in vocabulary else "<unk>" for w in s] for s in text.sentences())
        lines = (["<s>"] * (n - 1) + line + ["</s>"] for line in lines)
        return [tuple(line[i : i + n]) for line in lines for i in range(len(line) - n + 1)]

    counts, asked, levels = Counter(grams(heard)), grams(test), []
    for _ in range(n):  # A shorter gram counts the different words that come before it.
        levels.append(
            (counts, Counter(g[:-1] for g in counts.elements()), Counter(g[:-1] for g in counts))
        )
        counts = Counter(gram[1:] for gram in counts)
    chances = np.full(len(asked), 1 / (len(vocabulary) + 1))
    for k, (counts, totals, kinds) in enumerate(levels[::-1], 1):
        for i, gram in enumerate(g[-k:] for g in asked):
            if total := totals[gram[:-1]]:
                chances[i] = (
                    max(counts[gram] - 0.75, 0) + 0.75 * kinds[gram[:-1]] * chances[i]
                ) / total
    n_new = sum(w not in vocabulary for s in test.sentences() for w in s)
    return np.exp(
        (n_new * np.log(dictionary - len(vocabulary)) - np.log(chances).sum()) / len(asked)
    )


# %% [markdown]
# Two more rivals put each word into one of 30 classes, whatever its sentence. The crudest gives the
# 29 *commonest words* a class each, and the last class to all the rest. The other *clusters word
# pairs*. It moves one word at a time to the class that lets classes best predict their neighbours,
# as judged by the table of how often each class follows each other.


# %%
def clustered(pairs, n_classes, rng):
    """`pairs` counts neighbours. Its last word is an utterance's edge, in a class of its own."""
    classes = np.append(rng.integers(n_classes, size=len(pairs) - 1), n_classes)
    one_hot = np.eye(n_classes + 1)
    table = one_hot[classes].T @ pairs @ one_hot[classes]
    rows, columns = one_hot[:-1, :, None], one_hot[:-1, None, :]
    for word in np.tile(np.argsort(-pairs.sum(axis=1)[:-1], kind="stable"), 5):
        others = np.arange(len(pairs)) != word
        after, before = (np.bincount(classes, p[word] * others) for p in [pairs, pairs.T])
        # What the word adds to the table, for each class that it might be in.
        adds = rows * (after + pairs[word, word] * columns) + before[:, None] * columns
        trials = table - adds[classes[word]] + adds
        sizes = trials.sum(axis=2)
        likelihoods = xlogy(trials, trials).sum(axis=(1, 2)) - 2 * xlogy(sizes, sizes).sum(axis=1)
        classes[word] = likelihoods.round(6).argmax()
        table = trials[classes[word]]
    return classes[:-1]


# %%
def word_classes(heard, test, vocabulary, n_classes, rng):
    """The class of each word of the test, by each of the two methods."""
    number, edge = {word: i for i, word in enumerate(vocabulary)}, len(vocabulary)
    said, asked = (
        np.array([number.get(w, number["<unk>"]) for line in text.sentences() for w in line])
        for text in [heard, test]
    )
    stream, pairs = np.insert(said, heard.offsets, edge), np.zeros((edge + 1, edge + 1))
    np.add.at(pairs, (stream[:-1], stream[1:]), 1)
    counts = pd.Series(pairs.sum(axis=1)[:-1], vocabulary)
    counts["<unk>"] = 0  # It is not one word.
    ranks = counts.rank(method="first", ascending=False).clip(upper=n_classes).to_numpy()
    return {"commonest words": ranks[asked], "clusters": clustered(pairs, n_classes, rng)[asked]}


# %% [markdown]
# The closest rival is a *chain*, or [hidden Markov model](../manual/glossary.md#hidden-markov-model). Each word has a hidden category, as in
# our grammar, but that depends only on the category before it. So a chain is our learner without
# the trees, and `fit(shape="chain")` trains it in the same way, on the same speech.
#
# "Equal size" can mean two things, and we try both. One chain has as many *categories* as the
# grammar. Another has as many *weights* to adjust, which gives it about 55 categories. A third is
# large, with 200. Agreement rises by itself with the number of categories, so we compare it only at
# 30.


# %%
def contest(grammar, heard, test, rounds, large_chain, rng):
    """A row for this grammar, and one for each rival that has categories."""
    n, T = np.count_nonzero(grammar.p == 1), grammar.T
    n_weights = np.count_nonzero(grammar.p < 1) * grammar.N**2 + n * T
    matched = round(np.roots([1, T, -n_weights]).max())  # A chain of k states has k² + k T.
    options = {"held_out": test, "restarts": 1, "rounds": rounds, "rng": rng, "progress": False}
    models = {"trees": (n, grammar)} | {
        name: (size, learning.fit(heard, size, shape="chain", **options))
        for name, size in {"chain": n, "matched chain": matched, "large chain": large_chain}.items()
    }
    for name, (size, model) in models.items():
        right = agreement(tagged(model, test))["agreement"] if size == n else np.nan
        yield name, size, right, rlm.perplexity(model, test)
    for name, found in word_classes(heard, test, grammar.vocabulary, n, rng).items():
        yield name, n, agreement(named(found, test))["agreement"], np.nan


SCORES = ["model", "categories", "agreement", "perplexity"]


# %% [markdown]
# ## What the learner finds
#
# The learners hear 8,799 utterances, and are tested on 1,396. We now train every one, or load what we
# measured, and look first at one grammar's categories.


# %%
def measure_mother(rng):
    heard, test, eve = mother_and_child(folder, test_recordings, seed)
    fitted, history = learners(heard, test, rng)
    ngrams = [kneser_ney(n, heard, test, set(fitted[0].vocabulary)) for n in [1, 2, 3]]
    child = [
        {"speaker": who, "age": age, **speech(text.select(text.child_ages // 2 == age // 2), rng)}
        for who, text in {"Eve": eve, "her mother": heard}.items()
        for age in range(19, 28, 2)
    ]
    contests = (
        pd.DataFrame(contest(grammar, heard, test, rounds, large_chain, rng), columns=SCORES)
        for grammar in fitted
    )
    return {
        "learners": history,
        "categories": largest_categories(tagged(fitted[0], test)),
        "ngrams": pd.DataFrame({"n": [1, 2, 3], "perplexity": ngrams}),
        "eve": pd.DataFrame(child),
        "portions": pd.DataFrame(with_less(heard, test, rng)),
        "rivals": pd.concat(rows.assign(learner=i) for i, rows in enumerate(contests)),
    }


if folder:
    for name, table in measure_mother(np.random.default_rng(seed)).items():
        results.table(f"hearing_{name}", table.reset_index(drop=True).round(4))
load = results.load if folder else results.saved

# %%
history, found, ngrams, eve = (
    load(f"hearing_{name}") for name in ["learners", "categories", "ngrams", "eve"]
)
real = history[history.hears == "the mother"]
words = {"mostly": "commonest part of speech", "agreement": "share with that part of speech"}
results.show(
    found.head(10).round(2), say="The first learner's ten largest categories:", words=words
)

# %% [markdown]
# ## Which categories come first?

# %%
table = results.load("hearing_learners")
best_first = table[table.hears == "the mother"][classes].mean().sort_values(ascending=False).index
for ax, name in zip(plot.panels(3, 3, figsize=(9, 6.5), sharex=True, sharey=True), best_first):
    for (hears, _), run in table.groupby(["hears", "learner"]):
        ax.semilogx(run.sentences, run[name], "C0-" if hears == "the mother" else "k--")
    ax.set(title=name, ylim=(0, 1))
ax.figure.supxlabel("utterances heard, repeats included", size="medium")
ax.figure.supylabel("F1 score of the class", size="medium")
results.figure("hearing_categories")

# %% [markdown]
# **Most classes emerge together. Adverbs and adjectives come later, and are learned least well.** Each blue
# curve is one learner, first tested after 64 utterances, and the dashed one is the shuffled
# control. A class's *[F1 score](../manual/glossary.md#f1-score)* is 1 if all of its words, and no others, are given its name. It is 0
# until the class is the commonest in some category.
# Pronouns, auxiliaries and [determiners](../manual/glossary.md#determiner) score well even in the control, because a few words make up
# most of each class.
# Nouns and verbs have many words each, and there the gain over the control comes from the order of
# words.


# %%
def halfway(runs):
    curves = runs.groupby("sentences")[classes].mean().rename_axis(columns="class")
    curves = curves.drop(columns="adjectives")
    gains = (curves - curves.iloc[0]) / (curves.iloc[-1] - curves.iloc[0])
    return np.exp(gains.apply(lambda gain: scaling.time_to(0.5, np.log(gain.index), gain)))


times, errors = scaling.jackknife(real, halfway, unit="learner")
caption = "The utterances heard when a class has made half of its gain:"
results.finding(
    "when a class of the mother's speech emerges",
    times.sort_values(),
    errors[times.sort_values().index],
    say=caption,
)

# %% [markdown]
# ## How many utterances does it need?
#
# A class's *gain* is the rise of its F1 score from the first test to the last. Adjectives are not in
# the table. Those times compare the classes, but they do not say how much speech is needed. They mostly count
# the learner's changes of its rules, of which it takes about 30. With `batch = 16` or `256`, the
# whole figure moves to the left or the right by a factor of about three. To ask about the speech
# itself, we give the learner less of it, and let it listen again and again.

# %%
first, last = (history[history.sentences == n] for n in history.sentences.agg(["min", "max"]))
portion = load("hearing_portions").groupby("utterances").agreement
runs = {"one batch": first.query("hears != 'shuffled'").agreement}
runs |= {f"{n:,} utterances": values for n, values in portion}
runs |= {
    f"all of {name}": last[last.hears == who].agreement
    for who, name in {"the mother": "them", "shuffled": "them, shuffled"}.items()
}
runs = pd.concat(runs, names=["learned from"]).groupby("learned from", sort=False)
caption = "The agreement over all words:"
results.finding("agreement with the tags of her speech", runs.mean(), runs.sem(), say=caption)

# %% [markdown]
# **Four thousand utterances do nearly as well as all 8,800, and a thousand give about two thirds of the gain.**
# The first row is the learner after one batch of 64, and the last is the control.

# %% [markdown]
# ## What do the trees add?
#
# **Next to nothing, on this speech.** Each learner was trained from three random starts, and the
# errors show how those differ.

# %%
rivals = load("hearing_rivals")
tags = rivals.dropna(subset="agreement").groupby("model", sort=False).agreement
caption = "The agreement with the parts of speech, with 30 categories or classes:"
results.finding("agreement of each model with her tags", tags.mean(), tags.sem(), say=caption)

# %% [markdown]
# **A chain, and clustered word pairs, find the parts of speech about as well as the grammar does.**
# All three are far ahead of the commonest words, so they have learned something from word order. But
# a word's neighbours are enough to tell its class. Next we ask how well each predicts the mother.

# %%
guesses = rivals.dropna(subset="perplexity").groupby("model", sort=False).perplexity
scores = {model: (values.mean(), values.sem()) for model, values in guesses}
scores |= {f"{n}-gram": (value, 0) for n, value in zip(ngrams.n, ngrams.perplexity)}
caption = "The perplexity of the test recordings. Lower is better:"
results.finding(
    "perplexity of the mother's speech", pd.Series(scores).rename_axis("model"), say=caption
)

# %% [markdown]
# **With as many categories, the chain predicts about as well as the grammar. With as many weights,
# it predicts better.** Word pairs beat the grammar too, but that is a matter of size. An n-gram
# model stores each pair that it has heard, while the grammar must pass all that it knows about a word
# through 30 categories. With 200, a chain beats word pairs and is level with triples.
#
# [The audit](../audits/8p_audit_mother.ipynb) tests on all twenty recordings in turn. There the trees
# predict as well as the chain with as many categories, and the rest is as here.
#
# ## Does it speak like Eve?
#
# No. At each test we let the learner speak, and take two measures. The *[mean length of utterance](../manual/glossary.md#mean-length-of-utterance)*
# (MLU) is counted in words. [*Side consistency*](4c_first_combinations.ipynb) is the chance that a
# word stands on the same side in two different two-word utterances, as *more* does in *more milk*
# and *more tea*. It is 1/2 if words come in any order.

# %%
spoken = real[["learner", "sentences", "MLU", "side consistency"]].assign(speaker="a learner")
results.table("hearing_speech", pd.concat([eve, spoken], ignore_index=True))

# %%
table = results.load("hearing_speech")
models, people = table[table.speaker == "a learner"], table[table.speaker != "a learner"]
axes = np.reshape(plot.panels(2, 2, figsize=(8, 5.2), sharex="col", sharey="row"), (2, 2))
for (left, right), name in zip(axes, ["MLU", "side consistency"]):
    for _, run in models.groupby("learner"):
        left.semilogx(run.sentences, run[name], "C0")
    for speaker, rows in people.groupby("speaker"):
        right.plot(rows.age, rows[name], "C1o-" if speaker == "Eve" else "0.6", label=speaker)
    left.set_ylabel(name)
axes[0, 0].set(title="the learners", ylabel="MLU (words)", ylim=(0, 5.5))
axes[0, 1].legend()
left.set_xlabel("utterances heard")
right.set_xlabel("Eve's age (months)")
results.figure("hearing_speech")

# %% [markdown]
# **The learner starts with long utterances in any order (a, c), and Eve with short ordered ones (b,
# d).** The clear difference is in length: the learner has the mother's MLU almost at once, while
# Eve's doubles. The difference in order is weaker evidence. The learners rise from about 1/2 to the
# mother's average, and Eve is above 1/2 from the start. But each point of (d) pools only two
# months, and even the mother's fall to about 0.6 at times. We keep all of Eve's utterances, and only
# the short and intelligible ones of her mother's.
#
# ## Limits
#
# - **This is one mother, and one kind of learner.** The recordings are a small part of what Eve
#   heard, and she had listened for 18 months before they began. So utterances heard cannot be
#   turned into an age, and Eve may have had a disordered stage that we cannot see. The learner
#   starts disordered because we start it at random, and it has no limit of memory that would keep
#   its utterances short. We only cut them at 15 words, as we cut the mother's.
# - **Trees may matter elsewhere.** Her utterances average between four and five words, which leaves
#   little room for one phrase inside another. EM may also miss a better grammar of the same size.
#   So we show that this learner gains little from trees, and not that her language has none.
# - **The test text is used twice.** It also picks the best of the five rounds, and names the
#   categories. That flatters the grammar and the chains a little, and not the n-grams. It flatters
#   the learners with less speech most, since they have more rounds to pick from. The errors show
#   only how the three learners differ.
# - **TalkBank's newer files give the same answers, but not every number within its error.** We
#   measured a copy from 2019. One from 2025 has another tagger's parts of speech, and writes
#   compounds such as *ice cream* as two words, so every learner takes another random path. So it
#   does after any small change in the text. The grammar, the chain and the clusters then still come
#   out close together. But the agreement after 250 utterances moves by 0.05, and the time at which a
#   class emerges by a third or more. Those rest on one to three learners, whose errors can be
#   far too small by chance, so do not read much into the order of neighbouring classes.
#
# ## Things to try
#
# - With the transcripts, set `rounds = 15`. Do the trees pull ahead of the chains, given time?
# - Run `results.show(found.tail(10))`. What have the small categories specialised in?
# - Fit a grammar to your own transcripts, in [A_your_own_analysis](../A_your_own_analysis.ipynb).
