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
#     after: 4c_first_combinations
#     effort: 90
#     part: beyond
# ---

# %% [markdown]
# # Does a child's grammar cool, or grow?
#
# *Beyond the paper: the growing grammar that its Section IV leaves to future work.*
#
# **In the months that we can hear, it does not cool. Her speech is consistent with slow [growth](../manual/glossary.md#growth), but a
# second group of children did not confirm that.** The paper lets a child's grammar *cool* from noise
# into order. It knows that her vocabulary grows too, but expects cooling to matter more, and for
# simplicity holds the vocabulary fixed. Here we also let the grammar *grow*. In a sample of fixed size,
# a cooling child comes to use fewer [different words](../manual/glossary.md#different-words), and a growing child more.
#
# We count the different words in 60 two-word [utterances](../manual/glossary.md#utterance). In 23 children who learn English or French,
# that count rises by 13%, and their words are in order from the first measurement. We fixed our criteria
# on them, and only then measured children who learn four other languages. These are in order too. Their
# count rises by 5%, which may be chance, but is far from the fall of a quarter that our model of cooling
# gives.
#
# The transcripts are from [CHILDES](../manual/glossary.md#childes), and their credits are in `data/README.md`. Unless you set
# `corpora`, this page uses our saved measurements. For your own children, use
# [the cohort notebook](../D_your_own_cohort.ipynb#Cooling-or-growth).

# %%
import numpy as np
import pandas as pd
from scipy import stats

import rlmlib as rlm
from rlmlib import cohorts, exact, plot

# %% tags=["parameters"]
corpora = None  # folder that holds cohort/ and second-cohort/; by default RLMLIB_CORPORA
n_corpora: int | None = None  # how many corpora of each cohort to use, if not all; quick: 1
adult = "Mother"  # the speaker to set beside each child
n_pairs = 60  # different two-word utterances in each measurement
n_grammars = 100  # model adults; quick: 3
seed = 14
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file

# %%
results = rlm.Results("4d_cool_or_grow", globals())
plot.use_style()
(of_both_cohorts,) = results.borrow("4c_first_combinations", "of_both_cohorts")

# %% [markdown]
# ## Three childhoods with one adult
#
# The adult is a random grammar with [$N = 20$](../manual/glossary.md#number-of-symbols) *categories*, which are like [parts of speech](../manual/glossary.md#part-of-speech) or kinds of
# phrase, and [$T = 1000$](../manual/glossary.md#number-of-words) words. A rule of her *[syntax](../manual/glossary.md#syntax)* splits one category into two, and a rule of her
# *[lexicon](../manual/glossary.md#lexicon)* turns a category into a word. She takes the second kind with the chance $p = 0.6$. Each rule has
# a weight, whose logarithm is a normal random number of variance $1/(2\tilde\epsilon)$. The number
# [$\tilde\epsilon$](../manual/glossary.md#temperature) is the *temperature*. Hers is 0.02, which is *[cold](../manual/glossary.md#hot-and-cold)*: a few rules have most of the
# weight. A *hot* grammar uses all of its rules about equally, and speaks noise.
#
# A child has some of the adult's categories and words, with the adult's [log-weights](../manual/glossary.md#log-weight) times a factor.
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
# - **[Extensive growth](../manual/glossary.md#extensive-growth)** gains them in the same way, but holds another temperature fixed. The paper
#   first defines its temperatures for the whole grammar, as $\epsilon_d = N^3 \tilde\epsilon_d$ for
#   the syntax and $\epsilon_s = N T \tilde\epsilon_s$ for the lexicon. The
#   subscripts [$d$](../manual/glossary.md#d) and $s$ stand for "deep" and "surface". A physicist calls these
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
# child leans on a few words. On the third path she has as few words to choose from, but favours
# none of them.
#
# ## Which measures tell them apart?
#
# We follow 20 adults through each childhood. At each stage we count the different words among 1,000.
# We also measure **[side consistency](../manual/glossary.md#side-consistency)**: the chance that two different two-word [utterances](../manual/glossary.md#utterance) which share
# a word, such as *more milk* and *more tea*, have it on the same side. Words in any order give 1/2.
#
# The other four measures are the paper's. The [entropy](../manual/glossary.md#entropy) [$H_s$](../manual/glossary.md#word-entropy) is the uncertainty of one word, and
# $H_s / \log T$ is its share of the most that it could be. The [order parameter](../manual/glossary.md#order-parameter) $Q_2$ says how
# unevenly the syntax's rules are used. If we link words that stand side by side, [clustering](../manual/glossary.md#clustering) is the
# chance that two of a word's neighbours are linked to each other.


