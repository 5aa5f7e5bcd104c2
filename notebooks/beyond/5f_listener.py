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
#     effort: 90
#     part: beyond
# ---

# %% [markdown]
# # When can a listener recover the structure?
#
# *Beyond the paper (Lalegani & De Giuli): the listener's side of its Section V.*
#
# A sentence is grown as a tree of [hidden symbols](../manual/glossary.md#hidden-symbol), but a listener gets only its words. Suppose that
# she knows the grammar perfectly. How much of the tree can she work out?
#
# **When the grammar is [cold](../manual/glossary.md#hot-and-cold), the words remove nearly all of her doubt about the tree, and when it
# is hot they remove almost none.** A grammar is *cold* when a few of its rules have most of the
# weight. We measure this by the *[deep temperature](../manual/glossary.md#eps_d)* [$x_d = \tilde\epsilon_d \log N$](../manual/glossary.md#x_d), which is `x` in
# the code. Here [$N$](../manual/glossary.md#number-of-symbols) is the number of hidden symbols, and the logarithms of the rules' weights have
# variance $1/(2\tilde\epsilon_d)$.
# Earlier chapters found that in a very large grammar the rules [*freeze* at
# $x_d = 1/8$](5a_large_N.ipynb), which means that each symbol is left with only a few that matter,
# and that neighbouring symbols [say much about each other below
# $x_d = 1/4$](5c_words_at_large_N.ipynb). Here we find two things.
#
# - **The [parse](../manual/glossary.md#parse) appears gradually.** For sentences of 12 words from a vocabulary of 1,000, half of
#   it is revealed between $x_d$ = 0.1 and 0.2. As $N$ grows, the change gets steeper and moves to the
#   warm side. A count suggests a limit of 1/4, but our sizes cannot fix it. With only
#   27 words it stays near 0.1 or below. Longer sentences move it to the cold side, and do not sharpen it.
# - **The symbol at the top of a very deep tree has a sharp threshold.** It lies
#   colder than 1/8 at our sizes. In the larger grammars it is a jump.

# %%
import warnings

import numpy as np
import pandas as pd
from scipy.special import binom, entr

import rlmlib as rlm
from rlmlib import plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols, as in the paper; quick: [4, 8]
x_values = [0.03, 0.06, 0.09, 0.125, 0.18, 0.25, 0.35, 0.5]  # quick: [0.01, 0.1, 1.0]
length = 12  # words in each sentence; quick: 5
lengths = [6, 24, 48]  # others, to compare; quick: [3]
n_sentences = 24  # from each grammar; quick: 4
root_sizes = [8, 16, 32, 64]  # numbers of symbols in the deep trees; quick: [4, 6]
depth = 60  # of those trees; quick: 4
population = 1500  # messages that stand for one level of them; quick: 100
noises = [0.5, 0.9]  # chances that a word is misheard; quick: [0.5]
masked_depths = [5, 7, 9]  # of the Random Hierarchy Model; quick: [3]
n_grammars = 24  # at the smallest size, and fewer at the others; quick: 2
seed = 14
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5f_listener", globals())
plot.use_style()
warnings.filterwarnings("ignore", "fit_critical found")  # The fit itself says so too.
plot.LABELS["x"] = r"deep temperature $x_d = \tilde\epsilon_d \log N$"


def mark_thresholds(ax):
    for x in [1 / 8, 1 / 4]:
        ax.axvline(x, color="0.8", zorder=0)
    ax.set_xticks([1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2], ["1/32", "1/16", "1/8", "1/4", "1/2"])
    ax.minorticks_off()


# %% [markdown]
# ## One sentence, hot and cold
#
# A *[span](../manual/glossary.md#span)* is a run of neighbouring words. It is a *phrase* if one hidden symbol grew into exactly
# those words. [Bayes' rule](../manual/glossary.md#bayes-rule) gives the chance of that, given the sentence, and `rlm.posterior`
# computes it exactly by the [inside–outside algorithm](../manual/glossary.md#inside-algorithm). We draw a sentence of ten words from a
# grammar of 40 symbols, once hot and once cold. Its *[lexicon](../manual/glossary.md#lexicon)*, the rules that turn symbols into
# words, has a [temperature](../manual/glossary.md#temperature) of its own, `eps_s`. We keep that cold.


