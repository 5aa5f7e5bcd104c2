"""Measures of a text, and the controls to set beside them."""
