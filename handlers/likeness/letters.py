"""The body of a message that is written like a letter: without greeting, signature and the mail that it quotes."""

import re
from functools import cache, lru_cache

_NAME = r"[A-Z][\w'’.-]*"
_SIGN_OFF = (
    r"(?i:(?:(?:best|kind|kindest|warm|many|with) )?(?:regards|wishes|thanks|thank you)(?: in advance| so much)?"
    r"|(?:yours )?(?:sincerely|faithfully)|cheers|all the best|best|thx|br)"
)
_GREETING = rf"""(?x) (?i:hi|hello|hey|dear|good\ (?:morning|afternoon|evening)) \b
    (?: (?:\ [\w'’./-]+){{0,3}} \ ?[,!:]? [ \t\r]* \n
      | (?:\ (?:{_NAME}|there|team|all|support|guys)){{0,2}} \ ?[,!.:] ) \s*
    | (?i:i\ )?(?i:hope\ (?:you|this|all))[^.!?\n]{{0,30}}\bwell[.!,]\s*
    | (?i:my\ name\ is|this\ is)\ {_NAME}(?:\ {_NAME})?\s*(?:[.,]|and\b)\s*"""
# All from the first of these on is not the writer's message.
_AFTERWORD = rf"""(?xm) ^\ ?(?: > | --\ ?\r?$ | -{{3,}}\ ?(?:Original|Forwarded) | On\ [^\n]{{5,120}}\swrote:
                              | From:\ \S )
    | \bSent\ from\ (?:my\ \w+|Outlook|Mail\ for) | \bGet\ Outlook\ for
    | ^\ ?{_SIGN_OFF.replace(" ", "[ ]")} [,.!]* \ ?\r?(?:\n[^?]{{0,600}})? \Z
    | (?:^|(?<=[.!?]\ )|(?<=\w\ )(?=[A-Z]\w+,)) {_SIGN_OFF.replace(" ", "[ ]")} [,.!]? (?:\ {_NAME}){{1,3}} \s* \Z"""


@lru_cache(maxsize=4)  # several questions are asked of one turn in a row
def body_of(text: str) -> str:
    """Empty if nothing else is there."""
    greeting, afterword = _patterns()
    body = text.strip()
    while opening := greeting.match(body):
        body = body[opening.end() :]
    # Cutting one afterword can bring another to the end, as a sign-off above a quoted mail.
    while _may_have_an_afterword(body) and (end := afterword.search(body)):
        if not end.start() and body[0] == ">":
            break  # the writer answers below, or between, what they quote
        body = body[: end.start()].rstrip()
    return body


def _may_have_an_afterword(body: str) -> bool:
    """Most messages are one line that ends as a sentence does, and the search for an afterword is slow."""
    return "\n" in body or not (body.endswith((".", "?", "!")) and body.rpartition(" ")[2].islower())


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(_GREETING), re.compile(_AFTERWORD)
