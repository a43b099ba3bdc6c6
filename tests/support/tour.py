"""Start the app with the given command in the current folder, and visit every page and tab."""

import asyncio
import sys
from pathlib import Path
from urllib.parse import quote_plus

from .server import running_server
from .visitor import visit

RELEASED_TABS = ["One trial", "How sure?", "Every patience", "All recordings", "Use it"]
TAB_NAMES = [*RELEASED_TABS, "Primer", "Same trials", "Enough patience", "Same CPU"]
TAB_NAMES += ["As a table", "For the same CPU"]
TABS = [quote_plus(name) for name in TAB_NAMES]  # as they stand in an address
ADDRESSES = [
    "/your_run",
    "/your_run?example=Where+to+start",
    "/play",
    "/",
    "/?step=3",
    "/?noise=20&seeds=10&cross_check=true",
    *(f"/search?tab={tab}" for tab in TABS),
]

if __name__ == "__main__":
    with running_server(sys.argv[1:], Path.cwd()) as server:
        for address in ADDRESSES:
            seen = asyncio.run(visit(server, address))
            assert seen.charts and seen.themed and not seen.errors, (seen, server.log.read_text())
    print(f"{len(ADDRESSES)} addresses served")
