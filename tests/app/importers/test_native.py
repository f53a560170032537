import json
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from imported import jsonl, keys, scopes

from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import Case
from dripstone.events.schema.messages import Message
from dripstone.events.schema.readings import Claim
from dripstone.importers.files.sources import MAX_LINE
from dripstone.importers.records import read_records
from dripstone.importers.transcripts import ImportOptions, Tally, read_transcript

FULL = {
    "scope": "ann@example.com",
    "conversation": "c1",
    "speaker": "Ann",
    "role": "user",
    "id": 0,
    "at": "2025-07-24T19:00:00-07:00",
    "text": " We use\u2028Vim\x85\t🙂",
    "boundary_clean": False,
    "claims": [{"subject": "self", "connective": "use", "object": "vim"}],
}
TURNS = [{"scope": "s", "text": "One."}, {"scope": "s", "text": "Two.", "role": "assistant"}]


@pytest.mark.parametrize("extra", [{}, {"unknown": 1}, {"id": 0.0, "role": " User"}])
def test_every_field_is_kept(read, extra):
    at, claims = datetime(2025, 7, 25, 2, tzinfo=UTC), (Claim("self", "use", "vim"),)
    assert read(json.dumps(FULL | extra, ensure_ascii=False), scope="other") == [
        Message("ann@example.com", FULL["text"], "Ann", "user", "c1", "0", at, False, claims)
    ]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + jsonl(*TURNS).replace("\n", "\r\n"),
        "\n" + jsonl(*TURNS).replace("\n", "\n  \n").rstrip(),
        "".join("\ufeff" + jsonl(turn) for turn in TURNS),
        json.dumps(TURNS),
        json.dumps(TURNS, indent=2),
        "\n".join(json.dumps(turn, indent=2) for turn in TURNS),
        jsonl(*({key.title(): value for key, value in turn.items()} for turn in TURNS)),
    ],
)
def test_other_ways_of_saving_give_the_same_turns(read, content):
    assert read(content) == read(jsonl(*TURNS))
    assert [turn.speaker for turn in read(content)] == ["user", "assistant"]


def test_prompts_and_empty_turns_are_counted(read):
    assert len(read(jsonl({"role": "system", "text": "Be brief."}, {"text": " "}, {"text": "Hi"}))) == 1
    assert read.tally.skipped == {"system prompt": 1, "no text": 1}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "secret', "not valid JSON"),
        ('{"txt": "secret"}', "text is missing"),
        ('{"text": 5}', "text must be"),
        ('"secret"', "a turn must be a JSON object"),
        ('{"text": "secret", "role": "secret"}', "the role is not"),
        ('{"text": "secret", "at": "secret"}', "the time is not"),
        ('{"text": "secret", "id": "live:1"}', "ids that start with"),
        ('{"text": "secret", "scope": ["a"]}', "scope must be"),
        ('{"text": "secret", "boundary_clean": "perhaps"}', "boundary_clean must be"),
        ('{"text": "secret", "claims": [{}]}', "claims: "),
        pytest.param('{"text": "secret", "x": ' + "[" * 100_000, "JSON nested deeper", id="deep"),
        pytest.param("x" * (MAX_LINE + 1), "longer than the limit", id="long"),
    ],
)
@pytest.mark.parametrize("scope", [None, "s"])
def test_a_bad_line_is_named_and_not_quoted(read, line, cause, scope):
    error = read.refusal('{"text": "Fine."}\n\n' + line + "\n", scope=scope)
    assert error.startswith(f"input, line 3: {cause}")
    assert "secret" not in error


def test_another_encoding_is_refused_on_its_line_until_it_is_named(read):
    content = '{"text": "Fine."}\n{"text": "Café"}\n'
    assert read.refusal(content.encode("cp1252")).startswith("input, line 2: not UTF-8")
    assert "`encoding`" in read.refusal(content.encode("utf-16"))
    assert read(content.encode("cp1252"), encoding="cp1252") == read(content.encode("utf-16"), encoding="utf-16")


@pytest.mark.parametrize(
    "options",
    [{"format": "xml"}, {"encoding": "zip"}, {"timezone": "../Mars"}, {"columns": {"colour": "x"}}, {"scope": " "}],
)
def test_a_bad_option_is_refused(read, options):
    assert "line" not in read.refusal(jsonl(*TURNS), **options)


def test_a_missing_file_is_named(read):
    assert read.refusal() == "input: No such file or directory"


def test_each_conversation_has_a_scope_of_its_own_unless_one_is_given(read):
    content = jsonl(*({"conversation": name, "text": "Hello"} for name in "aba"))
    assert (scopes(read(content)), read.tally.own_scopes) == ([0, 1, 0], 2)
    assert ({turn.scope for turn in read(content, scope="all")}, read.tally.own_scopes) == ({"all"}, 0)


def test_one_conversation_id_in_two_files_is_not_one_scope(read):
    ann, bo = (read(jsonl({"conversation": 1, "text": f"I am {name}."})) for name in ("Ann", "Bo"))
    assert ann[0].scope != bo[0].scope


def test_turns_outside_any_conversation_are_one_only_if_one_user_speaks(read):
    chat = [{"text": "Hello", "speaker": "ann"}, {"text": "Hello", "role": "assistant"}]
    assert scopes(read(jsonl(*chat))) == [0, 0]
    assert scopes(read(jsonl(*chat, {"text": "Hello", "speaker": "bo"}, chat[0]))) == [0, 1, 2, 0]
    assert "`scope`" in read.tally.notes[0]


def test_two_files_that_only_open_alike_share_no_scope(read):
    ann, bo = (read(jsonl({"text": "Hello"}, {"text": f"I am {name}."})) for name in ("Ann", "Bo"))
    assert ann[0].scope != bo[0].scope


@pytest.mark.parametrize("id", [1, "first"])
def test_ids_of_joined_conversations_do_not_collide(read, id):
    assert len(keys(read(jsonl(*({"conversation": name, "id": id, "text": name} for name in "ab")), scope="s"))) == 2


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.fixed_dictionaries({"conversation": st.sampled_from("ab"), "text": st.sampled_from("xy")}), min_size=1),
    st.integers(1, 8),
    st.sampled_from([None, "s"]),
)
def test_a_longer_export_adds_exactly_the_new_turns(read, turns, cut, scope):
    later = read(jsonl(*turns), scope=scope)
    assert read(jsonl(*turns[:cut]), scope=scope) == later[:cut]
    assert len(keys(later)) == len(turns)


def test_turns_stream_with_their_place_and_progress(read):
    read.path.write_text(jsonl(*[TURNS[0]] * 10_000))
    tally = Tally()
    seen = [(turn.place, tally.fraction) for turn in read_transcript(read.path, ImportOptions(), tally)]
    assert seen[5_000][0] == "line 5001"
    assert 0.2 < seen[5_000][1] < 0.7
    assert (tally.format, tally.fraction) == ("native", 1)


def test_records_are_typed_and_a_bad_one_is_named(tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"id": "a", "expected_terms": ["disk"]}\r\n\r\n{"id": "b"}')
    assert read_records(path, Case) == [Case("a", expected_terms=("disk",)), Case("b")]
    path.write_text('{"id": "a"}\n\n{"id": "b", "promt": "Why?"}\n')
    with pytest.raises(InputError, match=r"cases\.jsonl, line 3: .*promt"):
        read_records(path, Case)
