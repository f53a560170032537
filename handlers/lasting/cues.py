"""The English patterns for what people say of themselves. They match a sentence as `plain.plain` spells it."""

from dripstone.handlers.lasting.plain import any_of

# "I", and the words that may come between it and its verb.
_DEGREE = r"(?:(?:\w+ly|also|just|still|much|always|usually|often|kind of|sort of|do|even|now|quite|rather) ){0,3}"
_I = rf"(?:i|we) {_DEGREE}"
_I_AM = rf"{_I}(?:am|are|have {_DEGREE}been) {_DEGREE}(?:not |no longer )?{_DEGREE}(?:very |so |a bit |super )?"
_NOT = rf"(?:(?:do|does|will|would|could|must|have|am) (?:not|never) |cannot |never |no longer ){_DEGREE}"
_FEW_WORDS = r"(?:(?!\w+ing |to )[\w'-]+,? ){0,4}"
_FAMILY = any_of("""
    wife, husband, partner, spouse, fianc[eé]e?, (?:girl|boy)friend, sons?, daughters?, kids?, child, children, baby
    toddler, twins, mother, mum, mom, father, dad, parents, sisters?, brothers?, grand\\w+, family, dogs?, cats?
    pets?, pupp(?:y|ies), kittens?, roommate, flatmate
""")
_RELATIVE = rf"(?:my|our) (?:[\w-]+ )?{_FAMILY}(?: \([^)]{{1,20}}\))?"
_PAST = any_of("""
    \\w{2,}(?<!e)ed, was, were, had, did, got, went, made, saw, took, came, said, told, found, thought, felt, bought
    ran, met, left, wrote, ate, heard, lost, gave, sent, forgot, won, paid, spent, began, knew, meant, withdrew
""")

# LIMIT, IDENTITY, TASTE and HABIT are tried where a clause starts, so "the things I love" tells no taste.
CLAUSE = r"^|[,;:(–—-] ?|\b(?:and|but|so|because|since|as|though|that|now|mention|know|think|guess|out|recently) "

