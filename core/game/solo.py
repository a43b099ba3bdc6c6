"""One player's game of five rounds."""

from .rounds import ROUNDS_IN_A_GAME, Round, new_seed
from .standings import Result


class Game:
    def __init__(self, first_seed: int | None = None) -> None:
        self.start_over(first_seed)

    def start_over(self, first_seed: int | None = None) -> None:
        self.seeds = [new_seed() if first_seed is None else first_seed]  # one for each round so far
        self.results: list[Result] = []
        self.has_begun = False  # the player has seen part of this round's curve
        self.broken_off: int | None = None  # the latest round that was dealt again

    @property
    def round(self) -> int:
        return len(self.seeds)

    @property
    def has_stopped(self) -> bool:
        return len(self.results) == self.round

    @property
    def is_over(self) -> bool:
        return len(self.results) == ROUNDS_IN_A_GAME

    def begin(self) -> None:
        self.has_begun = not self.has_stopped

    def stop(self, round: int, dealt: Round, stop: int) -> None:
        """Only the first stop of a round counts, whichever tab it comes from."""
        if round == self.round and not self.has_stopped:
            self.results.append(Result(dealt, [stop]))
            self.has_begun = False

    def deal_again(self) -> None:
        """For a round that was broken off: a curve that has been seen is no test."""
        self.seeds[-1], self.has_begun = new_seed(self.seeds[:-1]), False
        self.broken_off = self.round

    def next_round(self) -> None:
        if self.has_stopped and not self.is_over:
            self.seeds.append(new_seed(self.seeds))
