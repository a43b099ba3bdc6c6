"""Chooses the recommended search on validation loss, judges each table by a choice made without
it, and puts the result beside patience 100 and Optuna's pruners, all for the same CPU."""

import itertools

import numpy as np
import optuna

from core.search import wording as say
from core.search.compare import (
    TOLERANCE,
    budget_curve,
    judge,
    mean_over_orders,
    times_sooner,
    trial_orders,
    usual_budget,
)
from core.search.decision import findings
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import Replay, Scouting, Stopping
from core.search.replay.strategies import RECOMMENDED
from core.search.scouting import Stage

optuna.logging.set_verbosity(optuna.logging.ERROR)
PRUNERS = {
    "median": lambda: optuna.pruners.MedianPruner(n_warmup_steps=20),
    "Hyperband": lambda: optuna.pruners.HyperbandPruner(20, 4000, 3),
    "halving": lambda: optuna.pruners.SuccessiveHalvingPruner(20, 3),
}
SHARES = 1 / 8, 1 / 4, 1 / 2, 1  # of the usual budget


def candidates():
    scouts = [(0.4, 3), (0.4, 10), (0.2, 3), (0.2, 5), (0.2, 10), (0.2, 20), (0.1, 5), (0.1, 10)]
    for (rate, patience), share, last in itertools.product(
        scouts, (0.3, 0.4, 0.5, 0.65), (50, 100)
    ):
        first, finish = Stage(rate, patience, share), Stage(0.03, last, 1)
        yield Scouting((first, finish))
        if rate > 0.1:
            yield Scouting((first, Stage(0.1, 20, round((1 + share) / 2, 2)), finish))


def excess(replay, strategy):
    """Validation loss over patience 100's, for the same CPU, as a mean over the budgets."""
    budgets = [share * usual_budget(replay) for share in SHARES]
    ours, theirs = (
        [
            np.nanmean(searches.winners.validation_loss)
            for searches in replay.run_budgets(each, trial_orders(replay), budgets)
        ]
        for each in (strategy, Stopping())
    )
    return np.mean(np.divide(ours, theirs)) - 1


def choose(replays):
    """By mean rank over the tables, so that no one table's scale decides. Returns the choice on all
    of them, and for each recording the choice made without its table."""
    options = list(candidates())
    ranks = {
        name: np.argsort(np.argsort([excess(replay, s) for s in options]))
        for name, replay in replays.items()
    }
    titles = {name: replay.recording.about.title for name, replay in replays.items()}

    def best_without(title):
        weighed = [
            ranks[n] / list(titles.values()).count(titles[n]) for n in ranks if titles[n] != title
        ]
        return options[np.sum(weighed, axis=0).argmin()]

    return best_without(None), {name: best_without(title) for name, title in titles.items()}


def pruned_by_optuna(replay, pruner, order, budget):
    """Patience 100, reporting the best loss every ten rounds. Optuna's own time is not counted."""
    study = optuna.create_study(
        study_name="replay", pruner=pruner, sampler=optuna.samplers.RandomSampler(0)
    )
    index, best = replay.drawn, (np.inf, np.nan)
    test_scores = index.curves.test[replay.recording.about.metric]
    for trial in order:
        asked, where = study.ask(), index.curves.rounds_of(trial)
        losses, clock = (
            np.fmin.accumulate(index.curves.validation_loss[where]),
            index.curves.watched_seconds[where],
        )
        ended, state = min(index.ends(100)[trial], clock.searchsorted(budget, "right")), "COMPLETE"
        if not ended:
            break
        for step in range(10, ended, 10):
            asked.report(losses[step - 1], step)
            if asked.should_prune():
                ended, state = step, "PRUNED"
                break
        study.tell(
            asked,
            *([losses[ended - 1]] if state == "COMPLETE" else []),
            state=optuna.trial.TrialState[state],
        )
        kept = losses[:ended].argmin()
        best = min(best, (losses[kept], test_scores[where][kept]))
        budget -= clock[ended - 1]
    return best


