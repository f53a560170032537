from talk import wait

from dripstone import Claim, EpistemicStatus


def test_min_status_is_applied_before_ranking(memory):
    for number in range(1_000):
        claim = Claim("cache", "hold", f"k{number}", hedged=number % 100 != 99)
        memory.observe(f"cache k{number}", scope="s", claims=[claim])
    wait(memory)
    hits = memory.recall("cache", scope="s", top_k=5, min_status=EpistemicStatus.COHERENT)
    assert [hit.status for hit in hits] == [EpistemicStatus.COHERENT] * 5


def test_only_related_entries_come_back_and_falsified_ones_on_request(memory):
    for text in ("My sister lives in Oslo.", "My sister lives in Lisbon.", "The cache needs a restart."):
        memory.observe(text, scope="s")
    assert [hit.object for hit in memory.recall("sister", scope="s")] == ["lisbon"]
    assert {hit.object for hit in memory.recall("sister", scope="s", min_status="falsified")} == {"lisbon", "oslo"}
    assert memory.recall("giraffe", scope="s") == []


def test_a_broader_term_finds_a_narrower_one_after_itself(memory):
    memory.accept(memory.define("zorblax", "a kind of cache", parent="cache").id, reviewer="rae")
    memory.observe("The zorblax needs a restart.", scope="s")
    memory.observe("The cache needs a restart.", scope="s")
    assert [hit.subject for hit in memory.recall("caches", scope="s")] == ["cache", "zorblax"]
