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
# or a zip archive, that has a folder of CHAT files for each child. Until you do, it runs on one
# made-up child with three tiny recordings, who is too little for most tests.
#
# It uses the measures of [our cohort](4b_cohort.ipynb) and the test of [first
# combinations](4c_first_combinations.ipynb), and draws no conclusions for you. Nothing here changes
# the book's tables or verdicts.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import cohorts, plot

# %% tags=["parameters"]
cohort = None  # a folder or archive, with a folder for each child
adult = "Mother"  # a role or a code, or several with commas between
reference = (
    None  # transcripts of other adults to judge word order by; by default the other children's
)
reference_speaker = None  # who speaks in those, if not `adult`; "*" for everyone
split = 24.0  # the age, in months, across which changes are measured
word_sizes = [500]  # words in each sample; the figures use the first
n_resamples = 20  # samples of each month; quick: 2
n_pairs = 60  # different two-word utterances that side consistency needs
seed = 10
out = "out"  # folder for tables and figures

# %%
results = rlm.Results("D_your_own_cohort", globals())
plot.use_style()
(compare,), (periods,) = (
    results.borrow("4b_cohort", "compare"),
    results.borrow("4c_first_combinations", "periods"),
)
(looks,) = results.borrow("4a_children", "looks")

# %% [markdown]
# ## Who is in
#
# Any warning names a file and a line. Each child's `speakers` are her own code, and then her adult's.

# %%
adults = [name.strip() for name in adult.split(",")]
outside = rlm.read_corpus(reference, speaker=reference_speaker or adults) if reference else None
children, roster = cohorts.read(cohort or rlm.data_path("examples/child"), adults, outside)
results.table("your_cohort_roster", roster)
roster.set_index(["corpus", "child"]).convert_dtypes()

# %%
for name, reason in zip(roster.child, roster["left out"]):
    if reason:
        print(f"{name} is left out: {reason}.")
for child in children:
    if not child.adult:
        print(f"{child.name} has no speaker who is {adult}, and so no adult's curves. Set adult.")
    if not child.reference:
        print(
            f"{child.name} has no other adults to be judged by, and so no order agreement. Set reference."
        )
if not children:
    raise ValueError("Nobody can be measured: see the reasons above")

# %% [markdown]
# ## Month by month
#
# Words that are said side by side are linked. A word's **degree** is its number of linked words,
# and **clustering** is the chance that two of those are linked to each other. **Function words**
# are the share of the adults' 20 commonest words. **Order agreement** is the share of adjacent
# pairs in the order that other adults prefer. **Length** is the mean length of utterance (MLU), in
# words, and **entropy** the uncertainty of one word, in nats.
#
# Two controls learn no grammar. The **fixed grammar** is the child's last four months, drawn to
# match each month's lengths. **Words left out** is her adult, dropping common words to come near
# her MLU.

# %%
months = cohorts.monthly(children, word_sizes[:1], None, n_resamples, seed)
months = months[months.version == "speech"]
measures, keys = list(months.columns[6:]), ["corpus", "child", "age"]


# %%
def amounts(child):
    for age, text in child.speech.by_age().items():
        sizes = {"utterances": len(text), "words": len(text.words), "MLU": text.lengths.mean()}
        sides = {"side consistency": rlm.side_consistency(text, n_pairs)}
        yield {"corpus": child.corpus, "child": child.name, "age": age + 0.5, **sizes, **sides}


# %%
tidy = pd.DataFrame(row for child in children for row in amounts(child))
for speaker in looks if len(months) else []:
    own = months[months.speaker == speaker].set_index(keys)[measures]
    tidy = tidy.join(own if speaker == "child" else own.add_suffix(f" ({speaker})"), on=keys)
results.table("your_cohort", tidy)
print("A row for each child and month is in tables/your_cohort.csv, in the output folder.")
if short := (tidy.words < word_sizes[0]).sum():
    print(
        f"{short} of {len(tidy)} months have under {word_sizes[0]} words, and so no samples. Lower word_sizes to measure them."
    )


