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
#     effort: 38
#     part: paper
# ---

# %% [markdown]
# # Do the model's networks of words look like a child's?
#
# *Section IV and Figs. 5–8 of the paper, whose numbers we keep.*
#
# **They become clustered, as a child's do, but that does not need any word order.**
# Corominas-Murtra, Valverde and Solé (Advances in Complex Systems 12, 371, which we quote through
# the paper) joined the words of one child's [utterances](manual/glossary.md#utterance) into a network, and saw its *[clustering](manual/glossary.md#clustering)*
# jump at about 24 months. The paper's model is a grammar with random rules, and to *cool* it is to
# make its choices more uneven. The paper finds a similar rise on cooling, and so do we. But the
# rise is just as large when we shuffle the model's words. It shows that some words have become
# common, and not that words have an order.

# %%
import networkx as nx
import numpy as np

import rlmlib as rlm
from rlmlib import bias, plot, scaling, tails

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words, for Figs. 7 and 8
T_bias = 100  # words, for Fig. 6
N_bias = 20  # hidden symbols, for Fig. 6; quick: 4
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of the bias h; quick: [0.0, 1.0]
eps_d = 0.03  # deep temperature, which stays fixed
n_temperatures = 21  # quick: 6
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar
max_length = 1000  # longer sentences are drawn again
seed = 4
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("4_human_data", globals())
plot.use_style()
plot.LABELS["h"] = "bias $h$"

# %% [markdown]
# ## From sentences to networks
#
# The study of the child used a *[dependency graph](manual/glossary.md#dependency-graph)*, in which each word points to the word that it
# modifies or completes. The model's words mean nothing, so the paper uses a *[sentence graph](manual/glossary.md#sentence-graph)*
# instead, in which each word points to the next. Here are both for a few utterances. The first is
# quoted in the paper, a language model made up the others, and the [parses](manual/glossary.md#parse) are model-labelled too.

# %%
utterances = rlm.read_corpus(rlm.data_path("examples/utterances.conllu"))
labels = "S", "N", "VP", "V", "AdvP", "Adv", "Adv"
tree = rlm.Tree(labels, (True, False) * 3 + (False,), tuple(utterances.sentences()[0]))
dependency = rlm.to_networkx(utterances, directed=True, links="dependency")
adjacent = rlm.to_networkx(utterances, directed=True)

# %% tags=["illustration"]
a, b, c = plot.panels(3)
places = nx.kamada_kawai_layout(nx.compose(dependency, adjacent).to_undirected())
plot.tree(tree, ax=a).set_title("the tree of one utterance")
plot.graph(dependency, positions=places, ax=b).set_title("dependency graph")
plot.graph(adjacent, positions=places, ax=c).set_title("sentence graph")
results.figure("fig5")

# %% [markdown]
# **Fig. 5. The two kinds of graph share most of their links,** though not always the direction.
# Panel (a) is the syntax tree of one of the six utterances behind them.
#
# The **clustering** of a word is the share of pairs of its neighbours that are linked to each other,
# closing a triangle. The clustering $C$ of a graph is the mean over its words. We can keep the
# direction of the links (*directed*) or ignore it (*undirected*).
#
# ## Clustering across the transition
#
# A random grammar has [$N$](manual/glossary.md#number-of-symbols) [hidden symbols](manual/glossary.md#hidden-symbol) (categories) and [$T$](manual/glossary.md#number-of-words) words. Its *[surface temperature](manual/glossary.md#eps_s)*
# $\tilde\epsilon_s$ sets how evenly each symbol uses the words: when it is low, each has a few
# favourites. The change between the two is the *[transition](manual/glossary.md#transition)*. The *[deep temperature](manual/glossary.md#eps_d)*
# $\tilde\epsilon_d$ does the same for the rules of [syntax](manual/glossary.md#syntax), and we keep it low. Beside each text we
# measure a *[control](manual/glossary.md#control)*: the same words, dealt at random into sentences of the same lengths. It has
# the text's word frequencies and none of its grammar.


# %%
def speak(N, T, eps_d, eps_s, rng, h=0, n_sentences=n_sentences):
    ensemble = rlm.Ensemble(N, T, eps_d, eps_s, bias=bias.zipfian(T, h, eps_s) if h else None)
    # A lazy grammar follows the same law, and is faster because it draws only the rules it uses.
    grammar = ensemble.draw_lazy(rng) if N > 20 and not h else ensemble.draw(rng)
    return rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)


