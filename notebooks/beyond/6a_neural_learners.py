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
#     effort: 130
#     part: beyond
# ---

# %% [markdown]
# # Does a transformer learn a tree one level at a time?
#
# *Beyond the paper (Lalegani & De Giuli): the link to machine learning that its Section VII hopes
# for.*
#
# A network that learns to predict words is usually judged by its [loss](../manual/glossary.md#loss), and nobody knows how low
# that could go. For a random grammar we do know. We can also work out what an ideal listener would
# predict if she used only the lowest levels of each tree.
#
# **On trees of one fixed shape it can.** We follow how a small [transformer](../manual/glossary.md#transformer) predicts a sentence's
# last word. With one kind of grammar, it first behaves like a listener who knows only pairs of
# words, and then like one who knows phrases of four. It skips the listener who hears three words,
# which are no phrase. The [hidden symbols](../manual/glossary.md#hidden-symbol) become easier to read from it as it goes, though never as
# easy as they could be. With the paper's own rules only the first stage is clear, and on the
# paper's own trees, whose shapes are random, we found no stages.
#
# Training needs JAX and optax, the `neural` extra of this package. Without them, the notebook plots
# our committed table.

# %%
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pandas as pd
from scipy.special import rel_entr

import rlmlib as rlm
from rlmlib import plot, scaling

# %% tags=["parameters"]
v = 12  # symbols at each level; quick: 4
rules = [3, 2]  # of each symbol, in the hierarchies; quick: [2]
depth = 4  # of the trees; at least 3; quick: 3
x_values = [0.02, 0.06, 0.25]  # temperatures of the lognormal teachers; quick: [0.02]
width = 32  # of the network; quick: 8
steps = 2000  # of training on a hierarchy; the other teachers get half; quick: 6
rate = 0.003  # of learning
n_test = 500  # sentences; quick: 50
n_grammars = 3  # teachers of each kind, each with a network of its own; quick: 2
seed = 11
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("6a_neural_learners", globals())
plot.use_style()
can_train = all(map(find_spec, ["jax", "optax"]))
jax = can_train and import_module("jax")
optax = can_train and import_module("optax")


# %%
def sizes_of(runs, kind):
    """The numbers of words in a table's columns of one kind, such as "probe 2" and "probe 4"."""
    return sorted(int(name.split()[1]) for name in runs if name.startswith(f"{kind} "))


def long(runs, kind, sizes):
    """Those columns as one, with a row for each teacher, step and size."""
    runs = runs.rename(columns={f"{kind} {n}": n for n in sizes})
    return runs.melt(["x", "step"], sizes, "words", kind)


# %% [markdown]
# ## The teacher, and the exact models
#
# The *[teacher](../manual/glossary.md#teacher-and-student)* is the grammar that speaks. Ours has full binary trees of depth 4, so each sentence
# has 16 words, and no [batch](../manual/glossary.md#batch) needs padding. We start with the [Random Hierarchy Model](../manual/glossary.md#random-hierarchy-model) of Cagnetta and
# others (arXiv:2307.02129, known to us at second hand). Each level has $v$ symbols, and each symbol
# has [$m$](../manual/glossary.md#m) equally likely pairs of children, which no other symbol shares.
#
# We study the prediction of the last word. It closes a subtree of 2 words, inside one of 4, one of
# 8, and the whole sentence. For each size [$k$](../manual/glossary.md#k) there is an exact model that hears only the other
# $k - 1$ words of that subtree: the best possible $k$-gram that knows its position. The subtree of
# 1 hears nothing, and that of 16 gives the true *[law](../manual/glossary.md#law)*, or probability distribution, of the last
# word.
#
# We score a model by its [Kullback–Leibler *divergence*](../manual/glossary.md#kullback-leibler-divergence) from the true law. That is its loss less the
# least possible loss, without the noise of which word happened to be drawn. Here are the exact
# models' divergences for one example teacher.


