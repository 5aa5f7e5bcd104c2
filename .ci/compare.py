"""compare.py FRESH COMMITTED: fail if the verdicts or the findings of two folders differ."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from rlmlib import read_table

# The seeds are fixed, so only rounding should move a finding. This leaves room for a learner or an
# optimiser that magnifies another machine's rounding.
N_ERRORS, RELATIVE = 2, 1e-3
# Measurements of other people's data, which a run makes again only if it has the corpora.
MEASURED = ["children*.csv", "human_exponents*.csv", "cohort.csv", "treebank.csv"]


def changes(name: str, new: pd.DataFrame, old: pd.DataFrame) -> Iterator[str]:
    new, old = (table.set_index(table.columns[0]) for table in [new, old])
    for key in new.index.symmetric_difference(old.index):
        yield f"{name}: {key!r} is {'new' if key in new.index else 'gone'}"
    for key in new.index.intersection(old.index):
        now, then = new.loc[key], old.loc[key]
        if "verdict" in new:
            if now.verdict != then.verdict:
                yield f"{name}: {key!r} was {then.verdict!r}, and is {now.verdict!r}"
            continue
        allowed = N_ERRORS * np.nan_to_num(then.error) + 1e-9
        if not np.isclose(now.value, then.value, rtol=RELATIVE, atol=allowed, equal_nan=True):
            yield f"{name}: {key!r} was {then.value:.5g} ± {then.error:.2g}, and is {now.value:.5g}"


def main(fresh: Path, committed: Path) -> int:
    patterns = ["findings_*.csv", "claims.csv", "conclusions.csv"]
    names = {file.name for f in [fresh, committed] for p in patterns for file in f.glob(p)}
    problems = [] if names else [f"There are no findings in {committed}"]
    for name in sorted(names):
        if (fresh / name).exists() and (committed / name).exists():
            problems += changes(name, read_table(fresh / name), read_table(committed / name))
        else:
            problems.append(f"{name} is in only one of the two folders")
    for file in (file for pattern in MEASURED for file in fresh.glob(pattern)):
        try:
            tables = read_table(file), read_table(committed / file.name)
            pd.testing.assert_frame_equal(*tables, rtol=RELATIVE, atol=2e-4)
        except AssertionError as error:
            problems.append(f"{file.name}: {str(error)[:200]}")
    print("\n".join(problems) or f"{len(names)} tables of findings and verdicts are unchanged.")
    if problems:
        print("If this is meant, run `rlm run --refresh`, and mend the prose.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