# What somebody must keep to, whether for health, faith or money.
_DIET = any_of("""
    vegan, vegetarian, veggie, pesc[ae]tarian, halal, kosher, keto, paleo, teetotal\\w*, sober, plant.based, fodmap
    (?:gluten|dairy|nut|lactose|sugar|egg|soy|wheat|meat|alcohol).free, low.(?:sodium|salt|carb|sugar|fat)
""")
_CONDITION = any_of("""
    allerg\\w+, intoleran\\w+, anaphyla\\w+, co?eliac, diabet\\w+, asthma\\w*, epilep\\w+, arthriti\\w+, migraines
    eczema, hypertension, high (?:blood pressure|cholesterol), pregnant, blind, colou?r.?blind, deaf, dyslexi\\w+
    hard of hearing, visually impaired, low vision, disabled, disability, adhd, autis\\w+, ptsd, ocd, ibs, crohn'?s
    gout, \\w*phobi[ac]s?, vertigo, cancer, anxiety, depression, insomnia, reflux, ana?emi[ac], immunocompromised
    pacemaker, disease, disorder, syndrome, (?:heart|medical|skin|autoimmune) condition, chronic \\w+
    (?:motion |sea|car|travel.)sick\\w*, (?:bad|weak|injured) (?:back|knees?|hips?|heart|shoulder|ankles?)
    (?:knee|back|joint|heart) (?:problems|issues|injury), sensitive (?:skin|stomach), sensitivity, limited mobility
    recovering (?:alcoholic|addict), in recovery, wheelchair, epipen, insulin, blood thinners?, warfarin, statins?
    antidepressants?, medication, dialysis, breastfeeding
""")
_LIMITED = rf"(?:{_CONDITION}|{_DIET}(?! (?:friends?|guests?|colleagues?|recipes?|restaurants?)))"
_BEING = any_of("""
    (?:am|are|is|have been) (?:taking|following|eating|keeping|using), am, are, is, have, has, (?:might|may) (?:be|have)
    suffers? from, lives? with, takes?, carry, carries, uses?, gets?, follows?, keeps?, eats?, went, developed
""")
_WHO = rf"(?:{_I}|{_RELATIVE},? (?:\w+ )?(?:who )?)"
LIMIT = "|".join(
    (
        rf"{_WHO}(?:do not |no longer )?{_BEING} {_FEW_WORDS}{_LIMITED}",
        rf"{_WHO}(?:was|got|have been|has been) {_DEGREE}diagnosed\b",
        rf"{_I}(?:follow|am on|are on|adhere to|stick to) {_FEW_WORDS}diet\b",
        rf"(?:as|being) (?:an? |someone (?:with|who is|who has) )?(?:\w+ )?{_LIMITED}",
        rf"(?:\w+ly )?allergic to|(?:\w+ )?{_LIMITED} here|(?:been|am|went) (?:\w+ )?{_LIMITED}",
        rf"{_RELATIVE}.{{0,60}}\b(?:he|she|they) (?:cannot (?:eat|have|drink)|{_BEING} {_FEW_WORDS}{_LIMITED})",
        rf"who (?:is|are|has|have) {_FEW_WORDS}(?:allerg|intoleran)",
        rf"{_WHO}(?:cannot|must not|should not|am not (?:allowed|able|supposed) to|am unable to) {_DEGREE}"
        + any_of(
            r"eat(?! another), drink, do stairs, have(?! been| \w+ed| told|\W*$), consume, digest, take, walk, climb, "
            "swim, drive, lift, wear"
        ),
        rf"{_WHO}{_NOT}" + any_of("eat(?! out| another), drink, consume, drive, fly, smoke"),
        rf"{_I}(?:must|have to|need to) {_DEGREE}(?:avoid|stay (?:away|off)|limit my|watch my)\b",
        rf"{_I_AM}(?:on an? \w+ budget|(?:afraid|scared|terrified) of)|{_I}have {_FEW_WORDS}fear of\b",
        rf"{_I}(?:react (?:badly )?to|take \w+ for my|(?:quit|stopped|gave up) (?:drinking|eating|alcohol))\b",
        rf"{_WHO}(?:is|are) {_DEGREE}(?:afraid|scared|terrified) of\b",
        r"\w+ is (?:not my (?:first|native)|my second) language\b",
        rf"{_I}(?:can )?(?:eat|drink) (?:\w+ ){{1,2}}(?:again|now)\b",
        r"my (?:\w+ )?budget is\b|my (?:doctor|dietitian|physio\w*) (?:told|says|said|advised) (?:me|i)\b",
    )
)
LIMIT_ANYWHERE = "|".join(
    (
        rf"\b(?:my|(?:due to|because of) an?) (?:[\w-]+ ){{0,2}}{_CONDITION}|\ballergy here\b",
        r"^(?:i|my|we|our)\b.*\b(?:(?:is|are) (?:\w+ly )?allergic|ha(?:s|ve) an? [\w -]{0,20}(?:allergy|intolerance))",
        r"\b(?:makes?|gives?) me (?:\w+ ){0,2}" + any_of("ill, sick, hives, rash, headaches, migraines?, nauseous"),
        r"\bnot agree with me\b|\b(?:upsets?|irritates?) my\b|\b(?:could|can) kill me\b",
        # The commonest limits, in a few other languages.
        r"\b(?:soy|sou|suis|sono|bin|ben|tengo|tenho|habe) (?:\w+ ){0,3}(?:al+[eé]rgi|v[eé]g(?:an|[eé]tari))",
        r"我.{0,12}过敏",
    )
)

