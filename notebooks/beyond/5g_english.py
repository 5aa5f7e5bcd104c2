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
#     effort: 200
#     part: beyond
#     split_from: 5b_universality
# ---

# %% [markdown]
# # Is English a cold random grammar?
#
# *Beyond the paper, which takes it that a language is like one.*

# %% [markdown]
# ## What would count as yes
#
# We fixed these criteria before we made this chapter's measurements, but not blindly. We knew the
# treebank's temperature and unevenness. We also knew a rough trial, in which the learner did well
# in the model and badly on English, and English was not context-free.
#
# 1. **It is cold** if its deep temperature $x_d$ is below 1/8, however we cut its long rules.
# 2. **It uses its symbols as a random grammar does** if its unevenness is within 0.1 of that of the
#    paper's grammars at the same entropy.
# 3. **Trees can be learned from words** if a learner gets over half of the way from the score of
#    random trees to that of a listener who knows the grammar. We ask this of the cold model
#    ($x_d$ below 1/8) and of English. On English it should also beat trees that always branch to the
#    right.
# 4. **A dull reason explains a failure** if the learner gets over half of the way once that reason
#    is removed. We try shorter sentences, tags in place of words, more symbols, and text drawn from
#    the treebank's own grammar. English's sizes explain it if a cold random grammar of those sizes
#    fails too.
# 5. **It is context-free** if a phrase's parent tells less than 0.05 nats about its rule, given its
#    symbol, beyond what counting alone gives.
