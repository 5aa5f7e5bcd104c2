"""A stored grammar in Chomsky normal form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import names
from ._helpers import checks
from ._helpers.frozen import Frozen


@dataclass(frozen=True, eq=False, repr=False)
class Grammar(Frozen):
    """A probabilistic context-free grammar, with the probability of every rule stored.

    It has N hidden symbols a, b, c, ... and T words B. Symbol 0 starts every sentence. Each symbol
    then yields two symbols (a -> b c) or one word (a -> B). Each parameter is kept as an attribute,
    which cannot be edited: use `dataclasses.replace`.

    Parameters
    ----------
    M
        Deep rules, shape (N, N, N): a -> b c has probability (1 - p) M[a, b, c].
    O
        Surface rules, shape (N, T): a -> B has probability p O[a, B].
    p
        The chance that a symbol yields a word: one number, or one a symbol. Each M[a] and O[a]
        sums to 1, but M[a] may be empty where p is 1, and O[a] where p is 0.
    vocabulary, symbols
        Names of the T words and the N hidden symbols; by default w0, w1, ... and S0, S1, ... If `O`
        is a data frame, its labels are matched to these by spelling.

    Examples
    --------
    >>> rlm.Grammar(M=[[[1]]], O=[[0.25, 0.75]], p=0.8, vocabulary=["ba", "da"])
    Grammar(N=1, T=2, p=0.8). Likeliest rules of the start symbol:
      S0 -> 'da'  [0.6]
      S0 -> 'ba'  [0.2]
      S0 -> S0 S0  [0.2]
    """

    M: np.ndarray
    O: np.ndarray
    p: Any = 0.51
    vocabulary: Sequence[str] = None  # type: ignore[assignment]
    symbols: Sequence[str] = None  # type: ignore[assignment]
    # Name -> (probabilities, the raw log-weights they came from). Keeping the two together lets
    # `dataclasses.replace` carry the weights over only while they still belong.
    _raw: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        raw = {name: pair for name, pair in self._raw.items() if pair[0] is getattr(self, name)}
        M = self.M if "M" in raw else checks.array("M", self.M)
        O = names.by_name("O", self.O, self.symbols, self.vocabulary)
        O = O if "O" in raw else checks.array("O", O)
        _check_shapes("M", M, "O", O)
        N, T = O.shape
        p = checks.array("p", self.p)
        if p.shape not in [(), (N,)] or not ((p >= 0) & (p <= 1)).all():
            raise ValueError(f"p must be one probability, or one for each of the {N} symbols")
        if "M" not in raw:
            _check_rows("M", M.reshape(N, -1), may_be_empty=p == 1)
        if "O" not in raw:
            _check_rows("O", O, may_be_empty=p == 0)
        self.__dict__.update(
            M=checks.read_only(M),
            O=checks.read_only(O),
            p=checks.read_only(p) if p.ndim else float(p),
            vocabulary=names.checked("vocabulary", self.vocabulary, T, "w"),
            symbols=names.checked("symbols", self.symbols, N, "S"),
            _raw=raw,
        )

    @classmethod
    def from_log_weights(
        cls,
        log_M: ArrayLike,
        log_O: ArrayLike,
        p: Any = 0.51,
        vocabulary: Any = None,
        symbols: Any = None,
    ) -> "Grammar":
        """Make a grammar from the logarithms of weights that need not sum to 1.

        `log_M` has shape (N, N, N) and `log_O` has shape (N, T). Each parent's weights are divided
        by their sum, and the raw ones are kept under those two names. The other parameters are as
        in `Grammar`.
        """
        log_O = names.by_name("log_O", log_O, symbols, vocabulary)
        log_M, log_O = checks.array("log_M", log_M), checks.array("log_O", log_O)
        _check_shapes("log_M", log_M, "log_O", log_O)
        return adopt_log_weights(log_M, log_O, p, vocabulary, symbols)

    @property
    def N(self) -> int:
        """The number of hidden symbols."""
        return self.O.shape[0]

    @property
    def T(self) -> int:
        """The number of words."""
        return self.O.shape[1]

    @property
    def p_by_symbol(self) -> np.ndarray:
        """The chance that each symbol yields a word, as an array (N,)."""
        return np.full(self.N, self.p)

    @property
    def log_M(self) -> np.ndarray:
        """The raw log-weights of a drawn grammar; for any other, log M."""
        return self._raw["M"][1] if "M" in self._raw else log(self.M)

    @property
    def log_O(self) -> np.ndarray:
        """The raw log-weights of a drawn grammar; for any other, log O."""
        return self._raw["O"][1] if "O" in self._raw else log(self.O)

    def rule_probabilities(self) -> tuple[np.ndarray, np.ndarray]:
        """The chances of a -> b c and a -> B, p included, as arrays (N, N, N) and (N, T)."""
        p = self.p_by_symbol
        return (1 - p)[:, None, None] * self.M, p[:, None] * self.O

    def to_sparse(self) -> Any:
        """The same grammar as a `SparseGrammar`. Raw log-weights are not kept."""
        from .sparse import SparseGrammar  # Its module builds on this one.

        deep, surface = self.rule_probabilities()
        rules = np.argwhere(deep), deep[deep > 0], np.argwhere(surface), surface[surface > 0]
        return SparseGrammar(*rules, self.vocabulary, self.symbols)

    def __repr__(self) -> str:
        p = "one a symbol" if np.ndim(self.p) else f"{self.p:.4g}"
        lines = [f"Grammar(N={self.N}, T={self.T}, p={p}). Likeliest rules of the start symbol:"]
        stop = self.p_by_symbol[0]
        chances = np.concatenate([(1 - stop) * self.M[0].ravel(), stop * self.O[0]])
        for rule in np.argsort(-chances, kind="stable")[: min(5, np.count_nonzero(chances))]:
            if rule < self.N**2:
                children = " ".join(self.symbols[child] for child in divmod(rule, self.N))
            else:
                children = repr(self.vocabulary[rule - self.N**2])
            lines.append(f"  {self.symbols[0]} -> {children}  [{chances[rule]:.3g}]")
        return "\n".join(lines)


def log(values: ArrayLike) -> np.ndarray:
    """The logarithm, with log 0 = -inf and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_weight_spread(eps: float) -> float:
    return math.sqrt(0.5 / eps)


