"""The parser of a stored grammar, and its charts."""
