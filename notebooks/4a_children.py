# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Real children
#
# *Beyond the paper: a test of the claim in its Section IV.*
#
# The paper identifies the model's transition with the one that children go through at about 24
# months. Its evidence is quoted from Corominas-Murtra, Valverde and Solé: in the speech of one
# child, Peter, clustering is below 0.01 before 22.5 months, above 0.08 after 24, and 0.2 at 26.5.
# We measure Peter's transcripts ourselves, and a second child's, Eve's. You will learn which
# parts of the rise survive two controls, and where the model would place each recording.
#
# The transcripts are from CHILDES (MacWhinney 2000): Peter's by Bloom, Hood and Lightbown (1974)
# and Bloom, Lightbown and Hood (1975), and Eve's by Brown (1973). The adult treebanks are from
# Universal Dependencies. We may not pass the transcripts on, so **by default this notebook plots
# a committed table of our measurements**. Set `corpora`, or the variable `RLMLIB_CORPORA`, and
# the cells below compute it again. [data/README.md](../data/README.md) has the credits, and says
# how to get the files.

# %%
import os
import warnings
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import linregress

import rlmlib as rlm
from rlmlib import plot, scaling, tails

# %% tags=["parameters"]
corpora = None  # folder that holds childes/ and treebanks/
equal_size = 500  # words in each subsample
n_resamples = 20
model_sizes = [10, 40]  # hidden symbols of the model; quick: [10]
eps_d = 0.03
n_temperatures = 10  # quick: 5
n_grammars = 12  # quick: 2
seed = 8
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("4a_children", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler
)
plot.use_style()
corpora = corpora or os.environ.get("RLMLIB_CORPORA")
print("Measuring the transcripts." if corpora else "No transcripts: using the committed tables.")

# %% [markdown]
# ## Measuring a recording
#
# We keep the child's own words, in lower case, without retracings, fillers or punctuation. A
# clitic such as *'s* is a word, and no link crosses unintelligible speech. We build both
# undirected graphs of [4_human_data](4_human_data.ipynb): adjacent words, as for the model, and
# the dependency links of the transcripts' automatic analysis.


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


# %% [markdown]
# Each recording is measured in four versions. *Shuffled* speech has the same words in random
# places. *Equal size* speech is a random `equal_size` words of it, because more text means more
# clustering. The error of a control is its scatter between repeats. That of the speech itself is
# the scatter between random halves of it, which for a mean equals the standard error of the
# whole.


# %%
def versions(text, rng):
    """Ways to redraw each version of the text."""
    ways = {
        "speech": lambda: rlm.subsample(text, len(text.words) // 2, rng=rng),
        "shuffled": lambda: rlm.shuffle(text, rng=rng),
    }
    if len(text.words) >= equal_size:
        ways["equal size"] = lambda: rlm.subsample(text, equal_size, rng=rng)
        ways["equal size, shuffled"] = lambda: rlm.shuffle(ways["equal size"](), rng=rng)
    return ways


# %%
def recording_rows(text, rng):
    for version, redraw in versions(text, rng).items():
        copies = [redraw() for _ in range(n_resamples)]
        words = len(copies[0].words if "equal" in version else text.words)
        for links in ["adjacent", "dependency"]:
            repeats = pd.DataFrame([measure(copy, links) for copy in copies])
            values = measure(text, links) if version == "speech" else repeats.mean().to_dict()
            labels = {"age": text.age, "words": words, "links": links, "version": version}
            yield {**labels, **values, **repeats.std().add_suffix("_error")}


# %%
if corpora:
    folder = Path(corpora).expanduser()
    warnings.simplefilter("ignore", rlm.ReadWarning)  # The tally below counts these.
    speech = {child: rlm.read_corpus(folder / "childes" / child) for child in ["Peter", "Eve"]}
    rows = [
        {"child": child, "recording": name, **row}
        for child, corpus in speech.items()
        for name, text in corpus.by_source().items()
        for row in recording_rows(text, np.random.default_rng([seed, len(text.words)]))
    ]
    results.table("children", children := pd.DataFrame(rows))
else:
    children = results.load("children")

# %%
if corpora:
    counts = {child: {"utterances kept": len(c), **c.dropped} for child, c in speech.items()}
    results.table("children_tally", tally := pd.DataFrame(counts).reset_index(names="count"))
else:
    tally = results.load("children_tally")
tally.set_index("count")

# %% [markdown]
# ## The model at the child's size
#
# For each recording we take a model with as many words $T$ as the child used, and with the $p$
# that gives her mean utterance length, and we draw as many utterances. That leaves the
# temperature. We sweep it, and find where the model's entropy equals the child's.


# %%
def model(N, T, words, length, eps_s, rng):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, p=length / (2 * length - 1)).draw_lazy(rng)
    found = measure(rlm.sample(grammar, round(words / length), rng=rng))
    return {f"model {name}": value for name, value in found.items()}


