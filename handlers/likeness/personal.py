"""Names, addresses and numbers in a text that is about to be copied out of its scope. It warns, and may be wrong."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from msgspec import Struct

from dripstone.handlers.people import NAMELESS
from dripstone.handlers.search.words import STOP_WORDS

Kind = Literal["name", "address", "number", "email"]

_NAME = r"[^\W\d_a-z][^\W\d_A-Z]+(?:['-][^\W\d_]+)?"
_FULL_NAME = rf"{_NAME}(?: {_NAME}){{0,2}}"
_STREET = "street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|close|court|place|square|boulevard|blvd|terrace|crescent"
# Earlier patterns take the text first. Where a pattern has a group, that is the detail.
_PATTERNS: tuple[tuple[Kind, str], ...] = (
    ("email", r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    ("address", rf"\b\d{{1,5}}[a-zA-Z]?,? (?:{_NAME} ){{1,3}}(?i:{_STREET})\b"),
    ("address", r"(?i)\b\d{1,5}[a-z]? (?:[a-z]+ ){1,2}(?:street|road|avenue|lane|boulevard|terrace|crescent)\b"),
    ("address", r"(?i)\b(?:p\.? ?o\.? box|flat|apt\.?|apartment|suite) #?\d+\w?\b"),
    ("address", r"(?i)\b\w{2,30}(?:stra(?:ß|ss)e|weg|gasse|straat|gatan) \d+|\b(?:\d+,? rue|calle|rua) [\w ]{3,30}"),
    ("address", r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b"),
    ("number", r"(?<![\w$€£.,])(?:#\d{2,}|[A-Za-z]{0,6}-?\+?\(?(?!\d+\.\d\d\b(?!\.\d))\d(?:[ ()./-]{0,2}\d){3,}\w*)"),
    ("number", r"\b(?=[A-Za-z]*\d[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{6,40}\b"),
    ("number", r"(?i)\b(?:order|ticket|account|room|pin|code|number|no\.|ref|id|invoice)(?: is|:)? (\d{2,3})\b"),
    ("name", rf"\b(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof)\.? {_FULL_NAME}"),
    ("name", r"(?i)\bmy name(?: is|'s|’s) (\w+(?-i: [A-Z]\w+)?)"),
    ("name", rf"\b(?i:hi|hello|hey|dear|thanks|thank you|sorry|i am|i['’]m|this is|named|called),? ({_FULL_NAME})"),
    ("name", rf"\b(?i:regards|sincerely|cheers|best|wishes),?\s+({_FULL_NAME})\W*$"),
    (
        "name",
        rf"\b(?i:wife|husband|son|daughter|mother|father|sister|brother|friend|colleague|partner),? ({_FULL_NAME})",
    ),
    ("name", rf"(?<=[a-z,] ){_NAME} {_NAME}\b|\b{_NAME}(?: {_NAME})?(?= here[,.!])"),
    ("name", r"(?<!\w)@\w{2,}"),
)
_NOT_NAMES = STOP_WORDS | NAMELESS | {"team", "support", "sir", "madam", "assistant", "agent", "bot", "click", "new"}


class Detail(Struct, frozen=True):
    kind: Kind
    text: str


def personal_details(text: str, names: Iterable[str] = ()) -> list[Detail]:
    """In the order of the text. `names` are people known to be party to it, such as its speaker."""
    known = {part for name in names for part in re.findall(r"[^\W_]{3,}", name.partition("@")[0].lower())} - _NOT_NAMES
    patterns = list(_compiled())
    if known:
        patterns.append(("name", re.compile(rf"(?i)\b(?:{'|'.join(sorted(known))})\b")))
    taken, found = bytearray(len(text)), {}
    for kind, pattern in patterns:
        for match in pattern.finditer(text):
            start, end = match.span(match.lastindex or 0)
            is_word = kind == "name" and text[start:end].split()[0].lower() in _NOT_NAMES
            if not (is_word or any(taken[start:end])):
                taken[start:end] = b"\1" * (end - start)
                found[start] = Detail(kind, text[start:end].strip())
    return list(dict.fromkeys(found[start] for start in sorted(found)))


@cache
def _compiled() -> list[tuple[Kind, re.Pattern[str]]]:
    return [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS]
