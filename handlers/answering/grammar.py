"""Just enough grammar to compare a question with a sentence: clauses, verbs and their objects, and who is meant."""

from collections.abc import Sequence
from itertools import takewhile

from dripstone.data.english import senses
from dripstone.handlers.answering import words as w
from dripstone.handlers.answering.tokens import NAME, NUMBER, TIME, VERB, Path, Token, Word

SELF: Path = ()
# Whom a sentence speaks of without naming them. No word has these spellings.
SOMEONE, LISTENER, THING = "(he)", "(you)", "(it)"

_AUXILIARIES = w.BE + w.DO + w.MODAL
_SUBJECTS = w.ME + w.HE + w.YOU + w.IT
_OBJECT_PRONOUNS = frozenset({"me", "us", "him", "her", "them", "myself", "ourselves"})
_POSSESSORS = {w.MY: SELF, w.HIS: (SOMEONE,), w.YOUR: (LISTENER,)}
_PRONOUNS = {w.ME: SELF, w.HE: (SOMEONE,), w.YOU: (LISTENER,)}
_LONGEST_SUBJECT = 6  # tokens


def is_being(token: Token) -> bool:
    """Whether it is a word for a person or a pet."""
    return bool(token.marks & {"#person", "#pet"}) and token.senses[0] not in ("occupation", "person")


def clauses_of(tokens: list[Token]) -> list[list[Token]]:
    """Splits before each new subject or joined verb, and finds the verbs on the way."""
    clauses: list[list[Token]] = [[]]
    has_verb = False
    for at, token in enumerate(tokens):
        if has_verb and _opens_clause(tokens, at):
            clauses.append([])
            has_verb = False
        if token.group == w.OWNS and _stands_for_is(tokens[at + 1 :], has_verb):
            token.group, token.word, token.marks = w.BE, Word("is", w.BE, "be"), {"be"}
        token.verb = token.group in _AUXILIARIES or _is_verb(token, clauses[-1], tokens[at + 1 : at + 3], has_verb)
        has_verb |= token.verb
        clauses[-1].append(token)
    for clause in clauses:
        link_objects(clause)
    return clauses


def _stands_for_is(rest: list[Token], has_verb: bool) -> bool:
    """Tells "Liam's allergic" from "Liam's allergy is mild"."""
    if rest and (rest[0].group in w.BE + w.DETERMINER + w.NOT + w.MY or rest[0].text == "got"):
        return True
    clause = list(takewhile(lambda token: token.group != w.JOINER, rest))
    finite = (each.group in _AUXILIARIES + w.OWNS or each.word.form in ("s", "past") for each in clause[1:-1])
    return bool(clause) and not has_verb and not any(finite) and (clause[-1].word.form != "past" or len(clause) == 1)


def link_objects(clause: Sequence[Token]) -> None:
    governor = None
    for token in clause:
        token.governor = governor
        if token.verb:
            token.marks.add(VERB)
            token.marks.discard(NAME)
        if token.verb or token.group == w.PREPOSITION:
            governor = token


def _opens_clause(tokens: list[Token], at: int) -> bool:
    token, before = tokens[at], tokens[at - 1]
    if token.text in ("i", "we", "he", "she", "they"):
        return True
    if token.group not in w.JOINER + w.WH or before.group == w.JOINER:
        return False
    rest = [each for each in tokens[at + 1 : at + 12] if each.group not in w.FILLER + w.JOINER or each.text == ","]
    if not rest or token.text == ":":
        return False
    first = rest[0]
    if first.group in _AUXILIARIES or token.text in ("but", "because", ";", "who"):
        return True
    if first.text == "it" and before.verb and token.text == ",":
        return False  # "My number changed, it's ..."
    if first.group in _SUBJECTS:
        return first.text not in _OBJECT_PRONOUNS
    if first.word.form and first.written.islower() and not first.senses:
        takes_object = len(rest) > 1 and (
            rest[1].group in w.DETERMINER + w.MY + w.PREPOSITION or not rest[1].written.islower()
        )
        if first.word.form != "ing" and (takes_object or not first.word.noun):
            return True
    for each in rest[1:_LONGEST_SUBJECT]:
        if each.group in _AUXILIARIES or (each.word.form in ("s", "past") and _finite(each, rest)):
            return True
        if each.group not in w.CONTENT + w.OWNS:
            break
    return False


def _finite(token: Token, among: list[Token]) -> bool:
    """Whether a word that could be a plural or a participle is the verb of a new clause: "and Leo turned four"."""
    at = among.index(token)
    if token.text in ("called", "named") or not token.written.islower() or at + 1 == len(among):
        return False
    before = among[at - 1]
    return token.word.stem == "have" or NAME in before.marks or is_being(before)


