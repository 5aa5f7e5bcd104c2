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
# # Learning a grammar
#
# *Section II, Eqs. 14–29 of the paper.*
#
# The paper imagines a child who starts at infinite temperature and cools as she imitates her
# carers. It writes down what she should maximise, and leaves it there. You will learn how to
# compute both of its likelihoods. Then we let students listen to teachers, and ask: does their
# speech stay noise for a while and then turn?

# %%
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyfit, polyval
from scipy.special import rel_entr
from scipy.stats import beta

import rlmlib as rlm
from rlmlib import exact, learning, plot, scaling, theory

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
seed = 6  # of every random draw
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("2_learning", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
)
plot.use_style()


def world(teacher, n_sentences=n_sentences):
    """A teacher by number, the text that is heard, and a text that is held out."""
    rng = np.random.default_rng([seed, teacher])
    grammar = rlm.Ensemble(N_teacher, T, eps_teacher, eps_teacher, p).draw(rng)
    held_out, heard = (
        rlm.sample(grammar, n, max_length=max_length, rng=rng) for n in [2000, n_sentences]
    )
    return grammar, heard, held_out


def newborn(N, rng, start=eps_student):
    return rlm.Ensemble(N, T, start, start, p).draw(rng)


# %% [markdown]
# ## Learning from sentences
#
# The child hears sentences $o^\gamma$ but not their trees. The best that she can do is to
# maximise
#
# $$ \mathcal{L}(M, O; o) = \log \mathbb{P}(o \mid M, O). \tag{14} $$
#
# Sentences are independent, and each could have come from any tree $\mathcal{T}$ with any labels
# $\sigma$:
#
# $$ \mathbb{P}(o \mid M, O) = \prod_\gamma \sum_{\mathcal{T}, \sigma} \mathbb{P}(o^\gamma, \sigma, \mathcal{T} \mid M, O) = \prod_\gamma \frac{Z(o^\gamma)}{Z}. \tag{15–16} $$
#
# $Z(o^\gamma)$ is the total weight of the derivations of one sentence, and for our normalised
# grammars $Z = 1$. The sum has exponentially many terms, but it factorises. Let $I_a(i, j)$ be
# the chance that symbol $a$ yields exactly the words from $i$ up to $j$. Its first rule splits
# them somewhere, so
#
# $$ I_a(i, j) = q \sum_{bc} M_{abc} \sum_{i < k < j} I_b(i, k)\, I_c(k, j), \qquad I_a(i, i + 1) = p\, O_{a o_i}. $$
#
# This is the *inside algorithm*. Here it is in full, beside the library's version.

# %%
teacher, heard, held_out = world(0)


def inside(words):
    if len(words) == 1:
        return p * teacher.O[:, words[0]]
    pairs = sum(np.outer(inside(words[:k]), inside(words[k:])) for k in range(1, len(words)))
    return (1 - p) * np.tensordot(teacher.M, pairs)


one = heard.select(np.flatnonzero(heard.lengths == 6)[0])
print(f"by hand {np.log(inside(one.words)[0]):.10f}")
print(f"library {rlm.log_probability(teacher, one)[0]:.10f}")

# %% [markdown]
# With a maximum in place of each sum, the same recursion finds the most probable tree.

# %%
plot.tree(rlm.best_parse(teacher, one.sentences()[0]))
results.figure("best_parse")

