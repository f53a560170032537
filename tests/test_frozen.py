"""A store as the first release wrote it. If this fails, fix the code or write a migration: never change the store."""

import json
import shutil
from pathlib import Path

import format_verifier
import pytest

from dripstone import Checkpoint, Runtime

FROZEN = Path(__file__).parent / "frozen"
RECORDED = json.loads((FROZEN / "format-1.json").read_bytes())
EVENT_TYPES = {
    *("store_created", "settings_changed", "pack_installed", "split_stored", "corpus_seeded", "turn"),
    *("change_proposed", "gate_ran", "proposal_reviewed", "entry_ruled", "content_erased", "rules_upgraded"),
}


@pytest.fixture
def old(tmp_path):
    with Runtime.open(shutil.copytree(FROZEN / "format-1", tmp_path / "store"), create=False) as memory:
        yield memory


def test_it_opens_whole_and_replays_to_its_digest(old):
    assert format_verifier.verify(old.path) == (RECORDED["seq"], RECORDED["link"])
    assert old.verify(Checkpoint(RECORDED["seq"], RECORDED["link"])).ok
    replay, fields = old.replay(), ("digest", "turns", "entries", "candidates")
    assert [getattr(replay, field) for field in fields] == [RECORDED[field] for field in fields]


def test_every_event_and_object_can_be_read(old):
    assert {event.type for event in old.tail()} == EVENT_TYPES
    proposals = old.proposals()
    assert {proposal.kind for proposal in proposals} == {"chain", "pack", "recognizer", "course"}
    assert {proposal.state for proposal in proposals} == {"pending", "accepted", "rejected", "withdrawn"}
    assert all(old.audit(each.id) for each in (*old.all_entries(), *old.corpus(active_only=False)))
    assert b"log growth" in old.export_course("alert")
    assert old.search("北京", scope="team")[0].text == "我住在北京。\u2028🙂"


def test_it_can_be_carried_on(old):
    old.accept(old.proposals("pending")[0].id, reviewer="rae")
    assert old.chat("Why is the VPN slow?", scope="bakery").grounding_source == "corpus"
    old.erase(scope="team")
    assert old.verify(Checkpoint(RECORDED["seq"], RECORDED["link"])).ok
