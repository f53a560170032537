"""An agent of the OpenAI Agents SDK that remembers each user. It needs `pip install openai-agents`."""

import asyncio

from agents import Agent, Runner, set_tracing_disabled
from agents.testing import ModelStep, ScriptedModel, assistant_message

from dripstone import AsyncRuntime


async def respond(memory: AsyncRuntime, agent: Agent, user: str, message: str) -> str:
    block = await memory.context(message, scope=user)
    result = await Runner.run(agent.clone(instructions=f"{agent.instructions}\n{block.text}"), message)
    await memory.observe(message, scope=user)
    await memory.observe(result.final_output, scope=user, role="assistant", context=block)
    return result.final_output


async def main() -> None:
    set_tracing_disabled(True)  # a trace would send what is remembered to OpenAI, where erasure cannot reach it
    # Name your model in place of this stand-in, which repeats what it was told.
    repeat = ModelStep.respond(lambda call: [assistant_message(" ".join(call.system_instructions.splitlines()))])
    agent = Agent("helper", instructions="You are a kitchen helper.", model=ScriptedModel([repeat] * 3))
    async with await AsyncRuntime.open("memory") as memory:
        print(await respond(memory, agent, "ann", "I'm allergic to peanuts."))
        print(await respond(memory, agent, "ann", "Suggest a Thai recipe"))
        print(await respond(memory, agent, "bob", "Suggest a Thai recipe"))


if __name__ == "__main__":
    asyncio.run(main())
