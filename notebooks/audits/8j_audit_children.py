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
#     effort: 15
#     part: audit
#     split_from: 4a_children
# ---

# %% [markdown]
# # Audit: Peter and Eve
#
# *The checks behind [Is the paper's change there in one child?](../beyond/4a_children.ipynb), which explains
# the measures.*
#
# Here each recording is measured apart, at four sizes and with two kinds of link. Peter's rises are
# there under every choice, though a few intervals for [clustering](../manual/glossary.md#clustering), in samples of 500 or 1,100 words,
# reach zero.
# The levels and exponents that the paper quotes belong to other graphs than ours. Values come with
# 95% [t intervals](../manual/glossary.md#t-interval) where we give an n.

# %%
import os
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import curve_fit
from scipy.special import expit

import rlmlib as rlm
from rlmlib import scaling, tails

# %% tags=["parameters"]
corpora = None  # folder that holds childes/ and treebanks/
equal_size = 500  # words in each subsample; without the transcripts, 500 or 1100
n_resamples = 20  # subsamples and shuffles of each text; quick: 3
seed = 8  # of the resampling
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("8j_audit_children", globals())
folder = corpora or os.environ.get("RLMLIB_CORPORA")
saved = partial(results.saved, ignore=["equal_size"])  # The saved tables hold both sizes.

# %% [markdown]
# ## Measuring a recording
#
# Links join adjacent words, or follow the transcripts' automatic dependency analysis. We measure
# each recording whole and cut to equal sizes, and each version has a [shuffled](../manual/glossary.md#shuffled-words) twin. Without the
# transcripts we load these measurements.


# %%
def measure(text, links="adjacent"):
    degrees = rlm.degrees(text, links=links)
    return {
        "clustering": rlm.clustering(text, links=links),
        "degree": degrees.sum() / max(len(degrees), 1),
        "length": text.lengths.mean(),
        "entropy": rlm.surface_entropy(text),
        "vocabulary": len(np.unique(text.words)),
    }


