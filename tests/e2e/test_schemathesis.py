"""Requests made up from the OpenAPI description meet no server error.

CORRAG_TEST_EXAMPLES sets how many each route gets.
"""

import os
import subprocess
import sys
import uuid

from support.gateway import Api
from support.leaflet import leaflet

CONFIG = """
[parameters]
collection = "main"
"body.collection" = "main"
"body.model" = "main"

[[operations]]
include-operation-id = "delete_collection"
parameters = { collection = "spare" }

[[operations]]
include-operation-id = "revoke_key"
parameters = { key_id = "none" }
"""


def test_no_request_is_a_server_error(stack, tmp_path):
    api = Api(stack.url).make(role="admin", tenant=f"t{uuid.uuid4().hex[:8]}", rate=0)
    api.put("/v1/collections/main", json={"pack": "medical"}).raise_for_status()
    api.put("/v1/collections/spare").raise_for_status()
    api.post("/v1/collections/main/documents?wait=true", json={"documents": [leaflet()]})
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    options = {
        "--header": f"Authorization: Bearer {api.key}",
        "--checks": "not_a_server_error",
        "--phases": "fuzzing",
        "--max-examples": os.environ.get("CORRAG_TEST_EXAMPLES", "8"),
        "--seed": "7",
        "--generation-database": "none",
        "--suppress-health-check": "all",
        "--request-timeout": "180",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{stack.url}/openapi.json"]
    command += [part for pair in options.items() for part in pair]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-8_000:] + run.stderr
    assert api.get("/v1/collections/main").is_success, "the run cut off its own access"
