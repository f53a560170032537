"""The files of `replay --out`. They hold no salt, time or seq, so equal histories give equal bytes."""

from collections.abc import Iterable

import msgspec

from dripstone.handlers.rules.algebra import versor_bytes
from dripstone.projections.recall.nearest import versor_of
from dripstone.projections.scope.fold import ScopeState
from dripstone.projections.scope.rows import entry_row
from dripstone.projections.shared.fold import Shared
from dripstone.projections.shared.rows import article_row, chain_rows

SCOPE_FILES = ("scopes.jsonl", "vault.jsonl", "promotions.jsonl", "candidates.jsonl")

_lines = msgspec.json.Encoder().encode_lines


def scope_lines(state: ScopeState) -> dict[str, bytes]:
    data = state.data
    vault = [
        {
            **msgspec.structs.asdict(entry_row(state, entry)),
            "versor": versor_bytes(versor_of(entry, state.moments)).hex(),
        }
        for entry in data.entries
    ]
    promotions = [
        {"scope": data.name, "entry": entry.id, "user_turn": step.clock, "energy": step.energy(step.clock)}
        for entry in data.entries
        for step in entry.history
        if step.reason == "promoted"
    ]
    scope = {"scope": data.name, "turns": data.turns, "user_turns": data.clock, "digest": data.digest}
    candidates = "".join(raised.candidate.line() + "\n" for raised in data.candidates).encode()
    return dict(zip(SCOPE_FILES, (_lines([scope]), _lines(vault), _lines(promotions), candidates), strict=True))


def projection_files(scopes: Iterable[dict[str, bytes]], shared: Shared) -> dict[str, bytes]:
    parts = [lines for lines in scopes if lines]
    proposals = [{"id": proposal_id, "state": record.state} for proposal_id, record in shared.proposals.items()]
    return {
        **{name: b"".join(lines[name] for lines in parts) for name in SCOPE_FILES},
        "corpus.jsonl": _lines(chain_rows(shared)),
        "articles.jsonl": _lines([article_row(shared, each) for each in shared.articles.latest]),
        "proposals.jsonl": _lines(proposals),
    }
