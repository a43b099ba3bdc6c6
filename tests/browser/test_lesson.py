import re

import pandas as pd
from playwright.sync_api import expect

from core.network.lesson import EXERCISES, STORY_SEED
from core.network.run import run
from core.network.settings import Rule, Settings
from tests.support.chromium import PLAYER


def scrub(page, position):
    page.locator("input[name=playhead]").fill(str(position))


def shows(page, text):
    expect(page.locator(PLAYER).get_by_text(text, exact=True)).to_have_count(1)


def test_the_three_exercises(open_page):
    page = open_page("/")
    for number, exercise in enumerate(EXERCISES, start=1):
        page.get_by_text(f"Exercise {number}").click()
        expect(page.get_by_text(exercise.question)).to_be_visible()
        page.get_by_role("button", name="Set it up").click()
        page.get_by_text("Show the answer").click()
        answer = exercise.answer(run(Settings(STORY_SEED, exercise.noise)))
        expect(page.get_by_text(answer)).to_be_visible()
    expect(page).to_have_url(re.compile("patience=10"))


def test_playback_runs_in_the_browser_alone(open_page, server):
    trained = run(Settings(STORY_SEED))
    outcome = trained.result(Rule(5)).outcome
    page, sent = open_page("/"), []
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
    page.locator(".st-key-patience").get_by_role("slider").press("ArrowRight")
    shows(page, "waited 6 of 6")
    shows(page, "Epoch 100")
    page.get_by_text("Clean", exact=True).click()
    shows(page, "No label is wrong. Try Noisy.")
    expect(page.locator(PLAYER)).to_have_attribute("data-original", "yes")


def test_the_run_downloads_as_csv(open_page):
    page = open_page("/?noise=20&seed=3")
    with page.expect_download() as download:
        page.get_by_role("button", name="This run (CSV)").click()
    table, expected = pd.read_csv(download.value.path()), run(Settings(3))
    assert table.val_loss.round(6).tolist() == expected.validation.loss.round(6).tolist()


def test_the_race_plays_to_the_end(open_page):
    page = open_page("/search")
    scrub(page, 20)
    expect(page.locator(PLAYER)).to_contain_text(re.compile(r"Tuned tree count: \d+ trials"))
    page.locator("input[name=play]").click()
    expect(page.locator(PLAYER)).to_contain_text("Tuned tree count: done in")
