"""Replay beside stock `eventsourcing`, and import beside bm25s."""

import json
import tempfile
from functools import partial
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

import bm25s
import Stemmer
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from stores import Sample, median_seconds
from timing import seconds_per_query

from dripstone import Runtime, RuntimeConfig

ROUNDS = 5
PAGE = 1_000


class Scope(Aggregate):
    """As its documentation would have it, and with less in each event than ours: no reading, answer or trace."""

    def __init__(self, name: str) -> None:
        pass

    @staticmethod
    def create_id(name: str) -> object:
        return uuid5(NAMESPACE_URL, name)

    @event("TurnRecorded")
    def record(self, turn_id: str, conversation: str, speaker: str, role: str, at: str, text: str) -> None:
        pass


def replay_rates(sample: Sample) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Runtime.open(sample.path) as memory:
        peer = Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/events.db"})
        for name in memory.scopes():
            scope = Scope(name)
            for turn in memory.turns(scope=name):
                scope.record(turn.id, turn.conversation, turn.speaker, turn.role, str(turn.at), turn.text)
            peer.save(scope)

        def read_into_an_empty_projection(_: None) -> None:
            start = 1
            while page := peer.recorder.select_notifications(start, PAGE):
                for notification in page:
                    peer.mapper.to_domain_event(notification)
                start = page[-1].id + 1

        contenders = {"dripstone": lambda _: memory.replay(), "eventsourcing": read_into_an_empty_projection}
        events = {"dripstone": memory.seq, "eventsourcing": peer.recorder.max_notification_id()}
        rates = {name: events[name] / time for name, time in seconds_per_query(contenders, [None], ROUNDS).items()}
        peer.close()
    return rates


def verify_seconds(sample: Sample) -> dict[str, float]:
    with Runtime.open(sample.path) as memory:
        return seconds_per_query({"verify": lambda _: memory.verify(), "replay": lambda _: memory.replay()}, [None], 3)


def ingest_rates(transcript: Path) -> dict[str, float]:
    """Call it while no word is cached. bm25s gets its quicker back end.

    Ours parses the file, reads each turn and syncs the log.
    """
    with transcript.open(encoding="utf-8", newline="\n") as lines:
        texts = [json.loads(line)["text"] for line in lines]

    def ingest() -> None:
        with Runtime.open(folder, RuntimeConfig(vault_promotion_enabled=True)) as memory:
            memory.ingest(transcript)

    def index(backend: str) -> None:
        tokens = bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False)
        bm25s.BM25(csc_backend=backend).index(tokens, show_progress=False)

    quickest = min(median_seconds(partial(index, backend), 1) for backend in ("numpy", "scipy"))
    with tempfile.TemporaryDirectory() as folder:
        return {"dripstone": len(texts) / median_seconds(ingest, 1), "bm25s": len(texts) / quickest}
