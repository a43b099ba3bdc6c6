import re

import pytest

from core.network import run as run_module
from core.network import training
from core.network.export import run_csv
from core.network.run import run
from core.network.settings import LIMITS, Settings
from core.stopping import Rule
from pages.sections.network import lab

from .conftest import chart_with, charts, labelled, plainly, words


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
        drawn = data[dataset].groupby("label").value.agg(list)
        assert drawn["validation"] == getattr(expected.validation, measure).tolist()
        assert drawn["training"] == getattr(expected.train, measure).tolist()
    assert facts.lowest_accuracy < data["accuracies"].value.min() < 0.5
    assert (data["curves"].value < data["curves"].high).all()  # in view from the first epoch
    assert data["counter"].waited[18:24].tolist() == [0, 1, 2, 3, 4, 5]
    assert data["gallery"].answers[0] == "".join(map(str, expected.answers[:, 0]))


def test_every_what_if_is_in_the_address(open_page, monkeypatch):
    asked = []
    monkeypatch.setattr(lab, "show_run", lambda run, *rest: asked.append((run.settings, *rest[:2])))
    training = {
        "train_size": 120,
        "hidden": 9,
        "learning_rate": 0.2,
        "batch_size": 16,
        "epochs": 30,
        "weight_decay": 0.02,
        "dropout": 0.3,
        "validation_size": 40,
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


def test_the_guides_run_that_diverges_says_so(open_page):
    said = words(open_page(learning_rate=5))
    assert "This run diverged" in said and "Lower the learning rate" in said
    assert "Use patience" not in said


def test_which_patience_agrees_with_your_run(open_page, paste):
    said = words(open_page(noise=20))
    patience, low, high = re.search(r"Use patience (\d+).*from (\d+) to (\d+)", said).groups()
    advice = plainly(paste(run_csv(run(Settings(602)), Rule(5))))
    assert f"patience is {patience}, and any from {low} to {high}" in advice
    assert "possible that early stopping ended this run" not in advice


def test_a_pin_outlasts_changes_and_is_part_of_the_link(open_page):
    app = labelled(open_page(noise=20).button, "Pin").click().run()
    assert "This run is pinned." in words(app) and app.query_params["pin"] == "seed:602,noise:20"
    labelled(app.slider, "Patience").set_value(10).run()
    compared = "patience = 5.** It keeps epoch 19, with a test accuracy of 88.5% (81.0% at the end)"
    assert compared in words(app) and compared in words(open_page(**app.query_params))
    assert "pinned" not in words(labelled(app.button, "Unpin").click().run())


def test_a_pinned_run_that_blew_up_leaves_the_axis_readable(open_page):
    app = open_page(epochs=10, pin="seed:602,epochs:10,learning_rate:10,weight_decay:1")
    assert chart_with(app, "pinned")["facts"].high[0] < 3


@pytest.mark.parametrize("pin", ["", "x", "seed:-1", "seed:1,other:2", "seed:1:2", "watch:**b**"])
def test_a_pin_that_does_not_fit_is_named_and_dropped(open_page, pin):
    app = open_page(noise=20, pin=pin)
    assert app.toast and "pinned" not in words(app)
