"""Completing a turn's claims from what its speaker already stands by, and naming the entries that they replace."""

from msgspec.structs import replace

from dripstone.events.schema.readings import SELF, Claim
from dripstone.handlers.reading import change_cues as cues
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading.changes import INHERITED
from dripstone.handlers.reading.drafts import Change, Manner, Told
from dripstone.handlers.reading.succession import Comparer, Fact, is_measured, is_timed
from dripstone.handlers.rules import connectives as c
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.references.conversation import Conversation
from dripstone.projections.scope.references.held import Held

_VALUES = (c.EQUALS, c.IS, c.NAME)
_ANY = sorted(cues.PRACTISING | cues.BELONGING | cues.PLANNING | {"prefer", "shop_at", "support", "report_to", "weigh"})


class Updates:
    """Settles the claims of one turn, in order."""

    def __init__(self, held: Held, conversation: Conversation) -> None:
        self.held, self.conversation = held, conversation
        self.compare = Comparer(held.index.lexicon)
        self.ended: list[EntryState] = []  # by the claims so far

    def settled(self, told: Told) -> list[Claim]:
        """The claims to store for it. A hedge replaces nothing, so it only stands beside what is held."""
        claim, change = told.claim, told.change
        if claim.hedged:
            return [] if claim.connective == INHERITED else [claim]
        if change.manner is Manner.AMENDS:
            return self._amended(claim, change)
        if claim.negated:
            return self._ended(claim, change)
        if change.manner is Manner.EARLIER:
            return [] if self.held.about(claim.subject, [claim.connective]) else [claim]
        if change.manner is Manner.SWITCHES:
            return self._switched(claim, change)
        if change.manner is Manner.ACQUIRES:
            return self._acquired(claim, change)
        if claim.connective in ("located_in", "is_with") and (moves := self._moves(claim)):
            return moves
        if claim.connective == c.NAME and change.manner is Manner.ADDS and self._is_nickname(claim):
            return [replace(claim, connective="called")]
        if claim.connective == "have" and (claim.object.isdigit() or claim.object in g.NUMBER_WORDS):
            return self._recounted(claim)
        if claim.connective == c.EQUALS and change.manner in (Manner.NOW, Manner.CORRECTS):
            claim = replace(claim, subject=self.held.in_full(claim.subject))
        return [self._replacing(claim, self._outdated(claim, change) + self._said_otherwise(claim, change))]

    def _fact(self, entry: EntryState) -> Fact:
        statement, last = self.held.statement(entry), self.conversation.last
        return Fact(self.held.claim(entry), statement.text, last is not None and statement.turn == last.ordinal)

    def _new(self, claim: Claim) -> Fact:
        return Fact(claim, self.conversation.message.text[slice(*claim.span)])

    def _replacing(self, claim: Claim, entries: list[EntryState]) -> Claim:
        return replace(claim, replaces=self.held.references(entries)) if entries else claim

    def _in_place_of(self, entry: EntryState, claim: Claim) -> Claim:
        """The entry's claim with the new object."""
        old = self.held.claim(entry)
        return self._replacing(replace(old, object=claim.object, object_state=None, span=claim.span), [entry])

    def _naming(self, subject: str, old: str, connectives: list[str]) -> list[EntryState]:
        """What the subject does with `old`, and what the speaker calls "my ..." that is `old`."""
        entries = self.held.about(subject, connectives)
        if subject == SELF:
            entries += (each for kind in self.compare.kinds_of(old) for each in self.held.about(kind, _VALUES))
        return [entry for entry in entries if self.compare.names(old, self._fact(entry))]

    def _outdated(self, claim: Claim, change: Change) -> list[EntryState]:
        if change.manner in (Manner.ADDS, Manner.INTRODUCES):
            return []
        new, valued = self._new(claim), claim.connective in _VALUES and claim.subject != SELF
        connectives = _VALUES if valued else cues.SAME_AS.get(claim.connective, (claim.connective,))
        held = [entry for entry in self.held.about(claim.subject, connectives) if entry.key.state == claim.state]
        found = [held[at] for at in self.compare.outdated(new, change, [self._fact(entry) for entry in held])]
        if change.manner is Manner.PLAIN:
            return found
        if valued and is_timed(claim.object):
            return found + self._scheduled(claim.subject)
        renamed = claim.connective == c.NAME and found and change.manner is Manner.NOW
        if renamed and claim.subject in m.PEOPLE - m.MAY_BE_SEVERAL:  # what held of my last manager is past
            found += [entry for entry in self.held.about(claim.subject) if entry.key.subject == claim.subject]
        if valued and claim.subject in cues.ONE_AT_A_TIME and not self.compare.is_quality(new):
            return found + self._naming(SELF, claim.subject, sorted(cues.HAVING | {"bank_with"}))
        return found + (self._of_its_kind(claim) if claim.connective in cues.HAVING else [])

    def _said_otherwise(self, claim: Claim, change: Change) -> list[EntryState]:
        if change.manner not in (Manner.NOW, Manner.CORRECTS):
            return []
        if claim.subject == SELF:
            subjects = (subject for subject, connective in cues.SAID_AS.items() if connective == claim.connective)
            found = [entry for subject in subjects for entry in self.held.about(subject, _VALUES)]
        else:
            connective = cues.SAID_AS.get(claim.subject) if claim.connective in _VALUES else None
            same_town = connective == c.LIVES_IN or self.compare.is_quality(self._new(claim))
            found = self.held.about(SELF, [connective]) if connective and not same_town else []
        facts = ((entry, self._fact(entry)) for entry in found)
        return [
            e for e, fact in facts if not self.compare.holds(claim.object, fact) and not self.compare.is_quality(fact)
        ]

    def _is_nickname(self, claim: Claim) -> bool:
        """ "Call me Pri" leaves the name Priya standing."""
        names = [entry.key.object for entry in self.held.about(claim.subject, [c.NAME])]
        return any(
            name != claim.object and name[:2] == claim.object[:2] and len(name) > len(claim.object) for name in names
        )

    def _moves(self, claim: Claim) -> list[Claim]:
        """ "I'm in Braga now" is a home after "I've moved", and an employer after "I got a new job"."""
        left = [entry for entry in self.ended if entry.key.connective in (c.LIVES_IN, "work_at", "study_at")]
        return [self._in_place_of(entry, claim) for entry in left if entry.key.subject == claim.subject]

    def _recounted(self, claim: Claim) -> list[Claim]:
        """ "Now we have three" counts whatever was counted last."""
        counted = [entry for entry in self.held.about(claim.subject, ["have"]) if entry.key.object_state][:1]
        count = g.NUMBER_WORDS.get(claim.object, claim.object)
        text = self.conversation.message.text.lower()
        meant = [entry for entry in counted if self._fact(entry).just_said or entry.key.object in text]
        return [self._replacing(replace(self.held.claim(e), object_state=count, span=claim.span), [e]) for e in meant]

    def _scheduled(self, event: str) -> list[EntryState]:
        """The one "I have a meeting on Friday", or "the meeting starts at 3", that a new date is for."""
        entries = [entry for entry in self._naming(SELF, event, ["have", "book"]) if is_timed(entry.key.object)]
        timed = [entry for entry in self.held.about(event) if entry.key.connective.endswith(("_at", "_for"))]
        return (entries if len(entries) == 1 else []) + [entry for entry in timed if is_timed(entry.key.object)]

    def _of_its_kind(self, claim: Claim) -> list[EntryState]:
        """For a new phone, the phone that it takes the place of, however that was worded."""
        kinds = [kind for kind in self.compare.kinds_of(claim.object, self._new(claim)) if kind in cues.ONE_AT_A_TIME]
        if claim.subject != SELF or not kinds:
            return []
        connectives = sorted(cues.HAVING | {"bank_with", "is_with", "prefer"})
        entries = self._naming(SELF, kinds[0], connectives) + self.held.about(kinds[0], _VALUES)
        entries = [entry for entry in entries if not self.compare.is_quality(self._fact(entry))]
        return list({entry.index: entry for entry in entries if entry.key.object != claim.object}.values())

    def _ended(self, claim: Claim, change: Change) -> list[Claim]:
        """An ending is stored as the denial of each thing that it ends."""
        stated = claim.connective != INHERITED
        connectives = sorted(cues.SAME_AS.get(claim.connective, (claim.connective,)) if stated else change.ends)
        old = change.old or claim.object or cues.UNDERSTOOD.get(claim.connective, "")
        if stated and change.manner in (Manner.PLAIN, Manner.ADDS):
            if not claim.object and claim.connective in cues.BELONGING and claim.subject == SELF:
                return []  # "I don't live there" may be about any place
            same = [entry for entry in self.held.about(claim.subject, connectives) if entry.key.object == claim.object]
            return [self._replacing(claim, [each for each in same if each.key.connective == claim.connective])]
        connectives = [claim.connective] if stated and not old else connectives
        entries = self._naming(claim.subject, old, connectives) if old else self.held.about(claim.subject, connectives)
        if change.ends == cues.JUST_SAID:
            entries = [entry for entry in entries if self._fact(entry).just_said]
        elif change.ends == cues.COUPLED and claim.subject == SELF and not old:
            entries += (entry for role in cues.PARTNERS for entry in self._naming(SELF, role, ["have"]))
            entries += (entry for role in cues.PARTNERS for entry in self.held.about(role) if entry.key.subject == role)
        elif change.ends in (cues.HAVING, cues.PLANNING) and claim.subject == SELF:
            entries = [entry for entry in entries if entry.key.connective != c.NAME] + self._about_the_thing(
                old, change
            )
        entries = list({entry.index: entry for entry in entries}.values())
        self.ended += entries
        acts = [entry for entry in entries if entry.key.connective not in _VALUES and not entry.key.object_state]
        acts = [entry for entry in acts if entry.key.subject == claim.subject or claim.subject != SELF]
        denials = (
            [claim]
            if stated and (claim.object or claim.connective in m.HABITS)
            else [replace(self.held.claim(e), negated=True, span=claim.span) for e in acts]
        )
        if entries and not denials:
            denials = [replace(claim, connective="have", object=entries[0].key.subject)]
        return [self._replacing(denial, entries) for denial in denials]

    def _about_the_thing(self, old: str, change: Change) -> list[EntryState]:
        """When a car is sold, what it was; when a trip is cancelled, its date. A pet keeps its name."""
        entries = [entry for entry in self.held.about(old) if entry.key.connective != c.NAME and not entry.key.negated]
        entries = [entry for entry in entries if change.ends == cues.PLANNING or entry.key.connective in _VALUES]
        for _, name in self.held.other_names(old):
            entries += self._naming(SELF, name.split()[0], ["have"])
        if change.ends == cues.PLANNING and (place := self.compare.destination(old)):
            entries += self._naming(SELF, place, sorted(cues.TRAVELLING))
        return entries

    def _switched(self, claim: Claim, change: Change) -> list[Claim]:
        """The new thing stands where the old one stood: it is driven, if that was driven."""
        new = self._new(claim)
        if change.old:
            entries = self._naming(claim.subject, change.old, _ANY)
        elif not (entries := self._of_its_kind(claim)):
            held = [entry for entry in self.held.about(claim.subject, _ANY) if entry.key.connective != c.LIVES_IN]
            entries = [held[at] for at in self.compare.succeeded(new, [self._fact(entry) for entry in held])]
        entries = [entry for entry in entries if entry.key.object != claim.object]
        successors = [self._in_place_of(entry, claim) for entry in entries]
        own = claim.connective != INHERITED and (not entries or any(e.key.connective in _VALUES for e in entries))
        return successors + [claim] * own

    def _acquired(self, claim: Claim, change: Change) -> list[Claim]:
        if change.old:  # "a new car"
            return [self._replacing(claim, self._of_its_kind(claim))]
        new = self._new(claim)
        alike = [entry for entry in self.ended if not self.compare.differ(new, self._fact(entry))]
        return [self._in_place_of(entry, claim) for entry in alike] + [claim] * (claim.connective != INHERITED)

    def _amended(self, claim: Claim, change: Change) -> list[Claim]:
        entries = [entry for entry in self.conversation.meant_by_that() if not entry.key.negated]
        if change.old:
            entries = [entry for entry in entries if self.compare.holds(change.old, self._fact(entry))]
        elif is_timed(claim.object) or is_measured(claim.object):
            entries = [entry for entry in entries if self.compare.same_sort(claim, self.held.claim(entry))]
        else:
            entries = [entry for entry in entries if not self.compare.differ(self._new(claim), self._fact(entry))]
        if len({entry.key.object for entry in entries}) != 1:
            return []
        objects = (self.compare.amended(self.held.claim(entry), claim.object) for entry in entries)
        return [
            self._replacing(replace(amended, span=claim.span), [entry])
            for entry, amended in zip(entries, objects, strict=True)
        ]
