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
#     after: all
#     effort: 3
#     part: audit
# ---

# %% [markdown]
# # Audit: every claim
#
# *The full list behind [Does the paper hold?](../7_conclusion.ipynb).*
#
# Each row is one claim, with the measure that tests it, the range that we wanted, and the values
# that we found. Its link leads to the cell that measured it. The criteria are in
# `data/claims.toml`, for you to change. Where there are several ways to measure a claim, we give
# the lowest value and the highest. The number after ± is one [standard error](../manual/glossary.md#standard-error).
#
# One way of measuring *passes* if its value, give or take two standard errors, lies inside the
# range, and *fails* if it lies wholly outside.
#
# | Verdict | Meaning |
# | :-- | :-- |
# | holds | Most ways pass, and no value is outside the range. |
# | mostly holds | Most ways pass, and at least three times as many as fail. |
# | fails, mostly fails | The mirror images of these. |
# | holds in part | Some ways pass and some fail, with no such majority. |
# | undecided | The errors are too large, or unknown. |
# | not comparable, not testable | The claim is about other data than ours, or too loose to test. We show our value, and do not judge. |

# %%
import pandas as pd

import rlmlib as rlm
from rlmlib import claims

# %% tags=["parameters"]
n_errors = 2.0  # standard errors on either side of a value
committed_only = False  # True judges the book's own findings, whatever you have run since
out = None  # by default notebooks/out, the folder for tables

# %%
results = rlm.Results("8_audit", globals())
verdicts = claims.verdicts(results, n_errors, committed_only=committed_only)
counts = pd.crosstab(verdicts.verdict, verdicts.whose).rename_axis(columns=None)
words = {"ours": "our own hypotheses", "the paper's": "the paper's claims"}
results.show(counts, "The number of claims with each verdict:", words)


# %%
def section(name):
    claims.show(verdicts.query("section == @name and whose != 'ours'"))


# %% [markdown]
# ## The model
#
# [$N$](../manual/glossary.md#number-of-symbols) is the number of [hidden symbols](../manual/glossary.md#hidden-symbol), and [$T$](../manual/glossary.md#number-of-words) of words. The [deep temperature](../manual/glossary.md#eps_d) belongs to the rules
# that split symbols, and the [surface temperature](../manual/glossary.md#eps_s) to those that choose words. Multiplied by $\log N$
# and $\log T$, they are [$x_d$](../manual/glossary.md#x_d) and [$x_s$](../manual/glossary.md#x_s). [The model](../1_model.ipynb) and [the
# lexicon](../1a_surface_transition.ipynb) explain the [entropies](../manual/glossary.md#entropy) and the [order parameters](../manual/glossary.md#order-parameter).

# %%
section("The model")

# %% [markdown]
# ## Learning

# %%
section("Learning")

# %% [markdown]
# ## Bias
#
# A [bias](../3_bias.ipynb) of strength [$h$](../manual/glossary.md#h) favours some words from the start. The [effective temperature](../manual/glossary.md#effective-temperature)
# is that of an unbiased [lexicon](../manual/glossary.md#lexicon) whose weights are just as uneven.

# %%
section("Bias")

# %% [markdown]
# ## Networks of words

# %%
section("Networks of words")

# %% [markdown]
# ## Children
#
# Peter is the child whom the paper quotes. The [cohort](../manual/glossary.md#cohort) is [23 other children](../beyond/4b_cohort.ipynb).
# A *second* cohort has [28 more](../beyond/4c_first_combinations.ipynb). Their values are judged with [t intervals](../manual/glossary.md#t-interval).

# %%
section("Children")

# %% [markdown]
# ## Scaling
#
# The cumulant is the [Binder cumulant](../5_finite_size_scaling.ipynb) [$U$](../manual/glossary.md#binder-cumulant), of the frequencies of the
# words or of the hidden symbols.

# %%
section("Scaling")

# %% [markdown]
# ## Our own hypotheses
#
# The paper asserts none of these, so they do not count for or against it.

# %%
claims.show(verdicts.query("whose == 'ours'"))
