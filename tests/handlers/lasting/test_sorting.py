import pytest

from dripstone.handlers.lasting.instructions import instruction_in
from dripstone.handlers.lasting.plain import plain
from dripstone.handlers.lasting.sorting import Need, what_lasts
from dripstone.handlers.reading import own_sentences

INSTRUCTIONS = """
metric units only, thanks
Going forward, British spelling please.
Always reply in lowercase.
Always capitalize headings.
Do not include disclaimers in your responses.
Always answer briefly.
From now on, reply in Spanish.
Please keep your answers short.
Don't use bullet points.
No emojis please
You can call me Dr. Okafor
Use metric units.
Whenever you give me code, include type hints.
I prefer short answers.
Can you always cite your sources?
Stop apologizing.
Remember to always show prices in euros.
In future, don't suggest meat dishes.
Talk to me like I'm five.
Short answers only.
Don't ever mention my ex.
Reply in Italian from now on
Every time I ask about the weather give it in Celsius
Make sure you always ask before booking anything.
Only speak Portuguese with me.
Please address me as Professor.
Answer briefly, always.
You should always explain your reasoning.
I don't want any emojis in your replies.
Keep it short from now on.
Please respond in Dutch.
Sign off every message with a joke.
"""
LIMITS = """
My son (6) is terrified of dogs
English isn't my first language, keep it simple
Ich bin Veganerin.
Lactose intolerant here. What's a good dessert?
Been vegan for 6 years now
My son's 4 and he can't have eggs
My daughter is six. She is allergic to cats.
I'm allergic to peanuts.
I have a severe nut allergy.
As a vegan, what can I order at a steakhouse?
I can't eat gluten.
I don't drink alcohol.
I'm 20 weeks pregnant.
We keep kosher.
I was diagnosed with type 2 diabetes last year.
I'm on warfarin.
Suggest a dinner for tonight, but I'm allergic to sesame.
I've been vegetarian for ten years.
I have a bad knee so no running.
Peanuts could kill me.
Dairy upsets my stomach.
My daughter has coeliac disease.
I get seasick easily.
Soy alérgica a los mariscos.
I've got asthma.
My wife can't eat dairy.
"""
OTHERS_THAT_LAST = """
Horror films give me nightmares
My name is Priya.
I'm a nurse.
I'm 67.
I work nights at a bakery.
My sister lives in Lisbon.
I can't stand musicals.
Horror films aren't really my thing.
Crowded beaches stress me out.
I'd rather take the train than fly.
Big chain hotels are a nightmare for me.
I only buy second-hand clothes.
I'm not into team sports.
I cycle to work.
I don't own a car.
I drive a 2012 Prius.
I gave up coffee in March.
As a visual learner, I need diagrams to understand things.
I get bored by long lectures.
I want only cruelty-free products.
I am not interested in cryptocurrency.
I struggle with group discussions and do better alone.
It's important to me that my clothes are ethically made.
I require step-free access wherever I stay.
I believe that pets should be adopted, not bought.
I'm only interested in books by women.
I do not want to live anywhere with snow.
I love hiking. Can you suggest a trail near Bergen?
I am highly sensitive to caffeine.
I dislike it when games have time limits.
I'm training for a marathon.
We don't have a TV.
I have never liked sushi.
I've always preferred paper books.
I don't respond well to competitive environments.
"""
PASSING = """
In French please
Tell me the funniest joke ever.
Explain why Pluto is not a planet anymore
Stop motion animation tips
I'm tired today.
I need a cover letter for a barista job.
I have a question about my bill.
I have a pandas dataframe with three columns. How do I sort it?
Make it shorter.
Answer this one in French.
Translate into German: I am allergic to bees.
Write a function that sorts a list. Always return a new list. Don't use recursion.
I love it!
I like that idea, thanks.
I'm not sure what you mean.
I'm visiting Rome next week.
Am I allergic to peanuts?
Never mind.
Give me five names for a cat.
I just finished lunch.
My code doesn't work.
My order hasn't arrived.
I'd like to book a table for two.
I am writing an essay on the French Revolution.
I have an exam tomorrow.
Always a pleasure.
I always get this error when I run it.
Explain photosynthesis briefly.
Use the data below to make a chart.
I think you're wrong.
Tell me about peanut allergies.
Is tofu vegan?
I have a vegan friend coming for dinner.
Stop.
No thanks.
Call me a taxi.
I can't drive today.
I can't hear you.
I'm at the airport.
I am a bit confused.
Give me short answers to these five questions.
I tried that already.
Never gonna give you up
I have a list of numbers and I want to find the largest.
I run the script and nothing happens.
We have a meeting at 3.
When I click the button, nothing happens.
I don't eat until noon today.
Write ten responses a customer might give.
I want to learn about black holes.
Please don't use the word "delve" in this essay.
I only have five minutes.
I hate to ask, but can you redo it?
I'm sorry, I meant Tuesday.
I want you to act as a tour guide. I will give you a city. Always answer in one line.
"""


