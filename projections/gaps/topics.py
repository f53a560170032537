"""What has been asked and stated about each term, across all scopes. It saves `gaps` and the gate a full replay."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Raw, Struct

from dripstone.events.schema.readings import Intent, Question
from dripstone.events.schema.turns import Answer, GroundingSource, Said
from dripstone.events.schema.types import AnyEvent, TurnRecorded


class Asked(Struct, frozen=True, array_like=True, gc=False):
    seq: int
    scope: int
    speaker: str
    clean: bool
    intent: Intent
    question: Question
    source: GroundingSource


class Topic(Struct, array_like=True, gc=False):
    asked: list[Asked] = []  # with the term as subject, or as object where there is no subject
    asked_under: dict[str, None] = {}  # subjects of the questions that have it as object
    stated_in: dict[int, None] = {}  # scopes with a claim about it that nobody owns


_decode_topic = msgspec.msgpack.Decoder(Topic).decode


class Topics:
    def __init__(self, topics: dict[str, Topic | Raw] | None = None) -> None:
        self._topics = topics or {}  # each is decoded when it is first needed

    def apply(self, event: AnyEvent) -> None:
        if not (isinstance(event, TurnRecorded) and isinstance(said := event.said, Said) and said.role == "user"):
            return
        reading = said.reading
        for claim in reading.claims:
            if claim.owner is None:
                self._topic(claim.subject).stated_in[event.scope] = None
        question = reading.question
        if question and isinstance(event.answer, Answer) and (term := question.subject or question.object):
            source = event.answer.grounding_source
            asked = Asked(event.seq, event.scope, said.speaker, said.boundary_clean, reading.intent, question, source)
            self._topic(term).asked.append(asked)
            if question.subject and question.object:
                self._topic(question.object).asked_under[term] = None

    def terms(self) -> list[str]:
        return list(self._topics)

    def get(self, term: str) -> Topic:
        return self._topic(term) if term in self._topics else Topic()

    def asked_about(self, terms: Iterable[str]) -> Iterator[Asked]:
        """The questions with one of these terms at either end."""
        wanted = set(terms)
        for term in sorted(wanted.union(*(self.get(term).asked_under for term in wanted))):
            yield from (asked for asked in self.get(term).asked if term in wanted or asked.question.object in wanted)

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self._topics)

    @classmethod
    def from_bytes(cls, content: bytes) -> "Topics":
        return cls({**msgspec.msgpack.decode(content, type=dict[str, Raw])})

    def _topic(self, term: str) -> Topic:
        topic = self._topics.get(term)
        if not isinstance(topic, Topic):
            topic = self._topics[term] = Topic() if topic is None else _decode_topic(topic)
        return topic
