"""`corrag calibrate` and `corrag export-ratings`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import to_json

from corrag.client import Client
from corrag.errors import InvalidInput
from corrag.schemas.experiments import Estimate
from corrag.schemas.feedback import Calibration, Case
from corrag_cli.common import (
    DEFAULT_COLLECTION,
    AsJson,
    CollectionName,
    DataDir,
    connect,
    err,
    out,
    reporting_errors,
)


@reporting_errors
def calibrate(
    collection: CollectionName = DEFAULT_COLLECTION,
    apply: Annotated[bool, typer.Option("--apply", help="Put the proposal in force.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the one before.")] = False,
    data_dir: DataDir = None,
    as_json: AsJson = False,
) -> None:
    """Refit the score's weights and threshold to the ratings. Nothing changes without --apply."""
    from corrag_cli.quality.fitting import propose  # it imports SciPy

    client = connect(data_dir)
    if undo:
        restored = client.undo_calibration(collection)
        print(restored.model_dump_json() if as_json else f"In force: {_described(restored)}")
        return
    current = client.calibration(collection)
    proposal = propose(list(_cases(client, collection)), current)
    helps = proposal.after.merit > proposal.before.merit
    if applied := apply and helps:
        client.apply_calibration(collection, proposal.calibration)
    if as_json:
        print(to_json(vars(proposal) | {"current": current, "applied": applied}).decode())
        return
    out.print(f"Fitted on {proposal.fitted_on} answers. On the {proposal.held_back} held back:")
    rows = (("now", current, proposal.before), ("proposed", proposal.calibration, proposal.after))
    for name, calibration, effect in rows:
        kept = f"good kept {_share(effect.good_kept)}, bad kept {_share(effect.bad_kept)}"
        out.print(f"  {name:9}{_described(calibration)}: {kept}", soft_wrap=True)
    advice = (
        "Nothing has changed. Apply it with --apply."
        if helps
        else "It does no better, so it is not applied."
    )
    out.print("Applied. Undo it with --undo." if applied else advice)


@reporting_errors
def export_ratings(
    target: Annotated[Path, typer.Argument(help="The .jsonl file to write.")],
    collection: CollectionName = DEFAULT_COLLECTION,
    data_dir: DataDir = None,
) -> None:
    """Write the rated answers as a set of questions for `corrag eval`."""
    cases = list(_cases(connect(data_dir), collection))
    labelled = [label for one in cases if (label := _label(one))]
    try:
        with target.open("x", encoding="utf-8") as file:
            file.writelines(json.dumps(one, ensure_ascii=False) + "\n" for one in labelled)
    except OSError as error:
        raise InvalidInput(f"{target} cannot be written: {error.strerror}.") from None
    if left := len(cases) - len(labelled):
        err.print(f"{left} were left out: they were not rated well, and no review corrects them.")
    out.print(
        f"{len(labelled)} questions. Run: corrag eval {target} -c {collection}", soft_wrap=True
    )


def _label(case: Case) -> dict[str, Any] | None:
    """One that turned on a profile is left out, since the set could not repeat it."""
    answer = case.answer
    label = {"id": case.id, "question": answer.resolved_question or case.question, "kind": "rated"}
    if case.review and case.review.correct_answer:
        return label | {"answers": [case.review.correct_answer]}
    if not case.good or answer.facts_used or answer.status in ("clarify", "unverified"):
        return None
    if answer.status == "no_answer":
        return label | {"answerable": False}
    sources = [one.document_id for one in answer.cells] + [
        one.document_id for one in answer.citations
    ]
    gold = {"answers": [one.value for one in answer.cells[:1]], "long_answer": answer.text}
    return label | gold | {"relevant": list(dict.fromkeys(sources))}


def _cases(client: Client, collection: str) -> Iterator[Case]:
    last = ""
    while page := client.ratings(collection, last):
        yield from page
        last = page[-1].id


def _described(calibration: Calibration) -> str:
    weights = ", ".join(f"{one:g}" for one in calibration.score_weights)
    return f"threshold {calibration.threshold:.2f}, weights {weights}"


def _share(one: Estimate | None) -> str:
    return f"{one.count} of {one.n} ({one.low:.0%} to {one.high:.0%})" if one else "none"
