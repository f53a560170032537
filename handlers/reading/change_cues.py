"""The phrasings of a change: a move, a switch, an ending. Patterns match words that each end in a space."""

from typing import Literal, NamedTuple

from dripstone.handlers.reading.drafts import Manner
from dripstone.handlers.rules import connectives as c


def _connectives(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The connectives that each kind of ending can end.
HAVING = _connectives("have use drive ride wear rent buy adopt keep subscribe_to pay_for")
WORKING = _connectives("work_at work_in work_on work_as work_with teach_at")
LIVING = frozenset({c.LIVES_IN})
BELONGING = WORKING | _connectives(
    """lives_in located_in study_at study go_to attend is_with bank_with volunteer_at play_for play_in teach_at join
    belong_to subscribe_to date married_to engaged_to"""
)
PRACTISING = HAVING | _connectives(
    "eat drink take smoke play learn study do go practise practice read watch train_for teach go_to attend see"
)
PLANNING = _connectives("have go_to fly_to travel_to visit plan book attend train_for subscribe_to use pay_for")
CHOSEN = frozenset({c.NAME, c.EQUALS, c.IS})  # "I switched dentists" ends who my dentist is
COUPLED = _connectives("date married_to engaged_to live_with see")
_HABITS = (PRACTISING - HAVING) | BELONGING  # a phone that is dropped, or a car that is stopped, is still had
ANY_TIE = PRACTISING | BELONGING | PLANNING
JUST_SAID = PRACTISING | WORKING  # with nothing named, these end only what the last turn said
ENGAGED_IN = _connectives("read watch learn study work_on write build train_for take do")


class Cue(NamedTuple):
    verbs: str
    # Matches all that follows the verb. `old` names what is given up, and `thing` what is changed.
    pattern: str
    # The same in plain words, with the pattern's groups filled in. Unless it names a subject, the clause's is kept.
    says: str
    manner: Manner
    ends: frozenset[str] = frozenset()
    new_is: Literal["anything", "place", "time", "name", "possession"] = "anything"
    passive: bool = False


_FROM_TO = (
    r"(?:over |back |away |up |down |out |across )?"
    r"(?:from (?P<old>.+? ))?(?:to|into|onto) (?P<new>.+?)(?:from (?P<old2>.+ ))?"
)
_THING = r"(?P<thing>(?:my|our|the) .+? |it )"
_POSTPONING = "move push reschedule postpone shift change bring bump delay rebook put pull extend switch"
_REVALUING = "raise lower increase decrease reduce cut bump drop double halve put adjust revise up"
_WHEN = r"(?:back |forward |up )?(?:from .+? )?(?:to|until|till|for) (?P<new>.+)"
_AMOUNT = r"(?:up |down )?(?:from .+? )?to (?P<new>\W?\d.*)"
_ONE_OR_MORE = r"(?P<new>(?:an?|two|three|\d) .+)"
_ANY_PLACE = r"(?:the|my|our|his|her|it|school|work|home|class|college) "  # one leaves these every day
_GROUP = r"(?:club|band|choir|team|company|firm|agency|startup|army|navy|union|society|course|project|country) "
_JOB = r"(?:my|his|her|the|that) (?:old )?(?:job|position|role)"
_NEW_JOB = r"(?:a |my )?(?:new )?(?:job|position|role|post) (?P<new>(?:at|as|with) .+)"

# Read only where the clause reports something done. The first that matches wins.
CUES = (
    Cue(_POSTPONING, _WHEN, "is on {new}", Manner.NOW, new_is="time"),
    Cue(_POSTPONING, _WHEN, "is on {new}", Manner.NOW, new_is="time", passive=True),
    Cue(_POSTPONING, _THING + _WHEN, "{thing} is on {new}", Manner.NOW, new_is="time"),
    Cue(_REVALUING, "it " + _AMOUNT, "", Manner.AMENDS),
    Cue(_REVALUING, _THING + _AMOUNT, "{thing} is {new}", Manner.NOW),
    Cue(_REVALUING, _AMOUNT, "is {new}", Manner.NOW, passive=True),
    Cue("go rise fall drop increase decrease jump come", _AMOUNT, "is {new}", Manner.NOW),
    Cue("move relocate emigrate", rf"(?:house |home )?{_FROM_TO}", "lives in {new}", Manner.NOW, new_is="place"),
    Cue("move", r"in with .+? in (?P<new>.+)", "lives in {new}", Manner.NOW, new_is="place"),
    Cue("move", r"(?:in with .+|there |here |abroad )", "", Manner.ENDS, LIVING),
    Cue("settle", r"(?:down )?in (?P<new>.+)", "lives in {new}", Manner.NOW, new_is="place"),
    Cue("move", r"(?:out of|away from|out from) (?P<old>.+)", "", Manner.ENDS, BELONGING),
    Cue("move relocate", r"(?:house |home |in |out |away |off campus )?", "", Manner.ENDS, LIVING),
    Cue("move put", _THING + r"(?:to|into|in) (?P<new>(?:the|my|our|an?) .+)", "{thing} is in {new}", Manner.NOW),
    Cue("change update set reset switch", _THING + _FROM_TO, "{thing} is {new}", Manner.NOW),
    Cue("change update reset", _FROM_TO, "is {new}", Manner.NOW, passive=True),
    Cue("rename", rf"{_THING}(?:to )?(?P<new>.+)", "{thing} is called {new}", Manner.NOW),
    Cue("switch change move put", r"me (?:over )?(?:from (?P<old>.+? ))?(?:to|onto) (?P<new>.+)", "", Manner.SWITCHES),
    Cue("switch change", rf"jobs {_FROM_TO}", "works at {new}", Manner.NOW),
    Cue(
        "switch change",
        rf"(?!back |over |away |up |down |across |it )(?P<thing>\S+ ){_FROM_TO}",
        "my {thing} is {new}",
        Manner.NOW,
    ),
    Cue("switch change migrate upgrade downgrade convert", _FROM_TO, "uses {new}", Manner.SWITCHES),
    Cue("put start", r"me on (?P<new>.+)", "takes {new}", Manner.ACQUIRES),
    Cue("take", r"me off (?P<old>.+)", "", Manner.ENDS, PRACTISING),
    Cue("move transfer", r"(?:my|our) .+? " + _FROM_TO, "", Manner.SWITCHES, new_is="name"),
    Cue(
        "be get go cut",
        r"(?:back )?(?:down|up|back) to (?P<new>(?:\d|one |two |three |four |five ).*)",
        "",
        Manner.SWITCHES,
    ),
    Cue("transfer", _FROM_TO, "", Manner.SWITCHES, _connectives("study_at work_at work_in go_to attend")),
    Cue("move", _FROM_TO, "moved to {new}", Manner.SWITCHES),
    Cue("go", r"from (?P<old>.+? )to (?P<new>.+)", "", Manner.SWITCHES),
    Cue("go", r"back to (?P<new>.+)", "", Manner.SWITCHES),
    Cue(
        "replace swap trade exchange part-exchange upgrade switch change sell ditch dump drop",
        r"(?:in )?(?P<old>.+? )(?:in |out )?(?:with|for) (?P<new>.+)",
        "uses {new}",
        Manner.SWITCHES,
    ),
    Cue("leave quit", r"(?P<old>.+? )(?:for|to join) (?P<new>.+)", "", Manner.SWITCHES, new_is="name"),
    Cue("get start land take accept find begin", _NEW_JOB, "works {new}", Manner.NOW),
    Cue("get start land find change switch", r"(?:an? new job|jobs) ", "", Manner.ENDS, frozenset({"work_at"})),
    Cue("go take pick", r"(?:with|up) (?P<new>.+)", "", Manner.ACQUIRES),
    Cue("start", r"(?:work |working )?(?P<new>(?:at|for) .+)", "works {new}", Manner.NOW, new_is="name"),
    Cue("join", r"(?P<new>.+ as .+)", "works at {new}", Manner.NOW),
    Cue("promote", r"to (?P<new>.+)", "works as {new}", Manner.NOW, passive=True),
    Cue(
        "accept sign",
        r"(?:an? |the )(?:job )?(?:offer|contract) (?:from|at|with) (?P<new>.+)",
        "works at {new}",
        Manner.NOW,
    ),
    Cue("hire", r"(?:by|at) (?P<new>.+)", "works at {new}", Manner.NOW, passive=True),
    Cue("join", r"(?P<new>.+)", "joined {new}", Manner.ACQUIRES),
    Cue("turn", r"(?P<new>\d{1,3} )", "is {new} years old", Manner.NOW),
    Cue("become go turn", r"(?P<new>vegan |vegetarian |pescatarian )", "is {new}", Manner.NOW),
    Cue("become", r"(?P<new>an? .+)", "is {new}", Manner.NOW),
    Cue("marry", r"", "is married", Manner.NOW, passive=True),
    Cue("leave quit lose resign", rf"(?:from )?{_JOB} (?:at|with) (?P<old>.+)", "", Manner.ENDS, WORKING),
    Cue("leave quit lose resign", rf"(?:from )?{_JOB} ", "", Manner.ENDS, WORKING),
    Cue("retire resign", r"(?:from (?P<old>.+))?", "", Manner.ENDS, WORKING),
    Cue(
        "fire sack lay make",
        r"(?:off |redundant )?(?:(?:from|by|at) (?P<old>.+))?",
        "",
        Manner.ENDS,
        WORKING,
        passive=True,
    ),
    Cue("graduate drop pull withdraw back", r"(?:out )?(?:from|of) (?P<old>.+)", "", Manner.ENDS, ANY_TIE),
    Cue("change switch", r"(?P<old>(?:\S+ ){0,2}\S+s )", "", Manner.ENDS, CHOSEN),
    Cue("graduate", r"", "is graduated", Manner.NOW),
    Cue("quit stop give", r"(?:up )?", "", Manner.ENDS, JUST_SAID),
    Cue("leave", rf"(?P<old>(?!{_ANY_PLACE}).+|(?:the|my|our) (?:\S+ )*{_GROUP})", "", Manner.ENDS, BELONGING),
    Cue("separate divorce", r"(?:from (?P<old>.+))?", "", Manner.ENDS, COUPLED),
    Cue("break split", r"up (?:with (?P<old>.+))?", "", Manner.ENDS, COUPLED),
    Cue("give cut", r"(?:up |out )(?:on )?(?P<old>.+)", "", Manner.ENDS, PRACTISING),
    Cue("give", r"(?P<old>.+? )up ", "", Manner.ENDS, PRACTISING),
    Cue("be", r"(?:done with|finished with|through with|off) (?P<old>.+)", "", Manner.ENDS, PRACTISING),
    Cue("finish do", r"with (?P<old>.+)", "", Manner.ENDS, PRACTISING, passive=True),
    Cue("come go", r"off (?P<old>.+)", "", Manner.ENDS, PRACTISING),
    Cue("ditch", r"(?P<old>.+)", "", Manner.ENDS, PRACTISING | BELONGING),
    Cue("drop stop", r"(?!my |our |the |it )(?P<old>.+)", "", Manner.ENDS, _HABITS | {"use"}),
    Cue("drop", r"(?:my|our) (?P<old>.+)", "", Manner.ENDS, BELONGING | {"learn"}),
    Cue("quit stop drop abandon", r"(?P<old>.+)", "", Manner.ENDS, _HABITS),
    Cue("put", r"(?P<old>(?:my|our|the) (?:dog|cat|horse|rabbit) )(?:down|to sleep) ", "", Manner.ENDS, HAVING),
    Cue("get", r"rid of (?P<old>.+)", "", Manner.ENDS, HAVING),
    Cue("give throw", r"(?:away |out )(?P<old>.+)|(?P<old2>.+? )(?:away|out) .*", "", Manner.ENDS, HAVING),
    Cue(
        "sell donate scrap rehome return total uninstall unsubscribe",
        r"(?:from )?(?P<old>.+?)(?:(?:to|for) .+)?",
        "",
        Manner.ENDS,
        HAVING,
    ),
    Cue(
        "give hand pass", r"(?P<old>(?:my|our|the) .+? |it )(?:on |over |back )?to (?!the ).+", "", Manner.ENDS, HAVING
    ),
    Cue("start begin", r"(?P<new>.+)", "", Manner.ACQUIRES, new_is="name"),
    Cue("cancel call", r"(?:off )?(?P<old>.+)", "", Manner.ENDS, PLANNING),
    Cue("finish complete", r"(?:reading |watching |writing )?(?P<old>.+)", "", Manner.ENDS, ENGAGED_IN),
    Cue("buy adopt lease", _ONE_OR_MORE, "has {new}", Manner.ACQUIRES),
    Cue("get", _ONE_OR_MORE, "has {new}", Manner.ACQUIRES, new_is="possession"),
)

# The same, where it is the subject that is over: "the trip is cancelled", "my cat died".
SUBJECT_ENDS = (
    (r"(?:cancel|call|scrap) (?:off )?|be (?:off|cancell?ed) |fall through ", PLANNING),
    (r"(?:die|sell|steal) |pass away |put (?:down|to sleep) |write off ", HAVING),
)

# To lose some of several leaves the rest, and only their number is out of date.
_SOME_OF_MINE = r"(?:one|two|three|some) of (?:my|our) (?P<new>\S+ )"
_THEN = r"(?:(?!(?:and|but|so|,) )\S+ )*+(?P<then>.*)"

# Turns of phrase, each with what it says in plain words.
IDIOMS = (
    (r"(?:\S+ )?was my last day (?:at|with) (?P<old>.+)", "I left {old}"),
    (r"i (?:have )?had my last day (?:at|with) (?P<old>.+)", "I left {old}"),
    (r"i am back in (?P<new>.+? )(?:for good|permanently) ", "I moved to {new}"),
    (r"i (?:am|went|have gone) back to (?P<new>\S+ing .+?)(?:over .+)?", "I am now {new}"),
    (r"use (?P<new>\S+@\S+ )(?:from now on|instead|now|going forward) .*", "my new email is {new}"),
    (r".* so (?:that is )?(?P<new>(?:\d+|two|three|four|five) \S+s )now ", "I now have {new}"),
    (r"(?P<new>(?:down|up) to \d.+)", "I am {new}"),
    (r"i would rather (?:have )?(?P<new>.+)", "I now prefer {new}"),
    (rf"(?:i|we) (?:have )?(?:sold|lost|rehomed|gave away) {_SOME_OF_MINE}{_THEN}", "I now have {new} {then}"),
    (rf"{_SOME_OF_MINE}(?:has |have )?(?:died|passed away|(?:was|were|got) stolen) {_THEN}", "I now have {new} {then}"),
    (
        r"(?P<who>i |we )(?:\S+ )?(?:bought|rented|found|got) an? (?:\S+ ){1,2}in (?P<new>.+? )"
        rf"and (?:have |just )*moved in {_THEN}",
        "{who} moved to {new} {then}",
    ),
    (r"i (?:do not work (?:anymore|any more|any longer)|no longer work) ", "I quit my job"),
    (r"no more (?P<old>.+? )for (?:me|us) .*", "I gave up {old}"),
    (
        r"(?P<new>.+? )(?:has )?(?:took|taken|replaced) (?:over )?(?:.+? )?as (?:my|our) (?P<thing>.+)",
        "my new {thing} is {new}",
    ),
)
IDIOM_WORDS = _connectives(
    "down up now use more last rather back took taken replaced died passed stolen sold lost rehomed gave moved work"
)

# A sentence that only gives a better value for the claim before.
AMENDMENT = (
    r"(?:(?:no|nope|sorry|oops|whoops|wait|actually|oh|h(?:ang|old) on|typo|my bad|my mistake|[,:-]) )*"
    r"(?:(?P<outright>make (?:that|it)|i meant?|change (?:that|it) to|(?:(?:that|it) )?should (?:be|have been)"
    r"|(?:typo|correction) [,:-])"
    r"|(?<=\S )(?:(?:it|that) is|its)|(?<=, )) ?(?:not (?P<old2>[^,]+ ), (?:it is |but )?)?"
    r"(?P<new>[^,]+? )(?:(?:, )?not (?P<old>[^,]+ ))?(?:instead )?(?:$|, )"
)

# Words that say how a claim is offered. The first row that matches wins.
MARKERS = (
    (r"(?<!\S)(?:also|another|as well|in addition|second|too $)", Manner.ADDS),
    (r"(?<!\S)(?:instead|after all|changed my mind|change of plans?) ", Manner.CORRECTS),
    (
        r"(?<!\S)(?:(?<!right )now|nowadays|these days|anymore|any more|(?:no|any) longer|going forward|lately|update"
        r"|as of|since (?:last|this)) ",
        Manner.NOW,
    ),
)
MARKER_WORDS = _connectives(
    "also another well addition second too instead all mind change now nowadays days anymore more longer forward "
    "lately update of since"
)
LONG_AGO = r"(?<!\S)(?:in (?:19|20)\d\d|years ago|as a (?:child|kid|student|teenager)|when (?:i|we|he|she) w\w+|once) "

# A subject usually has one object at a time for these, so that "now" or "actually" is enough to replace it.
USUALLY_SINGLE = _connectives(
    """work_at work_in work_as work_on work_from study_at teach_at bank_with is_with drive date married_to engaged_to
    report_to live_with located_in park_on park_in park_at weigh earn cost support come_from born_in born_at grow_up_in
    wake_up_at get_up_at leave_at start_at arrive_at expire_at"""
)
# New objects join the old ones for these: "I speak Czech now" takes no language away.
GATHERING = frozenset({c.IS}) | _connectives("like love hate dislike have speak know learn need eat play visit")
# Losing one of these by a wrong guess could do harm, so only a denial ends it.
NEVER_GUESSED = _connectives("allergic_to intolerant_to")
# A person has one of each of these kinds, for the most part.
ONE_AT_A_TIME = frozenset({"phone", "car", "laptop", "bank", "text editor", "browser", "operating system", "unit"})
# Two things of one of these kinds need have nothing to do with each other.
BROAD_KINDS = _connectives("software device food person company place event hobby condition medication")
# One cannot be two of a group.
EXCLUSIVE = (
    _connectives("vegan vegetarian pescatarian pescetarian omnivore flexitarian"),
    _connectives("single engaged married divorced widowed separated"),
    _connectives("student graduated employed unemployed retired self-employed"),
    _connectives("beginner intermediate advanced expert"),
    _connectives("left-handed right-handed"),
)
# Wordings that say the same of a thing, for ending it.
SAME_AS = {
    **dict.fromkeys(("have", "drive", "ride"), ("have", "drive", "ride")),
    **dict.fromkeys(("take", "use"), ("take", "use")),
    **dict.fromkeys(("located_in", "is_with", "do"), tuple(sorted(ANY_TIE))),
    "can_eat": ("eat", "can_eat"),
    "can_drink": ("drink", "can_drink"),
    "like": ("like", "love", "prefer"),
}
# "My manager is Raj" and "I report to Raj" fill one place.
SAID_AS = {
    "manager": "report_to",
    "boss": "report_to",
    "address": c.LIVES_IN,
    "major": "study",
    "bank": "bank_with",
    "weight": "weigh",
    "salary": "earn",
    "car": "drive",
}
POSSESSED = _connectives("phone car laptop computer bike tablet camera van")
POSSESSIONS = _connectives("animal vehicle device instrument furniture appliance home")
PARTNERS = ("girlfriend", "boyfriend", "partner", "fiance", "fiancee")
NO_PART_OF_A_NAME = _connectives("old previous former own membership subscription")
# A diet that eating this kind of food ends.
RULED_OUT = {"meat": ("vegan", "vegetarian", "pescatarian"), "seafood": ("vegan", "vegetarian"), "dairy": ("vegan",)}
UNDERSTOOD = {"drink": "alcohol"}  # "I stopped drinking" leaves tea alone
TRAVELLING = _connectives("go_to fly_to travel_to visit plan")
SWITCHED = _connectives("use is_with bank_with subscribe_to")  # what "I switched to ..." usually changes
MEASURING = _connectives("weigh earn cost")
ACCESSORIES = _connectives("helmet case charger cable key seat insurance loan lock rack bill plan number allergy")
