"""The connectives that rules know by name, and which of them exclude each other.

The fold reads these tables, so a change to them after a release is a change of its rules.
"""

CAUSED_BY = "caused_by"
FIXED_BY = "fixed_by"
DONE_BY = "done_by"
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
OPPOSITES = frozenset({("love", "hate"), ("like", "hate"), ("like", "dislike"), ("love", "dislike")})

# The same subject cannot be both.
OPPOSITE_QUALITIES = frozenset({("full", "empty"), ("fast", "slow")})

# A claim with the first connective also answers a question with the second.
IMPLIES = frozenset({("love", "like"), ("hate", "dislike")})
