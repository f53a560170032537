import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from dripstone import Case, Runtime

EXAMPLES = Path(__file__).parents[1] / "examples"


def run(folder, *command):
    variables = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "DRIPSTONE_STORE": "memory"}
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


def test_the_assistant_remembers_for_one_customer_only(tmp_path):
    replies = run(tmp_path, sys.executable, EXAMPLES / "assistant.py").stdout.splitlines()
    assert ["Lisbon" in reply for reply in replies] == [False, True, False]


def test_the_gate_step_fails_on_a_regression(tmp_path):
    with Runtime.open(tmp_path / "memory") as memory:
        memory.add_cases([Case("ours", "What is a firewall?", expected_grounding="pack")])
        run(tmp_path, "dripstone", "gate", "--save-baseline", "baseline.json")
        assert run(tmp_path, "bash", EXAMPLES / "gate.sh").returncode == 0
        memory.add_cases([Case("ours", "What is a zorblax?", expected_grounding="pack")])
    assert run(tmp_path, "bash", EXAMPLES / "gate.sh").returncode == 1
    assert len(ElementTree.parse(tmp_path / "gate.xml").findall(".//failure")) == 1
