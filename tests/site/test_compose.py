import yaml

from tests.support.processes import ROOT


def test_the_three_site_processes_share_database_broker_and_files():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert set(services) == {"web", "worker", "beat", "postgres", "redis"}
    for name in ("web", "worker", "beat"):
        assert services[name]["environment"]["DATABASE_URL"].endswith("@postgres/softfocus")
        assert services[name]["environment"]["REDIS_URL"] == "redis://redis/0"
        assert services[name]["volumes"] == ["site:/data"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
