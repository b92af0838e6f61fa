"""Retrieval for one person: their facts narrow the question, and are searched for."""
