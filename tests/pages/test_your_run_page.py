import pytest

from core.logs.lines import LIBRARIES
from core.network.export import run_csv
from core.network.run import run
from core.network.settings import Settings
from core.stopping import Rule
from tests.support.logs import EPOCHS, TRAIN, VAL, csv

from .conftest import chart_with, charts, labelled, plainly

LOG = csv({"epoch": EPOCHS, "loss": TRAIN, "val_loss": VAL})


def test_opens_on_an_example_and_on_its_recommendation(open_page):
    app = open_page("your_run")
    patience = labelled(app.number_input, "Patience").value
    assert f"This run overfits after check 27. Use patience {patience}." in plainly(app)
    assert f"Patience {patience} stops at check {27 + patience}" in plainly(app)
    assert (
        chart_with(app, "curves")["facts"].patience[0] == patience
        and f"== {patience}:" in app.code[0].value
    )


def test_curve_and_rule_can_be_changed(paste):
    app = paste(LOG, patience=2).selectbox[0].select(1).run()
    assert "training curve" in app.warning[0].value
    labelled(app.button_group, "Better is").set_value("higher").run()
    assert "keeps check 1," in plainly(app)
    assert "keeps check 5" in plainly(paste(LOG, patience=2, keep="last"))


def test_a_training_curve_is_not_taken_unasked(paste):
    app = paste("epoch,loss\n0,3\n1,2\n")
    assert "no validation curve" in app.info[0].value and not charts(app)


def test_several_files_are_advised_together_and_a_bad_one_is_named(open_page):
    app = open_page("your_run")
    files = [
        (f"{name}.csv", text.encode(), "text/csv")
        for name, text in (("a", LOG), ("b", LOG), ("c", "words"))
    ]
    said = plainly(app.file_uploader[0].set_value(files).run())
    assert "across 2 runs" in said and "'c.csv' is left out" in said


@pytest.mark.parametrize(("text", "cause"), [("val_loss\n0.5", "single check"), ("{", "no series")])
def test_bad_logs_get_a_message(paste, text, cause):
    app = paste(text)
    assert not app.exception and cause in app.error[0].value


def test_a_bad_log_loses_neither_its_text_nor_the_log_before(paste):
    app = paste(LOG).text_area[0].input("just words").run()
    assert app.text_area[0].value == "just words" and "12 checks of val_loss" in plainly(app)


def test_a_link_to_an_upload_says_that_it_is_gone(open_page):
    assert "no longer here" in open_page("your_run", own="true").warning[0].value


def test_a_run_from_the_lesson_opens_with_its_own_rule(paste):
    text = run_csv(run(Settings(602)), Rule(5))
    assert "Patience 5 stops at check 24 and keeps check 19" in plainly(paste(text))


def test_a_long_log_is_thinned_for_drawing_only(paste):
    values = [2 + check / 1e6 for check in range(100_000)]
    values[77_776] = 1
    spec, datasets = charts(paste("val_loss\n" + "\n".join(map(str, values))))[0]
    assert datasets["facts"].best[0] == 77_777 and len(datasets["curves"]) < 1000
    assert "val_loss" not in str(spec)


@pytest.mark.parametrize("library", LIBRARIES)
def test_each_library_has_its_lines(open_page, library):
    module = {"scikit-learn": "sklearn", "PyTorch": "state_dict"}.get(library, library.lower())
    assert module in open_page("your_run", library=library).code[0].value
