"""A sentence in the one spelling that the patterns are written for, and matching a pattern against it."""

from dripstone.handlers.lazy import compiled


def any_of(choices: str) -> str:
    """A pattern for one of the choices as whole words. A comma and a space, or a line's end, separates them."""
    parts = [part.strip() for line in choices.splitlines() for part in line.split(", ")]
    return rf"\b(?:{'|'.join(filter(None, parts))})\b"


_LEAD_IN = any_of("""
    hi, hello, hey, oh, ok, okay, so, well, also, and, but, plus, actually, anyway, honestly, personally, yes, yeah
    btw, fyi, by the way, just so you know, for the record, for context, for (?:future )?reference, heads up, ps
    (?:one more|another|one) thing, thanks, thank you, sorry, you should know(?: that)?, i should mention(?: that)?
    (?:please )?(?:note|remember|keep in mind|bear in mind|be aware|do not forget)(?: that|(?=[:,]| i | my | we ))
    on second thoughts?, i changed my mind, scratch that(?=\\W+\\w), important
    (?:a |new )?rule(?=:), instruction(?=:)
""")
_OPENING = rf"^[\W_]*(?:{_LEAD_IN}[\W_]*)*"
_SPELLED_OUT = {
    "im": "i am",
    "i'm": "i am",
    "ive": "i have",
    "i've": "i have",
    "i'd": "i would",
    "i'll": "i will",
    "we're": "we are",
    "we've": "we have",
    "we'd": "we would",
    "we'll": "we will",
    "you're": "you are",
    "it's": "it is",
    "that's": "that is",
    "here's": "here is",
    "there's": "there is",
    "what's": "what is",
    "he's": "he is",
    "she's": "she is",
    "who's": "who is",
    "name's": "name is",
    "u": "you",
    "ur": "your",
    "can't": "cannot",
    "cant": "cannot",
    "won't": "will not",
    "wont": "will not",
    "pls": "please",
    "plz": "please",
    **{
        f"{verb}{ending}": f"{verb} not"
        for verb in ("do", "does", "did", "is", "are", "was", "were", "have", "has", "would", "could", "should", "must")
        for ending in ("n't", "nt")
    },
}
_CONTRACTED = any_of(", ".join(_SPELLED_OUT))


def plain(sentence: str) -> str:
    """In lower case, with contractions spelled out and without an opening such as "by the way"."""
    spaced = " ".join(sentence.lower().replace("’", "'").split())
    spelled = compiled(_CONTRACTED).sub(lambda word: _SPELLED_OUT[word[0]], spaced).replace("can not ", "cannot ")
    return compiled(_OPENING).sub("", spelled, count=1)


def has(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text) is not None


def opens(pattern: str, text: str) -> bool:
    """For a pattern that can only match at the start, which `has` would still try everywhere."""
    return compiled(pattern).match(text) is not None


def opens_a_clause(pattern: str, sentence: str, clauses: list[int]) -> bool:
    match = compiled(pattern).match
    return any(match(sentence, start) for start in clauses)
