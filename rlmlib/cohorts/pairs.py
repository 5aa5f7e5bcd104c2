"""A child's two-word utterances: their order, their different words, and what those say of her."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from .._helpers import checks
from .._helpers.checks import Seed
from ..corpus import Corpus
from ..measures.agreement import side_consistency
from .monthly import speakers
from .roster import Child


def first_and_later(text: Corpus, n_pairs: int = 60, split: float = 24) -> dict[str, float]:
    """The `side_consistency` of a speaker's `first` pairs, and of her `later` ones.

    The first are from before the child is `split` months old, and the later ones from two to eight
    months after that. A value is NaN if there are fewer than `n_pairs` different pairs.
    """
    if (ages := text.child_ages) is None:
        raise ValueError("text needs the child's ages: read it with cohorts.read")
    spans = {"first": ages < split, "later": (ages >= split + 2) & (ages < split + 8)}
    return {name: side_consistency(text.select(span), n_pairs) for name, span in spans.items()}


def pair_sets(months: Iterable[tuple[float, Corpus]], n_pairs: int = 60) -> pd.DataFrame:
    """A row for each set of `n_pairs` different two-word utterances, one set after another.

    `months` has an age and the speech at that age, in order. A pair of words counts once in a set,
    in whichever order it comes. The columns are the mean `age` of the set's pairs, its different
    `words`, its `side` consistency, and the uses of its three commonest words (`top three`).

    Examples
    --------
    >>> said = rlm.Corpus.from_sentences([["more", "milk"], ["more", "milk"], ["more", "tea"]])
    >>> rlm.cohorts.pair_sets([(20.5, said)], n_pairs=2)
        age  words  side  top three
    0  20.5    3.0   1.0        4.0
    """
    n_pairs, rows = checks.count("n_pairs", n_pairs, low=2), []
    found: dict[frozenset, tuple[float, list]] = {}
    for age, text in months:
        for pair in text.select(text.lengths == 2).sentences(breaks=True):
            if len(pair) == len(set(pair)) == 2:
                found.setdefault(frozenset(pair), (age, pair))
            if len(found) == n_pairs:
                ages, pairs = zip(*found.values())
                side = side_consistency(Corpus.from_sentences(pairs), n_pairs)
                uses = np.sort(np.unique(pairs, return_counts=True)[1])
                rows.append([np.mean(ages), len(uses), side, uses[-3:].sum()])
                found = {}
    return pd.DataFrame(rows, columns=["age", "words", "side", "top three"], dtype=float)


def compare_sets(
    sets: pd.DataFrame, start: float, within: float = 3, after: float = 6
) -> dict[str, float]:
    """How a speaker's later `cohorts.pair_sets` differ from her first ones.

    `start` is the age of the child's very first set, which must be under 30 months. The first sets
    are those `within` so many months of it. The later ones are from `after` so many, until she is
    four. The result has `start`, the mean different words in the `first` and `later` sets, and
    their `change` in per cent. It also has the `side` consistency of the first sets and its `rise`,
    and the words gained by using the three commonest less (`frames`).
    """
    first = sets[sets.age.between(start - 1, start + within) & (start < 30)].mean()
    later = sets[sets.age.between(start + after, 48)].mean()
    return {
        "start": start,
        "first": first.words,
        "later": later.words,
        "change": 100 * (later.words / first.words - 1),
        "side": first.side,
        "rise": later.side - first.side,
        "frames": first["top three"] - later["top three"],
    }


def growth(child: Child, n_pairs: int = 60, rng: Seed = 0) -> pd.DataFrame:
    """`cohorts.compare_sets` for a child, her adult and the two controls of `cohorts.speakers`.

    It has a row for each, with the columns `corpus`, `child` and `speaker` in front.
    """
    months: dict[str, list[tuple[float, Corpus]]] = {}
    for age, speaker, text in speakers(child, 1, rng):
        months.setdefault(speaker, []).append((age, text))
    sets = {speaker: pair_sets(own, n_pairs) for speaker, own in months.items()}
    start, who = sets["child"].age.min(), {"corpus": child.corpus, "child": child.name}
    return pd.DataFrame({**who, "speaker": s, **compare_sets(sets[s], start)} for s in sets)


def childhood(rows: pd.DataFrame, margin: float = 10, ordered: float = 0.6) -> pd.Series:
    """The name of each row's childhood, from its `change` and `side` in `cohorts.growth`.

    A fall of over `margin` per cent is "cooling". Otherwise a side consistency below `ordered` is
    "extensive growth", and a rise of over `margin` is "growth". The rest are "none of these", or
    "cannot tell" if there is no change to judge.
    """
    cases = {
        "cannot tell": rows.change.isna(),
        "cooling": rows.change < -margin,
        "extensive growth": rows.side < ordered,
        "growth": rows.change > margin,
    }
    return pd.Series(np.select(list(cases.values()), list(cases), "none of these"), rows.index)


def group_childhood(rows: pd.DataFrame, ordered: float = 0.6) -> tuple[str, pd.DataFrame]:
    """The name of a whole group's childhood, and the three 95% intervals that decide it.

    `rows` has the `cohorts.growth` of its children. The intervals are those of their mean change,
    of their side consistency, and of their change less their adults'. Each needs three children.
    A change wholly below 0 is "cooling", and otherwise a side consistency wholly below `ordered` is
    "extensive growth". "Growth" needs all three wholly above those bounds, with 0 for the last.
    Anything else is "cannot tell".
    """
    from scipy.stats import ttest_1samp  # Slow to import.

    def interval(values: pd.Series) -> list[float]:
        ends = ttest_1samp(values, 0).confidence_interval() if len(values) > 2 else [np.nan] * 2
        return [values.mean(), *ends, len(values)]

    each = rows.set_index(["corpus", "child", "speaker"])
    changes = each.change.unstack().reindex(columns=["child", "mother"])
    measures = {
        "change in different words (%)": changes.child,
        "side consistency of the first sets": each.side.unstack().child,
        "change less the adult's": changes.child - changes.mother,
    }
    found = [interval(values.dropna()) for values in measures.values()]
    tests = pd.DataFrame(found, list(measures), ["mean", "low", "high", "children"])
    tests["bound"] = [0, ordered, 0]
    cools, disordered, _ = tests.high < tests.bound
    if cools or disordered:
        return "cooling" if cools else "extensive growth", tests
    return "growth" if (tests.low > tests.bound).all() else "cannot tell", tests
