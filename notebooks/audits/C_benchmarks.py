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
#     alone: true
#     part: speed
# ---

# %% [markdown]
# # Benchmarks
#
# This is the one place for performance figures. Seconds depend on the machine, so each result is
# a ratio to a reference timed in the same run. The two take turns, after a first call that
# compiles them, on one core unless we say otherwise. Before timing, we check that they give the
# same answer.
#
# The peers igraph, torch-struct, genlm-grammar and NLTK are optional. In the checkout,
# `pip install --group peers` (pip 25.1 or later) installs all but torch-struct, which is large and
# comes with `pip install torch torch-struct`. A row whose peer is missing is left out.
#
# **The ratios to our parsing peers are not a lead over the best programs.** NLTK and genlm-grammar
# are plain Python. torch-struct is compiled, but has to double our symbols, which makes four times
# as many rules. They are what a user would reach for first. The rate against a matrix product says
# more about how much is left to gain.

# %%
import math
import os
import platform
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections import Counter
from functools import partial
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from inspect import signature
from itertools import pairwise, product
from pathlib import Path
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

import joblib
import networkx as nx
import numpy as np
import pandas as pd
import pylangacq
from scipy.stats import entropy, ttest_ind
from threadpoolctl import threadpool_limits

import rlmlib as rlm
from rlmlib import plot
from rlmlib.learning.chains import Chain

# %% tags=["parameters"]
repeats = 9  # turns for each pair; quick: 1
n_bulk = 1000000  # sentences; quick: 20000
N_point = 80  # quick: 10
N_parse = 40  # quick: 5
N_next = 20  # quick: 2
N_fit = 45  # quick: 3
N_chain = 200  # quick: 8
n_heard = 10000  # the most utterances to learn from; quick: 100
hierarchy_depth = 9  # quick: 3
n_treebank_files = 199  # of about 20 sentences each; quick: 3
n_grammars = 60  # in the sweep; quick: 2
largest_N = 800  # quick: 40
n_transcripts = 60  # quick: 2
seed = 12
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("C_benchmarks", globals())
plot.use_style()
threadpool_limits(1)
rng, corpora = np.random.default_rng(seed), os.environ.get("RLMLIB_CORPORA")
few_turns = min(repeats, 3)  # For a reference that takes seconds.
peers = {
    name: import_module(name)
    for name in ["igraph", "nltk", "torch", "torch_struct", "genlm.grammar"]
    if find_spec(name.split(".")[0])
}

about = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
models = [line.split(": ")[1] for line in about.splitlines() if "model name" in line]
print((models or [platform.machine()])[0], f"({joblib.cpu_count()} cores)")
packages = ["numpy", "numba", "networkx", *peers]
print(", ".join(f"{name} {version(name.replace('.', '-'))}" for name in packages))


# %%
def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def times(n, work):
    return lambda: [work() for _ in range(n)]


# %%
rows = []


def compare(name, top, bottom, *, at_least=None, at_most=None, scale=1, turns=repeats):
    """Record the median of scale * time(top) / time(bottom)."""
    top(), bottom()
    ratios = [scale * seconds(top) / seconds(bottom) for _ in range(turns)]
    record(name, ratios, at_least, at_most)


def record(name, ratios, at_least=None, at_most=None):
    low, ratio, high = np.percentile(ratios, [25, 50, 75])
    target = f"at least {at_least}" if at_least else f"at most {at_most}" if at_most else ""
    met = target and ("yes" if (at_least or 0) <= ratio <= (at_most or np.inf) else "no")
    rows.append([name, ratio, low, high, target, met])
    print(f"{name}: {float(f'{ratio:.3g}'):,g}")


# %% [markdown]
# ## Sampling in bulk
#
# The reference is NumPy filling an array with one uniform number for each word. A word takes
# almost two draws.

# %%
grammar = rlm.Ensemble(20, 1000, 0.03, 0.03, p=0.55).draw(rng)
text = rlm.sample(grammar, n_bulk, rng=1)
assert abs(rlm.surface_entropy(text) - rlm.exact.surface_entropy(grammar)) < 30 / n_bulk**0.5
n_words = len(text.words)
compare(
    "a sampled word, over a NumPy uniform",
    lambda: rlm.sample(grammar, n_bulk, rng=1),
    lambda: rng.random(n_words),
    at_most=10,
)

# %% [markdown]
# ## One point of Figs. 3 and 7
#
# Draw a grammar, sample 200 sentences, and measure [$H_s$](../manual/glossary.md#word-entropy) and both [clusterings](../manual/glossary.md#clustering). A [stored grammar](../manual/glossary.md#lazy-grammar)
# cannot avoid drawing and exponentiating its weights. The lazy one is compared with the script
# that anyone would write first.

# %%
ensemble = rlm.Ensemble(N_point, 1000, 0.03, 0.03)


