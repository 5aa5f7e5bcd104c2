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
# unfolds during the recordings. Several other childhoods also look like growth. Our
# [afterthoughts](#Afterthoughts) find no sign that the [cohorts](../manual/glossary.md#cohort) differ because of the age at which they start. Values come with 95%
# [t intervals](../manual/glossary.md#t-interval). Unless you set `corpora`, we use our saved measurements of the children.

# %%
import numpy as np
import pandas as pd
from scipy import stats

import rlmlib as rlm
from rlmlib import bias, cohorts, exact, plot

# %% tags=["parameters"]
corpora = None  # folder that holds the three cohorts; by default RLMLIB_CORPORA
n_corpora: int | None = None  # how many corpora of each cohort to use, if not all; quick: 1
adult = "Mother"  # the speaker to set beside each child
n_pairs = 60  # different two-word utterances in each measurement
n_grammars = 25  # model children of each kind; quick: 2
seed = 14
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file

# %%
results = rlm.Results("8o_audit_growth", globals())
plot.use_style()

# %% [markdown]
# ## The chapter's model
#
# These are the chapter's three childhoods, and its way of recording a model child. The chapter's own
# measurements come from its table, so to change them, run the chapter again.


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


# %%
def recorded(path, grown, calendar, rng, ages=(12, 36)):
    stages = np.interp(calendar.index, ages, [0, 1])
    speech = [rlm.sample(path(grown, s), n, length=2, rng=rng) for s, n in zip(stages, calendar)]
    sets = cohorts.pair_sets(zip(calendar.index, speech), n_pairs)
    return cohorts.compare_sets(sets, sets.age.min())


def calendars_of(months):
    spoken = months[(months.pairs > 0) & (months.age < 48)].set_index("age")
    return [rows.pairs for _, rows in spoken.groupby(["corpus", "child"])]


# %%
def of_the_chapter(name):
    """Its table from your run, or else ours, which holds only under our parameters."""
    table = results.load(name)
    ours = table.attrs["source"] == "committed"
    return results.saved(name, ignore=["n_grammars"], needs=needs) if ours else table


needs = 'to run 4d too, with the transcripts: see "Getting the corpora" in data/README.md'
ends = {"first": "", "second": "_second", "third": "_third"}
calendars = {k: calendars_of(of_the_chapter(f"growth_calendars{end}")) for k, end in ends.items()}
everyone = of_the_chapter("cool_or_grow")
models = everyone[everyone.cohort == "model"].set_index("speaker")
people = everyone[everyone.cohort != "model"]
results.mean("change in model children's different words", models.change, "speaker")
results.mean("side consistency of model children's first sets", models.side, "speaker")

# %% [markdown]
# ## Would the paper's measures do as well?
#
# The [entropy](../manual/glossary.md#entropy) [$H_s$](../manual/glossary.md#word-entropy) is the uncertainty of one word, and $H_s / \log T$ is its share of the most that
# it could be with [$T$](../manual/glossary.md#number-of-words) words. The [order parameter](../manual/glossary.md#order-parameter) $Q_2$ says how unevenly the [syntax](../manual/glossary.md#syntax)'s rules are used.
# If we link words that stand side by side, [clustering](../manual/glossary.md#clustering) is the chance that two of a word's
# neighbours are linked to each other.


# %%
def measures(path, stage, rng):
    grammar = paths[path](grown_up(rng), stage)
    text = rlm.subsample(rlm.sample(grammar, 1000, max_length=15, rng=rng), 1000, rng=rng)
    return {
        "H_s": rlm.surface_entropy(text),
        "H_s / log T": exact.surface_entropy(grammar, max_length=15) / np.log(grammar.T),
        "Q_2": exact.deep_order(grammar, 15),
        "clustering": rlm.clustering(text),
    }


# %%
grid = {"path": list(paths), "stage": np.linspace(0, 1, 9)}
stages = results.sweep(measures, grid, n_grammars=min(n_grammars, 20))
results.table("childhoods_other_measures", stages)

# %%
table = results.load("childhoods_other_measures")
labels = {
    "H_s": "word entropy $H_s$ (nats)",
    "H_s / log T": r"normalised entropy $H_s / \log T$",
    "Q_2": "order parameter $Q_2$",
    "clustering": "clustering",
}
axes = plot.panels(2, 2, figsize=(8, 6))
for ax, (name, label) in zip(axes, labels.items()):
    look = {"xscale": "linear", "xlabel": "stage $s$", "ylabel": label}
    plot.curves(table, "stage", name, "path", ax=ax, legend=ax is axes[0], **look)
axes[2].set_yscale("log")
results.figure("childhoods_other_measures")

