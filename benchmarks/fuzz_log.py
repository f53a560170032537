"""Fuzz the log's parser with atheris: `python benchmarks/fuzz_log.py CORPUS -max_total_time=30`.

Any bytes must give a `Flaw` or a `StoreError` or be accepted, and the quick check must accept what the full one does.
A fuzzer cannot guess a hash, so each input is also tried with its links and commit marks made right.
"""

import sys
from contextlib import suppress
from hashlib import sha256

import atheris

with atheris.instrument_imports(include=["dripstone.events"]):
    from dripstone.events.codec import batches, lines
    from dripstone.events.codec.erasure import Eraser
    from dripstone.events.errors import StoreError
    from dripstone.events.storage import verification

START = batches.segment_start(1, lines.FIRST_LINK)


def with_fresh_hashes(content: bytes) -> bytes:
    link, forged = lines.FIRST_LINK, b""
    for line in content.split(b"\n")[:-1]:
        body = line.partition(lines.LINK_KEY)[0]
        link = lines.link_after(link, *lines.split_parts(body))
        forged += body + lines.LINK_KEY + link + b'"'
        forged += batches.commit_mark(sha256(forged)) if lines.COMMIT_KEY in line else b"}\n"
    return forged


def check(content: bytes) -> None:
    with suppress(StoreError):
        batches.refuse_newer_format(content)
    report = verification.verify_content(content, 1, lines.FIRST_LINK, None)
    verification.chain_report([report], ())
    try:
        end = batches.last_commit(START, content)
        batches.decode(content[: end.size], 1)
    except batches.Flaw:
        assert report.problems, "a read refuses what verify accepts"
        return
    if report.problems:
        return
    assert (end.seq, end.link.decode(), end.size) == (report.last, report.link, len(content))
    for erasure in report.erasures:
        if rewritten := Eraser([erasure]).rewrite(content):
            assert batches.last_commit(START, rewritten).link == end.link, "an erasure changed a link"


def check_both(content: bytes) -> None:
    check(content)
    check(with_fresh_hashes(content))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check_both)
    atheris.Fuzz()
