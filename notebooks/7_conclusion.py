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
# # What holds
#
# *Section VII of the paper.*
#
# Here is every claim of the paper that we could check, beside our measurement of it. The verdicts
# are computed. A claim **holds** if our value, give or take two standard errors, lies inside its
# criterion. It **does not hold** if that range lies wholly outside, and is otherwise
# **undecided**. Where something limits a claim that holds, it **holds with a caveat**.
#
# The paper states most claims in words, so the criteria are our reading of those words, written
# after the experiments. They are all in the cells below, for you to change. A value with no error
# is exact, or a plain count or correlation.

# %%
import numpy as np
import pandas as pd
from IPython.display import Markdown

import rlmlib as rlm
from rlmlib import plot

# %% tags=["parameters"]
n_errors = 2.0  # standard errors on either side of a value
out = "out"  # folder for tables and figures

# %%
results = rlm.Results("7_conclusion", globals())
plot.use_style()
chapters = ["1_model", "1a_surface_transition", "2_learning", "3_bias", "4_human_data"]
chapters += ["4a_children", "5_finite_size_scaling", "5a_large_N", "6_discussion"]
tables = {name: results.load(f"findings_{name}") for name in chapters}
findings = pd.concat(tables, names=["notebook"]).reset_index("notebook").set_index("finding")
for source in ["this run", "committed"]:
    names = [name for name, table in tables.items() if table.attrs["source"] == source]
    print(f"Tables ({source}):", ", ".join(names) or "none")

# %%
claims = {}


def claim(text, finding, low=-np.inf, high=np.inf, caveat=""):
    notebook, value, error = findings.loc[finding]
    least, most = value - n_errors * error, value + n_errors * error
    if low <= least and most <= high:
        verdict = "holds with a caveat" if caveat else "holds"
    else:
        verdict = "does not hold" if most < low or high < least else "undecided"
    one_sided = f"below {high:g}" if np.isinf(low) else f"above {low:g}"
    criterion = f"{low:g} to {high:g}" if np.isfinite(high - low) else one_sided
    claims[text] = {"measure": finding, "value": value, "error": error, "criterion": criterion}
    claims[text] |= {"verdict": verdict, "caveat": caveat, "notebook": notebook}


# %% [markdown]
# ## The claims
#
# Section I, the model:

# %%
# fmt: off
claim("Eq. 2 defines a distribution at p near 1/2",
      "share of grammars with finite Z at eps = 0.03", 0.5,
      caveat="It does once weights are normalised, or at a fixed length.")
claim("Eq. 5 gives the heterogeneity",
      "Eq. 5: 2 eps s_d", 0.98, 1.02)
claim("Only eps / beta^2 matters (Eq. 7)",
      "power of beta that collapses H_s", 1.8, 2.2)
claim("The transition scales with log N or its square",
      "power of log N that collapses H_d", 0.75, 2.25)
claim("Text is grammatical only in the cold corner (Fig. 2)",
      "most information outside the corner, over the most inside", high=0.1)
# fmt: on

# %%
# fmt: off
claim("Eq. 11 gives the entropy",
      "entropy lost on the hot side, over Eq. 11", 0.95, 1.05,
      "On the hot side, and for exact values.")
claim("H_s drops near eps_s = 1 / log T (Fig. 3a)",
      "eps_s log T where H_s has lost 10%", 0.3, 3)
claim("P_2 rises at the transition (Fig. 3b)",
      "decades by which the sampled P_2 rises", 1)
claim("Entropies collapse in eps_s log T",
      "power of log T that collapses H_s|d", 0.75, 1.25, "At the onset.")
claim("H_d is flat in eps_s",
      "relative change of H_d in a decade of eps_s", -0.02, 0.02)
claim("Q_2 is flat in eps_s",
      "relative change of Q_2 in a decade of eps_s", -0.02, 0.02)
claim("A cold word reveals its tag",
      "H_d|s / log N when coldest", high=0.05)
# fmt: on

# %% [markdown]
# Sections II and III, learning and bias:

# %%
# fmt: off
claim("Eq. 29 gives the mean counts",
      "Eq. 29: mean count over the derivative", 0.97, 1.03)
