"""The sample exports, through `read-export`, against the real catalogue."""

import json
import subprocess

import pytest

from tests.support.processes import ROOT

SHARED = ROOT.parent / "shared"
EXPECTED = json.loads((SHARED / "imports/expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_gives_its_expected_entry(name):
    arguments = [SHARED / "imports" / name, "--catalogue", SHARED / "data/ml-latest-small"]
    printed = subprocess.check_output(["npm", "run", "-s", "read-export", "--", *arguments], cwd=ROOT)
    assert json.loads(printed) == EXPECTED[name]