# %%
def measure(N, T, eps_d, eps_s, rng, h=0, n_sentences=n_sentences):
    text = speak(N, T, eps_d, eps_s, rng, h, n_sentences)
    control = rlm.shuffle(text, rng=rng)
    return {
        "directed": rlm.clustering(text, directed=True),
        "directed_shuffled": rlm.clustering(control, directed=True),
        "undirected": rlm.clustering(text),
        "undirected_shuffled": rlm.clustering(control),
    }


# %%
temperatures = np.geomspace(1e-3, 10, n_temperatures)
runs = results.sweep(measure, {"N": sizes, "T": [T], "eps_d": [eps_d], "eps_s": temperatures})
unbiased = scaling.average(runs, ["N", "T", "eps_d", "eps_s"])
results.table("fig7", unbiased)

# %%
table = results.load("fig7")
for ax, kind in zip(plot.panels(2, figsize=(9, 3.5)), ["directed", "undirected"]):
    plot.curves(table, "eps_s", kind, by="N", control=f"{kind}_shuffled", ax=ax)
    ax.set(ylabel=f"clustering $C$, {kind}")
results.figure("fig7")

# %% [markdown]
# **Fig. 7. Clustering rises on cooling, and it rises just as far for [shuffled](manual/glossary.md#shuffled-words) words.** Read each
# panel from right to left. Filled markers are the text, and open markers on dotted lines are its
# shuffled control. The rise begins near $\tilde\epsilon_s = 0.1$ in both kinds of graph, as the
# paper says.
#
# When a few words become common, nearly every word meets them and they meet each other. That closes
# triangles, whatever the order of the words.


# %%
def removed(rows):
    means = rows.groupby(["N", "eps_s"])[["undirected", "undirected_shuffled"]].mean().groupby("N")
    rise = means.max() - means.min()
    return 1 - rise.undirected_shuffled / rise.undirected


caption = "The share of the rise that shuffling removes. Below zero, shuffled words rise further."
results.finding(
    "share of the rise that shuffling removes", *scaling.jackknife(runs, removed), say=caption
)

# %% [markdown]
# ## With a bias
#
# The paper repeats this with 100 words and [a bias](3_bias.ipynb) of strength [$h$](manual/glossary.md#h), which favours the
# first few words under every symbol. It plots against an *[effective temperature](manual/glossary.md#effective-temperature)*, which counts the
# unevenness due to the [bias](manual/glossary.md#bias) along with the random unevenness.


# %%
def with_bias(strengths, **options):
    grid = {
        "N": [N_bias],
        "T": [T_bias],
        "eps_d": [eps_d],
        "h": strengths,
        "eps_s": 10 * temperatures,
    }
    rows = results.sweep(measure, grid, **options)
    fields = [bias.zipfian(T_bias, h, eps) for h, eps in zip(rows.h, rows.eps_s)]
    rows["eps_eff"] = list(map(bias.effective_temperature, rows.eps_s, fields))
    return scaling.average(rows, ["N", "T", "eps_d", "h", "eps_s"])


# %%
biased = with_bias(strengths)
results.table("fig6", biased)

# %%
table = results.load("fig6")
for ax, kind in zip(plot.panels(2, figsize=(9, 3.5)), ["directed", "undirected"]):
    plot.curves(table, "eps_eff", kind, by="h", control=f"{kind}_shuffled", ax=ax)
    ax.set(ylabel=f"clustering $C$, {kind}", xlim=(1e-3, 100))
results.figure("fig6")

