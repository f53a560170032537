"""Finding the passages that hold what a speaker asks to have forgotten."""

from collections.abc import Iterable, Iterator

from dripstone.events.schema.readings import SELF, Passage
from dripstone.events.schema.turns import Said
from dripstone.handlers.answering.thesaurus import thesaurus_of
from dripstone.handlers.reading import sentence_spans
from dripstone.handlers.reading.change_cues import PRACTISING
from dripstone.handlers.reading.drafts import Forgetting
from dripstone.handlers.reading.forget_requests import Topic, words_in
from dripstone.handlers.reading.sentences import Span
from dripstone.handlers.rules import connectives as c
from dripstone.projections.remembered import Remembered
from dripstone.projections.scope.entries import EntryState
from dripstone.projections.scope.references.conversation import Conversation
from dripstone.projections.scope.references.held import Held

MOST_TURNS = 1000  # that hold one topic or value, the newest first


def _turns_holding(past: Remembered, words: Iterable[str], speaker: str) -> Iterator[tuple[int, Said]]:
    """The speaker's own, and those of assistants and tools. What other people said is theirs."""
    for match in past.index.holding(" ".join(words), MOST_TURNS):
        said = past.said_at(match.seq)
        if said and (said.speaker == speaker or said.role != "user"):
            yield match.ordinal, said


def _sentences(said: Said) -> list[Span]:
    """Also the code between them, where a secret may well stand."""
    spans, covered = [], 0
    for start, end in [*sentence_spans(said.text), (len(said.text), len(said.text))]:
        spans += [span for span in ((covered, start), (start, end)) if said.text[slice(*span)].strip()]
        covered = end
    return spans


def _around(said: Said, claim: Span, secret: Topic) -> Span:
    """The sentence of a claim, or its clause alone where the rest states something else and gives nothing away."""
    start, end = next((span for span in sentence_spans(said.text) if span[0] <= claim[0] < span[1]), claim)
    end = max(end, claim[1])
    others = (each.span for each in said.reading.claims if start <= each.span[0] < end)
    beside = any(last <= claim[0] or first >= claim[1] for first, last in others)
    return (
        claim if beside and not secret.is_in(said.text[start : claim[0]] + said.text[claim[1] : end]) else (start, end)
    )


def _repeating(past: Remembered, value: Topic, speaker: str, wording: str = "", stated: int = 0) -> Iterator[Passage]:
    """A code is a secret wherever it stands. A plain word gives the fact away only in a reply after it was `stated`."""
    for ordinal, said in _turns_holding(past, [wording] if wording else value.words, speaker):
        if value.is_code or (said.role != "user" and ordinal > stated):
            yield from (Passage(ordinal, span) for span in _sentences(said) if value.is_in(said.text[slice(*span)]))


def passages_holding(past: Remembered, entries: Iterable[EntryState], speaker: str) -> list[Passage]:
    """Where the speaker stated these entries, and where their values were repeated."""
    found: list[Passage] = []
    for entry in entries:
        value = Topic(words_in(entry.key.object))
        stated = [each for each in entry.statements[-MOST_TURNS:] if each.speaker == speaker]
        own = [Passage(s.turn, _around(said, s.span, value)) for s in stated if (said := past.said_at(s.seq))]
        repeated = _repeating(past, value, speaker, entry.key.object, stated[0].turn) if stated and value.words else ()
        found += own
        found += (
            each
            for each in repeated
            if not any(one.turn == each.turn and each.span[0] <= one.span[0] < each.span[1] for one in own)
        )
    return found


