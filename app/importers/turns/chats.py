"""Formats with one conversation to a record: OpenAI messages, ShareGPT, and ChatGPT and Claude exports."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec.structs import astuple

from dripstone.events.errors import InputError
from dripstone.importers.files.jsonstream import json_records
from dripstone.importers.files.sources import Fault, Source
from dripstone.importers.files.tables import match_columns
from dripstone.importers.options import ImportOptions, Tally
from dripstone.importers.turns.naming import Occurrences, digest
from dripstone.importers.turns.rows import FIELDS, Opening, Row, Rows, name_of, row_from

Json = dict[str, Any]

MESSAGE_KEYS = {"mapping": "chatgpt", "chat_messages": "claude", "conversations": "sharegpt", "messages": "openai"}
CONVERSATION_IDS = ("conversation_id", "id", "uuid", "conversation", "thread_id", "session_id")
# ChatGPT files custom instructions and the model's thinking as messages too.
NOT_SAID = frozenset({"user_editable_context", "model_editable_context", "thoughts", "reasoning_recap"})
DISCARDED = "discarded edit"


def chat_format(record: object) -> str | None:
    if isinstance(record, list):
        return "openai"
    if not isinstance(record, dict) or "text" in record:
        return None
    return next((name for key, name in MESSAGE_KEYS.items() if isinstance(record.get(key), list | dict)), None)


class ChatReader:
    """Reads the conversations of one input, which may be several files of an archive."""

    def __init__(self, options: ImportOptions, tally: Tally) -> None:
        self._options, self._tally = options, tally
        self._unnamed = Occurrences()
        self._account: str | None = None

    def rows(self, source: Source) -> Rows:
        for count, (line, record) in enumerate(_conversations(source, self._tally), 1):
            place = f"conversation {count}" if line == 1 else f"line {line}, conversation {count}"
            try:
                yield from self._conversation(record if not isinstance(record, list) else {"messages": record}, place)
            except Fault:
                raise
            except InputError as error:
                raise Fault(place, error) from None

    def _conversation(self, record: Any, place: str) -> Rows:
        format = chat_format(record)
        if format is None or self._options.format not in (None, format):
            keys = [key for key, name in MESSAGE_KEYS.items() if self._options.format in (None, name)]
            raise InputError(f"not a conversation: it has no {' or '.join(keys)}")
        self._tally.format = self._tally.format or format
        if record.get("is_do_not_remember"):
            self._tally.skipped["conversation marked not to be remembered"] += 1
            return
        list_messages, fields_of = FORMATS[format]
        turns: list[tuple[str, Row]] = []
        for count, message in enumerate(list_messages(record, self._tally), 1):
            here = f"{place}, message {count}"
            try:
                if row := row_from(fields_of(_object(message, "a message")), self._tally):
                    turns.append((here, row))
            except InputError as error:
                raise Fault(here, error) from None
        if turns:
            self._name([row for _, row in turns], record, format)
            yield turns[0][0], Opening(*astuple(turns[0][1]))
            yield from turns[1:]

    def _name(self, rows: list[Row], record: Json, format: str) -> None:
        scope = self._scope_of(record, format)
        conversation = next((name for key in CONVERSATION_IDS if (name := name_of(key, record.get(key)))), None)
        if conversation is None:
            # Each turn is known by all that led to it, so a conversation that has grown keeps its earlier ids.
            history, ids = "", []
            for row in rows:
                history = digest(history, row.speaker, row.role, row.id, row.at, row.text)
                ids.append(history)
            if scope or self._options.scope:
                ids = [self._unnamed.distinct(id, scope) for id in ids]
                conversation = ids[0]
            else:
                conversation = self._unnamed.distinct(history)
        else:
            ids = [f"{conversation}/{row.id}" if row.id else "" for row in rows]
        for row, id in zip(rows, ids, strict=True):
            row.scope, row.conversation, row.id = scope, conversation, id

    def _scope_of(self, record: Json, format: str) -> str | None:
        keys = list(record)
        at = match_columns(keys, {"scope": FIELDS["scope"]}, self._options.columns).get("scope")
        value = None if at is None else record[keys[at]]
        scope = name_of("scope", value.get("uuid", value.get("id")) if isinstance(value, dict) else value)
        if format != "claude" or scope is None or self._options.scope is None:
            return scope
        # Every Claude export names its account, by a number that nobody would ask for: --scope renames it.
        self._account = self._account or scope
        if scope != self._account:
            raise InputError("the export holds several accounts; leave out --scope, and each keeps a scope of its own")
        return None


def _conversations(source: Source, tally: Tally) -> Iterator[tuple[int, Any]]:
    for line, record in json_records(source, tally):
        inner = record.get("conversations") if isinstance(record, dict) else None
        if isinstance(inner, list) and inner and chat_format(inner[0]):  # a wrapper, not ShareGPT
            yield from ((line, conversation) for conversation in inner)
        else:
            yield line, record


def _object(value: object, what: str) -> Json:
    if value is not None and not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object")
    return value or {}


def _listed(key: str) -> Callable[[Json, Tally], list[Any]]:
    def messages(record: Json, tally: Tally) -> list[Any]:
        if not isinstance(found := record[key], list):
            raise InputError(f"{key} must be a list")
        return found

    return messages


def _branch(nodes: Mapping[str, Json], leaf: object, parent_key: str) -> list[Json]:
    """The nodes from the root to a leaf."""
    path: dict[str, Json] = {}
    while isinstance(leaf, str) and leaf in nodes:
        if leaf in path:
            raise InputError("its messages' parents form a loop")
        path[leaf] = nodes[leaf]
        leaf = nodes[leaf].get(parent_key)
    return list(reversed(path.values()))


def _count(tally: Tally, reason: str, number: int) -> None:
    if number:
        tally.skipped[reason] += number


def _chatgpt_messages(record: Json, tally: Tally) -> list[Any]:
    nodes = {id: _object(node, "a node") | {"id": id} for id, node in _object(record["mapping"], "mapping").items()}
    leaf = record.get("current_node")
    if leaf is None:  # then the branch that was added last stands
        parents = {str(node.get("parent")) for node in nodes.values()}
        leaf = next((id for id in reversed(nodes) if id not in parents), None)
    if nodes and not (isinstance(leaf, str) and leaf in nodes):
        raise InputError("current_node is not in its mapping")
    messages = [
        _object(node["message"], "a message") | {"id": node["id"]}
        for node in _branch(nodes, leaf, "parent")
        if node.get("message")
    ]
    shown = [message for message in messages if not _is_hidden(message)]
    _count(tally, DISCARDED, sum(1 for node in nodes.values() if node.get("message")) - len(messages))
    _count(tally, "hidden message", len(messages) - len(shown))
    return shown


def _is_hidden(message: Json) -> bool:
    return (
        bool(_object(message.get("metadata"), "metadata").get("is_visually_hidden_from_conversation"))
        or str(_object(message.get("content"), "content").get("content_type")) in NOT_SAID
    )


def _chatgpt_fields(message: Json) -> Json:
    author, content = _object(message.get("author"), "author"), message.get("content") or {}
    role = _required(author, "role")
    return {
        "text": content.get("parts") or content.get("text"),
        "role": "tool" if role == "assistant" and message.get("recipient") not in (None, "all") else role,
        "speaker": author.get("name"),
        "id": message["id"],
        "at": message.get("create_time"),
    }


def _claude_messages(record: Json, tally: Tally) -> list[Any]:
    messages = [_object(message, "a message") for message in _listed("chat_messages")(record, tally)]
    if not all("parent_message_uuid" in message for message in messages[1:]):
        return messages
    nodes = {str(message.get("uuid")): message for message in messages}
    leaf = record.get("current_leaf_message_uuid") or next(reversed(nodes), None)
    branch = _branch(nodes, leaf, "parent_message_uuid")
    # Some exports give no message a real parent; there the list itself is the conversation.
    if not branch or not any(str(message.get("parent_message_uuid")) in nodes for message in messages):
        return messages
    _count(tally, DISCARDED, len(messages) - len(branch))
    return branch


def _claude_fields(message: Json) -> Json:
    return {
        "text": message.get("content") or message.get("text"),  # beside blocks, `text` can hold thinking
        "role": _required(message, "sender"),
        "id": message.get("uuid"),
        "at": message.get("created_at"),
    }


def _listed_fields(message: Json) -> Json:
    """ShareGPT and OpenAI messages, whose keys data sets mix freely."""
    role = message.get("from") or _required(message, "role")
    content = next((message[key] for key in ("content", "value", "text", "parts") if key in message), None)
    if "from" in message and not message.keys() & {"value", "content", "text"}:
        raise InputError("value is missing")
    return {
        "text": content,
        "role": role,
        "speaker": message.get("name") or message.get("speaker"),
        "id": message.get("id"),
        "at": next((message[key] for key in ("at", "created_at", "timestamp") if key in message), None),
        "boundary_clean": message.get("boundary_clean"),
    }


def _required(message: Json, key: str) -> Any:
    if not message.get(key):
        raise InputError(f"{key} is missing")
    return message[key]


FORMATS: dict[str, tuple[Callable[[Json, Tally], list[Any]], Callable[[Json], Json]]] = {
    "chatgpt": (_chatgpt_messages, _chatgpt_fields),
    "claude": (_claude_messages, _claude_fields),
    "sharegpt": (_listed("conversations"), _listed_fields),
    "openai": (_listed("messages"), _listed_fields),
}
