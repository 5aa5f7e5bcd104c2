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
# # Favouring some words
#
# *Section III, Eqs. 30–34 and Fig. 4 of the paper. (Where that section says "Fig. 6" and "Figs.
# 3b, 3c", it means Fig. 4.)*
#
# So far no word has been special in advance. A child, though, hears some words far more than
# others, and [2_learning](2_learning.ipynb) shows that this acts on her grammar like a magnetic
# field. You will learn what such a field does to the transition, how much of that one effective
# temperature explains, and which field gives Zipf's law.

# %%
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import linregress, norm

import rlmlib as rlm
from rlmlib import bias, exact, plot, scaling

# %% tags=["parameters"]
N = 20  # hidden symbols; quick: 5
T = 100  # words
eps_d = 0.03  # deep temperature
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of h: our choice, as is N; quick: [0.0, 1.0]
n_temperatures = 26  # quick: 8
n_grammars = 60  # at each point; quick: 3
n_sentences = 200  # from each grammar; quick: 50
max_length = 1000
seed = 3
out = "out"  # folder for tables and figures
cache = True  # keep finished sweep rows there
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("3_bias", globals())
sweep = partial(
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler
)
plot.use_style()

# %% [markdown]
# ## A field on the surface rules
#
# The field is added to the log-weights that the ensemble draws:
#
# $$ \log O'_{aB} = \log O_{aB} + h_{aB}. \tag{30} $$
#
# So $u = \log (T O'_{aB})$ is normal about $h_{aB}$, with a density proportional to
# $e^{-\tilde\epsilon_s (u - h_{aB})^2}$, or to
# $e^{-\tilde\epsilon_s u^2 + 2 \tilde\epsilon_s h_{aB} u}$. The paper prints the second term
# without its factor 2. We can read the factor off drawn weights, since a linear term
# $c\, \tilde\epsilon_s h u$ moves their mean to $c\, h/2$.

# %%
u = rlm.Ensemble(N, T, eps_d, 1.0, bias=np.full(T, 1.5)).draw(rng=seed).log_O + np.log(T)
mean, width = norm.fit(u.ravel())
results.finding("factor in the linear term", 2 * mean / 1.5, 2 * width / 1.5 / u.size**0.5)

# %% [markdown]
# To keep that term the same at all temperatures, the paper scales the field by
# $1/\tilde\epsilon_s$. For its shape it numbers the words $B = 1, \dots, T$ and takes
#
# $$ h_{aB} = \frac{h}{\tilde\epsilon_s} \frac{1}{B}. \tag{31} $$
#
# A field makes the weights more uneven. The cross term of $(\text{noise} + h_{aB})^2$ averages to
# zero, so the heterogeneity of Eq. 4 becomes
#
# $$ \overline{s_s} = \frac{1}{2\tilde\epsilon_s} + \overline{h^2}, \qquad \overline{h^2} = \frac{1}{NT} \sum_{aB} h_{aB}^2. \tag{32–33} $$
#
# If heterogeneity were all that mattered, the biased grammar would act like an unbiased one at
#
# $$ \frac{1}{2\tilde\epsilon_s^\text{eff}} = \frac{1}{2\tilde\epsilon_s} + \overline{h^2}. \tag{34} $$

# %%
field = bias.zipfian(T, h=1, eps_s=0.1)
biased = rlm.Ensemble(N, T, eps_d, 0.1, bias=field)
rng = np.random.default_rng(seed)
s_s = pd.Series([rlm.theory.heterogeneity(biased.draw(r))[1] for r in rng.spawn(n_grammars)])
ratio = s_s * 2 * bias.effective_temperature(0.1, field)
results.finding("heterogeneity over Eq. 32", ratio.mean(), ratio.sem())

# %% [markdown]
# ## The transition in a field
#
# We also sweep the paper's second, *staggered* field, which takes the three values $1$,
# $1/\sqrt{T}$ and $1/T$ (times $h/\tilde\epsilon_s$) on three equal groups of words.

# %%
fields = {"zipfian": bias.zipfian, "staggered": bias.staggered}


def measure(shape, h, eps_s, rng):
    field = fields[shape](T, h, eps_s)
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, bias=field).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "eps_eff": bias.effective_temperature(eps_s, field),
        "H_s": rlm.surface_entropy(text) / np.log(T),
        "H_s_exact": exact.surface_entropy(grammar, max_length) / np.log(T),
    }


grid = {"shape": list(fields), "h": strengths, "eps_s": np.geomspace(1e-3, 100, n_temperatures)}
table = scaling.average(sweep(measure, grid), ["shape", "h", "eps_s"])
results.table("fig4", table)

# %%
zipfian = table[table["shape"] == "zipfian"]
lost = zipfian.assign(H_s=1 - zipfian.H_s, H_s_exact=1 - zipfian.H_s_exact)
a, b, c = plot.panels(3)
show = partial(plot.curves, y="H_s", by="h", line="H_s_exact", ylabel=r"$H_s / \log T$")
show(zipfian, "eps_s", ax=a)
show(zipfian, "eps_eff", ax=b, xlim=(1e-3, 100))
show(lost, "eps_eff", ax=c, ylabel=r"$1 - H_s / \log T$", yscale="log", xlim=(0.01, 100))
results.figure("fig4")

