import pytest
from imported import Importer


@pytest.fixture
def read(tmp_path):
    return Importer(tmp_path)