# %%
def speaker(N, x, rng, T=1000):
    return rlm.Ensemble(N, T, eps_d=x / np.log(N), eps_s=0.01).draw(rng)


def show_spans(grammar, ax):
    text = rlm.sample(grammar, 1, length=10, rng=seed)
    plot.spans(rlm.posterior(grammar, text), 0, ax)
    true = np.array([(i + j - 1, 2 * (j - i)) for _, i, j in text.tree(0).spans() if j > i + 1]) / 2
    ax.scatter(*true.T, 90, facecolors="none", edgecolors="C1", linewidths=1.8)


# %% tags=["illustration"]
axes = plot.panels(2, figsize=(11, 3.8))
for ax, (name, x) in zip(axes, {"hot": 1, "cold": 0.06}.items()):
    show_spans(speaker(40, x, seed), ax)
    ax.set_title(f"{name}, $x_d$ = {x}")
results.figure("listener_spans")

# %% [markdown]
# **The cold listener picks out the true phrases, and the hot one can only guess.** Each diamond is a
# span, drawn above its middle, and the true phrases are ringed. The words have only numbers for
# names.
#
# ## How much of the parse do the words reveal?
#
# By the *parse* we mean the shape of the tree: its brackets, without their labels. Before she hears
# the words, all shapes of one length are equally likely in this model. For 12 words there are
# 58,786 of them, a Catalan number. Afterwards, her uncertainty is the mean of
# $-\log P(\text{true shape} \mid \text{words})$. So the share that the words remove is
#
# $$ R = 1 - \frac{\langle -\log P(\text{true shape} \mid \text{words}) \rangle}{\log(\text{number of shapes})}. $$
#
# It is 0 if the words do not help, and 1 if they leave no doubt. The chance inside it is
# $P(\text{shape and words}) / P(\text{words})$.


# %%
def log_chance_with_shape(grammar, shape, words):
    """The inside algorithm on one known tree. Its nodes come last first, so children are ready."""
    N, words, done = grammar.N, list(words), []
    for branches in shape[::-1]:
        if branches:
            pair = np.outer(done.pop(), done.pop()).ravel()
            done.append((1 - grammar.p) * (grammar.M.reshape(N, -1) @ pair))
        else:
            done.append(grammar.p * grammar.O[:, words.pop()])
    return np.log(done[0][0])


# %%
def revealed(grammar, text):
    """The share of the entropy of the shapes that the words remove. All have one length."""
    n = text.lengths[0]
    shapes, words = text.shapes.reshape(len(text), -1), text.words.reshape(len(text), -1)
    both = [log_chance_with_shape(grammar, *sentence) for sentence in zip(shapes, words)]
    left = np.mean(rlm.log_probability(grammar, text) - both)
    return 1 - left / np.log(binom(2 * n - 2, n - 1) / n)


# %% [markdown]
# The symbol just above a word is its *[tag](../manual/glossary.md#tag)*, like a [part of speech](../manual/glossary.md#part-of-speech). We let the listener hear the
# tags themselves, or the words of the paper's two cold lexicons: one of 1,000 words, and one of 27.


# %%
def parsing(N, x, hearing, rng):
    grammar = speaker(N, x, rng, T=lexicons[hearing] or 1)
    if not lexicons[hearing]:
        grammar = rlm.Grammar(grammar.M, np.eye(N))
    text = rlm.sample(grammar, n_sentences, length=length, rng=rng)
    return {"revealed": revealed(grammar, text)}


def by_size(measure, sizes, grid):
    """Large grammars cost more and differ less, so we draw fewer of them."""
    counts = {N: int(np.ceil(n_grammars * sizes[0] / N)) for N in sizes}
    return pd.concat(
        results.sweep(measure, {"N": [N], **grid}, n_grammars=counts[N]) for N in sizes
    )


# %%
lexicons = {"the tags": 0, "1,000 words": 1000, "27 words": 27}
parses = by_size(parsing, sizes, {"x": x_values, "hearing": list(lexicons)})
results.table("listener_parses", parses)

