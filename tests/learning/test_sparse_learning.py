from dataclasses import replace

import numpy as np
import pytest
from helpers import corpus_of, small_grammar

import rlmlib as rlm
from rlmlib import learning


@pytest.mark.parametrize(
    "options",
    [{}, {"max_length": 6}, {"keep_deep": True}, {"pseudocount": 0, "max_length": 6}],
    ids=str,
)
def test_a_sparse_student_learns_what_a_stored_one_does(options):
    student = small_grammar(p=[0.5, 0.7, 0.8], N=3, T=3)
    if "pseudocount" in options:  # Then a missing rule stays missing in both.
        M = student.M * (np.arange(27).reshape(3, 3, 3) % 4 > 0)
        student = replace(student, M=M / M.sum(axis=(1, 2), keepdims=True))
    text = corpus_of("w0 w1", "w1 ? w0", "w0", "w0 w0 w1 w1 w0")
    runs = (
        learning.em(g, text, 3, progress=False, **options) for g in [student, student.to_sparse()]
    )
    for (stored, objective), (sparse, theirs) in zip(*runs):
        assert isinstance(sparse, rlm.SparseGrammar) and theirs == pytest.approx(objective)
        for full, listed in zip(stored.rule_probabilities(), sparse.rule_probabilities()):
            assert np.allclose(listed.toarray(), full)
        assert learning.loss(sparse, text, 6) == pytest.approx(learning.loss(stored, text, 6))


def test_a_written_grammar_is_trained_on_text_and_gains_no_rule():
    toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"), sparse=True)
    text = corpus_of(*["teddy sleeps"] * 5)
    grammars, objectives = zip(*learning.em(toy, text, 3, progress=False))
    assert np.all(np.diff(objectives) >= -1e-9) and rlm.perplexity(grammars[-1], text) < 1.05
    assert {*map(tuple, grammars[-1].deep_rules)} < {*map(tuple, toy.deep_rules)}