def measures(text):
    return rlm.surface_entropy(text), rlm.clustering(text), rlm.clustering(text, directed=True)


def point(draw, rng=rng):
    return measures(rlm.sample(draw(rng), 200, rng=rng))


def weights():
    return [np.exp(rng.normal(0, 0.06**-0.5, (N_point, K))) for K in [N_point**2, 1000]]


# %%
def plain_script():
    M, O = (w / w.sum(axis=1, keepdims=True) for w in weights())
    sentences = []
    while len(sentences) < 200:
        words, pending = [], [0]
        while pending and len(words) + len(pending) <= 1000:
            a = pending.pop()
            if rng.random() < 0.51:
                words.append(int(rng.choice(1000, p=O[a])))
            else:
                pending += divmod(rng.choice(N_point**2, p=M[a]), N_point)[::-1]
        sentences += [] if pending else [words]
    graph = nx.DiGraph((a, b) for words in sentences for a, b in pairwise(words) if a != b)
    counts = Counter(word for words in sentences for word in words)
    return (
        entropy(list(counts.values())),
        nx.average_clustering(nx.Graph(graph)),
        nx.average_clustering(graph),
    )


# %%
plain = [plain_script() for _ in range(repeats + 3)]
for draw in [ensemble.draw, ensemble.draw_lazy]:  # The answers are random: we compare their means.
    assert ttest_ind(plain, [point(draw) for _ in range(100)]).pvalue.min() > 1e-4

# %%
compare(
    "stored point, over drawing the weights",
    times(20, lambda: point(ensemble.draw)),
    times(20, weights),
    at_most=1.6,
)
compare(
    "plain script, over a lazy point",
    times(4, plain_script),
    times(80, lambda: point(ensemble.draw_lazy)),
    scale=20,
    at_least=100,
)

# %% [markdown]
# ## A million symbols
#
# At [$N = 10^6$](../manual/glossary.md#number-of-symbols) nearly every node needs a new row, while at $N = 80$ rows are reused.


# %%
def lazy_words(N):
    grammar = rlm.Ensemble(N, 1000, 0.03, 0.03).draw_lazy(rng)
    return len(rlm.sample(grammar, 200, rng=1).words)


assert lazy_words(10**6) == lazy_words(80)  # The same seed gives the same tree shapes.
compare(
    "a lazy word at N = 10^6, over one at N = 80",
    times(5, lambda: lazy_words(10**6)),
    times(5, lambda: lazy_words(80)),
    at_most=25,
)

# %% [markdown]
# ## Clustering
#
# All three start from the same [corpus](../manual/glossary.md#corpus), and have to build their graph.

# %%
text = rlm.sample(ensemble.draw(rng), 200, rng=rng)


def links():
    pairs = np.column_stack([text.words[:-1], text.words[1:]])
    return pairs[(np.diff(text.stretches()) == 0) & (np.diff(text.words) != 0)].tolist()


def by_networkx():
    return nx.average_clustering(nx.Graph(links()))


# %%
def by_igraph():
    graph = peers["igraph"].Graph(links()).simplify()
    total = graph.transitivity_avglocal_undirected(mode="zero") * graph.vcount()
    return total / np.count_nonzero(graph.degree())


# %%
rivals = [("networkx", by_networkx, 80)] + [("igraph", by_igraph, 4)] * ("igraph" in peers)
for name, peer, target in rivals:
    assert math.isclose(peer(), rlm.clustering(text))
    compare(
        f"{name}, over our clustering",
        times(5, peer),
        times(100, lambda: rlm.clustering(text)),
        scale=20,
        at_least=target,
    )

# %% [markdown]
# ## Sentence probabilities
#
# A sentence of [$\ell$](../manual/glossary.md#sentence-length) words needs $N^3 \ell (\ell - 1) + N^2 (\ell^3 - \ell)/3$ operations. We
# compare the rate at which we do them, for 200 sentences of 20 words, with that of one large
# matrix product.

# %%
grammar, length = rlm.Ensemble(N_parse, 1000, 0.03, 0.03).draw(rng), 20
text = rlm.literal.sample(rlm.Grammar(grammar.M, grammar.O), 200, length, rng=rng)
operations = len(text) * (
    N_parse**3 * length * (length - 1) + N_parse**2 * (length**3 - length) / 3
)
A, B = rng.random((2, 1500, 1500))


# %%
def ours():
    return rlm.log_probability(grammar, text)


compare(
    "our rate of operations, over a matrix product's",
    lambda: A @ B,
    ours,
    scale=operations / (2 * 1500**3),
    at_least=0.4,
)

# %% [markdown]
# [Surprisals](../manual/glossary.md#surprisal) come from the same chart, with one more product for each word.

