import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from helpers import corpus_of, small_grammar
from tqdm import tqdm

import rlmlib as rlm
from rlmlib import learning
from rlmlib._helpers import progress

QUICK = {"restarts": 1, "rounds": 2, "rng": 1, "progress": False}
PLANTED = """
S -> NP VP [1]
NP -> D N [.6] | 'she' [.2] | 'it' [.2]
VP -> V NP [.7] | 'sleeps' [.3]
D -> 'the' [.7] | 'a' [.3]
N -> 'dog' [.5] | 'cat' [.3] | 'ball' [.2]
V -> 'sees' [.6] | 'wants' [.4]
"""


def distance(student, teacher):
    """The largest total variation between one symbol's rules in the two."""
    deep, surface = (
        abs(a - b) for a, b in zip(*(g.rule_probabilities() for g in [student, teacher]))
    )
    return (deep.sum(axis=(1, 2)) + surface.sum(axis=1)).max() / 2


def test_a_planted_grammar_is_recovered_from_ample_text_and_not_from_shuffled(write):
    teacher = rlm.read_grammar(write("a.pcfg", PLANTED))
    text = rlm.sample(teacher, 1000, rng=1)
    student = learning.fit(text, teacher.N, rng=2, progress=False)
    assert rlm.perplexity(student, text) < 1.01 * rlm.perplexity(teacher, text)
    assert distance(learning.align(student, teacher), teacher) < 0.05
    deaf = learning.fit(rlm.shuffle(text, rng=1), teacher.N, min_count=0, **QUICK)
    assert distance(learning.align(deaf, teacher), teacher) > 0.5


def relabelled(grammar, order, words):
    M, O = grammar.M[np.ix_(order, order, order)], grammar.O[order][:, words]
    p = grammar.p_by_symbol[order]
    return rlm.Grammar(M, O, p, [grammar.vocabulary[B] for B in words])


@pytest.mark.parametrize("N, T, eps", [(1, 3, 1), (6, 9, 0.05), (12, 1, 0.05), (30, 5, 3)])
def test_align_undoes_a_relabelling(N, T, eps):
    teacher, rng = rlm.Ensemble(N, T, eps, eps).draw(1), np.random.default_rng(2)
    student = relabelled(teacher, [0, *1 + rng.permutation(N - 1)], rng.permutation(T))
    blurred = rlm.Grammar.from_log_weights(
        student.log_M + rng.normal(0, 0.01, student.M.shape),
        student.log_O,
        0.51,
        student.vocabulary,
    )
    assert distance(learning.align(student, teacher), teacher) < 1e-12
    assert distance(learning.align(blurred, teacher), teacher) < 0.01


def test_align_keeps_the_start_symbol_the_spare_symbols_and_the_language():
    teacher, student = small_grammar(N=3, T=2), small_grammar(seed=1, N=5, T=4)
    aligned, text = learning.align(student, teacher), rlm.sample(student, 9, max_length=6, rng=1)
    assert np.allclose(rlm.log_probability(aligned, text), rlm.log_probability(student, text))
    with pytest.raises(ValueError, match="fewer than"):
        learning.align(teacher, student)


def test_perplexity_counts_each_end_as_a_token():
    coin = rlm.Grammar([[[1]]], [[0.5, 0.5]], p=0.75)
    text = corpus_of("w0", "w1 w0")
    assert rlm.perplexity(coin, text) == pytest.approx((0.375 * 0.25 * 0.375**2) ** -0.2)
    text = corpus_of("w0 ? w1", "w1")
    for grammar in [small_grammar(p=0.3), small_grammar().to_sparse()]:
        expected = np.exp(rlm.surprisal(grammar, text).mean())
        assert rlm.perplexity(grammar, text) == pytest.approx(expected)


def test_rare_and_unheard_words_become_one():
    text, new = corpus_of(*["a b", "b ? a"] * 9, "a zebra"), corpus_of("yak a")
    fitted = learning.fit(text, 2, held_out=new, **QUICK)
    assert list(fitted.vocabulary) == ["a", "b", "<unk>"]
    scores = rlm.log_probability(fitted, corpus_of("yak a", "zebra a", "<unk> a", "? a"))
    assert scores[0] == scores[1] == scores[2] < scores[3]
    assert rlm.best_parse(fitted, ["yak", "a"]).words == ("yak", "a")
    assert "zebra" in learning.fit(text, 2, held_out=new, min_count=1, **QUICK).vocabulary
    with pytest.raises(ValueError, match="'yak'"):
        learning.fit(text, 2, held_out=new, min_count=0, **QUICK)


