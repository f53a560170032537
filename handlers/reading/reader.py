"""A turn's text into a reading: each sentence is a question, an assertion, or neither."""

import re
from itertools import islice

from msgspec.structs import replace

from dripstone.events.schema.readings import Claim, Intent, Question, Reading
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading import question_frames as frames
from dripstone.handlers.reading.claims import event_of
from dripstone.handlers.reading.clauses import Clause
from dripstone.handlers.reading.openers import CONFIRMATION, CORRECTION, HEDGE, RETRACTION, opening
from dripstone.handlers.reading.questions import Asked, question, verification
from dripstone.handlers.reading.sentences import sentences
from dripstone.handlers.reading.statements import statements
from dripstone.handlers.reading.words import Words, after, offsets, spell, split
from dripstone.handlers.rules import connectives as c
from dripstone.handlers.rules.lexicon import Lexicon

LONGEST_SENTENCE = 600  # characters; a longer one is not read
MOST_SENTENCES = 500
MOST_CLAIMS = 32

_DEFINING = g.listed("definition meaning look word")
_ASKING_WORDS = g.listed("define compare contrast differentiate distinguish difference differences")
_INNER_WORDS = g.listed("how why where what which who when anyone anybody any1 way idea ideas")
_PASTED_CHAT = re.compile(r"\[?\d\d?:\d\d\S{0,8} <[^>\n]{1,32}> [^\n]*$")  # "[14:02] <ann> ...": somebody else's words
_FIX_IT = ("fix it ", "fix that ", "fix this ", "solve it ", "solve this ", "solve that ")


