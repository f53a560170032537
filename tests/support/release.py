"""Runs Dripstone 0.1.0, taken from git, in a process of its own."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

COMMIT = "8ccf87b"
LAYERS = ("replay", "projections", "handlers", "events", "data")


class Release:
    def __init__(self, folder):
        archive = subprocess.run(["git", "archive", COMMIT], cwd=Path(__file__).parents[2], capture_output=True)
        if archive.returncode:
            pytest.skip("this needs a clone with its history")
        self.source, self._path = folder / "source", folder / "path"
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(self.source, filter="data")
        self._path.mkdir()
        package = (self.source / "app").rename(self._path / "dripstone")
        for layer in LAYERS:
            (self.source / layer).rename(package / layer)

    def python(self, *arguments, cwd):
        variables = {**os.environ, "PYTHONPATH": str(self._path)}
        return subprocess.run(
            [sys.executable, *map(str, arguments)], cwd=cwd, env=variables, capture_output=True, text=True
        )

    def script(self, code, cwd):
        done = self.python("-c", f"from dripstone import *\n{code}", cwd=cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout
