"""The geometry of an entry's energy plot. The template draws it as SVG."""

from itertools import pairwise
from typing import NamedTuple

from dripstone.handlers.rules.energy import CLASS_FLOORS, ONE
from dripstone.replay.audit.entry_story import EntryStory, StatusChange

LEFT, RIGHT, TOP, BOTTOM = 36, 700, 16, 216
FEWEST_TURNS = 12
TURNS_AFTER_LAST_CHANGE = 60  # energy is flat by then, and the rest would squeeze the story into a corner
LABEL_WIDTH, LABEL_HEIGHT = 110, 20  # on a narrow screen, where the text is largest


class Mark(NamedTuple):
    x: float
    y: float
    change: StatusChange
    labelled: bool = False


class Plot(NamedTuple):
    bands: list[tuple[str, float, float]]  # name, top and height
    line: str
    marks: list[Mark]
    ticks: list[tuple[float, int]]
    cut_short: bool
    left: int = LEFT
    right: int = RIGHT
    bottom: int = BOTTOM


def energy_plot(story: EntryStory) -> Plot:
    first, now = story.energy_curve[0][0], story.energy_curve[-1][0]
    last = min(now, story.history[-1].user_turn + TURNS_AFTER_LAST_CHANGE)
    span = max(last - first, FEWEST_TURNS)

    def x(turn: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * (turn - first) / span, 1)

    def y(energy: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * energy, 1)

    edges = pairwise(y(edge / ONE) for edge in (0, *CLASS_FLOORS, ONE))
    marks = _with_labels([Mark(x(change.user_turn), y(change.energy_raw), change) for change in story.history])
    return Plot(
        [(f"E{number}", top, round(bottom - top, 1)) for number, (bottom, top) in enumerate(edges)],
        " ".join(f"{x(turn)},{y(energy)}" for turn, energy in story.energy_curve if turn <= last),
        marks,
        [(x(turn), turn - first) for turn in range(first, first + span + 1, span // 6)],
        last < now,
    )


def _with_labels(marks: list[Mark]) -> list[Mark]:
    """Where labels would overlap, a promotion wins, and otherwise the later change."""
    labelled: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.change.reason != "promoted", -mark.change.seq)):
        if all(abs(mark.x - each.x) >= LABEL_WIDTH or abs(mark.y - each.y) >= LABEL_HEIGHT for each in labelled):
            labelled.append(mark)
    return [mark._replace(labelled=mark in labelled) for mark in marks]
