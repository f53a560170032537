"""The English that answering knows: classes of words, and the ways of saying one thing.

A phrase joins its words with underscores, and matches any inflection of them. It may end in KIND, in capitals: then
it needs an object of that kind. NAME is a name that no pack knows, PLACE a place or such a name, NUMBER a number.
"""


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


# One letter for each class, so that a set of classes is a string.
CONTENT, ME, MY, HE, HIS, IT, YOU, YOUR, OWNS = "w", "I", "M", "h", "H", "t", "y", "Y", "S"
BE, DO, MODAL, NOT, DETERMINER, PREPOSITION, JOINER, WH, FILLER = "B", "O", "L", "N", "D", "P", "C", "W", "F"

_CLASSES = {
    ME: "i we me us myself ourselves",
    MY: "my our",
    HE: "he she they him them himself herself themselves",
    HIS: "his her their",
    IT: "it its there here something anything someone anyone somewhere anywhere mine ours ones",
    YOU: "you u yourself",
    YOUR: "your ur",
    BE: "am is are was were be been being",
    DO: "do does did",
    MODAL: "can could may might must shall should will would",
    NOT: "not no non never neither nor none nothing",
    DETERMINER: "a an the some any this these those each every all both another other such many much",
    PREPOSITION: """of in on at to for from with without by about into onto over under through via across along around
        behind beside between near against inside outside above below toward towards within during after before since
        until till than as per up down off out""",
    JOINER: "and or but so because although though while whereas if unless then that & , ; : ( ) - – —",
    WH: "what which who whom whose where when why how",
    FILLER: """really actually also just still currently current now already always usually often sometimes very quite
        too pretty rather totally completely absolutely definitely simply basically generally normally typically mostly
        mainly recently finally again anymore nowadays even ever super probably possibly maybe perhaps exactly yet
        however anyway btw lol please honestly else only regularly presently lately ok okay oh hey hi hello um uh thanks
        yes yeah instead specifically special particular specific usual""",
}
CLASS_OF = {word: letter for letter, words in _CLASSES.items() for word in words.split()}

SPELLED_OUT = {
    **{f"{verb}nt": f"{verb} not" for verb in _listed("do does did is are was were has have had could would should")},
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **{f"{word}s": f"{word} is" for word in _listed("what that there where who how when he she")},
} | {"w": "with", "im": "i am", "ive": "i have", "gonna": "going to", "wanna": "want to", "let's": "let us"}
ENDINGS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
SAME_IN_THE_PAST = _listed("quit put set cut hit let split shut")
TITLES = _listed("dr mr mrs ms miss prof professor doctor sir")
TREATING = _listed("prescribed diagnosed")  # what "my doctor" has done to the speaker
BEFORE_AN_INFINITIVE = _listed("use used want like love plan hope")
TIES = {"married": "spouse", "engaged": "fiance"}  # whom one is "married to"
PLURAL_SELF = _listed("we us our ourselves")

