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
# **Three groups of children all lack the cooling that we modelled. Only one of the three shows [growth](../manual/glossary.md#growth),
# and it is the group on which we chose our criteria.**
#
# The paper, Lalegani and De Giuli's "Robustness of the Random Language Model", pictures a child who
# has every word from the start, and at first uses them at random. Her grammar then *cools*: a few
# rules come to dominate, and noise turns into order. But a grammar might instead be orderly from the
# start, and *grow* by gaining words and rules.
#
# The two pictures differ in something that we can count. In a sample of fixed size, a cooling child
# comes to use fewer [different words](../manual/glossary.md#different-words), and a growing child more. We fixed our criteria on one
# group of children, or *[cohort](../manual/glossary.md#cohort)*, and then applied them unchanged to two more.
#
# The transcripts are from [CHILDES](../manual/glossary.md#childes), and are credited in `data/README.md`. Unless you set `corpora`, this
# page uses our saved measurements. The text describes the default parameters. For your own
# children, use [the cohort notebook](../D_your_own_cohort.ipynb#Cooling-or-growth).

# %%
import numpy as np
import pandas as pd
from scipy import stats

import rlmlib as rlm
from rlmlib import cohorts, exact, plot

# %% tags=["parameters"]
corpora = None  # folder that holds the three cohorts; by default RLMLIB_CORPORA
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

# %% [markdown]
# ## Three childhoods with one adult
#
# Our model adult is a random grammar with 1,000 words and 20 *categories*, which are like
# [parts of speech](../manual/glossary.md#part-of-speech). The rules of its *[syntax](../manual/glossary.md#syntax)* split a category into two, and those of its
# *[lexicon](../manual/glossary.md#lexicon)* turn a category into a word. Each rule has a random weight, and the
# *[temperature](../manual/glossary.md#temperature)* says how even the weights are. A *[hot](../manual/glossary.md#hot-and-cold)* grammar uses all its rules about equally,
# and speaks noise. The adult is *cold*: a few rules have most of the weight.
#
# A model child reaches that adult in one of three ways, as her *stage* $s$ runs from 0 to 1.
#
# - In **cooling**, she has every category and word, and starts fifty times as hot as the adult.
# - In **growth**, she is always as cold as the adult, but starts with 3 categories and 30 words.
# - In **[extensive growth](../manual/glossary.md#extensive-growth)**, she gains the same categories and words, but starts hot and cools as
#   they arrive. This follows if we hold fixed the temperature times the number of rules, which a
#   physicist calls *extensive*.


# %%
def grown_up(rng, N=20, T=1000, eps_d=0.02, eps_s=0.02):
    return rlm.Ensemble(N, T, eps_d, eps_s, p=0.6).draw(rng)


def part_of(grown, N, T, deep=1, surface=1):
    """The first N categories and T words. `deep` < 1 heats the syntax, `surface` the lexicon."""
    log_M, log_O = deep * grown.log_M[:N, :N, :N], surface * grown.log_O[:N, :T]
    return rlm.Grammar.from_log_weights(log_M, log_O, grown.p)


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

# %% [markdown]
# ## Two measures
#
# A child's [utterances](../manual/glossary.md#utterance) lengthen with age, and a small child often repeats herself. Either would
# change a count of her words with no change in her grammar. So we keep only two-word utterances, and
# divide them into successive *sets* of `n_pairs` different pairs, 60 by default. Each set gives two numbers.
#
# - Its **different words** are counted once each, however often they occur.
# - Its **[side consistency](../manual/glossary.md#side-consistency)** is the chance that two pairs which share a word have it on the
#   same side. It is 1 if every word keeps its place, and 1/2 if words come in any order.
#
# Take the set *more milk*, *more tea*, *more ball*, *ball gone*, *tea gone*. It has five different
# words. Four of them recur, and each counts once for every use after its first. *More* (twice) and
# *gone* keep their sides, while *tea* and *ball* do not. So side consistency is 3/5.

# %%
said = ["more milk", "more tea", "more ball", "ball gone", "tea gone"]
one = cohorts.pair_sets([(20, rlm.Corpus.from_sentences(map(str.split, said)))], n_pairs=5).iloc[0]
print(f"The set has {one.words:.0f} different words, and a side consistency of {one.side:.2f}.")

# %% [markdown]
# Do such measures tell the three childhoods apart? We first follow model children whom we can record
# as much as we like, and count the different words in 1,000 words of speech.


# %%
def measures(path, stage, rng):
    grammar = paths[path](grown_up(rng), stage)
    text = rlm.subsample(rlm.sample(grammar, 1000, max_length=15, rng=rng), 1000, rng=rng)
    pairs = rlm.sample(grammar, 2000, length=2, rng=rng)
    return {"words": len(set(text.words)), "side": rlm.side_consistency(pairs)}


