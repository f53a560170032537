"""What a store keeps loaded, and the counts that it gives without loading."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from talk import PROMOTING, taught

from dripstone import Runtime
from dripstone.projections import upkeep
from dripstone.projections.scope.fold import ScopeState


@pytest.fixture
def small_limits(monkeypatch):
    for name, value in {"MOST_SCOPES_LOADED": 5, "WORTH_SAVING": 1, "WORTH_SAVING_ACROSS_SCOPES": 2}.items():
        monkeypatch.setattr(upkeep, name, value)
    monkeypatch.setattr(upkeep, "WORTH_SAVING_WHILE_OPEN", 2)


@pytest.mark.parametrize("kind", ["memory", "on_disk"])
def test_scopes_past_the_cap_are_unloaded_and_come_back_whole(request, small_limits, kind):
    memory = request.getfixturevalue(kind)
    for number in range(20):
        memory.chat(f"My code is c{number}x.", scope=str(number))
        assert len(memory._session._main.store.loaded) <= 6
    assert "c0x" in memory.chat("What is my code?", scope="0").reply
    assert memory.verify().ok


def test_a_process_that_is_killed_leaves_caches(on_disk, small_limits, monkeypatch):
    for _ in range(6):
        on_disk.observe("I like tea.", scope="s")
    folded, fold = [], ScopeState.fold_turn
    monkeypatch.setattr(ScopeState, "fold_turn", lambda *given: folded.append(1) or fold(*given))
    with Runtime.open(on_disk.path) as restarted:
        assert restarted.entries(scope="s")[0].times_stated == 6
    assert len(folded) < 3


def test_status_loads_no_scope_that_has_not_moved(on_disk, small_limits, monkeypatch):
    for number in range(4):
        on_disk.observe("I like tea.", scope=str(number))
    on_disk.close()
    monkeypatch.setattr(ScopeState, "__init__", None)
    with Runtime.open(on_disk.path) as later:
        assert later.status().entries["speculative"] == 4


TEXTS = ["The kiln needs a fan.", "The oven doesn't need a fan.", "My kiln is hot.", "My oven is cold.", "ok"]
CHANGES = [
    lambda memory: taught(memory, "The kiln doesn't need a fan."),
    lambda memory: memory.accept(memory.define("kiln", "an oven", synonyms=["oven"]).id, reviewer="rae"),
    lambda memory: memory.scopes() and memory.erase(scope=memory.scopes()[0]),
]


@settings(max_examples=8)
@given(st.lists(st.tuples(st.sampled_from(TEXTS), st.sampled_from("abc")), min_size=8), st.permutations(CHANGES))
def test_status_agrees_with_the_entries_through_teaching_and_erasure(turns, changes):
    with Runtime.in_memory(PROMOTING, starter=False) as memory:
        for number, (text, scope) in enumerate(turns):
            memory.observe(text, scope=scope, speaker=f"p{number % 2}")
        for change in [lambda _: None, *changes]:
            change(memory)
            assert +Counter(memory.status().entries) == Counter(entry.status for entry in memory.all_entries())
