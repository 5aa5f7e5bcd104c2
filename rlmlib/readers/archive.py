"""The files of a .zip archive, read without unpacking it."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MAX_TOTAL_BYTES = 10**9
_FAULTS = BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError


@dataclass
class Member:
    archive: ZipFile
    info: ZipInfo
    path: Path  # Such as Lyon.zip/Lyon/Anais/a.cha, for messages.

    def read_bytes(self) -> bytes:
        if self.info.flag_bits & 1:
            raise ValueError(f"{self.path} is encrypted: unpack the archive with its password")
        # zipfile cannot stop bzip2 or LZMA at the declared size.
        if self.info.compress_type not in [ZIP_STORED, ZIP_DEFLATED]:
            raise ValueError(f"{self.path} has a compression other than deflate: unpack it first")
        try:
            with self.archive.open(self.info) as file:
                return file.read(self.info.file_size + 1)  # A bare read() inflates all there is.
        except _FAULTS as error:
            message = f"{self.path} is damaged, or larger than the archive declares ({error})"
            raise ValueError(message) from None


def open_archive(path: Path, encoding: str | None) -> ZipFile:
    names = encoding if encoding and not encoding.startswith("utf") else "utf-8"
    try:
        return ZipFile(path, metadata_encoding=names)
    except UnicodeDecodeError:
        message = f"{path} has names that are not in {names}: unpack it, or pass encoding="
        raise ValueError(message) from None
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise ValueError(f"{path} is damaged, or is not a zip archive ({error})") from None


def is_hidden(name: PurePosixPath | Path) -> bool:
    return any(part.startswith((".", "~$")) or part == "__MACOSX" for part in name.parts)


def members(archive: ZipFile, path: Path) -> Iterator[tuple[str, Member]]:
    """The files that are not hidden, in order of their names. A name may come twice."""
    named = [(info.filename.replace("\\", "/"), info) for info in archive.infolist()]
    files = [(PurePosixPath(name.lstrip("/")), i) for name, i in named if name[-1:] not in "/"]
    for name, info in sorted(files, key=lambda file: file[0]):
        if name.parts and not is_hidden(name):
            yield name.as_posix(), Member(archive, info, path / name)