# %% [markdown]
# **They do less.** Plain entropy (a) says what the count of words says. The normalised entropy (b) is
# nearly the same for cooling and [extensive growth](../manual/glossary.md#extensive-growth), and $Q_2$ (c) is much the same for cooling and growth. Besides,
# those two need the size of the vocabulary or the hidden categories, and a transcript shows neither.
# Clustering (d) does separate the paths, but [it also changes when utterances lengthen](../beyond/4b_cohort.ipynb).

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
    "recorded like the third cohort": {"cohort": "third"},
}


# %%
def childhood(path, rng, sort=False, zipf=None, ages=(12, 36), cohort="first", **sizes):
    grown, own = grown_up(rng, **sizes), calendars[cohort]
    grown = commonest_first(grown) if sort else grown
    if zipf:
        path = with_zipf(path, rng.permutation(grown.T) if zipf == "random" else np.arange(grown.T))
    return recorded(path, grown, own[rng.integers(len(own))], rng, ages)


def other_child(version, path, rng):
    return childhood(paths[path], rng, **versions[version])


# %%
varied = results.sweep(other_child, {"version": list(versions), "path": list(paths)})
varied = varied.assign(name=cohorts.childhood(varied)).set_index(["version", "path"])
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
# Such a child is still in disorder, though, as the real ones are not. Extensive growth can change the
# count either way, and its disorder marks it only if that is not
# mostly over by the first sets. Recorded as late as the third cohort, cooling and growth still show in the count,
# but extensive growth is by then nearly ordered.
#
# ## Childhoods that we did not name
#
# The paper can also cool the syntax or the [lexicon](../manual/glossary.md#lexicon) alone. A child might gain only words, or only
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


def only(text, words):
    allowed = np.array([word in words for word in text.vocabulary])[text.words]
    return text.select(np.logical_and.reduceat(allowed, text.offsets[:-1]))


def by_month(text, months=1):
    parts = text.by_age(months) if len(text) else {}
    return [(age + months / 2, part) for age, part in parts.items()]


