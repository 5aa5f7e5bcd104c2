"""Measurements repeated over a grid: their seeds, their cache, and where they run."""
