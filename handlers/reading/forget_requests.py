"""Requests to forget. Patterns match words that each end in a space."""

import re
from typing import NamedTuple

from dripstone.events.schema.readings import SELF, Owner
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading.change_cues import SAID_AS
from dripstone.handlers.reading.drafts import Forgetting
from dripstone.handlers.reading.phrases import OWNER_OF
from dripstone.handlers.reading.questions import question, verification
from dripstone.handlers.reading.sentences import Span
from dripstone.handlers.reading.words import Word, Words, part, spell, split
from dripstone.handlers.rules import connectives as c
from dripstone.handlers.rules.lexicon import Lexicon

VERBS = g.listed(
    """forget forgot forgetting memorise memorize deleting removing unlearn delete erase remove wipe clear purge scrub
    drop discard remember remembering keep keeping store storing save saving retain"""
)
_DO_NOT = (
    r"(?:do not|never|i do not want you to|(?:you do not|no) need to|you should not"
    r"|i would (?:rather|prefer (?:it )?(?:if|that)) you (?:did )?not)"
)
_REQUEST = (
    r"(?:^|(?<=[,:-] )|(?<=\bso )|(?<=\bbut )|(?<=\band )(?=please |forget ))"
    r"(?:(?:please|pls|plz|just|also|now|actually|and|kindly|ok|okay|oh|wait|sorry) )*"
    r"(?:(?:can|could|would|will) (?:you|u) |i (?:want|need|would like) you to |you (?:can|should|must|may|need to) )?"
    r"(?:(?:please|just|also|now|kindly|go ahead and|feel free to|be sure to|make sure (?:to|you)) )*"
    r"(?:(?P<certain>forget|unlearn|mind forgetting|i would (?:rather|prefer (?:it )?(?:if|that)) you forgot"
    rf"|{_DO_NOT} (?:remember|store|memori[sz]e)|stop (?:remembering|storing))"
    rf"|delete|erase|remove|wipe|clear|purge|scrub|drop|discard|{_DO_NOT} (?:keep|save|retain)|stop (?:keeping|saving)"
    r"|mind (?:deleting|removing)) (?P<topic>.+)"
)
_MEMORY = r"(?:from|out of|in) (?:your |ur |the )?(?:memory|memories|records|notes) |on (?:record|file) "
_TELLING = (
    r"(?:(?:what|whatever|everything|anything|all|the (?:thing|stuff|bit|part)s?) (?:that )?)?"
    r"(?:(?:i|we) (?:have )?(?:just |ever )?(?:said|told you|mentioned|gave you|shared|asked you to)"
    r"|you (?:know|have|remember)) "
)
_ALL = r"(?:everything|all) "
_LAST = r"(?:that|this|(?:my |the |that )?(?:last|previous) (?:message|one|thing|part|bit)) $"
_POINTING = (
    r"(?:(?:that )?i (?:ever )?(?:said|told you|mentioned) |about )?(?P<pronoun>it|that|this|them|him|her) "
    r"(?:$|, |please |now |from )"
)
_I_AM = ("i am ", "i have ")
_IN_TOPIC = g.CONTENT + g.POSSESSIVE + g.DETERMINER
_RECORDS = g.listed("details info information")  # "delete my card details" is about what is kept
_REGRET = r"\b(?:told|tell|telling|gave|given|shared?|sent|pasted|typed|mention(?:ed)?|said|private|secret)\b"
_NO_TOPIC = g.listed("please earlier thanks thank immediately completely permanently detail details info information")
_SAID_SHORTER = {("email", "address"), ("pin", "number"), ("pin", "code"), ("mobile", "number")}
_ENDS_TOPIC = g.CONJUNCTION + g.SYMBOL


def _topics(words: Words) -> list[Words]:
    """Each of "my address and my phone number", up to where the sentence turns to something else."""
    topics: list[list[Word]] = [[]]
    for at, word in enumerate(words):
        joins = word.kind in g.AND + g.COMMA
        if word.kind in _ENDS_TOPIC or (word.kind == g.COMMA and not _opens_topic(words[at + 1 :])):
            break
        if joins and (_opens_topic(words[at + 1 :]) or words[0].kind == g.MY):
            topics.append([])
        else:
            topics[-1].append(word)
    return [topic for topic in topics if topic and not any(word.kind in g.MODAL for word in topic)]


def _opens_topic(words: Words) -> bool:
    return bool(words) and words[0].kind == g.MY and not any(word.kind in g.AUXILIARY for word in words)


