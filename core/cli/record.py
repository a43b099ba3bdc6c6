import sys
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import fields
from typing import Any

from tqdm import tqdm

from ..phrases import printable
from ..search.learners import learner_class
from ..search.recorder.plan import Search
from ..search.recorder.run import Progress, record
from ..search.replay import Replay
from ..search.spaces import read_space
from ..search.table.dataset import Dataset, TableOptions, load_dataset
from ..search.wording import recording as say
from .arguments import given
from .compare import answer, report
from .output import Report


def run(options: Namespace) -> Report:
    space = read_space(options.space) if options.space else None
    typed: dict[str, Any] = given(options) | {"space": space}
    search = Search(
        **{field.name: typed[field.name] for field in fields(Search) if field.name in typed}
    )
    learner_class(search.library)  # a missing extra is reported before a long read
    reading = TableOptions(
        options.label,
        options.positive,
        tuple(options.drop or ()),
        tuple(options.category or ()),
        options.split_by,
        options.group_by,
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
    compared = report(answer(Replay(recording)))
    facts = {"out": str(options.out), "trials": search.trials, "table": dataset.description}
    lines = [say.recorded(str(options.out), recording), *say.failed_trials(recording)]
    return Report(compared.facts | facts, [*lines, "", *compared.lines])


class _ProgressBar:
    """Opens with the first report, so that a refusal is the only line printed."""

    def __init__(self, dataset: Dataset, stack: ExitStack) -> None:
        self._dataset, self._stack = dataset, stack
        self._bar: Any = None

    def __call__(self, progress: Progress) -> None:
        if self._bar is None:
            table = say.describe_table(self._dataset.description, self._dataset.task)
            interval = tqdm.format_interval(progress.estimated_seconds)
            left = progress.trials - progress.done
            print(printable(table), file=sys.stderr)
            print(say.time_to_record(interval, left, progress.workers), file=sys.stderr)
            bar = tqdm(None, "Trials", progress.trials, initial=progress.done, smoothing=0)
            self._bar = self._stack.enter_context(bar)
        self._bar.update(progress.done - self._bar.n)
