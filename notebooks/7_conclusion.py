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
# # What holds
#
# *Section VII of the paper.*
#
# The paper ends on three conclusions and a comparison with children. Here they are, with verdicts
# that the cells below compute from the findings of the other notebooks.

# %%
import re

import numpy as np
import pandas as pd
from IPython.display import DisplayHandle, Markdown

import rlmlib as rlm
from rlmlib import plot

# %% tags=["parameters"]
n_errors = 2.0  # standard errors on either side of a value
out = "out"  # folder for tables and figures

# %%
results = rlm.Results("7_conclusion", globals())
plot.use_style()
opening = DisplayHandle()
opening.display(Markdown("*Run the whole notebook to fill this in.*"))

# %% [markdown]
# ## How a verdict is reached
#
# The paper leaves things open, such as its values of the bias or a window of ages. Wherever we had
# to choose, we measured under each reasonable choice. One measurement *passes* if its value, give
# or take two standard errors, lies inside the criterion, and *fails* if it lies wholly outside.
#
# | Verdict | Meaning |
# | :-- | :-- |
# | holds | Every choice gives a value inside the criterion, and most of them pass. A **caveat** says what still limits it. |
# | does not hold | Every choice gives a value outside, and most of them fail. |
# | depends on | The choices disagree. We name those that matter, and show the values. *Never fails* or *never passes* means that the dissenting choices are only undecided. |
# | undecided | The errors are too large, or unknown. |
# | not comparable | The claim is about other data than ours. We show our value, and do not judge. |
#
# The paper states most claims in words, so the criteria are our reading of those words, written
# after the experiments. They are all in the cells below, for you to change.

# %%
chapters = ["1_model", "1a_surface_transition", "2_learning", "3_bias", "4_human_data"]
chapters += ["4a_children", "4b_cohort", "5_finite_size_scaling", "5a_large_N", "6_discussion"]
tables = {name: results.load(f"findings_{name}") for name in chapters}
findings = pd.concat(tables, names=["notebook"]).reset_index("notebook").reset_index(drop=True)
findings[["measure", "choice"]] = findings.finding.str.extract(r"(.*?)(?: \[(.*)\])?$").fillna("")
for source in sorted({table.attrs["source"] for table in tables.values()}):
    print(f"Tables ({source}):", *[n for n, t in tables.items() if t.attrs["source"] == source])


# %%
def outcome(value, error, low, high):
    least, most = value - n_errors * error, value + n_errors * error
    if low <= least and most <= high:
        return "passes"
    return "fails" if most < low or high < least else "undecided"


def settings(rows):
    """A column for each choice, from text such as "N = 10; h = 0.1"."""
    return pd.DataFrame(
        [dict(re.findall("(.+?) = (.+?)(?:; |$)", c)) for c in rows.choice], rows.index
    )


# %%
def deciding(rows):
    """The choices that change the outcome while all the others stay the same."""
    table = settings(rows)

    def matters(name):
        others = [table[other] for other in table if other != name]
        return not others or rows.outcome.groupby(others).nunique().max() > 1

    return [name for name in table if matters(name)] or list(table)


def verdict(rows, low, high):
    shares = rows.outcome.value_counts(normalize=True)
    inside = rows.value.between(low, high)
    if inside.all() and shares.get("passes", 0) > 0.5:
        return "holds"
    if not inside.any() and shares.get("fails", 0) > 0.5 and rows.value.notna().all():
        return "does not hold"
    if len(shares) == 1 or (inside.nunique() == 1 and rows.value.notna().all()):
        return "undecided"
    never = "".join(f"; never {word}" for word in {"passes", "fails"} - {*shares.index})
    return f"depends on {', '.join(deciding(rows))}{never}"


# %% [markdown]
# The rest is layout: a row for each claim, with its values and a link to the cell that found them.


# %%
def span(rows):
    if len(rows) > 1:
        return f"{rows.value.min():.3g} to {rows.value.max():.3g}"
    [(value, error)] = rows[["value", "error"]].to_numpy()
    return f"{value:.3g}" + (f" ± {error:.2g}" if error else "")


