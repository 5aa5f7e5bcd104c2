"""Write a file whole, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if the block succeeds."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        yield (draft := Path(folder, path.name))
        draft.replace(path)


def copy_all(targets: Mapping[Path, Path]) -> None:
    """Copy each file to its target. No target changes until every copy is complete."""
    with ExitStack() as drafts:
        for file, target in targets.items():
            shutil.copyfile(file, drafts.enter_context(replacing(target)))
