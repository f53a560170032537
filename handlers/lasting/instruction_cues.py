"""The English patterns for standing instructions. They match a sentence as `plain.plain` spells it."""

from dripstone.handlers.lasting.plain import any_of
from dripstone.handlers.reading.meanings import LANGUAGES

_REPLIES = any_of("answers, replies, responses, explanations, messages, summaries")
_FEW_WORDS = r"(?:[\w'-]+,? ){0,4}"
_DOING = any_of("""
    answer, reply, respond, write, speak, talk, use, give, keep, be, call, address, refer, include, add, show, put, end
    start, begin, explain, format, cite, mention, suggest, recommend, ask, tell, provide, list, avoid, skip, stick, sign
    translate, convert, spell, say(?! never), greet, remind, warn, check, confirm, assume, apologi[sz]e, make, leave
    offer, send, treat, correct, quote, summari[sz]e, finish, bring, repeat, number, round, prefer, default, link, share
    go, get, cut, drop, double.check, flag, point, swear, lecture, email, contact, book, schedule, state, wrap, comment
    switch, change, back, close, open
    note, highlight, sort, order, take, pick, choose, stay, act, try, think, display, print, spoil, reveal
""")
FROM_NOW_ON = any_of("""
    from (?:now|here|today|this point) on(?:wards?)?, from now, (?:going|moving) forward, henceforth, in future
    (?:every time|always|at all times)(?=\\W*$), (?:in|for) (?:all|every|future) (?:our |future )?conversations?
    (?:in|for) (?:all|every|each|future) (?:of )?(?:your |our )?(?:future )?(?:answer|repl(?:y|ie)|response|chat)s?
""")
# These mean the same only where they open an order, forbid, or go with a manner: not in "tell me the best joke ever".
MAYBE_FROM_NOW_ON = any_of(f"""
    in the future, by default, as a rule, any ?more, ever, no longer, next time, (?:in|from) your {_REPLIES}
    (?:with|to) me(?=\\W*$), when you (?:talk|write|answer|reply|respond)
""")
_OCCASION = any_of(f"""
    i (?:ever )?(?:ask|say|send|paste|share|give|write|mention|make|request), you {_DOING}
    answering, replying, responding, writing, giving, explaining, suggesting, recommending, showing, listing
""")
CONDITION = (
    rf"\b(?:when(?:ever)?|(?:every|each|any) ?time|if(?= i )) {_OCCASION}"
    r"(?:[^,]*(?=,)|.*?(?= (?:always|never|please|give|use|answer|reply|keep)\b)|.*)"
)
_POLITE = (
    r"(?:(?:please|just|kindly|only|(?:can|could|would|will) you|you (?:should|must|can(?! always)|may|are to|need to)"
    r"|(?:i (?:want|need|would like|would prefer|prefer) (?:that )?you|remember|make sure(?: you)?|be sure|try)(?: to)?"
    r"),? )*"
)
_DO_NOT = r"(?:(?:do )?not (?:ever |to )?|never )"
_SETTING = rf"{FROM_NOW_ON}|{MAYBE_FROM_NOW_ON}|{CONDITION}|(?:for|in|with|on) [\w ]{{1,30}}(?=,)"
_START = rf"^(?:(?:{_SETTING})[,:]? )?{_POLITE}"

