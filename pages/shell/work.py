"""How visitors share one processor: bounded caches, one semaphore, and work in small stages."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.network.run import Curves, Run, run_in_stages
from core.network.settings import Rule, Settings
from core.network.study import study_in_stages

Stage = TypeVar("Stage")
_processor = threading.Semaphore()  # threads that train at once are slower than a queue
_lookup = threading.Lock()  # so that two visitors who arrive together get the same entry


@contextmanager
def turn(status: DeltaGenerator) -> Iterator[None]:
    """Wait for the processor. Streamlit ends a script at its next message if the visitor left."""
    waited = False
    while not _processor.acquire(timeout=0.5):
        status.markdown(":material/hourglass_top: Waiting for other visitors' work to finish…")
        waited = True
    try:
        yield
    finally:
        _processor.release()
    time.sleep(0.001)  # lets a waiting visitor in before this one asks again
    if waited:
        status.empty()


class SharedWork(Generic[Stage]):
    """Whoever needs more does the next stage, and everyone sees it. If all leave, it rests."""

    def __init__(self, stages: Iterator[Stage]) -> None:
        self._stages = stages
        self._latest: Stage | None = None

    def until(self, enough: Callable[[Stage], bool], status: DeltaGenerator) -> Iterator[Stage]:
        """Yield each stage, ending with the first that is enough."""
        while True:
            seen = self._latest
            if seen is None or not enough(seen):
                with turn(status):
                    if self._latest is seen:
                        self._latest = next(self._stages)
            latest = self._latest
            assert latest is not None
            yield latest
            if enough(latest):
                return


@lru_cache(maxsize=128)
def _run(settings: Settings) -> SharedWork[Run]:
    return SharedWork(run_in_stages(settings))


@lru_cache(maxsize=24)
def _study(settings: Settings, rule: Rule, same_data: bool) -> SharedWork[list[Curves]]:
    return SharedWork(study_in_stages(settings, rule.watch, rule.keep_best, same_data))


def growing_run(settings: Settings, status: DeltaGenerator) -> Iterator[Run]:
    with _lookup:
        work = _run(settings)
    return work.until(lambda run: run.epochs_done == settings.epochs, status)


def studied_seeds(settings: Settings, rule: Rule, same_data: bool, count: int) -> list[Curves]:
    with _lookup:  # patience and min_delta stay out of the key: changing them never trains
        work = _study(settings, Rule(watch=rule.watch, keep_best=rule.keep_best), same_data)
    status = st.empty()
    for runs in work.until(lambda runs: len(runs) >= count, status):
        if len(runs) < count:
            status.progress(len(runs) / count, f"Trained {len(runs)} of {count} seeds")
    status.empty()
    return runs[:count]
