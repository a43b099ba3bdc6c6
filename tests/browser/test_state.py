"""Nothing is lost by Back, by another page, or by a pause."""

import re

from playwright.sync_api import expect

from tests.support.chromium import PHONE
from tests.support.logs import VAL, csv
from tests.support.uploads import NO_LOG, logs

from .conftest import settle
from .screen import Screen

LOG = csv({"val_loss": VAL})


def entries_added(page, action):
    before = page.evaluate("history.length")
    action()
    settle(page)
    settle(page)
    return page.evaluate("history.length") - before


def visit(page, name):
    return entries_added(page, page.locator(".st-key-navigation").get_by_text(name).click)


def upload(page, content, name="log.csv"):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def test_back_and_the_tab_both_return_to_the_same_run(open_page):
    page = open_page("/?noise=20&patience=10&seed=3")
    verdict = page.locator(".st-key-verdict")
    said = verdict.inner_text()
    assert visit(page, "Boosting search") == 1
    expect(verdict).to_contain_text("keeps tree")
    assert visit(page, "Learn") == 1
    expect(verdict).to_have_text(said)
    assert visit(page, "Your run") == 1
    page.go_back()
    expect(verdict).to_have_text(said)
    expect(page).to_have_url(re.compile("noise=20&patience=10&seed=3"))


def test_one_action_is_one_entry_and_back_undoes_it(open_page):
    page = open_page("/?noise=20&hidden=9&epochs=30&keep=last")
    assert entries_added(page, page.get_by_role("button", name="What if").click) == 0
    assert entries_added(page, page.get_by_role("button", name="Undo all").click) == 1
    slider = page.get_by_role("slider", name="Patience")
    assert entries_added(page, lambda: slider.press("ArrowRight")) == 1
    page.go_back()
    expect(page.locator(".st-key-verdict")).to_contain_text("Patience 5 stops at epoch 24")
    page.go_back()
    expect(page.get_by_role("button", name="What if (3)")).to_be_visible()


def test_uploads_and_pasted_text_survive_another_page_and_stay_private(open_page, recording_file):
    page = open_page("/your_run")
    page.get_by_label("Or paste it").fill(LOG)
    page.get_by_role("button", name="Read").click()
    expect(page.get_by_text("12 checks of val")).to_be_visible()
    visit(page, "Boosting search")
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Your own").click()
    upload(page, recording_file.read_bytes(), "mine.parquet")
    expect(page.get_by_text("shop, LightGBM")).to_be_visible()
    visit(page, "Your run")
    expect(page.get_by_text("12 checks of val")).to_be_visible()
    visit(page, "Boosting search")
    expect(page.get_by_text("shop, LightGBM")).to_be_visible()

    stranger = open_page("/your_run?own=true")
    expect(stranger.get_by_text("no longer here")).to_be_visible()
    expect(stranger.get_by_text("100 checks of val")).to_be_visible()


def test_an_upload_survives_a_dropped_connection(open_page, server):
    page = open_page("/your_run")
    page.add_init_script(
        "const Real = WebSocket; window.WebSocket = class extends Real {"
        "constructor(...given) { super(...given); window.socket = this; } }"
    )
    page.reload()
    upload(page, LOG.encode())
    expect(page.get_by_text("12 checks of val")).to_be_visible()
    page.evaluate("window.before = socket; socket.close()")
    page.wait_for_function("socket !== before && socket.readyState === 1")
    settle(page)
    page.get_by_role("spinbutton", name="Patience").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("stops at check 5 and keeps check 3")).to_be_visible()


def test_a_file_over_the_limit_says_so_even_beside_one_that_is_read(open_page, tmp_path):
    page = open_page("/your_run", PHONE)
    (tmp_path / "large.csv").write_bytes(bytes(21 * 2**20))
    (tmp_path / "small.csv").write_text(LOG)
    page.locator("input[type=file]").set_input_files(sorted(tmp_path.iterdir()))
    expect(page.get_by_text("12 checks of val")).to_be_visible()
    expect(page.get_by_test_id("stFileChipName").filter(visible=True)).to_have_text(["large.csv"])
    page.wait_for_function(
        "getComputedStyle(document.querySelector('[data-testid=stFileUploader]'), '::after')"
        ".content.includes('the limit is 20 MB')"
    )
    upload(page, b"just words")
    expect(page.get_by_test_id("stAlert").first).to_contain_text("no series of numbers")
    expect(page.get_by_test_id("stAlert").first).to_be_in_viewport()


