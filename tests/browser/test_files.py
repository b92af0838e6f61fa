"""What can be told from the page's files, with no browser."""

import re
from pathlib import Path

import httpx

import corrag_gateway.page

SCRIPTS = Path(corrag_gateway.page.__file__).with_name("static") / "js"


def test_every_text_has_a_korean_one_with_the_same_blanks():
    code = "".join(one.read_text() for one in SCRIPTS.rglob("*.js"))
    korean = dict(re.findall(r'^  "(.*)": "(.*)",$', (SCRIPTS / "korean.js").read_text(), re.M))
    assert set(re.findall(r'\bt\(\s*"([^"]*)"', code)) == set(korean)
    for pair in korean.items():
        english, translated = (set(re.findall(r"\{\w+\}", text)) for text in pair)
        assert english == translated, pair


def test_only_the_pages_files_are_served_and_under_its_policy(stack):
    with httpx.Client(base_url=stack.url, trust_env=False) as http:
        for path in ("/", "/page/js/main.js", "/page/icon.svg"):
            policy = http.get(path).raise_for_status().headers["content-security-policy"]
            assert policy.startswith("default-src 'none'")
            assert "unsafe" not in policy
        for path in ("/page/%2e%2e/routes.py", "/page/js", "/page/%00", "/page/" + "a" * 5_000):
            assert http.get(path).status_code == 404, path
