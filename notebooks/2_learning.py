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
#     effort: 42
#     part: paper
# ---

# %% [markdown]
# # Does a learner really cool?
#
# *Section II, Eqs. 14–29 of the paper.*
#
# **Yes, and in two stages: she first learns which words are common, and only later how they are
# ordered.** The paper imagines a child whose grammar starts out *[hot](manual/glossary.md#hot-and-cold)*, with all its rules equally
# likely, and *cools* as she imitates her carers, so that some rules come to outweigh others. It
# writes down what she should maximise, but does not run the experiment. We run it, with three kinds
# of [student](manual/glossary.md#teacher-and-student).
#
# The paper also recalls an earlier sketch, in which her speech stays noise "for some time" and then
# changes "quite suddenly". Our students' [entropy](manual/glossary.md#entropy) starts to fall gently, but within their first few
# steps. That does not refute the sketch, because whether a curve looks sudden depends on the clock,
# and the sketch names none.

# %%
from dataclasses import replace

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import exact, learning, plot, scaling

# %% tags=["parameters"]
N_teacher = 5  # hidden symbols
N_student = 8  # spare symbols make it easier to find a good grammar; quick: 5
T = 40  # words; quick: 12
eps_teacher = 0.03  # both of its temperatures
eps_student = 50.0  # at the start
p = 0.6  # chance that a symbol yields a word
n_sentences = 3000  # heard by each student; quick: 200
max_length = 12  # words in a sentence; quick: 6
n_grammars = 8  # teachers; quick: 2
em_steps = 100  # of the EM student; quick: 5
gradient_steps = 300  # of the other two; quick: 8
seed = 6  # of every random draw
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("2_learning", globals())
plot.use_style()

# %% [markdown]
# ## Teachers and students
#
# A grammar has [$N$](manual/glossary.md#number-of-symbols) [hidden symbols](manual/glossary.md#hidden-symbol) and [$T$](manual/glossary.md#number-of-words) words. Its [*deep* rules](manual/glossary.md#deep-rule) $a \to b\,c$, with weights
# [$M_{abc}$](manual/glossary.md#deep-weights), grow a tree of symbols. Its [*surface* rules](manual/glossary.md#surface-rule) $a \to B$, with weights [$O_{aB}$](manual/glossary.md#surface-weights), turn each
# symbol at a tip, called a *[tag](manual/glossary.md#tag)*, into a word. The weights are random, and their logarithms have
# the variance $1/(2\tilde\epsilon)$, where [$\tilde\epsilon$](manual/glossary.md#temperature) is the *temperature*. On cooling, the
# words of such a grammar turn from noise into pattern, which is the model's *[transition](manual/glossary.md#transition)*. A teacher
# is a cold grammar, and a student starts as a very hot one.


# %%
def world(teacher, n_sentences=n_sentences):
    """A teacher by number, the text that is heard, and a text that is held out for testing."""
    rng = np.random.default_rng([seed, teacher])
    grammar = rlm.Ensemble(N_teacher, T, eps_teacher, eps_teacher, p).draw(rng)
    held_out = rlm.sample(grammar, 2000, max_length=max_length, rng=rng)
    return grammar, rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng), held_out


def beginner(N, rng, start=eps_student):
    return rlm.Ensemble(N, T, start, start, p).draw(rng)


# %% [markdown]
# Every student changes her weights, step by step, so as to make what she heard more probable.
#
# - The **tags** student is the paper's. She has her teacher's five symbols, where the others have
#   eight. She is told the tag of every word, and keeps a tally of words and tags.
# - The **[gradient](manual/glossary.md#gradient)** student hears only sentences. She moves each weight a little in the direction
#   that helps.
# - The **[EM](manual/glossary.md#expectation-maximisation)** student (expectation–maximisation) also hears only sentences. She works out how often
#   each rule was probably used, and makes those counts her new weights.
#
# The equations are at the end of this page. Each learner gives us her grammar after every step.


# %%
def lessons(learner, heard, rng, start=eps_student, steps=gradient_steps, **options):
    if learner == "tags":
        student, tally = beginner(N_teacher, rng, start), rlm.tag_counts(heard)
        return learning.from_tags(student, tally, len(heard), steps, progress=False, **options)
    student, options = beginner(N_student, rng, start), options | {"max_length": max_length}
    if learner == "EM":
        return learning.em(student, heard, em_steps, progress=False, **options)
    return learning.gradient_flow(student, heard, steps, progress=False, **options)


