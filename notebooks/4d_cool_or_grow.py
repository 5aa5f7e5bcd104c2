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
#     effort: 90
#     part: beyond
# ---

# %% [markdown]
# # Does a child's grammar cool, or grow?
#
# *Beyond the paper: the growing grammar that its Section IV leaves to future work.*
#
# The paper holds the numbers of categories and words fixed, and lets a child's grammar *cool*. Here
# we also let it *grow*, find which measures of a transcript tell the two apart, and apply them to
# 23 children.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import cohorts, exact, plot

# %% tags=["parameters"]
corpora = None  # folder that holds cohort/ and second-cohort/; by default RLMLIB_CORPORA
n_corpora: int | None = None  # how many corpora of each cohort to use, if not all; quick: 1
adult = "Mother"  # the speaker to set beside each child
n_pairs = 60  # different two-word utterances in each measurement
n_grammars = 100  # model adults; quick: 3
seed = 14
out = "out"  # folder for tables and figures
cache = True  # keep finished work; the transcripts' words go to your private cache folder

# %%
results = rlm.Results("4d_cool_or_grow", globals())
plot.use_style()
(read_ours,) = results.borrow("4b_cohort", "read_ours")

# %% [markdown]
# ## Three childhoods with one adult
#
# The adult is a random grammar with $N = 20$ categories and $T = 1000$ words. Each of her rules has
# a weight, whose logarithm is a normal random number of variance $1/(2\tilde\epsilon)$. The number
# $\tilde\epsilon$ is the *temperature*. Hers is 0.02, which is *cold*: a few rules have most of the
# weight. A *hot* grammar uses all of its rules about equally, and speaks noise.
#
# A child has some of the adult's categories and words, with the adult's log-weights times a factor.
# Her *stage* $s$ runs from 0 to 1, where she is the adult.


# %%
def grown_up(rng, N=20, T=1000, eps_d=0.02, eps_s=0.02):
    return rlm.Ensemble(N, T, eps_d, eps_s, p=0.6).draw(rng)


def part_of(grown, N, T, deep=1, surface=1):
    """Her first N categories and T words. `deep` scales the syntax, and `surface` the lexicon."""
    log_M, log_O = deep * grown.log_M[:N, :N, :N], surface * grown.log_O[:N, :T]
    return rlm.Grammar.from_log_weights(log_M, log_O, grown.p)


# %% [markdown]
# - **Cooling** is the paper's childhood. She has every category and word from the start, and her
#   temperature falls from 1 to the adult's.
# - In **growth** she is as cold as the adult from the start, and gains categories and words. She
#   begins with 3 and 30, and both numbers rise by a fixed percentage each month.
# - **Extensive growth** gains them in the same way, but holds another temperature fixed. The paper
#   first defines its temperatures for the whole grammar, as $\epsilon_d = N^3 \tilde\epsilon_d$ for
#   the syntax and $\epsilon_s = N T \tilde\epsilon_s$ for the lexicon. A physicist calls these
#   *extensive*, because they are proportional to the number of rules. If they stay fixed, a small
#   grammar is hot, and cools as it grows.
#
# So "does it grow?" has no answer until we say which temperature is held.


# %%
def sizes_at(grown, s, first=(3, 30)):
    return [round(small * (full / small) ** s) for small, full in zip(first, [grown.N, grown.T])]


def cooling(grown, s, hotter=50):
    factor = hotter ** ((s - 1) / 2)
    return part_of(grown, grown.N, grown.T, factor, factor)


def growth(grown, s, first=(3, 30)):
    return part_of(grown, *sizes_at(grown, s, first))


def extensive_growth(grown, s, first=(3, 30)):
    N, T = sizes_at(grown, s, first)
    return part_of(grown, N, T, (N / grown.N) ** 1.5, (N * T / (grown.N * grown.T)) ** 0.5)


# %%
paths = {"cooling": cooling, "growth": growth, "extensive growth": extensive_growth}
syllables = [consonant + vowel for vowel in "aiuoe" for consonant in "mbdnptkgls"]
names = syllables + [first + second for first in syllables for second in syllables]


def listen(grammar):
    text = rlm.sample(grammar, 4, length=4, rng=seed)
    return ". ".join(" ".join(names[word] for word in row) for row in text.words.reshape(4, 4))


# %%
her = grown_up(seed)
heard = {f"{name}, at the start": listen(path(her, 0)) for name, path in paths.items()}
heard["the adult"] = listen(her)
results.show(pd.Series(heard, name="four sentences of four words").rename_axis("speaker"))

# %% [markdown]
# The words are made up. The cooling child says any of a thousand words, in any order. The growing
# child repeats a few words in fixed patterns. On the third path she has as few words, but no
# patterns.
#
# ## Which measures tell them apart?
#
# We follow 20 adults through each childhood, and take 1,000 words at each stage.


