import sys
from argparse import Namespace
from contextlib import ExitStack
from typing import Any

from tqdm import tqdm

from ..errors import listed
from ..search.compare import compare
from ..search.compare.decision import decide
from ..search.recorder.dataset import Dataset, TableOptions, load_dataset
from ..search.recorder.learners import learner_class
from ..search.recorder.plan import Search
from ..search.recorder.run import Progress, record
from ..search.replay import Replay
from ..search.spaces import read_space
from .compare import report
from .output import Report, printable


def run(options: Namespace) -> Report:
    space = read_space(options.space) if options.space else None
    search = Search(
        options.library,
        options.trials,
        options.max_rounds,
        options.seed,
        options.metric,
        space,
        options.title,
        options.credit,
    )
    learner_class(search.library)  # a missing extra is reported before a long read
    reading = TableOptions(
        options.label,
        options.positive,
        tuple(options.drop),
        tuple(options.category),
        options.split_by,
        options.sample,
        options.task,
    )
    dataset = load_dataset(options.table, reading, search.seed)
    with ExitStack() as stack:
        recording = record(
            dataset,
            search,
            options.out,
            jobs=options.jobs or -1,
            scheduler=options.scheduler,
            reuse=options.reuse,
            on_progress=_ProgressBar(dataset, stack),
        )
    replay, failures = Replay(recording), recording.failures
    found = report(replay, compare(replay), decide(replay))
    facts = {"out": str(options.out), "trials": search.trials, "table": dataset.description}
    lines = [f"{options.out}: {recording.trials} trials trained, {len(failures)} failed."]
    lines += [f"Trial {number} failed: {error}" for number, error in failures.items()]
    return Report(found.facts | facts, [*lines, "", *found.lines])


class _ProgressBar:
    """Opens with the first report, so that a refusal is the only line printed."""

    def __init__(self, dataset: Dataset, stack: ExitStack) -> None:
        self._dataset, self._stack = dataset, stack
        self._bar: Any = None

    def __call__(self, progress: Progress) -> None:
        if self._bar is None:
            print(printable(_describe_table(self._dataset)), file=sys.stderr)
            print(
                f"Estimated time: about {tqdm.format_interval(progress.estimated_seconds)} for "
                f"{progress.trials - progress.done} trials on {progress.workers} workers. "
                "If it is stopped, the same command resumes it.",
                file=sys.stderr,
            )
            bar = tqdm(None, "Trials", progress.trials, initial=progress.done, smoothing=0)
            self._bar = self._stack.enter_context(bar)
        self._bar.update(progress.done - self._bar.n)


def _describe_table(dataset: Dataset) -> str:
    table = dataset.description
    sizes = " / ".join(f"{rows:,}" for rows in table["split_rows"])
    task = {
        "binary": f"Positive class: {table.get('positive')!r}",
        "multiclass": f"{len(dataset.classes)} classes",
        "regression": "Regression",
    }[dataset.task]
    return (
        f"{sizes} rows to train, validate and test. {task}. {len(table['features'])} features; "
        f"categories: {listed(table['categories']) or 'none'}."
    )