# %%
def versions(text):
    """Ways to redraw each version of the text. A recording too short for a size is left out."""
    cuts = {"equal size": equal_size} | ({} if equal_size == 1100 else {"1100 words": 1100})
    cuts = {v: partial(rlm.subsample, text, n) for v, n in cuts.items() if n <= len(text.words)}
    if len(text) >= 400:
        cuts["400 utterances"] = lambda rng: text.select(rng.permutation(len(text))[:400])
    yield "speech", partial(rlm.subsample, text, len(text.words) // 2)
    yield "shuffled", partial(rlm.shuffle, text)
    for version, cut in cuts.items():
        yield version, cut
        yield f"{version}, shuffled", lambda rng, cut=cut: rlm.shuffle(cut(rng=rng), rng=rng)


# %%
def recording_rows(text, rng):
    for version, redraw in versions(text):
        copies = [redraw(rng=rng) for _ in range(n_resamples)]
        whole = version == "speech"
        words = len(text.words) if whole else round(np.mean([len(c.words) for c in copies]))
        for links in ["adjacent", "dependency"]:
            repeats = pd.DataFrame([measure(copy, links) for copy in copies])
            values = measure(text, links) if whole else repeats.mean().to_dict()
            labels = {"age": text.age, "words": words, "links": links, "version": version}
            yield {**labels, **values, **repeats.std().add_suffix("_error")}


# %%
def each_recording(name, rows_of):
    """Measure every recording, or without the transcripts load the committed table."""
    if not folder:
        return saved(name)
    table = pd.DataFrame(
        {"child": child, "recording": recording, **row}
        for child, corpus in speech.items()
        for recording, text in corpus.by_source().items()
        for row in rows_of(text)
    )
    results.table(name, table)
    return table


# %%
if folder:
    root = Path(folder).expanduser()
    speech = {child: rlm.read_corpus(root / "childes" / child) for child in ["Peter", "Eve"]}
    counts = {child: {"utterances kept": len(c), **c.dropped} for child, c in speech.items()}
    tally = pd.DataFrame(counts).fillna(0).astype(int).reset_index(names="count")
    results.table("children_tally", tally)
else:
    tally = saved("children_tally")
caption = "What we keep of each child's transcripts, and what we leave out:"
results.show(tally.set_index("count"), say=caption, words={"count": "number of"})

# %%
children = each_recording(
    "children", lambda text: recording_rows(text, np.random.default_rng([seed, len(text.words)]))
)

# %%
cut = children.version.str.removesuffix(", shuffled").replace(["speech", "shuffled"], "whole")
graphs = children.assign(
    size=cut.mask(cut == "equal size", children.words.astype(str) + " words"),
    shuffled=children.version.str.endswith("shuffled"),
)
if f"{equal_size} words" not in set(graphs["size"]):
    why = "no recording is that long" if folder else "other sizes need the transcripts (corpora)"
    have = ", ".join(graphs["size"].unique())
    raise ValueError(f"equal_size = {equal_size} is not among the measured sizes ({have}): {why}")
graphs = graphs[(cut != "equal size") | (children.words == equal_size)]
spoken = graphs[~graphs.shuffled]

# %% [markdown]
# ## The rise of clustering
#
# We compare the ages before 24 months with those after, in four windows. The unit of every error is
# one age of one child, so the errors say nothing about how children differ. Neighbouring ages are
# not quite independent.

# %%
windows = {  # Months: the start and end of "before", and the end of "after", which starts at 24.
    "22 to 26.5": (22, 24, 26.5),
    "up to 26.5": (0, 24, 26.5),
    "up to 32": (0, 24, 32),
    "under 22.5 against 24 to 32": (0, 22.5, 32),
}


def step(rows, name, start, stop, end):
    values = rows.groupby("age")[name].mean()
    before = values[(start <= values.index) & (values.index < stop)]
    after = values[(values.index >= 24) & (values.index <= end)]
    rise, ratio = after.mean() - before.mean(), after.mean() / before.mean()
    return {
        "before": before.mean(),
        "after": after.mean(),
        "rise": rise,
        "rise_error": np.hypot(after.sem(), before.sem()),
        "ratio": ratio,
        "n": len(before) + len(after),
        "ratio_error": ratio * np.hypot(after.sem() / after.mean(), before.sem() / before.mean()),
    }


def steps(table, name, by=("child", "links", "size")):
    found = {
        (*choice, window): step(rows, name, *ages)
        for choice, rows in table.groupby(list(by), sort=False)
        for window, ages in windows.items()
    }
    return pd.DataFrame(found).T.rename_axis([*by, "months"]).sort_index()


# %%
names = ["Peter", "Eve"]
clustering = steps(spoken, "clustering")


# %%
def record(name, table, column="rise", until=26.5):
    chosen = [window for window, (_, _, end) in windows.items() if end == until]
    rows = table[table.index.isin(chosen, level="months")]
    results.finding(name, rows[column], rows[f"{column}_error"], n=rows.n)


record("rise of Peter's clustering", clustering.loc["Peter"])
record("ratio of Peter's clustering across 24 months", clustering.loc["Peter"], "ratio")
record("rise of Peter's clustering, to 32 months", clustering.loc["Peter"], until=32)
record("rise of Eve's clustering", clustering.loc["Eve"])

# %% [markdown]
# Peter's clustering rises at every size, by less at equal size than in whole recordings. Eve has no
# such step. Nor has she in TalkBank's files of 2025, whose [dependency links](../manual/glossary.md#dependency-graph) come from another
# parser. With those, at most two of this page's findings move by more than two [standard errors](../manual/glossary.md#standard-error) of
# the difference, and none by more than two and a half.
#
# ### The quoted values
#
# The paper quotes a clustering under 0.01 before 22.5 months, over 0.08 after 24, and at most 0.2.
# That study drew its links partly by hand, and the amount of text alone moves ours by a factor of
# two. So these levels are not comparable, whether they agree or not.

# %%
whole = spoken.query("child == 'Peter' and size == 'whole'")
for period, ages in {"before 22.5": (0, 22.5), "from 24 to 32": (24, 32)}.items():
    values = whole[whole.age.between(*ages)].groupby("links").clustering
    results.finding(
        f"Peter's clustering {period} months", values.mean(), values.sem(), n=values.count()
    )
distance = (whole.age - 26.5).abs()
peak = whole[distance == distance.min()].set_index("links")
results.finding("Peter's clustering nearest 26.5 months", peak.clustering, peak.clustering_error)

# %% [markdown]
# ## Shuffled speech
#
# On average shuffled speech clusters more than real speech, so clustering is no measure of word
# order.

# %%
twins = graphs.pivot_table("clustering", ["child", "links", "size", "age"], "shuffled")
twins = twins.rename(columns={True: "shuffled", False: "speech"})
excess = (twins.shuffled - twins.speech).rename("excess").reset_index()
periods = {"all": excess, "22 to 26.5": excess[excess.age.between(22, 26.5)]}
pooled = pd.concat(periods, names=["months"]).groupby(["child", "links", "size", "months"]).excess
results.finding(
    "clustering of shuffled speech less that of speech",
    pooled.mean(),
    pooled.sem(),
    n=pooled.count(),
)

# %% [markdown]
# ## The rise of word degree

# %%
degree = steps(spoken, "degree")

# %%
record("rise of Peter's word degree", degree.loc["Peter"])
record("ratio of Peter's word degree across 24 months", degree.loc["Peter"], "ratio")
record("rise of Peter's word degree, to 32 months", degree.loc["Peter"], until=32)
record("rise of Eve's word degree", degree.loc["Eve"])

# %% [markdown]
# ## The arrival of articles
#
# We count *a* and *the* in each recording, and fit a smooth step to Peter's share. Its width is the
# time from a tenth of the rise to nine tenths.


# %%
def article_rows(text):
    words = [word for sentence in text.sentences() for word in sentence]
    yield {"age": text.age, "words": len(words), "a": words.count("a"), "the": words.count("the")}


counted = each_recording("children_articles", article_rows)
totals = counted.groupby(["child", "age"])[["words", "a", "the"]].sum()
articles = totals[["a", "the"]].div(totals.words / 100, axis=0).eval("both = a + the").reset_index()
arrival = steps(articles, "both", by=["child"])


# %%
def smooth_step(age, low, high, middle, width):
    return low + (high - low) * expit(2 * np.log(9) * (age - middle) / width)


def fit_step(rows):
    age, both = rows.age.to_numpy(), rows.both.to_numpy()
    best = curve_fit(smooth_step, age, both, p0=[1, 5, 28, 8], bounds=(0, 100))[0]
    return pd.Series(best, ["low", "high", "middle", "width"])


shape, shape_error = scaling.jackknife(articles[articles.child == "Peter"], fit_step, unit="age")

# %%
n_ages = (articles.child == "Peter").sum()
for child in names:
    record(f"rise of {child}'s a and the, per cent of words", arrival.loc[child])
results.finding("age at which Peter's a and the arrive", shape.middle, shape_error.middle, n=n_ages)
results.finding(
    "months that Peter's a and the take to arrive", shape.width, shape_error.width, n=n_ages
)

# %% [markdown]
# ## Degree exponents
#
# The paper quotes 1.3 for Peter, and 2.3, 2.2 and 2.2 for adults writing Czech, German and Romanian
# (Ferrer i Cancho, Solé and Köhler). Those come from other graphs and [corpora](../manual/glossary.md#corpus) than ours, and from
# an unknown range of [degrees](../manual/glossary.md#degree). The range decides the exponent, which falls on either side of each
# quoted value.

# %%
spans = {f"{low} up": (low, None) for low in [1, 2, 5, 10]} | {
    "1 to 20": (1, 20),
    "5 to 50": (5, 50),
}


def window_rows(text, links, rng):
    halves = [rlm.subsample(text, len(text.words) // 2, rng=rng) for _ in range(n_resamples)]
    degrees = [rlm.degrees(part, links=links) for part in [text, *halves]]
    for span, limits in spans.items():
        gamma, *others = (tails.exponent(values, *limits) for values in degrees)
        yield {"degrees": span, "gamma": gamma, "gamma_error": np.std(others, ddof=1)}


def other_fits(text, links):
    rivals = tails.rivals(rlm.degrees(text, links=links))
    singles = [tails.exponent(rlm.degrees(part, links=links)) for part in text.by_source().values()]
    against = {f"against {name}": value for name, value in rivals.items()}
    return against | {"one recording": np.nanmedian(singles)}


# %%
quoted = {"Peter": 1.3, "Eve": np.nan, "Czech": 2.3, "German": 2.2, "Romanian": 2.2}
if folder:
    sources, fits, others = dict(speech), [], []
    for name in ["Czech-PUD", "German-PUD", "Romanian-RRT"]:
        sources[name.split("-")[0]] = rlm.read_corpus(root / "treebanks" / f"UD_{name}")
    for links, (name, text) in product(["dependency", "adjacent"], sources.items()):
        label = {"links": links, "corpus": name, "quoted": quoted[name]}
        fits += [label | row for row in window_rows(text, links, np.random.default_rng(seed))]
        others.append({"links": links, "corpus": name, **other_fits(text, links)})
    results.table("human_exponents_windows", by_window := pd.DataFrame(fits))
    from_five = by_window[by_window.degrees == "5 up"].drop(columns="degrees")
    results.table("human_exponents", exponents := from_five.merge(pd.DataFrame(others)))
else:
    by_window, exponents = map(saved, ["human_exponents_windows", "human_exponents"])

# %%
fitted = by_window[by_window.links == "dependency"].set_index("degrees")
peter_fits = fitted[fitted.corpus == "Peter"]
results.finding("Peter's degree exponent", peter_fits.gamma, peter_fits.gamma_error)
adults = fitted[~fitted.corpus.isin(names)]
gaps = (adults.gamma - adults.quoted).groupby("degrees", sort=False)
results.finding(
    "adults' degree exponents less the quoted ones", gaps.mean(), gaps.sem(), n=gaps.count()
)
