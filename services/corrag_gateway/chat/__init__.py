"""The OpenAI chat protocol, with a collection as the model."""
