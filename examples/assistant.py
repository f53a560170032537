"""Give an existing assistant a memory: get the context before the reply, and record both messages after it."""

from dripstone import Runtime


def your_model(system: str, message: str) -> str:
    """Put your model call here. This stand-in repeats what it was told."""
    return f"I was told: {' '.join(system.splitlines()) or 'nothing'}"


def respond(memory: Runtime, customer: str, message: str) -> str:
    block = memory.context(message, scope=customer)
    reply = your_model(block.text, message)
    memory.observe(message, scope=customer)
    memory.observe(reply, scope=customer, role="assistant", context=block)
    return reply


if __name__ == "__main__":
    with Runtime.open("memory") as memory:
        print(respond(memory, "ann@example.com", "I'm allergic to peanuts."))
        print(respond(memory, "ann@example.com", "Suggest a Thai recipe"))
        print(respond(memory, "bob@example.com", "Suggest a Thai recipe"))
