"""What is said about a round of the game."""

from collections import Counter
from collections.abc import Sequence

from ..phrases import counted
from .standings import END, HINDSIGHT, PLAYER, Contestant, Standing, Tally, timing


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


def timings(rounds: Sequence[tuple[int, int]]) -> str:
    """Each round is a stop and its run's best epoch."""
    counts = Counter(timing(*each) for each in rounds)
    return (
        f"After {counted(len(rounds), 'round')}: {counts['too soon']} too soon, "
        f"{counts['in time']} well timed, {counts['too long']} too long."
    )


def score_line(who: Contestant, tally: Tally) -> str:
    return "" if who == PLAYER else f"{tally.won}–{tally.lost}"
