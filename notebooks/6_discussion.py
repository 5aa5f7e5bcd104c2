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
#     effort: 30
#     part: paper
# ---

# %% [markdown]
# # Is a grammar learned smoothly, or in steps?
#
# *Section VI of the paper.*
#
# **Our model learners show no clean series of steps, but their smooth curves do hide a late
# event.** Linguists disagree about what a child learns. In *[Principles and Parameters](manual/glossary.md#principles-and-parameters)* she sets a
# few switches, so her progress should come in steps. In connectionist accounts she adjusts many
# continuous weights. The paper finds one continuous [transition](manual/glossary.md#transition), from babble to patterned speech,
# and favours the second view, but allows that a more sensitive measure might reveal steps. We try
# such a measure. It shows that a [student](manual/glossary.md#teacher-and-student) who must learn the [syntax](manual/glossary.md#syntax) gets word order several times
# later than word frequencies, and that most parts of that order overlap in time.
#
# The paper also expects that the [entropy](manual/glossary.md#entropy) of children's speech keeps falling after the transition. For
# single words, the recordings show the opposite.

# %%
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import exact, learning, plot, scaling

# %% tags=["parameters"]
N = 5  # hidden symbols of teacher and student; quick: 4
T = 40  # words; quick: 12
eps_teacher = 0.01  # both of its temperatures
eps_student = 50.0  # at the start
p = 0.6  # chance that a symbol yields a word
n_sentences = 2000  # heard by each student; quick: 200
max_length = 10  # words in a sentence; quick: 6
n_grammars = 8  # teachers; quick: 2
steps = 1000  # of the gradient; quick: 12
seed = 7  # of every random draw
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("6_discussion", globals())
plot.use_style()

# %% [markdown]
# ## A more sensitive measure
#
# Saxe, McClelland and Ganguli (PNAS 116, 11537, which we quote through the paper) showed that a
# smooth learner can hide steps: the independent patterns in its data are learned one after another.
# We look for the same in pairs of neighbouring words.
#
# Let $P_{AB}$ be the chance that word $A$ is followed by word $B$. We subtract what their frequencies
# alone would give, and scale the rest:
#
# $$ K_{AB} = \frac{P_{AB} - P_A P_B}{\sqrt{P_A P_B}}. $$
#
# The singular values of this matrix split the word order into independent patterns, which we call
# *[modes](manual/glossary.md#mode)*. One mode might be "articles are followed by nouns". Its strength is a correlation between 0
# and 1, and we follow the three strongest.

# %%
mode_names = ["mode 1", "mode 2", "mode 3"]


def modes(grammar):
    pairs = exact.pair_distribution(grammar)
    independent = np.outer(pairs.sum(axis=1), pairs.sum(axis=0))
    K = (pairs - independent) / np.sqrt(independent + 1e-300)
    return dict(zip(mode_names, np.linalg.svd(K, compute_uv=False)))


# %% [markdown]
# ## The experiment
#
# A teacher is a random grammar with [$N$](manual/glossary.md#number-of-symbols) [hidden symbols](manual/glossary.md#hidden-symbol) (categories) and [$T$](manual/glossary.md#number-of-words) words. Its [*deep* rules](manual/glossary.md#deep-rule)
# split one symbol into two, as in "sentence → noun phrase, verb phrase", and its [*surface* rules](manual/glossary.md#surface-rule)
# turn symbols into words. Both have a low *[temperature](manual/glossary.md#temperature)*, which means that they are very uneven. A
# student starts with nearly even rules. At each update she changes them a little, so as to make the
# teacher's sentences more probable. The updates are small, so any suddenness is her own.
#
# One student is *given* the teacher's deep rules, and learns only the words. That is the paper's
# reading of the [Minimalist Program](manual/glossary.md#minimalist-program), in which all languages share their deep structure. The other
# student must learn both. Beside the modes we follow the *[word entropy](manual/glossary.md#word-entropy)* $H_s$ of her speech, which
# is $\log T$ while she uses all words equally.


