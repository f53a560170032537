"""One article's questions, made ready for comparing a text with them. Scores are whole thousandths."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from math import isqrt
from operator import mul
from typing import NamedTuple

from dripstone.handlers.lazy import cached_property
from dripstone.handlers.likeness.features import (
    QUESTION_WORD,
    TOPIC,
    UNIT,
    Vector,
    Word,
    length_of,
    neighbours,
    vector_of,
)

# A score is a blend of three measures, in these percentages.
NEAREST, CENTRE, COVERED = 30, 45, 25
# A word is essential to an article when this percentage of its questions hold it.
ESSENTIAL_SHARE = 85
SHORT = 4  # topic words; in a longer text, some new word stands in an essential one's place by chance


class Fit(NamedTuple):
    score: int
    nearest: int  # the cosine to the nearest question
    nearest_place: int
    miss: int  # the cosine to the nearest of `not_for`
    miss_place: int


class Profile:
    """It is made when a text first comes near the article, while somebody waits, so it works out little ahead."""

    def __init__(self, questions: Sequence[Sequence[Word]], not_for: Sequence[Sequence[Word]]) -> None:
        self._words = questions
        self._questions = [(vector, length_of(vector)) for vector in map(vector_of, questions)]
        self._misses = [(vector, length_of(vector)) for vector in map(vector_of, not_for)]
        self._centre: Vector = {}
        held = self._centre.get
        for vector, length in self._questions:
            scale = UNIT * UNIT // length
            for feature, weight in vector.items():
                self._centre[feature] = held(feature, 0) + weight * scale
        self._centre_length = length_of(self._centre)

    def fit(self, vector: Vector) -> Fit:
        """`vector` is normalised."""
        known = {feature: vector[feature] for feature in vector.keys() & self._centre.keys()}
        nearest, miss = _nearest(known, self._questions), _nearest(vector, self._misses)
        centre = _nearest(known, [(self._centre, self._centre_length)])[0]
        covered = 1000 * sum(map(mul, known.values(), known.values())) // (UNIT * UNIT)
        return Fit((NEAREST * nearest[0] + CENTRE * centre + COVERED * covered) // 100, *nearest, *miss)

    def weight(self, feature: int) -> int:
        """How much of the article's questions the feature makes up."""
        return self._centre.get(feature, 0)

    def known(self, words: Sequence[Word]) -> int:
        """How many of the text's topic words its questions have."""
        return len({word.feature for word in words if word.feature > 0 and self._knows(word)})

    def shares_too_little(self, words: Sequence[Word], nearest_place: int) -> bool:
        """Whether one topic word is all that it shares, and both sides have another: "book a taxi", "book a room"."""
        topics = _topics(words)
        return self.known(words) <= 1 < len(topics) and not _topics(self._words[nearest_place]) <= topics

    def denies(self, words: Sequence[Word]) -> bool:
        """Whether the text has a negation and no question has, or the other way round."""
        negated = any(word.term == "not" for word in words)
        return all(negated != any(word.term == "not" for word in question) for question in self._words)

    def asks_otherwise(self, words: Sequence[Word], nearest_place: int) -> bool:
        """Whether a small change gives the text another meaning, however many words it shares."""
        for word, particle in pairwise(words):
            usual = particle.opposite and self.weight(neighbours(word.feature, particle.opposite))
            if usual and not self.weight(neighbours(word.feature, particle.feature)):
                return True  # "turn on" for "turn off"
        topics, nearest = _topics(words), _topics(self._words[nearest_place])
        if topics == nearest and self.denies(words):
            return True
        if len(topics) > SHORT:
            return False
        given = [word.feature for word in words]
        lacking = [(feature, kind) for feature, kind in self._essential if feature not in given]
        if len(nearest - topics) == len(topics) - self.known(words) == 1:
            lacking += [(feature, "topic") for feature in nearest - topics]
        for place, word in enumerate(words):
            for gone in (feature for feature, kind in lacking if kind == _kind(word) and not self._knows(word)):
                restored = [*given[max(0, place - 1) : place], gone, *given[place + 1 : place + 2]]
                if any(self.weight(neighbours(*pair)) for pair in pairwise(restored)):
                    return True  # "ship to Peru" for "ship to Chile"
        return False

    @cached_property
    def _essential(self) -> list[tuple[int, str]]:
        held = Counter(each for words in self._words for each in {(word.feature, _kind(word)) for word in words})
        return [each for each, n in held.items() if each[1] and 100 * n >= ESSENTIAL_SHARE * len(self._words)]

    def _knows(self, word: Word) -> bool:
        return any(self.weight(feature) for feature, _ in word.own)


def _topics(words: Sequence[Word]) -> set[int]:
    return {word.feature for word in words if word.feature > 0}


def _kind(word: Word) -> str:
    """Words of one kind can stand in each other's place, and so change what is asked."""
    if word.weight == TOPIC or word.term.isdecimal() or len(word.term) == 1:
        return "topic"
    return "question word" if word.weight == QUESTION_WORD and word.term != "not" else ""


def _nearest(vector: Vector, others: Sequence[tuple[Vector, int]]) -> tuple[int, int]:
    """The best cosine with one of the others, each given with its length, and that one's place."""
    features, weights = [*vector], [*vector.values()]
    zeros = [0] * len(features)
    cosines = [1000 * sum(map(mul, weights, map(other.get, features, zeros))) // (UNIT * n) for other, n in others]
    return (best := max(cosines), cosines.index(best)) if cosines else (0, 0)


@lru_cache(maxsize=1 << 12)
def rarity(holders: int, articles: int) -> int:
    """In hundredths: 100 for a word of one article, and less the more articles hold it."""
    # A store of one or two articles says little about what is rare. Rounding keeps one more from moving every score.
    most = 1 << (articles + 4).bit_length()
    return isqrt(10_000 * log2(most, holders) // log2(most, 1))


def log2(numerator: int, denominator: int) -> int:
    """The logarithm of a ratio of at least 1, in whole sixteenths."""
    return (numerator**16 // denominator**16).bit_length() - 1
