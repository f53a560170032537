"""Rasa trackers, whole or one event to a record."""

from functools import lru_cache

from dripstone.events.errors import InputError
from dripstone.importers.files.jsonstream import placed_records
from dripstone.importers.files.sources import Fault, Source
from dripstone.importers.options import Tally
from dripstone.importers.turns.layout import Layout
from dripstone.importers.turns.messages import Json, object_of, required
from dripstone.importers.turns.rows import Row, Rows, name_of, row_from

SPOKEN = ("user", "bot")
USUAL_EVENTS = (*SPOKEN, "action", "session_started", "slot", "restart", "rewind", "user_featurization", "stack")
NOBODY = "default"  # the sender of every request that names none
COMMANDS = ("/session_start", "/restart", "/back")


def is_rasa(record: object) -> bool:
    if not isinstance(record, dict):
        return False
    if isinstance(events := record.get("events"), list) and "text" not in record:
        return "sender_id" in record or any(map(is_rasa, events[:5]))
    return record.get("event") in USUAL_EVENTS and "role" not in record


def rasa_rows(source: Source, tally: Tally) -> Rows:
    sessions = 0  # of senders who have no name, and so may be strangers
    for place, record in placed_records(source, tally):
        if not isinstance(record, dict):
            raise Fault(place, "a tracker or an event must be a JSON object")
        is_tracker = isinstance(record.get("events"), list)
        sessions += is_tracker
        for count, event in enumerate(record["events"] if is_tracker else [record], 1):
            here = f"{place}, event {count}" if is_tracker else place
            try:
                sender = name_of("sender_id", record.get("sender_id"))
                row = _row(object_of(event, "an event"), tally)
            except InputError as error:
                raise Fault(here, error) from None
            sessions += event["event"] == "session_started"
            if row is not None:
                row.scope = None if sender == NOBODY else sender
                row.conversation = row.scope or f"session {sessions}"
                if not is_tracker:  # 0.1.0 took these for native turns
                    row.former = _native_layout(tuple(event)).former_row(list(event.values()))
                yield here, row


@lru_cache(maxsize=16)
def _native_layout(keys: tuple[str, ...]) -> Layout:
    return Layout(keys, {})


def _row(event: Json, tally: Tally) -> Row | None:
    if required(event, "event") not in SPOKEN or event.get("text") in COMMANDS:
        tally.skip("event that is no message")
        return None
    return row_from({"text": event.get("text"), "role": event["event"], "at": event.get("timestamp")}, tally)
