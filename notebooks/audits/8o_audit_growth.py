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
#     after: 4d_cool_or_grow
#     effort: 60
#     part: audit
# ---

# %% [markdown]
# # Audit: cooling and growth
#
# *The checks behind [Does a child's grammar cool, or grow?](../beyond/4d_cool_or_grow.ipynb), which explains
# the measures.*
#
# The children's results hardly depend on how we measure them. On the model, the signs of the changes are
# robust, but their sizes are not: the criteria name single children rightly only if the childhood
# unfolds during the recordings. Several other childhoods also look like growth. Values come with 95%
# [t intervals](../manual/glossary.md#t-interval). Unless you set `corpora`, we use our saved measurements of the children.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import bias, cohorts, exact

# %% tags=["parameters"]
corpora = None  # folder that holds cohort/ and second-cohort/; by default RLMLIB_CORPORA
n_corpora: int | None = None  # how many corpora of each cohort to use, if not all; quick: 1
adult = "Mother"  # the speaker to set beside each child
n_pairs = 60  # different two-word utterances in each measurement
n_grammars = 25  # model children of each kind; quick: 2
seed = 14
out = None  # by default notebooks/out, the folder for tables
cache = False  # True keeps finished work for later runs, but cannot see a changed file

# %%
results = rlm.Results("8o_audit_growth", globals())
of_both_cohorts, only, said_by_adults = results.borrow(
    "4c_first_combinations", "of_both_cohorts", "only", "said_by_adults"
)
model = "grown_up", "part_of", "sizes_at", "paths", "two_words", "recorded", "calendars_of"
grown_up, part_of, sizes_at, paths, two_words, recorded, calendars_of = results.borrow(
    "4d_cool_or_grow", *model
)
sets_of, summary, named = results.borrow("4d_cool_or_grow", "sets_of", "summary", "named")

# %% [markdown]
# ## Other adults, and other childhoods
#
# We change one of our choices at a time, and leave the criteria as they are. With *[Zipf's law](../manual/glossary.md#zipf-law)*, the
# word of rank $r$ has its weight divided by $r$ at every age. A growing child then meets the words
# in random order, or the commonest first.


# %%
def with_zipf(path, ranks):
    def biased(grown, s):
        own = path(grown, s)
        log_O = own.log_O + bias.power_law(grown.T, 1)[ranks[: own.T]]
        return rlm.Grammar.from_log_weights(own.log_M, log_O, own.p)

    return biased


def commonest_first(grown):
    order = np.argsort(-exact.word_distribution(grown, 15))
    return rlm.Grammar.from_log_weights(grown.log_M, grown.log_O[:, order], grown.p)


# %%
tables = {"first": "growth_calendars.csv", "second": "growth_calendars_second.csv"}
calendars = {k: calendars_of(rlm.read_table(rlm.data_path(name))) for k, name in tables.items()}
versions = {
    "as in the chapter": {},
    "10 categories": {"N": 10},
    "40 categories": {"N": 40},
    "3,000 words": {"T": 3000},
    "an adult at 0.05": {"eps_d": 0.05, "eps_s": 0.05},
    "an adult at 0.01": {"eps_d": 0.01, "eps_s": 0.01},
    "commonest words first": {"sort": True},
    "Zipf's law, in random order": {"zipf": "random"},
    "Zipf's law, commonest first": {"zipf": "ranked"},
    "adult by 24 months": {"ages": (12, 24)},
    "adult by 60 months": {"ages": (12, 60)},
    "recorded like the second cohort": {"cohort": "second"},
}


# %%
def childhood(path, rng, sort=False, zipf=None, ages=(12, 36), cohort="first", **sizes):
    grown, own = grown_up(rng, **sizes), calendars[cohort]
    grown = commonest_first(grown) if sort else grown
    if zipf:
        path = with_zipf(path, rng.permutation(grown.T) if zipf == "random" else np.arange(grown.T))
    return recorded(two_words(path), grown, own[rng.integers(len(own))], rng, ages)


def other_child(version, path, rng):
    return childhood(paths[path], rng, **versions[version])