# %%
table = results.load("listener_parses")
groups = table.groupby("hearing", sort=False)
for ax, (name, runs) in zip(plot.panels(len(groups), sharey=True), groups):
    look = {"title": f"hearing {name}", "ylabel": "share of the parse revealed"}
    plot.curves(runs, "x", "revealed", "N", ax=ax, **look)
    mark_thresholds(ax)
results.figure("listener_parses")

# %% [markdown]
# **Sentences become parsable as the grammar cools, and more abruptly in a larger grammar.** The
# grey lines are at 1/8 and 1/4. A lexicon of 1,000 words (b) is as good as the tags (a), because
# few tags share a word. In both, the curves for different $N$ meet only on the warm side, at 0.3 to
# 0.5, where little is revealed. With only 27 words (c) the grammar must be colder, and the curves
# cross near 1/8.


# %%
def halfway(runs):
    curve = runs.groupby("x").revealed.mean()
    return np.exp(scaling.time_to(0.5, np.log(curve.index), 1 - curve))


def half_revealed(N, hearing):
    return scaling.jackknife(parses[(parses.N == N) & (parses.hearing == hearing)], halfway)


caption = (
    "The deep temperature x_d at which half of the parse is revealed. Errors are over grammars:"
)
results.vary(
    "x at which half of the parse is revealed",
    half_revealed,
    N=sizes,
    hearing=list(lexicons),
    say=caption,
)

# %% [markdown]
# A count suggests why. A sentence has about one branching for each word, and in a very large
# grammar above $x_d = 1/8$ each branching has an [entropy](../manual/glossary.md#entropy) of $(2 - 1/(4x_d)) \log N$. The listener can
# hope to undo those choices only if each word carries at least as much. A tag carries $\log N$,
# which is enough below $x_d = 1/4$. This is a conjecture: it counts the labels along with the
# brackets, and our halfway points have not arrived there. With far more symbols than words, the
# same count would give 1/8. Our sizes are too small to test that, and with 27 words the points
# level off near 0.10.
#
# Can [finite-size scaling](../manual/glossary.md#collapse) find the limit? It seeks the
# point about which the curves narrow as a power of $\log N$.

# %%
for hearing, runs in parses.groupby("hearing", sort=False):
    curves = scaling.average(runs, ["N", "x"])
    try:
        fit = scaling.fit_critical(curves, "x", "revealed", base=np.log)
    except ValueError as error:  # A short run has too few sizes or grammars.
        fit = error
    print(f"Hearing {hearing}:\n{fit}\n")

# %% [markdown]
# **Our sizes cannot tell.** With the tags the fit finds no point. With 1,000 words it gives 0.40, or
# 0.31 without the smallest size, and the point for 27 words moves too. At these sizes it also puts
# [a row's freezing](5a_large_N.ipynb#Could-a-fit-have-found-1/8?) much too warm, and gives about 0.4 for a planted limit of 1/5. [Planted
# curves](../audits/8m_audit_listener.ipynb#The-parse:-which-sizes-could-tell-the-limit?) suggest that $N$ up to 640 might tell 1/4 from 1/5, and $N$ up to 10,000 would.
#
# ## Do longer sentences sharpen it?
#
# The paper names two ways for the model to be large: many symbols, and long sentences.