# %% [markdown]
# The teacher's most probable tree for those six words, with hidden symbols above and words below.
#
# ## Learning from tagged counts
#
# The paper finds these sums too hard for a child, and gives her a simpler task. She knows each
# word's tag, and only keeps a tally,
#
# $$ \rho_{aB} = \sum_{j=1}^{\ell} \delta_{\sigma_j, a}\, \delta_{o_j, B}. \tag{19} $$
#
# She then maximises the chance that a text would have just the tally $\tilde\rho$ that she heard:
#
# $$ \mathcal{L}(M, O; \tilde\rho) = \log \mathbb{P}(\tilde\rho \mid M, O) = \log \sum_{\mathcal{T}, \sigma, o} \delta_{\rho, \tilde\rho}\, \mathbb{P}(\mathcal{T}, \sigma, o \mid M, O). \tag{17–18} $$
#
# The constraint is one Kronecker delta for each pair $(a, B)$, and each is a Fourier integral:
#
# $$ \delta_{\rho, \tilde\rho} = \prod_{aB} \int_0^{2\pi} \frac{d\lambda_{aB}}{2\pi}\, e^{i \lambda_{aB} (\rho_{aB} - \tilde\rho_{aB})} = \int \mathcal{D}\lambda\; e^{i \lambda : (\rho - \tilde\rho)}. \tag{20–22} $$
#
# The colon sums over $a$ and $B$. The words enter the energy only through $\rho : \log O$ (Eq.
# 23), which has the same form, so the factor $e^{i \lambda : \rho}$ can be absorbed into the
# weights (Eq. 24):
#
# $$ \log O(\lambda)_{aB} = \log O_{aB} + i \lambda_{aB}. \tag{25} $$
#
# What remains is an unconstrained partition function, that of a *shifted grammar*:
#
# $$ \mathcal{L}(M, O; \tilde\rho) = \log \frac{1}{Z} \int \mathcal{D}\lambda\; e^{-i \lambda : \tilde\rho}\, Z(M, O(\lambda)). \tag{26} $$
#
# For a long text the integral is dominated by a saddle point, at which $i\lambda$ is real; from
# here on we call that real field $\lambda$. To find it we need the derivative of $\log Z$. A
# weight $O_{aB}$ occurs $\rho_{aB}$ times in a derivation, so
#
# $$ \frac{\partial \log Z}{\partial \log O_{aB}} = \langle \rho_{aB} \rangle. \tag{29} $$
#
# Let us check that, with a finite difference on one side and sampled counts on the other.


# %%
def count_over_slope(rng):
    raw = rlm.Ensemble(N_teacher, T, 1, 0.3, p).draw(rng)
    a, B = np.unravel_index(raw.log_O.argmax(), raw.O.shape)

    def log_Z(change):
        log_O = raw.log_O.copy()
        log_O[a, B] += change
        return rlm.literal.log_partition(
            rlm.Grammar.from_log_weights(raw.log_M, log_O, p), length=8
        )

    text = rlm.literal.sample(raw, 10_000, length=8, rng=rng)
    count = np.sum((text.tags == a) & (text.words == B)) / len(text)
    return count * 2e-5 / (log_Z(1e-5) - log_Z(-1e-5))


ratio = pd.Series(map(count_over_slope, np.random.default_rng(seed).spawn(n_grammars)))
results.finding("Eq. 29: mean count over the derivative", ratio.mean(), ratio.sem())

# %% [markdown]
# So the saddle point is the field at which the shifted grammar's mean counts equal the observed
# ones. `saddle_point` finds it by Newton's method, for $m$ sentences with $Z = Z_0^m$. Its value
# is an upper bound on Eq. 17, and a tight one per word only when the words far outnumber $NT$.

# %%
rho = rlm.tag_counts(heard)
saddle = rlm.saddle_point(newborn(N_teacher, seed), rho, len(heard))
shifted_counts = len(heard) * exact.rule_counts(saddle.shifted, None)[1]
print(f"log-likelihood {saddle.log_likelihood / rho.sum():.2f} a word")
print(f"the shifted grammar's mean counts miss by at most {abs(shifted_counts - rho).max():.0e}")

# %% [markdown]
# ### The field that Zipf's law induces
#
# Words follow Zipf's law, so the paper chooses a field of "Zipfian form", $\lambda \propto 1/B$
# (Eq. 31). That is a modelling choice, and it does what is asked of it: it breaks the symmetry
# among words. With the saddle point in hand we can go further, and ask which field is induced
# when a newborn hears counts that fall exactly as $1/B$.

# %%
ranks = np.arange(1, T + 1)
zipf_counts = np.outer(rho.sum(axis=1), 1 / ranks) / np.sum(1 / ranks)


def induced_field(rng):
    field = rlm.saddle_point(newborn(N_teacher, rng), zipf_counts, len(heard)).field
    used = field[rho.any(axis=1)]
    return used.mean(axis=0) - used.mean()


newborns = np.random.default_rng(seed).spawn(n_grammars)
fields = pd.DataFrame(map(induced_field, newborns), columns=ranks)

