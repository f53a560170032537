"""One request as a page or an action sees it, and how it is rendered."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse, RedirectResponse

from dripstone.events.errors import InputError
from dripstone.projections.scope.rows import claim_parts
from dripstone.runtime import Runtime
from dripstone.web.verifier import Verifier
from dripstone.wording import count, short

PAGE_SIZE = 50
REVIEWER_COOKIE = "dripstone-reviewer"

# Templates link from "/". Users' text cannot match, as its quotes are escaped.
_LINK = re.compile(r' (?:href|src|action)="(?=/)')
_TEMPLATES = Environment(
    loader=PackageLoader("dripstone.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(short=short, counted=count, parts=claim_parts)
_TEMPLATES.globals.update(page_size=PAGE_SIZE)


@dataclass(frozen=True)
class Visit:
    memory: Runtime
    verifier: Verifier
    fields: Mapping[str, str]  # of the path, and the query or the form
    cookies: Mapping[str, str]
    root: str  # the path that the console lies under

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    @property
    def reviewer(self) -> str:
        """The name that this browser last decided under."""
        return unquote(self.cookies.get(REVIEWER_COOKIE, ""))

    def number(self, name: str, default: int = 1) -> int:
        text = self[name] or str(default)
        if not (text.isascii() and text.isdigit() and len(text) < 12 and int(text)):
            raise InputError(f"{name} must be a whole number, 1 or more")
        return int(text)

    @property
    def offset(self) -> int:
        return (self.number("page") - 1) * PAGE_SIZE

    def query(self, **changes: object) -> str:
        return "?" + urlencode({**self.fields, **changes})

    def page(self, template: str, status: int = 200, **values: object) -> HTMLResponse:
        html = _TEMPLATES.get_template(f"{template}.html").render(visit=self, **values)
        return HTMLResponse(_LINK.sub(rf"\g<0>{self.root}", html), status)

    def redirect(self, path: str) -> RedirectResponse:
        return RedirectResponse(self.root + path, 303)
