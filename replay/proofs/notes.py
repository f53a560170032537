"""Keys and signed checkpoints, as c2sp.org/signed-note and c2sp.org/tlog-checkpoint define them. No I/O here."""

import re
from base64 import b64decode, b64encode
from hashlib import sha256
from typing import NamedTuple, Self

from dripstone.events.errors import InputError, RefusedError

HASH_BYTES = 32
_ED25519 = b"\x01"
_PRIVATE = "PRIVATE+KEY+"
_NAME = r"[^\s+\x00-\x1f\x7f\ud800-\udfff]{1,200}"
_KEY = re.compile(rf"({_NAME})\+([0-9a-f]{{8}})\+([A-Za-z0-9+/]{{44}})")
# A checkpoint may have more lines after its root, and signatures by others, such as witnesses.
_NOTE = re.compile(
    r"(?P<text>(?P<name>.+)\n(?P<size>[1-9][0-9]{0,17})\n(?P<root>.+)\n(?:.+\n)*)\n"
    rf"(?P<signatures>(?:— {_NAME} \S+\n){{1,100}})"
)


class TreeHead(NamedTuple):
    """What a signed checkpoint says: the log `name` had `size` events, whose tree had this root."""

    name: str
    size: int
    root: bytes


class VerifierKey(NamedTuple):
    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        if text.startswith(_PRIVATE):
            raise InputError("that is a private key, which must stay secret; give its verifier key")
        name, key_id, public = _key_parts(text.strip(), "a verifier key")
        if cls(name, public).id != key_id:
            raise InputError("the verifier key is mistyped: its id does not fit its name and key")
        return cls(name, public)

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{base64(_ED25519 + self.public)}"

    def open(self, note: str) -> TreeHead:
        """Raises `RefusedError` unless this key signed the checkpoint, for the log that has its name."""
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        head, text, signatures = _note_parts(note)
        own = [signed[4:] for name, signed in signatures if (name, signed[:4]) == (self.name, self.id)]
        if not own:
            raise RefusedError(f"the checkpoint is not signed by the key {self.name}+{self.id.hex()}")
        try:
            for signature in own:
                Ed25519PublicKey.from_public_bytes(self.public).verify(signature, text.encode())
        except InvalidSignature:
            raise RefusedError("the checkpoint does not match its signature") from None
        if head.name != self.name:
            raise RefusedError(f"the checkpoint is of another log than {self.name}")
        return head


class SignerKey:
    def __init__(self, name: str, seed: bytes) -> None:
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

        if not re.fullmatch(_NAME, name):
            raise InputError("a signer's name, such as example.com/helpdesk, has 1 to 200 characters and no space or +")
        self._private = Ed25519PrivateKey.from_private_bytes(seed)
        self.verifier = VerifierKey(name, self._private.public_key().public_bytes_raw())

    @classmethod
    def parse(cls, text: str) -> Self:
        name, key_id, seed = _key_parts(text.removeprefix(_PRIVATE) * text.startswith(_PRIVATE), "a signer's key")
        key = cls(name, seed)
        if key.verifier.id != key_id:
            raise InputError("the signer's key is damaged: its id does not fit its name and key")
        return key

    def secret(self) -> str:
        """The private key, written as Go's `note` package writes it."""
        seed = base64(_ED25519 + self._private.private_bytes_raw())
        return f"{_PRIVATE}{self.verifier.name}+{self.verifier.id.hex()}+{seed}"

    def sign(self, size: int, root: bytes) -> str:
        name = self.verifier.name
        text = f"{name}\n{size}\n{base64(root)}\n"
        return f"{text}\n— {name} {base64(self.verifier.id + self._private.sign(text.encode()))}\n"


def read_checkpoint(note: str, verifier: str | None = None) -> TreeHead:
    """What a signed checkpoint says. Its signature is checked only if the `verifier` key is given."""
    if not isinstance(note, str):
        raise InputError("a signed checkpoint is text")
    return _note_parts(note)[0] if verifier is None else VerifierKey.parse(verifier).open(note)


def base64(content: bytes) -> str:
    return b64encode(content).decode()


def from_base64(text: str, size: int | None = None) -> bytes:
    """Takes only the one way of writing these bytes. Decoders ignore spare bits, so a changed letter could pass."""
    try:
        content = b64decode(text)
    except ValueError:
        raise RefusedError("it holds damaged base64") from None
    if base64(content) != text or size not in (None, len(content)):
        raise RefusedError("it holds damaged base64")
    return content


def _key_parts(text: str, what: str) -> tuple[str, bytes, bytes]:
    found = _KEY.fullmatch(text)
    if found is None or not (key := b64decode(found[3])).startswith(_ED25519):
        raise InputError(f"that is not {what}, which holds a name, an id and an Ed25519 key, joined by +")
    return found[1], bytes.fromhex(found[2]), key[1:]


def _note_parts(note: str) -> tuple[TreeHead, str, list[tuple[str, bytes]]]:
    found = _NOTE.fullmatch(note)
    if found is None or re.search("[\x00-\x09\x0b-\x1f\ud800-\udfff]", note):
        raise RefusedError("it is not laid out as a signed checkpoint")
    signatures = [line.split(" ") for line in found["signatures"].splitlines()]
    head = TreeHead(found["name"], int(found["size"]), from_base64(found["root"], HASH_BYTES))
    return head, found["text"], [(name, from_base64(signed)) for _, name, signed in signatures]
