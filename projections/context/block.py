"""Chooses what goes into a block, in order of need, until its budget is spent."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from dripstone.events.schema.turns import Said
from dripstone.events.schema.types import TurnRecorded
from dripstone.handlers.lasting.areas import topics_of
from dripstone.handlers.lasting.sorting import Need, Span
from dripstone.handlers.search.cues import asks
from dripstone.handlers.search.terms import content, query_terms
from dripstone.projections.answering.quotable import stands
from dripstone.projections.context import taught
from dripstone.projections.context.layout import Line, Sheet
from dripstone.projections.context.profiles import PROFILES, Kept
from dripstone.projections.context.standing import sentence_lines, turn_lines
from dripstone.projections.search.index import Match
from dripstone.projections.store import SEARCH, Store

# All in characters.
_READ_OF_MESSAGE = 2_000  # a longer message is mostly its material
_LEAST_SHARE = 600  # a small budget is not divided, and goes strictly by need
_SHORTEST_LINE, _AROUND_A_TURN = 20, 24
_SHORT_TURN, _EXCERPT = 80, 400

_BEST_TURNS = 3
_LEAST_ABOUT = 32  # lines
_MOST_TURNS = 400
_MOST_LINES_KEPT = 5_000
# A pass ends after this many sentences that are out of date or do not fit, so that its cost has a bound.
_MOST_PASSED_OVER = 24


def fill(store: Store, scope: int | None, message: str, keywords: str, speaker: str, budget: int) -> list[Line]:
    """Somebody who has told a great deal still gets the article and the turns that answer them.

    So what they said of themselves takes half of the budget at first, and takes more only after those.
    """
    sheet, opening = Sheet(budget), _ends_of(message)
    memory = _Scope(store, scope, sheet, speaker, message, f"{keywords} {opening}".strip()) if scope else None
    sure, possible = taught.article_lines(store, opening)
    half = max(budget // 2, _LEAST_SHARE)
    if memory:
        memory.add_sentences(memory.newest(Need.INSTRUCTION), half)
        memory.add_sentences(chain(memory.bearing(Need.LIMIT), memory.newest(Need.LIMIT)), budget)
        memory.add_sentences(memory.newest(Need.INSTRUCTION), budget)
        memory.add_sentences(chain(memory.most_telling(), memory.newest(Need.HABIT)), half)
    for line in (*sure, *taught.chain_lines(store, f"{opening} {keywords}")):
        sheet.add(line, budget)
    if memory:
        memory.add_best_turns()
        memory.add_sentences(memory.most_telling(), budget)
    for line in possible:
        sheet.add(line, sheet.used + sheet.room // 2)
    if memory:
        memory.add_other_turns()
    return sheet.lines()


class _Scope:
    """Adds what one scope remembers to a sheet, and nothing twice."""

    def __init__(self, store: Store, scope: int, sheet: Sheet, speaker: str, message: str, query: str) -> None:
        self._store, self._sheet, self._speaker, self._query = store, sheet, speaker, query
        self._state, self._profiles = store.state(scope), store.view(PROFILES, scope)
        self._profile = self._profiles.of(speaker)
        self._bearing = self._profile.bearing_on(topics_of(query)) if any(self._profile.by_need) else []
        self._matches = self._distinct(
            store.view(SEARCH, scope).search(query, min(sheet.budget // 64 + 8, _MOST_TURNS))
        )
        self._message = message
        self._shown: set[tuple[str, str]] = set()  # by speaker and text
        self._longest_whole = max(sheet.budget // 3, _EXCERPT)  # a longer turn is excerpted
        self._most_about = max(sheet.budget // 128, _LEAST_ABOUT)  # in a longer list a model finds nothing
        self._made = store.kept(_lines_made)
        if len(self._made) > _MOST_LINES_KEPT:
            self._made.clear()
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

    def add_sentences(self, sentences: Iterator[Kept], up_to: int) -> None:
        sheet, up_to, passed_over = self._sheet, min(up_to, self._sheet.budget), 0
        for kept in sentences:
            room = up_to - sheet.used
            is_full = kept.need > Need.LIMIT and sheet.count("about") >= self._most_about
            if is_full or room < _SHORTEST_LINE or passed_over > _MOST_PASSED_OVER:
                self._is_short_of_room = True
                return
            if (self._speaker, kept.text) in self._shown:
                continue
            fits = len(kept.text) < room
            self._is_short_of_room |= not fits
            passed_over += not (fits and self._add(self._sentence_lines(kept), up_to))

    def add_best_turns(self) -> None:
        """A few short ones that tell something, where the speaker's sentences could otherwise fill the block."""
        if self._is_short_of_room:
            longest = self._sheet.budget // 8
            best = [match for match in self._matches[:_BEST_TURNS] if self._profiles.lengths[match.ordinal] <= longest]
            for lines in self._lines_of(best):
                self._add([line for line in lines if not asks(line.citation.text)], self._sheet.budget)

    def add_other_turns(self) -> None:
        lengths, best, others = self._profiles.lengths, self._matches[:_BEST_TURNS], self._matches[_BEST_TURNS:]
        untried = best + sorted(others, key=lambda match: _price(lengths[match.ordinal]) - match.score)
        for _ in range(2):  # a turn may take less room than was planned for it
            room, planned, left = self._sheet.room, [], []
            for match in untried:
                length = lengths[match.ordinal]
                cost = _AROUND_A_TURN + (length if length <= self._longest_whole else _EXCERPT)
                if length and cost <= room:
                    planned.append(match)
                    room -= cost
                else:
                    left.append(match)
            for lines in self._lines_of(planned):
                self._add(lines, self._sheet.budget)
            untried = left

    def _distinct(self, matches: list[Match]) -> list[Match]:
        """Where somebody said the same twice, the newer turn takes the better one's place."""
        found: dict[int, Match] = {}
        for match in matches:
            checksum = self._profiles.checksums[match.ordinal]
            if (other := found.setdefault(checksum, match)).ordinal < match.ordinal:
                found[checksum] = Match(match.seq, match.ordinal, other.score)
        return list(found.values())

    def _lines_of(self, matches: list[Match]) -> list[list[Line]]:
        found, unread = {}, {}
        for match in matches:
            key = match.seq, self._standing(match.ordinal), self._standing(match.ordinal - 1)  # which a reply may echo
            lines = self._made.get(key) if self._profiles.lengths[match.ordinal] <= self._longest_whole else None
            if lines is None:
                unread[match.seq] = match.ordinal, key
            found[match.seq] = lines or []
        for event in self._store.fetch(sorted(unread)) if unread else ():
            if isinstance(event, TurnRecorded) and isinstance(said := event.said, Said) and said.boundary_clean:
                (turn, key), whole = unread[event.seq], len(said.text) <= self._longest_whole
                span = (0, len(said.text)) if whole else _excerpt(said.text, self._query)
                found[event.seq] = turn_lines(self._state, turn, said, span, self._profiles.ended.get(turn, ()))
                if len(said.text) <= _EXCERPT:
                    self._made[key] = found[event.seq]
        # The host may have recorded the message already.
        return [lines for lines in found.values() if lines and lines[0].citation.text != self._message]

    def _sentence_lines(self, kept: Kept) -> list[Line]:
        key = self._profiles.seqs[kept.turn], self._standing(kept.turn), kept.span
        if key not in self._made:
            self._made[key] = sentence_lines(self._state, kept, self._speaker)
        return self._made[key]

    def _standing(self, turn: int) -> object:
        """All that can change a turn's lines once it is recorded."""
        stated = self._state.vault.stated_in(turn)
        statuses = tuple([(entry.status, stands(entry, said)) for entry, said in stated]) if stated else ()
        return statuses, len(self._state.data.forgotten.get(turn, ())), len(self._profiles.ended.get(turn, ()))

    def _add(self, lines: list[Line], up_to: int) -> bool:
        added = False
        for line in lines:
            key = line.citation.speaker or "", line.citation.text
            if key not in self._shown and self._sheet.add(line, up_to):
                self._shown.add(key)
                added = True
        return added


