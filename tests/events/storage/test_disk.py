import errno
from types import SimpleNamespace

import pytest

from dripstone.events.storage import disk


@pytest.fixture
def full_sync_fails_with(monkeypatch):
    def install(code):
        def refuse(descriptor, command):
            raise OSError(code, "refused")

        synced = []
        monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
        monkeypatch.setattr(disk, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=refuse), raising=False)
        monkeypatch.setattr(disk, "os", SimpleNamespace(fsync=synced.append))
        return synced

    return install


@pytest.mark.parametrize("code", [errno.ENOTSUP, errno.ENOTTY, errno.EINVAL])
def test_on_macos_a_file_system_without_a_full_sync_gets_a_plain_one(full_sync_fails_with, code):
    synced = full_sync_fails_with(code)
    disk.sync(7)
    assert synced == [7]


def test_a_full_sync_that_fails_for_another_reason_is_not_hidden(full_sync_fails_with):
    full_sync_fails_with(errno.EIO)
    with pytest.raises(OSError, match="refused"):
        disk.sync(7)
