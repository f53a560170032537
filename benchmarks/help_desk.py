"""A small model-labelled help desk, far from servers: articles, other ways of asking for them, and near misses."""

# An article's questions, and after the bar other wordings that should get it.
_ARTICLES = """
What are your opening hours?; When do you open?; What time do you close?; Are you open on Sundays?; Opening times
 | what hours are you open; When does the gym open on Saturday?; what time do you open tomorrow; Are you open late?
How do I cancel my membership?; I want to cancel; Please end my membership; Cancel my subscription
  How can I quit the gym?
 | I'd like to cancel my membership please; how to cancel membership; Can I terminate my membership?; I wish to quit
Can I freeze my membership?; Can I pause my membership while I travel?; Put my membership on hold
  I need to suspend my plan; Pause my account for a month
 | Is it possible to pause my membership?; I want to freeze my plan for two months; can my membership be put on hold
How much does a membership cost?; What are your prices?; How much is it per month?; What is the monthly fee?; Price list
 | what does membership cost; How much do you charge a month?; What is the price of a membership?; monthly price?
How do I book a class?; I want to sign up for yoga; Can I reserve a place in a class?; Book a spin class
  Where do I book classes?
 | How can I book a yoga class?; I'd like to reserve a class; booking a class; Can I sign up for a class online?
Is there parking?; Where can I park?; Do you have a car park?; Is parking free?; Can I leave my car there?
 | Do you have parking?; where do I park my car; Is the car park free for members?; any parking nearby
I lost my locker key; My locker key is missing; I can't find my locker key; What if I lose the key to my locker?
  Lost key
 | I have lost the key for my locker; locker key lost, what now; I misplaced my locker key
Can I bring a guest?; Can my friend come with me?; Do you have guest passes?; May I bring a friend?
  Day pass for a visitor
 | Can I bring my friend along?; Are guests allowed?; how do I get a guest pass
How do I reset my password?; I forgot my password; I can't log in; My password doesn't work; Change my password
 | forgot password; How can I reset the password?; I am unable to log in to the app; I don't remember my password
Do you ship to Canada?; Can you deliver to Canada?; Shipping to Canada; I live in Canada, can I order?
  Is delivery to Canada possible?
 | Do you deliver to Canada?; can you ship my order to canada; Can I get this shipped to Canada?
Where is my order?; My order hasn't arrived; Track my order; When will my parcel come?
  I am still waiting for my package
 | where's my order; My package has not arrived yet; How can I track my order?; When will my order arrive?
How do I turn off notifications?; Stop sending me notifications; Disable the reminders; Too many notifications
  Switch off alerts
 | How can I turn notifications off?; please stop the notifications; turn off reminders
"""
_UNANSWERABLE = """
Do you ship to Mexico?; Do you deliver to Australia?; Where is my refund?; How do I cancel my order?
How do I cancel a class?; How do I turn on notifications?; How much does a towel cost?; Is there a sauna?
I lost my phone; I lost my membership card; Can I bring a dog?; How do I reset my locker?; How do I book a massage?
Where is the pool?; Why do you close?; Can I upgrade my membership?; Can I transfer my membership to my wife?
How do I change my address?; What are your values?; My order arrived broken; I like coffee.; Thanks, that is all
Do you have a creche?; Is the pool heated?; Can I pay in cash?; Who is the manager?; I forgot my towel
"""


def _split(text: str) -> list[str]:
    return [each.strip() for each in text.replace("\n", ";").split(";") if each.strip()]


_ROWS = [row.split("|") for row in _ARTICLES.replace("\n |", "|").replace("\n  ", ";").strip().splitlines()]
ARTICLES = [_split(questions) for questions, _ in _ROWS]
# Each text with the place of its article, or None.
ASKED = [(text, place) for place, (_, asked) in enumerate(_ROWS) for text in _split(asked)]
ASKED += [(text, None) for text in _split(_UNANSWERABLE)]
