"""Draw sentences, with their trees, from a grammar of any kind."""

from .._helpers import checks
from .._helpers.checks import Seed
from ..forest import MAX_LENGTH, Forest
from ..kinds import MaxLength, kind_of
from ..lazy import LazyGrammar
from ..sparse import AnyGrammar


def sample(
    grammar: AnyGrammar | LazyGrammar,
    n_sentences: int,
    *,
    max_length: MaxLength = "auto",
    length: int | None = None,
    rng: Seed = None,
) -> Forest:
    """Draw independent sentences with their trees, each grown from the start symbol.

    Parameters
    ----------
    max_length
        Longer sentences are redrawn, never cut short, so the result follows the grammar
        conditioned on the length. At most 10^6. The default is 1,000, or the length of a
        `Hierarchy`'s sentences if that is more.
    length
        Every sentence has exactly this many words, however rare that is, and `max_length` does
        not apply. At most 2,000, except in a hierarchy.
    rng
        A seed or a NumPy Generator.

    Examples
    --------
    >>> grammar = rlm.Ensemble(N=3, T=4, eps_d=0.2, eps_s=0.2).draw(rng=1)
    >>> rlm.sample(grammar, 4, rng=2).sentences()
    [['w3'], ['w3'], ['w3'], ['w3', 'w2', 'w2', 'w1', 'w2', 'w2']]
    """
    kind = kind_of(grammar)
    n_sentences = checks.count("n_sentences", n_sentences, low=0)
    max_length = kind.cut_off(max_length, MAX_LENGTH)
    checks.fits_in_memory(f"n_sentences={n_sentences}", 40 * n_sentences, "Draw fewer at a time.")
    if length is None:
        return kind.sample(n_sentences, max_length, checks.generator(rng))
    return kind.sample_of_length(n_sentences, length, checks.generator(rng))