# %%
def divergence(truth, model):
    """In nats, averaged over the places where `truth` has a law."""
    return rel_entr(truth, model * (truth > 0)).sum() / truth.sum()


def listen(teacher, words, first, stop):
    """The posterior of a listener who hears only the words from `first` to `stop` - 1."""
    hidden = np.ones(words.shape, bool)
    hidden[:, first:stop] = False
    return rlm.posterior(teacher, rlm.from_tokens(words, teacher.vocabulary), hidden)


def last_word_models(teacher, words, sizes):
    n = words.shape[1]
    # `.words` gives each word's law given all the *other* words that are heard.
    return {k: listen(teacher, words, n - k, n).words[n - 1 :: n] for k in sizes}


# %%
teacher = rlm.random_hierarchy(v, rules[0], depth, rng=seed)
words = rlm.sample_levels(teacher, n_test, rng=seed)[-1]
models = last_word_models(teacher, words, 2 ** np.arange(depth + 1))
errors = pd.Series({size: divergence(models[2**depth], law) for size, law in models.items()})
results.show(errors.round(2).rename_axis("words in the subtree").rename("divergence (nats)"))

# %% [markdown]
# ## A small transformer
#
# It has two layers, each of causal attention with two heads and then a small perceptron. Its output
# weights start at zero, so it begins by predicting every word equally. Each training step is one
# update by Adam on 32 new sentences, with the loss taken at every word, so there is no fixed
# training set.


# %%
def new_network(n_tokens, n_places, rng):
    def matrix(rows, columns):
        return rng.normal(0, rows**-0.5, (rows, columns)).astype("float32")

    shapes = {"qkv": (1, 3), "mix": (1, 1), "up": (1, 2), "down": (2, 1)}
    layers = [{k: matrix(i * width, j * width) for k, (i, j) in shapes.items()} for _ in range(2)]
    embeddings = {"word": matrix(width, n_tokens).T, "place": matrix(width, n_places).T}
    return {**embeddings, "layers": layers, "out": 0 * matrix(width, n_tokens)}


# %%
def forward(net, previous, place):
    """The log-chance of each next token, and the activity that it is read from."""
    (n, k), norm = previous.shape, partial(jax.nn.standardize, epsilon=1e-3)
    back = np.arange(k)[:, None] - np.arange(k)
    unseen = (back < 0) | (back > place[:, None, :, None])  # Later, or in an earlier sentence.
    x = net["word"][previous] + net["place"][place]
    for layer in net["layers"]:
        query, key, value = (
            (norm(x) @ layer["qkv"]).reshape(n, k, 3, 2, -1).transpose(2, 0, 3, 1, 4)
        )
        attention = jax.nn.softmax(query @ key.mT / (width / 2) ** 0.5 - 1e9 * unseen)
        x += (attention @ value).swapaxes(1, 2).reshape(x.shape) @ layer["mix"]
        x += jax.nn.relu(norm(x) @ layer["up"]) @ layer["down"]
    return jax.nn.log_softmax(norm(x) @ net["out"]), norm(x)


# %%
def loss(net, previous, place, tokens):
    logs = forward(net, previous, place)[0]
    return -(jax.nn.one_hot(tokens, logs.shape[2]) * logs).sum() / (tokens >= 0).sum()


def lesson(net, memory, rate, *batch):
    change, memory = optax.adam(rate).update(jax.grad(loss)(net, *batch), memory)
    return optax.apply_updates(net, change), memory


learn = can_train and jax.jit(lesson)
predict = can_train and jax.jit(forward)


# %%
def inputs(tokens, start):
    """For each place, the token before it, and its number since the last `start`."""
    previous, k = np.insert(tokens[:, :-1].clip(0), 0, start, axis=1), np.arange(tokens.shape[1])
    return previous, k - np.maximum.accumulate(k * (previous == start), axis=1)


