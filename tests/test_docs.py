"""The docs' examples run, their links lead somewhere, and the references leave nothing out."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import dripstone
from dripstone.cli.main import dripstone as cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    variables = {name: value for name, value in os.environ.items() if name != "DRIPSTONE_STORE"} | {"PATH": path}
    done = subprocess.run(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.skipif(not any(Path(p, "jq").exists() for p in os.get_exec_path()), reason="install jq to run these")
@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_run_in_order(page, tmp_path):
    script = "".join(blocks(page, "console")).replace("\\\n", " ")
    commands = [line[2:] for line in script.splitlines() if line.startswith("$ ")]
    # Each is checked by hand, as `set -e` overlooks a command that starts with "!".
    checked = [
        f"{command}\n[ $? = 0 ] || {{ echo failed: command {n}; exit 1; }}" for n, command in enumerate(commands, 1)
    ]
    run(["bash", "-c", "\n".join(checked)], tmp_path)


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run_in_order(page, tmp_path):
    run([sys.executable, "-c", "\n".join(blocks(page, "python"))], tmp_path)


def test_the_readme_shows_the_demos_real_output(tmp_path):
    assert run(["dripstone", "demo"], tmp_path) in blocks(ROOT / "README.md", "text")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_references_name_every_command_and_call():
    context, names = click.Context(cli), []
    for name in cli.list_commands(context):
        names += [name, *(f"{name} {sub}" for sub in getattr(cli.get_command(context, name), "commands", ()))]
    reference = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}" not in reference] == []
    public = [*dripstone.__all__, *(name for name in dir(dripstone.Runtime) if not name.startswith("_"))]
    reference = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in public if not re.search(rf"[`.]{name}\b", reference)] == []