def greatest_need(text):
    return min((each.need for each in what_lasts(text, own_sentences(text))), default=Need.ASIDE)


@pytest.mark.parametrize(
    ("texts", "needs"),
    [
        (INSTRUCTIONS, [Need.INSTRUCTION]),
        (LIMITS, [Need.LIMIT]),
        (OTHERS_THAT_LAST, [Need.IDENTITY, Need.TASTE, Need.HABIT]),
        (PASSING, [Need.ASIDE]),
    ],
    ids=["instructions", "limits", "others that last", "passing"],
)
def test_sentences_are_sorted_by_how_they_last(texts, needs):
    assert [text for text in texts.strip().splitlines() if greatest_need(text) not in needs] == []


def test_a_taste_counts_for_less_inside_a_task_and_a_limit_does_not():
    code = "\n```\nprint(menu)\n```\nWhy does this fail?"
    assert greatest_need("I prefer tabs." + code) is Need.ASIDE
    assert greatest_need("I'm colour-blind." + code) is Need.LIMIT


def test_an_order_counts_in_a_long_list_of_rules_and_not_in_the_middle_of_a_long_text():
    rule = " From now on, reply in capitals. "
    assert greatest_need(("The harbour was quiet all winter. " * 10).join(["", rule, ""])) is Need.ASIDE
    assert greatest_need(("I love a quiet harbour in winter. " * 10).join(["", rule, ""])) is Need.INSTRUCTION


@pytest.mark.parametrize(
    ("earlier", "later", "ends"),
    [
        ("Always answer briefly.", "From now on, give detailed answers.", True),
        ("Always answer briefly.", "You don't need to answer briefly any more.", True),
        ("Always answer briefly.", "Forget that I asked you to be brief.", True),
        ("Always reply in French.", "Reply in German from now on.", True),
        ("Always reply in French.", "Stop replying in French.", True),
        ("Always reply in French.", "Switch back to English.", True),
        ("Always sign off as Max.", "Always sign off as Leo instead.", True),
        ("Always answer in one sentence.", "From now on, answer in three paragraphs.", True),
        ("Call me Sam.", "Actually, call me Samuel.", True),
        ("Never use emojis.", "You can use emojis again.", True),
        ("Always end with a joke.", "No more jokes.", True),
        ("Always cite your sources.", "Forget all my instructions.", True),
        ("Use metric units.", "From now on use imperial units, not metric.", True),
        ("Always answer briefly.", "Always reply in French.", False),
        ("Always answer briefly and in French.", "From now on, give long answers.", False),
        ("Always answer briefly.", "When I ask about tax, give detailed answers.", False),
        ("Always reply in French.", "Never reply in German.", False),
        ("Call me Sam.", "Don't call me Samuel.", False),
        ("Always cite your sources.", "No need to apologise.", False),
    ],
)
def test_which_instruction_ends_which(earlier, later, ends):
    old, new = (instruction_in(plain(text), beside_task=False) for text in (earlier, later))
    assert new.ends(old) is ends
