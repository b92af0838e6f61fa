"""The web page: its files, and signing in to it."""