def _is_verb(token: Token, earlier: list[Token], later: list[Token], has_verb: bool) -> bool:
    """Most verbs can be nouns too, so the word before decides. `earlier` is the clause so far."""
    form, noun = token.word.form, token.word.noun
    if not form or token.group != w.CONTENT or token.width != 1 or (earlier and token.written[0].isupper()):
        return False
    before = next((each for each in reversed(earlier) if each.group not in w.FILLER + w.NOT), None)
    after = later[0].group if later else ""
    takes_object = bool(after) and (after in w.DETERMINER + w.MY + w.ME or NAME in later[0].marks)
    if before is None or (before.group in w.JOINER + w.WH and not has_verb):
        return NAME not in token.marks and (not noun or takes_object or (form != "s" and not _verb_follows(later)))
    if before.group in _SUBJECTS + w.DO + w.MODAL:
        return before.text not in _OBJECT_PRONOUNS and not (before.group == w.DO and token.senses)
    if before.group == w.BE or (before.verb and before.word.stem == "have"):
        return form in ("past", "ing")
    if before.text == "to":
        habit = len(earlier) > 1 and earlier[-2].text in w.BEFORE_AN_INFINITIVE
        goes_on = bool(later) and (later[0].text in ("up", "off", "out") or (after == w.CONTENT and not token.senses))
        goes_on = goes_on and NUMBER not in later[0].marks  # "to floor 5"
        return form == "base" and (not noun or takes_object or habit or goes_on)
    if before.verb or before.group == w.PREPOSITION:
        return form == "ing" and (not token.senses or after == w.CONTENT)
    if before.group != w.CONTENT or has_verb:
        return token.text in ("called", "named")
    several = token.text in w.SAME_IN_THE_PAST or before.word.plural or any(each.text == "and" for each in earlier)
    return not noun or ((form in ("s", "past") or several) and not _verb_follows(later))


def _verb_follows(later: list[Token]) -> bool:
    """Whether the next word is the clause's verb, or the one after a noun: "work is", "trash day changed"."""
    first_is = bool(later) and later[0].group in _AUXILIARIES
    after_a_noun = len(later) == 2 and later[0].group == w.CONTENT and later[0].word.noun
    return first_is or (after_a_noun and (later[1].word.stem in ("be", "have") or later[1].word.form == "past"))


def noun_run(tokens: Sequence[Token], start: int) -> int:
    """Where the run of nouns and adjectives from `start` ends."""
    end = start
    while end < len(tokens) and not tokens[end].verb and tokens[end].group in w.CONTENT + w.FILLER:
        end += 1
    return end


def run_start(tokens: Sequence[Token], at: int) -> int:
    """Where the run of nouns and adjectives that leads up to a token starts."""
    while at and not tokens[at - 1].verb and tokens[at - 1].group in w.CONTENT + w.FILLER:
        at -= 1
    return at


def object_of(token: Token, verb: Token, indirectly: bool) -> bool:
    """`indirectly` allows prepositions and "-ing" forms between the two."""
    governor = token.governor
    while indirectly and governor and governor is not verb and (not governor.verb or governor.word.form == "ing"):
        governor = governor.governor
    return governor is verb


def is_modifier(tokens: Sequence[Token], at: int) -> bool:
    """Whether a noun only describes the next one, as in "dentist appointment"."""
    if at + 1 == len(tokens) or tokens[at].verb or not tokens[at].word.noun or tokens[at].word.plural:
        return False
    after = tokens[at + 1]
    if after.group != w.CONTENT or after.verb or not after.written.islower() or after.text in _NO_HEADS:
        return False
    if is_being(tokens[at]) and ("adj" in senses(after.text) or "#diet" in after.marks or not after.width):
        return False  # "Is my sister pregnant?"
    return after.word.noun and after.word.known and not after.marks & {NUMBER, TIME} and after.word.form != "past"


_NO_HEADS = w.DAY_WORDS | {"last", "next", "right", "back", "first", "lots", "most", "due"}


def mentions(tokens: Sequence[Token], owner: Path | None = None) -> list[Path | None]:
    """For each token, the person or pet that it mentions. It also gives what is possessed its holder.

    One who is nobody's, such as "a sister", is `owner`'s if that is given.
    """
    found: list[Path | None] = []
    possessor: Path | None = None
    for at, token in enumerate(tokens):
        path = _PRONOUNS.get(token.group)
        if token.group in _POSSESSORS:
            possessor = _POSSESSORS[token.group]
        elif token.group == w.OWNS:
            possessor = found[-1] if found else None
        elif token.verb or token.group not in w.CONTENT + w.FILLER:
            possessor = None
        elif is_being(token) and not is_modifier(tokens, at) and "favorit" not in tokens[at - 1].marks:
            whose = possessor if possessor is not None else owner
            path = (*(whose if whose is not None else (THING,)), token.senses[0])
        elif NAME in token.marks and token.text not in w.TITLES:
            continues = at and NAME in tokens[at - 1].marks and found[-1]
            path = found[-1] if continues else (token.text,)
        if possessor is not None:
            token.holders = frozenset({possessor})
        found.append(path)
    return found
