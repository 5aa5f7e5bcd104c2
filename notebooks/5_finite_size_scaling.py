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
#     effort: 40
#     part: paper
# ---

# %% [markdown]
# # How does the transition move as the grammar grows?
#
# *Section V, Eq. 35 and Fig. 9 of the paper.*
#
# **It moves slowly, as the paper says: about as the first or second power of $\log N$, where [$N$](manual/glossary.md#number-of-symbols) is
# the number of [hidden symbols](manual/glossary.md#hidden-symbol).** This is disputed. Nakaishi and Hukushima (Phys. Rev. Research 4,
# 023156, which we quote through the paper) found a feature that moves to lower [temperatures](manual/glossary.md#temperature) as fast
# as $N^{-1.61}$, and concluded that a large grammar has no [transition](manual/glossary.md#transition) at any finite temperature.
# They looked at the frequencies of hidden symbols. For those of words, which the paper measures, we
# rule that law out. Our sizes, which are the paper's, cannot tell a logarithm from a small power of
# $N$.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import bias, exact, plot, scaling

# %% tags=["parameters"]
sizes = [10, 20, 40, 80]  # numbers of hidden symbols; quick: [4, 8]
T = 1000  # words
eps_d = 0.03  # deep temperature, which stays fixed
n_temperatures = 25  # quick: 9
n_grammars = 60  # at each point; quick: 4
n_sentences = 200  # from each grammar
max_length = 1000  # longer sentences are drawn again
seed = 5
out = "out"  # folder for tables and figures
cache = False  # True keeps finished work for later runs, but cannot see a changed file
scheduler = None  # address of a Dask scheduler, to sweep on a cluster

# %%
results = rlm.Results("5_finite_size_scaling", globals())
plot.use_style()

# %% [markdown]
# ## The Binder cumulant
#
# A random grammar has $N$ hidden symbols (categories) and [$T$](manual/glossary.md#number-of-words) words. Its *[surface temperature](manual/glossary.md#eps_s)*
# $\tilde\epsilon_s$ sets how evenly each symbol uses the words. When it is high all words are about
# equally common, and when it is low a few tower over the rest. That change is the transition. The
# rules by which symbols split into other symbols, the *[syntax](manual/glossary.md#syntax)*, have a *[deep temperature](manual/glossary.md#eps_d)* of their
# own, which stays low here.
#
# Physicists often locate a transition with the *[Binder cumulant](manual/glossary.md#binder-cumulant)*. Let [$\pi$](manual/glossary.md#pi) be the frequency of a
# word, and let the brackets be an average over all words and grammars. Then
#
# $$ U = 1 - \frac{\langle (\pi - \langle \pi \rangle)^4 \rangle}{3 \langle (\pi - \langle \pi \rangle)^2 \rangle^2}. \tag{35} $$
#
# A statistician would call it minus a third of the excess kurtosis. It is zero if the frequencies
# scatter as a normal distribution does, and large and negative if a few are far above the rest.
#
# Even pure noise does not give zero in a small sample, because counts of a few are not normally
# distributed. We measure that floor first, with a grammar whose words are all equally likely.

# %%
babbler = rlm.Ensemble(1, T, np.inf, np.inf).draw()
generators = np.random.default_rng(seed).spawn(10 * n_grammars)
noise = [rlm.sample(babbler, n_sentences, max_length=max_length, rng=rng) for rng in generators]
floor = rlm.binder(map(rlm.word_moments, noise))
print(f"In {n_sentences} sentences, pure noise has a cumulant of {floor:.2f}.")

# %% [markdown]
# ## The cumulant across the transition
#
# Each grammar gives the first four moments of its word frequencies, counted and exact. We pool them
# over grammars before we take the ratio, and resample the grammars for the error. (The option `h`
# favours some words. It is zero on this page.)


# %%
def words(N, eps_s, rng, h=0):
    grammar = rlm.Ensemble(N, T, eps_d, eps_s, bias=bias.zipfian(T, h, eps_s)).draw(rng)
    text = rlm.sample(grammar, n_sentences, max_length=max_length, rng=rng)
    return {
        "U": rlm.word_moments(text),
        "U_exact": rlm.moments(exact.word_distribution(grammar, max_length)),
    }


# %%
temperatures = np.geomspace(3e-3, 30, n_temperatures)
runs = results.sweep(words, {"N": sizes, "eps_s": temperatures})
surface = scaling.bootstrap(runs, ["N", "eps_s"], ["U", "U_exact"], rlm.binder)
results.table("fig9", surface.assign(U_noise=floor))

