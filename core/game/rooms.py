"""Rooms that play the game together. They live in memory, bounded, and expire.

Hosts and players are known by their browsers' random tokens.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from .rounds import CHECKS, Round, new_seed
from .standings import Result, standing

MOST_ROOMS, MOST_PLAYERS = 200, 500
IDLE_SECONDS = 3 * 3600
ABANDONED_SECONDS = 5 * 60  # without its host or an answer; it may then give way to a new room
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector


@dataclass(frozen=True)
class Room:
    """A snapshot, which no later answer changes."""

    code: str
    host: str
    seeds: tuple[int, ...]  # one for each round so far
    last_active: float
    stops: dict[str, int] = field(default_factory=dict)  # in this round, by player
    starts: dict[str, float] = field(default_factory=dict)  # when each began this round
    points: dict[str, tuple[float, ...]] = field(default_factory=dict)  # by player and round
    results: tuple[Result, ...] = ()  # of the rounds that have been revealed
    is_closed: bool = False

    @property
    def round(self) -> int:
        return len(self.seeds)

    @property
    def is_revealed(self) -> bool:
        return len(self.results) == self.round

    @property
    def phase(self) -> tuple[int, bool, bool]:
        """When this changes, so does everyone's page."""
        return self.round, self.is_revealed, self.is_closed

    @property
    def is_played(self) -> bool:
        return bool(self.stops) or any(result.stops for result in self.results)


class Rooms:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._rooms: dict[str, Room] = {}
        self._clock, self._lock = clock, threading.RLock()

    def open(self, host: str) -> Room:
        with self._lock:
            if len(self._rooms) >= MOST_ROOMS:
                del self._rooms[self._least_needed().code]
            while (code := "".join(secrets.choice(_LETTERS) for _ in range(6))) in self._rooms:
                pass
            room = self._rooms[code] = Room(code, host, (new_seed(),), self._clock())
            return room

    def find(self, code: str) -> Room | None:
        """A code may be typed in either case, and with spaces."""
        room = self._rooms.get("".join(code.split()).upper())
        return room if room and self._idle(room) < IDLE_SECONDS else None

    def hosted_by(self, host: str) -> Room | None:
        with self._lock:
            theirs = (room for room in self._rooms.values() if self._hosted(room.code, host))
            return next(theirs, None)

    def begin(self, code: str, round: int, player: str) -> None:
        with self._lock:
            room = self.find(code)
            if room and room.round == round and len(room.starts) < MOST_PLAYERS:
                self._update(room, starts={player: self._clock()} | room.starts)

    def seconds_played(self, room: Room, player: str) -> float:
        """Everyone has the same curve, so a reload must not take a player back to its start."""
        return self._clock() - room.starts[player] if player in room.starts else 0

    def answer(self, code: str, round: int, player: str, stop: int) -> bool:
        """Only a player's first answer counts, and only while that round is open."""
        with self._lock:
            room = self.find(code)
            if not room or room.phase != (round, False, False) or player in room.stops:
                return False
            if len(room.stops) >= MOST_PLAYERS or not 1 <= stop <= CHECKS:
                return False
            self._update(room, stops=room.stops | {player: stop})
            return True

    def keep_open(self, code: str, host: str) -> None:
        with self._lock:
            if room := self._hosted(code, host):
                self._update(room)

    def reveal(self, code: str, host: str, round: int, dealt: Round) -> None:
        with self._lock:
            if (room := self._hosted(code, host)) and room.phase == (round, False, False):
                result = Result(dealt, sorted(room.stops.values()))
                points = room.points | {
                    player: (*room.points.get(player, ()), standing(dealt, stop).points)
                    for player, stop in room.stops.items()
                }
                self._update(room, results=(*room.results, result), points=points)

    def next_round(self, code: str, host: str) -> None:
        with self._lock:
            if (room := self._hosted(code, host)) and room.is_revealed:
                self._update(room, seeds=(*room.seeds, new_seed(room.seeds)), stops={}, starts={})

    def close(self, code: str, host: str) -> None:
        """It stays for a while, so that its players can be told."""
        with self._lock:
            if room := self._hosted(code, host):
                self._update(room, is_closed=True)

    def _hosted(self, code: str, host: str) -> Room | None:
        room = self.find(code)
        return room if room and room.host == host and not room.is_closed else None

    def _update(self, room: Room, **changes: Any) -> None:
        self._rooms[room.code] = replace(room, last_active=self._clock(), **changes)

    def _idle(self, room: Room) -> float:
        return self._clock() - room.last_active

    def _least_needed(self) -> Room:
        """A class that is playing never gives way."""
        spare = [
            room
            for room in self._rooms.values()
            if room.is_closed or not room.is_played or self._idle(room) > ABANDONED_SECONDS
        ]
        if not spare:
            raise InputError(f"{MOST_ROOMS} rooms are playing now. Try again in a few minutes.")
        return max(spare, key=lambda room: (room.is_closed, self._idle(room)))
