"""Fonts for words in any script."""

import warnings
from contextlib import suppress
from functools import cache

import numpy as np
from matplotlib import font_manager, rcParams


def cover(text: str) -> None:
    """Add installed fonts to Matplotlib's fallbacks until `text` can be drawn, or warn once."""
    for letter in filter(str.isprintable, "" if text.isascii() else text):
        families = rcParams["font.family"]
        files = (font_manager.findfont(font_manager.FontProperties([name])) for name in families)
        if any(font_manager.get_font(file).get_char_index(ord(letter)) for file in files):
            continue
        found = next((name for name, codes in _installed() if ord(letter) in codes), None)
        if found is None:
            _warn_once()
        elif found not in families:
            rcParams["font.family"] = [*families, found]


@cache
def _installed() -> list[tuple[str, np.ndarray]]:
    """Each family and its characters, sans serif first."""
    fonts = {}
    # Matplotlib's own list is kept on disk, and misses a font installed since it was made.
    for file in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):  # Matplotlib cannot draw with some, such as bitmaps.
            font_manager.fontManager.addfont(file)
            font = font_manager.get_font(file)
            # Last Resort claims every character, and draws a box for each.
            if "lastresort" not in font.family_name.lower().replace(" ", ""):
                fonts[font.family_name] = np.fromiter(font.get_charmap(), np.int32)
    return sorted(fonts.items(), key=lambda font: ("Sans" not in font[0], font[0]))


@cache
def _warn_once() -> None:
    warnings.filterwarnings(
        "ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not sup"
    )
    warnings.warn(
        "No installed font has all the characters of these words, so some are drawn as boxes. "
        "Install one for their script, such as Noto Sans CJK for Chinese, and restart Python.",
        stacklevel=4,
    )
