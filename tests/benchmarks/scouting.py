"""Chooses the recommended search on validation loss, judges each table by a choice made without
it, and puts the result beside patience 100 and Optuna's pruners, all for the same CPU."""

import itertools
from dataclasses import replace

import numpy as np
import optuna

from core.search.compare import judge, trial_orders, usual_budget
from core.search.overview import claims
from core.search.race import catch_up, run_race
from core.search.recording import read_recording, shipped_recordings
from core.search.replay import Replay, Scouting, Stopping
from core.search.replay.strategies import RECOMMENDED
from core.search.scouting import Stage
from core.search.wording.names import score
from core.search.wording.race import how_to_search
from core.search.wording.recording import recording_title
from core.search.wording.same_trials import claim_in_short, overview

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


def against_plain_rivals(replays, chosen):
    """With the settings in use, as on the page, and with those chosen without each table."""
    print(
        "| Recording | Stopping's CPU over scouting's | Validation loss, against stopping's | "
        "Test score: scouting / stopping / untuned | The untuned model's share of the CPU |"
    )
    sooner, held_out = [], []
    for name, replay in replays.items():
        race, about = run_race(replay), replay.recording.about
        ours, *rivals = (race.means[key] for key in ("scouted", "early_stopping", "untuned"))
        sooner.append(catch_up(replay, race).times_sooner)
        without_it = replace(race, strategies=race.strategies | {"scouted": chosen[name]})
        held_out.append(catch_up(replay, without_it).times_sooner)
        metric, scores = about.metric, [score(about.metric, ours.test[about.metric])]
        for rival in rivals:
            gap = rival.test[metric] - ours.test[metric]
            verdict = judge(gap, metric, replay.recording.test_errors[metric])
            mark = f" ({verdict})" if verdict in ("better", "worse") else ""
            scores.append(f"{score(metric, rival.test[metric])}{mark}")
        print(
            f"| {recording_title(about)} | {sooner[-1]:.1f}× | "
            f"{ours.validation_loss / rivals[0].validation_loss - 1:+.2%} | {' / '.join(scores)} | "
            f"{rivals[1].seconds / race.budget:.1%} |",
            f"Chosen without it: {held_out[-1]:.1f}×" if chosen[name] != RECOMMENDED else "",
        )
    print(
        f"Median {np.median(sooner):.1f}×; chosen without each table, {np.median(held_out):.1f}×."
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


def the_articles_claim(replays):
    found = {name: claims(replay) for name, replay in replays.items()}
    for name, answers in found.items():
        both = map(claim_in_short, (answers.as_recorded, answers.at_other_cap))
        title = recording_title(replays[name].recording.about)
        print(f"| {title} | {' | '.join(both)} | {answers.enough_patience} |")
    print(overview(list(found.values())), "\n")


if __name__ == "__main__":
    shipped = {name: Replay(read_recording(path)) for name, path in shipped_recordings().items()}
    the_articles_claim(shipped)
    overall, held_out = choose(shipped)
    print(
        f"Chosen from {len(list(candidates()))}: {how_to_search(overall)} Is that the one in "
        f"use? {overall == RECOMMENDED}."
    )
    agreeing = sum(choice == overall for choice in held_out.values())
    print(f"Without their table, {agreeing} recordings get the same.")
    against_plain_rivals(shipped, held_out)
    for part in 1 / 4, 1:
        against_pruners(shipped, held_out, part)
