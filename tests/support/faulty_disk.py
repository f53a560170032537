"""Stands in for `os` under the log: fails a chosen call, and knows what a power cut would leave."""

import errno
import os
import stat
from pathlib import Path

CHANGES = ("write", "fsync", "fdatasync", "replace", "ftruncate", "unlink", "mkdir")
POWER_CUTS = ("only what was synced", "names but no unsynced bytes", "half of the unsynced bytes", "zeros for them")


class Killed(BaseException):
    pass


class FaultyDisk:
    """A fault is an errno, which strikes one call, or `Killed`, after which no call has any effect."""

    def __init__(self, top, fail_at=None, fault=errno.EIO):
        self.top = Path(top)
        self.fail_at, self.fault = fail_at, fault
        self.calls = []
        self.struck_in = None
        self._synced = {}  # by inode: a file's bytes, or a folder's {name: (inode, is a folder)}
        self._paths = {}
        self._held = []  # open, so that no inode is used twice

    def __getattr__(self, name):
        return (lambda *args: self._change(name, *args)) if name in CHANGES else getattr(os, name)

    def open(self, path, flags, mode=0o777):
        descriptor = os.open(path, flags, mode)
        self._paths[descriptor] = Path(path)
        if flags & os.O_CREAT:
            self._held.append(os.open(path, os.O_RDONLY))
        return descriptor

    def _change(self, name, *args):
        path = self._paths[args[0]] if isinstance(args[0], int) else Path(args[0])
        if self.fault is Killed and self.struck_in:
            raise Killed
        self.calls.append(name)
        if len(self.calls) == self.fail_at:
            self.struck_in = path
            if name == "write":
                os.write(args[0], args[1][: len(args[1]) * 2 // 3])
            raise Killed if self.fault is Killed else OSError(self.fault, os.strerror(self.fault))
        if "sync" not in name:
            return getattr(os, name)(*args)
        status = os.fstat(args[0])
        self._synced[status.st_ino] = _entries(path) if stat.S_ISDIR(status.st_mode) else path.read_bytes()
        return None

    def sync_all(self):
        """Count all that is there already as being on the disk."""
        for path in (self.top, *self.top.rglob("*")):
            self._synced[path.stat().st_ino] = _entries(path) if path.is_dir() else path.read_bytes()

    def mend(self):
        self.fail_at = self.fault = None

    def cut_power(self, kind, target):
        """Build in `target` what the disk holds once the power is back."""
        self._restore(kind, self.top, self.top.stat().st_ino, target)

    def _restore(self, kind, source, inode, target):
        target.mkdir()
        entries = self._synced.get(inode, {}) if kind == POWER_CUTS[0] else _entries(source)
        for name, (child, is_folder) in entries.items():
            if is_folder:
                self._restore(kind, source / name, child, target / name)
                continue
            content = self._synced.get(child, b"")
            if kind in POWER_CUTS[2:] and (now := (source / name).read_bytes()).startswith(content):
                kept = now[: (len(content) + len(now)) // 2]
                content = kept if kind == POWER_CUTS[2] else kept.ljust(len(now), b"\0")
            (target / name).write_bytes(content)

    def release(self):
        for descriptor in self._held:
            os.close(descriptor)


def _entries(folder):
    return {entry.name: (entry.stat().st_ino, entry.is_dir()) for entry in os.scandir(folder)}
