"""Finding single lines in a segment without an index: seqs ascend, so each look narrows down where the next goes."""

import os
import re
from collections.abc import Iterator, Sequence

from dripstone.events.codec import lines
from dripstone.events.codec.batches import Flaw

_WINDOW = 3072
_SEQ = re.compile(rb'","seq":([0-9]{1,18}),')


def seek_lines(
    descriptor: int, size: int, first: int, last: int, seqs: Sequence[int]
) -> Iterator[tuple[int, bytes, bytes]]:
    """Each seq with the link before it (empty for the file's first line) and its line, both unchecked."""
    low, low_seq = 0, first
    for seq in seqs:
        key = lines.seq_key(seq)
        high, high_seq = size, last + 1
        width = _WINDOW
        while True:
            guess = low + (high - low) * (seq - low_seq) // (high_seq - low_seq)
            offset = max(guess - width // 3, 0)
            os.lseek(descriptor, offset, os.SEEK_SET)
            window = os.read(descriptor, width)
            at = window.find(key)
            if at >= 0:
                low, low_seq = offset + at, seq
                start, stop = window.rfind(b"\n", 0, at) + 1, window.find(b"\n", at)
                link = window.rfind(lines.LINK_KEY, 0, start)
                if stop >= 0 and (link >= 0 or offset + start == 0):
                    link += len(lines.LINK_KEY)
                    yield seq, window[link : link + 64] if start else b"", window[start:stop]
                    break
            elif seen := _SEQ.search(window):
                if low_seq < (found := int(seen[1])) < seq:
                    low, low_seq = offset + seen.start(), found
                elif seq < found < high_seq:
                    high, high_seq = offset + seen.start(), found
            if width > 3 * size:
                raise Flaw(seq, "the line is missing")
            width += width // 2  # so that the search ends, however uneven the lines are
