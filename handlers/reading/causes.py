"""Causes, found by their cue words anywhere in a sentence."""

import re

from dripstone.events.turns import Claim
from dripstone.handlers.connectives import CAUSED_BY
from dripstone.handlers.lexicon import Lexicon
from dripstone.handlers.reading import cause_cues as cues
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading.claims import event_of, linking, means_of
from dripstone.handlers.reading.clauses import clause, is_manner, predicate
from dripstone.handlers.reading.phrases import (
    BEFORE_NOUN,
    Event,
    as_event,
    before_preposition,
    can_head,
    can_modify,
    noun_phrase,
)
from dripstone.handlers.reading.words import Word, Words, after, part

LONGEST_END = 6  # words in a cause or an effect
MOST_ENDS = 4  # in a list of causes or of effects
_NEAR = ("of", "in", "on", "to")
_VERB_GROUP = g.AUXILIARY + g.NOT + g.ADVERB


def _noun_ending(words: Words, end: int) -> int:
    """Where the simple noun phrase that ends at `end` starts; `end` itself if there is none."""
    at = end
    if at == 0 or words[at - 1].kind not in g.CONTENT or not can_head(words[at - 1]):
        return end
    at -= 1
    while at and (words[at - 1].kind == g.POSSESSIVE or (words[at - 1].kind in g.CONTENT and can_modify(words[at - 1]))):
        before = words[at - 1]
        if before.form == "past" and not before.adjective and at > 1 and words[at - 2].kind in g.CONTENT + g.PRONOUN + g.WE:
            break
        at -= 1
    while at and (words[at - 1].kind in BEFORE_NOUN or words[at - 1].text in ("this", "these", "those")):
        at -= 1
    return at


def _noun_starting(words: Words, start: int) -> int:
    """Where the simple noun phrase that starts at `start` ends; `start` itself if there is none."""
    at = start
    while at < len(words) and (words[at].kind in BEFORE_NOUN + g.ADVERB or words[at].text in _POINTING):
        at += 1
    end = start
    while at < len(words) and words[at].kind in g.CONTENT + g.POSSESSIVE:
        word = words[at]
        if end == at and word.form == "past" and not word.noun:
            break
        if end == at and word.form == "ing" and at + 1 < len(words) and words[at + 1].kind in BEFORE_NOUN:
            break
        at += 1
        if can_head(word) or (word.form == "base" and end == start):
            end = at
        if word.kind != g.POSSESSIVE and not can_modify(word) and not is_manner(word):
            break
    return end


_POINTING = ("this", "these", "those", "such", "much")


def nouns_before(words: Words) -> tuple[list[Words], int]:
    """The listed noun phrases that end these words, nearest first, and where the last of them starts."""
    found: list[Words] = []
    end = start = len(words)
    while len(found) < MOST_ENDS and (at := _noun_ending(words, end)) < end:
        while at > 1 and words[at - 1].kind == g.PREPOSITION and (wider := _noun_ending(words, at - 1)) < at - 1:
            at = wider
        found.append(words[at:end])
        start = at
        if not at or not (words[at - 1].text in ("and", "or") or (words[at - 1].text == "," and len(found) > 1)):
            break
        end = at - 1 - (at > 1 and words[at - 2].text == ",")
    return found, start


def nouns_after(words: Words) -> list[Words]:
    found: list[Words] = []
    start = 0
    while len(found) < MOST_ENDS and (at := _noun_starting(words, start)) > start:
        while at < len(words) and words[at].text in _NEAR and (wider := _noun_starting(words, at + 1)) > at + 1:
            at = wider
        follower = words[at] if at < len(words) else None
        if found and follower and (follower.kind in g.AUXILIARY or follower.form == "past"):
            break  # the subject of the next clause
        found.append(words[start:at])
        if not follower or follower.text not in ("and", "or", ","):
            break
        if follower.text == "," and not any(word.text in ("and", "or") for word in words[at : at + 8]):
            break
        start = at + 1 + (at + 1 < len(words) and words[at + 1].text in ("and", "or"))
    return found


def end_of(words: Words, lexicon: Lexicon) -> Event | None:
    """A noun phrase as a cause or an effect, cut at a preposition where it is too long."""
    words = [word for word in words if word.text not in _POINTING and word.kind != g.ADVERB and not is_manner(word)]
    phrase = noun_phrase(words, lexicon)
    while phrase and len(phrase.words) > LONGEST_END:
        cuts = [at for at, word in enumerate(words) if word.kind == g.PREPOSITION]
        words = words[: cuts[-1]] if cuts else words[-LONGEST_END:]
        phrase = noun_phrase(words, lexicon)
    if not phrase or phrase.determiner == "no" or (phrase.empty and len(phrase.words) == 1):
        return None
    return as_event(phrase, lexicon)


def _clause_end(words: Words, lexicon: Lexicon) -> Event | None:
    """A whole clause as a cause or an effect."""
    found = clause(words, lexicon)
    if not found or found.subject.vague or found.verb in m.UNASSERTING_VERBS or found.modal in ("would", "should"):
        return None
    if any(word.kind in g.PRONOUN + g.AUXILIARY + g.WH for word in found.rest):
        return None
    event = event_of(found, lexicon)
    return event if event.state or event.term != found.subject.term else None


def _first_clause(words: Words) -> Words:
    for at, word in enumerate(words):
        if word.kind in g.COMMA + g.SYMBOL + g.AND or (word.kind == g.CONJUNCTION and word.text != "so"):
            return words[:at]
    return words


