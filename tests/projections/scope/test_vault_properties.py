"""The vault's shortcuts against the slow and obvious way, on generated histories."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from talk import PROMOTING

from dripstone import Claim, Energy, Runtime, VaultPromotionPolicy

SUBJECTS = ["cache", "disk", "firewall", "zorblax"]
claims = st.builds(
    Claim,
    st.sampled_from(SUBJECTS),
    st.sampled_from(["need", "equals"]),
    st.sampled_from(["restart", "backup", "restart at night"]),
    negated=st.booleans(),
    hedged=st.sampled_from([False, False, False, True]),
)
turns = st.tuples(st.sampled_from("abc"), st.lists(claims, max_size=2) | st.just([]))
TEXT = " ".join([*SUBJECTS, "restart at night", "backup"])
RANK = ["falsified", "contested", "speculative", "coherent"]


def clash(one, other):
    if (one.subject, one.connective) != (other.subject, other.connective):
        return False
    if one.object == other.object:
        return one.negated != other.negated
    if one.connective == "need":
        return {(one.object, one.negated), (other.object, other.negated)} == {
            ("restart", True),
            ("restart at night", False),
        }
    return one.connective == "equals" and not (one.negated or other.negated)


@given(st.lists(turns, max_size=45))
def test_statuses_and_the_due_queue_agree_with_a_plain_scan(history):
    memory, policy = Runtime.in_memory(PROMOTING), VaultPromotionPolicy()
    held = {speaker: {} for speaker in "abc"}  # by speaker and claim: whether they hold it firmly
    settled = set()
    for speaker, said in history:
        memory.observe(TEXT, scope="s", speaker=speaker, claims=said)
        for claim in said:
            plain = Claim(claim.subject, claim.connective, claim.object, claim.negated)
            if not claim.hedged:
                held[speaker] = {old: firm for old, firm in held[speaker].items() if not clash(old, plain)}
            held[speaker][plain] = held[speaker].get(plain, False) or not claim.hedged
        firm = {claim for claims in held.values() for claim, is_firm in claims.items() if is_firm}
        for entry in memory.entries(scope="s"):
            claim = Claim(entry.subject, entry.connective, entry.object, entry.negated)
            due = policy.decide(Energy(entry.energy_raw, entry.energy_class, entry.coherence_residual)).promote
            if not any(claim in claims for claims in held.values()):
                assert entry.status == "falsified"
            elif claim in firm and any(clash(claim, other) for other in firm):
                assert entry.status == "contested"
            elif entry.status == "coherent":
                assert claim in firm
                assert due or entry.id in settled
            else:
                assert (entry.status, due) == ("speculative", False)
        settled = {entry.id for entry in memory.entries(scope="s", status="coherent")}


@given(st.lists(turns, min_size=1, max_size=30), st.sampled_from(RANK), st.integers(1, 6))
def test_recall_agrees_with_brute_force_through_clifford(history, least, top_k):
    from clifford.g3c import layout

    memory = Runtime.in_memory(PROMOTING)
    for number, (speaker, said) in enumerate(history):
        memory.observe(TEXT, scope="s", speaker=speaker, claims=said)
        if number == len(history) // 2:
            memory.recall("cache", scope="s")  # so that the table has to follow later changes
    entries = memory.entries(scope="s")
    versors = [layout.MultiVector(np.array(memory.versor(entry.id))) for entry in entries]
    for query, versor in zip(entries[:2], versors, strict=False):
        scores = [(versor * ~other).value[0] for other in versors]
        allowed = [row for row, entry in enumerate(entries) if RANK.index(entry.status) >= RANK.index(least)]
        best = sorted(allowed, key=lambda row: -scores[row])[:top_k]
        found = memory.similar(query.id, top_k=top_k, min_status=least)
        assert [(hit.id, hit.score) for hit in found] == [(entries[row].id, scores[row]) for row in best]