def training(net, batches, steps, rate):
    """The network at first, and at steps that are spread evenly in their logarithm."""
    memory, exams = optax.adam(rate).init(net), np.geomspace(1, steps, 20).round()
    yield 0, net
    for step, batch in zip(range(1, steps + 1), batches):
        net, memory = learn(net, memory, rate, *batch)
        if step in exams:
            yield step, net


# %% [markdown]
# At 20 steps of the training we stop for an *exam*, and compare the network's law for the last word
# with each exact model. We also ask what it knows of the hidden symbols. A *[probe](../manual/glossary.md#probe)* is a linear
# classifier that names the symbol above a phrase, from the network's top layer just after the
# phrase's last word. The best possible accuracy, that of [Bayes' rule](../manual/glossary.md#bayes-rule) on the words so far, comes
# from `rlm.posterior`.


# %%
def probe(activity, symbols):
    """Fit a linear discriminant to half of the sentences, and score it on the others."""
    (x, new_x), (y, new_y) = np.split(activity.reshape(-1, width), 2), np.split(symbols.ravel(), 2)
    seen, y, counts = np.unique(y, return_inverse=True, return_counts=True)
    means = np.array([x[y == i].mean(axis=0) for i in range(len(seen))])
    weights = np.linalg.solve(np.cov((x - means[y]).T) + 1e-4 * np.eye(width), means.T)
    scores = new_x @ weights - (means.T * weights).sum(axis=0) / 2 + np.log(counts)
    return np.mean(seen[scores.argmax(axis=1)] == new_y)


# %%
def exam(net, levels, models):
    """Each probe reads the network just after a phrase's last word. The last phrase has no after."""
    logs, activity = (np.asarray(x, float) for x in predict(net, *inputs(levels[-1], v)))
    row = {f"from {size}": divergence(law, np.exp(logs[:, -1, :v])) for size, law in models.items()}
    for d in range(1, depth):
        size = 2 ** (depth - d)
        row[f"probe {size}"] = probe(activity[:, size::size], levels[d][:, :-1])
    return row


# %%
def yardsticks(teacher, levels, models):
    """The exact models, a control that only fades from noise into the truth, and the best probes."""
    truth, row, levels = models[2**depth], {}, [level[n_test:] for level in levels]
    fades = [w * truth + (1 - w) / v for w in np.linspace(0, 0.98, 50)]
    heard = {k: listen(teacher, levels[-1], 0, k) for k in range(2, 2**depth, 2)}
    for size, law in models.items():
        row[f"model {size}"] = divergence(truth, law)
        row[f"control {size}"] = min(divergence(law, fade) for fade in fades)
    for d in range(1, depth):
        size = 2 ** (depth - d)
        laws = np.stack([heard[size * (i + 1)].level(d)[:, i] for i in range(2**d - 1)], axis=1)
        row[f"best {size}"] = np.mean(laws.argmax(axis=2) == levels[d][:, :-1])
    return row


