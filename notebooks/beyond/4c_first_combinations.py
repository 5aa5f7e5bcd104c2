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
#     after: 4b_cohort
#     effort: 150
#     part: beyond
# ---

# %% [markdown]
# # Do children start with their words in any order?
#
# *Beyond the paper: a direct test of its claim about children.*
#
# **Not at the age that the paper names. Before they are two, children keep each word to one side in
# their two-word [utterances](../manual/glossary.md#utterance), and this hardly changes at 22 to 26 months.** The paper proposes that a
# child's grammar starts out *[hot](../manual/glossary.md#hot-and-cold)*, so that her words come in any order, and *cools* through a
# [transition](../manual/glossary.md#transition) at that age. We first work out what this predicts, on model children who are recorded
# like the real ones. The real children are already ordered, about as much as their mothers, and lack
# the rise that the paper's [paths](../manual/glossary.md#gamma) predict. A second [cohort](../manual/glossary.md#cohort), in four more languages, gives the same
# answer, and so does a third.
#
# The few who were recorded combining words before 18 months do start nearer to disorder, and then
# rise. That may be the paper's transition, some months early. We could not tell it from transcribed
# babble.
#
# Unless you set `corpora`, we use our saved measurements. The *first* cohort is the 23 children of
# [the previous chapter](4b_cohort.ipynb), who learn English or French. The *second* is 28 children
# who learn Cantonese, Danish, Estonian or Spanish. The *third* is 23 more who learn English, but few of
# them were recorded before they were two.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import softmax

import rlmlib as rlm
from rlmlib import bias, cohorts, plot

# %% tags=["parameters"]
corpora = None  # folder that holds the three cohorts; by default RLMLIB_CORPORA
n_corpora: int | None = None  # how many corpora of each cohort to use, if not all; quick: 1
adult = "Mother"  # the speaker to set beside each child
n_pairs = 60  # different two-word utterances in each measurement
split = 24  # the age of the supposed transition, in months
n_grammars = 46  # model children on each path; quick: 3
seed = 12
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("4c_first_combinations", globals())
plot.use_style()

# %% [markdown]
# ## Side consistency
#
# Take a child's first 60 different two-word utterances. Pick a word that recurs, with a weight of
# one for each time that it does, and two of its utterances, such as *more milk* and *more tea*.
# **[Side consistency](../manual/glossary.md#side-consistency)** is the chance that the shared word is on the same side in both. It is 1 if
# every word keeps its place. If words come in any order it is 1/2, however common some of them are.
# It needs no adult to compare with, and the length of her other utterances does not enter.

# %%
lines = ["more milk", "more tea", "more ball", "ball gone", "tea gone"]
value = rlm.side_consistency(rlm.Corpus.from_sentences(map(str.split, lines)), n_pairs=5)
print(f"'More' (twice) and 'gone' keep their sides, and 'tea' and 'ball' do not: {value:.2f}.")

# %% [markdown]
# We measure it three ways: on her *first* pairs, if she has enough of them before 24 months; on her
# *later* pairs, from 26 to 32 months; and every two months, for a figure.


# %%
def course(child):
    for age, speaker, text in cohorts.speakers(child, 2, seed):
        two = {"two-word utterances": np.sum(text.lengths == 2), "MLU": text.lengths.mean()}
        labels = {"corpus": child.corpus, "child": child.name, "speaker": speaker, "age": age}
        yield labels | two | {"side consistency": rlm.side_consistency(text, n_pairs)}


# %%
def summary(child):
    shuffled = rlm.shuffle(child.speech, within_sentences=True, rng=seed)
    common = np.isin(child.speech.words, np.argsort(-np.bincount(child.speech.words))[:10])
    rarer = child.speech.select(~np.logical_or.reduceat(common, child.speech.offsets[:-1]))
    versions = {"child": child.speech, "child, shuffled": shuffled, "child, rarer words": rarer}
    versions["mother"] = child.adult
    for speaker, text in versions.items():
        if len(text):
            who = {"corpus": child.corpus, "child": child.name, "speaker": speaker}
            yield who | cohorts.first_and_later(text, n_pairs, split)


