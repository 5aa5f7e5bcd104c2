"""Every kind of grammar comes back from its file as what was saved."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

import rlmlib as rlm
from rlmlib.learning.chains import ChainStudent

HERE = Path(__file__).parent
NAMES = st.lists(st.text(min_size=1, max_size=4), min_size=3, max_size=3, unique=True)


def drawn(rng, words, symbols):
    grammar = rlm.Ensemble(3, 3, 0.05, 0.05, p=rng.uniform(0.1, 0.9)).draw(rng)
    return replace(grammar, vocabulary=words, symbols=symbols)


def written(rng, words, symbols):
    grammar = drawn(rng, words, symbols)
    p = [0.5, *rng.choice([0, 0.3, 1 - 1e-15, 1], 2)]
    return rlm.Grammar(grammar.M, grammar.O, p, words, symbols)


def sparse(rng, words, symbols):
    return written(rng, words, symbols).to_sparse()


def chain(rng, words, symbols):
    student = ChainStudent(np.arange(3), words, 3, rng)
    return student.grammar(student.guess)


def hierarchy(rng, words, symbols):
    levels = [rng.integers(3, size=(3, 2, 2)) for _ in range(2)]
    return rlm.Hierarchy.from_levels(levels, vocabulary=words)


@pytest.mark.parametrize("kind", [drawn, written, sparse, chain, hierarchy])
@given(seed=st.integers(0, 10**6), words=NAMES, symbols=NAMES)
def test_a_grammar_comes_back_as_it_was_saved(kind, tmp_path_factory, seed, words, symbols):
    saved = kind(np.random.default_rng(seed), words, symbols)
    rlm.write_grammar(saved, path := tmp_path_factory.mktemp("grammar") / "g.pcfg")
    back = rlm.read_grammar(path)
    assert type(back) is type(saved)
    assert [*back.vocabulary, *back.symbols] == [*saved.vocabulary, *saved.symbols]
    for ours, theirs in zip(back.to_sparse()._arrays(), saved.to_sparse()._arrays()):
        np.testing.assert_allclose(ours, theirs, rtol=1e-11)
    if kind is drawn:
        assert back.p == pytest.approx(saved.p)
        assert back.log_M == pytest.approx(saved.log_M)
        assert back.log_O == pytest.approx(saved.log_O)


def test_the_fourth_format_opens_whole():
    sparse = rlm.read_grammar(HERE / "grammar_4_sparse.pcfg")
    assert isinstance(sparse, rlm.SparseGrammar)
    assert sparse.surface_probabilities == pytest.approx([0.2, 0.6])
    assert isinstance(rlm.read_grammar(HERE / "grammar_4_sparse.pcfg", sparse=False), rlm.Grammar)
    drawn = rlm.read_grammar(HERE / "grammar_4_drawn.pcfg")
    assert [*drawn.log_M.ravel(), *drawn.log_O.ravel()] == pytest.approx([2, -1, 3])


@pytest.mark.parametrize("version", [1, 2])
def test_earlier_formats_open_as_stored_grammars(version):
    assert isinstance(rlm.read_grammar(HERE / f"grammar_{version}.pcfg"), rlm.Grammar)


@pytest.mark.parametrize("totals", ["[1]", '{"S": [1]}', '{"S": ["a", 1]}', '{"S": [NaN, 1]}'])
def test_damaged_totals_are_refused(totals, write):
    header = f'{{"format": 4, "symbols": {{"S": "S"}}, "words": ["a"], "log-totals": {totals}}}'
    with pytest.raises(ValueError, match="damaged"):
        rlm.read_grammar(write("g.pcfg", f"# rlmlib {header}\nS -> 'a' [1.0]"))
