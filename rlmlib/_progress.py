"""One progress bar for the whole library."""

import os
from collections.abc import Iterable
from typing import TypeVar

from tqdm.auto import tqdm

Item = TypeVar("Item")


def progress_bar(items: Iterable[Item], total: int, label: str, show: bool) -> Iterable[Item]:
    # In a notebook tqdm ignores its own TQDM_DISABLE, by which `rlm run` keeps bars out of outputs.
    hidden = not show or bool(os.environ.get("TQDM_DISABLE"))
    return tqdm(items, total=total, desc=label, leave=False, disable=hidden)
