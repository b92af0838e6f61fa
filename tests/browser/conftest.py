import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from support.gateway import Api
from support.page import LEAFLET, MARKET, Visitor

_PATIENCE_MS = 60_000
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH (on Debian: apt-get install chromium)")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def admin(browser, stack):
    """Of a tenant of its own, whose collection `main` holds a leaflet and a table."""
    api = Api(stack.url).make(role="admin", tenant=f"t{uuid.uuid4().hex[:8]}", rate=0)
    api.put("/v1/collections/main", json={"pack": "medical"}).raise_for_status()
    body = {"documents": [LEAFLET, MARKET]}
    api.post("/v1/collections/main/documents?wait=true", json=body).raise_for_status()
    return api


@pytest.fixture
def visit(browser, stack):
    """Opens a new browser profile. No script error or breach of the policy may occur in it."""
    visitors = []

    def visit(**options):
        context = browser.new_context(base_url=stack.url, **{"locale": "en-GB"} | options)
        context.set_default_timeout(_PATIENCE_MS)
        visitors.append(Visitor(context))
        return visitors[-1]

    yield visit
    for one in visitors:
        one.page.context.close()
    assert [fault for one in visitors for fault in one.faults] == []


@pytest.fixture
def visitor(visit, admin):
    """Signed in to `main` as an admin, and as a user of its own."""
    return visit().sign_in(admin.make(role="admin", rate=0))