# %%
def measures(path, stage, rng):
    grammar = paths[path](grown_up(rng), stage)
    text = rlm.subsample(rlm.sample(grammar, 1000, max_length=15, rng=rng), 1000, rng=rng)
    return {
        "different words": len(set(text.words)),
        "side consistency": rlm.side_consistency(rlm.sample(grammar, 2000, length=2, rng=rng)),
        "H_s": rlm.surface_entropy(text),
        "H_s / log T": exact.surface_entropy(grammar, max_length=15) / np.log(grammar.T),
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
axes[4].set_yscale("log")
results.figure("three_childhoods")

# %% [markdown]
# **The number of different words (a) and early side consistency (b) together tell all three
# childhoods apart.** Only cooling loses words throughout, and only growth is ordered early. Extensive
# growth gains words at first, and loses some at the end. Bars are [standard errors](../manual/glossary.md#standard-error) over the adults.
#
# The paper's main measures do less. The normalised entropy (d) is the same for cooling and extensive
# growth, and $Q_2$ (e) is the same for cooling and growth. Besides, the first needs the size $T$ of the
# vocabulary and the second the hidden categories, and a transcript shows neither. Plain entropy (c)
# says what the count of words says. Clustering (f) does separate the paths, but
# [it also changes when utterances lengthen](4b_cohort.ipynb).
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
                uses = np.sort(np.unique(pairs, return_counts=True)[1])
                rows.append([np.mean(ages), len(uses), side, uses[-3:].sum()])
                found = {}
    return pd.DataFrame(rows, columns=["age", "words", "side", "top three"], dtype=float)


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
    moved = later.mean() - first.mean()
    extras = {"rise": moved.side, "frames": -moved["top three"]}  # for the last section
    return {"start": start, **counts, "change": change, "side": first.side.mean(), **extras}


# %% [markdown]
# Then we name her childhood from the *change* in her number of different words, in per cent, and
# from the side consistency of her first sets.
#
# | Her different words | Her first sets | We name it |
# | :-- | :-- | :-- |
# | fall by over 10% | | cooling |
# | do not fall so far | are in any order (below 0.6) | extensive growth |
# | rise by over 10% | are ordered | growth |
# | change by less than 10% | are ordered | none of these |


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
# that of [the previous chapter](4c_first_combinations.ipynb). For a group of three or more children we
# judge the mean, and its whole [95% interval](../manual/glossary.md#t-interval) must agree. Cooling needs a change below zero, and
# extensive growth a side consistency below 0.6. Growth needs the opposite of both, and a change above
# that of the children's mothers, who talk about the same things in the same months.


# %%
def interval(values):
    values = values.dropna()
    return stats.ttest_1samp(values, 0).confidence_interval() if len(values) > 2 else [np.nan] * 2


def group_named(rows, ordered=0.6):
    each = rows.set_index(["corpus", "child", "speaker"])
    changes = each.change.unstack().reindex(columns=["child", "mother"])
    change, side = interval(changes.child), interval(each.side.unstack().child)
    if change[1] < 0 or side[1] < ordered:
        return "cooling" if change[1] < 0 else "extensive growth"
    grows = change[0] > 0 and side[0] > ordered and interval(changes.child - changes.mother)[0] > 0
    return "growth" if grows else "cannot tell"


# %% [markdown]
# We measure the real children now, because the model children will be recorded like them. Beside
# each child we take her mother over the same months, and two controls that learn no grammar. The
# *[fixed grammar](../manual/glossary.md#fixed-grammar)* is the child's own last four months of speech, drawn to match her lengths at each
# age. *[Words left out](../manual/glossary.md#words-left-out)* is her mother, dropping common words until her utterances are as short.


# %%
def speakers_of(child):
    months, who = {}, {"corpus": child.corpus, "child": child.name}
    for age, speaker, text in cohorts.speakers(child, 1, seed):
        months.setdefault(speaker, []).append((age, text))
    sets = {speaker: sets_of(own, n_pairs) for speaker, own in months.items()}
    start = sets["child"].age.min()
    return [who | {"speaker": speaker} | summary(own, start) for speaker, own in sets.items()]


def calendar_of(child):
    for age, text in child.speech.by_age().items():
        who = {"corpus": child.corpus, "child": child.name}
        yield who | {"age": age + 0.5, "pairs": np.sum(text.lengths == 2)}


# %%
people, months = of_both_cohorts(growth=speakers_of, growth_calendars=calendar_of)

# %% [markdown]
# ## How often are the criteria right?
#
# A model child goes through her childhood from 12 to 36 months. She is recorded in the months of
# one child of the first [cohort](../manual/glossary.md#cohort), and says as many two-word utterances in each as that child did. Two more speakers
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
calendars = calendars_of(months[months.cohort == "first"])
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
# **One child's recordings are usually enough, and the two other speakers are hardly ever taken for
# growth.** Cooling is always named rightly, and the other paths about four times in five. Extensive
# growth is taken for cooling when the recordings begin late, since its count of words falls at the
# end. A speaker who leaves out words is taken for cooling one time in three: her rare words stand
# out until the common ones arrive. So a fall would be weak evidence of cooling, and a rise could be
# partly hidden.
#
# ## The children
#
# The *first* cohort is the 23 children of [the earlier chapters](4b_cohort.ipynb). The *second* has
# 28, who learn Cantonese, Danish, Estonian or Spanish. Of those, 22 say enough for a first set, and 19
# for a later one.

# %%
real = people.set_index(["speaker", "cohort", "corpus", "child"])
a, b = plot.panels(2, figsize=(9, 4.6))
for (name, colour), marker in zip(zip(sorted(paths), plot.colours(3)), "s^D"):
    rows = models.loc[[name]]
    a.plot(rows.side, rows.change, marker, color=colour, alpha=0.25, markersize=3)
    b.plot([0, 1], rows[["first", "later"]].mean(), f"{marker}:", color=colour, label=name)
for cohort, fill in {"first": "full", "second": "none"}.items():
    for speaker, colour in {"child": "C3", "mother": "0.4"}.items():
        rows = real.loc[speaker].loc[cohort].dropna(subset="change")
        look = {"color": colour, "marker": "o", "fillstyle": fill}
        b.plot([0, 1], rows[["first", "later"]].mean(), label=f"{speaker}, {cohort} cohort", **look)
        if speaker == "child":
            a.plot(rows.side, rows.change, linestyle="", **look)
a.plot([0.2, 1, np.nan, 0.6, 0.6, np.nan, 0.6, 1], [-10, -10, 0, -10, 110, 0, 10, 10], "k", lw=0.5)
regions = {
    "growth": (1, 100),
    "none of these": (1, -8),
    "cooling": (1, -45),
    "extensive\ngrowth": (0.42, 90),
}
for name, place in regions.items():
    a.text(*place, name, ha="right", fontsize="small")
a.set(
    xlim=(0.2, 1.02),
    xlabel="side consistency of the first sets",
    ylabel="change in different words (%)",
)
b.plot([0, 1], models.loc[["only lengthens"], ["first", "later"]].mean(), "k:", label="model adult")
b.set(xticks=[0, 1], xticklabels=["first sets", "later sets"], xlim=(-0.2, 1.2))
b.set(ylabel=f"different words in {n_pairs} pairs")
a.figure.legend(loc="outside lower center", ncols=4)
results.figure("cool_or_grow")

# %% [markdown]
# **The children lie between growth and no change at all.** In (a), each circle is a real child, each
# faint mark a model child, and the thin lines are our criteria. A few of the cooling model's children are
# off to the left, since side consistency is very noisy when few words recur. Panel (b) has the means. A
# cooling child starts with almost every word new, and falls from there. Real children start a little
# below their mothers, and rise towards them. Our growing model lies far lower, but so does our model
# adult. Extensive growth has about the children's numbers, but not their order.

# %%
by = ["speaker", "cohort"]
results.mean("change in the children's different words", real.change, by)
results.mean("side consistency of the children's first sets", real.side, by)
beyond = real.change["child"] - real.change["mother"]
results.mean("children's change in different words, less their mothers'", beyond, "cohort")

# %%
hers = real.loc[["child", "mother"]]
counts = pd.concat(
    {c: tally(rows, "speaker") for c, rows in hers.groupby("cohort")}, names=["cohort"]
)
results.show(
    counts.rename_axis(["cohort", "speaker"]), say="What the criteria name, for each real speaker:"
)
for cohort, rows in people.groupby("cohort"):
    print(f"The {cohort} cohort as a whole: {group_named(rows)}.")

# %% [markdown]
# **By our criteria the first cohort grows, and the second cannot be named.** In both, the first sets
# are ordered, unlike those of extensive growth. On average the mothers and the controls do not change. The
# second cohort's interval includes zero, so it does not confirm growth. It does exclude a fall of
# more than 2%, where the model's cooling gives 26%. Of all 42 children who can be named, 18 are named
# as growing, two as cooling, and four as growing extensively. The other 18 change by too little.
#
# ## Each language apart

# %%
languages = {"Lyon": "French", "Manchester": "English", "Providence": "English"}
spoken = people.assign(language=people.corpus.replace(languages))
each = spoken.set_index(["speaker", "language", "corpus", "child"])
parts = {"child's change": each.change["child"], "mother's change": each.change["mother"]}
parts = pd.concat(parts | {"child's side": each.side["child"]}, names=["measure"])
results.mean("change and order in each language", parts, ["language", "measure"])
print("; ".join(f"{name}: {group_named(rows)}" for name, rows in spoken.groupby("language")) + ".")

# %% [markdown]
# **Only English has enough children to be named by itself.** French and Spanish children gain words
# as English ones do, and Estonian ones are too scattered to say. The Cantonese children, who also
# learn English, lean the other way. The two Danish children gain words but start in any order, as in
# extensive growth. They are among [the very youngest](4c_first_combinations.ipynb#The-very-youngest),
# whose first "words" may be babble. And for each of them, one control gets the same name.
#
# ## Two doubts that we checked afterwards
#
# **Could she cool *and* grow?** That is nearest to what the paper expects. So let the lexicon cool
# fifty-fold while categories and words arrive. Besides our two numbers, we now look at the *rise* in side
# consistency from the first sets to the later ones.


# %%
def cooling_and_growing(grown, s):
    return part_of(grown, *sizes_at(grown, s), surface=50 ** ((s - 1) / 2))


def mixed_child(rng):
    calendar = calendars[rng.integers(len(calendars))]
    return recorded(two_words(cooling_and_growing), grown_up(rng), calendar, rng)


# %%
groups = {"cools and grows": results.sweep(mixed_child, {}), "only grows": models.loc[["growth"]]}
groups["children"] = real.loc["child"]
three = {
    name: rows[["change", "side", "rise"]].melt(var_name="measure") for name, rows in groups.items()
}
three = pd.concat(three, names=["speaker"]).set_index("measure", append=True).value
results.mean("cooling while growing, beside the children", three, ["speaker", "measure"])

# %% [markdown]
# Our criteria would take this childhood for growth, and its first two numbers match the children's better
# than pure growth does. But cooling makes its order rise, and the children's does not. So it is the steady
# order, more than the count of words, that speaks against the paper's picture.
#
# **Is it vocabulary that grows?** A small child leans on a few *frames*, such as *more X*. If she only gave
# those up, her sets would have more different words. So we split the words that she gains into those
# that come from using each set's three commonest words less, and the rest.

# %%
groups = dict(list(real.loc["child"].groupby("cohort"))) | {"model": models.loc[["growth"]]}
gained = pd.concat(
    {name: rows.reset_index(drop=True) for name, rows in groups.items()}, names=["cohort"]
)
gained = gained.eval("rest = later - first - frames")[["frames", "rest"]]
gained = gained.rename_axis(columns="measure").stack()
results.mean("different words gained, by their source", gained, ["cohort", "measure"])

# %% [markdown]
# Fading frames give over half of the first cohort's gain, and all of the second's. A growing
# grammar leans less on its commonest words too, so this does not refute growth. But only the first cohort
# shows a gain beyond them, and it is small.
#
# ## Limits
#
# - **We hear only some months.** Most children's first sets come at 19 to 24 months. A cooling that was
#   over by then, or a little cooling during growth, would pass unseen. So would a cold syntax that gets
#   colder still, as [a fit that we do not trust](../audits/8l_audit_placement.ipynb#The-children's-paths) suggests.
# - **A rise does not say what grew.** New words alone give one, and so do new categories alone. So does
#   a lexicon that *warms*, and spreads its weight over more of the words that it has. More things to
#   talk about would do the same, if they reached the child's speech and not her mother's.
# - **The sizes of the model's changes are ours.** If words follow [Zipf's law](../manual/glossary.md#zipf-law), cooling gives a fall of
#   only 11 to 13%, and if it lasts until five years, of only 2%. That slow child is still in disorder,
#   though. Growth from half the categories and a third of the words
#   rises as slowly as the children do.
# - **A "word" is a spelling.** *Dog* and *dogs* count as two, so learning to inflect looks like growth.
#   Transcribed babble works the other way: one of the two children who are named as cooling has a first set
#   of hums and cries, at 10 months. Without forms that adults do not say, the second cohort rises by 8%,
#   clear of zero, but we tried that afterwards.
# - **No random grammar here is a close model of a person.** People keep neighbouring words in order far
#   more strictly. Whole utterances, at equal lengths, are too noisy to confirm or refute a slow growth.
# - **Only half of the test was blind.** We did not know how the second cohort's words would change,
#   but we did know roughly its side consistency.
#
# [The audit](../audits/8o_audit_growth.ipynb) has the evidence for these, and varies our other choices.
#
# ## Things to try
#
# - Add `"words only": two_words(lambda grown, s: growth(grown, s, first=(20, 30)))` to `speakers`.
#   Can the criteria tell new words from new categories?
# - Start growth at `first=(10, 300)`. How near to the children does it come in panel (b)?
