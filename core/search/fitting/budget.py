"""One time limit, shared between the search and the refits that must follow it."""

import math
from dataclasses import dataclass
from time import monotonic

# In shares of the time that was asked for.
_REFITS_SHOULD_END = 1.1
_REFITS_MUST_END = 1.17  # leaves time to score and save within a quarter more
_LEAST_FOR_TRAINING = 0.5  # however long the table took to read


@dataclass
class Budget:
    seconds: float
    started: float  # on the monotonic clock, before the table was read
    split_rows: list[int]
    workers: int
    # What the refits will have to repeat, as far as is known by now.
    binning_seconds: float = 0
    leader_seconds: float = 0
    untuned_seconds: float = 0
    interrupted: bool = False  # end the search, but refit
    abandoned: bool = False  # end everything

    def __post_init__(self) -> None:
        self._search_began = monotonic()
        self.reading_seconds = self._search_began - self.started
        self._origin = max(self.started, monotonic() - self.seconds * (1 - _LEAST_FOR_TRAINING))

    def elapsed(self) -> float:
        return monotonic() - self.started

    def used(self) -> float:
        """The share of the search's time that has gone. A slow leader shortens that time."""
        end = min(self._at(1), self._latest_end_for(self.leader_seconds))
        if self.interrupted or end <= self._search_began:
            return math.inf
        return (monotonic() - self._search_began) / (end - self._search_began)

    def could_refit(self, trial_seconds: float) -> bool:
        """A trial that has grown too slow to be refitted in time cannot win by going on."""
        return monotonic() < self._latest_end_for(trial_seconds)

    def refit_deadline(self) -> float:
        """If the search has already overrun, cutting the refits would only spoil the model."""
        return max(
            self._at(_REFITS_MUST_END), monotonic() + self._refit_seconds(self.leader_seconds)
        )

    def _at(self, share: float) -> float:
        return self._origin + share * self.seconds

    def _latest_end_for(self, winner_seconds: float) -> float:
        return self._at(_REFITS_SHOULD_END) - self._refit_seconds(winner_seconds)

    def _refit_seconds(self, winner_seconds: float) -> float:
        train, validation, test = self.split_rows

        def refit(seconds: float, rows: int) -> float:
            growth = rows / train  # of the rows, and also of the rounds
            return growth * self.binning_seconds + growth**2 * seconds

        saved = refit(winner_seconds, train + validation + test)
        tested = sum(refit(s, train + validation) for s in (winner_seconds, self.untuned_seconds))
        return saved + tested if self.workers == 1 else max(saved, tested)
