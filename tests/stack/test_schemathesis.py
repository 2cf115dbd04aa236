"""Generated requests find no server error, and no answer that the schema does not describe."""

import subprocess
import sys
from pathlib import Path

from tests.support.site import Site

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


def test_the_api_keeps_to_its_schema(tmp_path):
    with Site.demo(tmp_path / "site") as site:
        site.manage("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
        token = site.manage("issue_token", "tester", "--staff")
        options = ["--checks", ",".join(CHECKS), "--max-examples", "15", "--seed", "1", "--phases", "coverage,fuzzing"]
        options += ["--suppress-health-check", "all", "--request-timeout", "60", "-H", f"Authorization: Token {token}"]
        program = Path(sys.executable).with_name("schemathesis")
        done = subprocess.run(
            [program, "run", f"{site.url}/api/v1/schema/", *options], cwd=tmp_path, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout + done.stderr + site.output()
    assert "Traceback" not in site.output()
