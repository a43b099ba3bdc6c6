import re

from playwright.sync_api import expect

from tests.support.chromium import PHONE, PLAYER

from .conftest import settle


def at_epoch(page, pattern):
    page.wait_for_function(
        "([chart, text]) => new RegExp(text).test(document.querySelector(chart)?.textContent)",
        arg=[PLAYER, f"Epoch {pattern}"],
    )


def verdict(page):
    return page.locator(".st-key-verdict")


def test_rounds_alone_by_key_and_by_mouse(open_page):
    page = open_page("/?lab=true")
    page.get_by_role("link", name="Next: the game").click()
    expect(page.locator("input[name=act]")).to_have_value("Start")
    page.keyboard.press("Space")
    at_epoch(page, "[3-6]")
    ticks = page.locator(f"{PLAYER} .role-axis-label text").all_text_contents()
    assert max(map(float, ticks)) < 20
    page.keyboard.press("Space")
    expect(verdict(page)).to_contain_text(re.compile(r"you stopped at epoch \d+,"))
    expect(page.get_by_role("row")).to_have_count(7)

    page.get_by_role("button", name="Next round").click()
    at_epoch(page, "[3-6]")
    page.locator("input[name=act]").click()
    expect(page.get_by_text("After 2 rounds")).to_be_visible()


def test_the_epoch_that_counts_is_the_one_on_screen_and_doing_nothing_trains_to_the_end(open_page):
    page = open_page("/play?seed=602")
    page.locator("input[name=act]").click()
    expect(verdict(page)).to_have_text(
        "Too long: you went on for 73 epochs after the lowest loss, at 27.", timeout=60_000
    )
    expect(page.get_by_role("row").nth(1)).to_have_text(re.compile(r"You\s*90\.5%\s*100"))


def test_a_room(open_page, server):
    host = open_page("/play")
    host.get_by_role("button", name="Open a room").click()
    link = host.locator(".st-key-invitation code").inner_text()
    expect(host.get_by_alt_text("QR code")).to_be_visible()
    assert "host" not in link

    players = [open_page(link.removeprefix(server.url), PHONE, has_touch=True) for _ in range(2)]
    for player in players:
        player.locator("input[name=act]").tap()
        at_epoch(player, "[3-6]")
        player.locator(PLAYER).tap()
        expect(verdict(player)).to_contain_text("You stopped at epoch")
    expect(players[0]).to_have_url(re.compile("player="))
    players[0].reload()
    expect(verdict(players[0])).to_contain_text("You stopped at epoch")
    expect(host.get_by_test_id("stMetricValue")).to_have_text("2")

    host.get_by_role("button", name="Reveal").click()
    expect(verdict(host)).to_contain_text("Of 2 players")
    expect(players[1].get_by_text("You score")).to_be_visible()
    settle(host)
    host.get_by_role("button", name="Next round").click()
    expect(verdict(players[1])).to_contain_text("Round 2")
