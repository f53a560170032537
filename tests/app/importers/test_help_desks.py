import pytest
from imported import jsonl, keys, scopes


def texts(turns):
    return [turn.text for turn in turns]


@pytest.mark.parametrize("header", ["Customer ID", "Ticket ID", "Author ID", "Comment ID"])
@pytest.mark.parametrize("cell", ["3.60012E+11", '"3,60012E+11"', "4e+11", "########", "1234567890123450000"])
def test_ids_that_a_spreadsheet_rounded_are_refused(read, header, cell):
    error = read.refusal(f"{header},Body\n{cell},I live in Rome.\n{cell},I live in Oslo.\n")
    assert error.startswith(f"input, line 2: the column '{header}' holds")
    assert "spreadsheet" in error


def test_ids_that_only_look_rounded_are_kept(read):
    ids = ["3e11", "1234567890123450000", "1234567890123456789", "3.60012345678E+11"]
    assert [turn.scope for turn in read("customer,body\n" + "".join(f"{id},x\n" for id in ids))] == ids


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div>I live in Rome.</div>", "I live in Rome."),
        ("<P>R&amp;D&nbsp;is\n  late<p>Again", "R&D is late\n\nAgain"),
        ("I&#39;m in R&amp;D", "I'm in R&D"),
        ("Write & as &amp;",) * 2,
        ("Hello<br>I am <b>Ann</b>", "Hello\nI am Ann"),
        ("<html><head><style>p {}</style></head><body><![if x]><![x]>Hi <i", "Hi <i"),
        (
            "<ol><li><p>Open it</p><li>See <a href='https://a.test/r'>this</a></ol>",
            "1. Open it\n\n2. See this (https://a.test/r)",
        ),
        ("<p>No.</p><blockquote>I live in Lima.</blockquote>", "No.\n\n> I live in Lima."),
        *((same, same) for same in ("Use the <b> tag", "Ann <ann@a.test>", "1 < 2 > 0", "Why is `<b>x</b>` bold?")),
        ("It runs <script>go()</script> twice",) * 2,
    ],
)
def test_markup_becomes_plain_text(read, html, text):
    assert texts(read(f'body\n"{html}"\n')) == texts(read(jsonl({"body": html}))) == [text]
    assert texts(read(jsonl({"text": html, "more": 1}))) == [html]


def test_a_plain_column_goes_before_markup(read):
    assert texts(read("body,body_text\n<div>a</div>,Plain\n<div>b</div>,\n,c\n")) == ["Plain", "b", "c"]


@pytest.mark.parametrize(
    ("header", "public", "private"),
    [
        ("part_type", "comment", "note"),
        ("Part Type", "close", "note_and_reopen"),
        ("Type", "Reply", "Internal Note"),
        ("message_type", "incoming", "private_note"),
        ("Visibility", "Public", "Internal"),
        ("Direction", "Inbound", "Internal"),
        ("channel", "email", "internal-note"),
        ("Is Published", "1", "0"),
        ("is_note", "f", "t"),
    ],
)
def test_internal_notes_stay_out_however_they_are_marked(read, header, public, private):
    assert texts(read(f"{header},body\n{public},Hi\n{private},A fraud risk.\n")) == ["Hi"]
    assert read.tally.skipped == {"internal note": 1}
    assert texts(read(jsonl({header: public, "body": "Hi"}, {header: private, "body": "A fraud risk."}))) == ["Hi"]


@pytest.mark.parametrize(
    ("header", "cells", "roles"),
    [
        ("from_agent", ["false", "true"], ["user", "assistant"]),
        ("created_by_type", ["customer", "user"], ["user", "assistant"]),
        ("type", ["customer", "message"], ["user", "assistant"]),
        ("sender_type,message_type", ["User,outgoing", "User,1", "user,1"], ["assistant", "assistant", "user"]),
        ("author_type", ["contact", "user", "admin"], ["user", "user", "assistant"]),
    ],
)
def test_staff_are_told_from_customers(read, header, cells, roles):
    assert [turn.role for turn in read(f"{header},body\n" + "".join(f"{cell},Hi\n" for cell in cells))] == roles


