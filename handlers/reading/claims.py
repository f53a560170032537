"""What a clause claims, in one form for its usual wordings."""

import re

from msgspec.structs import replace

from dripstone.events.schema.readings import SELF, Claim, Owner
from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading import meanings as m
from dripstone.handlers.reading.clauses import Clause
from dripstone.handlers.reading.phrases import (
    ASKED,
    LONGEST_PHRASE,
    Event,
    Phrase,
    as_event,
    before_preposition,
    in_state,
    noun_phrase,
)
from dripstone.handlers.reading.terms import term, verbatim
from dripstone.handlers.reading.times import is_time, without_time
from dripstone.handlers.reading.words import Word, Words, spell
from dripstone.handlers.rules import connectives as c
from dripstone.handlers.rules.lexicon import Lexicon

_AGE = re.compile(rf"(?P<years>\d{{1,3}}|\?|{'|'.join(g.NUMBER_WORDS)}) (?:years? old )?$")
_WEIGHT = re.compile(r"[\d.]+ ?(?:kg|kilos|lbs?|pounds|stone) ")
_MEANS = ("with", "using", "via", "through", "by")
_WELL = ("fine", "well", "great", "ok", "okay", "good", "perfect")
_IN_VALUE = g.CONTENT + g.DETERMINER + g.PREPOSITION + g.POSSESSIVE + g.COMMA + g.AND
_IN = Word("in", g.PREPOSITION)


def _claim(clause: Clause, connective: str, object: str, owner: Owner | None = None) -> Claim:
    subject = clause.subject
    return Claim(subject.term, connective, object, clause.negated, owner=subject.owner or owner, hedged=clause.hedged)


def linking(subject: Event, connective: str, object: Event, negated: bool = False, hedged: bool = False) -> Claim:
    owner = subject.owner or object.owner
    return Claim(subject.term, connective, object.term, negated, subject.state, object.state, owner, hedged)


def _is_person(subject: Phrase) -> bool:
    given = len(subject.words) == 1 and subject.words[0].capital and not subject.determiner and subject.term != "it"
    named = given and (subject.words[0].name or subject.term in m.GIVEN_NAMES)
    return subject.term == SELF or subject.head in m.PEOPLE or named


def _object(clause: Clause, words: Words, lexicon: Lexicon) -> Phrase | None:
    if spell(words[:1]) == "like " or (clause.subject.term == SELF and any(word.kind == g.THEIR for word in words)):
        return None
    found = noun_phrase(words, lexicon)
    if found is None and _is_personal_habit(clause):
        return _activity(words, lexicon, g.MY + g.ME)
    if (found is None or found.empty) and clause.ongoing and clause.subject.determiner and not clause.subject.owner:
        return _activity(words, lexicon)
    return None if found is None or found.empty or found.term == SELF else found


def _is_personal_habit(clause: Clause) -> bool:
    """What people say of their own lives is kept even where its object is more than a noun phrase."""
    return bool(clause.subject.owner) and clause.verb in m.EVERYDAY_VERBS and (clause.stopped or not clause.past)


def _activity(words: Words, lexicon: Lexicon, also: str = "") -> Phrase | None:
    """All that follows the verb in "the dogs are chasing each other outside", if none of it points elsewhere."""
    plain = g.CONTENT + g.DETERMINER + g.PREPOSITION + g.POSSESSIVE + g.THEIR + g.AND + also
    if not 0 < len(words) <= LONGEST_PHRASE or any(
        w.kind not in plain and w.text not in g.SELF_CONTAINED for w in words
    ):
        return None
    kept = [word for word in words if word.kind not in g.DETERMINER + g.THEIR + g.MY]
    return Phrase(term(kept, lexicon), kept) if kept else None


def _is_order(words: Words) -> bool:
    return words[0].text in ("use", "run", "press", "click", "type")


