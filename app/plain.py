"""Results as plain data."""

from typing import Any

import msgspec
from msgspec import Struct


def plain(result: object) -> Any:
    """Any result as dicts, lists, strings and numbers, with every field present, ready for JSON or a graph's state."""
    if isinstance(result, Struct):
        # msgspec would leave out the fields of a stored type that have their default.
        config = result.__struct_config__
        tag = {config.tag_field: config.tag} if config.tag_field else {}
        return tag | {name: plain(value) for name, value in msgspec.structs.asdict(result).items()}
    if isinstance(result, dict):
        return {plain(key): plain(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return [plain(item) for item in result]
    return msgspec.to_builtins(result)
