"""Slack exports: a folder for each channel or direct conversation, with a file for each day."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from msgspec import Struct

from dripstone.importers.files.jsonstream import json_records, shaped
from dripstone.importers.files.sources import Fault, Source, blamed_on, in_sequence
from dripstone.importers.options import Tally
from dripstone.importers.turns.rows import NO_TEXT, Row, Rows, tidy_name

DAY = re.compile(r"\d{4}-\d\d-\d\d")
TIMESTAMP = re.compile(r"\d+(\.\d+)?")
MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
ESCAPES = (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))  # Slack escapes these three alone
SPOKEN = frozenset({None, "bot_message", "me_message", "thread_broadcast", "reply_broadcast", "file_share"})
SLACKBOT = "USLACKBOT"


class Member(Struct):
    """A user or a channel."""

    id: str
    name: str | None = None
    is_bot: bool | None = None


class Edit(Struct):
    ts: str = ""


class Post(Struct):
    ts: str | float | None = None
    text: str | None = None
    subtype: str | None = None
    user: str | None = None
    username: str | None = None
    bot_id: str | None = None
    thread_ts: str | None = None
    edited: Edit | None = None


def day_files(members: Mapping[PurePosixPath, Source]) -> dict[PurePosixPath, Source]:
    return {name: source for name, source in members.items() if name.parent.name and DAY.fullmatch(name.stem)}


def slack_rows(members: Mapping[PurePosixPath, Source], tally: Tally) -> Rows:
    days = day_files(members)
    known: dict[str, Member] = {}
    for name, source in members.items():
        if name.stem in ("users", "org_users", "channels", "groups"):
            with blamed_on(name):
                listed = (shaped(record, Member, f"line {line}") for line, record in json_records(source))
                known.update((member.id, member) for member in listed)
    # One folder can hold the exports of two workspaces, each with a #general.
    several = len({name.parent.parent for name in days}) > 1
    for name, source in in_sequence(days, tally):
        channel = tidy_name(str(name.parent) if several else name.parent.name)
        with blamed_on(name):
            for count, (_, record) in enumerate(json_records(source, tally), 1):
                post = shaped(record, Post, place := f"message {count}")
                if post.subtype not in SPOKEN:
                    tally.skipped["channel notice"] += 1
                elif not TIMESTAMP.fullmatch(str(post.ts)):
                    raise Fault(place, "ts is missing or is not a Slack timestamp")
                elif (text := _plain(post.text or "", known)).strip():
                    yield f"{name}, {place}", _row(post, text, channel, known)
                else:
                    tally.skipped[NO_TEXT] += 1


def _row(post: Post, text: str, channel: str, known: Mapping[str, Member]) -> Row:
    author = known.get(post.user or "")
    is_bot = (
        post.subtype == "bot_message" or post.user in (None, SLACKBOT) or (author.is_bot if author else post.bot_id)
    )
    return Row(
        text,
        scope=channel,
        # The handle, since two people can share a display name.
        speaker=(author and author.name) or post.user or post.username or post.bot_id,
        role="tool" if is_bot else "user",
        conversation=post.thread_ts or channel,
        # An edit keeps its ts, and an id that came back with other text would stop a later import.
        id=f"{post.ts}/edited-{post.edited.ts}" if post.edited else str(post.ts),
        at=float(str(post.ts)),
    )


def _plain(text: str, known: Mapping[str, Member]) -> str:
    def spelled(markup: re.Match[str]) -> str:
        target, label = markup[1], markup[2]
        if target.startswith(("@", "#")):
            member = known.get(target[1:])
            return target[0] + (label or (member and member.name) or target[1:])
        if target.startswith("!"):
            return label or "@" + target[1:]
        if not label:
            return target
        return label if target.endswith(label) else f"{label} ({target})"

    text = MARKUP.sub(spelled, text)
    for escape, character in ESCAPES:
        text = text.replace(escape, character)
    return text