def means_of(words: Words, lexicon: Lexicon) -> Event | None:
    """How something is done: a thing ("apt") or an action ("rotating the logs")."""
    if (
        len(words) > 1
        and words[0].form in ("ing", "base")
        and (words[0].form == "ing" or not words[1].noun or _is_order(words))
    ):
        thing = noun_phrase(words[1:], lexicon)
        if thing and words[0].verb in ("use", "run"):
            return Event(thing.term, None, thing.owner)
        if thing and (words[1].kind != g.OPEN or not words[0].noun or _is_order(words)):
            return Event(thing.term, words[0].verb, thing.owner)
    thing = noun_phrase(words, lexicon)
    return Event(thing.term, None, thing.owner) if thing and not thing.empty else None


def procedure(verb: str, thing: Phrase, lexicon: Lexicon) -> tuple[Event, str]:
    """The subject and connective for doing something to a thing."""
    if verb in m.FIXING_VERBS:
        return as_event(thing, lexicon), c.FIXED_BY
    return Event(thing.term, verb, thing.owner), c.DONE_BY


def _related(clause: Clause, head: str, words: Words, lexicon: Lexicon) -> list[Claim]:
    """A verb or quality, its prepositions and its object: "depend on Redis", "allergic to nuts"."""
    if len(words) > 2 and words[0].text in ("about", "around") and words[1].kind == g.NUMBER:
        words = words[1:]
    at = 0
    while at < len(words) and words[at].kind == g.PREPOSITION:
        at += 1
    links, words = [word.text for word in words[:at]], words[at:]
    if head in ("like", "love", "hate", "prefer") and links == ["to"] and words and words[0].form == "base":
        links = []
    if words and links and links[-1] in m.PLACE_PREPOSITIONS and is_time(words):
        links[-1] = "at"
    connective = "_".join([head, *links])
    if clause.past and (head in m.STATIVE_VERBS or clause.stopped):
        connective = f"used_to_{connective}"
    if clause.modal == "can":
        connective = f"can_{connective}"
    connective = m.CONNECTIVE_OF.get(connective, connective)
    if clause.negated and spell(words) == "there " and head in ("live", "work", "study"):
        return [_claim(clause, c.LIVES_IN if head == "live" else f"{head}_{m.WHERE_PREPOSITION[head]}", "")]
    if not words or (len(words) == 1 and words[0].text in _WELL and not clause.negated):
        return [_claim(clause, connective, "")]
    if len(words) == 1 and not words[0].noun and (words[0].adverb or words[0].adjective) and not words[0].capital:
        return [_claim(clause, connective, words[0].text)]
    if connective == c.LIVES_IN:
        words = _home(words)
    found = _object(clause, words, lexicon)
    if found is None and clause.subject.term == SELF and not clause.negated and head in m.EVERYDAY_VERBS | {"use"}:
        found = _object(clause, before_preposition(words), lexicon)  # the rest may point elsewhere: "with her"
    if found is None or (found.determiner == "no" and clause.negated):
        return []
    claim = _claim(clause, connective, found.term, found.owner)
    if found.determiner == "no":
        claim = replace(claim, negated=True)
    if found.count and head in m.COUNTED_VERBS:
        claim = replace(claim, object_state=found.count)
    elif found.count and head in m.EVERYDAY_VERBS and clause.subject.owner:
        claim = replace(claim, object=f"{found.count} {found.term}")
    return _refined(claim, found, lexicon)


def _home(words: Words) -> Words:
    """The place itself: "Antwerp" in "a small flat in Antwerp", and "Berlin" in "Berlin with my sister"."""
    place = before_preposition(words)
    wider = words[len(place) + 1 :] if spell(words[len(place) : len(place) + 1]) == "in " else ()
    return before_preposition(wider) if wider and wider[0].capital and not place[-1].capital else place


