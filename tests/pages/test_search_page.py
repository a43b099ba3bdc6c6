import pytest

from core.search.recording import read_recording, shipped_recordings
from tests.support.server import ROOT
from tests.support.tour import TAB_NAMES

from .conftest import charts, labelled, plainly, words


def uploading(app, content):
    labelled(app.button, "Your own").click().run()
    return app.file_uploader[0].upload("mine.parquet", content).run()


def test_the_uploader_makes_way_for_a_recording_but_stays_after_a_bad_file(
    open_page, recording_file
):
    assert not uploading(open_page("search"), recording_file.read_bytes()).file_uploader
    assert uploading(open_page("search"), b"words").file_uploader


def test_the_articles_figures_are_labelled_as_published(open_page):
    said = plainly(app := open_page("search"))
    assert "Patience 100 is 4.9× cheaper" in said and "Diogo Leitão's article" in said
    assert app.table[0].value.iloc[-1].tolist() == [
        "One trial, as published on other data",
        "122 s",
        "58 s",
    ]


@pytest.mark.parametrize(
    ("address", "title", "phrase"),
    [
        ({"patience": 50, "trees": 1000}, "Tune the", "tuning up to 1,000 trees"),
        ({"budget": 600}, "For the same CPU", "Given 10.0 min each"),
        ({"pruning": "hard"}, "For the same CPU", "Pruning is"),
        ({"score": "recall"}, "For the same CPU", "their test recall at 5%"),
        ({"trial": 7}, "For the same CPU", "one typical run"),
        ({"tab": "Same trials", "budget": 600}, "Tune the", "Patience 100 is"),
    ],
)
def test_a_link_opens_where_its_settings_act(open_page, address, title, phrase):
    app = open_page("search", **address)
    assert app.title[0].value.startswith(title) and phrase in plainly(app)


def test_undoing_the_setting_that_opened_a_step_stays_on_it(open_page):
    app = labelled(open_page("search", pruning="hard").button, "More").click().run()
    labelled(app.button_group, "Prune").set_value("off").run()
    assert app.query_params == {"tab": "Same CPU"}


def test_next_leads_through_the_steps(open_page):
    app = open_page("search", tab="Primer")
    for tab in "Same trials", "All recordings", "Same CPU":
        assert labelled(app.button, "Next").click().run().query_params == {"tab": tab}
    assert (
        labelled(app.button_group, "Look").set_value("Use it").run().query_params["tab"] == "Use it"
    )
    assert (
        labelled(app.button_group, "Look").set_value(None).run().query_params["tab"] == "Same CPU"
    )


def test_other_pages_lead_to_the_primer(open_page):
    links = {link.proto.label: link.proto.query_string for link in open_page().get("page_link")}
    assert links["Boosting search"] == "tab=Primer"


@pytest.mark.parametrize("tab", ["Same trials", "Use it"])
def test_a_visitors_recording_is_not_about_the_article(open_page, recording_file, tab):
    app = uploading(open_page("search", tab=tab), recording_file.read_bytes())
    said = f"{app.title[0].value} {plainly(app)} {app.table[0].value.to_string()}"
    assert "your table" in said and "article" not in said and "published" not in said
    assert tab == "Same trials" or " fit shop.csv --label=bought " in app.code[0].value


@pytest.mark.parametrize("name", shipped_recordings())
def test_the_address_chooses_the_recording(open_page, name):
    app = open_page(
        "search", recording=name, patience=37, trials=40, budget=3, trees=500, pruning="hard"
    )
    about = read_recording(shipped_recordings()[name]).about
    assert about.credit in plainly(app) and "Given 3 s each" in words(app)
    assert app.table[0].value["Search"].tolist() == [
        "untuned",
        "tuning",
        "stopping",
        "pruning",
        "scouting",
    ]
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
    assert not app.error and charts(app)
    assert "nan" not in words(app).replace("-", " ").replace("+", " ").split()


def test_a_mangled_address_falls_back_to_the_defaults(open_page):
    mangled = open_page("search", recording="../app", patience="x", trials=0, budget=-1, score="?")
    assert words(mangled) == words(open_page("search"))


def test_the_overview_gives_the_readmes_figures(open_page):
    app = open_page("search", tab="For the same CPU")
    assert "on 7 of 12 recordings." in plainly(app) and "it holds on none." in plainly(app)
    assert app.table[0].value.iloc[0].tolist()[1:3] == ["25 s", "8.6×"]


def test_one_trial_keeps_to_the_search_on_show(open_page):
    app = open_page("search", tab="One trial", trials=10, budget=1e6)
    assert len(app.selectbox[1].options) == 10 and "Pruned" not in str(app.table[1].value)
    pruned = (
        open_page("search", pruning="hard", trial=100, budget=1e6).table[1].value["Why it ended"]
    )
    assert pruned[2].startswith("Pruned: its validation log loss was")


def test_a_diverged_trial_does_not_flatten_its_chart(open_page):
    losses = read_recording(shipped_recordings()["bank-marketing-lightgbm"]).drawn.validation_loss
    facts = charts(open_page("search", trial=losses.argmax() // 4000 + 1))[1][1]["facts"]
    assert losses.max() > 5 > 1 > facts.high[0]


def test_version_1_says_what_it_cannot_show(open_page):
    app = uploading(
        open_page("search", tab="Same CPU"), (ROOT / "tests/data/version1.parquet").read_bytes()
    )
    assert "cannot show scouting" in words(app) and len(app.table[0].value) == 2


def test_a_table_is_pointed_to_record_and_the_page_goes_on(open_page, table_file):
    app = uploading(open_page("search"), table_file.read_bytes())
    assert "record command" in app.error[0].value and "Bank Marketing" in words(app)


def test_the_command_on_show_is_one_that_runs_here(open_page):
    commands = [code.value for code in open_page("search", tab="Use it").code]
    assert any(" -m core record table.csv" in command for command in commands)