# %%
def draw(ax, rows, x, name):
    for i, ((_, child), own) in enumerate(rows.groupby(["corpus", "child"])):
        look = {"color": colours[i], "marker": plot.MARKERS[i % len(plot.MARKERS)]}
        ax.plot(
            own[x],
            own[name],
            label=plot.literal(child),
            linestyle="-" if x == "age" else "",
            **look,
        )
    for speaker in list(looks)[1:] if f"{name} (mother)" in rows else []:
        bins = rows[x] if x == "age" else rows[x] // 0.5 * 0.5 + 0.25
        means = rows.groupby(bins)[f"{name} ({speaker})"].mean().dropna()
        if len(means):
            ax.plot(
                means, **looks[speaker] | {"color": "0.4"}, label=speaker.replace("mother", "adult")
            )
    ax.set(xlabel="age (months)" if x == "age" else "MLU (words)", ylabel=name)


# %%
shown = [
    name
    for name in ["MLU", *measures, "side consistency"]
    if name != "length" and tidy[name].notna().any()
]
colours = plot.colours(len(children))
axes = np.reshape(
    plot.panels(2, len(shown), figsize=(8, 2.4 * len(shown) + 1), sharey="row"), (-1, 2)
)
for (left, right), name in zip(axes, shown):
    draw(left, tidy, "age", name)
    draw(right, tidy, "MLU", name)
axes[0, 1].remove()
handles = {label: line for ax in axes[:, 0] for line, label in zip(*ax.get_legend_handles_labels())}
left.figure.legend(handles.values(), handles, loc="outside lower center", ncols=4)
results.figure("your_cohort")

# %% [markdown]
# Each coloured line is one child, against her age on the left and her MLU on the right. The grey
# lines are the means of the adults and of the controls.
#
# ## Changes across the split
#
# For each child we take the mean of the eight months after `split`, less that of the eight before.
# Then we subtract the same change in each control. In brackets are the 95% interval and the number
# of children.

# %%
changes = cohorts.changes(months, split)
spanning = set(
    changes.index.get_level_values("child")[changes.index.get_level_values("speaker") == "child"]
)
if missing := [child.name for child in children if child.name not in spanning]:
    print(
        f"Not in this test, with no month of {word_sizes[0]} words on one side of {split:g} months: {', '.join(missing)}."
    )
if len(spanning) < 3:
    print(
        f"An interval needs three children who are measured on both sides, and there are {len(spanning)}. Try another split."
    )
if spanning:
    results.mean(
        "change beyond the controls",
        compare(changes),
        ["measure", "change"],
        say="The change, and what is left after each control:",
    )

# %% [markdown]
# ## First combinations
#
# **Side consistency** is the chance that two of a child's two-word utterances which share a word
# have it on the same side. Words in any order give 1/2. `first` is for her first pairs before
# `split`, and `later` for those from two to eight months after it. The paper's transition needs a
# first value below 0.6 on two of its paths, and a rise above 0.1 on all three.

# %%
sides = pd.DataFrame(
    {"child": child.name, **periods(child.speech)} for child in children
).set_index("child")
sides["rise"] = sides.later - sides["first"]
for name, (low, high) in {"first": (-np.inf, 0.6), "rise": (0.1, np.inf)}.items():
    values, wanted = sides[name].dropna(), f"below {high}" if high < np.inf else f"above {low}"
    if missing := list(sides.index[sides[name].isna()]):
        print(
            f"No {name} value, with under {n_pairs} different pairs in a period: {', '.join(missing)}."
        )
    if len(values):
        results.mean(f"side consistency, {name}", values)
    if len(values) < 3:
        print(f"Testing the {name} value needs three children, and there are {len(values)}.")
    else:
        row = pd.DataFrame({"value": [values.mean()], "error": values.sem(), "n": len(values)})
        print(f"That the {name} value is {wanted}: {rlm.claims.judge(row, low, high).word}.")
