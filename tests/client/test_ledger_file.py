import json

import pytest

from privacy.client import ClientError, LedgerFile
from privacy.client.api import Account

ADA = Account("1" * 32, "ada")


def test_a_ledger_is_private_and_keeps_its_key(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with LedgerFile(ADA) as first:
        ledger = first.read()
    with LedgerFile(ADA) as again, LedgerFile(Account("2" * 32, "ada")) as other:
        assert again.read() == ledger != other.read()
    assert first.path.is_relative_to(tmp_path)
    assert first.path.stat().st_mode & 0o077 == 0


def test_one_push_at_a_time_uses_a_ledger(tmp_path):
    path = tmp_path / "ledger.json"
    with LedgerFile(ADA, path), pytest.raises(ClientError, match="Another push"), LedgerFile(ADA, path):
        pass


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda stored: json.dumps(stored)[:-5], "damaged"),
        (lambda stored: "[]", "not a ledger"),
        (lambda stored: json.dumps({**stored, "format": 2}), "Upgrade"),
        (lambda stored: json.dumps({**stored, "ledger": {"format": 2}}), "upgrade"),
        (lambda stored: json.dumps({**stored, "account": {"id": "2", "name": "bob"}}), "another account"),
    ],
)
def test_a_file_that_is_not_this_ledger_is_refused_and_left(tmp_path, spoil, cause):
    with LedgerFile(ADA, tmp_path / "ledger.json") as file:
        file.read()
        file.path.write_text(spoilt := spoil(json.loads(file.path.read_text())))
        with pytest.raises(ClientError, match=cause):
            file.read()
    assert file.path.read_text() == spoilt
