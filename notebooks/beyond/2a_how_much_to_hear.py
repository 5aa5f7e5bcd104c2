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
#     effort: 60
#     part: beyond
# ---

# %% [markdown]
# # How much must a child hear?
#
# *Beyond the paper (Lalegani & De Giuli), which asks how a child's grammar changes, but not how
# much speech that takes.*
#
# **A few thousand sentences are enough to learn a tiny grammar's rules, if some rules are far
# likelier than others. If they are nearly even, a learner comes to predict her [teacher](../manual/glossary.md#teacher-and-student)'s speech
# well, but still lacks the rules after 30,000 sentences.** In grammars this small the difficulty grows smoothly,
# and nothing special happens at the paper's [transition](../manual/glossary.md#transition) from disorder to order.
#
# Here the teacher is a grammar that we made, so we can check each rule. [The next
# chapter](2b_learning_from_a_mother.ipynb) gives the same kind of learner a real mother's speech.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import learning, plot

# %% tags=["parameters"]
N = 5  # hidden symbols of the known teacher, and of her students; quick: 2
x_values = [0.03, 0.125, 0.25, 1.0]  # her temperatures; quick: [0.06, 1.0]
eps_s = 0.02  # the temperature of her lexicon
amounts = [30, 300, 3000, 30000]  # sentences that a student hears; quick: [10, 30]
n_starts = 3  # students who start at random; quick: 1
steps = 200  # of each student; quick: 3
n_grammars = 5  # teachers at each temperature; quick: 2
seed = 15
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("2a_how_much_to_hear", globals())
plot.use_style()
plot.LABELS |= {"x": "temperature $x$, from cold to hot", "sentences": "sentences heard"}

# %% [markdown]
# ## A teacher whose rules we know
#
# The *teacher* is a random grammar with [$N = 5$](../manual/glossary.md#number-of-symbols) [hidden symbols](../manual/glossary.md#hidden-symbol) and 30 words. Each symbol either
# splits into two symbols, or becomes a word. The weights of the splits are [lognormal](../manual/glossary.md#lognormal), and their
# logarithms have variance $\log N / (2x)$. At a small *[temperature](../manual/glossary.md#temperature)* [$x$](../manual/glossary.md#x_d) the teacher is *[cold](../manual/glossary.md#hot-and-cold)*: each
# symbol has a few likely splits. At a large one she is *hot*, and they are nearly even. The change
# begins near $x = 1$, and a very large grammar ends it abruptly at $x = 1/8$, where a few splits
# take all the weight. That is the [*transition*](5a_large_N.ipynb). The teacher's *[lexicon](../manual/glossary.md#lexicon)*, the
# rules that give words, is always cold.
#
# A *student* hears the teacher's sentences of up to six words, without their trees. About two
# thirds are single words, which teach only the lexicon. The student learns by
# [expectation–maximisation](../manual/glossary.md#expectation-maximisation) (EM): she works out how often each rule was probably used, sets its
# probability to match, and repeats. We score her in two ways.
#
# - Her **[excess loss](../manual/glossary.md#loss)** is how much more she is surprised by new sentences than the teacher is, in
#   [nats](../manual/glossary.md#nat) a word. (A word of probability $P$ is a surprise of $-\ln P$ *nats*.)
# - Her **rule error** is the share of probability that she puts on other splits than the teacher
#   does (the total variation distance), weighted by how often each symbol splits. We divide it by
#   the error of guessing that all splits are equally likely, so 0 is perfect and 1 is no knowledge.
#   The numbering of her symbols is arbitrary, so `learning.align` first matches them to the
#   teacher's.


# %%
def rule_error(M, teacher):
    uses = rlm.exact.rule_counts(teacher, 6)[0].sum(axis=(1, 2))
    hers, even = (abs(guess - teacher.M).sum(axis=(1, 2)) @ uses for guess in [M, 1 / N**2])
    return hers / even


