"""Printing. Users' text passes through `inert`, so it can neither move the cursor nor act as markup."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice

import msgspec

# Controls, line separators and the marks that reorder text.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_WHITESPACE = {"\n": " ", "\r": " ", "\t": " "}

MOST_DRAWN_ROWS = 300  # rich takes a millisecond a row
STATUS_STYLES = {
    "coherent": "green",
    "accepted": "green",
    "speculative": "cyan",
    "pending": "cyan",
    "contested": "yellow",
    "falsified": "red",
    "rejected": "red",
}


def inert(text: object) -> str:
    return _ACTIVE.sub(lambda found: _WHITESPACE.get(found[0]) or _escaped(found), str(text))


def say(*lines: str) -> None:
    sys.stdout.write("".join(inert(line) + "\n" for line in lines))


def hint(line: str) -> None:
    """For the person at the terminal, and not for the next command in a pipe."""
    sys.stdout.flush()
    print(inert(line), file=sys.stderr)


def emit(*values: object) -> None:
    emit_all(values)


def emit_all(values: Iterable[object]) -> None:
    sys.stdout.flush()
    for value in values:
        sys.stdout.buffer.write(_ACTIVE.sub(_escaped, msgspec.json.encode(value).decode()).encode() + b"\n")
    sys.stdout.buffer.flush()


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> None:
    """Drawn for a terminal, and tab-separated for a pipe. `empty` says what to do next when there are no rows."""
    rest = iter(rows)
    first = list(islice(rest, MOST_DRAWN_ROWS + 1))
    if not first:
        hint(empty)
    elif len(first) > MOST_DRAWN_ROWS or not sys.stdout.isatty():
        sys.stdout.writelines("\t".join(map(inert, row)) + "\n" for row in chain([headers], first, rest))
    else:
        _draw(headers, first)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """Yields a function of the stage, how much is done and how much there is. It shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(task, description=inert(stage), completed=done, total=total)


def _draw(headers: Sequence[str], rows: list[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        drawn.add_column(header, no_wrap=header in ("id", "status", "state", "seq"), overflow="fold")
    for row in rows:
        cells = zip(headers, map(inert, row), strict=True)
        drawn.add_row(*(Text(c, STATUS_STYLES.get(c, "") if h in ("status", "state") else "") for h, c in cells))
    Console().print(drawn)


def _escaped(found: re.Match[str]) -> str:
    return f"\\u{ord(found[0]):04x}"