def _named(words: Words, span: Span, certain: bool, lexicon: Lexicon) -> Forgetting | None:
    owner = next((OWNER_OF[word.text] for word in words if word.text in OWNER_OF), None)
    content = [word for word in words if word.kind in g.CONTENT and word.text not in _NO_TOPIC]
    topic = tuple(m.NOUN_OF.get(word.noun, word.text) for word in content)
    connective = m.CONNECTIVE_OF_ATTRIBUTE.get(content[-1].noun) if len(content) == 1 else None
    connective = connective or SAID_AS.get(" ".join(topic))
    clause = words[1:] if words[0].text == "that" else words
    if any(word.kind == g.WE for word in clause[:2]):
        asked = question(clause, spell(clause), lexicon) or verification(clause, lexicon)
        if asked[1].subject == SELF and asked[1].object is None:
            connective = asked[1].connective
    connective = m.CONNECTIVE_OF.get(connective or "", connective) if connective != c.UNREAD else None
    meant = topic and (certain or owner or content[-1].noun in m.ATTRIBUTES)
    return Forgetting(span, topic, owner, connective, certain=certain) if meant else None


def _pointed_at(pronoun: str, before: str) -> Words:
    """What "forget it" means after "I shouldn't have told you my PIN", or "erase him" after a name."""
    words = split(before)
    if pronoun in ("him", "her"):
        return [word for word in words[1:] if word.capital and word.kind == g.OPEN][-1:]
    if not re.search(_REGRET, before.lower()):
        return ()
    mine = (at for at, word in enumerate(words[:-1]) if word.kind == g.MY or spell(words[at : at + 2]) in _I_AM)
    rest = words[max(mine, default=len(words)) :]
    return rest[: next((at for at, word in enumerate(rest) if at > 1 and word.kind not in _IN_TOPIC), None)]


def requests(words: Words, spelled: str, span: Span, before: str, lexicon: Lexicon) -> list[Forgetting]:
    """What a sentence asks to have forgotten. `before` is the text that leads up to it."""
    match = re.search(_REQUEST, spelled)
    if match is None or match["topic"].startswith("to "):
        return []
    topic, certain = part(words, match, "topic"), bool(match["certain"])
    if pointing := re.match(_POINTING, match["topic"]):
        meant = _pointed_at(pointing["pronoun"], f"{before} {spelled[: match.start()]}")
        if meant and (pointing["pronoun"] not in ("him", "her") or certain or re.search(_MEMORY, match["topic"])):
            return list(filter(None, [_named(meant, span, True, lexicon)]))
    certain |= not _RECORDS.isdisjoint(match["topic"].split()) and topic[0].kind == g.MY
    if memory := re.search(_MEMORY, match["topic"]):
        topic, certain = topic[: match["topic"].count(" ", 0, memory.start())], True
    everything = bool(re.match(_ALL, match["topic"]))
    if telling := re.search(_TELLING, spell(topic)):
        named_first = topic[: telling.string.count(" ", 0, telling.start())]
        topic, certain = [*named_first, *topic[telling.string.count(" ", 0, telling.end()) :]], True
    named = [each for words in _topics(topic) if (each := _named(words, span, certain, lexicon))]
    if not certain or (named and not re.match(_LAST, spell(topic))):
        return named
    if everything and (telling or spell(topic).endswith(("about me ", "about us "))):
        return [Forgetting(span, everything=True)]
    return [Forgetting(span)] if telling or re.match(r"(?:that|this) (?:$|, |please )|" + _LAST, spell(topic)) else []


def words_in(text: str) -> tuple[str, ...]:
    """The words by which a topic or a value is recognised in a sentence. A number loses its dashes and spaces."""
    found: list[str] = []
    for word in split(text):
        if word.kind == g.NUMBER:
            found += re.findall(r"\w+", g.NUMBER_WORDS.get(word.text, word.text))
        elif word.kind == g.OPEN:
            found.append(m.NOUN_OF.get(word.noun, word.verb or word.noun or word.text))
    return tuple(found)


class Topic(NamedTuple):
    words: tuple[str, ...]

    @property
    def is_code(self) -> bool:
        """Whether the words could hardly stand for anything else, as a PIN or an address does."""
        return sum(map(len, self.words)) > 3 and any(not word.isalpha() for word in self.words)

    def is_in(self, text: str) -> bool:
        return bool(self.words) and set(self.words) <= set(words_in(text))

    def wordings(self) -> list["Topic"]:
        """The ways it may have been told: "my email address" also as "my email"."""
        shorter = len(self.words) > 1 and self.words[-2:] in _SAID_SHORTER
        return [self, Topic(self.words[:-1])] if shorter else [self]

    def is_anothers(self, text: str, owner: Owner | None) -> bool:
        """Whether the text has the topic as somebody else's: "my PIN" is not "my wife's PIN"."""
        words = split(text)
        for at in (at for at, word in enumerate(words) if owner and word.kind == g.POSSESSIVE):
            holder, held = words_in(words[at - 1].text), words_in(spell(words[at + 1 : at + 3]))
            if self.words[0] in held and set(holder).isdisjoint(self.words):
                return True
        return False
