"""Every figure on the search page, for eight identical trials that were written by hand.

A round takes 1 s, and 1.25 s when it is watched. So tuning's 12 rounds take 12 s, and patience 2,
which keeps round 2 and ends at 4, takes 5 s. The usual budget is a quarter of 8 × 15 s, or 30 s.
"""

from dataclasses import replace

import pytest

from core.search.recording import read_recording
from pages.charts.colours import KEPT, TRAINING
from pages.sections.search import controls, overview
from pages.sections.search.unpacked import Source
from tests.support.recordings import (
    FINISH,
    LADDER,
    MIDDLE,
    SCOUT,
    THREE,
    alike,
    curve,
    with_auc,
    write_by_hand,
)
from tests.support.server import ROOT

from .conftest import chart_with, charts, facts_of, labelled, plainly, rows, sweeps

VALIDATION = [0.9, 0.4] + [0.6] * 9 + [0.7]
DRAWN = alike(
    8,
    validation=VALIDATION,
    test=[0.95, 0.45] + [0.65] * 9 + [0.75],
    recall=[0.1, 0.62] + [0.4] * 9 + [0.33],
    monitor=0.25,
)


def ladder(seconds):
    losses = {SCOUT: [0.8], MIDDLE: [0.5], FINISH: [0.8, 0.2]}
    return {rate: alike(8, validation=losses[rate], train=seconds, monitor=0) for rate in losses}


@pytest.fixture
def search(open_page, tmp_path, monkeypatch):
    def opened(drawn=DRAWN, rates=None, about=None, failures=None, tab="Same CPU", **address):
        errors = (0.01, 0.03, 0.05)[: len(drawn[0]["test"])]
        about = about or {"untuned": curve([0.9, 0.5], test=[0.9, 0.55], recall=[0.1, 0.5])}
        path = write_by_hand(tmp_path / "hand", drawn, rates or ladder(0.1), errors, **about)
        source = Source("by hand", replace(read_recording(path), failures=failures or {}))
        monkeypatch.setattr(controls, "shipped", lambda _: source)
        return open_page("search", **{"patience": 2, "tab": tab} | address)

    return opened


def table(app, place=0):
    return app.table[place].value.to_numpy().tolist()


def test_the_same_trials(search):
    app = search(tab="Same trials")
    for sentence in (
        "Patience 2 is 2.4× cheaper than tuning, and its model is better on test log loss and "
        "recall at 5% false positives.",
        "Look for a lower log loss (how far off the predicted chances are) and a higher recall "
        "(the share of positives found).",
        "error: ±0.0100 in log loss and ±3.0% in recall.",
        "By hand, LightGBM: binary, 100 rows, split by hand. 8 trials trained up to 12 rounds.",
        "With only 8 trials, much of this is luck.",
    ):
        assert sentence in plainly(app)
    assert table(app) == [
        ["CPU for 8 trials", "96.0 s", "40.0 s"],
        ["Test log loss", "0.7500", "0.4500"],
        ["Test recall at 5% false positives", "33.0%", "62.0%"],
        ["One trial, on average", "12.0 s", "5.00 s"],
        ["One trial, as published on other data", "122 s", "58 s"],
    ]
    blocks = chart_with(app, "blocks")["blocks"]
    assert rows(blocks.query("block == 3"), "row", "start", "end", "total", "title") == [
        [0, 24, 36, "Tuning: 36.0 s", "After trial 3 of 8"],
        [1, 10, 15, "Early stopping: 15.0 s", "After trial 3 of 8"],
    ]


def test_many_trials_share_their_blocks(search):
    blocks = chart_with(search(DRAWN * 50, {0.5: DRAWN * 50}, tab="Same trials"), "blocks")[
        "blocks"
    ]
    assert len(blocks) == 200
    assert rows(blocks, "start", "end", "title")[-1] == [1980, 2000, "After trial 400 of 400"]


def test_the_race_and_its_table(search):
    app = search()
    for sentence in (
        "Given 30 s each, scouting clearly has the best test log loss, 0.3000.",
        "The untuned model is done after 3.00 s. With scouting, the recorded trials run out before",
        "Figures are means over 200 orders of the trials.",
        "A lead counts only beyond the test set's error, ±0.0100.",
    ):
        assert sentence in plainly(app)
    assert list(app.table[0].value)[2:] == ["Validation log loss", "Test log loss"]
    assert table(app) == [
        ["untuned", "1", "0.5000", "0.5500"],
        ["tuning", "3", "0.6000", "0.6500"],  # its third trial is cut at round 6
        ["stopping", "6", "0.4000", "0.4500"],
        ["scouting", "8", "0.2000", "0.3000"],
    ]
    assert app.code[0].value.endswith(" fit table.csv --label target --out model.zip")


