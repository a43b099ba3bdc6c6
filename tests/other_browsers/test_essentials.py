"""Playback, the game and an upload in Firefox and WebKit. `.ci/environments` runs these."""

import os
import shutil
import time

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.logs import VAL, csv
from tests.support.server import running_server

PLAYER = ".st-key-picture svg.marks"


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    """It has no headless mode, so it needs a display, such as `xvfb-run` gives."""
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request):
    os.environ["SE_OFFLINE"] = "true"  # Selenium must not download a driver, or report its use
    with request.param() as driver:
        driver.set_window_size(1366, 900)
        driver.implicitly_wait(60)
        yield driver


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def shows(browser, selector, text):
    read = "return document.querySelector(arguments[0])?.textContent ?? ''"
    WebDriverWait(browser, 60, 0.05).until(lambda _: text in browser.execute_script(read, selector))


def test_playback(browser, server):
    browser.get(f"{server.url}/?noise=20")
    shows(browser, PLAYER, "best 27")
    shows(browser, PLAYER, "Epoch 100")
    find(browser, "input[name=back]").click()
    shows(browser, PLAYER, "Epoch 99")
    find(browser, "input[name=playhead]").send_keys(webdriver.Keys.ARROW_LEFT)
    shows(browser, PLAYER, "Epoch 98")
    assert len(browser.find_elements(By.CSS_SELECTOR, f"{PLAYER} image")) == 43


@pytest.mark.parametrize("by", ["click", "key"])
def test_the_game(browser, server, by):
    browser.get(f"{server.url}/play?seed={601 if by == 'click' else 606}")  # two slow learners
    shows(browser, PLAYER, "Epoch 1")
    find(browser, "body:not(:has([data-other-token])) [data-test-script-state=notRunning]")
    time.sleep(1)  # a browser that has played before is given its own chart
    button = find(browser, "input[name=act]")
    button.click()
    shows(browser, PLAYER, "Epoch 4")
    button.click() if by == "click" else button.send_keys(" ")
    shows(browser, ".st-key-verdict", "Too soon: you stopped at epoch")
    browser.refresh()
    shows(browser, ".st-key-verdict", "Too soon: you stopped at epoch")


def test_an_upload(browser, server, tmp_path):
    (tmp_path / "log.csv").write_text(csv({"val_loss": VAL}))
    browser.get(f"{server.url}/your_run")
    shows(browser, "body", "Lines to paste")
    find(browser, "input[type=file]").send_keys(str(tmp_path / "log.csv"))
    shows(browser, "body", "12 checks of val_loss")
    assert "kept 6" in find(browser, PLAYER).get_attribute("textContent")
