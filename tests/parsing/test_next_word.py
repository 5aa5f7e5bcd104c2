import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from helpers import corpus_of, finite_grammar, log_catalan, sentence_chances, small_grammar

import rlmlib as rlm
from rlmlib.parsing.batches import lengths_with_breaks

TOY = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))


def by_sentence(values, text):
    counts = lengths_with_breaks(text) + 1
    return np.add.reduceat(values, counts.cumsum() - counts)


@pytest.mark.parametrize(
    ("grammar", "error"), [(finite_grammar(), 1e-12), (small_grammar(0.995), 2e-3)]
)
def test_next_words_equal_the_enumeration(grammar, error):
    ended = {(*words, 2): chance for words, chance in sentence_chances(grammar, 4).items()}

    def begins(prefix):
        return sum(chance for words, chance in ended.items() if words[: len(prefix)] == prefix)

    for words in [(0, 1), (1,), (1, 1)] + [(0, 1, 1, 0)] * (error < 1e-6):
        [law] = rlm.next_word(grammar, corpus_of(" ".join(f"w{B}" for B in words)), 6)
        for k in range(len(words) + 1):
            expected = [begins((*words[:k], B)) / begins(words[:k]) for B in range(3)]
            assert law[k] == pytest.approx(expected, abs=error)
        assert not law[len(words) + 1 :].any()


@pytest.mark.parametrize(
    ("N", "eps", "p"),
    [(3, 1, 0.55), (3, 1, [0, 0.7, 1]), (4, 1e-3, 0.55), (4, 1e-5, 0.55), (37, 0.1, 0.6)],
)
def test_rows_sum_to_one_and_surprisals_to_the_log_probability(N, eps, p, monkeypatch):
    monkeypatch.setattr(rlm.parsing.batches, "_BATCH", 2**15)
    drawn = rlm.Ensemble(N, 5, eps, eps).draw(3)
    grammar = rlm.Grammar.from_log_weights(drawn.log_M, drawn.log_O, p)
    spoken = rlm.sample(grammar, 80, max_length=15, rng=1)
    ending = rlm.exact.length_probabilities(grammar, 2000).sum()  # Below 1 with one p a symbol.
    for text in [spoken, rlm.shuffle(spoken.select(spoken.lengths > 1), rng=2)]:
        values, tokens = rlm.surprisal(grammar, text), rlm.to_tokens(text, 16)
        expected = rlm.log_probability(grammar, text) - np.log(ending)
        assert -by_sentence(values, text) == pytest.approx(expected)
        laws = rlm.next_word(grammar, text, 16)
        assert laws.sum(axis=2) == pytest.approx(1.0 * (tokens >= 0))
        chosen = np.take_along_axis(laws, tokens[..., None], axis=2)[tokens >= 0, 0]
        assert chosen == pytest.approx(np.exp(-values), rel=1e-6, abs=1e-200)


def test_next_words_equal_genlm_grammar():
    pytest.importorskip("genlm.grammar")
    from genlm.grammar import CFG, EOS, Float
    from genlm.grammar.parse.earley import EarleyLM

    grammar = small_grammar([0.5, 0.8, 0.6], N=3, T=4)
    deep, surface = grammar.rule_probabilities()
    theirs = CFG(Float, "S0", set(grammar.vocabulary))
    for rule, chance in np.ndenumerate(deep):
        theirs.add(chance, *(f"S{a}" for a in rule))
    for (a, B), chance in np.ndenumerate(surface):
        theirs.add(chance, f"S{a}", f"w{B}")
    model, words = EarleyLM(theirs), ("w1", "w3", "w0", "w0", "w2")
    for k, law in enumerate(rlm.next_word(grammar, corpus_of(" ".join(words)), 6)[0]):
        expected = model.p_next(words[:k])
        assert law == pytest.approx([expected[w] for w in [*grammar.vocabulary, EOS]], abs=1e-8)


