"""Every subcommand's options."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic
from typing import Any, NoReturn

from ..errors import InputError


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, suggest_on_error=True)

    def error(self, message: str) -> NoReturn:
        raise InputError(message)  # one line, without argparse's usage text


def _whole(low: int, high: int = 2**31 - 1) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.strip().removeprefix("-").isdecimal() and low <= int(text) <= high):
            wanted = f"a whole number from {low:,} to {high:,}"
            raise argparse.ArgumentTypeError(f"must be {wanted}, not {text!r}")
        return int(text)

    return number


def given(options: argparse.Namespace, but: Sequence[str] = ()) -> dict[str, Any]:
    """The options that were typed. The others keep the defaults of the function that takes them."""
    return {
        name: value
        for name, value in vars(options).items()
        if value is not None and name not in but
    }


def _add_search_options(add: Callable[..., object]) -> None:
    """How to read and split a table, and what to search: `record` and `fit` take the same."""
    tasks = ["binary", "multiclass", "regression"]
    add("--task", choices=tasks, type=str.lower, help="default: as the label makes plain")
    add("--positive", metavar="VALUE", help="default: 1, true or yes, else the rarer class")
    add("--drop", action="append", metavar="COL", help="leave a column out")
    add("--category", action="append", metavar="COL", help="read it as categories")
    add("--split-by", metavar="COL", help="train on early values, and test on the latest")
    add("--group-by", metavar="COL", help="keep rows with the same value in one set")
    add("--sample", type=_whole(1), metavar="ROWS", help="use a stratified sample")
    add("--library", choices=["lightgbm", "xgboost", "catboost"], type=str.lower)
    add("--metric", metavar="NAME", help="to watch: log_loss, auc, average_precision or rmse")
    add("--space", type=Path, metavar="FILE.json", help="a search space of your own")
    add("--max-rounds", type=_whole(1), metavar="N", help="default 4000")
    add("--seed", type=_whole(0), metavar="S")
    add("--jobs", type=_whole(-1, 1024), metavar="N", help="cores to use; default: all")


def _add_fit_options(add: Callable[..., object]) -> None:
    add("--seconds", type=float, metavar="S", help="the time that it may take; default 60")
    _add_search_options(add)
    add("--patience", type=_whole(1), metavar="P", help="a plain search with this, and no scouting")


def script_parser() -> argparse.ArgumentParser:
    parser = _Parser(description="Search for a model of a table, and save the best.")
    add = parser.add_argument
    add("table", type=Path, help="CSV or Parquet")
    add("label", help="the column to predict")
    add("trials", type=_whole(1), nargs="?", help="the most configurations to try")
    add("--out", type=Path, metavar="MODEL", help="default: model.zip")
    _add_fit_options(add)
    return parser


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="early-stopping-lab",
        description="With no subcommand, serves the app; Streamlit's own options are passed on.",
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> Callable[..., object]:
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        subparser.add_argument("--json", action="store_true", help="print one JSON object")
        return subparser.add_argument

    add = command("digits", "Train the network on noisy digits and stop it early.")
    add("--recipe", choices=["lesson", "sklearn"], default="lesson", help="default: the page's")
    add("--seed", type=_whole(0), default=0, metavar="FIRST", help="default 0; the page's is 602")
    add("--seeds", type=_whole(1, 10_000), default=1, metavar="COUNT", help="to train; default 1")
    add("--noise", type=float, default=20, metavar="PERCENT", help="labels redrawn (default 20)")
    add("--patience", type=_whole(1), default=5, metavar="P", help="default 5")
    add("--weight-decay", type=float, default=0.0, metavar="W", help="such as 0.01; default 0")
    add("--dropout", type=float, default=0.0, metavar="D", help="such as 0.5; default 0")
    add("--validation-size", type=_whole(1), metavar="IMAGES", help="10 to 501; default: all")

    add = command("fit", "Search for a model of a table within a time, and save the best.")
    add("table", type=Path, help="CSV or Parquet")
    add("--label", required=True, metavar="COL", help="the column to predict")
    add("--out", required=True, type=Path, metavar="MODEL", help="such as model.zip")
    _add_fit_options(add)
    add("--trials", type=_whole(1), metavar="N", help="end sooner, after so many configurations")
    commands.choices["fit"].set_defaults(started=monotonic())  # its slow imports count too

    add = command("predict", "Score a table's rows with a model that fit has saved.")
    add("model", type=Path)
    add("table", type=Path, help="CSV or Parquet")
    add("--out", required=True, type=Path, metavar="FILE.csv")

    add = command("record", "Train a random search on a table, keeping every round.")
    add("table", type=Path, help="CSV or Parquet")
    add("--label", required=True, metavar="COL", help="the column to predict")
    add("--out", required=True, type=Path, metavar="FILE.parquet")
    _add_search_options(add)
    add("--trials", type=_whole(1), metavar="N", help="default 100")
    add("--reuse", type=Path, metavar="OLD.parquet", help="train only what this recording lacks")
    add("--scheduler", metavar="ADDRESS", help="run the trials on this Dask cluster")
    add("--title", default="", help="the table's name on the page")
    add("--credit", default="", help="the table's source and licence")

    add = command("compare", "Replay a recording: which search gives most for the same CPU.")
    add("recording", type=Path, metavar="FILE.parquet")
    add("--patience", type=_whole(1), metavar="P", help="default: the article's 100")
    add("--budget", type=float, metavar="SECONDS", help="the CPU time that each search is given")
    add("--trials", type=_whole(1), metavar="N", help="the most that a search runs; default: all")
    add("--trees", type=_whole(1), metavar="N", help="the tuned search's largest tree count")
    add("--pruning", choices=["gentle", "usual", "hard"], help="also report a search that prunes")
    add("--script", type=Path, metavar="FILE.py", help="write the recommended search as a script")

    add = command("advise", "Say what happened in a training log, and which patience to use.")
    add("log", type=Path, nargs="*", help="files or a folder; with none, patiences to start from")
    add("--patience", type=_whole(1), metavar="P", help="in checks; default: the recommended one")
    add("--metric", action="append", metavar="NAME", help="repeat it to advise across curves")
    add("--library", metavar="NAME", help="for the lines to paste; default: the log's own")
    add("--min-delta", type=float, default=0.0, metavar="D")
    add("--direction", choices=["min", "max"], help="default: from the metric's name")
    add("--warm-up", type=_whole(0), default=0, metavar="CHECKS", help="ignore the first checks")
    add("--keep", choices=["best", "last"], default="best", help="the weights to keep")
    return parser
