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
#     effort: 30
#     part: paper
# ---

# %% [markdown]
# # Does the transition survive when some words are favoured?
#
# *Section III, Eqs. 30–34 and Fig. 4 of the paper. (Where that section says "Fig. 6" and "Figs.
# 3b, 3c", it means Fig. 4.)*
#
# **Yes. It survives at every strength of [bias](manual/glossary.md#bias) that we tried, and a bias makes it come earlier.**
# This matters because a child hears some words far more often than others, which the plain model
# leaves out. A strong bias does much of the work itself, by handing the text to one word.
#
# The paper also says that a stronger bias makes the fall *weaker* once it is under way. With its
# formula as printed we find the opposite. With the sign of that formula reversed we find the
# pattern that it describes, so the disagreement may be no more than a sign.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import bias, exact, plot, scaling

# %% tags=["parameters"]
N = 20  # hidden symbols; quick: 5
T = 100  # words
eps_d = 0.03  # deep temperature
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of h: our choice, as is N; quick: [0.0, 1.0]
reversed_strengths = [-1.0, -3.0, -10.0]  # values of h with the other sign; quick: [-3.0]
n_temperatures = 26  # quick: 8
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 50
max_length = 1000  # longer sentences are drawn again
seed = 3
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("3_bias", globals())
plot.use_style()
plot.LABELS["h"] = "bias $h$"


# %%
def three_views(table, legend_title):
    """Draw the three panels of Fig. 4, with a curve for each strength of bias."""
    a, b, c = plot.panels(3, figsize=(11.5, 3.4))
    lost = table.assign(H_s=1 - table.H_s, H_s_exact=1 - table.H_s_exact)
    plot.curves(table, "eps_s", "H_s", "h", line="H_s_exact", ax=a)
    plot.curves(table, "eps_eff", "H_s", "h", line="H_s_exact", ax=b, legend=False)
    plot.curves(lost, "eps_eff", "H_s", "h", line="H_s_exact", ax=c, legend=False)
    a.legend(title=legend_title)
    a.set(ylabel=r"word entropy $H_s / \log T$")
    b.set(ylabel=r"word entropy $H_s / \log T$", xlim=(1e-3, 100))
    c.set(ylabel=r"entropy lost, $1 - H_s / \log T$", xlim=(0.01, 100), yscale="log")


# %% [markdown]
# ## A bias on the words
#
# A random grammar has [$N$](manual/glossary.md#number-of-symbols) [hidden symbols](manual/glossary.md#hidden-symbol) and [$T$](manual/glossary.md#number-of-words) words, and symbol $a$ picks word $B$ with the
# weight [$O_{aB}$](manual/glossary.md#surface-weights). The logarithms of these weights are normal random numbers of variance
# $1/(2\tilde\epsilon_s)$. As the *[surface temperature](manual/glossary.md#eps_s)* $\tilde\epsilon_s$ falls, each symbol comes
# to favour a few words, and the *[word entropy](manual/glossary.md#word-entropy)* $H_s$, the uncertainty of a single word, falls from
# its maximum of $\log T$. That fall is the [transition](manual/glossary.md#transition). The rules of [syntax](manual/glossary.md#syntax) have a *[deep
# temperature](manual/glossary.md#eps_d)* of their own, which we keep low.
#
# A bias, which the paper also calls a *field*, is a fixed number that is added to each [log-weight](manual/glossary.md#log-weight):
#
# $$ \log O'_{aB} = \log O_{aB} + h_{aB}. \tag{30} $$
#
# The paper numbers the words $B = 1, \dots, T$, and gives every symbol the same bias, of strength
# [$h$](manual/glossary.md#h):
#
# $$ h_{aB} = \frac{h}{\tilde\epsilon_s} \frac{1}{B}. \tag{31} $$
#
# A positive $h$ therefore boosts the first few words. The paper calls this shape *[Zipfian](manual/glossary.md#zipf-law)*, after
# Zipf's law of word frequencies. It also makes the weights more uneven. The mean square of the
# log-weights, [$s_s$](manual/glossary.md#s_d-and-s_s), gains the mean square of the bias (a bar is an average):
#
# $$ \overline{s_s} = \frac{1}{2\tilde\epsilon_s} + \overline{h_{aB}^2}. \tag{32–33} $$
#
# If unevenness were all that mattered, a biased grammar would act like an unbiased one at a lower
# *[effective temperature](manual/glossary.md#effective-temperature)*:
#
# $$ \frac{1}{2\tilde\epsilon_s^\text{eff}} = \frac{1}{2\tilde\epsilon_s} + \overline{h_{aB}^2}. \tag{34} $$
#
# ## The transition with a bias
#
# We [sweep](manual/glossary.md#sweep) the [temperature](manual/glossary.md#temperature) at several strengths. The sweep includes a second shape of bias, to which
# we come below.

# %%
fields = {"zipfian": bias.zipfian, "staggered": bias.staggered}


def measure(shape, h, eps_s, rng, N=N):
    field = fields[shape](T, h, eps_s)
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, bias=field).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "eps_eff": bias.effective_temperature(eps_s, field),
        "H_s": rlm.surface_entropy(text) / np.log(T),
        "H_s_exact": exact.surface_entropy(grammar, max_length=max_length) / np.log(T),
    }


# %%
grid = {"shape": list(fields), "h": strengths, "eps_s": np.geomspace(1e-3, 100, n_temperatures)}
runs = results.sweep(measure, grid)
curves = scaling.average(runs, ["shape", "h", "eps_s"]).assign(T=T)
results.table("fig4", curves)