def test_the_browser_forgets_the_last_logs_curve(open_page):
    screen = Screen(open_page("/your_run"))
    screen.upload("training.csv", logs()["training.csv"])
    screen.choose("Curve to watch", "loss")
    screen.upload("keras.csv", logs()["keras.csv"])
    screen.choose("Library", "Lightning")
    screen.shows({"Curve to watch": "val_loss", "Patience (checks)": "6", "Library": "Lightning"})
    screen.upload("yolo.csv", logs()["yolo.csv"])
    screen.shows({"Curve to watch": "metrics/mAP50-95(B)", "Better is": "higher"})
    screen.choose("Better is", "lower")
    expect(screen.page.get_by_text("Lower is better")).to_be_visible()


def test_controls_show_their_own_pages_values_after_another_page(open_page):
    screen = Screen(open_page("/your_run"))
    screen.type("Patience (checks)", 5)
    screen.click("More")
    screen.type("Least gain that counts (min_delta)", 0.05)
    screen.page.keyboard.press("Escape")
    for name in "Play", "Learn", "Your run":
        screen.visit(name)
    screen.click("More")
    screen.choose("Weights to keep", "last")
    screen.shows({"Patience (checks)": "5", "Least gain that counts (min_delta)": "0.05"})
    assert screen.address == {"patience": "5", "min_delta": "0.05", "keep": "last"}


def test_an_upload_error_is_gone_after_another_page(open_page):
    screen = Screen(open_page("/your_run"))
    screen.upload("words.txt", NO_LOG)
    expect(screen.page.get_by_text("Still showing the example")).to_be_visible()
    for name in "Play", "Your run":
        screen.visit(name)
    expect(screen.page.get_by_text("100 checks of val")).to_be_visible()
    assert not screen.read().alerts


# Every message from the server arrives late, as on a workshop's network.
SLOW_NETWORK = """
const Real = WebSocket;
window.WebSocket = class extends Real {
  addEventListener(kind, listener) {
    const late = event => setTimeout(() => listener(event), 300);
    super.addEventListener(kind, kind == "message" ? late : listener);
  }
}"""


def test_quick_changes_on_a_slow_network_all_count(open_page):
    screen = Screen(page := open_page("/?lab=true", script=SLOW_NETWORK))
    page.get_by_role("spinbutton", name="Seed").fill("3")
    page.get_by_role("radio", name="Noisy").click()
    page.get_by_role("button", name="What if").click()
    screen.shows({"Seed": "3", "Training labels": "Noisy", "Labels redrawn (%)": "20"})
    for _ in range(3):
        page.get_by_role("slider", name="Patience").press("ArrowRight")
        page.wait_for_timeout(250)
    expect(page.locator(".st-key-verdict")).to_contain_text("Patience 8 ")
    expect(page.get_by_role("slider", name="Patience")).to_be_focused()
    assert screen.address == {"lab": "true", "seed": "3", "noise": "20", "patience": "8"}


def test_a_change_made_while_leaving_stays_with_its_page(open_page):
    screen = Screen(page := open_page("/search", script=SLOW_NETWORK))
    page.get_by_role("spinbutton", name="Patience").fill("9")
    page.locator(".st-key-navigation").get_by_text("Your run").click(delay=150)
    screen.shows({"Patience (checks)": "26"})
    expect(page).to_have_url(re.compile("/your_run$"))
    screen.visit("Boosting search")
    screen.shows({"Patience (rounds)": "9"})


def test_a_cleared_box_keeps_its_number_and_undo_all_clears_a_refused_one(open_page):
    screen = Screen(open_page("/?keep=last"))
    screen.click("What if")
    screen.type("Learning rate", 0.2)
    screen.type("Learning rate", "")
    screen.shows({"Learning rate": "0.2"})
    assert screen.address["learning_rate"] == "0.2"
    screen.type("Batch size", 99_999)
    screen.click("Undo all")
    screen.shows({"Batch size": "32", "Weights to keep": "best"})