class Forgetter:
    def __init__(self, held: Held, conversation: Conversation) -> None:
        self.held, self.conversation, self.past = held, conversation, conversation.past
        self.message = conversation.message

    def passages(self, request: Forgetting) -> list[Passage]:
        """Those of earlier turns, and the request itself where it gives away what it asks to have forgotten."""
        if request.everything:
            return self._everything()
        if not request.topic:
            own = Passage(self.past.state.data.turns + 1, (0, request.span[1]))
            return [own] if request.this_turn else self._last_turn()
        topic = Topic(words_in(" ".join(request.topic)))
        entries, loose = self._stating(request, topic)
        if not request.certain and not any(entry.key.connective in c.SINGLE_VALUED for entry in entries):
            return []  # "delete my account" asks for something else
        found = passages_holding(self.past, entries, self.message.speaker) + loose
        text = self.message.text[slice(*request.span)]
        if any(word[0].isdigit() for word in topic.words) or any(
            Topic(words_in(entry.key.object)).is_in(text) for entry in entries
        ):
            found.append(Passage(self.past.state.data.turns + 1, request.span))
        return found

    def _stating(self, request: Forgetting, topic: Topic) -> tuple[list[EntryState], list[Passage]]:
        """The entries that are about the topic, old values too, and the sentences on it that made no claim."""
        vault, speaker = self.past.state.vault, self.message.speaker
        entries = self._by_connective(request) + self._by_kind(request) + self.held.about(" ".join(request.topic))
        loose: list[Passage] = []
        codes: list[str] = []
        for wording in topic.wordings():
            for ordinal, said in _turns_holding(self.past, wording.words, speaker):
                for span in (span for span in _sentences(said) if wording.is_in(said.text[slice(*span)])):
                    stated = [(e, s) for e, s in vault.stated_in(ordinal) if span[0] <= s.span[0] < span[1]]
                    about = [entry for entry, statement in stated if wording.is_in(statement.text)]
                    own = [entry for entry in about if not wording.is_anothers(entry.key.subject, request.owner)]
                    entries += own
                    if not about and not wording.is_anothers(said.text[slice(*span)], request.owner):
                        loose.append(Passage(ordinal, span))
                        codes += (word for word in words_in(said.text[slice(*span)]) if Topic((word,)).is_code)
        for code in dict.fromkeys(codes):
            loose += _repeating(self.past, Topic((code,)), speaker)
        return list({entry.index: entry for entry in entries}.values()), loose

    def _by_connective(self, request: Forgetting) -> list[EntryState]:
        """For "forget where I live", every home that the speaker has had."""
        if request.connective is None:
            return []
        index, speaker = self.held.index, self.message.speaker
        rows = index.by_word.get(request.connective.split("_")[0], ())[-MOST_TURNS:]
        earlier = (index.entries[row] for row in rows if speaker in (index.entries[row].dropped or ()))
        same = [e for e in earlier if e.key.subject == SELF and e.key.connective == request.connective]
        found = self.held.about(SELF, [request.connective]) + same
        return [e for e in found if request.topic != ("address",) or Topic(words_in(e.key.object)).is_code]

    def _by_kind(self, request: Forgetting) -> list[EntryState]:
        """For "forget my medication", each medicine that the speaker takes."""
        thesaurus, kind = thesaurus_of(self.held.index.lexicon), " ".join(words_in(" ".join(request.topic)))
        entries = self.held.about(SELF, [None, *sorted(PRACTISING)]) if request.owner else ()
        return [entry for entry in entries if thesaurus.is_a(entry.key.object, kind)]

    def _last_turn(self) -> list[Passage]:
        if (last := self.conversation.last) is None:
            return []
        found = passages_holding(self.past, self.conversation.meant_by_that(), self.message.speaker)
        return [*found, Passage(last.ordinal, (0, len(last.said.text)))]

    def _everything(self) -> list[Passage]:
        """All of the speaker's turns and the replies to them. This alone takes as long as the history is."""
        turns = [(ordinal, turn.said) for ordinal, turn in self.past.recent_turns() if isinstance(turn.said, Said)]
        last_speaker: dict[str, str] = {}
        found = []
        for ordinal, said in reversed(turns):
            if said.role == "user":
                last_speaker[said.conversation] = said.speaker
            if last_speaker.get(said.conversation) == self.message.speaker:
                found.append(Passage(ordinal, (0, len(said.text))))
        return found
