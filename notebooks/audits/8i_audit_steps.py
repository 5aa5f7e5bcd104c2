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
#     after: 6_discussion
#     effort: 3
#     part: audit
#     split_from: 6_discussion
# ---

# %% [markdown]
# # Audit: steps in learning
#
# *The checks behind [Is a grammar learned smoothly, or in steps?](../6_discussion.ipynb), which
# explains the symbols.*
#
# The test tells made-up steps from overlapping rises. Under no choice of its margin or floor do
# most of the [students](../manual/glossary.md#teacher-and-student)' [modes](../manual/glossary.md#mode) come in steps.

# %%
import numpy as np
import pandas as pd

import rlmlib as rlm
from rlmlib import plot, scaling

# %% tags=["parameters"]
margins = [0.1, 0.2, 0.3]  # share of its rise at which a mode has begun, or lacks when it is done
floors = [0.05, 0.1, 0.2]  # a mode that ends below the floor is not timed
out = None  # by default notebooks/out, the folder for tables and figures

# %%
results = rlm.Results("8i_audit_steps", globals())
plot.use_style()
runs = results.load("modes")
timing, mode_names = results.borrow("6_discussion", "timing", "mode_names")

# %% [markdown]
# ## Known cases

# %%
t = np.unique(np.geomspace(1, 1000, 80).round())
cases = {"in turn": [10, 40, 160], "together": [36, 40, 44]}
for ax, (case, onsets) in zip(plot.panels(2), cases.items()):
    rises = {name: 0.5 / (1 + (onset / t) ** 4) for name, onset in zip(mode_names, onsets)}
    made_up = pd.DataFrame({"step": t, "H_s": 1 / t, **rises})
    made_up.plot(x="step", y=mode_names, ax=ax, logx=True, ylabel="strength of a mode")
    found = [timing(made_up, margin)["in steps"] for margin in margins]
    ax.set_title(f"{case}: {', '.join(map(str, found))} pairs")
results.figure("made_up_modes")

# %% [markdown]
# **Made-up modes that rise in turn (a) pass the test, and those that rise together (b) do not.** The
# titles count how many of the two pairs come in steps at each margin.
#
# ## A test for steps
#
# Each teacher with at least two modes has one vote, split between yes and no as her pairs are.


# %%
def share_in_steps(deep, margin, floor):
    students = runs[runs.deep == deep].groupby("teacher")
    times = pd.DataFrame(timing(run, margin, floor) for _, run in students)
    return scaling.share(times["in steps"] / times["pairs of modes"])


choices = {"deep": ["given", "learned"], "margin": margins, "floor": floors}
results.vary("share of successive modes that come in steps", share_in_steps, **choices)
