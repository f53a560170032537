"""Chooses what goes into a block, in order of need, until its budget is spent."""

import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from dripstone.handlers.lasting.areas import topics_of
from dripstone.handlers.lasting.sorting import Need
from dripstone.handlers.search.cues import asks
from dripstone.projections.context import taught
from dripstone.projections.context.layout import Line, Sheet
from dripstone.projections.context.profiles import PROFILES, Kept
from dripstone.projections.context.quoting import Quoter
from dripstone.projections.search.index import Match
from dripstone.projections.store import SEARCH, Store

# All in characters.
_READ_OF_MESSAGE = 2_000  # a longer message is mostly its material
_LEAST_SHARE = 600  # a small budget is not divided, and goes strictly by need
_SHORTEST_LINE, _AROUND_A_TURN = 20, 24
_SHORT_TURN = 80

_BEST_TURNS = 3
_LEAST_ABOUT = 32  # lines about the speaker that may come before the other turns
_MOST_TURNS = 400
# A pass ends after this many sentences that are out of date or do not fit, so that its cost has a bound.
_MOST_PASSED_OVER, _MOST_LIMITS_PASSED_OVER = 24, 200


def fill(store: Store, scope: int | None, message: str, keywords: str, speaker: str, budget: int) -> list[Line]:
    """Somebody who has told a great deal still gets the article and the turns that answer them.

    So what they said of themselves takes half of the budget at first, and takes more only after those.
    """
    sheet, opening = Sheet(budget), _ends_of(message)
    memory = _Scope(store, scope, sheet, speaker, message, f"{keywords} {opening}".strip()) if scope else None
    sure, possible = taught.article_lines(store, opening)
    half, most_about = max(budget // 2, _LEAST_SHARE), max(budget // 128, _LEAST_ABOUT)
    if memory:
        memory.add_sentences(memory.newest(Need.INSTRUCTION), half)
        memory.add_sentences(chain(memory.bearing(Need.LIMIT), memory.newest(Need.LIMIT)), budget)
        memory.add_sentences(memory.newest(Need.INSTRUCTION), budget)
        memory.add_sentences(chain(memory.most_telling(), memory.newest(Need.HABIT)), half, most_about)
    for line in (*sure, *taught.chain_lines(store, f"{opening} {keywords}")):
        sheet.add(line, budget)
    if memory:
        memory.add_best_turns()
        memory.add_sentences(memory.most_telling(), budget, most_about)
    for line in possible:
        sheet.add(line, sheet.used + sheet.room // 2)
    if memory:
        memory.add_other_turns()
        memory.add_sentences(chain(memory.most_telling(), memory.newest(Need.HABIT)), budget)
    return sheet.lines()


class _Scope:
    """Adds what one scope remembers to a sheet, and nothing twice."""

    def __init__(self, store: Store, scope: int, sheet: Sheet, speaker: str, message: str, query: str) -> None:
        self._sheet, self._speaker, self._message = sheet, speaker, message
        self._quoter, self._profiles = Quoter(store, scope, query, sheet.budget), store.view(PROFILES, scope)
        self._profile = self._profiles.of(speaker)
        self._bearing = self._profile.bearing_on(topics_of(query)) if any(self._profile.by_need) else []
        wanted = min(sheet.budget // 64 + 8, _MOST_TURNS)
        self._matches = self._distinct(store.view(SEARCH, scope).search(query, wanted))
        self._shown: set[tuple[str, str]] = set()  # by speaker and text
        self._given: dict[int | None, int] = {}  # how many characters, of each turn
        self._is_short_of_room = False

    def newest(self, need: Need) -> Iterator[Kept]:
        return reversed(self._profile.by_need[need].values())

    def bearing(self, *needs: Need) -> Iterator[Kept]:
        return (kept for kept in self._bearing if kept.need in needs)

    def most_telling(self) -> Iterator[Kept]:
        return chain(
            self.bearing(Need.IDENTITY, Need.TASTE),
            islice(self.newest(Need.IDENTITY), 8),
            islice(self.bearing(Need.HABIT), 2),
            self.newest(Need.TASTE),
            self.newest(Need.IDENTITY),
            self.bearing(Need.HABIT),
            islice(self.bearing(Need.ASIDE), 2),
        )

    def add_sentences(self, sentences: Iterator[Kept], up_to: int, most_about: int = sys.maxsize) -> None:
        sheet, passed_over = self._sheet, 0
        for kept in sentences:
            if (self._speaker, kept.text) in self._shown:
                continue
            room = min(up_to, sheet.budget) - sheet.used
            patience = _MOST_PASSED_OVER if kept.need > Need.LIMIT else _MOST_LIMITS_PASSED_OVER
            if room < _SHORTEST_LINE or passed_over > patience or sheet.count("about") >= most_about:
                self._is_short_of_room = True
                return
            fits = len(kept.text) < room
            self._is_short_of_room |= not fits
            passed_over += not (fits and self._add(self._quoter.sentence(kept, self._speaker), up_to))

    def add_best_turns(self) -> None:
        """A few short ones that tell something, where the speaker's sentences could otherwise fill the block."""
        if self._is_short_of_room:
            longest = self._sheet.budget // 8
            best = [match for match in self._matches[:_BEST_TURNS] if 0 < self._to_quote(match.ordinal) <= longest]
            for lines in self._lines_of(best):
                self._add([line for line in lines if not asks(line.citation.text)], self._sheet.budget)

    def add_other_turns(self) -> None:
        lengths, best, others = self._profiles.lengths, self._matches[:_BEST_TURNS], self._matches[_BEST_TURNS:]
        untried = best + sorted(others, key=lambda match: _price(lengths[match.ordinal]) - match.score)
        for _ in range(2):  # a turn may take less room than was planned for it
            room, planned, left = self._sheet.room - _AROUND_A_TURN, [], []
            for match in untried if room > 0 else ():
                if 0 < (length := self._to_quote(match.ordinal)) <= room:
                    planned.append(match)
                    room -= length + _AROUND_A_TURN
                else:
                    left.append(match)
            for lines in self._lines_of(planned):
                self._add(lines, self._sheet.budget)
            untried = left

    def _to_quote(self, turn: int) -> int:
        """How many characters. None, if the block has all of the turn's sentences already."""
        return 0 if self._given.get(turn, 0) >= self._profiles.lengths[turn] else self._quoter.length(turn)

    def _distinct(self, matches: list[Match]) -> list[Match]:
        """Where somebody said the same twice, the newer turn takes the better one's place."""
        found: dict[int, Match] = {}
        for match in matches:
            checksum = self._profiles.checksums[match.ordinal]
            if (other := found.setdefault(checksum, match)).ordinal < match.ordinal:
                found[checksum] = Match(match.seq, match.ordinal, other.score)
        return list(found.values())

    def _lines_of(self, matches: list[Match]) -> Iterator[list[Line]]:
        # The host may have recorded the message already.
        return (lines for lines in self._quoter.turns(matches) if lines and lines[0].citation.text != self._message)

    def _add(self, lines: list[Line], up_to: int) -> bool:
        added = False
        for line in lines:
            key = line.citation.speaker or "", line.citation.text
            if key not in self._shown and self._sheet.add(line, up_to):
                self._shown.add(key)
                self._given[line.citation.turn] = self._given.get(line.citation.turn, 0) + len(key[1]) + 1
                added = True
        return added


@lru_cache(maxsize=1_024)
def _price(length: int) -> float:
    """In search's points, about one for each doubling: a long turn must be worth the two that it displaces."""
    return (max(length, _SHORT_TURN) ** 4).bit_length() / 5


def _ends_of(message: str) -> str:
    """What is asked stands before or after what is pasted."""
    half = _READ_OF_MESSAGE // 2
    return message if len(message) <= _READ_OF_MESSAGE else f"{message[:half]} {message[-half:]}"
