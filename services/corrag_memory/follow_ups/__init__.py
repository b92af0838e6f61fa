"""Makes a follow-up stand alone, with no language model."""
