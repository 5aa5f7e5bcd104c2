"""Write a file whole, or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if the block succeeds.

    As with pandas, `~` is the home folder, a link is followed, a read-only file is refused, and a
    file keeps its permissions, owner and other names. Missing folders are made at the end.
    """
    path = Path(path).expanduser()
    target = Path(os.path.realpath(path))
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    nearest = next(folder for folder in target.parents if folder.exists())
    if not os.access(path if path.exists() else nearest, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    beside = os.access(nearest, os.W_OK) and (path.is_file() or not path.exists())
    with tempfile.TemporaryDirectory(prefix=".", dir=nearest if beside else None) as folder:
        yield (draft := Path(folder, path.name))
        if not path.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)
        elif beside and _ownership(draft) == _ownership(target):
            shutil.copymode(target, draft)
            draft.replace(target)
        else:  # A new file could not stand in for this one.
            path.write_bytes(draft.read_bytes())


def _ownership(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_nlink


def copy_all(targets: Mapping[Path, Path]) -> None:
    """Copy each file to its target. No target changes until every copy is complete."""
    with ExitStack() as drafts:
        for file, target in targets.items():
            shutil.copyfile(file, drafts.enter_context(replacing(target)))
