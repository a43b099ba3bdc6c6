import pytest

from core.logs.snippets import SNIPPETS

from .conftest import charts, labelled, words

LOG = "epoch,loss,val_loss\n0,5,3\n1,4,2\n2,3,2.5\n3,2,2.5\n4,1,1\n5,1,2\n"


@pytest.fixture
def paste(open_page):
    return lambda text, **address: open_page("your_run", **address).text_area[0].input(text).run()


def test_opens_on_an_example(open_page):
    app = open_page("your_run")
    assert "For this example, use patience" in words(app) and len(charts(app)) == 4


def test_a_pasted_log(paste, open_page):
    app = paste(LOG, patience=2)
    assert app.selectbox[0].value == "val_loss"
    assert "stops at check 4 and keeps check 2, missing the best at 5" in words(app)
    assert "Use patience 9." in words(app) and "patience=9" in app.code[0].value
    assert app.table[0].value["In your log"].tolist() == ["epoch 1", "epoch 3", "epoch 4"]
    assert "For this example" in words(open_page("your_run"))


def test_curve_and_direction_can_be_changed(paste):
    app = paste(LOG).selectbox[0].select("loss").run()
    assert "training curve" in app.warning[0].value
    labelled(app.button_group, "Better is").set_value("higher").run()
    assert "keeps check 1," in words(app)


def test_a_training_curve_is_not_taken_unasked(paste):
    app = paste("epoch,loss\n0,3\n1,2\n")
    assert "no validation curve" in app.info[0].value and not charts(app)


def test_several_files_are_advised_together(open_page):
    slower = "val_loss\n3\n4\n4\n4\n4\n4\n1\n"
    app = open_page("your_run")
    files = [("a.csv", LOG.encode(), "text/csv"), ("b.csv", slower.encode(), "text/csv")]
    app.file_uploader[0].set_value(files).run()
    assert "Use patience 18." in words(app) and "in all 2 runs" in words(app)


@pytest.mark.parametrize(("text", "cause"), [("val_loss\n0.5", "single check"), ("{", "no series")])
def test_bad_logs_get_a_message(paste, text, cause):
    app = paste(text)
    assert not app.exception and cause in app.error[0].value


def test_a_long_log_is_thinned_for_drawing_only(paste):
    values = [2 + check / 1e6 for check in range(100_000)]
    values[77_776] = 1
    spec, datasets = charts(paste("val_loss\n" + "\n".join(map(str, values))))[0]
    assert datasets["facts"].best[0] == 77_777 and len(datasets["curves"]) < 1000
    assert "val_loss" not in str(spec)


@pytest.mark.parametrize("library", SNIPPETS)
def test_each_library_has_its_lines(open_page, library):
    assert (
        library.lower().replace("scikit-", "sk")
        in open_page("your_run", library=library).code[0].value
    )
