"""One request as a page or an action sees it, and how it is rendered."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote, unquote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, RedirectResponse

from dripstone.events.errors import InputError, NotFoundError, RefusedError
from dripstone.projections.scope.rows import claim_parts
from dripstone.runtime import Runtime
from dripstone.web.verifier import Verifier
from dripstone.web.words import explained, in_words, linked
from dripstone.wording import count, short

PAGE_SIZE = 50
CARDS_PER_PAGE = 20  # where each row takes several lines
REVIEWER_COOKIE = "dripstone-reviewer"

_STATUSES = {NotFoundError: 404, InputError: 400, RefusedError: 409}
# Templates link from "/". Users' text cannot match, as its quotes are escaped.
_LINK = re.compile(r' (?:href|src|action|formaction)="(?=/)')
_TEMPLATES = Environment(
    loader=PackageLoader("dripstone.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def address(path: str, /, **fields: object) -> str:
    """Fields with no value are left out."""
    query = urlencode({name: value for name, value in fields.items() if value})
    return f"{path}?{query}" if query else path


_TEMPLATES.filters.update(
    short=short,
    counted=count,
    parts=claim_parts,
    words=in_words,
    explained=explained,
    linked=linked,
    figure="{:,}".format,
)
_TEMPLATES.globals.update(address=address, new_form_id=secrets.token_hex)


class Upload(NamedTuple):
    name: str
    content: bytes


class Paging(NamedTuple):
    """Which part of a long list to show. `field` holds the page's number, so that a page can have several lists."""

    field: str
    number: int
    size: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return self.number * self.size


@dataclass(frozen=True)
class Visit:
    memory: Runtime
    verifier: Verifier
    root: str  # the path that the console lies under
    path: str  # below the root
    query: Mapping[str, str]
    fields: ImmutableMultiDict[str, str]  # of the query, the form and the path
    cookies: Mapping[str, str]
    upload: Upload | None = None

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n")  # which is how a browser sends each line's end

    def changed(self, name: str) -> str | None:
        """None if it still holds what the form began with, so that an old form undoes nobody else's edit."""
        return None if self[name] == self[f"{name}_was"] else self[name]

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].split("\n") if line.strip()]

    def number(self, name: str, default: int = 1) -> int:
        return _number(name, self[name]) if self[name] else default

    def numbers(self, name: str) -> list[int]:
        return [_number(name, text) for text in self.fields.getlist(name)]

    def paging(self, field: str = "page", size: int = PAGE_SIZE) -> Paging:
        return Paging(field, self.number(field), size)

    @property
    def reviewer(self) -> str:
        """The name in the form, or else the one that this browser last decided under."""
        return self["reviewer"] if "reviewer" in self.fields else unquote(self.cookies.get(REVIEWER_COOKIE, ""))

    @property
    def back(self) -> str:
        """The list that the reviewer came from, which each step of her work hands on. Empty if there is none."""
        return self["back"] if re.fullmatch(r"/[!-~]*", self["back"]) else ""

    @property
    def kept(self) -> dict[str, str]:
        """What links to this page carry on. `done` and `to` report an action, and are shown only once."""
        fields = {**self.query, "back": self.back}
        return {name: value for name, value in fields.items() if value and name not in ("done", "to")}

    def here(self, /, **changes: object) -> str:
        """This page's address, with some fields changed."""
        return address(quote(self.path), **{**self.kept, **changes})

    def at(self, path: str) -> "Visit":
        """For an action that answers with a page, whose links must lead on from that page's own address."""
        return replace(self, path=path)

    def page(self, template: str, error: Exception | None = None, **values: object) -> HTMLResponse:
        status = _status_of(error) if error else 200
        html = _TEMPLATES.get_template(f"{template}.html").render(visit=self, error=error, code=status, **values)
        return HTMLResponse(_LINK.sub(rf"\g<0>{self.root}", html), status)

    def redirect(self, path: str, **fields: object) -> RedirectResponse:
        """Also remembers the reviewer's name for the next form."""
        page, mark, anchor = path.partition("#")
        query = address("", **fields).replace("?", "&" if "?" in page else "?", 1)
        response = RedirectResponse(self.root + page + query + mark + anchor, 303)
        if self["reviewer"]:
            name = quote(self["reviewer"])
            response.set_cookie(REVIEWER_COOKIE, name, path=self.root, httponly=True, samesite="strict")
        return response


def _status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.status_code
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)


def _number(name: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 12 and int(text)):
        raise InputError(f"{name} must be a whole number, 1 or more")
    return int(text)
