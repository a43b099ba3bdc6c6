"""Does a plain patience win the game? The rounds' ranges were chosen on seeds 1,000 to 1,599."""

from time import perf_counter

import numpy as np

from core import early_stop
from core.game import deal
from core.game.rounds import CHECKS
from core.network.speed import use_one_thread


def play(seeds):
    started = perf_counter()
    rounds = [deal(seed) for seed in seeds]
    print(f"{seeds}: {(perf_counter() - started) / len(rounds) * 1e3:.0f} ms to deal a round")
    fixed = np.array([[dealt.score(stop) for dealt in rounds] for stop in range(1, CHECKS + 1)])

    def with_patience(patience):
        return np.array(
            [dealt.score(early_stop(dealt.curve, patience).trained) for dealt in rounds]
        )

    patient = with_patience(10)
    best, most_wins = fixed.mean(axis=1).argmax(), (fixed > patient).sum(axis=1).argmax()
    rivals = {f"patience {patience}": with_patience(patience) for patience in (10, 1, 5, 20)}
    rivals |= {
        f"always {best + 1}, the best on average": fixed[best],
        f"always {most_wins + 1}, which wins most often": fixed[most_wins],
        "always 60": fixed[59],
        "never stop": fixed[-1],
        "hindsight": fixed.max(axis=0),
    }
    for name, scores in rivals.items():
        won, lost = (patient > scores).sum(), (patient < scores).sum()
        print(f"  {name}: {scores.mean():.1f} points; patience 10 wins {won} and loses {lost}")


if __name__ == "__main__":
    use_one_thread()
    play(range(200))
    play(range(5000, 6000))
