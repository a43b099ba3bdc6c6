import pytest

from core.network import run as run_module
from core.network import study
from core.network.lesson import STORY_SEED, verdict
from core.network.run import run
from core.network.settings import LIMITS, Rule, Settings

from .conftest import charts, words


def test_opens_on_clean_labels_with_patience_5(open_page):
    assert verdict(run(Settings(STORY_SEED, noise=0)), Rule(5)) in words(open_page())


def test_the_address_chooses_the_run(open_page):
    app, expected = open_page(noise=20, patience=10, seed=3), run(Settings(3))
    result = expected.result(Rule(10))
    assert [metric.value for metric in app.metric] == [
        f"{result.accuracy_kept:.1%}",
        f"{expected.memorised[result.kept - 1]} of {len(expected.mislabelled.rows)}",
        str(100 - result.outcome.stopped),
    ]
    datasets = charts(app)[0][1]
    marks = datasets["facts"].iloc[0]
    assert (marks.kept, marks.stopped, marks.best) == (
        result.kept,
        result.outcome.stopped,
        result.outcome.best,
    )
    assert datasets["gallery"].answers[0] == "".join(map(str, expected.answers[:, 0]))


def test_every_what_if_is_in_the_address(open_page):
    training = {
        "train_size": 120,
        "hidden": 9,
        "learning_rate": 0.2,
        "batch_size": 16,
        "epochs": 30,
    }
    stopping = {"min_delta": 0.01, "watch": "validation accuracy", "keep": "last"}
    app = open_page(seed=1, noise=35, noisy_validation="true", **training, **stopping)
    expected = run(Settings(1, 35, noisy_validation=True, **training))
    assert verdict(expected, Rule(5, 0.01, "validation_accuracy", keep_best=False)) in words(app)


def test_a_mangled_address_falls_back_to_the_defaults(open_page):
    app = open_page(
        noise="lots", patience=-3, seed="1e99", learning_rate="nan", watch="<b>", seeds=7
    )
    assert words(app) == words(open_page())


def test_changing_patience_never_trains_and_never_rebuilds_a_chart(open_page, monkeypatch):
    app = open_page(noise=20, seed=11, seeds=10)
    before = [spec for spec, _ in charts(app)]
    for module in run_module, study:
        monkeypatch.setattr(module, "train", None)
    app.slider(key="patience").set_value(17).run()
    assert "Patience 17" in words(app)
    assert [spec for spec, _ in charts(app)] == before


@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize(
    ("name", "ends"), [*LIMITS.items(), ("patience", (1, 50)), ("min_delta", (0, 1))]
)
def test_every_control_works_at_both_ends(open_page, name, ends, end):
    app = open_page(**{"noise": 20, "epochs": 20, "seeds": 10, name: ends[end]})
    assert app.session_state[name] == ends[end]
    assert not app.error and "nan" not in words(app).split()


def test_the_study_and_the_cross_check(open_page):
    app = open_page(noise=20, seed=0, seeds=10, cross_check="true")
    summary = study.summarise([each.result(Rule()) for each in study.study(Settings(), 10)])
    assert f"in {summary.last_below_kept} of 10 seeds" in words(app)
    ours, published = (app.table[0].value[name].tolist() for name in ("Trained here", "Published"))
    assert ours == published == ["13 to 23", "87.2%", "76.4%", "10 of 10"]
