"""Wording an error for the command line: its parameters as flags, and a command that would help."""

import re

import click

from dripstone.events.errors import DripstoneError, NoStoreError, NotFoundError

COMMAND = "dripstone.command"  # the key, in a context's `meta`, of the command that is running

_PARAMETER = re.compile(r"`(\w+)`")
_LISTED_BY = {
    "article": "corpus list",
    "candidate": "candidates",
    "case": "eval list",
    "chain": "corpus list",
    "chain or article": "corpus list",
    "course": "course list",
    "entry": "vault",
    "gap": "gaps",
    "key": "key list",
    "pack": "pack list",
    "proposal": "proposals",
    "recognizer": "recognizer list",
    "scope": "scopes",
    "turn": "tail",
}


def with_flags(message: str, context: click.Context | None = None) -> str:
    """Put the running command's flag in place of each parameter that the message names in backticks."""
    command = (context or click.get_current_context()).meta.get(COMMAND)
    options = [each for each in command.params if isinstance(each, click.Option)] if command else []
    flags = {each.name: " or ".join([each.opts[0], *each.secondary_opts]) for each in options}
    return _PARAMETER.sub(lambda found: flags.get(found[1], found[0]), message)


def explained(error: DripstoneError, context: click.Context) -> str:
    message = with_flags(str(error), context)
    if isinstance(error, NoStoreError):
        return f"{message}; `dripstone init` creates one, and --store names another"
    if isinstance(error, NotFoundError) and error.kind in _LISTED_BY:
        return f"{message}; `dripstone {_LISTED_BY[error.kind]}` lists them"
    if isinstance(error, NotFoundError) and error.kind == "id":
        return f"{message}. Ids come from `vault`, `corpus list`, `proposals` and `tail`"
    return message
