import pytest

from core.search.compare import compare
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import Replay
from core.search.verdict import verdict
from tests.support.tour import TAB_NAMES

from .conftest import charts, words


@pytest.mark.parametrize("name", shipped_recordings())
def test_the_address_chooses_the_replay(open_page, name):
    recording = read_recording(shipped_recordings()[name])
    app = open_page("search", recording=name, patience=37, trials=40)
    comparison = compare(Replay(recording), 37, 40)
    said = words(app).replace("\\", "").replace("\u2060", "")
    assert verdict(comparison, 37) in said and recording.about.credit in said
    assert "published" in said and "122 s against 58 s" in said
    assert app.table[0].value["Log loss"].tolist() == [
        f"{m.test_log_loss:.4f}" for m in comparison.means.values()
    ]


@pytest.mark.parametrize("tab", TAB_NAMES)
@pytest.mark.parametrize(
    "address", [{"patience": 1, "trials": 1}, {"patience": 100_000, "score": "recall"}]
)
def test_every_tab_works_at_the_ends_of_the_controls(open_page, tab, address):
    app = open_page("search", tab=tab, **address)
    assert not app.error and len(app.tabs[TAB_NAMES.index(tab)].children) > 0


def test_a_mangled_address_falls_back_to_the_defaults(open_page):
    assert words(open_page("search", recording="../app", patience="x", trials=0)) == words(
        open_page("search")
    )


def test_the_overview_covers_every_recording(open_page):
    assert len(open_page("search", tab="All recordings").table[1].value) == len(
        shipped_recordings()
    )


def test_a_diverged_trial_does_not_flatten_its_chart(open_page):
    recording = read_recording(shipped_recordings()["bank-marketing-lightgbm"])
    worst = recording.validation_loss.max(axis=1).argmax()
    facts = charts(open_page("search", tab="One trial", trial=worst + 1))[1][1]["facts"]
    assert recording.validation_loss[worst].max() > 5 > 1 > facts.high[0]


def test_an_upload_is_shown_to_its_visitor_alone(open_page, recording_file):
    app = open_page("search")
    app.file_uploader[0].upload("mine.parquet", recording_file.read_bytes()).run()
    assert verdict(compare(Replay(read_recording(recording_file))), 100) in words(app)
    assert "shop" in words(app) and "shop" not in words(open_page("search"))


def test_a_bad_upload_gets_a_message_and_leaves_the_page_working(open_page):
    app = open_page("search")
    app.file_uploader[0].upload("mine.parquet", b"not parquet").run()
    assert "corrupt" in app.error[0].value and "Bank Marketing" in words(app)


def test_patience_does_not_carry_between_pages(open_page):
    app = open_page(patience=10)
    assert "Patience 100 " in words(app.switch_page("pages/search.py").run())
    assert "Patience 10 " in words(app.switch_page("pages/network.py").run())
