"""`audit`, and the wording of the stories that it and `review` print."""

from collections.abc import Iterable, Iterator

import click

from dripstone.cli.options import open_memory, query, wants_json
from dripstone.cli.output import emit, emit_all, hint, say
from dripstone.projections.discovery.recognizers import NewReading
from dripstone.projections.scope.rows import Entry, Turn, claim_parts
from dripstone.replay.audit.effects import LoggedEvent
from dripstone.replay.audit.entry_story import EntryStory, StatusChange
from dripstone.replay.audit.stories import CandidateStory, ChainStory, EventStory, ProposalStory, Story
from dripstone.replay.gate.preview import ChangedAnswer
from dripstone.replay.gate.proposals import Proposal
from dripstone.wording import short

MOST_LISTED = 10


@click.command()
@click.argument("wanted", metavar="[ID]", required=False)
@click.option("--scope", help="Look only in this scope.")
@query
def audit(wanted: str | None, scope: str | None) -> None:
    """Tell the story of an entry, chain, candidate, proposal or turn.

    A turn goes by its id or trace hash, and any event by seq:N. Without an ID, list the erasures.
    """
    memory = open_memory()
    if wanted is not None:
        story = memory.audit(wanted, scope=scope)
        emit(story) if wants_json() else say(*story_lines(story))
    elif wants_json():
        emit_all(memory.erasures())
    else:
        say(*(f"Event {each.seq}, {each.event['at']}: {each.summary}" for each in memory.erasures()))
        hint("No other erasures. For any other story, give an id from `vault`, `corpus list` or `tail`.")


def story_lines(story: Story) -> Iterator[str]:
    match story:
        case EntryStory():
            yield from _entry_story(story)
        case ChainStory(chain, lineage):
            yield f"Chain {chain.id}: {chain.sentence}"
            standing = "Active" if chain.active else f"Not active: {chain.why_inactive}"
            yield f"  {standing}. Provenance: {chain.provenance}."
            yield from story_lines(lineage) if lineage else ["  It came with the starter corpus."]
        case ProposalStory(proposal, candidate, question):
            yield from proposal_lines(proposal)
            if candidate:
                yield f"  Candidate {short(candidate.candidate_id)}, raised by {candidate.trigger}"
            if question:
                yield f"  First asked: {_turn(question)}"
        case CandidateStory(candidate, question, lacks, proposals):
            yield f"Candidate {candidate.candidate_id}, raised by {candidate.trigger}"
            yield f"  Asked: {_turn(question) if question else 'in a turn since erased'}"
            yield f"  Not ready: {lacks}." if lacks else f"  Ready: `dripstone propose {short(candidate.candidate_id)}`"
            yield from (line for proposal in proposals for line in proposal_lines(proposal))
        case EventStory():
            yield from _event_story(story)


def proposal_lines(
    proposal: Proposal, answers: Iterable[ChangedAnswer] = (), readings: Iterable[NewReading] = ()
) -> Iterator[str]:
    yield f"Proposal {short(proposal.id)} ({proposal.state}): {proposal.summary}"
    several = len(proposal.change.chains) > 1  # the summary gives only the first one's sentence
    yield from _listed("  Chain:    ", [claim_parts(c) + f": {c.sentence}" * several for c in proposal.change.chains])
    yield from _listed("  Term:     ", [f"{t.name}: {t.definition}" for t in proposal.new_terms if t.definition])
    yield from _listed(
        "  Anchor:   " if proposal.change.recognizers else "  Evidence: ",
        [_entry(entry) for entry in proposal.evidence],
    )
    yield from _listed("  Dissent:  ", [_entry(entry) for entry in proposal.dissent])
    yield from _listed("  Reads:    ", [f'"{each.text}" as {claim_parts(each.claim)}' for each in readings])
    gate = proposal.gate
    if gate.mastery:
        yield f"  Mastery:  {gate.mastery.summary}"
    verdict = "passed" if gate.passed else "rejected it"
    yield f"  Gate:     {verdict} (event {proposal.gate_seq}): {proposal.gate_summary}"
    yield from _listed("  Reason:   ", gate.reasons)
    cases = [f"{case.split} {case.id}: {case.before or '…'} -> {case.after or '…'}" for case in gate.cases]
    yield from _listed("  Case:     ", cases)
    for answer in answers:
        yield f"  Asked:    {answer.speaker} in {answer.scope}: {answer.text}"
        yield from (f"    before: {answer.before}", f"    after:  {answer.after}")
    if proposal.blocked:
        yield f"  Blocked:  {proposal.blocked}"
    if proposal.reviewer:
        when = f"{proposal.reviewed_at:%Y-%m-%d %H:%M} UTC"
        yield f"  Review:   {proposal.state} by {proposal.reviewer}, {when}. {proposal.note}".rstrip()