# %%
grid = {"path": list(paths), "stage": np.linspace(0, 1, 9)}
results.table("three_childhoods", results.sweep(measures, grid, n_grammars=min(n_grammars, 20)))

# %%
table = results.load("three_childhoods")
a, b = plot.panels(2, figsize=(8, 3.4))
look = {"xscale": "linear", "xlabel": "stage $s$ (1 is the adult)"}
plot.curves(table, "stage", "words", "path", ax=a, ylabel="different words in 1,000", **look)
plot.curves(table, "stage", "side", "path", ax=b, legend=False, ylabel="side consistency", **look)
results.figure("three_childhoods")

# %% [markdown]
# **Only cooling loses words throughout (a), and only growth is ordered early (b).** Bars are
# [standard errors](../manual/glossary.md#standard-error) over the grammars.
#
# ## Our criteria
#
# A child's *first* sets are those within three months of her very first, which must come before she
# is 30 months old. Her *later* sets run from six months after it until she is four. Her *change* is
# the percentage by which the later sets have more different words than the first. We name her
# childhood by the first of these rules that fits:
#
# 1. **Cooling,** if her different words fall by over 10%.
# 2. **Extensive growth,** if the side consistency of her first sets is below 0.6.
# 3. **Growth,** if her different words rise by over 10%.
# 4. **None of these** otherwise. If she says too little, we *cannot tell*.
#
# For a cohort we judge the mean. Its whole [95% interval](../manual/glossary.md#t-interval) must agree, or else we
# *cannot tell*. Cooling needs a change below
# zero, and extensive growth a side consistency below 0.6. Growth needs the opposite of both, and a
# change above that of the children's mothers, who talk about the same things in the same months.
#
# We also measure two *controls*, whose utterances lengthen like the child's, but who learn no grammar.
# The *[fixed grammar](../manual/glossary.md#fixed-grammar)* is a sample of the child's own last four months of speech, drawn to match her
# lengths at each age. *[Words left out](../manual/glossary.md#words-left-out)* is her mother's speech, with common words dropped.


# %%
def of_all_cohorts(**measures):
    """A table for each keyword, whose function gives a child's rows. Without transcripts, ours."""
    parts = {name: [] for name in measures}
    for cohort, end in {"first": "", "second": "_second", "third": "_third"}.items():
        children = cohorts.of_the_book(cohort, corpora, adult, n_corpora)
        for name, rows_of in measures.items():
            if children:
                table = pd.DataFrame(row for child in children for row in rows_of(child)).round(4)
                results.table(name + end, table)
            else:
                table = results.saved(name + end, ignore=["n_grammars"])
            parts[name].append(table.assign(cohort=cohort))
    return [pd.concat(tables, ignore_index=True) for tables in parts.values()]


# %%
def speakers_of(child):
    return cohorts.growth(child, n_pairs, seed).to_dict("records")


def calendar_of(child):
    for age, text in child.speech.by_age().items():
        who = {"corpus": child.corpus, "child": child.name}
        yield who | {"age": age + 0.5, "pairs": np.sum(text.lengths == 2)}


# %%
people, months = of_all_cohorts(growth=speakers_of, growth_calendars=calendar_of)

# %% [markdown]
# ## How often are the criteria right?
#
# Real recordings are short, so we try the criteria on model children who are recorded like real
# ones. Each goes through her childhood from 12 to 36 months, and says as many two-word utterances
# in each month as one child of the first cohort did. We add two speakers who have the adult's grammar
# throughout. One *only lengthens* her utterances. The other *leaves out words*: at first she drops
# nine in ten uses of her 20 commonest words, and in the end none.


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
spoken = months.query("cohort == 'first' and pairs > 0 and age < 48").set_index("age")
calendars = [rows.pairs for _, rows in spoken.groupby(["corpus", "child"])]
speakers = {name: two_words(path) for name, path in paths.items()}
speakers |= {"only lengthens": two_words(lengthening), "leaves out words": leaving_out}


def model_child(speaker, rng):
    grown, calendar = grown_up(rng), calendars[rng.integers(len(calendars))]
    stages = np.interp(calendar.index, [12, 36], [0, 1])
    speech = [speakers[speaker](grown, s, n, rng) for s, n in zip(stages, calendar)]
    sets = cohorts.pair_sets(zip(calendar.index, speech), n_pairs)
    return cohorts.compare_sets(sets, sets.age.min())


# %%
models = results.sweep(model_child, {"speaker": list(speakers)})
counts = pd.crosstab(models.speaker, cohorts.childhood(models)).rename_axis(columns=None)
counts = counts.reindex(index=speakers, columns=[*paths, "none of these"], fill_value=0)
results.show(counts, say="How many model speakers of each kind (rows) get each name (columns):")

