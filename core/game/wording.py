"""What is said about a round of the game."""

from collections import Counter
from collections.abc import Sequence

from ..phrases import counted
from .rooms import Room
from .standings import END, HINDSIGHT, PLAYER, Contestant, Standing, Tally, Timing, timing


def contestant_name(who: Contestant, player: str = "You") -> str:
    names: dict[Contestant, str] = {PLAYER: player, END: "To the end", HINDSIGHT: "Hindsight"}
    return names.get(who, f"Patience {who}")


def round_verdict(stop: int, best: int) -> str:
    return {
        "too soon": f"Too soon: you stopped at epoch {stop}, and the lowest loss came at {best}.",
        "in time": f"Well timed: you stopped at epoch {stop}, and the lowest loss was at {best}.",
        "too long": (
            f"Too long: you went on for {stop - best} epochs after the lowest loss, at {best}."
        ),
    }[timing(stop, best)]


def against_hindsight(player: Standing, hindsight: Standing) -> str:
    """A lower validation loss does not always score higher, and the page must not hide that."""
    if round(player.accuracy, 3) > round(hindsight.accuracy, 3):
        return (
            "Your epoch still scores higher on test: the lowest loss is not always the "
            "best accuracy."
        )
    return ""


def room_verdict(stops: Sequence[int], best: int) -> str:
    if not stops:
        return f"Nobody answered. The lowest loss was at epoch {best}."
    counts = Counter(timing(stop, best) for stop in stops)
    return (
        f"The lowest loss was at epoch {best}. Of {counted(len(stops), 'player')}, "
        f"{counts['too soon']} stopped too soon, {counts['in time']} in time, and "
        f"{counts['too long']} waited too long."
    )


def own_score(player: Standing) -> str:
    return f"You score {player.accuracy:.1%}."


def round_question(number: int) -> str:
    return f"Round {number}: when would you stop?"


def before_the_reveal(stop: int | None) -> str:
    """With no stop, the player came when the round was full."""
    return f"You stopped at epoch {stop}." if stop else "This round is full."


def answers_so_far(room: Room) -> str:
    return f"Room {room.code}: {counted(len(room.stops), 'answer')} in round {room.round}."


def no_such_room(code: str) -> str:
    return f"There is no room {code}. It may have closed, or the server may have restarted."


def game_so_far(timings: Sequence[Timing]) -> str:
    counts = Counter(timings)
    return (
        f"After {counted(len(timings), 'round')}: {counts['too soon']} too soon, "
        f"{counts['in time']} well timed, {counts['too long']} too long. Your tally is rounds won "
        "and lost: the higher test accuracy wins, and at a tie the fewer epochs."
    )


def score_line(who: Contestant, tally: Tally) -> str:
    return "" if who == PLAYER else f"{tally.won}–{tally.lost}"
