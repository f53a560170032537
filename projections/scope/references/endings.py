"""Endings: "I sold my bike", "I no longer smoke". Each is stored as the denial of what it ends."""

from collections import Counter

from msgspec.structs import replace

from dripstone.events.schema.readings import SELF, Claim
from dripstone.handlers.reading import change_cues as cues
from dripstone.handlers.reading.changes import INHERITED
from dripstone.handlers.reading.drafts import Change, Manner
from dripstone.handlers.reading.soundness import is_about_there
from dripstone.handlers.rules import connectives as c
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.references.standing import VALUES, Standing, distinct


def ended_by(standing: Standing, claim: Claim, change: Change) -> list[EntryState]:
    """The entries that a denial or an ending gives up."""
    held, subject = standing.held, claim.subject
    if claim.connective != INHERITED and change.manner in (Manner.PLAIN, Manner.ADDS):
        return [entry for entry in held.about(subject, [claim.connective]) if entry.key.object == claim.object]
    old = change.old or claim.object or cues.UNDERSTOOD.get(claim.connective, "")
    if claim.connective != INHERITED:
        alike = cues.SAME_AS.get(claim.connective, [claim.connective])
        return standing.naming(subject, old, alike) if old else _all_ways_of(standing, claim)
    if change.ends == cues.CHOSEN:
        return held.about(old, VALUES) if subject == SELF else []
    entries = standing.naming(subject, old, change.ends) if old else held.about(subject, sorted(change.ends))
    if "have" not in change.ends and change.ends != cues.COUPLED:  # "my bank is Ally" ends too, but no possession
        entries = [each for each in entries if each.key.subject not in cues.POSSESSED]
    if change.ends == cues.JUST_SAID:
        return [entry for entry in entries if standing.fact(entry).just_said]
    if subject == SELF and change.ends == cues.COUPLED and not old:
        return distinct(entries + _of_the_partner(standing))
    if subject == SELF and change.ends in (cues.HAVING, cues.PLANNING):
        return [] if _is_one_of_several(entries) else _with_the_thing(standing, entries, old, change)
    return entries


def _all_ways_of(standing: Standing, claim: Claim) -> list[EntryState]:
    """A bare "I no longer swim" also ends "I swim on Fridays", whose connective is `swim_at`."""
    ways = [claim.connective, *(f"{claim.connective}_{link}" for link in ("as", "at", "for", "in", "on", "to", "with"))]
    return standing.held.about(claim.subject, ways)


def _of_the_partner(standing: Standing) -> list[EntryState]:
    having = [entry for role in cues.PARTNERS for entry in standing.naming(SELF, role, ["have"])]
    return having + [
        entry for role in cues.PARTNERS for entry in standing.held.about(role) if entry.key.subject == role
    ]


def _is_one_of_several(entries: list[EntryState]) -> bool:
    """With two cars, "I sold my car" does not say which."""
    owned = Counter(entry.key.connective for entry in entries if entry.key.connective in ("have", "drive", "ride"))
    return any(count > 1 for count in owned.values()) or any(e.key.object_state not in (None, "1") for e in entries)


def _with_the_thing(standing: Standing, entries: list[EntryState], old: str, change: Change) -> list[EntryState]:
    """When a car is sold, also what it was; when a trip is cancelled, also its date. A pet keeps its name."""
    planned = change.ends == cues.PLANNING
    entries = entries + [entry for entry in standing.held.about(old) if planned or entry.key.connective in VALUES]
    for _, name in standing.held.other_names(old):
        having = standing.naming(SELF, name.split()[0], ["have"])
        entries += [] if _is_one_of_several(having) else having
    if planned and (place := standing.compare.destination(old)):
        entries += standing.naming(SELF, place, cues.TRAVELLING)
    return distinct(entry for entry in entries if entry.key.connective != c.NAME and not entry.key.negated)


def denials(standing: Standing, claim: Claim, entries: list[EntryState]) -> list[Claim]:
    """The claim itself if it is complete, and the denial of each ended entry that it does not deny already."""
    found = [] if claim.connective == INHERITED or is_about_there(claim) else [claim]
    for entry in entries:
        key = entry.key
        same_subject = key.subject == claim.subject or claim.subject != SELF
        if (
            key.connective not in VALUES
            and same_subject
            and not (claim in found and key.connective == claim.connective)
        ):
            found.append(replace(standing.held.claim(entry), negated=True, span=claim.span))
    if entries and not found:  # only "my car is a Honda" was known
        found = [replace(claim, connective="have", object=entries[0].key.subject)]
    return [standing.replacing(denial, entries) for denial in found]
