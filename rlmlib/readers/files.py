"""Which files of a folder or an archive are to be read, and what each is called."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from . import archive
from .source import ReadWarning, check_size

File = Path | archive.Member
_BOILERPLATE = ("readme", "license", "licence", "0types", "0metadata")


def suffix(file: Path, suffixes: Collection[str]) -> str:
    name = file.name.lower()
    inner = Path(name.removesuffix(".txt")).suffix  # Notepad saves a.cha as a.cha.txt.
    return inner if inner in suffixes else Path(name).suffix


def on_disk(folder: Path) -> list[Path]:
    """The files below a folder that are not hidden."""
    below = sorted(folder.rglob("*"))
    return [f for f in below if f.is_file() and not archive.is_hidden(f.relative_to(folder))]


def find_files(
    path: Path,
    suffixes: Collection[str],
    encoding: str | None,
    dropped: Counter[str],
    opened: ExitStack,
) -> dict[str, File]:
    """The file itself, or each with one of `suffixes` under its path in the folder or archive."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path.resolve()}")
    found: Sequence[tuple[str, File]]
    if path.is_dir():
        found = [(file.relative_to(path).as_posix(), file) for file in on_disk(path)]
    elif is_zip(path):
        found = archive.members(opened.enter_context(archive.open_archive(path)), path, encoding)
    elif suffix(path, suffixes) in suffixes:
        return {path.name: path}
    else:
        raise ValueError(f"{path}: the suffix must be one of {', '.join(suffixes)}, .zip")
    files: dict[str, File] = {}
    unpacked = 0
    has_chat = any(suffix(Path(name), suffixes) == ".cha" for name, _ in found)
    wanted = set(suffixes) - {".txt"} if has_chat else suffixes  # Beside CHAT, plain text is notes.
    for name, file in found:
        is_boilerplate = Path(name).name.lower().startswith(_BOILERPLATE)
        if is_boilerplate or suffix(Path(name), suffixes) not in wanted:
            dropped["files that are not transcripts"] += 1
            continue
        files[_unused(unicodedata.normalize("NFC", name), files, path)] = file
        if isinstance(file, archive.Member):
            check_size(file.path, file.info.file_size)
            unpacked += file.info.file_size
    if unpacked > archive.MAX_TOTAL_BYTES:
        limit = f"the limit of {archive.MAX_TOTAL_BYTES // 10**6:,} MB"
        raise ValueError(f"{path} holds more text than {limit}: unpack it, and read it in parts")
    if not files:
        zipped = path.is_dir() and any(map(is_zip, path.rglob("*")))
        advice = ": read each of its archives, or all of them with cohorts.read" if zipped else ""
        raise ValueError(f"{path} holds no file that ends in {', '.join(suffixes)}{advice}")
    return _without_top(
        files, path.resolve().name if path.is_dir() else next(iter(files)).split("/")[0]
    )


def _unused(name: str, files: dict[str, File], path: Path) -> str:
    new, file, number = name, PurePosixPath(name), len(files)
    while new in files:
        ending = "again" if new == name else f"again {(number := number + 1)}"
        new = str(file.with_stem(f"{file.stem} {ending}"))
    if new != name:
        warnings.warn(
            f"{path} has {name} twice: the later is called {new}", ReadWarning, stacklevel=4
        )
    return new


def _without_top(files: dict[str, File], top: str) -> dict[str, File]:
    """Packing and unpacking tend to put a folder inside another of the same name."""
    while all(name.startswith(f"{top}/") for name in files):
        files = {name.removeprefix(f"{top}/"): file for name, file in files.items()}
    return files


def root_of(path: Path) -> tuple[str, ...]:
    """The folders that lead to the files. An archive counts as one."""
    path = path.resolve()
    return (path if path.is_dir() else path.with_suffix("") if is_zip(path) else path.parent).parts


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()
