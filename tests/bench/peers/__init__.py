"""The other systems. Each library runs in a process of its own, and reports to nobody."""

import os

os.environ.update(
    HAYSTACK_TELEMETRY_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_PROGRESS_BARS="1",
    LANGCHAIN_TRACING_V2="false",
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
)

ANSWER = (
    "You answer questions from retrieved context. Use the sources below to answer the question. "
    "If they do not hold the answer, say that you do not know. Keep it to three sentences at most."
)


def block(tag, text):
    """The simulated model finds a prompt's parts by these tags."""
    return f"<{tag}>\n{text}\n</{tag}>"
