"""A seeded random walk over every page: change, upload, leave, Back, Forward and reload.

After each step the result must be what `core` gives for the values that the controls show. Without
an upload, a fresh browser at the same address must show the same. Set WALKS for more of them.
"""

import os
import random
import re
from functools import cache

import pytest

from core import advise
from core.logs import wording as about_logs
from core.logs.examples import EXAMPLES, printed_log
from core.logs.reading import parse_log
from core.network.path import STEPS as PATH
from core.network.run import run
from core.network.settings import Settings
from core.network.wording import run as about_runs
from core.search.recording import parse_recording, read_recording, shipped_recordings
from core.search.recording.reading import read_about
from core.search.replay import Replay
from core.search.same_trials import run_same_trials
from core.search.wording import same_trials as about_same_trials
from core.search.wording.recording import recording_title
from core.stopping import Rule
from tests.support.uploads import NO_LOG, logs, recordings

from .conftest import settle
from .screen import Screen, eventually

STEPS = 26
LINKS = {"/": "Learn", "/play": "Play", "/search": "Boosting search", "/your_run": "Your run"}
TYPED = {
    "Seed": [3, 602, 77],
    "Batch size": [16, 32],
    "Dropout": [0, 0.5],
    "Least gain (min_delta)": [0, 0.02],
    "Patience (rounds)": [1, 2, 100],
    "Most trees for tuning": [2, 5],
    "Most trials in a search": [1, 2],
    "Patience (checks)": [1, 2, 5],
    "Least gain that counts (min_delta)": [0, 0.05],
    "Checks to ignore as warm-up": [0, 3],
}
SLIDERS = ["Patience (epochs to wait)", "Labels redrawn (%)", "Hidden units", "CPU for each search"]
CHOICES = ["Training labels", "Watch", "Weights to keep", "Recording", "Score to draw"]
CHOICES += ["Prune trials that trail", "Library", "Task", "Curve to watch", "Better is"]
CHOICES += ["No log at hand?"]
IN_THE_POPOVER = [
    "Least gain that counts (min_delta)",
    "Checks to ignore as warm-up",
    "Weights to keep",
]
# The only names in an address that outlast a change of log or recording.
OF_THE_PAGE = {"/search": {"patience", "pruning", "tab", "recording", "own"}, "/your_run": {"own"}}
# What a control may change in the address, besides one name of its own.
ALSO_CHANGES = {"/": {"lab"}, "/search": set(), "/your_run": {"better"}}


def check_learn(seen):
    controls = seen.controls
    noise = int(controls.get("Labels redrawn (%)", 20 * (controls["Training labels"] == "Noisy")))
    settings = Settings(
        int(controls["Seed"]),
        noise,
        hidden=int(controls.get("Hidden units", 32)),
        batch_size=int(controls.get("Batch size", 32)),
        dropout=float(controls.get("Dropout", 0)),
    )
    rule = Rule(
        int(controls["Patience (epochs to wait)"]),
        float(controls.get("Least gain (min_delta)", 0)),
        keep_best=controls.get("Weights to keep") != "last",
    )
    watch = controls.get("Watch", "validation loss").replace(" ", "_")
    assert (controls["Training labels"] == "Noisy") == bool(noise)
    if seen.step:
        step = PATH[int(seen.step.split()[1]) - 1]
        assert (settings, rule) == (Settings(settings.seed, step.noise), Rule(step.patience))
        assert step.introduction(trained(settings)).replace("**", "") in seen.answer
    else:
        assert seen.verdict == about_runs.verdict(trained(settings), rule, watch)


def check_search(seen):
    controls = seen.controls
    if controls["Step"].startswith("1"):
        assert seen.verdict.startswith(f"Patience {controls['Patience (trees to wait)']} ")
        return
    replay = replay_of(seen.upload or controls["Recording"])
    if controls["Step"].startswith("2"):
        patience, rounds = int(controls["Patience (rounds)"]), replay.recording.rounds
        trees = int(controls.get("Most trees for tuning", rounds))
        trials = int(controls.get("Most trials in a search", replay.recording.trials))
        result = run_same_trials(replay, patience, trees if trees < rounds else None, trials)
        assert seen.verdict == about_same_trials.verdict(result)
        return
    assert seen.verdict.startswith(f"Given {controls['CPU for each search']} each")
    assert ("pruning\n" in seen.answer) == (controls.get("Prune trials that trail", "off") != "off")
    if controls["Look closer"] == "Use it":
        settings = f"'library': {controls['Library'].lower()!r}, 'task': {controls['Task']!r}"
        assert any(settings in " ".join(code.split()) for code in seen.code)


