import json
import zipfile
from datetime import UTC, datetime

import pytest
from imported import jsonl, keys, scopes

from dripstone.importers.files.sources import FREE_EXPANSION, MAX_LINE


def openai(*texts):
    return {"messages": [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]}


def node(parent, role, *parts, **more):
    return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": parts}, **more}}


def chatgpt(id="c", leaf="reply", **more):
    mapping = {
        "reply": node("edit", "assistant", "Noted."),
        "root": {"parent": None, "message": None},
        "hidden": node("root", "user", "Profile", metadata={"is_visually_hidden_from_conversation": True}),
        "draft": node("hidden", "user", "I live in Oslo."),
        "edit": node("hidden", "user", {"content_type": "image_asset_pointer"}, "I live in Lima.", create_time=1.5),
    }
    return {"id": id, "current_node": leaf, "mapping": mapping, **more}


def claude(account=None):
    blocks = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "Hello."}]
    messages = [
        {"uuid": "a", "sender": "human", "text": "Hi.", "content": [], "parent_message_uuid": "0"},
        {"uuid": "b", "sender": "assistant", "text": "First try.", "parent_message_uuid": "a"},
        {"uuid": "c", "sender": "assistant", "text": "Hmm. Hello.", "content": blocks, "parent_message_uuid": "a"},
    ]
    return {"uuid": f"chat of {account}", "chat_messages": messages, "account": account and {"uuid": account}}


def said(turns):
    return [(turn.role, turn.text) for turn in turns]


def test_openai_content_comes_in_many_shapes(read):
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "content": [{"type": "image_url", "image_url": {}}, {"type": "text", "text": "This?"}]},
        {"role": "assistant", "content": None},
        {"role": "assistant", "tool_calls": []},
        {"role": "function", "name": "look", "content": "A cat."},
    ]
    for content in (jsonl({"messages": messages}), messages, jsonl(messages, [])):
        assert said(read(content)) == [("user", "This?"), ("tool", "A cat.")]
        assert read.tally.skipped == {"system prompt": 1, "no text": 2}


def test_conversations_without_ids_never_share_a_scope(read):
    assert scopes(read(jsonl(openai("Hi", "A"), openai("Hi", "B"), openai("Hi", "B")))) == [0, 0, 1, 1, 2, 2]
    assert (read.tally.format, read.tally.own_scopes) == ("openai", 3)


def test_joined_conversations_without_ids_can_grow_and_change_places(read):
    earlier = keys(read(jsonl(openai("Hi", "A", "Yes"), openai("Hi", "B", "Yes")), scope="s"))
    later = keys(read(jsonl(openai("Hi", "B", "Yes", "C"), openai("Hi", "A", "Yes")), scope="s"))
    assert (len(earlier), len(later - earlier)) == (6, 1)


def test_sharegpt_with_or_without_a_wrapper(read):
    chat = {"id": 4, "conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hi"}]}
    for content in ([chat], chat, jsonl(chat), {"conversations": [chat]}):
        assert said(read(content)) == [("user", "Hi"), ("assistant", "Hi")]
        assert read.tally.format == "sharegpt"


def test_chatgpt_gives_the_current_branch_alone(read):
    turns = read([chatgpt(), chatgpt("private", is_do_not_remember=True)])
    assert said(turns) == [("user", "I live in Lima."), ("assistant", "Noted.")]
    assert [turn.at for turn in turns] == [datetime(1970, 1, 1, 0, 0, 1, 500_000, UTC), None]
    assert sorted(read.tally.skipped.values()) == [1, 1, 1]


@pytest.mark.parametrize("scope", [None, "me"])
def test_a_later_zipped_export_adds_only_the_new_turns(read, scope):
    earlier = keys(read([chatgpt(leaf="edit")], scope=scope))
    read.zip({"x/conversations-000.json": [chatgpt("d")], "x/conversations-001.json": [chatgpt()], "x/user.json": {}})
    later = keys(read(scope=scope))
    assert (len(earlier), len(later), earlier < later) == (1, 4, True)


def test_claude_gives_the_text_blocks_of_the_last_branch(read):
    assert said(read(claude())) == said(read([claude()])) == [("user", "Hi."), ("assistant", "Hello.")]
    assert said(read(claude() | {"current_leaf_message_uuid": "b"}))[1] == ("assistant", "First try.")


def test_claude_accounts_are_never_joined(read):
    assert {turn.scope for turn in read([claude("x"), claude("y")])} == {"x", "y"}
    assert {turn.scope for turn in read([claude("x")], scope="me")} == {"me"}
    assert "several accounts" in read.refusal([claude("x"), claude("y")], scope="me")


