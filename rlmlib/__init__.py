"""The Random Language Model: draw grammars, sample text, and measure both. See README.md here."""

import lazy_loader as _lazy_loader

__version__ = "0.5.0"
# Each name of __init__.pyi is imported when it is first used.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
