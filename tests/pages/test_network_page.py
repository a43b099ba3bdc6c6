import pytest

from core.network import run as run_module
from core.network import training
from core.network.run import run
from core.network.settings import LIMITS, Settings
from pages.charts.network import player

from .conftest import chart_with, charts, labelled, words


def test_the_story_as_the_workshop_guide_tells_it(open_page):
    app = open_page(noise=20)
    assert "Patience 5 stops at epoch 24 and keeps epoch 19, missing the best at 27." in words(app)
    assert [metric.value for metric in app.metric] == ["88.5%", "2 of 43", "76"]
    assert "stopping saves time, not accuracy" in words(open_page(patience=10))


def test_the_player_draws_each_curve_and_mark_where_it_belongs(open_page):
    expected, data = run(Settings(602)), chart_with(open_page(noise=20), "gallery")
    facts = data["facts"].iloc[0]
    assert (facts.kept, facts.stopped, facts.best) == (19, 24, 27)
    for dataset, measure in ("curves", "loss"), ("accuracies", "accuracy"):
        last = data[dataset].groupby("label").value.last()
        assert last["validation"] == getattr(expected.validation, measure)[-1]
        assert last["training"] == getattr(expected.train, measure)[-1]
    assert data["counter"].waited[18:24].tolist() == [0, 1, 2, 3, 4, 5]
    assert data["gallery"].answers[0] == "".join(map(str, expected.answers[:, 0]))


def test_every_what_if_is_in_the_address(open_page, monkeypatch):
    asked = []
    monkeypatch.setattr(
        player, "show_run", lambda run, *rest: asked.append((run.settings, *rest[:2]))
    )
    training = {
        "train_size": 120,
        "hidden": 9,
        "learning_rate": 0.2,
        "batch_size": 16,
        "epochs": 30,
    }
    stopping = {"min_delta": 0.01, "watch": "validation accuracy", "keep": "last", "patience": 7}
    open_page(seed=1, noise=35, noisy_validation="true", **training, **stopping)
    ((settings, rule, watch),) = asked
    assert settings == Settings(1, 35, noisy_validation=True, **training)
    assert (rule.patience, rule.min_delta, rule.keep_best, watch) == (
        7,
        0.01,
        False,
        "validation_accuracy",
    )


def test_a_mangled_address_falls_back_to_the_defaults(open_page):
    app = open_page(
        noise="lots", patience=-3, seed="1e99", learning_rate="nan", watch="<b>", seeds=7
    )
    assert words(app) == words(open_page())


def test_changing_patience_never_trains_and_never_rebuilds_a_chart(open_page, monkeypatch):
    app = open_page(noise=20, seed=11, seeds=10)
    before = [spec for spec, _ in charts(app)]
    for module in run_module, training:
        monkeypatch.setattr(module, "train", None)
    labelled(app.slider, "Patience").set_value(17).run()
    assert "Patience 17" in words(app)
    assert [spec for spec, _ in charts(app)] == before


@pytest.mark.parametrize("end", [0, 1])
@pytest.mark.parametrize(
    ("name", "ends"), [*LIMITS.items(), ("patience", (1, 50)), ("min_delta", (0, 1))]
)
def test_every_control_works_at_both_ends(open_page, name, ends, end):
    app = open_page(**{"noise": 20, "epochs": 20, "seeds": 10, name: ends[end]})
    labelled(app.button, "What if").click().run()
    (control,) = [w for w in (*app.slider, *app.number_input) if w.key.endswith(f"-{name}")]
    assert control.value == ends[end]
    assert not app.error and "nan" not in words(app).split()


def test_the_cross_check(open_page):
    table = open_page(cross_check="true").table[0].value
    assert (
        table["Trained here"].tolist()
        == table["Published"].tolist()
        == ["13 to 23", "87.2%", "76.4%", "10 of 10"]
    )


@pytest.mark.parametrize(
    ("option", "reply"),
    [("24 and keeps 19", "check_circle: **Right:"), ("32 and keeps 27", "cancel: **Not quite:")],
)
def test_an_exercise_asks_first(open_page, option, reply):
    app = open_page(noise=20, exercise="Exercise 1")
    data = chart_with(app, "gallery")
    assert "stops at" not in words(app) and not app.metric and len(charts(app)) == 1
    assert labelled(app.button_group, "Exercise").options == ["Exercise 1", "2", "3"]
    assert data["counter"].empty and data["facts"][["kept", "stopped", "best"]].sum().sum() == 0
    labelled(app.button, f"It stops at {option}").click().run()
    assert reply in words(app) and "missing the best at 27" in words(app) and len(app.metric) == 3
