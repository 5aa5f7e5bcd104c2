# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Smoothly, or in steps?
#
# *Section VI of the paper.*
#
# Linguists disagree about what a child learns. In *Principles and Parameters* she sets a few
# switches, so her progress should come in steps. In connectionist accounts she adjusts many
# continuous weights. And in the *Minimalist Program* deep structure is common to all languages,
# and only the lexicon is learned, which in the model is path $\gamma_3$.
#
# The paper finds one continuous transition, and reads this as favouring continuous learning. But
# it leaves a door open. Saxe, McClelland and Ganguli (PNAS 116, 11537; we quote them through the
# paper) showed that a smooth learner can hide steps: the singular values of a correlation matrix
# are learned one after another. Does that happen for syntax? You will learn how to look, with the
# students of [2_learning](2_learning.ipynb).

# %%
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.stats import beta

import rlmlib as rlm
from rlmlib import exact, learning, plot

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
margins = [0.1, 0.2, 0.3]  # share of its rise at which a mode has begun, or lacks when it is done
floors = [0.05, 0.1, 0.2]  # a mode that ends below the floor is not timed
seed = 7  # of every random draw
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("6_discussion", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
)
plot.use_style()

# %% [markdown]
# ## The modes of a grammar
#
# Take the joint distribution $P_{AB}$ of two adjacent words. Subtract what their frequencies
# alone would give, and scale the rest:
#
# $$ K_{AB} = \frac{P_{AB} - P_A P_B}{\sqrt{P_A P_B}}. $$
#
# Each singular value of $K$ is a correlation, between 0 and 1, of one contrast among first words
# with one among second words: say, articles against the rest with nouns against the rest. We call
# it a *mode*.
#
# We need no sampling to find $P_{AB}$. Two adjacent words meet at exactly one branching
# $a \to b\,c$, as the last word below $b$ and the first below $c$. A symbol's first word is its
# own, or else its left child's first word, which is a linear equation. (We use no cut-off here.)


# %%
mode_names = ["mode 1", "mode 2", "mode 3"]


def word_pairs(grammar):
    deep, surface = grammar.rule_probabilities()
    first, last = (
        np.linalg.solve(np.eye(grammar.N) - deep.sum(axis=axis), surface) for axis in [2, 1]
    )
    pairs = last.T @ exact.rule_counts(grammar, None)[0].sum(axis=0) @ first
    return pairs / pairs.sum()


def modes(pairs):
    independent = np.outer(pairs.sum(axis=1), pairs.sum(axis=0))
    K = (pairs - independent) / np.sqrt(independent + 1e-300)
    return np.linalg.svd(K, compute_uv=False)[: len(mode_names)]


# %%
teacher = rlm.Ensemble(N, T, eps_teacher, eps_teacher, p).draw(seed)
text = rlm.sample(teacher, 100_000, rng=seed)
counted, joined = np.zeros((T, T)), np.diff(text.stretches()) == 0
np.add.at(counted, (text.words[:-1][joined], text.words[1:][joined]), 1 / joined.sum())
print("exact  ", modes(word_pairs(teacher)).round(3), "\ncounted", modes(counted).round(3))

# %% [markdown]
# ## The experiment
#
# Both students follow the gradient of the likelihood of sentences (Eqs. 27–28) in small steps, so
# any suddenness is their own. One is given the teacher's deep rules. The other must learn both
# arrays. We examine each at up to 80 steps, evenly spaced in $\log t$.


# %%
def study(deep, teacher, rng):
    world = np.random.default_rng([seed, teacher])
    grammar = rlm.Ensemble(N, T, eps_teacher, eps_teacher, p).draw(world)
    heard = rlm.sample(grammar, n_sentences, max_length=max_length, rng=world)
    student = rlm.Ensemble(N, T, eps_student, eps_student, p).draw(world)
    if deep == "given":
        student = replace(student, M=grammar.M)
    flow = learning.gradient_flow(
        student, heard, steps, max_length=max_length, keep_deep=deep == "given", progress=False
    )
    exams, rows = {*np.geomspace(1, steps, 80).round()}, []
    for step, (student, likelihood) in enumerate(flow):
        if step in exams:
            loss, H_s = -likelihood / len(heard.words), exact.surface_entropy(student, max_length)
            found = dict(zip(mode_names, modes(word_pairs(student))))
            rows.append({"step": step, "loss": loss, "H_s": H_s, **found})
    goals = {f"teacher's {name}": s for name, s in zip(mode_names, modes(word_pairs(grammar)))}
    return pd.DataFrame(rows).assign(**goals)


# %%
grid = {"deep": ["given", "learned"], "teacher": range(n_grammars)}
runs = sweep(study, grid, n_grammars=1, processes=True)
results.table("modes", runs[["deep", "teacher", "step", "loss", "H_s", *mode_names]])

