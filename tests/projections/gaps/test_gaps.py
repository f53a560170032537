from talk import CAUSE, QUESTION, taught


def test_gaps_rank_by_distinct_clean_askers_and_hide_what_is_taught(memory):
    for _ in range(5):
        memory.observe("Why does the zorblax fail?", scope="a", speaker="ann")
    for scope in "ab":
        memory.observe(QUESTION, scope=scope, speaker="ann")
    for scope in "cde":
        memory.observe("Why is the VPN slow?", scope=scope, boundary_clean=False)
        memory.observe("Why is the VPN slow?", scope=scope, role="assistant")
        memory.observe("Where does my sister live?", scope=scope)
    ranked = [(gap.subject, gap.askers, gap.times_asked, gap.in_pack) for gap in memory.gaps()]
    assert ranked == [("disk alert", 2, 2, True), ("zorblax", 1, 5, False)]
    assert [term.name for term in memory.draft_pack(min_askers=1)] == ["zorblax"]
    taught(memory, CAUSE)
    assert [gap.subject for gap in memory.gaps()] == ["zorblax"]


def test_leads_are_replies_and_unsettled_statements(memory):
    memory.observe(QUESTION, scope="a", speaker="ann", conversation="1")
    memory.observe("Unrelated, in another ticket.", scope="a", role="assistant", conversation="2")
    memory.observe("Look at the logs folder.", scope="a", role="assistant", conversation="1")
    memory.observe(CAUSE, scope="b", speaker="eli")
    (gap,) = memory.gaps()
    assert [example.text for example in gap.examples] == [QUESTION]
    assert [(lead.kind, lead.text) for lead in gap.leads] == [
        ("statement", CAUSE),
        ("reply", "Look at the logs folder."),
    ]
    assert [lead.scope for lead in memory.gaps(scope="a")[0].leads] == ["a"]
