"""The book, the manual and the reference as a site. Sphinx builds it, and runs no notebook."""

from .building import build

__all__ = ["build"]
