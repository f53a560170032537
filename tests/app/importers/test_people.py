import pytest

from dripstone.handlers.people import person_of


@pytest.mark.parametrize(
    ("header", "ann", "ann_again", "bo"),
    [
        ("Customer ID", "17", "17", "18"),
        ("Email", "ann@a.example", "Ann@A.example", "bo@a.example"),
        ("Author", "Ann Lee", "Ann Lee", "Bo"),
        ("User ID", "4", "4", "5"),
    ],
)
def test_tickets_of_one_person_count_once(read, header, ann, ann_again, bo):
    turns = read(f"Ticket,{header},Message\n1,{ann},a\n2,{ann_again},b\n3,{bo},c\n")
    first, second, third = (person_of(turn.scope, turn.speaker) for turn in turns)
    assert first == second != third


def test_tickets_that_name_nobody_are_from_different_people(read):
    turns = read("Ticket,Author,Message\n1,End user,a\n2,End user,b\n3,,c\n4,Anonymous,d\n")
    assert len({person_of(turn.scope, turn.speaker) for turn in turns}) == 4


def test_one_name_in_two_customers_scopes_is_two_people():
    assert person_of("acme", "Ann") != person_of("globex", "Ann")