def values(rows):
    """The range of the values, split by the deciding choice that best sorts the outcomes."""
    table = settings(rows)
    if rows.outcome.nunique() == 1:
        return span(rows) + (
            f" over {len(rows)} choices of {', '.join(table)}" if len(rows) > 1 else ""
        )
    name = min(deciding(rows), key=lambda n: rows.outcome.groupby(table[n]).nunique().mean())
    parts = []
    for setting, part in rows.groupby(table[name], sort=False):
        tally = ", ".join(f"{n} {word}" for word, n in part.outcome.value_counts().items())
        parts.append(f"{name} = {setting}: {span(part)} ({tally})")
    return "; ".join(parts)


# %%
def criterion(low, high):
    if np.isfinite(high - low):
        return f"{low:g} to {high:g}"
    return f"below {high:g}" if np.isinf(low) else f"above {low:g}"


def link(text, notebook, heading):
    return f"[{text}](<{notebook}.ipynb#{heading.replace(' ', '-')}>)"


def as_markdown(header, rows):
    lines = [header, [":--"] * len(header), *rows]
    return Markdown(
        "\n".join(" | ".join(["", *(c.replace("|", "&#124;") for c in line), ""]) for line in lines)
    )


# %%
claims = {}


def claim(text, measure, low=-np.inf, high=np.inf, caveat="", *, see, only="", comparable=True):
    rows = findings[(findings.measure == measure) & findings.choice.str.contains(only)]
    if rows.empty:
        raise ValueError(f"No notebook has found {measure!r}")
    rows = rows.assign(
        outcome=[
            outcome(v, e, low, high) if comparable else "" for v, e in zip(rows.value, rows.error)
        ]
    )
    word = verdict(rows, low, high) if comparable else "not comparable"
    middle = rows.loc[(rows.value - rows.value.median()).abs().fillna(np.inf).idxmin()]
    claims[text] = {
        "measure": measure,
        "value": middle.value,
        "error": middle.error,
        "criterion": criterion(low, high),
    }
    claims[text] |= {
        "verdict": word + " with a caveat" * (word == "holds" and caveat != ""),
        "caveat": caveat,
    }
    claims[text] |= {"notebook": middle.notebook, "heading": see, "values": values(rows)}
    return text


# %%
def show(*texts):
    def line(text, row):
        measure = link(row["measure"], row["notebook"], row["heading"])
        evidence = f"{measure}, wanted {row['criterion']}. Found {row['values']}."
        return [text, f"**{row['verdict']}**", f"{evidence} {row['caveat']}"]

    return as_markdown(
        ["Claim", "Verdict", "Evidence"], [line(text, claims[text]) for text in texts]
    )


# %% [markdown]
# ## The model (Section I)

# %%
# fmt: off
show(
    claim("Eq. 2 is a conventional stochastic grammar", "share of grammars with finite Z, normalised", 0.99,
          caveat="Raw weights with no cut-off diverge.", see="Why we normalise"),
    claim("Eq. 5 gives the heterogeneity", "Eq. 5: 2 eps s_d", 0.98, 1.02, see="The ensemble"),
    claim("Only eps / beta^2 matters (Eq. 7)", "power of beta that collapses H_s", 1.8, 2.2, see="Why the parameters are temperatures"),
    claim("The transition scales with log N or its square", "power of log N that collapses H_d", 0.75, 2.25, see="Which power of log N"),
    claim("Text is grammatical only in the cold corner (Fig. 2)", "information on the corner's edge, over that deep inside",
          high=0.1, see="The phase diagram"),
    claim("Eq. 11 gives the entropy", "entropy lost on the hot side, over Eq. 11", 0.95, 1.05,
          "On the hot side, and for exact values.", see="Where the entropy drops"),
    claim("H_s drops near eps_s = 1 / log T (Fig. 3a)", "eps_s log T where H_s has lost a given percent", 0.3, 3,
          "The onset falls with N, and is at the edge of our criterion by N = 80.", see="Where the entropy drops"),
    claim("Cooling the lexicon lowers H_s (Fig. 3a)", "share of H_s lost by cooling the lexicon", 0.1, see="Where the entropy drops"),
    claim("P_2 rises at the transition (Fig. 3b)", "decades by which the sampled P_2 rises", 1, see="Where the entropy drops"),
    claim("Entropies collapse in eps_s log T", "power of log T that collapses H_s|d", 0.75, 1.25, see="Other vocabularies"),
    claim("H_d is flat in eps_s", "relative change of H_d in a decade of eps_s", -0.02, 0.02, see="What stays and what vanishes"),
    claim("Q_2 is flat in eps_s", "relative change of Q_2 in a decade of eps_s", -0.02, 0.02, see="What stays and what vanishes"),
    claim("A cold word reveals its tag", "H_d|s / log N when coldest", high=0.05, see="What stays and what vanishes"),
)
# fmt: on

