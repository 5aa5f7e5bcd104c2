"""Read transcripts, treebanks and plain text into a corpus."""

from .speech import read_corpus

__all__ = ["read_corpus"]
