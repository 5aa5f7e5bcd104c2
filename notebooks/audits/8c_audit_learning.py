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
#     after: 2_learning 6_discussion
#     effort: 48
#     part: audit
#     split_from: 2_learning 6_discussion
# ---

# %% [markdown]
# # Audit: learning
#
# *The checks behind [Does a learner really cool?](../2_learning.ipynb) and [Is a grammar learned
# smoothly, or in steps?](../6_discussion.ipynb), which explain the symbols.*
#
# Counted in learning steps, no [student](../manual/glossary.md#teacher-and-student)'s [word entropy](../manual/glossary.md#word-entropy) waits before it falls, but the same test
# gives any answer for the model's own [transition](../manual/glossary.md#transition), according to the clock. Equation 29 holds, and
# with enough text the [EM](../manual/glossary.md#expectation-maximisation) student matches her teacher.
#
# The test for steps tells made-up steps from overlapping rises. Under no choice of its margin or
# floor do most of the students' [modes](../manual/glossary.md#mode) come in steps.

# %%
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyfit, polyval

import rlmlib as rlm
from rlmlib import learning, plot, scaling, theory

# %% tags=["parameters"]
N_teacher = 5  # hidden symbols
N_student = 8  # spare symbols make it easier to find a good grammar; quick: 5
T = 40  # words; quick: 12
eps_teacher = 0.03  # both of its temperatures
eps_student = 50.0  # at the start
other_starts = [2.0, 1000.0]  # values of eps_student, tried on a tenth of the text; quick: [2.0]
p = 0.6  # chance that a symbol yields a word
n_sentences = 3000  # heard by each student; quick: 200
amounts = [300, 3000, 10000]  # numbers of sentences, for the last experiment; quick: [100, 200]
max_length = 12  # words in a sentence; quick: 6
n_grammars = 8  # teachers; quick: 2
em_steps = 100  # of the EM student; quick: 5
gradient_steps = 300  # of the other two; quick: 8
margins = [0.1, 0.2, 0.3]  # share of its rise at which a mode has begun, or lacks when it is done
floors = [0.05, 0.1, 0.2]  # a mode that ends below the floor is not timed
seed = 6  # of every random draw
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("8c_audit_learning", globals())
plot.use_style()
chapter = results.follow("2_learning")
world, lessons, history = chapter.world, chapter.lessons, chapter.history
examine, at_exams = chapter.examine, chapter.at_exams

# %% [markdown]
# ## Waiting for the entropy
#
# We divide the time to make a tenth of a fall by the time to make half. A steady fall gives 0.2, and
# above 0.5 the wait is longer than the drop that follows. First the known case: the model's own
# transition, on the three clocks of chapter 2.


# %%
def waiting(time, entropy):
    time, fall = np.asarray(time), np.maximum.accumulate(entropy.iloc[0] - entropy.to_numpy())
    if not fall[-1] > 0:
        return np.nan
    tenth, half = (scaling.time_to(part, time - time[0], fall / fall[-1]) for part in [0.1, 0.5])
    return tenth / half


def on_clock(clock):
    time = chapter.clocks[clock]
    ratios = chapter.cooled.groupby("grammar").apply(lambda run: waiting(time(run.eps), run.H_s))
    return ratios.mean(), ratios.sem()


results.vary(
    "the same ratio for the model's own transition",
    on_clock,
    clock=chapter.clocks,
    say="The ratio for the model's own transition:",
)

# %% [markdown]
# So the ratio measures the clock as much as the curve. Now the students, on the clock of their steps.
# We add a cooler and a hotter start, on a tenth of the text.