def check_your_run(seen):
    controls = seen.controls
    example = controls.get("No log at hand?", "").removeprefix("Example: ").capitalize()
    if example == "Where to start":
        assert seen.verdict.startswith("Start with a patience")
        return
    if not controls["Curve to watch"]:
        assert seen.upload == "training.csv" and not seen.verdict
        return
    advice = advise(
        parse_log(logs()[seen.upload] if seen.upload else example_log(example)),
        int(controls["Patience (checks)"]),
        controls["Curve to watch"],
        float(controls.get("Least gain that counts (min_delta)", 0)),
        controls["Library"],
        direction={"lower": "min", "higher": "max"}[controls["Better is"]],
        warm_up=int(controls.get("Checks to ignore as warm-up", 0)),
        keep_best=controls.get("Weights to keep") != "last",
    )
    assert seen.code == [advice.lines.code] and about_logs.effect(advice) in seen.answer


def check_play(seen):
    assert seen.verdict == "Round 1: when would you stop?"


CHECKS = {
    "/": ("When should", check_learn),
    "/play": ("You be", check_play),
    "/search": (("What is gradient", "Tune the", "For the same CPU"), check_search),
    "/your_run": ("What patience", check_your_run),
}
trained = cache(run)


@cache
def example_log(name):
    return printed_log(EXAMPLES[name], run(EXAMPLES[name].settings)).encode()


@cache
def replay_of(name):
    if name in recordings():
        return Replay(parse_recording(recordings()[name]))
    paths = shipped_recordings().values()
    (path,) = [path for path in paths if recording_title(read_about(path)) == name]
    return Replay(read_recording(path))


def checked(screen):
    def check():
        seen, (title, check_page) = screen.read(), CHECKS[screen.path]
        assert seen.title.startswith(title) and not seen.is_busy
        try:
            check_page(seen)
        except KeyError as missing:
            raise AssertionError(f"No control {missing} in {seen}") from missing
        return seen

    return eventually(check)


def assert_alike(one, other):
    """A panel may be open in only one of them."""
    shared = one.controls.keys() & other.controls.keys()
    assert [label for label in shared if one.controls[label] != other.controls[label]] == []
    assert (one.verdict, one.answer, one.code) == (other.verdict, other.answer, other.code)


