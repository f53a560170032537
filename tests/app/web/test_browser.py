"""The review flow in headless Chromium, against `dripstone serve` as a subprocess."""

import os
import shutil
import subprocess
import sys

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait
from talk import CAUSE, QUESTION

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="it needs a browser: apt-get install chromium chromium-driver"
)


@pytest.fixture
def browser(on_disk, tmp_path):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    for flag in (
        "--headless",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        f"--user-data-dir={tmp_path}/profile",
        *OFFLINE,
    ):
        options.add_argument(flag)
    if os.getuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise
    command = [sys.executable, "-m", "dripstone", "serve", "--port", "0", "--store", on_disk.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
                driver.get(server.stdout.readline().strip())
                yield driver
        finally:
            server.terminate()


def sees(browser, words):
    waiting = WebDriverWait(browser, 30, 0.05, ignored_exceptions=[WebDriverException])
    return waiting.until(lambda _: words in browser.find_element(By.TAG_NAME, "main").text, f"no {words!r}")


def press(browser, label):
    browser.find_element(By.XPATH, f'(//button | //a)[normalize-space() = "{label}"]').click()


def test_a_reviewer_teaches_an_answer_settles_a_conflict_and_watches_the_log(browser, on_disk):
    on_disk.chat(QUESTION, scope="bakery")
    on_disk.observe("The cache needs a restart.", scope="team", speaker="dev")
    on_disk.observe("The cache doesn't need a restart.", scope="team", speaker="eli")
    browser.refresh()

    browser.find_element(By.NAME, "sentence").send_keys(CAUSE + "\n")
    assert sees(browser, "answers 1 past question from 1 person") and sees(browser, "I don't know.")
    browser.find_element(By.NAME, "reviewer").send_keys("Rae\n")
    assert on_disk.proposals()[0].state == "pending"
    press(browser, "Accept")
    assert sees(browser, "Accepted by Rae")
    assert on_disk.chat(QUESTION, scope="florist").grounding_source == "corpus"

    press(browser, "Conflicts")
    assert sees(browser, "The cache doesn't need a restart.")
    press(browser, "This is false")
    assert sees(browser, "Nothing is contested")
    assert [entry.status for entry in on_disk.entries(scope="team")] == ["falsified", "speculative"]

    press(browser, "Log")
    assert sees(browser, "Verified up to")
    on_disk.observe("<b>zq91x</b>", scope="late")
    assert sees(browser, "<b>zq91x</b>")
    on_disk.erase(scope="late")
    assert sees(browser, "an erased turn") and "zq91x" not in browser.page_source
    assert [line for line in browser.get_log("browser") if line["level"] == "SEVERE"] == []