_DETAIL = any_of("name, nickname, pronouns, birthday, job, profession, language, time ?zone, home ?town, address, age")
IDENTITY = "|".join(
    (
        rf"my (?:\w+ )?{_DETAIL} (?:is|are)\b",
        rf"{_I}(?:live|work|teach|study|reside) (?:in|at|as|for|on an?|near|with|alone|from|nights|remotely)\b",
        rf"{_I}(?:speak|come from|grew up|was born|go by|have lived (?:in|here))\b",
        rf"{_I}(?:(?:have )?{_DEGREE}(?:moved|relocated) to)\b",
        r"as an? (?!result|rule|example|test|start)[\w -]{1,40}, i\b",
        rf"{_I_AM}(?:an? (?!bit|little|lot|idiot)|(?:\w+ly )?from |based in |living in |\d\d?\b(?!%)|called |named )",
        _I_AM
        + any_of(r"married, single, divorced, widowed, retired, self.employed, \w+.handed, muslim, jewish, hindu"),
        rf"{_I}(?:have|own|have got) (?:an?|one|two|three|four|five|\d) {_FEW_WORDS}{_FAMILY}",
        rf"{_RELATIVE}(?:'s name is| is (?:called|named|an?|\d+)| (?:\w+ )?(?:lives?|works?))\b",
    )
)

_POINTER = any_of(r"""
    it, that, this, (?:these|those)(?! \w+ \w), them, him, her, you, your, what, option, the (?:first|second|last|other)
""")
_FEELING = any_of(f"""
    prefer, dislike, hate(?! to (?:ask|say|bother)), love, adore, enjoy, detest, despise, loathe, avoid, refuse, like
    boycott, favou?r, value, insist, require, prioriti[sz]e, steer clear, stay away, stick (?:to|with), swear by
    gravitate, lean towards?, opt for, care about, believe in, oppose, object to, thrive, tend to, struggle with
    would (?:much )?(?:rather|prefer), (?:learn|work|focus) best, try to avoid, try not to, (?:want|need) only
    (?:only|exclusively|never|always|rarely|seldom) (?!{_PAST}|(?:have|need|get|forget|wonder|see) )\\w+
    find (?!out|an? |th(?:is|at) |the (?:way|answer))\\w+
    (?:get|feel|become) (?:\\w+ly )?(?:\\w+ed|anxious|nervous|uneasy|uncomfortable) (?:by|with|in|when|around|on|at)
    dread, seek out, appreciate (?!{_POINTER}|the )\\w+, (?:will|can) only \\w+, make a point
    have (?:always|never|long) (?:liked|loved|hated|preferred|enjoyed), am (?:looking|trying) to (?:avoid|cut)
""")
_NEVER = any_of("""
    like, enjoy, stand, bear, tolerate, care for, consider, support, trust, handle, believe in, wear, watch, listen
    play, read, buy, use, shop, cook, stay, want any, want to (?:live|own|wear|use|buy|eat|see|hear), visit, attend
    engage, participate, travel, be bothered, focus, concentrate, feel (?:safe|comfortable), do well, respond well
    learn
""")
_LEANING = any_of("""
    fan, fond, keen, into, averse, opposed, against, passionate, obsessed, (?:un)?comfortable, picky, fussy, sensitive
    unwilling, drawn, put off, believer
    prone, committed, loyal, partial, wary, enthusiast, advocate, lover
""")
_REGARD = any_of("""
    aversion, preference, dislike, distaste, objection, interest, passion, bias, stance, hatred, soft spot, weakness
    disdain, tolerance, patience, sweet tooth, affinity, fondness, love, (?:trouble|difficulty|a hard time) \\w+ing
""")
TASTE = "|".join(
    (
        rf"{_I}(?:{_FEELING}|(?!have not){_NOT}{_NEVER})",
        rf"{_I}(?:(?:do not )?have {_FEW_WORDS}{_REGARD}|believe (?:\w+ ){{1,5}}should\b)",
        rf"{_I_AM}(?:an? )?(?:(?!\w+ing )\w+ )?{_LEANING}",
        rf"{_I}(?:am|are) (?:not|only) {_DEGREE}(?:interested|willing)\b",
        r"(?:one of )?my (?:[\w-]+ ){0,2}(?:favou?rite|preferred|preference|go.to|hobby|hobbies|pet peeve)\b.",
        r"(?:not )?(?:a )?(?:big |huge )?fan of\b|no [\w ,-]+ for me\b|(?:cannot stand|not keen on|not into)\b",
    )
)
TASTE_ANYWHERE = "|".join(
    (
        r"\b(?:not|never) (?:\w+ )?(?:my (?:thing|style|scene|cup of tea)|for me\W*$)|\bdeal.?breaker\b",
        r"\b(?:bores?|annoys?|scares?|terrif(?:y|ies)|stress(?:es)?|grosse?s?|creeps?|bothers?) me\b",
        r"\b(?:matters?|important|essential|appeals?|a (?:must|nightmare)) (?:\w+ ){0,2}(?:to|for) me\b",
        r"\bgives? me (?:nightmares|the creeps)\b",
        r"\b(?:is|are) my favou?rites?\b|\b(?:does|do) nothing for me\b",
    )
)

