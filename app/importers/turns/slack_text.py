"""The words of a Slack post, which an app may put in blocks or attachments instead of its text."""

import re
from collections.abc import Callable, Iterable

MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
ESCAPES = (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))  # Slack escapes these three alone
WORDED_KEYS = ("pretext", "title", "text", "value", "fields", "elements", "blocks")
# How each element of rich text is written in a post's plain `text`.
RICH_ELEMENTS = {
    "user": ("user_id", "<@{}>"),
    "channel": ("channel_id", "<#{}>"),
    "broadcast": ("range", "<!{}>"),
    "emoji": ("name", ":{}:"),
    "link": ("url", "<{}>"),
}
RUN_TOGETHER = ("rich_text_section", "rich_text_preformatted", "rich_text_quote")
CONTROLS = ("actions", "button", "input", "image")


def words_in(node: object) -> str:
    """All that a block or an attachment shows, or a list of them, in Slack's markup."""
    if isinstance(node, list):
        return _lines(map(words_in, node))
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    kind = str(node.get("type"))
    if kind in CONTROLS:
        return ""
    if kind in RICH_ELEMENTS:
        key, form = RICH_ELEMENTS[kind]
        return form.format(f"{node.get(key, '')}|{node['text']}" if node.get("text") else node.get(key, ""))
    if kind == "text":  # rich text alone is not escaped
        return str(node.get("text", "")).replace("&", "&amp;").replace("<", "&lt;")
    if kind in RUN_TOGETHER and isinstance(node.get("elements"), list):
        return "&gt; " * (kind == "rich_text_quote") + "".join(map(words_in, node["elements"]))
    if node.get("title") and node.get("value"):  # an attachment's field
        return f"{node['title']}: {node['value']}"
    return _lines(words_in(node.get(key)) for key in WORDED_KEYS) or words_in(node.get("fallback"))


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(text for text in texts if text.strip())


def plain(text: str, name_of: Callable[[str], str | None]) -> str:
    def spelled(markup: re.Match[str]) -> str:
        target, label = markup[1], markup[2]
        if target.startswith(("@", "#")):
            return target[0] + (label or name_of(target[1:]) or target[1:])
        if target.startswith("!"):
            return label or "@" + target[1:]
        if not label:
            return target
        return label if target.endswith(label) else f"{label} ({target})"

    text = MARKUP.sub(spelled, text)
    for escape, character in ESCAPES:
        text = text.replace(escape, character)
    return text
