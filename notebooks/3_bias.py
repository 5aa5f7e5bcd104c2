# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3 (ipykernel)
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
from scipy.stats import linregress

import rlmlib as rlm
from rlmlib import bias, exact, plot, scaling

# %% tags=["parameters"]
N = 20  # hidden symbols; quick: 5
T = 100  # words
eps_d = 0.03  # deep temperature
strengths = [0.0, 0.1, 0.3, 1.0, 3.0]  # values of h: our choice, as is N; quick: [0.0, 1.0]
other_sizes = [10, 40]  # values of N that check the verdicts, on fewer grammars; quick: [3]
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
    rlm.sweep, n_grammars=n_grammars, seed=seed, cache=results.cache, scheduler=scheduler, digits=12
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
c = pd.Series(2 * u.ravel() / 1.5)  # Each weight is an independent estimate.
results.finding("factor in the linear term", c.mean(), c.sem())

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


def measure(shape, h, eps_s, rng, N=N):
    field = fields[shape](T, h, eps_s)
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, bias=field).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "eps_eff": bias.effective_temperature(eps_s, field),
        "H_s": rlm.surface_entropy(text) / np.log(T),
        "H_s_exact": exact.surface_entropy(grammar, max_length) / np.log(T),
    }


# %%
grid = {"shape": list(fields), "h": strengths, "eps_s": np.geomspace(1e-3, 100, n_temperatures)}
runs = sweep(measure, grid)
table = scaling.average(runs, ["shape", "h", "eps_s"])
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
# earlier in a stronger field (a). Against the effective temperature (b, c), weak fields share the
# onset of the unbiased curve, as they nearly did before, and strong ones stay far from it.
#
# The reason is that the two kinds of unevenness are not alike. Random preferences differ from tag
# to tag, and largely cancel when the tags are mixed. The field is the same for every tag, and
# puts most of its square on a single word.
#
# Our copy of the paper has lost its values of $h$ and $N$, so we test each claim at every $h$, and
# at other $N$ too. A curve here is the share of the sampled entropy that is lost, and `value`
# reads it off between the points of the grid.

# %%
others = sweep(measure, grid | {"N": other_sizes}, n_grammars=int(np.ceil(n_grammars / 5)))
every = pd.concat([runs.assign(N=N), others]).assign(lost=lambda rows: 1 - rows.H_s)
curves = dict(
    list(scaling.average(every, ["shape", "N", "h", "eps_s"]).groupby(["shape", "N", "h"]))
)
choices = {"N": sorted({N, *other_sizes}), "h": [h for h in strengths if h != min(strengths)]}


# %%
def value(curve, x, at):
    return [np.interp(np.log(at), np.log(curve[x]), curve[y]) for y in ["lost", "lost_error"]]


def over_no_field(read, N, h):
    """What `read` finds on a biased curve, over what it finds on the unbiased one."""
    (a, da), (b, db) = (read(curves["zipfian", N, strength]) for strength in [h, min(strengths)])
    return a / b, a / b * np.hypot(da / a, db / b)  # Relative errors add in squares.


# %% [markdown]
# ### Survival and shift


# %%
def coldest(N, h):
    return value(curves["zipfian", N, h], "eps_s", grid["eps_s"].min())


def onset(x, percent, N, h):
    return over_no_field(lambda curve: scaling.crossing(curve, x, "lost", percent / 100), N, h)


results.vary("share of H_s lost when coldest, in a field", coldest, **choices)
name = "onset in eps_s, over that with no field"
results.vary(name, partial(onset, "eps_s"), percent=[10, 20], **choices)

# %% [markdown]
# It survives every field, though the field itself grows on cooling, so that at strong $h$ much of
# the fall is the field's own. A field of $h = 0.1$ is too weak to move the first tenth of the fall.
# Stronger ones bring it forward, and the more so at larger $N$.
#
# ### The collapse by the effective temperature
#
# The paper makes three statements about Figs. 4b and 4c: the onsets coincide, the curves meet at
# $\tilde\epsilon_s^\text{eff} \approx 1$, and further down the "development is weaker at larger
# biases", which we take to mean that less entropy is lost.


# %%
def loss(eps_eff, N, h):
    return over_no_field(lambda curve: value(curve, "eps_eff", eps_eff), N, h)


name = "onset in eps_eff, over that with no field"
results.vary(name, partial(onset, "eps_eff"), percent=[3, 10], **choices)
results.vary("H_s lost at eps_eff = 1, over that with no field", partial(loss, 1), **choices)
name = "H_s lost below the onset, over that with no field"
results.vary(name, loss, eps_eff=[0.1, 0.01], **choices)