# %% [markdown]
# **The criteria usually name a model child rightly, and hardly ever see growth where there is none.**
# But a speaker who leaves out words is often taken for cooling, since her rare words stand out until
# the common ones arrive. So a fall would be weak evidence of cooling, and a rise could be partly hidden.
#
# ## The children
#
# The *first* cohort has 23 children who learn English or French. The *second* has 28, who learn
# Cantonese, Danish, Estonian or Spanish. The *third* has 23 more who learn English. Not all of
# them say enough to be measured.

# %%
english = people.corpus.isin(["Manchester", "Providence"]) | (people.cohort == "third")
language = people.corpus.replace({"Lyon": "French"}).mask(english, "English")
everyone = [models.assign(cohort="model", language="model"), people.assign(language=language)]
columns = ["language", "cohort", *people.columns.drop("cohort")]
results.table("cool_or_grow", pd.concat(everyone, ignore_index=True)[columns].round(4))

# %%
table = results.load("cool_or_grow")
colours = {
    "cooling": "C0",
    "extensive growth": "C1",
    "growth": "C2",
    "child": "C3",
    "mother": "0.5",
}
groups = [
    (f"{speaker} ({cohort})", colour, rows)
    for speaker, colour in colours.items()
    for cohort, rows in table[table.speaker == speaker].groupby("cohort")
]
a, b = plot.panels(2, figsize=(9, 4.4), sharey=True)
for ax, column, bound in [(a, "change", 0), (b, "side", 0.6)]:
    ax.axvline(bound, color="k", linestyle="--", linewidth=0.8)
    for y, (_, colour, rows) in enumerate(groups):
        values = rows[column].dropna()
        ax.plot(values, np.full(len(values), y + 0.25), "|", color=colour, alpha=0.5)
        reach = stats.t.ppf(0.975, len(values) - 1) * values.sem()
        ax.errorbar(values.mean(), y, xerr=reach, fmt="o", color=colour, capsize=3)
a.set_yticks(range(len(groups)), [name for name, _, _ in groups])
a.set(xlabel="change in different words (%)", ylabel="speaker (cohort)")
b.set(xlabel="side consistency of the first sets")
a.invert_yaxis()
results.figure("cool_or_grow")

# %% [markdown]
# **No cohort loses words as the cooling model does (a), and none starts in disorder (b).** Each dot is a
# mean with its 95% interval, and each tick below it is one speaker. The dashed lines are our bounds for
# a cohort. The tables give the same means, and those of the controls.

# %%
real = people.set_index(["speaker", "cohort", "corpus", "child"])
by = ["speaker", "cohort"]
results.mean("change in the children's different words", real.change, by)
results.mean("side consistency of the children's first sets", real.side, by)
beyond = real.change["child"] - real.change["mother"]
results.mean("children's change in different words, less their mothers'", beyond, "cohort")

# %%
print(f"The cooling model's change is {models.change[models.speaker == 'cooling'].mean():.0f}%.")
for cohort, rows in people.groupby("cohort"):
    name, tests = cohorts.group_childhood(rows)
    low, high = tests.loc["change in different words (%)", ["low", "high"]]
    print(f"The {cohort} cohort's is between {low:.1f}% and {high:.1f}%. Verdict: {name}.")

# %% [markdown]
# **The model's cooling is excluded three times, and growth shows in one cohort of three.** That one
# is the cohort on which we chose the criteria, so it is the weakest test. In the other two the
# interval includes zero. They leave room for a small rise or a very small fall, which is why the
# criteria cannot name them.
#
# As an afterthought, we asked whether the cohorts differ because the third's recordings start later.
# We found no trend with the age of the first set, though so few children could hide one.
# [The audit](../audits/8o_audit_growth.ipynb#Afterthoughts) has this and our other afterthoughts.
#
# ## Limits
#
# - **We hear only some months.** A cooling that was over before the first sets would pass unseen, and
#   so would a little cooling during growth.
# - **The sizes of the model's changes are ours.** A slower cooling, or one with realistic word frequencies, loses
#   fewer words. No random grammar here is a close model of a person.
# - **A rise does not say what grew.** New words give one, and so do new categories, or leaning less on
#   a few favourites such as *more*.
# - **A "word" is a spelling.** *Dog* and *dogs* count as two, so learning to inflect looks like growth.
#   Transcribed babble works the other way.
#
# [The audit](../audits/8o_audit_growth.ipynb) varies our choices, and takes each language apart.
#
# ## Things to try
#
# - Add `table = table[table.language == "Spanish"]` after the first line of the main figure's cell.
#   Do the Spanish children gain words?
# - Add `"words only": two_words(lambda grown, s: growth(grown, s, first=(20, 30)))` to `speakers`.
#   Can the criteria tell new words from new categories?