def test_some_symbols_only_branch_and_long_sentences_are_counted():
    text = rlm.sample(small_grammar(T=4), 100, rng=1)
    with pytest.warns(UserWarning, match=f"{sum(text.lengths > 4)} of the 100 sentences"):
        fitted = learning.fit(text, 12, n_branching=4, max_length=4, **QUICK)
    assert 0 < fitted.p[0] < 1 and fitted.p[1:].tolist() == [0] * 3 + [1] * 8


def test_it_stops_on_held_out_text_and_is_seeded():
    text, heard = rlm.sample(small_grammar(T=9), 20, length=3, rng=1), []
    options = QUICK | {"rounds": 1000, "watch": lambda _, n: heard.append(n)}
    fitted = learning.fit(text, 4, **options)
    assert heard[:2] == [18, 36] and len(heard) < 500
    assert np.array_equal(fitted.M, learning.fit(text, 4, **options).M)


def test_a_start_keeps_its_missing_rules_and_its_one_p():
    start = replace(small_grammar(), O=[[1, 0], [0.5, 0.5]])
    text = corpus_of(*["w0 w1", "w0 w0 w1"] * 25)
    fitted = learning.fit(text, start=start, **QUICK)
    assert fitted.O[0, 1] == 0 and np.ndim(fitted.p) == 0 and fitted.O[1, 0] != 0.5


@pytest.mark.filterwarnings("ignore:.*longer than")
@pytest.mark.parametrize("odd", ["w1", "yak"])
def test_a_sentence_that_the_start_cannot_say_has_the_users_number(odd):
    start, good = replace(small_grammar(), O=[[1, 0], [0.5, 0.5]]), corpus_of("w0")
    text = corpus_of("gnu " * 50, *["w0"] * 200, odd, "w0")
    for seed in range(12):
        with pytest.raises(ValueError, match="sentence 201 of corpus"):
            learning.fit(text, start=start, **QUICK | {"rng": seed})
    with pytest.raises(ValueError, match="sentence 201 of held_out"):
        learning.fit(good, start=start, held_out=text, **QUICK)


def test_a_fit_is_no_worse_than_its_start(write):
    teacher = rlm.read_grammar(write("a.pcfg", PLANTED))
    text, test = rlm.sample(teacher, 10, rng=1), rlm.sample(teacher, 300, rng=2)
    fitted = learning.fit(text, start=teacher, held_out=test, **QUICK)
    assert rlm.perplexity(fitted, test) <= rlm.perplexity(teacher, test)


def test_the_bar_ends_full_when_the_fit_stops_early(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(progress, "tqdm", lambda **options: tqdm(**options | {"delay": 0}))
    learning.fit(corpus_of(*["a b"] * 9), 2, **QUICK | {"rounds": 1000, "progress": True})
    last = capsys.readouterr().err.split("\r")[-1]
    assert "100%" in last and "finished early" in last


def test_memory_follows_the_batch():
    def peak(n):
        text = rlm.sample(small_grammar(), 20, length=12, rng=1).select(np.arange(n) % 20)
        tracemalloc.start()
        learning.fit(text, 12, held_out=text.select(0), **QUICK | {"rounds": 1, "batch": 32})
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(32)
    assert peak(1600) < 1.3 * peak(160)  # Its charts alone would take 24 MB.


@pytest.mark.parametrize(
    "options, message",
    [
        ({}, "^N must"),
        ({"N": 3, "n_branching": 3}, "^n_branching must"),
        ({"N": 3, "start": small_grammar()}, "leave out N"),
        ({"N": 3, "max_length": 1}, "within max_length=1"),
        ({"N": 3, "held_out": ["w0"]}, "^held_out must be a Corpus"),
        ({"N": 10**5}, "memory"),
    ],
)
def test_bad_input_is_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        learning.fit(corpus_of("w0 w1", "w1 w1"), **options)