# %%
ends = {"first": "", "second": "_second", "third": "_third"}


def of_cohorts(names, **measures):
    """A table for each keyword, whose function gives a child's rows. Without transcripts, ours."""
    parts = {name: [] for name in measures}
    for cohort in names:
        children = cohorts.of_the_book(cohort, corpora, adult, n_corpora)
        for name, rows_of in measures.items():
            if children:
                table = pd.DataFrame(row for child in children for row in rows_of(child)).round(4)
                results.table(name + ends[cohort], table)
            else:
                table = results.saved(name + ends[cohort], ignore=["n_grammars"])
            parts[name].append(table.assign(cohort=cohort))
    return [pd.concat(tables, ignore_index=True) for tables in parts.values()]


# %%
sides, by_age = of_cohorts(ends, sides=summary, sides_by_age=course)

# %% [markdown]
# ## What the paper predicts
#
# The model has two [temperatures](../manual/glossary.md#temperature), and each is hot above 1. The *deep* one, [$x_d$](../manual/glossary.md#x_d), says how freely
# categories combine: when it is hot, any category can follow any other. The *surface* one, [$x_s$](../manual/glossary.md#x_s),
# says how freely they choose words: when it is hot, any word can stand for any category. Either is
# enough to scramble speech. So the paper has three *paths* into order. On path 1 the [syntax](../manual/glossary.md#syntax) cools,
# on path 3 the [lexicon](../manual/glossary.md#lexicon), and on path 2 both. It favours 2 and 3.
#
# A model child has 20 categories and 1,000 words. Her temperature falls from 10 at 22 months to 0.1
# at 26. She is recorded in the months of one child of the first cohort, and says as many two-word utterances as
# that child did. We try each path with and without a *[bias](../manual/glossary.md#bias)* that gives her words [Zipf's law](../manual/glossary.md#zipf-law) of
# frequencies.

# %%
paths = {
    "1": lambda x: (x, 0.03),
    "2": lambda x: (x, x),
    "3": lambda x: (0.09, x),
    "never hot": lambda x: (0.09, 0.03),
}
hers = by_age.query("speaker == 'child' and cohort == 'first'").groupby(["corpus", "child"])
calendars = [rows.set_index("age")["two-word utterances"] for _, rows in hers]


# %%
def model_child(path, zipf, rng, N=20, T=1000, tenfold=2, colder=1, early=0, scatter=0):
    """Her weights stay the same numbers as she cools. `tenfold` is the months that cooling tenfold takes."""
    deep, surface = rng.normal(size=N * N), rng.normal(size=(N, T))
    calendar, words = calendars[rng.integers(len(calendars))].loc[: split + 8], []
    crossing = split - early + scatter * rng.normal()
    for age, n in calendar.items():
        x_d, x_s = paths[path](10 ** np.clip((crossing - age) / tenfold, -1, 1))
        M = softmax(deep * np.sqrt(colder * np.log(N) / (2 * x_d)))
        O = softmax(surface * np.sqrt(np.log(T) / (2 * x_s)) + bias.power_law(T, zipf), axis=1)
        tags = np.ravel(np.divmod(rng.choice(N * N, n, p=M), N), order="F")
        words += list(O.cumsum().searchsorted(tags + rng.random(2 * n)) % T)
    ages, names = calendar.index.repeat(calendar), [f"w{i}" for i in range(T)]
    text = rlm.Corpus(words, 2 * np.arange(len(ages) + 1), names, child_ages=ages)
    return cohorts.first_and_later(text, n_pairs, split)


