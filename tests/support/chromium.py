import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# The headless shell is the same engine, and loads a page with a quarter less CPU.
_NAMES = [os.environ.get("CHROMIUM", "chromium-headless-shell")]
_NAMES += ["chromium", "chromium-browser", "google-chrome"]
PATH = next(filter(None, map(shutil.which, _NAMES)), None)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PLAYER = ".st-key-picture svg.marks"
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=PATH, args=[*_QUIET, *flags])