# %% [markdown]
# ## Learning (Sections II and VI)

# %%
# fmt: off
show(
    claim("Eq. 29 gives the mean counts", "Eq. 29: mean count over the derivative", 0.97, 1.03, see="Learning from tagged counts"),
    claim("A learner's entropy stays high, then suddenly begins to fall", "time to lose 10% of the entropy over time to lose half", 0.5,
          caveat="Our students are small, know every word, and start at a finite temperature.", only="words|sentences|unigrams", see="Waiting for the entropy"),
    claim("The same, read as what her neighbouring words share", "time to lose 10% of the entropy over time to lose half", 0.5,
          caveat="This is the part of the entropy that needs syntax.", only="neighbours", see="Waiting for the entropy"),
    claim("Learning has no series of discrete steps", "share of successive modes that come in steps", high=0.5,
          caveat="Syntax has its own late onset, which H_s hides.", see="A test for steps"),
)
# fmt: on

# %% [markdown]
# ## Bias (Section III)

# %%
unknown_h = "Our copy of the paper has lost its values of h."
# fmt: off
show(
    claim("Eq. 32 gives the biased heterogeneity", "heterogeneity over Eq. 32", 0.98, 1.02, see="A field on the surface rules"),
    claim("The transition is present at every bias (Fig. 4a)", "share of H_s lost when coldest, in a field", 0.1,
          caveat="The field grows on cooling, so at strong h much of the fall is its own.", see="Survival and shift"),
    claim("A bias brings it forward (Fig. 4a)", "onset in eps_s, over that with no field", 1, see="Survival and shift"),
    claim("Eq. 34 collapses the onset (Fig. 4b)", "onset in eps_eff, over that with no field", 0.5, 2, unknown_h,
          see="The collapse by the effective temperature"),
    claim("The curves cross at eps_eff = 1 (Fig. 4c)", "H_s lost at eps_eff = 1, over that with no field", 2 / 3, 1.5, unknown_h,
          see="The collapse by the effective temperature"),
    claim("Its development is weaker at larger biases (Fig. 4b)", "H_s lost below the onset, over that with no field", high=1,
          caveat=f'We read "weaker" as less entropy lost. {unknown_h}', see="The collapse by the effective temperature"),
    claim("The staggered field has a similar amplitude", "the staggered field over the Zipfian", 0.25, 4, see="The staggered field"),
    claim("The staggered field does not move H_s", "share of H_s lost to the staggered field", -0.02, 0.02, unknown_h,
          see="The staggered field"),
)
# fmt: on

# %% [markdown]
# ## Graphs of the model's words (Section IV)

