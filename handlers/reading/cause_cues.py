"""The phrasings of a cause. Patterns match words that each end in a space."""

import re
from typing import Literal, NamedTuple

from dripstone.handlers.reading.grammar_words import listed

Shape = Literal["noun", "clause", "either", "effect", "bare"]


class Cue(NamedTuple):
    pattern: str
    effect_first: bool
    left: Shape = "noun"
    right: Shape = "noun"
    needs_verb: bool = False  # the cue's first word could also be a noun
    # A weak cue also says who makes a thing, or where it is from. It counts only where the effect is no made thing.
    weak: bool = False


_RANK = r"(?:one of )?(?:(?:the|a|an) )?(?:(?!of |no )\S+ ){0,3}?"
_BE = r"(?:is|are|was|were|be|been|remains?) (?:not |still |also |often |now )?"
_BY = r"(?:\S+ly |either |in part |in turn |both )?by (?!far )"
_FROM = r"(?:\S+ly )?from "

# The first that matches at a word wins.
CUES = (
    Cue(
        r"(?:caused|triggered|induced|provoked|sparked|prompted|precipitated|instigated|inflicted|occasioned|emitted"
        rf"|brought (?:on|about)|set off|given off) {_BY}",
        True,
    ),
    Cue(rf"(?:generated|produced|created|driven|fuell?ed) {_BY}", True, weak=True),
    Cue(rf"(?:result(?:s|ed|ing)?|stem(?:s|med|ming)?|aris(?:es?|ing|en)|arose|ensu(?:es?|ed|ing)) {_FROM}", True),
    Cue(rf"{_BE}{_RANK}(?:result|consequence|effect|symptom|by-?product|outcome)s? of ", True),
    Cue(r"(?:attributed|attributable|traced(?: back)?) to |blamed on ", True, weak=True),
    Cue(r"(?:happens?|happened|occurs?|occurred) (?:because of|due to) ", True),
    Cue(r"caused (?:due to|because of|from|through) ", True),
    Cue(r"(?:because of|due to|owing to|as a (?:result|consequence) of|on account of) ", True, "either"),
    Cue(r"(?:happens?|happened|occurs?|occurred) (?:because|when) (?!of )", True, "noun", "clause"),
    Cue(r"(?:because|cuz|coz) ", True, "clause", "clause"),
    Cue(r"(?:, so|and so|therefore|(?:which|that) is why|as a result ,) (?!that )", False, "clause", "clause"),
    Cue(rf"{_BE}{_RANK}(?:causes? (?:of|for)|reasons? for|triggers? (?:of|for)) ", False),
    Cue(rf"{_BE}{_RANK}sources? of |(?:responsible|to blame) for ", False, weak=True),
    Cue(
        r"(?:caus(?:es?|ed|ing)|trigger(?:s|ed|ing)?|induc(?:es?|ed|ing)|provok(?:es?|ed|ing)|result(?:s|ed|ing)? in"
        r"|(?:leads?|led|leading) to|(?:gives?|gave|given) rise to) ",
        False,
        right="effect",
        needs_verb=True,
    ),
    Cue(
        r"(?:(?:brings?|brought) (?:about|on|forth)|sets? off|spark(?:s|ed)|instigate[sd]|precipitate[sd]|beget(?:s)?"
        r"|emit(?:s|ted|ting)?"
        r"|(?:gives?|gave|giving) off|contribut(?:es?|ed) to) ",
        False,
        needs_verb=True,
    ),
    Cue(r"(?:generat|produc|creat)(?:es?|ed|ing) ", False, needs_verb=True, weak=True),
    Cue(r"(?:makes?|made|making) ", False, right="bare"),
)
ANY_CUE = re.compile(r"(?<!\S)(?:" + "|".join(f"(?P<c{n}>{cue.pattern})" for n, cue in enumerate(CUES)) + ")")

# A sentence with none of these holds no cue, which is cheaper to learn than by the patterns.
CUE_WORDS = listed(
    """cause causes caused causing trigger triggers triggered triggering induce induces induced inducing provoke
    provokes provoked provoking generate generates generated generating sparked prompted precipitated instigated
    occasioned produce produces produced producing create creates created creating
    emit emits emitted emitting inflicted instigates precipitates sparks beget begets bring brings brought by result
    results resulted resulting consequence consequences effect effects symptom symptoms byproduct by-product outcome
    attributed attributable traced blamed blame because cuz coz due owing account so therefore why reason reasons
    source sources responsible lead leads led leading rise contribute contributes contributed make makes made making
    from off happens happen happened occurs occur occurred"""
)

FRAMES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"^(?!cause (?!of )){_RANK}(?:causes?|reasons?) (?:of |for |why |that )?(?P<effect>.+? )(?:is|are|was|were) "
        rf"(?:that |because )?"
        r"(?!not )(?P<cause>.+)",
        r"^(?:because of|due to|owing to|because) (?P<cause>[^,]+ ), (?P<effect>.+)",
    )
)

# Words that may stand between a subject and its cue.
ASIDES = listed("known thought believed said seems seem appears appear to tend tends no longer then thus all both")
DOUBTS = listed("may might could thought believed said seems seem appears appear")

# Everyday words for something that comes about, and that nobody manufactures.
OUTCOMES = listed(
    """problem trouble error failure delay damage harm loss risk pain stress fear change effect result increase growth
    heat light noise sound smoke smell energy power electricity pressure"""
)
# Endings of nouns for a state or a process: "weakness", "corrosion", "instability".
OUTCOME_ENDINGS = ("ness", "ity", "osion", "ction", "usion", "ence", "ance")
