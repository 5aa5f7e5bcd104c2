"""Parts of speech and dependency links, from the tiers below an utterance in CHAT.

%mor has an item for each word, and more besides. %gra numbers their parts, clitics included.
"""

import re
from functools import lru_cache
from itertools import compress, product

from .markup import NOTES
from .words import BABBLE, NO_WORD, Heads, Parts

# Each %gra is numbered by its own %mor. The first pair that an utterance has is read.
_PAIRS = [("MOR", "GRA"), ("MOR", "XGRA"), ("UMOR", "UGRA")]
_PAIRS += [("XMOR", "XGRA"), ("XMOR", "GRA"), ("TRN", "GRT")]
NAMES = {name for pair in _PAIRS for name in pair}
_CLITIC = re.compile(r"[~$](?=[^~$|]*\|)")
_UNSPOKEN = re.compile(r"0.*|[^|]*|(?:cm|beg|end|[be]q2?|punct)\|.*", re.IGNORECASE)
_UNHEARD = re.compile(r"(?!L2\|).*\|(?:xxx?|yyy?|www)", re.IGNORECASE)  # L2: a foreign word.
_LINK = re.compile(r"(?<!\S)(\d{1,9})\|(\d{1,9})\|((?i:(?:INC)?ROOT\b))?")

# The words' places, and for each item whether each of its parts was spoken.
Match = tuple[tuple[int, ...], tuple[tuple[bool, ...], ...]]


def parts_of_speech(words: list[str | None], tiers: dict[str, str]) -> Parts | None:
    """Nothing if there is no %mor, and None if it does not fit the words."""
    mor = next((name for name, _ in _PAIRS if name in tiers), None)
    if mor is None:
        return ()
    if not (match := _match(words, items := _items(tiers[mor]))):
        return None
    found = dict(zip(match[0], filter(None, map(_categories, items, match[1]))))
    return [found.get(place, ()) for place in range(len(words))]


def heads(words: list[str | None], tiers: dict[str, str]) -> Heads | None:
    """Nothing if there is no %gra, and None if it is no tree over the words."""
    for mor, gra in _PAIRS:
        if mor in tiers and gra in tiers:
            match = _match(words, _items(tiers[mor]))
            return match and _heads(len(words), match, tiers[gra])
    return None if any(gra in tiers for _, gra in _PAIRS) else ()


@lru_cache(maxsize=1)
def _items(mor: str) -> list[str]:
    return NOTES.sub(" ", mor).split()


def _match(words: list[str | None], items: list[str]) -> Match | None:
    """Taggers differ on whether babbling has an item, and some write xxx for a word they lack."""
    for masked, untagged in product([False, True], [(), (NO_WORD, BABBLE)]):
        places = tuple([i for i, word in enumerate(words) if word and word not in untagged])
        spoken = tuple([_spoken(item, masked) for item in items])
        if len(places) == sum(map(any, spoken)):
            return places, spoken
    return None


@lru_cache(maxsize=2**16)
def _spoken(item: str, masked: bool) -> tuple[bool, ...]:
    return tuple(
        not _UNSPOKEN.fullmatch(part) and (masked or not _UNHEARD.fullmatch(part))
        for part in _CLITIC.split(item)
    )


@lru_cache(maxsize=2**16)
def _categories(item: str, spoken: tuple[bool, ...]) -> tuple[str, ...]:
    """What stands before the | of each spoken part, without a prefix such as un#."""
    parts = [part.partition("|")[0].rpartition("#")[2] for part in _CLITIC.split(item)]
    main = parts[_CLITIC.findall(item).count("$")]
    return (*compress(parts, spoken), main) if any(spoken) else ()


@lru_cache(maxsize=2**14)  # Speech has few shapes of sentence.
def _heads(n_words: int, match: Match, gra: str) -> Heads | None:
    places = iter(match[0])
    owners: list[tuple[int, int] | None] = [None]
    for item in match[1]:
        place, n_parts = next(places) if any(item) else 0, 0
        for spoken in item:
            owners.append((place, n_parts) if spoken else None)
            n_parts += spoken
    above = _tree(gra, len(owners) - 1, ends_in_stop=owners[-1] is None)
    if above is None:
        return None
    found: list[list[tuple[int, int] | None]] = [[] for _ in range(n_words)]
    for owner, head in zip(owners, above):
        if owner:
            found[owner[0]].append(owners[head])
    return tuple(map(tuple, found))


def _tree(gra: str, size: int, ends_in_stop: bool) -> list[int] | None:
    """The head of each node from 1 to `size`, with 0 for a root.

    TalkBank's tagger has given roots the last word's number for a head, and labelled some of them
    FLAT. The final stop still hangs from the root.
    """
    links = _LINK.findall(gra)
    above = [0, *[0 if root or head == node else int(head) for node, head, root in links]]
    # Some corpora give the final stop no link.
    if len(links) not in [size, size - ends_in_stop] or max(above) > size:
        return None
    if [int(link[0]) for link in links] != list(range(1, len(above))):
        return None
    if ends_in_stop and len(links) == size and all(above[1:]):
        above[above[-1]] = 0
    above += [0] * (size - len(links))
    reached_from = [0] * len(above)
    for start in range(1, len(above)):
        node = start
        while node and not reached_from[node]:
            reached_from[node], node = start, above[node]
        if reached_from[node] == start:
            return None
    return above