# %%
def measures(path, stage, rng):
    grammar = paths[path](grown_up(rng), stage)
    text = rlm.subsample(rlm.sample(grammar, 1000, max_length=15, rng=rng), 1000, rng=rng)
    return {
        "different words": len(set(text.words)),
        "side consistency": rlm.side_consistency(rlm.sample(grammar, 2000, length=2, rng=rng)),
        "H_s": rlm.surface_entropy(text),
        "H_s / log T": exact.surface_entropy(grammar, 15) / np.log(grammar.T),
        "Q_2": exact.deep_order(grammar, 15),
        "clustering": rlm.clustering(text),
    }


# %%
grid = {"path": list(paths), "stage": np.linspace(0, 1, 9)}
stages = results.sweep(measures, grid, n_grammars=min(n_grammars, 20))

# %%
labels = {
    "different words": "different words in 1,000",
    "side consistency": "side consistency",
    "H_s": "word entropy $H_s$ (nats)",
    "H_s / log T": r"normalised entropy $H_s / \log T$",
    "Q_2": "order parameter $Q_2$",
    "clustering": "clustering",
}
axes = np.ravel(plot.panels(2, 3, figsize=(8, 8)))
for ax, (name, label) in zip(axes, labels.items()):
    look = {"xscale": "linear", "xlabel": "stage $s$", "ylabel": label}
    plot.curves(stages, "stage", name, "path", ax=ax, legend=ax is axes[0], **look)
axes[0].set_yscale("log")
axes[4].set_yscale("log")
results.figure("three_childhoods")

# %% [markdown]
# **Two measures are enough: the number of different words, and early side consistency.**
#
# ## Our criteria
#
# A real child's utterances lengthen as she gets older, and a small child often repeats herself.
# Either would change a count of her words, with no change in her grammar. So we listen only to her
# two-word utterances, and take them in *sets* of 60 different pairs of words, one set after another.
# A pair that she says again does not count again in its set. Each set gives two numbers: how many
# different words it has, which is at most 120, and its side consistency.


# %%
def sets_of(months, n_pairs):
    """`months` has her age and her speech, month by month. A set's age is that of its mean pair."""
    found, rows = {}, []
    for age, text in months:
        for pair in text.select(text.lengths == 2).sentences(breaks=True):
            if len(pair) == len(set(pair)) == 2:
                found.setdefault(frozenset(pair), (age, pair))
            if len(found) == n_pairs:
                ages, pairs = zip(*found.values())
                side = rlm.side_consistency(rlm.Corpus.from_sentences(pairs), n_pairs)
                rows.append([np.mean(ages), len(frozenset().union(*found)), side])
                found = {}
    return pd.DataFrame(rows, columns=["age", "words", "side"], dtype=float)


# %% [markdown]
# Her *first* sets are those within three months of her very first, which must come before she is 30
# months old. Her *later* sets are all those from six months after it, until she is four.


# %%
def summary(sets, start, within=3, after=6):
    """`start` is the age of the child's first set."""
    first = sets[sets.age.between(start - 1, start + within) & (start < 30)]
    later = sets[sets.age.between(start + after, 48)]
    change = 100 * (later.words.mean() / first.words.mean() - 1)
    counts = {"first": first.words.mean(), "later": later.words.mean()}
    return {"start": start, **counts, "change": change, "side": first.side.mean()}


# %% [markdown]
# Then we name her childhood from the *change* in her number of different words, in per cent, and
# from the side consistency of her first sets.
#
# | Her different words | Her first sets | We name it |
# | :-- | :-- | :-- |
# | fall by over 10% | | cooling |
# | do not | are in any order (below 0.6) | extensive growth |
# | rise by over 10% | are ordered | growth |
# | change by less | are ordered | none of these |


# %%
def named(rows, margin=10, ordered=0.6):
    cases = {
        "cannot tell": rows.change.isna(),
        "cooling": rows.change < -margin,
        "extensive growth": rows.side < ordered,
        "growth": rows.change > margin,
    }
    return pd.Series(np.select(list(cases.values()), list(cases), "none of these"), rows.index)


# %% [markdown]
# The margin of 10% is about twice the scatter of a speaker who does not change. The bound of 0.6 is
# that of [the previous chapter](4c_first_combinations.ipynb). For a whole cohort we judge the mean,
# with its 95% interval. Cooling needs a change below zero, and extensive growth a side consistency
# below 0.6. Growth needs the opposite of both, and a change above that of the children's mothers.
#
# We measure the real children now, because the model children will be recorded like them. Beside
# each child we take her mother over the same months, and two controls that learn no grammar.


