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
#     after: 4a_children 4b_cohort
#     effort: 25
#     part: audit
#     split_from: 4b_cohort
# ---

# %% [markdown]
# # Audit: the cohort's rises and steps
#
# *The checks behind [Do other children change in the same way?](../beyond/4b_cohort.ipynb), which explains
# the measures.*
#
# The rises are much the same at other sizes of sample, though one [corpus](../manual/glossary.md#corpus) alone is often too small
# to show them. A search for sudden steps decided nothing: it misses most planted steps in
# [clustering](../manual/glossary.md#clustering), and it misses Peter's too. We work from the committed measurements. Values come with
# 95% [t intervals](../manual/glossary.md#t-interval) over n children.

# %%
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

import rlmlib as rlm
from rlmlib import cohorts

# %% tags=["parameters"]
n_corpora: int | None = None  # how many of our corpora to use, if not all; quick: 1
n_grammars = 24  # model children of each kind; quick: 3
seed = 10
out = None  # by default notebooks/out, the folder for tables

# %%
results = rlm.Results("8k_audit_cohort", globals())
months, peter = (
    rlm.read_table(rlm.data_path(f"{name}.csv")) for name in ["cohort", "children_monthly"]
)
months = months[months.corpus.isin(months.corpus.unique()[:n_corpora])]
person, sizes = ["corpus", "child", "speaker", "version", "size"], list(months["size"].unique())
values = months.melt([*person, "age"], var_name="measure").dropna()
spoken = months.query("speaker == 'child' and version == 'speech'")
measures = list(values.measure.unique())

# %% [markdown]
# ## Does the rise recur?
#
# Each child is compared with herself, before 24 months and after, in two windows and at three sizes.


# %%
def of_children(values, **levels):
    levels = {"speaker": "child", "version": "speech"} | levels
    return values[(values.index.to_frame()[list(levels)] == pd.Series(levels)).all(axis=1)]


# %%
windows = {"22 to 26": 2, "16 to 32": 8}
changes = pd.concat(
    {w: cohorts.changes(months, 24, reach) for w, reach in windows.items()}, names=["months"]
)
for name in ["clustering", "degree", "function words", "order agreement"]:
    rises = of_children(changes, measure=name)
    results.mean(f"rise of the cohort's {name}", rises, ["months", "size", "corpus"])

# %% [markdown]
# ## A test for steps
#
# We fit each curve with an S-shaped rise. A *step* is the best one up to 4 months wide, and a
# *smooth* curve the best of 12 months or more. We call it for one of them if twice its
# [log-likelihood](../manual/glossary.md#log-likelihood) is higher by 8, with and without a steady *drift* under the curve. A rising curve
# cannot fit a peak, which is the shape of the largest change in the [cohort](../manual/glossary.md#cohort).

# %%
widths = np.array([0.5, 1, 2, 3, 4, 12, 18, 24, 36])


def step_test(age, y, drift):
    age, y = np.asarray(age), np.asarray(y)
    middle, width = np.reshape(np.meshgrid(np.arange(age[1], age[-2], 0.5), widths), (2, -1))
    rises = expit(2 * np.log(9) * (age[:, None] - middle) / width)
    line = np.linalg.qr(np.vander(age, 1 + drift))[0]
    y, rises = y - line @ (line.T @ y), rises - line @ (line.T @ rises)  # Take out mean and drift.
    misfit = y @ y - (y @ rises) ** 2 / np.sum(rises**2, axis=0) + 1e-12
    best = np.where(width <= 4, misfit, np.inf).argmin()
    evidence = len(y) * np.log(misfit[width >= 12].min() / misfit[best])
    return {
        "evidence": evidence,
        "age": middle[best],
        "width": width[best],
        "up": y @ rises[:, best] > 0,
    }


# %%
def step_tests(table, by):
    """One row for each curve that has at least 8 months."""
    curves = [(key, rows) for key, rows in table.sort_values("age").groupby(by) if len(rows) >= 8]
    by = [*by, "drift"]
    found = [
        dict(zip(by, [*key, drift])) | step_test(rows.age, rows.value, drift)
        for (key, rows), drift in product(curves, [False, True])
    ]
    tests = pd.DataFrame(found, columns=[*by, "evidence", "age", "width", "up"]).set_index(by)
    return tests.assign(step=tests.evidence > 8, smooth=tests.evidence < -8)


# %% [markdown]
# ### Known cases
#
# A model child's [lexicon](../manual/glossary.md#lexicon) cools within four months, or slowly, or was always [cold](../manual/glossary.md#hot-and-cold). Only the first
# kind has a step to find.


# %%
def model_child(kind, rng):
    ages = calendars[rng.integers(len(calendars))]
    time = (ages - ages[0]) / max(ages[-1] - ages[0], 1)
    cooled = {"crosses in 4 months": (ages - 22) / 4, "crosses slowly": time}.get(
        kind, 1 + 0 * time
    )
    key, rows = rng.integers(2**62), []
    for age, x_s, length in zip(ages, 2 * 0.025 ** cooled.clip(0, 1), 1.5 + 1.5 * time):
        grammar = rlm.Ensemble.at(20, 1000, 0.1, x_s, p=length / (2 * length - 1)).draw_lazy(key)
        text = rlm.sample(grammar, 1000, max_length=30, rng=rng)
        text = rlm.subsample(text, 1000, rng=rng)
        found = {"clustering": rlm.clustering(text), "entropy": rlm.surface_entropy(text)}
        rows.append({"age": age, "degree": rlm.degrees(text).mean(), **found})
    return pd.DataFrame(rows).melt("age", var_name="measure")


