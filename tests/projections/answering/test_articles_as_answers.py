import pytest

TEXT = "Refunds take 5 days.\nSee https://shop.example/refunds"
QUESTIONS = ["How long does a refund take?", "When will I get my refund?", "My refund has not arrived"]


def teach(memory, text, questions):
    memory.accept(memory.teach(text, questions=questions).id, reviewer="rae")


@pytest.mark.parametrize("text", QUESTIONS)
def test_a_sure_match_gives_the_title_then_the_whole_text_even_to_a_statement(memory, text):
    teach(memory, TEXT, QUESTIONS)
    turn = memory.chat(text, scope="s")
    assert (turn.grounding_source, [(each.kind, each.text) for each in turn.citations]) == (
        "corpus",
        [("article", TEXT)],
    )
    assert turn.reply.startswith(f"{QUESTIONS[0]}\n{TEXT}\n")


def test_an_unsure_match_suggests_titles_and_grounds_nothing(memory):
    teach(memory, TEXT, QUESTIONS)
    teach(memory, "Use the form.", ["How do I ask for a refund?"])
    turn = memory.chat("refund?", scope="s")
    assert turn.grounding_source == "none"
    assert {each.kind for each in turn.citations} == {"article"}
    assert "How do I ask for a refund?" in turn.reply
    assert "Use the form." not in turn.reply


def test_the_askers_own_facts_come_first_and_definitions_last(memory):
    teach(memory, "It is on your invoice.", ["What is my customer number?"])
    teach(memory, "Ours is called Moat.", ["What is a firewall?"])
    memory.observe("My customer number is 7731.", scope="ann")
    assert "7731" in memory.chat("What is my customer number?", scope="ann").reply
    assert "invoice" in memory.chat("What is my customer number?", scope="bob").reply
    assert "Moat" in memory.chat("What is a firewall?", scope="bob").reply
