import pytest

from core.search.recording import read_recording, shipped_recordings
from tests.support.server import ROOT
from tests.support.tour import TAB_NAMES

from .conftest import charts, labelled, plainly, words


def uploading(app, content):
    labelled(app.button, "Your own").click().run()
    return app.file_uploader[0].upload("mine.parquet", content).run()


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


def test_the_overview_gives_the_readmes_figures(open_page):
    app = open_page("search", tab="All recordings")
    assert (
        "holds on 7 of 12 recordings. If tuning draws 1,000 trees at most, it holds on 0."
        in plainly(app)
    )
    assert app.table[1].value.iloc[0, -1] == "8.6× less CPU; test equal"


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
