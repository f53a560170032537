"""The claims of a sentence that asks nothing: its clauses, its lists, and what makes it no assertion."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from dripstone.events.schema.readings import SELF, Claim
from dripstone.handlers.reading import cause_cues
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading.causes import causes
from dripstone.handlers.reading.claims import claims_of, linking, means_of, procedure
from dripstone.handlers.reading.clauses import Clause, clause, predicate
from dripstone.handlers.reading.openers import HEDGE, UNASSERTED, UNASSERTING_WORDS, opening
from dripstone.handlers.reading.phrases import before_preposition, noun_phrase
from dripstone.handlers.reading.templates import recognized
from dripstone.handlers.reading.words import Words, after, part, split
from dripstone.handlers.rules import connectives as c
from dripstone.handlers.rules.lexicon import Lexicon

_JOINERS = g.COMMA + g.AND + g.CONJUNCTION + g.SYMBOL
_TASK = r"(?P<verb>\S+ (?:up |off |down |out |back )?)(?P<thing>.+? )"
_INSTRUCTIONS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"to {_TASK}(?:, (?:you (?:can |need to |have to )?|just )?|you (?:can |need to |have to )?)"
        rf"(?P<means>[^,]+ )$",
        rf"(?:you|one) (?:can )?{_TASK}(?:with|using|via|by) (?P<means>[^,]+ )$",
        rf"the (?:best |only )?way to {_TASK}is (?:to |with |by )?(?P<means>[^,]+ )$",
        r"(?P<means>\S+ing (?:the|a|an|my|our) [^,]+? )(?P<verb>fixes |fixed |solves |solved |resolves )"
        r"(?P<thing>[^,]+ )$",
        r"the (?P<verb>fix |solution |cure |remedy )(?:for|to) (?P<thing>.+? )is (?:to )?(?P<means>[^,]+ )$",
    )
)
_NAME_ASIDE = re.compile(r"(?P<holder>(?:[^, ]+ ){2,3}), (?P<name>[^, ]+ ), ")
_CALL_ME = re.compile(r"(?:you can )?call me (?P<name>\S+ )$")


class Stated:
    """A clause's claims, with the words that it spans and the clause itself."""

    __slots__ = ("claims", "clause", "end", "start")

    def __init__(self, claims: list[Claim], start: int, end: int, clause: Clause | None = None) -> None:
        self.claims, self.start, self.end, self.clause = claims, start, end, clause


def _instruction(words: Words, spelled: str, lexicon: Lexicon) -> list[Claim]:
    """How something is done: "To install Java, use apt"."""
    if words[0].text not in ("to", "you", "one", "the", "call") and words[0].form != "ing":
        return []
    for pattern in _INSTRUCTIONS:
        if match := pattern.match(spelled):
            first, *particles = part(words, match, "verb")
            verb = "fix" if first.text == "solution" else first.verb if first.verb in m.FIXING_VERBS else first.text
            thing = noun_phrase(before_preposition(part(words, match, "thing"), ("of", "to", "into")), lexicon)
            means = means_of(part(words, match, "means"), lexicon)
            ordered = words[0].text == "to" and part(words, match, "means")[0].text in m.ORDER_VERBS
            any_task = ordered and first.form == "base" and verb not in m.UNASSERTING_VERBS
            if thing and means and not thing.vague and (verb in m.TASK_VERBS or verb in m.FIXING_VERBS or any_task):
                subject, connective = procedure(" ".join([verb, *(word.text for word in particles)]), thing, lexicon)
                return [linking(subject, connective, means)]
    if (match := _CALL_ME.match(spelled)) and (words[-1].name or words[-1].capital):
        return [Claim(SELF, c.NAME, words[-1].text, owner="speaker")]
    return []


def _segments(words: Words) -> Iterator[tuple[str, int, int]]:
    """Each run of words between commas and conjunctions, with the word that joins it to the run before."""
    start, joiner = 0, ""
    for at, word in enumerate(words):
        if word.kind in _JOINERS:
            if word.text == "so" and at and words[at - 1].kind == g.BE:
                continue
            if word.kind == g.AND and 0 < at < len(words) - 1 and {words[at - 1].text, words[at + 1].text} <= m.COLOURS:
                continue
            if at > start:
                yield joiner, start, at
            start, joiner = at + 1, word.text
    if start < len(words):
        yield joiner, start, len(words)


def _asserted(found: Clause | None, lexicon: Lexicon) -> list[Claim]:
    if found is None or (found.subject.vague and found.subject.term not in lexicon.canonical):
        return []
    if found.modal in ("would", "should", "shall", "must", "ought") or (found.modal == "will" and not found.negated):
        return []
    if found.bare and found.past and found.rest and found.rest[0].text == "by":
        return []  # "upgrade offered by apt"
    if found.modal == "can" and found.verb == "be" and not found.negated:
        found = replace(found, hedged=True)  # what can be slow need not be
    placed = found.verb == "be" and len(found.rest) > 2 and found.rest[0].kind == g.PREPOSITION
    if found.subject.term == "person" and not (found.ongoing or found.participle or placed):
        return []
    if found.bare and not found.rest and found.verb not in m.INTRANSITIVE_VERBS and found.subject.term != SELF:
        return []  # a headline, such as "permission denied"
    return [claim for claim in claims_of(found, lexicon) if _informative(claim)]