# %% [markdown]
# The first two statements hold for weak fields and fail for strong ones. The third we do not find:
# where a field makes any difference, it makes the fall *stronger*. The paper's fields seem to count
# for more in $\tilde\epsilon_s^\text{eff}$, or for less in $H_s$, than ours do. Without its values
# of $h$ we cannot say why.
#
# ## The staggered field
#
# The paper chose this field to have "a similar overall amplitude", and reports that it has no
# effect on $H_s$. Both depend on how we look.

# %%
amplitudes = {"largest": np.max, "root mean square": np.linalg.norm, "mean": np.mean}
ratios = {
    name: size(bias.staggered(T, 1, 1)) / size(bias.zipfian(T, 1, 1))
    for name, size in amplitudes.items()
}
results.finding("the staggered field over the Zipfian", pd.Series(ratios).rename_axis("amplitude"))

# %%
ax = show(table[table["shape"] == "staggered"], "eps_s")
plot.theory([1e-4, 1e3], [np.log(T / 3) / np.log(T)] * 2, ax=ax)
results.figure("staggered_field")


# %% [markdown]
# The entropy in a staggered field, at each strength.
#
# "No effect" is a claim about the whole curve, so we look for the temperature where the effect is
# largest. Exact entropies keep noise from deciding that, and we add two weaker fields.

# %%
faint = sweep(measure, grid | {"shape": ["staggered"], "h": [0.01, 0.03]})
staggered = pd.concat([faint, runs[runs["shape"] == "staggered"]])


def effect(h):
    def largest(rows):
        H = rows.pivot_table("H_s_exact", "eps_s", "h")
        return (H[min(strengths)] - H[h]).rolling(3, min_periods=1).mean().max()

    return scaling.jackknife(staggered, largest)


results.vary("share of H_s lost to the staggered field", effect, h=sorted({*staggered.h})[1:])

# %% [markdown]
# Eq. 31 makes any field grow on cooling. So a weak one does nothing at the onset, as the paper
# says, and shows further down. The weaker it is, the further down and the less.
# A strong one first silences two thirds of the words, which brings the entropy to $\log (T/3)$,
# the dashed line. The usual transition then happens among the rest. So a strong field splits the
# fall into two steps, which bears on the question of [6_discussion](6_discussion.ipynb).
#
# ## A field that gives Zipf's law
#
# Zipf's law makes a word's *frequency* fall as $1/B$. Equation 31 puts $1/B$ in the *logarithm*
# of the weight, which lifts the first few words and leaves the tail flat. The paper offers it only
# as a choice of "a Zipfian form". If you want the law itself, take $h_{aB} = -\log B$.

# %%
candidates = {"none": None, "Eq. 31, h = 3": bias.zipfian(T, 3, 1.0), "-log B": bias.power_law(T)}
ranks = np.arange(1, T + 1)


def frequencies(field, rng):
    grammar = rlm.Ensemble(N, T, eps_d, 1.0, bias=candidates[field]).draw(rng)
    frequency = np.sort(exact.word_distribution(grammar, max_length))[::-1]
    tail = linregress(np.log(ranks[T // 10 :]), np.log(frequency[T // 10 :]))
    return pd.DataFrame({"rank": ranks, "frequency": frequency, "exponent": -tail.slope})


# %%
ranked = sweep(frequencies, {"field": list(candidates)})
ax = plot.curves(ranked, "rank", "frequency", "field", yscale="log")
plot.theory(ranks, 1 / ranks / np.sum(1 / ranks), ax=ax)
results.figure("zipf")
for name, exponents in ranked.query("rank == 1").groupby("field").exponent:
    results.finding(
        f"Zipf exponent of the tail with field {name}", exponents.mean(), exponents.sem()
    )

# %% [markdown]
# ## What agrees with the paper
#
# The transition survives a bias, a strong enough bias brings it on earlier, and Eq. 32 is exact.
# The collapse by Eq. 34 holds at our weakest field and fails at our strongest, and we do not know
# where the paper's fields lie. The staggered field is idle only if it is weaker still. The weaker
# development that the paper sees at larger biases we find at none.
#
# ## Things to try
#
# - Set `strengths = [0, 0.01, 0.03, 0.1]`. Does Fig. 4b now collapse?
# - Add `"power law": lambda T, h, eps_s: bias.power_law(T, h)` to `fields`, run the sweep again,
#   and draw `show(table[table["shape"] == "power law"], "eps_s")`. Is there still a transition
#   when the words start out Zipfian?
# - Give each tag its own order of favourites: in `measure`, add the line
#   `field = rng.permuted(np.tile(field, (N, 1)), axis=1)`. Does Eq. 34 do better?
