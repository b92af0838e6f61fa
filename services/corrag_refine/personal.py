"""Holds an answer to what the sources say about the person who asks."""

from corrag.messages import Review, Round


def with_profile(turn: Round, review: Review) -> Review:
    return review