# %%
shown = runs[runs.teacher < 3].groupby(["deep", "teacher"])
axes = plot.panels(len(shown) // 2, 2, sharex=True, sharey=True)
for ax, ((deep, number), run) in zip(axes, shown):
    for name, colour in zip(mode_names, plot.colours(len(mode_names))):
        ax.plot(run.step, run[name], color=colour, label=name)
        ax.plot(1.2 * steps, run[f"teacher's {name}"].mean(), "<", color=colour)
    ax.plot(run.step, run.H_s / np.log(T), "C1", label=r"$H_s / \log T$")
    ax.plot(run.step, run.loss / run.loss.iloc[0], "C1:", label="loss, over its first value")
    ax.set(xscale="log", xlabel="step", title=f"teacher {number}, deep rules {deep}")
axes[0].legend()
results.figure("modes")

# %% [markdown]
# Modes, entropy and loss against the step, with the deep rules given (top) and learned (bottom).
# These are the first three teachers, not a selection. The triangles mark each teacher's own modes.
#
# ## A test for steps
#
# To go beyond examples, we time every mode that ends above a floor of 0.1. Singular values are
# sorted, so the first is always ahead of the second, and order alone proves nothing. We ask for
# more: *steps* mean that one mode has made 80% of its rise before the next has made 20%.


# %%
def when(run, name, share):
    """The step at which a quantity has gone this share of its way."""
    gone = run[name] - run[name].iloc[0]
    return run.step.iloc[np.argmax(gone / gone.iloc[-1] >= share)]


def timing(run, margin=0.2, floor=0.1):
    found = [name for name in mode_names if run[name].iloc[-1] > floor]
    apart = [when(run, a, 1 - margin) < when(run, b, margin) for a, b in pairwise(found)]
    return {
        "H_s half down": when(run, "H_s", 0.5),
        **{f"{name} half up": when(run, name, 0.5) for name in found},
        "pairs of modes": len(apart),
        "in steps": sum(apart),
    }


# %% [markdown]
# First we try it on made-up modes: three that switch on in turn, and three that rise together.

# %%
t = np.unique(np.geomspace(1, 1000, 80).round())
for case, onsets in {"in turn": [10, 40, 160], "together": [36, 40, 44]}.items():
    rises = {name: 0.5 / (1 + (onset / t) ** 4) for name, onset in zip(mode_names, onsets)}
    made_up = pd.DataFrame({"step": t, "H_s": 1 / t, **rises})
    found = [int(timing(made_up, margin)["in steps"]) for margin in margins]
    print(f"{case}: of 2 pairs, {found} come in steps at margins {margins}")

# %% [markdown]
# Now the students, and the median step of each event.


# %%
def timings(**choice):
    return pd.DataFrame(
        {"deep": deep, "teacher": teacher, **timing(run, **choice)}
        for (deep, teacher), run in runs.groupby(["deep", "teacher"])
    )


times = timings()
results.table("mode_timing", times)
times.drop(columns="teacher").groupby("deep").median().filter(like="half")

# %% [markdown]
# How much later than the entropy is the first mode? We take the ratio of the two times for each
# teacher, and its standard error over teachers.

# %%
for deep, rows in times.groupby("deep"):
    delay = rows.get("mode 1 half up", np.nan) / rows["H_s half down"]
    name = f"time of the first mode over that of H_s, deep rules {deep}"
    results.finding(name, delay.mean(), delay.sem())

# %% [markdown]
# The margin of 20% and the floor are our choices, so we vary both. Each teacher with at least two
# modes has one vote, split between yes and no as her pairs are. If all agree, their scatter is
# zero, which a few teachers cannot justify. So the error is the spread of Beta(1 + yes, 1 + no):
# what we know of a share after these votes, from a flat prior.


# %%
def share_in_steps(rows):
    shares = (rows["in steps"] / rows["pairs of modes"]).dropna()
    yes, no = shares.sum(), (1 - shares).sum()
    error = beta(1 + yes, 1 + no).std() if len(shares) > 1 else np.nan
    return shares.mean(), error


tried = {(m, f): timings(margin=m, floor=f) for m in margins for f in floors}
by_choice = pd.concat(tried, names=["margin", "floor"]).groupby(["deep", "margin", "floor"])
results.finding("share of successive modes that come in steps", by_choice.apply(share_in_steps))

# %% [markdown]
# ## What we learn
#
# Both of the paper's possibilities are partly right.
#
# When the deep rules are given (path $\gamma_3$), there is one event. The first mode grows while
# the entropy falls, and the weaker ones trail it, since learning which words go with which tag is
# all that is left to do.
#
# When they must be learned, the entropy tells little of the story. It falls smoothly while the
# modes are still near zero. The first mode arrives several times later, and the others have
# onsets of their own, which leave at most a ripple in $H_s$. So a smooth entropy is no evidence
# against sudden changes underneath.
#
# But these are not clean steps. Most successive modes overlap under every choice, and at the
# strictest margin all do. At the loosest, about two pairs in five come apart when the deep rules
# are learned, and so few teachers cannot tell that from a half. The teachers are also small and
# random, with no hierarchy of strong and weak modes, and such a hierarchy is what separates the
# steps in the work of Saxe and colleagues.
#
# ## Things to try
#
# - Set `eps_student = 5000`, a blanker start. Which comes later: the fall of $H_s$, or the modes?
# - Follow the word-and-tag matrix instead: in `study`, replace `word_pairs(g)` by
#   `exact.tag_distribution(g)[:, None] * g.O`, for both student and teacher. Do its modes wait?
# - Replace `learning.gradient_flow` by `learning.em`. Does the order of events change?
