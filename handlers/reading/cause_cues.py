"""The phrasings of a cause. Patterns match words that each end in a space."""

import re
from typing import Literal, NamedTuple

from dripstone.handlers.reading.grammar_words import listed


class Cue(NamedTuple):
    pattern: str
    effect_first: bool
    left: Literal["noun", "clause", "either", "harm"] = "noun"
    right: Literal["noun", "clause", "effect", "bare"] = "noun"
    needs_verb: bool = False  # the cue's first word could also be a noun


_RANK = r"(?:one of )?(?:(?:the|a|an) )?(?:(?!of |no )\S+ ){0,3}?"
_BE = r"(?:is|are|was|were|be|been|remains?) (?:not )?"

# The first that matches at a word wins.
CUES = (
    Cue(
        r"(?:caused|triggered|induced|provoked|generated|sparked|prompted|precipitated|produced|emitted|inflicted"
        r"|brought (?:on|about)|set off|driven) (?:\S+ly |either |in part )?by ",
        True,
    ),
    Cue(r"(?:result(?:s|ed|ing)?|stem(?:s|med|ming)?|aris(?:es?|ing|en)|arose|ensu(?:es?|ed|ing)) (?:\S+ly )?from ", True),
    Cue(rf"{_BE}{_RANK}(?:result|consequence|effect|symptom|by-?product|outcome)s? of ", True),
    Cue(r"(?:attributed|attributable|traced(?: back)?) to |blamed on ", True),
    Cue(r"(?:because of|due to|owing to|as a (?:result|consequence) of|on account of) ", True, "either"),
    Cue(r"(?:happens?|happened|occurs?|occurred) (?:because|when) (?!of )", True, "noun", "clause"),
    Cue(r"(?:because|cuz|coz) ", True, "clause", "clause"),
    Cue(r"(?:, so|and so|therefore|(?:which|that) is why|as a result ,) (?!that )", False, "clause", "clause"),
    Cue(rf"{_BE}{_RANK}(?:causes? (?:of|for)|reasons? for|triggers? (?:of|for)) ", False),
    Cue(r"(?:responsible|to blame) for (?=(?:\S+ ){0,3}(?:fail|crash|outage|death|damage|error|slow|timeout))", False),
    Cue(r"(?:caus(?:es?|ed|ing)|trigger(?:s|ed|ing)?|induc(?:es?|ed|ing)|provok(?:es?|ed|ing)) ", False, "noun", "effect", True),
    Cue(r"(?:result(?:s|ed|ing)? in|(?:leads?|led|leading) to|(?:gives?|gave|given) rise to) ", False, "noun", "effect", True),
    Cue(r"(?:(?:brings?|brought) (?:about|on)|sparked|generat(?:es?|ed)|emit(?:s|ted)?|contribut(?:es?|ed) to) ", False, "noun", "noun", True),
    Cue(r"(?:makes?|made|making) ", False, "noun", "bare"),
    Cue(r"(?:(?:comes?|came|coming) )?from |after ", True, "harm"),
)
ANY_CUE = re.compile(r"(?<!\S)(?:" + "|".join(f"(?P<c{n}>{cue.pattern})" for n, cue in enumerate(CUES)) + ")")

# A sentence with none of these holds no cue, which is cheaper to learn than by the patterns.
CUE_WORDS = listed(
    """cause causes caused causing trigger triggers triggered triggering induce induces induced inducing provoke provokes
    provoked provoking generate generates generated sparked prompted precipitated produced emit emits emitted inflicted
    bring brings brought driven result results resulted resulting stem stems stemmed stemming arise arises arising arisen
    arose ensue ensues ensued ensuing consequence consequences effect effects symptom symptoms byproduct by-product
    outcome attributed attributable traced blamed blame because cuz coz due owing account so therefore why reason reasons
    responsible lead leads led leading rise contribute contributes contributed make makes made making from after off
    happens happen happened occurs occur occurred"""
)

FRAMES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"^{_RANK}(?:causes?|reasons?) (?:of |for |why |that )?(?P<effect>.+? )(?:is|are|was|were) (?:that |because )?"
        r"(?!not )(?P<cause>.+)",
        r"^(?:because of|due to|owing to|because|since) (?P<cause>[^,]+ ), (?P<effect>.+)",
    )
)

# Words that may stand between a subject and its cue.
ASIDES = listed("known thought believed said seems seem appears appear to tend tends no longer then thus all both")
DOUBTS = listed("may might could thought believed said seems seem appears appear")

# Ills and emissions: "from" and "after" give their cause, where after other nouns they give a place or a time.
HARMS = listed(
    """pain ache headache migraine injury wound burn bruise blister scar rash swelling inflammation infection fever
    disease illness sickness nausea fatigue exhaustion dizziness soreness stiffness irritation itching discomfort cramp
    allergy dehydration bleeding cancer trauma stress anxiety depression fear shock grief distress suffering death
    damage harm destruction devastation loss erosion corrosion pollution contamination flooding radiation emission
    smoke fume smell odor odour noise glare heat vibration interference pleasure satisfaction joy relief"""
)
