"""Questions whose answer lies at the end of a chain of documents."""
