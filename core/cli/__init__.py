"""The command line. Each subcommand is a module with `run`, imported only when it is called."""

import importlib
import sys

from ..errors import InputError
from .arguments import build_parser
from .output import print_report, printable, spell_out_unprintable_letters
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
    except (InputError, OSError) as error:
        print(f"error: {printable(str(error))}{_options_to_see(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0


def _options_to_see(error: Exception) -> str:
    settings = error.settings if isinstance(error, InputError) else ()
    flags = [f"--{name.replace('_', '-')}" for name in settings]
    return f" See {' or '.join(flags)}." if flags else ""