# %%
def restart(learner, teacher, start, rng):
    heard = world(teacher, n_sentences // 10)[1]
    students = at_exams(lessons(learner, heard, rng, start))
    return pd.DataFrame({"step": n, **examine(student, rng)} for n, student in students)


grid = chapter.pairings | {"start": other_starts}
restarts = results.sweep(restart, grid, n_grammars=1, processes=True).drop(columns="grammar")
results.table("learning_starts", restarts)
paths = pd.concat([history.assign(start=eps_student), restarts], join="inner", ignore_index=True)

# %% [markdown]
# We try four [entropies](../manual/glossary.md#entropy): that of single words, that of whole sentences, the gap between the two, and
# what neighbours share.


# %%
def waits(path):
    words = path.H_s * np.log(T)
    entropies = {
        "single words": words,
        "whole sentences": words - path.order,
        "gap to unigrams": -path.order,
        "neighbours": -path.neighbours,
    }
    return pd.Series({name: waiting(path.step, H) for name, H in entropies.items()})


ratios = paths.groupby(["learner", "start", "teacher"]).apply(waits).rename_axis(columns="entropy")
# Rounded, so that ratios which are equal but for the last digit get an error of exactly zero.
by_choice = ratios.stack().round(9).groupby(["entropy", "learner", "start"])
name = "time to lose 10% of the entropy over time to lose half"
results.finding(name, by_choice.mean(), by_choice.sem())

# %% [markdown]
# Only what neighbours share comes near a wait, and the more so from a hotter start. EM makes the fall
# of single words within one step, which reads as exactly 0.2 and says nothing about its shape.
#
# ## Paths across the phase diagram

# %%
teachers = pd.DataFrame([examine(world(i)[0], seed) for i in range(n_grammars)])
goals = teachers[["x_d", "x_s"]].add_prefix("teacher_")
walked = history[["learner", "teacher", "step", "x_d", "x_s"]].join(goals, on="teacher")
results.table("learning_paths", walked)

# %%
table = results.load("learning_paths")
by_learner = table.groupby("learner")
for ax, (learner, rows) in zip(plot.panels(len(by_learner), sharey=True), by_learner):
    for _, path in rows.groupby("teacher"):
        ax.loglog(path.x_d, path.x_s, "C1", linewidth=0.8, marker="o", markevery=[-1])
    stars = rows.drop_duplicates("teacher")
    ax.plot(stars.teacher_x_d, stars.teacher_x_s, "k*", markersize=6)
    ax.set(title=learner, xlabel=plot.LABELS["x_d"], ylabel=plot.LABELS["x_s"])
results.figure("learning_paths")

# %% [markdown]
# **Each student's path, from the top right to a dot, with the teachers as stars.** All go first
# down and then left, which looks like the paper's path [$\gamma_1$](../manual/glossary.md#gamma). But on that path each [tag](../manual/glossary.md#tag) has
# words of its own. So we ask how much a word tells about its tag when a [temperature](../manual/glossary.md#temperature) first passes 1.

# %%
for x in ["x_s", "x_d"]:
    passing = history[history[x] < 1].groupby(["learner", "teacher"]).tag.first()
    share = passing.div(teachers.tag, level="teacher").groupby("learner")
    name = f"what a word tells of its tag when {x} passes 1, over the teacher's"
    results.finding(name, share.mean(), share.sem())

# %% [markdown]
# When [$x_s$](../manual/glossary.md#x_s) passes 1 the tags still largely share one distribution of words. That is a [bias](../manual/glossary.md#bias), and
# not a point of $\gamma_1$. Where the paths turn only follows where they start:

# %%
turns = paths[paths.x_s < 1].groupby(["learner", "start", "teacher"]).x_d.first()
decades = np.log10(turns).groupby(["learner", "start"])
results.finding("decades by which x_d exceeds 1 when x_s passes 1", decades.mean(), decades.sem())

# %% [markdown]
# We take a student's temperature from the entropy of the rules that she uses. The paper's Eq. 4 would
# mostly measure the rules that she never uses, and so the small *[pseudocount](../manual/glossary.md#pseudocount)* that EM adds to each.


# %%
def deep_temperature(pseudocount):
    course = lessons("EM", world(0)[1], seed, pseudocount=pseudocount)
    student = [student for student, _ in course][em_steps // 2]
    by_eq_4 = np.log(N_student) / (2 * theory.heterogeneity(student)[0])
    return {"x_d by Eq. 4": by_eq_4, "our x_d": rlm.place(student, max_length=max_length)["x_d"]}


both = pd.DataFrame({f"{each:f}".rstrip("0"): deep_temperature(each) for each in [0.1, 1e-3, 1e-6]})
results.show(both.T.rename_axis("pseudocount"), "The EM student's deep temperature, half way:")

# %% [markdown]
# ## Equation 29
#
# We compare a finite difference of $\log Z$ with sampled counts.


# %%
def count_over_slope(rng):
    raw = rlm.Ensemble(N_teacher, T, 1, 0.3, p).draw(rng)
    a, B = np.unravel_index(raw.log_O.argmax(), raw.O.shape)

    def log_Z(change):
        log_O = raw.log_O.copy()
        log_O[a, B] += change
        return rlm.literal.log_partition(rlm.Grammar.from_log_weights(raw.log_M, log_O, p), 8)

    text = rlm.literal.sample(raw, 10_000, length=8, rng=rng)
    count = np.sum((text.tags == a) & (text.words == B)) / len(text)
    return count * 2e-5 / (log_Z(1e-5) - log_Z(-1e-5))


ratio = pd.Series(map(count_over_slope, np.random.default_rng(seed).spawn(n_grammars)))
results.finding("Eq. 29: mean count over the derivative", ratio.mean(), ratio.sem())

# %% [markdown]
# ## The bias that Zipf's law induces
#
# The paper takes a bias that falls as $1/B$ for the word of rank $B$. We find the [saddle point](../manual/glossary.md#saddle-point) for
# a beginner who hears counts that follow [Zipf's law](../manual/glossary.md#zipf-law), and fit its bias with a constant plus a
# multiple of $1/B$ or of $-\log B$. The *misfit* is the root mean square of what is left over.

# %%
ranks, tally = np.arange(1, T + 1), rlm.tag_counts(world(0)[1])
zipf_counts = np.outer(tally.sum(axis=1), 1 / ranks) / np.sum(1 / ranks)


def induced_field(rng):
    field = rlm.saddle_point(chapter.beginner(N_teacher, rng), zipf_counts, n_sentences).field
    used = field[tally.any(axis=1)]
    return used.mean(axis=0) - used.mean()


fields = pd.DataFrame(map(induced_field, np.random.default_rng(seed).spawn(n_grammars)))
for name, form in {"-log B": -np.log(ranks), "1/B": 1 / ranks}.items():
    misfit = (fields - polyval(form, polyfit(form, fields.T, 1))).std(axis=1, ddof=0)
    results.finding(f"misfit of the induced field to {name}", misfit.mean(), misfit.sem())

# %% [markdown]
# ## How close does a student get?
#
# We give the EM student less text and more. She stops early if a step gains next to nothing.


# %%
def graduate(n_sentences, teacher, rng):
    grammar, heard, held_out = world(teacher, n_sentences)
    before = -np.inf
    for student, objective in lessons("EM", heard, rng):  # noqa: B007
        if objective - before < 2e-5 * len(heard.words):
            break
        before = objective
    hers, teachers = (learning.loss(g, held_out, max_length) for g in [student, grammar])
    return {"excess": 100 * (hers / teachers - 1)}


# %%
done = history[(history.learner == "EM") & (history.step == em_steps)]
excess = 100 * done.excess / (done.loss - done.excess)
tables = [done[["teacher"]].assign(n_sentences=n_sentences, grammar=0, excess=excess)]
if others := sorted(set(amounts) - {n_sentences}, reverse=True):
    grid = {"n_sentences": others, "teacher": range(n_grammars)}
    tables.append(results.sweep(graduate, grid, n_grammars=1, processes=True))
final = pd.concat(tables)[["n_sentences", "teacher", "grammar", "excess"]]
results.table("final_loss", final)

# %%
gaps = final.rename(columns={"n_sentences": "sentences"}).groupby("sentences").excess
results.finding("held-out loss above the teacher's, in percent", gaps.mean(), gaps.sem())
close = final[final.n_sentences == max(amounts)].excess < 1
results.finding("share of students within 1% of their teacher", *scaling.share(close))

# %% [markdown]
# ## Known cases
#
# The rest of this page checks chapter 6. There, two modes come *in steps* if one has made 80% of its
# rise before the next has made 20%, and a mode is timed only if it ends above 0.1. We call 20% the
# *margin* and 0.1 the *floor*. First we try this test on made-up curves.

# %%
mode_names = ["mode 1", "mode 2", "mode 3"]


def in_steps(run, margin=0.2, floor=0.1):
    """For each pair of successive modes, whether the first is done before the second begins."""

    def when(name, part):
        gone = run[name] - run[name].iloc[0]
        return scaling.time_to(part, run.step, gone / gone.iloc[-1])

    found = [name for name in mode_names if run[name].iloc[-1] > floor]
    return [when(a, 1 - margin) < when(b, margin) for a, b in pairwise(found)]


# %%
def rises(case, onsets):
    t = np.unique(np.geomspace(1, 1000, 80).round())
    modes = {name: 0.5 / (1 + (onset / t) ** 4) for name, onset in zip(mode_names, onsets)}
    return pd.DataFrame({"case": case, "step": t, **modes})


made_up = pd.concat([rises("in turn", [10, 40, 160]), rises("together", [36, 40, 44])])
results.table("made_up_modes", made_up)

# %%
table = results.load("made_up_modes")
by_case = table.groupby("case")
for ax, (case, rows) in zip(plot.panels(len(by_case)), by_case):
    for name, colour in zip(["mode 1", "mode 2", "mode 3"], plot.colours(3)):
        ax.semilogx(rows.step, rows[name], color=colour, label=name)
    ax.set(title=case, xlabel="step", ylabel="strength of a mode")
    ax.legend()
results.figure("made_up_modes")

# %% [markdown]
# **Made-up modes that rise in turn (a) pass the test, and those that rise together (b) do not.**

# %%
passed = {
    case: {f"margin {margin:.0%}": sum(in_steps(run, margin)) for margin in margins}
    for case, run in made_up.groupby("case")
}
caption = "How many of the two pairs of made-up modes come in steps:"
results.show(pd.DataFrame(passed).T.rename_axis("modes rise"), caption)

# %% [markdown]
# ## A test for steps
#
# Now the students of chapter 6, from its saved table. The function above restates that chapter's
# test, so we first check that the two agree.

# %%
students = results.load("modes").groupby(["deep", "teacher"])
pairs = students.apply(in_steps)
counts = pd.DataFrame({"pairs of modes": pairs.map(len), "in steps": pairs.map(sum)})
theirs = results.load("mode_timing").set_index(["deep", "teacher"])[counts.columns]
same = counts.eq(theirs).all(axis=1)
print(f"The two give the same counts for {same.sum()} of {len(same)} students.")

# %% [markdown]
# Then we vary the margin and the floor. Each teacher with at least two modes has one vote, split
# between yes and no as her pairs are.


# %%
def share_in_steps(deep, margin, floor):
    pairs = students.apply(in_steps, margin, floor)[deep]
    return scaling.share(pairs.map(sum) / pairs.map(len))


choices = {"deep": ["given", "learned"], "margin": margins, "floor": floors}
results.vary("share of successive modes that come in steps", share_in_steps, **choices)
