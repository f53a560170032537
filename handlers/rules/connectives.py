"""The connectives that rules know by name, and which of them exclude each other.

The fold reads these tables, so a change to them after a release is a change of its rules.
"""

from dripstone.events.schema.readings import Intent


def _pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset((one, other) for one, _, other in (pair.partition("/") for pair in text.split()))


CAUSED_BY = "caused_by"
FIXED_BY = "fixed_by"
DONE_BY = "done_by"
HAPPENS_BY = "happens_by"  # how something does what it does
DIFFERS_FROM = "differs_from"
IS = "is"
MEANS = "means"
EQUALS = "equals"
NAME = "name"
AGE = "age"
LIVES_IN = "lives_in"

# The connective of a question that was only partly read. No claim has it, so none answers that question.
UNREAD = "(unread)"

# A subject has one object at a time for these.
SINGLE_VALUED = frozenset({NAME, AGE, LIVES_IN, EQUALS})

# The same subject and object cannot have both.
OPPOSITES = _pairs(
    """love/hate like/hate like/dislike love/dislike allow/forbid allow/block accept/reject include/exclude
    increase/decrease increase/reduce raise/lower improve/worsen have/lack"""
)

# The same subject cannot be both.
OPPOSITE_QUALITIES = _pairs(
    """full/empty fast/slow up/down on/off online/offline open/closed enabled/disabled locked/unlocked valid/invalid
    available/unavailable reachable/unreachable stable/unstable safe/unsafe secure/insecure compatible/incompatible
    supported/unsupported encrypted/unencrypted active/inactive public/private optional/mandatory optional/required
    legal/illegal possible/impossible correct/incorrect true/false alive/dead awake/asleep present/absent hot/cold
    wet/dry clean/dirty cheap/expensive married/single paid/unpaid inside/outside"""
)

# A claim that adds where, when or what for also makes the claim without that, unless its connective is one of these.
CIRCUMSTANCES = ("in", "on", "at", "for", "with", "during")
WHOLE_OBJECT = SINGLE_VALUED | {IS, MEANS, CAUSED_BY, FIXED_BY, DONE_BY, DIFFERS_FROM, "was", "like", "love", "hate"}

# What one of these does, somebody does: "a man is waiting" denies "nobody is waiting".
SOMEBODY = "person"
PERSONS = frozenset({"man", "woman", "child", "boy", "girl"})

# A claim with the first connective also answers a question with the second.
IMPLIES = frozenset({("love", "like"), ("hate", "dislike")})

_INTENTS = {
    CAUSED_BY: Intent.CAUSE,
    FIXED_BY: Intent.PROCEDURE,
    DONE_BY: Intent.PROCEDURE,
    HAPPENS_BY: Intent.PROCEDURE,
    DIFFERS_FROM: Intent.COMPARISON,
    MEANS: Intent.DEFINITION,
}


def intent_of(connective: str) -> Intent:
    """The kind of question that a chain with this connective is there to answer."""
    return _INTENTS.get(connective, Intent.COMPARISON if connective.endswith("_than") else Intent.VERIFICATION)
