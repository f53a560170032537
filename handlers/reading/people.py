"""People and pets: the nouns for them, and the names that a sentence gives them."""

import re
from typing import NamedTuple

from dripstone.events.schema.readings import Claim
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading.phrases import OWNER_OF
from dripstone.handlers.reading.terms import verbatim
from dripstone.handlers.reading.times import is_time
from dripstone.handlers.reading.words import Words, part, spell
from dripstone.handlers.rules import connectives as c

MOST_NAME_WORDS = 3
_INTRODUCING = g.listed("have got adopted")
_ROLES = m.PEOPLE | {noun for noun, role in m.NOUN_OF.items() if role in m.PEOPLE}
_NAME_LIST = r"(?:, |: |- |\( )?(?:(?:named|called) )?"


class Naming(NamedTuple):
    """A name that stands beside its noun, and the words from `start` to `end` that a sentence reads as well without."""

    claims: list[Claim]
    start: int
    end: int


def role_of(words: Words, at: int) -> str:
    """The term for the person whose noun is at `at`: "mother" for "mum", "best friend"."""
    noun = m.NOUN_OF.get(words[at].noun, words[at].noun)
    kept = at and words[at - 1].text in m.TELLING_APART
    return f"{words[at - 1].text} {noun}" if kept else noun


def _name_end(words: Words, start: int) -> int:
    end = start
    while end < min(len(words), start + MOST_NAME_WORDS) and words[end].kind == g.OPEN and not is_time([words[end]]):
        if not (words[end].capital or (end == start and words[end].name)):
            break
        end += 1
    return end


def _owner_word(words: Words, at: int) -> str | None:
    """The "my" of "my little sister", or the "I" of "I have a sister"."""
    for before in range(at - 1, max(-1, at - 4), -1):
        if words[before].kind == g.MY:
            return words[before].text
        if words[before].kind == g.DETERMINER or words[before].kind == g.NUMBER:
            has = any(word.text in _INTRODUCING for word in words[:before])
            return next((word.text for word in words[:before] if word.kind == g.WE), None) if has else None
        if words[before].kind != g.OPEN:
            break
    return None


def _naming(words: Words, at: int) -> Naming | None:
    owner = _owner_word(words, at)
    lead = re.match(_NAME_LIST, spell(words[at + 1 : at + 3]))
    if owner is None or lead is None or words[at].capital:
        return None
    start = at + 1 + len(part(words[at + 1 :], lead))
    names: list[str] = []
    end = start
    while (name_end := _name_end(words, start)) > start:
        names.append(verbatim(words[start:name_end]))
        end = name_end
        if not words[at].plural or end == len(words) or words[end].text not in (",", "and", "&"):
            break
        start = end + 1 + (spell(words[end : end + 2]) == ", and ")
    follower = words[end] if end < len(words) else None
    set_off = words[at + 1].kind == g.COMMA
    if not names or (
        follower and (follower.kind == g.POSSESSIVE or (set_off and follower.kind not in g.COMMA + g.AND))
    ):
        return None  # "I called my sister, Tom was out"
    end += bool(set_off and follower and follower.kind == g.COMMA and words[0].kind == g.MY)
    return Naming([Claim(role_of(words, at), c.NAME, name, owner=OWNER_OF[owner]) for name in names], at + 1, end)


def namings(words: Words) -> list[Naming]:
    """Reads "my sister Anjali", "my wife, Sarah," and "we have two cats, Miso and Tofu"."""
    roles = [at for at, word in enumerate(words[:-1]) if word.noun in _ROLES]
    return [naming for at in roles if at and (naming := _naming(words, at))]