# %% [markdown]
# **Fig. 4.** Markers are sampled, and lines are exact. The entropy falls at every $h$, and
# earlier in a stronger field (a). The effective temperature moves the curves only a little (b,
# c). Weak fields share the onset of the unbiased curve, as they nearly did before, and strong
# ones stay far from it.
#
# The reason is that the two kinds of unevenness are not alike. Random preferences differ from tag
# to tag, and largely cancel when the tags are mixed. The field is the same for every tag, and
# puts most of its square on a single word. Here is where each curve has lost a tenth of its
# entropy.

# %%
onsets = {}
for x in ["eps_s", "eps_eff"]:
    found = {h: scaling.crossing(rows, x, "H_s_exact", 0.9) for h, rows in zipfian.groupby("h")}
    rows = onsets[x] = pd.DataFrame(found, index=["onset", "error"]).T
    ratio = rows.onset.iloc[-1] / rows.onset.iloc[0]
    error = ratio * np.hypot(*(rows.error / rows.onset).iloc[[0, -1]])
    results.finding(f"onset in {x}, strongest field over none", ratio, error)
pd.concat(onsets, axis=1).rename_axis("h")

# %% [markdown]
# The paper also sees its curves cross at $\tilde\epsilon_s^\text{eff} \approx 1$. Ours do not
# cross there. The sampled ones merge on the hot side, where all of them reach the same floor of
# counting noise.


# %%
def at_one(rows):
    return np.exp(np.interp(0, np.log(rows.eps_eff), np.log(rows.H_s)))


losses = lost.groupby("h").apply(at_one)
results.finding("entropy lost at eps_eff = 1, largest over smallest", losses.max() / losses.min())

# %% [markdown]
# ## The staggered field
#
# The paper chose this field to be about as strong as the Zipfian one, and reports that it has no
# effect on $H_s$. We find neither to be so.

# %%
squares = {shape: np.mean(field(T, 1, 1) ** 2) for shape, field in fields.items()}
results.finding(
    "mean square of the staggered field over the Zipfian", squares["staggered"] / squares["zipfian"]
)

staggered = table[table["shape"] == "staggered"]
ax = show(staggered, "eps_s")
plot.theory([1e-4, 1e3], [np.log(T / 3) / np.log(T)] * 2, ax=ax)
results.figure("staggered_field")

# %%
nearest = grid["eps_s"][abs(np.log(grid["eps_s"] / 0.1)).argmin()]
ends = staggered[staggered.eps_s == nearest].iloc[[0, -1]]
drop, error = -np.diff(ends.H_s)[0], np.hypot(*ends.H_s_error)
results.finding("H_s / log T lost to the strongest staggered field", drop, error)

# %% [markdown]
# A strong staggered field first silences two thirds of the words, which brings the entropy to
# $\log (T/3)$, the dashed line. The usual transition then happens among the rest. So this field
# splits the fall into two steps, which bears on the question of
# [6_discussion](6_discussion.ipynb).
#
# ## A field that gives Zipf's law
#
# Zipf's law makes a word's *frequency* fall as $1/B$. Equation 31 puts $1/B$ in the *logarithm*
# of the weight, which lifts the first few words and leaves the tail flat. The field that does
# give the law is $h_{aB} = -\log B$.

# %%
candidates = {"none": None, "Eq. 31, h = 3": bias.zipfian(T, 3, 1.0), "-log B": bias.power_law(T)}
ranks = np.arange(1, T + 1)


def frequencies(field, rng):
    grammar = rlm.Ensemble(N, T, eps_d, 1.0, bias=candidates[field]).draw(rng)
    frequency = np.sort(exact.word_distribution(grammar, max_length))[::-1]
    tail = linregress(np.log(ranks[T // 10 :]), np.log(frequency[T // 10 :]))
    return {"rank": ranks, "frequency": frequency, "exponent": -tail.slope}


# %%
runs = sweep(frequencies, {"field": list(candidates)})
ax = plot.curves(
    runs.explode(["rank", "frequency"]).infer_objects(), "rank", "frequency", "field", yscale="log"
)
plot.theory(ranks, 1 / ranks / np.sum(1 / ranks), ax=ax)
results.figure("zipf")
for name, exponents in runs.groupby("field").exponent:
    results.finding(
        f"Zipf exponent of the tail with field {name}", exponents.mean(), exponents.sem()
    )

# %% [markdown]
# ## What agrees with the paper
#
# The transition survives a bias, and a stronger bias brings it on earlier. Equation 32 is exact,
# but the effective temperature of Eq. 34 collapses only weak biases. The field of Eq. 31 does not
# produce Zipf's law, and the staggered field is far from idle. Our copy of the paper has lost its
# values of $h$, so we cannot exclude that they were all weak.
#
# ## Things to try
#
# - Set `strengths = [0, 0.01, 0.03, 0.1]`. Does Fig. 4b now collapse?
# - Add `"power law": lambda T, h, eps_s: bias.power_law(T, h)` to `fields`. Is there still a
#   transition when the words start out Zipfian?
# - Give each tag its own order of favourites, with a `bias` of shape `(N, T)`. Does Eq. 34 do
#   better?