# %% [markdown]
# We examine a student at about twenty steps. The figure below uses four measures. Entropies and
# information are in *[nats](manual/glossary.md#nat)*: a choice among [$K$](manual/glossary.md#k) equally likely things has the entropy $\log K$.
#
# - The **[loss](manual/glossary.md#loss)** is her surprise at the teacher's [held-out](manual/glossary.md#held-out-text) sentences, per word. We subtract the
#   teacher's own.
# - The **[word entropy](manual/glossary.md#word-entropy)** $H_s$ of her speech is $\log T$ if she uses all words equally.
# - What **neighbouring words share** is their [mutual information](manual/glossary.md#mutual-information). It is zero if words come in any
#   order.
# - Her **temperatures** [$x_d$](manual/glossary.md#x_d) (deep) and [$x_s$](manual/glossary.md#x_s) (surface) are those of a random grammar whose rules
#   are as uneven as hers. They are multiplied by $\log N$ and $\log T$, so that the transition
#   begins near 1.
#
# The saved table has a few more, for [the audit](audits/8c_audit_learning.ipynb).


# %%
def examine(grammar, rng):
    speech = rlm.sample(grammar, 500, max_length=max_length, rng=rng)
    words = exact.word_distribution(grammar, max_length)
    unordered = rlm.Grammar(np.ones((1, 1, 1)), words[None], grammar.p)
    H_s, place = (
        exact.surface_entropy(grammar, max_length=max_length),
        rlm.place(grammar, max_length=max_length),
    )
    return {
        "H_s": H_s / np.log(T),
        "x_d": place["x_d"],
        "x_s": place["x_s"],
        "order": learning.loss(unordered, speech) - learning.loss(grammar, speech),
        # With no limit on their length, her own p could give endless sentences.
        "neighbours": exact.mutual_information(replace(grammar, p=p)),
        "tag": H_s - exact.word_given_tag_entropy(grammar, max_length),
    }


# %%
def at_exams(course):
    exams = {0, em_steps, *np.geomspace(1, gradient_steps, 20).round()}
    return [(step, student) for step, (student, _) in enumerate(course) if step in exams]


def study(learner, teacher, rng):
    grammar, heard, held_out = world(teacher)
    rows, best = [], learning.loss(grammar, held_out, max_length)
    for step, student in at_exams(lessons(learner, heard, rng)):
        speech = rlm.sample(student, 200, max_length=max_length, rng=rng)
        loss = learning.loss(student, held_out, max_length)
        C, shuffled = rlm.clustering(speech), rlm.clustering(rlm.shuffle(speech, rng=rng))
        marks = {"loss": loss, "excess": loss - best, "clustering": C, "shuffled": shuffled}
        rows.append({"step": step, **marks, **examine(student, rng)})
    return pd.DataFrame(rows)


# %% [markdown]
# ## Three students
#
# All three kinds of student listen to the same teachers.

# %%
pairings = {"learner": ["gradient", "EM", "tags"], "teacher": range(n_grammars)}
history = results.sweep(study, pairings, n_grammars=1, processes=True)
first = ["learner", "teacher", "step", "loss", "H_s", "clustering", "shuffled", "x_d", "x_s"]
results.table("learning_curves", history[[*first, "excess", "order", "neighbours", "tag"]])

# %%
table = results.load("learning_curves")
timed = scaling.average(table.assign(time=table.step + 1), ["learner", "time"])
a, b, c, d = plot.panels(2, 2, figsize=(9, 6.2))
look = {"by": "learner", "xlabel": "learning step + 1"}
plot.curves(
    timed, "time", "excess", ax=a, ylabel="loss above the teacher's (nats)", yscale="log", **look
)
plot.curves(timed, "time", "x_s", control="x_d", ax=b, yscale="log", **look)
plot.curves(timed, "time", "H_s", ax=c, ylabel=r"word entropy $H_s / \log T$", **look)
plot.curves(timed, "time", "neighbours", ax=d, ylabel="shared by neighbours (nats)", **look)
b.set_ylabel("temperature $x_s$ (filled), $x_d$ (open)")
results.figure("learning_curves")

