"""The frames and axes that charts are drawn from, on numbers that are worked out by hand."""

import numpy as np
import pytest

from core.search.race import Band
from core.stopping import History, Outcome, Rule
from pages.charts import sweep
from pages.charts.frame import extent
from pages.charts.lines import Line, line_frame, spread_labels
from pages.charts.network import study
from pages.charts.play import unfolding
from pages.charts.search import race, trial
from pages.charts.stopping import curve_axis, stopping_data
from tests.support.runs import scripted_round, scripted_run

from .conftest import columns

NAN = float("nan")


@pytest.fixture
def drawn(monkeypatch):
    """Calls a chart's function, and returns the facts, frames and options that it would show."""

    def call(module, function, *arguments):
        shown = []
        monkeypatch.setattr(
            module,
            "show",
            lambda _, facts, frames, *__, **options: shown.append((facts, frames, options)),
        )
        getattr(module, function)(*arguments)
        return shown[0]

    return call


def ends(facts, prefix=""):
    return pytest.approx((facts[f"{prefix}low"], facts[f"{prefix}high"]))


@pytest.mark.parametrize(
    ("values", "axis"),
    [
        ([3, NAN, 13], (2.2, 13.8)),
        ([50, 50], (49.5, 50.5)),
        ([0], (-0.01, 0.01)),
        ([NAN], (-0.08, 1.08)),
    ],
)
def test_an_axis_leaves_room_around_its_values(values, axis):
    assert ends(extent(values)) == axis


def test_labels_keep_their_order_and_move_apart():
    # On an axis from 2 to 12, a gap of a tenth is 1.
    values = np.array([[7.0, 2.0, 9.0], [7.5, 2.2, 4.0], [NAN, 1.0, 30.0]])
    assert spread_labels(values, 2, 12, 0.1).T.tolist() == [[6.5, 7.5, 12], [3, 4, 2], [9, 4, 12]]


def test_a_lines_frame_counts_from_1_and_stays_within_ten_axes():
    line = Line("validation", "blue", np.array([3, 9, 1e30, -1e30]))
    frame = columns(line_frame([line], np.array([0, 2, 3]), 2, 5, gap=0.1))
    assert (frame["check"], frame["value"], frame["previous"]) == (
        [1, 3, 4],
        [3, 35, -28],
        [3, 3, 35],
    )


def axis_of(*curves, marked=()):
    return ends(curve_axis([Line("", "", np.array(curve, float)) for curve in curves], marked))


def test_a_curves_axis():
    assert axis_of([3, 2, 4]) == (1.72, 4.28)
    assert axis_of([3, 2, 4], [9, 1, 1.5]) == (0.58, 4.42)  # the other curve, from its middle on
    assert axis_of([3, 2, 4], marked=[12]) == (0.6, 13.4)
    assert axis_of([1, 0.05, 2]) == (0, 2.273)  # no loss is negative
    assert axis_of([1, -1, 2]) == (-1.42, 2.42)
    assert axis_of([NAN]) == (-0.08, 1.08)


def test_a_curves_axis_leaves_out_a_steep_start_and_a_blow_up():
    # From the 3rd to the 97th percentile of 101 values: the fourth from each end.
    assert axis_of([900, 90, 9, *[3] * 49, *[2] * 49]) == (1.86, 3.14)
    # The nearer end lies 1 from the median, so the axis reaches 8 beyond it.
    assert axis_of([3, 2, 1e9]) == (0.74, 12.26)
    # With most of it blown up, it reaches at most 100 times the first value from there.
    assert axis_of([2, 1e9, 1e12]) == (0, 230)


def test_the_rules_facts_where_nothing_is_kept_or_the_last_value_is_missing():
    def facts(values, outcome):
        lines = [Line("", "", np.array(values))]
        return stopping_data(lines, History(values, Rule(1)), outcome)[0]

    assert facts([0.5, NAN], Outcome(1, 2, 1, 2))["last_value"] == 0.5
    nothing = facts([NAN, NAN], Outcome(None, None, None, 2))
    assert [nothing[mark] for mark in ("kept", "stopped", "best", "trained")] == [0, 0, 0, 2]


def test_the_band_of_seeds_is_scaled_to_four_times_its_lowest_median(drawn):
    facts, _, _ = drawn(study, "show_band", *np.array([[1.5, 1], [3, 2], [50, 3]]))
    assert ends(facts) == (0.44, 8.56)


