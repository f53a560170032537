"""Short ways to hold a conversation with a runtime."""

from pathlib import Path

from dripstone import RuntimeConfig

OPS_DAY = Path(__file__).with_name("ops_day.jsonl")  # a day at a help desk for servers
PROMOTING = RuntimeConfig(vault_promotion_enabled=True)
QUESTION = "Why do we get disk alerts?"
CAUSE = "Disk alerts are caused by log growth."


def wait(memory, turns=6, scope="s"):
    for _ in range(turns):
        memory.observe("ok thanks", scope=scope, speaker="bystander")


def statuses(memory, scope="s"):
    return {entry.text: entry.status.value for entry in memory.entries(scope=scope)}


def only_entry(memory, scope="s"):
    (entry,) = memory.entries(scope=scope)
    return entry


def taught(memory, sentence, **options):
    return memory.accept(memory.teach(sentence, **options).id, reviewer="rae")


def stored_bytes(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in sorted(root.rglob("*")) if path.is_file()}
