"""What a sentence may say beyond its sources: comparisons, and labelled conclusions."""