# Budgets are tried in steps of 2^(1/3) from 30 s. Stopping has 0.4 from 2.98 s on. Scouting has 0.2
# at 0.744 s and 0.5 a step before, so 0.4 at 0.638 s. With slower rounds, that is 6.43 s.
@pytest.mark.parametrize(
    ("seconds", "needs"),
    [(0.1, "0.638 s, and so gets there 4.7× sooner"), (1, "6.43 s, and so gets there 2.2× later")],
)
def test_the_cpu_that_scouting_needs(search, seconds, needs):
    sentence = (
        f"2.98 s to get near its validation log loss in the table above. Scouting needs {needs}."
    )
    assert sentence in plainly(search(rates=ladder(seconds)))


def test_no_band_is_drawn_where_its_line_is_off_the_chart(open_page):
    # On Bank Marketing, tuning's first scores are far above the axis.
    data = chart_with(open_page("search", tab="Same CPU"), "finishes")
    lines = data["searches"]
    is_off = lines["mean"] > facts_of(data)["high"]
    assert is_off.any() and lines.upper[is_off].isna().all()
    assert lines.upper[lines.seconds >= facts_of(data)["budget"]].notna().all()


def test_a_cap_on_trees_or_trials(search):
    # Tuning now ends at round 10. Two trials make the usual budget 7.5 s.
    same_trials = search(tab="Same trials", trees=10, trials=2)
    assert "Patience 2 is 2.0× cheaper than tuning up to 10 trees," in plainly(same_trials)
    assert table(same_trials)[0] == ["CPU for 2 trials", "20.0 s", "10.0 s"]
    app = search(trees=10, trials=2)
    assert "Given 7.5 s each" in plainly(app)
    assert [row[1] for row in table(app)] == ["1", "1", "2", "2"]


@pytest.mark.parametrize(
    ("score", "title", "at_budget", "at_the_end"),
    [
        ("log loss", "Test log loss; lower", [0.55, 0.65, 0.45, 0.3], [0.55, 0.75, 0.45, 0.3]),
        (
            "recall",
            "Test recall at 5% false positives; higher",
            [0.5, 0.4, 0.62, 0.8],
            [0.5, 0.33, 0.62, 0.8],
        ),
        ("validation", "Validation log loss; lower", [0.5, 0.6, 0.4, 0.2], [0.5, 0.7, 0.4, 0.2]),
    ],
)
def test_the_race_draws_the_score_that_it_names(search, score, title, at_budget, at_the_end):
    data = chart_with(search(score=score), "searches")
    facts, finishes = facts_of(data), data["finishes"]
    assert (facts["title"], facts["is_share"]) == (f"{title} is better", score == "recall")
    assert (facts["budget"], facts["budget_label"], facts["latest"]) == (30, "30 s", 96)
    assert facts["soonest"] == pytest.approx(30 / 64)
    assert facts["low"] < min(at_budget + at_the_end) < max(at_budget + at_the_end) < facts["high"]
    assert rows(finishes, "name", "seconds") == [
        ["untuned", 3],
        ["tuning", 96],
        ["stopping", 40],
        ["scouting", 3.2],
    ]
    assert rows(finishes, "at_budget", "mean") == list(
        map(list, zip(at_budget, at_the_end, strict=True))
    )
    assert rows(data["searches"].query("seconds == 30"), "mean") == [[at_budget[1]], [at_budget[2]]]


def test_the_races_line_passes_through_the_tables_figure_at_any_budget(search):
    # After 12 s tuning has one whole trial. A little more, and it has a better round 2.
    searches = chart_with(search(budget=14.5), "searches")["searches"]
    assert rows(searches.query("search == 'tuned' and seconds == 14.5"), "mean") == [[0.45]]


def test_the_races_band_runs_from_the_better_orders_to_the_worse(search):
    # One trial a search: the three trials end at a test loss of 1.0, 0.8 and 0.82.
    searches = chart_with(search(THREE, LADDER, trials=1), "searches")["searches"]
    assert rows(searches.query("search == 'tuned'"), "lower", "upper")[-1] == [0.8, 1.0]


def test_one_trial(search):
    app = search(tab="One trial", trial=3)
    assert table(app, 1)[:2] == [
        ["tuning", "6", "6", "The time ran out during this trial."],
        ["stopping", "4", "2", "Out of patience: 2 rounds without a new best."],
    ]
    assert [row[:3] for row in table(app, 1)[2:]] == [
        ["scouting at rate 0.2", "1", "1"],
        ["scouting at rate 0.1", "1", "1"],
        ["scouting at rate 0.03", "2", "2"],
    ]
    assert app.code[1].value == "depth = 3\nlearning_rate = 0.5"
    assert labelled(app.selectbox, "Trial").options[:4] == [
        "1, the winner with stopping and scouting",
        "2",
        "3, the winner with tuning",
        "4",
    ]
    data = chart_with(app, "curve")
    assert rows(data["ends"], "round", "name") == [[6, "out of time"], [4, "out of patience"]]
    assert rows(data["curve"], "round", "loss") == [
        [n, loss] for n, loss in enumerate(VALIDATION, 1)
    ]
    facts = facts_of(data)
    assert (facts["best"], facts["best_loss"], facts["rounds"]) == (2, 0.4, 12)
    assert facts["low"] < 0.4 < 0.9 < facts["high"] < 1


