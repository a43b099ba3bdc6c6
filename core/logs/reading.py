"""Files, folders and pasted text to series, each with its run and its meaning."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..files.text import check_size, read_file
from . import frameworks
from .formats import read_series, tensorboard
from .formats.delimited import is_mlflow_metric, mlflow_name
from .series import Series, check_width, unreadable

MOST_MEGABYTES = 20
MOST_FILES = 200
_LOG_SUFFIXES = {".csv", ".tsv", ".txt", ".log", ".out", ".json", ".jsonl", ".md", ".ipynb", ".db"}
_LOG_SUFFIXES |= {".sqlite", ".sqlite3"}

type File = tuple[str, bytes]  # its path, with forward slashes, and its content


def parse_log(content: bytes, file_name: str = "") -> list[Series]:
    """Every series in a log. The file's name settles the role of series that name none.

    >>> [series.name for series in parse_log(b"epoch,loss,val_loss\\n0,0.9,0.8\\n1,0.5,0.6")]
    ['loss', 'val_loss']
    """
    check_size(len(content), MOST_MEGABYTES, "log")
    return frameworks.interpret(read_series(content, file_name), file_name)


def read_log(*paths: str | os.PathLike[str]) -> list[Series]:
    """One file, several, or folders of them."""
    found = [file for path in map(Path, paths) for file in _logs_in(path)]
    _check_count(len(found))
    check_size(sum(f.stat().st_size for f in found if f.exists()) or 1, MOST_MEGABYTES, "log")
    files = [
        (
            file.absolute().as_posix(),
            b"" if _is_empty(file) else read_file(file, MOST_MEGABYTES, "log"),
        )
        for file in found
    ]
    return parse_logs(files, from_folder=any(Path(path).is_dir() for path in paths))


def _is_empty(file: Path) -> bool:
    return file.is_file() and not file.stat().st_size


def _is_metric(file: Path) -> bool:
    """MLflow names a file after its metric, dots and all, so only its content tells."""
    if "metrics" not in file.absolute().parent.parts or not file.is_file():
        return False
    with suppress(OSError), file.open("rb") as opened:
        return is_mlflow_metric(opened.read(1000))
    return False


def _logs_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for folder, folders, files in os.walk(path):
        if frameworks.WHOLE_RUN_FILE in files:
            folders[:], files = [], [frameworks.WHOLE_RUN_FILE]
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(files)):
            if file.suffix.lower() in _LOG_SUFFIXES or "tfevents" in file.name or _is_metric(file):
                found.append(file)
        _check_count(len(found))
    if not found:
        raise InputError(f"The folder {str(path)!r} holds no log.")
    return found


def _check_count(files: int) -> None:
    if files > MOST_FILES:
        raise InputError(f"There are more than {MOST_FILES} files, which is the limit.")


def parse_logs(files: Sequence[File], from_folder: bool = False) -> list[Series]:
    """Files are runs, unless they hold different curves and lie together, as parts of one run."""
    _check_count(len(files))
    check_size(sum(len(content) for _, content in files), MOST_MEGABYTES, "log")
    files = _with_resumed_events_joined(files)
    if len(files) == 1:
        ((path, content),) = files
        return parse_log(content, path)

    folders: dict[str, list[tuple[str, list[Series]]]] = defaultdict(list)
    failed, held = [], 0
    for (path, content), name in zip(files, _short_names(files), strict=True):
        try:
            log = parse_log(content, path)
        except InputError as error:
            failed.append(unreadable("", str(error), name))
            continue
        check_width(held := held + len(log))
        # A folder also holds settings and notes, whose numbers are no curves.
        if not from_folder or any(series.meaning.is_recognised for series in log):
            folders[_run_folder(path, content)].append((name, log))
    if not folders:
        raise InputError(f"{failed[0].run}: {failed[0].problem}" if failed else "No file is a log.")

    found = []
    for logs in folders.values():
        if _are_parts_of_one_run([log for _, log in logs]):
            names = [name for name, _ in logs]
            shared = os.path.commonpath(names) or names[0]
            logs = [(shared, [series for _, log in logs for series in log])]
        is_alone = len(folders) == len(logs) == 1 and not failed
        found += [
            series if is_alone else series.within(name) for name, log in logs for series in log
        ]
    return found + failed


def _with_resumed_events_joined(files: Sequence[File]) -> list[File]:
    """TensorBoard starts a new file in the same folder on each resume. Their records add up."""
    events = [
        number for number, (_, content) in enumerate(files) if tensorboard.is_event_file(content)
    ]
    events.sort(key=lambda number: (tensorboard.start_time(files[number][1]), files[number][0]))
    folders: dict[str, list[int]] = defaultdict(list)
    for number in events:
        folders[files[number][0].rpartition("/")[0]].append(number)
    runs = [*_resumed_uploads(files, folders.pop("", [])), *folders.values()]
    joined = {
        run[0]: (files[run[0]][0], tensorboard.joined([files[number][1] for number in run]))
        for run in runs
    }
    return [
        joined.get(number, (path, content))
        for number, (path, content) in enumerate(files)
        # A writer that dies at once leaves its file empty.
        if number in joined
        or not (number in events or (events and "tfevents" in path and not content))
    ]


def _resumed_uploads(files: Sequence[File], oldest_first: list[int]) -> list[list[int]]:
    """Uploads have no folder, so a file joins a run only if it can resume that one alone."""
    if len(oldest_first) < 2:
        return [[number] for number in oldest_first]
    starts = {number: tensorboard.curve_starts(files[number][1]) for number in oldest_first}
    runs: list[list[int]] = []
    for number in oldest_first:
        match [run for run in runs if tensorboard.resumes(starts[number], starts[run[0]])]:
            case [run]:
                run.append(number)
            case _:
                runs.append([number])
    return runs


def _short_names(files: Sequence[File]) -> list[str]:
    """Each path without the folders that all share, and numbered if runs share a file name."""
    parts = [PurePosixPath(path).parts or ("pasted",) for path, _ in files]
    shared = _shared_start([path[:-1] for path in parts])
    names = ["/".join(path[shared:]) for path in parts]
    if len(set(names)) < len(names):
        return [f"{number}. {name}" for number, name in enumerate(names, start=1)]
    return names


def _shared_start(folders: list[tuple[str, ...]]) -> int:
    levels = zip(*folders, strict=False)
    return len(list(takewhile(lambda level: len(set(level)) == 1, levels)))


def _run_folder(path: str, content: bytes) -> str:
    own_name = mlflow_name(path) if is_mlflow_metric(content) else PurePosixPath(path).name
    folder = PurePosixPath(path.removesuffix(own_name))
    while frameworks.PART_OF_A_RUN.fullmatch(folder.name):
        folder = folder.parent
    return str(folder)


def _are_parts_of_one_run(logs: list[list[Series]]) -> bool:
    """No file has both a training and a held-out curve, and no curve is in two of them."""
    curves = [[series for series in log if series.meaning.role != "bookkeeping"] for log in logs]
    kinds = [{(series.meaning.role, series.meaning.metric) for series in log} for log in curves]
    one_set_each = all(len({role for role, _ in of_file}) <= 1 for of_file in kinds)
    distinct = sum(map(len, kinds)) == len(set().union(*kinds))
    return one_set_each and distinct and not any(series.run for log in logs for series in log)
