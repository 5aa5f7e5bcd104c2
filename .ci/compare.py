"""compare.py FRESH COMMITTED: fail if the verdicts or the findings of two folders differ."""

import fnmatch
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from rlmlib import read_table
from rlmlib.book import findings

# Measurements of other people's data, which a run makes again only if it has the corpora.
MEASURED = ["children*.csv", "human_exponents*.csv", "treebank*.csv"]
MEASURED += ["hearing_ngrams.csv", "hearing_eve.csv"]
MEASURED += ["cohort.csv", "cohort_controls.csv", "cohort_overlap.csv", "sides*.csv"]
MEASURED += ["growth*.csv"]
# Training a network magnifies rounding, so another processor gives what is nearly a new sample.
RESAMPLED = ["findings_6a_neural_learners", "findings_8n_audit_neural"]


def changes(name: str, new: pd.DataFrame, old: pd.DataFrame) -> Iterator[str]:
    if "verdict" in new:
        now, then = (dict(zip(table.iloc[:, 0], map(repr, table.verdict))) for table in [new, old])
        keys = [key for key in then | now if now.get(key) != then.get(key)]
    else:
        now, then = (
            {row.finding: f"{row.value:.5g} ± {row.error:.2g}" for row in table.itertuples()}
            for table in [new, old]
        )
        if name in RESAMPLED:  # Twice the usual reach, since each error rests on three networks.
            fresh = old.finding.map(new.set_index("finding").error)
            old = old.assign(error=2 * np.hypot(old.error, fresh))
        keys = findings.moved(new, old)
    if not now:
        yield f"{name} has no rows"
    for key in keys:
        yield f"{name}: {key!r} was {then.get(key, 'absent')}, and is {now.get(key, 'gone')}"


def main(fresh: Path, committed: Path) -> int:
    new, old = ({file.name: file for file in f.rglob("*.csv")} for f in [fresh, committed])
    patterns = ["findings_*.csv", "claims.csv", "conclusions.csv"]
    names = {name for pattern in patterns for name in fnmatch.filter(new | old, pattern)}
    problems = [] if names else [f"There are no findings in {committed}"]
    for name in sorted(names):
        if name in new and name in old:
            tables = read_table(new[name]), read_table(old[name])
            problems += changes(Path(name).stem, *tables)
        else:
            problems.append(f"{name} is in only one of the two folders")
    for file in (file for pattern in MEASURED for file in fresh.glob(pattern)):
        try:
            tables = read_table(file), read_table(old[file.name])
            pd.testing.assert_frame_equal(*tables, rtol=findings.RELATIVE, atol=2e-4)
        except AssertionError as error:
            problems.append(f"{file.name}: {str(error)[:200]}")
    print("\n".join(problems) or f"{len(names)} tables of findings and verdicts are unchanged.")
    if problems:
        print("If this is meant, run `rlm run --refresh`, and mend the prose.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