def model_curve(row, N):
    point = {"N": N, "T": round(row.vocabulary), "words": row.words, "length": round(row.length, 3)}
    grid = [point | {"eps_s": eps} for eps in np.geomspace(3e-3, 3, n_temperatures)]
    curve = scaling.average(sweep(model, grid, progress=False), "eps_s")
    return curve.assign(x_s=curve.eps_s * np.log(row.vocabulary))


# %%
def match(row, N):
    curve, found = model_curve(row, N), {**row[["child", "recording", "age", "version"]], "N": N}
    for name in ["entropy", "clustering"]:
        error = f"model {name}_error"
        both = curve.assign(**{error: np.hypot(curve[error], row[f"{name}_error"])})
        x_s = scaling.crossing(both, "x_s", f"model {name}", row[name])
        found[f"x_s by {name}"], found[f"x_s by {name}_error"] = x_s
    at = np.log(found["x_s by entropy"])
    for name in curve.filter(like="model "):
        found[name.removeprefix("model ")] = np.interp(at, np.log(curve.x_s), curve[name])
    return found


# %%
texts = children[children.links == "adjacent"]
cases = [("speech", N) for N in model_sizes] + [("equal size", model_sizes[0])]
matched = pd.DataFrame(
    [match(row, N) for version, N in cases for _, row in texts[texts.version == version].iterrows()]
)
results.table("children_model", matched)

# %% [markdown]
# ## Clustering against age

# %%
modelled = matched[(matched.N == model_sizes[0]) & (matched.version == "speech")]
everything = pd.concat([children, modelled.assign(version="model", links="adjacent")])
styles = {"speech": "C0o-", "shuffled": "C0o:", "model": "k--"}
styles |= {"equal size": "C1s-", "equal size, shuffled": "C1s:"}


def against_age(ax, child, links, name, label):
    rows = everything[(everything.child == child) & (everything.links == links)]
    for version, group in rows.groupby("version", sort=False):
        look = {"fmt": styles[version], "mfc": "white" if "shuffled" in version else None}
        ax.errorbar(group.age, group[name], group[f"{name}_error"], label=version, **look)
    ax.axvline(24, color="gray", linewidth=0.5)
    ax.set(xlabel="age (months)", ylabel=label, title=child)


# %%
axes = plot.panels(2, 2, figsize=(10, 6.6), sharey=True)
for ax, (links, child) in zip(axes, product(["adjacent", "dependency"], ["Peter", "Eve"])):
    against_age(ax, child, links, "clustering", f"$C$, {links}")
for ax in axes[::2]:
    ax.hlines([0.01, 0.08], [21, 24], [22.5, 32], "C2", linewidth=3, label="quoted for Peter")
    ax.plot(26.5, 0.2, "C2*", markersize=12, zorder=5)
axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
results.figure("children_clustering")