@pytest.mark.parametrize(
    ("content", "start"),
    [
        ([chatgpt(leaf="gone")], "conversation 1: current_node"),
        ([{"current_node": "a", "mapping": {"a": node("a", "user", "secret")}}], "conversation 1: its messages'"),
        ([openai("a"), {"messages": [{"content": "secret"}]}], "conversation 2, message 1: role is missing"),
        ([openai("a"), 7], "conversation 2: not a conversation"),
        (json.dumps([openai("secret")], indent=0)[:-9], "line 6: not valid JSON"),
        ('[\n{"messages": secret}]', "line 2: not valid JSON"),
        ('[\n{"messages": []}]\n[]', "line 3: more JSON follows"),
        pytest.param("[" * 100_000, "line 1: JSON nested deeper", id="deep"),
        pytest.param('["' + "x" * (MAX_LINE + 2_000_000), "line 1: a value is longer", id="long"),
    ],
)
def test_a_broken_export_is_refused_with_its_place(read, content, start):
    error = read.refusal(content)
    assert error.startswith(f"input, {start}")
    assert "secret" not in error


def test_archives_that_cannot_be_read_say_why(read):
    read.zip({"conversations.json": " " * (FREE_EXPANSION + 1)})
    assert "expands past the limit" in read.refusal()
    read.zip({"conversations.json": []}, zipfile.ZIP_BZIP2)
    assert "unpack it" in read.refusal()
    assert "damaged" in read.refusal(read.path.read_bytes()[:40])
    read.zip({"xl/workbook.xml": ""})
    assert "save a spreadsheet as CSV" in read.refusal()
    read.zip({"conversations.json": "[\n{]"})
    assert read.refusal().startswith("input, conversations.json, line 2: not valid JSON")


SLACK = {
    "users.json": [{"id": "U1", "name": "ann"}, {"id": "U2", "name": "bo"}, {"id": "U3", "name": "ci", "is_bot": True}],
    "channels.json": [{"id": "C1", "name": "ops"}],
    "ops/2024-03-02.json": [{"ts": "1709370000.000100", "user": "U2", "text": "Fixed", "edited": {"ts": "9.0"}}],
    "ops/2024-03-01.json": [
        {"ts": "1709284400.000100", "subtype": "channel_join", "user": "U1", "text": "<@U1> has joined"},
        {"ts": "1709284500.000200", "user": "U1", "text": "<@U2> R&amp;D &amp;lt; <#C1> <!here> <https://a.test|doc>"},
        {"ts": "1709284600.000000", "subtype": "bot_message", "username": "pager", "text": "Disk at 90%"},
        {"ts": "1709284700.000000", "user": "U3", "text": "Build passed"},
    ],
    "D024/2024-03-01.json": [{"ts": "1709284500.000200", "user": "U1", "text": "Between us"}],
}


def test_slack_channels_and_direct_conversations_are_scopes(read):
    read.zip(SLACK | {"__MACOSX/ops/._2024-03-01.json": "\0"})
    turns = read(scope="ignored")
    assert [(turn.scope, turn.speaker, turn.role, turn.text) for turn in turns] == [
        ("D024", "ann", "user", "Between us"),
        ("ops", "ann", "user", "@bo R&D &lt; #ops @here doc (https://a.test)"),
        ("ops", "pager", "tool", "Disk at 90%"),
        ("ops", "ci", "tool", "Build passed"),
        ("ops", "bo", "user", "Fixed"),
    ]
    assert (turns[1].id, turns[1].at) == ("1709284500.000200", datetime(2024, 3, 1, 9, 15, 0, 200, UTC))
    assert turns[4].id == "1709370000.000100/edited-9.0"
    assert (read.tally.format, read.tally.skipped) == ("slack", {"channel notice": 1})


def test_an_unpacked_slack_export_reads_as_its_archive_does(read, tmp_path):
    read.zip({f"Export/{name}": content for name, content in SLACK.items()})
    zipped = read()
    with zipfile.ZipFile(read.path) as archive:
        archive.extractall(tmp_path / "unpacked")
    read.path = tmp_path / "unpacked" / "Export"
    assert read() == zipped != []


def test_two_workspaces_in_one_archive_share_no_channel(read):
    read.zip({f"{team}/ops/2024-03-02.json": SLACK["ops/2024-03-02.json"] for team in "ab"})
    assert [turn.scope for turn in read()] == ["a/ops", "b/ops"]