claim("A learner's entropy stays high, then drops suddenly",
      "time to lose 10% of H_s over time to lose 90%, tags", 0.3,
      caveat="Tested on small students of fixed vocabulary.")
claim("Zipf's law induces a field like Eq. 31",
      "misfit of the induced field to 1/B", high=0.1)
claim("The linear term after Eq. 30 has the factor 1",
      "factor in the linear term", 0.9, 1.1, "A slip with no consequence.")
claim("Eq. 32 gives the biased heterogeneity",
      "heterogeneity over Eq. 32", 0.98, 1.02)
claim("A bias keeps the transition, and brings it forward (Fig. 4a)",
      "onset in eps_s, strongest field over none", 1)
claim("Eq. 34 collapses the onset (Fig. 4b)",
      "onset in eps_eff, strongest field over none", 0.5, 2,
      "Weak fields do collapse, and the paper's h is unknown to us.")
claim("The curves cross at eps_eff = 1 (Fig. 4c)",
      "entropy lost at eps_eff = 1, largest over smallest", high=1.5,
      caveat="The same doubt about h.")
claim("The staggered field is as strong as the Zipfian",
      "mean square of the staggered field over the Zipfian", 0.25, 4)
claim("The staggered field does not move H_s",
      "H_s / log T lost to the strongest staggered field", -0.02, 0.02, "The same doubt about h.")
# fmt: on

# %% [markdown]
# Section IV, graphs and children:

# %%
# fmt: off
claim("Clustering rises near eps_s = 0.1 (Fig. 7)",
      "eps_s where clustering passes 0.08", 0.03, 0.3, "So does that of shuffled words.")
claim("With a bias it rises near eps_eff = 0.1 (Fig. 6)",
      "eps_eff at half the rise of clustering", 0.03, 0.3,
      "At h = 0. The caption says 1, where the rise begins.")
claim("Directed and undirected graphs agree",
      "correlation of directed and undirected clustering", 0.9)
claim("The rise of clustering reflects grammatical rules",
      "share of the rise that shuffling removes", 0.25)
claim("Clustering is high all along gamma_1",
      "lowest clustering along gamma_1", 0.7)
claim("gamma_2 resembles gamma_3",
      "correlation of clustering along gamma_2 and gamma_3", 0.9)
claim("The degree exponent is 1.3 in Fig. 8a",
      "degree exponent at the coldest temperature", 1.1, 1.5,
      "Over degrees 2 to 30. Over 5 to 100 the likelihood fit falls below that range.")
claim("The degree exponent falls on cooling",
      "fall of the degree exponent on cooling", 0,
      caveat="Over degrees 5 to 100. Over 2 to 30 the likelihood fit shows no steady fall.")
claim("The model's graphs are scale-free",
      "Vuong's statistic against a lognormal", -2,
      caveat="A lognormal fits better, up to the largest degree.")
# fmt: on

# %%
# fmt: off
by_hand = "The quoted study drew its links partly by hand."
claim("Peter's clustering is under 0.01 before 22.5 months",
      "Peter's clustering before 22.5 months", high=0.01, caveat=by_hand)
claim("It is over 0.08 after 24 months",
      "Peter's clustering from 24 to 32 months", 0.08, caveat="He also says much more.")
claim("It is about 0.2 at 26.5 months",
      "Peter's clustering nearest 26.5 months", 0.1, 0.4)
claim("Its rise is a change in his language",
      "yearly change of Peter's clustering at equal size", 0.07,
      caveat="The criterion is the quoted rise, spread over a year.")
claim("Children are above the transition before 22.5 months",
      "matching eps_s log T before 22.5 months, equal size", 1,
      caveat="At N = 10, with T set to the words used.")
claim("They are below it after 24 months",
      "matching eps_s log T after 24 months, equal size", high=1,
      caveat="At N = 10, with T set to the words used.")
claim("Peter's degree exponent is 1.3",
      "Peter's degree exponent", 1.1, 1.5, by_hand)
claim("Adults' exponents are 2.3, 2.2 and 2.2",
      "adults' degree exponents less the quoted ones", -0.2, 0.2,
      "Our treebanks are other, small ones. Their adjacent-word graphs agree.")
# fmt: on

