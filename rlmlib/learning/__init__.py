"""Learners. `fit` does it all in one call. The others are single methods, to be watched.

Each of those yields `(grammar, objective)` for the student as given, and after every step.
A student with one p learns one p, and a student with one p a symbol learns each. If the text was
cut off at `max_length`, say so: the likelihood is then conditioned on the cut-off. With
`keep_deep`, M is given rather than learned. `from_trees` takes no steps: it counts rules in trees.
"""

from .alignment import align
from .counting import from_trees
from .fitting import fit
from .methods import em, from_tags, gradient, gradient_flow, loss

__all__ = ["align", "em", "fit", "from_tags", "from_trees", "gradient", "gradient_flow", "loss"]
