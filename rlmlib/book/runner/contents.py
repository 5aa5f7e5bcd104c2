"""Where a notebook stands in the book. It says so itself, under `rlm` in its metadata."""

from pathlib import Path
from typing import Any

from .. import layout
from . import notebooks

# Each part, and the heading that it stands under.
PARTS = {
    "paper": "The paper",
    "beyond": "Beyond the paper",
    "own": "Your own work",
    "audit": "Checks",
    "speed": "Checks",
}


def entry(path: Path) -> dict[str, Any]:
    """A notebook's `part`, what it runs `after`, what it was `split_from`, and so on."""
    return dict(notebooks.metadata(path).get("rlm", {}))


def _split_from(path: Path) -> set[str]:
    return set(entry(path).get("split_from", "").split())


def find(names: list[str], alone: bool = False) -> list[Path]:
    """Notebooks by part, name, number or path, in reading order; the numbered ones by default.

    Unless `alone`, a chapter that is named brings along the notebooks that were split from it.
    """
    book = layout.listed(layout.book())
    if not names:
        return [path for stem, path in book.items() if stem[0].isdigit()]
    known = {stem.partition("_")[0]: path for stem, path in book.items()} | book
    paths, named = [], []
    for name in names:
        if Path(name).is_file():
            named.append(Path(name).resolve())
        elif name in PARTS:
            paths += [path for path in book.values() if entry(path).get("part") == name]
        elif Path(name).parent == Path() and Path(name).stem in known:
            named.append(known[Path(name).stem])
        else:
            nearest = notebooks.nearest(Path(name).stem, [*book, *PARTS])
            raise ValueError(f"There is no notebook {name}.{nearest}")
    if not alone and (origins := {path.stem for path in named if notebooks.is_chapter(path)}):
        paths += [path for path in book.values() if _split_from(path) & origins]
    by_stem = {path.stem: path for path in paths + named}
    if len(by_stem) < len({path.resolve() for path in paths + named}):
        raise ValueError("Two of these notebooks have the same name, and so the same output file")
    return [by_stem[stem] for stem in sorted(by_stem)]