# %%
varied = results.sweep(other_child, {"version": list(versions), "path": list(paths)})
varied = varied.assign(name=named(varied)).set_index(["version", "path"])
told, by = varied[varied.name != "cannot tell"], ["version", "path"]
right = 100.0 * (told.name == told.index.get_level_values("path"))
caption = "The percentage that the criteria name rightly, of those who say enough to be named:"
results.show(right.groupby(by, sort=False).mean().unstack(sort=False).round(), say=caption)
results.mean("change in other model children's different words", told.change, by)
results.mean("side consistency of other model children's first sets", told.side, by)

# %% [markdown]
# **Cooling lowers the count of words in every version, and growth raises it.** The fall is smaller
# with Zipf's law or a warmer adult, and then the margin of 10% misses a third of the cooling children.
# The criteria do worst when the timing is wrong. A childhood that ends at 24 months is mostly over when
# the recordings begin. A cooling that lasts until 60 months has hardly lowered the count by their end.
# Such a child is still in disorder, though, as the real ones are not. [Extensive growth](../manual/glossary.md#extensive-growth) can change the
# count either way, and its disorder marks it only if that is not
# mostly over by the first sets.
#
# ## Childhoods that we did not name
#
# The paper can also cool the [syntax](../manual/glossary.md#syntax) or the [lexicon](../manual/glossary.md#lexicon) alone. A child might gain only words, or only
# categories. She might be [cold](../manual/glossary.md#hot-and-cold) and small, and then cool further as she grows: below, she starts four
# times as hot as the adult. Or her lexicon might *warm*, from four times as cold.


# %%
others = {
    "only the syntax cools": lambda g, s: part_of(g, g.N, g.T, deep=50 ** ((s - 1) / 2)),
    "only the lexicon cools": lambda g, s: part_of(g, g.N, g.T, surface=50 ** ((s - 1) / 2)),
    "only words are gained": lambda g, s: part_of(g, *sizes_at(g, s, (g.N, 30))),
    "only categories are gained": lambda g, s: part_of(g, *sizes_at(g, s, (3, g.T))),
    "growth from 10 categories and 300 words": lambda g, s: part_of(g, *sizes_at(g, s, (10, 300))),
    "growth with a little cooling": lambda g, s: part_of(g, *sizes_at(g, s), *[2 ** (s - 1)] * 2),
    "the lexicon warms": lambda g, s: part_of(g, g.N, g.T, surface=2 ** (1 - s)),
}


def unnamed_child(version, rng):
    return childhood(others[version], rng)


# %%
unnamed = results.sweep(unnamed_child, {"version": list(others)}).set_index("version")
unnamed = unnamed[["change", "side", "rise"]].rename_axis(columns="measure").stack()
results.mean("first sets and change in other childhoods", unnamed, ["version", "measure"])

# %% [markdown]
# **The children's pattern, of early order and a modest rise, has several possible causes.** The last
# five rows all give it. Neither of the paper's partial coolings does: a hot syntax starts in disorder,
# and a cooling lexicon loses a quarter of its words.
#
# ## Other ways to measure the children
#
# The first rows change the size of a set, or the months that count. Then we remove two things that
# are not her own words: forms that the adults of her [corpus](../manual/glossary.md#corpus) say fewer than three times, and *echoes*,
# which are pairs that her mother says in the same month. A set may also be drawn from one game with
# one toy, so we *mix* her [utterances](../manual/glossary.md#utterance) within every three months. Last, we deal her months out in a
# random order, which must leave no change.


# %%
def without_echoes(child):
    heard = child.adult.by_age() if len(child.adult) else {}
    for age, text in child.speech.by_age().items():
        said = heard[age].sentences() if age in heard else []
        known = {pair for words in said for pair in zip(words, words[1:])}
        yield age + 0.5, text.select(np.array([tuple(s) not in known for s in text.sentences()]))


def by_month(text, months=1):
    return [(age + months / 2, part) for age, part in text.by_age(months).items()]


