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
#     effort: 10
#     part: own
# ---

# %% [markdown]
# # Your own cohort
#
# This notebook measures children who were recorded over several months. Set `cohort` to a folder,
# or a zip archive, that has a folder of [CHAT](manual/glossary.md#childes) files for each child. Until you do, it runs on one
# made-up child with three tiny recordings, who is too little for most tests.
#
# It uses the measures of [our cohort](beyond/4b_cohort.ipynb), the test of [first
# combinations](beyond/4c_first_combinations.ipynb), and the criteria for [cooling and
# growth](beyond/4d_cool_or_grow.ipynb). Nothing here changes the book's tables or verdicts.

# %%
import os
import warnings
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import cohorts, plot

# %% tags=["parameters"]
cohort = None  # a folder or archive, with a folder for each child
child = None  # the child's code or role, such as "CHI"; by default the target child
who = None  # a CSV file with the columns path and child, to say whose a file or folder is
adult = "Mother"  # a role or a code, or several with commas between
reference = (
    None  # transcripts of other adults to judge word order by; by default the other children's
)
reference_speaker = None  # who speaks in those, if not `adult`; "*" for everyone
split = 24.0  # the age, in months, across which changes are measured
word_sizes = [500]  # words in each sample: a number, or a list whose first is used
n_resamples = 20  # samples of each month; quick: 2
n_pairs = 60  # different two-word utterances in each measurement of them
seed = 10
out = "out"  # folder for tables and figures

# %%
results = rlm.Results("D_your_own_cohort", globals())
plot.use_style()
sizes = np.ravel(word_sizes).tolist()[:1]
if not sizes:
    raise ValueError("word_sizes is empty: give the number of words in a sample, such as 500")

# %% [markdown]
# ## Who is in
#
# Any warning names a file. Each child's `speakers` are the child's code, and then the adult's. If the
# headers leave it open [who is one child](manual/formats.md#who-is-one-child), that folder is left
# out until `who` settles it.

# %%
named = None
if who:
    rows = pd.read_csv(
        who, sep=None, engine="python", dtype=str, encoding="utf-8-sig", na_filter=False
    )
    rows = rows.rename(columns=lambda name: name.strip().lower()).drop_duplicates()
    if not {"path", "child"} <= set(rows):
        raise ValueError("who must be a CSV file whose first line is: path,child")
    rows = rows[rows.path + rows.child != ""]
    named = dict(zip(rows.path.str.strip(), rows.child))
    if len(named) < len(rows) or "" in named:
        raise ValueError("who must have one row for each path, and a path in each row")

# %%
adults = [name.strip() for name in adult.split(",")]
source = Path(cohort or rlm.data_path("examples/child")).expanduser().resolve()
others = Path(reference or source).expanduser().resolve()
with warnings.catch_warnings(record=True, action="always", category=rlm.ReadWarning) as doubts:
    outside = rlm.read_corpus(others, speaker=reference_speaker or adults) if reference else None
    children, roster = cohorts.read(source, adults, outside, child=child, who=named)
for doubt in doubts:  # The page may be passed on, so it does not say where your files lie.
    message = str(doubt.message).removeprefix(f"{source.parent}{os.sep}")
    print("Warning:", message.removeprefix(f"{others.parent}{os.sep}"))

# %%
results.table("your_cohort_roster", roster)
for name in ["your_cohort", "your_growth", "findings_D_your_own_cohort"]:  # An earlier cohort's.
    for suffix in [".csv", ".json"]:
        (results.folder / "tables" / f"{name}{suffix}").unlink(missing_ok=True)
for suffix in [".png", ".pdf"]:
    (results.folder / "figures" / f"your_cohort{suffix}").unlink(missing_ok=True)
everyone = roster.set_index(["corpus", "child"]).drop(columns="left out")
results.show(
    everyone, say="Everyone in the transcripts. The first and last month are the child's ages:"
)

# %%
for name, reason in zip(roster.child, roster["left out"]):
    if reason:
        print(f"{name} is left out: {reason}.")