# %%
models = results.sweep(model_child, {"path": list(paths), "zipf": [0, 1]}, cache=None)
models = models.assign(
    bias=models.zipf.map({0: "none", 1: "Zipf"}), rise=models.later - models["first"]
)
models = models.set_index(["path", "bias"])
results.mean("side consistency of model children's first pairs", models["first"], ["path", "bias"])
results.mean("rise of model children's side consistency", models.rise, ["path", "bias"])

# %% [markdown]
# These predictions give two criteria, which we fixed before measuring the real children in this way.
#
# 1. **On paths 1 and 2, the first pairs are in any order.** A child on either has a side
#    consistency below 0.6.
# 2. **On every path, order rises across the transition.** Path 3 can be partly ordered from the
#    start, since its syntax is cold, so only this can test it. From the first pairs to the later
#    ones, the rise is above 0.1.
#
# A child who was never hot has no rise. She is often missing from the count, because a cold model
# says too few different pairs.
#
# ## The children

# %%
real = sides.assign(rise=sides.later - sides["first"])
means = models.groupby(["path", "bias"], as_index=False)[["first", "later", "rise"]].mean()
points = pd.concat([real[real.speaker == "child"], means.assign(speaker="model")])
results.table("first_combinations", points.reset_index(drop=True))
results.table("order_by_age", by_age.dropna(subset="side consistency"))
real = real.set_index(["speaker", "cohort", "corpus"])

# %%
table = results.load("first_combinations")
ax = plt.subplots(figsize=(7, 4))[1]
ax.fill_between([0.4, 0.6, 0.6, 0.95], [-0.25, -0.25, 0.1, 0.1], 0.38, color="0.92")
for cohort, rows in table[table.speaker == "child"].groupby("cohort"):
    ax.plot(rows["first"], rows.rise, "o", alpha=0.7, label=f"{cohort} cohort")
for marker, (path, rows) in zip("s^D*", table[table.speaker == "model"].groupby("path")):
    fills = np.where(rows.bias == "Zipf", "k", "w")
    name = path if path == "never hot" else f"path {path}"
    ax.scatter(rows["first"], rows.rise, 60, fills, marker=marker, ec="k", label=name, zorder=3)
ax.set(xlabel="side consistency of the first pairs", ylabel="its rise to the later pairs")
ax.figure.legend(loc="outside right upper")
results.figure("first_combinations")

# %% [markdown]
# **At this age the children look like a model that is already cold.** Each circle is a real
# child. The larger black symbols are the model's means: filled with Zipf's law, and hollow with no
# bias. The shaded region meets at least one criterion. Some children stray into it, as single noisy
# measurements will: one who starts low by chance also seems to rise.

# %%
table = results.load("order_by_age")
ax = plt.subplots(figsize=(7, 3.6))[1]
looks = {"child": "C0o-", "fixed grammar": "C1--", "words left out": "C2:", "mother": "k-"}
for speaker, rows in table.groupby("speaker"):
    each = rows.groupby("age")["side consistency"]
    ax.plot(each.mean()[each.count() >= 5], looks[speaker], label=speaker)
ax.axvspan(22, 26, color="0.92", zorder=0)
ax.axhline(0.5, color="k", linewidth=0.5)
ax.set(xlabel="child's age (months)", ylabel="side consistency", ylim=(0.45, 0.95))
ax.legend(ncols=2)
results.figure("order_by_age")

# %% [markdown]
# Here we pool the cohorts, at every age that has five speakers or more. The children's
# mean is level through the grey band, and close to the mothers'. The two [controls](../manual/glossary.md#control) learn no
# grammar: one is the child's own later speech, selected to be as short as at each age, and the other
# her mother with common [words left out](../manual/glossary.md#words-left-out). Both are roughly level too, so neither effect hides a rise.

# %%
pooled = pd.concat([real, real.rename(lambda _: "all", level="cohort")])
by = ["speaker", "cohort"]
results.mean("side consistency of the first pairs", pooled["first"], by)
results.mean("rise of side consistency across 22 to 26 months", pooled.rise, by)