def _last_clause(words: Words) -> Words:
    while words and words[-1].kind in g.COMMA + g.AND + g.ADVERB:
        words = words[:-1]
    return words[len(words) - len(_first_clause(words[::-1])) :]


def effect_after(words: Words, lexicon: Lexicon, bare: bool = False) -> Event | None:
    """Reads "(causes) the disk to fill" or, with a `bare` verb, "(makes) the disk fill"."""
    words = _first_clause(words)
    for at in range(1, len(words)):
        word = words[at]
        if bare:
            last = at == len(words) - 1 or words[at + 1].kind == g.PREPOSITION
            if not last or not (word.text in m.STATE_ADJECTIVES or word.text in m.TROUBLE_VERBS or word.text == "time"):
                continue
            rest = [Word("is", g.BE, verb="be"), *words[at:]] if word.text in m.STATE_ADJECTIVES else words[at:]
        elif word.text == "to" and at + 1 < len(words) and (words[at + 1].form == "base" or words[at + 1].text == "be"):
            rest = words[at + 1 :]
            if rest[0].noun and rest[0].verb not in m.COMMON_VERBS:
                continue
        else:
            continue
        subject = noun_phrase(words[:at], lexicon)
        found = predicate(subject, rest) if subject and not subject.empty else None
        return event_of(found, lexicon) if found else None
    return None


def _ends_after(words: Words, shape: str, lexicon: Lexicon) -> list[Event | None]:
    if shape == "clause":
        return [_clause_end(_first_clause(words), lexicon)]
    if shape == "bare":
        return [effect_after(words, lexicon, bare=True)]
    if shape == "effect" and (effect := effect_after(words, lexicon)):
        return [effect]
    if len(words) > 2 and words[0].form == "ing" and words[1].kind in BEFORE_NOUN:
        return [means_of(before_preposition(_first_clause(words)), lexicon)]
    return [end_of(noun, lexicon) for noun in nouns_after(words)]


def _before_cue(words: Words) -> tuple[Words, Words]:
    """Splits off the auxiliaries and adverbs before a cue, and any "which"."""
    at = len(words)
    while at and (words[at - 1].kind in _VERB_GROUP or is_manner(words[at - 1]) or words[at - 1].text in cues.ASIDES):
        at -= 1
    group = words[at:]
    if at > 1 and words[at - 1].text in ("that", "which", "who") and words[at - 2].kind in g.CONTENT + g.COMMA:
        at -= 1
    while at and words[at - 1].kind == g.COMMA:
        at -= 1
    return words[:at], group


def _read_cue(words: Words, match: re.Match[str], cue: cues.Cue, lexicon: Lexicon) -> list[Claim]:
    right = after(words, match)
    head = words[: len(words) - len(right) - len(part(words, match))]
    left, group = _before_cue(head)
    said = {word.text for word in (*group, *part(words, match))}
    if said & {"would", "should", "will"} or not right:
        return []
    nouns, start = nouns_before(left)
    if cue.left == "clause" or (cue.left == "either" and not any(word.kind == g.BE for word in group)):
        befores = [_clause_end(_last_clause(head), lexicon)]
        group = ()
        if cue.left == "either" and not befores[0] and not start:
            befores = [end_of(noun, lexicon) for noun in nouns]
    elif cue.left == "harm":
        befores = [end_of(noun, lexicon) for noun in nouns if any(word.noun in cues.HARMS for word in noun)]
    else:
        befores = [end_of(noun, lexicon) for noun in nouns]
        if cue.needs_verb and not group and not _agrees(left, part(words, match)[0], right):
            return []
    if not any(befores) or any(word.kind == g.NOT for word in left[max(0, start - 4) : start]):
        return []
    negated = any(word.kind == g.NOT for word in (*group, *part(words, match))) or "longer" in said
    hedged = bool(said & (m.HEDGES | cues.DOUBTS))
    claims = []
    for later in _ends_after(right, cue.right, lexicon):
        for earlier in befores:
            if earlier and later and earlier != later:
                effect, cause = (earlier, later) if cue.effect_first else (later, earlier)
                claims.append(linking(effect, CAUSED_BY, cause, negated, hedged))
    return claims


def _agrees(left: Words, verb: Word, right: Words) -> bool:
    """Whether a word such as "cause" or "triggers" is a verb here, and not a noun."""
    if verb.form == "base":
        listed = any(word.kind == g.AND for word in left[-6:])
        return (listed or any(word.plural for word in left[-5:])) and right[0].text != "of"
    return verb.form != "s" or right[0].text != "of"


def _framed(words: Words, spelled: str, lexicon: Lexicon) -> list[Claim]:
    """Sentences that open with the cue: "The cause of X is Y", "Because Y, X"."""
    for frame in cues.FRAMES:
        if match := frame.search(spelled):
            effect, cause = (
                _clause_end(_first_clause(side), lexicon) or end_of((nouns_after(side) or [()])[0], lexicon)
                for side in (part(words, match, "effect"), part(words, match, "cause"))
            )
            return [linking(effect, CAUSED_BY, cause)] if effect and cause else []
    return []


def causes(words: Words, spelled: str, lexicon: Lexicon) -> list[Claim]:
    """The causal claims of a sentence that asserts something."""
    claims = _framed(words, spelled, lexicon)
    if claims:
        return claims
    for match in cues.ANY_CUE.finditer(spelled):
        found = _read_cue(words, match, cues.CUES[int(str(match.lastgroup)[1:])], lexicon)
        claims += [claim for claim in found if claim not in claims]
    return claims