# %%
def sets_by_speaker(child):
    months = {}
    for age, speaker, text in cohorts.speakers(child, 1, seed):
        months.setdefault(speaker, []).append((age, text))
    return {speaker: sets_of(own, n_pairs) for speaker, own in months.items()}


def measure_children(children):
    """A row for each speaker, and one for each child and month."""
    rows, months = [], []
    for child in children:
        sets, who = sets_by_speaker(child), {"corpus": child.corpus, "child": child.name}
        start = sets["child"].age.min()
        rows += [who | {"speaker": name} | summary(own, start) for name, own in sets.items()]
        words = {name: own.words.groupby(own.age // 1).mean() for name, own in sets.items()}
        for age, text in child.speech.by_age().items():
            means = {name: words[name].get(age) for name in ["child", "mother"] if name in words}
            means = {f"words of the {name}": value for name, value in means.items()}
            months.append(who | {"age": age + 0.5, "pairs": np.sum(text.lengths == 2), **means})
    return pd.DataFrame(rows).round(3), pd.DataFrame(months).round(3)


# %%
def of_cohort(folder, name):
    """From the transcripts if we have them, and otherwise our saved measurements."""
    tables = [name, f"{name}_by_age"]
    if not (children := read_ours(folder)):
        return [rlm.read_table(rlm.data_path(f"{table}.csv")) for table in tables]
    found = measure_children(children)
    for table, rows in zip(tables, found):
        results.table(table, rows)
    return found


# %%
first_cohort, first_months = of_cohort("cohort", "growth")

# %% [markdown]
# ## How often are the criteria right?
#
# A model child goes through her childhood from 12 to 36 months. She is recorded in the months of
# one real child, and says as many two-word utterances in each as that child did. Two more speakers
# have the adult's grammar throughout. One *only lengthens* her utterances. The other *leaves out
# words*: at first she drops nine in ten uses of her 20 commonest words, and in the end none.


# %%
def lengthening(grown, s):
    return rlm.Grammar(grown.M, grown.O, p=0.95 - s * (0.95 - grown.p))


def two_words(path):
    return lambda grown, s, n, rng: rlm.sample(path(grown, s), n, length=2, rng=rng)


def leaving_out(grown, s, n, rng):
    text = rlm.sample(grown, 10 * n, max_length=15, rng=rng)
    common = np.isin(text.words, np.argsort(-exact.word_distribution(grown, 15))[:20])
    kept = ~common | (rng.random(len(common)) > 0.9 * (1 - s))
    pairs = np.add.reduceat(kept, text.offsets[:-1]) == 2
    words = text.words[kept & pairs.repeat(text.lengths)][: 2 * n]
    return rlm.Corpus(words, np.arange(0, len(words) + 1, 2), text.vocabulary)


# %%
def calendars_of(months):
    spoken = months[(months.pairs > 0) & (months.age < 48)].set_index("age")
    return [rows.pairs for _, rows in spoken.groupby(["corpus", "child"])]


def recorded(speak, grown, calendar, rng, ages=(12, 36), n_pairs=n_pairs):
    months = [(a, speak(grown, np.interp(a, ages, [0, 1]), n, rng)) for a, n in calendar.items()]
    sets = sets_of(months, n_pairs)
    return summary(sets, sets.age.min())


# %%
calendars = calendars_of(first_months)
speakers = {name: two_words(path) for name, path in paths.items()}
speakers |= {"only lengthens": two_words(lengthening), "leaves out words": leaving_out}


def model_child(speaker, rng):
    return recorded(speakers[speaker], grown_up(rng), calendars[rng.integers(len(calendars))], rng)


# %%
models = results.sweep(model_child, {"speaker": list(speakers)}).set_index("speaker")
answers = [*paths, "none of these", "cannot tell"]


def tally(rows, by):
    counts = pd.crosstab(rows.index.get_level_values(by).to_numpy(), named(rows).to_numpy())
    order = rows.index.unique(by)
    return counts.reindex(index=order, columns=answers, fill_value=0).rename_axis(columns=None)


# %%
caption = f"What the criteria name, for {n_grammars} model children of each kind:"
results.show(tally(models, "speaker"), say=caption)

# %%
results.mean("change in model children's different words", models.change, "speaker")
results.mean("side consistency of model children's first sets", models.side, "speaker")

# %% [markdown]
# ## The children

# %%
people = first_cohort.set_index(["speaker", "corpus", "child"])
results.mean("change in the children's different words", people.change, "speaker")
results.mean("side consistency of the children's first sets", people.side, "speaker")
beyond = people.change["child"] - people.change["mother"]
results.mean("children's change in different words, less their mothers'", beyond)
results.show(tally(people, "speaker"), say="What the criteria name, for each real speaker:")
