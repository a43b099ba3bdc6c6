from argparse import Namespace
from dataclasses import asdict

from ..search.compare import ORDERS, check_target, compare
from ..search.recording import read_recording
from ..search.replay import ARTICLE_PATIENCE, Replay, strategies
from ..search.spaces import SPACES
from .output import Report, table


def run(options: Namespace) -> Report:
    recording = read_recording(options.recording)
    patience = options.patience or ARTICLE_PATIENCE
    comparison = compare(Replay(recording), patience)
    named, tuned = strategies(patience), comparison.means["tuned"]
    lines = [
        f"{recording.about.title}, {SPACES[recording.about.library].title}: {recording.trials} "
        f"trials, {len(recording.failures)} more failed. Means over {ORDERS} trial orders.",
        *table(
            ["strategy", "CPU seconds", "cheaper", "validation loss", "test loss", "test recall"],
            [
                [
                    named[name].description,
                    f"{own.seconds:.1f}",
                    f"{tuned.seconds / own.seconds:.1f}x",
                    f"{own.validation_loss:.4f}",
                    f"{own.test_log_loss:.4f}",
                    f"{own.test_recall:.1%}",
                ]
                for name, own in comparison.means.items()
            ],
        ),
    ]
    for name, difference in comparison.against_tuned.items():
        loss = difference.test_log_loss
        lines.append(
            f"Test loss of {named[name].description}, against tuned: {loss.verdict} "
            f"(95% of resamples: {loss.low:+.4f} to {loss.high:+.4f})."
        )
    if patience == ARTICLE_PATIENCE and (misses := check_target(comparison.means).misses):
        lines.append(f"Here pruning misses its target of {' and '.join(misses)}.")
    facts = {
        "trials": recording.trials,
        "failed": len(recording.failures),
        "strategies": {n: asdict(own) | asdict(named[n]) for n, own in comparison.means.items()},
        "against_tuned": asdict(comparison)["against_tuned"],
    }
    return Report(facts, [*lines, recording.about.credit] if recording.about.credit else lines)
