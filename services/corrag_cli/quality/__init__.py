"""Commands for ratings, calibration and experiments."""