def test_the_tallest_bar_of_best_epochs(drawn):
    results = [scripted_run(validation=losses).result(Rule()) for losses in ([2, 1] + [3] * 6,) * 2]
    facts, frames, _ = drawn(
        study, "show_best_epochs", [*results, scripted_run().result(Rule(1))], 8
    )
    assert (facts["most"], columns(frames["counts"])) == (2, {"epoch": [2, 5], "seeds": [2, 1]})


def test_only_a_check_of_the_round_counts_as_a_stop(drawn, monkeypatch):
    heard = []
    callbacks = heard.append, lambda: heard.append("start")
    _, _, options = drawn(unfolding, "show_unfolding", scripted_round(), "game", *callbacks)
    for epoch in -1, 0, 1, 20, 21, "3":
        monkeypatch.setattr(
            unfolding.st, "session_state", {"game": {"selection": {"stop": [{"epoch": epoch}]}}}
        )
        options["on_select"]()
    assert heard == ["start", 1, 20]


def test_the_games_axis_holds_the_newest_value_and_knows_nothing_of_later_ones():
    rng = np.random.default_rng(0)
    curve = rng.uniform(0.2, 2, 50)
    low, high = unfolding.axis_ends(curve)
    assert ((low < curve) & (curve < high)).all()
    other_future = unfolding.axis_ends(np.append(curve[:20], rng.uniform(0, 9, 30)))
    assert (np.array(other_future)[:, :20] == [low[:20], high[:20]]).all()


def test_a_sweep_reads_out_the_chosen_patience_unless_it_has_no_value(drawn):
    def shown(patience):
        patiences, values = np.array([1, 2, 5]), np.array([NAN, 0.25, 0.75])
        return drawn(sweep, "show_sweep", "Saved", ".0%", "", patiences, patience, values)[0]

    assert [shown(patience)["title"] for patience in (1, 2, 5)] == [
        "Saved",
        "Saved: 25%",
        "Saved: 75%",
    ]
    assert (shown(2)["largest"], ends(shown(2))) == (5, (0.21, 0.79))


@pytest.mark.parametrize(
    ("losses", "axis", "highest_drawn"),
    [
        ([9, 4, 6], (3.6, 9.4), 9),
        ([2, 2.1, 1e9], (1.976, 2.324), 230),
        ([2, 2.1], (1.992, 2.108), 2.1),
    ],
)
def test_one_trials_axis_ends_at_its_first_loss_or_15_percent_above_its_best(
    drawn, losses, axis, highest_drawn
):
    facts, frames, _ = drawn(trial, "show_trial", "log loss", History(losses), {})
    assert ends(facts) == axis and frames["curve"].loss.max() == pytest.approx(highest_drawn)


def test_the_races_axes(drawn):
    def line(*means):
        scores = np.array(means)
        return race.SearchLine(
            np.array([0.5, 2, 10]), Band(scores, scores - 1, scores + 1), means[-1]
        )

    # Only stopping's scores from an eighth of the budget on, and the final ones, set the scale.
    lines = {"tuned": line(1e6, 50, 4), "early_stopping": line(-1e6, 7, 2)}
    facts, frames, _ = drawn(race, "show_race", "", False, lines, 16)
    assert ends(facts) == (1.1, 7.9) and (facts["soonest"], facts["latest"]) == (0.5, 19.2)
    assert columns(frames["searches"])["mean"] == [75.9, 50, 4, -66.9, 7, 2]
    assert drawn(race, "show_race", "", False, lines, 0.6)[0]["soonest"] == 0.3


def test_a_thinned_curve_keeps_the_checks_that_are_marked():
    values = np.linspace(1, 2, 100_000)
    outcome = Outcome(kept=12_345, stopped=23_456, best=34_567, trained=23_456)
    _, frames = stopping_data([Line("", "", values)], History(values), outcome)
    checks = set(frames["curves"].check)
    assert {12_345, 23_456, 34_567} < checks and len(checks) < 1000


@pytest.mark.parametrize(("largest", "scale"), [(60, "linear"), (61, "log")])
def test_a_long_sweep_has_a_log_scale(monkeypatch, largest, scale):
    specs = []
    monkeypatch.setattr(sweep, "show", lambda spec, *_: specs.append(spec))
    sweep.show_sweep("", "", "", np.array([1, 2, 3, largest]), 1, np.ones(4))
    assert specs[0]["layer"][1]["encoding"]["x"]["scale"]["type"] == scale