def effect_lines(event: LoggedEvent) -> Iterator[str]:
    for effect in event.caused:
        yield f"entry {short(effect.entry)} {effect.reason}, now {effect.status}: {effect.text}"
    for candidate in event.candidates:
        chain = candidate.proposed_chain
        yield f"candidate {short(candidate.candidate_id)} raised: {chain.intent} of {chain.subject}"


def _entry_story(story: EntryStory) -> Iterator[str]:
    entry = story.entry
    yield f"Entry {entry.id} in scope {entry.scope}: {entry.status.upper()}"
    owner = f", owned by {entry.owner}" if entry.owner else ""
    yield f"  Claim: {claim_parts(entry)}{owner}"
    yield f"  Now: {_energy(entry)}, age {entry.age}"
    yield f"  {story.outlook}"
    yield "Said"
    for said in story.statements:
        where = f"turn {said.turn}" + f" of conversation {said.conversation}" * bool(said.conversation)
        when = f", {said.at:%Y-%m-%d %H:%M}" if said.at else ""
        yield f'  event {said.seq}: {said.speaker}, in {where}{when}: "{said.text}"{_origin(said.origin)}'
    yield "History"
    for change in story.history:
        yield f"  event {change.seq}: {change.status.upper()}: {change.explanation} ({_energy(change)})"
        if change.settings:
            yield f"    at user turn {change.user_turn}, with promotion on since event {change.settings['set_at_seq']}"
    chains = [f"chain {short(chain.id)}: {chain.sentence}" for chain in story.against_chains]
    yield from _section("Conflicts with", [*map(_entry, story.conflicts_with), *chains])
    yield from _section("Cited by", [_turn(turn) for turn in story.cited_by])
    yield from _section("Erasures in this scope", [f"event {seq}" for seq in story.erasures])


def _event_story(story: EventStory) -> Iterator[str]:
    event, turn = story.event, story.turn
    yield f"Event {event.seq} ({event.type}): {event.summary}"
    if turn:
        yield f"  Turn {turn.id} in scope {turn.scope}, role {turn.role}{'' if turn.boundary_clean else ', flagged'}"
        yield f"  Read as {turn.intent}" + f" about {turn.subject}" * bool(turn.subject)
        for claim in turn.claims:
            yield f"  Claim: {claim_parts(claim)}{_origin(claim.origin)}"
        yield f"  Grounding: {turn.grounding_source}" + f". Reply: {turn.reply}" * bool(turn.reply)
        yield from (f"  Cited {citation.kind} {citation.id}: {citation.text}" for citation in turn.citations)
        yield f"  Trace: {turn.trace_hash or 'erased'}"
    yield from (f"  Caused: {line}" for line in effect_lines(event))
    if story.erased_by:
        part = "Its answer was" if turn else "It was"
        yield f"  {part} erased by event {story.erased_by.seq}, at {story.erased_by.event['at']}."


def _entry(entry: Entry) -> str:
    said = f'{entry.speaker} in {entry.scope}: "{entry.text}"{_origin(entry.origin)}'
    return f"{entry.status} entry {short(entry.id)}, {said}"


def _energy(of: Entry | StatusChange) -> str:
    return f"energy {of.energy_raw:.3f} {of.energy_class}, residual {of.coherence_residual:g}"


def _turn(turn: Turn) -> str:
    return f'event {turn.seq}, {turn.speaker} in {turn.scope}: "{turn.text}"'


def _origin(origin: str) -> str:
    return {"reader": "", "host": " (the host's claim)"}.get(origin, f" (read by recognizer {short(origin)})")


def _section(heading: str, lines: list[str]) -> list[str]:
    return [heading, *_listed("  ", lines)] if lines else []


def _listed(label: str, lines: list[str]) -> Iterator[str]:
    yield from (label + line for line in lines[:MOST_LISTED])
    if len(lines) > MOST_LISTED:
        yield f"{label}and {len(lines) - MOST_LISTED:,} more, which --json lists"
