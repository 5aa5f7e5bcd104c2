"""Words that a vocabulary lacks: what they cost in a score, and how they are refused."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import names
from ._helpers import checks
from .corpus import Corpus

ANY = 'Pass unknown="any" to let it be any word.'
DICTIONARY = 10**7  # The words that there are, known to a grammar or not.


def naming_cost(corpus: Corpus, vocabulary: Sequence[str], dictionary: int = DICTIONARY) -> float:
    """The nats that it takes to say which of the dictionary's other words each new one is."""
    others = checks.count("dictionary", dictionary) - len(vocabulary)
    n_new = _lacking(corpus, vocabulary).sum()
    if n_new and others < 1:
        raise ValueError(
            f"dictionary={dictionary} leaves no room for the text's new words: it must be larger "
            f"than the grammar's {len(vocabulary):,} words"
        )
    return float(n_new * np.log(max(others, 1)))


def require_words(
    corpus: Corpus, vocabulary: Sequence[str], name: str = "the corpus", among: Any = True
) -> None:
    """For a caller with no `unknown=`. `among` marks the sentences that count."""
    counted = np.repeat(np.broadcast_to(among, len(corpus)), corpus.lengths)
    if (lacking := _lacking(corpus, vocabulary) & counted).any() and names.RARE not in vocabulary:
        advice = "Leave that sentence out, or use a grammar that has the word."
        refuse_first(corpus, lacking, vocabulary, advice, name)


def refuse_first(
    corpus: Corpus,
    lacking: np.ndarray,
    vocabulary: Sequence[str],
    advice: str,
    name: str = "the corpus",
) -> None:
    first = int(lacking.argmax())
    i = int(np.searchsorted(corpus.offsets, first, side="right")) - 1
    sentence = [corpus.vocabulary[B] for B in corpus.words[slice(*corpus.offsets[i : i + 2])]]
    where = f" in sentence {i} of {name}"
    raise refusal(sentence, first - corpus.offsets[i], vocabulary, advice, where)


def refusal(
    sentence: Sequence[str], place: int, vocabulary: Sequence[str], advice: str, where: str = ""
) -> ValueError:
    """The error for one word. Its advice is another way of reading, if that would mend it."""
    word = sentence[place]
    known = () if isinstance(vocabulary, names.NumberedNames) else vocabulary
    spelt = {entry.lower(): entry for entry in known}
    joined = ["".join(sentence[max(i, 0) : i + 2]) for i in [place - 1, place]]
    parted = [c for c in spelt if "'" in c[:2] and len(c) > 1 and word.lower().endswith(c)]
    for form in [word, *(pair for pair in joined if "'" in pair)]:
        if theirs := spelt.get(form.lower()):
            options = [f"lowercase={theirs == theirs.lower()}"] * (theirs != form)
            options += ["split_clitics=False"] * (form != word)
            advice = f"It has {theirs!r}: read the text with {', '.join(options)}."
            break
    else:
        if parted:
            advice = f"It has {parted[0]!r} apart: read the text with split_clitics=True. {advice}"
    return ValueError(f"The word {word!r}{where} is not in the vocabulary. {advice}")


def _lacking(corpus: Corpus, vocabulary: Sequence[str]) -> np.ndarray:
    return names.renumbered(corpus.words, corpus.vocabulary, vocabulary) < 0