# %% [markdown]
# **Students learn word frequencies first, and word order later.** The curves are means over eight
# teachers, with their [standard errors](manual/glossary.md#standard-error). Every student improves (a), and both of her temperatures
# fall (b), the surface one first. Her word entropy (c) drops early, in a single step for EM. What
# neighbouring words share (d) stays near zero for longer, and then rises. In between, the EM
# student rests on a plateau in (a): she has the right words, but in almost no order. The stages are
# clearest for her.
#
# The gradient student is still improving when we stop. The tags student has stalled. Her tally
# fixes the [lexicon](manual/glossary.md#lexicon), but all that it says about the $N^3$ deep rules is how often each tag occurs.
#
# Early on, a student's tags mostly favour the *same* common words ([the
# audit](audits/8c_audit_learning.ipynb#Paths-across-the-phase-diagram) measures this), whereas each tag of
# a cold random grammar has favourites of its own. This is why the paper goes on to add [a
# bias](3_bias.ipynb) towards some words.
#
# ## Is there a wait?
#
# The sketch says that "the entropy of her speech will remain high for some time, until quite
# suddenly it begins to decrease". In panel (c) it seems to fall from the first step, but our steps
# are large. So we let the two gradual students take steps twenty times smaller, on a tenth of the
# text, and ask how the entropy lost grows with the time $t$. If it grows as $t^n$, then $n = 1$ is
# a steady fall, and a larger $n$ is a flat start.


