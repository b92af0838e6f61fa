"""Keys, and what they may reach."""
