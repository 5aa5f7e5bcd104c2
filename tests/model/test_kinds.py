"""Each kind of grammar has one door, and a new kind needs no edit of the library."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rlmlib as rlm
from rlmlib.kinds import Kind, kind_of

PACKAGE = Path(rlm.__file__).parent
ASKS = re.compile(r"isinstance\([^)]*(Grammar|Hierarchy)|\b_layers\b|(get|has)attr\(.*grammar")


class Babble:
    """Says "ba" or "da", and then goes on with chance 1/2."""

    N, T, symbols, vocabulary = 2, 2, ("S", "W"), ("ba", "da")
    p_by_symbol, O = np.array([0.5, 1]), np.array([[0.25, 0.75]] * 2)

    def to_sparse(self):
        surface, chances = [[0, 0], [0, 1], [1, 0], [1, 1]], [0.125, 0.375, 0.25, 0.75]
        return rlm.SparseGrammar(
            [[0, 1, 0]], [0.5], surface, chances, self.vocabulary, self.symbols
        )


@kind_of.register(Babble)
class BabbleKind(Kind):
    auto_length = 3


def test_a_new_kind_is_sampled():
    text = rlm.sample(Babble(), 4000, rng=1)
    assert np.bincount(text.lengths) / 4000 == pytest.approx([0, 4 / 7, 2 / 7, 1 / 7], abs=0.03)
    assert text.words.mean() == pytest.approx(0.75, abs=0.03)
    assert rlm.sample(Babble(), 2, length=5, rng=1).lengths.tolist() == [5, 5]


def test_a_new_kind_is_parsed():
    toy, text = Babble(), rlm.Corpus.from_sentences([["ba", "da"]])
    assert np.exp(rlm.log_probability(toy, text)) == pytest.approx([3 / 64])
    assert np.exp(-rlm.surprisal(toy, text)) == pytest.approx([0.25, 0.375, 0.5])
    assert repr(rlm.best_parse(toy, ["ba", "da"])) == "(S (W ba) (S da))"
    heard = rlm.posterior(toy, text)
    assert heard.words == pytest.approx(toy.O) and heard.sample(1).nodes.tolist() == [0, 1, 0]
    assert repr(heard.best_trees().tree(0)) == "(S (W ba) (S da))"
    assert rlm.expected_counts(toy, text).O.toarray() == pytest.approx(np.eye(2)[::-1])


def test_a_new_kind_is_counted():
    toy = Babble()
    assert rlm.exact.length_probabilities(toy) == pytest.approx([0, 0.5, 0.25, 0.125])
    assert rlm.exact.mean_length(toy, None) == pytest.approx(2)
    assert rlm.exact.word_distribution(toy) == pytest.approx([0.25, 0.75])
    assert rlm.exact.pair_distribution(toy) == pytest.approx(np.outer(*toy.O))


def test_few_files_ask_a_grammars_kind():
    asking = [path for path in PACKAGE.rglob("*.py") if ASKS.search(path.read_text("utf-8"))]
    assert PACKAGE / "grammar.py" in asking and len(asking) <= 8, asking


def test_sampling_any_kind_loads_no_parser():
    code = """
import sys, rlmlib as rlm
ensemble = rlm.Ensemble(3, 4, 0.2, 0.2)
stored = ensemble.draw(1)
for grammar in [stored, stored.to_sparse(), ensemble.draw_lazy(1), rlm.fixed_depth(stored, 2)]:
    rlm.sample(grammar, 2, rng=1)
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    parts = "parsing exact learning readers sweeps book cohorts".split()
    assert "rlmlib.kinds" in loaded
    assert not loaded & {"pandas", *(f"rlmlib.{part}" for part in parts)}


def test_a_fresh_program_can_make_a_grammar_sparse():
    code = "import rlmlib as rlm; print(rlm.Grammar([[[1]]], [[1]]).to_sparse())"
    assert subprocess.check_output([sys.executable, "-c", code]).startswith(b"SparseGrammar(N=1")
