"""The parser of a hierarchy, and its belief propagation."""
