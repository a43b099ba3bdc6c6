"""How visitors share the trainer: bounded caches, and slow work in small stages."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from functools import lru_cache, partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError
from core.game import Round, deal
from core.network.cures import Trained, cures_in_stages, every_try, seeds_to_compare
from core.network.run import Run, run_in_stages
from core.network.settings import Settings, Watch
from core.network.study import StudiedRun, study_in_stages

from .trainer import QUICK_EFFORT, Job, Trainer
from .visit import this_visit

_trainer = Trainer()
_lookup = threading.Lock()  # so that two visitors who arrive together get the same entry


def _wait_for(job: Job, status: DeltaGenerator) -> None:
    """Waiting sends one message, however long it lasts."""
    _trainer.join(job)
    try:
        if wait([job.result], timeout=0.7).done:
            return
        status.markdown(":material/hourglass_top: Waiting for other visitors' work to finish…")
        while not wait([job.result], timeout=1).done:
            this_visit()  # Streamlit ends the script here if its visitor has left
        status.empty()
    finally:
        _trainer.leave(job)


class SharedWork[Step]:
    """Whoever needs more asks for the next step, and everyone sees it. If all leave, it rests."""

    def __init__(self, source: Settings | Callable[[], Iterator[Step]], effort: float = 1) -> None:
        """`source` makes the steps, or is the settings of a run that is done in one."""
        self._source, self._effort, self._lock = source, effort, threading.Lock()
        self._start_over()

    def _start_over(self) -> None:
        source = self._source
        self._work = source if isinstance(source, Settings) else partial(next, source())
        self._latest: Step | None = None
        self._job = Job(self._work, self._effort)

    def until(self, enough: Callable[[Step], bool], status: DeltaGenerator) -> Iterator[Step]:
        """Yield each step, ending with the first that is enough."""
        while True:
            with self._lock:
                latest, job = self._latest, self._job
            if latest is None or not enough(latest):
                _wait_for(job, status)
                latest = self._take(job)
            yield latest
            if enough(latest):
                return

    def _take(self, job: Job) -> Step:
        error = job.result.exception()
        with self._lock:
            if job is self._job and error:
                self._start_over()  # so that one failure does not last for everybody
            elif job is self._job:
                self._latest, self._job = job.result.result(), Job(self._work, self._effort)
        if error:
            raise InputError(
                "The training failed on the server. Reload to try it again."
            ) from error
        step: Step = job.result.result()
        return step


@lru_cache(maxsize=256)
def _quick_run(settings: Settings) -> SharedWork[Run]:
    return SharedWork(settings)


@lru_cache(maxsize=12)
def _slow_run(settings: Settings) -> SharedWork[Run]:
    return SharedWork(partial(run_in_stages, settings), settings.effort)


@lru_cache(maxsize=12)
def _study(settings: Settings, *rule_and_data: Any) -> SharedWork[list[StudiedRun]]:
    return SharedWork(partial(study_in_stages, settings, *rule_and_data), settings.effort)


@lru_cache(maxsize=3)
def _cures(plain: Settings) -> SharedWork[Trained]:
    return SharedWork(partial(cures_in_stages, plain), plain.effort)


@lru_cache(maxsize=256)
def _round(seed: int) -> SharedWork[Round]:
    return SharedWork(partial(map, deal, [seed]))


def dealt_round(seed: int, status: DeltaGenerator) -> Round:
    with _lookup:
        work = _round(seed)
    return next(work.until(bool, status))


def growing_run(settings: Settings, status: DeltaGenerator) -> Iterator[Run]:
    """A quick run is done in one go, and is not shown growing."""
    with _lookup:
        work = _quick_run(settings) if settings.effort <= QUICK_EFFORT else _slow_run(settings)
    return work.until(lambda run: run.epochs_done == settings.epochs, status)


def finished_run(settings: Settings, status: DeltaGenerator) -> Run:
    *_, run = growing_run(settings, status)
    return run


def _with_progress[Step](
    work: SharedWork[Step], count: Callable[[Step], int], wanted: int, things: str
) -> Step:
    """Its first step that has trained `wanted` of these things."""
    status = st.empty()
    for step in work.until(lambda step: count(step) >= wanted, status):
        if (done := count(step)) < wanted:
            status.progress(done / wanted, f"Trained {done} of {wanted} {things}")
    status.empty()
    return step


def studied_seeds(
    settings: Settings, watch: Watch, keep_best: bool, same_data: bool, count: int
) -> list[StudiedRun]:
    """Patience and min_delta are not asked for: changing them never trains."""
    with _lookup:
        work = _study(settings, watch, keep_best, same_data)
    return _with_progress(work, len, count, "seeds")[:count]


def trained_cures(plain: Settings) -> Trained:
    with _lookup:
        work = _cures(plain)
    wanted = seeds_to_compare(plain) * len(every_try(plain))
    return _with_progress(work, lambda trained: sum(map(len, trained.values())), wanted, "networks")