# %% [markdown]
# **Fig. 6. With a bias, clustering rises again, and so does its shuffled control (open markers).**
# The rise is half done at an effective temperature of about 0.06 for a weak bias, and 0.3 for the
# strongest. A strong bias then brings it down to zero, as one word takes over and no triangle is
# left. The paper describes no such fall. We suspect a slip in the sign of its bias. If that is
# reversed, so that the first few words are suppressed, [the fall goes
# away](audits/8e_audit_graphs.ipynb#With-a-bias).
#
# In (b) clustering starts at nearly 0.5, although the [hot](manual/glossary.md#hot-and-cold) text is pure noise. With only 100 words,
# 200 sentences link half of all pairs by chance. So the amount of talk matters, as well as its
# kind.
#
# ## How many neighbours does a word have?
#
# A word's *[degree](manual/glossary.md#degree)* [$d$](manual/glossary.md#d) is its number of neighbours in the graph. In real speech a few words have
# very many, and the share of words with degree $d$ is often described by a [power law](manual/glossary.md#power-law),
# $d^{-\gamma}$. Such a network is called *scale-free*. The paper draws such laws through the
# model's degrees, with the exponents $\gamma$ = 1.3, 2 and 3 at three [temperatures](manual/glossary.md#temperature). It adds that a
# hump develops below the coldest of them, so we go on to a fourth.


# %%
def degrees(N, eps_s, rng):
    text = speak(N, T, eps_d, eps_s, rng)
    return {direction: rlm.degrees(text, direction) for direction in ["undirected", "in", "out"]}


drawn = {10**-2.2: 1.3, 10**-1.6: 2, 10**-0.99: 3}  # The paper's exponent at each temperature.
graphs = results.sweep(degrees, {"N": sizes, "eps_s": [1e-3, *drawn]})
binned = graphs.groupby(["eps_s", "N"]).undirected.apply(lambda d: tails.histogram(d.tolist()))
histograms = binned.reset_index(["eps_s", "N"])
results.table("fig8", histograms.assign(paper_gamma=histograms.eps_s.map(drawn)))

# %%
table = results.load("fig8")
by_temperature = table.sort_values(["paper_gamma", "N"]).groupby("eps_s", sort=False)
d = np.array([4, 100])
for ax, (eps, rows) in zip(plot.panels(2, 2, sharey=True, figsize=(8.5, 6)), by_temperature):
    plot.curves(rows, "degree", "P", by="N", ax=ax, yscale="log")
    ax.set(xlabel="degree $d$", ylabel="share of words", ylim=(1e-6, 1))
    ax.set_title(f"surface temperature {eps:.2g}")
    plot.theory(d, 0.01 * (d / 15) ** -rows.paper_gamma.iloc[0], ax=ax)
results.figure("fig8")

# %% [markdown]
# **Fig. 8. Cooling flattens the distribution of degrees, and shortens its tail.** The temperature
# rises from (a) to (c), as in the paper, and (d) is our extra, coldest case, with the hump. A power
# law is a straight line on these axes. The dashed lines have the paper's slopes, and each runs
# along a part of the data, but the data are curved. The zigzag on the left comes from rare words,
# which gain two neighbours at each use.
#
# Because the curves bend, [a fitted exponent](audits/8e_audit_graphs.ipynb#The-exponent) depends on which
# degrees are used. It falls on cooling under nearly every way of fitting, as the paper says. Its
# value is often near 1.3 in (a), but mostly below 2 in (b) and below 3 in (c). One choice does come
# close to all three of the paper's values: counting only the links into a word, or out of it, and
# fitting degrees 5 to 100.
#
# ## Limits
#
# - **The paper leaves the details of the graph open.** We count a link once however often it occurs,
#   allow no link from a word to itself or between sentences, and give a word with one neighbour a
#   clustering of zero. For directed graphs we use the definition of the networkx library.
# - **We do not know the paper's strengths of bias,** and tried the reversed sign after seeing Fig. 6.
# - **"Scale-free" is a stronger word than the degrees support.** Over all degrees from 5 up, a
#   [lognormal](manual/glossary.md#lognormal) law, which is a parabola on these axes, [fits
#   better](audits/8e_audit_graphs.ipynb#Against-a-lognormal) than a power law.
# - **Shuffling tests the measure and not the child.** His syntax may well change at 24 months, but
#   clustering would not show it. [Another chapter](beyond/4a_children.ipynb) looks at his transcripts.
#
# [The audit](audits/8e_audit_graphs.ipynb) has every fit, with criteria that we chose after seeing the
# curves. It also confirms what the paper says about cooling the syntax alone, or both together.
#
# ## Things to try
#
# - Shuffle with `within_sentences=True`. Does this milder control change anything?
# - Set `eps_d = 0.001`. How far can syntax pull the text away from its control?
# - Set `n_sentences = 2000`. Which features of Figs. 7 and 8 stay where they were?
