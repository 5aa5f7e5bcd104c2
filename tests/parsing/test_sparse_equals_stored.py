"""Every function that takes both kinds gives both the same answer, or refuses both."""

import re

import numpy as np
import pytest
from helpers import corpus_of
from hypothesis import given, settings, strategies as st

import rlmlib as rlm
from rlmlib import exact
from rlmlib.parsing import branching

KINDS = ["plain", "cold", "critical", "supercritical", "unreached", "unfinished", "rarely critical"]


def degenerate(kind, seed):
    rng, N, T = np.random.default_rng(seed), 4, 3
    spread = 150 if kind == "cold" else 1
    M, O = (np.exp(spread * rng.normal(size=s).clip(-2, 2)) for s in [(N, N, N), (N, T)])
    M *= rng.random(M.shape) < 0.4
    M[:, 0, 0] += M.sum(axis=(1, 2)) == 0
    p = {"critical": np.full(N, 0.5), "supercritical": rng.uniform(0.1, 0.45, N)}.get(
        kind, rng.uniform(0.55, 0.9, N)
    )
    if kind in KINDS[4:]:  # The last symbol keeps to itself.
        M[:, -1], M[:, :, -1], M[-1] = 0, 0, 0
        M[:-1, 1, 1] += 0.1
        M[-1, -1, -1], p[-1] = 1, {"unreached": 0.2, "unfinished": 0, "rarely critical": 0.5}[kind]
        M[0, 1, -1] = {"unreached": 0, "unfinished": 1, "rarely critical": 1e-5}[kind]
    M, O = M / M.sum(axis=(1, 2), keepdims=True), O / O.sum(axis=1, keepdims=True)
    return rlm.Grammar(M, O, p).to_sparse().to_stored()


def dense(value):
    parts = value.values() if isinstance(value, dict) else value
    parts = parts if isinstance(value, tuple | dict) else [value]
    return np.concatenate([np.ravel(x.toarray() if hasattr(x, "toarray") else x) for x in parts])


def outcome(function, *arguments, **options):
    try:
        return dense(function(*arguments, **options))
    except ValueError as error:
        return str(error)


def agreed(function, stored, *arguments, **options):
    """The answer, or None after a refusal."""
    ours, theirs = (
        outcome(function, g, *arguments, **options) for g in [stored.to_sparse(), stored]
    )
    if isinstance(ours, str) or isinstance(theirs, str):
        assert str(ours) == str(theirs), function
        return None
    np.testing.assert_allclose(ours, theirs, 1e-6, 1e-9, err_msg=function.__name__, strict=True)
    return ours


def heard(grammar, text, noise):
    found = rlm.posterior(grammar, text, noise=noise)
    assert np.allclose([found.tags.sum(axis=1), found.words.sum(axis=1)], 1)
    return found.tags, found.words, found.spans(3)


def best_score(grammar, words):
    """Trees may tie, so we compare their probabilities."""
    tree, (deep, surface) = (
        rlm.best_parse(grammar, words),
        grammar.to_sparse().to_stored().rule_probabilities(),
    )
    nodes = np.array([grammar.symbols.index(label) for label in tree.labels])
    said = np.array([grammar.vocabulary.index(word) for word in words])
    forest = rlm.Forest(
        said, [0, len(said)], grammar.vocabulary, nodes, tree.branches, grammar.symbols
    )
    return np.log(deep[*forest.rules.T]).sum() + np.log(surface[forest.tags, said]).sum()


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_both_kinds_agree_and_each_law_sums_to_one(kind, seed):
    stored, rng = degenerate(kind, seed), np.random.default_rng(seed)
    for name in sorted(set(exact.__all__) - {"MAX_LENGTH"}):
        limits = [7] if "length_" in name else [1, 7, None]
        key = "distance" if name in ["pair_distribution", "mutual_information"] else "max_length"
        for limit in [1, 3] if key == "distance" else limits:
            law = agreed(getattr(exact, name), stored, **{key: limit})
            assert law is None or "distribution" not in name or law.sum() == pytest.approx(1)
    agreed(rlm.place, stored, max_length=30)
    agreed(lambda g: rlm.fixed_depth(g, 2).rule_probabilities(), stored)

    lines = [" ".join(rng.choice(stored.vocabulary[:], n)) for n in [1, 2, 3, 5, 9]]
    text = corpus_of(*lines, "w0 ? w1")
    for function in [rlm.log_probability, rlm.surprisal, rlm.expected_counts]:
        agreed(function, stored, text)
    for noise in [0, 0.1]:
        agreed(heard, stored, text, noise)
    agreed(best_score, stored, text.sentences()[3])
    sums = agreed(rlm.next_word, stored, text, 10).reshape(len(text), 10, -1).sum(axis=2)
    due = (rlm.to_tokens(text, 10, vocabulary=stored.vocabulary, unknown=0) >= 0) & np.isfinite(
        rlm.log_probability(stored, text)
    )[:, None]
    assert sums[due] == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(
    "rules, chance",
    [
        ("S -> S S [0.8] | 'la' [0.2]", 0.8),
        ("S -> S S [0.2] | 'la' [0.3] | S X [0.5]\nX -> X X [1]", 0.5 + 0.76**0.5 / 2),
    ],
)
def test_the_next_word_is_that_of_the_sentences_that_end(rules, chance, sparse, write):
    grammar = rlm.read_grammar(write("a.pcfg", rules), sparse=sparse)
    assert rlm.next_word(grammar, corpus_of("la"), 2)[0, 1] == pytest.approx([1 - chance, chance])
    assert np.mean(rlm.sample(grammar, 4000, max_length=60, rng=1).lengths == 1) == pytest.approx(
        chance, abs=0.025
    )