class _Turn:
    """What the sentences read so far have given."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text, self.lexicon = text, lexicon
        self.claims: dict[Claim, Claim] = {}  # by the claim without its span
        self.asked: Asked | None = None
        self.last_clause: Clause | None = None
        self.manner = Intent.UNKNOWN
        self.retracts = False

    def read_sentence(self, start: int, end: int, mark: str) -> None:
        sentence = self.text[start:end]
        words = split(sentence)
        if not words or sentence.lstrip()[0] in ">!<":  # quoted, or a command to a bot
            return
        marked = "?" in mark
        skipped = opening(words)
        spelled = spell(words)
        if not marked and self._reacts(words, spelled):
            return
        body = words[skipped:]
        if not body:
            return
        lead = spell(words[:skipped])
        spelled = spelled[len(lead) :]
        told = self._ask(body, spelled, marked)
        if told < len(body):
            body = body[:told]
            spelled = spell(body)
        if len(body) < 2 or sentence.lstrip()[0] in '"“':
            return
        places = None
        for stated in statements(body, spelled, self.lexicon):
            self.last_clause = stated.clause
            for claim in stated.claims:
                places = places or offsets(sentence)
                hedged = bool(lead and HEDGE.search(lead))
                first = places[0 if hedged else skipped + stated.start][0]
                last = places[skipped + stated.end - 1][1]
                if skipped + stated.end == len(words):
                    last = len(sentence.rstrip()) + (mark in (".", "!") and not sentence[-1].isspace())
                claim = replace(claim, hedged=True) if hedged else claim
                self.claims.setdefault(claim, replace(claim, span=(start + first, start + last)))
        if self.manner is Intent.UNKNOWN and _is_declarative(body):
            self.manner = Intent.STATEMENT

    def _reacts(self, words: Words, spelled: str) -> bool:
        """Notes a take-back, a correction or agreement, and says whether that is all of the sentence."""
        if len(words) > 2 and words[1].text in (":", ",") and words[0].name:
            spelled = spell(words[2:])
        if taken := RETRACTION.match(spelled):
            self.manner = Intent.CORRECTION
            self.retracts = not self.claims
            self.claims.clear()
            return taken.end() == len(spelled)
        if self.manner is Intent.UNKNOWN and CONFIRMATION.match(spelled):
            self.manner = Intent.CONFIRMATION
            return True
        if CORRECTION.match(spelled):
            self.manner = Intent.CORRECTION
        return False

    def _ask(self, words: Words, spelled: str, marked: bool) -> int:
        """Notes the question in a sentence, and says how many words come before it."""
        asked = _opening_question(words, spelled, marked, self.lexicon)
        told = 0
        if asked is None:
            inner = None
            if marked or any(word.text in _INNER_WORDS for word in words):
                inner = frames.INNER.search(spelled) or (frames.INNER_MARKED.search(spelled) if marked else None)
            if inner:
                told = spelled.count(" ", 0, inner.start())
                asked = _opening_question(words[told:], spelled[inner.start() :], True, self.lexicon)
            elif marked:
                asked = question(words, spelled, self.lexicon) or _statement_asked(words, spelled, self.lexicon)
            else:
                return len(words)
        if asked and told:
            for stated in statements(words[:told], spell(words[:told]), self.lexicon):
                self.last_clause = stated.clause
        if asked and (self.asked is None or (self.asked[1].subject is None and asked[1].subject)):
            self.asked = self._resolved(asked, spell(words[told:]))
        return told

    def _resolved(self, asked: Asked, spelled: str) -> Asked:
        """A bare "Why?" or "How do I fix it?" asks about the clause before."""
        intent, found = asked
        if found.subject or self.last_clause is None or self.last_clause.subject.vague:
            return asked
        if intent is Intent.CAUSE and spelled.endswith(
            ("why ", "why is that ", "why is this ", "how come ", "why not ")
        ):
            connective = c.CAUSED_BY
        elif intent is Intent.PROCEDURE and spelled.endswith(_FIX_IT):
            connective = c.FIXED_BY
        else:
            return asked
        event = event_of(self.last_clause, self.lexicon)
        return intent, Question(event.term, connective, state=event.state, owner=event.owner)

    def reading(self) -> Reading:
        claims = tuple(islice(self.claims.values(), MOST_CLAIMS))
        if self.asked:
            intent, asked = self.asked
            return Reading(intent, asked.subject, asked.state, claims, asked)
        if claims:
            intent = Intent.STATEMENT if self.manner is Intent.UNKNOWN else self.manner
            return Reading(intent, claims[0].subject, claims[0].state, claims)
        return Reading(self.manner, retracts=self.retracts)


def _opening_question(words: Words, spelled: str, marked: bool, lexicon: Lexicon) -> Asked | None:
    first = words[0]
    defining = not _DEFINING.isdisjoint(word.text for word in words[:7]) and (marked or not _is_told(words))
    if defining and (asked := question(words, spelled, lexicon)) and asked[0] is Intent.DEFINITION:
        return asked
    if first.text == "y" and len(words) > 2 and words[1].kind in g.AUXILIARY:
        return question([*split("why"), *words[1:]], "wh" + spelled, lexicon)
    if wrapper := frames.WRAPPER.match(spelled):
        inner, inner_spelled = after(words, wrapper), spelled[wrapper.end() :]
        if not inner:
            return None
        if inner[0].text in ("if", "whether"):
            return verification(inner[1:], lexicon)
        if first.text == "explain" and (why := next((at for at, word in enumerate(inner) if word.text == "why"), 0)):
            inner, inner_spelled = inner[why:], spell(inner[why:])
        if inner[0].kind not in g.AUXILIARY and (asked := question(inner, inner_spelled, lexicon)):
            return asked
        if first.text in ("tell", "explain", "describe", "remind") or " tell me " in wrapper[0]:
            lead = split("what do you know" if inner[0].text == "about" else "what is")
            return question([*lead, *inner], spell(lead) + inner_spelled, lexicon)
    if first.kind in g.WH + g.AUXILIARY:
        if (not marked and frames.NOT_ASKING.match(spelled)) or frames.SETS_THE_SCENE.match(spelled):
            return None
        return question(words, spelled, lexicon)
    if first.text in _ASKING_WORDS or spelled.endswith("means what "):
        return question(words, spelled, lexicon)
    return None


def _is_told(words: Words) -> bool:
    """Tells "the meaning of X is Y" from "I need the meaning of X"."""
    return words[0].kind not in g.WH + g.AUXILIARY and any(word.kind == g.BE for word in words[2:-1])


def _statement_asked(words: Words, spelled: str, lexicon: Lexicon) -> Asked | None:
    """Reads "The disk is full?" and "The disk is full, right?"."""
    if tag := frames.TAG.search(spelled):
        words = words[: spelled.count(" ", 0, tag.start())]
    return verification(words, lexicon) if len(words) > 2 and _is_declarative(words) else None


def _is_declarative(words: Words) -> bool:
    """Whether a sentence has a subject and a verb, even if the rules can make no claim of it."""
    if len(words) < 3 or words[0].text in m.ORDER_VERBS or words[0].kind in g.AUXILIARY + g.SYMBOL:
        return False
    return len(words) > 7 or any(word.kind in g.AUXILIARY or word.form in ("s", "past") for word in words[1:])


def read(text: str, lexicon: Lexicon) -> Reading:
    """What a text asks and asserts. Where the rules cannot tell, it gives no claim."""
    turn = _Turn(text, lexicon)
    if _PASTED_CHAT.match(text):
        return turn.reading()
    for start, end, mark in islice(sentences(text), MOST_SENTENCES):
        if end - start <= LONGEST_SENTENCE:
            turn.read_sentence(start, end, mark)
    return turn.reading()
