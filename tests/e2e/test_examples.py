"""The manual's examples, run against the samples."""

import re
import shlex
from pathlib import Path

import pytest

from corrag.client import Client
from corrag_cli.main import load_samples
from support.stack import KEY

ROOT = Path(__file__).parents[2]


def blocks(language):
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    found = (
        (page, re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)) for page in pages
    )
    return [
        pytest.param(text, id=f"{page.stem}-{at}")
        for page, texts in found
        for at, text in enumerate(texts)
        if re.search(r'-c samples|"samples"', text)
    ]


@pytest.fixture(scope="module", autouse=True)
def _samples(stack):
    with Client(stack.url, KEY) as client:
        load_samples(client)


@pytest.mark.parametrize("session", blocks("console"))
def test_a_command_prints_what_the_manual_shows(stack, session):
    asked = re.findall(r"^\$ \S*corrag (ask .*)\n((?:[^$\n].*\n)*)", session, re.M)
    assert asked
    for command, shown in asked:
        printed = stack.cli(*shlex.split(command)).stdout
        assert " ".join(shown.split()) in " ".join(printed.split())


@pytest.mark.parametrize("code", blocks("python"))
def test_a_program_runs(stack, monkeypatch, code):
    monkeypatch.setenv("CORRAG_URL", stack.url)
    monkeypatch.setenv("CORRAG_API_KEY", KEY)
    assert "assert " in code
    exec(code, {})
