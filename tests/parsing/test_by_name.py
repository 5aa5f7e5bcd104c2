"""A data frame meets a grammar by the spelling of its labels."""

import numpy as np
import pandas as pd
import pytest
from helpers import corpus_of

import rlmlib as rlm

BABBLE = rlm.Grammar(M=[[[1]]], O=[[0.25, 0.75]], p=0.8, vocabulary=["ba", "da"])


@pytest.mark.parametrize("grammar", [BABBLE, BABBLE.to_sparse()])
@pytest.mark.parametrize("columns", [{"da": [0], "ba": [1]}, {"ba": [1], "da": [0]}, [[1, 0]]])
def test_evidence(grammar, columns):
    heard = rlm.posterior(grammar, corpus_of("ba"), evidence=pd.DataFrame(columns, index=[7]))
    assert np.exp(heard.log_probability) == pytest.approx([0.2])


@pytest.mark.parametrize(
    "columns, cause",
    [(["ba", "ga"], "'da'"), (["ba", "da", "ga"], "'ga'"), (["ba", "da", "ba"], "shape")],
)
def test_other_labels_are_refused(columns, cause):
    with pytest.raises(ValueError, match=f"evidence .*{cause}"):
        rlm.posterior(BABBLE, corpus_of("ba"), evidence=pd.DataFrame(1, [0], columns))


def test_a_lexicon_and_tag_counts():
    grammar = rlm.Ensemble(3, 4, 1, 1).draw(1)
    names = {"symbols": list(grammar.symbols), "vocabulary": list(grammar.vocabulary)}

    def backwards(table):
        return pd.DataFrame(table, *names.values()).iloc[::-1, ::-1]

    assert rlm.Grammar(grammar.M, backwards(grammar.O), **names).O == pytest.approx(grammar.O)
    again = rlm.Grammar.from_log_weights(grammar.log_M, backwards(grammar.log_O), **names)
    assert again.O == pytest.approx(grammar.O)
    rho = np.arange(1, 13).reshape(3, 4)
    assert rlm.saddle_point(grammar, backwards(rho), 9).counts.O == pytest.approx(rho)