# %%
peter = children.query("child == 'Peter' and version == 'speech' and links == 'dependency'")
early, late = peter[peter.age < 22.5].clustering, peter[peter.age.between(24, 32)].clustering
results.finding("Peter's clustering before 22.5 months", early.mean(), early.sem())
results.finding("Peter's clustering from 24 to 32 months", late.mean(), late.sem())
peak = peter.loc[(peter.age - 26.5).abs().idxmin()]
results.finding("Peter's clustering nearest 26.5 months", peak.clustering, peak.clustering_error)

# %%
real, shuffled = (
    children[children.version == name].reset_index() for name in ["speech", "shuffled"]
)
more = shuffled.clustering > real.clustering
results.finding("share of graphs that cluster more when shuffled", more.mean())

print("Correlation of clustering with:")
real["log_words"] = np.log(real.words)
real.groupby("links").apply(lambda rows: rows[["log_words", "age"]].corrwith(rows.clustering))

# %% [markdown]
# The rise is there. Peter's clustering passes the quoted floor after 24 months, and is near the
# quoted peak (the star). Before 22.5 months only one of his three recordings, a very short one,
# is under the quoted ceiling. That study drew its links partly by hand, so this is no refutation
# of it.
#
# The controls change the picture. At equal size (orange) the rise all but disappears: older
# children say more in a session, and clustering follows the number of words more closely than it
# follows age. And shuffled speech nearly always clusters *more* than real speech, since grammar
# restricts which words can meet. The model (dashed) follows the shuffled child rather than the
# real one.
#
# ## Degree, utterance length and entropy

# %%
labels = {
    ("adjacent", "degree"): "mean degree, adjacent",
    ("dependency", "degree"): "mean degree, dependency",
    ("adjacent", "length"): "words an utterance",
    ("adjacent", "entropy"): "$H_s$ (nats)",
}
axes = plot.panels(4, 2, figsize=(12.5, 5.8))
for ax, (child, key) in zip(axes, product(["Peter", "Eve"], labels)):
    against_age(ax, child, *key, labels[key])
axes[0].figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
results.figure("children_measures")

# %% [markdown]
# Shuffling cannot change lengths or $H_s$, and the model is matched on both, so those curves
# coincide. To see what grows with age at equal size, we fit a line to each child's recordings.

# %%
trends = {}
for (child, links), rows in children[children.version == "equal size"].groupby(["child", "links"]):
    fits = {
        name: linregress(rows.age / 12, rows[name])
        for name in ["clustering", "degree", "length", "entropy"]
    }
    trends[child, links] = {
        name: f"{fit.slope:+.3f} ± {fit.stderr:.3f}" for name, fit in fits.items()
    }

equal = children.query("child == 'Peter' and version == 'equal size' and links == 'dependency'")
fit = linregress(equal.age / 12, equal.clustering)
results.finding("yearly change of Peter's clustering at equal size", fit.slope, fit.stderr)
print("Change in a year, at equal size:")
pd.DataFrame(trends).T

# %% [markdown]
# ## Does the child cross the transition?

# %%
matched["case"] = matched.version + ", N = " + matched.N.astype(str)
axes = plot.panels(2, figsize=(10, 3.4), sharey=True)
for ax, (child, rows) in zip(axes, matched.groupby("child", sort=False)):
    plot.curves(rows, "age", "x_s by entropy", "case", ax=ax, legend=child == "Peter")
    ax.set(xscale="linear", yscale="log")
    ax.set(title=child, xlabel="age (months)", ylabel=plot.LABELS["x_s"], ylim=(0.08, 10))
    plot.theory([0, 50], [1, 1], ax=ax)
results.figure("children_temperature")

# %%
matched["period"] = pd.cut(
    matched.age, [0, 22.5, 24, 99], labels=["before 22.5 months", "between", "after 24 months"]
)
periods = (
    matched[matched.period != "between"]
    .groupby(["case", "period"], observed=True)[["x_s by entropy", "x_s by clustering"]]
    .agg(["mean", "sem"])
)
for version in ["speech", "equal size"]:
    for period, row in periods.loc[f"{version}, N = {model_sizes[0]}", "x_s by entropy"].iterrows():
        results.finding(f"matching eps_s log T {period}, {version}", *row)
