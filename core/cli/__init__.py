"""The command line. Each subcommand is a module with `run`, imported only when it is called."""

import importlib
import sys

from .arguments import build_parser
from .output import exit_code, print_report, spell_out_unprintable_letters
from .serve import serve


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        serve(arguments)
    spell_out_unprintable_letters()
    try:
        options = build_parser().parse_args(arguments)
        report = importlib.import_module(f".{options.command}", __name__).run(options)
        print_report(report, options.json)
    except (Exception, KeyboardInterrupt) as error:
        return exit_code(error)
    return 0