# %%
# fmt: off
show(
    claim("Clustering rises near eps_s = 0.1 (Fig. 7)", "eps_s where clustering passes a level", 0.03, 0.3,
          "So does that of shuffled words.", see="Clustering across the transition"),
    claim("With a bias it rises near eps_eff = 0.1 (Fig. 6)", "eps_eff at half the rise of clustering", 0.03, 0.3,
          "Our strongest fields then bring it down again.", see="With a bias"),
    claim("Directed and undirected graphs agree", "correlation of directed and undirected clustering", 0.9, see="Clustering across the transition"),
    claim("Clustering is high all along gamma_1", "lowest clustering along gamma_1", 0.7,
          caveat="With the 27 words of the study that it refers to, but not with 1,000.", only="T = 27", see="The two paths in numbers"),
    claim("gamma_2 resembles gamma_3", "correlation of clustering along gamma_2 and gamma_3", 0.9, see="The two paths in numbers"),
    claim("An approximate power-law regime can be discerned (Fig. 8)", "factor by which P(d) strays from a power law", high=1.5,
          caveat="Over one decade, which is a mild test.", see="A regime and a hump"),
    claim("A hump develops at large degree", "factor by which P(d) climbs again, below Fig. 8a", 1.1, see="A regime and a hump"),
    claim("The degree exponent is 1.3 in Fig. 8a", "degree exponent in Fig. 8a", 1.1, 1.5, see="The exponent"),
    claim("It is 2 in Fig. 8b", "degree exponent in Fig. 8b", 1.7, 2.3, see="The exponent"),
    claim("It is 3 in Fig. 8c", "degree exponent in Fig. 8c", 2.55, 3.45, see="The exponent"),
    claim("The degree exponent falls on cooling", "fall of the degree exponent on cooling", 0, see="The exponent"),
    claim("The model's graphs are scale-free", "Vuong's statistic against a lognormal", -2, see="Against a lognormal"),
)
# fmt: on

# %% [markdown]
# ## Children (Section IV)

# %%
# fmt: off
show(
    claim("Peter's clustering rises at 22 to 26 months", "rise of Peter's clustering", 0,
          caveat="Much of the rise in whole recordings comes from his saying more.", see="The rise of clustering"),
    claim("It stays higher up to 32 months", "rise of Peter's clustering, to 32 months", 0, see="The rise of clustering"),
    claim("His word degree rises at the same age", "rise of Peter's word degree", 0,
          caveat="It follows the length of his utterances.", see="The rise of word degree"),
    claim("He begins to use a and the then", "rise of Peter's a and the, per cent of words", 0, see="The arrival of articles"),
    claim("They arrive at 22 to 26 months", "age at which Peter's a and the arrive", 22, 26, see="The arrival of articles"),
    claim("They arrive abruptly", "months that Peter's a and the take to arrive", high=4, see="The arrival of articles"),
)
# fmt: on

# %%
by_hand = {"caveat": "The quoted study drew another graph, partly by hand.", "comparable": False}
# fmt: off
show(
    claim("Peter's clustering rises dramatically", "ratio of Peter's clustering across 24 months", 2, see="The rise of clustering", **by_hand),
    claim("It is under 0.01 before 22.5 months", "Peter's clustering before 22.5 months", high=0.01,
          see="The quoted values", **by_hand),
    claim("It is over 0.08 after 24 months", "Peter's clustering from 24 to 32 months", 0.08, see="The quoted values", **by_hand),
    claim("It is about 0.2 at 26.5 months", "Peter's clustering nearest 26.5 months", 0.1, 0.4, see="The quoted values", **by_hand),
    claim("Peter's degree exponent is 1.3", "Peter's degree exponent", 1.1, 1.5, see="Degree exponents", **by_hand),
    claim("Adults' exponents are 2.3, 2.2 and 2.2", "adults' degree exponents less the quoted ones", -0.2, 0.2,
          "Ours are other corpora.", see="Degree exponents", comparable=False),
)
# fmt: on

# %% [markdown]
# ## Twenty-three children (Sections IV and VII)
#
# These criteria were fixed on Peter, Eve and Manchester, before we ran Providence and Lyon.

# %%
window = {"only": "22 to 26", "see": "Does the rise recur?"}
# fmt: off
show(
    claim("Children's clustering rises at 22 to 26 months", "rise of the cohort's clustering", 0, **window),
    claim("Their word degree rises then", "rise of the cohort's degree", 0, **window),
    claim("Their use of function words rises then", "rise of the cohort's function words", 0, **window),
    claim("In most, clustering rises in a step", "steps in clustering at 22 to 26 months, over planted ones", 0.5, see="The children's steps"),
    claim("In most, function words arrive in a step", "steps in function words at 22 to 26 months, over planted ones", 0.5, see="The children's steps"),
    claim("Before 24 months most are outside the grammatical corner", "share of children not yet inside the cold corner before 24 months", 0.5,
          caveat="We cannot place a child who says under 1,000 words in two months.", see="The children's paths"),
    claim("Their lexicon cools, as on gamma_2 or gamma_3, after we can first place them", "decades by which a child cools from before 24 months to after 28", 0.3,
          caveat="It is cold already, typically at 23 months, and may have cooled before.", only="x_s", see="The children's paths"),
    claim("The model, placed there, has their clustering", "predicted over measured clustering", 0.67, 1.5, only="child", see="A prediction"),
)
# fmt: on

