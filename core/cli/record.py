from argparse import Namespace

from ..search.dataset import TableOptions, load_dataset
from ..search.learners import learner_class
from ..search.recorder import record
from ..search.trial import Search
from .output import Report


def run(options: Namespace) -> Report:
    search = Search(options.library, options.trials, options.max_rounds, options.seed)
    learner_class(search.library)  # a missing extra is reported before a long read
    reading = TableOptions(
        options.label,
        options.positive,
        tuple(options.drop),
        tuple(options.category),
        options.split_by,
        options.sample,
    )
    dataset = load_dataset(options.table, reading, search.seed)
    table = dataset.description
    recording = record(
        dataset,
        search,
        options.out,
        title=options.title,
        credit=options.credit,
        jobs=options.jobs or -1,
        scheduler=options.scheduler,
    )
    failures = recording.failures
    facts = {
        "out": str(options.out),
        "trials": search.trials,
        "failed": len(failures),
        "table": table,
    }
    lines = [f"{options.out}: {recording.trials} trials trained, {len(failures)} failed."]
    return Report(facts, lines + [f"Trial {n} failed: {error}" for n, error in failures.items()])
