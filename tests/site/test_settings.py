import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from recsite.environment import kept_secret
from tests.support.site import Site


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("REBUILD_SECONDS", "-1"),
        ("SIGN_UP", "maybe"),
        ("SITE_URL", "films.example.org"),
        ("DATABASE_URL", "mysql://localhost/films"),
    ],
)
def test_a_bad_setting_is_named_at_start(tmp_path, name, value):
    done = Site(tmp_path, **{name: value}).run("check")
    assert done.returncode == 1
    assert done.stderr.startswith(f"{name} must")


def test_production_settings_pass_the_deployment_check(tmp_path):
    site = Site(tmp_path, SITE_URL="https://films.example.org")
    assert "no issues (0 silenced)" in site.manage("check", "--deploy", "--fail-level", "WARNING")


def test_migrations_match_the_models(tmp_path):
    assert Site(tmp_path).manage("makemigrations", "--check", "--dry-run") == "No changes detected"


def test_processes_that_start_together_keep_one_private_secret(tmp_path):
    path = tmp_path / "secret_key"
    with ThreadPoolExecutor(8) as pool:
        [secret] = set(pool.map(kept_secret, [path] * 8))
    assert len(secret) >= 50
    assert kept_secret(path) == secret
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]