def test_six_hundred_words_do_not_underflow():
    grammar, text = rlm.Ensemble(2, 50, np.inf, np.inf).draw(), corpus_of("w1 " * 600)
    values = rlm.surprisal(grammar, text)
    assert values[:-1] == pytest.approx(np.log(50), abs=0.72)
    expected = log_catalan(599) + 600 * np.log(0.51 / 50) + 599 * np.log(0.49)
    assert -values.sum() == pytest.approx(expected)


def test_an_impossible_prefix_gives_infinity_and_empty_rows():
    text = corpus_of("teddy teddy sleeps", "teddy")
    assert np.isinf(rlm.surprisal(TOY, text)).tolist() == [0, 1, 1, 1, 0, 1]
    sums = rlm.next_word(TOY, text, 4).sum(axis=2)
    assert sums.ravel() == pytest.approx([1, 1, 0, 0, 1, 1, 0, 0])


def test_an_unknown_word_is_an_error_or_any_word():
    grammar, text, broken = small_grammar(), corpus_of("w0 milk w1"), corpus_of("w0 ? w1")
    for function in [rlm.log_probability, rlm.surprisal, rlm.next_word]:
        assert function(grammar, text, unknown="any") == pytest.approx(function(grammar, broken))
        with pytest.raises(ValueError, match="'milk' in sentence 0"):
            function(grammar, text)
        with pytest.raises(ValueError, match="unknown must"):
            function(grammar, text, unknown=True)


def test_tokens():
    text = corpus_of("b", "b a b a", "a b")
    assert rlm.to_tokens(text, 3).tolist() == [[0, 2, -1], [0, 1, 0], [1, 0, 2]]
    assert rlm.to_tokens(text, 2, vocabulary=["a", "b", "c"]).tolist() == [[1, 3], [1, 0], [0, 1]]
    assert rlm.to_tokens(corpus_of("a ? x"), 4, vocabulary=["a"], unknown=7).tolist() == [
        [0, 7, 7, 1]
    ]
    assert rlm.to_tokens(text.select([]), 3).shape == (0, 3)
    with pytest.raises(ValueError, match="unknown="):
        rlm.to_tokens(corpus_of("a ? b"))


def test_only_the_start_of_a_long_sentence_is_read():
    grammar = small_grammar()
    short, long = (rlm.next_word(grammar, corpus_of("w0 w1 " * n), 4) for n in [2, 5000])
    assert (short == long).all()
    assert rlm.next_word(grammar, corpus_of("w0"), 1) == pytest.approx(short[:, :1])


def test_memory_follows_the_output_and_too_large_a_one_is_refused():
    grammar = small_grammar(N=12, T=200)
    text = rlm.sample(grammar, 8000, max_length=10**5, rng=1)
    tracemalloc.start()
    size = rlm.next_word(grammar, text, 8).nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * size
    with pytest.raises(ValueError, match="GB of memory"):
        rlm.next_word(grammar, text, 10**7)


def test_the_library_imports_no_framework():
    sources = "".join(file.read_text("utf-8") for file in Path(rlm.__file__).parent.rglob("*.py"))
    assert not re.search(r"(import|from) (jax|optax|torch)\b", sources)


def test_from_tokens_undoes_to_tokens():
    text = corpus_of("a b c", "? b ? ? a", "c", "a a a a a a")
    back = rlm.from_tokens(rlm.to_tokens(text, 6, unknown=9), text.vocabulary, unknown=9)
    assert back.sentences(breaks=True) == text.sentences(breaks=True)
    assert rlm.from_tokens([[1, 2, 0, 7]], {"b": 1, "a": 0}).sentences() == [["b"]]


@pytest.mark.parametrize(
    "tokens, message",
    [
        ([[0, 1], [0, 3]], "Row 1 .* outside -1 to 2"),
        ([[0, -1, 1]], "Row 0 .* after -1"),
        ([[0], [2]], "Row 1 .* no word"),
        ([[0.5]], "integers"),
        ([0, 1], "integers"),
        ([[0], [0, 1]], "pad them"),
    ],
)
def test_tokens_that_are_no_sentences_are_refused(tokens, message):
    with pytest.raises(ValueError, match=message):
        rlm.from_tokens(tokens, ["a", "b"])