# %% [markdown]
# Sections V to VII, scaling and the nature of learning:

# %%
# fmt: off
claim("U_s leaves zero near eps_s = 1 (Fig. 9a)",
      "eps_s where the exact U_s passes -1", 0.3, 3, "Sampled values have a floor.")
claim("It does so with a bias too",
      "eps_s where the sampled U_s passes -1, strongest field", 0.3, 10)
claim("Its onset collapses with a logarithm (Fig. 9b)",
      "power of log N that collapses U_s", 0.75, 2.25, "A small power of N fits as well.")
claim("It does not collapse with N^1.61 (Fig. 9c)",
      "power of N that collapses U_s", high=1)
claim("U of pi_a does not self-average",
      "share of the fourth moment from one cold grammar", 0.2)
claim("The onset of U of pi_a moves like a logarithm",
      "power of N in the onset of U", -0.8, 0)
claim("So does its minimum, contrary to N^-1.61",
      "power of N in the minimum of U", -0.8, 0, "It is resolved only at the smallest N.")
claim("The transition is sharp as N grows, at finite eps_d log N",
      "threshold x at infinite N", 0.05, 1,
      "Shown for the rules' condensation. The approach is logarithmic.")
claim("Learning has no series of discrete steps",
      "share of successive modes that come in steps, deep rules learned", high=0.5,
      caveat="Syntax has its own late onset, which H_s hides.")
# fmt: on

# %% [markdown]
# ## The verdicts

# %%
table = pd.DataFrame(claims).T.rename_axis("claim").reset_index()
results.table("claims", table)


def line(row):
    value = f"{row.value:.3g}" + (f" ± {row.error:.2g}" if row.error else "")
    link = f"[{row.notebook.split('_')[0]}]({row.notebook}.ipynb)"
    cells = [row.claim, row.measure, value, row.criterion, f"**{row.verdict}**. {row.caveat}", link]
    return "| " + " | ".join(cell.replace("|", "&#124;") for cell in cells) + " |"


# %%
header = ["| Claim | Our measure | Value | Criterion | Verdict | In |", "| :-- " * 6 + "|"]
Markdown("\n".join([*header, *map(line, table.itertuples())]))

# %%
order = ["holds", "holds with a caveat", "undecided", "does not hold"]
counts = pd.crosstab(table.notebook, table.verdict).reindex(columns=order, fill_value=0)
ax = counts[::-1].plot.barh(
    stacked=True, color=plot.colours(4), figsize=(8, 3.2), xlabel="claims", ylabel=""
)
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("verdicts")
print(", ".join(f"{verdict}: {n}" for verdict, n in counts.sum().items()))

# %% [markdown]
# The physics of the paper stands. There is a transition, it can be reached through the lexicon,
# it survives a bias, and it sharpens in $\tilde\epsilon_d \log N$. What does not stand is the
# bridge to children, which rests on clustering.
#
# ## Beyond the paper

# %%
beyond = [
    "threshold x at infinite N",
    "decades by which x_d exceeds 1 when x_s passes 1",
    "time of the first mode over that of H_s, deep rules learned",
    "share of students within 1% of their teacher",
    "share of graphs that cluster more when shuffled",
    "Zipf exponent of the tail with field -log B",
]
findings.loc[beyond]

# %% [markdown]
# - Grammars can be sampled exactly without being stored, and their rules condense at
#   $\tilde\epsilon_d \log N = 1/8$ ([5a](5a_large_N.ipynb)).
# - A learner who hears only sentences can match her teacher. She cools her lexicon first and her
#   syntax much later, the reverse of path $\gamma_3$ ([2](2_learning.ipynb)), and the second
#   event hardly shows in her entropy ([6](6_discussion.ipynb)).
# - Children's speech clusters less than the same words shuffled, and the model resembles the
#   shuffled version ([4a](4a_children.ipynb)). A measure that does see word order is the
#   probability of whole sentences ([1](1_model.ipynb)).
# - Zipf's law corresponds to the field $-\log B$ ([3](3_bias.ipynb)).
#
# ## Things to try
#
# - Set `n_errors = 4`. Which verdicts become undecided?
# - Run `rlm run -p seed 99`, and compare this table with the committed one.
