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
#     effort: 50
#     part: audit
#     split_from: 6a_neural_learners
# ---

# %% [markdown]
# # Audit: a transformer on the paper's own trees
#
# [The neural chapter](../beyond/6a_neural_learners.ipynb) uses trees of one shape. Here the same network
# hears the paper's grammars, whose trees are random and mostly tiny. **It learns word frequencies
# first, and ends only a little better than a [2-gram](../manual/glossary.md#n-gram) that knows its position.** That shows nothing
# about trees. Without JAX and optax, this notebook plots our committed tables.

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
N = 8  # hidden symbols
T = 32  # words
p = 0.55  # chance that a symbol yields a word
eps = 0.01  # deep temperature; the surface one is twice this
other_eps = [0.05, 1.0]  # to cross the transition; quick: []
length = 16  # tokens of a sentence that the network learns; quick: 6
width = 32  # of the network; quick: 8
steps = 1000  # of training, each on 7 rows of fresh sentences; quick: 5
rates = [0.003]  # of learning; any later ones are a check
n_grammars = 3  # at each temperature; quick: 2
seed = 11
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("8n_audit_neural", globals())
plot.use_style()
can_train = all(map(find_spec, ["jax", "optax"]))
jax = can_train and import_module("jax")
optax = can_train and import_module("optax")

# %% [markdown]
# The network, its training and its score are a copy of [the
# chapter's](../beyond/6a_neural_learners.ipynb#A-small-transformer), so that we need not repeat the
# chapter's own training.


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


# %%
def divergence(truth, model):
    """In nats, averaged over the places where `truth` has a law."""
    return rel_entr(truth, model * (truth > 0)).sum() / truth.sum()


# %% [markdown]
# ## The best n-gram models
#
# A *[token](../manual/glossary.md#token)* is a word or the end of a sentence. An $n$-gram model sees only the last $n - 1$ tokens,
# and the best one gives the mean of the true [law](../manual/glossary.md#law) wherever those stand. The network also knows its
# position, so we give that to a second set of n-grams, counting every position from the sixth on as
# one.


# %%
def speak(grammar, n, rng):
    return rlm.sample(grammar, n, max_length=10**5, rng=rng)  # A cut-off would change the law.


def contexts(tokens, n, positions):
    """A number for each place's position, and the n - 1 tokens before it."""
    context = np.indices(tokens.shape)[1].clip(max=positions - 1)
    for _ in range(n - 1):
        tokens = inputs(tokens, T)[0]
        context = context * (T + 1) + tokens
    return context


# %%
def best_ngrams(grammar, test, rng):
    text = speak(grammar, 20 * steps, rng)
    tokens = rlm.to_tokens(text, length)
    laws = rlm.next_word(grammar, text, length)[tokens >= 0]
    for positions, ending in [(1, ""), (6, " with position")]:
        table = np.full((positions, T + 1), 1 / (T + 1))
        for n in [1, 2, 3]:
            sums = table.repeat(1 if n == 1 else T + 1, axis=0)  # One count of the model before it.
            np.add.at(sums, contexts(tokens, n, positions)[tokens >= 0], laws)
            table = sums / sums.sum(axis=1, keepdims=True)
            yield f"{n}-gram{ending}", table[contexts(test, n, positions)]


# %% [markdown]
# ## The experiment
#
# Sentences average six or seven tokens, so `rlm.to_tokens` packs them into rows of 64, and a
# [batch](../manual/glossary.md#batch) has seven rows. The network learns from the first 16 tokens of each sentence, which
# are also those that we test. It skips what is left of a sentence that began in the row before.
#
# The network also speaks, and we measure the [entropy](../manual/glossary.md#entropy) [$H_s$](../manual/glossary.md#word-entropy) of its words, and the information that
# neighbours share beyond their [shuffled](../manual/glossary.md#shuffled-words) twins.


