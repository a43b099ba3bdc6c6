"""Plants one small fault at a time, and counts how many the core and page tests catch.

A clean run first notes which tests call which functions. Each fault then meets the tests that call
its function, the likeliest to catch it first. It lives in a forked process, so this needs Unix.
"""

import argparse
import importlib
import importlib.machinery
import multiprocessing
import os
import random
import re
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

from .faults import faults_in

SUBJECTS = {
    "rule": ["core/stopping.py", "core/sweep.py"],
    "comparison": [
        f"core/search/{name}.py"
        for name in ("compare", "same_trials", "race", "patience", "decision", "overview")
    ],
    "advice": [
        "core/logs/advice.py",
        "core/logs/assessment.py",
        "core/logs/recommendation.py",
        "core/logs/diagnosis.py",
        "core/logs/ending.py",
        "core/logs/next_run.py",
        "core/logs/pace.py",
        "core/logs/related_series.py",
    ],
    "wording": [
        "core/phrases.py",
        "core/*/wording.py",
        "core/search/wording/*.py",
        "core/logs/cautions.py",
        "core/network/wording/*.py",
        "core/network/exercises.py",
    ],
    "sections": ["pages/sections/*/*.py"],
    "charts": ["pages/charts/**/*.py"],
}
TESTS = ["core", "tests/core", "tests/pages"]
# These run the code in other processes or train for long, and show no figure to anyone.
LEFT_OUT = ["recorder", "learners", "tunable", "clock", "export", "fuzzing", "sharing"]
SECONDS_OF_TESTS = 12  # for one fault; a later test that would have caught it counts for nothing
FIGURES = re.compile("_figures|_settings")  # these page tests assert most, so they go early
# With pytest's own `assert`, it would load a file with doctests itself, and so without the fault.
OPTIONS = ["-q", "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]
NOT_PLANTED = 9  # an exit code
SLOW_TO_IMPORT = ["altair", "duckdb", "pyarrow.parquet", "sklearn", "streamlit.testing.v1"]


@dataclass
class Test:
    name: str
    seconds: float = 0
    calls: set = field(default_factory=set)  # each function's file and first line


class CallTracer:
    """A pytest plugin."""

    def __init__(self):
        self.tests, self._root = [], f"{Path.cwd()}/"

    def _note_call(self, frame, *_):
        code = frame.f_code
        if code.co_filename.startswith((f"{self._root}core", f"{self._root}pages")):
            path = code.co_filename.removeprefix(self._root)
            self.tests[-1].calls.add((path, code.co_firstlineno))

    def pytest_runtest_logstart(self, nodeid):
        self.tests.append(Test(nodeid))
        threading.settrace(self._note_call)
        sys.settrace(self._note_call)

    def pytest_runtest_logreport(self, report):
        self.tests[-1].seconds += report.duration


@dataclass(eq=False)
class Selection:
    """A pytest plugin that runs these tests in this order, and notes the one that fails."""

    names: list
    catchers: object  # a queue to the parent process
    seconds: float = 0

    def pytest_runtest_logreport(self, report):
        self.seconds += report.duration
        if report.failed:
            self.catchers.put(report.nodeid)

    def pytest_runtest_logstart(self):
        if self.seconds > SECONDS_OF_TESTS:
            pytest.exit("Out of time", returncode=0)

    def pytest_collection_modifyitems(self, items):
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[name] for name in self.names if name in by_name]


def traced_tests():
    tracer, left_out = CallTracer(), [f"--ignore-glob=*test_{name}.py" for name in LEFT_OUT]
    assert pytest.main([*OPTIONS, *left_out, *TESTS], [tracer]) == 0, "Mend the tests first."
    return sorted(
        tracer.tests, key=lambda test: test.seconds / (5 if FIGURES.search(test.name) else 1)
    )


def tests_for(fault, tests):
    def reaching(reaches):
        return [test for test in tests if any(reaches(*call) for call in test.calls)]

    chosen = reaching(lambda path, line: path == fault.path and line in fault.lines)
    if not fault.lines.start:  # a constant, which its whole folder may use
        chosen += reaching(lambda path, _: path.startswith(str(Path(fault.path).parent)))
    return list(dict.fromkeys(test.name for test in chosen))


def run_with_fault(fault, names, catchers):
    loader, planted = importlib.machinery.SourceFileLoader, []
    get_code = loader.get_code

    def get_faulty_code(self, name):
        if not self.path.endswith(fault.path):
            return get_code(self, name)
        planted.append(name)
        return fault.compiled()

    loader.get_code = get_faulty_code
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in 1, 2:
        os.dup2(silence, stream)
    signal.alarm(8 * SECONDS_OF_TESTS)  # an endless loop is a fault that is caught
    files = {name.partition("::")[0] for name in names}
    failed = names and pytest.main([*OPTIONS, "-x", *files], [Selection(names, catchers)])
    os._exit(NOT_PLANTED if names and not planted else int(bool(failed)))


def survivors(faults, tests):
    waiting, running, catchers = list(faults), {}, multiprocessing.SimpleQueue()
    while waiting or running:
        if waiting and len(running) < os.cpu_count():
            fault = waiting.pop(0)
            running[os.fork() or run_with_fault(fault, tests_for(fault, tests), catchers)] = fault
            continue
        process, status = os.wait()
        fault = running.pop(process)
        assert os.waitstatus_to_exitcode(status) != NOT_PLANTED, f"Never loaded: {fault}"
        if status == 0:
            yield fault
        while not catchers.empty():  # the next fault lies close by, so that test goes first
            catcher = catchers.get()
            tests = sorted(tests, key=lambda test: test.name != catcher)


def main(subjects, sample):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    # In another process, since this one must not import the project before it forks.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        tests = pool.submit(traced_tests).result()
    for name in SLOW_TO_IMPORT:
        importlib.import_module(name)
    for subject in subjects:
        paths = sorted(str(path) for glob in SUBJECTS[subject] for path in Path().glob(glob))
        faults = [fault for path in paths for fault in faults_in(path)]
        faults = random.Random(0).sample(faults, min(sample, len(faults))) if sample else faults
        no_faults = [replace(fault, replacement=fault.node) for fault in faults[::100]]
        assert len(list(survivors(no_faults, tests))) == len(no_faults), "A sound run fails."
        missed = 0
        for fault in survivors(faults, tests):
            print(fault, flush=True)
            missed += 1
        print(f"{subject}: {len(faults) - missed} of {len(faults)} caught", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", default=list(SUBJECTS))
    parser.add_argument("--sample", type=int, help="plant only so many faults in each subject")
    main(**vars(parser.parse_args()))
