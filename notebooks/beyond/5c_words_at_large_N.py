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
#     part: beyond
#     split_from: 5a_large_N
# ---

# %% [markdown]
# # Can the transition be heard in the words?
#
# *Beyond the paper: what a text shows of a very large grammar.*
#
# **Yes, provided that the vocabulary grows with the grammar.** On the [cold](../manual/glossary.md#hot-and-cold) side, pairs of
# neighbouring words recur more often than chance allows, by an excess that grows as a power of the
# number of [hidden symbols](../manual/glossary.md#hidden-symbol) [$N$](../manual/glossary.md#number-of-symbols). On the hot side the excess does not grow. The change comes at a
# [temperature](../manual/glossary.md#temperature) about four times higher than the one at which [the rules freeze](5a_large_N.ipynb), so
# that a few of them carry nearly all the weight. Our sizes agree with a sharp threshold there, but
# do not prove one.

# %%
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import entropy

import rlmlib as rlm
from rlmlib import exact, plot, scaling, theory

# %% tags=["parameters"]
text_sizes = [10, 40, 160, 640]  # numbers of hidden symbols, for texts; quick: [10, 40]
text_sentences = 3000  # drawn for each text, of which the long ones are kept; quick: 600
stored_sizes = [10, 40, 160]  # for the exact law of siblings; quick: [10, 20]
n_grammars = 20  # at each point; quick: 3
seed = 9
out = None  # by default notebooks/out, the folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5c_words_at_large_N", globals())
plot.use_style()
text_xs = [1 / 32, 1 / 8, 0.18, 1 / 4, 0.35, 1 / 2, 0.7, 1]

# %% [markdown]
# ## Counting coincidences
#
# A random grammar grows each sentence as a tree of hidden symbols, with words at the tips. Its
# *[deep temperature](../manual/glossary.md#eps_d)* $\tilde\epsilon_d$ sets how evenly a symbol chooses among its $N^2$ possible
# pairs of children: the logarithms of their weights are normal, with the variance
# $\sigma^2 = 1/(2\tilde\epsilon_d)$. We use the scale [$x_d = \tilde\epsilon_d \log N$](../manual/glossary.md#x_d), on which the
# rules [freeze](../manual/glossary.md#freezing) at $x_d = 1/8$.
#
# Pick two pairs of neighbouring words from a text. How often are they the same pair? We divide that
# chance by what it would be if the words were independent, and call the ratio [$C$](../manual/glossary.md#coincidence). So $\log C = 0$
# means no structure.


# %%
def counts(items):
    return np.unique_counts(items).counts


def agreement(items):
    """The chance that two of the items are the same."""
    n = counts(items)
    return n @ (n - 1) / (len(items) * (len(items) - 1))


# %% [markdown]
# We also count the *[mutual information](../manual/glossary.md#mutual-information)* of neighbours, which is how much one tells about the other.
# That takes much more text, so we do it only where there are ten pairs of words for each pair of
# symbols.


# %%
def word_measures(grammar, left, right, rng):
    pairs, information = left.astype(np.int64) * grammar.T + right, np.nan
    if len(pairs) > 10 * grammar.N**2:
        shuffled = pairs - right + rng.permutation(right)
        information = entropy(counts(shuffled)) - entropy(counts(pairs))
    single = agreement(left)
    C = agreement(pairs) / (single * agreement(right))
    return {"coincidences": np.log(C), "information": information, "single": np.log(single)}


# %% [markdown]
# Two things could hide the [transition](../manual/glossary.md#transition). A fixed vocabulary cannot tell ever more symbols apart, so
# we take [$T = N^2$](../manual/glossary.md#number-of-words) words and a cold *[lexicon](../manual/glossary.md#lexicon)*: each symbol keeps to a few favourite words, so that
# a word reveals its symbol. And every sentence begins with the same [start symbol](../manual/glossary.md#start-symbol), whose habits are
# not averaged with those of the others. So we keep only sentences of 300 to 3,000 words, in which
# nearly every word lies far from the start.


