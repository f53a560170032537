from datetime import datetime

from dripstone.events.schema.knowledge import Pack, Term
from dripstone.events.schema.types import TermsAdded
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.projections.shared.vocabulary import Vocabulary, grown_pack

LOCAL = Pack("local", (Term("bread", synonyms=("loaf",)),))
ADDITIONS = [
    TermsAdded(seq, datetime.min, "local", "proposal", terms)
    for seq, terms in enumerate(
        [
            (Term("cob", parent="loaf", synonyms=("boule",)),),
            (Term("roll", parent="boule"), Term("bap")),
            (Term("bun"),),
        ]
    )
]


def described(lexicon):
    words = "bread", "loaf", "cob", "boule", "roll", "bap", "bun", "cake"
    each = [(lexicon.name(w), lexicon.spellings(w), lexicon.ancestors(w), [*lexicon.descendants(w)]) for w in words]
    return each, dict(lexicon.terms), dict(lexicon.canonical), {w: pack.name for w, pack in lexicon.pack_of.items()}


def test_an_earlier_lexicon_says_what_a_whole_one_would_have():
    vocabulary = Vocabulary(lambda: [LOCAL], {})
    for event in ADDITIONS:
        vocabulary.add(event)
    for count in range(len(ADDITIONS) + 1):
        assert described(vocabulary.lexicon(count)) == described(Lexicon([grown_pack(LOCAL, ADDITIONS[:count])]))
