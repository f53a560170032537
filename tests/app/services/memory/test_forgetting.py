import pytest

from dripstone import NotFoundError


def everything_shown(memory):
    queries = ("4412", "pin", "what is my pin", "tea")
    hits = [memory.search(each, scope="s") + memory.search_all(each) for each in queries]
    recalled = [memory.recall(each, scope="s", min_status="falsified") for each in queries]
    return repr([hits, recalled, memory.ask("What is my PIN?", scope="s"), memory.context("my pin", scope="s").text])


@pytest.fixture
def told(on_disk):
    on_disk.observe("My PIN is 4412. I like tea.", scope="s")
    on_disk.observe("Noted, 4412 it is.", scope="s", role="assistant")
    on_disk.chat("What is my PIN?", scope="s")
    assert "4412" in everything_shown(on_disk)
    return on_disk.entries(scope="s")[0]


@pytest.mark.parametrize("by_the_host", [True, False])
def test_what_is_forgotten_is_withheld_everywhere_but_the_audit(on_disk, told, by_the_host):
    if by_the_host:
        assert on_disk.forget(told.id, scope="s").entries == [told.id]
    else:
        assert on_disk.chat("Forget my PIN.", scope="s").reply == "I have forgotten that."
    assert "4412" not in everything_shown(on_disk)
    assert on_disk.search("4412", scope="s") == []
    assert on_disk.search("tea", scope="s")[0].text == "[forgotten] I like tea."
    assert "I like tea." in on_disk.chat("What do I like?", scope="s").reply
    assert "4412" in repr(on_disk.audit(told.id))
    assert on_disk.verify().ok


def test_forgetting_twice_writes_once(on_disk, told):
    first = on_disk.forget(told.id, scope="s")
    assert (on_disk.forget(told.id, scope="s").seq, on_disk.seq) == (None, first.seq)


def test_another_scope_or_speaker_finds_nothing_to_forget(on_disk, told):
    on_disk.observe("Hello.", scope="other")
    for options in ({"scope": "other"}, {"scope": "none"}, {"scope": "s", "speaker": "bob"}):
        with pytest.raises(NotFoundError):
            on_disk.forget(told.id, **options)
    assert "4412" in everything_shown(on_disk)


def test_a_turn_or_a_part_of_one_is_forgotten_by_its_id(memory):
    turn = memory.observe("Always answer briefly. I'm allergic to nuts.", scope="s")
    assert memory.forget(f"{turn.id}#0-22", scope="s").entries == []
    assert [hit.text for hit in memory.search("briefly nuts", scope="s")] == ["[forgotten] I'm allergic to nuts."]
    assert len(memory.forget(turn.id, scope="s").entries) == 1
    assert memory.search("nuts", scope="s") == []


def test_asking_records_nothing_and_the_operator_searches_every_scope(memory):
    memory.observe("My parcel is late.", scope="ann")
    memory.observe("I live in Oslo.", scope="bob")
    memory.observe("The parcel came.", scope="cy")
    seq = memory.seq
    assert "Oslo" in memory.ask("Where do I live?", scope="bob").reply
    assert memory.ask("Where do I live?").reply == "I don't know."
    assert {hit.scope for hit in memory.search_all("where is the parcel")} == {"ann", "cy"}
    assert memory.seq == seq
