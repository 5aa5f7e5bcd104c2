"""Each month of a child's speech, beside her adult's and two speakers who learn nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from .. import names
from .._helpers import checks
from .._helpers.checks import Seed
from .._helpers.progress import progress_bar
from ..corpus import Corpus
from ..measures.agreement import order_agreement
from ..measures.controls import shuffle, subsample
from ..measures.graphs import clustering, degrees
from ..measures.observables import surface_entropy
from .roster import Child, bare

Measure = Callable[[Corpus, Corpus | None, np.ndarray], dict[str, float]]
KEYS = ["corpus", "child", "speaker", "age", "size", "version"]
_FUNCTION_WORDS, _DROPPED_WORDS, _LAST_MONTHS = 20, 100, 4


def measure(text: Corpus, reference: Corpus | None, common: np.ndarray) -> dict[str, float]:
    """The measures that `cohorts.monthly` takes of one sample of speech.

    The result has these keys:

    - `clustering` and `degree`: the word graph's `clustering`, and the mean of its `degrees`.
    - `length`: the mean length of utterance, in words.
    - `entropy`: the `surface_entropy` of single words, in nats.
    - `function words`: the share of the sample's words that are in `common`.
    - `order agreement`: the `order_agreement` with `reference`, or NaN if there is none.

    `reference` is adult speech. `common` has the adults' 20 commonest words, as indices into
    `text.vocabulary`.
    """
    links = degrees(text)
    return {
        "clustering": clustering(text),
        "degree": links.sum() / max(len(links), 1),
        "length": text.lengths.mean(),
        "entropy": surface_entropy(text),
        "function words": (common[:, None] == text.words).any(axis=0).mean()
        if len(common)
        else np.nan,
        "order agreement": order_agreement(text, reference) if reference else np.nan,
    }


def monthly(
    children: Sequence[Child],
    word_sizes: int | Sequence[int] = (500,),
    n_utterances: int | None = None,
    n_resamples: int = 20,
    seed: int = 0,
    measure: Measure = measure,
    *,
    progress: bool = True,
) -> pd.DataFrame:
    """Measure each month of each child's speech, beside her adult's and two controls.

    The table has a row for each `corpus`, `child`, `speaker`, `age`, `size` and `version`, and a
    column for each measure, which is its mean over samples of that size. The speakers are those of
    `cohorts.speakers`, and the age is the middle of the month. The version is "speech", or for the
    child and her adult also "shuffled". A month with too little speech for a size has no row.

    Parameters
    ----------
    children
        The list from `cohorts.read`.
    word_sizes
        The number of words in a sample, or several such sizes.
    n_utterances
        If given, samples of this many utterances are one more size.
    n_resamples
        The number of samples of the first size. Other sizes, and shuffled versions, get a quarter.
    measure
        A function like `cohorts.measure`.

    Examples
    --------
    >>> children, roster = rlm.cohorts.read(rlm.data_path("examples/child"), progress=False)
    >>> months = rlm.cohorts.monthly(children, word_sizes=20, n_resamples=2, progress=False)
    >>> months.query("version == 'speech'")[["speaker", "age", "size"]]
      speaker   age      size
    1   child  20.5  20 words
    3   child  24.5  20 words
    5   child  30.5  20 words
    """
    listed = list(children) if isinstance(children, Iterable) else [children]
    if not all(isinstance(child, Child) for child in listed):
        raise ValueError("children must be the list in `children, roster = cohorts.read(...)`")
    if not callable(measure):
        raise ValueError(f"measure must be a function like cohorts.measure, not {measure!r}")
    n_resamples, seed = checks.count("n_resamples", n_resamples), checks.count("seed", seed, 0)
    several = isinstance(word_sizes, Iterable) and not isinstance(word_sizes, str)
    sizes = [checks.count("word_sizes", n) for n in (word_sizes if several else [word_sizes])]  # type: ignore[union-attr]
    cuts: dict[str, Callable[..., Corpus | None]] = {
        f"{n} words": partial(_words, n) for n in sizes
    }
    if n_utterances:
        n = checks.count("n_utterances", n_utterances)
        cuts[f"{n} utterances"] = partial(_utterances, n)
    if not cuts:
        raise ValueError("word_sizes must have a size, such as 500, unless n_utterances is given")
    rows = []
    for child in progress_bar(listed, len(listed), "children", progress):
        rng = np.random.default_rng([seed, len(child.speech.words)])
        reference = child.reference
        ranked = _ranked(reference or child.adult)
        for age, speaker, text in speakers(child, 1, rng):
            common = names.positions(ranked[:_FUNCTION_WORDS], text.vocabulary)
            for i, (size, cut) in enumerate(cuts.items()):
                for version in ["speech", "shuffled"][: 1 + (speaker in ["child", "mother"])]:
                    n = n_resamples if i == 0 and version == "speech" else -(-n_resamples // 4)
                    samples = [s for _ in range(n) if (s := cut(text, rng))]
                    texts = [shuffle(s, rng=rng) if version == "shuffled" else s for s in samples]
                    labels = dict(
                        zip(KEYS, [child.corpus, child.name, speaker, age, size, version])
                    )
                    rows += [labels | measure(each, reference or None, common) for each in texts]
    return (
        pd.DataFrame(rows).groupby(KEYS, as_index=False).mean()
        if rows
        else pd.DataFrame(columns=KEYS)
    )


def changes(months: pd.DataFrame, split: float = 24, reach: float = 8) -> pd.Series:
    """Each measure's mean in the `reach` months after the age `split`, less that in those before.

    `months` is a table from `cohorts.monthly`, and `split` is in months. The result is indexed by
    `corpus`, `child`, `speaker`, `size`, `version` and `measure`. A speaker who lacks either side
    is left out.
    """
    if not (isinstance(months, pd.DataFrame) and {*KEYS} <= {*months.columns}):
        raise ValueError(f"months must be a table from cohorts.monthly, with {', '.join(KEYS)}")
    split, reach = checks.number("split", split, low=0), checks.temperature("reach", reach)
    near = months[(months.age - split).abs() <= reach].melt(KEYS, var_name="measure").dropna()
    by = [key for key in KEYS if key != "age"] + ["measure"]
    before, after = (
        near[side].groupby(by).value.mean() for side in [near.age < split, near.age >= split]
    )
    return (after - before).dropna().astype(float)


def beyond_controls(changes: pd.Series) -> pd.Series:
    """Each child's own `cohorts.changes`, and what is left of them after each control's.

    The index level `speaker` gives way to `change`, which is "child", "less fixed grammar" or
    "less words left out".
    """
    controls = ["fixed grammar", "words left out"]
    table = changes.unstack("speaker").reindex(columns=["child", *controls])
    less = {f"less {control}": table.child - table[control] for control in controls}
    return pd.concat({"child": table.child, **less}, names=["change"]).dropna()


def speakers(child: Child, months: float = 1, rng: Seed = 0) -> Iterator[tuple[float, str, Corpus]]:
    """A child's speech in each span of `months`, beside her adult's and that of two controls.

    It yields the age at the middle of a span, the name of a speaker, and a corpus of all that the
    speaker says in that span. The speakers are:

    - "child".
    - "mother": her adult, whoever that is.
    - "fixed grammar": utterances from her last four months, drawn to match this span's lengths. It
      needs a fifth month.
    - "words left out": her adult, dropping as many uses of the adults' 100 commonest words as
      brings the mean length nearest to the child's.
    """
    rng = checks.generator(rng)
    hers, adults = (
        {age + months / 2: bare(part) for age, part in text.by_age(months).items()} if text else {}
        for text in [child.speech, child.adult]
    )
    ages = np.floor(np.asarray(child.speech.child_ages))
    last = bare(child.speech.select(ages >= np.unique(ages)[-_LAST_MONTHS:][0]))
    dropped = names.positions(_ranked(child.reference or child.adult), child.adult.vocabulary)
    for age, text in hers.items():
        yield age, "child", text
        if len(last) < len(child.speech):
            yield age, "fixed grammar", _at_lengths(last, text, rng)
    for age, text in adults.items():
        yield age, "mother", text
        if age in hers:
            yield age, "words left out", _shortened(text, dropped, hers[age], rng)


def _words(n: int, text: Corpus, rng: np.random.Generator) -> Corpus | None:
    return subsample(text, n, rng=rng) if len(text.words) >= n else None


def _utterances(n: int, text: Corpus, rng: np.random.Generator) -> Corpus | None:
    return text.select(rng.permutation(len(text))[:n]) if len(text) >= n else None


def _ranked(text: Corpus) -> list[str]:
    counts = np.bincount(text.words)
    order = np.argsort(-counts, kind="stable")[: min(_DROPPED_WORDS, np.count_nonzero(counts))]
    return [text.vocabulary[i] for i in order]


def _at_lengths(pool: Corpus, like: Corpus, rng: np.random.Generator) -> Corpus:
    """For each utterance of `like`, one of `pool` of that length, or else the next longer.

    None comes twice until all of its length have come once.
    """
    order = np.lexsort([rng.random(len(pool)), pool.lengths])
    lengths = pool.lengths[order]
    first = np.searchsorted(lengths, like.lengths.clip(max=lengths[-1]))
    turn = pd.Series(first).groupby(first).cumcount().to_numpy()
    return pool.select(
        order[first + turn % (np.searchsorted(lengths, lengths[first], "right") - first)]
    )


def _shortened(text: Corpus, words: np.ndarray, like: Corpus, rng: np.random.Generator) -> Corpus:
    """`text` with each use of `words` dropped by chance, to get near the mean length of `like`."""
    luck = np.where(np.isin(text.words, words), rng.random(len(text.words)), 2)
    rates, safest = np.linspace(0, 1, 51)[:, None], np.maximum.reduceat(luck, text.offsets[:-1])
    lengths = (luck >= rates).sum(axis=1) / np.maximum((safest >= rates).sum(axis=1), 1)
    kept = luck >= rates[abs(lengths - like.lengths.mean()).argmin()]
    before = np.append(0, kept.cumsum())
    starts, (sentence, place) = before[text.offsets], text.breaks.T
    alive = np.diff(starts) > 0
    breaks = np.column_stack(
        [alive.cumsum()[sentence] - 1, before[text.offsets[sentence] + place] - starts[sentence]]
    )
    return Corpus(
        text.words[kept], np.unique(starts), text.vocabulary, breaks=breaks[alive[sentence]]
    )
