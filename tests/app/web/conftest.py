import html
import re

import pytest
from starlette.testclient import TestClient

from dripstone.web.server import application

HOME = "http://127.0.0.1:8765"
ROOT = "/unguessable"
INLINE = re.compile(r"</?(a|bdi|strong|time)\b[^>]*>")


class Client(TestClient):
    root = ROOT

    def words(self, page):
        """What a reader sees of a response, or of the page at a path."""
        markup = (self.get(page) if isinstance(page, str) else page).text.partition("<main>")[2]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", INLINE.sub("", markup))).split())

    def link(self, response, label):
        """The path behind the first link whose content holds `label`."""
        links = re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', response.text, re.DOTALL)
        return next(html.unescape(to).removeprefix(ROOT) for to, content in links if label in html.unescape(content))

    def follow(self, response, label):
        return self.get(self.link(response, label))

    def values(self, response, name):
        """Those of the fields with this name."""
        return [html.unescape(value) for value in re.findall(rf'name="{name}" value="([^"]*)"', response.text)]

    def pages(self, path):
        """The words of each page of a list."""
        found = [self.get(path)]
        while "Next →" in found[-1].text:
            found.append(self.follow(found[-1], "Next →"))
        return [self.words(page) for page in found]


@pytest.fixture
def stranger(on_disk):
    with Client(application(on_disk, "secret", ROOT), HOME + ROOT, headers={"origin": HOME}) as client:
        yield client


@pytest.fixture
def client(stranger):
    assert stranger.get("/?token=secret").url.query == b""
    return stranger
