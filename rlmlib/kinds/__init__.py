"""Each kind of grammar says here how it is sampled, parsed and counted.

A kind imports a sampler, a parser or a sum inside the method that needs it, so that a program
loads only those that it uses.
"""

from . import hierarchy, lazy, stored
from .base import Kind, MaxLength, kind_of

__all__ = ["Kind", "MaxLength", "hierarchy", "kind_of", "lazy", "stored"]
