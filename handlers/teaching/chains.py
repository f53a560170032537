"""Turning what an operator writes into chains and the terms that they lack."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import Chain, Term
from dripstone.events.schema.messages import MAX_TEXT, check_text
from dripstone.handlers.reading import read, sentence, term_key
from dripstone.handlers.rules.connectives import intent_of
from dripstone.handlers.rules.lexicon import Lexicon

LONGEST_SENTENCE = 2_000
# In chat this is an order, and makes no claim. From an operator it is a lesson.
_ADVICE = re.compile(r"(?P<means>(?:use|run|press|click) [^,]+?) to (?P<task>[^,]+?)\.?", re.I)
_EXAMPLE = 'such as "Disk alerts are caused by log growth"'
_AS_ARTICLE = "To teach it word for word, as an article, give the `questions` that it answers"


def chains_in(text: str, lexicon: Lexicon) -> list[Chain]:
    """Each chain answers with the whole text, so that an exception or a link that makes no claim is still given."""
    check_text("`text`", text, MAX_TEXT)
    if len(text) > LONGEST_SENTENCE:
        raise InputError(f"a chain's sentence has at most {LONGEST_SENTENCE:,} characters. {_AS_ARTICLE}")
    advice = _ADVICE.fullmatch(text.strip())
    claims = read(advice.expand(r"To \g<task>, \g<means>") if advice else text, lexicon).claims
    if not claims:
        raise InputError(f"no claim could be read in that. {_AS_ARTICLE}; or write a plain statement, {_EXAMPLE}")
    chains = []
    for claim in claims:
        if claim.owner:
            raise InputError(f'a chain is shared by everyone, so it cannot be about "I", "my" or "our". {_AS_ARTICLE}')
        if claim.hedged:
            raise InputError(f"a chain cannot be hedged. {_AS_ARTICLE}")
        if not claim.object:
            raise InputError(f"a chain joins two terms, and this has only {claim.subject!r}. {_AS_ARTICLE}")
        intent = intent_of(claim.connective)
        parts = claim.connective, claim.object, claim.negated, claim.state, claim.object_state
        chains.append(Chain(claim.subject, intent, *parts, _as_sentence(text)))
    return chains


def normalised(chain: Chain, lexicon: Lexicon) -> Chain:
    """A chain given part by part, in the form that the reader would have given it."""
    for part in ("subject", "connective", "object"):
        check_text(f"a chain's {part}", getattr(chain, part))
    for part in ("state", "object_state", "sentence"):
        check_text(f"a chain's {part}", getattr(chain, part) or "", LONGEST_SENTENCE, may_be_empty=True)
    connective = "_".join(chain.connective.lower().split())
    chain = replace(
        chain,
        subject=term_name(chain.subject, lexicon),
        intent=intent_of(connective),
        connective=connective,
        object=term_name(chain.object, lexicon),
        negated=bool(chain.negated),
        state=chain.state.strip().lower() or None if chain.state else None,
        object_state=chain.object_state or None,
    )
    return replace(chain, sentence=_as_sentence(chain.sentence) if chain.sentence.strip() else sentence(chain))


def term_name(phrase: str, lexicon: Lexicon) -> str:
    plain = " ".join(phrase.lower().split())
    return lexicon.name(plain if plain in lexicon.canonical else term_key(phrase) or plain)


def missing_terms(chains: Iterable[Chain], lexicon: Lexicon) -> list[Term]:
    names = dict.fromkeys(name for chain in chains for name in (chain.subject, chain.object))
    return [Term(name, parent=head_term(name, lexicon)) for name in names if name not in lexicon.canonical]


def head_term(name: str, lexicon: Lexicon) -> str | None:
    """A "billing database" is a kind of database."""
    words = name.split()
    heads = (" ".join(words[start:]) for start in range(1, len(words)))
    return next(
        (lexicon.name(head) for head in heads if head in lexicon.canonical and not lexicon.is_protected(head)), None
    )


def _as_sentence(words: str) -> str:
    words = " ".join(words.split())
    ends_in_link = "://" in words.rpartition(" ")[2]
    return words if ends_in_link or words.endswith((".", "!", "?", "`")) else words + "."
