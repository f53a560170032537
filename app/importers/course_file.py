"""The sealed file in which a course travels."""

import json
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from dripstone.events.errors import InputError, RefusedError
from dripstone.events.schema.knowledge import Course
from dripstone.events.storage.objects import seal_of
from dripstone.handlers.rules.hashing import canonical_json

COURSE_FORMAT = 1
LARGEST_COURSE = 16 * 2**20  # bytes


class _Envelope(Struct, forbid_unknown_fields=True):
    dripstone_course: int
    seal: str
    course: dict[str, Any]


def sealed_bytes(course: Course | dict[str, Any]) -> bytes:
    """What the seal covers. It is the same however an editor or git has laid the file out."""
    return canonical_json(msgspec.to_builtins(course)).encode()


def course_file(content: bytes) -> bytes:
    envelope = _Envelope(COURSE_FORMAT, seal_of(content), json.loads(content))
    return msgspec.json.format(msgspec.json.encode(envelope), indent=1) + b"\n"


def read_course(path: Path) -> tuple[Course, bytes]:
    """The course, and the bytes that its seal covers."""
    try:
        with open(path, "rb") as file:
            raw = file.read(LARGEST_COURSE + 1)
        if len(raw) > LARGEST_COURSE:
            raise ValueError(f"it is larger than {LARGEST_COURSE >> 20} MiB")
        envelope = msgspec.convert(json.loads(raw), _Envelope)
        if envelope.dripstone_course != COURSE_FORMAT:
            raise ValueError(f"it has format {envelope.dripstone_course}, and this release reads {COURSE_FORMAT}")
        content = sealed_bytes(envelope.course)
        if seal_of(content) != envelope.seal:
            raise RefusedError(f"{path} does not match its seal: it was altered after export. Export it again")
        return msgspec.json.decode(content, type=Course), content
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a course file as it was exported: {error}") from None