# %%
def ways(child):
    rng, months = np.random.default_rng(seed), by_month(child.speech)
    uses = np.bincount(child.adults.words)
    said = {word for word, n in zip(child.adults.vocabulary, uses) if n >= 3}
    known = by_month(only(child.speech, said))
    mixed = [(age, t.select(rng.permutation(len(t)))) for age, t in by_month(child.speech, 3)]
    usual = cohorts.pair_sets(months, n_pairs)
    yield "as in the chapter", usual, {}
    yield "sets of half the size", cohorts.pair_sets(months, n_pairs // 2), {}
    yield "sets of twice the size", cohorts.pair_sets(months, 2 * n_pairs), {}
    yield "first sets within one month", usual, {"within": 1}
    yield "later sets from nine months", usual, {"after": 9}
    yield "only words that adults say", cohorts.pair_sets(known, n_pairs), {}
    yield "without echoes", cohorts.pair_sets(without_echoes(child), n_pairs), {}
    yield "mixed within three months", cohorts.pair_sets(mixed, n_pairs), {}
    dealt = zip([age for age, _ in months], [months[i][1] for i in rng.permutation(len(months))])
    yield "months in random order", cohorts.pair_sets(dealt, n_pairs), {}


def other_ways(child):
    for way, sets, window in ways(child):
        who = {"corpus": child.corpus, "child": child.name, "way": way}
        yield who | cohorts.compare_sets(sets, sets.age.min(), **window)


# %% [markdown]
# For the section on whole utterances, we also count how often two neighbouring words come in the same order in the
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
def of_all_cohorts(**measures):
    """A table for each keyword, whose function gives a child's rows. Without transcripts, ours."""
    parts = {name: [] for name in measures}
    for cohort, end in ends.items():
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
measured, orders = of_all_cohorts(growth_ways=other_ways, growth_order=pair_order)
measured = measured.set_index(["way", "cohort"])
results.mean(
    "change in different words, measured in other ways", measured.change, ["way", "cohort"]
)
results.mean("order of the first sets, measured in other ways", measured.side, ["way", "cohort"])

# %% [markdown]
# **The first cohort rises by 12 to 15% every way, the second by 3 to 8%, and the third by 0 to 5%.** Each of
# the last two is clear of zero in only one of the eight ways: the second without forms that adults do not say,
# and the third with later sets from nine months. Months in random order give no
# change, as they must. The first sets are ordered every way.
#
# ## Whole utterances
#
# Growth makes two more predictions. In whole utterances, [word entropy](../manual/glossary.md#word-entropy) should rise and clustering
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

# %% [markdown]
# ## Each child, and each language

# %%
pairs = people[people.speaker.isin(["child", "mother"])]
counts = pd.crosstab([pairs.cohort, pairs.speaker], cohorts.childhood(pairs))
results.show(counts.rename_axis(columns=None), say="What the criteria name, for each real speaker:")

# %%
each = people.set_index(["speaker", "cohort", "language", "corpus", "child"])
parts = {"child's change": each.change["child"], "mother's change": each.change["mother"]}
parts = pd.concat(parts | {"child's side": each.side["child"]}, names=["measure"])
results.mean("change and order in each language", parts, ["cohort", "language", "measure"])
for (cohort, language), rows in people.groupby(["cohort", "language"]):
    print(f"{language}, in the {cohort} cohort: {cohorts.group_childhood(rows)[0]}.")

# %% [markdown]
# **Only the English children of the first cohort can be named by themselves, and those of the third do
# not repeat their growth.** French and Spanish children gain words, and Estonian ones are too scattered
# to say. The Cantonese children, who also learn English, lean the other way. The two Danish children
# gain words but start in any order, as in extensive growth. They are among
# [the very youngest](../beyond/4c_first_combinations.ipynb#The-very-youngest), whose first "words" may be babble. And for each of
# them, one control gets the same name. One child who is named as cooling has a first set of hums and
# cries, at 10 months.
#
# ## Afterthoughts
#
# We asked these three questions after seeing the results, so they explore, and are no tests.
#
# ### Does the change depend on the age of the first set?
#
# The third cohort's recordings start late. If words are gained early, it would have missed the gain.

# %%
table = results.load("cool_or_grow")
axes = plot.panels(2, figsize=(9, 3.8), sharex=True, sharey=True)
for ax, speaker in zip(axes, ["child", "mother"]):
    for marker, (cohort, rows) in zip("os^", table[table.speaker == speaker].groupby("cohort")):
        ax.plot(rows.start, rows.change, marker, alpha=0.8, label=f"{cohort} cohort")
    ax.axhline(0, color="k", linewidth=0.5)
    ax.set(xlabel="child's age at her first set (months)")
    ax.set(ylabel=f"change in the {speaker}'s different words (%)")
axes[1].legend()
results.figure("change_by_first_age")


# %%
def slope(rows):
    fit = stats.linregress(rows.start, rows.change)
    return {"value": fit.slope, "error": fit.stderr, "n": len(rows)}


changed = people.dropna(subset="change")
children = changed[changed.speaker == "child"]
fitted = {"all children": children}
fitted |= {f"{cohort} cohort": rows for cohort, rows in children.groupby("cohort")}
fitted["children who start at 18 months or later"] = children[children.start >= 18]
fitted["mothers"] = changed[changed.speaker == "mother"]
fits = {name: slope(rows) for name, rows in fitted.items() if rows.start.nunique() > 2}
fits = pd.DataFrame.from_dict(fits, orient="index").rename_axis("fit")
name = "slope of the change against the age of the first set"
results.finding(name, fits.value, fits.error, n=fits.n)

# %%
bands = np.where(children.start < 24, "under 24 months", "24 months or more")
banded = children.assign(start=bands).set_index(["start", "cohort"]).change
results.mean("change by the age of the first set", banded, ["start", "cohort"])

# %% [markdown]
# **We find no trend with age, in all the children (a) or in any one cohort.** The second cohort starts
# earliest, and gains less than the first. The third cohort's few early starters gain no more than its late
# ones. So nothing here says that age is why the cohorts differ. But the interval of the slope is wide, and almost all
# the late starters are in one cohort, so a trend is not excluded. The mothers (b) show none either.
#
# ### Could a child cool and grow?
#
# That is nearest to what the paper expects. So let the lexicon cool fifty-fold while categories and
# words arrive. Besides our two numbers, we look at the *rise* in [side consistency](../manual/glossary.md#side-consistency) from the first sets
# to the later ones.


# %%
def cooling_and_growing(grown, s):
    return part_of(grown, *sizes_at(grown, s), surface=50 ** ((s - 1) / 2))


def mixed_child(rng):
    calendar = calendars["first"][rng.integers(len(calendars["first"]))]
    return recorded(cooling_and_growing, grown_up(rng), calendar, rng)


# %%
real = people[people.speaker == "child"]
groups = {"cools and grows": results.sweep(mixed_child, {}, n_grammars=4 * n_grammars)}
groups |= {"only grows": models.loc[["growth"]], "children": real}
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
# ### Is it vocabulary that grows?
#
# A small child leans on a few *frames*, such as *more X*. If she only gave
# those up, her sets would have more different words. So we split the words that she gains into those
# that come from using each set's three commonest words less, and the rest.

# %%
groups = dict(list(real.groupby("cohort"))) | {"model": models.loc[["growth"]]}
gained = pd.concat(
    {name: rows.reset_index(drop=True) for name, rows in groups.items()}, names=["cohort"]
)
gained = gained.eval("rest = later - first - frames")[["frames", "rest"]]
gained = gained.rename_axis(columns="measure").stack()
results.mean("different words gained, by their source", gained, ["cohort", "measure"])

# %% [markdown]
# Fading frames give over half of the first cohort's gain, and most or all of the other two's. A growing
# grammar leans less on its commonest words too, so this does not refute growth. But only the first cohort
# shows a gain beyond them, and it is small.