# %%
def study(m, x, rng):
    """One teacher and her network: a hierarchy with m rules, or else a lognormal grammar at x."""
    if m:
        teacher = rlm.random_hierarchy(v, m, depth, rng)
    else:
        teacher = rlm.fixed_depth(rlm.Ensemble(v, 1, x / np.log(v), 1).draw(rng), depth)
    levels = rlm.sample_levels(teacher, 2 * n_test, rng)
    models = last_word_models(teacher, levels[-1], [1, 2, 3, 4, 2**depth])
    lessons = np.split(rlm.sample_levels(teacher, 32 * steps, rng)[-1], steps)
    batches = ((*inputs(words, v), words) for words in lessons)
    nets = training(new_network(v + 1, 2**depth, rng), batches, steps if m else steps // 2, rate)
    rows = [{"step": step, **exam(net, levels, models)} for step, net in nets]
    return pd.DataFrame(rows).assign(**yardsticks(teacher, levels, models))


# %%
teachers = [{"m": m, "x": 0} for m in rules] + [{"m": 0, "x": x} for x in x_values]
if can_train:
    results.table("neural_trees", results.sweep(study, teachers, cache=None))
    history = results.load("neural_trees")
else:
    history = results.saved("neural_trees", needs='JAX and optax: run pip install -e ".[neural]"')
trees = history[history.step > 0]

# %% [markdown]
# ## It passes through the exact models

# %%
table = results.load("neural_trees")
first = table[(table.m == table.m.max()) & (table.step > 0)]
whole = max(sizes_of(table, "from"))  # The model of the whole sentence is the true law.
a, b = plot.panels(2, figsize=(10, 3.6))
for _, run in first.groupby("grammar"):
    a.semilogx(run.step, run[f"from {whole}"], "C0")
for size in [1, 2, 4]:
    a.axhline(level := first[f"model {size}"].mean(), color="k", linestyle="--", linewidth=1)
    a.annotate(f"subtree of {size}", (1, level), (0, -11), textcoords="offset points", size=8)
a.set(xlabel="training step", ylabel="divergence from the truth (nats)", ylim=(0, None))
look = {"xlabel": "training step", "ylabel": "divergence from each model (nats)", "ylim": (0, 3)}
plot.curves(long(first, "from", [1, 2, 4]), "step", "from", "words", ax=b, **look)
b.legend(title="subtree of", ncols=3, loc="upper left")
results.figure("neural_subtrees")

# %% [markdown]
# **The network slows down at the level of the subtree of 2, and again near that of 4 (a).** Each
# line is one teacher with three rules a symbol, and the dashed levels are their means. **At those
# times it nearly is each model (b):** its divergence from each falls close to zero in turn. For the
# first two it grows again, once the network has moved on.
#
# Any falling curve passes those levels, so (a) alone would prove little. We try two duller
# explanations. A learner with *no stages* would only fade from even guessing into the true law. A
# learner who knew nothing of trees, and just looked further and further back, would also pass
# through the exact model of the last *three* words. How close does each learner ever come to each
# model? Zero would mean that it is that model.


# %%
def approach(runs, by):
    names = {"from": "the network", "control": "no stages"}
    columns = {f"{kind} {k}": (k, name) for kind, name in names.items() for k in [2, 3, 4]}
    near = runs.groupby([by, "grammar"])[list(columns)].min()
    near.columns = pd.MultiIndex.from_tuples(columns.values(), names=["last words", "learner"])
    groups = near.stack(["last words", "learner"]).groupby([by, "last words", "learner"])
    return groups.mean(), groups.sem()


# %%
caption = "The least divergence from each model, in nats, with standard errors over the teachers:"
results.finding("closest approach in a hierarchy", *approach(trees[trees.m > 0], "m"), say=caption)

# %% [markdown]
# **Both explanations fail.** The network comes much closer to the subtrees of 2 and 4 than a
# learner without stages does, and closer to both than to the model of three words that lies between
# them. With $m = 2$ rules the task is easier, and the stages overlap more. That network goes on
# past the subtree of 4, and ends about 0.06 [nats](../manual/glossary.md#nat) from the truth.

# %% [markdown]
# ## When can the hidden symbols be read?
#
# An untrained network already mixes the recent words, and a probe can do a lot with that. So the
# left end of each curve is its baseline, and only the rise is learning.

# %%
table = results.load("neural_trees")
phrases = sizes_of(table, "probe")
hierarchies = table[(table.m > 0) & (table.step > 0)].groupby("m")
look = {"xlabel": "training step", "ylabel": "accuracy of the probe", "ylim": (0, 1.03)}
for ax, (m, runs) in zip(plot.panels(len(hierarchies), figsize=(10, 3.6)), hierarchies):
    plot.curves(long(runs, "probe", phrases), "step", "probe", "words", ax=ax, **look)
    for size, colour in zip(phrases, plot.colours(len(phrases))):
        ax.axhline(runs[f"best {size}"].mean(), color=colour, linestyle="--", linewidth=1)
    ax.set_title(f"{m} rules for each symbol")
    ax.legend(title="words in the phrase", ncols=3, loc="lower left")
results.figure("neural_probes")

# %% [markdown]
# **Training makes the low symbols easier to read, but they stay well short of the best possible
# accuracy,** which here is 1 (dashed). With three rules (b), the network has learned to predict
# from phrases of four. For that it needs the symbol above a pair, and that is the probe that rises.
# With two rules (a) it gets further, and the higher symbols rise too.


# %%
def probe_curves(runs):
    phrases = sizes_of(runs, "probe")
    curves = runs.groupby("step")[[f"probe {size}" for size in phrases]].mean()
    return (curves - curves.iloc[0]).set_axis(pd.Index(phrases, name="words in the phrase"), axis=1)


def gained(runs):
    return runs.groupby("m").apply(lambda some: probe_curves(some).iloc[-1].rename(None)).T.stack()


caption = "The accuracy that a probe gains by training, for m rules a symbol:"
results.finding("a probe's gain", *scaling.jackknife(history[history.m > 0], gained), say=caption)


# %%
def half_gained(runs):
    return probe_curves(runs).apply(lambda c: scaling.time_to(0.5, c.index, c / c.iloc[-1]))


easiest = history[history.m == history.m[history.m > 0].min()]
caption = f"With {easiest.m.iloc[0]} rules, the step at which a probe has made half of that gain:"
results.finding(
    "step of half of a probe's gain", *scaling.jackknife(easiest, half_gained), say=caption
)

# %% [markdown]
# The probe for pairs rises before that for four words. The time for eight is too uncertain to tell.
#
# ## Warming the teacher
#
# Now the teachers are the paper's random grammars, on the same trees. Every symbol can split into
# any pair, and the logarithms of the rules' weights have variance $\log v / (2x)$. A small
# *[temperature](../manual/glossary.md#temperature)* [$x$](../manual/glossary.md#x_d) leaves each symbol a few likely rules, and a larger one spreads the weight over
# more of them. These networks get half as many steps.

# %%
table = results.load("neural_trees")
lognormal = table[table.m == 0]
phrases, whole = sizes_of(table, "probe"), max(sizes_of(table, "from"))
ends = lognormal[lognormal.step == lognormal.step.max()]
a, b = plot.panels(2, figsize=(10, 3.6))
look = {"yscale": "log", "ylabel": "divergence from the truth (nats)"}
plot.curves(long(ends, "model", [1, 2, 4]), "x", "model", "words", ax=a, **look)
last = ends.groupby("x")[f"from {whole}"]
a.errorbar(
    last.mean().index, last.mean(), last.sem(), fmt="*-", color="C1", ms=9, label="the network"
)
a.legend(title="subtree of")
probes = long(ends, "probe", phrases).assign(best=long(ends, "best", phrases).best)
plot.curves(probes, "x", "probe", "words", control="best", ax=b, ylim=(0, 1.03), ylabel="accuracy")
untrained = lognormal[lognormal.step == 0].groupby("x")
b.plot(untrained[[f"probe {n}" for n in phrases]].mean(), "0.8")
b.legend(title="words in the phrase")
for ax in [a, b]:
    ax.set_xlabel("temperature $x$, from cold to warm")
    ax.set_xticks(ends.x.unique(), ends.x.unique())
    ax.tick_params("x", which="minor", bottom=False, labelbottom=False)
results.figure("neural_temperature")

# %% [markdown]
# **The warmer the teacher, the less the network gets beyond pairs (a).** With the coldest it ends
# well past the subtree of 2, and with the warmest it ends level with it. There, little is left to
# learn. **The symbols are also harder for anyone to read (b):** the best accuracy (open markers)
# falls, [most of all for the high ones](5f_listener.ipynb), and the probes (filled) fall with it.
# The grey lines, in the same order, are for the untrained network. What training adds to them
# shrinks to almost nothing as the teacher warms.

# %%
caption = "The least divergence from each model, in nats:"
closest = approach(trees[trees.m == 0], "x")
results.finding("closest approach under lognormal rules", *closest, say=caption)

# %% [markdown]
# The network passes close to the subtree of 2 at every temperature. In its 1,000 steps it comes
# less close to the subtree of 4, so with these teachers only the first stage is clear.
#
# ## Limits
#
# - **These are tiny networks, briefly trained, with three teachers of each kind.** A network that
#   slows down may move on later. They say nothing yet about large ones.
# - **The order of the probes is only suggestive.** Their times have wide errors, and a linear probe
#   of one layer can miss what a network knows.
# - **On the paper's own trees, of random shape, we found no stages.** Most of those sentences have
#   a word or two. There the network [barely beats a 2-gram that knows its
#   position](../audits/8n_audit_neural.ipynb).
# - We added the model of three words after seeing the stages. We chose the sizes after a few
#   trials, so that the network could learn something within a minute, and an untrained one would
#   not already give a perfect probe.
#
# ## Things to try
#
# - Set `steps = 10000`, `rules = [3]` and `x_values = [0.06]`. Does the network leave the subtree
#   of 4?
# - In `new_network`, make one layer in place of two. Which stage is lost?
# - Set `rules = [4]`. How much longer is the pause at the subtree of 2?
#
# ## Score a model of your own
#
# `rlm.to_tokens` gives an array of integers, which PyTorch and JAX take as it is. With a vocabulary
# of [$T$](../manual/glossary.md#number-of-words) words, the [tokens](../manual/glossary.md#token) 0 to $T - 1$ are words, and $T$ marks the end of a sentence. With
# `pack=True` the sentences follow one another, and **−1 pads the last row**. Leave the padding out
# of your loss, and do not look it up in an embedding. The manual shows how to make
# [a stream of such batches](../manual/training-data.md). Train on as many as you like, and put your model in place of
# `my_model`.
#
# A row may open in the middle of a sentence, whose start the model cannot see. So we score only the
# tokens after a row's first end, and a perfect model gets zero. If your grammar's sentences run to
# thousands of words, pass `pack=False`. Each sentence then has a row, and is cut or padded to fit.


# %%
def score(model, grammar, length=128, pack=True):
    """The divergence of `model(tokens)` from the exact law, in nats a token."""
    test = rlm.sample(grammar, 1000, max_length=10**5, rng=2)  # A cut-off would change the law.
    tokens = rlm.to_tokens(test, length, pack=pack)
    truth, ends = rlm.next_word(grammar, test, length, pack=pack), tokens == grammar.T
    scored = (tokens >= 0) & (ends.cumsum(axis=1) > ends if pack else True)
    laws = np.asarray(model(tokens), float)
    if laws.shape != truth.shape:
        raise ValueError(f"The model must return the shape {truth.shape}, not {laws.shape}")
    laws, truth = laws[scored], truth[scored]
    if not ((laws >= 0).all() and np.allclose(laws.sum(axis=1), 1, atol=1e-3)):
        raise ValueError("Each row must be probabilities that sum to 1. Apply a softmax to logits.")
    return divergence(truth, laws / laws.sum(axis=1, keepdims=True))


# %%
def my_model(tokens):
    """Entry [i, k] is the law of tokens[i, k], given only tokens[i, :k].

    Words are 0 to T - 1, T ends a sentence, and -1 is padding.
    """
    return np.full((*tokens.shape, my_grammar.T + 1), 1 / (my_grammar.T + 1))


my_grammar = rlm.Ensemble(N=8, T=32, eps_d=0.01, eps_s=0.02, p=0.55).draw(rng=1)
print(f"This model is {score(my_model, my_grammar):.3f} nats a token above the best possible loss.")
