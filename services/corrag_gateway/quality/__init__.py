"""Ratings, reviews, calibration and experiments."""
