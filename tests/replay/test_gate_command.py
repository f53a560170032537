import sys
from xml.etree import ElementTree

from talk import CAUSE, QUESTION

from dripstone import Case
from dripstone.projections.recall.versors import VersorTable
from dripstone.replay.gate import evaluation

# Python imports this as it starts. It makes a reply list some words in the order of a set.
ORDER_OF_A_SET = """
import msgspec
from dripstone.replay.gate import evaluation

honest = evaluation.run_case

def run_case(*given):
    return msgspec.structs.replace(honest(*given), reply=" ".join(set("abcdefghijklmnopqrstuvwxyz")))

evaluation.run_case = run_case
"""


def test_a_pinned_case_whose_turn_was_erased_is_reported_as_skipped(memory):
    case = memory.pin(f"seq:{memory.chat(QUESTION, scope='s').seq}")
    baseline = memory.gate().baseline()
    memory.erase(scope="s")
    check = memory.gate(baseline)
    assert (check.passed, check.evaluations[0].skipped) == (True, [case.id])
    suite = ElementTree.fromstring(check.junit())[0]
    assert (suite.get("tests"), suite.get("skipped"), suite.get("errors")) == (str(len(suite)), "1", "0")
    assert suite.find(f"testcase[@name='{case.id}']/skipped").get("message") == "its turn was erased"


def test_an_order_that_depends_on_the_hash_seed_fails_the_gate(on_disk, tmp_path, monkeypatch):
    on_disk.pin(f"seq:{on_disk.chat(QUESTION, scope='s').seq}")
    assert on_disk.gate().passed
    (tmp_path / "sitecustomize.py").write_text(ORDER_OF_A_SET)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    monkeypatch.setattr(evaluation, "run_case", evaluation.run_case)  # so that it is put back
    exec(ORDER_OF_A_SET, {})
    assert on_disk.evaluate() == on_disk.evaluate()
    check = on_disk.gate()
    assert not check.passed
    assert "PYTHONHASHSEED" in check.reasons[0]


def test_a_versor_that_is_spoilt_where_the_vault_holds_it_fails_its_case(memory, monkeypatch):
    memory.add_cases([Case("held", QUESTION, context=(CAUSE,))])
    assert memory.evaluate().versor_closure_rate == 1
    honest = VersorTable.extend
    monkeypatch.setattr(
        VersorTable,
        "extend",
        lambda table, versors, levels: honest(table, ([2 * x for x in v] for v in versors), levels),
    )
    spoilt = memory.evaluate()
    assert spoilt.versor_closure_rate == 0
    assert spoilt.results[-1].failures == ["a versor is not a unit versor"]
