"""The chart for symbols that never branch, against the one that makes no use of it."""

import numpy as np
import pytest

import rlmlib as rlm
from rlmlib.parsing.stored.parser import StoredParser
from rlmlib.parsing.stored.split_chart import SplitChart


@pytest.mark.parametrize("start", [0, 0.3])
@pytest.mark.parametrize("eps", [0.5, 1e-5])
def test_scores_and_counts_equal_the_plain_charts(start, eps, monkeypatch):
    drawn, rng = rlm.Ensemble(11, 5, eps, eps).draw(1), np.random.default_rng(2)
    p = [start, 1, 0, 1, 0.4, 1, 1, 0, 1, 1, 0.7]
    grammar = rlm.Grammar.from_log_weights(drawn.log_M, drawn.log_O, p)
    lengths = [2, 3, 4, 5, 9, *rng.integers(2, 9, 40), *[1] * bool(start)]
    lines = [["w0", *rng.choice([*grammar.vocabulary, None], n - 1)] for n in lengths]
    text, used = rlm.Corpus.from_sentences(lines), []
    original = SplitChart.add_slopes
    monkeypatch.setattr(SplitChart, "add_slopes", lambda *a: used.append(original(*a)))
    ours = rlm.log_probability(grammar, text), *rlm.expected_counts(grammar, text)
    assert len(used) == (2 if eps > 0.1 else 0)
    monkeypatch.setattr(StoredParser, "_split", property(lambda _: None))
    theirs = rlm.log_probability(grammar, text), *rlm.expected_counts(grammar, text)
    assert all(np.allclose(a, b) for a, b in zip(ours, theirs))
