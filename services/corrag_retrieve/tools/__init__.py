"""What the agent can do besides think."""