# %%
def words(N, xs, rng, T=None, x_s=1 / 64, p=0.5, shortest=300, longest=3000):
    T, found = T or N**2, []
    hot = rlm.Ensemble(N, T, np.inf, x_s / np.log(T), p).draw_lazy(rng)
    for x in xs:
        grammar = replace(hot, eps_d=x / np.log(N))
        text = rlm.sample(grammar, text_sentences, max_length=longest, rng=rng)
        left, right = text.select(text.lengths >= shortest).pairs()
        found.append({"x": x, **word_measures(grammar, left, right, rng)})
    return pd.DataFrame(found)


# %% [markdown]
# Each grammar also speaks at infinite temperature, where we know that $\log C$ must be zero. (The
# audit uses that text to measure how uneven single words become.)


# %%
def cooling(N, rng):
    found = words(N, [*text_xs, np.inf], rng).set_index("x")
    return found.assign(unevenness=found.single - found.single[np.inf]).drop(columns="single")


# %%
spoken = results.sweep(cooling, {"N": text_sizes}, processes=True)
word_runs = spoken[spoken.x < np.inf]
results.table("large_N_words", scaling.average(word_runs, ["N", "x"]))
known = spoken[spoken.x == np.inf].groupby("grammar").coincidences.mean()
results.finding(
    "log C at infinite temperature",
    known.mean(),
    known.sem(),
    say="At infinite temperature, log C is {}.",
)

# %%
table = results.load("large_N_words")
ax = plot.curves(table, "x", "coincidences", "N", xlabel=plot.LABELS["x_d"])
ax.set_yscale("symlog", linthresh=0.01)
ax.set(ylabel=r"coincidences of word pairs, $\log C$", ylim=(-0.005, 6))
ax.axvline(1 / 2, color="gray", linewidth=0.5)
results.figure("large_N_words")

# %% [markdown]
# **On the cold side (left) a larger grammar has more coincidences, and on the hot side it has no
# more.** From $N = 40$ on, the curves cross a little above $x_d = 1/2$, the grey line. The vertical
# axis is logarithmic down to 0.01, and linear below that.
#
# ## Why the threshold is at 1/2
#
# A fixed share of neighbouring words are *[siblings](../manual/glossary.md#siblings)*: children of one parent. Two pairs of siblings
# can agree by chance, or because the same parent used the same rule twice. Let $Y_a$ be the chance
# that two draws from the rules of parent $a$ agree, and $P_{bc}$ the chance of the siblings $b$ and
# $c$. If all parents are equally common, the siblings' own ratio $C$ is
#
# $$ N^2 \sum_{bc} P_{bc}^2 \approx 1 + \sum_a Y_a. $$
#
# For $N^2$ weights $w$, $Y_a$ is about the mean of $w^2$ over $N^2$ times the squared mean of $w$.
# Near $x_d = 1/2$ that is $e^{\sigma^2}/N^2 = N^{1/(2x_d) - 2}$. There are $N$ parents, so the excess
# goes as $N^{1/(2x_d) - 1}$. It vanishes in a large grammar if $x_d > 1/2$, and grows without bound if
# $x_d < 1/2$.
#
# Information has a different threshold. A parent's rules have the [entropy](../manual/glossary.md#entropy) $\log N^2 - \sigma^2/2$,
# so most of its weight lies on about $N^{2 - 1/(4x_d)}$ of them. All parents together use
# $N^{3 - 1/(4x_d)}$. Above $x_d = 1/4$ that is enough to cover all $N^2$ pairs evenly. Below it most
# pairs never occur, so one sibling narrows down the other. Their information then tends to
# $(1/(4x_d) - 1) \log N$, up to its ceiling of $\log N$.
#
# Between 1/4 and 1/2, then, the coincidences come from a few heavy rules that make up a vanishing
# share of the text. **Where a threshold lies depends on what is measured.**
#
# ## The siblings, exactly
#
# For grammars small enough to store, we can compute $P_{bc}$ with no sampling. We draw each grammar
# once and cool it through every temperature. The figure takes all parents as equally common, and
# the saved table also weights them by use.


# %%
def sibling_measures(P):
    N, left, right = len(P), P.sum(axis=1), P.sum(axis=0)
    return {
        "coincidences": np.log(N**2 * np.sum(P**2)),
        "information": entropy(left) + entropy(right) - entropy(P.ravel()),
        "unevenness": np.log(N) - entropy(left),
    }