periods

# %% [markdown]
# The dashed line is the transition. The table pools both children, and also matches on clustering
# instead of entropy.
#
# On whole recordings, and with $N = 10$, Peter does move from around the line to below it, just
# before 24 months. That is the best evidence that we have for the paper. But it is also when he
# begins to say much more, and a short text always looks hotter, because it has not had time to
# repeat its words. At equal size both children stay near the line, with at most a slight decline.
# And with $N = 40$ they are mostly below it from the start.
#
# ## Degree exponents
#
# The quoted exponents of dependency graphs are 1.3 for Peter, and 2.3, 2.2 and 2.2 for adults
# writing Czech, German and Romanian (Ferrer i Cancho, Solé and Köhler, also through the paper,
# and from other corpora than ours). We fit all degrees from 5 up. A child's graph here joins all
# recordings; the last column is the median over single recordings.


# %%
def exponent_row(text, links, rng):
    def fit(part):
        return tails.exponent(rlm.degrees(part, links=links))

    halves = [fit(rlm.subsample(text, len(text.words) // 2, rng=rng)) for _ in range(n_resamples)]
    rivals = {
        f"against {name}": value
        for name, value in tails.rivals(rlm.degrees(text, links=links)).items()
    }
    return {
        "gamma": fit(text),
        "gamma_error": np.std(halves, ddof=1),
        **rivals,
        "one recording": np.nanmedian([fit(part) for part in text.by_source().values()]),
    }


# %%
quoted = {"Peter": 1.3, "Eve": np.nan, "Czech": 2.3, "German": 2.2, "Romanian": 2.2}
if corpora:
    graphs, rows = dict(speech), []
    for name in ["Czech-PUD", "German-PUD", "Romanian-RRT"]:
        graphs[name.split("-")[0]] = rlm.read_corpus(folder / "treebanks" / f"UD_{name}")
    for links, name in product(["dependency", "adjacent"], graphs):
        fits = exponent_row(graphs[name], links, np.random.default_rng(seed))
        rows.append({"links": links, "corpus": name, "quoted": quoted[name], **fits})
    results.table("human_exponents", exponents := pd.DataFrame(rows))
else:
    exponents = results.load("human_exponents")
exponents.set_index(["links", "corpus"])

# %%
fitted = exponents[exponents.links == "dependency"].set_index("corpus")
results.finding("Peter's degree exponent", *fitted.loc["Peter", ["gamma", "gamma_error"]])
gaps = (fitted.gamma - fitted.quoted)[["Czech", "German", "Romanian"]]
results.finding("adults' degree exponents less the quoted ones", gaps.mean(), gaps.sem())

# %% [markdown]
# ## What survives
#
# - The quoted rise of clustering is real, but it does not survive equal sizes, and shuffling
#   makes it larger. It is weak evidence about grammar, for or against the model.
# - Development shows clearly in other measures: at equal size, utterances lengthen and words gain
#   neighbours. The entropy of words *rises*, as the vocabulary grows, where the model with its
#   fixed $T$ has it fall.
# - The model places both children near its transition. Whether they *cross* it, and when, depends
#   on the amount of text and on $N$, which we do not know. Two children, with few early
#   recordings, can neither show a crossing nor exclude one.
# - Children's degree exponents are smaller than adults', as quoted, but Peter's is not 1.3 in our
#   window, and a lognormal fits him better. The adults' quoted values are met by adjacent-word
#   graphs, while our small dependency graphs are steeper.
#
# ## Things to try
#
# - With the transcripts, read the mothers instead: `rlm.read_corpus(..., speaker="MOT")`. Where
#   does the model place an adult?
# - In `model_curve`, give the model twice the child's vocabulary, since she knows more words than
#   she says.
# - Measure `rlm.mutual_information` against its shuffled control. Does word order grow with age?
