"""Children recorded over months: who they are, and their speech beside adults' and two controls."""

from .monthly import beyond_controls, changes, measure, monthly, speakers
from .ours import of_the_book
from .pairs import childhood, compare_sets, first_and_later, group_childhood, growth, pair_sets
from .roster import Child, read

__all__ = [
    "Child",
    "beyond_controls",
    "changes",
    "childhood",
    "compare_sets",
    "first_and_later",
    "group_childhood",
    "growth",
    "measure",
    "monthly",
    "of_the_book",
    "pair_sets",
    "read",
    "speakers",
]