def _refined(claim: Claim, found: Phrase, lexicon: Lexicon) -> list[Claim]:
    """Objects that hold a fact of their own: an allergy, a version."""
    words = found.words
    if claim.connective == "have" and found.head == "allergy" and len(words) > 1:
        allergen = words[2:] if words[1].text == "to" else words[:-1]
        return [replace(claim, connective="allergic_to", object=term(allergen, lexicon))]
    if claim.subject == SELF and claim.connective in ("use", "run") and words[0].kind != g.NUMBER:
        claim = replace(claim, connective="use")
        numbered = len(words) in (2, 3) and words[-1].kind == g.NUMBER and words[0].kind == g.OPEN
        if numbered and not claim.negated and not found.determiner:  # "a Pixel 9" is a model
            product = term([word for word in words[:-1] if word.text != "version"] or words[:1], lexicon)
            name = "version" if product == "version" else f"{product} version"
            version = replace(claim, subject=name, connective=c.EQUALS, object=words[-1].text)
            return [version] if name == "version" else [replace(claim, object=product), version]
    return [claim]


def _passive(clause: Clause, lexicon: Lexicon) -> list[Claim]:
    verb, rest = clause.verb, clause.rest
    if clause.subject.term == SELF and clause.participle in m.PASSING_QUALITIES:
        return []
    if not rest:
        return [_claim(clause, c.IS, clause.participle)]
    link = rest[0].text
    if verb in ("call", "name") and rest[0].kind in g.CONTENT:
        return _valued(clause, c.NAME, rest)
    if link in m.PLACE_PREPOSITIONS and (verb in m.PLACING_VERBS or (verb == "base" and link == "in")):
        personal = clause.subject.term in (SELF, "he", "she") or clause.subject.head in m.PEOPLE
        return _related(clause, "live" if personal else "located", [_IN, *rest[1:]], lexicon)
    by_doing = link == "by" and len(rest) > 2 and rest[1].form == "ing"
    if link in _MEANS and (verb in m.FIXING_VERBS or by_doing or (link != "by" and verb in m.TASK_VERBS)):
        means = means_of(rest[1:], lexicon)
        subject, connective = procedure(verb, clause.subject, lexicon)
        return [linking(subject, connective, means, clause.negated, clause.hedged)] if means else []
    if spell(rest) == "by nobody ":
        return [_claim(replace(clause, negated=not clause.negated), c.IS, clause.participle)]
    if link == "by" and verb != "employ":
        agent = _object(clause, rest[1:], lexicon)
        if agent is None or clause.subject.term in ("it", "he", "she"):
            return []
        active = replace(clause, subject=agent, participle="", negated=clause.negated != (agent.determiner == "no"))
        return _with_object(active, clause.subject, lexicon)
    return _related(clause, clause.participle, rest, lexicon) if rest[0].kind == g.PREPOSITION else []


def _with_object(clause: Clause, thing: Phrase, lexicon: Lexicon) -> list[Claim]:
    owner = clause.subject.owner or thing.owner
    return [replace(claim, owner=owner) for claim in _related(clause, clause.verb, thing.words, lexicon)]


def _valued(clause: Clause, connective: str, words: Words) -> list[Claim]:
    plain = all(word.kind in _IN_VALUE or (word.capital and word.kind != g.WE) for word in words)
    if not plain or not 0 < len(words) <= LONGEST_PHRASE or words[-1].kind == g.PREPOSITION:
        return []
    return [_claim(clause, connective, verbatim(words))]


def _attribute(clause: Clause, lexicon: Lexicon) -> list[Claim] | None:
    """Reads "my sister's name is Ann" as a claim about the sister."""
    subject, words = clause.subject, clause.subject.words
    connective = m.CONNECTIVE_OF_ATTRIBUTE.get(subject.head)
    if connective is None:
        return None
    if len(words) == 1 and subject.owner:
        holder = SELF
    elif len(words) > 2 and words[-2].kind == g.POSSESSIVE:
        holder = term(words[:-2], lexicon)
    elif len(words) > 2 and words[1].text == "of":
        holder = term(words[2:], lexicon)
    else:
        return None
    clause = replace(clause, subject=replace(subject, term=holder))
    if connective in (c.NAME, c.AGE):
        return _valued(clause, connective, clause.rest)
    return _related(clause, connective, clause.rest, lexicon)


