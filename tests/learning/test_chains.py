import tracemalloc
from itertools import pairwise, product

import numpy as np
import pytest
from helpers import corpus_of

import rlmlib as rlm
from rlmlib import learning
from rlmlib.learning.chains import Chain, ChainStudent

QUICK = {"shape": "chain", "restarts": 1, "rounds": 2, "rng": 1, "progress": False}
WORDS = ["w0", "w1", "w2", "w3"]
TEXT = corpus_of("w1 w0", "w3", "w0 ? w2 w1 w1", "w2 w2 w3", "w0")
NUMBERED = [[1, 0], [3], [0, 4, 2, 1, 1], [2, 2, 3], [0]]


def random_chain(N, evenness=1.0):
    rng = np.random.default_rng(N)
    sizes = [(N, None), (N + 1, N), (len(WORDS), N)]
    first, moves, says = (rng.dirichlet(np.full(n, evenness), rows) for n, rows in sizes)
    return Chain(first, moves, says.T)


def paths(chain, sentence):
    """Every sequence of states, with the chance of it and of the words."""
    N, says = len(chain.first), np.vstack([chain.says, np.ones_like(chain.first)])
    for states in product(range(N), repeat=len(sentence)):
        moves = [chain.moves[step] for step in pairwise([*states, N])]
        yield states, chain.first[states[0]] * np.prod(moves) * says[sentence, states].prod()


def laid_out(sentences):
    lengths = np.array([len(sentence) for sentence in sentences])
    return np.concatenate(sentences), lengths.cumsum() - lengths, lengths


@pytest.mark.parametrize("sentences", [NUMBERED, [[1], [2]]])
@pytest.mark.parametrize("N", [1, 3])
def test_counts_are_those_of_all_paths(N, sentences):
    chain, total = random_chain(N), 0
    first, moves, says = np.zeros(N), np.zeros((N, N + 1)), np.zeros((len(WORDS) + 1, N))
    for sentence in sentences:
        chance = sum(weight for _, weight in paths(chain, sentence))
        total += np.log(chance)
        for states, weight in paths(chain, sentence):
            first[states[0]] += weight / chance
            np.add.at(moves, (states, [*states[1:], N]), weight / chance)
            np.add.at(says, (sentence, states), weight / chance)
    assert chain.log_likelihood(*laid_out(sentences)) == pytest.approx(total)
    for ours, theirs in zip(chain.counts(*laid_out(sentences)), [first, moves, says[:-1]]):
        np.testing.assert_allclose(ours, theirs, 1e-10)


@pytest.mark.parametrize("N", [1, 3])
def test_the_grammar_has_the_chains_probabilities_and_states(N):
    chain = random_chain(N)
    grammar = chain.to_grammar(WORDS)
    own = [chain.log_likelihood(*laid_out([sentence])) for sentence in NUMBERED]
    for kind in [grammar, grammar.to_stored()]:
        np.testing.assert_allclose(rlm.log_probability(kind, TEXT), own, 1e-10)
    tags = np.zeros((5, grammar.N))
    for states, weight in paths(chain, NUMBERED[2]):
        tags[range(5), np.add(states, 1)] += weight / np.exp(own[2])
    np.testing.assert_allclose(rlm.posterior(grammar, TEXT.select(2)).tags, tags, 1e-10)


def test_rounds_are_scored_by_the_grammars_perplexity():
    student = ChainStudent(np.arange(3), ["w0", "w1", "<unk>"], 3, np.random.default_rng(1))
    text = TEXT.select(np.arange(600) % 5)
    expected = rlm.perplexity(student.grammar(student.guess), text)
    assert student.perplexity(student.guess, text) == pytest.approx(expected)


def test_a_planted_chain_is_learned_and_not_from_shuffled_words():
    teacher = random_chain(4, evenness=0.2).to_grammar(WORDS)
    text, test = (rlm.sample(teacher, 1000, max_length=40, rng=seed) for seed in [1, 2])
    student, deaf = (
        learning.fit(heard, 8, **QUICK | {"rounds": 15, "min_count": 0})
        for heard in [text, rlm.shuffle(text, rng=3)]
    )
    best = rlm.perplexity(teacher, test)
    assert rlm.perplexity(student, test) < 1.02 * best < 1.1 * best < rlm.perplexity(deaf, test)


def test_a_fitted_chain_is_a_grammar_like_any_other(tmp_path):
    text, new = corpus_of(*["a b", "b ? a", "b"] * 9, "a zebra"), corpus_of("yak a b")
    seen = []
    fitted = learning.fit(text, 3, held_out=new, watch=lambda *step: seen.append(step), **QUICK)
    assert list(fitted.vocabulary) == ["a", "b", "<unk>"]
    assert [(grammar.N, n) for grammar, n in seen[:2]] == [(7, 28), (7, 56)]
    assert rlm.best_parse(fitted, ["yak", "a", "b"]).words == ("yak", "a", "b")
    assert len(rlm.sample(fitted, 5, rng=1)) == 5
    rlm.write_grammar(fitted, tmp_path / "chain.pcfg")
    again = learning.fit(text, 3, held_out=new, **QUICK)
    for copy in [rlm.read_grammar(tmp_path / "chain.pcfg"), again]:
        assert rlm.perplexity(copy, new) == pytest.approx(rlm.perplexity(fitted, new))


def test_nothing_of_size_n_cubed_is_made():
    tracemalloc.start()
    fitted = learning.fit(TEXT, 250, **QUICK)
    rlm.perplexity(fitted, TEXT), rlm.posterior(fitted, TEXT).tags
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 250**3


@pytest.mark.parametrize(
    "options, message",
    [
        ({"shape": "ring"}, "^shape must"),
        ({"N": None}, "^N must"),
        ({"n_branching": 1}, "neither n_branching nor start"),
        ({"start": random_chain(2).to_grammar(WORDS)}, "neither n_branching nor start"),
        ({"N": 10**6}, "memory"),
    ],
)
def test_bad_input_is_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        learning.fit(TEXT, **QUICK | {"N": 2} | options)
