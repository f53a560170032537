"""The Merkle tree whose leaves are a log's links. Links outlive erasure, so the tree does."""

from functools import partial

from dripstone.events.codec import lines
from dripstone.events.storage.log import Log
from dripstone.projections.snapshots import Snapshots
from dripstone.replay.proofs.merkle import BLOCK, Tree
from dripstone.replay.proofs.notes import HASH_BYTES, TreeHead

_CACHE = "_tree"  # the underscore says that it holds nobody's words, so an erasure leaves it
_BLOCKS_WORTH_SAVING = 4


def log_tree(log: Log, size: int, *, save: bool) -> Tree:
    snapshots = Snapshots(log)
    blocks, *_ = snapshots.load(_CACHE, range(1, size + 1), _hashes) or ([], 0, 0)
    tree = Tree(size, partial(_leaves, log), blocks)
    if save and log.writable and len(tree.blocks) - len(blocks) >= _BLOCKS_WORTH_SAVING:
        snapshots.save(_CACHE, len(tree.blocks) * BLOCK, b"".join(tree.blocks))
    return tree


def holds_tree(log: Log, head: TreeHead) -> bool:
    """Whether the log starts with the events that were signed. No cache is believed."""
    return Tree(head.size, partial(_leaves, log)).root() == head.root


def _leaves(log: Log, indexes: range) -> list[bytes]:
    stored = log.stored_lines(range(indexes.start + 1, indexes.stop + 1))
    return [bytes.fromhex(lines.link_of(line).decode()) for line in stored]


def _hashes(content: bytes) -> list[bytes]:
    return [content[at : at + HASH_BYTES] for at in range(0, len(content), HASH_BYTES)]
