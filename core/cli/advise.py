from argparse import Namespace

from ..logs.advice import advise
from ..logs.report import listing, report
from ..logs.starting import starts
from .output import Report


def run(options: Namespace) -> Report:
    if not options.log:
        return _starting_patiences(options.library)
    advice = advise(
        options.log,
        options.patience,
        options.metric,
        options.min_delta,
        options.library,
        direction=options.direction,
        warm_up=options.warm_up,
        keep_best=options.keep == "best",
    )
    return Report(advice.as_json(), report(advice))


def _starting_patiences(library: str | None) -> Report:
    printed = ["You gave no log, so these are patiences to start from."]
    for start in starts().values():
        lines = start.lines(library)
        printed += ["", f"{start.kind.name}: {start.finding}", start.source, ""]
        printed += [*listing(lines), lines.note]
    return Report({name: start.as_json(library) for name, start in starts().items()}, printed)
