"""The shapes of a question. Patterns match words that each end in a space; the first frame that matches wins."""

import re

_AUX = r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|may|might|must|shall|should|will|would)"
_ANYONE = r"(?:anyone|anybody|any1|someone|somebody|some1|(?:any|some) ?(?:one|body)|you|u|you guys)"
_BE = r"(?:is|are|was|were)"

# What leads into a question: "does anyone know", "can you tell me".
WRAPPER = re.compile(
    rf"(?:(?:(?:do|does|did|would) )?{_ANYONE} (?:here |in here |happen to |by chance )?"
    r"(?:knows?|remember|recall|have (?:any|an) (?:idea|clue)s?) (?:of |about |on )?"
    rf"|(?:(?:can|could|would|will) {_ANYONE} (?:please |here |pls )?)?"
    r"(?:tell me|tell us|explain(?: to me)?|show me|remind me|let me know|find out|find(?= what)|look up"
    r"|help me (?:with|understand)"
    r"|list(?= (?:all )?(?:my|our) )|give(?: me)?|read me|describe|teach me) (?:please )?"
    r"|(?:(?:i|we) (?:am |was |were |are )?|(?=want to know ))(?:just )?"
    r"(?:wonder|wondering|(?:want|need|would like) to know|(?:am )?curious"
    r"|(?:do|can) not (?:know|understand|figure out)(?= why| how to)|trying to (?:figure|find) out) "
    r"|any (?:idea|clue|thought|tip|suggestion)s? (?:on |as to |about )?|know |wondering )(?:, )?"
)
# Where a question starts in the middle of a sentence.
INNER = re.compile(
    rf"(?<!\S)(?:(?:how|why|where|what) (?:{_AUX}) (?:not )?(?:i|you|we|one|my) "
    rf"|(?:(?:which|what) \S+|who|when) (?:{_AUX}) (?:i|we|my|our) "
    rf"|(?:does )?any(?:one|body|1) (?:here )?knows? "
    r"|is there (?:a|any) way |any ideas? (?:why|how) |what is the difference )"
    rf"|(?<=[,:-] )(?:(?:how|why|where|what) (?:{_AUX}|to) |why $)"
    rf"|(?:(?<=but )|(?<=and )|(?<=so ))(?:how|why|where|what) {_AUX} "
)
# The same, where the sentence ends in a question mark.
INNER_MARKED = re.compile(rf"(?<=[,:-] )(?:{_AUX}|how|why|what|which|where|who) |(?<!\S)(?:why|how) ")

