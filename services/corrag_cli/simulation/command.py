"""`corrag simulate`."""

from typing import Annotated

import typer

from corrag_cli.common import out, reporting_errors
from corrag_cli.simulation.behaviour import MODEL, NOTICE, Behaviour


@reporting_errors
def simulate(
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes a free one.")] = 8100,
    first_token_ms: Annotated[float, typer.Option(min=0, help="Time to the first token.")] = 350,
    token_ms: Annotated[float, typer.Option(min=0, help="Time for each token.")] = 15,
    answer_tokens: Annotated[int, typer.Option(min=0, help="The least that an answer takes.")] = 0,
    faults: Annotated[float, typer.Option(min=0, max=1, help="The share of calls that fail.")] = 0,
    wrong: Annotated[float, typer.Option(min=0, max=1, help="The share of wrong drafts.")] = 0,
    seed: Annotated[int, typer.Option(help="Decides which calls fail or are wrong.")] = 0,
) -> None:
    """Serve a simulated language model on loopback, for load tests."""
    from corrag_cli.simulation.server import Simulation  # client commands start faster without it

    behaviour = Behaviour(first_token_ms / 1e3, token_ms / 1e3, answer_tokens, faults, wrong, seed)
    simulation = Simulation(behaviour, port=port)
    start = f"CORRAG_LLM_MODEL={MODEL} CORRAG_LLM_BASE_URL={simulation.url} corrag up"
    out.print(f"{NOTICE}\nTo use it: {start}", soft_wrap=True)
    simulation.run()
