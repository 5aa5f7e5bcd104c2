import re
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from helpers import corpus_of, finite_grammar, log_catalan, sentence_chances, small_grammar

import rlmlib as rlm
from rlmlib.numbering import lengths_with_breaks

TOY = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
BA = ["b", "a"]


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
    assert rlm.to_tokens(text, 3, vocabulary=BA).tolist() == [[0, 2, -1], [0, 1, 0], [1, 0, 2]]
    assert rlm.to_tokens(text, 2, vocabulary=["a", "b", "c"]).tolist() == [[1, 3], [1, 0], [0, 1]]
    assert rlm.to_tokens(corpus_of("a ? x"), 4, vocabulary=["a"], unknown=7).tolist() == [
        [0, 7, 7, 1]
    ]
    assert rlm.to_tokens(text.select([]), 3, vocabulary=BA).shape == (0, 3)
    with pytest.raises(ValueError, match="unknown="):
        rlm.to_tokens(corpus_of("a ? b"), vocabulary=BA)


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


def test_packed_tokens():
    text = corpus_of("b", "b a b a", "a b")
    stream = [0, 2, 0, 1, 0, 1, 2, 1, 0, 2]
    for length, rows in [(1, 10), (2, 5), (3, 4), (5, 2), (9, 2), (10, 1), (11, 1)]:
        tokens = rlm.to_tokens(text, length, vocabulary=BA, pack=True)
        assert tokens.shape == (rows, length) and tokens.dtype == np.int64
        assert tokens.ravel().tolist() == stream + [-1] * (rows * length - 10)
    broken = corpus_of("a ? x ?", "? a")
    tokens = rlm.to_tokens(broken, 3, vocabulary=["b", "a"], unknown=700, pack=True)
    assert tokens.tolist() == [[1, 700, 700], [700, 2, 700], [1, 2, -1]]
    with pytest.raises(ValueError, match="unknown="):
        rlm.to_tokens(broken, vocabulary=BA, pack=True)


def test_an_empty_corpus_packs_into_no_rows():
    text = corpus_of("teddy").select([])
    assert rlm.to_tokens(text, 3, vocabulary=BA, pack=True).shape == (0, 3)
    assert rlm.next_word(TOY, text, 3, pack=True).shape == (0, 3, TOY.T + 1)


@pytest.mark.parametrize("length", [1, 5, 9, 128])
@pytest.mark.parametrize(
    "grammar",
    [
        small_grammar(0.55),
        small_grammar(0.45),
        small_grammar(0.55).to_sparse(),
        TOY,
        rlm.random_hierarchy(4, 2, 3, rng=1),
        rlm.random_hierarchy(3, 2, 2, rng=1, branching=3),
    ],
    ids=["stored", "endless", "sparse", "toy", "hierarchy", "ternary"],
)
def test_packed_rows_give_the_same_surprisals(grammar, length, monkeypatch):
    monkeypatch.setattr(rlm.parsing.batches, "_BATCH", 2**10)
    spoken = rlm.sample(grammar, 60, max_length=30, rng=1)
    assert spoken.lengths.max() > 5
    backwards = {word: i for i, word in enumerate(reversed(grammar.vocabulary))}
    words = [backwards[word] for sentence in spoken.sentences() for word in sentence]
    text = rlm.Corpus(words, spoken.offsets, tuple(backwards))
    tokens = rlm.to_tokens(text, length, vocabulary=grammar.vocabulary, pack=True)
    laws = rlm.next_word(grammar, text, length, pack=True)
    assert laws.sum(axis=2) == pytest.approx(1.0 * (tokens >= 0))
    chosen = np.take_along_axis(laws, tokens[..., None], axis=2)[tokens >= 0, 0]
    assert -np.log(chosen) == pytest.approx(rlm.surprisal(grammar, spoken), abs=1e-9)
    alone = rlm.next_word(grammar, spoken, 31)[rlm.to_tokens(spoken, 31) >= 0]
    assert np.allclose(laws[tokens >= 0], alone)


def test_packed_laws_keep_their_places_past_breaks_and_impossible_words():
    text = corpus_of("teddy teddy sleeps", "? sleeps", "zebra sleeps ?", "teddy sleeps")
    tokens = rlm.to_tokens(text, 4, vocabulary=TOY.vocabulary, unknown=99, pack=True)
    laws = rlm.next_word(TOY, text, 4, unknown="any", pack=True)[tokens >= 0]
    chances = [law[:-1].sum() if B == 99 else law[B] for law, B in zip(laws, tokens.ravel())]
    assert chances == pytest.approx(np.exp(-rlm.surprisal(TOY, text, unknown="any")))
    assert laws[:5].sum(axis=1) == pytest.approx([1, 1, 0, 0, 1])


def test_packing_is_refused_before_any_work(monkeypatch):
    grammar, text = small_grammar(T=50), corpus_of(*["w0 w1 " * 50] * 100)
    monkeypatch.setattr("rlmlib.parsing.next_word.parser_for", None)
    with pytest.raises(ValueError, match="limit for parsing is 2,000"):
        rlm.next_word(grammar, corpus_of("w0 " * 2001), 8, pack=True)
    monkeypatch.setattr("rlmlib._helpers.checks.memory_allowed", lambda: 10**6)
    with pytest.raises(ValueError, match="next_word .* GB of memory"):
        rlm.next_word(grammar, text, 2, pack=True)  # A row for each sentence would fit.
    assert rlm.to_tokens(text, 10**4, vocabulary=grammar.vocabulary, pack=True).shape == (2, 10**4)
    for length, pack in [(10**4, False), (10**6, True), (10**30, True), (10**30, False)]:
        with pytest.raises(ValueError, match="GB of memory|length"):
            rlm.to_tokens(text, length, vocabulary=grammar.vocabulary, pack=pack)


def test_the_library_imports_no_framework():
    sources = "".join(file.read_text("utf-8") for file in Path(rlm.__file__).parent.rglob("*.py"))
    assert not re.search(r"(import|from) (jax|optax|torch)\b", sources)


def test_from_tokens_undoes_to_tokens():
    text = corpus_of("a b c", "? b ? ? a", "c", "a a a a a a")
    back = rlm.from_tokens(
        rlm.to_tokens(text, 6, vocabulary=[*"abc"], unknown=9), [*"abc"], unknown=9
    )
    assert back.sentences(breaks=True) == text.sentences(breaks=True)
    assert rlm.from_tokens([[1, 2, 0, 7]], {"b": 1, "a": 0}, pack=False).sentences() == [["b"]]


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
