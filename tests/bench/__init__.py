"""corrag beside LangGraph and Haystack, on a simulated model. See docs/speed.md."""