def loss(M, O, text):
    """p, the chance of not splitting, only sets the lengths. Everyone is given the teacher's."""
    return learning.loss(rlm.Grammar(M, O, p=0.55), text, max_length=6)


def study(student, teacher, text, test):
    *_, (student, _) = learning.em(student, text, steps, progress=False)
    return {
        "log-likelihood": -loss(student.M, student.O, text) * len(text.words),
        "excess": loss(student.M, student.O, test) - loss(teacher.M, teacher.O, test),
        "error": rule_error(learning.align(student, teacher).M, teacher),
    }


# %% [markdown]
# Three students start from random rules, and we keep the one who fits the text best. A fourth
# starts at the teacher's own rules. We also keep three yardsticks. Two are losses: of knowing only
# how common each word is, and of having the teacher's lexicon with even splits. The third is the
# error of a student who is shown the trees, and only has to count.


# %%
def lessons(teacher, text, test, rng):
    guesses = [rlm.Ensemble(N, teacher.T, 0.3, 0.15).draw(rng) for _ in range(n_starts)]
    random = [study(guess, teacher, text, test) for guess in guesses]
    best = max(random, key=lambda found: found["log-likelihood"])
    row = best | {f"{k}, from teacher": v for k, v in study(teacher, teacher, text, test).items()}
    words, splits = np.bincount(text.words, minlength=teacher.T) + 0.5, np.full((N, N, N), 0.01)
    np.add.at(splits, tuple(text.rules.T), 1)
    least = loss(teacher.M, teacher.O, test)
    row["excess, words only"] = loss([[[1]]], [words / words.sum()], test) - least
    row["excess, even splits"] = loss(np.full((N, N, N), 1 / N**2), teacher.O, test) - least
    row["error, from trees"] = rule_error(splits / splits.sum(axis=(1, 2), keepdims=True), teacher)
    return row | {"sentences": len(text)}


def school(x, rng):
    teacher = rlm.Ensemble(N, T=30, eps_d=x / np.log(N), eps_s=eps_s, p=0.55).draw(rng)
    test, *texts = (rlm.sample(teacher, n, max_length=6, rng=rng) for n in [5000, *amounts])
    return pd.DataFrame(lessons(teacher, text, test, rng) for text in texts)


# %% [markdown]
# ## What the students learn
#
# At each of four temperatures we draw five teachers. Each has students who hear 30, 300, 3,000 and
# 30,000 of her sentences, and all are tested on 5,000 new ones.

# %%
students = results.sweep(school, {"x": x_values})
results.table("hearing_teachers", students)

# %%
table = results.load("hearing_teachers")
a, b = plot.panels(2, figsize=(10, 3.8))
plot.curves(
    table, "sentences", "excess", "x", ax=a, yscale="log", ylabel="excess loss (nats a word)"
)
look = {"control": "error, from teacher", "yscale": "log", "ylabel": "rule error"}
plot.curves(table, "sentences", "error", "x", ax=b, legend=False, **look)
b.axhline(1, color="0.8", zorder=0)
b.set_title("filled: random start, open: teacher's start", fontsize="small", loc="right")
results.figure("hearing_teachers")

# %% [markdown]
# **The loss falls alike at every temperature (a), but the rules of a hot teacher take far more text
# (b).** Points are means over five teachers, with [standard errors](../manual/glossary.md#standard-error). In (b), filled markers are the
# best of the random starts, and open ones started at the teacher. Above the grey line, a student
# would do better to guess that all splits are even. The coldest curve turns up at the end because
# all three random starts missed one teacher's rules.
#
# The next table says what the median student has learned. She has *the rules* if her error is below
# 1/4. She has *only the loss* if her error is larger, but her excess loss is under a tenth of what
# even splits would cost. She has *nothing* if she keeps over nine tenths of the excess loss of
# knowing only how common each word is. Anything else is *something*.


