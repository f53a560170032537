"""Running the gated cases in a new interpreter, which hashes strings with another seed.

Within one process a set of strings is always walked in the same order, so two runs there would agree even if an
answer depended on that order.
"""

import os
import secrets
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import msgspec

from dripstone.events.errors import StoreError
from dripstone.events.storage.file_log import FileLog
from dripstone.projections.store import Store
from dripstone.replay.gate.evaluation import Evaluation, evaluate
from dripstone.replay.gate.run import GATED_SPLITS


def evaluations_elsewhere(root: Path, until: int) -> tuple[list[Evaluation], int]:
    """One for each gated split, on the store as it was at `until`, and the seed that was used."""
    seed = secrets.randbits(32)
    # -P and PYTHONPATH make it import exactly the code that this process has.
    variables = {**os.environ, "PYTHONHASHSEED": str(seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", __name__, str(root), str(until)]
    done = subprocess.run(command, env=variables, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"exit code {done.returncode}"
        raise StoreError(f"the gate's run in a second process failed: {cause}")
    return msgspec.json.decode(done.stdout.splitlines()[-1], type=list[Evaluation]), seed


def _print_evaluations(root: Path, until: int) -> None:
    with closing(FileLog(root, random_bytes=os.urandom, report=lambda *_, **__: None)) as log:
        store = Store(log, until)
        store.refresh()
        found = [evaluate(split, store.shared.cases(split), store.shared.now, store) for split in GATED_SPLITS]
    sys.stdout.buffer.write(msgspec.json.encode(found))


if __name__ == "__main__":
    _print_evaluations(Path(sys.argv[1]), int(sys.argv[2]))
