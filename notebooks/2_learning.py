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
# # Learning a grammar
#
# *Section II, Eqs. 14–29 of the paper.*
#
# The paper imagines a child who starts at infinite temperature and cools as she imitates her
# carers. It writes down what she should maximise, and leaves it there. You will learn how to
# compute both of its likelihoods. Then we let students listen to teachers, and ask: does their
# speech stay noise for a while and then turn?

# %%
from functools import partial

import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import exact, learning, plot, theory

# %% tags=["parameters"]
N_teacher = 5
N_student = 8  # spare symbols make it easier to find a good grammar; quick: 5
T = 40  # words; quick: 12
eps_teacher = 0.03  # both of its temperatures
eps_student = 50.0  # at the start
p = 0.6
n_sentences = 3000  # heard by each student; quick: 200
amounts = [300, 3000, 10000]  # numbers of sentences, for the last experiment; quick: [100, 200]
max_length = 12  # quick: 6
n_grammars = 8  # teachers; quick: 2
em_steps = 100  # quick: 5
gradient_steps = 300  # quick: 8
seed = 6
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("2_learning", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler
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


def newborn(N, rng):
    return rlm.Ensemble(N, T, eps_student, eps_student, p).draw(rng)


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
raw = rlm.Ensemble(N_teacher, T, 1, 0.3, p).draw(seed)
a, B = np.unravel_index(raw.log_O.argmax(), raw.O.shape)


def log_Z(change):
    log_O = raw.log_O.copy()
    log_O[a, B] += change
    return rlm.literal.log_partition(rlm.Grammar.from_log_weights(raw.log_M, log_O, p), length=8)


slope = (log_Z(1e-5) - log_Z(-1e-5)) / 2e-5
text = rlm.literal.sample(raw, 20_000, length=8, rng=seed)
uses = pd.Series(((text.tags == a) & (text.words == B)).reshape(-1, 8).sum(axis=1))
results.finding("Eq. 29: mean count over the derivative", uses.mean() / slope, uses.sem() / slope)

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
# The paper argues that Zipf-distributed counts make the field Zipfian, and takes this to mean
# $\lambda \propto 1/B$ in Eq. 31. We can now look: we give a newborn counts that fall exactly as
# $1/B$.

# %%
ranks = np.arange(1, T + 1)
zipf_counts = np.outer(rho.sum(axis=1), 1 / ranks) / np.sum(1 / ranks)
field = rlm.saddle_point(newborn(N_teacher, seed), zipf_counts, len(heard)).field[rho.any(axis=1)]
table = (
    pd.DataFrame(field - field.mean(axis=1, keepdims=True), columns=ranks)
    .melt(var_name="B")
    .astype(float)
)

# %%
ax = plot.curves(table, "B", "value", xlabel="rank $B$", ylabel=r"$\lambda_{aB}$, less its mean")
for form, values, style in [("-log B", -np.log(ranks), "k--"), ("1/B", 1 / ranks, "C1")]:
    fit = np.polynomial.Polynomial.fit(values, table.groupby("B").value.mean(), 1, full=True)
    ax.plot(ranks, fit[0](values), style, label=f"best multiple of {form}")
    results.finding(f"misfit of the induced field to {form}", np.sqrt(fit[1][0][0] / T))
ax.legend()
results.figure("induced_field")

# %% [markdown]
# The field is $-\log B$. It is the shifted *weights* that fall as $1/B$, not their logarithms.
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
# The last two know that long sentences were left out, and condition on the cut-off.


# %%
def lessons(learner, heard, rng):
    options = {"max_length": max_length, "progress": False}
    if learner == "EM":
        return learning.em(newborn(N_student, rng), heard, em_steps, **options)
    if learner == "gradient":
        return learning.gradient_flow(newborn(N_student, rng), heard, gradient_steps, **options)
    return learning.from_tags(
        newborn(N_teacher, rng), rlm.tag_counts(heard), len(heard), gradient_steps, progress=False
    )


# %% [markdown]
# What is a student's temperature? Equation 4 would mostly measure the rules that she never uses,
# and so her pseudocount. We take the entropies of her rows instead, weighted by use, and ask at
# which temperatures the ensemble has the same.


# %%
def place(grammar):
    N = grammar.N
    eps_d = theory.matching_temperature(N * N, 2 * exact.rule_entropy(grammar, max_length))
    eps_s = theory.matching_temperature(T, exact.word_given_tag_entropy(grammar, max_length))
    return {"x_d": float(eps_d * np.log(N)), "x_s": float(eps_s * np.log(T))}


# %%
rows = {}
for pseudocount in [1e-1, 1e-3, 1e-6]:
    options = {"pseudocount": pseudocount, "max_length": max_length}
    *_, (student, _) = learning.em(newborn(N_student, seed), heard, em_steps // 2, **options)
    by_eq_4 = np.log(N_student) / (2 * theory.heterogeneity(student)[0])
    loss = learning.loss(student, held_out, max_length)
    rows[f"{pseudocount:g}"] = {"x_d by Eq. 4": by_eq_4, **place(student), "loss": loss}
pd.DataFrame(rows).T.rename_axis("pseudocount")

# %% [markdown]
# Here $x_d = \tilde\epsilon_d \log N$ and $x_s = \tilde\epsilon_s \log T$. The pseudocount moves
# ours far less than it moves Eq. 4. Now we examine every student as she learns.


# %%
def examine(grammar, held_out, rng):
    speech = rlm.sample(grammar, 200, max_length=max_length, rng=rng)
    return {
        "loss": learning.loss(grammar, held_out, max_length),
        "H_s": exact.surface_entropy(grammar, max_length) / np.log(T),
        "clustering": rlm.clustering(speech),
        "shuffled": rlm.clustering(rlm.shuffle(speech, rng=rng)),
        **place(grammar),
    }


# %%
def study(learner, teacher, rng):
    grammar, heard, held_out = world(teacher)
    exams = {0, em_steps, *np.geomspace(1, gradient_steps, 20).round()}
    rows = [
        {"step": step, **examine(student, held_out, rng)}
        for step, (student, _) in enumerate(lessons(learner, heard, rng))
        if step in exams
    ]
    table = pd.DataFrame(rows).assign(
        excess=lambda t: t.loss - learning.loss(grammar, held_out, max_length)
    )
    return table.to_dict("list")


# %%
grid = {"learner": ["gradient", "EM", "tags"], "teacher": range(n_grammars)}
runs = sweep(study, grid, n_grammars=1, processes=True)
history = runs.drop(columns="grammar").explode(list(runs.columns[3:])).infer_objects()
results.table("learning_curves", history)

# %%
a, b, c = plot.panels(3)
history["time"] = history.step + 1
show = partial(plot.curves, history, "time", by="learner", xlabel="step + 1")
show("excess", ax=a, ylabel="held-out loss above the teacher's", yscale="log")
show("H_s", ax=b, ylabel=r"$H_s / \log T$")
show("clustering", control="shuffled", ax=c, ylabel="$C$")
results.figure("learning_curves")


# %%
def step_at(path, share):
    """When H_s has gone this share of its way down."""
    fall = path.H_s.iloc[0] - path.H_s
    return path.step[fall >= share * fall.iloc[-1]].iloc[0]


for learner in ["gradient", "tags"]:
    paths = history[history.learner == learner].groupby("teacher")
    waiting = paths.apply(lambda path: step_at(path, 0.1) / step_at(path, 0.9))
    name = f"time to lose 10% of H_s over time to lose 90%, {learner}"
    results.finding(name, waiting.mean(), waiting.sem())

# %% [markdown]
# Loss is in nats a word, and the open markers in (c) are for shuffled words.
#
# No student stays noisy for long. If the entropy waited and then dropped, the ratios above would
# be near 1. Instead it falls early and then ever more slowly (b), and clustering rises with it
# (c). EM does it all in one step, because word frequencies are the easiest thing to learn.
#
# The wait comes later, and in the likelihood (a). EM rests on a plateau, with the right words in
# the wrong order, and then finds the syntax. Neither $H_s$ nor clustering notices. The paper's
# own student never gets there: tags fix her lexicon, but tell her only $N$ numbers about her
# $N^3$ deep rules.
#
# ## Paths across the phase diagram

# %%
diagram = results.load("fig2")
teachers = pd.DataFrame([place(world(i)[0]) for i in range(n_grammars)])
for ax, (learner, rows) in zip(plot.panels(3, figsize=(12, 3.4)), history.groupby("learner")):
    plot.heatmap(
        diagram, "x_d", "x_s", "information", "shared by neighbours (nats)", ax=ax, cmap="Blues"
    )
    for _, path in rows.groupby("teacher"):
        ax.plot(path.x_d, path.x_s, color="C1", linewidth=0.8, marker="o", markevery=[-1])
    ax.plot(teachers.x_d, teachers.x_s, "k*", markersize=6)
    ax.plot([0.002, 1, 1], [1, 1, 0.002], "k--")
    ax.set(title=learner, xlim=(0.002, 300), ylim=(0.002, 300))
results.figure("learning_paths")
print(f"The background is Fig. 2 ({diagram.attrs['source']}).")

# %%
decades = np.log10(history[history.x_s < 1].groupby(["learner", "teacher"]).x_d.first())
results.finding("decades by which x_d exceeds 1 when x_s passes 1", decades.mean(), decades.sem())

# %% [markdown]
# Each line is one student, from the top right to the dot, and the stars are the teachers. All
# three kinds go first *down* and then *left*. The lexicon cools while the deep rules are still
# hot, and the grammatical corner is entered along $\gamma_1$. That is the opposite order to
# $\gamma_3$, the path that the paper compares with children. (The student of tags does cool her
# deep rules, but by tuning tag frequencies, not by finding the teacher's rules.)
#
# ## How close does a student get?
#
# With more text, EM should reach its teacher's loss, unless it is caught on a lesser peak of the
# likelihood.


# %%
def graduate(n_sentences, teacher, rng):
    grammar, heard, held_out = world(teacher, n_sentences)
    *_, (student, _) = lessons("EM", heard, rng)
    hers, teachers = (learning.loss(g, held_out, max_length) for g in [student, grammar])
    return {"excess": 100 * (hers / teachers - 1)}


# %%
grid = {"n_sentences": amounts[::-1], "teacher": range(n_grammars)}
final = sweep(graduate, grid, n_grammars=1, processes=True)
results.table("final_loss", final)
best = final[final.n_sentences == max(amounts)]
results.finding("share of students within 1% of their teacher", (best.excess < 1).mean())
print("Held-out loss above the teacher's, in percent:")
final.pivot(index="n_sentences", columns="teacher", values="excess").round(1)

# %% [markdown]
# The failures are those with little text: 300 sentences cannot fix some 800 weights, and the
# student overfits.
#
# ## What agrees with the paper
#
# Its equations can be made to work, and a learner does cool. But these students, who are small
# and hear all their text at once, show no long babble before a sudden turn. Their entropy falls
# from the start, and syntax arrives later, unseen by the paper's measures. The field that Zipf's
# law induces is not that of Eq. 31.
#
# ## Things to try
#
# - Set `eps_teacher = 0.3`. Is there any syntax left to learn?
# - Set `N_student = 5`, or 3. How many students get stuck?
# - Give the student one $p$ for each symbol, with `replace(student, p=np.full(N_student, p))`
#   (`replace` is in `dataclasses`). Does the freedom help?
