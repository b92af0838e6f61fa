"""`corrag smoke`: one pass through every service and store, in a collection of its own."""

import secrets
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from corrag.client import Client
from corrag.errors import CorragError, Forbidden, NotFound
from corrag.schemas import Answer
from corrag_cli.common import DataDir, connect, err, out, reporting_errors
from corrag_cli.display import printable
from corrag_cli.files import await_indexing

_FILES = {
    "kettle.md": "# Kettle\n\nThe kettle holds at most 1.7 litres of water.",
    "bridge.md": "# 다리 점검\n\n강변 다리는 6개월마다 정기 점검을 받는다.",
    "teas.csv": "Tea,Price (USD)\nSencha,12\nAssam,9\nOolong,15\n",
}
_QUESTION = "How much water does the kettle hold at most?"
_REPEATS = 10
_UPLOAD_SECONDS = 300


class Smoke:
    """Each step's docstring is what the operator reads."""

    def __init__(self, client: Client) -> None:
        self._client, self._name = client, f"smoke-{secrets.token_hex(6)}"

    def run(self) -> bool:
        steps = (
            *(self._ready, self._upload, self._search, self._english, self._korean),
            *(self._table, self._verify, self._cache, self._delete),
        )
        try:
            passed = all(map(_report, steps))
        finally:
            clean = _report(self._clean_up)
        return passed and clean

    def _ready(self) -> None:
        """every service is ready"""
        self._client.check_ready()

    def _upload(self) -> None:
        """files are read and indexed"""
        files = [(name, text.encode()) for name, text in _FILES.items()]
        job = self._client.add_files(self._name, files)
        deadline = time.monotonic() + _UPLOAD_SECONDS
        while (job := self._client.job(job.id)).state == "running":
            _expect(time.monotonic() < deadline, "It timed out. Check ingest and retrieve.")
            time.sleep(0.2)
        for one in await_indexing(self._client, [job], err):
            _expect(one.state == "ready", one.error.detail if one.error else one.state)

    def _search(self) -> None:
        """repeated searches, which reach several replicas, find them"""
        for _ in range(_REPEATS):
            _expect(self._found()[:1] == ["kettle.md"], "Do all replicas use one Qdrant server?")

    def _english(self) -> None:
        """an English question gets a cited answer"""
        _expect_answer(self._ask(_QUESTION), "1.7", "kettle.md")

    def _korean(self) -> None:
        """a Korean question gets a cited answer"""
        _expect_answer(self._ask("강변 다리는 몇 개월마다 정기 점검을 받나요?"), "6", "bridge.md")

    def _table(self) -> None:
        """a table's cell is found"""
        answer = self._ask("What is the price of Oolong?")
        _expect(bool(answer.cells) and answer.cells[0].value == "15", f"It said: {answer.text}")

    def _verify(self) -> None:
        """a wrong claim is rejected"""
        verdict = self._client.verify("The kettle holds 3 litres.", [_FILES["kettle.md"]])
        _expect(not verdict.supported, "It was accepted.")

    def _cache(self) -> None:
        """a repeated question comes from the cache"""
        hit = any(self._ask(_QUESTION).cache != "miss" for _ in range(_REPEATS))
        _expect(hit, "Every repeat was a miss. Check the cache service.")

    def _delete(self) -> None:
        """a deleted document is gone"""
        self._client.delete(self._name, "kettle.md")
        _expect("kettle.md" not in self._found(), "A search still finds it.")

    def _clean_up(self) -> None:
        """nothing is left behind"""
        try:
            with suppress(NotFound):
                self._client.delete_collection(self._name)
        except CorragError as error:
            raise CorragError(f"{error} Delete the collection {self._name} later.") from error

    def _ask(self, question: str) -> Answer:
        return self._client.ask(self._name, question, options={"cache": True})

    def _found(self) -> list[str]:
        return [hit.document_id for hit in self._client.search(self._name, _QUESTION)]


@reporting_errors
def smoke(data_dir: DataDir = None) -> None:
    """Try a running corrag from end to end, and leave nothing behind. Exits with 1 on a fault."""
    client = connect(data_dir)
    key = client.me()
    if not key.has_role("admin") or key.groups is not None or key.collections is not None:
        raise Forbidden("This needs an admin key for all collections and groups, to clean up.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # it leaves through the clean-up
    sys.exit(not Smoke(client).run())


def _report(step: Callable[[], None]) -> bool:
    try:
        step()
    except CorragError as error:
        out.print(printable(f"FAILED  {step.__doc__}: {error}"), style="red", soft_wrap=True)
        return False
    out.print(f"ok      {step.__doc__}")
    return True


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise CorragError(otherwise)


def _expect_answer(answer: Answer, figure: str, source: str) -> None:
    cited = [one.document_id for one in answer.citations]
    _expect(figure in answer.text and source in cited, f"It said ({answer.status}): {answer.text}")