# %%
def ways(child):
    rng, months = np.random.default_rng(seed), by_month(child.speech)
    said = set(said_by_adults(child).index)
    mixed = [(age, t.select(rng.permutation(len(t)))) for age, t in by_month(child.speech, 3)]
    usual = sets_of(months, n_pairs)
    yield "as in the chapter", usual, {}
    yield "sets of half the size", sets_of(months, n_pairs // 2), {}
    yield "sets of twice the size", sets_of(months, 2 * n_pairs), {}
    yield "first sets within one month", usual, {"within": 1}
    yield "later sets from nine months", usual, {"after": 9}
    yield "only words that adults say", sets_of(by_month(only(child.speech, said)), n_pairs), {}
    yield "without echoes", sets_of(without_echoes(child), n_pairs), {}
    yield "mixed within three months", sets_of(mixed, n_pairs), {}
    dealt = zip([age for age, _ in months], [months[i][1] for i in rng.permutation(len(months))])
    yield "months in random order", sets_of(dealt, n_pairs), {}


def other_ways(child):
    for way, sets, window in ways(child):
        who = {"corpus": child.corpus, "child": child.name, "way": way}
        yield who | summary(sets, sets.age.min(), **window)


# %% [markdown]
# For the last section, we also count how often two neighbouring words come in the same order in the
# first two months in which they are said.


# %%
def same_order(texts):
    firsts = []
    for text in texts:
        a, b = text.pairs()
        pairs = pd.DataFrame({"low": np.minimum(a, b), "high": np.maximum(a, b), "rising": a < b})
        firsts.append(pairs[a != b].drop_duplicates(["low", "high"]))
    twice = pd.concat(firsts).groupby(["low", "high"]).head(2).groupby(["low", "high"]).rising
    same = (twice.sum() != 1)[twice.size() == 2]
    return same.mean() if len(same) >= 20 else np.nan


def pair_order(child):
    for speaker, text in {"child": child.speech, "mother": child.adult}.items():
        if len(text):
            who = {"corpus": child.corpus, "child": child.name, "speaker": speaker}
            yield who | {"same": same_order(text.by_age().values())}


# %%
measured, orders = of_both_cohorts(growth_ways=other_ways, growth_order=pair_order)
measured = measured.set_index(["way", "cohort"])
results.mean(
    "change in different words, measured in other ways", measured.change, ["way", "cohort"]
)
results.mean("order of the first sets, measured in other ways", measured.side, ["way", "cohort"])

# %% [markdown]
# **The first [cohort](../manual/glossary.md#cohort) rises by 12 to 15% every way, and the second by 3 to 8%.** The second is clear of zero
# in only one of the eight, which leaves out forms that adults do not say. Months in random order give no
# change, as they must. The first sets are ordered every way.
#
# ## Whole utterances
#
# Growth makes two more predictions. In whole utterances, [word entropy](../manual/glossary.md#word-entropy) should rise and [clustering](../manual/glossary.md#clustering)
# should fall. We take the first cohort's change from before to after the second birthday, less that of the [fixed grammar](../manual/glossary.md#fixed-grammar),
# which has the same lengths.

# %%
months = pd.concat(rlm.read_table(rlm.data_path(f"{n}.csv")) for n in ["cohort", "cohort_controls"])
months = months[months.corpus.isin(months.corpus.unique()[:n_corpora])]
months = months.query("size == '500 words' and version == 'speech'")
changes = cohorts.changes(months[[*months.columns[:6], "entropy", "clustering"]]).unstack("speaker")
beyond = changes.child - changes["fixed grammar"]
results.mean("change in whole utterances, beyond their length", beyond, "measure")

# %% [markdown]
# Neither differs from zero, but the intervals are wide enough to hide a slow growth, so this decides
# nothing. Last, neighbouring words should keep their order about as often as the
# model's do, in 1,000 whole sentences a month.


# %%
def model_order(speaker, rng):
    grown = grown_up(rng)
    stages = np.linspace(speaker == "model adult", 1, 12)
    grammars = (paths["growth"](grown, s) for s in stages)
    return {"same": same_order(rlm.sample(g, 1000, max_length=15, rng=rng) for g in grammars)}


# %%
modelled = results.sweep(model_order, {"speaker": ["growing model child", "model adult"]})
same = pd.concat([orders, modelled]).set_index("speaker").same
results.mean("chance that a pair of words keeps its order", same, "speaker")

# %% [markdown]
# **People keep their order far more strictly than these grammars do,** and children as strictly as their
# mothers. A random grammar of this size is a loose model of either.