def test_a_trial_that_never_had_its_turn(search):
    app = search(tab="One trial", trial=7)
    assert table(app, 1)[1] == ["stopping", "–", "–", "The time ran out before its turn."]
    assert chart_with(app, "curve")["ends"].empty


def test_a_trial_that_was_never_pruned_is_not_marked_so(search):
    ends = chart_with(search(tab="One trial", pruning="usual"), "curve")["ends"]
    assert ends.name.tolist() == ["drawn tree count", "out of patience", "out of patience"]


def test_one_trial_opens_on_the_winner(search):
    app = search(THREE, LADDER, tab="One trial", budget=1000)
    assert labelled(app.selectbox, "Trial").value == 2 and app.code[1].value.startswith("depth = 2")
    assert table(app, 1)[0] == ["tuning", "4", "4", "Its tree count was drawn at random."]


def test_five_failed_trials_are_named(search):
    said = plainly(search(tab="One trial", failures=dict.fromkeys(range(11, 18), "no leaves")))
    assert (
        "and 7 more failed." in said
        and "Trial 15 failed: no leaves" in said
        and "Trial 16" not in said
    )


def test_with_no_model_no_trial_is_the_winner(search):
    app = search(tab="One trial", budget=0.001)
    assert labelled(app.selectbox, "Trial").options == list("12345678")


def test_a_watched_score_is_shown_as_itself(search):
    app = search(
        with_auc(DRAWN),
        {rate: with_auc(trials) for rate, trials in ladder(1).items()},
        {"metric": "auc"},
        score="validation",
    )
    data = chart_with(app, "searches")
    assert facts_of(data)["title"] == "Validation AUC; higher is better"
    assert list(app.table[0].value)[2:] == ["Validation AUC", "Test AUC"]
    assert table(app)[1][2:] == ["0.9000", "0.7000"] and rows(data["finishes"], "at_budget")[1] == [
        0.9
    ]


def test_how_sure(search):
    # Stopping gains 0.2 on either score, or 0.18 if a search draws only the third trial.
    app = search(THREE, LADDER, tab="How sure?", budget=1000)
    loss, recall = (data for _, data in charts(app) if "rows" in data)
    assert rows(loss["rows"], "name", "value", "low", "high")[1] == ["stopping", -0.2, -0.2, -0.18]
    assert rows(recall["rows"], "name", "value", "low", "high")[1] == ["stopping", 0.2, 0.18, 0.2]
    assert rows(loss["rows"], "row", "name", "value")[2] == [2, "scouting", -0.5]
    assert [
        (facts["title"], round(facts["error"], 4), facts["is_share"])
        for facts in map(facts_of, (loss, recall))
    ] == [
        ("Test log loss, minus tuning's", 0.01, 0),
        ("Test recall at 5% false positives, minus tuning's", 0.03, 1),
    ]
    assert facts_of(loss)["low"] < -0.5 < 0.01 < facts_of(loss)["high"]
    assert facts_of(recall)["low"] < -0.03
    for sentence in (
        "Stopping is clearly better than tuning: its mean score is 0.2000 lower. Single runs range "
        "from 0.2000 lower to 0.1800 lower.",
        "its mean score is 20.0 points higher. Single runs range from 18.0 points higher to 20.0",
        "given 16.7 min.",
        "(this one was paper)",
    ):
        assert sentence in plainly(app)


def test_every_patience(search):
    # Patience 3 gets past the pause, to round 5. In 6 s there is time for only four rounds,
    # so only patience 1, which ends at round 3, begins a second trial.
    trials = alike(8, validation=[0.9, 0.7, 0.8, 0.8, 0.4, 0.6], monitor=0.5)
    app = search(trials, tab="Every patience", budget=6)
    assert "On these, patience 1 comes within 0.1%" in plainly(app)
    assert sweeps(app, 3) == {
        "Trials begun: 1": ([2, 1, 1], None),
        "Validation log loss: 0.7000": ([0.7, 0.7, 0.7], None),
        "Test log loss: 0.8000": ([0.8, 0.8, 0.8], None),
    }
    app = search(trials, tab="Enough patience", budget=6)
    assert "On these, patience 3 comes within 0.1%" in plainly(app)
    assert sweeps(app, 3) == {
        "CPU seconds: 48.00": ([36, 48, 72], None),
        "Validation log loss: 0.7000": ([0.7, 0.7, 0.4], None),
        "Test log loss: 0.8000": ([0.8, 0.8, 0.5], None),
    }


