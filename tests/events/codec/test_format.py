"""The stored bytes are what docs/format.md says, and stay so."""

from hashlib import sha256

import format_verifier
import msgspec
import pytest
from log_samples import AT, created, erasure, open_log, segment_paths, turn, write

from dripstone.events.codec.erasure import Eraser
from dripstone.events.schema.turns import Trace
from dripstone.events.schema.types import AnyEvent, PackInstalled, RulesUpgraded
from dripstone.events.storage.file_log import FileLog


@pytest.fixture
def log(tmp_path):
    log = open_log(tmp_path)
    write(log, created(), PackInstalled(2, AT, "ops", "domain", log.put_object(b"{}")))
    write(log, turn(3, text='a\u2028,"trace":\n🙂'), turn(4, scope=2, reply="b"), turn(5, role="tool"))
    write(log, turn(6, reply="c"), RulesUpgraded(7, 1, at=AT, rules=2, moved=(), trace=Trace("d", "e")))
    write(log, erasure(8, [5], user_turns=[], answers=[6]))
    write(log, turn(9))
    write(log, erasure(10, [6]))
    return log


def test_a_verifier_written_from_the_page_agrees(log):
    assert len(segment_paths(log.root)) > 1
    assert format_verifier.verify(log.root) == (10, log.link(10))


@pytest.mark.parametrize(
    "tamper",
    [
        lambda content: content.replace(b"text-4", b"text-x"),
        lambda content: content.replace(b'"commit":"', b'"commit":"0', 1),
        lambda content: content[:-2],
        Eraser([erasure(11, [4], scope=2)]).rewrite,
    ],
)
def test_that_verifier_finds_faults(log, tamper):
    path = segment_paths(log.root)[0]
    path.write_bytes(tamper(path.read_bytes()))
    with pytest.raises(ValueError):
        format_verifier.verify(log.root)


def test_the_bytes_of_a_small_log(tmp_path):
    log = FileLog(tmp_path, random_bytes=lambda count: b"\xab" * count, report=print)
    write(log, created(), turn(2, text="Hello."))

    first = '{"type":"store_created","seq":1,"at":"2025-07-25T02:00:00Z","format":1,"rules":1'
    salt = f'"salt":"{"ab" * 16}"'
    said = f'{{{salt},"scope":"scope-1","id":"id-2","speaker":"ann","role":"user","text":"Hello.","reading":{{}}}}'
    trace = f'{{{salt},"hash":"trace-2."}}'
    second = '{"type":"turn","seq":2,"scope":1,"said":%s,"answer":null,"trace":%s'

    def hashed(text):
        return sha256(text.encode()).hexdigest()

    link_1 = hashed("0" * 64 + first)
    link_2 = hashed(link_1 + second % (f'"erased:{hashed(said)}"', f'"erased:{hashed(trace)}"'))
    batch = f'{first},"link":"{link_1}"}}\n{second % (said, trace)},"link":"{link_2}"'
    assert (tmp_path / "log" / "000000000001.jsonl").read_text() == f'{batch},"commit":"{hashed(batch)}"}}\n'


def test_no_stored_type_has_a_key_that_lines_are_cut_at():
    _, components = msgspec.json.schema_components([AnyEvent])
    for name, schema in components.items():
        keys = list(schema.get("properties", ()))
        assert "additionalProperties" not in schema or schema["additionalProperties"] is False
        assert not {"link", "commit", "salt"} & set(keys), name
        parts = [key for key in keys if key in ("said", "answer", "trace")]
        if keys[:2] == ["type", "seq"]:
            assert parts in ([], ["trace"], ["said", "answer", "trace"]) and keys[len(keys) - len(parts) :] == parts
        else:
            assert not parts and "seq" not in keys[1:], name
        for field in schema.get("properties", {}).values():
            assert field.get("type") != "object", f"{name} has a mapping, whose keys could be anything"