# %% [markdown]
# In brackets are the [95% interval](../manual/glossary.md#t-interval) and the number of speakers. Shuffling each utterance gives 1/2,
# as it must. *Rarer words* leaves out every utterance with one of her ten commonest words. That
# changes little, so a few fixed frames are not doing all the work.
#
# **No cohort's mean meets either criterion,** and we kept the criteria unchanged for the second and
# third. Their first pairs are clearly ordered. The second cannot exclude a rise of 0.1 by itself. The
# third does, on very few children, and so do the three together. Here is each [corpus](../manual/glossary.md#corpus) apart, with the
# third cohort's small ones pooled. Every one but the Danish is clearly above 1/2. Only Manchester, the
# Cantonese corpus and the third cohort exclude the rise by themselves.

# %%
apart = real.loc["child"].reset_index()
apart = apart.set_index(apart.corpus.mask(apart.cohort == "third", "third cohort"))
results.mean("side consistency of the children's first pairs", apart["first"], "corpus")
results.mean("rise of the children's side consistency", apart.rise, "corpus")

# %% [markdown]
# ## Could another version of the model escape?
#
# The speed of cooling and the size of the grammar were our choices, and real children would not all
# cross in the same month. So we vary these on path 3, which comes nearest to the children.

# %%
others = {
    "10 categories": {"N": 10},
    "40 categories": {"N": 40},
    "slow": {"tenfold": 6},
    "colder syntax": {"colder": 9},
    "slow, and colder syntax": {"tenfold": 6, "colder": 9},
    "crossing at 24 ± 2 months": {"scatter": 2},
    "crossing at 19 months": {"early": 5},
}


def other_child(version, bias, rng):
    return model_child("3", int(bias == "Zipf"), rng, **others[version])


# %%
varied = results.sweep(other_child, {"version": list(others), "bias": ["none", "Zipf"]}, cache=None)
varied = varied.set_index(["version", "bias"])
results.mean("first pairs of other model children", varied["first"], ["version", "bias"])
results.mean("rise in other model children", varied.later - varied["first"], ["version", "bias"])

# %% [markdown]
# Every version that crosses near 24 months rises by more than the interval of all three cohorts allows, even
# those that start nearly as high as they do. But a child who crosses at 19 months looks just like
# them. So we exclude the paper's age, and not the transition itself.
#
# ## The very youngest
#
# We noticed afterwards that the children who start lowest are mostly those who were recorded earliest.
# So this section explores, and is no test. Is that a transition before 18 months? Or is it babble
# that a transcriber wrote down as words? Babble comes in any order, and we leave it out only where the
# file marks it.
#
# We take the children who have 60 pairs before that age, none of whom is in the third cohort, and try three ways to remove
# babble. We keep only *words that adults say* at least three times in her corpus. Of those we keep only
# *words that adults combine*, which stand alone in under a fifth of their uses, unlike *oh* and *mm*. And
# we leave out *her commonest word*, which may be one sound that was always given one spelling. Each way
# loses pairs, so here we accept as few as 20.


# %%
def only(text, words):
    allowed = np.array([word in words for word in text.vocabulary])[text.words]
    return text.select(np.logical_and.reduceat(allowed, text.offsets[:-1]))


def said_by_adults(child):
    """Their uses of each word that they say at least three times."""
    uses = pd.Series(child.adults.words).value_counts()
    return uses[uses >= 3].rename(lambda word: child.adults.vocabulary[word])


def without_babble(child, early):
    uses, adults = said_by_adults(child), child.adults
    alone = pd.Series([line[0] for line in adults.select(adults.lengths == 1).sentences()])
    combined = uses.index[alone.value_counts().reindex(uses.index, fill_value=0) < 0.2 * uses]
    different = {frozenset(pair) for pair in early.select(early.lengths == 2).sentences()}
    commonest = pd.Series(sorted(word for pair in different for word in pair)).mode()[0]
    rest = set(child.speech.vocabulary) - {commonest}
    kept = {"adults say": set(uses.index), "adults combine": set(combined), "rest": rest}
    return {name: only(child.speech, words) for name, words in kept.items()}


