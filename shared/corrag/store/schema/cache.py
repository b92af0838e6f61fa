"""Questions that wait for another's run."""
