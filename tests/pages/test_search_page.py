import pytest

from core.search.recording import read_recording, shipped_recordings
from tests.support.recordings import FINISH, MIDDLE, SCOUT, alike, write_by_hand
from tests.support.server import ROOT
from tests.support.tour import TAB_NAMES

from .conftest import chart_with, charts, labelled, plainly, words


def uploading(app, content):
    labelled(app.button, "Your own").click().run()
    return app.file_uploader[0].upload("mine.parquet", content).run()


@pytest.fixture
def by_hand(tmp_path):
    """Tuning takes 8 s a trial for a test loss of 0.7; patience 2 takes 4 s for 0.5."""
    drawn = alike(8, validation=[0.9, 0.4] + [0.6] * 6, monitor=0)
    ladder = {
        SCOUT: alike(8, validation=[0.8], monitor=0),
        MIDDLE: alike(8, validation=[0.5], monitor=0),
        FINISH: alike(8, validation=[0.2], monitor=0),
    }
    return write_by_hand(tmp_path / "hand.parquet", drawn, ladder).read_bytes()


def test_picture_table_and_verdict_agree_with_the_sums(open_page, by_hand):
    app = uploading(open_page("search", patience=2), by_hand)
    assert "Patience 2 is 2.0× cheaper than tuning, with better test log loss and recall" in words(
        app
    )
    assert (
        "Given 16 s each, scouting has the best test log loss: 0.3000, against 0.7000 for tuning "
        "and 0.5000 for stopping." in words(app)
    )
    assert app.table[0].value.to_numpy().tolist() == [
        ["tuning", "2", "0.6000", "0.7000", "40.0%"],
        ["stopping", "4", "0.4000", "0.5000", "60.0%"],
        ["scouting", "6", "0.2000", "0.3000", "80.0%"],  # 1 s each, for 40% of the time
    ]
    data = chart_with(app, "searches")
    finishes, at_budget = (
        data["finishes"].set_index("name"),
        data["searches"].query("abs(seconds - 16) < 0.01"),
    )
    assert finishes.at_budget.to_dict() == pytest.approx(
        {"tuning": 0.7, "stopping": 0.5, "scouting": 0.3}
    )
    assert finishes.seconds.to_dict() == {"tuning": 64, "stopping": 32, "scouting": 24}
    assert dict(zip(at_budget.search, at_budget["mean"], strict=True)) == pytest.approx(
        {"tuned": 0.7, "early_stopping": 0.5, "scouted": 0.3}
    )


def test_the_articles_figures_are_labelled_as_published(open_page):
    said = plainly(open_page("search"))
    assert "Patience 100 is 4.9× cheaper" in said and "published 122 s against 58 s" in said


@pytest.mark.parametrize("name", shipped_recordings())
def test_the_address_chooses_the_recording(open_page, name):
    app = open_page(
        "search", recording=name, patience=37, trials=40, budget=3, trees=500, pruning="hard"
    )
    about = read_recording(shipped_recordings()[name]).about
    assert (
        about.credit in plainly(app)
        and "Patience 37 " in words(app)
        and "Given 3 s each" in words(app)
    )
    assert app.table[0].value["Search"].tolist() == ["tuning", "pruning", "scouting"]
    assert f"{about.title}, " in app.selectbox[0].format_func(name)


@pytest.mark.parametrize("tab", TAB_NAMES)
@pytest.mark.parametrize(
    "address",
    [
        {"patience": 1, "trials": 1, "trees": 1, "budget": 0.001},
        {"patience": 100_000, "score": "recall", "budget": 1e8, "pruning": "gentle"},
    ],
)
def test_every_tab_works_at_the_ends_of_the_controls(open_page, tab, address):
    app = open_page("search", tab=tab, **address)
    assert not app.error and len(app.tabs[TAB_NAMES.index(tab)].children) > 0
    assert "nan" not in words(app).replace("-", " ").replace("+", " ").split()


def test_a_mangled_address_falls_back_to_the_defaults(open_page):
    mangled = open_page("search", recording="../app", patience="x", trials=0, budget=-1, score="?")
    assert words(mangled) == words(open_page("search"))


def test_the_overview_covers_every_recording(open_page):
    assert len(open_page("search", tab="All recordings").table[1].value) == len(
        shipped_recordings()
    )


def test_one_trial_keeps_to_the_search_on_show(open_page):
    app = open_page("search", trials=10, budget=1e6)
    assert len(app.selectbox[1].options) == 10 and "Pruned" not in str(app.table[1].value)
    pruned = open_page("search", pruning="hard", trial=100).table[1].value["Why it ended"]
    assert "missed the cut-off" in pruned[1]


def test_a_diverged_trial_does_not_flatten_its_chart(open_page):
    losses = read_recording(shipped_recordings()["bank-marketing-lightgbm"]).drawn.validation_loss
    facts = charts(open_page("search", trial=losses.argmax() // 4000 + 1))[1][1]["facts"]
    assert losses.max() > 5 > 1 > facts.high[0]


def test_version_1_says_what_it_cannot_show(open_page):
    app = uploading(open_page("search"), (ROOT / "tests/data/version1.parquet").read_bytes())
    assert "cannot show scouting" in words(app) and len(app.table[0].value) == 2


def test_a_table_is_pointed_to_record_and_the_page_goes_on(open_page, table_file):
    app = uploading(open_page("search"), table_file.read_bytes())
    assert "record command" in app.error[0].value and "Bank Marketing" in words(app)


def test_the_command_on_show_is_one_that_runs_here(open_page):
    commands = [code.value for code in open_page("search", tab="Use it").code]
    assert any(" -m core record table.csv" in command for command in commands)


def test_a_trial_that_was_never_pruned_is_not_marked_so(open_page, by_hand):
    app = uploading(open_page("search", patience=2, pruning="usual"), by_hand)
    assert chart_with(app, "curve")["ends"].name.tolist() == ["drawn tree count", "out of patience"]
