import re

import pandas as pd
from playwright.sync_api import expect

from core.network.findings import STORY_SEED
from core.network.run import run
from core.network.settings import Settings
from core.stopping import Rule
from tests.support.chromium import LAPTOP, PHONE, PLAYER

from .conftest import settle


def scrub(page, position):
    page.locator("input[name=playhead]").fill(str(position))


def shows(page, text):
    expect(page.locator(PLAYER).get_by_text(text, exact=True).first).to_be_attached()


def test_the_whole_path_on_a_phone(open_page):
    page = open_page("/", PHONE)
    expect(page.get_by_text("Early Stopping Lab")).to_be_in_viewport()
    expect(page.locator("svg.marks image")).to_have_count(15)
    answers = {2: "False", 3: "It stops at 24 and keeps 19", 4: "Higher", 5: "About the same"}
    for step in range(2, 8):
        expect(page.get_by_role("button", name="Next")).to_be_in_viewport()
        page.get_by_role("button", name="Next").click()
        expect(page.get_by_text(f"Step {step} of 7")).to_be_in_viewport()
        expect(page).to_have_url(re.compile(rf"/\?step={step}$"))
        if step == 3:
            page.locator(f"{PLAYER} .mark-symbol path").nth(12).click(force=True)
            shows(page, "Epoch 19: loss 0.424, a new low")
        if step in answers:
            page.get_by_role("button", name=answers[step]).click()
            expect(page.get_by_text("Right. The answer")).to_be_in_viewport()
    shows(page, "Twice the data")
    page.get_by_role("link", name="Next: the game").click()
    expect(page.get_by_role("heading", name="You be the rule")).to_be_in_viewport()


def test_a_control_leaves_the_path_and_one_click_returns(open_page):
    page = open_page("/?step=4")
    for _ in range(2):  # it keeps the focus
        page.get_by_role("slider", name="Patience").press("ArrowRight")
        settle(page)
    expect(page.locator(".st-key-verdict")).to_contain_text("Patience 12 stops at epoch 39")
    page.get_by_role("button", name="Return to step 4").click()
    expect(page.locator(".st-key-question")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".st-key-verdict")).to_contain_text("Patience 12 ")


def test_the_puzzles_open_without_restarting_the_player(open_page):
    page = open_page("/?noise=20&pin=seed:3,noise:20")
    scrub(page, 50)
    for question, key in ("Why can the", "without the wrong labels"), ("Why is the", "how sure"):
        page.get_by_text(question).click()
        expect(page.locator("svg.marks").get_by_text(key)).to_be_visible()
    shows(page, "Epoch 50")
    shows(page, "- - pinned run")


def test_a_paused_position_survives_a_resize_and_steps_by_one(open_page):
    page = open_page("/?noise=20")
    playhead = page.locator("input[name=playhead]")
    page.locator("input[name=speed]").click()
    for _ in range(4):  # each pause falls at another fraction of an epoch
        page.locator("input[name=restart]").click()
        page.wait_for_timeout(900)
        page.locator("input[name=play]").click()
        expect(page.locator("input[name=play]")).to_have_value("Play")
        paused = int(playhead.input_value())
        shows(page, f"Epoch {paused}")
        playhead.press("ArrowRight")
        shows(page, f"Epoch {paused + 1}")
    page.set_viewport_size({"width": 1000, "height": 700})
    page.wait_for_timeout(1200)
    shows(page, f"Epoch {paused + 1}")


def test_wrong_labels_are_on_the_first_screen_and_say_where_they_end(open_page):
    page = open_page("/?noise=30")
    expect(page.locator(PLAYER)).to_contain_text(re.compile(r"These are the first 60 of the \d+"))
    scrub(page, 1)
    shows(page, "2")  # the axis reaches up to the first epoch's loss
    images = page.locator(f"{PLAYER} image")
    bottoms = images.evaluate_all("all => all.map(image => image.getBoundingClientRect().bottom)")
    assert sum(bottom <= LAPTOP["height"] for bottom in bottoms) >= 14