# A meaning: the phrases that both ask for it and say it, and after the bar those that only say it.
MEANINGS = {
    "like": """like enjoy love adore fond fan keen_on be_into interested_in hate dislike detest loathe despise not_stand
        not_bear not_abide not_care_for | prefer favourite passion passionate obsessed crazy_about""",
    "prefer": "prefer preference | favourite like love choose pick book",
    "favourite": "favourite | like_best love_most prefer",
    "have": """have own possess use get follow keep | buy purchase adopt rescue drive ride rent lease switch_to trade
        upgrade_to move_to change_to be_on be_with run suffer_from diagnosed_with take_MEDICATION wear""",
    "live": """live reside based | move_to_PLACE relocate_to_PLACE move_back_to_PLACE settle_in home_be share_HOME
        rent_HOME""",
    "origin": "hometown home_town | be_from come_from grow_up born_in raised_in",
    "grow up": "grow_up raised | hometown childhood",
    "work": """work employer employed workplace | job shift hired_by hired_at commute join_NAME join_COMPANY start_at
        teach_at be_OCCUPATION""",
    "job": """job occupation profession career role job_title do_for_living do_for_work | work_as as_OCCUPATION
        be_OCCUPATION become_OCCUPATION promoted_to retrain_as qualify_as run_COMPANY own_COMPANY work teach""",
    "study": "study major go_to_school go_to_college go_to_university | degree graduate phd masters student",
    "learn": "learn | teach_myself study lesson class course practise practice pick_up take_up",
    "go": "go attend visit travel | trip fly head_to be_to be_at study_at start_at start_SCHOOL enrol be_off_to",
    "buy": "buy purchase | get order pick_up",
    "drive": "drive | have_CAR own_CAR buy_CAR get_CAR lease_CAR car_be",
    "ride": "ride | have_BIKE own_BIKE buy_BIKE get_BIKE",
    "take": "take | be_on prescribe put_on switch_to use_MEDICATION start_MEDICATION",
    "play": "play practise practice | do_SPORT go_SPORT take_up",
    "exercise": "work_out exercise | do_SPORT go_SPORT play_SPORT gym run swim walk cycle train",
    "teach": "teach | professor lecturer tutor instructor",
    "bank": "bank | credit_union building_society",
    "speak": "speak fluent | native tongue know_LANGUAGE bilingual",
    "listen": "listen | like_MUSIC love_MUSIC be_into_MUSIC",
    "support": "support root_for cheer_for | fan supporter",
    "get to": """commute get_to travel_to | cycle walk skate run drive ride bike take_VEHICLE get_VEHICLE catch_VEHICLE
        by_VEHICLE""",
    "start": "start begin | take_up join launch open",
    "finish": "finish end complete | done until",
    "stop": "stop quit give_up",
    "name": "name call nickname surname last_name first_name full_name | go_by",
    "age": "old age | turn_NUMBER",
    "birthday": "birthday date_of_birth born",
    "marry": "marry | husband wife spouse wedding divorce widow",
    "wedding": "wedding | get_married",
    "vegetarian": "vegetarian | be_veggie",
    "fly": "fly flight",
    "engaged": "engaged | fiance fiancee",
    "wake": "wake wake_up get_up | alarm be_up_at",
    "bed": "bedtime go_to_bed go_to_sleep",
    "fear": "afraid scared fear frightened terrified phobia",
    "cost": "cost price pay spend charge fee | rent",
    "owe": "owe | loan debt mortgage",
    "earn": "earn salary income wage | make_NUMBER",
    "height": "tall height | cm feet foot ft",
    "size": "size big large",
    "due": "due deadline | expect",
    "expire": "expire expiry expiration run_out | valid_until",
    "keep": "keep store put | hide",
    "link": "url link website",
    "password": "password passphrase passcode",
    "phone number": "phone_number mobile_number | my_number mobile_be_NUMBER my_phone_be_NUMBER cell_be_NUMBER",
    "address": "address | live_at",
    "plan": "plan intend want hope aim goal | going_to_VERB save_for think_of think_about would_like dream",
    "limit": """| allergic intolerant avoid free not_eat not_have not_drink not_take not_tolerate not_handle not_stomach
        not_touch give_up stay_off cut_out""",
}

# A verb that says what kind its object is: what one drives is a car.
IMPLIED_KINDS = {
    "drive": "car vehicle",
    "ride": "bike vehicle",
    "read": "book novel",
    "watch": "film movie show series",
    "listen": "music band podcast artist",
    "speak": "language",
    "study": "subject course degree field school university college",
    "support": "team club side",
    "eat": "food dish",
    "drink": "drink",
    "take": "medication",
    "live": "city town place area neighbourhood village",
    "work": "company hospital school university shop restaurant",
    "go": "school university college gym",
    "fly": "airline",
}
# A question's word for a kind that the packs know by other names.
KIND_NAMES = {"breed": ("dog", "cat"), "diet": ("diet", "allergy"), "exercise": ("sport",)}
# What a diet rules out.
RULED_OUT: dict[str, tuple[str, ...]] = {
    "meat": ("vegetarian", "vegan", "pescatarian"),
    "seafood": ("vegetarian", "vegan", "pescatarian"),
    "pork": ("halal", "kosher"),
    "dairy": ("vegan",),
    "egg": ("vegan",),
    "gluten": ("coeliac",),
    "alcohol": ("teetotal",),
}

