"""The loss, and the learners that yield a grammar after each step."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax, xlogy

from .. import exact
from .._helpers import checks
from .._helpers.progress import progress_bar
from ..corpus import Corpus, require_corpus
from ..grammar import Grammar, log, require_stored
from ..hierarchy import Hierarchy
from ..numbering import lengths_with_breaks
from ..parsing.inside import Counts, log_probability
from ..parsing.saddle import saddle_point
from ..sparse import AnyGrammar, require_rules
from ..unknown import DICTIONARY, naming_cost, require_words
from .hierarchy import em_step
from .phrases import rule_counter
from .tables import Layout, Tables

Steps = Iterable[tuple[Any, float]]


def loss(
    grammar: AnyGrammar,
    corpus: Corpus,
    max_length: int | None = None,
    *,
    dictionary: int = DICTIONARY,
) -> float:
    """Minus the log-likelihood of a corpus, in nats a word.

    If the text was cut off at `max_length` words, give that, and the likelihood is conditioned on
    it. A break counts as one word.

    The ends of sentences cost nats but are not counted as words, so exp(loss) is not the figure by
    which language models are compared. That is `rlmlib.perplexity`. As there, a new word has the
    chance of "<unk>", divided by the number of words in the `dictionary` that the grammar lacks.
    """
    _check_text(grammar, corpus, max_length, learning=False)
    nats = naming_cost(corpus, grammar.vocabulary, dictionary)
    nats -= log_probability(grammar, corpus).sum() - len(corpus) * _log_passing(grammar, max_length)
    return float(nats / (len(corpus.words) + len(corpus.breaks)))


def gradient(grammar: Grammar, counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    """The derivatives of a log-likelihood with respect to a grammar's raw log-weights.

    `counts` comes from `expected_counts`, or is the `counts` of a `saddle_point`. The result is two
    arrays, with the shapes of `grammar.log_M` and `grammar.log_O`.
    """
    require_stored(grammar, "gradient")
    layout = Layout(grammar)
    deep, surface, _ = layout.gradients(layout.tallies(counts.M, counts.O))
    return deep.reshape(grammar.M.shape), surface


def em(
    student: AnyGrammar,
    corpus: Corpus,
    steps: int = 50,
    *,
    pseudocount: float = 0.01,
    max_length: int | None = None,
    keep_deep: bool = False,
    progress: bool = True,
) -> Steps:
    """Learn from sentences alone by expectation-maximisation, one step at a time.

    It yields `(grammar, objective)` for the student as given, and after each of the `steps`. The
    objective is the log-likelihood in nats, plus `pseudocount` times the sum of the logarithms of
    all of the grammar's M and O. No step lowers it.

    Parameters
    ----------
    student
        The grammar to start from. If she has one p, the chance of yielding a word, she learns one
        p, and if she has one a symbol she learns each. A sparse student stays sparse, with one p a
        symbol. A `Hierarchy` stays one, and learns the probabilities of its classes and its rules.
    pseudocount
        Uses that are added to each rule's count. A sparse student adds them only to her own rules,
        and a hierarchy to its own rules and classes.
    max_length
        If the text was cut off at this many words, the likelihood is conditioned on that.
    keep_deep
        If true, the deep rules M are given rather than learned. A hierarchy has no others.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> text = rlm.sample(grammar, 200, max_length=10, rng=2)
    >>> student = rlm.Ensemble(N=3, T=4, eps_d=5, eps_s=5).draw(rng=3)
    >>> steps = rlm.learning.em(student, text, 2, max_length=10, progress=False)
    >>> [round(rlm.learning.loss(g, text, max_length=10), 2) for g, _ in steps]
    [2.1, 1.69, 1.66]
    """
    _check_text(student, corpus, max_length)
    pseudocount, m = checks.number("pseudocount", pseudocount, low=0), len(corpus)
    hear = _listener(student, corpus)

    def step_by_level(tree: Hierarchy) -> tuple[float, Hierarchy]:
        # All of its sentences have one length, so a cut-off hides none.
        objective, following = em_step(tree, corpus, pseudocount)
        _check_heard(objective, tree, corpus)
        return objective, tree if keep_deep else following

    def step(grammar: AnyGrammar) -> tuple[float, AnyGrammar]:
        # E: how often each rule was used, if this grammar spoke the text.
        counts, layout = hear(grammar), Layout(grammar)
        tallies = layout.tallies(counts.M, counts.O, pseudocount)
        likelihood = counts.log_likelihood - m * _log_passing(grammar, max_length)
        prior = sum(xlogy(pseudocount, table).sum() for table in layout.tables[:2])
        # M: the grammar under which those uses are likeliest.
        if max_length is None:
            tables = layout.in_proportion(tallies, keep_deep)
        else:
            tables = _within_cut_off(layout, tallies, m, max_length, keep_deep)
        return likelihood + prior, layout.build(tables)

    if isinstance(student, Hierarchy):
        return _iterate(step_by_level, student, steps, progress)
    return _iterate(step, student, steps, progress)


def gradient_flow(
    student: Grammar,
    corpus: Corpus,
    steps: int = 200,
    *,
    rate: float = 10.0,
    max_length: int | None = None,
    keep_deep: bool = False,
    progress: bool = True,
) -> Steps:
    """Learn from sentences alone by climbing the gradient of their log-likelihood.

    This is Eqs. 27-28 in the log-weights. It yields `(grammar, log_likelihood)` for the student as
    given, and after each of the `steps`. A step adds `rate` times the gradient of the
    log-likelihood per word, so `rate` is the paper's k dt. For p it is at most 0.5. `student`,
    `max_length` and `keep_deep` are as in `learning.em`, but the student must be stored.
    """
    require_stored(student, "gradient_flow")
    _check_text(student, corpus, max_length)
    hear, m = _listener(student, corpus), len(corpus)

    def listen(grammar: Grammar) -> Counts:
        counts = hear(grammar)
        if max_length is None:
            return counts
        deep, surface = exact.rule_counts(grammar, max_length)
        value = counts.log_likelihood - m * _log_passing(grammar, max_length)
        return Counts(value, counts.M - m * deep, counts.O - m * surface)

    return _ascend(listen, len(corpus.words), student, steps, rate, keep_deep, progress)


def from_tags(
    student: Grammar,
    rho: ArrayLike,
    n_sentences: int,
    steps: int = 200,
    *,
    rate: float = 10.0,
    progress: bool = True,
) -> Steps:
    """The paper's learner, which is told the hidden symbol above each word.

    `rho[a, B]` counts word B under symbol a in a text of `n_sentences` sentences, as `tag_counts`
    gives. It climbs the log-likelihood of `saddle_point` by Eqs. 27-28. `student`, `steps`, `rate`
    and what it yields are as in `learning.gradient_flow`.

    It takes no cut-off. With one p, a cut-off changes the p that is learned, but not M or O.
    """
    require_stored(student, "Learning")
    _check_memory(student, 1)
    rho = saddle_point(student, rho, n_sentences).counts.O

    def listen(grammar: Grammar) -> Counts:
        return saddle_point(grammar, rho, n_sentences).counts

    return _ascend(listen, rho.sum(), student, steps, rate, False, progress)


def _within_cut_off(
    layout: Layout, tallies: Tables, m: int, max_length: int, keep_deep: bool
) -> Tables:
    """Tables with no lower Q = sum of tally * log(weight) - m log P(length <= max_length).

    Q has no closed maximum. Adding the uses that the cut-off hides gives a step that points uphill,
    and we halve it until Q does not fall. With one p, this changes only the step in p.
    """

    def Q(tables: Tables) -> float:
        fit = sum(xlogy(t, np.maximum(row, 1e-300)).sum() for t, row in zip(tallies, tables))
        return fit - m * _log_passing(layout.build(tables), max_length)

    old, here = layout.tables, Q(layout.tables)
    spoken = layout.tallies(*(m * uses for uses in exact.rule_counts(layout.grammar, max_length)))
    new = layout.in_proportion([t + h for t, h in zip(tallies, layout.hidden(spoken))], keep_deep)
    for _ in range(30):
        if Q(new) >= here:
            return new
        new = [(a + b) / 2 for a, b in zip(new, old)]
    return old


def _ascend(
    listen: Callable[[Grammar], Counts],
    n_words: float,
    student: Grammar,
    steps: int,
    rate: float,
    keep_deep: bool,
    progress: bool,
) -> Steps:
    rate = checks.number("rate", rate, low=0)
    # p is used at every node, so its direction is far stiffer than any rule's.
    rates = np.array([0 if keep_deep else rate, rate, min(rate, 0.5)]) / n_words

    def step(grammar: Grammar) -> tuple[float, Grammar]:
        counts, layout = listen(grammar), Layout(grammar)
        slopes = layout.gradients(layout.tallies(counts.M, counts.O))
        new = [
            softmax(np.maximum(log(t), -1e300) + k * g, axis=1)
            for t, k, g in zip(layout.tables, rates, slopes)
        ]
        return counts.log_likelihood, layout.build(new)

    return _iterate(step, student, steps, progress)


def _iterate(
    step: Callable[[Any], tuple[float, Any]], student: AnyGrammar, steps: int, progress: bool
) -> Steps:
    total = checks.count("steps", steps, low=0) + 1

    def history(grammar: AnyGrammar) -> Iterator[tuple[AnyGrammar, float]]:
        for _ in progress_bar(range(total), total, "learning", progress):
            objective, following = step(grammar)
            yield grammar, float(objective)
            grammar = following

    return history(student)


def _check_text(
    student: AnyGrammar, corpus: Corpus, max_length: int | None, learning: bool = True
) -> None:
    require_rules(student, "Learning")
    require_corpus(corpus)
    if not len(corpus):
        raise ValueError("corpus has no sentences")
    require_words(corpus, student.vocabulary)
    longest = lengths_with_breaks(corpus).max()
    if learning and isinstance(student, Grammar):
        _check_memory(student, longest)
    if max_length is not None and longest > checks.count("max_length", max_length):
        raise ValueError(
            f"max_length={max_length}, but the corpus has a sentence of {longest} words"
        )


def _check_memory(student: Grammar, longest: int) -> None:
    """A step holds about a dozen arrays of the size of the grammar, and both passes' charts."""
    N, T = student.N, student.T
    checks.fits_in_memory(
        f"Learning with N={N}, T={T} and sentences of up to {longest} words",
        96 * (N**3 + N * T) + 36 * longest**2 * (N + 2),
        "Use a smaller student, or shorter sentences.",
    )


def _listener(student: AnyGrammar, corpus: Corpus) -> Callable[[Any], Counts]:
    count = rule_counter(student, corpus)

    def hear(grammar: AnyGrammar) -> Counts:
        counts = count(grammar)
        _check_heard(counts.log_likelihood, grammar, corpus)
        return counts

    return hear


def _check_heard(log_likelihood: float, grammar: AnyGrammar, corpus: Corpus) -> None:
    if log_likelihood == -np.inf:
        sentence = log_probability(grammar, corpus).argmin()
        raise ValueError(
            f"The student cannot produce sentence {sentence} of the corpus. Start from a "
            "hotter grammar, or one with more rules, or leave that sentence out."
        )


def _log_passing(grammar: AnyGrammar, max_length: int | None) -> float:
    if max_length is None:
        return 0.0
    return float(log(exact.length_probabilities(grammar, max_length).sum()))
