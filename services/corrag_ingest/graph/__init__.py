"""From a document to facts for the knowledge graph."""