_WORD = r"(?:the (?:word|term|phrase|expression|acronym) )?"
# These stay strings, to be compiled when one is first needed, which keeps a cold start short.
FRAMES = (
    (
        "comparison",
        r"(?=.*(?:diff|distinct|similarit))"
        r"(?:.* )?(?:differences?|distinctions?|similarit(?:y|ies)|diff) (?:\S+ ){0,3}?(?:between|b/w|in|of|among) "
        r"(?P<x>.+? )(?:and|&|vs|versus|or) (?P<y>.+)",
    ),
    (
        "comparison",
        rf"(?:how|what|in what ways?) (?:{_AUX} |makes )?(?P<x>.+? )(?:differs?|different|compares?|stack up) "
        r"(?:from|to|with|than|against) (?P<y>.+)",
    ),
    ("comparison", rf"how {_AUX} (?P<x>.+? )and (?P<y>.+? )(?:differ|different|compare|alike|similar) "),
    (
        "comparison",
        r"(?:compare|contrast|differentiate|distinguish) (?:and contrast |between )?(?P<x>.+? )"
        r"(?:and|with|to|vs|versus|from) (?P<y>.+)",
    ),
    (
        "comparison",
        rf"(?:which|what|who) (?:\S+ ){{0,2}}?{_BE} (?:a |the )?(?:better|worse|best|more \S+|\S+er) "
        r"(?:[^,:]*[,:-] )?(?P<x>.+? )(?:or|vs) (?P<y>.+)",
    ),
    (
        "comparison",
        rf"(?:what|how|{_BE} there) (?:\S+ ){{0,4}}?(?:differences?|differ) "
        rf"|(?:which|who) (?:\S+ ){{0,2}}?{_BE} (?:better|worse|more) ",
    ),
    ("comparison", rf"(?!why |how |{_AUX} )(?P<x>(?:\S+ ){{1,4}})(?:vs|versus) (?:\. )?(?P<y>.+)"),
    ("comparison", r"(?:what|how) (?:do|does|are|is) (?P<x>.+? )and (?P<y>.+? )(?:have in common|related) "),
    (
        "comparison",
        rf"(?:{_BE} (?:it )?|which |who |what (?:\S+ )?{_BE} )(?:\S+ ){{0,4}}?"
        rf"(?:better|worse|easier|harder|cheaper|faster|safer|more \S+) "
        r".*\b(?:or|vs|versus) |(?:what|which|how) .*\b(?:pros and cons|(?:dis)?advantages and|vs|versus"
        r"|compared? (?:to|with)|differences? "
        r"|differ from|different (?:from|than)|similarities)",
    ),
    (
        "trouble",
        rf"what (?:exactly )?{_BE} (?:wrong|going (?:on|wrong)|happening|up|new|the (?:matter|problem|issue|deal)) "
        rf"(?:$|with (?P<x>.+)|here |there |[,!] )",
    ),
    (
        "definition",
        rf"(?:(?!how |why )\S+ ){{0,6}}?(?:definition|meaning) (?:of|for) {_WORD}(?P<x>.+?)(?:be |is |please )?$",
    ),
    (
        "definition",
        r"(?:look up (?:the word )?|use the word )(?P<x>\S+ )"
        r"(?:$|please |for me |in (?:a sentence|(?:the |a )?dictionary) )",
    ),
    ("definition", rf"define (?:for me )?{_WORD}(?P<x>.+)"),
    (
        "definition",
        rf"what (?:exactly )?(?:is meant by|do (?:you|they|people) mean by|does it mean to be) {_WORD}(?P<x>.+)",
    ),
    (
        "definition",
        rf"what (?:exactly )?(?:{_AUX} )?{_WORD}(?P<x>.+? )(?:means?|stands? for) "
        rf"(?:$|for |in |to |exactly |please |can you |, )",
    ),
    ("definition", rf"{_WORD}(?P<x>.+? )means what $"),
    ("definition", rf"what (?:{_BE} )?{_WORD}(?P<x>.+? )(?:'s )(?:definition|meaning) $"),
    (
        "effects",
        rf"what (?:(?:do|does|did|can|could|will) (?P<x>.+? )(?:cause|lead to|result in|trigger) $"
        rf"|{_BE} (?:caused by|the (?:effect|result|consequence)s? of) (?P<y>(?:(?!on )\S+ )+)$)",
    ),
    (
        "cause of",
        rf"what (?:{_AUX} |be |usually )*(?:caus(?:es?|ed|ing)|trigger(?:s|ed|ing)?|leads? to|led to|makes?|made"
        rf"|making|behind"
        r"|(?:some of |some )?(?:the |a )?(?:\S+ ){0,2}?(?:causes?|reasons?) (?:of|for|behind|why|that)) (?P<x>.+)",
    ),
    (
        "influence",
        rf"(?:how|what) (?:do|does|did|can|could|will|would) (?P<x>.+? )(?:affect|effect|impact|influence) "
        rf"|what (?:{_BE} )?(?:\S+ ){{0,3}}?(?:[ae]ffects?|impacts?|consequences?) "
        rf"(?:(?:of|do|does|can|will) (?P<y>.+)|on )",
    ),
    (
        "influence",
        rf"what (?:{_AUX} )?happens? (?:to .+ )?(?:if|when) "
        rf"|what (?!{_BE} )(?:\S+ ){{1,2}}(?:{_AUX} )?(?:causes?|caused) ",
    ),
    ("cause of", rf"what {_BE} (?P<x>.+? )(?:caused by|due to) $"),
    (
        "cause",
        r"(?:(?:when|where|how) and )?(?:why|how come|for what reason) (?:on earth |the \S+ (?=is |do))?"
        r"(?:is it that )?(?P<x>.*)",
    ),
    (
        "procedure",
        r"how (?:exactly |\S+ly |else |best |the \S+ )?(?:to"
        r"|(?:do|can|could|should|would|might|may|shall|does|will|did) "
        r"(?:i|you|u|ya|we|one|someone|people|a person|they)|i(?: can| do)?|we(?: can)?|you(?: can)?) (?:go about )?"
        r"(?P<x>.*)",
    ),
    (
        "procedure",
        rf"(?:what|which) (?:{_BE}|would be) (?:\S+ ){{0,3}}?(?:ways?|steps|tips|procedure|process|methods?|command) "
        r"(?:to|of|for) (?P<x>.+)",
    ),
    (
        "procedure",
        r"(?:is there )?(?:(?:a|any|some|an) (?:\S+ )?way (?:or \S+ )?|anyway )(?:to|i can|of|that i can) (?P<x>.+)",
    ),
    (
        "procedure",
        r"what (?:\S+ )?(?:do|can|should) (?:i|we|you) (?:(?:need to |have to )?(?:do|use|take)|need) to (?P<x>.+)",
    ),
    (
        "remedy",
        r"what (?:(?:can |will )?(?:fix(?:es)?|solves?|resolves?|cures?)|is the (?:fix|solution|cure|remedy) (?:for|to)"
        r"|(?:(?:do|can|should) (?:i|we|you)|to) do (?:about|with|if|when|for(?! a living| work))) (?P<x>.+)",
    ),
    (
        "about",
        r"what (?:else |all )?(?:do you (?:know|remember)|have (?:i|we) (?:told you|said)|did (?:i|we) (?:say|tell you)"
        r"|can you (?:tell me|remember)) about (?P<x>.+)|who am (?P<y>i )$",
    ),
    (
        "job",
        r"what (?:do|does) (?P<x>i |my .+? )do (?:for (?:a living|work) )?$"
        r"|what does (?P<y>.+? )do for (?:a living|work) $",
    ),
    ("age", r"how old (?:am|is|are) (?P<x>.+)"),
    ("version", rf"(?:what|which) (?:version of (?P<x>.+? )|(?P<y>\S+ )?version ){_AUX} (?P<z>i |we )"),
    ("amount", r"how (?:many|much|long|often|far|big|large|tall|high) (?P<x>.*)"),
    ("manner", r"how (?P<x>.*)"),
    ("wh", r"(?:(?:in|on|at|to|for|with|from) )?(?:what|which|who|whom|where|when|whose) "),
    ("yes or no", rf"{_AUX} "),
)