# %%
assert np.isclose(rlm.surprisal(grammar, text).sum(), -ours().sum())
compare("surprisal, over log_probability", lambda: rlm.surprisal(grammar, text), ours, at_most=2)

# %% [markdown]
# torch-struct keeps the symbols that yield words apart from those that branch, so it gets two
# copies of each of ours. Its charts are large, so it gets a few of the sentences, and we scale
# the time.


# %%
def by_torch_struct(n=10):
    torch = peers["torch"]
    deep, surface = (torch.tensor(rules).log() for rules in grammar.rule_probabilities())
    words = torch.tensor(text.words.reshape(-1, length)[:n])
    root = torch.full((n, N_parse), -1e9, dtype=torch.float64).index_fill(1, torch.tensor([0]), 0)
    weights = surface.T[words], deep.repeat(1, 2, 2).expand(n, -1, -1, -1), root
    with torch.no_grad():
        return peers["torch_struct"].CKY().logpartition(weights)[0].numpy().ravel()


# %%
if "torch_struct" in peers:
    peers["torch"].set_num_threads(1)
    assert np.allclose(by_torch_struct(), ours()[:10], rtol=1e-9)
    compare(
        "torch-struct, over log_probability",
        by_torch_struct,
        ours,
        scale=len(text) / 10,
        at_least=1,
        turns=few_turns,
    )

# %% [markdown]
# ## Posteriors and best parses
#
# A stored grammar of 20 symbols and 1,000 words, with 200 sentences of 15 words. Three words in
# ten are hidden. `best_parse` takes one sentence a call, so its reference is `log_probability` of
# all 200 at once.

# %%
stored = rlm.Ensemble(N_next, 1000, 0.03, 0.03).draw(rng)
short = rlm.sample(stored, 200, length=15, rng=rng)
score, hidden = partial(rlm.log_probability, stored, short), rng.random(len(short.words)) < 0.3


def tags_and_words():
    heard = rlm.posterior(stored, short, hidden)
    return heard.tags, heard.words


assert np.allclose(rlm.posterior(stored, short).log_probability, score())
compare("tags and masked words, over log_probability", tags_and_words, score, at_most=4)
name, each = "best_parse, over log_probability", short.sentences()
compare(name, lambda: [rlm.best_parse(stored, words) for words in each], score, at_most=4)

# %% [markdown]
# ## Hierarchies
#
# The [Random Hierarchy Model](../manual/glossary.md#random-hierarchy-model) with 32 symbols and 8 rules each, on 64 sentences of 512 words, with
# three words in ten hidden. The whole [posterior](../manual/glossary.md#posterior) is the [tags](../manual/glossary.md#tag), the words and every level. The
# reference is the same grammar without its layers, in the general sparse chart. That gets four of
# the sentences, and we scale the time. This ratio depends on the processor, and can miss its
# target.

# %%
tree = rlm.random_hierarchy(32, 8, hierarchy_depth, rng)
flat = tree.to_sparse()
tokens = rlm.sample_levels(tree, 64, rng)[-1]
tokens[rng.random(tokens.shape) < 0.3] = 99
masked = rlm.from_tokens(tokens, tree.vocabulary, unknown=99)
general = partial(rlm.log_probability, flat, masked.select(slice(4)))


def whole_posterior():
    heard = rlm.posterior(tree, masked)
    levels = [heard.level(depth) for depth in range(hierarchy_depth + 1)]
    return heard.log_probability, heard.tags, heard.words, levels


# %%
assert np.allclose(whole_posterior()[0][:4], general())
name = "the general chart's inside pass, over a hierarchy's whole posterior"
compare(name, general, whole_posterior, scale=16, at_least=60, turns=few_turns)
draws = [partial(draw, tree, 2000, rng=1) for draw in [rlm.sample, rlm.sample_levels]]
compare("sample, over sample_levels", *draws, at_least=5)

# %% [markdown]
# No tuple of that model has two parents. So when every word is heard, a sentence has one tree, and
# scoring it takes one look-up for each node. The reference is drawing as many sentences. Each
# sentence picks one class in 32, and one rule in 8 at every node, which gives its probability.

# %%
clear = rlm.from_tokens(rlm.sample_levels(tree, 2000, rng=1)[-1], tree.vocabulary)
score = partial(rlm.log_probability, tree, clear)
assert np.allclose(score(), -np.log(32) - (tree.length - 1) * np.log(8))
compare("a hierarchy's log_probability, over sample_levels", score, draws[1], at_most=5)

# %% [markdown]
# A word's posterior should cost no more in a deep tree than in a shallow one. The risk is that
# chances near the root grow so small that they need logarithms, which are slow. Only some
# hierarchies have such chances, so we time eight together, each with 16 symbols and 4 rules. One
# word in ten is replaced by a uniform one, and both depths get the same number of words.


