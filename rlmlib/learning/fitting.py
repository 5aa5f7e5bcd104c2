"""From a corpus to a good grammar in one call, by stepwise EM."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from .._helpers import checks
from .._helpers.checks import Seed
from .._helpers.progress import progress_bar
from ..corpus import Corpus, require_corpus
from ..grammar import Grammar, require_stored
from ..kinds.base import MAX_WORDS
from ..numbering import lengths_with_breaks, longest, numbered
from ..parsing.inside import log_probability, perplexity
from ..sparse import AnyGrammar
from ..unknown import require_words
from .chains import ChainStudent
from .first_guess import first_guess, vocabulary_of
from .tables import Tables
from .trees import TreeStudent

# Step k moves the counts (k + 2)^-this of the way to its batch's. That forgets too fast to settle,
# but learns quickly, and we keep only the mean of a whole round.
_FORGETTING = 1 / 3
_STEPS_A_ROUND = 5, 200  # A round is a pass through the corpus, within these bounds.
_PATIENCE, _GAIN = 5, 1e-3  # We stop when so many rounds have not cut the perplexity by this share.


def fit(
    corpus: Corpus,
    N: int | None = None,
    *,
    shape: str = "tree",
    held_out: Corpus | None = None,
    n_branching: int | None = None,
    start: Grammar | None = None,
    restarts: int | None = None,
    rounds: int | None = None,
    batch: int = 64,
    max_length: int = 40,
    min_count: int | None = None,
    watch: Callable[[Any, int], object] | None = None,
    rng: Seed = None,
    progress: bool = True,
) -> AnyGrammar:
    """Learn a grammar of N hidden symbols from sentences alone, a small batch at a time.

    After each round it takes the `perplexity` of the held-out text, and it stops when that no
    longer improves. The grammar that scored best is returned. From a random guess, each symbol
    learns its own chance p of yielding a word.

    Parameters
    ----------
    shape
        With "tree" a sentence may have any tree, and the result is a `Grammar`. With "chain" it is
        a hidden Markov model of N states, whose time is only N^2 a word. That is returned as a
        `SparseGrammar` that branches only to the right. It has 2N + 1 symbols: the start S; the
        states C1, C2, ..., which yield the words; and R1, R2, ..., each of which is the rest of a
        sentence from that state on. A sentence of one word comes straight from S. A chain takes
        neither `n_branching` nor `start`.
    held_out
        Text to stop on, and to choose between restarts. By default a tenth of `corpus` is set
        aside, and at most 2,000 sentences.
    n_branching
        So many symbols only branch, and the rest only yield words, which is much quicker. The start
        symbol is one of the first kind, but may also be a sentence of one word.
    start
        A grammar to start from, in place of `N` and a random guess. Its words stay, and a rule
        that it lacks is never learned. So it must be able to say every sentence of both texts. It
        is itself returned if no round scores better.
    restarts, rounds
        The number of random guesses, and the most rounds for each. A round is a pass through the
        corpus, of 5 to 200 batches. A small grammar is cheap, so by default it gets more of both:
        from 8 and 60 up to N = 5, to 1 and 5 from N = 45. A chain gets 1 and 5 from N = 300.
    batch
        Sentences in each step.
    max_length
        Longer sentences are left out of both texts, with a warning that counts them. Unlike in
        `em`, the likelihood is not conditioned on this.
    min_count
        Words that are heard fewer times become the one word "<unk>", which then also stands for
        every word that the grammar has not heard. The default is 2. For text that was sampled from
        a grammar it is 0, which keeps every word of `corpus.vocabulary`.
    watch
        Called after every step, with the grammar and the number of sentences heard so far. That
        slows a chain, whose grammar must then be built each time.

    Examples
    --------
    >>> toy = rlm.read_grammar(rlm.data_path("examples/toy.pcfg"))
    >>> text = rlm.sample(toy, 500, max_length=12, rng=1)
    >>> fitted = rlm.learning.fit(text, 8, restarts=1, rounds=10, rng=2, progress=False)
    >>> rlm.perplexity(fitted, text) < 1.3 * rlm.perplexity(toy, text)
    True
    >>> rlm.learning.fit(text, 20, shape="chain", restarts=1, rng=2, progress=False).N
    41
    """
    rng, N, chain = checks.generator(rng), _size(N, shape, n_branching, start), shape == "chain"
    batch = checks.count("batch", batch)
    cost = (1 if chain else n_branching or N) * N * N / 45**3
    if restarts is None:
        restarts = 1 if start else int(np.clip(0.012 / cost, 1, 8))
    restarts = checks.count("restarts", restarts)
    rounds = (
        int(np.clip(5 / cost**0.5, 5, 60)) if rounds is None else checks.count("rounds", rounds)
    )
    texts = {"corpus": corpus} | ({} if held_out is None else {"held_out": held_out})
    heard, held_out = _texts(corpus, held_out, max_length, rng)
    vocabulary = start.vocabulary if start else vocabulary_of(heard, min_count)
    T, most = len(vocabulary), max(longest(heard), longest(held_out))
    what = f"Fitting with N={N}, T={T} and sentences of up to {most} words"
    size = 120 * (N**3 + N * T) + 36 * most**2 * (N + 2)
    if chain:
        size = 800 * N**2 + 200 * N * T + 48 * N * most * max(min(batch, len(heard)), 256)
    checks.fits_in_memory(what, size, "Lower N or max_length.")
    for name, text in texts.items():
        _check_sayable(text, name, max_length, vocabulary, start)
    words, lengths = numbered(heard, vocabulary, None, T), lengths_with_breaks(heard)
    steps = int(np.clip(-(-len(heard) // batch), *_STEPS_A_ROUND))

    def new_student() -> TreeStudent | ChainStudent:
        if chain:
            return ChainStudent(words, vocabulary, N, rng)
        return TreeStudent(words, start or first_guess(words, vocabulary, N, n_branching, rng))

    def candidates() -> Iterator[tuple[float, Any, Any]]:
        for _ in range(restarts):
            student: Any = new_student()
            lessons, scores = _lessons(student, words, lengths, batch, watch, rng), list[float]()
            while len(scores) < rounds and not _stalled(scores):
                # A round's counts together are far less noisy than the running ones.
                total: list = [0, 0, 0]
                for tallies in islice(lessons, steps):
                    total = [t + new / steps for t, new in zip(total, tallies)]
                model = student.smoothed(total)
                scores.append(student.perplexity(model, held_out))
                yield scores[-1], student, model

    found = progress_bar(candidates(), restarts * rounds, "rounds", progress)
    # BLAS's threads gain nothing on matrices so small, and on a busy machine they cost a lot.
    with threadpool_limits(1):
        score, student, best = min(found, key=lambda candidate: candidate[0])
        return start if start and perplexity(start, held_out) <= score else student.grammar(best)


def _check_sayable(
    text: Corpus, name: str, max_length: int, vocabulary: Sequence[str], start: Grammar | None
) -> None:
    """The text is as the user gave it, so that an error has her number for the sentence."""
    kept = lengths_with_breaks(text) <= max_length
    require_words(text, vocabulary, name, kept)
    if start and (lost := np.isinf(log_probability(start, text.select(kept)))).any():
        raise ValueError(
            f"start cannot produce sentence {np.flatnonzero(kept)[lost][0]} of {name} "
            f"({lost.sum():,} in all). Leave such sentences out, or start from a grammar with "
            "more rules."
        )


def _stalled(scores: list[float]) -> bool:
    before = scores[:-_PATIENCE]
    return bool(before) and min(scores) > (1 - _GAIN) * min(before)


def _lessons(
    student: Any,
    words: np.ndarray,
    lengths: np.ndarray,
    batch: int,
    watch: Callable[[Any, int], object] | None,
    rng: np.random.Generator,
) -> Iterator[Tables]:
    """Each batch's counts, scaled to the whole corpus. The student learns from each in turn."""
    model, running, starts = student.guess, student.first_tallies, lengths.cumsum() - lengths
    step = n_heard = 0
    while True:
        for part in np.array_split(rng.permutation(len(lengths)), -(-len(lengths) // batch)):
            scale = len(lengths) / len(part)
            tallies = student.tallies(model, words, starts[part], lengths[part], scale)
            rate, step, n_heard = (step + 2) ** -_FORGETTING, step + 1, n_heard + len(part)
            running = [old + rate * (new - old) for old, new in zip(running, tallies)]
            model = student.smoothed(running)
            if watch:
                watch(student.grammar(model), n_heard)
            yield tallies


def _size(N: int | None, shape: str, n_branching: int | None, start: Grammar | None) -> int:
    if shape not in ["tree", "chain"]:
        raise ValueError(f'shape must be "tree" or "chain", not {shape!r}')
    if shape == "chain" and (start is not None or n_branching is not None):
        raise ValueError('shape="chain" takes neither n_branching nor start')
    if start is None:
        N = checks.count("N", N)
        if n_branching is not None:
            checks.count("n_branching", n_branching, high=N - 1)
        return N
    require_stored(start, "start")
    if N not in [None, start.N] or n_branching is not None:
        raise ValueError("start fixes the symbols, so leave out N and n_branching")
    return start.N


def _texts(
    corpus: Corpus, held_out: Corpus | None, max_length: int, rng: np.random.Generator
) -> tuple[Corpus, Corpus]:
    """What to learn from and what to stop on, without the sentences that are too long."""
    max_length = checks.count("max_length", max_length, high=MAX_WORDS)
    heard = _short(corpus, "corpus", max_length, 1 + (held_out is None))
    if held_out is not None:
        return heard, _short(held_out, "held_out", max_length, 1)
    aside = rng.permutation(len(heard)) < np.clip(len(heard) // 10, 1, 2000)
    return heard.select(~aside), heard.select(aside)


def _short(text: Corpus, name: str, max_length: int, least: int) -> Corpus:
    require_corpus(text, name)
    kept = lengths_with_breaks(text) <= max_length
    if kept.sum() < least:
        raise ValueError(
            f"{name} needs at least {least} of its sentences to be within max_length={max_length}, "
            f"and has {kept.sum()}"
        )
    if kept.all():
        return text
    warnings.warn(
        f"{len(text) - kept.sum():,} of the {len(text):,} sentences of {name} are longer than "
        f"max_length={max_length}, and are left out.",
        stacklevel=4,
    )
    return text.select(kept)
