"""What a speaker stands by, set beside the turn that is being settled."""

from collections.abc import Iterable

from msgspec.structs import replace

from dripstone.events.schema.readings import SELF, Claim, Question
from dripstone.handlers.reading.succession import Comparer, Fact
from dripstone.handlers.rules import connectives as c
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.references.conversation import Conversation
from dripstone.projections.scope.references.held import Held

VALUES = (c.EQUALS, c.IS, c.NAME)  # the connectives of "my X is Y"


def terms_of(said: Claim | Question) -> str:
    return " ".join(filter(None, (said.subject, said.state, said.object, said.object_state)))


def distinct(entries: Iterable[EntryState]) -> list[EntryState]:
    return list({entry.index: entry for entry in entries}.values())


class Standing:
    def __init__(self, held: Held, conversation: Conversation) -> None:
        self.held, self.conversation = held, conversation
        self.compare = Comparer(held.index.lexicon)

    def fact(self, entry: EntryState) -> Fact:
        statement, last = self.held.statement(entry), self.conversation.last
        return Fact(self.held.claim(entry), statement.text, last is not None and statement.turn == last.ordinal)

    def new(self, claim: Claim) -> Fact:
        return Fact(claim, self.conversation.message.text[slice(*claim.span)])

    def naming(self, subject: str, old: str, connectives: Iterable[str]) -> list[EntryState]:
        """What the subject does with `old`, and what the speaker calls "my ..." that is `old`."""
        entries = self.held.about(subject, sorted(connectives))
        if subject == SELF:
            entries += (each for kind in self.compare.kinds_of(old) for each in self.held.about(kind, VALUES))
        return [entry for entry in distinct(entries) if self.compare.names(old, self.fact(entry))]

    def replacing(self, claim: Claim, entries: list[EntryState]) -> Claim:
        for entry in entries:
            self.borrow_from(entry)
        return replace(claim, replaces=self.held.references(entries)) if entries else claim

    def borrow_from(self, entry: EntryState) -> None:
        """Notes that the new turn's claims may now hold this entry's terms."""
        self.conversation.lent.append((self.held.statement(entry).turn, terms_of(self.held.claim(entry))))

    def in_place_of(self, entry: EntryState, claim: Claim) -> Claim:
        """The entry's claim with the new claim's object, replacing the entry."""
        old = self.held.claim(entry)
        return self.replacing(replace(old, object=claim.object, object_state=None, span=claim.span), [entry])
