"""Decides whether two questions ask the same. Pure functions; when in doubt, they say no."""
