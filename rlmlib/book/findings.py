"""A finding: one measured value, under one or more choices of ours. As rows, and for a reader."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from . import display
from .display import Text, number, text
from .wording import Wording, setting

CHOICE = "choice: "  # Starts the name of each column that holds a choice.
# The seeds are fixed, so only rounding should move a finding. This leaves room for a learner or an
# optimiser that magnifies another machine's rounding.
N_ERRORS, RELATIVE = 2, 1e-3
_ACROSS = 3  # More columns of numbers would not fit on a phone.


def rows(name: str, value: Any, error: Any, notebook: str, n: Any = None) -> pd.DataFrame:
    """A row for each combination of choices, and a column for each choice."""
    if isinstance(value, pd.Series):
        if not all(value.index.names):
            raise ValueError("value must have an index that names each choice: use rename_axis")
        entries = zip(value, pd.Series(error, value.index))
        pairs = [entry[:2] if isinstance(entry, tuple) else (entry, e) for entry, e in entries]
        chosen = value.index.to_frame(index=False).map(setting)
        ends = ["; ".join(map("{} = {}".format, chosen, row)) for row in chosen.to_numpy()]
        labels = [f"{name} [{end}]" for end in ends]
    else:
        pairs, chosen, labels = [(value, error)], pd.DataFrame(), [name]
    found = pd.DataFrame(pairs, columns=["value", "error"], dtype=float)
    found.insert(0, "finding", labels)
    found = found.assign(name=name, **{"found in": notebook})
    if n is not None:
        found["n"] = pd.Series(n, value.index).to_numpy() if isinstance(value, pd.Series) else n
    return found.join(chosen.add_prefix(CHOICE))


def reach(found: pd.DataFrame, n_errors: float) -> np.ndarray:
    """So many errors; for a row with an `n`, half the t interval of equal confidence."""
    n = np.asarray(found.get("n", np.nan), float)
    multiples = np.where(np.isnan(n), n_errors, stdtrit(n - 1, ndtr(n_errors)))
    return np.asarray(found.error.to_numpy(float) * multiples)


def choices(found: pd.DataFrame) -> pd.DataFrame:
    """The choices that these rows were made under, each under its own name."""
    columns = {name: found[name] for name in found if str(name).startswith(CHOICE)}
    used = {name.removeprefix(CHOICE): each for name, each in columns.items() if each.count()}
    return pd.DataFrame(used, found.index)


def moved(new: pd.DataFrame, old: pd.DataFrame) -> list[str]:
    """The findings that are in only one of two tables, or differ by more than rounding explains."""
    both = new.merge(old, "outer", "finding", suffixes=("", "_old"), indicator=True)
    allowed = N_ERRORS * both.error_old.fillna(0) + 1e-9
    same = np.isclose(both.value, both.value_old, RELATIVE, allowed, equal_nan=True)
    return both.finding[~same | (both["_merge"] != "both")].tolist()


def show(name: str, found: pd.DataFrame, say: str | None, wording: Wording) -> None:
    """One value as a sentence, and several as a table under a caption. A note names the error."""
    numbers, chosen = list(map(number, found.value, found.error)), choices(found)
    if "n" in found:
        numbers = list(map(display.interval, found.value, reach(found, 1.96), found.n))
    opening = _opening(wording.finding(name))
    if not numbers:
        shown = [text(say or f"{opening}:", "p"), text("There was nothing to measure.", "p")]
    elif chosen.columns.empty:
        shown = [text(say.replace("{}", numbers[0]) if say else f"{opening}: {numbers[0]}.", "p")]
    else:
        grid = _grid(chosen, numbers, wording.quantities.get(name, "result"), wording)
        shown = [text(say or f"{opening}:", "p"), grid]
    note = _errors(found[found.value.notna()], wording)
    display.show(*shown, *([display.note(note)] if note else []))


def _opening(name: str) -> str:
    """With a capital, unless it starts with a symbol such as x_d."""
    return name[0].upper() + name[1:] if re.match(r"a \w\w|[a-z]{2,}\b", name) else name


def _errors(found: pd.DataFrame, wording: Wording) -> str:
    """What the numbers beside the values are, and why some have none."""
    known, unknown = found.error.between(0, np.inf, "neither"), ~np.isfinite(found.error)
    if "n" in found and len(found):
        counted = f"n is the number of {wording.headings.get('n', 'independent measurements')}."
        return f"Ranges are 95% intervals, and {counted}" if known.any() else f"Here {counted}"
    notes = [display.STANDARD_ERROR] if known.any() else []
    if unknown.any():
        exact = "is exact, or " if (found.error == 0).any() else ""
        notes.append(f"A value without ± {exact}has no estimate of its error.")
    return " ".join(notes)


def _grid(chosen: pd.DataFrame, numbers: list[str], quantity: str, wording: Wording) -> Text:
    """One choice goes across the page, if it has few values and there is another to go down."""
    counts = chosen.nunique()
    few = counts.index[counts.between(2, _ACROSS) & (len(counts) > 1)][-1:].tolist()
    down, tops = chosen.drop(columns=few), chosen[few[0]] if few else [quantity] * len(numbers)
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for key, top, value in zip(down.itertuples(index=False, name=None), tops, numbers):
        lines.setdefault(key, {})[top] = value
    across = list(dict.fromkeys(tops))
    header = [wording.phrase(few[0], [top]) if few else top for top in across]
    body = [
        [*map(wording.value, down, key), *(line.get(top, display.MISSING) for top in across)]
        for key, line in lines.items()
    ]
    header = [*map(wording.heading, down), *header]
    return display.table(header, [list(map(text, row)) for row in body])