# %%
calendars = [np.unique(rows.age) for _, rows in spoken.groupby(["corpus", "child"])]
kinds = ["crosses in 4 months", "crosses slowly", "never crosses"]
models = step_tests(
    results.sweep(model_child, {"kind": kinds}, cache=None), ["kind", "measure", "grammar"]
)

# %%
shares = models.step.groupby(["drift", "kind", "measure"]).mean().unstack().round(2)
words = {"drift": "the test allows for", False: "no drift", True: "a steady drift"}
words |= {"kind": "the model child's lexicon", "never crosses": "is always cold"}
words |= {"crosses in 4 months": "cools in 4 months", "crosses slowly": "cools slowly"}
caption = f"The share of {n_grammars} model children in whom the test finds a step, by measure:"
results.show(shares.rename_axis(columns=None), say=caption, words=words)

# %% [markdown]
# Real recordings are noisier. So we also plant a step, as large as a child's whole range, in her
# mother's curve. And for false alarms we smooth each child's own curve, and put her scatter back
# with random signs.

# %%
speech = values[values.version == "speech"]
own = ["corpus", "child", "size", "measure"]
ranges = (
    speech[speech.speaker == "child"]
    .groupby(own)
    .value.agg(lambda v: np.ptp(v.quantile([0.1, 0.9])))
)
planted = speech[speech.speaker == "mother"].join(ranges.rename("range"), on=own).dropna()
planted["value"] += planted["range"] * expit(2 * np.log(9) * (planted.age - 24) / 2)
tests = step_tests(pd.concat([values, planted.assign(version="with a step")]), [*person, "measure"])
results.table("cohort_steps", of_children(tests).round(2))
planted_found = of_children(tests, speaker="mother", version="with a step").step
results.mean(
    "share of planted steps that are found",
    planted_found.groupby(["measure", "corpus", "child"]).mean(),
    "measure",
)


# %%
def without_a_step(rows, rng):
    time = np.log(rows.age - rows.age.min() + 3)
    smooth = np.polynomial.Polynomial.fit(time, rows.value, min(2, len(rows) - 1))(time)
    return rows.assign(value=smooth + (rows.value - smooth) * rng.choice([-1, 1], len(rows)))


signs = np.random.default_rng(seed)
curves = [rows for _, rows in speech[speech.speaker == "child"].groupby(own) if len(rows) > 1]
stepless = step_tests(pd.concat(without_a_step(rows, signs) for rows in curves), own)

# %% [markdown]
# ### The children's steps


# %%
def record_share(name, yes, by):
    votes = yes.astype(float).groupby(by)
    results.finding(name, votes.agg(rlm.scaling.share), n=votes.count())


hers = of_children(tests)
record_share("share of children with a step up", hers.step & hers.up, ["drift", "measure", "size"])
record_share(
    "share of smoothed children with a step up",
    (stepless.step & stepless.up).groupby(["drift", "measure", "corpus", "child"]).mean(),
    ["drift", "measure"],
)

# %%
his = peter.query("child == 'Peter' and speaker == 'child' and version == 'speech'")
found = step_tests(his.rename(columns={"clustering": "value"}), ["size"])
print(
    f"The test finds a step in Peter's clustering in {(found.step & found.up).sum()} of {len(found)} settings."
)

# %% [markdown]
# In [function words](../manual/glossary.md#function-word) and [order agreement](../manual/glossary.md#order-agreement) the test finds about twice as many steps as it gives false
# alarms. The intervals of these shares are rough, and may reach below zero. Next we divide the
# children's steps at 22 to 26 months by the planted ones that the test finds there. If every child
# had a step, the ratio would be about 1.

# %%
timely = (tests.step & tests.up & tests.age.between(22, 26)).astype(float)


def over_planted(measure, drift, size):
    choice = {"measure": measure, "drift": drift, "size": size}
    found = of_children(timely, **choice)
    seen = of_children(timely, speaker="mother", version="with a step", **choice)
    k, m = found.sum(), seen.sum()  # Counts: each is uncertain by about its square root.
    return (k / m, np.hypot((k + 1) ** 0.5, k / m**0.5) / m) if m else (np.nan, np.nan)


for name in ["clustering", "degree", "function words", "order agreement"]:
    finding = f"steps in {name} at 22 to 26 months, over planted ones"
    choices = pd.MultiIndex.from_product([[False, True], sizes], names=["drift", "size"])
    n = [len(of_children(timely, measure=name, drift=d, size=s)) for d, s in choices]
    results.finding(finding, pd.Series([over_planted(name, *c) for c in choices], choices), n=n)

# %% [markdown]
# ## Age, or length of utterance?
#
# We predict each child's curve from a parabola through the others of her corpus, against age and
# against the logarithm of [utterance](../manual/glossary.md#utterance) length. A ratio of errors below 1 means that length aligns them
# better.


# %%
def miss(rows, child, x, y):
    hers = rows.child == child
    curve = np.polynomial.Polynomial.fit(x[~hers], rows[y][~hers], 2)
    return np.sqrt(np.mean((curve(x[hers]) - rows[y][hers]) ** 2))


def alignment(rows):
    for child, y in product(rows.child.unique(), set(measures) - {"length"}):
        if rows.age[rows.child != child].nunique() > 2:
            ratio = miss(rows, child, np.log(rows.length), y) / miss(rows, child, rows.age, y)
            yield rows[rows.child == child].iloc[0][person].to_dict() | {
                "measure": y,
                "ratio": ratio,
            }


# %%
sets = spoken.dropna().groupby(["corpus", "size"])
aligned = pd.DataFrame(row for _, rows in sets for row in alignment(rows))
ratios = aligned.set_index(["measure", "size"]).ratio.sort_index()
results.mean("error when aligned by length, over that by age", ratios, ["measure", "size"])
