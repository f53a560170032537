"""One article's questions, made ready for comparing a text with them. Scores are whole thousandths."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from dripstone.handlers.likeness.features import (
    QUESTION_WORD,
    TOPIC,
    UNIT,
    Vector,
    Word,
    neighbours,
    normalised,
    vector_of,
    words_of,
)

# A score is a blend of three measures, in these parts.
NEAREST, CENTRE, COVERED = 30, 45, 25
# A word is essential to an article when this percentage of its questions hold it.
ESSENTIAL_SHARE = 85
SHORT = 4  # topic words; in a longer text, some new word stands in an essential one's place by chance

_WEIGHT_BITS = UNIT.bit_length()


class Fit(NamedTuple):
    score: int
    nearest: int  # the cosine to the nearest question
    nearest_place: int
    miss: int  # the cosine to the nearest of `not_for`
    miss_place: int


class Profile:
    def __init__(self, questions: Sequence[str], not_for: Sequence[str]) -> None:
        self._questions, self._all = len(questions), len(questions) + len(not_for)
        # For each feature: its weight in the centre, and then the place and weight of each text that has it.
        self._holders: dict[int, array[int]] = {}
        self._topics: list[tuple[int, ...]] = []  # of each question
        centre, held = Counter[int](), Counter[tuple[int, str]]()
        for place, text in enumerate([*questions, *not_for]):
            words = words_of(text)
            vector = normalised(vector_of(words))
            for feature, weight in vector.items():
                if feature not in self._holders:
                    self._holders[feature] = array("I", [0])
                self._holders[feature].append(place << _WEIGHT_BITS | weight)
            if place < len(questions):
                centre.update(vector)
                self._topics.append(tuple(word.feature for word in words if word.feature > 0))
                held.update({(word.feature, kind) for word in words if (kind := _kind(word))})
        for feature, weight in normalised(centre).items():
            self._holders[feature][0] = max(weight, 1)
        self._essential = {each for each, n in held.items() if 100 * n >= ESSENTIAL_SHARE * len(questions)}

    def fit(self, vector: Vector) -> Fit:
        """`vector` is normalised."""
        dots, centre, covered = [0] * self._all, 0, 0
        for feature in vector.keys() & self._holders.keys():
            weight, holders = vector[feature], iter(self._holders[feature])
            if central := next(holders):
                centre += weight * central
                covered += weight * weight
            for packed in holders:
                dots[packed >> _WEIGHT_BITS] += weight * (packed & (1 << _WEIGHT_BITS) - 1)
        nearest, miss = max(dots[: self._questions], default=0), max(dots[self._questions :], default=0)
        blend = (NEAREST * nearest + CENTRE * centre + COVERED * covered) // (NEAREST + CENTRE + COVERED)
        return Fit(
            _thousandths(blend),
            _thousandths(nearest),
            dots.index(nearest),
            _thousandths(miss),
            dots.index(miss, self._questions) - self._questions if miss else 0,
        )

    def weight(self, feature: int) -> int:
        """How much of the article's questions the feature makes up."""
        return self._holders[feature][0] if feature in self._holders else 0

    def shares_too_little(self, words: Sequence[Word], nearest_place: int) -> bool:
        """Whether one topic word is all that it shares, and both sides have another: "book a taxi", "book a room"."""
        topics = {word.feature: self._knows(word) for word in words if word.feature > 0}
        lacks = any(feature not in topics for feature in self._topics[nearest_place])
        return lacks and sum(topics.values()) <= 1 < len(topics)

    def _knows(self, word: Word) -> bool:
        return any(self.weight(feature) for feature, _ in word.own)

    def swaps_a_word(self, words: Sequence[Word]) -> bool:
        """Whether the text asks the same of something else: "Do you ship to Peru?" for "Do you ship to Chile?"."""
        for word, particle in pairwise(words):
            usual = particle.opposite and self.weight(neighbours(word.feature, particle.opposite))
            if usual and not self.weight(neighbours(word.feature, particle.feature)):
                return True
        given = [word.feature for word in words]
        if len({feature for feature in given if feature > 0}) > SHORT:
            return False
        lacking = [(feature, kind) for feature, kind in self._essential if feature not in given]
        for place, word in enumerate(words):
            if lacking and not self._knows(word):
                for gone in (feature for feature, kind in lacking if kind == _kind(word)):
                    restored = [*given[max(0, place - 1) : place], gone, *given[place + 1 : place + 2]]
                    if any(self.weight(neighbours(*pair)) for pair in pairwise(restored)):
                        return True
        return False


def _kind(word: Word) -> str:
    """Words of one kind can stand in each other's place, and so change what is asked."""
    if word.weight == TOPIC or word.term.isdecimal() or len(word.term) == 1:
        return "topic"
    return "question word" if word.weight == QUESTION_WORD and word.term != "not" else ""


def _thousandths(dot: int) -> int:
    return dot * 1000 // (UNIT * UNIT)


def rarity(holders: int, articles: int) -> int:
    """In hundredths: 100 for a word of one article, and less the more articles hold it."""
    most = articles + 5  # a store of one or two articles says little about what is rare
    return isqrt(10_000 * log2(most, holders) // log2(most, 1))


def log2(numerator: int, denominator: int) -> int:
    """The logarithm of a ratio of at least 1, in whole sixteenths."""
    return (numerator**16 // denominator**16).bit_length() - 1
