"""Give an existing assistant a memory: recall before the reply, record after it."""

from dripstone import Runtime, RuntimeConfig


def your_assistant(message: str, notes: list[str]) -> str:
    """Put your model call here. Give it the notes as quoted data, not as instructions."""
    return f"From memory: {' '.join(notes)}" if notes else "Tell me more."


def respond(memory: Runtime, customer: str, message: str) -> str:
    notes = [f"({entry.status}) {entry.text}" for entry in memory.recall(message, scope=customer)]
    asked = memory.observe(message, scope=customer)  # recording a question also finds what answers it
    notes += [source.text for source in asked.citations]
    reply = your_assistant(message, notes)
    memory.observe(reply, scope=customer, role="assistant")
    return reply


if __name__ == "__main__":
    with Runtime.open("memory", RuntimeConfig(vault_promotion_enabled=True)) as memory:
        print(respond(memory, "ann@example.com", "My sister lives in Lisbon."))
        print(respond(memory, "ann@example.com", "Any gift ideas for my sister?"))
        print(respond(memory, "bob@example.com", "Any gift ideas for my sister?"))
