"""The words of a text, counted by the hidden symbol just above each."""

import numpy as np

from .._helpers import checks
from ..forest import Forest, require_forest


def tag_counts(forest: Forest) -> np.ndarray:
    """How often each word B stands under each hidden symbol a, as an array `rho[a, B]`.

    This is rho of Eq. 19, from which `learning.from_tags` learns.
    """
    require_forest(forest, "tag_counts")
    N, T = len(forest.symbols), len(forest.vocabulary)
    checks.fits_in_memory(f"An array of N={N} by T={T} counts", 8 * N * T, "Lower N or T.")
    return np.bincount(forest.tags * T + forest.words, minlength=N * T).reshape(N, T)