# Sentences that open like a question and are none.
NOT_ASKING = re.compile(
    r"what (?:an? |i |you |we |ever )|how (?:about|nice|cool|odd|strange) |why not "
    r"|do (?:not |it |that |this |an? |so )|do the (?!(?:\S+ ){0,3}\S+s \S+ \S)"
    r"|was my last day |have (?:an? |fun |to |no |not )"
    r"|which (?:is|means|was|would|will|i|you) |(?:can|could|will|would|should|might|may|must|did|does|is|was|has|had"
    r"|am) "
    r"(?:not )?(?:$|be |have |get |do |work |find |see |seem |try |\S+ing )|where (?:i|you|it|the) "
)
# "When I log in, why does it hang?" asks why.
SETS_THE_SCENE = re.compile(rf"when (?!{_AUX} |and |to |exactly |$)")
TAG = re.compile(r"(?<!\S)(?:, )?(?:right|correct|no|yes|is not it|is it not) $")

# Chatter that leads up to a question inside a sentence: "... but I can't recall *which town it was*".
LED_UP_TO = re.compile(
    r"(?<!\S)(?:(?:tell|remind) me (?:again |please )?|(?:do|would) you (?:happen to |still )?(?:know|remember|recall) "
    r"|i (?:can|do) not (?:\S+ ){0,5}?(?:remember|recall) |i (?:have |keep |always |totally )?forg[eo]t(?:ten|ting)? "
    r"|i have no (?:idea|clue) (?=\S+ (?:\S+ ){0,2}(?:my|our) )"
    r"|(?:i|and) (?:am|was) (?:just )?(?:wondering|trying to (?:remember|recall)) |i (?:need|want|would like) to know )"
    r"(?=(?:what|which|where|when|who|whose|how|why|whether) \S)"
    r"|(?<!\S)(?:tell|remind) me (?=(?:of )?(?:my|our) )"
)

# Question words of other languages, for a question that has no question mark.
FOREIGN_OPENERS = frozenset(
    {"wo", "wer", "wann", "wie", "warum", "welche", "waar", "wanneer", "quel", "quelle", "onde"}
)
FOREIGN = re.compile(
    rf"^(?:¿|(?:{'|'.join(sorted(FOREIGN_OPENERS))}|dónde|cuál|cuándo|qué|quién|où|где|когда|кто|какой) )"
    r"|(?:吗|呢|ですか|ますか|까) $|哪|什么"
)