# %% [markdown]
# We fit each newborn's field with a constant plus a multiple of either form. The *misfit* is the
# root mean square of what is left over.

# %%
forms = {"-log B": -np.log(ranks), "1/B": 1 / ranks}
fits = {name: polyval(form, polyfit(form, fields.T, 1)) for name, form in forms.items()}
for name, fit in fits.items():
    misfit = (fields - fit).std(axis=1, ddof=0)
    results.finding(f"misfit of the induced field to {name}", misfit.mean(), misfit.sem())

# %%
table = fields.melt(var_name="B").astype(float)
ax = plot.curves(table, "B", "value", xlabel="rank $B$", ylabel=r"$\lambda_{aB}$, less its mean")
for (name, fit), style in zip(fits.items(), cycle(["k--", "C1"])):
    ax.plot(ranks, fit.mean(axis=0), style, label=f"best multiple of {name}")
ax.legend()
results.figure("induced_field")

# %% [markdown]
# The induced field against a word's rank, with both fits: it lies on the line for $-\log B$, up to
# the newborn's own noise. So the shifted *weights* fall as $1/B$. Equation 31 favours the same
# words, but puts more of its strength on the first few.
#
# ## Three students
#
# With either likelihood, the paper's child climbs the gradient:
#
# $$ \frac{dM_{abc}}{dt} = k \frac{\partial \mathcal{L}}{\partial M_{abc}}, \qquad \frac{dO_{aB}}{dt} = k \frac{\partial \mathcal{L}}{\partial O_{aB}}. \tag{27–28} $$
#
# Weights would soon turn negative, so we apply this to their logarithms. By Eq. 29 the gradient
# is then a difference of counts: how often a rule is needed to explain what she heard, less how
# often she would use it herself. For a newborn, most of that difference is in the lexicon:

# %%
baby = newborn(N_teacher, seed)
for name, counts in [("sentences", rlm.expected_counts(baby, heard)), ("tags", saddle.counts)]:
    deep, surface = (np.linalg.norm(part) / rho.sum() for part in learning.gradient(baby, counts))
    print(f"length of the gradient from {name}: {deep:.4f} in M, {surface:.4f} in O")

# %% [markdown]
# We compare three students.
#
# - *tags* is the paper's: Eqs. 27–28 on the saddle point. She is told the teacher's tags.
# - *gradient* follows Eqs. 27–28 on the likelihood of sentences.
# - *EM* also hears sentences, but at each step sets every weight to its expected count, plus a
#   small pseudocount so that no word becomes impossible.
#
# The last two know that long sentences were left out, and condition on the cut-off. Each learner
# starts from a newborn, and yields her grammar and its objective after every step.


# %%
def by_tags(heard, rng, start=eps_student):
    student, rho = newborn(N_teacher, rng, start), rlm.tag_counts(heard)
    return learning.from_tags(student, rho, len(heard), gradient_steps, progress=False)


def by_gradient(heard, rng, start=eps_student):
    student = newborn(N_student, rng, start)
    return learning.gradient_flow(
        student, heard, gradient_steps, max_length=max_length, progress=False
    )


def by_em(heard, rng, start=eps_student):
    student = newborn(N_student, rng, start)
    return learning.em(student, heard, em_steps, max_length=max_length, progress=False)


learners = {"gradient": by_gradient, "EM": by_em, "tags": by_tags}

# %% [markdown]
# What is a student's temperature? Equation 4 would mostly measure the rules that she never uses,
# and so her pseudocount. `rlm.place` takes the entropies of her rows instead, weighted by use, and
# asks at which temperatures the ensemble has the same.


# %%
def place(grammar):
    found = rlm.place(grammar, max_length=max_length)
    return {"x_d": found["x_d"], "x_s": found["x_s"]}