def test_use_it(search):
    app = search(tab="Use it")
    for sentence in (
        "Given 30 s, use scouting. Its validation log loss, 0.2000, is the best. For 40% of the "
        "time, train drawn settings at learning rate 0.2 with patience 3. Then train the best of "
        "those at 0.1 with patience 20, and then the best of those at 0.03 with patience 100.",
        "picks trial 1, which ends at round 2 and keeps round 2. That model has validation log "
        "loss 0.2000, and test log loss 0.3000 and recall at 5% false positives 80.0%. To refit it "
        "on training and validation rows together, use 3 rounds.",
    ):
        assert sentence in plainly(app)
    assert app.code[1].value == "depth = 1\nlearning_rate = 0.03"
    assert app.code[2].value == (ROOT / "core/search/scouting.py").read_text().rstrip()
    assert "'library': 'lightgbm', 'task': 'binary'" in " ".join(app.code[5].value.split())
    labelled(app.button_group, "Library").set_value("catboost").run()
    assert "CatBoost needs Python 3.14" in plainly(app)
    labelled(app.button_group, "Task").set_value("regression").run()
    assert "'library': 'catboost', 'task': 'regression'" in " ".join(app.code[5].value.split())


def test_the_default_script_says_nothing_of_bank_marketings_columns(open_page):
    script = open_page("search", tab="Use it").code[5].value
    assert "core.fit(" in script and "duration" not in script and "'yes'" not in script


def test_all_recordings(open_page, tmp_path, monkeypatch):
    def recording(title, best_round, scouts):
        """Patience 100 ends 100 rounds after the best, and tuning after 4,000, or 1,000."""
        losses = [1 - round_ / 10_000 for round_ in range(1, best_round)] + [0.5] * (
            4001 - best_round
        )
        rates = {rate: alike(4, validation=[scouts], train=0.001, monitor=0) for rate in LADDER}
        drawn = alike(4, validation=losses, monitor=0)
        about = {"title": title, "credit": f"by {title.lower()}", "untuned": curve([0.5])}
        return Source(title, read_recording(write_by_hand(tmp_path / title, drawn, rates, **about)))

    cases = [("A", 100, 0.4), ("B", 700, 0.5), ("C", 3900, 0.99)]
    sources = {title: recording(title, *case) for title, *case in cases}
    monkeypatch.setattr(overview, "shipped_recordings", lambda: sources)
    monkeypatch.setattr(overview, "shipped", sources.get)
    monkeypatch.setattr(overview, "shipped_title", str)
    abouts = {title: source.recording.about for title, source in sources.items()}
    monkeypatch.setattr(overview, "shipped_abouts", lambda: abouts)
    monkeypatch.setattr(overview, "_answer", overview._answer.__wrapped__)
    app = open_page("search", tab="As a table")
    assert "on 2 of 3 recordings." in plainly(app) and "at most, it holds on 1." in plainly(app)
    assert table(app) == [
        ["A", "Holds: 20.0× cheaper", "Holds: 5.0× cheaper", "1"],
        ["B", "Holds: 5.0× cheaper", "Fails: 1.2× cheaper", "1"],
        ["C", "Fails: the same CPU", "Fails: 4.0× dearer", "1"],
    ]
    assert "A: by a B: by b C: by c" in plainly(app)
    data = chart_with(app, "dots")
    assert rows(data["rows"], "name", "from", "to") == [
        ["A", 5, 20],
        ["B", 1.25, 5],
        ["C", 0.25, 1],
    ]
    assert (data["dots"].stroke == KEPT).tolist() == [True, True, False, True, False, False]
    assert [row[3:] for row in table(open_page("search", tab="For the same CPU"))] == [
        ["better", "better"],
        ["too close to call"] * 2,
        ["worse", "worse"],
    ]


def test_the_primers_picture_is_the_model_that_its_sentence_speaks_of(open_page):
    app = open_page("search", tab="Primer", learning_rate=0.3, primer_patience=4)
    data = chart_with(app, "fits")
    facts, fits, points = facts_of(data), data["fits"], data["points"]
    points = points[points.colour == TRAINING]
    assert f"Patience 4 stops at tree {facts['kept'] + 4:.0f} and keeps" in plainly(app)
    assert fits.query("trees == 0").y.tolist() == pytest.approx([points.y.mean()] * 41)
    assert fits.query("trees == 200").y[:40].tolist() == pytest.approx(points.y.tolist(), abs=0.01)
    assert facts["low"] <= data["curves"].value.min() < data["curves"].value.max() < facts["high"]
