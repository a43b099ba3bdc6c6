"""One recording's answers to the questions that the article leaves open."""

from dataclasses import dataclass

from .compare import Difference, Verdict, judge
from .patience import enough_patience, means_by_patience
from .race import CatchUp, catch_up, run_race
from .replay import Replay
from .same_trials import run_same_trials

OTHER_CAP = 1000  # trees, against the article's 4,000


@dataclass(frozen=True)
class Claims:
    """Patience 100 against tuning, for the same trials."""

    as_recorded: Difference
    at_other_cap: Difference
    enough_patience: int


def claims(replay: Replay) -> Claims:
    return Claims(
        run_same_trials(replay).stopping,
        run_same_trials(replay, most_trees=OTHER_CAP).stopping,
        enough_patience(means_by_patience(replay)) or replay.recording.rounds,
    )


@dataclass(frozen=True)
class Standing:
    """How scouting stands in a race for the usual budget."""

    budget: float
    catch_up: CatchUp
    scouting_against: dict[str, Verdict]  # each rival, on the watched metric's test score


def standing(replay: Replay) -> Standing:
    race, metric = run_race(replay), replay.recording.about.metric
    needs, scouted = catch_up(replay, race), race.means["scouted"].test[metric]
    assert needs, "every shipped recording can show scouting"
    verdicts = {
        name: judge(scouted - means.test[metric], metric, replay.recording.test_errors[metric])
        for name, means in race.means.items()
    }
    return Standing(race.budget, needs, verdicts)