# %%
table = results.load("fig4")

three_views(table[table["shape"] == "zipfian"], "bias $h$")
results.figure("fig4")

# %% [markdown]
# **Fig. 4. The [entropy](manual/glossary.md#entropy) falls at every strength of bias, and earlier when the bias is stronger
# (a).** Read each panel from right to left. Against the effective temperature (b), weak biases
# share the [onset](manual/glossary.md#onset) of the unbiased curve, but strong ones fall sooner and further. Panel (c)
# magnifies the onset. Markers are counted in 200 sentences, and lines are averages of each
# grammar's [exact value](manual/glossary.md#counted-and-exact-values). In (c) the markers level off above their lines, because a small sample
# always seems to have lost a little entropy.
#
# Why does the effective temperature fail for a strong bias? Random preferences differ from symbol to
# symbol, and largely cancel in a text. The bias is the same for every symbol, so it does not cancel:
# the first word soon does nearly all the talking.
#
# ## The other sign
#
# The paper describes its Fig. 4 differently. It says that the fall is "weaker at larger biases", and
# that the curves in (c) cross. Ours are stronger and never cross. So we try a negative $h$, which
# *suppresses* the first few words. The effective temperature does not notice the sign.

# %%
negative = grid | {"shape": ["zipfian"], "h": reversed_strengths}
other_runs = results.sweep(measure, negative, n_grammars=-(-n_grammars // 3))
other_sign = scaling.average(other_runs, ["shape", "h", "eps_s"]).assign(T=T)
both_signs = pd.concat([curves[curves["shape"] == "zipfian"], other_sign])
results.table("fig4_reversed", both_signs[both_signs.h <= 0])

# %%
table = results.load("fig4_reversed")

three_views(table.assign(h=table.h.abs()), "bias $-h$")
results.figure("fig4_reversed")

# %% [markdown]
# **With the sign reversed, the curves behave as the paper says.** The panels are those of Fig. 4.
# The onset still comes earlier with a stronger bias (a). But against the effective temperature the
# later fall is now weaker (b), and the curves cross (c). A negative bias can only silence words,
# one after another, and that costs little entropy. The table puts numbers on the contrast.


# %%
def entropy_lost(h):
    curve = both_signs[both_signs.h == h].sort_values("eps_eff")
    at = [
        np.interp(np.log(0.1), np.log(curve.eps_eff), curve[y])
        for y in ["H_s_exact", "H_s_exact_error"]
    ]
    return 1 - at[0], at[1]


caption = "The share of the word entropy that is lost at an effective temperature of 0.1:"
results.vary(
    "share of H_s lost at eps_eff = 0.1",
    entropy_lost,
    h=sorted(strengths + reversed_strengths),
    say=caption,
)

# %% [markdown]
# ## A bias in three steps
#
# The paper also tries a *staggered* bias, which is $h/\tilde\epsilon_s$ times 1, $1/\sqrt{T}$ and
# $1/T$ on three equal groups of words. It reports no effect on the entropy.

# %%
table = results.load("fig4")

ax = plot.curves(table[table["shape"] == "staggered"], "eps_s", "H_s_exact", "h")
plot.theory([1e-4, 1e3], [1 - np.log(3) / np.log(table["T"].max())] * 2, ax=ax)
ax.set_ylabel(r"word entropy $H_s / \log T$")
results.figure("staggered_field")

# %% [markdown]
# **A staggered bias does have an effect: it brings the fall forward, and a strong one splits it in
# two.** At $h = 3$ it first silences two thirds of the words, which brings the entropy down to
# $\log(T/3)$, the dashed line. The usual transition then happens among the remaining third.
#
# ## Limits
#
# - **We do not know the paper's values of $h$ or $N$,** because our copy lacks its figure images. A
#   much weaker staggered bias ($h = 0.01$) has almost no effect, which would agree with the paper.
# - **The reversed sign does not prove what the authors ran.** We tried it after seeing the
#   disagreement. It also removes [a disagreement about networks of
#   words](4_human_data.ipynb#With-a-bias). But the curves cross at an effective temperature of 0.1
#   to 0.8, according to $N$ and $h$, where the paper has 1, and the staggered bias has an effect
#   with either sign.
# - **Eq. 31 grows as the grammar cools,** so at a strong $h$ much of the fall is the bias's own
#   doing.
# - **Eq. 31 does not give Zipf's law,** in which a word's frequency falls as $1/B$. The paper claims
#   only "a Zipfian form". The law itself needs $h_{aB} = -\log B$, which is `bias.power_law`.
#
# [The audit](audits/8d_audit_bias.ipynb) has those other staggered biases. It also repeats all this at 10
# and 40 hidden symbols, with the same outcome, and confirms Eq. 32.
#
# ## Things to try
#
# - Set `strengths = [0, 0.01, 0.03, 0.1]`. Does Fig. 4b now [collapse](manual/glossary.md#collapse) onto one curve?
# - Add `"power law": lambda T, h, eps_s: bias.power_law(T, h)` to `fields`, run the sweep again,
#   and change `"zipfian"` to `"power law"` in the cell of Fig. 4. Is there still a transition
#   when the words start out Zipfian?
# - Give each symbol its own order of favourites: in `measure`, add the line
#   `field = rng.permuted(np.tile(field, (N, 1)), axis=1)`. Does Eq. 34 do better?