# %%
def course(deep, teacher):
    """A teacher, the text that she speaks, and her student's grammar after every step."""
    world = np.random.default_rng([seed, teacher])
    grammar = rlm.Ensemble(N, T, eps_teacher, eps_teacher, p).draw(world)
    heard = rlm.sample(grammar, n_sentences, max_length=max_length, rng=world)
    student = rlm.Ensemble(N, T, eps_student, eps_student, p).draw(world)
    student = replace(student, M=grammar.M) if deep == "given" else student
    options = {"max_length": max_length, "keep_deep": deep == "given", "progress": False}
    return heard, learning.gradient_flow(student, heard, steps, **options)


# %%
def study(deep, teacher, rng):
    heard, lessons = course(deep, teacher)
    exams, rows = {*np.geomspace(1, steps, 80).round()}, []
    for step, (student, likelihood) in enumerate(lessons):
        if step in exams:
            loss = -likelihood / len(heard.words)
            H_s = exact.surface_entropy(student, max_length=max_length)
            rows.append({"step": step, "loss": loss, "H_s": H_s, **modes(student)})
    return pd.DataFrame(rows)


# %%
grid = {"deep": ["given", "learned"], "teacher": range(n_grammars)}
runs = results.sweep(study, grid, n_grammars=1, processes=True).drop(columns="grammar")
results.table("modes", runs.assign(H_s_scaled=runs.H_s / np.log(T)))

# %%
table = results.load("modes")
shown = table[table.teacher.isin(table.teacher.unique()[:3])]
axes = plot.panels(shown.teacher.nunique(), shown.deep.nunique(), sharex=True, sharey=True)
for ax, ((deep, number), run) in zip(axes, shown.groupby(["deep", "teacher"])):
    ax.plot(run.step, run.H_s_scaled, "C1--", label=r"word entropy $H_s / \log T$")
    for name, colour in zip(["mode 1", "mode 2", "mode 3"], plot.colours(3)):
        ax.plot(run.step, run[name], color=colour, label=name)
    ax.set(xscale="log", xlabel="updates", ylabel="entropy, or strength of a mode")
    ax.set_title(f"teacher {number + 1}, deep rules {deep}")
    ax.label_outer()
axes[0].legend()
results.figure("modes")

# %% [markdown]
# **When the deep rules must be learned, word order lags well behind the fall of the entropy.** Each
# column is one of the first three teachers. With the deep rules given (top), the first mode grows
# while the entropy falls, so there is one event. With them learned (bottom), the entropy is half
# way down while the modes are still near zero. The modes then rise, and leave at most a ripple in
# the entropy.
#
# ## Are these steps?
#
# We time every mode that ends above 0.1. The modes are sorted by strength, so the first is always
# ahead of the second, and their order proves nothing. We ask for more: two modes come *in steps* if
# one has made 80% of its rise before the next has made 20%.


# %%
def when(run, name, part):
    """The step at which a quantity has gone this part of its way."""
    gone = run[name] - run[name].iloc[0]
    return scaling.time_to(part, run.step, gone / gone.iloc[-1])


def timing(run, margin=0.2, floor=0.1):
    found = [name for name in mode_names if run[name].iloc[-1] > floor]
    apart = [when(run, a, 1 - margin) < when(run, b, margin) for a, b in pairwise(found)]
    halves = {f"{name} half up": when(run, name, 0.5) for name in found}
    counts = {"pairs of modes": len(apart), "in steps": sum(apart)}
    return {"H_s half down": when(run, "H_s", 0.5), **halves, **counts}


# %%
def timings(**choice):
    students = runs.groupby(["deep", "teacher"])
    return pd.DataFrame(
        {"deep": d, "teacher": t, **timing(run, **choice)} for (d, t), run in students
    )


times = timings()
results.table("mode_timing", times)

# %%
for deep, rows in times.groupby("deep"):
    delay = rows.get("mode 1 half up", np.nan) / rows["H_s half down"]
    apart, pairs = rows["in steps"].sum(), rows["pairs of modes"].sum()
    sentence = f"With the deep rules {deep}, the first mode takes {{}} times as long as the entropy"
    sentence += f" to get half way, and {apart} of {pairs} pairs of modes come in steps."
    name = f"time of the first mode over that of H_s, deep rules {deep}"
    results.finding(name, delay.mean(), delay.sem(), say=sentence)