def test_a_reading_that_had_become_very_unlikely_can_still_win(write):
    rules = (
        "S -> 'a' A [.5] | 'a' B [.5]\nA -> 'a' A [.9] | 'x' [.1]\nB -> 'a' B [.001] | 'y' [.999]"
    )
    stored = rlm.read_grammar(write("a.pcfg", rules))
    for n in [110, 120]:
        expected = (n - 1) * np.log(900) - np.log(0.999)
        assert agreed(rlm.surprisal, stored, corpus_of("a " * n + "y"))[-2] == pytest.approx(
            expected
        )


def test_a_tangle_of_symbols_is_summed_by_terms_to_the_same_answer(monkeypatch):
    stored, text = degenerate("plain", 1), corpus_of("w0 w1 w2")
    expected = rlm.surprisal(stored, text), exact.mean_length(stored, None)
    monkeypatch.setattr(branching, "_SMALL", 0)
    monkeypatch.setattr(branching, "splu", None)
    assert rlm.surprisal(stored.to_sparse(), text) == pytest.approx(expected[0])
    assert exact.mean_length(stored.to_sparse(), None) == pytest.approx(expected[1])


def test_the_memory_guard_counts_only_spans_that_a_symbol_can_have(monkeypatch):
    monkeypatch.setattr(rlm._helpers.checks, "MEMORY", 10**7)
    hierarchy = rlm.random_hierarchy(16, 2, 8, rng=1)
    text = rlm.sample(hierarchy, 1, rng=1)
    assert np.isfinite(rlm.log_probability(hierarchy, text)).all()
    with pytest.raises(ValueError, match="memory"):
        rlm.log_probability(degenerate("plain", 1).to_sparse(), corpus_of("w0 " * 400))


ENDLESS = rlm.Ensemble(2, 2, 1, 1, p=0.4).draw(1)


@pytest.mark.parametrize(
    "call, absent",
    [
        (lambda: exact.mutual_information(ENDLESS), "max_length"),
        (lambda: rlm.block_entropy(ENDLESS, 2), "max_length"),
        (lambda: rlm.best_parse(ENDLESS, ["zebra"]), "corpus"),
        (lambda: rlm.best_parse(ENDLESS, ["w0"] * 2001), "corpus"),
        (lambda: rlm.best_parse(ENDLESS, "w0 w1"), "sentences"),
        (lambda: rlm.to_tokens(corpus_of("a"), vocabulary=["b"]), "grammar"),
        (lambda: rlm.order_agreement(corpus_of("a"), []), "corpus"),
        (lambda: rlm.place(rlm.random_hierarchy(20_000, 1, 2)), r"\bK\b"),
    ],
)
def test_an_error_names_only_what_the_caller_passed(call, absent):
    with pytest.raises(ValueError) as raised:
        call()
    assert not re.search(absent, str(raised.value).replace("from_sentences", ""))


def test_place_says_what_it_does_not_use():
    with pytest.warns(UserWarning, match="does not use N or rng for a grammar"):
        rlm.place(ENDLESS, N=5, rng=1)
