from argparse import Namespace

from ..files.writing import check_new_file
from ..search.fitting import wording as say
from ..search.fitting.fit import fit
from .arguments import given
from .output import Report


def run(options: Namespace) -> Report:
    check_new_file(options.out, "out")
    model = fit(**given(options, but=["command", "json", "out"]))
    check_new_file(options.out, "out")  # again, in case a file has appeared meanwhile
    model.save(options.out)
    facts = model.summary.as_json() | {"classes": model.classes, "out": str(options.out)}
    return Report(facts, [*say.report(model.summary), say.saved(str(options.out))])