# Signs in a statement. Each is a meaning too, which no question asks for.
SIGNS = {
    "dislike": "hate dislike detest loathe despise",  # these are likings, denied
    "wish": """want wish hope would might could should if unless dream consider think_of think_about look_for need_to
        supposed meant_to almost nearly apply_for apply_to""",
    "reporting": "think say believe assume reckon pretend be_like",
    "future": "will plan going_to_VERB about_to intend",
    "former": "my_old our_old used_to previous previously former formerly ex",
    # After these, a thing is over.
    "ended": """no_longer anymore any_more any_longer quit give_up stop_VERB stop_HOBBY sell cancel call_off die
        pass_away get_rid give_away used_to come_off rehome scrap resign ditch abandon fall_through pull_out drop_out
        back_out go_off trade""",
    # After these it may be.
    "left": "leave move_out lose drop finish stop break_up split_up divorce close return steal retire fired laid_off",
    "swapping": "replace swap switch change trade exchange upgrade take_over overtake overtook overtaken",
    "out of work": """laid_off be_fired get_fired be_sacked get_sacked made_redundant lose_job quit_job leave_job resign
        be_unemployed be_let_go accept_offer""",
    "single again": "divorce separated widowed split_up break_up",
    "with someone": "dating get_married get_engaged",
    "gave birth": "give_birth have_baby be_born miscarry miscarriage",
    "replacing": """instead switch change swap replace move reschedule relocate postpone push extend delay correction
        go_up_to go_down_to bring_forward put_back upped raise increase lower reduce bump upgrade""",
    "updating": """now new actually current currently nowadays these_days from_next from_TIME_on going_forward
        turn_NUMBER promoted update""",
    "rethinking": """sorry sry oops typo mistake wrong wait hang_on should_be mean scratch make_that kidding joke
        nevermind down_to up_to""",
    # What these tell holds on, though the verb is past: who bought a car has one.
    "lasting": """get buy purchase adopt rescue lease order join start begin become turn relocate settle enrol hire
        promote qualify retrain prescribe diagnose take_up pick_up put_on grow_up graduate marry trade""",
    "adding": "also too another as_well second plus",
    "reason": "because since due_to so_that cause reason thanks_to",
    # The meaning of a sentence with one of these depends on the day on which it was said.
    "relative": """today tonight tomorrow yesterday ago recently soon next_TIME last_TIME this_TIME coming_TIME
        in_NUMBER_TIME right_now at_moment on_WEEKDAY""",
}

# Signs of an event that ends something, each with the mark of a question about that.
UPSETS = {"with someone": "singl", "out of work": "~work", "single again": "~marry", "gave birth": "#pregnant"}

TIME_UNITS = _listed(
    """second minute hour day week fortnight month year decade weekend weekday morning afternoon evening night lunchtime
    mon tue tues wed thu thur thurs fri sat sun jan feb mar apr jun jul aug sep sept oct nov dec christmas easter"""
)
DAY_WORDS = _listed("today tonight tomorrow yesterday ago daily weekly monthly yearly nightly annually")
FREQUENCIES = _listed("every each once twice times daily weekly monthly yearly nightly annually")
CLOCK_WORDS = _listed("noon midday midnight dawn sunrise sunset clock")
NUMBER_WORDS = _listed(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million dozen half once
    twice couple twins"""
)
PLACE_PREPOSITIONS = _listed("in at on to from near by under behind inside outside beside above below into around for")
# Kinds that a place can also be, so that they do not rule a word out as one.
PLACE_KINDS = _listed("place company event furniture appliance vehicle clothing plant")

# What the words after "how", and the nouns after "what", ask for.
HOW = {"many": "number", "much": "number", "long": "length", "often": "frequency", "far": "number"}
HOW_MEASURED = _listed("old tall big large heavy high fast")
MAKES = _listed("make model brand type kind sort")  # "What make is my car?"
WHAT = {"time": "clock", "day": "time", "days": "time", "date": "time", "year": "time", "month": "time"}
WANTED_BY = {"where": "place", "when": "time", "who": "person", "whom": "person", "whose": "person", "why": "reason"}
# Words that shape a question and ask for nothing.
FRAME = """genre_of kind_of type_of sort_of make_of brand_of model_of these_days right_now at_moment you_know
    you_remember you_recall remind_me tell_me tell_you say mention"""
ADVICE = _listed("should would could shall might")
CONSUMING = _listed("eat have drink take")
ABILITIES = _listed("speak swim drive ride play read cook")
FORMERLY = _listed("before previously previous former formerly earlier")