# %%
rows = {}
for pseudocount in [1e-1, 1e-3, 1e-6]:
    options = {"pseudocount": pseudocount, "max_length": max_length, "progress": False}
    *_, (student, _) = learning.em(newborn(N_student, seed), heard, em_steps // 2, **options)
    by_eq_4 = np.log(N_student) / (2 * theory.heterogeneity(student)[0])
    loss = learning.loss(student, held_out, max_length)
    rows[f"{pseudocount:g}"] = {"x_d by Eq. 4": by_eq_4, **place(student), "loss": loss}
pd.DataFrame(rows).T.rename_axis("pseudocount")

# %% [markdown]
# Here $x_d = \tilde\epsilon_d \log N$ and $x_s = \tilde\epsilon_s \log T$. The pseudocount moves
# ours far less than it moves Eq. 4.
#
# $H_s$ sees only how often each word is used. We also measure, in nats, three things that word
# frequencies cannot give.
#
# - `order`: how far the entropy a word of her whole sentences lies below that of the same words
#   drawn independently, as *unigrams*. It includes which words can stand alone.
# - `neighbours`: the mutual information of adjacent words, which
#   [6_discussion](6_discussion.ipynb) derives.
# - `tag`: what a word tells about its tag, $H_s - H_{s|d}$.


# %%
def neighbours(grammar):
    grammar = replace(grammar, p=p)  # Without a cut-off, a learned p could give endless sentences.
    deep, surface = grammar.rule_probabilities()
    first, last = (np.linalg.solve(np.eye(grammar.N) - deep.sum(axis=k), surface) for k in [2, 1])
    pairs = last.T @ exact.rule_counts(grammar, None)[0].sum(axis=0) @ first
    pairs = pairs.clip(1e-100) / pairs.sum()
    return rel_entr(pairs, np.outer(pairs.sum(axis=1), pairs.sum(axis=0))).sum()


# %%
def examine(grammar, rng):
    speech = rlm.sample(grammar, 500, max_length=max_length, rng=rng)
    words = exact.word_distribution(grammar, max_length)
    unigram = rlm.Grammar(np.ones((1, 1, 1)), words[None], grammar.p)
    H_s = exact.surface_entropy(grammar, max_length)
    return {
        "H_s": H_s / np.log(T),
        **place(grammar),
        "order": learning.loss(unigram, speech) - learning.loss(grammar, speech),
        "neighbours": neighbours(grammar),
        "tag": H_s - exact.word_given_tag_entropy(grammar, max_length),
    }


# %% [markdown]
# A student sits an exam at about twenty steps, evenly spaced in $\log t$. `study` follows one
# student of one teacher, and gives one row an exam.


# %%
def at_exams(lessons):
    exams = {0, em_steps, *np.geomspace(1, gradient_steps, 20).round()}
    return [(step, student) for step, (student, _) in enumerate(lessons) if step in exams]


def study(learner, teacher, rng):
    grammar, heard, held_out = world(teacher)
    rows, best = [], learning.loss(grammar, held_out, max_length)
    for step, student in at_exams(learners[learner](heard, rng)):
        speech = rlm.sample(student, 200, max_length=max_length, rng=rng)
        loss = learning.loss(student, held_out, max_length)
        C, shuffled = rlm.clustering(speech), rlm.clustering(rlm.shuffle(speech, rng=rng))
        marks = {"loss": loss, "excess": loss - best, "clustering": C, "shuffled": shuffled}
        rows.append({"step": step, **marks, **examine(student, rng)})
    return pd.DataFrame(rows)


# %% [markdown]
# Every learner listens to the same teachers. So the teacher's number is part of the grid, and the
# sweep visits each point once. All errors below are standard errors over teachers.

# %%
pairings = {"learner": list(learners), "teacher": range(n_grammars)}
history = sweep(study, pairings, n_grammars=1, processes=True)
first = ["learner", "teacher", "step", "loss", "H_s", "clustering", "shuffled", "x_d", "x_s"]
results.table("learning_curves", history[[*first, "excess", "order", "neighbours", "tag"]])

# %%
a, b, c, d = plot.panels(2, 2)
timed = scaling.average(history.assign(time=history.step + 1), ["learner", "time"])
show = partial(plot.curves, timed, "time", by="learner", xlabel="step + 1")
show("excess", ax=a, ylabel="held-out loss above the teacher's", yscale="log")
show("H_s", ax=b, ylabel=r"$H_s / \log T$")
show("clustering", control="shuffled", ax=c, ylabel="$C$")
show("neighbours", ax=d, ylabel="shared by neighbours (nats)")
results.figure("learning_curves")

# %% [markdown]
# Held-out loss, word entropy, clustering and what neighbours share, step by step for the three
# students. Loss is in nats a word, and the open markers in (c) are for shuffled words.
#
# There are two events. Word frequencies come first: $H_s$ falls (b), in one step for EM, and
# clustering rises with it (c). Word order comes later (d). EM rests on a plateau (a), with the
# right words in the wrong order, and then finds the syntax; neither $H_s$ nor clustering notices.
# The gradient student is still on her way when we stop. The student of tags never gets there: tags
# fix her lexicon, but tell her only $N$ numbers about her $N^3$ deep rules.
#
# ## Waiting for the entropy
#
# The paper expects that "the entropy of her speech will remain high for some time, until quite
# suddenly it begins to decrease". It does not say which learner, or which entropy, and its start
# at infinite temperature is one that we can only approach. So we try them all, with a warmer and
# a cooler start on a tenth of the text.


# %%
def restart(learner, teacher, start, rng):
    heard = world(teacher, n_sentences // 10)[1]
    students = at_exams(learners[learner](heard, rng, start))
    return pd.DataFrame({"step": n, **examine(s, rng)} for n, s in students)


restarts = sweep(restart, pairings | {"start": other_starts}, n_grammars=1, processes=True)
restarts = restarts.drop(columns="grammar")
results.table("learning_starts", restarts)
paths = pd.concat([history.assign(start=eps_student), restarts], join="inner", ignore_index=True)

# %% [markdown]
# The claim is about how the fall begins, so a slow end should not count against it. We divide the
# time to make 10% of the fall by the time to make half. A steady fall gives 0.2. Above 0.5, the
# wait is longer than the drop that follows. Two made-up curves show that the measure can tell.


# %%
def waiting(step, entropy):
    step, entropy = np.asarray(step), np.asarray(entropy)
    fall = np.maximum.accumulate(entropy[0] - entropy)
    if not fall[-1] > 0:
        return np.nan

    def time_to(share):
        i = np.argmax(fall >= share * fall[-1])
        return np.interp(share * fall[-1], fall[i - 1 : i + 1], step[i - 1 : i + 1])

    return time_to(0.1) / time_to(0.5)


t = np.append(0, np.geomspace(1, 300, 20))
print(f"decay from the start: {waiting(t, np.exp(-t / 20)):.2f}")
print(f"the same after a wait: {waiting(t, np.exp(-(t - 40).clip(0) / 20)):.2f}")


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
# The answer depends on the entropy. That of single words waits for no learner and no start, nor
# does that of whole sentences, or the gap between the two. (EM makes this fall within one step,
# which reads as exactly 0.2.)
#
# What neighbours share behaves as the paper says. It stays near zero and then sets in, clearly so
# for EM from a hot start, and at about our bar for the gradient. The hotter the start, the longer
# the wait, and the paper's start is hotter than any of ours. This is a small part of the entropy,
# but it is the part that needs syntax.
#
# ## Paths across the phase diagram
#
# The background is what neighbours share in grammars of the ensemble, at each student's own $N$,
# $T$ and $p$.


# %%
def background(N):
    def shared(x_d, x_s):
        ensemble = rlm.Ensemble(N, T, x_d / np.log(N), x_s / np.log(T), p)
        return np.mean([neighbours(ensemble.draw(i)) for i in range(n_grammars)])

    axis = np.geomspace(0.01, 300, 10)
    rows = [(x_d, x_s, shared(x_d, x_s)) for x_d in axis for x_s in axis]
    return pd.DataFrame(rows, columns=["x_d", "x_s", "shared"])


# %%
teachers = pd.DataFrame([examine(world(i)[0], seed) for i in range(n_grammars)])
backgrounds = {N: background(N) for N in {N_teacher, N_student}}
panels = plot.panels(len(learners), figsize=(12, 3.4))
for ax, (learner, rows) in zip(panels, history.groupby("learner")):
    N = N_teacher if learner == "tags" else N_student
    label = "shared by neighbours (nats)"
    plot.heatmap(backgrounds[N], "x_d", "x_s", "shared", label, ax=ax, cmap="Blues")
    for _, path in rows.groupby("teacher"):
        ax.plot(path.x_d, path.x_s, color="C1", linewidth=0.8, marker="o", markevery=[-1])
    ax.plot(teachers.x_d, teachers.x_s, "k*", markersize=6)
    ax.plot([0.006, 1, 1], [1, 1, 0.006], "k--")
    ax.set(title=f"{learner}, $N$ = {N}", xlim=(0.006, 500), ylim=(0.006, 500))
results.figure("learning_paths")

# %% [markdown]
# Each student's path across the phase diagram, from the top right to a dot, with the teachers as
# stars. All go first *down* and then *left*, which looks like path $\gamma_1$. But on $\gamma_1$
# the lexicon is cold because each tag has words of its own. A row of $O$ also has a low entropy if
# all tags favour the *same* words. To tell these apart, we ask what a word tells about its tag, at
# the first exam at which a temperature is below 1.

# %%
print(f"a teacher's word tells {teachers.tag.mean():.2f} ± {teachers.tag.sem():.2f} nats")
for x in ["x_s", "x_d"]:
    passing = history[history[x] < 1].groupby(["learner", "teacher"]).tag.first()
    share = passing.div(teachers.tag, level="teacher").groupby("learner")
    name = f"what a word tells of its tag when {x} passes 1, over the teacher's"
    results.finding(name, share.mean(), share.sem())

# %% [markdown]
# When $x_s$ passes 1, a word tells well under half of what a teacher's does. The tags still largely
# share one distribution of words, and that is no point of the unbiased ensemble: it is the *bias*
# that the paper brings in for this very reason ([3_bias](3_bias.ipynb)). So the descent is not a
# way onto $\gamma_1$. The tags part while the deep rules cool, and are over half way there when
# $x_d$ passes 1.
#
# How far to the right the paths turn is no property of learning. It follows the start:

# %%
turns = paths[paths.x_s < 1].groupby(["learner", "start", "teacher"]).x_d.first()
decades = np.log10(turns).groupby(["learner", "start"])
results.finding("decades by which x_d exceeds 1 when x_s passes 1", decades.mean(), decades.sem())
at_birth = paths[paths.step == 0].groupby("start").x_d.mean()
print("at the start:", np.log10(at_birth).round(2).to_dict())

# %% [markdown]
# ## How close does a student get?
#
# With more text, EM should reach its teacher's loss, unless it is caught on a lesser peak of the
# likelihood. We have the students of `n_sentences` already. The others stop early if a step
# gains next to nothing.


# %%
def graduate(n_sentences, teacher, rng):
    grammar, heard, held_out = world(teacher, n_sentences)
    before = -np.inf
    for student, objective in by_em(heard, rng):  # noqa: B007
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
    tables.append(sweep(graduate, grid, n_grammars=1, processes=True))
final = pd.concat(tables)[["n_sentences", "teacher", "grammar", "excess"]]
results.table("final_loss", final)
print("Held-out loss above the teacher's, in percent:")
final.pivot(index="n_sentences", columns="teacher", values="excess").round(1)

# %% [markdown]
# With the most text, what share of students come within 1%? If all do, their scatter is zero,
# which a few teachers cannot justify. So the error is the spread of Beta(1 + yes, 1 + no): what we
# know of a share after these answers, from a flat prior.

# %%
close = final[final.n_sentences == max(amounts)].excess < 1
yes, no = close.sum(), (~close).sum()
error = beta(1 + yes, 1 + no).std() if len(close) > 1 else np.nan
results.finding("share of students within 1% of their teacher", close.mean(), error)

# %% [markdown]
# The gap closes as the text grows. With little text every student falls short: 300 sentences cannot
# fix some 800 weights, and she overfits.
#
# ## What agrees with the paper
#
# Its equations can be made to work, a learner does cool, and the first thing that she acquires is
# a bias towards common words. A wait and then a turn is what we see in the information between
# neighbours, for students who hear sentences. We do not see it in $H_s$, which falls from the
# start. Our students are small, know all the words, and hear all their text at once.
#
# ## Things to try
#
# - Set `eps_teacher = 0.3`. How much is left for neighbours to share?
# - Set `N_student = 5`, or 3. How close does EM get to her teacher?
# - In `by_gradient`, give `gradient_flow` a `rate=1`, a tenth of its default. $H_s$ then hesitates
#   for a few steps. Raise `gradient_steps` until it has finished falling: was that a wait?
