"""Facts about users, and their conversations."""