def _quality(clause: Clause, lexicon: Lexicon) -> list[Claim] | None:
    """After "be": an adjective, alone or with what it governs."""
    rest = clause.rest
    if len(rest) > 2 and spell(rest[:2]) == "far from " and not clause.negated and rest[2].kind != g.OPEN:
        return _related(replace(clause, negated=True), "is_near", rest[2:], lexicon)
    if len(rest) > 2 and rest[0].text in ("much", "far", "way"):
        rest = rest[1:]
    if len(rest) > 3 and rest[0].text in ("more", "less") and rest[2].text == "than":
        return _related(clause, f"{rest[0].text}_{rest[1].text}", rest[2:], lexicon)
    first = rest[0]
    if first.kind != g.OPEN or first.capital or not (first.adjective or first.form == "past"):
        return None
    if clause.subject.term == SELF and first.text in m.PASSING_QUALITIES:
        return []
    if len(rest) == 1:
        return [_claim(clause, "was" if clause.past else c.IS, first.text)]
    if rest[1].kind == g.PREPOSITION and len(rest) > 2:
        return _related(clause, first.text, rest[1:], lexicon)
    return None


def _placed(clause: Clause, lexicon: Lexicon) -> list[Claim]:
    """After "be": a place, a time or an origin."""
    rest, personal = clause.rest, clause.subject.term == SELF
    link = rest[0].text
    if len(rest) == 1:
        return (
            [_claim(clause, "was" if clause.past else c.IS, link)] if link in m.STATE_PARTICLES and not personal else []
        )
    if clause.past or (personal and link in m.PASSING_QUALITIES and link not in m.PLACE_PREPOSITIONS):
        return []
    if link == "from":
        return _related(clause, "come", rest, lexicon)
    if personal and link in ("on", "into"):
        return _related(clause, "use" if link == "on" else "like", rest[1:], lexicon)
    if link in m.PLACE_PREPOSITIONS:
        if is_time(rest) or (link == "at" and len(rest) == 2 and rest[1].text.isdigit()):
            return _valued(clause, c.EQUALS, rest[1:])
        return _related(clause, "located", [_IN, *rest[1:]], lexicon)
    return _related(clause, c.IS, rest, lexicon) if link not in ("to", "as", "about", "for") else []


def _is_measure(clause: Clause) -> bool:
    return clause.rest[0].kind == g.NUMBER and bool(clause.subject.owner) and not clause.past