# Any other sentence about the speaker in the simple present may tell a habit or a fact.
_OF_THE_MOMENT = any_of("""
    am, are, will, would, could, can, should, may, might, must, need, want, wanna, wish, hope, think, guess, mean, see
    know, understand, wonder, feel, get, keep, agree, appreciate, bet, believe, suppose, assume, apologi[sz]e, promise
    ask, plan, try, seem, have, cannot, do, not, expect, remember, hate, just, also, still, all, both, \\w+ly
""")
HABIT = "|".join(
    (
        rf"{_I}(?:(?:do not|no longer) {_DEGREE})?(?!{_OF_THE_MOMENT}|{_PAST})[a-z]+ \w",
        rf"{_I}(?:do not |no longer )?have (?!to\b|been\b|{_PAST}|\w+en\b|not\b|.* (?:that|which|coming)\b)",
        rf"{_I_AM}(?!\w+ing\b|\w+ed\b|(?:not|so|very|\w+ly|always|about|in|at|on|off|here|back|afraid)\b)\w",
        rf"{_I}(?:am|are|have been) {_DEGREE}(?:learning|studying|training|saving|raising|volunteering)\b",
        rf"{_I}(?:gave up|quit|stopped|switched|took up|became|adopted)\b",
        rf"(?:my|our) (?:[\w'-]+ ){{1,3}}(?:is|are|has|have|likes|loves|hates|prefers) (?!\w+ing\b|not\b|{_PAST})",
    )
)
HEDGE = any_of("i (?:think|guess|suspect|suppose), maybe, perhaps, possibly, probably, might, (?:i|we) may, not sure")
# A quick first test: every pattern above needs one of these.
MAY_TELL = r"\b(?:i|me|my|we|our|as|being|who|fan|not|cannot|here|deal|been|am|went)\b|al+[eé]rg|v[eé]g|breaker|我"
CONTINUES = r"(?:he|she|they) "  # about somebody whom the sentence before named
SPEAKS_OF_SELF = any_of("i, me, my, we, our")
OPENS_WITH_SELF = r"^(?:(?:since|as|because|given that) )?(?:i|my|we|our|an?)\b"

# What is left of a plain statement about the speaker may last too, unless it is a wish or a report of trouble.
WANTS_OR_FAILS = "|".join(
    (
        rf"^(?!(?:for|when|in|as|due|because)\b|{_I})",
        rf"\b{_I}(?:(?:need|want|have) (?:to|an?|some|help|\d+|got)|wanna)\b",
        rf"\b{_I}(?:am|wish|hope|guess|mean|see|agree|wonder|get|keep)\b",
        rf"\b{_I}think (?:i|you|it|that|this|so|my|there)\b",
        r"\b(?:not|cannot) (?:\w+ly )?"
        + any_of("know, understand, think, see, get, remember, find, log, open, access, seem, believe, hear, make"),
    )
)

