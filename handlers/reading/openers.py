"""Words that frame a sentence: fillers, hedges, take-backs and agreement. Patterns match words that end in a space."""

import re

from dripstone.handlers.reading import grammar_words as g
from dripstone.handlers.reading.words import Words, spell

_FILLERS = g.listed(
    """agreed indeed yeppers yepp aha ahh ohh hi hello hey hiya ok okay k well oh ah hm hmm hmmm um umm uh er erm so and
    but also yes yeah yep yup yea nope nah sorry thanks thx wait anyway anyways btw fyi actually now then please pls plz
    just lol heh haha hehe ugh wow alright guys folks currently honestly basically personally unfortunately sadly
    luckily however still recently nowadays lately finally today yesterday maybe perhaps probably apparently supposedly
    possibly afaik iirc imo imho oops correction really exactly"""
)
_LEAD = re.compile(
    r"(?:by the way|for the record|for what it is worth|in fact|of course|as (?:i said|you know)|these days|right now"
    r"|at the moment|last (?:week|month|year)|just so you know|good (?:morning|afternoon|evening)|excuse me|thank you"
    r"|(?:remember|note|keep in mind|do not forget)(?= that | i | my | we | our | the | [,:])(?: that)?"
    r"|i (?:mean|meant)|from now on|going forward"
    r"|(?:good|big|bad|sad) news|guess what|update(?= [,:-])|on second thoughts?"
    r"|i (?:have )?changed my mind|change of plans?|i forgot to (?:say|mention)(?: that)?|heads up|never mind"
    r"|(?:quick|one more|another|stupid|a) question|no(?= [,-] | i | my | we | our | the | wait | actually | sorry )"
    r"|i (?:think|believe|guess|heard|suspect|reckon|suppose|have heard|was told|am (?:pretty |fairly )?sure)(?: that)?"
    r"|it (?:seems|appears|looks)(?: like| that)?|(?:seems|looks|sounds) like|rumou?r has it(?: that)?|as far as i know"
    r"|it turns out(?: that)?|turns out) "
)
_LEAD_WORDS = g.listed(
    """by for in of as these right at last just good excuse thank remember note keep do i quick one another stupid a no
    it seems looks sounds rumor rumour turns from going big bad sad guess update on change heads never"""
)
_AFTER_NAME = g.WE + g.WH + g.MY + g.DETERMINER + g.PRONOUN

HEDGE = re.compile(
    r"(?<!\S)(?:maybe|perhaps|probably|possibly|apparently|supposedly|afaik|iirc|as far as i know|rumou?r has it"
    r"|not sure"
    r"|i (?:think|believe|guess|heard|suspect|reckon|suppose|have heard|was told|am (?:pretty|fairly) sure)"
    r"|it (?:seems|appears|looks)|(?:seems|looks|sounds) like) "
)

# Conditions, suppositions, wishes and jokes.
UNASSERTING_WORDS = g.listed(
    """if unless whether suppose supposing imagine assuming assume pretend hypothetically provided wish hope hopefully
    any kidding joking jk when whenever once until sure ensure case long doubt false myth untrue true say says said"""
)
UNASSERTED = re.compile(
    r"(?<!\S)(?:(?<!as )if|unless|whether|supposing|imagine|assuming|assume|pretend|hypothetically|provided that|wish"
    r"|hope"
    r"|hopefully|kidding|joking|jk|make sure|ensure|in case|as long as|(?<!any )(?<!no )(?<!without )doubt"
    r"|(?:false|myth|untrue|not true) that) "
    r"|^any (?!\S+ (?:can|will|is) )"
    r"|^(?:when(?! [^,]*\b(?:was|were|had|(?<!is )(?<!are )\w+[^e]ed) [^,]*, (?![^,]*\bwould ))|whenever|once|until"
    r"|suppose|say|let us say) "
)
# What a program printed, and what is said with a wink.
NOT_MEANT = re.compile(r"(?<!\S)(?:(?:error|warning|fatal|e|w) : |[;:] (?:- )?p |; (?:- )?[])] )")

_THAT = r"(?:that|this|it) (?:is|was) "
RETRACTION = re.compile(
    r"(?:(?:no|nope|nah|sorry|oops|wait|actually|oh|h(?:ang|old) on|hm+|,) )*"
    rf"(?:{_THAT}(?:all |just )?(?:wrong|incorrect|false|untrue|a mistake"
    r"|outdated|out of date|no longer (?:true|right|correct|the case)"
    r"|not (?:quite |actually )?(?:right|true|correct|accurate|the case)(?: any ?more)?)"
    r"|(?:i|you) (?:have )?got (?:that|it) wrong|i made a mistake|i lied|never mind that"
    r"|(?:scratch|strike|forget|ignore|disregard|undo|retract) "
    r"(?:that|what i (?:just )?said)"
    r"|i take (?:that|it) back|i was wrong|i misspoke"
    r"|(?:i (?:was|am) )?(?:just |only )?(?:kidding|joking)|jk) (?:actually |though |sorry )?(?:$|[,:-] |i |my )"
)
CORRECTION = re.compile(
    r"(?:(?:oh|well|hm+|,) )*(?:actually |correction "
    r"|(?:no|nope|nah|sorry|oops|wait) (?:[,-]|i|my|we|our|the|wait|actually) "
    r"|i meant |you are wrong |wrong $|incorrect $|not (?:quite|true|right) $)"
)
CONFIRMATION = re.compile(
    r"(?:(?:oh|ok|okay|ah|,) )*(?:(?:yes|yeah|yep|yup|yea|right|correct|exactly|indeed|true|confirmed|agreed|absolutely"
    rf"|precisely|spot on|i agree|you are right|it (?:is|does)|{_THAT}(?:exactly |still )?(?:right|correct|true|it)) "
    rf"(?:, )?)+"
    r"(?:thanks |thank you )?$"
)


def opening(words: Words) -> int:
    """How many words come before the sentence proper: greetings, fillers, hedges and whom it addresses."""
    at, size = 0, len(words)
    while at < size:
        word = words[at]
        follower = words[at + 1] if at + 1 < size else None
        if word.text in _LEAD_WORDS and (lead := _LEAD.match(spell(words[at : at + 7]))):
            at += lead[0].count(" ")
        elif word.text in _FILLERS or word.kind == g.COMMA or (follower and _is_addressed(words, at)):
            at += 1
        else:
            break
    return at


def _list_goes_on(words: Words) -> bool:
    joiner = next((at for at, word in enumerate(words) if word.kind != g.OPEN), 0)
    return joiner > 0 and words[joiner].text in (",", "and", "or") and bool(words[joiner - 1].noun)


def _is_addressed(words: Words, at: int) -> bool:
    word, follower = words[at], words[at + 1]
    if word.text in ("all", "everyone", "everybody", "there") and at:
        return follower.kind in g.COMMA + g.WE + g.WH
    if word.kind not in g.CONTENT or at > 2 or (word.kind == g.NUMBER and at):
        return False
    if follower.text == "," and not word.name and (word.plural or _list_goes_on(words[at + 2 : at + 6])):
        return False
    signs_in = follower.text == "here" and at + 2 == len(words)  # "Ann here"
    return follower.text in (":", ",", ">") or (word.name and follower.kind in _AFTER_NAME and not signs_in)
