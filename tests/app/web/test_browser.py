"""Whole flows in headless Chromium, against `dripstone serve` behind a forwarded port with another number."""

import os
import re
import select
import shutil
import socket
import socketserver
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="it needs a browser: apt-get install chromium chromium-driver"
)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--window-size=1100,1400",
        profile,
        *OFFLINE,
    ):
        options.add_argument(flag)
    if os.getuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@contextmanager
def forwarded(port):
    """Passes bytes on unchanged, as `ssh -L` does, and yields its own port."""

    def relay(near, *_):
        with socket.create_connection(("127.0.0.1", port)) as far, suppress(ConnectionError):
            while data := (source := select.select([near, far], [], [])[0][0]).recv(65_536):
                (far if source is near else near).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@pytest.fixture
def browser(chromium, on_disk):
    command = [sys.executable, "-m", "dripstone", "serve", "--port", "0", "--store", on_disk.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port, query = re.search(r":(\d+)(/.*)", server.stdout.readline()).groups()
            with forwarded(int(port)) as other:
                chromium.get(f"http://127.0.0.1:{other}{query}")
                yield chromium
                chromium.get("about:blank")
        finally:
            server.terminate()


def sees(browser, words):
    waiting = WebDriverWait(browser, 30, 0.05, ignored_exceptions=[WebDriverException])
    return waiting.until(lambda _: words in browser.find_element(By.TAG_NAME, "main").text, f"no {words!r}")


def find(browser, label):
    return browser.find_element(By.XPATH, f'(//button | //a | //label)[contains(normalize-space(), "{label}")]')


def test_a_lead_answers_a_gap_and_returns_to_where_she_was(browser, on_disk):
    for number, text in enumerate(["Where is my parcel?", "Where is my parcel now?", "Where is my parcel label?"]):
        on_disk.observe(text, scope=f"guest-{number}")
    browser.get(re.match(r"http://[^/]*", browser.current_url)[0])
    assert sees(browser, "What people ask")  # from the bare address
    browser.get_log("browser")

    browser.find_element(By.NAME, "q").send_keys("parcel\n")
    WebDriverWait(browser, 30, 0.05).until(lambda _: "q=parcel" in browser.current_url)
    find(browser, "Where is my parcel").click()
    assert sees(browser, "What people asked")
    find(browser, "Where is my parcel label?").click()
    browser.find_element(By.NAME, "text").send_keys("Open our e-mail.\nChoose Track.")
    find(browser, "See what it would answer").click()
    assert sees(browser, "answers 2 past")
    browser.find_element(By.NAME, "reviewer").send_keys("Rae\n")
    assert on_disk.proposals()[0].state == "pending"
    ActionChains(browser).double_click(find(browser, "Accept")).perform()
    assert sees(browser, "Accepted by Rae") and "changed nothing" not in browser.page_source
    assert "Open our e-mail.\nChoose Track." in on_disk.chat("where is my parcel", scope="new").reply

    find(browser, "Back to the queue").click()
    assert sees(browser, "Open (1)") and "q=parcel" in browser.current_url
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []


def test_a_reviewer_settles_a_conflict_and_watches_the_log(browser, on_disk):
    for scope in ("north", "south"):
        on_disk.observe("The oven needs a repair.", scope=scope, speaker="ann")
        on_disk.observe("The oven doesn't need a repair.", scope=scope, speaker="bob")
    find(browser, "Conflicts").click()
    assert sees(browser, "2 conflicts")
    browser.find_element(By.NAME, "reviewer").send_keys("Rae")
    seq = on_disk.seq
    ActionChains(browser).click(find(browser, "This is false")).pause(0.5).click().perform()
    assert sees(browser, "Ruled false") and on_disk.seq == seq + 1
    find(browser, "Undo").click()
    assert sees(browser, "Reinstated") and len(on_disk.all_entries(status="contested")) == 4

    find(browser, "Log").click()
    assert sees(browser, "Verified up to")
    on_disk.observe("<b>zq91x</b>", scope="late")
    assert sees(browser, "<b>zq91x</b>")
    on_disk.erase(scope="late")
    assert sees(browser, "an erased turn") and "zq91x" not in browser.page_source
    segment = max((on_disk.path / "log").iterdir())
    segment.write_bytes(segment.read_bytes().replace(b"oven", b"Oven", 1))
    assert sees(browser, "Verification failed") and sees(browser, segment.name)
    assert browser.find_elements(By.CSS_SELECTOR, ".good, .stale") == []
