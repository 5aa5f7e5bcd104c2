"""The speech of each child and her adult, from every transcript and archive below a folder."""

import warnings
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from .._helpers.progress import progress_bar
from ..children import Owner, Recording, identify
from ..corpus import Corpus
from ..readers.files import File, find_files, is_zip, on_disk, root_of, suffix
from ..readers.source import ReadWarning, Source
from ..readers.speech import READERS, Said, assemble, children_named, read_file, recording
from ..readers.words import Policy

NOBODY = assemble({})


class Voices(NamedTuple):
    child: Corpus
    adult: Corpus
    doubt: str


def inputs(path: Path) -> list[Path]:
    """The transcripts and archives on disk."""
    files = on_disk(path) if path.is_dir() else [path]
    return [file for file in files if suffix(file, READERS) in [*READERS, ".zip"]]


def read_voices(
    path: Path,
    adult: set[str] | None,
    child: set[str] | None,
    who: Mapping[str, str] | None,
    progress: bool,
) -> dict[str, dict[str, Voices]]:
    """By corpus, and by the child's name."""
    policy, present = Policy(True, True), set[str]()
    heard: dict[str, list[list[Said]]] = {}
    recordings: dict[tuple[str, str], Recording] = {}
    with ExitStack() as opened:
        files = _files(path, opened)
        named = children_named(who, files)
        for name, file in progress_bar(files.items(), len(files), "files", progress):
            try:
                source = Source(file, None, False, child, named.get(name, ""))
                heard[name] = [read_file(source, speakers, policy) for speakers in [None, adult]]
            except (ValueError, OSError) as error:
                warnings.warn(f"{error}. The file is skipped.", ReadWarning, stacklevel=3)
                heard[name], said = [[], []], Recording(name, "")
            else:
                source.warn()
                present |= source.speakers
                said = recording(name, source, heard[name][0] + heard[name][1])
            # An archive may lie beside the folder that it was unpacked into.
            recordings.setdefault((name.replace(".zip/", "/"), said.checksum), said)
    for i, (option, asked) in enumerate({"child": child, "adult": adult}.items()):
        if asked and present and not any(voices[i] for voices in heard.values()):
            raise ValueError(
                f"{option} is {', '.join(sorted(asked))}, but no such person speaks in "
                f"{path.name}. Choose {option}= from the speakers: {', '.join(sorted(present))}"
            )
    owners = identify(recordings.values(), root_of(path), named)
    corpora: dict[str, dict[tuple[str, ...], Owner]] = {}
    for name in filter(owners.__contains__, files):
        key = owners[name].label, PurePosixPath(name).name, owners[name].recording.checksum
        corpora.setdefault(owners[name].corpus or path.stem, {}).setdefault(key, owners[name])
    return {corpus: _by_child(list(own.values()), heard) for corpus, own in corpora.items()}


def _files(path: Path, opened: ExitStack) -> dict[str, File]:
    """Every transcript under the name that it would have once unpacked."""
    present = inputs(path)
    archives = [file for file in present if is_zip(file) and file != path]
    loose = not archives or len(archives) < len(present)
    files: dict[str, File] = {}
    for part in [path] * loose + archives:
        inside = part.relative_to(path)
        if part != path:
            inside = inside if part.with_suffix("").exists() else inside.with_suffix("")
        try:
            found = find_files(part, READERS, None, Counter(), opened)
        except ValueError as error:
            if not archives:
                raise
            if part != path:
                warnings.warn(f"{error}. It is skipped.", ReadWarning, stacklevel=4)
            continue
        files |= {(inside / name).as_posix(): file for name, file in found.items()}
    return {name: files[name] for name in sorted(files, key=PurePosixPath)}


def _by_child(owners: list[Owner], heard: dict[str, list[list[Said]]]) -> dict[str, Voices]:
    """The children of one corpus share a vocabulary, and so do its adults."""
    files = {owner.recording.source: owner._replace(doubt="") for owner in owners}
    hers, adults = (
        assemble({file: heard[file][i] for file in files}, owners=files).by_child() for i in [0, 1]
    )
    voices: dict[str, Voices] = {}
    for label, owner in {owner.label: owner for owner in owners}.items():
        both = hers.get(label, NOBODY), adults.get(label, NOBODY)
        voices[label if owner.name in voices else owner.name] = Voices(*both, owner.doubt)
    return voices
