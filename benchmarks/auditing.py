"""Cold commands for an auditor: proofs, backups, restores and erasure, on a store of generated traffic.

Run `python benchmarks/auditing.py --turns 1000000`, or call `seconds` with a store that may be erased from.
"""

import argparse
import tempfile
from pathlib import Path

from stores import Sample, build


def seconds(sample: Sample, folder: Path) -> dict[str, float]:
    signer, backup, erasures = folder / "signer.key", folder / "backup", folder / "erasures.jsonl"
    signing = "--signer", signer, "--out", folder / "proofs"
    sample.run("signer", "new", "example.com/benchmark", signer)
    scope = sample.rows("scopes")[0]["scope"]
    entry = sample.rows("vault", "--scope", scope)[0]
    for number in range(1, 4):
        sample.run("chat", "I live in Oslo.", "--scope", f"scope-{number}", "--speaker", "leaver")
    times = {
        "first signed checkpoint, which builds the tree": sample.seconds("checkpoint", "--signer", signer),
        "prove one event": sample.seconds("prove", f"seq:{sample.turns // 2}", *signing, rounds=5),
        "prove an entry": sample.seconds("prove", entry["id"], *signing, rounds=5),
        "export a scope": sample.seconds("export", "--scope", scope),
        "first backup": sample.seconds("backup", backup),
        "backup with nothing new": sample.seconds("backup", backup),
        "erase a speaker in every scope": sample.seconds("erase", "--speaker", "leaver", "--yes"),
    }
    erasures.write_text(sample.run("audit", "--json"), encoding="utf-8")
    restored = Sample(folder / "restored", sample.turns, sample.scopes)
    return {**times, "restore, with that erasure": restored.seconds("restore", backup, "--erasures", erasures)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as temporary:
        for work, taken in seconds(build(Path(temporary), turns), Path(temporary)).items():
            print(f"{taken:8.2f} s  {work}")