class Walker:
    def __init__(self, screen, fresh, seed):
        self.screen, self.fresh, self.rng = screen, fresh, random.Random(seed)
        self.seen, self.expects_an_error = checked(screen), False
        self.seen_at, self.left_with = {}, {}  # by address and upload; by page
        self.pages_left = self.rng.sample(["/search", "/your_run", "/play", "/"], 4)

    def step(self):
        weights = {self.change: 8, self.unfold: 2, self.leave: 2, self.back: 2, self.reload: 1}
        if self.screen.path == "/play":
            weights = {self.leave: 2, self.back: 1}
        elif self.seen.title.startswith("What is gradient"):
            weights = {self.unfold: 6, self.back: 1}
        elif self.screen.path == "/":
            weights[self.follow_the_path] = 8 if self.seen.step else 2
        else:
            weights |= {self.upload: 4, self.close: bool(self.seen.upload)}
        (move,) = self.rng.choices(list(weights), list(weights.values()))
        print(move.__name__, "at", self.screen.page.url)
        self.expects_an_error = False
        move()
        assert bool(self.look().alerts) == self.expects_an_error
        self.compare_with_its_address()
        self.left_with[self.screen.path] = self.seen

    def look(self):
        self.seen = checked(self.screen)
        return self.seen

    def compare_with_its_address(self):
        place = self.screen.page.evaluate("location.href"), self.seen.upload
        if place not in self.seen_at and not self.seen.upload:
            self.fresh.page.goto(place[0])
            eventually(lambda: assert_alike(self.look(), checked(self.fresh)))
            self.fresh.page.goto("about:blank")  # or its playback would keep a core busy
        earlier = self.seen_at.setdefault(place, self.seen)
        eventually(lambda: assert_alike(self.look(), earlier))

    def change(self):
        screen = self.screen
        in_popover = (
            screen.path == "/your_run" and screen.has("Better is") and self.rng.random() < 0.4
        )
        if in_popover:
            screen.click("More")
        controls, before = checked(screen).controls, self.address_in_force()
        labels = IN_THE_POPOVER if in_popover else [*TYPED, *SLIDERS, *CHOICES]
        label = self.rng.choice([label for label in labels if screen.has(label)])
        chosen = self.use(label, controls[label])
        if chosen is not None:
            screen.shows({label: chosen})
        if in_popover:
            screen.page.keyboard.press("Escape")
        after, path = self.address_in_force(), screen.path
        changed = {name for name in before | after if before.get(name) != after.get(name)}
        if label == "Recording" and changed:
            assert set(after) <= OF_THE_PAGE[path]
        elif label == "No log at hand?":
            assert set(after) <= {"example"}
        elif not self.seen.step:  # leaving the path spells out its settings
            assert len(changed - ALSO_CHANGES[path]) <= 1, changed

    def address_in_force(self):
        """Settings of an upload that is gone stay in the address until the next action."""
        address = self.screen.address
        if "own" not in address or self.seen.upload:
            return address
        return {
            name: address[name] for name in OF_THE_PAGE[self.screen.path] & set(address) - {"own"}
        }

    def use(self, label, shown):
        """Returns the value that the control must now show, where that is known."""
        print(" ", label, "was", shown)
        if label in SLIDERS:
            self.screen.slide(label, self.rng.choice(["ArrowLeft", "ArrowRight"]))
            return None
        options = TYPED[label] if label in TYPED else self.screen.options(label)
        others = [str(option) for option in options if str(option) != shown] or [shown]
        chosen = self.rng.choice(others)
        (self.screen.type if label in TYPED else self.screen.choose)(label, chosen)
        return chosen

    def unfold(self):
        if self.screen.path == "/":
            self.screen.click("What if")
        elif self.screen.path == "/your_run":
            self.change()
        elif self.rng.random() < 0.4 and self.screen.has("Patience (rounds)"):
            self.screen.click("More")
        elif self.seen.controls["Step"].startswith("4") and self.rng.random() < 0.7:
            self.screen.choose("Look closer", self.rng.choice(["One trial", "Use it"]))
        else:
            self.screen.click(self.rng.choice(["Tune or stop", "Which search wins"]), "radio")

    def follow_the_path(self):
        page = self.screen.page
        if not self.seen.step:
            self.screen.click(re.compile("Return to step|guided path"))
        elif self.seen.verdict:
            page.locator(".st-key-options button").first.click()
            page.locator(".st-key-reply").wait_for()
        else:
            self.screen.click("Back" if self.seen.step.startswith("Step 5") else "Next")

    def upload(self):
        files = (logs() if self.screen.path == "/your_run" else recordings()) | {"words": NO_LOG}
        name = self.rng.choice(list(files))
        self.screen.upload(name, files[name])
        self.expects_an_error = name == "words"
        if self.expects_an_error:
            eventually(lambda: assert_that(self.screen.read().alerts))
            assert_alike(checked(self.screen), self.seen)
        else:
            eventually(lambda: assert_that(self.screen.read().upload == name))
            assert set(self.screen.address) <= OF_THE_PAGE[self.screen.path]

    def close(self):
        self.screen.click("Close ")
        assert set(self.screen.address) <= OF_THE_PAGE[self.screen.path] - {"own"}

    def leave(self):
        """To each page in turn, so that even a short walk meets them all."""
        if self.pages_left[0] == self.screen.path:
            self.pages_left.append(self.pages_left.pop(0))
        path = self.pages_left[0]
        self.screen.visit(LINKS[path])
        eventually(lambda: assert_that(self.screen.path == path))
        if path in self.left_with:
            eventually(lambda: assert_alike(self.look(), self.left_with[path]))

    def back(self):
        page, before = self.screen.page, self.screen.page.evaluate("location.href")
        ways = [
            way for way in ("Back", "Back", "Forward") if page.evaluate(f"navigation.canGo{way}")
        ]
        if ways:
            page.evaluate(f"history.{self.rng.choice(ways).lower()}()")
            settle(page)
        self.expects_an_error = bool(self.seen.alerts) and page.evaluate("location.href") == before

    def reload(self):
        self.screen.page.reload()
        self.left_with.clear()


def assert_that(condition):
    assert condition


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 1))))
def test_controls_result_and_lines_agree_after_every_step(open_page, seed):
    start = ["/your_run", "/?noise=20&exercise=Exercise+1", "/search?tab=Use+it"][seed % 3]
    walker = Walker(Screen(open_page(start)), Screen(open_page("/play")), seed)
    for _ in range(STEPS):
        walker.step()
