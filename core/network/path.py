"""The guided path: what each step sets up, says and asks. A term is in bold where it is defined."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from . import exercises
from .exercises import Quiz
from .findings import NOISY, STORY_SEED
from .run import Run

type Topic = Literal["data", "overfitting", "rule", "patience", "clean labels", "fluke", "cures"]
SEEDS_ON_THE_PATH = 30


@dataclass(frozen=True)
class Step:
    topic: Topic
    title: str
    text: str  # `introduction` fills in the run's own figures
    quiz: Callable[[Run], Quiz] | None = None
    exercise: str | None = None  # its name in the published lesson
    noise: int = NOISY
    patience: int = 5

    def introduction(self, run: Run) -> str:
        return self.text.format(images=len(run.split.train.rows), wrong=len(run.mislabelled.rows))


STEPS = (
    Step(
        "data",
        "Three sets of digits",
        "A small network learns to read digits from {images} **training** images. Their labels are "
        "**noisy**: {wrong} are wrong. **Validation** images decide when to stop, and **test** "
        "images give the final score. The chart shows the **loss**, or how wrong the network is, "
        "after each **epoch**: one pass over the training images.",
    ),
    Step(
        "overfitting",
        "Is longer always better?",
        "The network never trains on the validation images, so the blue curve shows how it does on "
        "new ones. A lower loss is better. **Accuracy** is the share of images on which its "
        "answer matches the label.",
        exercises.true_or_false,
    ),
    Step(
        "rule",
        "The rule",
        "Overfitting turns the validation loss upward, so check that loss after each epoch. A new "
        "low saves the network's **weights**, the numbers that it has learned, and resets a "
        "counter. Any other epoch adds one. When the counter reaches the **patience**, training "
        "**stops** and the saved weights are **kept**.",
        exercises.find_the_stop,
        "Exercise 1",
    ),
    Step(
        "patience",
        "Was that too little patience?",
        "The validation loss wobbles, so a pause can look like the end. With too little patience, "
        "the rule gives up just before a new low. With too much, it wastes epochs. This is the "
        "same run, and patience is now 10.",
        exercises.wait_longer,
        "Exercise 2",
        patience=10,
    ),
    Step(
        "clean labels",
        "With no wrong labels",
        "So far, the network had wrong labels to memorise. The labels are clean now: each training "
        "image has its true digit. Patience is still 10. Look at what the blue curve does after "
        "its fall.",
        exercises.clean_labels,
        "Exercise 3",
        noise=0,
        patience=10,
    ),
    Step(
        "fluke",
        "Is it a fluke?",
        "The **seed** picks the images, the wrong labels and the starting weights. We chose seed "
        f"{STORY_SEED} because it tells the story well, so that run proves little. Here the wrong "
        f"labels are back, and the experiment is repeated with {SEEDS_ON_THE_PATH} seeds.",
        patience=10,
    ),
    Step(
        "cures",
        "Is stopping the only cure?",
        "**Weight decay** shrinks every weight a little as the network trains. **Dropout** "
        "switches off random parts of it. Both make memorising harder. Each has a strength that "
        "must be **tuned**: you try several, and let the validation images choose. You could also "
        "collect more data.",
        patience=10,
    ),
)