def adopt_log_weights(
    log_M: np.ndarray, log_O: np.ndarray, p: Any, vocabulary: Any = None, symbols: Any = None
) -> Grammar:
    """`Grammar.from_log_weights` without a copy, for arrays that nobody else holds."""
    raw = {}
    for name, logs in [("M", log_M), ("O", log_O)]:
        rows = logs.reshape(len(logs), -1)
        top = rows.max(axis=1, keepdims=True)
        if not np.isfinite(top).all():
            raise ValueError(f"log_{name} needs a finite weight in each row, and no NaN or +inf")
        weights = rows - top
        np.exp(weights, out=weights)
        weights *= 1 / weights.sum(axis=1, keepdims=True)
        raw[name] = weights.reshape(logs.shape), checks.read_only(logs)
    return Grammar(raw["M"][0], raw["O"][0], p, vocabulary, symbols, _raw=raw)


def check_storable(N: int, T: int, advice: str) -> None:
    # Weights, probabilities, and the sampler's tables.
    checks.fits_in_memory(f"A stored grammar with N={N} and T={T}", 28 * (N**3 + N * T), advice)


def require_stored(grammar: Any, purpose: str) -> None:
    if not isinstance(grammar, Grammar):
        raise ValueError(
            f"{purpose} needs a stored grammar, not {type(grammar).__name__}. Use Ensemble.draw, "
            "or to_stored() on a lazy or sparse grammar that is small enough."
        )


def _check_shapes(deep: str, M: np.ndarray, surface: str, O: np.ndarray) -> None:
    if M.ndim != 3 or len(set(M.shape)) != 1 or not M.size:
        raise ValueError(f"{deep} must have shape (N, N, N), not {M.shape}")
    if O.ndim != 2 or len(O) != len(M) or not O.size:
        raise ValueError(f"{surface} must have shape ({len(M)}, T), not {O.shape}")


def _check_rows(name: str, rows: np.ndarray, may_be_empty: np.ndarray) -> None:
    """Refuse rows that are not distributions, and remove the rounding error from the others."""
    if not (rows >= 0).all():
        raise ValueError(f"{name} must hold probabilities, but has a negative or NaN entry")
    totals = rows.sum(axis=1)
    wrong = np.flatnonzero((abs(totals - 1) > 1e-6) & ~((totals == 0) & may_be_empty))
    if wrong.size:
        raise ValueError(
            f"{name}[{wrong[0]}] sums to {totals[wrong[0]]:.6g}, not 1. Divide each parent's "
            "weights by their sum, or use Grammar.from_log_weights."
        )
    rounded = (abs(totals - 1) > 1e-12) & (totals > 0)
    rows[rounded] /= totals[rounded, None]