# %%
def lessons(grammar, rng):
    """Batches without end: the network's inputs, and its targets, where -1 is not learned."""
    while True:
        rows = rlm.to_tokens(speak(grammar, 1000 * length, rng), 4 * length, pack=True)
        for first in range(0, len(rows) - 7, 7):
            previous, place = inputs(tokens := rows[first : first + 7], T)
            wanted = place < np.arange(4 * length).clip(max=length)
            yield previous, place.clip(max=length - 1), np.where(wanted, tokens, -1)


# %%
def babble(net, rng, n=500):
    tokens = np.full((n, min(8, length)), T)
    for k in range(tokens.shape[1]):
        law = np.asarray(predict(net, *inputs(tokens, T))[0])[:, k]
        tokens[:, k] = np.argmax(law + rng.gumbel(size=law.shape), axis=1)
    return tokens


def listen(tokens, rng):
    text = rlm.from_tokens(tokens[tokens[:, 0] < T, :8], list(map(str, range(T))), pack=False)
    shared = rlm.mutual_information(text) - rlm.mutual_information(rlm.shuffle(text, rng=rng))
    return {"H_s": rlm.surface_entropy(text), "neighbours": shared}


# %%
def study(temperature, rate, teacher, rng):
    world = np.random.default_rng([seed, teacher])
    grammar = rlm.Ensemble(N, T, temperature, 2 * temperature, p).draw(world)
    text = speak(grammar, 1000, world)
    tokens, truth = rlm.to_tokens(text, length), rlm.next_word(grammar, text, length)
    ngrams, rows, live = dict(best_ngrams(grammar, tokens, world)), [], tokens >= 0
    fixed = {name: divergence(truth, model) for name, model in ngrams.items()}
    fixed |= {f"teacher's {name}": value for name, value in listen(tokens, rng).items()}
    batches = lessons(grammar, rng)
    for step, net in training(new_network(T + 1, length, rng), batches, steps, rate):
        law = np.exp(np.asarray(predict(net, *inputs(tokens, T))[0], float))
        rows.append({"step": step, "network": divergence(truth, law), **fixed})
        if temperature == eps:
            rows[-1] |= {f"from {n}": divergence(m[live], law[live]) for n, m in ngrams.items()}
            rows[-1] |= listen(babble(net, rng), rng)
    heard = live.sum(axis=0).clip(1)
    late = {
        n: rel_entr(truth, m).sum((0, 2)) / heard for n, m in {**ngrams, "network": law}.items()
    }
    return pd.concat(
        [pd.DataFrame(rows), pd.DataFrame({"position": 1 + np.arange(length), **late})]
    )


# %%
if can_train:
    settings = [(eps, rate) for rate in rates] + [(other, rates[0]) for other in other_eps]
    grid = [
        {"temperature": e, "rate": r, "teacher": i} for e, r in settings for i in range(n_grammars)
    ]
    runs = rlm.sweep(study, grid, n_grammars=1, seed=seed).drop(columns="grammar")
    for name, axis in {"neural_curves": "step", "neural_positions": "position"}.items():
        results.table(name, runs.dropna(subset=axis).dropna(axis=1, how="all"))
    history = results.load("neural_curves")
else:
    history = results.saved("neural_curves", needs='JAX and optax: run pip install -e ".[neural]"')
cold = history.dropna(subset="H_s")

# %%
table = results.load("neural_curves")
main = table[(table.rate == table.rate.iloc[0]) & (table.step > 0)]
main = main[main.temperature == main.temperature.iloc[0]]
models = ["network", "1-gram", "2-gram", "3-gram", "2-gram with position", "3-gram with position"]
a, b, c = plot.panels(3)
look = {"yscale": "log", "ylabel": "divergence (nats a token)", "ylim": (0.03, 40)}
plot.curves(
    main.melt("step", models, "model", "divergence"), "step", "divergence", "model", ax=a, **look
)
for ax, name, label in [
    (b, "H_s", "$H_s$ of its speech"),
    (c, "neighbours", "shared by neighbours"),
]:
    plot.curves(main, "step", name, ax=ax, ylabel=f"{label} (nats)")
    ax.axhline(main[f"teacher's {name}"].mean(), color="k", linestyle="--", linewidth=1)
