"""What one clause says of one thing."""

from dataclasses import dataclass

from corrag.schemas import Fact

# The concept of a statement on a whole slot.
EVERYTHING = "*"


@dataclass(frozen=True)
class Statement:
    fact: Fact
    holds: bool
    """False if the fact is denied, stopped or corrected away."""