# %% [markdown]
# ## Scaling (Section V)

# %%
# fmt: off
show(
    claim("U_s leaves zero near eps_s = 1 (Fig. 9a)", "eps_s where U_s passes -1", 0.3, 3, see="Where it leaves zero"),
    claim("It does so with a bias too", "eps_s where the sampled U_s passes -1, in a field", 0.3, 10, see="With a bias"),
    claim("Its onset collapses with a logarithm (Fig. 9b)", "power of log N that collapses U_s", 0.75, 2.25,
          "A small power of N fits as well.", see="Fitting the collapse"),
    claim("It does not collapse with N^1.61 (Fig. 9c)", "power of N that collapses U_s", high=1, see="Fitting the collapse"),
    claim("U of pi_a does not self-average", "share of the fourth moment from one cold grammar", 0.2, see="The cumulant of the hidden symbols"),
    claim("The onset of U of pi_a moves like a logarithm", "power of N in the onset of U", -0.8, 0,
          "Rare grammars rule it, and with other draws it has not fallen at all beyond N = 20.", see="The onset and the minimum of the Binder cumulant"),
    claim("So does its minimum, contrary to N^-1.61", "power of N in the minimum of U", -0.8, 0,
          "It is resolved only at the smallest N.", see="The onset and the minimum of the Binder cumulant"),
    claim("The transition is sharp as N grows, at finite eps_d log N", "x at which the coincidences of neighbouring words cross", 1 / 3, 3 / 4,
          "In long sentences, with T = N^2. In nats, N = 10 and 40 do not cross.", see="From the words alone"),
    claim("On its cold side, the words' correlations grow as a power of N", "power of N in the excess coincidences of neighbouring words", 0,
          caveat="Only if the vocabulary grows with N.", only="x = 0.25", see="From the words alone"),
    claim("Each row of a grammar condenses ever more sharply", "power of log N at which the rows near their limit", high=-0.1,
          see="The corner sharpens"),
)
# fmt: on

# %% [markdown]
# ## The tally

# %%
table = pd.DataFrame(claims).T.rename_axis("claim")
results.table("claims", table)
order = ["holds", "holds with a caveat", "depends", "undecided", "not comparable", "does not hold"]
kind = table.verdict.str.replace(" on .*", "", regex=True)
counts = pd.crosstab(table.notebook, kind).reindex(columns=order, fill_value=0)
print(", ".join(f"{word}: {n}" for word, n in counts.sum().items()))

# %%
colours = ["#0072B2", "#56B4E9", "#F0E442", "lightgray", "gray", "#D55E00"]
ax = counts[::-1].plot.barh(
    stacked=True, color=colours, figsize=(8, 3.2), xlabel="claims", ylabel=""
)
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
results.figure("verdicts")

# %% [markdown]
# ## The four conclusions
#
# Each rests on some of the claims above, and takes the weakest of their verdicts. This cell fills
# in the table at the top.

# %%
conclusions = {
    "The transition can be reached through the lexicon": (
        ["Cooling the lexicon lowers H_s (Fig. 3a)", "P_2 rises at the transition (Fig. 3b)"],
        "Cooling the lexicon alone lowers the entropy of words and raises the order parameter, at every N.",
    ),
    "It is robust to a bias": (
        ["The transition is present at every bias (Fig. 4a)", "A bias brings it forward (Fig. 4a)"],
        "It is there at every strength of field, though one effective temperature collapses only weak fields.",
    ),
    "It is apparently sharp as N grows": (
        [
            "The transition is sharp as N grows, at finite eps_d log N",
            "On its cold side, the words' correlations grow as a power of N",
        ],
        "If the vocabulary grows too, correlations between words grow as a power of N on the cold side and not on the hot, from N = 10 to 640. The onset is in keeping with ε̃_d log N = 1/2, but depends on how the curves are scaled.",
    ),
    "It is the one that most children go through at 22 to 26 months": (
        [
            "Children's clustering rises at 22 to 26 months",
            "In most, clustering rises in a step",
            "Before 24 months most are outside the grammatical corner",
        ],
        "The quoted change is there in Peter. In 23 more children the rise recurs more slowly, and a minority have a step in function words or word order. None is seen to enter the model's cold corner, though one might before she says enough to be placed.",
    ),
}