def against_the_target(replays, chosen):
    print(
        "| Recording | Less CPU to patience 100's loss at its budget | The same, against its own "
        "time to that loss | Validation loss for the same CPU | Test score: scouting / patience "
        "100 |"
    )
    to_budget, sooner, gaps = [], [], []
    for name, replay in replays.items():
        budget, about = usual_budget(replay), replay.recording.about
        ours, theirs = (
            mean_over_orders(replay, strategy, None, budget)
            for strategy in (chosen[name], Stopping())
        )
        scouted = budget_curve(replay, chosen[name])
        to_budget.append(budget / scouted.seconds_to_reach(theirs.validation_loss))
        sooner.append(
            times_sooner(scouted, budget_curve(replay, Stopping()), theirs.validation_loss)
        )
        gaps.append(ours.validation_loss / theirs.validation_loss - 1)
        verdict = judge(
            ours.test[about.metric] - theirs.test[about.metric],
            about.metric,
            replay.recording.test_errors[about.metric],
        )
        scores = " / ".join(
            say.score(about.metric, means.test[about.metric]) for means in (ours, theirs)
        )
        print(
            f"| {say.recording_title(about)} | {to_budget[-1]:.1f}× | {sooner[-1]:.1f}× | "
            f"{gaps[-1]:+.2%} | {scores}, {verdict} |"
        )
    halved = sum(ratio >= 2 for ratio in to_budget)
    print(
        f"Half the CPU within {TOLERANCE:.1%} on {halved} of {len(gaps)}; medians "
        f"{np.median(to_budget):.1f}x and {np.median(sooner):.1f}x; at worst {max(gaps):+.2%}."
    )


def against_pruners(replays, chosen, share):
    print(
        f"\nGiven {share:g} of the usual budget: validation loss and test score, against scouting's"
    )
    found = {name: [] for name in ["patience 100", *PRUNERS]}
    for name, replay in replays.items():
        budget, orders = share * usual_budget(replay), trial_orders(replay)[:30]
        metric = replay.recording.about.metric

        def means(strategy):
            winners = replay.run(strategy, orders, budget).winners  # noqa: B023
            return np.array([winners.validation_loss.mean(), winners.test[metric].mean()])  # noqa: B023

        ours, rivals = means(chosen[name]), {"patience 100": means(Stopping())}
        for rival, pruner in PRUNERS.items():
            rivals[rival] = np.mean(
                [pruned_by_optuna(replay, pruner(), order, budget) for order in orders], axis=0
            )
        for rival, theirs in rivals.items():
            verdict = judge(ours[1] - theirs[1], metric, replay.recording.test_errors[metric])
            found[rival].append((*(theirs / ours - 1), verdict == "better", verdict == "worse"))
        print(
            f"  {name}:",
            ", ".join(f"{k} {v[-1][0]:+.2%} {v[-1][1]:+.2%}" for k, v in found.items()),
        )
    for rival, rows in found.items():
        validation, test, wins, losses = np.transpose(rows)
        print(
            f"{rival}: median {np.median(validation):+.2%} and {np.median(test):+.2%}; scouting "
            f"is lower on validation on {sum(validation > 0)} and on test on {sum(test > 0)}; "
            f"real wins {sum(wins):.0f}, real losses {sum(losses):.0f}"
        )


def overview(replays):
    found = {name: findings(replay) for name, replay in replays.items()}
    for name, answers in found.items():
        claims = (
            say.claim_in_short(claim) for claim in (answers.claim, answers.claim_at_other_cap)
        )
        print(
            f"| {say.recording_title(replays[name].recording.about)} | {' | '.join(claims)} | "
            f"{answers.enough_patience} |"
        )
    print(say.overview(list(found.values())), "\n")


if __name__ == "__main__":
    shipped = {name: Replay(read_recording(path)) for name, path in shipped_recordings().items()}
    overview(shipped)
    overall, held_out = choose(shipped)
    print(
        f"Chosen from {len(list(candidates()))}: {say.how_to_search(overall)} Is that the one in "
        f"use? {overall == RECOMMENDED}."
    )
    agreeing = sum(choice == overall for choice in held_out.values())
    print(f"Without their table, {agreeing} recordings get the same.")
    against_the_target(shipped, held_out)
    for part in 1 / 4, 1:
        against_pruners(shipped, held_out, part)