def _informative(claim: Claim) -> bool:
    if (
        claim.subject.lstrip("-+").isdigit()
        or claim.subject in g.NUMBER_WORDS
        or (len(claim.subject) == 1 and claim.subject not in "xcr")
    ):
        return False
    if claim.subject == SELF and not claim.object:
        return claim.connective in m.HABITS
    return claim.subject != claim.object


def _continued(previous: Clause, words: Words, lexicon: Lexicon) -> Clause | None:
    """A further verb or a further object for the clause before."""
    first = words[0]
    verbal = first.form in ("s", "past") or (first.form == "base" and previous.subject.term == SELF)
    if first.kind in g.AUXILIARY + g.NOT or (
        verbal and len(words) > 1 and (first.verb in m.COMMON_VERBS or not first.noun)
    ):
        return predicate(previous.subject, words)
    if first.form == "ing" and previous.ongoing:
        return replace(previous, verb=first.verb, rest=words[1:], participle="")
    if not previous.rest or len(words) > 5 or (first.kind == g.PREPOSITION != previous.rest[0].kind):
        return None
    objects = [at for at, word in enumerate(previous.rest[:2]) if word.kind == g.PREPOSITION]
    keep = objects[-1] + 1 if objects and first.kind != g.PREPOSITION else 0
    if any(word.kind == g.PREPOSITION for word in previous.rest[keep:]):
        return None
    return replace(previous, rest=[*previous.rest[:keep], *(word for word in words if word.kind != g.ADVERB)])


def _clauses(words: Words, lexicon: Lexicon) -> Iterator[Stated]:
    segments = list(_segments(words))
    previous: Stated | None = None
    sound = True  # nothing unread comes before, which could be reporting or doubting this
    subjects: list[Words] = []
    opened = 0
    for index, (joiner, start, end) in enumerate(segments):
        if joiner in ("or", "nor") and not (previous and previous.clause and previous.clause.negated):
            return
        skipped = opening(words[start:end]) if index else 0
        segment = words[start + skipped : end]
        if not segment:
            continue
        following = segments[index + 1][0] if index + 1 < len(segments) else ""
        found = clause(segment, lexicon)
        if found and not (sound or joiner == "but" or segment[0].kind in g.WE + g.MY):
            previous = None
            continue
        if (
            found is None
            and previous
            and previous.claims
            and previous.clause
            and joiner in ("and", "or", "nor", "but", ",", "&")
        ):
            closers = ("and", "or") if previous.clause.negated else ("and",)
            listing = joiner != "," or any(later[0] in closers for later in segments[index + 1 : index + 4])
            single = any(claim.connective in c.SINGLE_VALUED for claim in previous.claims)
            found = _continued(previous.clause, segment, lexicon) if listing else None
            if found and found.verb == previous.clause.verb and (single or joiner == "but") and not segment[0].verb:
                found = None
            start = previous.start
        elif found is None and following == "and" and sound and noun_phrase(segment, lexicon):
            opened = opened if subjects else start
            subjects.append(segment)
            continue
        else:
            start = opened if subjects else start + skipped * (segment[0].kind != g.WE)
        claims = _asserted(found, lexicon)
        if found and following == "or" and not found.negated:
            return
        if found and claims:
            for other in subjects:
                if subject := noun_phrase(other, lexicon):
                    claims += _asserted(replace(found, subject=subject), lexicon)
        subjects = []
        previous = Stated(claims, start, end, found) if found else None
        if previous:
            yield previous
        sound = bool(claims) or (sound and len(segment) == 1)


def statements(words: Words, spelled: str, lexicon: Lexicon) -> list[Stated]:
    texts = {word.text for word in words}
    if not UNASSERTING_WORDS.isdisjoint(texts) and UNASSERTED.search(spelled):
        return []
    found = []
    if not cause_cues.CUE_WORDS.isdisjoint(texts) and (claims := causes(words, spelled, lexicon)):
        found = [Stated(claims, 0, len(words))]
        if "and" in texts or "but" in texts:
            found += [stated for stated in _clauses(words, lexicon) if _is_personal(stated, claims)]
    elif claims := recognized(words, lexicon) or _instruction(words, spelled, lexicon):
        found = [Stated(claims, 0, len(words))]
    elif words[0].kind == g.MY and (aside := _NAME_ASIDE.match(spelled)) and part(words, aside, "name")[0].capital:
        found = _with_name(part(words, aside, "holder"), part(words, aside, "name"), after(words, aside), lexicon)
    else:
        found = list(_clauses(words, lexicon))
    if any(stated.claims for stated in found) and HEDGE.search(spelled):
        for stated in found:
            stated.claims = [replace(claim, hedged=True) for claim in stated.claims]
    return found


def _with_name(holder: Words, name: Words, rest: Words, lexicon: Lexicon) -> list[Stated]:
    """Reads "my sister, Maria, lives in Lisbon"."""
    stated = [claim for each in _clauses([*holder, *rest], lexicon) for claim in each.claims]
    named = [claim for each in _clauses([*holder, *split("is called"), *name], lexicon) for claim in each.claims]
    return [Stated(stated + named, 0, len(holder) + len(name) + 2 + len(rest))] if stated else []


def _is_personal(stated: Stated, causal: list[Claim]) -> bool:
    """A fact about the speaker that stands beside a cause in one sentence."""
    return all(claim.subject == SELF for claim in stated.claims) and all(claim.subject != SELF for claim in causal)