def _copular(clause: Clause, lexicon: Lexicon) -> list[Claim]:
    subject, rest = clause.subject, clause.rest
    if not rest:
        return []
    if not clause.past:
        age = _AGE.match(spell(rest))
        if age and (len(rest) > 1 or (rest[0] is not ASKED and _is_person(subject))):
            return [_claim(clause, c.AGE, g.NUMBER_WORDS.get(age["years"], age["years"]))]
        if (claims := _attribute(clause, lexicon)) is not None:
            return claims
    if len(rest) > 1 and rest[0].text in ("about", "around") and rest[1].kind == g.NUMBER:
        rest = rest[1:]
        clause = replace(clause, rest=rest)
    if rest[0].kind == g.PREPOSITION:
        return _placed(clause, lexicon)
    if _is_person(subject) and not clause.past and _WEIGHT.fullmatch(spell(rest)):
        return _valued(clause, "weigh", rest)
    if subject.term != SELF and not clause.past and rest[0].text not in g.ARTICLES and is_time(rest[:2]):
        return _valued(clause, c.EQUALS, [word for word in rest if word.text != "this"])
    favourite = any(word.text in ("favourite", "preferred") for word in subject.words)
    valued = favourite or (subject.head in m.ATTRIBUTES and not subject.words[-1].plural)
    judged = rest[0].adjective and not (favourite or rest[0].text in m.COLOURS or subject.head == "status")
    if (judged or not valued) and (claims := _quality(clause, lexicon)) is not None:
        return claims
    found = _object(clause, rest, lexicon)
    if found is None:
        return (
            _valued(clause, c.EQUALS, rest)
            if (valued and not clause.past and (len(rest) == 1 or subject.owner)) or _is_measure(clause)
            else []
        )
    if found.determiner == "no":
        return []
    if clause.past:
        return [_claim(clause, "was", found.term, found.owner)]
    if rest[0].kind == g.MY and not subject.owner and subject.term != SELF:  # "Messi is my favourite player"
        return _copular(replace(clause, subject=found, rest=subject.words), lexicon)
    if found.head in m.OCCUPATIONS and found.determiner in ("a", "an") and (subject.owner or subject.words[0].capital):
        job = before_preposition(found.words)
        employer = _related(clause, "work", found.words[len(job) :], lexicon) if len(job) < len(found.words) else []
        return [_claim(clause, "work_as", term(job, lexicon)), *([] if clause.negated else employer)]
    if found.head == "fan" and len(found.words) > 2 and found.words[-2].text == "of":
        return _related(clause, "like", found.words[-1:], lexicon)
    named = (found.words[0].capital or (found.words[0].name and subject.head in m.PEOPLE)) and not found.determiner
    if found.words[0].text in m.IDENTITIES and _is_person(subject) and not found.determiner:
        return [_claim(clause, c.IS, found.term)]
    if subject.term == SELF and not found.determiner and len(found.words) > 1 and not found.words[-1].capital:
        if found.words[0].kind == g.NUMBER or found.words[-1].text in ("free", "intolerant", "blind"):
            return [_claim(clause, c.IS, found.term)]
        return []  # "I am dual booting", "I am Linux user"
    if named and (subject.term == SELF or subject.head in m.PEOPLE):
        described = found.words[0].adjective and found.words[0].text not in m.GIVEN_NAMES and subject.term == SELF
        return _valued(clause, c.NAME, rest) if not described else [_claim(clause, c.IS, found.term)]
    if subject.term == SELF and not found.determiner and found.words[0].name:
        return []
    measure = found.words[0].kind == g.NUMBER or found.count is not None
    particular = subject.owner or subject.determiner == "the"
    code = found.words[0].name and any(mark.isdigit() for mark in found.term)
    if measure and not found.determiner:
        return _valued(clause, c.EQUALS, rest)
    single = subject.head not in m.SEVERAL and (favourite or found.determiner not in ("a", "an"))
    identified = valued or (particular and (named or code) and not found.words[0].adjective)
    return [_claim(clause, c.EQUALS if single and identified else c.IS, found.term, found.owner)]


def _is_becoming(verb: str, rest: Words) -> bool:
    """Tells "gets hot" from "gets audio"."""
    if verb not in m.LINKING_VERBS or len(rest) != 1:
        return False
    (word,) = rest
    if word.text == "down" or word.text in m.STATE_ADJECTIVES:
        return True
    return bool(word.adjective) and not (verb == "get" and word.noun)


