"""A simulation of a language model behind an OpenAI-compatible API, for tests and benchmarks."""
