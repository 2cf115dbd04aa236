"""docs/api.md names every route, and its examples hold on the demo site."""

import json
import re

import pytest

from tests.support.processes import ROOT
from tests.support.site import Site

PAGE = (ROOT / "docs" / "api.md").read_text()
EXAMPLE = re.compile(r"```http\n(\w+) /api/v1/(\S+)\n(.*?)\n(.*?)HTTP/1\.1 (\d+) [^\n]+\n\n(.*?)```", re.DOTALL)


@pytest.fixture(scope="module")
def member(tmp_path_factory):
    with Site.demo(tmp_path_factory.mktemp("site")) as site, site.api(site.manage("issue_token", "reader")) as client:
        yield client


def shape(value):
    """Keys and types. The figures are left out, since they move with every change to a scorer."""
    if isinstance(value, dict):
        return {key: shape(each) for key, each in value.items()}
    return [shape(each) for each in value[:1]] if isinstance(value, list) else type(value)


def test_the_examples_hold_in_turn(member):
    examples = EXAMPLE.findall(PAGE)
    assert len(examples) == PAGE.count("```http") > 5
    for method, path, header, body, status, shown in examples:
        headers = dict(line.split(": ") for line in header.splitlines())
        answer = member.request(method, path, headers=headers, json=json.loads(body) if body.strip() else None)
        assert answer.status_code == int(status), (path, answer.text)
        compared = shape if "version" in answer.json() else lambda value: value
        assert compared(answer.json()) == compared(json.loads(shown)), path


def test_the_table_of_routes_is_the_schemas(member):
    paths = member.get("schema/", params={"format": "json"}).json()["paths"]
    routes = {(method.upper(), path.removeprefix("/api/v1/")) for path in paths for method in paths[path]}
    assert set(re.findall(r"`(GET|PUT|POST|DELETE) ([^`]+)`", PAGE)) == routes | {("GET", "schema/")}