# %%
def noisy_posteriors(depth, n_sentences):
    cases = []
    for draw in map(np.random.default_rng, range(8)):
        tree = rlm.random_hierarchy(16, 4, depth, draw)
        said = rlm.sample_levels(tree, n_sentences, draw)[-1]
        heard = np.where(draw.random(said.shape) < 0.1, draw.integers(16, size=said.shape), said)
        cases.append((tree, rlm.from_tokens(heard, tree.vocabulary)))
    return lambda: [rlm.posterior(*case, noise=0.1).log_probability for case in cases]


# %%
low, high = hierarchy_depth - 1, hierarchy_depth + 5
name = f"a word's posterior at depth {high}, over one at depth {low}"
compare(name, noisy_posteriors(high, 4), noisy_posteriors(low, 4 * 2 ** (high - low)), at_most=2)

# %% [markdown]
# `best_parse` and `expected_counts` also follow the known tree, so ten times the length should take
# at most ten times as long. That means that a word of a long sentence costs no more than one of a
# short sentence. We return to 32 symbols and 8 rules, and add four levels, which makes the sentences
# 16 times as long. Every call has a fixed cost too, so the ratio can fall below 1.


# %%
def on_the_known_tree(depth):
    tree = rlm.random_hierarchy(32, 8, depth, rng=1)
    text = rlm.sample(tree, 8, length=tree.length, rng=2)
    words = text.sentences()[0]
    assert rlm.best_parse(tree, words) == text.tree(0)
    assert np.isclose(rlm.expected_counts(tree, text).M.sum(), len(text.rules))
    return partial(rlm.best_parse, tree, words), partial(rlm.expected_counts, tree, text)


# %%
low, high = hierarchy_depth, hierarchy_depth + 4
for deep, shallow in zip(on_the_known_tree(high), on_the_known_tree(low)):
    name = f"a word of {deep.func.__name__} at depth {high}, over one at depth {low}"
    compare(name, deep, shallow, scale=2 ** (low - high), at_most=1)

# %% [markdown]
# ## Learning
#
# Grammar induction often keeps some symbols for branching, and others for words. We time the inside
# pass and the rule counts with 30 and 60 of those, against 90 that do both, on sentences of 20
# words.