# %%
def by_length(x, rng):
    grammar, rows = speaker(sizes[1], x, rng), []
    for n in [length, *lengths]:
        text = rlm.sample(grammar, -(-n_sentences * length // n), length=n, rng=rng)
        rows.append({"words": n, "revealed": revealed(grammar, text)})
    return pd.DataFrame(rows)


longer = results.sweep(by_length, {"x": x_values}, n_grammars=-(-n_grammars // 6))
results.table("listener_lengths", longer.assign(N=sizes[1]))

# %%
table = results.load("listener_lengths")
look = {"title": f"{table.N.max()} symbols, 1,000 words", "ylabel": "share of the parse revealed"}
ax = plot.curves(table, "x", "revealed", "words", **look)
ax.legend(title="words in the sentence")
mark_thresholds(ax)
results.figure("listener_lengths")

# %% [markdown]
# **Not up to 48 words, at this one size. Longer sentences are harder to parse, and their curve is
# no steeper.** A likely reason is that small phrases are settled by a few neighbouring words, while
# the large ones, which only long sentences have, depend on symbols far above the words. How well
# can those be known?
#
# ## The root of a deep tree
#
# We now give the listener the shape for free. Every tree is a full binary one, of a given *depth*,
# with $2^\text{depth}$ tags as its words. We ask her only for the symbol at the top, the *root*,
# which is equally likely to be any of the $N$. This is known as the problem of reconstruction on a
# tree.
#
# She can solve it exactly by *[belief propagation](../manual/glossary.md#belief-propagation)*. For each node she keeps a *message*: the
# probability of each symbol there, given the words below it. A parent's message is
# $\mu(a) \propto \sum_{bc} M_{abc}\, \mu_\text{left}(b)\, \mu_\text{right}(c)$, where [$M_{abc}$](../manual/glossary.md#deep-weights) is
# the probability that $a$ splits into $b$ and $c$.
#
# Nobody can store $2^{60}$ words, so we use *[population dynamics](../manual/glossary.md#population-dynamics)*. We keep a sample of messages for
# each true symbol. To climb one level, we draw a rule for that symbol, and a message for each of
# the rule's two children.


# %%
def next_level(messages, sums, weights, rng):
    """`messages[a]` holds the messages of nodes whose true symbol is a."""
    N, size, _ = messages.shape
    rules = np.array([row.searchsorted(row[-1] * rng.random(size)) for row in sums])
    left, right = (
        messages[child, rng.integers(size, size=(N, size))] for child in divmod(rules, N)
    )
    parts = (np.array_split(side.reshape(-1, N), 8) for side in [left, right])  # To fit the cache.
    new = [(b @ weights).reshape(-1, N, N) @ c[..., None] for b, c in zip(*parts)]
    new = np.concatenate(new).reshape(N, size, N)
    new /= new.sum(axis=2, keepdims=True)
    new /= new.mean(axis=(0, 1))  # The mean must be even. Left alone, its noise would grow.
    return np.maximum(new / new.sum(axis=2, keepdims=True), 1e-9)


# %%
def root_information(M, rng, noise=0, depth=depth, population=population):
    """For each depth, the share of the root's entropy that the words remove."""
    N, found = len(M), np.zeros(depth)
    heard = np.arange(N).repeat(population // N).reshape(N, -1)
    heard = np.where(rng.random(heard.shape) < noise, rng.integers(N, size=heard.shape), heard)
    messages = ((1 - noise) * np.eye(N) + noise / N)[heard].astype("float32")
    sums = M.reshape(N, -1).cumsum(axis=1)
    weights = M.transpose(1, 0, 2).reshape(N, -1).clip(1e-18).astype("float32")
    for level in range(depth):
        messages = next_level(messages, sums, weights, rng)
        found[level] = 1 - entr(messages).sum(axis=2).mean() / np.log(N)
        if found[level] < 1e-3:
            break
    return found


# %%
def cooled(z, x):
    """One grammar's deep rules at any temperature, from its normal numbers z."""
    N = len(z)
    return rlm.Grammar.from_log_weights(z * np.sqrt(np.log(N) / (2 * x)), np.zeros((N, 1))).M


def fading(x, rng):
    z = np.random.default_rng(seed).normal(size=(root_sizes[-2],) * 3)
    return pd.DataFrame(
        {"depth": 1 + np.arange(depth), "known": root_information(cooled(z, x), rng)}
    )


fades = results.sweep(fading, {"x": np.geomspace(0.03, 0.25, 14)}, n_grammars=1)
results.table("listener_fading", fades.assign(N=root_sizes[-2]))

# %%
table = results.load("listener_fading")
shown = table[table.depth.isin([2, 4, 8, 16, table.depth.max()])]
look = {"title": f"one grammar of {table.N.max()} symbols", "ylabel": "share of the root revealed"}
ax = plot.curves(shown, "x", "known", "depth", **look)
mark_thresholds(ax)
ax.set_xlim(0.027, 0.28)
results.figure("listener_fading")

# %% [markdown]
# **A deep tree has a sharp threshold.** On its cold side the root is known however deep the tree
# is, and on its warm side it is lost altogether.
#
# Two numbers describe a grammar's threshold. The first is the warmest $x_d$ at which over 1% of the
# root's entropy is still removed at our greatest depth.
#
# The second comes from a simpler listener, who only adds up weak clues. Each level weakens a clue
# by some factor [$\lambda$](../manual/glossary.md#lambda), but has twice as many clues. So the signal in her sum grows by $2\lambda$
# a level. Its noise grows only by $\sqrt{2}$, because independent errors add in squares. The *[gain](../manual/glossary.md#linear-threshold)*
# is the factor by which the square of signal over noise grows, $(2\lambda)^2 / 2 = 2\lambda^2$ if
# the two children are alike, and she succeeds if it is above 1. This *linear threshold* is that
# of Kesten and Stigum (known to us at second hand). If the best listener succeeds where the gain is
# below 1, then a strong signal sustains itself where a faint one dies. That is the mark of a jump.


# %%
def gain(M):
    """The factor by which the square of a faint signal grows at each level."""
    L, R = (side - side.mean(axis=0) for side in [M.sum(axis=2), M.sum(axis=1)])
    signal = np.eye(len(M))
    for _ in range(200):
        signal = (L @ signal @ L.T + R @ signal @ R.T) / signal.trace()
    return signal.trace()


def last_x(holds, cold=0.01, hot=0.32, halvings=6):
    """Bisection for the temperature at which something stops being true."""
    for _ in range(halvings):
        middle = np.sqrt(cold * hot)
        cold, hot = (middle, hot) if holds(middle) else (cold, middle)
    return np.sqrt(cold * hot)


# %%
def threshold(z, rng, **options):
    return last_x(lambda x: root_information(cooled(z, x), rng, **options)[-1] > 0.01)


def thresholds(N, rng):
    z = rng.normal(size=(N, N, N))
    x, linear = threshold(z, rng), last_x(lambda x: gain(cooled(z, x)) > 1)
    before = root_information(cooled(z, 0.9 * x), rng)[-1]
    rows = [{"noise": 0, "threshold": x, "gain": gain(cooled(z, x)), "before": before}]
    if N == root_sizes[-2]:
        rows += [{"noise": noise, "threshold": threshold(z, rng, noise=noise)} for noise in noises]
    return pd.DataFrame(rows).assign(linear=linear)


deep = by_size(thresholds, root_sizes, {})
results.table("listener_roots", deep)

# %%
table = results.load("listener_roots")
a, b = plot.panels(2, figsize=(10, 3.6))
look = {"control": "linear", "ylabel": "threshold in $x_d$", "ylim": (0, 0.18)}
plot.curves(table[table.noise == 0], "N", "threshold", ax=a, **look)
a.set_xticks(table.N.unique(), table.N.unique())
a.minorticks_off()
look |= {"xscale": "linear", "xlabel": "chance of mishearing a word"}
for N in table.N[table.noise > 0].unique():
    plot.curves(table[table.N == N], "noise", "threshold", ax=b, title=f"{N} symbols", **look)
for ax in [a, b]:
    freezing = ax.axhline(1 / 8, color="0.8", zorder=0)
    names = ["best listener", "linear threshold", "the rules freeze, at 1/8"]
    ax.legend([*a.containers, freezing], names, loc="upper left")
results.figure("listener_root")

# %% [markdown]
# **The threshold rises with $N$ (a), away from
# the linear one** (open markers), and is still below 1/8 (grey). **Mishearing pushes it back
# towards the linear one (b),** for the same six grammars at each point. A misheard word is replaced
# by a random one. That leaves only faint clues, and those survive only if the gain is above 1.
#
# Is it a jump? We look at the gain at the threshold, and at how much of the root is revealed just
# below it. For a case that is known to have no jump, [our method gives](../audits/8m_audit_listener.ipynb) a
# gain of 0.98 and a share of about 0.1. Only a gain below 0.93 is evidence of a jump, because a
# faint signal that dies more slowly than that still has 1% left after 60 levels.

# %%
roots = deep[deep.noise == 0]
names = {"threshold": "threshold", "gain": "gain there", "before": "revealed just below"}
table = roots.rename(columns=names).melt("N", list(names.values()), "quantity")
table, counts = table.groupby(["N", "quantity"], sort=False).value, roots.N.value_counts()
caption = (
    f"Means over {counts.min()} to {counts.max()} grammars. Just below is at 0.9 of the threshold:"
)
results.finding("the root's threshold", table.mean(), table.sem(), say=caption)

# %% [markdown]
# **In the larger grammars it is a jump:** most of the root is known just below the threshold, where
# the gain is well under 1. With 8 symbols the jump is small at most: the gain is only a little
# under that bound, and the share is near that of the case with no jump.
#
# ## An outside check
#
# The [Random Hierarchy Model](../manual/glossary.md#random-hierarchy-model) is a relative with equally likely rules, in which the root is a *class*
# to be named. Sclocchi and others (arXiv:2410.13770, known to us at second hand) report that with
# 32 symbols, 8 rules each and a depth of 9, the class is lost when about 30% of the words are
# *[masked](../manual/glossary.md#masked-word)*, or kept from the listener. Here the trees are small enough to sample whole, so this
# checks `posterior`, and not the population.


# %%
def masking(depth, rng):
    tree = rlm.random_hierarchy(v=32, m=8, depth=depth, rng=rng)
    classes, *_, words = rlm.sample_levels(tree, 4 * n_sentences, rng=rng)
    text, luck, found = rlm.from_tokens(words, tree.vocabulary), rng.random(words.shape), {}
    for share in np.arange(10, 55, 5):
        laws = rlm.posterior(tree, text, hidden=luck < share / 100).level(0)[:, 0]
        found[share] = np.take_along_axis(laws, classes, axis=1).mean()
    return pd.Series(found, name="true class").rename_axis("hidden").to_frame()


masked = results.sweep(masking, {"depth": masked_depths}, n_grammars=-(-n_grammars // 4))
theirs = {"depth": 9, "hidden": [20, 25, 30, 35], "their program": [0.92, 0.69, 0.29, 0.09]}
results.table("listener_masking", masked.merge(pd.DataFrame(theirs), how="left"))

# %%
table = results.load("listener_masking")
look = {"xlabel": "words masked (%)", "ylabel": "chance given to the true class"}
ax = plot.curves(table, "hidden", "true class", "depth", xscale="linear", **look)
for levels, runs in table.dropna(subset="their program").groupby("depth"):
    crosses = runs.groupby("hidden")["their program"].first()
    ax.plot(crosses, "kx", markersize=8, label=f"{levels}, their program")
ax.legend(title="depth")
results.figure("listener_masking")

# %%
deepest = masked[masked.depth == masked_depths[-1]].query("20 <= hidden <= 35")
deepest = deepest.rename(columns={"hidden": "words masked (%)"}).groupby("words masked (%)")[
    "true class"
]
results.finding(
    "chance of the true class",
    deepest.mean(),
    deepest.sem(),
    say=f"The chance given to the true class, at depth {masked_depths[-1]}:",
)

# %% [markdown]
# **We reproduce it, and the curves for different depths cross just below 30%.** The crosses in the
# figure are from one run of those authors' program, which we know at second hand. It had 64
# sentences, so each cross is uncertain by about 0.04.
#
# ## Limits
#
# - **The listener knows the grammar.** Learning it is [another matter](2a_how_much_to_hear.ipynb).
# - **The limit 1/4 is a conjecture, which finite-size scaling neither confirms nor refutes.** Our four
#   sizes would also fit a point that rises for ever, as $\log N$. [A fifth size](../audits/8m_audit_listener.ipynb#The-parse:-a-larger-grammar) speaks
#   against that, and gives about 0.22. Nor can we say whether the root's threshold will pass 1/8. The
#   largest sizes have only three or four grammars.
# - **A finite depth reads the root's threshold too warm,** by [about a
#   tenth](../audits/8m_audit_listener.ipynb#The-root:-depth-and-population).
# - **The root's trees are not the paper's.** They are full, their shape is known, and they have no
#   lexicon.
# - We knew rough values before we began, and wrote the counting argument after seeing the curves.
#
# [The audit](../audits/8m_audit_listener.ipynb) runs these methods on cases with known answers, and checks
# the population against whole trees.
#
# ## Things to try
#
# - In `show_spans`, pass `hidden=np.arange(10) < 5` to `posterior`. Which phrases survive?
# - Give `speaker` a warm lexicon, `eps_s=0.1`. How far must the rules cool to make up for it?
# - Pass `branching=3` to `random_hierarchy`, with `masked_depths = [3, 4, 5]`. Is the class safer?