# %%
table = results.load("fig9")
flipped = table.assign(U=-table.U, U_exact=-table.U_exact)
factors = {"": 1, r"\log N": np.log(table.N), "N^{1.61}": table.N**1.61}
for ax, (name, factor) in zip(plot.panels(3, figsize=(11.5, 3.4)), factors.items()):
    scaled = flipped.assign(x=table.eps_s * factor)
    plot.curves(scaled, "x", "U", "N", line="U_exact", ax=ax, yscale="log", legend=not name)
    ax.set(
        xlabel=rf"temperature $\tilde\epsilon_s {name}$",
        ylabel="minus the cumulant, $-U$",
        ylim=(0.01, 500),
    )
    plot.theory([1e-4, 1e6], [-table.U_noise.iloc[0]] * 2, ax=ax)
results.figure("fig9")

# %% [markdown]
# **Fig. 9. Multiplying the temperature by $\log N$ brings the [onsets](manual/glossary.md#onset) together, and $N^{1.61}$ pulls
# them apart.** We plot $-U$, so read each panel from the [hot](manual/glossary.md#hot-and-cold) lower right to the cold upper left. In
# (a) the counted cumulant leaves its floor between $\tilde\epsilon_s = 1$ and 0.3, at a lower
# temperature for larger $N$. Panels (b) and (c) rescale the temperature by the two rival laws. The
# right law should put the rising parts of all the curves on top of each other, which is called a
# *[collapse](manual/glossary.md#collapse)*.
#
# Markers are counted in 200 sentences. Lines use each grammar's exact frequencies, and are jagged
# since rare grammars weigh heavily. The two differ because counting adds noise to every frequency.
# On the hot side that noise is all there is, so the markers sit on its dashed floor. On the rise it
# hides some of the tall words, so the markers lie below their lines.
#
# ## Judging the collapse by a number
#
# We compare each point of the onset, where $-U$ is between 0.5 and 8, with the curves of the other
# sizes. The *mismatch* is the mean squared difference, in units of the errors, so a value near 1 is a
# collapse within errors. We try the claimed powers, and then let the power vary.


# %%
def logarithm(table, y):
    """Errors of a cumulant grow with its size, so we compare logarithms."""
    log_U = np.log(-table[y].where(table[y] < 0))
    return table.assign(log=log_U, log_error=table[f"{y}_error"] / table[y].abs())


# %%
def compare(table):
    rows, onset = {}, {"x": "eps_s", "y": "log", "window": np.log([0.5, 8])}
    for name, base, claimed in [("log N", np.log, [1, 2]), ("N", np.asarray, [1.61])]:
        for power in claimed:
            quality = scaling.collapse_quality(
                table, factor=lambda N, b=base, a=power: b(N) ** a, **onset
            )
            rows[f"{name}, as claimed: {power}"] = {"exponent": power, "quality": quality}
        rows[f"{name}, fitted"] = scaling.fit_collapse(table, base=base, **onset)._asdict()
    return pd.DataFrame(rows).T.rename_axis("power of")


# %%
fits = pd.concat({y: compare(logarithm(surface, y)) for y in ["U", "U_exact"]}, names=["of"])
results.table("binder_collapses", fits)
counted = fits.loc["U", ["exponent", "quality"]].set_axis(["power", "mismatch"], axis=1)
counted = counted.rename(index=lambda name: name.partition(":")[0])
results.show(counted, "How well each power brings the counted curves together. Lower is better:")

# %%
best = fits.loc["U", "log N, fitted"]
name, sentence = "best power of log N for the counted U_s", "The best power of log N is {}."
results.finding(name, best.exponent, best.error, say=sentence)

# %% [markdown]
# The paper allows the first or second power of $\log N$, and the best fit lies between them, though
# neither fits within errors. The power 1.61 of $N$ is out of the question. But a *small* power of
# $N$, about 0.4, fits about as well as the best power of the logarithm: over a factor of eight in
# $N$, the two are nearly the same curve.
#
# ## Limits
#
# - **This is not quite what the critics measured.** They followed the *minimum* of the cumulant of
#   the hidden symbols, while cooling the syntax. [A later chapter](beyond/5d_binder_cumulant.ipynb) takes
#   that up, and finds that both sides may be right.
# - **These sizes cannot show that the transition is sharp.** From $N$ = 10 to 80, $\log N$ does not
#   even double. [Does the transition become sharp?](beyond/5a_large_N.ipynb) goes on to a billion symbols.
# - **We chose the window of 0.5 to 8 after seeing the curves,** to keep clear of the floor and of
#   the cold plateaus. With two other windows, or with the [exact values](manual/glossary.md#counted-and-exact-values), the best power of $\log N$
#   stays between 1 and 1.4.
#
# [The audit](audits/8f_audit_scaling.ipynb) has those windows. It also confirms two remarks of the paper:
# a [bias](manual/glossary.md#bias) gives a similar onset, and the cumulant of the hidden symbols varies too wildly between
# grammars to be useful.
#
# ## Things to try
#
# - In `compare`, change the window from `[0.5, 8]` to `[1, 30]`. What happens to the mismatch?
# - Set `n_sentences = 2000`. How far does the floor drop?
# - Set `sizes = [4, 6, 8, 10]`, about the range that the critics had. Can you still tell the laws
#   apart?
