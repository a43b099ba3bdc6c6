"""Rooms that play the game together. They live in memory, bounded, and expire."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ..errors import InputError
from ..network.settings import LARGEST_SEED, Settings

MOST_ROOMS, MOST_PLAYERS = 200, 500
IDLE_SECONDS = 3 * 3600
UNUSED_SECONDS = 15 * 60  # a room that nobody has answered in makes way sooner
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector


def new_seed() -> int:
    return secrets.randbelow(LARGEST_SEED)


@dataclass(frozen=True)
class Room:
    """A snapshot, which no later answer changes."""

    code: str
    host_key: str
    seed: int
    last_active: float
    round: int = 1
    revealed: bool = False
    stops: dict[str, int] = field(default_factory=dict)  # by each player's random token

    def is_hosted_by(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(), self.host_key.encode())


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._rooms: dict[str, Room] = {}
        self._clock, self._lock = clock, threading.RLock()

    def open(self) -> Room:
        with self._lock:
            self._rooms = {
                code: room for code, room in self._rooms.items() if self._idle(room) < IDLE_SECONDS
            }
            if len(self._rooms) >= MOST_ROOMS:
                self._close_an_unused_room()
            while (code := "".join(secrets.choice(_LETTERS) for _ in range(6))) in self._rooms:
                pass
            return self._store(Room(code, secrets.token_urlsafe(12), new_seed(), 0))

    def find(self, code: str) -> Room | None:
        room = self._rooms.get(code.strip().upper())
        return room if room and self._idle(room) < IDLE_SECONDS else None

    def answer(self, code: str, round: int, player: str, epoch: int) -> bool:
        """Only a player's first answer counts, and only while that round is open."""
        with self._lock:
            room = self.find(code)
            if not room or room.round != round or room.revealed or player in room.stops:
                return False
            if len(room.stops) >= MOST_PLAYERS or not 1 <= epoch <= Settings.epochs:
                return False
            self._store(replace(room, stops=room.stops | {player: epoch}))
            return True

    def reveal(self, code: str, host_key: str) -> None:
        with self._lock:
            if (room := self.find(code)) and room.is_hosted_by(host_key):
                self._store(replace(room, revealed=True))

    def next_round(self, code: str, host_key: str) -> None:
        with self._lock:
            if (room := self.find(code)) and room.is_hosted_by(host_key) and room.revealed:
                self._store(Room(room.code, host_key, new_seed(), 0, room.round + 1))

    def _store(self, room: Room) -> Room:
        self._rooms[room.code] = stamped = replace(room, last_active=self._clock())
        return stamped

    def _idle(self, room: Room) -> float:
        return self._clock() - room.last_active

    def _close_an_unused_room(self) -> None:
        for room in self._rooms.values():
            if room.round == 1 and not room.stops and self._idle(room) > UNUSED_SECONDS:
                del self._rooms[room.code]
                return
        raise InputError(f"The server already has {MOST_ROOMS} rooms open. Try again later.")
