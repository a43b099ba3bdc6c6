"""Start the app, on this machine only unless told otherwise."""

import os
import runpy
import sys
from pathlib import Path
from typing import NoReturn

APP = Path(__file__).parents[2] / "app.py"


def serve(streamlit_options: list[str]) -> NoReturn:
    # Not in config.toml, which Community Cloud reads too. A flag still overrides them.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    os.environ.setdefault("STREAMLIT_SERVER_FILE_WATCHER_TYPE", "none")
    sys.argv = ["streamlit", "run", str(APP), *streamlit_options]
    runpy.run_module("streamlit", run_name="__main__")
    sys.exit()