# %%
both = rlm.Ensemble(2 * N_fit, 1000, 1, 1).draw(rng)
apart = rlm.Grammar(both.M, both.O, 1.0 * (np.arange(2 * N_fit) >= 2 * N_fit // 3))
long = rlm.sample(both, 16, length=20, rng=rng)
for work in [rlm.log_probability, rlm.expected_counts]:
    name = f"{work.__name__} with symbols that do both, over split ones"
    compare(name, partial(work, both, long), partial(work, apart, long), at_least=8)

# %% [markdown]
# `fit` learns from Eve's mother (Brown 1973), if the folder `RLMLIB_CORPORA` has her. As in [the
# chapter](../beyond/2b_learning_from_a_mother.ipynb), we keep her intelligible [utterances](../manual/glossary.md#utterance) of up to 15 words, and
# hold out a tenth, here at random. Without her, a random grammar speaks.

# %%
if has_mother := bool(corpora) and Path(corpora, "childes/Eve").exists():
    mother = rlm.read_corpus(Path(corpora, "childes/Eve"), speaker="MOT", progress=False)
    kept = mother.lengths <= 15
    kept[mother.breaks[:, 0]] = False
    order = np.random.default_rng(seed).permutation(np.flatnonzero(kept))
    aside, rest = np.split(order, [len(order) // 10])
    heard, test = mother.select(rest[:n_heard]), mother.select(aside)
else:
    speaker = rlm.Ensemble(20, 1000, 0.01, 0.01).draw(seed)
    heard, test = (rlm.sample(speaker, n, max_length=15, rng=n) for n in [n_heard, n_heard // 10])
fit = partial(rlm.learning.fit, heard, held_out=test, restarts=1, rng=seed, progress=False)

# %% [markdown]
# On her speech, we time the fewest rounds that reach a [perplexity](../manual/glossary.md#perplexity) of 1.3 times that of word pairs (a
# [bigram](../manual/glossary.md#n-gram) model, with Kneser–Ney smoothing), against a step of `em` with the same 45 symbols.


# %%
def bigram_perplexity(vocabulary):
    """Each count gives up 0.75 to a simpler law. New words cost what they do in `perplexity`."""

    def pairs(text):
        lines = ([w if w in vocabulary else "<unk>" for w in s] for s in text.sentences())
        return [pair for line in lines for pair in pairwise(["<s>", *line, "</s>"])]

    def smoothed(count, total, kinds, simpler):
        return (max(count - 0.75, 0) + 0.75 * kinds * simpler) / total if total else simpler

    counts, logs = Counter(pairs(heard)), []
    totals = Counter(a for a, _ in counts.elements())
    n_after, n_before = Counter(a for a, _ in counts), Counter(b for _, b in counts)
    for a, b in pairs(test):
        alone = smoothed(n_before[b], len(counts), len(n_before), 1 / (len(vocabulary) + 1))
        logs.append(np.log(smoothed(counts[a, b], totals[a], n_after[a], alone)))
    new = [w for s in test.sentences() for w in s if w not in vocabulary]
    return np.exp((len(new) * np.log(10**7 - len(vocabulary)) - sum(logs)) / len(logs))


# %%
if has_mother:
    for rounds in range(1, 6):
        fitted = fit(N_fit, rounds=rounds)
        ratio = rlm.perplexity(fitted, test) / bigram_perplexity(set(fitted.vocabulary))
        if ratio <= 1.3:
            break
    record(f"perplexity of fit after {rounds} rounds, over the bigram's", [ratio], at_most=1.3)
    again = partial(fit, N_fit, rounds=rounds)
    step = partial(rlm.learning.em, fitted, heard, 0, progress=False)
    compare("that fit, over a step of em", again, lambda: list(step()), at_most=8, turns=few_turns)

# %% [markdown]
# ## Learning a chain
#
# `fit(shape="chain")` learns a [hidden Markov model](../manual/glossary.md#hidden-markov-model) of $N$ states. Each chain hears the
# text above four times. A word costs $N^2$ multiplications, so twice the states should take at most
# four times as long, and not eight.

# %%
fit_chain = partial(fit, shape="chain", rounds=4, min_count=2)
chain = fit_chain(N_chain)
usual, doubled = (seconds(partial(fit_chain, N)) for N in [N_chain, 2 * N_chain])
record("a chain of twice the states, over one", [doubled / usual], at_most=4)

# %% [markdown]
# The reference is the textbook method, Baum–Welch, in plain NumPy. It takes all sentences of one
# length together, in matrix products like ours. But it changes its weights only once in each of its
# 20 passes through the text, and `fit` does so after every batch. That is where the time is saved.
# The reference is not tuned, and changing its weights more often would narrow the gap.


# %%
def forward_backward(tables, block, counts):
    """Add the expected counts of sentences of one length, and return their log-likelihood."""
    (first, moves, says), inner = tables, tables[1][:, :-1]
    forward, scales = says[block], np.empty((*block.shape, 1))
    for k in range(len(block)):
        forward[k] *= forward[k - 1] @ inner if k else first
        scales[k] = forward[k].sum(axis=1, keepdims=True)
        forward[k] /= scales[k]
    ends = forward[-1] @ moves[:, -1:]
    backward = moves[:, -1] / ends
    counts[1][:, -1] += (forward[-1] * backward).sum(axis=0)
    for k in range(len(block) - 1, 0, -1):
        np.add.at(counts[2], block[k], forward[k] * backward)
        onward = says[block[k]] * backward / scales[k]
        counts[1][:, :-1] += inner * (forward[k - 1].T @ onward)
        backward = onward @ inner.T
    np.add.at(counts[2], block[0], forward[0] * backward)
    counts[0] += (forward[0] * backward).sum(axis=0)
    return np.log(scales).sum() + np.log(ends).sum()


# %%
def baum_welch(text, vocabulary, N, passes):
    number, rng = {word: i for i, word in enumerate(vocabulary)}, np.random.default_rng(seed)
    lines = [[number.get(word, number["<unk>"]) for word in line] for line in text.sentences()]
    blocks = [np.transpose([line for line in lines if len(line) == n]) for n in set(text.lengths)]
    shares = np.bincount(np.concatenate(lines), minlength=len(number))[:, None] / len(text.words)
    prior = [np.full(N, 1 / N), np.full((N, N + 1), 1 / N), np.tile(shares, N)]
    counts = [table * rng.lognormal(0, 2, table.shape) for table in prior]
    for _ in range(passes):
        tables = [c / c.sum(axis, keepdims=True) for c, axis in zip(counts, [0, 1, 0])]
        counts = [table.copy() for table in prior]
        likelihood = sum(forward_backward(tables, block, counts) for block in blocks)
    return Chain(*tables).to_grammar(vocabulary), likelihood


# %%
few = heard.select(slice(100))
plain, likelihood = baum_welch(few, chain.vocabulary, 5, passes=1)
assert np.isclose(rlm.log_probability(plain, few).sum(), likelihood)

start = time.perf_counter()
plain, _ = baum_welch(heard, chain.vocabulary, N_chain, passes=20)
ratio = usual / (time.perf_counter() - start)
record(f"fitting {N_chain} states, over plain NumPy", [ratio], at_most=1)
ratio = rlm.perplexity(chain, test) / rlm.perplexity(plain, test)
record("that chain's perplexity, over plain NumPy's", [ratio], at_most=1)

# %% [markdown]
# ## Reading transcripts
#
# The reference is pylangacq's compiled parse of the same [CHAT](../manual/glossary.md#childes) files. It stops before any word
# reaches Python, while we go on to a corpus with its breaks and [dependency links](../manual/glossary.md#dependency-graph). The transcripts
# are the first of `cohort/Manchester.zip` (Lieven, Pine, Rowland & Theakston,
# doi:10.21415/T54G6D), if the folder `RLMLIB_CORPORA` has it. Otherwise we make some up.


# %%
def made_up_turn(speaker):
    words = ["".join(letters) for letters in rng.choice(list("abdeikmo"), (rng.geometric(0.3), 3))]
    heads = [0, *(rng.integers(1, i + 1) for i in range(1, len(words))), 1]
    main = rng.choice(["", "&-um ", "<oh no> [/] "], p=[0.8, 0.1, 0.1]) + " ".join(words)
    mor = " ".join(f"n|{word}" for word in words)
    gra = " ".join(f"{i}|{head}|DEP" for i, head in enumerate(heads, 1))
    return f"*{speaker}:\t{main} .\n%mor:\t{mor} .\n%gra:\t{gra}\n"


def made_up_transcript():
    turns = "".join(map(made_up_turn, ["CHI", "MOT"] * 500))
    return f"@UTF8\n@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n{turns}@End\n"


# %%
if corpora and (manchester := Path(corpora, "cohort/Manchester.zip")).exists():
    with ZipFile(manchester) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".cha"))
        origin, transcripts = "Manchester", [archive.read(name) for name in names[:n_transcripts]]
else:
    origin, transcripts = "made-up", [made_up_transcript() for _ in range(n_transcripts)]

# %% [markdown]
# The two differ on purpose over marks and suffixes, so we check only that they find the same number
# of words, with the babbling that we leave out. For that count pylangacq leaves out `%mor`, since it drops the words of an utterance
# that does not fit this tier. Our reader remembers words and shapes of sentence. We empty those
# caches at each turn, since a user reads a corpus once.


# %%
def read_afresh(file, speaker):
    for module in [rlm.readers.chat, rlm.readers.markup, rlm.readers.words]:
        for function in vars(module).values():
            getattr(function, "cache_clear", lambda: None)()
    return rlm.read_corpus(file, speaker=speaker, progress=False)


# %%
with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
    warnings.simplefilter("ignore")  # pylangacq's warnings would quote the transcripts.
    with ZipFile(file := Path(folder) / "transcripts.zip", "w", ZIP_DEFLATED) as archive:
        for i, transcript in enumerate(transcripts):
            archive.writestr(f"{i}.cha", transcript)
    parse = partial(pylangacq.CHAT.from_zip, str(file), strict=False, parallel=False)
    for speaker in ["CHI", "MOT"]:
        read = partial(read_afresh, file, speaker)
        theirs = parse(mor_tier=None, gra_tier=None).filter(participants=speaker).words()
        whole = rlm.read_corpus(file, speaker=speaker, split_clitics=False, progress=False)
        babble = whole.dropped.get("babbling and other forms marked as no word", 0)
        assert len(whole.words) + babble == sum(word[:1].isalpha() for word in theirs)
        compare(f"read_corpus of {origin} {speaker}, over pylangacq", read, parse, at_most=3)

# %% [markdown]
# ## Next words
#
# The peer is the Earley parser of genlm-grammar, which is written in Python for [sparse grammars](../manual/glossary.md#sparse-grammar).
# Both give the law at each place of one sentence of 16 words. The peer's set-up is left out, and
# ours is not. That set-up finds a fixed point, and on a grammar this dense its default solver stops
# at a cap on iterations, far from the answer. So we give it the peer's other solver. It is slow, and
# gets one turn.


# %%
def earley(grammar):
    package = peers["genlm.grammar"]
    theirs = package.CFG(package.Float, "S0", set(grammar.vocabulary))
    deep, surface = grammar.rule_probabilities()
    for rule, chance in np.ndenumerate(deep):
        theirs.add(chance, *(f"S{a}" for a in rule))
    for (a, B), chance in np.ndenumerate(surface):
        theirs.add(chance, f"S{a}", f"w{B}")
    with patch.object(package.CFG, "agenda", package.CFG.naive_bottom_up):
        return import_module("genlm.grammar.parse.earley").EarleyLM(theirs)


def by_earley():
    model.clear_cache()
    laws = [model.p_next(prefix[:k]) for k in range(len(prefix) + 1)]
    return [[law[word] for word in [*speaker.vocabulary, model.eos]] for law in laws]


# %%
if "genlm.grammar" in peers:
    speaker = rlm.Ensemble(N_next, 100, 0.3, 0.3, p=0.6).draw(rng)
    model, one = earley(speaker), rlm.literal.sample(speaker, 1, 16, rng=rng)
    prefix, next_words = tuple(one.sentences()[0]), partial(rlm.next_word, speaker, one, 17)
    assert np.allclose(by_earley(), next_words()[0], rtol=0, atol=1e-9)
    name = "genlm-grammar, over next_word"
    compare(name, by_earley, times(100, next_words), scale=100, at_least=1000, turns=1)

# %% [markdown]
# ## A treebank's grammar
#
# The trees are those of `treebanks/penn-sample.zip`, NLTK's sample of the Penn [Treebank](../manual/glossary.md#treebank), if the
# folder `RLMLIB_CORPORA` has it. Otherwise we make up as many, which give a grammar of about as
# many rules. `read_trees` merges chains of single children and cuts long rules into pairs, and
# `from_trees` counts the rules. With no unit rule left, both parsers must find the same
# probability.


# %%
def made_up_tree(label, n_words):
    if n_words == 1:
        tag = rng.zipf(1.5) % 45
        return f"(T{tag} w{tag}_{rng.zipf(1.5) % 10**4})"
    cuts = rng.permutation(np.arange(1, n_words))[: rng.geometric(0.75)]
    sizes = np.diff([0, *sorted(cuts), n_words])
    return f"({label} {' '.join(made_up_tree(f'P{rng.zipf(2.5) % 25}', n) for n in sizes)})"


def treebank():
    if not (corpora and (penn := Path(corpora, "treebanks/penn-sample.zip")).exists()):
        sizes = 2 + rng.negative_binomial(4, 0.15, 20 * n_treebank_files)
        return "made-up", "\n".join(f"( {made_up_tree('S', n)} )" for n in sizes)
    with ZipFile(penn) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".mrg"))
        return "Penn", "".join(archive.read(name).decode() for name in names[:n_treebank_files])


def nltk_trees(file):
    trees = [tree[0] for tree in peers["nltk"].Tree.fromstring(f"(file {file.read_text()})")]
    for tree in trees:
        tree.chomsky_normal_form(horzMarkov=2)
        tree.collapse_unary(collapsePOS=True, collapseRoot=True)
    return trees


# %% [markdown]
# NLTK's conversion leaves in the traces and function tags, which `read_trees` must also take out.
# So we check that the two find the same words, once the traces are set aside.

# %%
origin, bracketed = treebank()
read = partial(rlm.read_trees, sisters=2, punctuation=True, lowercase=False)
with tempfile.TemporaryDirectory() as folder:
    once, fourfold = Path(folder, "once.mrg"), Path(folder, "fourfold.mrg")
    once.write_text(bracketed)
    fourfold.write_text(4 * bracketed)
    gold, ours = read(once), partial(read, once)
    sentences = gold.sentences()
    if "nltk" in peers:
        theirs = partial(nltk_trees, once)
        assert sentences == [[w for w, tag in t.pos() if "-NONE-" not in tag] for t in theirs()]
        name = "NLTK's reader and conversion, over read_trees"
        compare(name, theirs, ours, at_least=1, turns=few_turns)
    name = "read_trees for each tree, of four times as many over as many"
    compare(name, partial(read, fourfold), ours, at_most=1.5, scale=1 / 4, turns=few_turns)
induced = rlm.learning.from_trees(gold)
print(origin, induced)

# %% [markdown]
# `best_trees` needs the posterior of every span, and then picks a tree. We time it on 50 sentences
# of up to 20 words, against those spans alone.

# %%
few = gold.select(gold.lengths <= 20).select(slice(50))


def all_spans():
    heard = rlm.posterior(induced, few)
    for i in range(len(few)):
        heard.spans(i)


def best_trees():
    return rlm.posterior(induced, few).best_trees()


compare(
    "best_trees, over the spans that it needs", best_trees, all_spans, at_most=2, turns=few_turns
)

# %% [markdown]
# NLTK takes seconds over a sentence of 12 words, so it gets one turn.

# %%
if "nltk" in peers:
    nltk = peers["nltk"]
    pcfg = rlm.to_nltk(induced)
    words, found = min(sentences, key=lambda words: abs(len(words) - 12)), []
    # Newer versions of NLTK give up after 5 s, unless told not to.
    limits = {"max_time": None} if "max_time" in signature(nltk.ViterbiParser).parameters else {}
    parser = nltk.ViterbiParser(pcfg, **limits)
    slow = seconds(lambda: found.extend(parser.parse(words)))
    chances = {(rule.lhs(), rule.rhs()): rule.prob() for rule in pcfg.productions()}
    best = nltk.Tree.fromstring(repr(rlm.best_parse(induced, words))).productions()
    assert math.isclose(math.prod(chances[r.lhs(), r.rhs()] for r in best), found[0].prob())
    fast = seconds(times(500, lambda: rlm.best_parse(induced, words))) / 500
    record(f"NLTK's Viterbi parser, over best_parse, {origin}", [slow / fast], at_least=1000)

# %% [markdown]
# A fresh process now reads that grammar from a file, and scores every sentence of up to 40 words.
# The memory is that whole process's peak, Python included. Only Linux reports it in this way.

# %%
script = """
import sys, time, rlmlib as rlm
start = time.perf_counter()
grammar = rlm.read_grammar(sys.argv[1], sparse=True)
loaded = time.perf_counter()
text = rlm.Corpus.from_sentences([line.split() for line in sys.stdin])
assert rlm.log_probability(grammar, text).min() > -float("inf")
peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
print(loaded - start, time.perf_counter() - loaded, int(peak) * 1024 / 1e9)
"""

# %%
if sys.platform == "linux":
    short = [" ".join(words) for words in sentences if len(words) <= 40]
    with tempfile.TemporaryDirectory() as folder:
        rlm.write_grammar(induced, file := Path(folder) / "treebank.pcfg")
        command = [sys.executable, "-c", script, file]
        answer = subprocess.check_output(command, input="\n".join(short), text=True)
    loading, scoring, peak = map(float, answer.split())
    print(f"{loading:.1f} s to load, and {scoring:.1f} s to score {len(short):,} sentences")
    record(f"peak memory of loading and scoring, over 1 GB, {origin}", [peak], at_most=1)

# %% [markdown]
# ## Two cores
#
# We [sweep](../manual/glossary.md#sweep) the point above over three [temperatures](../manual/glossary.md#temperature). Two cores of a shared machine are seldom worth
# twice one.


# %%
def measure(eps_s, rng):
    found = point(rlm.Ensemble(N_point, 1000, 0.03, eps_s).draw, rng)
    return dict(zip(["H_s", "C", "C_directed"], found))


sweep = partial(rlm.sweep, measure, {"eps_s": [0.01, 0.1, 1]}, n_grammars, progress=False)
one_core, two_cores = partial(sweep, n_jobs=1), partial(sweep, n_jobs=2)
assert one_core().equals(two_cores())
compare("a sweep on one core, over two", one_core, two_cores, at_least=1.7)

# %% [markdown]
# ## All results

# %%
columns = ["comparison", "ratio", "lower quartile", "upper quartile", "target", "met"]
table = pd.DataFrame(rows, columns=columns)
results.table("benchmarks", table)
results.show(table.set_index("comparison"), "The median ratio over the turns, and its quartiles:")

# %% [markdown]
# ## Time and memory as things grow
#
# One point as above, to ten times the paper's $N$ and far beyond its amount of text. Memory is
# the peak of what the work allocates, beyond the 0.3 GB or so of Python and its libraries. A
# stored grammar of $N = 800$ takes 8 GB, and is skipped on a machine that is too small.


# %%
def work(kind, N, n_sentences):
    ensemble = rlm.Ensemble(N, 1000, 0.03, 0.03)
    grammar = ensemble.draw(1) if kind == "stored" else ensemble.draw_lazy(1)
    text = rlm.sample(grammar, n_sentences, rng=1)
    measures(text)
    return len(text.words)


# %%
def cost(kind, N, n_sentences):
    run = partial(work, kind, N, n_sentences)
    tracemalloc.start()
    try:
        n_words, peak = run(), tracemalloc.get_traced_memory()[1]
    except ValueError as refusal:
        warnings.warn(str(refusal), stacklevel=1)
        return []
    finally:
        tracemalloc.stop()
    row = {"grammar": kind, "N": N, "words": n_words, "MB": peak / 1e6}
    return [row | {"seconds": seconds(run)} for _ in range(min(repeats, 2))]


# %%
costs = []
for kind, N in product(["stored", "lazy"], np.geomspace(10, largest_N, 7).round().astype(int)):
    costs += [row | {"varied": "N"} for row in cost(kind, N, 200)]
for kind, N in [("stored", 80), ("lazy", 80), ("lazy", 10**6)]:
    labels = {"grammar": f"{kind}, N = {N:,}", "varied": "words"}
    for n in np.geomspace(20, n_bulk // 15, 6).astype(int):
        costs += [row | labels for row in cost(kind, N, n)]
results.table("costs", pd.DataFrame(costs))
print("{words:,} words at N = {N:,}: {seconds:.1f} s and {MB:.0f} MB".format(**costs[-1]))

# %%
table = results.load("costs")
cases = product(table.groupby("varied"), ["seconds", "MB"])
for ax, ((x, runs), y) in zip(plot.panels(2, 2), cases):
    plot.curves(runs, x, y, "grammar", ax=ax, yscale="log")
results.figure("costs")

# %% [markdown]
# A stored grammar costs $N^3$ in both time and memory, while a lazy one's memory does not follow
# $N$ (a, b). Long texts cost in proportion to their length (c, d).