# %%
def early_power(learner, teacher, rng):
    heard, steps = world(teacher, n_sentences // 10)[1], 4 * max(gradient_steps // 30, 1)
    students = [student for student, _ in lessons(learner, heard, rng, steps=steps, rate=0.5)]
    start, early, late = (
        exact.surface_entropy(students[t], max_length=max_length) for t in [0, steps // 4, steps]
    )
    return {"power": np.log((start - late) / (start - early)) / np.log(4)}


# %%
gradual = pairings | {"learner": ["gradient", "tags"]}
powers = results.sweep(early_power, gradual, n_grammars=1).groupby("learner").power
caption = f"The power n with which the entropy starts to fall, over {n_grammars} teachers:"
results.finding(
    "power of time in the first fall of entropy", powers.mean(), powers.sem(), say=caption
)

# %% [markdown]
# The start is flat. The entropy begins at its maximum, so [log-weights](manual/glossary.md#log-weight) that change at a steady rate
# would give $n = 2$, and our students speed up a little as well. But is that a *wait*, a level
# stretch that is long beside the fall itself? Here is the model's own transition, with no learner
# at all. We cool random grammars from the student's temperature $\tilde\epsilon$ to the teacher's,
# and plot the same entropies against three clocks.


# %%
def cooling(rng):
    key, temperatures = rng.integers(2**62), np.geomspace(eps_student, eps_teacher, 25)
    grammars = [rlm.Ensemble(N_student, T, eps, eps, p).draw(key) for eps in temperatures]
    H_s = [
        exact.surface_entropy(grammar, max_length=max_length) / np.log(T) for grammar in grammars
    ]
    return pd.DataFrame({"eps": temperatures, "H_s": H_s})


cooled = results.sweep(cooling, [{}])

# %%
clocks = {
    "variance of the log-weights": lambda eps: 1 / (2 * eps),
    "their standard deviation": lambda eps: (2 * eps) ** -0.5,
    "logarithm of the variance": lambda eps: -np.log(2 * eps),
}
mean = scaling.average(cooled, "eps")
readings = [mean.assign(clock=name, time=clock(mean.eps)) for name, clock in clocks.items()]
results.table("learning_clocks", pd.concat(readings))

# %%
table = results.load("learning_clocks")
by_clock = table.groupby("clock", sort=False)
for ax, (clock, rows) in zip(plot.panels(len(by_clock), sharey=True), by_clock):
    plot.curves(rows, "time", "H_s", ax=ax, xscale="linear")
    ax.set(xlabel=f"clock: {clock}", ylabel=r"word entropy $H_s / \log T$")
results.figure("learning_clocks")

# %% [markdown]
# **One transition looks steady on one clock and sudden on another.** The three panels show the same
# numbers. If time is the variance of the log-weights (a), the entropy falls at once. If it is the
# logarithm of that (c), the entropy waits and then drops. Nobody knows which of these, if any, runs
# like a child's age. So a missing wait in our students' steps cannot count against the model.
#
# ## The paper's equations
#
# ### Learning from sentences
#
# The child hears sentences $o^\gamma$, but not their trees. The best that she can do is to maximise
# the *[log-likelihood](manual/glossary.md#log-likelihood)*
#
# $$ \mathcal{L}(M, O; o) = \log \mathbb{P}(o \mid M, O). \tag{14} $$
#
# Sentences are independent, and each could have come from any tree. Write $Z(o^\gamma)$ for the
# total weight of the trees of one sentence, and [$Z$](manual/glossary.md#partition-function) for that of all trees, which is 1 for our
# normalised grammars. Then
#
# $$ \mathbb{P}(o \mid M, O) = \prod_\gamma \frac{Z(o^\gamma)}{Z}. \tag{15–16} $$
#
# There are exponentially many trees, but their sum can be built up from short pieces. The first
# rule splits the words somewhere, and the two halves then grow independently. This is the *[inside
# algorithm](manual/glossary.md#inside-algorithm)*. The function below gives, for each symbol, the chance that it yields exactly these
# words.

# %%
grammar, heard, _ = world(0)


def inside(words):
    if len(words) == 1:
        return p * grammar.O[:, words[0]]
    pairs = sum(np.outer(inside(words[:k]), inside(words[k:])) for k in range(1, len(words)))
    return (1 - p) * np.tensordot(grammar.M, pairs)


# %%
one = heard.select(np.flatnonzero(heard.lengths == 6)[0])
by_hand, by_library = np.log(inside(one.words)[0]), rlm.log_probability(grammar, one)[0]
print(f"One sentence has the log-probability {by_hand:.6f}. The library gives {by_library:.6f}.")

# %% [markdown]
# ### Learning from a tally
#
# The paper finds these sums too hard for a child, and gives her a simpler task. She only counts how
# often word $B$ occurs under tag $a$, which is [$\rho_{aB}$](manual/glossary.md#rho) (Eq. 19). She then maximises the chance
# that a text of her own would have just the tally $\tilde\rho$ that she heard:
#
# $$ \mathcal{L}(M, O; \tilde\rho) = \log \mathbb{P}(\tilde\rho \mid M, O). \tag{17–18} $$
#
# The condition that a count has the right value can be written as an integral of
# $e^{i\lambda_{aB}(\rho_{aB} - \tilde\rho_{aB})}$ over a new variable $\lambda_{aB}$ (Eqs. 20–22). A
# [derivation](manual/glossary.md#derivation)'s weight already has the factor $O_{aB}$ once for each use, so the new factor can be
# absorbed into the weights (Eqs. 23–24):
#
# $$ \log O(\lambda)_{aB} = \log O_{aB} + i \lambda_{aB}. \tag{25} $$
#
# What remains is the total weight of a *shifted grammar*, with no condition. The colon sums over
# $a$ and $B$:
#
# $$ e^{\mathcal{L}} = \frac{1}{Z} \int \mathcal{D}\lambda\; e^{-i \lambda : \tilde\rho}\, Z(M, O(\lambda)). \tag{26} $$
#
# For a long text one value of [$\lambda$](manual/glossary.md#lambda), the *[saddle point](manual/glossary.md#saddle-point)*, dominates this integral. It lies off
# the real axis, where $i\lambda$ is real. It acts as a [bias](manual/glossary.md#bias) towards the words that she has heard.
# Since
#
# $$ \frac{\partial \log Z}{\partial \log O_{aB}} = \langle \rho_{aB} \rangle, \tag{29} $$
#
# where the brackets are an average over her own texts, the saddle point is the bias at which the
# shifted grammar would give the observed counts. `rlm.saddle_point` finds it.
#
# ### Climbing
#
# With either likelihood, the child climbs the gradient at some rate $k$:
#
# $$ \frac{dM_{abc}}{dt} = k \frac{\partial \mathcal{L}}{\partial M_{abc}}, \tag{27} $$
#
# and likewise for $O$ (Eq. 28). Weights would soon turn negative, so we apply this to their
# logarithms. By Eq. 29 the gradient is then a difference of counts: how often a rule is needed to
# explain what she heard, less how often she would use it herself.
#
# ## Limits
#
# - Our students are small, know all the words in advance, and hear their whole text at every step.
# - The order of the two stages is the same from hotter and cooler starts, but their timing is not.
# - We chose the three clocks and the small steps after seeing the results. The number of steps alone
#   would seem to refute the sketch, but the model's own transition fails that test too.
#
# [The audit](audits/8c_audit_learning.ipynb) has other starts and other entropies, tests Eq. 29, and shows
# that with 10,000 sentences every EM student comes within 1% of her teacher's loss.
#
# ## Things to try
#
# - Set `eps_teacher = 0.3`. How much is left for neighbours to share?
# - Set `N_student = 5`, or 3. How close does EM get to her teacher?
# - Draw the likeliest tree of a sentence with
#   `plot.tree(rlm.best_parse(grammar, one.sentences()[0]))`.
