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
    # A weak cue also says where things come from or who makes them, so it counts only for such an effect.
    effect_is: Literal["anything", "abstract", "phenomenon", "mishap"] = "anything"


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
    Cue(
        rf"(?:generated|produced|created|driven|fuell?ed|radiated|made|left|started) {_BY}", True, effect_is="abstract"
    ),
    Cue(rf"(?:result(?:s|ed|ing)?|stem(?:s|med|ming)?|aris(?:es?|ing|en)|arose|ensu(?:es?|ed|ing)) {_FROM}", True),
    Cue(rf"{_BE}{_RANK}(?:result|consequence|effect|symptom|by-?product|outcome)s? of ", True),
    Cue(r"(?:attributed|attributable|traced(?: back)?) to |blamed on ", True, effect_is="abstract"),
    Cue(r"(?:happens?|happened|occurs?|occurred) (?:because of|due to) ", True),
    Cue(r"caused (?:due to|because of|from|through) ", True),
    Cue(r"(?:because of|due to|owing to|as a (?:result|consequence) of|on account of) ", True, "either"),
    Cue(r"(?:happens?|happened|occurs?|occurred) (?:because|when) (?!of )", True, "noun", "clause"),
    Cue(r"(?:because|cuz|coz) ", True, "clause", "clause"),
    Cue(r"(?:, so|and so|therefore|(?:which|that) is why|as a result ,) (?!that )", False, "clause", "clause"),
    Cue(rf"{_BE}{_RANK}(?:causes? (?:of|for)|reasons? for|triggers? (?:of|for)) ", False),
    Cue(rf"{_BE}{_RANK}sources? of |(?:responsible|to blame) for ", False, effect_is="phenomenon"),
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
    Cue(
        rf"(?:com(?:es?|ing)|came|(?:radiat|emanat|originat)(?:es?|ed|ing)|generated|emitted) {_FROM}",
        True,
        effect_is="phenomenon",
    ),
    Cue(r"(?:generat|produc|radiat)(?:es?|ed|ing) ", False, needs_verb=True, effect_is="abstract"),
    Cue(r"creat(?:es?|ed|ing) ", False, needs_verb=True, effect_is="phenomenon"),
    Cue(r"(?:makes?|made|making) (?=(?:\S+ ){0,4}(?:noise|sound)s? )", False, needs_verb=True, effect_is="phenomenon"),
    Cue(r"(?:makes?|made|making) ", False, right="bare"),
    Cue(r"from ", True, effect_is="phenomenon"),
    Cue(r"after |following ", True, effect_is="mishap"),
)
ANY_CUE = re.compile(r"(?<!\S)(?:" + "|".join(f"(?P<c{n}>{cue.pattern})" for n, cue in enumerate(CUES)) + ")")

# A sentence with none of these holds no cue, which is cheaper to learn than by the patterns.
CUE_WORDS = listed(
    """cause causes caused causing trigger triggers triggered triggering induce induces induced inducing provoke
    provokes provoked provoking generate generates generated generating sparked prompted precipitated instigated
    occasioned produce produces produced producing create creates created creating radiate radiates radiated radiating
    emit emits emitted emitting inflicted instigates precipitates sparks beget begets bring brings brought by result
    results resulted resulting consequence consequences effect effects symptom symptoms byproduct by-product outcome
    attributed attributable traced blamed blame because cuz coz due owing account so therefore why reason reasons
    source sources responsible lead leads led leading rise contribute contributes contributed make makes made making
    from after following off happens happen happened occurs occur occurred"""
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

# What befalls people and things. "After" gives its cause, where after other nouns it gives a time.
MISHAPS = listed(
    """pain ache aching headache backache toothache migraine injury wound burn sunburn bruise bruising blister scar
    scarring rash swelling inflammation infection fever disease illness sickness nausea vomiting diarrhea diarrhoea
    constipation fatigue exhaustion tiredness dizziness drowsiness soreness stiffness numbness weakness irritation
    itching discomfort cramp spasm seizure convulsion tremor cough coughing sneezing congestion allergy dehydration
    bleeding hangover insomnia acne wrinkle ulcer cancer stroke paralysis blindness deafness suffocation poisoning
    complication trauma stress tension strain anxiety depression fear panic terror shock grief sorrow sadness misery
    distress suffering agony frustration anger rage outrage guilt shame embarrassment disappointment confusion death
    fatality casualty damage harm destruction devastation deterioration degradation deformation shrinkage collapse
    extinction famine starvation erosion corrosion rust wear pollution contamination flood flooding fire breakout
    outbreak epidemic fracture sprain lesion toxicity impairment disability sweating blaze explosion landslide
    avalanche tsunami aftershock disruption chaos riot unrest outage blackout downtime"""
)
# What is felt or given off. "From" gives its cause, where after other nouns it gives a place.
PHENOMENA = MISHAPS | listed(
    """radiation emission smoke fume steam smell odor odour stench aroma scent noise sound hum buzz roar echo glare
    glow light beam heat warmth vibration wave ripple shockwave interference signal friction pressure turbulence drag
    pleasure satisfaction dissatisfaction joy delight happiness relief comfort enjoyment fulfillment fulfilment hope
    despair worry concern inspiration anguish boredom loneliness resentment jealousy excitement amusement laughter
    pride confidence loss profit revenue income benefit growth progress risk danger hazard fallout crash failure delay
    slowdown latency lag timeout leak"""
)
# These too are brought about, and not manufactured.
ABSTRACTIONS = PHENOMENA | listed(
    """error warning alert alarm problem trouble load traffic effect result change increase decrease rise fall drop
    energy power electricity current voltage field force motion flow pulse spark flame storm wind tide earthquake
    crisis conflict controversy debate demand interest response symptom disorder syndrome shortage gap hole crack"""
)
# These make nothing on purpose.
AGENTLESS = PHENOMENA | listed(
    """storm wind rain tide earthquake quake eruption lightning hurricane tornado impact collision combustion burning
    reaction action motion movement rotation force gravity decay accident attack bombing war exercise drug discharge"""
)
MADE_THINGS = listed(
    """version edition publication collection composition construction foundation illustration animation application
    installation documentation presentation exhibition production translation television station section selection
    solution fiction invention creation description definition specification organization institution association
    position portion ammunition decoration facility community university appliance substance performance sequence
    sentence operation"""
)
EMISSIONS = listed("sound noise light signal smoke heat steam beam wave")
HINDERING_VERBS = listed("stop keep distinguish separate isolate")
TAKING_VERBS = listed("get take receive remove hear blow draw capture extract block reflect absorb record")
ABSTRACT_ENDINGS = ("tion", "sion", "ness", "ity", "ance", "ence", "ism")