# %% [markdown]
# So a smooth entropy is no evidence against later changes underneath. But by this test most of
# those changes overlap, and do not form a staircase. It would miss a weak late mode, as in (e), or
# two bursts within one mode, as in (d).
#
# ## Does children's entropy keep falling?
#
# The paper suggests that after the transition "the entropy of children's speech continuously
# decreases". We have measured the word entropy of [23 children](beyond/4b_cohort.ipynb) month by month, in
# samples of equal size, from the Manchester, Providence and Lyon [corpora](manual/glossary.md#corpus) of [CHILDES](manual/glossary.md#childes). We fit a line
# to each child's values from 24 months on, the paper's age for the transition, if she has at least
# four. Her mother, recorded on the same days, shows what the recordings alone would do.

# %%
tables = [rlm.read_table(rlm.data_path(f"{name}.csv")) for name in ["cohort", "cohort_controls"]]
months = pd.concat(tables, ignore_index=True).query("version == 'speech' and age > 24")
curves = months.groupby(["size", "speaker", "corpus", "child"])
slopes = curves.apply(lambda rows: 12 * rows.entropy.cov(rows.age, min_periods=4) / rows.age.var())
slopes = slopes.dropna().rename_axis(index={"size": "sample"})

# %%
speakers = ["child", "fixed grammar", "words left out"]
samples = months[(months["size"] == "500 words") & months.speaker.isin(speakers)]
results.table("children_entropy", samples[["corpus", "child", "speaker", "age", "entropy"]])

# %%
table = results.load("children_entropy")
ax = plot.panels(1, figsize=(5.5, 3.5))[0]
for _, rows in table[table.speaker == "child"].groupby(["corpus", "child"]):
    ax.plot(rows.age, rows.entropy, color="C0", linewidth=0.8, alpha=0.6)
styles = {"fixed grammar": "C1--", "words left out": "C2:"}
for control, rows in table[table.speaker != "child"].groupby("speaker"):
    ax.plot(rows.groupby("age").entropy.mean(), styles[control], linewidth=2, label=control)
ax.legend()
ax.set(xlabel="age (months)", ylabel="entropy of 500 words (nats)")
ax.set_title("", loc="left")
results.figure("children_entropy")

# %% [markdown]
# **The entropy of children's words rises with age.** Each thin line is one child. The broken lines
# are two controls that learn nothing: her own later speech, selected to be as short as at each age,
# and her mother with common [words left out](manual/glossary.md#words-left-out). Longer [utterances](manual/glossary.md#utterance) give a part of the rise.

# %%
rising = slopes["500 words", "child"] > 0
caption = f"In 500 words it rises for {rising.sum()} of {len(rising)} children. Its median change is {slopes['500 words', 'child'].median():.2f} nats a year. These are the means, with 95% intervals:"
name = "change of children's word entropy after 24 months"
results.mean(name, slopes, ["speaker", "sample"], say=caption)

# %% [markdown]
# A few late talkers climb steeply and raise the means, and the mothers rise a little too. The
# likely cause is that a child keeps learning new words. A model learner starts by using all $T$
# words equally, so her entropy can only fall.
#
# ## Limits
#
# - **The paper may mean another entropy,** such as that of a word given the words before it.
#   Samples of this size cannot measure that. We added this test last, with the children's curves
#   already in hand.
# - **Our teachers are small and random.** They have no strong hierarchy among their modes, which is
#   what separates the steps in the work of Saxe and colleagues.
# - **The test for steps is ours,** and we set its margins after seeing the curves. With 70% and 30%
#   in place of 80% and 20%, up to half of the pairs come apart, and eight teachers are too few to
#   say more.
#
# [The audit](audits/8c_audit_learning.ipynb#A-test-for-steps) varies the margins, and tries the test on made-up curves whose
# answer is known.
#
# ## Things to try
#
# - Set `eps_student = 5000`, a blanker start. Which comes later: the fall of the entropy, or the
#   modes?
# - In `modes`, use words three apart, with `exact.pair_distribution(grammar, 3)`. Do they wait
#   longer?
# - Replace `learning.gradient_flow` by `learning.em`. Does the order of events change?