def _active(clause: Clause, lexicon: Lexicon) -> list[Claim]:
    verb, rest = clause.verb, clause.rest
    if _is_becoming(verb, rest):
        return _copular(replace(clause, past=False), lexicon)
    if verb in m.FIXING_VERBS and clause.subject.term != SELF:
        trouble = _object(clause, rest, lexicon)
        means = means_of(clause.subject.words, lexicon)
        if not trouble or not means:
            return []
        means = replace(means, owner=clause.subject.owner)
        return [linking(as_event(trouble, lexicon), c.FIXED_BY, means, clause.negated, clause.hedged)]
    if verb in m.PLACING_VERBS and clause.subject.term == SELF and not clause.modal:
        thing = _object(clause, before_preposition(rest), lexicon)
        place = rest[len(before_preposition(rest)) :]
        if thing and place and place[0].text in m.PLACE_PREPOSITIONS:
            kept = replace(thing, owner=clause.subject.owner)
            return _related(replace(clause, subject=kept), "located", [_IN, *place[1:]], lexicon)
    if verb == "work" and len(rest) > 2 and rest[0].kind == g.OPEN:  # "I work nights at ..."
        rest = rest[len(before_preposition(rest)) :] or rest
    job = before_preposition(rest)
    if verb == "work" and len(job) < len(rest) and rest[0].text in ("as", "at", "for") and not clause.negated:
        return _related(clause, verb, job, lexicon) + _related(clause, verb, rest[len(job) :], lexicon)
    if verb == "go" and len(rest) == 2 and rest[0].text == "by":
        return _valued(clause, c.NAME, rest[1:])
    if verb == "stand" and clause.negated and clause.modal == "can":
        return _related(replace(clause, negated=False, modal=""), "hate", rest, lexicon)
    if clause.subject.term == SELF and _is_habitual(clause):
        return _related(clause, verb, rest, lexicon)
    if verb in m.UNASSERTING_VERBS and not (clause.ongoing and clause.subject.term != SELF) and verb != "refer":
        return []
    if clause.subject.term == SELF and verb in m.PASSING_VERBS and not (rest and rest[0].text == "from"):
        return []
    infinitive = len(rest) > 1 and rest[0].text == "to" and rest[1].form == "base" and not rest[1].capital
    if infinitive and (verb in m.INTENDING_VERBS or rest[1].verb in m.UNASSERTING_VERBS):
        return []
    return _related(clause, verb, rest, lexicon)


def _is_habitual(clause: Clause) -> bool:
    """Tells "I take insulin" and "we're going to Rome" from "I took a look" and "I'm going to try"."""
    pattern, rest = m.HABITUAL.get(clause.verb), clause.rest
    if pattern is None or (clause.past and not clause.stopped) or clause.done or clause.modal:
        return False
    intends = len(rest) > 1 and rest[0].text == "to" and not rest[1].capital and clause.ongoing
    return bool(rest) and not (intends and rest[1].kind != g.DETERMINER) and bool(re.match(pattern, spell(rest)))


def trimmed(clause: Clause) -> Clause:
    rest = without_time(clause.rest, done=clause.stopped)
    return replace(clause, rest=rest) if len(rest) < len(clause.rest) and (rest or clause.verb != "be") else clause


def claims_of(clause: Clause, lexicon: Lexicon) -> list[Claim]:
    """Nothing where any part of the clause is beyond the rules."""
    clause = trimmed(clause)
    if clause.participle:
        return _passive(clause, lexicon)
    if clause.verb == "be":
        return _copular(clause, lexicon)
    return _active(clause, lexicon)


def event_of(clause: Clause, lexicon: Lexicon) -> Event:
    """A clause as one end of a cause. Where and when it happens is left out."""
    rest = trimmed(clause).rest
    verb = [] if clause.verb == "be" or _is_becoming(clause.verb, rest) else [clause.participle or clause.verb]
    if rest and rest[0].text == "so":
        rest = rest[1:]
    if verb and rest and rest[0].kind == g.PREPOSITION and (clause.verb, rest[0].text) not in m.VERBS_WITH_PREPOSITION:
        rest = rest[:1] if rest[0].text in g.PARTICLES and rest[0].text != "over" else ()
    rest = before_preposition(rest)
    for at, word in enumerate(rest):
        if word.kind in g.CONJUNCTION + g.WH + g.COMMA + g.SYMBOL + g.AND:
            rest = rest[:at]
            break
    rest = [word for word in rest if word.kind not in g.DETERMINER + g.MY + g.THEIR]
    state = " ".join([*(["not"] if clause.negated else []), *verb, *([term(rest, lexicon)] if rest else [])])
    return in_state(clause.subject.term, state or None, clause.subject.owner, lexicon)


def happening_of(clause: Clause, lexicon: Lexicon) -> Event | None:
    """None where no more than the subject is left of the clause."""
    event = event_of(clause, lexicon)
    return event if event.state or event.term != clause.subject.term else None
