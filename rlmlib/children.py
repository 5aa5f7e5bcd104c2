"""Keep children and recordings apart when corpora are joined."""

import numpy as np


def keep_apart(sources: np.ndarray, folders: np.ndarray, sizes: list[int]) -> None:
    """Put each file's name under that of its child's folder, if the parts differ in their children.

    Both arrays are changed in place, and `sizes` has the number of sentences in each part.
    Two folders of one name are two children if they differ in a file that both have.
    """
    known: dict[str, dict[str, str]] = {}
    moved, most, start = sources.copy(), 0, 0
    for size in sizes:
        children: dict[str, dict[str, str]] = {}
        rows = range(start, start := start + size)
        pairs = dict.fromkeys((folders[i], sources[i]) for i in rows if folders[i])
        for folder, source in pairs:
            child, _, checksum = folder.partition("/")
            children.setdefault(child, {})[source.partition("/")[2] or source] = checksum
        called, most = {}, max(most, len(children))
        for child, files in children.items():
            name = child
            while any(known.get(name, {}).get(file, files[file]) != files[file] for file in files):
                name += "_"
            called[child], known[name] = name, known.get(name, {}) | files
        for i in (i for i in rows if folders[i]):
            child, _, checksum = folders[i].partition("/")
            folders[i] = f"{called[child]}/{checksum}"
            moved[i] = f"{called[child]}/{sources[i].partition('/')[2] or sources[i]}"
    if len(known) > most:
        sources[:] = moved