# %%
def outcome(typical):
    if typical.error < 0.25:
        return "the rules"
    if typical.excess < 0.1 * typical["excess, even splits"]:
        return "only the loss"
    return "something" if typical.excess < 0.9 * typical["excess, words only"] else "nothing"


learned = students.groupby(["x", "sentences"]).median().apply(outcome, axis=1).unstack()
learned.columns = [f"after {n:,} sentences" for n in learned]
results.show(learned, say="What the median student has learned:", words={"x": "temperature x"})

# %% [markdown]
# ## Learnable, but hard to find?
#
# Sometimes. We take the runs with the two largest amounts of text, ten at each temperature. The
# best random start is *behind* if the teacher's start fits that text better by over 10 nats in all.

# %%
ample = students[students.sentences >= amounts[-2]].set_index(["x", "grammar"])
gaps = (ample["log-likelihood, from teacher"] - ample["log-likelihood"]).groupby("x")
behind = gaps.agg(runs="size", behind=lambda gap: sum(gap > 10), largest="max").round()
words = {"x": "temperature x", "behind": "runs that are behind", "largest": "largest gap (nats)"}
results.show(behind, say="How often the best random start is behind:", words=words)

# %% [markdown]
# In about one run in four, better rules were there to be found. With warm teachers the search is
# mostly just slow. With the coldest, a student can settle on wrong rules, in a *local optimum*.
# Repeating EM 1,000 times instead of 200 (`steps = 1000`, not shown here)
# tells the two apart: nearly all of the warmer runs then catch up, and the
# coldest do not. So cold grammars need the least text, but it pays to try several starts.
#
# ## Is the transition where learning becomes possible?
#
# Not in grammars this small. If it were, the error would drop abruptly on the cold side of $x=1/8$.
# Instead it grows steadily with $x$, and the students of a teacher at twice that temperature still
# find her rules, with ten times the text. (The first table flips near 1/8 only because of where we
# drew its line.) Even the student who is shown the trees does worse when it is hot, for a dull
# reason: nearly even rules differ little, and small differences need many counts. Without the trees, the typical error of a random start is about 4 times as large for the
# coldest teachers, and about 10 times for the hottest. Part of that is an unfinished search.
# We take geometric means, so that one stuck student does not decide them.

# %%
most = students[students.sentences == amounts[-1]].set_index("x")
names = {
    "error": "words, random start",
    "error, from teacher": "words, teacher's start",
    "error, from trees": "trees",
}
errors = most[list(names)].rename(columns=names).rename_axis(columns="hears").stack()
logs = np.log(errors).groupby(["x", "hears"], sort=False)
typical = np.exp(logs.mean())
caption = f"The typical rule error after {amounts[-1]:,} sentences:"
results.finding("rule error with the most text", typical, typical * logs.sem(), say=caption)

# %% [markdown]
# ## Limits
#
# - **The teachers are tiny,** and $x = 1/8$ is sharp only in very large grammars. The trend is as
#   smooth with a warmer lexicon (`eps_s = 0.15`), and with `N = 10`. But there most errors are
#   larger, and random starts are behind in about half and three quarters of the runs. A threshold at
#   much larger $N$ is not excluded.
# - **The start at the teacher is flattered.** EM moves slowly when it is hot, so after 200 steps
#   that student still remembers the answer. With the hottest teachers and the most text, her error is
#   under half that of a random start. With `steps = 1000` most of that lead is gone.
# - We chose the bounds of the two tables (1/4, the tenths, and 10 nats) after seeing the curves.
# - **The student has an easy task.** She is told how many symbols the teacher has, and hears only
#   short sentences, with no mistakes in them. A child's language is far larger, so these numbers of
#   sentences cannot be turned into an age.
#
# ## Things to try
#
# - Set `n_starts = 10`. Are the students of the coldest teachers still behind?
# - Set `eps_s = 0.15`, so that a word says less about its symbol. How much more text do the rules take?
# - Fit a grammar to your own transcripts, in [A_your_own_analysis](../A_your_own_analysis.ipynb).
