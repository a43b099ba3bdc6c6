import re

from playwright.sync_api import expect

from tests.support.chromium import PHONE, PLAYER

from .conftest import settle

# The page's connection can be cut, and stays down until it is allowed again.
FLAKY_NETWORK = """
window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.socket = this; if (window.isDown) this.close(); }
};
"""


def at_epoch(page, pattern):
    page.wait_for_function(
        "([chart, text]) => new RegExp(text).test(document.querySelector(chart)?.textContent)",
        arg=[PLAYER, f"(Epoch|Check) {pattern}"],
    )


def verdict(page):
    return page.locator(".st-key-verdict")


def start(page):
    expect(page.locator("input[name=act]")).to_have_value("Start")
    page.locator("input[name=act]").click()
    at_epoch(page, "[3-9]")


def test_by_key_after_the_play_link_and_then_through_a_cut_connection(open_page):
    page = open_page("/your_run", script=FLAKY_NETWORK)
    page.get_by_role("link", name="Play").click()
    expect(page.locator("input[name=act]")).to_have_value("Start")
    page.keyboard.press("Space")
    at_epoch(page, "[3-6]")
    ticks = page.locator(f"{PLAYER} .role-axis-label text").all_text_contents()
    assert max(map(float, ticks)) < 20
    page.keyboard.press("Space")
    expect(verdict(page)).to_contain_text(re.compile(r"you stopped at \w+ \d+,"))

    page.get_by_role("button", name="Next round").click()
    start(page)
    page.evaluate("window.isDown = true; socket.close()")
    page.wait_for_timeout(300)
    page.keyboard.press("Space")
    at = re.search(r"Stopped (at \w+ \d+)", page.locator(PLAYER).text_content())[1]
    page.evaluate("window.isDown = false")
    expect(verdict(page)).to_contain_text(f"you stopped {at},")
    expect(page.get_by_text("After 2 rounds")).to_be_visible()


def test_on_a_phone_a_double_press_skips_nothing_and_a_reload_loses_nothing(open_page):
    page = open_page("/play", PHONE)
    bar = page.get_by_test_id("stHeader").bounding_box()
    links = page.locator(".st-key-navigation a").first.bounding_box()
    assert links["y"] + 8 >= bar["height"], "Community Cloud's toolbar would cover the links."
    start(page)
    page.locator("input[name=act]").click()
    next_round = page.get_by_role("button", name="Next round")
    next_round.click(force=True)  # as soon as it is there
    settle(page)
    expect(verdict(page)).to_contain_text("you stopped at")

    page.mouse.wheel(0, 60)
    next_round.click()
    start(page)
    assert page.locator("input[name=act]").bounding_box()["y"] >= bar["height"]
    page.reload()
    expect(page.get_by_text("so it has a new curve")).to_be_visible()
    expect(verdict(page)).to_contain_text("Round 2")


def test_a_room(open_page, server):
    host = open_page("/play")
    host.get_by_role("button", name="Open a room").click()
    link = host.locator(".st-key-invitation code").inner_text()
    expect(host.get_by_alt_text("QR code")).to_be_visible()
    expect(host).to_have_url(link)

    player, late = (
        open_page(link.removeprefix(server.url), PHONE, has_touch=True) for _ in range(2)
    )
    start(player)
    player.locator(PLAYER).tap()
    expect(verdict(player)).to_contain_text("You stopped at")
    assert player.url == link
    player.goto(link)  # the code is scanned again
    expect(verdict(player)).to_contain_text("You stopped at")
    host.reload()
    expect(host.get_by_test_id("stMetricValue")).to_have_text("1")

    start(late)
    late.reload()
    at_epoch(late, r"([4-9]|\d\d)")  # without a second Start
    host.get_by_role("button", name="Reveal").click()
    expect(verdict(host)).to_contain_text("Of 1 player,")
    expect(verdict(player)).to_contain_text("points")
    expect(verdict(late)).to_contain_text("does not count")
    host.get_by_role("button", name="Next round").click()
    expect(verdict(player)).to_contain_text("Round 2")