# %%
def siblings(N, rng):
    normals, found = rng.standard_normal((N, N, N)), []
    for x in text_xs:
        grammar = rlm.Grammar.from_log_weights(
            theory.spread(x / np.log(N)) * normals, np.zeros((N, 1))
        )
        uses, _ = exact.rule_counts(grammar)
        Y = np.vdot(grammar.M, grammar.M) / N
        for parents, rules in {"equal": grammar.M, "as used": uses}.items():
            P = rules.sum(axis=0)
            found.append({"parents": parents, "x": x, "Y": Y, **sibling_measures(P / P.sum())})
    return pd.DataFrame(found)


# %%
sibling_runs = results.sweep(siblings, {"N": stored_sizes}, processes=True)
results.table("large_N_siblings", scaling.average(sibling_runs, ["parents", "N", "x"]))

# %%
table = results.load("large_N_siblings")
table = table[table.parents == "equal"]
x = np.geomspace(table.x.min(), table.x.max(), 200)
rare_rows = 2 - 4 * x - 1 / (16 * x)  # The audit derives this part, below x = 3/8.
limits = {
    "coincidences": np.select([x > 3 / 8, x > 1 / 8], [1 / (2 * x) - 1, rare_rows], 1),
    "information": 1 / (4 * x) - 1,
}
a, b = plot.panels(2, sharey=True)
for ax, (name, limit) in zip([a, b], limits.items()):
    log_N = np.log(table.N)
    shares = table.assign(y=table[name] / log_N, y_error=table[f"{name}_error"] / log_N)
    plot.curves(shares, "x", "y", "N", ax=ax, legend=ax is b)
    plot.theory(x, limit.clip(0, 1), ax=ax)
    ax.set(xlabel=plot.LABELS["x_d"], ylim=(-0.03, 1.05))
a.set_ylabel(r"coincidences, $\log C / \log N$")
b.set_ylabel(r"mutual information $/ \log N$")
results.figure("large_N_siblings")

# %% [markdown]
# **The siblings' coincidences (a) and information (b) steepen as $N$ grows, but are still far from
# their dashed limits.** Those limits leave zero at $x_d = 1/2$ and at $x_d = 1/4$. Dividing by $\log N$
# moves the crossings in (a) to about 0.3, from where they drift up as $N$ grows.
#
# ## Limits
#
# - **The crossing is loosely located.** For the words, successive sizes cross between 0.45 and
#   0.65, depending on whether $\log C$ is divided by $\log N$, which we tried after seeing the
#   curves. Without that division, $N$ = 10 and 40 do not cross in our range. On the hot side, 640
#   lies below 160 by less than two [standard errors](../manual/glossary.md#standard-error).
# - **The vocabulary must keep up.** The contrast survives a warmer lexicon, and as few words as
#   symbols. With 27 words it is gone.
# - **The sentences are far longer than anyone's.** At our sizes, ordinary short sentences also gain
#   coincidences only on the cold side. But the start symbol's own coincidences grow at every
#   temperature, so we expect them to erase the threshold in the end.
# - **The words do not show the threshold of information,** since we can count it at only two sizes.
# - **The argument is our own, and no proof.** Nor is such a crossing peculiar to this model: any
#   [ensemble](../manual/glossary.md#ensemble) has one where its symbols pass through about $N$ rules each. The abstracts of
#   arXiv:2606.28103 and 2606.28105 also name transitions at 1/2 and 1/8. We have not seen their
#   formulas.
#
# [The audit](../audits/8g_audit_large_N.ipynb) has the crossings, the powers of $N$ (0.64 at $x_d = 1/4$, where
# we predict 3/4) and the other kinds of text.
#
# ## Things to try
#
# - Call `words(40, text_xs, np.random.default_rng(1), T=27)`, and compare it with the figure.
# - Plot the words' information with `plot.curves(word_runs, "x", "information", "N", yscale="log")`.
# - Add 2560 to `text_sizes`, and raise `text_sentences` fourfold. Does the crossing approach 1/2?
