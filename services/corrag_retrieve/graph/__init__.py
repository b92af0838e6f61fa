"""Looking things up in the knowledge graph."""
