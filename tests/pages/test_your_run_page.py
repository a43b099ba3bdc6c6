import json

import pytest

from core.logs.lines import LIBRARIES
from core.logs.starting import MEASURED
from core.network.export import run_csv
from core.network.run import run
from core.network.settings import Settings
from core.stopping import Rule
from tests.support.logs import EPOCHS, TRAIN, VAL, csv

from .conftest import chart_with, charts, labelled, plainly, sweeps

LOG = csv({"epoch": EPOCHS, "loss": TRAIN, "val_loss": VAL})


def test_opens_on_an_example_whose_patience_is_not_its_best_check(open_page):
    app = open_page("your_run")
    patience = labelled(app.number_input, "Patience").value
    assert "This run overfits after check 15. Keep the best weights." in plainly(app)
    assert abs(patience - 15) > 5
    assert f"Patience {patience} stops at check {15 + patience}" in plainly(app)
    assert (
        chart_with(app, "curves")["facts"].patience[0] == patience
        and f"== {patience}:" in app.code[0].value
    )


@pytest.mark.parametrize(
    ("example", "verdict"),
    [
        ("Levelling off", "This run levels off"),
        ("Still improving", "This run is still improving. Train longer."),
        ("Diverging", "Lower the learning rate."),
        ("Stopped early", "The log says that it stopped and its patience was 3."),
    ],
)
def test_each_example_shows_its_diagnosis_with_a_rule_of_its_own(open_page, example, verdict):
    app = open_page("your_run", patience=77)
    labelled(app.button_group, "No log at hand").set_value(example).run()
    assert verdict in plainly(app) and app.query_params == {"example": example}


def test_with_no_log_there_is_a_patience_to_start_from(open_page):
    app = open_page("your_run", example="Where to start", start="booster")
    measured = json.loads(MEASURED.read_text())["booster"]
    patience = measured["patience"]
    saved = f"{measured['saved'][measured['patiences'].index(patience)]:.0%}"
    assert f"Start with a patience of {patience} rounds" in plainly(app)
    assert f"that saved {saved} of the training" in plainly(app)
    assert f"Training saved: {saved}" in sweeps(app, 1)
    assert f"lgb.early_stopping({patience}," in app.code[0].value
    labelled(app.button_group, "Library").set_value("XGBoost").run()
    assert f"rounds={patience}," in app.code[0].value
    labelled(app.button_group, "What will you").set_value("fine-tune").run()
    assert "TrainingArguments" in app.code[0].value
    assert "12 checks of val_loss" in plainly(app.text_area[0].input(LOG).run())


def give(app, name, **columns):
    return app.file_uploader[0].set_value([(name, csv(columns).encode(), "text/csv")]).run()


def test_runs_that_are_uploaded_one_at_a_time_add_up(open_page):
    app = give(open_page("your_run"), "log.csv", val_loss=VAL)
    give(give(app, "log.csv", val_loss=VAL[::-1]), "c.csv", val_loss=TRAIN)
    assert "12 checks of c.csv - val_loss, the first of 3 runs" in plainly(app)
    assert "added as another run" in plainly(app)
    labelled(app.button, "Forget the earlier runs").click().run()
    assert "12 checks of val_loss. Lower" in plainly(app) and "another run" not in plainly(app)


@pytest.mark.parametrize("columns", [{"val_loss": [*VAL, 0.7]}, {"val_mae": [*TRAIN, 0.7]}])
def test_a_log_that_has_grown_or_has_other_curves_replaces_the_last(open_page, columns):
    said = plainly(give(give(open_page("your_run"), "a.csv", val_loss=VAL), "b.csv", **columns))
    assert "13 checks of" in said and "2 runs" not in said


def test_a_paste_over_the_limit_is_refused_in_words(paste):
    app = paste("0.5\n" * 500_001)
    assert "2,000,004 characters, and the limit is 2,000,000" in plainly(app)
    assert app.text_area[0].max_chars == 0  # a browser would drop a longer paste in silence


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
