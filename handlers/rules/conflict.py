"""When two claims cannot both hold.

They conflict if one negates the other or what it entails, if their connectives or qualities are opposites, or if
they give different objects for a single-valued connective. Claims of different owners never do; a chain has no owner.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.schema.knowledge import Chain
from dripstone.events.schema.readings import Claim, Owner
from dripstone.handlers.rules.connectives import (
    CIRCUMSTANCES,
    IMPLIES,
    IS,
    OPPOSITE_QUALITIES,
    OPPOSITES,
    PERSONS,
    SINGLE_VALUED,
    SOMEBODY,
    WHOLE_OBJECT,
)
from dripstone.handlers.rules.lexicon import Lexicon

NO_OWNER = ""
SCOPE_OWNER = "*"
SPEAKER_MARK = "@"

_CIRCUMSTANCE = re.compile(f" (?:{'|'.join(CIRCUMSTANCES)}) ")

Slot = tuple[str, str, str | None, str]


class ClaimKey(Struct, frozen=True, array_like=True, gc=False):
    """What makes a claim distinct."""

    owner: str
    subject: str
    state: str | None
    connective: str
    object: str
    object_state: str | None
    negated: bool


def owner_key(owner: Owner | None, speaker: str) -> str:
    return NO_OWNER if owner is None else SCOPE_OWNER if owner == "scope" else SPEAKER_MARK + speaker


def key_of(claim: Claim | Chain, owner: str = NO_OWNER) -> ClaimKey:
    return ClaimKey(
        owner, claim.subject, claim.state, claim.connective, claim.object, claim.object_state, claim.negated
    )


def canonical(key: ClaimKey, lexicon: Lexicon) -> ClaimKey:
    """The key under today's synonyms, which may be newer than the claim."""
    subject, object_ = lexicon.name(key.subject), lexicon.name(key.object)
    return key if subject == key.subject and object_ == key.object else replace(key, subject=subject, object=object_)


def slot_of(key: ClaimKey, lexicon: Lexicon) -> Slot | None:
    """The place that only one object can fill, if the claim fills one."""
    if key.negated or not (key.connective in SINGLE_VALUED or key.connective in lexicon.single_valued):
        return None
    return key.owner, key.subject, key.state, key.connective


def entailed(key: ClaimKey) -> list[ClaimKey]:
    """The plainer claims that this one makes too: to use Vim at work is to use Vim."""
    if key.negated:
        return []
    keys = []
    if key.connective not in WHOLE_OBJECT and (circumstance := _CIRCUMSTANCE.search(key.object)):
        keys.append(replace(key, object=key.object[: circumstance.start()]))
    if key.subject in PERSONS and key.owner == NO_OWNER:
        keys += [replace(each, subject=SOMEBODY) for each in (key, *keys)]
    return keys


def opposed(key: ClaimKey, lexicon: Lexicon) -> list[ClaimKey]:
    """The keys that deny this one outright."""
    keys = []
    for connective, negated in _denials(key.connective, key.negated, lexicon.opposites):
        keys.append(ClaimKey(key.owner, key.subject, key.state, connective, key.object, key.object_state, negated))
    if key.connective == IS and not key.negated and key.object in _QUALITIES:
        keys += [replace(key, object=lexicon.name(quality)) for quality in _QUALITIES[key.object]]
    return keys + [replace(plainer, negated=True) for plainer in entailed(key)]


def conflicts(one: ClaimKey, other: ClaimKey, lexicon: Lexicon) -> bool:
    """Both keys are canonical."""
    slot = slot_of(one, lexicon)
    if slot is not None and slot == slot_of(other, lexicon) and one != other:
        return True
    return other in opposed(one, lexicon) or one in opposed(other, lexicon)


def _both_ways(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    partners: dict[str, list[str]] = {}
    for one, other in sorted({ordered for pair in pairs for ordered in (pair, pair[::-1])}):
        partners.setdefault(one, []).append(other)
    return partners


_QUALITIES = _both_ways(OPPOSITE_QUALITIES)


@lru_cache(maxsize=8192)
def _denials(connective: str, negated: bool, extra: frozenset[tuple[str, str]]) -> list[tuple[str, bool]]:
    if negated:
        return [(connective, False), *((strong, False) for strong, weak in sorted(IMPLIES) if weak == connective)]
    return [
        (connective, True),
        *((weak, True) for strong, weak in sorted(IMPLIES) if strong == connective),
        *((opposite, False) for opposite in _opposites(extra).get(connective, ())),
    ]


@lru_cache(maxsize=16)
def _opposites(extra: frozenset[tuple[str, str]]) -> dict[str, list[str]]:
    return _both_ways(OPPOSITES | extra)
