"""The `corrag` command."""

import json
import signal
import socket
import stat
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest

from corrag.client import Client
from corrag_cli import files
from corrag_cli.common import err
from corrag_cli.main import show_samples
from support.chat_server import Status
from support.leaflet import QUESTION, RIGHT, leaflet
from support.stack import CORRAG, KEY, Stack, environment, free_port, until


def run(*arguments, variables=None, **settings):
    command, given = [CORRAG, *map(str, arguments)], environment(**settings) | (variables or {})
    return subprocess.run(command, env=given, capture_output=True, text=True, timeout=600)


def refusal(*arguments, **settings):
    result = run(*arguments, **settings)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


@pytest.fixture
def empty_hub():
    class NotFound(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_ingest_ask_and_delete(stack, tmp_path):
    name, folder, single = stack.collection(), tmp_path / "docs", tmp_path / '약 "1".txt'
    (folder / "drugs").mkdir(parents=True)
    (folder / "drugs" / "metformin.md").write_text(leaflet()["text"])
    (folder / "photo.raw").write_bytes(b"\0")
    single.write_text("서늘한 곳에 보관한다.", encoding="cp949")
    first = stack.cli("ingest", folder, single, "-c", name, "--meta", "shelf=a", "--json")
    added = {one["id"]: one["state"] for one in json.loads(first.stdout)["documents"]}
    assert (first.returncode, added) == (0, {"drugs/metformin.md": "ready", single.name: "ready"})
    assert "photo.raw" in first.stderr

    (folder / "bad.pdf").write_bytes(b"%PDF-1.7")
    again = stack.cli("ingest", folder, "--collection", name, "--meta", "shelf=a")
    assert (again.returncode, again.stdout) == (1, f"{name}: 1 failed, 1 unchanged\n")
    assert "bad.pdf" in again.stderr

    shown = stack.cli("ask", QUESTION, "-c", name, "--user", "ann", "--filter", "shelf=a").stdout
    assert shown.startswith(f"{RIGHT}\n  [1] drugs/metformin.md, Metformin > Dosage for adults")
    assert stack.cli("delete", "drugs/metformin.md", "-c", name).returncode == 0
    remote = run("ask", QUESTION, "-c", name, "--json", url=stack.url, api_key=KEY)
    assert (json.loads(remote.stdout)["status"], remote.returncode) == ("no_answer", 3)


def test_a_folder_sends_only_what_changed(stack, tmp_path):
    name, sent = stack.collection(), []
    for number in range(3):
        (tmp_path / f"{number}.txt").write_text(f"Room {number} is free.")

    class Watched(Client):
        def send(self, call):
            sent.extend(part[1][0] for part in call.arguments.get("files", ()))
            return super().send(call)

    with Watched(stack.url, KEY) as client:
        files.send(client, name, files.collect([tmp_path])[0], {}, err)
        (tmp_path / "1.txt").write_text("Room 1 is taken.")
        again = files.send(client, name, files.collect([tmp_path])[0], {}, err)
    assert sent == ["0.txt", "1.txt", "2.txt", "1.txt"]
    assert {one.id: one.unchanged for one in again} == {
        "0.txt": True,
        "1.txt": False,
        "2.txt": True,
    }


def test_a_chat_keeps_its_topic_and_a_sheet_gets_its_answers(stack, tmp_path):
    name = stack.collection(leaflet())
    lines = f"{QUESTION}\nand for children?\n/rate 9\n/new\nand for children?\n"
    command = [CORRAG, "chat", "-c", name, "--json", "--data-dir", stack.data_dir]
    chat = subprocess.run(command, env=environment(), input=lines, capture_output=True, text=True)
    first, second, third = map(json.loads, chat.stdout.splitlines())
    assert first["conversation_id"] == second["conversation_id"] != third["conversation_id"]
    assert "metformin" in second["resolved_question"] and "rating" in chat.stderr

    (sheet := tmp_path / "q.csv").write_text(f"no;question\n1;{QUESTION}\n2;Where can I park?\n")
    assert stack.cli("ask", sheet, "-c", name).stdout.endswith("1 answered, 1 no_answer\n")
    assert RIGHT in (tmp_path / "q.answers.csv").read_text()


def test_the_doctor_names_what_fails_and_its_fix(model_stack, model, tmp_path):
    model_stack.collection(leaflet())
    model.script("OK", Status(401))
    well = model_stack.cli("doctor")
    assert well.returncode == 0, well.stdout
    assert all(name in well.stdout for name in ("redis", "queue refine", "index", "entail model"))
    refused = model_stack.cli("doctor")
    assert refused.returncode == 1 and "CORRAG_LLM_API_KEY" in refused.stdout
    stopped = json.loads(run("doctor", "--json", "--data-dir", tmp_path).stdout)["checks"]
    assert stopped[0]["state"] == "failed" and "corrag up" in stopped[0]["fix"]


def test_the_samples_are_loaded_and_answered(stack, capsys):
    with Client(stack.url, KEY) as client:
        show_samples(client)
    shown = capsys.readouterr().out
    assert RIGHT in shown
    assert "초속 10m" in shown
    assert shown.count("  answered, score") == 2


def test_a_client_command_with_no_stack_names_the_fix(tmp_path):
    assert "corrag up" in refusal("ask", "Why?", "--data-dir", tmp_path)


def test_a_taken_port_names_the_fix(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal("up", "--port", taken.getsockname()[1], "--data-dir", tmp_path)


def test_a_data_folder_in_use_names_the_fix_and_harms_nothing(stack):
    assert "--data-dir" in refusal("up", "--port", 0, "--data-dir", stack.data_dir)
    assert (stack.data_dir / "running.json").exists()


def test_a_bad_setting_is_named(tmp_path):
    up = ("up", "--port", 0, "--data-dir", tmp_path)
    assert "CORRAG_THRESHOLD" in refusal(*up, threshold=2)
    assert "CORRAG_REDIS_URL" in refusal(*up, redis_url=f"redis://127.0.0.1:{free_port()}")


def test_a_failed_download_names_the_fix(tmp_path, empty_hub):
    hub = {"HF_ENDPOINT": empty_hub, "HF_HOME": str(tmp_path / "hub"), "NO_PROXY": "127.0.0.1"}
    up = ("up", "--port", 0, "--data-dir", tmp_path)
    assert "CORRAG_RERANK_MODEL" in refusal(*up, variables=hub, rerank_model="nobody/nothing")


def test_ctrl_c_leaves_no_process_and_the_key_is_private(tmp_path):
    stack = Stack(tmp_path, api_key="")
    stack.launch()
    try:
        until((tmp_path / "running.json").exists, 1_200)
        processes = psutil.Process(stack.process.pid).children(recursive=True)
    finally:
        assert stack.stop(signal.SIGINT) == 0
    assert len(processes) >= 8
    stack.await_end_of(processes)
    assert len((tmp_path / "api_key").read_text()) >= 32
    assert stat.S_IMODE((tmp_path / "api_key").stat().st_mode) == 0o600
