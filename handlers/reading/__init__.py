"""Reading English by rule. Start at reader.py; the word lists and patterns are modules of their own."""

from dripstone.handlers.reading.reader import read
from dripstone.handlers.reading.sentences import sentence_spans
from dripstone.handlers.reading.terms import term_key, terms_in
from dripstone.handlers.reading.voices import own_sentences
from dripstone.handlers.reading.wording import labelled, sentence, topic
from dripstone.handlers.reading.words import lemmas

__all__ = ["labelled", "lemmas", "own_sentences", "read", "sentence", "sentence_spans", "term_key", "terms_in", "topic"]
