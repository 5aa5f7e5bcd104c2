"""One progress bar for the whole library."""

import os
from collections.abc import Iterable, Iterator
from typing import TypeVar

# Text, even in Jupyter: a widget leaves an error in its cell once the page is reloaded.
from tqdm import tqdm

Item = TypeVar("Item")


def progress_bar(items: Iterable[Item], total: int, label: str, show: bool) -> Iterator[Item]:
    """`total` is the most items that there can be. If fewer come, the bar still ends full."""
    # Passing `disable` overrides tqdm's TQDM_DISABLE, by which `rlm run` keeps bars out of outputs.
    hidden = not show or bool(os.environ.get("TQDM_DISABLE"))
    # Only slow work gets a bar, and it stays: in Jupyter an erased one leaves a red strip.
    with tqdm(total=total, desc=label, delay=1, disable=hidden) as bar:
        for item in items:
            yield item
            bar.update()
        if not hidden and bar.n < total:
            bar.total = bar.n
            bar.set_postfix_str("finished early", refresh=False)
