"""The speech of each child and her adult, from every transcript and archive below a folder."""

import re
import warnings
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from .._helpers.progress import progress_bar
from ..children import Owner, Recording, identify, label_of
from ..corpus import Corpus
from ..readers import read_file, recording
from ..readers.archive import is_hidden
from ..readers.files import SUFFIXES, File, is_zip, root_of, suffix, transcripts
from ..readers.source import ReadWarning, Source
from ..readers.words import Policy

Voices = tuple[Corpus, Corpus]
NOBODY = Corpus.from_sentences([], sources=[], folders=[], speakers=[], child_ages=[])
_ABSENT = re.compile("the speakers are (.*), not ")


def inputs(path: Path) -> list[Path]:
    """The transcripts and archives on disk."""
    below = [file for file in sorted(path.rglob("*")) if not is_hidden(file.relative_to(path))]
    return [f for f in [path, *below] if f.is_file() and suffix(f) in [*SUFFIXES, ".zip"]]


def read_voices(
    path: Path, adult: set[str] | None, child: set[str] | None, progress: bool
) -> dict[str, dict[str, Voices]]:
    """By corpus, and by the child's name."""
    policy, present = Policy(True, True), set[str]()
    heard: dict[str, Voices] = {}
    recordings, notes = [], list[Source]()
    with ExitStack() as opened:
        files, archives = _files(path, opened)
        for name, file in progress_bar(files.items(), len(files), "files", progress):
            try:
                source = Source(file, None, False, child)
            except (ValueError, OSError) as error:
                warnings.warn(f"{error}. The file is skipped.", ReadWarning, stacklevel=3)
                recordings.append(Recording(name, ""))
                continue
            said, heard[name] = _heard(name, source, adult, policy, present)
            recordings.append(said)
            source.lines = []
            notes.append(source)
    for i, (option, asked) in enumerate({"child": child, "adult": adult}.items()):
        if asked and present and not any(voices[i] for voices in heard.values()):
            raise ValueError(
                f"{option} is {', '.join(sorted(asked))}, but no such person speaks in {path}. "
                f"Choose {option}= from the speakers: {', '.join(sorted(present))}"
            )
    for source in notes:
        source.warn()
    owners = identify(recordings, root_of(path), archives)
    corpora: dict[str, dict[tuple[str, ...], Owner]] = {}
    for name in files:
        # An archive may lie beside the folder that it was unpacked into.
        key = label_of(name, owners), PurePosixPath(name).name, owners[name].recording.checksum
        corpora.setdefault(owners[name].corpus or path.stem, {}).setdefault(key, owners[name])
    return {corpus: _by_child(list(own.values()), heard) for corpus, own in corpora.items()}


def _files(path: Path, opened: ExitStack) -> tuple[dict[str, File], set[str]]:
    """Every transcript under the name that it would have once unpacked, and the archives."""
    on_disk = inputs(path)
    archives = [file for file in on_disk if is_zip(file) and file != path]
    loose = not archives or len(archives) < len(on_disk)
    files, names = dict[str, File](), set()
    for part in [path] * loose + archives:
        inside = part.relative_to(path)
        if part != path:
            inside = inside if part.with_suffix("").exists() else inside.with_suffix("")
            names.add(inside.as_posix())
        try:
            found = transcripts(part, None, Counter(), opened)
        except ValueError as error:
            if not archives:
                raise
            if part != path:
                warnings.warn(f"{error}. It is skipped.", ReadWarning, stacklevel=4)
            continue
        files |= {(inside / name).as_posix(): file for name, file in found.items()}
    return {name: files[name] for name in sorted(files, key=PurePosixPath)}, names


def _heard(
    name: str, source: Source, adult: set[str] | None, policy: Policy, present: set[str]
) -> tuple[Recording, Voices]:
    """`present` gains the speakers of a file that lacks the child or the adult."""
    said, voices = Recording(name, source.checksum), list[Corpus]()
    for speakers in [None, adult]:
        try:
            found = read_file(source, speakers, policy)
        except ValueError as error:
            found = []
            if speakers is None and not source.problems:
                warnings.warn(f"{error}. The file is skipped.", ReadWarning, stacklevel=4)
        if found and not any(voices):
            said = recording(name, source, found[0][0])
        voices.append(
            Corpus.from_sentences(
                [sentence for _, (sentence, _, _) in found],
                ages=[utterance.age for utterance, _ in found],
                child_ages=[utterance.child_age for utterance, _ in found],
                speakers=[utterance.speaker for utterance, _ in found],
            )
        )
    problems, source.problems = source.problems, {}
    for message, lines in problems.items():
        if absent := _ABSENT.match(message):  # The roster shows who has no speech.
            present.update(absent[1].split(", "))
        else:
            source.problems[message.replace("speaker=", "child=")] = sorted(set(lines))
    return said, (voices[0], voices[1])


def _by_child(owners: list[Owner], heard: dict[str, Voices]) -> dict[str, Voices]:
    """The children of one corpus share a vocabulary, and so do its adults."""
    names: dict[str, str] = {}
    for label, name in {owner.label: owner.name for owner in owners}.items():
        names[label] = label if name in names.values() else name
    files = {o.recording.source: o for o in owners if o.recording.source in heard}
    marks = [f"{names[o.label]}/{o.recording.checksum}" for o in files.values()]
    split: list[dict[str, Corpus]] = [{}, {}]
    for i in range(2 if files else 0):
        texts = [heard[file][i] for file in files]
        sources, folders = (
            np.array(each, object).repeat(list(map(len, texts))) for each in [list(files), marks]
        )
        whole = replace(Corpus.concatenate(texts), sources=sources, folders=folders, owners=files)
        split[i] = whole.by_child()
    return {n: (split[0].get(key, NOBODY), split[1].get(key, NOBODY)) for key, n in names.items()}
