from argparse import Namespace

from ..logs.advice import advise
from ..logs.wording import report
from .output import Report


def run(options: Namespace) -> Report:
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
