import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def quick_curves(monkeypatch):
    """Drawing takes longer than most runs here. Commands in a process of their own still draw, and so do pages."""
    monkeypatch.setattr("rrl.runs.train.run_image", lambda name, rows: repr(rows).encode())
