"""What a visitor feels in Chromium: frames a second, and the wait after a change."""

import re
import statistics

from playwright.sync_api import expect

from tests.support.chromium import LAPTOP, PLAYER, chromium
from tests.support.server import running_server

FRAMES = """async player => {
  const chart = document.querySelector(player);
  let changed = false, frames = Array(9).fill(0);
  new MutationObserver(() => changed = true).observe(chart, {subtree: true, attributes: true});
  document.querySelector("input[name=restart]").click();
  const start = performance.now();
  for (let second = 0; second < 9; second = Math.floor((performance.now() - start) / 1000)) {
    await new Promise(requestAnimationFrame);
    frames[second] += changed;
    changed = false;
  }
  return frames.sort((a, b) => a - b)[4];  // the median, since a playback pauses on purpose
}"""
# From the key press until a painted frame shows the text.
WATCH = """([player, text]) => {
  window.waited = new Promise((done, fail) => addEventListener("keydown", async () => {
    setTimeout(() => fail(Error(`Never shown: ${text}`)), 20000);
    const start = performance.now();
    do await new Promise(requestAnimationFrame);
    while (!new RegExp(text).test(document.querySelector(player).textContent));
    done(performance.now() - start);
  }, {once: true, capture: true}));
}"""


def wait_after(page, control, key, text, place=PLAYER):
    page.wait_for_timeout(700)
    page.evaluate(WATCH, [place, text])
    control.press(key)
    return page.evaluate("window.waited")


def main(page, url):
    for address, title in ("/search?tab=Primer", "Boosting search"), ("/?noise=20", "Learn"):
        page.goto(url + address)
        page.wait_for_selector(PLAYER)
        page.wait_for_timeout(3000)
        expect(page).to_have_title(re.compile(title))
        print(f"playback on {address}: {page.evaluate(FRAMES, PLAYER):.0f} frames a second")

    playhead = page.locator("input[name=playhead]")
    playhead.fill("100")
    slider = page.get_by_role("slider", name="Patience")
    waits = [wait_after(page, slider, "ArrowRight", f"waited {p} of") for p in range(6, 15)]
    print(f"patience change on screen: {statistics.median(waits):.0f} ms")

    waits, seed = [], page.get_by_role("spinbutton", name="Seed")
    for number in range(9):
        playhead.fill("100")
        seed.fill(str(number))
        waits.append(wait_after(page, seed, "Enter", r"Epoch \d(?!\d)"))
        expect(page).to_have_url(re.compile(f"seed={number}"))
    print(f"new seed starts drawing: {statistics.median(waits):.0f} ms")


def search_page(page, url):
    """Until the verdict, or the chart, shows the change."""
    page.goto(url + "/search?tab=Primer")
    page.locator("input[name=playhead]").fill("20")  # paused, while the counter is on show
    slider = page.get_by_role("slider", name="Patience")
    waits = [wait_after(page, slider, "ArrowRight", f"of {p}") for p in range(11, 20)]
    print(f"patience on the primer: {statistics.median(waits):.0f} ms")
    for address, place, text in (
        ("/search", ".st-key-verdict", "Patience {}"),
        ("/search?tab=Every+patience", "body", "your patience, {}"),
    ):
        page.goto(url + address)
        box, waits = page.get_by_role("spinbutton", name="Patience"), []
        for patience in range(11, 20):
            box.fill(str(patience))
            waits.append(wait_after(page, box, "Enter", text.format(patience), place))
        print(f"patience on {address}: {statistics.median(waits):.0f} ms")
    page.goto(url + "/search?tab=Same+CPU")
    slider, waits = page.get_by_role("slider", name="CPU"), []
    for budget in "18 s", "12 s", "8.8 s", "6.2 s", "4.4 s", "3.1 s", "2.2 s":
        waits.append(wait_after(page, slider, "ArrowLeft", budget))
    print(f"budget on the race: {statistics.median(waits):.0f} ms")


if __name__ == "__main__":
    with running_server() as server, chromium() as browser:
        for measure in main, search_page:
            with browser.new_page(viewport=LAPTOP) as page:
                measure(page, server.url)