# %%
def conclusion(text, parts, sentence):
    weakest = kind[parts].map(order.index).idxmax()
    word = table.verdict[weakest].replace("not comparable", "undecided")
    evidence = link("Evidence", *table.loc[parts[0], ["notebook", "heading"]])
    return {"conclusion": text, "verdict": word, "why": f"{sentence} {evidence}."}


summary = pd.DataFrame([conclusion(text, *rest) for text, rest in conclusions.items()])
results.table("conclusions", summary[["conclusion", "verdict"]])
lines = summary.assign(verdict="**" + summary.verdict + "**").to_numpy().tolist()
opening.update(as_markdown(["The paper concludes", "Verdict", "Why"], lines))

# %% [markdown]
# ## Slips of print
#
# These change no result, and we do not count them. Some may be faults of our copy.
#
# - The transition is placed at $\epsilon_d \approx N^3 \log^\alpha N$, where the paper's own
#   scaling has a quotient ([1](1_model.ipynb#The-original-transition)).
# - Bayes' rule for a cold lexicon has $H_s$ on both sides
#   ([1a](1a_surface_transition.ipynb#What-agrees-with-the-paper)).
# - The linear term after Eq. 30 lacks a factor 2 ([3](3_bias.ipynb#A-field-on-the-surface-rules)).
# - Section III says "Fig. 6" and "Figs. 3b, 3c" for Fig. 4.
#
# ## Beyond the paper

# %%
beyond = [
    "threshold x at infinite N",
    "share of the rise that shuffling removes",
    "clustering of shuffled speech less that of speech",
    "what a word tells of its tag when x_s passes 1, over the teacher's",
    "time of the first mode over that of H_s, deep rules learned",
    "share of students within 1% of their teacher",
    "Zipf exponent of the tail with field -log B",
]
as_markdown(
    ["Finding", "Value"],
    [[name, values(findings[findings.measure == name].assign(outcome=""))] for name in beyond],
)

# %% [markdown]
# - Grammars can be sampled exactly without being stored. Each row is a random energy model, so it
#   condenses at $\tilde\epsilon_d \log N = 1/8$, and the numbers agree
#   ([5a](5a_large_N.ipynb#Each-row-is-a-random-energy-model)).
# - Clustering does not measure word order. In the model its rise survives shuffling
#   ([4](4_human_data.ipynb#Clustering-across-the-transition)), and children's speech on average
#   clusters less than the same words shuffled ([4a](4a_children.ipynb#Shuffled-speech)). The
#   probability of whole sentences does see order ([1](1_model.ipynb#The-true-entropy-of-a-sentence)).
# - A learner who hears only sentences can match her teacher. She learns word frequencies first and
#   syntax later ([2](2_learning.ipynb#Three-students)), and the second event hardly shows in the
#   entropy of her words ([6](6_discussion.ipynb#The-experiment)).
# - The law of the next word can be computed exactly. Held to it, a small transformer learns in stages,
#   with no long rest between them ([6a](6a_neural_learners.ipynb#How-close-does-it-get?)).
# - What two words share falls about as the cube of their distance, at every temperature
#   ([1](1_model.ipynb#Word-frequencies-and-correlations)).
# - Other laws of weights give like curves against the entropy of a row, but coincidences and Pareto
#   weights differ, and our sizes cannot confirm one class ([5b](5b_universality.ipynb#What-carries-over)).
# - Zipf's law corresponds to the field $-\log B$ ([3](3_bias.ipynb#A-field-that-gives-Zipf's-law)).
#
# ## Things to try
#
# - Set `n_errors = 4`. Which verdicts change?
# - Run `rlm run 1a 7 -p seed 99`, and compare `out/tables/claims.csv` with `data/claims.csv`.
#   Without `1a 7`, the whole book is drawn anew.
