"""What the services that write and read the knowledge graph have in common."""