for each in children:
    if not each.adult:
        print(f"{each.name} has no speaker who is {adult}, and so no adult's curves. Set adult.")
    if not each.reference:
        print(f"{each.name} has no other adults, and so no order agreement. Set reference.")
if not children:
    raise ValueError("Nobody can be measured: see the reasons above")

# %% [markdown]
# ## Month by month
#
# Words that are said side by side are linked. A word's **[degree](manual/glossary.md#degree)** is its number of linked words,
# and **[clustering](manual/glossary.md#clustering)** is the chance that two of those are linked to each other. **[Function words](manual/glossary.md#function-word)**
# are the share of the adults' 20 commonest words. **[Order agreement](manual/glossary.md#order-agreement)** is the share of adjacent
# pairs in the order that other adults prefer. **Length** is the [mean length of utterance](manual/glossary.md#mean-length-of-utterance) (MLU), in
# words, and **[entropy](manual/glossary.md#entropy)** the uncertainty of one word, in [nats](manual/glossary.md#nat).
#
# Two [controls](manual/glossary.md#control) learn no grammar. The **[fixed grammar](manual/glossary.md#fixed-grammar)** is the child's last four months, drawn to
# match each month's lengths. **[Words left out](manual/glossary.md#words-left-out)** is the child's adult, dropping common words to come near
# the child's MLU.

# %%
months = cohorts.monthly(children, sizes, None, n_resamples, seed)
months = months[months.version == "speech"]
keys = ["corpus", "child", "age"]
measures = ["clustering", "degree", "length", "entropy", "function words", "order agreement"]
months = months.reindex(columns=[*months.columns[:6], *measures])
months = months.astype(dict.fromkeys(["age", *measures], float))


# %%
def amounts(child):
    for age, text in child.speech.by_age().items():
        counts = {"utterances": len(text), "words": len(text.words), "MLU": text.lengths.mean()}
        sides = {"side consistency": rlm.side_consistency(text, n_pairs)}
        yield {"corpus": child.corpus, "child": child.name, "age": age + 0.5, **counts, **sides}


# %%
tidy = pd.DataFrame(row for child in children for row in amounts(child))
for speaker in ["child", "fixed grammar", "words left out", "mother"]:
    own = months[months.speaker == speaker].set_index(keys)[measures]
    tidy = tidy.join(own if speaker == "child" else own.add_suffix(f" ({speaker})"), on=keys)
results.table("your_cohort", tidy)
print("A row for each child and month is in tables/your_cohort.csv, in the output folder.")


# %%
for (_, name), own in tidy.groupby(["corpus", "child"]):
    gaps = {
        f"sample, with under {sizes[0]} words (word_sizes)": own.words < sizes[0],
        f"side consistency, with under {n_pairs} different pairs (n_pairs)": own[
            "side consistency"
        ].isna(),
    }
    for what, lacking in gaps.items():
        if lacking.any():
            print(f"In {lacking.sum()} of {len(own)} months, {name} has no {what}.")


# %%
def draw(ax, table, x, name):
    """Each child in a colour, and in grey the means of the adults and the controls."""
    each = table.groupby(["corpus", "child"])
    for ((_, child), own), colour, marker in zip(
        each, plot.colours(len(each)), cycle(plot.MARKERS)
    ):
        line = "-" if x == "age" else ""
        ax.plot(own[x], own[name], marker + line, color=colour, label=plot.literal(child))
    bins = table[x] if x == "age" else table[x] // 0.5 * 0.5 + 0.25
    for speaker, line in {"mother": "-", "fixed grammar": "--", "words left out": ":"}.items():
        if (column := f"{name} ({speaker})") in table and table[column].notna().any():
            means = table.groupby(bins)[column].mean().dropna()
            ax.plot(means, line, color="0.4", label=speaker.replace("mother", "adult"))
    ax.set(xlabel="age (months)" if x == "age" else "MLU (words)", ylabel=name)


