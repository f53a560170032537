"""What a question asks: about whom, for what sort of answer, and which words an answer has to account for."""

from typing import Literal

from msgspec import Struct

from dripstone.handlers.answering.tokens import MEANING, Path

# "kind" is the thing asked for ("which *car*", "what is my *car*"); "object" is that of the question's verb.
# "sort" narrows the kind: "which *football* team".
Role = Literal["verb", "kind", "sort", "object", "other"]
HAVE, NAMED, LIMIT = MEANING + "have", MEANING + "name", MEANING + "limit"


class Need(Struct, frozen=True):
    """One word or phrase of a question. A token with any of its marks meets it."""

    stem: str
    marks: frozenset[str]
    role: Role = "other"
    senses: tuple[str, ...] = ()
    leads: frozenset[str] = frozenset()  # marks that only make a sentence related
    light: bool = False  # says too little to make a sentence related


class Asked(Struct):
    needs: list[Need]
    stems: set[str]  # of all its words
    wanted: str | None = None  # "thing", a value of `words.WANTED_BY` or the like; None for yes or no
    person: Path | None = None  # whom it is about
    others: frozenset[Path] = frozenset()  # whom else it mentions
    own: bool = False  # the person is the asker or theirs, and not known by name
    shared: bool = False  # "we" or "our"
    negated: bool = False
    tense: str = "present"  # or "past", "former", "future" or "wish"
    copular: bool = False  # "What is my ...?"
    several: bool = False  # there may well be more than one answer
    advice: bool = False  # asks what to do, which no fact answers
    foreign: bool = False  # is not in English
    open_ended: bool = False  # a fragment, or about an "it" or a "you": its words alone cannot find its answer
    other_way: list[Need] = []  # needs that would do: "Can I eat shrimp?" is met by an allergy to shellfish

    def need(self, role: Role) -> Need | None:
        return next((need for need in self.needs if need.role == role), None)
