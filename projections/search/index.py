"""Full-text search over one scope's turns. It is a cache, outside the digest, and keeps no text."""

from datetime import datetime
from itertools import islice
from typing import NamedTuple

from dripstone.events.schema.turns import Role, Said
from dripstone.events.schema.types import AnyEvent, TurnRecorded
from dripstone.handlers.search import cues as search_cues
from dripstone.handlers.search.dates import DAY, microseconds
from dripstone.handlers.search.terms import content, query_terms, turn_terms
from dripstone.projections.search.query import look_up, rarity
from dripstone.projections.search.storage import (
    ASKS,
    GIVES_NAME,
    NO_TIME,
    QUOTABLE,
    ROLE,
    ROLE_FLAGS,
    TELLS_TIME,
    Occurrences,
    Turns,
)

_LONG_PAUSE = DAY // 2

# The bounds on `quotable`: words in the question, turns passed over, and turns compared with the question.
_MOST_WORDS, _MOST_SEEN, _MOST_COMPARED = 24, 512, 48


class Match(NamedTuple):
    seq: int
    ordinal: int
    score: float


class SearchIndex:
    """Not safe for threads: `apply` must not run during another call."""

    def __init__(self) -> None:
        self._turns = Turns()

    def __len__(self) -> int:
        return len(self._turns)

    def to_bytes(self) -> bytes:
        return self._turns.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "SearchIndex":
        """Raises DamageError if the bytes are not an index of this version. The index goes on reading from them."""
        index = cls()
        index._turns = Turns.from_bytes(data)
        return index

    def apply(self, event: AnyEvent) -> None:
        if isinstance(event, TurnRecorded):
            if isinstance(event.said, str):
                self._turns.append(event.seq)
            else:
                self._add(event.seq, event.said)

    def _add(self, seq: int, said: Said) -> None:
        turns, text = self._turns, said.text
        ordinal, postings = len(turns.seqs), turns.postings
        terms = turn_terms(text)
        known = postings.added
        for term in terms:
            postings[term].append(ordinal)
        new_terms = postings.added - known
        for term in search_cues.topics_held(terms):
            postings[term].append(ordinal)
        if said.speaker not in ROLE_FLAGS:  # "user" is nobody's name
            for term in search_cues.speaker_terms(said.speaker):
                postings[term].append(ordinal)

        time = NO_TIME
        if said.at:
            time = microseconds(said.at)
            turns.years.add(said.at.year)
        speaker = turns.speaker_numbers.setdefault(said.speaker, len(turns.speaker_numbers) + 1)
        role, last_flags, last_time = ROLE_FLAGS[said.role], turns.flags[-1], turns.times[-1]
        follows = (
            last_flags != 0
            and said.conversation == turns.conversation
            and (abs(time - last_time) < _LONG_PAUSE or NO_TIME in (time, last_time))
        )
        replies = follows and last_flags & ASKS != 0 and (speaker != turns.speakers[-1] or role != last_flags & ROLE)
        asked, timed = said.reading.question is not None, search_cues.tells_time(terms)
        flags = (
            role
            | QUOTABLE * (said.role == "user" and said.boundary_clean and not asked)
            | ASKS * (asked or search_cues.asks(text))
            | TELLS_TIME * timed
            | GIVES_NAME * search_cues.gives_name(text)
        )
        prior = search_cues.prior(text, terms, new_terms, timed=timed, opens=not follows, replies=replies)
        turns.append(seq, time, speaker, follows, replies, prior, flags)
        turns.conversation = said.conversation

    def search(
        self,
        text: str,
        top_k: int,
        *,
        speaker: str | None = None,
        role: Role | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> list[Match]:
        """The best turns first. `since` and `until` are inclusive, and either leaves out turns without a time."""
        turns = self._turns
        query = look_up(text, turns)
        if top_k <= 0 or not query.can_match():
            return []
        from dripstone.projections.search import ranking as search_ranking  # which imports numpy

        filters = search_ranking.Filters(
            None if speaker is None else turns.speaker_numbers.get(speaker, 0),
            None if role is None else ROLE_FLAGS.get(role, 0),
            None if since is None else microseconds(since),
            None if until is None else microseconds(until),
        )
        ranked = search_ranking.rank(query, turns, filters, top_k)
        return [Match(turns.seqs[ordinal], ordinal, score / search_ranking.POINT) for ordinal, score in ranked]

    def holding(self, text: str, most: int) -> list[Match]:
        """The newest turns, of any role, that hold every content word of the text."""
        words = sorted(map(self._turns.postings.occurrences, content(query_terms(text))), key=len)
        newest = words[0].newest(len(words[0])) if words else iter(())
        found = islice((at for at in newest if all(word.holds(at) for word in words[1:])), most)
        return [Match(self._turns.seqs[at], at, 1) for at in found]

    def quotable(self, text: str, limit: int, *, speaker: str | None = None) -> list[Match]:
        """Clean user turns that ask nothing and hold most of the question's content words; the score is that share.

        More words rank first, then rarer ones, then the newer turn. Only the newest turns with each word are tried,
        so the cost does not grow with the scope. Integers alone decide.
        """
        turns = self._turns
        terms = content(query_terms(text))
        if len(terms) > _MOST_WORDS:
            return []
        words = sorted(filter(None, map(turns.postings.occurrences, terms)), key=len)
        spare = len(words) - (len(terms) // 2 + 1)  # how many of these a turn may lack
        if spare < 0:
            return []
        # A turn that lacks no more than that holds one of the rarest `spare + 1`.
        number = None if speaker is None else turns.speaker_numbers.get(speaker, 0)
        tried = {at for word in words[: spare + 1] for at in self._newest_quotable(word, number, spare + 1)}
        weighed = [(word, rarity(word, turns)) for word in words]
        good = []
        for ordinal in tried:
            lacking = lost = 0
            for word, weight in weighed:
                if not word.holds(ordinal):
                    lacking, lost = lacking + 1, lost + weight
                    if lacking > spare:
                        break
            else:
                good.append((lacking, lost, -ordinal))
        return [
            Match(turns.seqs[-age], -age, (len(words) - lacking) / len(terms))
            for lacking, _, age in sorted(good)[: max(0, limit)]
        ]

    def _newest_quotable(self, word: Occurrences, speaker: int | None, shared_by: int) -> list[int]:
        flags, speakers = self._turns.flags, self._turns.speakers
        found, wanted = [], _MOST_COMPARED // shared_by
        for ordinal in word.newest(_MOST_SEEN // shared_by):
            if flags[ordinal] & QUOTABLE and (speaker is None or speakers[ordinal] == speaker):
                found.append(ordinal)
                if len(found) == wanted:
                    break
        return found
