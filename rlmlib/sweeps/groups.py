"""Group a table's rows by any values that a grid may hold."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .seeds import identity


def ranks(column: pd.Series) -> np.ndarray:
    """Number the different values from 0: in order with None last, or else as they come."""
    try:
        codes, values = pd.factorize(column, sort=True)
    except TypeError:  # Lists cannot be hashed, and functions have no order.
        return pd.factorize(column.map(identity))[0]
    return np.where(codes < 0, len(values), codes)


def grouped(table: pd.DataFrame, by: Sequence[str]) -> tuple[pd.DataFrame, np.ndarray]:
    """The different values of the columns or index levels `by`, and each row's place among them."""
    keys = table.reset_index([name for name in by if name in table.index.names])[list(by)]
    codes = np.column_stack([ranks(keys[name]) for name in by])
    _, first, places = np.unique(codes, axis=0, return_index=True, return_inverse=True)
    return keys.iloc[first].reset_index(drop=True), places.ravel()
