"""What is said about the game."""

from collections import Counter
from collections.abc import Sequence

from ..phrases import Finding, counted
from ..stopping import History
from .rooms import Room
from .rounds import CHECKS, COST_OF_A_CHECK, FULL_POINTS, ROUNDS_IN_A_GAME, Round, Trial
from .standings import (
    END,
    FIXED,
    FIXED_STOP,
    HINDSIGHT,
    PLAYER,
    Contestant,
    Result,
    Tally,
    closest_patience,
    standing,
    tally,
)

THE_SCORE = (
    "Stop the training when more of it no longer pays. You keep the best model that you saw: it "
    f"earns **{FULL_POINTS} points** if its loss is the lowest of all {CHECKS} epochs, and half as "
    f"many if it is twice that. Each epoch that you train **costs {COST_OF_A_CHECK} points**."
)
THE_RIVALS = (
    "**Patience 5** is a rule that stops once the loss has gone 5 epochs without a new low. "
    "**Hindsight** sees the whole run first, and takes the stop with the most points. That comes "
    "before the lowest loss if the wait costs more than it gains."
)
_LONG_PAUSE = 10  # checks
_CLEAR_RISE = 0.1  # of the lowest loss


def contestant_name(who: Contestant, player: str = "You") -> str:
    names: dict[Contestant, str] = {
        PLAYER: player,
        FIXED: f"Always {FIXED_STOP}",
        END: "Never stop",
        HINDSIGHT: "Hindsight",
    }
    return names.get(who, f"Patience {who}")


def round_question(number: int) -> str:
    return f"Round {number}: when would you stop?"


def what_is_watched(dealt: Round) -> str:
    if isinstance(dealt.source, Trial):
        return (
            "A gradient-boosting model learns from a table, by adding small decision trees. After "
            f"each {counted(dealt.source.trees_per_check, 'tree')} comes a check of its validation "
            "loss: its error on rows that it does not train on. A check costs the same as an epoch."
        )
    return (
        "A network learns to read digits. After each epoch, which is one pass over its training "
        "images, you see its validation loss: its error on images that it does not train on."
    )


def round_verdict(result: Result, stop: int) -> str:
    opening = {"too soon": "Too soon", "in time": "Well timed", "too long": "Too long"}
    dealt, best = result.dealt, result.standings[HINDSIGHT]
    points = standing(dealt, stop).points
    ending = "trained to the end" if stop == len(dealt.curve) else f"stopped at {dealt.unit} {stop}"
    yours = f"you {ending}, for {points:.1f} points."
    if points == best.points:
        return f"Well timed: {yours} No stop scores more."
    return f"{opening[result.timing(stop)]}: {yours} Stopping at {best.stop} scores {best.points}."


def the_sum(dealt: Round, stop: int) -> str:
    kept, unit = dealt.kept(stop), dealt.unit
    return (
        f"You keep {unit} {kept}, with a validation loss of {dealt.curve[kept - 1]:.3f} against "
        f"the run's lowest of {dealt.curve.min():.3f}. That earns {dealt.model_points(stop):.1f} "
        f"points, less {COST_OF_A_CHECK * stop:.1f} for {counted(stop, unit)}. On test data, which "
        f"is not scored, your model's loss is {dealt.test_loss[kept - 1]:.3f}, and the last "
        f"{unit}'s is {dealt.test_loss[-1]:.3f}."
    )


def what_was_trained(dealt: Round) -> str:
    source = dealt.source
    if isinstance(source, Trial):
        rate = f"{source.learning_rate:.2g}"
        return (
            f"The model was LightGBM on the table {source.table}, with a learning rate of {rate}."
        )
    labels = (
        f"{source.noise:g}% of its training labels replaced by random digits"
        if source.noise
        else "clean labels"
    )
    decay = ", weight decay" if source.weight_decay else ""
    return (
        f"The network had {source.hidden} hidden units, a learning rate of "
        f"{source.learning_rate:g}{decay} and {labels}."
    )


def what_it_showed(result: Result) -> Finding:
    lesson = _lesson(result)
    return Finding(lesson.headline, f"{lesson.detail} {what_was_trained(result.dealt)}")


def _lesson(result: Result) -> Finding:
    curve, unit, best_stop = result.dealt.curve, result.dealt.unit, result.best_stop
    pause, lowest = History(curve[:best_stop]).patience_needed - 1, int(curve.argmin()) + 1
    rise, gain_left = curve[-1] / curve.min() - 1, 1 - curve.min() / curve[best_stop - 1]
    if pause >= _LONG_PAUSE:
        detail = f"The loss found no new low for {pause} {unit}s, and then fell further."
        return Finding("A plateau can end.", detail)
    if curve[-len(curve) // 10 :].min() >= (1 + _CLEAR_RISE) * curve.min():  # not just a wobble
        detail = f"The loss was lowest at {unit} {lowest}, and ended {rise:.0%} higher."
        return Finding("This run overfitted.", detail)
    if best_stop > 0.75 * len(curve):
        detail = f"The loss fell fast enough to pay for its training until {unit} {best_stop}."
        return Finding("A slow learner needs time.", detail)
    further = f"only {gain_left:.1%} further" if gain_left >= 0.0005 else "no further"
    return Finding("This run levelled off.", f"After {unit} {best_stop}, the loss fell {further}.")


def played_like(results: Sequence[Result]) -> Finding:
    patience, distance = closest_patience(results)
    totals = tally(results)
    loosely = ", but only loosely" if distance > _LONG_PAUSE else ""

    best_rule = max(results[0].rules, key=lambda rule: totals[rule].points)
    return Finding(
        f"You played like patience {patience}{loosely}.",
        f"Its stops are the closest to yours: {distance:.1f} epochs away, on average. "
        f"You scored {totals[PLAYER].points:.1f} points in {ROUNDS_IN_A_GAME} rounds. The best "
        f"rule in this game, {contestant_name(best_rule)}, scored {totals[best_rule].points:.1f}.",
    )


def score_line(who: Contestant, against: Tally) -> str:
    return "" if who == PLAYER else f"{against.won}–{against.drawn}–{against.lost}"


def about_the_tally(results: Sequence[Result], player: str) -> str:
    rounds = counted(sum(bool(result.stops) for result in results), "round")
    return f"After {rounds}, with how often {player} won, drew and lost against each rule:"


def own_total(points: Sequence[float]) -> str:
    return f"Your own total is {sum(points):.1f} points from {counted(len(points), 'round')}."


def room_verdict(result: Result) -> str:
    best = f"The best stop was at {result.dealt.unit} {result.best_stop}."
    if not result.stops:
        return f"Nobody answered. {best}"
    counts = Counter(result.timings)
    return (
        f"{best} Of {counted(len(result.stops), 'player')}, {counts['too soon']} stopped too "
        f"soon, {counts['in time']} in time, and {counts['too long']} waited too long."
    )


def missed_round(number: int, was_here: bool) -> str:
    if was_here:
        return f"Round {number} was revealed before your stop arrived, so it does not count."
    return f"You came after round {number} was revealed."


def before_the_reveal(dealt: Round, stop: int | None) -> str:
    """With no stop, the player came when the round was full."""
    return f"You stopped at {dealt.unit} {stop}." if stop else "This round is full."


def still_playing(room: Room) -> str:
    return f"Started, and not yet stopped: {len(room.starts.keys() - room.stops.keys())}"


def no_such_room(code: str) -> str:
    return (
        f"There is no room {code}. Check the code, and type it again. If it is right, the room "
        "has expired or the server has restarted."
    )
