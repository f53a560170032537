"""A turn as a file gives it, and the words that files use for its fields and roles."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from dripstone.events.errors import InputError
from dripstone.events.schema.readings import Claim
from dripstone.events.schema.turns import Role
from dripstone.importers.files.tables import keyword
from dripstone.importers.options import Tally


class Row(Struct, forbid_unknown_fields=True, gc=False):
    """A well-formed line of native JSONL decodes straight into this."""

    text: str
    scope: str | None = None
    speaker: str | None = None
    role: Role | None = None
    conversation: str | None = None
    id: str | int | None = None
    at: str | float | None = None
    boundary_clean: bool = True
    claims: tuple[Claim, ...] | None = None


class Opening(Row):
    """The first turn of a conversation that the file holds in one piece."""


Rows = Iterator[tuple[str, Row]]  # each with its place in the file

_HEADERS = {
    "text": "text messagetext messagebody commentbody commenttext body plainbody bodytext message content "
    "messagecontent comment utterance msg description ticketdescription",
    "scope": "scope customerid accountid requesterid customeremail requesteremail contactid contactemail "
    "customer account requester customername accountname requestername",
    "conversation": "conversation conversationid ticketid ticketnumber ticketno ticket threadid thread chatid "
    "sessionid session caseid casenumber case dialogid dialogueid issuekey issueid",
    "role": "role authorrole senderrole speakerrole authortype sendertype usertype speakertype direction",
    "speaker": "speaker author authorname sender sendername from username user authorid senderid userid "
    "authoremail senderemail createdby email nick name",
    "id": "messageid commentid turnid msgid id",
    "at": "at timestamp sentat createdat datetime created createdon createdtime createddate createtime sent "
    "datesent datecreated ts date time",
    "time": "time",  # of day, beside a date
    "boundary_clean": "boundaryclean",
    "claims": "claims",
    "inbound": "inbound incoming",
    "public": "public ispublic",
    "private": "private isprivate internal isinternal",
}
FIELDS = {field: headers.split() for field, headers in _HEADERS.items()}

# Whoever answers for the host is an assistant, person or not: their questions are no gaps, their words no evidence.
_ROLE_WORDS: dict[Role, str] = {
    "user": "user human customer enduser client requester visitor contact lead guest member inbound incoming in",
    "assistant": "assistant agent support supportagent staff admin operator teammate bot chatbot ai model "
    "gpt chatgpt bing bard claude outbound outgoing out",
    "tool": "tool function functioncall functionresponse toolcall toolresponse toolresult observation ipython",
}
ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
PROMPT_ROLES = frozenset({"system", "developer"})
TEXT_PARTS = frozenset({"text", "inputtext", "outputtext", "audiotranscription"})
TRUTH = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}
WHOLE_NUMBER = re.compile(r"\d+\.0")

NO_TEXT = "no text"
SYSTEM_PROMPT = "system prompt"


def role_of(word: object) -> Role | None:
    """The role that a file's word stands for, or None for a system prompt."""
    key = keyword(word) if isinstance(word, str) else ""
    if key not in ROLES and key not in PROMPT_ROLES:
        raise InputError("the role is not user, assistant or tool, nor a usual word for one such as customer or agent")
    return ROLES.get(key)


def name_of(field: str, value: object) -> str | None:
    """An id or a name as text. A number is its digits."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{field} must be text or a number")
    return str(value).removesuffix(".0")


def tidy_name(cell: str) -> str:
    """Undo what a spreadsheet does to a name or an id."""
    return cell[:-2] if WHOLE_NUMBER.fullmatch(cell) else unicodedata.normalize("NFC", cell)


def time_of(value: object) -> str | float | None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, str | int | float)):
        raise InputError("a time must be text or a number")
    return value


def text_of(content: object) -> str:
    """The words in a string or in a list of typed parts. Images, thinking and tool calls have none."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list):
        raise InputError("text must be a string or a list of parts")
    return "\n".join(text for part in content if isinstance(text := _part_text(part), str) and text)


def _part_text(part: object) -> object:
    if not isinstance(part, dict):
        return part
    kind = part.get("type") or part.get("content_type") or "text"
    return part.get("text") if keyword(str(kind)) in TEXT_PARTS else None


def _flag(fields: Mapping[str, Any], field: str) -> bool | None:
    value = fields.get(field)
    if value is None or value == "":
        return None
    if (truth := TRUTH.get(str(value).strip().lower().removesuffix(".0"))) is None:
        raise InputError(f"{field} must be true or false")
    return truth


def row_from(fields: Mapping[str, Any], tally: Tally, default_role: str = "user") -> Row | None:
    """A row from loosely typed fields, or None, with the reason counted, for one that is not a turn."""
    speaker = name_of("speaker", fields.get("speaker"))
    word = fields.get("role")
    if word in (None, "") and (inbound := _flag(fields, "inbound")) is not None:
        word = "user" if inbound else "assistant"
    role = role_of(default_role if word in (None, "") else word)
    if role is None or _flag(fields, "private") or _flag(fields, "public") is False:
        tally.skipped[SYSTEM_PROMPT if role is None else "internal note"] += 1
        return None
    text = text_of(fields["text"])
    if not text or text.isspace():
        tally.skipped[NO_TEXT] += 1
        return None
    at = time_of(fields.get("at"))
    if isinstance(at, str) and at and fields.get("time") and ":" not in at:
        at = f"{at} {fields['time']}"
    scope, conversation, id = (name_of(field, fields.get(field)) for field in ("scope", "conversation", "id"))
    return Row(text, scope, speaker, role, conversation, id, at, _flag(fields, "boundary_clean") is not False)
