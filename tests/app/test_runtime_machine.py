"""Two runtimes on one store do anything in any order. What they hold must always be what replay derives."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from talk import CAUSE, PROMOTING, QUESTION, wait

from dripstone import InputError, RefusedError, Runtime, RuntimeConfig
from dripstone.projections import upkeep

LESSONS = [CAUSE, "Disk alerts are not caused by log growth.", "The zorblax needs a restart."]
TEXTS = [
    *LESSONS,
    *("The cache doesn't need a restart.", "Maybe the cache needs a restart.", "I live in Oslo.", "I live in Lima."),
    *(QUESTION, "Where do I live?", "Does the cache need a restart?", "No, that's wrong.", "Yes, that's right."),
]
either, scopes, speakers, any_one = st.integers(0, 1), st.sampled_from("st"), st.sampled_from("ab"), st.integers(0, 99)


class TwoRuntimes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.thresholds = upkeep.WORTH_SAVING, upkeep.WORTH_SAVING_ACROSS_SCOPES
        upkeep.WORTH_SAVING = upkeep.WORTH_SAVING_ACROSS_SCOPES = 1
        self.open = [Runtime.open(self.folder / "store", PROMOTING) for _ in range(2)]

    @rule(who=either, texts=st.lists(st.tuples(st.sampled_from(TEXTS), speakers), max_size=5), scope=scopes)
    def chat(self, who, texts, scope):
        for text, speaker in texts:
            self.open[who].chat(text, scope=scope, speaker=speaker)

    @rule(who=either, text=st.sampled_from(TEXTS), scope=scopes, speaker=speakers, number=any_one)
    def import_old_turn(self, who, text, scope, speaker, number):
        with suppress(InputError):
            self.open[who].observe(text, scope=scope, speaker=speaker, id=str(number), at=f"{1950 + number}-01-01")

    @rule(who=either, scope=scopes)
    def let_it_cool(self, who, scope):
        wait(self.open[who], 4, scope)

    @rule(who=either, on=st.booleans(), triggers=st.booleans())
    def configure(self, who, on, triggers):
        self.open[who].configure(RuntimeConfig(vault_promotion_enabled=on, hedge_acknowledged=triggers))

    @rule(who=either, lesson=st.sampled_from([*LESSONS, None]))
    def learn(self, who, lesson):
        memory = self.open[who]
        with suppress(InputError, RefusedError):
            proposal = memory.teach(lesson) if lesson else memory.define("cache", "a copy", synonyms=["zorblax"])
            memory.accept(proposal.id, reviewer="rae")

    @rule(who=either, pick=any_one, falsify=st.booleans())
    def rule_on_an_entry(self, who, pick, falsify):
        memory = self.open[who]
        if entries := memory.all_entries():
            with suppress(RefusedError):
                (memory.falsify if falsify else memory.reinstate)(entries[pick % len(entries)].id, reviewer="rae")

    @rule(who=either, scope=scopes, speaker=st.none() | speakers)
    def erase(self, who, scope, speaker):
        with suppress(InputError):
            self.open[who].erase(scope=scope, speaker=speaker)

    @rule(who=either)
    def reopen(self, who):
        self.open[who].close()
        self.open[who] = Runtime.open(self.folder / "store")

    @invariant()
    def live_state_is_replayed_state(self):
        assert self.open[0].replay(out=self.folder / "out").diverged_at is None
        rows = msgspec.json.Decoder().decode_lines((self.folder / "out" / "vault.jsonl").read_bytes())
        replayed = [{name: value for name, value in row.items() if name != "versor"} for row in rows]
        assert msgspec.to_builtins(self.open[0].all_entries()) == replayed

    def teardown(self):
        try:
            assert self.open[1].all_entries() == self.open[0].all_entries()
            assert self.open[1].verify().problems == []
        finally:
            for memory in self.open:
                memory.close()
            upkeep.WORTH_SAVING, upkeep.WORTH_SAVING_ACROSS_SCOPES = self.thresholds
            shutil.rmtree(self.folder)


TestTwoRuntimes = TwoRuntimes.TestCase
TestTwoRuntimes.settings = settings(max_examples=30, stateful_step_count=25)
