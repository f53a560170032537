import pytest
from hypothesis import settings
from release import Release

from dripstone import Runtime, RuntimeConfig

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def memory():
    with Runtime.in_memory(RuntimeConfig(vault_promotion_enabled=True)) as runtime:
        yield runtime


@pytest.fixture
def on_disk(tmp_path):
    with Runtime.open(tmp_path / "store", RuntimeConfig(vault_promotion_enabled=True)) as runtime:
        yield runtime


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return Release(tmp_path_factory.mktemp("release"))
