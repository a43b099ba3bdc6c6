"""The calling thread only watches the work, so Ctrl-C can never break into a trial."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from tqdm import tqdm

from ...phrases import printable
from ..wording.recording import describe_table
from . import wording as say
from .model import Model
from .search import RunningSearch


def supervise(work: Callable[[], Model], search: RunningSearch, shows_progress: bool) -> Model:
    """The first Ctrl-C ends the search and lets the refit follow. The second gives up."""
    budget, dataset = search.budget, search.learner.dataset
    if shows_progress:
        print(printable(describe_table(dataset.description, dataset.task)), file=sys.stderr)
    bar = tqdm(
        total=budget.seconds,
        bar_format="{percentage:3.0f}%|{bar:20}| {desc}",
        disable=not shows_progress,
    )
    with ThreadPoolExecutor(1) as thread, bar:
        try:
            running = thread.submit(work)
            try:
                _watch(running, search, bar)
            except KeyboardInterrupt:
                budget.interrupted = True
                _watch(running, search, bar)
            bar.n = bar.total
            bar.set_description_str("done", refresh=False)
            return running.result()
        finally:
            budget.interrupted = budget.abandoned = True


def _watch(running: Future[Model], search: RunningSearch, bar: Any) -> None:
    budget, seconds_between = search.budget, 0.2 if sys.stderr.isatty() else 1
    while not running.done():
        bar.n = min(budget.elapsed(), 0.99 * budget.seconds)
        if budget.interrupted:
            status = say.INTERRUPTED
        elif search.is_refitting:
            status = "refitting"
        else:
            status = say.searching(search.trials, search.leader, search.settings.metric)
        bar.set_description_str(status)
        wait([running], seconds_between)
