"""One recording's answers to the questions that the article leaves open."""

from dataclasses import dataclass

from ..replay import Replay, Stopping
from ..replay.strategies import ARTICLE_PATIENCE, RECOMMENDED
from .comparison import Difference, Verdict, article_comparison, judge
from .means import mean_over_orders, usual_budget
from .patiences import enough_patience, means_by_patience
from .race import course, times_sooner

OTHER_CAP = 1000  # trees, against the article's 4,000


@dataclass(frozen=True)
class Findings:
    claim: Difference
    claim_at_other_cap: Difference
    enough_patience: int
    scouting_sooner: float  # than patience 100, to its validation loss at the usual budget
    scouting_on_test: Verdict  # against patience 100, at that budget


def findings(replay: Replay) -> Findings:
    recording, budget = replay.recording, usual_budget(replay)
    scouted, stopped = (
        mean_over_orders(replay, own, None, budget) for own in (RECOMMENDED, Stopping())
    )
    courses = course(replay, RECOMMENDED), course(replay, Stopping())
    return Findings(
        article_comparison(replay, ARTICLE_PATIENCE),
        article_comparison(replay, ARTICLE_PATIENCE, OTHER_CAP),
        enough_patience(means_by_patience(replay)) or recording.rounds,
        times_sooner(*courses, stopped.validation_loss),
        judge(scouted.test[0] - stopped.test[0], recording.about.metric, recording.test_errors[0]),
    )
