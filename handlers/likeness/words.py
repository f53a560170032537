"""English word lists for telling how alike two requests are. They belong to no one trade."""

# Courtesy, and the frame around a request. They say nothing of what is asked for.
COURTESY = """
    hi hii hey hello hallo hiya howdy greetings dear sir madam mam maam guys folks please pls plz kindly thanks thank
    thx ty cheers regards sincerely sorry excuse appreciate appreciated ok okay oh ah hm hmm um uh lol haha wow btw
    damn hell heck darn argh ugh
"""
# Words that any request might hold. Like function words, they count for little.
LIGHT = """
    want wanted wanna need like wish know help assist assistance explain wonder curious ask question understand
    try able possible way advise advice information detail let give make go take seem look think believe sure
    actually exactly currently recently earlier today yesterday ago bit little lot well good great one time happen
    idea reason anyway maybe perhaps somehow hope keep put figure solution basically easy best better
"""
NEGATIONS = """
    not no never nothing none cannot cant couldnt dont doesnt didnt isnt arent wasnt werent havent hasnt hadnt wont
    wouldnt aint unable
"""
# Each group is near enough in meaning for one request to be put with any of its words.
SYNONYMS = """
    price cost pricing, fee charge surcharge, buy purchase, cheap cheaper affordable inexpensive,
    discount coupon voucher promo promotion, refund reimburse reimbursement, invoice bill receipt,
    deliver delivery ship shipment dispatch courier, parcel package, arrive arrival come receive,
    track trace, late delay overdue, item product goods merchandise, shop store, seller merchant vendor retailer,
    cancel terminate revoke, delete remove erase, change modify alter edit amend update, replace replacement swap,
    begin start, end finish complete, book reserve reservation, register signup enrol enroll, login signin logon,
    password passcode passphrase, verify verification confirm validate, forget remember, find locate location,
    wrong incorrect inaccurate mistake, problem issue trouble difficulty, fail failure unsuccessful,
    decline reject refuse deny, broken faulty defective damaged, fix repair mend solve resolve, work function,
    show appear display see visible, lose misplace, steal theft rob, block lock freeze, unblock unlock,
    allow permit, accept support, choose select pick, job vacancy, rule policy,
    strange odd weird unusual suspicious unfamiliar, limit maximum restriction, abroad overseas foreign international,
    fast quick urgent asap, big large, small tiny, phone telephone mobile cellphone smartphone, app application,
    website site webpage, email mail, talk speak, agent representative human operator, call ring,
    guarantee warranty, holiday vacation, car vehicle, ill sick unwell, salary wage, rubbish garbage trash,
    reschedule postpone, doctor physician gp, colleague coworker, flat apartment
"""
# After a verb, each of a pair reverses the other: "turn on" is not "turn off".
OPPOSITE_PARTICLES = "in out, on off, up down, before after, with without, over under"
QUESTION_WORDS = "why where when how who"

# A text whose only topic words are these asks for nothing that could be taught.
CHATTER = """
    morning afternoon evening night day weekend bye goodbye goodnight later soon welcome nice cool awesome perfect fine
    lovely brilliant excellent wonderful amazing helpful alright right true correct yup nope nah yea ya huh eh heh hehe
    wtf omg brb nvm sup yo ppl people man dude mate friend buddy room channel chat alive home available free busy
    mean talk speak say answer reply respond read hear listen feel care matter mind guess suppose bother joke kid
    else next first last new old long quick simple stupid dumb silly noob newbie small minute second moment sec
    work use problem issue trouble wrong fix solve error experience familiar expert suggest suggestion clue thought
    hint tip luck name meet come back wait check find stuff any1 some1 test link stuck confused pm dm
"""
