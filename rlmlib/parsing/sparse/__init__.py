"""The parser of a sparse grammar, and its chart."""
