"""What visitors have uploaded, once it is read. All of it shares one memory budget."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.files.text import MEGABYTE

BUDGET = 50 * MEGABYTE
AWAY_SECONDS = 300  # longer than a phone's nap or a change of network
FULL = "The server has no room for another upload just now. Try again in a few minutes."


@dataclass
class _Item:
    value: Any
    size: int
    last_seen: float


class UploadCache:
    """Items belong to a visitor and a kind, such as "log". Only that visitor can get them."""

    def __init__(
        self, is_here: Callable[[str], bool], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._is_here, self._clock = is_here, clock
        self._items: dict[tuple[str, str], _Item] = {}
        self._lock = threading.Lock()

    def get(self, visitor: str, kind: str) -> Any:
        item = self._items.get((visitor, kind))
        return item and item.value

    def put(self, visitor: str, kind: str, value: Any, size: int) -> None:
        """Those who are away make room first. If that is not enough, nothing is lost."""
        with self._lock:
            others = {key: item for key, item in self._items.items() if key != (visitor, kind)}
            away = sorted(
                (key for key in others if not self._is_here(key[0])),
                key=lambda key: others[key].last_seen,
            )
            while away and size + sum(item.size for item in others.values()) > BUDGET:
                del others[away.pop(0)]
            if size + sum(item.size for item in others.values()) > BUDGET:
                raise InputError(FULL)
            self._items = others | {(visitor, kind): _Item(value, size, self._clock())}

    def remove(self, visitor: str, kind: str) -> None:
        with self._lock:
            self._items.pop((visitor, kind), None)

    def tidy(self) -> None:
        """Free what belongs to visitors who have been away too long."""
        with self._lock:
            for key, item in list(self._items.items()):
                if self._is_here(key[0]):
                    item.last_seen = self._clock()
                elif self._clock() - item.last_seen > AWAY_SECONDS:
                    del self._items[key]
