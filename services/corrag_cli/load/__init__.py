"""`corrag loadtest`: drives one service, or the whole path, with more and more callers."""
