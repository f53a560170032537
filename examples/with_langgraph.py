"""A LangGraph assistant that remembers each user across threads. It needs `pip install langgraph`."""

from typing import Any

from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from dripstone import Runtime, plain


class State(MessagesState):
    block: dict[str, Any]  # a checkpointer stores plain data


def assistant(memory: Runtime, model: Runnable) -> Runnable:
    def remember(state: State, config: RunnableConfig) -> dict[str, Any]:
        user, message = config["configurable"]["user"], state["messages"][-1]
        block = memory.context(message.text, scope=user)
        memory.observe(message.text, scope=user, id=message.id)  # the id makes a rerun of this node harmless
        return {"block": plain(block)}

    def reply(state: State, config: RunnableConfig) -> dict[str, Any]:
        user, block = config["configurable"]["user"], state["block"]
        answer = model.invoke([SystemMessage(f"You are a kitchen helper.\n{block['text']}"), *state["messages"]])
        memory.observe(answer.text, scope=user, role="assistant", context=block["receipt"])
        return {"messages": [answer]}

    graph = StateGraph(State).add_sequence([remember, reply]).add_edge(START, "remember")
    return graph.compile(checkpointer=InMemorySaver())


if __name__ == "__main__":
    # Put your chat model here. This stand-in repeats what it was told.
    model = RunnableLambda(lambda messages: AIMessage(" ".join(messages[0].text.splitlines())))
    with Runtime.open("memory") as memory:
        graph = assistant(memory, model)
        chats = [
            ("ann", "I'm allergic to peanuts."),
            ("ann", "Suggest a Thai recipe"),
            ("bob", "Suggest a Thai recipe"),
        ]
        for thread, (user, text) in enumerate(chats):
            state = graph.invoke({"messages": [("user", text)]}, {"configurable": {"user": user, "thread_id": thread}})
            print(state["messages"][-1].text)
