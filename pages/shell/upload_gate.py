"""A limit on files that have arrived but are not read yet.

Streamlit keeps every file that a browser sends, and limits only the size of each. It has no setting
for their sum, so this stands in front of its store.
"""

import threading
import time
from typing import Any

from core.files.text import MEGABYTE
from core.logs.reading import MOST_FILES

BUDGET = 42 * MEGABYTE
MOST_A_VISITOR = 21 * MEGABYTE
STALE_SECONDS = 120
# A refused file is stored empty, under one of these types, for the page to explain.
TOO_MUCH, NO_ROOM = "refused/too-much", "refused/no-room"


class UploadGate:
    def __init__(self, store: Any) -> None:
        self._store, self._add = store, store.add_file
        self._waiting: dict[tuple[str, str], tuple[int, float]] = {}  # each file's size and arrival
        self._lock = threading.Lock()
        store.add_file = self._admit

    def _admit(self, session_id: str, file: Any) -> None:
        with self._lock:
            sizes = [size for (whose, _), (size, _) in self._waiting.items() if whose == session_id]
            if sum(sizes) + len(file.data) > MOST_A_VISITOR or len(sizes) > MOST_FILES:
                file = file._replace(data=b"", type=TOO_MUCH)
            elif sum(size for size, _ in self._waiting.values()) + len(file.data) > BUDGET:
                file = file._replace(data=b"", type=NO_ROOM)
            self._waiting[session_id, file.file_id] = len(file.data), time.monotonic()
        self._add(session_id, file)

    def release(self, session_id: str, file_id: str) -> None:
        with self._lock:
            self._waiting.pop((session_id, file_id), None)
        self._store.remove_file(session_id, file_id)

    def tidy(self) -> None:
        """Drop files that no page came for."""
        for key, (_, arrived) in list(self._waiting.items()):
            if time.monotonic() - arrived > STALE_SECONDS:
                self.release(*key)