# %%
table = results.load("your_cohort")
shown = ["MLU", "clustering", "degree", "entropy", "function words", "order agreement"]
shown = [name for name in [*shown, "side consistency"] if table[name].notna().any()]
columns = 1 + (table.child.nunique() + 2) // 13  # of each row's legend
axes = plot.panels(2, len(shown), figsize=(7.5 + 1.5 * columns, 2.7 * len(shown)), sharey="row")
for (left, right), name in zip(axes.reshape(-1, 2), shown):
    draw(left, table, "age", name)
    if name == "MLU":
        right.set_axis_off()
        right.set_title("", loc="left")
    else:
        draw(right, table, "MLU", name)
    beside = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "labelspacing": 0.25}
    right.legend(*left.get_legend_handles_labels(), ncols=columns, **beside)
results.figure("your_cohort")

# %% [markdown]
# Each coloured line is one child, against age on the left and the child's MLU on the right. The grey
# lines are the means of the adults and of the controls.
#
# ## Changes across the split
#
# For each child we take the mean of the eight months after `split`, less that of the eight before.
# Then we subtract the same change in each control. With three children or more we give their mean,
# and in brackets its [95% interval](manual/glossary.md#t-interval) and the number of children. With fewer we give each child's value.


# %%
def obstacle(child, speaker):
    """Why this speaker has no change across the split, or nothing if it has one."""
    if speaker == "fixed grammar" and len(child.speech.by_age()) < 5:
        return "that control needs five months of recordings"
    if speaker == "words left out" and not child.adult:
        return "that control needs an adult's speech"
    ages = months.query(
        "corpus == @child.corpus and child == @child.name and speaker == @speaker"
    ).age
    sides = {
        "before": ages.between(split - 8, split, "left"),
        "after": ages.between(split, split + 8),
    }
    empty = " or ".join(side for side, near in sides.items() if not near.any())
    who = {"child": "the child", "words left out": "the adult, with words left out,"}.get(
        speaker, "that control"
    )
    return empty and f"{who} has no month of {sizes[0]} words in the eight {empty} {split:g} months"


# %%
controls = ["fixed grammar", "words left out"]
for each in children:
    if reason := obstacle(each, "child"):
        print(f"{each.name} is not in this test: {reason}.")
        continue
    for control in controls:
        if reason := obstacle(each, control):
            print(f"{each.name} has no value beyond the control “{control}”: {reason}.")

# %%
changes = cohorts.changes(months, split)
if "child" in changes.index.get_level_values("speaker"):
    found = cohorts.beyond_controls(changes).droplevel(["size", "version"])
    enough = found.groupby(["measure", "change"]).transform("count") >= 3
    if enough.any():
        caption = "The change, and what is left after each control:"
        results.mean("change beyond the controls", found[enough], ["measure", "change"], caption)
    if not enough.all():
        caption = "Each child's own change, since an interval needs three children:"
        own = found[~enough].unstack("change").reorder_levels(["measure", "corpus", "child"])
        names = {f"less {name}": f"beyond the control “{name}”" for name in controls}
        own = own.rename(columns=names | {"child": "the child's change"}).rename_axis(columns=None)
        results.show(own.sort_index().round(3), say=caption)

# %% [markdown]
# ## First combinations
#
# **[Side consistency](manual/glossary.md#side-consistency)** is the chance that two of a child's two-word [utterances](manual/glossary.md#utterance) which share a word
# have it on the same side. Words in any order give 1/2. The *first* value is for a child's first pairs
# before `split`, and the *later* one for those from two to eight months after it. The paper's
# [transition](manual/glossary.md#transition) needs a first value below 0.6 on two of its [paths](manual/glossary.md#gamma), and a rise above 0.1 on all three.

# %%
sides = pd.DataFrame(
    {"child": child.name, **cohorts.first_and_later(child.speech, n_pairs, split)}
    for child in children
).set_index("child")
sides["rise"] = sides.later - sides["first"]
spans = {"first": f"before {split:g}", "later": f"from {split + 2:g} to {split + 8:g}"}
for period, span in spans.items():
    for name in sides.index[sides[period].isna()]:
        print(
            f"{name} has no {period} value, and so no rise: under {n_pairs} different pairs {span} months."
        )
