import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pages.charts.colours import SCOUTING
from tests.support.chromium import LAPTOP, PHONE, PLAYER
from tests.support.tour import TABS

from .conftest import settle
from .screen import eventually

ADDRESSES = ["/?noise=20&seeds=10", "/search", "/search?tab=Primer", "/search?tab=Same+CPU"]
ADDRESSES += ["/your_run"]
EVERY_PAGE = [*ADDRESSES, "/", "/search?tab=All+recordings", "/play"]


def assert_the_answer_is_on_the_first_screen(page):
    axis_title = page.locator(PLAYER).get_by_text(
        re.compile(r"^(Epoch|Check|.*log scale.|CPU seconds;.*)$")
    )
    for part in page.locator(".st-key-controls"), page.locator(".st-key-verdict"), axis_title:
        box = part.bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"]


def assert_nothing_spills_over_the_edge(page):
    steps = ".st-key-steps button, .st-key-details button"
    parts = page.locator(f"svg.marks, svg.marks text, .vega-bind input, .stSlider, {steps}")
    edges = parts.evaluate_all("parts => parts.map(part => part.getBoundingClientRect().right)")
    assert max(edges) <= PHONE["width"]


def assert_axe_finds_nothing(page):
    page.wait_for_timeout(500)  # elements fade in, and axe would judge their contrast midway
    found = Axe().run(page, context='[data-testid="stMainBlockContainer"]').response["violations"]
    faults = [(fault["id"], node["html"]) for fault in found for node in fault["nodes"]]
    # The upload widget's roles are Streamlit's own markup.
    assert [fault for fault in faults if "stFileUploaderDropzone" not in fault[1]] == []


def assert_no_axis_repeats_a_tick(page):
    axes = page.locator(".role-axis-label").evaluate_all(
        "axes => axes.map(axis => [...axis.querySelectorAll('text')].map(tick => tick.textContent))"
    )
    assert axes and [ticks for ticks in axes if len(set(ticks)) < len(ticks)] == []


# Loading a page is most of a test's time, so each load serves several checks.
@pytest.mark.parametrize("address", EVERY_PAGE)
def test_on_a_light_laptop_and_then_on_a_dark_phone(open_page, address):
    page = open_page(address)
    assert_axe_finds_nothing(page)
    if address in ADDRESSES:
        assert_the_answer_is_on_the_first_screen(page)
        assert_no_axis_repeats_a_tick(page)

    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(17, 23, 27)")
    settle(page)
    eventually(lambda: assert_nothing_spills_over_the_edge(page))  # charts take a moment to shrink
    assert_axe_finds_nothing(page)


@pytest.mark.parametrize("tab", TABS[:2])
def test_the_other_search_charts_draw(open_page, tab):
    chart = open_page(f"/search?tab={tab}").locator("svg.marks").nth(1)
    expect(chart).to_be_in_viewport()
    expect(chart).to_contain_text("out of patience" if tab == "One+trial" else "stopping")


def test_an_interval_chart_draws_a_lower_loss_left_of_zero(open_page):
    # On Protein Structure, scouting's test RMSE is clearly lower than tuning's.
    page = open_page(f"/search?recording=protein-structure-lightgbm&tab={TABS[1]}")
    expect(page.get_by_text("Scouting is clearly better").first).to_be_visible()
    chart = page.locator("svg.marks").nth(1)
    error_band = chart.locator(".mark-rect path[opacity='0.25']").bounding_box()
    dot = chart.locator(f".mark-symbol path[fill='{SCOUTING}']").bounding_box()
    assert error_band["width"] > 10 and dot["x"] < error_band["x"]


def test_names_in_a_log_stay_text(open_page):
    name = "val_loss <img src=x> **b** [l](http://127.0.0.1) :smile: :red[r] $x$ "
    name += "www.a.test a@b.test -> `c`"
    page = open_page("/your_run")
    log = {"name": "log.csv", "mimeType": "text/csv", "buffer": f"epoch,{name}\n1,2\n".encode()}
    page.locator("input[type=file]").set_input_files(log)
    message = page.get_by_test_id("stAlert")
    expect(message).to_contain_text("single check")
    assert name in message.inner_text().replace("\u2060", "")
    assert message.locator("a, img, strong, code, .katex").count() == 0


@pytest.mark.parametrize("address", [f"/search?tab={TABS[2]}", "/?epochs=10&seeds=10"])
def test_no_short_axis_repeats_a_tick(open_page, address):
    assert_no_axis_repeats_a_tick(open_page(address))