results.figure("neural_divergence")

# %% [markdown]
# **The network just passes the 2-gram that knows its position, and stays short of such a 3-gram
# (a).** Its speech gets the [teachers](../manual/glossary.md#teacher-and-student)' word frequencies (b, dashed) before it gets what their
# neighbouring words share (c).

# %%
last = cold[cold.step == cold.step.max()]
share = (last.network / last["3-gram"]).groupby(last.rate)
results.finding("the network's last divergence, over the best 3-gram's", share.mean(), share.sem())
placed = last[["2-gram with position", "3-gram with position"]]
share = placed.rdiv(last.network, axis=0).rename_axis(columns="model")
results.finding("the same, over models that know the position", share.mean(), share.sem())

# %% [markdown]
# ## Does it rest at each n-gram model?
#
# We take its least distance from each plain n-gram model. We also take its speed on passing that
# model's level, over its greatest speed afterwards: a rest would give nearly 0.


# %%
def passing(run):
    speeds, found = -np.gradient(run.network, np.log(run.step)), {}
    for name in ["1-gram", "2-gram", "3-gram"]:
        level = run[name].iloc[0]
        near = (run.network - level).abs().argmin()
        pause = speeds[near] / speeds[near:].max() if run.network.min() < level else np.nan
        found[name] = {"distance": run[f"from {name}"].min() / level, "pause": pause}
    return pd.DataFrame(found).T.rename_axis("model")


stages = cold[cold.step > 0].groupby(["rate", "teacher"]).apply(passing).groupby(["rate", "model"])
name = "least distance from an n-gram model, over that model's from the truth"
results.finding(name, stages.distance.mean(), stages.distance.sem())
pauses = stages.pause.agg(["mean", "sem"]).drop("3-gram", level="model")  # It is passed too late.
name = "speed on passing an n-gram model, over the greatest later speed"
results.finding(name, pauses["mean"], pauses["sem"])

# %% [markdown]
# It comes close only to the 1-gram, and rests at none.
#
# ## Does its speech stay noise, and then turn?
#
# We divide the time to make a tenth of a change by the time to make half. A steady change gives
# 0.2. The ratio [depends on the clock](../2_learning.ipynb#Is-there-a-wait?), which here is the
# training step, so it decides nothing.


# %%
def time_to(share, step, fall):
    """These curves are noisy, so we take the last time that `fall` passes this share of 1."""
    return scaling.time_to(share, step, np.minimum.accumulate(np.asarray(fall)[::-1])[::-1])


def wait(run):
    changes = run[["H_s", "neighbours"]] - run[["H_s", "neighbours"]].iloc[0]
    falls = (changes / changes.iloc[-3:].mean()).rename_axis(columns="measure")
    return falls.apply(lambda fall: time_to(0.1, run.step, fall) / time_to(0.5, run.step, fall))


ratios = cold.groupby(["rate", "teacher"]).apply(wait).stack().groupby(["rate", "measure"])
name = "the network's time to a tenth of a change, over that to half"
results.finding(name, ratios.mean(), ratios.sem())

# %% [markdown]
# ## Across the transition
#
# What there is to learn beyond word frequencies is the 1-gram's [divergence](../manual/glossary.md#kullback-leibler-divergence). We time how long the
# network takes to halve it, as both [temperatures](../manual/glossary.md#temperature) rise together.

# %%
scan = history[history.rate == cold.rate.iloc[0]]
scan = scan.assign(x_d=scan.temperature * np.log(history.attrs["parameters"]["N"]))
halving = scan.groupby(["x_d", "teacher"]).apply(
    lambda run: time_to(0.5, run.step, 1 - run.network / run["1-gram"])
)
halving = halving.groupby("x_d")
results.finding("steps to halve the 1-gram's divergence", halving.mean(), halving.sem())

# %% [markdown]
# A [cold](../manual/glossary.md#hot-and-cold) teacher takes longer, and has more to teach. So few temperatures could miss a peak between
# them.