if sides.notna().any(axis=None):
    words = {period: f"{period} pairs, {span} months" for period, span in spans.items()}
    results.show(sides.rename(columns=words).round(2), say="Each child's side consistency:")

# %%
for name, (low, high) in {"first": (-np.inf, 0.6), "rise": (0.1, np.inf)}.items():
    values, wanted = sides[name].dropna(), f"below {high}" if high < np.inf else f"above {low}"
    if len(values) < 3:
        print(f"Testing the {name} value needs three children who have one, not {len(values)}.")
    else:
        results.mean(f"side consistency, {name}", values)
        row = pd.DataFrame({"value": [values.mean()], "error": values.sem(), "n": len(values)})
        print(f"That the {name} value is {wanted}: {rlm.claims.judge(row, low, high).word}.")

# %% [markdown]
# ## Cooling or growth
#
# We take each child's two-word utterances in *sets* of `n_pairs` different pairs, and count the
# different words in each. A child's *first* sets are those within three months of the very first,
# which must come before 30 months. The *later* sets are those from six months after it, until the
# fourth birthday. The *change* is from the first sets to the later ones, in per cent.
#
# A fall of over 10% is named *cooling*. Otherwise, first sets in any order (a side consistency below
# 0.6) are named *[extensive growth](manual/glossary.md#extensive-growth)*, and ordered ones with a rise of over 10% *growth*.
# [The chapter](beyond/4d_cool_or_grow.ipynb) explains these criteria, which were chosen for sets of
# 60, and says how often they are right.

# %%
growth = pd.concat([cohorts.growth(child, n_pairs, seed) for child in children], ignore_index=True)
growth = growth.assign(named=cohorts.childhood(growth))
results.table("your_growth", growth)
own = growth[growth.speaker == "child"].set_index(["corpus", "child"]).drop(columns="speaker")
for (_, name), row in own[own.change.isna()].iterrows():
    lacking = "later set" if row["first"] > 0 else f"set of {n_pairs} pairs before 30 months"
    print(f"{name} has no {lacking}, and so cannot be named.")

# %%
words = {
    "start": "age at the first set",
    "first": "different words, first sets",
    "later": "different words, later sets",
    "change": "change (%)",
    "side": "side consistency, first sets",
    "named": "childhood",
}
if own["first"].notna().any():
    results.show(own[list(words)].round(2), say="Each child's sets of pairs:", words=words)

# %% [markdown]
# The whole group is named from three 95% intervals over its children. It is *cooling* if their
# change lies wholly below 0, and otherwise *extensive growth* if their side consistency lies wholly
# below 0.6. *Growth* needs all three intervals wholly above their bounds. The third is each child's
# change less the adult's, since a rise that the adults share may come from the recordings.
# In any other case we cannot tell.

# %%
if own.change.count() < 3:
    print(f"Naming the whole group needs three children with a change, not {own.change.count()}.")
else:
    changes = growth.set_index("speaker").change.dropna()
    results.mean("change in different words, in per cent", changes, "speaker")
    verdict, tests = cohorts.group_childhood(growth)
    cases = {
        "below the bound": tests.high < tests.bound,
        "above the bound": tests.low > tests.bound,
        "missing: it needs three children": tests.low.isna(),
    }
    tests["the interval is"] = np.select(list(cases.values()), list(cases), "across the bound")
    words = {"low": "95% interval, from", "high": "to"}
    caption = f"The group as a whole: {verdict}. These tests decide that:"
    results.show(tests.rename_axis("test").round(2), say=caption, words=words)

# %%
judged = growth[(growth.speaker != "child") & (growth.named != "cannot tell")]
if len(judged):
    names = judged.set_index(["corpus", "child", "speaker"]).named.unstack()
    results.show(names, say="The names that the same criteria give to speakers who learn nothing:")

# %% [markdown]
# The adult and the controls should be named "none of these". If one gets the child's name, that name
# may come from the recordings and not from the child's learning. Take care with a first set from before about 18
# months, too. It may be babble that was written down as words, and that looks like extensive growth.