@lru_cache(maxsize=1_024)
def _price(length: int) -> float:
    """In search's points, about one for each doubling: a long turn must be worth the two that it displaces."""
    return (max(length, _SHORT_TURN) ** 4).bit_length() / 5


def _lines_made(_: Store) -> dict[object, list[Line]]:
    """A conversation asks for much the same lines at each turn, and reading them from the log is most of the cost."""
    return {}


def _ends_of(message: str) -> str:
    """What is asked stands before or after what is pasted."""
    half = _READ_OF_MESSAGE // 2
    return message if len(message) <= _READ_OF_MESSAGE else f"{message[:half]} {message[-half:]}"


def _excerpt(text: str, query: str) -> Span:
    """The stretch of a long turn where most of the query's words first occur, cut between sentences or words."""
    lower = text.replace("İ", "I").lower()  # which keeps its length
    places = [at for term in content(query_terms(query)) if (at := lower.find(term.removesuffix("i"))) >= 0] or [0]
    centre = max(places, key=lambda at: sum(0 <= other - at < _EXCERPT // 2 for other in places))
    start = max(0, centre - _EXCERPT // 3)
    if start:
        ends = [found.end() for found in re.finditer(r"[.!?]\s+|\n", text[start:centre])]
        start = start + ends[-1] if ends else text.find(" ", start, centre) + 1 or start
    end = min(len(text), start + _EXCERPT)
    if end < len(text):
        end = max(text.rfind(". ", centre, end) + 1, 0) or max(text.rfind(" ", centre, end), 0) or end
    return start, end