COMMAND = rf"{_START}(?:always |{_DO_NOT})?{_DOING}|{_START}no (?:more )?(?!problem|worries|thank|idea)\w"
_JOINED = rf"\bplease |^(?:i|{_DOING}) .*(?:,| so) |^{_DOING} .* and "
_NO_ORDER = any_of(r"""
    an?, the, on, in, so, have, mind, gonna, again, ever, been, seen, heard, thought, knew, good, nice, happy, glad
    there, \w+(?:ed|ing|ly|[^s\W]s), \w+ up, say never, remember that
""")
MAY_BE_ALWAYS = "always|ever|only"  # a quick first test
ALWAYS = "|".join(
    (
        rf"{_START}(?:always|never(?:,? ever)?|do not ever) (?:{_DOING}(?! up\b)|(?!{_NO_ORDER})[a-z])",
        rf"(?:{_JOINED})(?:always|never|do not ever) {_DOING}",
        r"^(?:please )?only (?:recommend|suggest)\b",
    )
)
# An order about manner that names no piece of work: "No emojis", "Use metric units".
MANNER = (
    rf"^{_POLITE}(?:{_DO_NOT}?use(?! of)|no|avoid|stick to|be(?! more| less)|answer|reply|respond|speak"
    r"|(?:switch |go |change )?back to|switch to) "
    r"(?!.*(?:\b(?:it|this|that|instead|to \w+ \w+)\b|\?|\.\w))"
)
_IN_GENERAL = r"(?! (?:to (?!be)|for|of|about))"  # unlike "short answers to these questions"
_EVERY_REPLY = rf"(?:(?:all )?your {_REPLIES}|(?:every|each) (?:answer|reply|response|message))"
_MANNERISM = any_of("""
    using, being, apologi[sz]ing, calling, saying, asking, adding, repeating, giving, suggesting, recommending, telling
    ending, starting, mentioning, answering, replying, responding, writing, putting, including, explaining, reminding
    lecturing, talking, speaking, sending, showing, offering, hedging, swearing, correcting, summari[sz]ing, bringing
""")
STANDS_ALONE = "|".join(
    (
        rf"{_START}(?:{_DO_NOT}|stop )?call(?:ing)? me (?!back|(?:at|on|when|if|later|an?)\b)",
        rf"{_START}{_DO_NOT}?(?:address|refer to) me (?:as|by)\b|^i prefer to be (?:called|addressed)",
        rf"{_START}{_DO_NOT}?(?:keep|give (?:me )?(?:only )?(?:short|brief|long|detailed|concise)\w*) {_FEW_WORDS}"
        + _REPLIES
        + _IN_GENERAL,
        rf"{_START}{_DO_NOT}?{_DOING} (?:\w+ )?{_EVERY_REPLY}",
        r"^i (?:\w+ly |always )?(?:do not )?(?:prefer|like|want|hate|dislike|would (?:like|prefer|rather have)) "
        + _FEW_WORDS
        + _REPLIES
        + _IN_GENERAL,
        r"^i (?:\w+ly )?(?:do not )?(?:prefer|like|hate|dislike) (?:it )?(?:when|if) you\b",
        r"^i would (?:prefer|appreciate|like|love) (?:it )?if you (?:always|never|did not|stopped|only)\b",
        rf"{_START}(?:stop|quit) (?:{_MANNERISM}|with the\b)",
        rf"^no more \w+(?: \w+)?(?:,? please)?\W*$|^(?:only )?\w+ {_REPLIES}(?: only|,? please)",
        r"^(?:r[ée]spond\w*|réponds|répondez|antworte|rispondi) (?:\w+ )?(?:toujours|siempre|sempre|immer)\b",
        rf"^i (?:want|would like|need) {_EVERY_REPLY} to\b",
        rf"^your {_REPLIES} (?:should|must)\b",
        rf"{_START}(?:talk|speak|write|reply|respond) to me (?:only )?(?:in|like|as)\b",
    )
)
# A few words that name a manner, and no verb: "Metric units only", "Going forward, British spelling".
VERBLESS = rf"(?:{FROM_NOW_ON},? \w+(?: \w+){{0,2}}|(?:\w+ ){{1,3}}(?:only|{FROM_NOW_ON}))(?:,? (?:please|thanks))?\W*$"
FORBIDS = rf"^{_POLITE}(?:do not|never|no|avoid|skip|stop)\b"
MERELY_ASKS = r"^(?!.*\b(?:can|could|would|will) you\b).*\?\W*$"
NEGATIVE = any_of("never, not, no, stop, quit, avoid, skip, drop, without, hate, dislike")
RELEASE = "|".join(
    (
        r"^(?:you do not (?:need|have) to|(?:there is )?no need (?:to|for)|you can stop)\b",
        r"^you no longer (?:need|have) to\b",
        r"^(?:you (?:can|may)|feel free to|it is (?:fine|ok|okay) to) .*\b(?:again|now)\b",
        r"^[\w ]{1,30} (?:is|are) (?:fine|ok|okay) (?:again|now)\b",
        rf"^{_POLITE}(?:forget|ignore|disregard|cancel|scrap|never mind) .*\b(?:asked|told|said|instruction|rule)",
    )
)
# Said straight after an instruction, these lift it.
TAKES_BACK = r"^(?:no,? )?(?:never mind|(?:cancel|ignore|undo|scrap|scratch|stop doing|do not do) that)(?: please)?\W*$"
RELEASE_ALL = (
    r"^(?:please )?(?:forget|ignore|disregard|cancel|clear|drop|reset) (?:all )?(?:of )?my (?:\w+ )?"
    r"(?:instructions|rules)\W*$"
)
# Words that frame an instruction without saying what it is about.
FRAME = """
    always never stop quit forget ignore disregard cancel scrap mind ask instruction rule request need longer anymore
    use answer reply response respond future forward go want like prefer give keep make sure remember feel free fine
    time whenever earlier previous
"""

_CODE_LANGUAGES = "python javascript typescript java rust golang kotlin swift ruby php"
# For each aspect of a reply, the values that exclude one another.
ASPECTS = {
    "length": {
        "short": any_of(r"brief\w*, short\w*, concise\w*, terse\w*, succinct\w*, (?:one|two|\d+) (?:sentence|line)s?"),
        "long": any_of(r"(?<!no )long(?:er)?, lengthy, detail\w*, thorough\w*, in.depth, at length, verbose")
        + r"|\b(?:three|four|five|several|[3-9]) paragraphs",
    },
    "language": {name: rf"\b(?:in|use|speak|to|ing|about) {name}\b|ing {name}\b" for name in sorted(LANGUAGES)},
    "code": {name: rf"\b{name}\b" for name in _CODE_LANGUAGES.split()},
    "tone": {"formal": any_of(r"formal\w*, professional\w*"), "casual": any_of(r"informal\w*, casual\w*, chatty")},
    "units": {"metric": any_of(r"metric, kilomet\w+, grams"), "imperial": any_of("imperial, miles, ounces, cups")},
    "temperature": {"celsius": any_of("celsius, centigrade"), "fahrenheit": any_of("fahrenheit")},
    "currency": {name: rf"\b{name}s?\b" for name in ("euro", "dollar", "pound", "yen", "rupee", "franc")},
    "clock": {"24": r"\b24.hour", "12": r"\b12.hour"},
    "spelling": {"british": any_of("british, uk"), "american": any_of("american, us (?:english|spelling)")},
    "layout": {"list": any_of("bullets?, bulleted"), "prose": any_of("prose, paragraphs")},
    "emoji": {"emoji": any_of("emojis?, emoticons?")},
    "markup": {"markdown": any_of("markdown"), "plain": any_of("plain text")},
}
NAME = (
    r"\b(?:call(?:ing)? me|(?:address|refer to) me as|be (?:called|addressed as)) \W?([\w .-]+?)"
    r"(?:\W*$|,| from| any| please| instead| not)"
)
