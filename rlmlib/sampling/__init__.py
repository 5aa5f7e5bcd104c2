"""Draw sentences, with their trees."""

from .sentences import sample

__all__ = ["sample"]
