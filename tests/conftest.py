import gc

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # one process loads a thousand problems, so collections are slow


@pytest.fixture(autouse=True)
def short_races_and_reports(monkeypatch):
    """The problems here are small and their policies clearly unlike, so a few episodes tell."""
    monkeypatch.setattr("rrl.experience.paired_race._MOST", 128)
    monkeypatch.setattr("rrl.experience.paired_race._DECISIONS", 8000)
    monkeypatch.setattr("rrl.runs.assessment._FEWEST", 800)


@pytest.fixture(autouse=True)
def short_samples(monkeypatch):
    """A little random play shows all there is to these problems."""
    monkeypatch.setattr("rrl.problem.random_play._DECISIONS", 600)
    monkeypatch.setattr("rrl.experience.sizes._PROBE", 200)


@pytest.fixture(autouse=True)
def quick_curves(monkeypatch):
    """Drawing takes longer than most runs here. Commands in a process of their own still draw, and so do pages."""
    monkeypatch.setattr("rrl.runs.train.run_image", lambda name, rows: repr(rows).encode())
