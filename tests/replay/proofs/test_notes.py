"""The keys, the checkpoint and the path here were made by Go's golang.org/x/mod/sumdb/note and tlog (Go 1.26)."""

from hashlib import sha256

import pytest

from dripstone import InputError, RefusedError
from dripstone.replay.proofs.merkle import Tree
from dripstone.replay.proofs.notes import SignerKey, VerifierKey, base64

NAME, SEED = "example.com/bäckerei", b"\xfb" * 32  # whose base64 is full of "+", which also separates a key's fields
PRIVATE = f"PRIVATE+KEY+{NAME}+5d7953ad+Afv7{'+/v7' * 10}"
VERIFIER = f"{NAME}+5d7953ad+Ae5pK0NW82A0WZ9vzVbEOPUBN407BVnZsspX8Da4dvUu"
CHECKPOINT = f"""{NAME}
777
zMU2Tuxlr+1FtaURUEy5v1oqpORvHvkazPRwRpwTvSo=

— {NAME} XXlTreZWvX2Tidd6V5aZ2BRKyyVqLoU623NNN5DsTyXXgdWKF0Y3yUapMgnBV9vVV0bjmV8MdGH68HmI1LfuyVzV8AU=
"""
WITNESS = "— witness 6mjVo3dLabVMalnA10pC6Z/IDdWijchEda3lUDBP8rUM6GTywhXaUI/+09/J7A/JFG1SFM+/thH/tYbjnggMcnO2Ggw=\n"
PATH_OF_770 = [
    "irjiOA1coa05rDGGWkGX+IzDc1PO2I2g730IOQvhQyE=",
    "bcXhs7UoPTwnBvxZrHMy0MbaujA+KxnSNmZqzcdUauE=",
    "Bek70HziM5EtlAYQC0GzN/6q2hPr7C5+cAg8P3Xpo3w=",
    "WO/BY7mNLrB7fKJfd4RONb5hvoF6HzFW5EfiV9O+1l4=",
    "q6TLoK3+QPCKzoFip9WvADHq39JDr+XP5XlB13ByqHg=",
    "zKX6vyhgz1Kod+1hApjYczAx2vd1birkPBqv0MAKXGw=",
]
TREE = Tree(777, lambda indexes: [sha256(b"%d" % index).digest() for index in indexes])


def test_we_write_the_bytes_that_go_writes():
    key = SignerKey(NAME, SEED)
    assert (key.secret(), str(key.verifier)) == (PRIVATE, VERIFIER)
    assert SignerKey.parse(PRIVATE).sign(777, TREE.root()) == CHECKPOINT
    assert [base64(each) for each in TREE.path(770)] == PATH_OF_770


def test_a_witness_may_sign_too_but_not_instead():
    verifier = VerifierKey.parse(VERIFIER)
    assert verifier.open(CHECKPOINT + WITNESS) == (NAME, 777, TREE.root())
    with pytest.raises(RefusedError, match="not signed by"):
        verifier.open(CHECKPOINT[: CHECKPOINT.index("—")] + WITNESS)


def test_another_key_of_the_same_name_is_refused():
    with pytest.raises(RefusedError, match="not signed by"):
        SignerKey(NAME, bytes(32)).verifier.open(CHECKPOINT)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [(PRIVATE, "private key"), (VERIFIER.replace("ä", "a"), "mistyped"), (VERIFIER[:-1], "not a"), ("", "not a")],
)
def test_a_bad_verifier_key_is_named_and_never_repeated(text, complaint):
    with pytest.raises(InputError, match=complaint) as error:
        VerifierKey.parse(text)
    assert "v7" not in str(error.value)


@pytest.mark.parametrize("name", ["", "help desk", "a+b", "a\nb", "a\u2028b", "\udc80", "x" * 201])
def test_a_name_that_a_note_cannot_hold_is_refused(name):
    with pytest.raises(InputError, match="name"):
        SignerKey(name, SEED)