@pytest.mark.parametrize("key", ["comments", "conversations"])
def test_a_ticket_with_its_comments(read, key):
    said = [(7, "It broke.", True), (9, "A fraud risk.", False), (9, "Which one?", True), (7, "The lamp.", True)]
    comments = [{"author_id": author, "body": body, "public": public} for author, body, public in said]
    turns = read(jsonl({"id": 1, "subject": "Help", "description": "It broke.", "requester_id": 7, key: comments}))
    assert [(turn.scope, turn.speaker, turn.role, turn.text) for turn in turns] == [
        ("7", "user", "user", "Help\n\nIt broke."),
        ("7", "9", "assistant", "Which one?"),
        ("7", "user", "user", "The lamp."),
    ]


def test_guests_share_no_scope(read):
    assert scopes(read("customer,body\n0,a\n0,b\n(deleted),c\n(deleted),d\n")) == [0, 1, 2, 3]


def test_a_reports_footer_is_skipped(read):
    assert texts(read("Case,Body\n1,Hi\n\nMy report\nMade by Eve\n")) == ["Hi"]
    assert read.tally.skipped == {"line below the table": 2}
    assert "line 2: the row ends" in read.refusal("Case,Body\n1\n2,Hi\n")


def test_a_row_without_text_is_skipped_whatever_else_it_holds(read):
    content = "author_type,public,date,body\nteam,,,\nrobot,perhaps,never,<p> </p>\nuser,,,Hi\n"
    assert (texts(read(content)), read.tally.skipped) == (["Hi"], {"no text": 2})


@pytest.mark.parametrize(
    "header",
    [
        "Id,Requester,Subject,Description,Status",
        "Issue key,Reporter,Summary,Description,Comment",
        "Case Number,Contact Name,Subject,Description,Type",
        "number,caller_id,short_description,description,state",
        "Ticket ID,Customer Email,Ticket Subject,Ticket Description,Resolution",
        "ticket_id,email,subject,body,priority",
    ],
)
def test_a_row_for_each_ticket_keeps_its_subject(read, header):
    rows = ["1,Ann,Late parcel,Where is it?,Internal", "2,Bo,Refund please,,x", "3,Cy,My lamp...,My lamp broke.,x"]
    turns = read("\n".join([header, *rows]))
    assert texts(turns) == ["Late parcel\n\nWhere is it?", "Refund please", "My lamp broke."]
    assert (scopes(turns), {turn.role for turn in turns}) == ([0, 1, 2], {"user"})
    assert keys(read("\n".join([header, *rows]).replace("Late parcel", "Delivery"))) == keys(turns)


def test_tickets_in_json_or_with_subjects_alone(read):
    tickets = [{"id": n, "subject": "Help", "description": "It broke."} for n in (1, 2)]
    for content in (jsonl(*tickets), {"tickets": tickets, "count": 2}):
        assert (texts(read(content)), scopes(read())) == (["Help\n\nIt broke."] * 2, [0, 1])
    assert texts(read("Id,Subject,Status\n1,Late parcel,Open\n")) == ["Late parcel"]


def test_a_subject_on_every_message_is_not_repeated(read):
    opened = read(content := "Ticket,Subject,Author,Message\n1,Late,Ann,Where is it?\n")
    answered = read(content + "1,Late,Bo,On its way.\n")
    assert (texts(opened), texts(answered)) == (["Late\n\nWhere is it?"], ["Where is it?", "On its way."])
    assert keys(opened) < keys(answered)


def test_a_native_turns_other_keys_are_still_ignored(read):
    more = {"type": "note", "title": "A", "visibility": "private", "contact": ["x"], "workspace": {}}
    assert read(jsonl({"text": "Hi"} | more)) == read(jsonl({"text": "Hi"}))


def test_labelled_examples_are_from_different_people(read):
    assert scopes(read(jsonl(*({"text": text, "label": "x"} for text in "aab")))) == [0, 1, 2]


def test_a_prefix_goes_before_the_scopes_that_the_file_names(read):
    assert [read("customer,body\n17,a\n", prefix=prefix)[0].scope for prefix in ("eu", "eu:")] == ["eu/17", "eu:17"]
    assert read("body\na\n", prefix="eu")[0].scope != read(prefix="us")[0].scope


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("", "the file is empty"),
        ("customer,body\n", "no turn to import: read as csv, it holds no message"),
        ("public,body\nno,a\n", "all of it was skipped (internal note: 1)"),
        ('{"messages": [{"role": "user", "content": [{"type": "video"}]}]}', "all of it was skipped (no text: 1)"),
    ],
)
def test_a_file_without_any_turn_is_an_error_that_says_why(read, content, why):
    assert why in read.refusal(content)
