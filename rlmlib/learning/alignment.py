"""Match a student's symbols to her teacher's. Their numbers are arbitrary, except for the start."""

import numpy as np
import scipy  # Its slower parts load when they are first used.

from .. import names
from ..grammar import Grammar, require_stored


def align(student: Grammar, teacher: Grammar) -> Grammar:
    """The student's grammar, with her symbols reordered and renamed to match the teacher's.

    Symbol 0 stays. The match seeks the largest overlap by a local search. That is the sum over
    rules of sqrt(P Q), where P and Q are a rule's probabilities in the two grammars. A student's
    spare symbols come last. The words that she shares with the teacher come first, in the teacher's
    order. Every sentence keeps its probability.

    Examples
    --------
    >>> teacher = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> swap = [0, 2, 1]
    >>> student = rlm.Grammar(teacher.M[np.ix_(swap, swap, swap)], teacher.O[swap])
    >>> np.allclose(rlm.learning.align(student, teacher).M, teacher.M)
    True
    """
    for grammar in [student, teacher]:
        require_stored(grammar, "align")
    if student.N < teacher.N:
        raise ValueError(f"student has {student.N} symbols, fewer than the teacher's {teacher.N}")
    words = names.positions(teacher.vocabulary, student.vocabulary)
    shared = words[words >= 0]
    (ours, said), (hers, meant) = (map(np.sqrt, g.rule_probabilities()) for g in [student, teacher])
    lexical = meant[:, words >= 0] @ said[:, shared].T
    # Sorted weights do not depend on the numbering, and tell symbols apart when words do not.
    shapes = sum(
        np.sort(_rows(hers, axis)) @ np.sort(_rows(ours, axis))[:, -(teacher.N**2) :].T
        for axis in range(3)
    )
    trials = [_climb(_best(start), ours, hers, lexical) for start in [lexical, lexical + shapes]]
    matched = max(trials, key=lambda trial: trial[0])[1]
    order = np.append(matched, np.setdiff1d(range(student.N), matched))
    words = np.append(shared, np.setdiff1d(range(student.T), shared))
    taken = dict.fromkeys(teacher.symbols)
    for a in order[teacher.N :]:
        names.fresh(student.symbols[a], taken)
    return Grammar(
        student.M[np.ix_(order, order, order)],
        student.O[order][:, words],
        student.p[order] if np.ndim(student.p) else student.p,
        [student.vocabulary[B] for B in words],
        list(taken),
    )


def _rows(deep: np.ndarray, axis: int) -> np.ndarray:
    """Each symbol's rules as the parent, the left child or the right child."""
    return np.moveaxis(deep, axis, 0).reshape(deep.shape[axis], -1)


def _best(scores: np.ndarray) -> np.ndarray:
    """The student's symbol for each of the teacher's."""
    return np.append(0, 1 + scipy.optimize.linear_sum_assignment(-scores[1:, 1:])[1])


def _climb(
    order: np.ndarray, ours: np.ndarray, hers: np.ndarray, lexical: np.ndarray
) -> tuple[float, np.ndarray]:
    """Match each symbol afresh, given the others' last match, for as long as the overlap grows."""
    found, everyone = (-1.0, order), np.arange(len(ours))
    while True:
        overlap = (hers * ours[np.ix_(order, order, order)]).sum() + lexical[:, order].trace()
        if overlap <= found[0]:
            return found
        found, scores = (overlap, order), lexical.copy()
        for axis in range(3):
            part = ours[np.ix_(*(everyone if i == axis else order for i in range(3)))]
            scores += _rows(hers, axis) @ _rows(part, axis).T
        order = _best(scores)