# %%
def with_what_there_is(text):
    tries = (rlm.side_consistency(text, n) for n in range(n_pairs, n_pairs // 3 - 1, -1))
    return next((value for value in tries if not np.isnan(value)), np.nan)


def youngest(child):
    for before in [17, 18, 19]:
        early = child.speech.select(child.speech.child_ages < before)
        if np.isnan(rlm.side_consistency(early, n_pairs)):
            continue
        versions = {"all": child.speech, **without_babble(child, early), "mother": child.adult}
        for name, text in ((name, text) for name, text in versions.items() if len(text)):
            ages = text.child_ages
            spans = {"first": ages < before, "later": (ages >= 26) & (ages < 32)}
            found = {key: with_what_there_is(text.select(span)) for key, span in spans.items()}
            yield {
                "corpus": child.corpus,
                "child": child.name,
                "before": before,
                "pairs": name,
            } | found


# %%
(young,) = of_cohorts(["first", "second"], sides_youngest=youngest)
young = young.assign(rise=young.later - young["first"])
young = young.set_index(["before", "pairs", "corpus", "child"])[["first", "rise"]]
young = young.rename_axis(columns="measure").stack()
results.mean("side consistency before 18 months", young[18], ["pairs", "measure"])
less = young[18]["all"] - young[18]["mother"]
results.mean("side consistency before 18 months, less the mother's", less, "measure")
results.mean(
    "side consistency of the youngest",
    young.xs("all", level="pairs").sort_index(),
    ["before", "measure"],
)

# %% [markdown]
# **The youngest do rise, and our filters for babble do not remove that. But the evidence is too thin to call it
# a transition.** In the paper's favour, the rise is above our criterion of 0.1, and
# it keeps about its size under all three ways of removing babble, though the strictest leaves it uncertain.
#
# Against it, these are nine children, and the rise is barely clear of zero. It halves if we draw the
# line at 17 or 19 months. Their mothers are also rather low in those recordings, though a mother's grammar does not
# cool, and the children cannot be told from them. Talk with an infant is full of names and calls, which
# can stand on either side. One child's first pairs are plainly hums and cries. And a sound that was
# spelt as a common adult word passes our first two filters. To decide, someone must listen to the
# recordings, or record many more children from 12 months.
#
# ## Limits
#
# - **We cannot exclude an earlier transition,** or one in what she understands. We test speech, at
#   the age that the paper names. Her *first* pairs are the first that were recorded, and about half of
#   the first cohort complete them only at 22 months or later.
# - **Side consistency sees position, and not syntax.** Memorised frames such as *more X*, and
#   echoes of an adult, would score as well as rules do. But a hot grammar has no such frames
#   either.
# - **A transcriber may hear order that is not there,** by writing a filler sound as a word.
# - **Late talkers are missing,** if they have too few pairs before 24 months. And a cooling that
#   took years, rather than months, would show too little rise to be seen.
# - **The test of the first cohort was not blind.** We knew roughly what it would give, and chose to pool
#   its corpora after seeing them apart. The other two cohorts played no part in choosing the criteria.
#   [The cohort notebook](../D_your_own_cohort.ipynb) applies them to your children.
#
# If children do not cool at two, what do they do? [The next chapter](4d_cool_or_grow.ipynb) asks
# whether their grammar grows.
#
# ## Things to try
#
# - Add `"very slow": {"tenfold": 24}` to `others`. How slow must the cooling be before path 3 looks
#   like the children?
# - With the transcripts, set `n_pairs = 30`. More children are then measured, and earlier. Does the
#   level fall?