# Signs that a sentence belongs to its moment or to the task in hand.
FOR_NOW = any_of("""
    today, tonight, tomorrow, yesterday, right now, just now, for now, at the moment, this time, this once, for once
    (?:this|next) (?:morning|afternoon|evening|week|weekend|month), last night, in an? (?:hurry|rush), (?:for|on) this
    in this (?:case|one|answer|reply|message), this one, the following, (?:below|above)(?=\\W*$| and| to), attached
    as follows
""")
BRIEFLY = (
    r"\b(?:cannot|not) (?:(?:\w+ ){1,3}(?:today|tonight|tomorrow|right now)\b|\w+ (?:it|this|that)(?: any ?more)?\W*$)"
)
PASSING = any_of("""
    tired, hungry, thirsty, bored, sleepy, busy, late, sorry, sure, glad, happy, sad, angry, upset, fine, good, great
    ok, okay, ready, done, stuck, lost, curious, unsure, unable, confused, grateful, thankful, proud, nervous, sick, ill
    a cold, a headache, minutes, questions?, problems?, issues?, errors?, exceptions?, bugs?, idea, clue, doubt, task
    assignment, homework, essay, code, script, function, files?, folder, data ?(?:set|frame|base)?s?, tables?
    columns?, rows?, lists?, arrays?, strings?, variables?
    output, input, query, button, form, app, program, project, text, paragraph, sentence, story
    prompt, meeting, order, parcel, package, refund, ticket, deadline, wrong, broken, faulty, missing, pending, happens
    charge, payment, excited, interested, worried
""")
UNDER_WAY_OR_OVER = rf"\b{_I}(?:(?:am|are) (?:not )?\w+ing\b|will\b|would\b|{_PAST})"
POINTS_ELSEWHERE = "|".join(
    (
        r"^(?:it(?! is \w+ (?:to|for) me)|that|this|these|those|they|he|she|here|there)\b|:$",
        rf"^{_I}(?:{_NOT})?(?!find |believe |prefer that |require |insist )\w+ {_POINTER}(?! when\b)",
    )
)
NOT_ASSERTED = "|".join(
    (
        r"^(?:if|what if|suppose|say|imagine|assume|assuming|let's say|pretend|once|i wish|i used to(?!.*\bnow\b))\b",
        r"^(?:am|do|could|might|did) (?:i|my)\b|\b(?:if|whether) (?:i|my \w+) (?:am|have|is|has|was|were)\b",
        r"^(?:forget|delete|erase|remove)\b",
    )
)

_PRODUCE = any_of("""
    write, rewrite, create, make(?! sure), generate, translate, summari[sz]e, fix, convert, draft, compose, design
    improve, continue, edit, correct, proofread, rephrase, paraphrase, implement, build, solve, calculate, analy[sz]e
""")
_REQUEST = any_of("""
    give, list, explain, describe, tell, show, help, suggest, recommend, find, provide, plan, compare, check, please
    what, which, who, where, why, how, (?:can|could|would|will|do|does|is|are|should) (?:you|i|we|there|it)
""")
SETS_A_TASK = rf"(?:^|\b(?:please|you|me|to) ){_PRODUCE}"
_NEEDS = rf"\b{_I}(?:need|want|would like) (?:you|help|an?|some)\b"
_TACKED_ON = r", (?:what|where|how|which|why) (?:can|do|should|is|are)\b"
ASKS = rf"\?\W*$|{_TACKED_ON}|^{_REQUEST}|^{_PRODUCE}|^(?!i )\w+ (?:this|these|it)\b|{_NEEDS}"
CODE = r"```|\{\w+\}|[{};]\s*\n|\w\(\w*\)|=>|==|</\w"
ROLE_PLAY = any_of("""
    act(?:ing)? (?:as|like), pretend, role.?play\\w*, in character, you are (?:now )?(?:an?|my|going to), let's play
    (?:play|take on|assume) the role, you will (?:be|play|act), imagine (?:that )?you
    i (?:will|am going to) (?:give|send|type|provide|write|paste|tell)
""")
