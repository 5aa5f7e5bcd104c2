"""The rule by which measurements under several choices become one verdict."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._helpers import checks
from . import findings, wording

# From the strongest to the weakest.
WORDS = ["holds", "mostly holds", "holds in part", "undecided", "mostly fails", "fails"]


class Verdict(NamedTuple):
    """A verdict in a word or two, and a sentence with the counts and the exceptions behind it."""

    word: str
    tally: str


def judge(found: pd.DataFrame, low: float, high: float, n_errors: float = 2.0) -> Verdict:
    """Whether the rows of one finding lie between `low` and `high`.

    A row passes if its `value`, give or take `n_errors` of its `error`, lies inside, and fails if
    it lies wholly outside. The claim **holds** if most rows pass and no value is outside. It
    **mostly holds** if most pass, and three times as many as fail. **Fails** and **mostly fails**
    mirror these. Otherwise it **holds in part** if some pass and some fail, or is **undecided**.
    A row with an `n` takes Student's t interval of the same confidence.

    >>> import pandas as pd
    >>> found = pd.DataFrame({"value": [1, 1, 1, 3], "error": 0.1, "choice: k": [10, 20, 40, 80]})
    >>> rlm.claims.judge(found, 0.5, 2)
    Verdict(word='mostly holds', tally='Of 4 ways to measure it, 3 pass and 1 fails (k = 80).')
    """
    reach = findings.reach(found, checks.number("n_errors", n_errors, low=0))
    value = found.value.to_numpy(float)
    least, most = value - reach, value + reach
    passes, fails = (low <= least) & (most <= high), (most < low) | (high < least)
    inside, outside = (low <= value) & (value <= high), (value < low) | (value > high)
    if 2 * passes.sum() > len(value) and passes.sum() >= 3 * fails.sum():
        word = "holds" if inside.all() else "mostly holds"
    elif 2 * fails.sum() > len(value) and fails.sum() >= 3 * passes.sum():
        word = "fails" if outside.all() else "mostly fails"
    else:
        word = "holds in part" if passes.any() and fails.any() else "undecided"
    outcomes = np.select([passes, fails, np.isnan(value)], range(3), 3)
    return Verdict(word, _tally(outcomes, found))


_OUTCOMES = [
    ("passes", "pass"),
    ("fails", "fail"),
    ("gives no value", "give no value"),
    ("is too close to call", "are too close to call"),
]


def _tally(outcomes: np.ndarray, found: pd.DataFrame) -> str:
    """The commonest outcome comes first, and each of the others says where it happens."""
    if len(outcomes) < 2:
        return ""
    parts: list[str] = []
    for outcome, n in Counter(sorted(outcomes)).most_common():
        place = _shared(found, outcomes == outcome) if parts else ""
        parts.append(f"{n} {_OUTCOMES[outcome][n > 1]}" + (f" ({place})" if place else ""))
    *first, last = parts
    whole = f"both{last.removeprefix('2')}" if len(outcomes) == 2 else f"all {last}"
    listed = f"{', '.join(first)} and {last}" if first else whole
    return f"Of {len(outcomes)} ways to measure it, {listed}."


def _shared(found: pd.DataFrame, rows: np.ndarray) -> str:
    """The choices that set these rows apart: those that take at most half of their values there."""
    words = wording.load(found["found in"].iloc[0] if "found in" in found else "")
    return "; ".join(
        words.phrase(name, column[rows].unique())
        for name, column in findings.choices(found).items()
        if 2 * column[rows].nunique() <= column.nunique()
    )