def test_what_if_stays_put_and_covers_nothing(open_page):
    page = open_page("/?noise=20")
    page.get_by_role("button", name="What if").click()
    more = page.locator("[class*=-batch_size]").get_by_test_id("stNumberInputStepUp")
    expect(more).to_be_visible()
    settle(page)
    before = more.bounding_box()
    for _ in range(2):
        more.click()
        settle(page)
    expect(page).to_have_url(re.compile("batch_size=40"))
    panel, verdict = (
        page.locator(f".st-key-{key}").bounding_box() for key in ("what_if_panel", "verdict")
    )
    assert more.bounding_box() == before
    assert panel["y"] + panel["height"] < verdict["y"] < LAPTOP["height"] - verdict["height"]


def test_playback_runs_in_the_browser_alone(open_page, server):
    trained = run(Settings(STORY_SEED))
    outcome = trained.result(Rule(5)).outcome
    page, sent = open_page("/?noise=20"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{server.url}/?noise=20")
    shows(page, "Epoch 100")  # it plays by itself
    shows(page, f"best {outcome.best}")
    messages = len(sent)

    scrub(page, outcome.kept)
    shows(page, "waited 0 of 5")
    expect(page.locator(PLAYER)).not_to_contain_text("stop")
    page.locator("input[name=forward]").press("Enter")
    page.locator("input[name=playhead]").press("ArrowRight")
    shows(page, "waited 2 of 5")
    page.locator("input[name=back]").click()
    shows(page, f"Epoch {outcome.kept + 1}")
    wrong = len(trained.mislabelled.rows)
    shows(page, f"Wrong labels repeated: {trained.memorised[outcome.kept]} of {wrong}")
    answers = page.locator(f'{PLAYER} text[font-size="21px"]')
    expect(answers).to_have_text(list(map(str, trained.answers[outcome.kept])))

    page.locator("input[name=play]").press("Space")
    shows(page, f"stop {outcome.stopped}")
    shows(page, f"kept {outcome.kept}")
    page.locator("input[name=restart]").click()
    expect(page.locator(PLAYER)).not_to_contain_text("stop")
    page.locator("input[name=play]").click()
    expect(page.locator("input[name=play]")).to_have_value("Play")
    assert len(sent) == messages > 0


def test_changes_update_the_chart_without_rebuilding_it(open_page):
    page = open_page("/?noise=20")
    scrub(page, 100)
    page.locator(PLAYER).evaluate("chart => chart.dataset.original = 'yes'")
    page.get_by_role("slider", name="Patience").press("ArrowRight")
    shows(page, "waited 6 of 6")
    shows(page, "Epoch 100")
    page.get_by_text("Clean", exact=True).click()
    shows(page, "No label is wrong. Try Noisy.")
    expect(page.locator(PLAYER)).to_have_attribute("data-original", "yes")


def test_the_run_downloads_as_csv_with_a_seed_that_was_just_typed(open_page):
    page = open_page("/?noise=20")
    page.get_by_role("spinbutton", name="Seed").fill("3")
    with page.expect_download() as download:
        page.get_by_role("button", name="This run (CSV)").click()
    assert download.value.suggested_filename == "digits-seed-3-noise-20-patience-5.csv"
    table, expected = pd.read_csv(download.value.path()), run(Settings(3))
    assert table.val_loss.round(6).tolist() == expected.validation.loss.round(6).tolist()


def test_the_primers_line_grows_from_flat_to_jagged(open_page):
    page = open_page("/search?tab=Primer")

    def heights_of_the_line():
        path = page.locator(f"{PLAYER} .mark-line path[stroke=currentColor]").get_attribute("d")
        return {round(float(y), 1) for y in re.findall(r",([-\d.]+)", path)}

    scrub(page, 0)
    shows(page, "0 trees")
    assert len(heights_of_the_line()) == 1
    scrub(page, 200)
    shows(page, "waited 10 of 10")
    assert len(heights_of_the_line()) > 30


def test_the_trials_pile_up_and_next_opens_at_the_top(open_page):
    page = open_page("/search", PHONE)
    scrub(page, 40)
    shows(page, "After trial 40 of 100")
    page.locator("input[name=play]").click()
    shows(page, "Tuning: 493 s")
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", name="always pay")).to_be_in_viewport()
