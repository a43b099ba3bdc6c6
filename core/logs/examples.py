"""A log for each diagnosis, printed from a run of the lab's own network."""

from dataclasses import dataclass

from ..network.run import Run
from ..network.settings import Settings
from ..stopping import early_stop


@dataclass(frozen=True)
class Example:
    settings: Settings
    trained: str  # how, for its caption
    patience: int | None = None  # of the early stopping that ends it


EXAMPLES = {
    "Overfitting": Example(Settings(seed=5), "on labels with noise"),
    "Levelling off": Example(Settings(seed=5, noise=0, learning_rate=0.04), "on clean labels"),
    "Still improving": Example(
        Settings(seed=1, noise=0, learning_rate=0.005, epochs=20), "at a low learning rate"
    ),
    "Diverging": Example(Settings(seed=3, learning_rate=0.7, epochs=30), "at a high learning rate"),
    "Stopped early": Example(Settings(seed=0), "with early stopping", patience=3),
}


def printed_log(example: Example, run: Run) -> str:
    stopped = example.patience and early_stop(run.validation.loss, example.patience).stopped
    lines = [f"patience: {example.patience}"] if example.patience else []
    for at in range(stopped or run.epochs_done):
        scores = [
            f"{name}_loss {scores.loss[at]:.5f} {name}_accuracy {scores.accuracy[at]:.4f}"
            for name, scores in (("train", run.train), ("val", run.validation))
        ]
        lines.append(f"Epoch {at + 1}/{example.settings.epochs} {' '.join(scores)}")
    return "\n".join([*lines, "Early stopping\n" if stopped else ""])
